// Turns a sheet into the parts of a document. A sheet is one grid, on which people put titles, remarks and several
// tables. It is cut at its blank rows into blocks, a block that has no header of its own joins the table above it,
// and tables that stand side by side are parted:
//
//     Hall prices                 a paragraph
//
//     Room    Price               a table, with
//     Main    60
//
//     Annexe  25                  this row too
//
//     Extra   Fee                 another table, since words stand where the first has figures
//     Piano   15
import { type Cell, type Inline, type Part, plain } from "../content/content.ts";
import { commentLabel } from "../content/inlines.ts";
import { dayOfSerial } from "./serial-dates.ts";
import { splitSideBySide } from "./side-by-side.ts";
import { type Header, hasOnlyLabels, headerAround } from "./stacked-header.ts";
import { isBlank, isEmpty, ownColumns, type Table, type TableRow, textAt } from "./table.ts";

const DATE_HEADING = /^date\b|(?<!\bto[ -])(?:\b|_)date$|^(?:dated|deadline|dob|birthday)$/i;
const MAX_ROWS_ABOVE_HEADER = 5;
const MAX_NAMED_FORMULAS = 20;

export function partsOfSheet({ rows, isFrom1904 }: Table): Part[] {
  const visible = rows
    .map(withoutHidden)
    .filter((row, at) => row.cells.length === 0 || !isBlank(row) || isBlank(rows[at]!));
  const tables = joinBlocks(visible)
    .flatMap((block) => splitSideBySide(block))
    .flatMap((side) =>
      partsOfTable(
        side.filter((row) => !isBlank(row)),
        isFrom1904,
      ),
    );
  const faults = rows.flatMap(({ line, fault }): Part[] =>
    fault ? [{ kind: "unread", what: `row ${line}, whose quotation mark is never closed` }] : [],
  );
  return [...tables, ...visible.filter(isBlank).flatMap((row) => notesOf(row)), ...faults, ...uncalculatedOf(visible)];
}

function withoutHidden(row: TableRow): TableRow {
  if (!row.shown?.includes("")) return row;
  const isShown = (column: number) => row.shown![column] !== "";
  return {
    ...row,
    cells: row.cells.map((cell, column) => (isShown(column) ? cell : "")),
    uncalculated: row.uncalculated && new Set([...row.uncalculated].filter(isShown)),
  };
}

/** A table that the next block may continue, with its first and last wide rows, and the columns of the first. */
interface OpenTable {
  rows: TableRow[];
  columns: number[];
  first: TableRow;
  last: TableRow;
}

/** Cuts rows at the blank ones, but only before a table that has its own header. */
function joinBlocks(rows: readonly TableRow[]): TableRow[][] {
  const blocks: TableRow[][] = [[]];
  for (const row of rows) {
    if (!isBlank(row)) blocks.at(-1)!.push(row);
    else if (blocks.at(-1)!.length > 0) blocks.push([]);
  }

  const tables: TableRow[][] = [];
  let above: OpenTable | undefined;
  for (const block of blocks) {
    const wide = block.filter(isWide);
    if (above && !(wide[0] && beginsTable(block, wide, above))) {
      for (const row of block) above.rows.push(row);
      above.last = wide.at(-1) ?? above.last;
    } else {
      tables.push(block);
      above = wide[0] && { rows: block, columns: ownColumns(wide[0]), first: wide[0], last: wide.at(-1)! };
    }
  }
  return tables;
}

const isWide = (row: TableRow): boolean => ownColumns(row).length > 1;

function beginsTable(block: TableRow[], wide: TableRow[], above: OpenTable): boolean {
  const first = wide[0]!;
  const ours = ownColumns(first);
  if (ours.at(-1)! >= Math.max(above.first.cells.length, above.last.cells.length)) return true;
  if (wide.length < 2 || !hasOnlyLabels(first)) return false;
  if (first.isBold || ours.length !== above.columns.length || ours.join() !== above.columns.join()) return true;
  if (above.first.isBold || above.first === above.last) return false;

  const isFigure = (row: TableRow, column: number) => /^[^\p{L}]*\d[^\p{L}]*$/u.test(textAt(row, column));
  return block[0] !== first || ours.some((column) => isFigure(above.last, column) && !isFigure(first, column));
}

