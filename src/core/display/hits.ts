import { fold } from "../text/words.ts";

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
