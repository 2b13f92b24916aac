import { groupBy } from "../../../core/algorithms/groups.ts";
import type { Passage } from "./weigh.ts";

const KEYWORDS = 6;

/** A keyword scores at least this share of what the best one does. */
const MIN_SCORE = 0.05;

/** A term's weight is at most this many times what it would be without the document that gives it most. */
const MAX_LEAD = 2;

export interface Keyword {
  feature: number;
  term: string;
  /** How well the term names the theme. */
  score: number;
  /** How much the theme's passages use the term. */
  weight: number;
}

/** Chooses the terms that weigh much in a theme, are in many of its documents, and are rare outside it. */
export function chooseWords(
  members: readonly Passage[],
  background: ReadonlyMap<number, number>,
  terms: readonly (string | undefined)[],
): Keyword[] {
  const families = [...groupBy(members, (member) => member.family).values()];
  return [...totalsOf(families)]
    .flatMap(([feature, { sum, largest, holders }]) => {
      const term = terms[feature];
      if (!term || holders < 2) return [];

      const [weight, everywhere] = [Math.min(sum, MAX_LEAD * (sum - largest)), background.get(feature)!];
      const score = weight * Math.sqrt((sum / everywhere) * (holders / families.length));
      return { feature, term, score, weight };
    })
    .sort((left, right) => right.score - left.score)
    .slice(0, KEYWORDS)
    .filter(({ score }, _, [best]) => score >= MIN_SCORE * best!.score);
}

/** For each feature: its weight in all the families, the most that one of them gives it, and how many have it. */
function totalsOf(families: readonly Passage[][]): Map<number, Record<"sum" | "largest" | "holders", number>> {
  const totals: ReturnType<typeof totalsOf> = new Map();
  for (const family of families)
    for (const [feature, weight] of sumVectors(family)) {
      const { sum = 0, largest = 0, holders = 0 } = totals.get(feature) ?? {};
      totals.set(feature, { sum: sum + weight, largest: Math.max(largest, weight), holders: holders + 1 });
    }
  return totals;
}

export function sumVectors(passages: readonly Passage[]): Map<number, number> {
  const sums = new Map<number, number>();
  for (const { vector, weight } of passages)
    for (const [place, feature] of vector.features.entries())
      sums.set(feature, (sums.get(feature) ?? 0) + weight * vector.values[place]!);
  return sums;
}
