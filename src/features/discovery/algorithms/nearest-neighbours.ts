/** Approximate nearest neighbours by champion lists: Manning, Raghavan and Schütze, "Introduction to Information Retrieval", 7.1.3. */
import { TopK } from "../../../core/algorithms/top.ts";
import { type CompactGraph, compactGraph, Tally } from "./compact-graph.ts";
import { loop, type Steps, stretch } from "./steps.ts";

const CHAMPIONS_A_FEATURE = 32;
const NEIGHBOURS = 10;
const MIN_SIMILARITY = 0.1;
const FAMILY_SIMILARITY = 0.4;
const POINTS_A_STEP = 128;

/** A sparse vector of length 1. */
export interface SparseVector {
  features: number[];
  values: number[];
}

export interface Point {
  vector: SparseVector;
  /** How much the point counts, above 0 and up to 1. It scales the point's edges, and its chance to be a neighbour. */
  weight: number;
  /** Points of one family come in a row. Each is joined to the next, and to no other of them, however alike they are. */
  family: number;
}

/**
 * Joins each point to those most like it. A point is compared only with the few points in which one of its features is
 * strongest, so the time grows in step with the number of points.
 */
export function* neighbourGraph(points: readonly Point[]): Steps<CompactGraph> {
  const champions = yield* stretch(0, 0.2, championsOf(points));
  const edges = { sources: [] as number[], targets: [] as number[], weights: [] as number[] };
  const families = Int32Array.from(points, ({ family }) => family);
  const thresholds = Float64Array.from(points, ({ weight }) => MIN_SIMILARITY * Math.sqrt(weight));
  const tally = new Tally(points.length);

  const add = (node: number, far: number, similarity: number): void => {
    edges.sources.push(node);
    edges.targets.push(far);
    edges.weights.push(similarity * Math.sqrt(points[node]!.weight));
  };

  const join = (node: number): void => {
    const { vector, family } = points[node]!;
    for (const [place, feature] of vector.features.entries()) {
      const { ids, scores } = champions[feature]!;
      const value = vector.values[place]!;
      for (let at = 0; at < ids.length; at++)
        if (families[ids[at]!] !== family) tally.add(ids[at]!, value * scores[at]!);
    }

    const nearest = new TopK(NEIGHBOURS, ascending);
    for (let at = 0; at < tally.count; at++) {
      const far = tally.keys[at]!;
      if (tally.sums[far]! >= thresholds[far]!) nearest.offer(far, tally.sums[far]!);
    }
    tally.clear();
    if (families[node + 1] === family) add(node, node + 1, FAMILY_SIMILARITY * Math.sqrt(points[node + 1]!.weight));

    for (const [place, far] of nearest.ids.entries()) add(node, far, nearest.scores[place]!);
  };
  yield* stretch(0.2, 0.9, loop(points.length, POINTS_A_STEP, join));
  return yield* stretch(0.9, 1, compactGraph(points.length, edges));
}

/** For each feature, the points in which it is strongest. */
function* championsOf(points: readonly Point[]): Steps<TopK[]> {
  const champions: TopK[] = [];
  yield* loop(points.length, POINTS_A_STEP, (node) => {
    const { vector, weight } = points[node]!;
    for (const [place, feature] of vector.features.entries()) {
      champions[feature] ??= new TopK(CHAMPIONS_A_FEATURE, ascending);
      champions[feature].offer(node, vector.values[place]! * Math.sqrt(weight));
    }
  });
  return champions;
}

const ascending = (left: number, right: number): number => left - right;
