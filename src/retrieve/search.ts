import type { Citation } from "../domain/document.ts";
import type { ViewRequest } from "../domain/scope.ts";
import { cite } from "../store/citation.ts";
import type { Chain } from "./chains/chain.ts";
import { CHAIN_FEATURE_NAMES } from "./chains/features.ts";
import { judge } from "./judge.ts";
import type { Mode } from "./rank.ts";
import { type Retrieval, type RetrievalContext, retrieve } from "./retrieve.ts";

const SHOWN_CHAINS = 5;

/** Passages that together cover a question. A chain finds them, and asserts nothing. */
export interface ChainResult {
  /** In log odds: a chain that is 1 ahead is e times as likely to be the one. */
  score: number;
  /** In the order of the hops. `via` is the name or link that led to a unit, and `from` the step that holds it. */
  steps: (Omit<Citation, "quote"> & { via?: string; from?: number })[];
  /** With `explain`: what each feature adds to the score. */
  features?: Record<string, { value: number; score: number }>;
}

export interface Telemetry {
  /** The mode that was used. `vector` falls back to `keyword` where there are no vectors. */
  mode: Mode;
  usedVectors: boolean;
  reranked: boolean;
  /** The question's terms, and the names in it that some document is about. */
  terms: string[];
  names: string[];
  /** Words that no document holds, and what they were taken to mean. */
  corrections: Record<string, string>;
  unitsInScope: number;
  unitsMatching: number;
  chainsScored: number;
  stageLatenciesMs: Record<string, number>;
  /** It is an earlier result, and the times are those of that one. */
  cacheHit: boolean;
}

export interface SearchResult {
  /** Best first. Each quote is a whole unit. Scores compare within one result only. */
  results: (Citation & { score: number })[];
  chains: ChainResult[];
  telemetry: Telemetry;
}

export interface SearchRequest {
  text: string;
  view: ViewRequest;
  mode: Mode;
  count: number;
  rerank: boolean;
  explain: boolean;
}

export async function search(request: SearchRequest, context: RetrievalContext): Promise<SearchResult> {
  const retrieval = await retrieve({ ...request, roles: request.rerank ? ["reranker"] : [] }, context);
  const { reranker } = retrieval.models;

  const started = performance.now();
  const hits = reranker ? await judge(retrieval, reranker, context.signal) : retrieval.hits;
  if (reranker) retrieval.latencies.rerank = performance.now() - started;

  return {
    results: hits.slice(0, request.count).map((hit) => ({ ...cite(hit.passage.unit), score: rounded(hit.score) })),
    chains: retrieval.chains.slice(0, SHOWN_CHAINS).map((chain) => describeChain(chain, retrieval, request.explain)),
    telemetry: telemetryOf(retrieval, reranker !== undefined),
  };
}

export function telemetryOf({ question, mode, nearest, counts, latencies }: Retrieval, reranked: boolean): Telemetry {
  return {
    mode,
    usedVectors: nearest !== undefined,
    reranked,
    terms: question.terms.map(({ term }) => term),
    names: question.anchors.map(({ name }) => name),
    corrections: question.corrections,
    unitsInScope: counts.units,
    unitsMatching: counts.matching,
    chainsScored: counts.chains,
    cacheHit: false,
    stageLatenciesMs: Object.fromEntries(
      Object.entries(latencies).map(([stage, time]) => [stage, Math.round(time * 10) / 10]),
    ),
  };
}

function describeChain(chain: Chain, { passages, weights }: Retrieval, explain: boolean): ChainResult {
  const steps = chain.units.map((unit, index) => {
    const { quote: _, ...place } = cite(passages.get(unit).unit);
    const bridge = chain.bridges[index];
    return { ...place, ...(bridge && { via: bridge.name, from: chain.units.indexOf(bridge.from) }) };
  });

  const features = CHAIN_FEATURE_NAMES.flatMap((name, place) => {
    const value = chain.features[place]!;
    const score = value * (weights.chain[name] ?? 0);
    return score === 0 ? [] : [[name, { value: rounded(value), score: rounded(score) }] as const];
  });

  return { score: rounded(chain.score), steps, ...(explain && { features: Object.fromEntries(features) }) };
}

export function rounded(value: number): number {
  return Number(value.toPrecision(6));
}
