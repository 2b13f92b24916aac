import { matchLiterals } from "./literals.ts";
import { groupNames } from "./names.ts";
import type { Piece } from "./pieces.ts";

/** The indexes at which some words start and end, and the index of each word. */
type Place = [start: number, end: number, words: number[]];

/** Caches the positions of literals and the noun phrases of one sentence, which many phrases ask for. */
export class SentenceCache {
  readonly length: number;
  readonly #pieces: readonly Piece[];
  readonly #typeWords: ReadonlySet<string>;
  readonly #places = new Map<string, Place[]>();
  readonly #named = new Map<string, Piece[]>();

  constructor(pieces: readonly Piece[], typeWords: ReadonlySet<string>) {
    this.length = pieces.length;
    this.#pieces = pieces;
    this.#typeWords = typeWords;
  }

  /** Each occurrence of some words. */
  placesOf(words: readonly string[]): Place[] {
    const label = words.join(" ");
    if (!this.#places.has(label)) {
      const found = this.#pieces.map((_, start) => matchLiterals(this.#pieces, start, words));
      this.#places.set(
        label,
        found.flatMap((places, start): Place[] => (places ? [[start, places.at(-1)! + 1, places]] : [])),
      );
    }
    return this.#places.get(label)!;
  }

  /** A phrase's own words are never part of a name, so names are found only in what lies between them. */
  named(start: number, end: number): Piece[] {
    const label = `${start} ${end}`;
    if (!this.#named.has(label)) this.#named.set(label, groupNames(this.#pieces.slice(start, end), this.#typeWords));
    return this.#named.get(label)!;
  }
}
