import type { Span } from "../../../model/document.ts";
import { nameKey } from "../../../model/graph/referent.ts";
import { ADVERBS, isFunctionWord } from "../../../text/english/prose-words.ts";
import { isCapitalised, joinPieces, type NounPhrase, type Piece } from "./pieces.ts";

/** The words that fill one slot of a phrase. */
export interface Filler extends Span {
  /** The noun phrase, which is empty if the words only may be a name. */
  nounPhrase: NounPhrase;
  /** Other names that the words may form, longest first. */
  readings: string[];
  /** Whether the nearby words suggest a person: "Dana Reed, a director,". */
  seemsPersonal?: boolean;
  /** Whether the name may only modify the next noun: "Globex shares". */
  isDoubtful?: boolean;
  /** Whether the verb's own object is a noun before the name: "work on AG/2". */
  isIndirect?: boolean;
  /** Set if the words refer back to something earlier, as "it", "she" and "the contract" do. */
  refersTo?: "thing" | "person" | "note";
}

/** The constraints on what may fill a slot. */
export interface Slot {
  fits(nounPhrase: NounPhrase): boolean;
  /** Whether a noun phrase has an identifier of the slot's type, or the ontology lists it under that type. */
  isSure(nounPhrase: NounPhrase | undefined): boolean;
  /** Whether any words can be a name here, as with a task. */
  isFreeText: boolean;
  /** Words for the slot's types, which may follow a name: "the CT-7 contract". */
  typeWords: ReadonlySet<string>;
}

export const MAX_WORDS_BETWEEN = 4;
const MAX_WORDS_IN_A_GUESS = 8;

export const isPlain = (piece: Piece | undefined): boolean => piece?.isWord === true && !isFunctionWord(piece.word);
export const isAdverb = (piece: Piece | undefined): boolean =>
  piece?.isWord === true && (ADVERBS.has(piece.word) || /^\p{Ll}{4,}ly$/u.test(piece.text));
export const wordAt = (pieces: readonly Piece[], at: number): string => pieces[at]?.word ?? "";

export function fillerAt(pieces: readonly Piece[], at: number): Filler {
  const { start, end, nounPhrase = {} } = pieces[at]!;
  const readings: string[] = [];
  const isEnd = (piece: Piece) => (piece.nounPhrase ? isBareName(piece.nounPhrase) : isPlain(piece));

  // "Smith and Jones" may be one known name, and so may "Northern Steel works".
  for (const [before, after] of isBareName(nounPhrase)
    ? [
        [2, 2],
        [3, 0],
        [0, 3],
        [2, 0],
        [0, 2],
        [1, 0],
        [0, 1],
      ]
    : []) {
    const run = pieces.slice(Math.max(0, at - before!), at + after! + 1);
    const isWhole = run.length === before! + after! + 1 && isEnd(run[0]!) && isEnd(run.at(-1)!);
    if (isWhole && run.every((piece) => isEnd(piece) || /^(?:and|of|for|the|,|'s)$/.test(piece.word)))
      readings.push(keyOf(run));
  }
  return { start, end, nounPhrase, readings };
}

export const isBareName = (nounPhrase: NounPhrase): boolean =>
  !nounPhrase.identifiers && !nounPhrase.link && !nounPhrase.standsFor;
const keyOf = (run: readonly Piece[]): string => nameKey(joinPieces(run).text);

/** Finds a back reference, such as "it", "she" or "the contract", that ends at `last`. */
export function backReferenceAt(pieces: readonly Piece[], last: number, slot: Slot): Filler[] | undefined {
  const word = wordAt(pieces, last);
  const isNoun = slot.typeWords.has(word) && /^(?:the|that|this)$/.test(wordAt(pieces, last - 1));
  const isThisNote = /^(?:note|page)$/.test(word) && wordAt(pieces, last - 1) === "this";
  const refersTo = isThisNote
    ? "note"
    : isNoun || word === "it"
      ? "thing"
      : /^(?:he|she)$/.test(word)
        ? "person"
        : undefined;
  return refersTo && [{ start: pieces[last]!.start, end: pieces[last]!.end, nounPhrase: {}, readings: [], refersTo }];
}

/** Guesses a name from words with no capitals. The guess counts only if an entity is known by that name. */
export function guessEndingAt(pieces: readonly Piece[], last: number): Filler[] {
  let first = last + 1;
  while (
    last + 1 - first < MAX_WORDS_IN_A_GUESS &&
    (isPlain(pieces[first - 1]) ||
      /^(?:the|and|&)$/.test(wordAt(pieces, first - 1)) ||
      (first <= last && pieces[first - 1]?.nounPhrase))
  )
    first--;

  const run = pieces.slice(first, last + 1);
  const starts = [...run.keys()].filter(
    (index) =>
      !isFunctionWord(run[index]!.word) &&
      (index === 0 || !isPlain(run[index - 1]) || !/\p{sc=Latin}/u.test(run[index]!.text)),
  );
  return guess(isPlain(run.at(-1)) ? starts.map((index) => run.slice(index)) : []);
}

export function guessStarting(pieces: readonly Piece[]): Filler[] {
  const words = pieces.slice(wordAt(pieces, 0) === "the" ? 1 : 0).slice(0, MAX_WORDS_IN_A_GUESS + 1);
  if (!isPlain(words[0]) && !isCapitalised(words[0])) return [];

  const stop = words.findIndex((piece) => !piece.isWord && !piece.nounPhrase);
  const counts = [...words.keys()]
    .map((index) => index + 1)
    .filter((count) => (stop < 0 || count <= stop) && count <= MAX_WORDS_IN_A_GUESS);
  const isWhole = (count: number) =>
    !isFunctionWord(wordAt(words, count - 1)) &&
    !isPlain(words[count]) &&
    !words[count]?.nounPhrase &&
    wordAt(words, count) !== "'s";
  return guess(
    counts
      .filter(isWhole)
      .reverse()
      .map((count) => words.slice(0, count)),
  );
}

export function guess(runs: readonly Piece[][]): Filler[] {
  const [longest] = runs;
  return longest
    ? [{ start: longest[0]!.start, end: longest.at(-1)!.end, nounPhrase: {}, readings: runs.map(keyOf) }]
    : [];
}
