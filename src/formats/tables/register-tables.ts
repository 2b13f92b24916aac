// Finds the tables of a register on a sheet, and tells their records from titles, headers and totals.
import { type Column, columnCalled, plainLabel } from "../../core/model/ontology/ontology.ts";
import { TOTAL_LABEL } from "../../core/text/table-headers.ts";
import { parseCurrency } from "../../core/text/values/currencies.ts";
import { parseValue } from "../../core/text/values/parse-value.ts";
import { isCurrencyHeading } from "../../core/text/values/record-currency.ts";
import { labelOf } from "../fields.ts";
import { splitSideBySide } from "./side-by-side.ts";
import { hasOnlyLabels, headerAround } from "./stacked-header.ts";
import { headerIndex, isBlank, isEmpty, ownColumns, type Table, type TableRow, textAt } from "./table.ts";

/** A table whose rows are all meant as records. */
export interface RegisterTable extends Table {
  names: string[];
}

type Columns = ReadonlyMap<string, Column>;

export const namesTheRow = (column: Column | undefined): boolean =>
  column?.is === "name" || column?.is === "identifier";

/** Whether a column says how its row is kept or read. Such a column applies even where it is hidden. */
export const governsTheRow = (name: string): boolean =>
  /^(?:id|readers|collection)$/.test(plainLabel(name)) || isCurrencyHeading(name);

export function registerTablesOf(sheet: Table, columns: Columns): RegisterTable[] {
  const isKnown = (name: string) => columnCalled(columns, name) !== undefined || governsTheRow(name);
  const continues = (left: string[], right: string[]) => right.some((name) => isKnown(name) && !left.includes(name));

  // Tables side by side share their rows, so where those have readers, the sheet stays whole.
  const hasReaders = sheet.rows
    .slice(0, 20)
    .some(({ cells }) => cells.some((cell) => plainLabel(String(cell)) === "readers"));
  const sides = hasReaders ? [sheet.rows] : splitSideBySide(sheet.rows, continues);
  return sides.flatMap((rows) => stackedTablesOf(rows, columns)).map((table) => ({ ...sheet, ...table }));
}

/** The tables that stand one below another. */
function stackedTablesOf(all: readonly TableRow[], columns: Columns): Pick<RegisterTable, "names" | "rows">[] {
  const rows = all.filter((row) => !isBlank(row));
  const isAfterGap = new Set(all.filter((row, at) => at > 0 && isBlank(all[at - 1]!) && !isBlank(row)));
  const tables: Pick<RegisterTable, "names" | "rows">[] = [];

  /** Takes back the last rows, which have turned out to be the title or the top of a header that starts at `line`. */
  const takeBack = (line: number): void => {
    const above = tables.at(-1)?.rows ?? [];
    while (above.length > 0 && (above.at(-1)!.line >= line || isTitle(above.at(-1)!, isAfterGap))) above.pop();
  };
  const begin = (index: number): number => {
    const { start, end, headings } = headerAround(rows, index);
    takeBack(rows[start]?.line ?? 0);
    tables.push({ names: namesOf(headings, columns), rows: [] });
    return end;
  };

  for (let at = begin(headerIndex(rows, (name) => columnCalled(columns, name) !== undefined)); at < rows.length; at++) {
    const [row, next, table] = [rows[at]!, rows[at + 1], tables.at(-1)!];
    const isSetApart = isAfterGap.has(row) || isTitle(rows[at - 1]!, isAfterGap);

    if (row.cells[0] === table.names[0] && row.cells.join() === table.names.join()) takeBack(row.line);
    else if (isSetApart && next && isHeader(row, next, columns)) at = begin(at) - 1;
    else if (!isTotal(row, table.names, columns) && !isBanner(row, table.names)) table.rows.push(row);
  }
  return tables;
}

/** Whether a text ends in a number that is not a year, as a code does. */
const isCode = (text: string): boolean => /\d$/.test(text) && !/(?:^| )(?:19|20)\d\d$/.test(text);

const isTitle = (row: TableRow, isAfterGap: ReadonlySet<TableRow>): boolean =>
  isAfterGap.has(row) && ownColumns(row).length === 1 && !isCode(textAt(row, ownColumns(row)[0]!));

/** Whether a row is one cell that is merged across most of the table, such as a section's name. */
const isBanner = (row: TableRow, names: readonly string[]): boolean =>
  row.spanned !== undefined && row.spanned.size * 2 >= names.length && ownColumns(row).length === 1;

/** A record must never be taken for a header, so a header has the names of columns, or is in bold over figures. */
function isHeader(row: TableRow, next: TableRow, columns: Columns): boolean {
  const own = ownColumns(row);
  if (own.length < 2 || !hasOnlyLabels(row)) return false;

  const known = own.filter((column) => columnCalled(columns, textAt(row, column)));
  if (known.length > 1 || known[0] === own[0]) return true;
  const isOverFigure = (column: number) =>
    typeof next.cells[column] === "number" && typeof row.cells[column] === "string";
  return row.isBold === true && own.some(isOverFigure) && !own.some((column) => isCode(textAt(row, column)));
}

/** Under a heading for several columns, a column goes by its own heading if the ontology knows that and no other has it. */
function namesOf(headings: readonly string[][], columns: Columns): string[] {
  const counts = new Map<string | undefined, number>();
  for (const tiers of headings) counts.set(tiers.at(-1), (counts.get(tiers.at(-1)) ?? 0) + 1);

  return headings.map((tiers) => {
    const own = tiers.at(-1) ?? "";
    const standsAlone =
      plainLabel(own) === "readers" || (counts.get(own) === 1 && (columnCalled(columns, own) || governsTheRow(own)));
    return labelOf(standsAlone ? own : tiers.join(" / ")) ?? "";
  });
}

/**
 * Whether a row adds up those above it: by its formula, or by being "Total" followed only by figures and currencies.
 * With other cells, Total may be a company.
 */
function isTotal(row: TableRow, names: readonly string[], columns: Columns): boolean {
  if (row.isSum)
    return !names.some((name, at) => columnCalled(columns, name)?.is === "identifier" && isCode(textAt(row, at)));

  const first = row.cells.findIndex((cell) => !isEmpty(cell));
  const remark = TOTAL_LABEL.exec(String(row.cells[first] ?? "").trim())?.[1];
  if (remark === undefined || (remark !== "" && !parseCurrency(remark))) return false;

  const figures = ownColumns(row)
    .filter((column) => column > first)
    .map((column) => String(row.cells[column]))
    .filter((cell) => !parseCurrency(cell));
  const isFigure = (cell: string) =>
    cell === "" || cell.startsWith("#") || "value" in parseValue(cell, { kind: "number" });
  return figures.length > 0 && figures.every(isFigure);
}
