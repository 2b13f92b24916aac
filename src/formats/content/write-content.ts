// Writes the parts of a formatted document as the text that is stored and quoted. That text is Markdown, so a table
// or a list from any format is split, searched and answered from as one in a note is.
import type { Link, Span } from "../../core/model/document.ts";
import type { Block, UnreadPart } from "../../core/model/structure.ts";
import { anchorOf } from "../../core/text/names/addresses.ts";
import { MAX_DOCUMENT_BYTES, MAX_DOCUMENT_SIZE } from "../limits.ts";
import { BadFile } from "../problems.ts";
import type { TextBuilder } from "../text-builder.ts";
import type { Code, Heading, Inline, ListItem, Part, Table } from "./content.ts";
import { gridOf } from "./table-grid.ts";
import { type WrittenText, writeInlines } from "./write-inlines.ts";

export interface WriteOptions {
  /** Resolves an `href` to a link within the source, or to undefined if it leads outside. */
  targetOf?(href: string): Omit<Link, keyof Span> | undefined;
}

/** What a document needs besides the builder's text and blocks. */
export interface Written {
  links: Link[];
  unread: UnreadPart[];
}

const MAX_ANCHORS = 50;
const MAX_DEPTH = 12;
const MARKDOWN_NUMBER = /^\d{1,3}[.)]$/;

/** Appends parts to a builder. A part with no text is left out, and a break is a form feed. */
export function writeContent(parts: readonly Part[], builder: TextBuilder, options: WriteOptions = {}): Written {
  const writer = new ContentWriter(builder, options);
  for (const part of parts) writer.write(part);
  return { links: writer.links, unread: writer.unread };
}

class ContentWriter {
  readonly links: Link[] = [];
  readonly unread: UnreadPart[] = [];
  readonly #builder: TextBuilder;
  readonly #options: WriteOptions;
  /** The anchors that the next block takes, among them those of parts that had no text. */
  #anchors: string[] = [];

  constructor(builder: TextBuilder, options: WriteOptions) {
    this.#builder = builder;
    this.#options = options;
  }

  write(part: Part): void {
    if ("anchors" in part && part.anchors)
      this.#anchors.push(...part.anchors.slice(0, MAX_ANCHORS - this.#anchors.length).map(anchorOf));

    if (part.kind === "heading") this.#heading(part);
    else if (part.kind === "paragraph") this.#paragraph(part.inlines);
    else if (part.kind === "item") this.#item(part);
    else if (part.kind === "code") this.#code(part);
    else if (part.kind === "markdown") this.#builder.add(part.text, part.block);
    else if (part.kind === "table") this.#table(part);
    else if (part.kind === "note") this.#paragraph(part.inlines, part.label);
    else if (part.kind === "break") this.#builder.text += "\f";
    else this.unread.push({ what: part.what, ...this.#builder.add(`[Not read: ${lineOf(part.what)}]`) });

    checkLength(this.#builder.text.length);
  }

  #heading({ level, number, inlines }: Heading): void {
    const written = writeInlines(inlines, "line");
    if (written.text === "") return;

    const words = number ? `${lineOf(number)} ${written.text}` : written.text;
    const { end } = this.#builder.heading(Math.max(1, Math.min(6, level)), words, this.#anchors.splice(0));
    this.#link(written, end - written.text.length);
  }

  #paragraph(inlines: readonly Inline[], label?: string): void {
    this.#add(label ? `${lineOf(label)}: ` : "", prose(inlines), { kind: "paragraph" });
  }

  /** Markdown has no marker such as `2.1` or `(a)`, so those follow a bullet. */
  #item({ depth: written, number, inlines }: ListItem): void {
    const depth = Math.max(0, Math.min(MAX_DEPTH, written));
    const shown = lineOf(number ?? "");
    const marker = MARKDOWN_NUMBER.test(shown) ? shown : `- ${shown}`.trim();
    this.#add(`${"  ".repeat(depth)}${marker} `, prose(inlines), { kind: "item", depth });
  }

  #code({ language = "", text }: Code): void {
    const code = text
      .replace(/\r\n?|\f/g, "\n")
      .replace(/^\n+/, "")
      .trimEnd();
    if (code === "") return;

    const fence = ["```", "````", "`````", "~~~"].find((each) => !code.includes(each)) ?? "````````";
    const name = /^[\w+#.-]{1,30}$/.test(language) ? language : "";
    this.#add("", { text: `${fence}${name}\n${code}\n${fence}`, links: [] }, { kind: "code" });
  }

  #table(table: Table): void {
    const { above, header, rows, below } = gridOf(table);
    for (const inlines of above) this.#paragraph(inlines);

    const rule = header?.map((): Inline[] => [{ text: "---" }]);
    this.#add("", pipeRows(header && rule ? [header, rule, ...rows] : rows), { kind: "table" });
    for (const inlines of below) this.#paragraph(inlines);
  }

  #add(opening: string, written: WrittenText, block: Omit<Block, keyof Span>): void {
    if (written.text === "") return;
    const { start } = this.#builder.add(opening + written.text, { ...block, anchors: this.#anchors.splice(0) });
    this.#link(written, start + opening.length);
  }

  #link({ links }: WrittenText, offset: number): void {
    for (const { href, start, end } of links) {
      const target = this.#options.targetOf?.(href);
      if (target) this.links.push({ ...target, start: offset + start, end: offset + end });
    }
  }
}

const lineOf = (text: string): string => writeInlines([{ text }], "line").text;

/** Running text, with a backslash before whatever would make a heading or a table of its lines. */
function prose(inlines: readonly Inline[]): WrittenText {
  const written = writeInlines(inlines, "paragraph");
  const marks = /\|.*\n.*\||^\|/m.test(written.text.slice(0, 2000)) ? /\||^#(?=#{0,5} )/gm : /^#(?=#{0,5} )/gm;
  const places = Array.from(written.text.matchAll(marks), ({ index }) => index);
  if (places.length === 0) return written;

  let passed = 0;
  const moved = (offset: number): number => {
    while (passed < places.length && places[passed]! < offset) passed++;
    return offset + passed;
  };
  return {
    text: written.text.replace(marks, "\\$&"),
    links: written.links.map(({ href, start, end }) => ({ href, start: moved(start), end: moved(end) })),
  };
}

function pipeRows(rows: readonly Inline[][][]): WrittenText {
  const table: WrittenText = { text: "", links: [] };
  for (const row of rows) {
    table.text += table.text === "" ? "|" : "\n|";
    for (const cell of row) {
      const { text, links } = writeInlines(cell, "cell");
      const offset = table.text.length + 1;
      for (const { href, start, end } of links) table.links.push({ href, start: offset + start, end: offset + end });
      table.text += text === "" ? " |" : ` ${text} |`;
      checkLength(table.text.length);
    }
  }
  return table;
}

function checkLength(length: number): void {
  if (length > MAX_DOCUMENT_BYTES)
    throw new BadFile("too-large", `Its text is over the limit of ${MAX_DOCUMENT_SIZE}. Split it into smaller files.`);
}
