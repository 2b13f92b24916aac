// Makes a cell of text, a date or a check box, in the same way for XLSX and ODS.
import { storable } from "../../../core/text/decode.ts";
import type { Run } from "../../content/content.ts";
import { columnOf, type SheetCell } from "./sheet.ts";

const DATE_IN_FIGURES = /\b\d{1,4}([./-] ?)\d{1,2}\1\d{1,4}\b/;
const SUM_OF_RANGE =
  /^(?:SUM\(|SUBTOTAL\(\d+[,;] ?)\[?\.?\$?([A-Z]{1,3})\$?\d+:\.?\$?\1\$?(\d+)\]?\)$|^SUBTOTAL\(\d+, ?[\p{L}\d_.]*\[[^@.[\]][^[\]]*\]\)$/iu;

/** A cell of text. Its value leaves out what is struck, and keeps a superscript apart from its number. */
export function textCell(runs: readonly Run[]): SheetCell {
  const current = runs.map(({ text, isStruck, script }) => (isStruck ? " " : script === "super" ? `^${text}` : text));
  const isMarked = runs.some(({ text, isStruck, script, href }) => (isStruck || script || href) && text.trim() !== "");
  const value = storable(current.join(""));
  return isMarked ? { value: value.replace(/ {2,}/g, " ").trim(), shown: [...runs] } : { value };
}

/** A date. One that is shown in figures is written year first, since `04/03/25` means another day in other countries. */
export function dateCell(day: string, shown: string): SheetCell {
  return { value: day, shown: shown.replace(DATE_IN_FIGURES, day) };
}

export function boxCell(isTicked: boolean, label = ""): SheetCell {
  return { value: isTicked, shown: label ? [{ isTicked }, { text: ` ${label}` }] : [{ isTicked }] };
}

/** A cell whose font is struck through. It has no current value. */
export function struckCell({ value, shown }: SheetCell): SheetCell {
  return { value: "", shown: [{ text: typeof shown === "string" ? shown : String(value), isStruck: true }] };
}

/** Spreadsheets keep 15 digits, and the rest is the noise of binary fractions. */
export const exactNumber = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(15)));

/** Whether a formula does nothing but add up cells above it in its own column. */
export function isSumAbove(formula: string, line: number, column: number): boolean {
  const [found, letters, last] = SUM_OF_RANGE.exec(formula) ?? [];
  return found !== undefined && (letters === undefined || (columnOf(letters) === column && Number(last) < line));
}
