import type { Unzipped } from "fflate";
import { isSumAbove } from "./cell-values.ts";
import { commentOf, OdsText, odsCell } from "./ods-cell.ts";
import { type OdsStyle, OdsStyles } from "./ods-styles.ts";
import { type Attributes, scanXml, withoutPrefixes, type XmlVisitor } from "./scan-xml.ts";
import { type SheetCell, type SizeLimit, STRIKING_RULE, type Workbook } from "./sheet.ts";
import { SheetBuilder } from "./sheet-builder.ts";

/** The most columns that a spreadsheet program has. */
const MAX_COLUMNS = 16_384;
const SHAPES = new Set(["frame", "custom-shape", "rect", "ellipse", "g", "shapes"]);

/** Reads an OpenDocument spreadsheet from its unpacked parts. */
export function readOds(parts: Unzipped, limit: SizeLimit): Workbook {
  const reader = new OdsReader(limit);
  for (const name of ["styles.xml", "content.xml"]) scanXml(parts[name], reader);
  if (reader.workbook.sheets.length + reader.workbook.hiddenSheets.length === 0) throw new Error("it has no sheets");
  return reader.workbook;
}

const countOf = (written: string | undefined): number => Math.max(1, Math.floor(Number(written)) || 1);

/** Something with text of its own that is open: a cell, or a comment or a shape inside one. */
interface Container {
  tag: string;
  attributes: Attributes;
  style: OdsStyle;
  text: OdsText;
  author?: string;
}

class OdsReader implements XmlVisitor {
  readonly workbook: Workbook = { sheets: [], hiddenSheets: [] };
  readonly #limit: SizeLimit;
  readonly #styles = new OdsStyles();
  readonly #boxes = new Map<string | undefined, { isTicked: boolean; label: string }>();
  readonly #open: Container[] = [];
  /** How deep the reader is in what is not read: a hidden sheet, tracked changes, or a table inside a cell. */
  #skipped = 0;
  #sheet: SheetBuilder | undefined;
  #columnStyles: (string | undefined)[] = [];
  #groups = 0;
  #row: Attributes = {};
  #line = 1;
  #column = 0;
  #inside = "";
  #box: { isTicked: boolean; label: string } | undefined;

  constructor(limit: SizeLimit) {
    this.#limit = limit;
  }

