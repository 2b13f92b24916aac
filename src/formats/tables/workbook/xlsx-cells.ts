import { storable } from "../../../core/text/decode.ts";
import { boxCell, dateCell, isSumAbove, struckCell, textCell } from "./cell-values.ts";
import { type Attributes, isTrue, scanXml, withoutPrefixes, type XmlVisitor } from "./scan-xml.ts";
import { type CellRange, columnOf, rangeOf, type SheetCell, STRIKING_RULE } from "./sheet.ts";
import type { SheetBuilder } from "./sheet-builder.ts";
import { type CellStyle, PLAIN_STYLE, type Styles } from "./xlsx-styles.ts";
import { type RichText, RichTextReader, runsOf, unescaped } from "./xlsx-text.ts";

/** What the sheets of one workbook share. */
export interface SharedParts {
  strings: RichText[];
  styles: Styles;
  /** Whether the file asks for all its formulas to be calculated when it is opened. */
  isStale: boolean;
}

/**
 * Reads a worksheet's cells into `sheet`. `tables` are the parts that define its tables, which may have filters.
 * Returns the ids of the links to its controls, in order.
 */
export function readCells(xml: Uint8Array, tables: Uint8Array[], shared: SharedParts, sheet: SheetBuilder): string[] {
  const reader = new WorksheetReader(shared, sheet);
  for (const part of [xml, ...tables]) scanXml(part, reader);
  reader.finish();
  return [...reader.controls];
}

class WorksheetReader implements XmlVisitor {
  readonly controls = new Set<string>();
  readonly #shared: SharedParts;
  readonly #sheet: SheetBuilder;
  readonly #inline = new RichTextReader();
  readonly #hiddenLines: number[] = [];
  readonly #filtered = new Set<CellRange>();
  /** The formulas whose saved result is 0, for as long as no formula has another. */
  #zeros: [line: number, column: number][] | undefined = [];
  #line = 0;
  #column = -1;
  #cell: Attributes | undefined;
  #value: string | undefined;
  #formula: string | undefined;
  #inside = "";
  #filter: CellRange | undefined;
  #conditionalRange = "";
  /** A custom view keeps a filter that is not the one in force. */
  #isInView = false;

  constructor(shared: SharedParts, sheet: SheetBuilder) {
    this.#shared = shared;
    this.#sheet = sheet;
  }

