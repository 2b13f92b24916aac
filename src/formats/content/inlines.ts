import { type Inline, type Note, type Part, plain } from "./content.ts";

/** Whether there is anything to see. */
export const hasWords = (inlines: readonly Inline[]): boolean =>
  inlines.some((inline) => !("text" in inline) || /\S/.test(inline.text));

/** The words that are not struck out, on one line and with no marks. */
export const wordsIn = (inlines: readonly Inline[]): string =>
  inlines
    .map((inline) => ("text" in inline && !inline.isStruck ? inline.text : " "))
    .join("")
    .replace(/\s+/g, " ")
    .trim();

/** Several parts as the inlines of one, each on a line of its own, for a place such as a cell that holds no blocks. */
export function joinParts(parts: readonly Part[]): Inline[] {
  return parts
    .flatMap(linesOf)
    .filter(hasWords)
    .flatMap((line, index) => (index === 0 ? line : [{ text: "\n" }, ...line]));
}

function linesOf(part: Part): Inline[][] {
  if (part.kind === "table")
    return part.rows.map((row) =>
      row
        .filter(({ inlines }) => hasWords(inlines))
        .flatMap(({ inlines }, at) => (at === 0 ? inlines : [{ text: "; " }, ...inlines])),
    );
  if ("text" in part) return [plain(part.text)];
  if (!("inlines" in part)) return [];
  return ["number" in part && part.number ? [{ text: `${part.number} ` }, ...part.inlines] : part.inlines];
}

/** A picture's description. A file's name, and a description that a program guessed, are left out. */
export function pictureOf(description: string | undefined): Note[] {
  const text = description?.trim() ?? "";
  const isOwn = text !== "" && !/\.[a-z]{3,4}$|automatically generated|AI-generated content/i.test(text);
  return isOwn ? [{ kind: "note", label: "Picture", inlines: plain(text) }] : [];
}

export const commentLabel = (author: string | undefined): string =>
  author?.trim() ? `Comment by ${author.trim()}` : "Comment";

export function commentOf(author: string | undefined, inlines: Inline[]): Note {
  return { kind: "note", label: commentLabel(author), inlines };
}

/** The text of some inlines, with no marks. A box counts as one character. */
export const wordsOf = (inlines: readonly Inline[]): string =>
  inlines.map((inline) => ("text" in inline ? inline.text : "☐")).join("");

/** What stands for words that are blacked out, so that the words around them do not close up into another sentence. */
export const REDACTED = "[redacted]";

export const endsRedacted = (inlines: readonly Inline[]): boolean => wordsOf(inlines.slice(-1)) === REDACTED;
