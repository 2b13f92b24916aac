import { contentHash } from "../../../text/hash.ts";
import type { IsWord } from "./name-shapes.ts";

/** A claim for the checker, with the words that may entail it. */
export interface Question {
  evidence: string;
  claim: string;
}

/** The checker's scores, as log odds of entailment, by `keyOf`. They hold no text. */
export type Scores = Readonly<Record<string, number>>;

export const keyOf = ({ evidence, claim }: Question): string => contentHash(evidence, claim).slice(0, 16);

/** Looks up one document's saved scores, and notes which were used and which are missing. */
export class Judgments {
  readonly used: Record<string, number> = {};
  readonly missing = new Map<string, Question>();
  /** The dictionary is loaded only for a document that is judged, so it comes with the scores. */
  readonly isWord: IsWord;
  readonly #saved: Scores;

  constructor(saved: Scores, isWord: IsWord) {
    this.#saved = saved;
    this.isWord = isWord;
  }

  /** The score of each claim, or undefined until the checker has judged them all. */
  scoresOf(evidence: string, claims: readonly string[]): number[] | undefined {
    const scores = claims.flatMap((claim) => {
      const key = keyOf({ evidence, claim });
      const score = this.#saved[key];
      if (score === undefined) this.missing.set(key, { evidence, claim });
      else this.used[key] = score;
      return score ?? [];
    });
    return scores.length === claims.length ? scores : undefined;
  }
}
