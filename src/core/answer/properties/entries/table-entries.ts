import { sumOf } from "../../../graph/executor/values.ts";
import type { Citation, Span } from "../../../model/document.ts";
import { idOf } from "../../../model/graph/referent.ts";
import type { StructuredDocument } from "../../../store/repositories/find-documents.ts";
import { rootOf } from "../../../text/english/inflections.ts";
import { COMPANIONS } from "../../../text/english/label-words.ts";
import { type Line, linesOf } from "../../../text/lines.ts";
import { noteNameOf } from "../../../text/names/addresses.ts";
import { TOTAL_LABEL } from "../../../text/table-headers.ts";
import { parseCurrency } from "../../../text/values/currencies.ts";
import { parseValue } from "../../../text/values/parse-value.ts";
import { cellsOf } from "../../structure/tables.ts";
import { type Entry, fieldKey, type WrittenValue } from "./entry.ts";
import { withoutMarkup } from "./written-values.ts";

/** A table of a spreadsheet that was added as a document. */
export interface SheetTable {
  /** Where the table is, as a note under an answer names it. */
  place: string;
  /** What a question may call its rows, the plainest first. */
  nouns: string[];
  fields: string[];
  rows: Entry[];
  /** Why the table may have more rows than `rows`, as a clause. */
  gap?: string;
}

interface PlainRow extends Span {
  cells: string[];
}

const RULE = /^\|(?: --- \|)+$/;
const STRUCK = /^~~(?:(?!~~).)+~~$/;

/** Reads the tables that have a header. Totals, struck rows, banners and repeated headers are not rows. */
export function tablesOfSpreadsheet(stored: StructuredDocument, cite: (span: Span) => Citation): SheetTable[] {
  const runs: { sheet?: string; lines: Line[] }[] = [];
  let [sheet, isInTable]: [string | undefined, boolean] = [undefined, false];

  for (const line of linesOf(stored.text.replaceAll("\f", "\n"))) {
    if (line.text.startsWith("## ")) sheet = line.text.slice(3);
    const isRow = line.text.startsWith("|");
    if (isRow && !isInTable) runs.push({ sheet, lines: [] });
    if (isRow) runs.at(-1)!.lines.push(line);
    isInTable = isRow;
  }
  return runs
    .filter(({ lines }) => RULE.test(lines[1]?.text ?? ""))
    .map(({ sheet, lines }) => tableOf(lines, sheet, stored, cite));
}

function tableOf(
  [header, , ...body]: Line[],
  sheet: string | undefined,
  { document, source }: StructuredDocument,
  cite: (span: Span) => Citation,
): SheetTable {
  const labels = cellsOf(header!.text, true).map(withoutMarkup);
  const fields = distinctFields(labels);
  const filled = withoutTotals(body.flatMap((line) => plainRowOf(line, labels) ?? []));

  // A lone first cell in a wide table may be a row, or only the heading of the rows below it.
  const records = filled.filter(({ cells }) => labels.length < 3 || cells.slice(1).some(Boolean));
  const place = sheet ? `${document.key}, sheet ${sheet}` : document.key;
  const nameAt = Math.max(0, fields.indexOf("name"));

  const rows = records.map(({ cells, ...span }): Entry => {
    const citation = cite(span);
    const values = fields.flatMap((field, at): [string, WrittenValue[]][] =>
      cells[at] && field && field !== "name" ? [[field, [{ value: cells[at], label: labels[at]!, citation }]]] : [],
    );
    const name = cells[nameAt] || cells.find(Boolean)!;
    const id = idOf("Row", document.id, span.start);
    return { id, type: "Row", name, aliases: [], source, addresses: [], claims: [], fields: new Map(values), citation };
  });

  const gap = document.isPartlyRead
    ? `part of ${document.key} could not be read`
    : records.length < filled.length
      ? `rows of ${place} that have only their first cell are left out`
      : undefined;
  const names = [sheet ?? "", noteNameOf(document.key).replace(/\.\w+$/, "")].flatMap(nounsIn);
  return { place, nouns: [...names, ...nounOfFirstColumn(fields[0]!, records), "row"], fields, rows, gap };
}

