/** Finds the plans that use every word of a question about properties, and still work out something else. */
import { nameKey } from "../../../model/graph/referent.ts";
import { MONEY_FIELD } from "../../../model/ontology/general.ts";
import type { Plan } from "../../../model/plan.ts";
import { isPast } from "../../../text/english/verb-forms.ts";
import { hasCue, hasSense, namesField, type TaggedToken } from "../../parse/tagging/senses.ts";
import { DATE, TAGS } from "../entries/entry.ts";
import type { Kind } from "../graph/kinds.ts";
import { DOER_FIELD } from "../graph/links.ts";
import { fieldUsesOf, reachesOf } from "./plan-parts.ts";

/** Matches a field that holds the day on which something was over, and so was read, watched or done. */
const END_DATE = /finish|complet|\bend|^last\b/;

export function isMisread(plan: Plan, kind: Kind | undefined, tokens: readonly TaggedToken[]): boolean {
  return (
    addsUpUnasked(plan, kind, tokens) ||
    takesAskerForAnyone(plan, tokens) ||
    takesBudgetForCost(plan, tokens) ||
    deniesWhatMayBeThere(plan, kind, tokens)
  );
}

/** A recipe is not "without beef" if it lists "minced beef", or lists nothing. Nor does a missing tag show it. */
function deniesWhatMayBeThere(plan: Plan, kind: Kind | undefined, tokens: readonly TaggedToken[]): boolean {
  if (!tokens.some(({ word }) => word === "without")) return false;

  return fieldUsesOf(plan).some(({ set, field, test }) => {
    if (!test?.not || !test.is) return false;
    if (set !== plan.of || !kind?.fields.has(field) || field === TAGS) return true;

    const { cells } = kind.column(field);
    const denied = test.is.map((value) => nameKey(String(value)));
    const held = [...cells.values()].flatMap(({ values }) => values.map((value) => nameKey(String(value))));
    const isPartOf = (key: string) => denied.some((each) => key !== each && key.includes(each.replace(/e?s$/, "")));
    return cells.size < kind.entries.size || held.some(isPartOf);
  });
}

/** "What is my weight?" does not ask for the sum of every day's weight, while "the price of my books" is a sum. */
function addsUpUnasked({ measure, groupBy }: Plan, kind: Kind | undefined, tokens: readonly TaggedToken[]): boolean {
  if (measure?.is !== "sum" || groupBy || tokens.some((token) => hasCue(token, "sum", "count"))) return false;

  const asksHowMuch = tokens.some((token) => hasCue(token, "howMuch"));
  const namesMany = tokens.some((token) => token.isPlural && hasSense(token, "type"));
  if (!MONEY_FIELD.test(measure.field)) return !(asksHowMuch && namesMany);
  return !asksHowMuch && !namesMany && !kind?.origins.includes("table");
}

/** "The books I wrote" are not all those that have an author. */
function takesAskerForAnyone(plan: Plan, tokens: readonly TaggedToken[]): boolean {
  const followed = reachesOf(plan).flatMap(({ via }) => via.map(({ relation }) => relation));
  return tokens
    .filter(({ wordBefore }) => wordBefore === "i")
    .flatMap(({ senses }) => senses)
    .some((sense) => sense.is === "verb" && DOER_FIELD.test(sense.relation) && followed.includes(sense.relation));
}

/** A budget may be a note's only amount of money, and is still not what was spent. */
function takesBudgetForCost(plan: Plan, tokens: readonly TaggedToken[]): boolean {
  return fieldUsesOf(plan).some(({ field }) => field.includes("budget") && !namesField(tokens, field));
}

/**
 * Says so if a question dates an event, and the plan tests a date of something else. In "books I read in 2026", the
 * time is that of the reading, and must not be compared with the `year` in which each book came out.
 */
export function findWrongDate(
  plan: Plan,
  kinds: ReadonlyMap<string, Kind>,
  tokens: readonly TaggedToken[],
): string | undefined {
  const timeAt = tokens.findIndex((token) => hasSense(token, "when"));
  const uses = fieldUsesOf(plan);
  const isEvent = (token: TaggedToken) =>
    (isPast(token.word) || /^(?:i|we)$/.test(token.wordBefore)) && uses.some(({ field }) => statesField(token, field));
  const event = tokens.slice(0, Math.max(0, timeAt)).findLast(isEvent);
  if (!event) return undefined;

  for (const { set, field, test } of uses) {
    const kind = kinds.get(set.type ?? "");
    const isOfTime = test && !test.is && kind?.fields.has(field) && !namesField(tokens, field);
    if (!isOfTime || field === DATE || END_DATE.test(field) || field.includes(event.word)) continue;

    const dates = [...kind!.fields].filter((each) => each !== field && kind!.column(each).kind === "date");
    const advice = dates.length > 0 ? `. Name one of the other dates: ${dates.join(", ")}` : "";
    return `"${field}" is not the date of "${event.text}"${advice}`;
  }
  return undefined;
}

const statesField = ({ senses }: TaggedToken, field: string): boolean =>
  senses.some((sense) => (sense.is === "field" || sense.is === "value") && sense.field === field);
