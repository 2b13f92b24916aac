import { evaluate } from "../algorithms/network.ts";
import { softmax } from "../algorithms/softmax.ts";
import { searchChains } from "./chains/beam-search.ts";
import type { Chain } from "./chains/chain.ts";
import { CHAIN_FEATURE_NAMES } from "./chains/features.ts";
import type { Inquiry } from "./inquiry.ts";
import { COSINE_WEIGHT } from "./meaning.ts";
import { withTurnsInContext } from "./turns.ts";
import { describeUnits } from "./unit-features.ts";
import { type RankingWeights, WEIGHTS } from "./weights/weights.ts";

export const MODES = ["chain", "hybrid", "keyword", "vector"] as const;
export type Mode = (typeof MODES)[number];

const HYBRID_POOL = 50;

export interface Ranked {
  unit: number;
  score: number;
  /** In chain mode: the fitted log odds behind the score, and what they were computed from. */
  logit?: number;
  features?: Record<string, number>;
}

export interface Ranking {
  /** Best first. */
  units: Ranked[];
  chains: Chain[];
}

export function weightsFor(inquiry: Inquiry): RankingWeights {
  return inquiry.meaning ? WEIGHTS.withVectors : WEIGHTS.withoutVectors;
}

/** At least `count` units where there are that many. The first few are the same whatever the count. */
export async function rank(
  inquiry: Inquiry,
  mode: Mode,
  count: number,
  weights = weightsFor(inquiry),
): Promise<Ranking> {
  const { keywords, meaning } = inquiry;

  if (mode === "chain") return rankByChains(inquiry, count, weights);
  if (mode === "hybrid") return { units: await rankByBoth(inquiry, count), chains: [] };
  if (mode === "vector" && meaning)
    return { units: meaning.nearest.map(({ unit, cosine }) => ({ unit, score: cosine })), chains: [] };
  return { units: keywords.best(count).map((unit) => ({ unit, score: keywords.score(unit) })), chains: [] };
}

async function rankByBoth(inquiry: Inquiry, count: number): Promise<Ranked[]> {
  const { keywords, meaning } = inquiry;
  const units = new Set([
    ...keywords.best(Math.max(count, HYBRID_POOL)),
    ...(meaning?.nearest.map((neighbour) => neighbour.unit) ?? []),
  ]);
  await meaning?.load(units);

  const scored = [...units].map((unit) => ({
    unit,
    score: keywords.score(unit) + COSINE_WEIGHT * (meaning?.standard(unit) ?? 0),
  }));
  return scored.sort(bestFirst(inquiry));
}

async function rankByChains(inquiry: Inquiry, count: number, weights: RankingWeights): Promise<Ranking> {
  const search = await searchChains(
    inquiry,
    CHAIN_FEATURE_NAMES.map((name) => weights.chain[name] ?? 0),
  );
  const contenders = await describeUnits(inquiry, search);

  const logits = contenders.map((contender) => evaluate(weights.unit, contender.features));
  const scores = softmax(logits);
  const units: Ranked[] = contenders
    .map((contender, index) => ({ ...contender, logit: logits[index]!, score: scores[index]! }))
    .sort(bestFirst(inquiry));

  if (units.length < count) {
    const ranked = new Set(units.map(({ unit }) => unit));
    const floor = units.at(-1)?.score ?? 0;
    const rest = (await rankByBoth(inquiry, count)).filter(({ unit }) => !ranked.has(unit));
    units.push(...rest.map(({ unit }, index) => ({ unit, score: floor / (index + 2) })));
  }

  return { units: await withTurnsInContext(inquiry, units), chains: search.chains };
}

function bestFirst({ reader }: Inquiry): (left: Ranked, right: Ranked) => number {
  return (left, right) => right.score - left.score || reader.catalog.compare(left.unit, right.unit);
}
