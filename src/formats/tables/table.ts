import type { Value } from "../../core/model/ontology/ontology.ts";
import type { Denomination } from "../../core/text/values/currencies.ts";
import type { Inline } from "../content/content.ts";

/** A sheet, or one of the tables on it, cut into cells. */
export interface Table {
  /** The sheet's name, if the file has more than one sheet. */
  sheet?: string;
  rows: TableRow[];
  delimiter?: string;
  /** The decimal mark that the delimiter suggests: locales that use semicolons write decimals with a comma. */
  decimalMark?: "." | ",";
  /** Whether the workbook counts its days from 1904. */
  isFrom1904?: boolean;
}

export interface TableRow {
  /** The line on which the row starts, or its number in the sheet. */
  line: number;
  /** The exact values, without any struck text. An empty cell is "". Only JSONL has cells that are lists. */
  cells: (Value | Value[])[];
  /** By column: the currency that a workbook shows a number in. */
  currencies?: (Denomination | undefined)[];
  /** By column: what a workbook shows, where that is not the value as it is. A hidden cell shows "". */
  shown?: (string | Inline[] | undefined)[];
  /** The columns that repeat the cell to their left, because it is merged over them. */
  spanned?: Set<number>;
  /** By column: the line of the cell above that this one repeats, because it is merged over both. */
  mergedFrom?: (number | undefined)[];
  /** The columns whose formula was saved without its result. Their cells are "". */
  uncalculated?: Set<number>;
  comments?: CellComment[];
  /** Whether every filled cell is bold. */
  isBold?: boolean;
  /** Whether a formula in the row adds up the cells above it. */
  isSum?: boolean;
  /** Why the row could not be cut into cells, with the fix. */
  fault?: string;
}

export interface CellComment {
  column: number;
  author?: string;
  text: string;
}

export const isEmpty = (cell: TableRow["cells"][number] | undefined): boolean =>
  cell === undefined || (typeof cell !== "number" && String(cell).trim() === "");

/** Whether a cell has anything in it, even if that is struck out or was never calculated. */
export const isFilled = (row: TableRow, column: number): boolean =>
  !isEmpty(row.cells[column]) || Array.isArray(row.shown?.[column]) || row.uncalculated?.has(column) === true;

export const isBlank = (row: TableRow): boolean => !row.fault && !row.cells.some((_, column) => isFilled(row, column));

/** The filled columns of a row. A merged cell counts once. */
export function ownColumns(row: TableRow): number[] {
  return [...row.cells.keys()].filter((column) => isFilled(row, column) && !row.spanned?.has(column));
}

/** A cell's text as it is shown, less what is struck out. */
export function textAt(row: TableRow, column: number): string {
  const shown = row.shown?.[column];
  return (typeof shown === "string" && shown !== "" ? shown : String(row.cells[column] ?? "")).trim();
}

/** The file as a whole is not a table. The message gives the cause and the fix. */
export class NotATable extends Error {}

const MAX_ROWS_ABOVE_HEADER = 20;

/** The index of the header: the row with the most known column names, or else the first full row of words. */
export function headerIndex(rows: readonly TableRow[], isKnown: (name: string) => boolean): number {
  const filled = rows
    .slice(0, MAX_ROWS_ABOVE_HEADER)
    .map((row) => ownColumns(row).map((column) => textAt(row, column)));
  const known = filled.map((cells) => cells.filter(isKnown).length);
  const widest = Math.max(...filled.map((cells) => cells.length));

  const isWide = (index: number) => filled[index]!.length * 2 > widest;
  const best = known.findIndex((count, index) => count > 0 && count === Math.max(...known) && isWide(index));
  if (best >= 0) return best;
  return Math.max(
    0,
    filled.findIndex((cells, index) => isWide(index) && cells.every((cell) => /\p{L}/u.test(cell))),
  );
}
