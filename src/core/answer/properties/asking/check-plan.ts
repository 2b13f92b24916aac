/** Decides whether a plan over properties is what was asked, and whether the values can bear it. */
import type { Value } from "../../../model/ontology/ontology.ts";
import { boundsOf, type EntitySet, type FieldCondition, type Plan } from "../../../model/plan.ts";
import type { Finding } from "../../answer.ts";
import { hasCue, hasSense, type TaggedToken } from "../../parse/tagging/senses.ts";
import { type Kind, NOTE, someOf } from "../graph/kinds.ts";
import { isMisread } from "./misreadings.ts";
import { conditionsOf, type FieldUse, fieldUsesOf, reachesOf, setsOf } from "./plan-parts.ts";

const DAY_MS = 86_400_000;

/** The parser passes over these verbs, as in "I want to know". After a noun they are conditions: "films I like". */
const ASKER_VERB = /(?<=\w )(?<!^(?:can|could|may) )(?:i|we) (?:like|want|need|know|see|check|make|made)\b/i;

/** Whether a question is about notes and their properties, and not about a topic that a folder or a tag is named after. */
export function isMeant(
  plan: Plan,
  kinds: ReadonlyMap<string, Kind>,
  question: string,
  tokens: readonly TaggedToken[],
): boolean {
  const { of, shape, show } = plan;
  if (!of || plan.to || shape === "synthesis" || (show && "timeOf" in show) || ASKER_VERB.test(question)) return false;

  const kind = kinds.get(of.type ?? "");
  if (setsOf(plan).some(wandersFromNothing) || isMisread(plan, kind, tokens)) return false;

  const namesField = tokens.some((token) => hasSense(token, "field", "role", "verb"));
  const isNarrowed = fieldUsesOf(plan).some(({ use }) => use !== "show") || reachesOf(plan).length > 0;
  if (isNarrowed || (show && (of.named || namesField))) return true;

  if (!kind || kind.name === NOTE || show) return false;

  // "What are the benefits?" asks what the notes in the folder Benefits say, and "list my recipes" for the notes.
  const isListed = /^(?:which|all)\b|\b(?:i|we) have\b|\bmy\b/i.test(question);
  const isOfTopic = conditionsOf(of).length > 0;
  const isAskedWhatOf = tokens.some((token) => hasCue(token, "be")) && !isListed;
  return shape === "count" || (kind.isLoose ? isListed && !isOfTopic : !(isOfTopic && isAskedWhatOf));
}

/** Two steps from entities of no kind would reach something for nearly any name. */
const wandersFromNothing = (set: EntitySet): boolean =>
  set.type === undefined && !set.named && conditionsOf(set).some((each) => "via" in each && each.via.length > 1);

/** Finding nothing proves nothing for a phrase, which has other wordings, or for a chain that the question left unsaid. */
export function provesNothing(plan: Plan, { count }: Finding): boolean {
  const hasPhrase = setsOf(plan).some((set) => conditionsOf(set).some((condition) => "mentions" in condition));
  return !count && (hasPhrase || plan.of!.type === undefined || reachesOf(plan).some(({ via }) => via.length > 1));
}

/** Why a plan would give a wrong figure, if it would. */
export function findObstacle(plan: Plan, kinds: ReadonlyMap<string, Kind>): string | undefined {
  for (const use of fieldUsesOf(plan)) {
    const kind = kinds.get(use.set.type ?? "");
    const obstacle = kind?.fields.has(use.field) && obstacleTo(use, kind, plan);
    if (obstacle) return obstacle;
  }
  return undefined;
}

function obstacleTo({ set, field, use, test }: FieldUse, kind: Kind, { groupBy }: Plan): string | undefined {
  const column = kind.column(field);
  const namesWith = (isHeld: (values: Value[]) => boolean) =>
    [...column.cells]
      .filter(([{ id }, { values }]) => isHeld(values) && (set.named?.some((each) => each.id === id) ?? true))
      .map(([{ name }]) => name);

  const isRanked = use === "average" || (use === "order" && column.kind !== "text");
  const several = isRanked ? namesWith((values) => values.length > 1) : [];
  if (several.length > 0) return `"${field}" has several values in ${someOf(several)}`;

  const groupedLength = use === "group" && groupBy?.part ? { year: 4, quarter: 7, month: 7, day: 10 }[groupBy.part] : 0;
  const isTooCoarse = (value: Value) => (test ? isCutBy(test, String(value)) : String(value).length < groupedLength);
  const coarse = column.kind === "date" ? namesWith((values) => values.some(isTooCoarse)) : [];
  return coarse.length > 0 ? `"${field}" is only a year or a month in ${someOf(coarse)}` : undefined;
}

/** Whether a bound falls inside a date that is only a year or a month, so that the date may be on either side of it. */
function isCutBy(test: FieldCondition, date: string): boolean {
  return Object.entries(boundsOf(test)).some(([bound, day]) => {
    if (date.length >= 10 || !String(day).startsWith(date)) return false;
    const beyond = Date.parse(String(day)) + (bound === "gte" || bound === "lt" ? -DAY_MS : DAY_MS);
    return new Date(beyond).toISOString().startsWith(date);
  });
}
