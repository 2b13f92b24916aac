import type { Span } from "../core/model/document.ts";
import type { Block } from "../core/model/structure.ts";
import { storable } from "../core/text/decode.ts";
import { plainText } from "../core/text/markup.ts";
import { anchorOf } from "../core/text/names/addresses.ts";
import { labelOf } from "./fields.ts";

/** Builds the text and blocks of a document whose file is not plain text, such as a PDF or a message. */
export class TextBuilder {
  text = "";
  readonly blocks: Block[] = [];

  /** Appends a block and returns its span. Blocks are separated by a blank line, and list items by a line end. */
  add(text: string, block: Omit<Block, keyof Span> = { kind: "paragraph" }): Span {
    const last = this.blocks.at(-1);
    if (last) this.text += last.kind === "item" && block.kind === "item" ? "\n" : "\n\n";

    const span = { start: this.text.length, end: this.text.length + text.length };
    this.text += storable(text);
    this.blocks.push({ ...span, ...block });
    return span;
  }

  /** Appends a heading, with Markdown's `#` marks so that it can be told from a sentence in the plain text. */
  heading(level: number, words: string, anchors: readonly string[] = []): Span {
    const label = labelOf(/~~|\\/.test(words) ? plainText(words) : words) ?? "";
    return this.add(`${"#".repeat(level)} ${words}`, {
      kind: "heading",
      level,
      label,
      anchors: [...anchors, anchorOf(label)],
    });
  }

  /** Appends each run of text between blank lines as a paragraph. */
  paragraphs(text: string): void {
    for (const part of text.replace(/\r\n?/g, "\n").split(/\n[ \t]*\n/)) if (part.trim() !== "") this.add(part.trim());
  }

  /**
   * Appends a `name: value` line for each field that has a value. Returns each line's span, and the whole block's as
   * `all`.
   */
  fields<Name extends string>(
    fields: Record<Name, string | number | null | undefined>,
  ): Partial<Record<Name, Span>> & { all: Span } {
    const lines = Object.entries(fields)
      .map(([name, value]) => [
        name,
        String(value ?? "")
          .replace(/\s+/g, " ")
          .trim(),
      ])
      .flatMap(([name, value]) => (value ? [[name!, `${name}: ${value}`] as const] : []));
    const all = this.add(lines.map(([, line]) => line).join("\n"), { kind: "table" });

    let start = all.start;
    const spans = lines.map(([name, { length }]) => {
      start += length + 1;
      return [name, { start: start - length - 1, end: start - 1 }];
    });
    return { ...Object.fromEntries(spans), all };
  }

  /** Narrows a long span to `words`, so that a fact about one name in a long list quotes only that name. */
  narrow(span: Span, words: string): Span {
    const at = span.end - span.start > MAX_SHARED_QUOTE_LENGTH ? this.text.indexOf(words, span.start) : -1;
    return at >= 0 && at < span.end ? { start: at, end: at + words.length } : span;
  }
}

const MAX_SHARED_QUOTE_LENGTH = 400;
