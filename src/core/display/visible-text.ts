import type { Span } from "../model/document.ts";
import { blankMarkup, opensRaisedNumber } from "../text/markup.ts";

/** Text to show, split around its overlap with the key sentence. With no overlap, all the text is in `before`. */
export interface Words {
  before: string;
  key: string;
  after: string;
}

export const textOf = ({ before, key, after }: Words): string => before + key + after;

/** Markup that indexing keeps but display hides. Every capture group is hidden, except inside code. */
const DECORATION = new RegExp(
  [
    String.raw`\x60[^\x60\n]{1,300}\x60`,
    String.raw`(!?\[\[[^[\]|\n]{1,300}\|)`, // the target of a link that has a label
    String.raw`(!)(?=\[\[)`,
    String.raw`(\]\([^\s()]{1,2000} "[^"]{200,900}"\))`, // a link's target, with a long title
    "(</?(?:abbr|cite|mark|small|blockquote|figure|figcaption|aside|q|u)(?: [^<>]{1,300})?>)",
    String.raw`(?<!\\)(<!--[^]{0,900}?-->|%%[^]{0,900}?%%)`,
    String.raw`(\[\^[^[\]\s]{1,40}\](?!:)|\[![\w-]{1,20}\][+-]?)`, // a footnote's mark, or a callout's
    String.raw`^( {0,3}\[[^[\]\n]{1,100}\]: +\S{1,2000}) *$`, // the address of a reference link
    String.raw`(?<![\w\]])(!?\[)[^[\]]{1,300}(\]\[[^[\]\n]{0,100}\])`,
    String.raw`(?<![\w*\\])(\*)[^\s*](?:[^*\n]{0,300}[^\s*])?(\*)(?![\w*])`,
    String.raw`(?<![\w\\/])(_)[^\s_](?:[^_\n]{0,300}[^\s_])?(_)(?!\w)`,
    String.raw`(?<![\w=])(==)[^\s=](?:[^=\n]{0,300}[^\s=])?(==)(?![\w=])`,
    String.raw`(\\)(?:[*_#|$[\]<>~%]|(?<=\]\\)\(|(?<=\{\\)\{)`,
  ].join("|"),
  "dgm",
);

const FENCED = /^[ \t]{0,40}```[\s\S]{0,3000}?```/gm;
const FRONT_MATTER = /^(---|\+\+\+)\r?\n[\s\S]*?\n\1[ \t]*(?=\r?\n|$)/;

/** A passage with each character marked as shown or hidden, so that hiding markup never shifts the key sentence. */
export class VisibleText {
  readonly #text: string;
  readonly #key: Span;
  readonly #isHidden: Uint8Array;

  /** `key` is the key sentence, as offsets into `text`. */
  constructor(text: string, key: Span, { hasMarkup = true } = {}) {
    this.#text = text;
    this.#key = key;
    this.#isHidden = new Uint8Array(text.length);
    if (hasMarkup) this.#hideMarkup();
  }

  hide({ start, end }: Span): void {
    this.#isHidden.fill(1, start, end);
  }

  /** Hides the front matter, except for any part of the key sentence that lies in it. */
  hideFrontMatter(): void {
    const end = FRONT_MATTER.exec(this.#text)?.[0].length ?? 0;
    this.hide({ start: 0, end: Math.min(end, this.#key.start) });
    this.hide({ start: this.#key.end, end });
  }

  /** The visible text of a span, with its whitespace unchanged. */
  verbatim({ start, end }: Span): Words {
    const within = (place: number) => Math.min(end, Math.max(start, place));
    const [from, to] = [within(this.#key.start), within(this.#key.end)];
    const words = { before: this.#shown(start, from), key: this.#shown(from, to), after: this.#shown(to, end) };
    return words.key.trim() === "" ? { before: textOf(words), key: "", after: "" } : words;
  }

  /** The visible text of a span, with whitespace collapsed, and trimmed from the ends of the whole and of the key. */
  words(span: Span): Words {
    const { before, key, after } = this.verbatim(span);
    const spaced = (text: string) => text.replaceAll("&nbsp;", " ").replaceAll("&amp;", "&").replace(/\s+/g, " ");
    if (key === "") return { before: spaced(before).trim(), key, after };

    const gap = (character = "") => (/\s/.test(character) ? " " : "");
    return {
      before: spaced(before + gap(key[0])).trimStart(),
      key: spaced(key).trim(),
      after: spaced(gap(key.at(-1)) + after).trimEnd(),
    };
  }

  #shown(start: number, end: number): string {
    let shown = "";
    for (let place = start; place < end; place++) {
      if (!this.#isHidden[place]) shown += this.#text[place];
      else if (this.#opensShownScript(place)) shown += this.#text[place + 3] === "p" ? "^" : "_";
      else if (/^<(?:br|\/(?:p|li|t[dh]|div))\b/.test(this.#text.slice(place, place + 6))) shown += " ";
    }
    return shown;
  }

  /** Whether a tag that opens here keeps a raised or lowered number apart from the number before it. */
  #opensShownScript(place: number): boolean {
    if (this.#text[place] !== "<" || this.#isHidden[place + "<sup>".length]) return false;
    return opensRaisedNumber(this.#text, place) || /^\d<sub>\d/.test(this.#text.slice(place - 1, place + 6));
  }

  #hideMarkup(): void {
    const [text, blanked] = [this.#text, blankMarkup(this.#text)];
    for (let place = 0; place < text.length; place++) if (blanked[place] !== text[place]) this.#isHidden[place] = 1;

    const prose = text.replace(FENCED, (block) => " ".repeat(block.length));
    for (const { indices } of prose.matchAll(DECORATION))
      for (const group of indices!.slice(1)) if (group) this.hide({ start: group[0], end: group[1] });
  }
}
