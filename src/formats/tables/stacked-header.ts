// A header may have several rows, in which a heading stands over a group of columns:
//
//     Room |       Price
//          | Weekday | Weekend      ->      Room | Price / Weekday | Price / Weekend
import { isEmpty, ownColumns, type TableRow, textAt } from "./table.ts";

const MAX_HEADER_ROWS = 4;
const YEAR = /^(?:19|20)\d\d(?:[/-]\d\d)?$/;

export interface Header {
  /** The indexes of the header's first row, and of the row after its last. */
  start: number;
  end: number;
  /** For each column, its headings from the top down. */
  headings: string[][];
}

/** Whether a row could be a header: it has only words and years. */
export function hasOnlyLabels(row: TableRow): boolean {
  const isLabel = (text: string) => /^[\p{L}#%№(]|\p{L}{3}/u.test(text) || YEAR.test(text);
  const columns = ownColumns(row);
  return columns.length > 0 && columns.every((at) => typeof row.cells[at] !== "boolean" && isLabel(textAt(row, at)));
}

/** The whole header that the row at `index` is part of. */
export function headerAround(rows: readonly TableRow[], index: number): Header {
  let [start, end] = [index, index + 1];
  while (start > 0 && end - start < MAX_HEADER_ROWS && standsOver(rows[start - 1]!, rows[start]!)) start--;
  while (end + 1 < rows.length && end - start < MAX_HEADER_ROWS && standsOver(rows[end - 1]!, rows[end]!)) end++;

  const tiers = rows.slice(start, end);
  const texts = tiers.map((row, at) => (at + 1 < tiers.length ? spreadOver(row, tiers[at + 1]!) : textsOf(row)));
  const width = Math.max(0, ...texts.map(({ length }) => length));
  const headings = Array.from({ length: width }, (_, column) => [
    ...new Set(texts.flatMap((tier) => tier[column] || [])),
  ]);
  return { start, end, headings };
}

const textsOf = (row: TableRow): string[] => row.cells.map((_, column) => textAt(row, column));

/** A row's headings. A CSV file has no merged cells, so a heading also covers the empty cells to its right. */
function spreadOver(upper: TableRow, lower: TableRow): string[] {
  const texts = textsOf(upper);
  if (upper.spanned) return texts;

  for (let column = 1; column < lower.cells.length; column++)
    if (!texts[column] && !isEmpty(lower.cells[column]) && !isEmpty(lower.cells[column - 1]))
      texts[column] = texts[column - 1] ?? "";
  return texts;
}

/** Whether `upper` has headings for groups of the columns that `lower` names. */
function standsOver(upper: TableRow, lower: TableRow): boolean {
  if (lower.line !== upper.line + 1 || !hasOnlyLabels(upper) || !hasOnlyLabels(lower)) return false;

  const [above, below] = [spreadOver(upper, lower), textsOf(lower)];
  const isGroup = (at: number) => Boolean(above[at]) && above[at] === above[at + 1] && below[at] !== below[at + 1];
  const alone = [...below.keys()].filter((at) => !isGroup(at) && !isGroup(at - 1) && (above[at] || below[at]));
  if (![...below.keys()].some((at) => isGroup(at) && below[at] && below[at + 1])) return false;

  // Outside the groups, a column has one heading. Where every column is in one group, the upper row is a title.
  if (alone.length === 0) return upper.spanned !== undefined && ownColumns(upper).length > 1;
  return alone.every((at) => !above[at] || !below[at] || above[at] === below[at]);
}
