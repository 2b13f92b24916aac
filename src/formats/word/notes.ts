// The text beside the body: footnotes, endnotes, comments, headers and footers.
import type { Inline, Part, Run } from "../content/content.ts";
import { wordsOf } from "../content/inlines.ts";

/** Stands for a page number in a header or a footer, which is a different one on each page. */
export const PAGE_NUMBER = "\uFFFC";
const PAGE_LABEL =
  /(?:\b(?:page|seite|p[áa]gina|p\.) {0,3})?\uFFFC(?: {0,3}(?:of|von|de|sur|di|van|\/) {0,3}\uFFFC)?/gi;

/** A list is kept whole, with its footnotes after it, unless it goes on for this many items after a footnote's mark. */
const MAX_ITEMS_BEFORE_NOTE = 12;

/** A note's mark as Markdown writes it, so that a fee of 250¹ reads neither as 2501 nor as a power. */
export const noteMark = (number: string): Run => ({ text: `[^${number}]` });

/** Makes one note of some parts. Whatever is no running text, such as a table, follows it. */
export function noteOf(label: string, parts: readonly Part[]): Part[] {
  const { inlines, others } = flatten(parts);
  return [{ kind: "note", label, inlines }, ...others];
}

/** Joins paragraphs into one stretch of text, for a cell or a note, and sets the other parts aside. */
export function flatten(parts: readonly Part[]): { inlines: Inline[]; others: Part[] } {
  const [pieces, others]: [Inline[][], Part[]] = [[], []];
  let last = "";
  for (const part of parts) {
    if (part.kind !== "paragraph" && part.kind !== "heading" && part.kind !== "item") {
      others.push(part);
      continue;
    }

    const number = part.kind !== "paragraph" && part.number;
    const inlines = number ? [{ text: `${number} ` }, ...part.inlines] : part.inlines;
    const words = wordsOf(inlines).trim();
    const needsSemicolon = part.kind === "item" ? /[^.,;:!?]$/.test(last) : /\d$/.test(last) && /^\d/.test(words);
    if (pieces.length > 0) pieces.push([{ text: needsSemicolon ? ";\n" : "\n" }]);
    pieces.push(inlines);
    last = words;
  }
  return { inlines: pieces.flat(), others };
}

/** Gathers the headers and footers of all sections, each wording once. */
export class Margins {
  readonly #parts = new Map<string, Part>();

  add(label: "Header" | "Footer", parts: readonly Part[]): void {
    for (const part of noteOf(label, parts).flatMap((each) => withoutPageNumbers(label, each)))
      this.#parts.set(
        part.kind === "note" ? part.label + wordsOf(part.inlines).replace(/\s/g, "") : JSON.stringify(part),
        part,
      );
  }

  get parts(): Part[] {
    return [...this.#parts.values()];
  }
}

/** A table in a margin only sets text side by side, so each of its rows becomes a note. */
function withoutPageNumbers(label: string, part: Part): Part[] {
  if (part.kind === "table")
    return part.rows.flatMap((row) => {
      const inlines = row.flatMap((cell) => [...cell.inlines, { text: "\n" }]);
      return withoutPageNumbers(label, { kind: "note", label, inlines });
    });
  if (part.kind !== "note") return [part];

  const inlines = joinPlainRuns(part.inlines).map((inline) =>
    "text" in inline ? { ...inline, text: inline.text.replace(PAGE_LABEL, "") } : inline,
  );
  return /[\p{L}\p{N}]/u.test(wordsOf(inlines)) ? [{ ...part, inlines }] : [];
}

function joinPlainRuns(inlines: readonly Inline[]): Inline[] {
  const isPlain = (inline: Inline | undefined): inline is Run =>
    inline !== undefined && "text" in inline && !inline.isStruck && !inline.script && !inline.href;

  const joined: Inline[] = [];
  for (const inline of inlines) {
    const last = joined.at(-1);
    if (isPlain(last) && isPlain(inline)) last.text += inline.text;
    else joined.push({ ...inline });
  }
  return joined;
}

/** Moves the footnotes and endnotes that would cut a list in two to the end of the list. */
export function withNotesAfterLists(parts: readonly Part[]): Part[] {
  const ordered: Part[] = [];
  let [held, items]: [Part[], number] = [[], 0];
  for (const part of parts) {
    if (part.kind === "note" && /^(?:Foot|End)note/.test(part.label)) {
      held.push(part);
      continue;
    }

    if (part.kind !== "item" || ordered.at(-1)?.kind !== "item" || items >= MAX_ITEMS_BEFORE_NOTE) {
      for (const note of held) ordered.push(note);
      [held, items] = [[], 0];
    }
    if (held.length > 0) items++;
    ordered.push(part);
  }
  return ordered.concat(held);
}
