// What a register's row shows in each column, and which value its record takes from that.
import type { Inline } from "../content/content.ts";
import { writeInlines } from "../content/write-inlines.ts";
import { type ColumnHeader, holdsDates } from "./parse-cell.ts";
import { governsTheRow, namesTheRow } from "./register-tables.ts";
import { dayOfSerial } from "./serial-dates.ts";
import type { TableRow } from "./table.ts";

const AMOUNT = /amount|total|\bsum\b|balance|\bvalue\b|\bpaid\b|\bdue\b|betrag|montant|importe/i;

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

/**
 * The line of the row above with which a cell shares an amount, if it does. A merged price or rate holds for each row,
 * but a merged total is the total of them all. Rows that also share their name are one record, and share nothing.
 */
export function lineSharedWith(row: TableRow, index: number, headings: readonly ColumnHeader[]): number | undefined {
  const [line, heading] = [row.mergedFrom?.[index], headings[index]];
  if (line === undefined || heading?.column?.is !== "attribute") return undefined;
  if (heading.column.attribute.kind !== "number" || !AMOUNT.test(heading.name)) return undefined;

  const isSameRecord = headings.every(({ column }, at) => !namesTheRow(column) || row.mergedFrom![at] !== undefined);
  return isSameRecord ? undefined : line;
}
