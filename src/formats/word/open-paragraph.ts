import type { Inline, Part, Run } from "../content/content.ts";
import { endsRedacted, REDACTED, wordsOf } from "../content/inlines.ts";
import type { Marker } from "./list-counter.ts";
import { boxOfBullet, withBoxes } from "./symbols.ts";

/** What a paragraph's style and list make of it. */
export interface ParagraphRole {
  /** From 1. */
  headingLevel?: number;
  marker?: Marker;
}

/** Word stores its own styles under their English names. Other programs store the names that their users see. */
const HEADING_STYLE =
  /^(?:heading|[üu]?berschrift|titre|t[íi]?tulo|titolo|kop|rubrik|overskrift|otsikko|nagłówek|nadpis|címsor|başlık|заголовок|επικεφαλίδα|标题|標題|見出し|제목) ?([1-9])$/iu;
const TITLE_STYLE = /^(?:title|titel|titre|t[íi]tulo|titolo|tytuł|название|标题|標題|表題|제목)$/iu;

/** Contracts set whole clauses in heading styles. A heading that is longer than this, or is a sentence, is text. */
const MAX_HEADING_LENGTH = 200;
const MIN_CLAUSE_WORDS = 5;

export function headingLevelOf(styleName: string): number | undefined {
  return TITLE_STYLE.test(styleName) ? 1 : Number(HEADING_STYLE.exec(styleName)?.[1]) || undefined;
}

/** Gathers a paragraph's text, and what is attached to it, such as footnotes and text boxes, which come after it. */
export class OpenParagraph {
  #inlines: Inline[] = [];
  #attached: Part[][] = [];
  #anchors: string[] = [];

  get isBlank(): boolean {
    return wordsOf(this.#inlines).trim() === "";
  }

  write(run: Run): void {
    for (const inline of withBoxes(run)) this.#inlines.push(inline);
  }

  /** Stands in for text that has the colour of its background. White characters are sometimes typed for their gap. */
  conceal(isBlackedOut: boolean): void {
    if (!endsRedacted(this.#inlines)) this.#inlines.push({ text: isBlackedOut ? REDACTED : " " });
  }

  add(inline: Inline): void {
    this.#inlines.push(inline);
  }

  attach(parts: Part[]): void {
    this.#attached.push(parts);
  }

  /** Word's own bookmarks, such as `_Toc1`, are not kept. */
  bookmark(name: string): void {
    if (/^[^_]/.test(name)) this.#anchors.push(name);
  }

  /** Gives the paragraph and what is attached to it, and starts the next. */
  end(role: ParagraphRole): Part[] {
    const [inlines, attached, anchors] = [this.#inlines, this.#attached.flat(), this.#anchors];
    [this.#inlines, this.#attached, this.#anchors] = [[], [], []];
    return [...partsOf(inlines, anchors, role), ...attached];
  }
}

function partsOf(inlines: Inline[], anchors: string[], { headingLevel, marker }: ParagraphRole): Part[] {
  const words = wordsOf(inlines).trim();
  const number = (marker && !marker.isBullet && marker.text) || undefined;
  if (words === "" && !number && !(marker && boxOfBullet(marker.text).length > 0)) return [];

  // A heading such as "Schedule 1" may be nothing but its number.
  if (headingLevel && words === "" && number)
    return [{ kind: "heading", level: headingLevel, inlines: [{ text: number }], anchors }];
  if (headingLevel && !isClause(words, number))
    return [{ kind: "heading", level: headingLevel, number, inlines, anchors }];
  if (!marker || (!marker.isBullet && !number)) return [{ kind: "paragraph", inlines, anchors }];

  const box = marker.isBullet ? boxOfBullet(marker.text) : [];
  return [{ kind: "item", depth: marker.depth, number, inlines: [...box, ...inlines], anchors }];
}

function isClause(words: string, number: string | undefined): boolean {
  if (words.length > MAX_HEADING_LENGTH) return true;
  return (
    number !== undefined && /(?:[.;:,。；]|; (?:and|or))$/.test(words) && words.split(/\s+/).length >= MIN_CLAUSE_WORDS
  );
}
