import type { RelationType } from "../../../model/ontology/ontology.ts";
import type { Reference } from "./references.ts";

/** One way to read a pair: a relation, a direction, and the types that each end then has. */
export interface Reading {
  relation: RelationType;
  source: TypedEnd;
  target: TypedEnd;
  /** The log odds that the premise entails the relation, in its best wording. */
  score: number;
  /** The mean over its wordings, which is less often high by chance, with a bonus if the premise has its verb. */
  rank: number;
  hasEnded: boolean;
}

export interface TypedEnd {
  mention: Reference;
  types: string[];
  /** Whether its type is beyond doubt. Only then may its name make a new entity. */
  isClear: boolean;
}

/** The least score of a fact, by how many of its ends have an identifier. Each leaves less room for a chance score. */
const MIN_FACT_SCORES = [4.5, 3.7, 2.9];

/** Whether a reading scores enough to be a fact. One that does not waits for review. */
export function isStrong({ source, target, score }: Reading): boolean {
  const coded = [source, target].filter(({ mention }) => mention.thing.identified && !mention.thing.isCorrespondent);
  return score >= MIN_FACT_SCORES[coded.length]!;
}

export const endOf = ({ source, target }: Reading, mention: Reference): TypedEnd =>
  source.mention === mention ? source : target;
