// What a register's row shows in each column, and which value its record takes from that.
import type { Inline } from "../content/content.ts";
import { writeInlines } from "../content/write-inlines.ts";
import { type ColumnHeader, holdsDates } from "./parse-cell.ts";
import { governsTheRow, namesTheRow } from "./register-tables.ts";
import { dayOfSerial } from "./serial-dates.ts";
import type { TableRow } from "./table.ts";

/**
 * Settles a row's values, in place. A number stays exact in a column of numbers, and elsewhere is taken as it is shown,
 * so that the code 00042 keeps its zeros. A hidden cell is emptied, unless the row cannot be placed without it.
 */
export function settleCells(row: TableRow, headings: readonly ColumnHeader[], isFrom1904?: boolean): void {
  for (const [index, cell] of row.cells.entries()) {
    const { name = "", column } = headings[index] ?? {};
    const shown = row.shown?.[index];

    if (shown === "" && !governsTheRow(name) && !namesTheRow(column)) {
      row.cells[index] = "";
      row.uncalculated?.delete(index);
    } else if (holdsDates(column)) {
      const day = dayOfSerial(String(cell).trim(), isFrom1904);
      if (day) row.cells[index] = day;
      if (day && shown) row.shown![index] = undefined;
    } else if (typeof cell === "number" && typeof shown === "string" && shown !== "") {
      const isCode = /^(?![\d.,]*[.,])[^\s%]*\d$/.test(shown) && !/E[+-]/.test(shown);
      const isText = column?.is === "attribute" && column.attribute.kind === "text" && !column.attribute.choices;
      if (isText || (column?.is !== "attribute" && isCode)) row.cells[index] = shown;
    }
  }
}

/** A cell as the record's text has it. */
export function writtenAt(row: TableRow, index: number): string {
  const shown = row.shown?.[index];
  if (Array.isArray(shown)) return writeInlines(shown, "paragraph").text;
  return shown || [row.cells[index] ?? ""].flat().join("; ").trim();
}

/** Whether all of a cell is struck out. */
export function isStruck(row: TableRow, index: number): boolean {
  const shown = row.shown?.[index];
  return (
    row.cells[index] === "" && Array.isArray(shown) && shown.some((each: Inline) => "text" in each && each.isStruck)
  );
}