function partsOfTable(rows: TableRow[], isFrom1904?: boolean): Part[] {
  const [top, bottom] = [rows.findIndex(isWide), rows.findLastIndex(isWide)];
  if (top < 0) return rows.flatMap((row) => lineOf(row, rows.length > 2));

  const header = headerOf(rows, top);
  const start = header?.start ?? top;
  // A lone cell straight under the table is a row with one value, unless it is merged or reads as a remark.
  let end = bottom + 1;
  while (end < rows.length && rows[end]!.line === rows[end - 1]!.line + 1 && !isRemark(rows[end]!)) end++;

  const body = rows.slice(header?.end ?? top, end);
  const names = header?.headings.map((tiers) => tiers.join(" / ")) ?? [];
  const dated = serialDateColumns(names, body);
  const cells = body.map((row) => cellsOf(row, dated, isFrom1904));

  const headings =
    header &&
    (header.end - start > 1
      ? names.map((name) => plain(name))
      : rows[start]!.cells.map((_, at) => inlinesAt(rows[start]!, at)));
  return [
    ...rows.slice(0, start).flatMap((row) => lineOf(row)),
    headings
      ? { kind: "table", headerRows: 1, rows: [headings.map((inlines) => ({ inlines })), ...cells] }
      : { kind: "table", rows: cells },
    ...rows.slice(start, end).flatMap((row) => notesOf(row, names)),
    ...rows.slice(end).flatMap((row) => lineOf(row)),
  ];
}

const isRemark = (row: TableRow): boolean =>
  row.spanned !== undefined || /^[*†]|[.!]$|: /.test(textAt(row, ownColumns(row)[0]!));

/** The header at or soon after the first wide row. A block of names and values has none. */
function headerOf(rows: readonly TableRow[], top: number): Header | undefined {
  const widths = rows
    .slice(top, top + MAX_ROWS_ABOVE_HEADER)
    .map((row) => ownColumns(row).length + (row.spanned?.size ?? 0) * Number(isWide(row)));
  const index = top + widths.findIndex((width) => width * 2 > Math.max(...widths));
  const [row, next] = [rows[index]!, rows[index + 1]];
  if (!next) return undefined;

  const texts = ownColumns(row).map((column) => textAt(row, column));
  const isMarked = row.isBold === true && !next.isBold;
  const isValue = (text: string) => /^[^\p{L}]*\d|@/u.test(text) && !/^(?:19|20)\d\d\b/.test(text);
  const hasValues = texts.length === 2 ? !hasOnlyLabels(row) || texts.some(isValue) : !hasOnlyLabels(row);
  return isMarked || (!hasValues && !texts[0]!.endsWith(":")) ? headerAround(rows, index) : undefined;
}

/** The columns that are headed as dates, and have no figures other than serial numbers. */
function serialDateColumns(names: readonly string[], body: readonly TableRow[]): Set<number> {
  const columns = new Set([...names.keys()].filter((column) => DATE_HEADING.test(names[column]!)));
  const isOtherNumber = (text: string) => /^[\d.,]+$/.test(text) && !dayOfSerial(text);
  for (const row of body)
    for (const column of row.cells.keys())
      if (columns.has(column) && isOtherNumber(textAt(row, column))) columns.delete(column);
  return columns;
}

function cellsOf(row: TableRow, dated: ReadonlySet<number>, isFrom1904?: boolean): Cell[] {
  const cells: Cell[] = [];
  for (const column of row.cells.keys()) {
    const last = cells.at(-1);
    const day = dated.has(column) && dayOfSerial(textAt(row, column), isFrom1904);
    if (last && row.spanned?.has(column)) last.columnSpan = (last.columnSpan ?? 1) + 1;
    else cells.push({ inlines: day ? plain(day) : inlinesAt(row, column) });
  }
  return cells;
}

function inlinesAt(row: TableRow, column: number): Inline[] {
  const shown = row.shown?.[column];
  if (row.uncalculated?.has(column)) return plain("[Not read: a formula]");
  return Array.isArray(shown) ? shown : isEmpty(row.cells[column]) ? [] : plain(textAt(row, column));
}

/** A row outside any table, as a paragraph or as an item of a list. */
function lineOf(row: TableRow, isItem = false): Part[] {
  const inlines = ownColumns(row).flatMap((column) => [...inlinesAt(row, column), { text: " " }]);
  return [isItem ? { kind: "item", depth: 0, inlines } : { kind: "paragraph", inlines }, ...notesOf(row)];
}

/** A row's comments, each named by its row and its column, as in "Comment by Ann on Annexe, Price". */
function notesOf(row: TableRow, names: readonly string[] = []): Part[] {
  const rowName = row.comments && textAt(row, ownColumns(row)[0] ?? 0).slice(0, 60);
  return (row.comments ?? []).map(({ column, author, text }) => {
    const subject = [...new Set([rowName, names[column]])].filter(Boolean);
    const label = `${commentLabel(author)} on ${subject.join(", ") || `row ${row.line}`}`;
    return { kind: "note", label, inlines: plain(text) };
  });
}

function uncalculatedOf(rows: readonly TableRow[]): Part[] {
  const lines = rows.filter(({ uncalculated }) => uncalculated?.size).map(({ line }) => line);
  if (lines.length === 0) return [];

  const place =
    lines.length > MAX_NAMED_FORMULAS
      ? `${lines.length} rows`
      : `row${lines.length > 1 ? "s" : ""} ${lines.join(", ")}`;
  return [{ kind: "unread", what: `formulas saved without their results, in ${place}` }];
}
