import { AUXILIARIES, CONJUNCTIONS, DETERMINERS, PREPOSITIONS, RELATIVES } from "../../../text/english/prose-words.ts";
import { ARTICLES, FORMS_OF_BE } from "../../../text/english/word-classes.ts";
import { isCapitalised, type Piece } from "./pieces.ts";

const MAX_WORDS_SKIPPED = 5;

/** The words of a phrase that must match. Articles are dropped, unless the phrase has no other word. */
export function literalsOf(words: readonly string[]): string[] {
  const kept = words.filter((word) => !ARTICLES.has(word));
  return kept.length > 0 ? kept : [...words];
}

/** The index of each of a phrase's words, if they begin at `start`. A few other words may come between them. */
export function matchLiterals(pieces: readonly Piece[], start: number, words: readonly string[]): number[] | undefined {
  const places: number[] = [];
  let at = start;

  for (const [index, word] of words.entries()) {
    const from = at;
    while (at < pieces.length && !isWord(pieces, at, word)) {
      if (index === 0 || at - from >= MAX_WORDS_SKIPPED || !maySkip(pieces, from, at)) return undefined;
      at++;
    }
    if (at >= pieces.length) return undefined;
    places.push(at++);
  }
  return places;
}

/**
 * Whether a token matches a phrase's word: "is" matches "was", and "works" matches "work". A word within a name, as in
 * "Northern Supplies Ltd", does not match.
 */
function isWord(pieces: readonly Piece[], at: number, word: string): boolean {
  const piece = pieces[at]!;
  const written = piece.nounPhrase?.isListed ? piece.text.toLowerCase() : piece.word;
  const isBe = FORMS_OF_BE.has(word) && (FORMS_OF_BE.has(written) || written === "am");
  if (written !== word && `${written}s` !== word && !isBe) return false;
  if (written !== word && (pieces[at - 1]?.word === "to" || piece.word.length < 2)) return false;

  const isBesideCapital = isCapitalised(pieces[at - 1]) || (at > 0 && isCapitalised(pieces[at + 1]));
  return !(/^\p{Lu}\p{Ll}/u.test(piece.text) && isBesideCapital);
}

/**
 * Whether a token may be skipped within a phrase, as in "issued to Acme under" and "paid in full by", but not in "a
 * rival of a subsidiary of".
 */
function maySkip(pieces: readonly Piece[], from: number, at: number): boolean {
  const { word, isWord, nounPhrase } = pieces[at]!;
  if (nounPhrase || /^\p{Sc}$/u.test(word)) return true;
  if (!isWord || CONJUNCTIONS.has(word) || RELATIVES.has(word) || (AUXILIARIES.has(word) && word !== "been"))
    return false;

  if (PREPOSITIONS.has(word)) {
    const next = pieces[at + 1];
    const hasObject =
      word === "to" ? isCapitalised(next) || next?.nounPhrase !== undefined : !DETERMINERS.has(next?.word ?? "");
    return word !== "of" && hasObject && !FORMS_OF_BE.has(pieces[from - 1]!.word);
  }
  return (
    !isCapitalised(pieces[at]) ||
    pieces.slice(from, at).some((piece) => PREPOSITIONS.has(piece.word) || ARTICLES.has(piece.word))
  );
}
