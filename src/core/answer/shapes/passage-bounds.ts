/** Marks a list or a count of the ontology's things as a lower bound, where a passage gave it and not the graph. */
import { opensWithNumber } from "../../display/exactness.ts";
import type { Entity } from "../../graph/identity/entity.ts";
import type { Caveat } from "../../model/answer.ts";
import { entailedRelations, type Ontology } from "../../model/ontology/ontology.ts";
import { parseUnit } from "../../text/values/units.ts";
import type { Finding } from "../answer.ts";
import type { Routing } from "../parse/route.ts";
import { hasCue, hasSense } from "../parse/tagging/senses.ts";

const CAVEAT: Caveat = {
  code: "incomplete",
  note: "There may be more, since this is what one passage says, and other documents may add to it.",
};

export function boundPassageAnswer(finding: Finding, question: string, routing: Routing, ontology: Ontology): Finding {
  const shape = finding.answer ? shapeAsked(question, routing, ontology) : undefined;
  if (!shape) return finding;

  // "About 40" is no lower bound.
  const isVague = shape === "count" && !opensWithNumber(finding.answer!);
  return {
    ...finding,
    ...(isVague ? { uncertain: true } : { atLeast: true }),
    notes: [...(finding.notes ?? []), CAVEAT.note],
    caveats: [...(finding.caveats ?? []), CAVEAT],
  };
}

/**
 * Whether a question lists or counts a type's members, or the things that are related to a record. The ontology may
 * have no word for those, as in "How many cubs has Sarnai had?"
 */
function shapeAsked(question: string, routing: Routing, ontology: Ontology): "set" | "count" | undefined {
  const { wanted, tokens, anchors, isOfNotes } = routing;
  const asksWhoAre = /^\W*who (?:are|were)\b/i.test(question);

  // A role such as "parents" is a relation's, even if the graph does not know whose parents they are.
  const hasRole = tokens.some((token) => token.isPlural && hasSense(token, "role"));
  if (asksWhoAre && hasRole && ontology.name !== "personal") return "set";
  if (isOfNotes) return undefined;

  const at = tokens.findIndex((token) => hasCue(token, "count"));

  // "People" is an everyday word too, as in "How many people does the recipe serve?"
  const isEveryday = wanted && ontology.entities.get(wanted.type)!.personLike && anchors.length === 0;
  if (wanted && !isEveryday && (wanted.shape === "set" || at >= 0)) return wanted.shape;

  if (!anchors.some((entity) => isRelatedByProse(entity, ontology))) return undefined;
  if (asksWhoAre) return "set";

  const counted = at >= 0 ? tokens[at + 1] : undefined;
  const isOfThings = counted && !hasSense(counted, "field", "part", "when") && !parseUnit(counted.word.split(" ")[0]!);
  return isOfThings && /\b(?:has|have|had)\b/i.test(question) ? "count" : undefined;
}

/** Whether an entity is a register's row, of a type that sentences may relate to others. */
function isRelatedByProse({ type, members }: Entity, ontology: Ontology): boolean {
  const phrased = [...ontology.relations.values()].filter(({ phrases }) => phrases.length > 0);
  return (
    members.some(({ standing, addresses }) => standing === "declared" && !addresses) &&
    [...phrased, ...entailedRelations(ontology)].some(({ from, to }) => from.includes(type) || to.includes(type))
  );
}
