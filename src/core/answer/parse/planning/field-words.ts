// Uses up the words that only repeat what a field's name or unit already says.
import { periodOfRate } from "../../../model/ontology/field-names.ts";
import { spokenName } from "../../../model/ontology/ontology.ts";
import { type ChosenSense, isCue, type ParseState } from "./parse-state.ts";

/** In "the weight in kg", the unit names the same field again. */
export function useRepeatedUnits(state: ParseState): void {
  const fields = state.all("field");
  for (const item of fields)
    if (item.isUnit && fields.some((other) => !other.isUnit && other.field === item.field)) state.use(item);
}

/**
 * In "what do they cost a year", the period belongs to a field such as `annualCost`, and groups nothing. Returns false
 * if the question gives a rate another period than its own, since no figure is converted between periods.
 */
export function usePeriodOfRate(state: ParseState): boolean {
  const part = state.all("part").find(({ at, token }) => isCue(state.items[at - 1], "per") || token.wordBefore === "a");
  const named = state.all("field");
  const [rate, ...others] = part && !named.some((item) => state.isKind(item, "date")) ? ratesMeant(named, state) : [];
  if (!rate || others.length > 0) return true;

  if (periodOfRate(rate) !== part!.part) {
    state.problem = `${spokenName(rate)} is not a figure for each ${part!.part}`;
    return false;
  }
  state.use(part, ...state.cues("per").filter(({ at }) => at === part!.at - 1));
  return true;
}

/** The rates that a question names, or that its words for money mean. */
function ratesMeant(named: readonly ChosenSense<"field">[], state: ParseState): string[] {
  const numbers = named.filter((item) => state.isKind(item, "number")).map(({ field }) => field);
  const isOfAmount = state.cues("quantity", "howMuch", "largest", "smallest").length > 0;
  const implied = isOfAmount
    ? state.nouns.flatMap(({ types }) => (types.length === 1 && state.amountField(types[0]!)) || [])
    : [];
  return [...new Set(numbers.length > 0 ? numbers : implied)].filter(periodOfRate);
}
