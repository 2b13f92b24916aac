import type { Span } from "../../core/model/document.ts";
import type { UnreadPart } from "../../core/model/structure.ts";
import type { Inline, Part, Run } from "../content/content.ts";
import { writeContent } from "../content/write-content.ts";
import { TextBuilder } from "../text-builder.ts";
import type { LineJoiner } from "./hyphens.ts";
import type { Paragraph } from "./paragraphs.ts";
import type { PdfLine } from "./reading-order.ts";
import { inlinesOfRow } from "./rows.ts";
import type { Fragment } from "./tables/fragments.ts";
import { partsOfTable } from "./tables/table-parts.ts";

/** Writes a PDF's paragraphs, and what stands beside them, in page order, with a form feed at each page break. */
export class PageWriter {
  readonly builder = new TextBuilder();
  readonly references: Span[] = [];
  readonly unread: UnreadPart[] = [];
  readonly #joiner: LineJoiner;
  readonly #others: readonly Part[][];
  #page = 1;
  /** How many pages have had their other parts written. */
  #pagesFinished = 0;

  /** `others` holds each page's parts that are not in its lines, such as OCR text and annotations. */
  constructor(joiner: LineJoiner, others: readonly Part[][]) {
    this.#joiner = joiner;
    this.#others = others;
  }

  write({ role, lines }: Paragraph): void {
    // A page's other parts are written before a paragraph that runs on to the next page, so that they stay on their
    // own page.
    this.#finishPagesTo(Math.min(lines[0]!.page, lines.at(-1)!.page - 1));
    this.builder.text += "\f".repeat(this.#turnTo(lines[0]!.page));

    const { table, page } = lines[0]!;
    if (table) {
      const join = (cell: Fragment[]) => this.#joined(cell.map(({ runs, text }) => ({ row: runs, text, page })));
      for (const part of partsOfTable(table, join)) this.#add(part);
    } else if (role === "heading") {
      const numbers = /^\d+(?:\.\d+)*/.exec(lines[0]!.text)?.[0].split(".").length ?? 1;
      this.#add({ kind: "heading", level: numbers + 1, inlines: this.#joined(lines) });
    } else {
      for (const entry of splitAtFields(lines)) {
        this.builder.text += "\f".repeat(this.#turnTo(entry[0]!.page));
        const span = this.#add({ kind: "paragraph", inlines: this.#joined(entry) });
        if (span && role === "reference") this.references.push(span);
      }
    }
  }

  finish(): void {
    this.#finishPagesTo(this.#others.length);
  }

  #add(part: Part): Span | undefined {
    const count = this.builder.blocks.length;
    this.unread.push(...writeContent([part], this.builder).unread);
    const block = this.builder.blocks[count];
    return block && { start: block.start, end: block.end };
  }

  #finishPagesTo(last: number): void {
    while (this.#pagesFinished < last) {
      const parts = this.#others[this.#pagesFinished++] ?? [];
      if (parts.length > 0) this.builder.text += "\f".repeat(this.#turnTo(this.#pagesFinished));
      for (const part of parts) this.#add(part);
    }
  }

  #joined(lines: readonly Pick<PdfLine, "row" | "text" | "page">[]): Inline[] {
    const inlines: Inline[] = [];
    for (const [index, { row, text, page }] of lines.entries()) {
      const next = inlinesOfRow(row);
      if (index > 0) {
        const { dropped, gap } = this.#joiner.between(lines[index - 1]!.text, text);
        const last = inlines.at(-1);
        const run = last && "text" in last ? last : undefined;
        if (run) run.text = run.text.slice(0, run.text.length - dropped);

        const turns = this.#turnTo(page);
        if (turns > 0) breakPage(next, turns, gap === "");
        else inlines.push({ text: gap, isStruck: run?.isStruck && (next[0] as Run | undefined)?.isStruck });
      }
      for (const inline of next) inlines.push(inline);
    }
    return inlines;
  }

  /** Moves on to a page, and returns how many pages were turned. */
  #turnTo(page: number): number {
    const turns = Math.max(0, page - this.#page);
    this.#page += turns;
    return turns;
  }
}

/** Marks where a line starts a new page. A word that is broken across two pages is put on the first. */
function breakPage(line: Inline[], pageBreaks: number, isInWord: boolean): void {
  const [first] = line;
  const ending =
    isInWord && first && "text" in first ? /^[^ \p{sc=Han}\p{sc=Hira}\p{sc=Kana}]*/u.exec(first.text)![0] : "";
  if (ending === "") line.unshift({ text: "", pageBreaks });
  else
    line.splice(
      0,
      1,
      { ...first, text: ending },
      { ...first, text: (first as Run).text.slice(ending.length), pageBreaks },
    );
}

/** A form's lines are not one sentence, however close they stand: a box starts an entry, and a value ends one. */
function splitAtFields(lines: readonly PdfLine[]): PdfLine[][] {
  const entries: PdfLine[][] = [];
  for (const [index, line] of lines.entries()) {
    const last = lines[index - 1];
    const isEnded = !last || (last.row.at(-1)!.isField && !/^\p{Ll}/u.test(line.text)) || /[☐☑☒]$/.test(last.text);
    if (isEnded || /^[☐☑☒]/.test(line.text)) entries.push([]);
    entries.at(-1)!.push(line);
  }
  return entries;
}
