import { mean } from "../../algorithms/statistics.ts";
import type { Weighed } from "./support.ts";

/** In log odds. They were chosen on the questions in bench/notes that may be studied. */
const MOST = { judged: 3.5, byWords: 2.5 };
const LOST_FOR_MISSING_WORDS = 4;

/** With this share of the likeliest units from long documents, the whole allowance is made. */
const ENOUGH_LONG = 1 / 3;

/**
 * How much less evidence will do among long documents. A paragraph that stands alone says what it is about, and one
 * from the middle of a page takes that as read, so it looks a poorer match than it is. Nothing is allowed for a
 * weighty word of the question that the passages lack, which is how an absent answer shows.
 */
export function allowanceFor(weighed: readonly Weighed[], evidence: Record<string, number>, isJudged: boolean): number {
  const long = mean(weighed.map(({ passage }) => Number(passage.isOfLongDocument)));
  const lost = LOST_FOR_MISSING_WORDS * (evidence.worstMissing! + evidence.unknown!);
  return Math.min(1, long / ENOUGH_LONG) * Math.max(0, MOST[isJudged ? "judged" : "byWords"] - lost);
}
