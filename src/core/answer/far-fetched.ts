import type { Ontology } from "../model/ontology/ontology.ts";
import type { Condition, Plan, Step } from "../model/plan.ts";

/** A relation of at most this weight, such as a tag's, says only that two things have to do with each other. */
const MAX_LOOSE_WEIGHT = 0.5;

/**
 * Whether a plan may be a misreading of a search for a topic, so that finding nothing by it is no answer. It is if it
 * chains loose relations, or looks for words that a passage may put differently. "How many notes mention zebras?" does
 * ask for the word, so its zero stands.
 */
export function isFarFetched({ shape, of }: Plan, { relations }: Ontology): boolean {
  if (!of || (shape !== "set" && shape !== "count")) return false;

  const isLoose = ({ relation }: Step) => (relations.get(relation)?.weight ?? 1) <= MAX_LOOSE_WEIGHT;
  const conditions = of.where.flatMap(withInner);
  const links = conditions.flatMap((each) => ("via" in each && !each.not ? each : []));
  const seeksWords = conditions.some((each) => "mentions" in each && !each.not);
  return (
    links.some(({ via }) => via.length > 1 && via.some(isLoose)) ||
    (seeksWords && (shape === "set" || links.length > 0))
  );
}

function withInner(condition: Condition): Condition[] {
  if ("anyOf" in condition) return condition.anyOf.flatMap(withInner);
  return [condition, ...("via" in condition ? condition.to.where.flatMap(withInner) : [])];
}
