import { type Denomination, parseCurrency } from "../../../core/text/values/currencies.ts";
import type { Run } from "../../content/content.ts";
import type { CellComment } from "../table.ts";
import { dateCell, exactNumber, struckCell, textCell } from "./cell-values.ts";
import type { OdsStyle, OdsStyles } from "./ods-styles.ts";
import type { Attributes } from "./scan-xml.ts";
import type { SheetCell } from "./sheet.ts";

/** Reads the paragraphs inside a cell, a comment or a shape. */
export class OdsText {
  readonly runs: Run[] = [];
  /** Whether there was a paragraph, even an empty one. */
  isWritten = false;
  readonly #styles: OdsStyles;
  /** The style of the cell, and then of each span that is open. */
  readonly #open: OdsStyle[];
  #isInParagraph = false;

  constructor(styles: OdsStyles, base: OdsStyle = {}) {
    this.#styles = styles;
    this.#open = [base];
  }

  open(tag: string, attributes: Attributes): void {
    if (tag === "span")
      this.#open.push({ ...this.#open.at(-1), ...this.#styles.get("text", attributes["style-name"]) });
    else if (tag === "s" || tag === "tab") this.text(" ");
    else if (tag === "line-break") this.text("\n");
    else if (tag === "p" || tag === "h") {
      if (this.runs.length > 0) this.runs.push({ text: "\n" });
      this.#isInParagraph = this.isWritten = true;
    }
  }

  text(text: string): void {
    if (!this.#isInParagraph) return;

    const { isStruck, script: position } = this.#open.at(-1)!;
    const [script, last] = [position === "none" ? undefined : position, this.runs.at(-1)];
    if (last && last.isStruck === isStruck && last.script === script) last.text += text;
    else this.runs.push({ text, isStruck, script });
  }

  close(tag: string): void {
    if (tag === "span" && this.#open.length > 1) this.#open.pop();
    else if (tag === "p" || tag === "h") this.#isInParagraph = false;
  }
}

export function commentOf(text: OdsText, author: string): Omit<CellComment, "column"> {
  return { author, text: String(textCell(text.runs).value).trim() };
}

/** A cell, from its attributes and its text. ODS saves each value both exactly and as it is shown. */
export function odsCell(
  attributes: Attributes,
  { runs, isWritten }: OdsText,
  style: OdsStyle,
  styles: OdsStyles,
): SheetCell {
  const type = attributes["value-type"];
  if (type === undefined && attributes.formula !== undefined && !isWritten) return { value: "", isUncalculated: true };

  const shown = runs
    .map(({ text }) => text)
    .join("")
    .replace(/\s+/g, " ")
    .trim();
  const cell = typedCell(attributes, isWritten ? shown : undefined, style, styles);
  if (cell) return style.isStruck && cell.shown !== "" ? struckCell(cell) : cell;

  const text = attributes["string-value"];
  if (runs.length > 0 || !text) return textCell(runs);
  return style.format && isWritten ? { value: text, shown: "" } : textCell([{ text, isStruck: style.isStruck }]);
}

function typedCell(
  attributes: Attributes,
  shown: string | undefined,
  style: OdsStyle,
  styles: OdsStyles,
): SheetCell | undefined {
  const { "value-type": type, currency: code } = attributes;
  const number = Number(attributes.value);

  if (type === "date") {
    const day = (attributes["date-value"] ?? "").slice(0, 10);
    return dateCell(day, shown || day);
  }
  if (type === "time") return { value: shown || (attributes["time-value"] ?? "") };
  if (type === "boolean") return { value: attributes["boolean-value"] === "true", shown: shown || undefined };
  if (type === "string" || !Number.isFinite(number) || /^(?:#[A-Z]|Err:)/.test(shown ?? "")) return undefined;

  // A format that shows nothing hides the number, unless it only leaves zeros blank.
  const isHidden = shown === "" && style.format !== undefined && number !== 0;
  const currency = code ? [code] : (styles.currencyOf(style) ?? currencyBeside(shown));
  return { value: exactNumber(number), shown: isHidden ? "" : shown || undefined, currency };
}

/** The currency of a format that has its sign as plain text, as one that came from Excel may. */
function currencyBeside(shown = ""): Denomination | undefined {
  const sign = shown.replace(/[\d\s.,'()−-]/g, "");
  return sign === "" ? undefined : parseCurrency(sign);
}
