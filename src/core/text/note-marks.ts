// A converted document stores raised text after a caret. This tells a footnote's mark, which is no part of a value,
// from a power, which is: `250^1` is 250, but `10^5` and `m^2` stay whole.
import type { Span } from "../model/document.ts";

const RAISED = /\^(?<mark>\d{1,3}(?:[,–]\d{1,3}){0,5}|[a-z])(?![\p{L}\p{N}]|\.\d)/gu;
const BASE = /(?:[\p{L}\p{N}]|[.,](?=\d))*$/u;
const UNIT_OR_VARIABLE =
  /(?<!\p{L})(?:\p{L}|[cdkmµμn]m|mc|ft|in|yd|mi|sec|sin|cos|tan|(?:\p{L}*met(?:re|er)|mile|inche?|yard|second)s?|feet|foot)$/u;
const IS_AN_AMOUNT = /(?:\p{Sc} ?[\d.,]+|\d,\d{3}|\b(?:19|20)\d\d)$/u;
const FOOTNOTE = /(?:^|[\n\f])(?:\^|(?:Foot|End)note )?(\d{1,3}|[a-z])(?::? |(?=\p{Lu}))/gu;
const WINDOW = 30;

/** The footnote marks in a text. A figure's mark may also be a power, so the `whole` document must have that footnote. */
export function noteMarks(text: string, whole: string = text): Span[] {
  if (!text.includes("^")) return [];
  const footnotes = new Set(Array.from(whole.matchAll(FOOTNOTE), ([, number]) => number));

  return [...text.matchAll(RAISED)].flatMap(({ 0: { length }, index, groups }) => {
    const [before, mark] = [text.slice(Math.max(0, index - WINDOW), index), groups!.mark!];
    const base = BASE.exec(before)![0];

    const isMark = /^[\d.,]+$/.test(base)
      ? mark === "1" || IS_AN_AMOUNT.test(before) || (!/^(?:10|\d)$/.test(base) && footnotes.has(mark))
      : /\S$/.test(before) && (mark === "1" || !(UNIT_OR_VARIABLE.test(base) || before.endsWith(")")));
    return isMark ? [{ start: index, end: index + length }] : [];
  });
}

export function withoutNoteMarks(text: string, whole: string): string {
  return noteMarks(text, whole).reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
}
