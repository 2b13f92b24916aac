// Lays a table out so that each row can be read alone, with every value under its own header:
//
//     | Room   |     Price     |
//     |        | Day | Evening |         |         | Room   | Price / Day | Price / Evening |
//     |        Upstairs        |   ->    | ------- | ------ | ----------- | --------------- |
//     | Annexe |      25       |         | Upstairs| Annexe | 25          | 25              |
import { BadFile } from "../problems.ts";
import type { Cell, Inline, Table } from "./content.ts";
import { wordsOf } from "./inlines.ts";

/** A table with no spans, whose rows all have the same length. */
export interface Grid {
  /** The caption, and the full-width rows above the header. */
  above: Inline[][];
  /** Undefined if the first row may be an ordinary one, as in a table of names and values. */
  header?: Inline[][];
  rows: Inline[][][];
  /** The full-width rows at the end. */
  below: Inline[][];
}

/** HTML's own limit. */
const MAX_COLUMN_SPAN = 1000;
const MAX_PLACES = 2_000_000;
const MAX_HEADER_ROWS = 4;
/** A longer full-width row is a remark, and does not name the rows under it. */
const MAX_SECTION_LENGTH = 80;

const NO_CELL: Cell = { inlines: [] };

export function gridOf(table: Table): Grid {
  const placed = placeCells(table.rows);
  const marked = new Set(placed.slice(0, table.headerRows ?? 0));
  const rows = withoutIdleColumns(placed.filter((row) => !row.every(isEmpty)));

  const first = rows.findIndex((row) => !isFullWidth(row));
  const last = rows.findLastIndex((row) => !isFullWidth(row));
  const captions = table.caption ? [table.caption] : [];
  const textsOf = (some: Cell[][]) => [...new Set(some.map(([cell]) => cell!))].map(({ inlines }) => inlines);
  if (first < 0) return { above: [...captions, ...textsOf(rows)], rows: [], below: [] };

  const body = rows.slice(first, last + 1);
  const markedCount = [...marked].filter((row) => !row.every(isEmpty)).length - first;
  const depth = headerDepthOf(body, markedCount);
  const { rows: values, hasSections } = withSections(body.slice(depth));
  const header = depth > 0 ? joinHeader(body.slice(0, depth)) : undefined;

  return {
    above: [...captions, ...textsOf(rows.slice(0, first))],
    header: header && hasSections ? [[], ...header] : header,
    rows: values,
    below: textsOf(rows.slice(last + 1)),
  };
}

/** Puts each cell in every place that it spans. */
function placeCells(rows: readonly Cell[][]): Cell[][] {
  const placed: Cell[][] = rows.map(() => []);
  let [width, filled] = [0, 0];

  for (const [top, cells] of rows.entries()) {
    let left = 0;
    for (const written of cells) {
      while (placed[top]![left]) left++;
      const cell = { inlines: written.inlines };
      const right = left + spanOf(written.columnSpan, MAX_COLUMN_SPAN);
      const bottom = top + spanOf(written.rowSpan, rows.length - top);

      width = Math.max(width, right);
      filled += (right - left) * (bottom - top);
      if (Math.max(filled, width * rows.length) > MAX_PLACES)
        throw new BadFile(
          "too-large",
          `A table in it is over the limit of ${MAX_PLACES / 1e6} million cells. Split the table.`,
        );

      for (let row = top; row < bottom; row++)
        for (let column = left; column < right; column++) placed[row]![column] ??= cell;
      left = right;
    }
  }
  return placed.map((row) => Array.from({ length: width }, (_, column) => row[column] ?? NO_CELL));
}

const spanOf = (span: number | undefined, max: number): number => Math.max(1, Math.min(Math.trunc(span || 1), max));

const textOf = ({ inlines }: Cell): string => wordsOf(inlines).trim();

const isEmpty = ({ inlines }: Cell): boolean => inlines.every((inline) => "text" in inline && !/\S/.test(inline.text));

const isFullWidth = (row: readonly Cell[]): boolean => row.every((cell) => cell === row[0]);

/** Drops the columns in which no text starts, such as spacers and the slivers of an uneven grid. */
function withoutIdleColumns(rows: Cell[][]): Cell[][] {
  const isUsed = (rows[0] ?? []).map((_, column) =>
    rows.some((row) => row[column] !== row[column - 1] && !isEmpty(row[column]!)),
  );
  return isUsed.every(Boolean) ? rows : rows.map((row) => row.filter((_, column) => isUsed[column]));
}

/** How many rows the header has. It goes on while a row divides a cell that spans several columns above it. */
function headerDepthOf(rows: readonly Cell[][], marked: number): number {
  const limit = Math.min(MAX_HEADER_ROWS, rows.length - 1);
  const isFigure = (cell: Cell) =>
    /^[^\p{L}]*\d[^\p{L}]*$/u.test(textOf(cell)) && !/^(?:19|20)\d\d\b/.test(textOf(cell));
  const continuesHeader = (above: Cell[], row: Cell[]) =>
    !isFullWidth(row) &&
    row.some((cell, at) => at > 0 && above[at] === above[at - 1] && !isEmpty(above[at]!) && cell !== row[at - 1]) &&
    (row[0] === above[0] || isEmpty(row[0]!) || isEmpty(above[0]!) || !row.some((cell) => /\d/.test(textOf(cell)))) &&
    (row[0] === above[0] || isEmpty(row[0]!) || !row.some(isFigure));

  // A file may mark every row as one to repeat on each page.
  let depth = marked > 0 && marked <= limit ? marked : 1;
  while (depth > 1 && isFullWidth(rows[depth - 1]!)) depth--;
  while (depth < limit && continuesHeader(rows[depth - 1]!, rows[depth]!)) depth++;
  if (limit === 0) return 0;
  if (marked > 0 || depth > 1 || isFullWidth(rows[1]!)) return depth;

  const isLabel = (cell: Cell) => /[:：]$/.test(textOf(cell));
  return rows[0]!.length > 2 && !rows[0]!.some(isLabel) && !rows[0]!.some(isFigure) ? 1 : 0;
}

function joinHeader(rows: readonly Cell[][]): Inline[][] {
  return rows[0]!.map((_, column) =>
    [...new Set(rows.map((row) => row[column]!))]
      .filter((cell) => !isEmpty(cell))
      .flatMap(({ inlines }, index) => (index === 0 ? inlines : [{ text: " / " }, ...inlines])),
  );
}

/** Turns each full-width row that names the rows under it into a first column of those rows. */
function withSections(rows: readonly Cell[][]): { rows: Inline[][][]; hasSections: boolean } {
  const isSection = rows.map(
    (row, index) =>
      isFullWidth(row) &&
      textOf(row[0]!).length <= MAX_SECTION_LENGTH &&
      index + 1 < rows.length &&
      !isFullWidth(rows[index + 1]!),
  );
  const hasSections = isSection.includes(true);
  let section: Inline[] = [];

  const values = rows.flatMap((row, index) => {
    if (isSection[index]) {
      section = row[0]!.inlines;
      return [];
    }
    const isRemark = isFullWidth(row);
    const cells = row.map(({ inlines }, column) => (isRemark && column > 0 ? [] : inlines));
    return [hasSections ? [section, ...cells] : cells];
  });
  return { rows: values, hasSections };
}