/** "Amount (EUR)" is `amount`, unless another column is too. Columns with the very same heading cannot be asked for. */
function distinctFields(labels: readonly string[]): string[] {
  const isShared = (keys: readonly string[], at: number) => keys.some((key, other) => key === keys[at] && other !== at);
  const short = labels.map(fieldKey);
  const full = labels.map((label, at) => (isShared(short, at) ? fieldKey(label.replace(/[([]/g, " ")) : short[at]!));
  return full.map((key, at) => (isShared(full, at) ? "" : key));
}

function plainRowOf({ start, end, text }: Line, labels: readonly string[]): PlainRow | undefined {
  const written = cellsOf(text, true);
  const cells = written.map((cell) => (cell.startsWith("[Not read:") ? cell : withoutMarkup(cell)));
  const isBanner = cells.length > 1 && /\p{L}/u.test(cells[0]!) && cells.every((cell) => cell === cells[0]);
  const isHeader = cells.every((cell, at) => cell === labels[at]);
  const isStruck = STRUCK.test(written.find(Boolean) ?? "");
  return isBanner || isHeader || isStruck || !cells.some(Boolean) ? undefined : { start, end, cells };
}

function numberIn(cell = ""): number | undefined {
  const parsed = /\d/.test(cell) ? parseValue(cell, { kind: "number" }) : undefined;
  return parsed && "value" in parsed ? Number(parsed.value) : undefined;
}

/**
 * Drops each row that sums up others. Such a row has only figures beside the word "Total" or "Average". With another
 * label, such as "Q1 total", or with none, one of its figures must be the sum of those above it.
 */
function withoutTotals(rows: readonly PlainRow[]): PlainRow[] {
  const kept: PlainRow[] = [];
  let sectionStart = 0;

  for (const row of rows) {
    const mayBeTotal = row.cells[0] === "" || row.cells.some((cell) => /total|sum|gesamt|average/i.test(cell));
    if (mayBeTotal && isTotal(row, [kept.slice(sectionStart), kept])) sectionStart = kept.length;
    else kept.push(row);
  }
  return kept;
}

function isTotal({ cells }: PlainRow, groupsAbove: readonly PlainRow[][]): boolean {
  const [label, ...others] = cells.filter(
    (cell) => cell && numberIn(cell) === undefined && !parseCurrency(cell) && !cell.startsWith("[Not read:"),
  );
  const remark = TOTAL_LABEL.exec(label ?? "")?.[1];
  const isPlainLabel = remark === "" || parseCurrency(remark ?? "") !== undefined || /^average:?$/i.test(label ?? "");
  if (others.length === 0 && isPlainLabel) return true;

  const isLabelled = [label, ...others].some((cell) => /total|\bsum\b/i.test(cell ?? ""));
  const addsUp = (above: readonly PlainRow[]) =>
    above.length >= (isLabelled ? 1 : 2) &&
    cells.some(
      (cell, at) => numberIn(cell) && numberIn(cell) === sumOf(above.map((row) => numberIn(row.cells[at]) ?? 0)),
    );
  return (isLabelled || label === undefined) && groupsAbove.some(addsUp);
}

/** A name without its figures, and its last word: "Household expenses 2025" holds household expenses, or expenses. */
function nounsIn(name: string): string[] {
  const words = fieldKey(name.replace(/[([]/g, " "))
    .split(" ")
    .filter((word) => /^\p{L}+$/u.test(word));
  return words.length === 0 ? [] : [words.join(" "), words.at(-1)!];
}

/** Rows that each have their own "Room" or "Order no." are rooms or orders. Repeated values name something else. */
function nounOfFirstColumn(field: string, rows: readonly PlainRow[]): string[] {
  const noun = field.split(" ").filter((word) => word !== "id" && !COMPANIONS.has(rootOf(word)));
  const isKey = new Set(rows.map(({ cells }) => cells[0]!.toLowerCase())).size === rows.length;
  return isKey && noun.join("") !== "" ? [noun.join(" ")] : [];
}
