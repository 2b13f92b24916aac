import { fold } from "../../../core/text/words.ts";
import { type Styled, styledAs } from "./typeset.tsx";

export interface Emphasis {
  /** Exact words, such as the direct answer. */
  words?: string | null;
  /** A search's stemmed terms. */
  terms?: readonly string[];
  /** The names that join this quote to others. */
  bridges?: readonly string[];
}

export function emphasisOf(text: string, { words, terms = [], bridges = [] }: Emphasis): Styled[] {
  const first = (phrase?: string | null) => (phrase?.trim() ? [...text.matchAll(patternOf(phrase))].slice(0, 1) : []);
  return [
    ...styledAs("direct", first(words)),
    ...styledAs("bridge", bridges.flatMap(first)),
    ...hitsOf(text, terms).map(({ start, end }): Styled => ({ start, end, style: "term" })),
  ];
}

/** Finds the words of a text that match any of the stemmed terms. */
export function hitsOf(text: string, terms: readonly string[]): { start: number; end: number; term: string }[] {
  return [...text.matchAll(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu)].flatMap(({ 0: word, index }) => {
    const folded = fold(word);
    const term = terms.find((stem) => hasStem(folded, stem));
    return term ? [{ start: index, end: index + word.length, term }] : [];
  });
}

/** Approximates stemming for highlights: a stem is a prefix of its word, with a final y read as i ("batteri"). */
function hasStem(word: string, stem: string): boolean {
  if (word === stem || word === `${stem}s`) return true;
  return stem.length > 3 && word.replace(/y$/, "i").startsWith(stem);
}

/** A pattern that matches a phrase as whole words, with any whitespace between them. */
function patternOf(phrase: string): RegExp {
  const escaped = phrase.trim().replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return new RegExp(`(?<![\\p{L}\\p{N}])${escaped.replace(/\s+/g, "\\s+")}(?![\\p{L}\\p{N}])`, "giu");
}
