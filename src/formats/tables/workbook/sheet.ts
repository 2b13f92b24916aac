// What the readers of XLSX and ODS make of a workbook, and the limit that they share.
import type { Value } from "../../../core/model/ontology/ontology.ts";
import type { Denomination } from "../../../core/text/values/currencies.ts";
import type { Inline } from "../../content/content.ts";
import { BadFile } from "../../problems.ts";
import type { TableRow } from "../table.ts";

export interface Workbook {
  /** The sheets that are not hidden. */
  sheets: Sheet[];
  hiddenSheets: string[];
  isFrom1904?: boolean;
}

export interface Sheet {
  name: string;
  /** The rows that hold anything. One blank row stands for each gap between them, and one blank column likewise. */
  rows: TableRow[];
  /** What is hidden, such as `row 4` or `column D`. */
  hidden: string[];
  /** What could not be read, such as `a chart`. */
  unread: string[];
  textBoxes: Inline[][];
}

export interface SheetCell {
  value: Value;
  /** What the sheet shows, if that is not the value as it is. */
  shown?: string | Inline[];
  currency?: Denomination;
  isBold?: boolean;
  isSum?: boolean;
  isUncalculated?: boolean;
}

/** Rows are numbered from 1, and columns from 0. Both ends are included. */
export interface CellRange {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** How a sheet's `unread` names conditional formatting that strikes cells out. Its conditions are not evaluated. */
export const STRIKING_RULE = "a rule that strikes out cells";

const MIN_CHARACTERS_PER_CELL = 8;

/** Bounds what a workbook expands to, since a small file can repeat or merge a cell billions of times. */
export class SizeLimit {
  readonly #limit: number;
  #used = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Counts some cells of one length, and throws if the workbook is now too large. */
  spend(cells: number, length = 0): void {
    this.#used += cells * Math.max(length, MIN_CHARACTERS_PER_CELL);
    this.check(0);
  }

  /** Throws if this many more cells would be too many. */
  check(cells: number): void {
    if (this.#used + cells * MIN_CHARACTERS_PER_CELL > this.#limit)
      throw new BadFile(
        "too-large",
        `Its cells come to over the limit of ${this.#limit / 1e6} MB. Split it into smaller files.`,
      );
  }
}

/** The column of a reference, from 0: `AB12` gives 27. */
export function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; at < 3 && reference.charCodeAt(at) >= 65; at++)
    column = column * 26 + (reference.charCodeAt(at) & 31);
  return column - 1;
}

export function columnName(column: number): string {
  return (column >= 26 ? columnName(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
}

/** Reads `B2:D9`, or one cell's reference. */
export function rangeOf(reference = ""): CellRange | undefined {
  const [, left, top, right = left, bottom = top] =
    /^([A-Z]{1,3})(\d{1,7})(?::([A-Z]{1,3})(\d{1,7}))?$/i.exec(reference.replaceAll("$", "")) ?? [];
  if (!left) return undefined;
  return { top: Number(top), left: columnOf(left), bottom: Number(bottom), right: columnOf(right!) };
}