  open(name: string, attributes: Attributes): void {
    if (name === "c") {
      this.#cell = attributes;
      this.#column = attributes.r ? Math.max(0, columnOf(attributes.r)) : this.#column + 1;
      this.#value = this.#formula = undefined;
    } else if (!this.#cell) this.#openOutsideCell(name, attributes);
    else if (name === "v") this.#value = "";
    else if (name === "f") this.#formula = "";
    else this.#inline.open(name, attributes);
    this.#inside = name;
  }

  text(text: string): void {
    if (!this.#cell) return;
    if (this.#inside === "v") this.#value += text;
    else if (this.#inside === "f") this.#formula += text;
    else this.#inline.text(text);
  }

  close(name: string): void {
    this.#inside = "";
    if (name === "customSheetViews") this.#isInView = false;
    if (!this.#cell) return;

    if (name === "c") {
      this.#put(this.#cell);
      this.#cell = undefined;
    } else this.#inline.close(name);
  }

  finish(): void {
    // A program that cannot calculate saves 0 for every formula, and asks Excel to calculate them all.
    for (const [line, column] of (this.#shared.isStale && this.#zeros) || [])
      this.#sheet.put(line, column, { value: "", isUncalculated: true });

    // An advanced filter has no range in the sheet, so any hidden row may be its work.
    if (this.#filter === EVERY_ROW) return;
    const filters = [...this.#filtered];
    for (const line of this.#hiddenLines)
      if (!filters.some(({ top, bottom }) => top < line && line <= bottom)) this.#sheet.hiddenRows.push([line, line]);
  }

  #openOutsideCell(name: string, attributes: Attributes): void {
    // What is folded into a group is one click away, and so is not hidden.
    const isHidden = isTrue(attributes.hidden) && !(Number(attributes.outlineLevel) > 0);

    if (name === "row") {
      this.#line = Number(attributes.r) || this.#line + 1;
      this.#column = -1;
      if (isHidden) this.#hiddenLines.push(this.#line);
    } else if (name === "col" && isHidden)
      this.#sheet.hiddenColumns.push([Number(attributes.min) - 1, Number(attributes.max) - 1]);
    else if (name === "mergeCell") this.#sheet.merges.push(...[rangeOf(attributes.ref) ?? []].flat());
    else if (name === "control") this.controls.add(withoutPrefixes(attributes).id ?? "");
    else if (name === "customSheetViews") this.#isInView = true;
    else if (name === "sheetPr" && isTrue(attributes.filterMode)) this.#filter = EVERY_ROW;
    else if (name === "autoFilter" && !this.#isInView) this.#filter = rangeOf(attributes.ref);
    else if (name === "filterColumn" && this.#filter && !this.#isInView) this.#filtered.add(this.#filter);
    else if (name === "conditionalFormatting") this.#conditionalRange = attributes.sqref?.slice(0, 40) ?? "";
    else if (name === "cfRule" && this.#shared.styles.conditionalFonts[Number(attributes.dxfId)]?.isStruck)
      this.#sheet.unread.add(`${STRIKING_RULE} in ${this.#conditionalRange}`);
  }

  #put({ s, t: type = "n" }: Attributes): void {
    const [line, column, formula, value] = [this.#line, this.#column, this.#formula, this.#value];
    const style = this.#shared.styles.cells[Number(s ?? 0)] ?? PLAIN_STYLE;
    const hasResult = type === "inlineStr" || (type === "str" ? value !== undefined : Boolean(value));
    if (!hasResult && formula === undefined) return;

    const cell = hasResult ? this.#cellOf(type, value ?? "", style) : { value: "", isUncalculated: true };
    if (formula !== undefined && value === "0") this.#zeros?.push([line, column]);
    else if (formula !== undefined && hasResult) this.#zeros = undefined;

    if (formula && isSumAbove(formula, line, column)) cell.isSum = true;
    if (style.font.isBold) cell.isBold = true;
    this.#sheet.put(line, column, cell);
  }

  #cellOf(type: string, value: string, style: CellStyle): SheetCell {
    if (type === "s") return stringCell(this.#shared.strings[Number(value)] ?? "", style);
    if (type === "inlineStr") return stringCell(this.#inline.take(), style);
    if (type === "str" || type === "e" || (type === "n" && !Number.isFinite(Number(value))))
      return stringCell(unescaped(value), style);

    const cell =
      type === "b"
        ? booleanCell(isTrue(value), style)
        : type === "d"
          ? isoCell(value)
          : style.format.cellOf(Number(value));
    return style.font.isStruck && cell.shown !== "" ? struckCell(cell) : cell;
  }
}

const EVERY_ROW: CellRange = { top: 0, left: 0, bottom: Number.POSITIVE_INFINITY, right: 0 };

function stringCell(text: RichText, { font, format }: CellStyle): SheetCell {
  const isPlain = typeof text === "string" && !font.isStruck && !font.script;
  const cell = isPlain ? { value: storable(text) } : textCell(runsOf(text, font));
  return format.hidesText ? { value: cell.value, shown: "" } : cell;
}

function booleanCell(value: boolean, { isBox, format }: CellStyle): SheetCell {
  return isBox ? boxCell(value) : { value, shown: format.hidesText ? "" : String(value).toUpperCase() };
}

/** Strict XLSX writes a date or a time in ISO 8601. */
function isoCell(value: string): SheetCell {
  const [, day, time = ""] = /^(\d{4}-\d\d-\d\d)?T?(\d\d:\d\d)?/.exec(value)!;
  return day ? dateCell(day, time === "00:00" ? day : `${day} ${time}`.trim()) : { value: time || storable(value) };
}
