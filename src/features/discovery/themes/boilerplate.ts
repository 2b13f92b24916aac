import type { SampledPassage } from "./sample.ts";

/** A line is boilerplate if at least this many of the documents have it, and at least this share of them. */
const REPEATED = { documents: 4, share: 0.01 };

const LINE = /[^\r\n]+/g;
const MARKS = /^[\s>*#+-]+/;
const HEADING = /^[\s-]*(?:#{1,6}|\*{1,6}) /;
const THREE_WORDS = /\S\s+\S+\s+\S/;

/**
 * Returns a function that blanks the lines that many documents repeat, such as a template's headings, a standing agenda
 * or a footer. A line of a word or two stays unless it is a heading, since it is often a shared tag or category.
 */
export function boilerplateRemover(sample: readonly SampledPassage[]): (text: string) => string {
  const seen = new Map<string, { documents: number; last: number }>();
  for (const { unit, document } of sample)
    for (const line of unit.text.match(LINE) ?? []) {
      const key = keyOf(line);
      const entry = seen.get(key);
      if (entry?.last !== document) seen.set(key, { documents: (entry?.documents ?? 0) + 1, last: document });
    }

  const least = Math.max(REPEATED.documents, REPEATED.share * new Set(sample.map(({ document }) => document)).size);
  const repeated = new Set<string>();
  for (const [key, { documents }] of seen) if (documents >= least) repeated.add(key);

  const isBoilerplate = (line: string) =>
    repeated.has(keyOf(line)) && (HEADING.test(line) || THREE_WORDS.test(keyOf(line)));
  return (text) => text.replace(LINE, (line) => (isBoilerplate(line) ? " ".repeat(line.length) : line));
}

const keyOf = (line: string): string => line.replace(MARKS, "").trimEnd();
