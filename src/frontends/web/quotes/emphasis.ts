import { hitsOf } from "../../../core/display/hits.ts";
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

/** A pattern that matches a phrase as whole words, with any whitespace between them. */
function patternOf(phrase: string): RegExp {
  const escaped = phrase.trim().replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return new RegExp(`(?<![\\p{L}\\p{N}])${escaped.replace(/\s+/g, "\\s+")}(?![\\p{L}\\p{N}])`, "giu");
}
