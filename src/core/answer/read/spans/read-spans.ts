import type { Span } from "../../../model/document.ts";
import type { Reader, Reading } from "../../../model/models.ts";
import type { Passage } from "../../../search/query/passages.ts";
import { singleSpaced, withoutEscapes } from "../../../text/markup.ts";
import { nameOf } from "../../../text/names/mentions.ts";
import { withoutUnticked } from "../quotes/statements.ts";

/** A span that the reader marked, in offsets into its unit's text. */
export interface ReadSpan extends Reading {
  passage: Passage;
  text: string;
  /** The text, normalised by `nameOf`. */
  name: string;
}

interface ReadRequest {
  question: string;
  passage: Passage;
  prefix?: string;
}

/** Runs the reader on each passage, after its title or another `prefix`. Returns each passage's spans, best first. */
export async function readSpans(
  runs: readonly ReadRequest[],
  reader: Reader,
  signal?: AbortSignal,
): Promise<ReadSpan[][]> {
  signal?.throwIfAborted();
  const prefixOf = ({ passage: { unit }, prefix }: ReadRequest) => prefix ?? (unit.title ? `${unit.title}: ` : "");
  const readings =
    runs.length > 0
      ? await reader.read(
          runs.map((run) => ({ question: run.question, passage: prefixOf(run) + withoutUnticked(run.passage) })),
          { signal },
        )
      : [];

  return runs.map((run, index) => {
    const { passage } = run;
    const [offset, { text }] = [prefixOf(run).length, passage.unit];
    return (readings[index] ?? [])
      .filter((reading) => reading.start >= offset && reading.end <= offset + text.length)
      .map((reading) => {
        const span = withPower(text, balanceSpan(text, { start: reading.start - offset, end: reading.end - offset }));
        const words = withoutEscapes(singleSpaced(withoutUnticked(passage).slice(span.start, span.end))).replace(
          /^\[?x\] /,
          "",
        );
        return { ...reading, ...span, passage, text: words, name: nameOf(words) };
      })
      .filter(({ name }) => name !== "");
  });
}

/** Whether one name contains the other. Both must be normalised by `nameOf`. */
export function isSameName(one: string, other: string): boolean {
  return ` ${one} `.includes(` ${other} `) || ` ${other} `.includes(` ${one} `);
}

/** Widens a span that stops at a caret, on either side, since neither 10 nor 5 is the value of `10^5`. */
function withPower(text: string, { start, end }: Span): Span {
  const [base = ""] = /[\p{L}\p{N}.,]+\^[-−]?$/u.exec(text.slice(Math.max(0, start - 20), start)) ?? [];
  const [power = ""] = /^\^[-−]?[\p{L}\p{N}]+/u.exec(text.slice(end, end + 20)) ?? [];
  return { start: start - base.length, end: end + power.length };
}

/**
 * Trims punctuation from a span and balances its brackets. The reader may stop inside a bracket, or take in the comma
 * after a word.
 */
function balanceSpan(text: string, span: Span): Span {
  let { start, end } = span;
  const surplusOf = (open: string, close: string) =>
    text.slice(start, end).split(open).length - text.slice(start, end).split(close).length;
  while (
    end - start > 1 &&
    (/[,;:]/.test(text[end - 1]!) || /[^\p{L}\p{N}]\.$|\p{Ll}{4}\.$|\d\.$/u.test(text.slice(start, end)))
  )
    end--;

  for (const [open, close] of ["()", "[]", "“”"] as const) {
    if (surplusOf(open!, close!) > 0 && text[end] === close) end++;
    if (surplusOf(open!, close!) < 0 && text[start - 1] === open) start--;
    if (surplusOf(open!, close!) < 0 && text[end - 1] === close) end--;
    if (surplusOf(open!, close!) > 0 && text[start] === open) start++;
  }
  return { start, end };
}
