import { BLACK, blendsIn, type Colour } from "../../content/colours.ts";
import type { Part } from "../../content/content.ts";
import type { List, ListCounter, Marker } from "../list-counter.ts";
import type { Margins } from "../notes.ts";
import { OpenParagraph } from "../open-paragraph.ts";
import type { Format } from "./format.ts";
import type { HeaderTables } from "./header-tables.ts";
import { OpenTables } from "./open-tables.ts";

/** What all the stories of a file share. */
export interface RtfFile {
  tables: HeaderTables;
  lists: Map<number | undefined, List>;
  counter: ListCounter;
  margins: Margins;
  /** Gives the number that the next footnote or endnote is shown with. */
  nextNumber(kind: "Footnote" | "Endnote"): string;
  /** Whether the file shows a header or footer with this destination, such as `headerf` for a first page. */
  showsMargin(destination: string): boolean;
  page: Colour;
}

/** In half points. A smaller shift, or one of a longer text, only aligns it. */
const MIN_SHIFT = 4;
const MAX_SHIFTED_LENGTH = 4;

/** One stretch of paragraphs and tables: the body, a note, a header or a text box. */
export class Story {
  readonly paragraph = new OpenParagraph();
  readonly tables = new OpenTables();
  /** The number or bullet that the file gives for the open paragraph. */
  listText: string | undefined;
  /** The author of the comment that follows. */
  author: string | undefined;
  /** Whether the footnote that follows is numbered automatically. */
  hasNoteMark = false;

  readonly file: RtfFile;
  readonly isInMargin: boolean;
  readonly #page: Colour;

  constructor(file: RtfFile, page: Colour, isInMargin: boolean) {
    this.file = file;
    this.#page = page;
    this.isInMargin = isInMargin;
  }

  write(text: string, format: Format): void {
    const { isHidden, isDeleted, isStruck, script, shift = 0 } = format.character;
    if (isHidden || isDeleted) return;
    if (this.#isCamouflaged(format))
      return void this.paragraph.conceal(blendsIn(this.#colourAt(format.character.colour) ?? BLACK, BLACK));

    const isShifted = Math.abs(shift) >= MIN_SHIFT && text.length <= MAX_SHIFTED_LENGTH;
    const shifted = isShifted ? (shift > 0 ? "super" : "sub") : undefined;
    this.paragraph.write({ text, isStruck, script: script ?? shifted, href: format.href });
  }

  endParagraph(format: Format, tableDepth: number = tableDepthOf(format)): void {
    const { style, headingLevel = this.file.tables.headingLevels.get(style ?? 0) } = format.paragraph;
    const marker = this.#nextMarker(format);
    const isHidden = (format.character.isHidden || format.character.isDeleted) && this.paragraph.isBlank;
    this.tables.add(this.paragraph.end(isHidden ? {} : { headingLevel, marker }), tableDepth);
  }

  endCell(format: Format, depth: number): void {
    this.endParagraph(format, depth);
    this.tables.endCell(depth);
  }

  finish(format: Format): Part[] {
    if (this.paragraph.isBlank) this.tables.add(this.paragraph.end({}), 0);
    else this.endParagraph(format, 0);
    return this.tables.finish();
  }

  #nextMarker({ paragraph: { list: id, listDepth: depth = 0 } }: Format): Marker | undefined {
    const list = id === undefined ? undefined : this.file.lists.get(id);
    const counted = list && this.file.counter.next(list, depth);
    const text = this.listText?.trim();
    this.listText = undefined;
    if (text === undefined) return counted;

    // Word's second bullet is a letter o in Courier.
    const isBullet = counted?.isBullet ?? !/[\p{L}\p{N}]/u.test(text.replace(/^o$/, ""));
    return { depth, text, isBullet };
  }

  #colourAt = (index: number | undefined): Colour => (index ? this.file.tables.colours[index] : undefined);

  #isCamouflaged(format: Format): boolean {
    const { character, paragraph } = format;
    const [colour, highlight] = [character.colour, character.highlight].map(this.#colourAt);
    if (highlight) return blendsIn(colour ?? BLACK, highlight);
    if (!colour) return false;

    const depth = tableDepthOf(format);
    const cell = depth === 1 ? this.tables.cell : undefined;
    if (character.hasEffect || paragraph.hasPattern || cell?.hasPattern || (depth > 0 && !cell)) return false;

    // TextEdit turns a background off by setting it to white, so any layer of another colour may be what shows.
    const layers = [character.shading, paragraph.shading, cell?.shading].map(this.#colourAt).filter(Boolean);
    return (layers.length > 0 ? layers : [this.#page]).every((layer) => blendsIn(colour, layer));
  }
}

export function tableDepthOf({ paragraph: { isInTable, tableDepth = 0 } }: Format): number {
  return Math.max(tableDepth, isInTable ? 1 : 0);
}