  open(tag: string, prefixed: Attributes): void {
    if (this.#skipped > 0 || tag === "tracked-changes" || tag === "dde-links") {
      this.#skipped++;
      return;
    }

    const attributes = withoutPrefixes(prefixed);
    this.#inside = tag;

    if (tag === "table") this.#openSheet(attributes);
    else if (!this.#sheet) {
      if (tag === "null-date") this.workbook.isFrom1904 = attributes["date-value"]?.startsWith("1904");
      this.#styles.open(tag, attributes);
    } else if (tag === "table-cell" || tag === "covered-table-cell") {
      const name = attributes["style-name"] ?? this.#row["default-cell-style-name"] ?? this.#columnStyles[this.#column];
      this.#openContainer(tag, attributes, this.#styles.get("table-cell", name));
    } else if (tag === "annotation" || SHAPES.has(tag)) this.#openContainer(tag, attributes, {});
    else if (this.#open.length > 0) this.#openInContainer(tag, attributes, this.#sheet);
    else this.#openInSheet(tag, attributes, this.#sheet);
  }

  text(text: string): void {
    const container = this.#open.at(-1);
    if (this.#skipped > 0) return;
    if (!container) this.#styles.text(text);
    else if (this.#inside === "creator") container.author = (container.author ?? "") + text;
    else container.text.text(text);
  }

  close(tag: string): void {
    const [sheet, container] = [this.#sheet, this.#open.at(-1)];
    this.#inside = "";

    if (this.#skipped > 0) this.#skipped--;
    else if (!sheet) this.#styles.close(tag);
    else if (container?.tag === tag) this.#closeContainer(this.#open.pop()!, sheet);
    else if (container) container.text.close(tag);
    else if (tag === "table-row") this.#line += countOf(this.#row["number-rows-repeated"]);
    else if (tag.endsWith("-group")) this.#groups--;
    else if (tag === "table") {
      this.workbook.sheets.push(sheet.finish());
      this.#sheet = undefined;
    }
  }

  #openSheet({ name = "", "style-name": style }: Attributes): void {
    const isHidden = this.#styles.get("table", style).isHidden;
    if (isHidden && !this.#sheet) this.workbook.hiddenSheets.push(name);
    if (isHidden || this.#sheet) {
      this.#skipped++;
      return;
    }

    this.#sheet = new SheetBuilder(name, this.#limit);
    [this.#columnStyles, this.#line, this.#column, this.#groups] = [[], 1, 0, 0];
  }

  #openInSheet(tag: string, attributes: Attributes, sheet: SheetBuilder): void {
    // A filter's rows have the visibility "filter". What is folded into a group is one click away, and so is not hidden.
    const isHidden = attributes.visibility === "collapse" && this.#groups === 0;

    if (tag === "table-row") {
      [this.#row, this.#column] = [attributes, 0];
      if (isHidden) sheet.hiddenRows.push([this.#line, this.#line + countOf(attributes["number-rows-repeated"]) - 1]);
    } else if (tag === "table-column") {
      const first = this.#columnStyles.length;
      this.#columnStyles.length = Math.min(MAX_COLUMNS, first + countOf(attributes["number-columns-repeated"]));
      this.#columnStyles.fill(attributes["default-cell-style-name"], first);
      if (isHidden) sheet.hiddenColumns.push([first, this.#columnStyles.length - 1]);
    } else if (tag.endsWith("-group")) this.#groups++;
    else if (tag === "checkbox" || tag === "radio") {
      const isTicked = attributes["current-state"] === "checked" || attributes["current-selected"] === "true";
      this.#boxes.set(attributes.id, { isTicked, label: attributes.label ?? "" });
    } else if (tag === "condition" && this.#styles.get("table-cell", attributes["apply-style-name"]).isStruck)
      sheet.unread.add(STRIKING_RULE);
  }

  #openContainer(tag: string, attributes: Attributes, style: OdsStyle): void {
    this.#open.push({ tag, attributes, style, text: new OdsText(this.#styles, style) });
  }

  #openInContainer(tag: string, attributes: Attributes, sheet: SheetBuilder): void {
    const container = this.#open.at(-1)!;
    if (tag === "object") sheet.unread.add("a chart");

    const box = tag === "control" ? this.#boxes.get(attributes.control) : undefined;
    if (box && this.#open[0]!.tag === "table-cell") this.#box = box;
    else if (box) sheet.textBoxes.push([{ isTicked: box.isTicked }, { text: ` ${box.label}` }]);
    container.text.open(tag, attributes);
  }

  #closeContainer(container: Container, sheet: SheetBuilder): void {
    const { tag, text, author = "" } = container;
    if (tag === "annotation") sheet.comment(this.#line, { ...commentOf(text, author), column: this.#column });
    else if (!SHAPES.has(tag)) this.#closeCell(container, sheet);
    else if (text.runs.length > 0) sheet.textBoxes.push(text.runs);
  }

  #closeCell(container: Container, sheet: SheetBuilder): void {
    const { tag, attributes, style, text } = container;
    const repeats = countOf(attributes["number-columns-repeated"]);
    if (tag === "table-cell") this.#putCell(odsCell(attributes, text, style, this.#styles), container, repeats, sheet);
    if (this.#box) sheet.putBox(this.#line, this.#column, this.#box.isTicked, this.#box.label);
    this.#box = undefined;
    this.#column += repeats;
  }

  #putCell(cell: SheetCell, { attributes, style }: Container, repeats: number, sheet: SheetBuilder): void {
    if (cell.value === "" && !cell.shown && !cell.isUncalculated) return;
    const [top, left, rows] = [this.#line, this.#column, countOf(this.#row["number-rows-repeated"])];

    const [height, width] = [countOf(attributes["number-rows-spanned"]), countOf(attributes["number-columns-spanned"])];
    if (height > 1 || width > 1) sheet.merges.push({ top, left, bottom: top + height - 1, right: left + width - 1 });

    cell.isBold = style.isBold;
    cell.isSum = isSumAbove(attributes.formula?.replace(/^\w*:?=/, "") ?? "", top, left);
    this.#limit.check(rows * repeats);
    for (let line = top; line < top + rows; line++)
      for (let column = left; column < left + repeats; column++) sheet.put(line, column, cell);
  }
}
