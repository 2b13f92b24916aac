// Stored text is read as Markdown, in which `~~` and `<!--` hide words. In a converted document those are ordinary
// characters, so they get a backslash. Nothing else does, and nearly all text is stored exactly as it was written.

import { unassertedSpans } from "../../core/text/hidden.ts";
import { HTML_TAGS } from "../../core/text/markup.ts";

/** The other elements that hide their text in a note, or are not displayed. */
const OTHER_TAGS = "s|del|strike|style|script|section|mark|small|abbr|cite|blockquote|figure|figcaption|aside|q";

/** Each match is one character of a mark that would hide words, or would turn struck text into code. */
const MARK = new RegExp(
  [
    "~(?=~)|(?<=~)~",
    "%(?=%)|(?<=%)%",
    String.raw`\$(?=\$)|(?<=\$)\$`,
    "`(?=``)|(?<=`)`(?=`)|(?<=``)`",
    String.raw`<(?=!--|%|/?(?:${HTML_TAGS}|${OTHER_TAGS})(?:\s[^<>]{0,700})?/?>)`,
    String.raw`(?<=\[)\[(?=[^[\]|\n]{1,300}\|)`,
    String.raw`\](?<=\[\[[^[\]|\n]{1,300}\|[^[\]\n]{0,300}\]\])`,
    String.raw`!(?=\[\[)`,
    String.raw`(?<=\{)\{(?= ?(?:embed|query|date|time|title|yesterday|tomorrow))`,
    String.raw`(?<=#)\+(?=begin_|end_)`,
    String.raw`(?<=\])\((?=[^\s()])`,
  ].join("|"),
  "gi",
);
const MAY_HOLD_MARK = /[~%$`<!{+(|]/;

const MARK_OR_BACKTICK = new RegExp(`${MARK.source}|\``, MARK.flags);

/** Escapes the marks in a document's own text. Between two backticks, struck text would be read as code. */
export function escapeMarks(text: string, { isNearStruck = false } = {}): string {
  if (!MAY_HOLD_MARK.test(text)) return text;

  // A backslash that is already there would cancel the new one, so it is doubled.
  return text.replace(
    isNearStruck ? MARK_OR_BACKTICK : MARK,
    (mark: string, at: number) => `${"\\".repeat(backslashesBefore(text, at) + 1)}${mark}`,
  );
}

/** Escapes only the marks that would hide words of a plain text. Its code blocks stay code, so their secrets are masked. */
export function escapeHiding(text: string): string {
  let [written, at] = ["", 0];
  for (const { start, end } of unassertedSpans(text)) {
    written += text.slice(at, start) + escapeMarks(text.slice(start, end));
    at = end;
  }
  return written + text.slice(at);
}

function backslashesBefore(text: string, at: number): number {
  let count = 0;
  while (text[at - count - 1] === "\\") count++;
  return count;
}
