// Writes the runs of one block as text: `~~450~~ 380`, `10^5`, `[x] Bees`.
import type { Span } from "../../core/model/document.ts";
import { maskCode } from "../../core/text/secrets.ts";
import type { Inline, Run } from "./content.ts";
import { escapeMarks } from "./escape-marks.ts";

export interface WrittenText {
  text: string;
  links: (Span & { href: string })[];
}

/** A paragraph keeps its line breaks. A heading is on one line, and so is a cell, in which a pipe is escaped too. */
export type Setting = "paragraph" | "line" | "cell";

/** Raised text that is read as part of its word, or is set apart by its own shape: 1st, Mme, ™, [3]. */
const NEEDS_NO_CARET = /^(?:st|nd|rd|th|e|er|re|ère|ème|me|lle|[ºª]|TM|SM|[^\p{L}\p{N}]+|\[.*\])$/u;

/** Struck text is marked in pieces of at most this length, so that a passage can hold each piece whole. */
const STRUCK_PIECE = /\S.{0,199}?(?:(?<=[.!?])(?= )|$)|\S.{0,199}(?= )|\S.{0,199}/gu;
const MAX_CODE_SPAN_LENGTH = 300;

export function writeInlines(inlines: readonly Inline[], setting: Setting): WrittenText {
  const merged = mergeRuns(inlines);
  const hasStruck = merged.some((inline) => "text" in inline && inline.isStruck);
  const links: WrittenText["links"] = [];
  const pieces: string[] = [];
  let [length, gap, needsGap] = [0, "", false];

  for (const [index, inline] of merged.entries()) {
    const run = "text" in inline ? inline : undefined;
    const spaced = run ? collapseSpaces(run.text, setting === "paragraph") : "";
    const words = spaced.trim();
    if (run?.pageBreaks) gap = "\f".repeat(run.pageBreaks);
    else if (/^\s/.test(spaced) && !/[\n\f]/.test(gap)) gap = spaced[0]!;
    if (run && words === "") continue;

    const last = pieces.at(-1) ?? "";
    let text = "isTicked" in inline ? (inline.isTicked ? "[x]" : "[ ]") : escaped(words, inline, hasStruck, setting);
    if (run?.isStruck) text = struck(text);
    else if (run?.script) text = scripted(text, run.script, gap ? "" : last, merged[index + 1]);

    // A mark stands apart from the words beside it, and a script from a digit that follows.
    const standsApart = !run || run.isStruck === true;
    const isApart = (standsApart && !/[(["“‘]$/.test(last)) || (needsGap && !/^[.,;:!?)\]”’]/.test(text));
    const followsScript = (merged[index - 1] as Run | undefined)?.script && /\d$/.test(last) && /^\d/.test(text);
    const before = length === 0 ? "" : gap || (isApart || followsScript ? " " : "");

    pieces.push(before, text);
    length += before.length + text.length;
    if (run?.href !== undefined && !run.isStruck) addLink(links, run.href, length - text.length, length);
    [gap, needsGap] = [/\s$/.test(spaced) ? spaced.at(-1)! : "", standsApart];
  }
  return { text: pieces.join("") + (gap.startsWith("\f") ? gap : ""), links };
}

/** Joins neighbours in the same style, since a program may cut a run anywhere, even inside a mark. */
function mergeRuns(inlines: readonly Inline[]): Inline[] {
  const merged: Inline[] = [];
  for (const inline of inlines) {
    const last = merged.at(-1);
    if ("text" in inline && inline.text === "" && !inline.pageBreaks) continue;
    if (last && "text" in last && "text" in inline && isSameStyle(last, inline)) last.text += inline.text;
    else merged.push({ ...inline });
  }
  return merged;
}

const isSameStyle = (left: Run, right: Run): boolean =>
  !left.isStruck === !right.isStruck &&
  !left.isCode === !right.isCode &&
  left.script === right.script &&
  !right.pageBreaks &&
  left.href === right.href;

function collapseSpaces(text: string, keepsBreaks: boolean): string {
  return text.replace(/\s{2,}|[^\S ]/g, (spaces) => (keepsBreaks && spaces.includes("\n") ? "\n" : " "));
}

function escaped(words: string, { isCode }: Run, hasStruck: boolean, setting: Setting): string {
  // Passwords in code are masked now, since the stored text will not show that these words were code.
  const shown = isCode ? maskCode(words) : words;
  let text = escapeMarks(shown, { isNearStruck: hasStruck });

  const fitsCodeSpan = isCode && !hasStruck && shown.length <= MAX_CODE_SPAN_LENGTH && !/[`\n]/.test(shown);
  if (text !== shown && fitsCodeSpan) text = `\`${shown}\``;
  return setting === "cell" ? text.replaceAll("|", "\\|") : text;
}

function struck(text: string): string {
  const pieces = text.replaceAll("\n", " ").match(STRUCK_PIECE) ?? [];
  return pieces.map((piece) => `~~${piece.replace(/^~/, "\\~").replace(/[~\\]$/, "$& ")}~~`).join(" ");
}

/** A caret keeps 10⁵ from reading as 105. A lowered number stays in its word, so that a search for CO2 finds CO₂. */
function scripted(text: string, script: "super" | "sub", before: string, next: Inline | undefined): string {
  const grouped = /^[-−+]?[\p{L}\p{N}.,–]+[-−+]?$|^\(.*\)$/u.test(text) ? text : `(${text})`;
  if (script === "super") return NEEDS_NO_CARET.test(text) ? text : `^${grouped}`;

  const isBeforeDigit = next !== undefined && "text" in next && /^\d/.test(next.text);
  const isInFormula = /^\d+$/.test(text) && /[\p{L})\]]$/u.test(before) && !isBeforeDigit;
  return isInFormula || before === "" ? text : `_${grouped}`;
}

function addLink(links: WrittenText["links"], href: string, start: number, end: number): void {
  const last = links.at(-1);
  if (last?.href === href && start - last.end <= 1) last.end = end;
  else links.push({ href, start, end });
}
