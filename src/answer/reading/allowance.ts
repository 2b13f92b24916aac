import { mean } from "../../algorithms/statistics.ts";
import type { Weighed } from "./support.ts";

/** In log odds. They were chosen on the questions in bench/notes that may be studied. */
const MOST = { judged: 4.5, byWords: 2.5 };
const LOST_FOR = { worstMissing: 4, unknown: 5, namesMissing: 10 };

/** With this share of the likeliest units from within a page, the whole allowance is made. */
const ENOUGH_WITHIN = 1 / 3;

/**
 * How much less evidence will do among long documents, and under headings. A paragraph that stands alone says what it is about, and one
 * from the middle of a page takes that as read, so it looks a poorer match than it is. Nothing is allowed for a
 * name or a weighty word of the question that the passages lack, which is how an absent answer shows.
 */
export function allowanceFor(weighed: readonly Weighed[], evidence: Record<string, number>, isJudged: boolean): number {
  const within = mean(
    weighed.map(({ passage }) => Number(passage.isOfLongDocument || passage.unit.headings.length > 0)),
  );
  const lost = Object.entries(LOST_FOR).reduce((sum, [feature, weight]) => sum + weight * evidence[feature]!, 0);
  return Math.min(1, within / ENOUGH_WITHIN) * Math.max(0, MOST[isJudged ? "judged" : "byWords"] - lost);
}
