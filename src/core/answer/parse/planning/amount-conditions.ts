// Turns a number or a comparison into a condition on a field, or into bounds on how many are linked.
import type { Condition, Measure } from "../../../model/plan.ts";
import { type Amount, amountNear } from "./measures.ts";
import { type ChosenSense, isCue, type NounPhrase, type ParseState } from "./parse-state.ts";
import { boundsOn, fieldOfQuantity } from "./quantities.ts";

export interface Binding {
  noun: NounPhrase;
  condition: Condition;
  /** The position of the condition's first word. */
  first: number;
}

export function bindAmount(
  item: ChosenSense<"bounds" | "number">,
  state: ParseState,
  earlier: Amount | undefined,
): Binding | undefined {
  const isSuperlative = (each: ChosenSense | undefined) =>
    isCue(each, "top", "most", "fewest", "largest", "smallest", "latest", "earliest");
  const before = state.beside(item.at, -1, (each) => isCue(each, "not"));
  const isAfterField = state.isKind(before, "number") || isCue(before, "quantity");
  if (item.is === "number" && !isAfterField && [state.items[item.at - 1], state.items[item.at + 1]].some(isSuperlative))
    return undefined;

  // A number within "two thousand five hundred" or "31 February" is not an amount by itself.
  const isPiece = [state.items[item.at - 1], state.items[item.at + 1]].some(
    (each) =>
      each &&
      ["number", "bounds", "when"].includes(each.is) &&
      !/^(?:in|on|from|during|for|since|before|after) /.test(each.token.word),
  );
  if (item.is === "number" && isPiece) return undefined;

  const currency = item.currency && { currency: item.currency };
  const isMeasured = Boolean(item.unit ?? item.degree);
  const counted = isAfterField || currency || isMeasured ? undefined : state.modified(item.at);
  if (counted && !counted.named) {
    if (item.is === "number" && !state.nouns.some((noun) => noun.first < item.at)) return undefined;
    counted.having = item.is === "bounds" ? item.bounds : { gte: item.value, lte: item.value };
    state.use(item);
    return undefined;
  }

  const after = state.beside(item.at, 1);
  const isNaming = (each: ChosenSense | undefined) => state.isKind(each, "number") || isCue(each, "quantity");
  // An adjective names its own field, so in "the cost of those heavier than 5 kg" the cost is not compared.
  const naming = item.degree ? undefined : [before, after].find(isNaming);
  const target =
    earlier && continuesField(earlier, item, state)
      ? earlier
      : isMeasured && naming?.is !== "field"
        ? fieldOfQuantity(item, state)
        : amountNear(item.at, naming, state);
  const bounds = target && boundsOn(target, item, state);
  if (!target || !bounds) return undefined;
  state.use(naming);

  // "Companies whose invoices total over 9,000" bounds a sum, and "the total of invoices over 9,000" each invoice.
  const adding = [
    state.beside(item.at, -1, (each) => each === naming || (each.is === "field" && !state.isUsed(each))),
    after,
  ].find((each) => isCue(each, "sum", "average"));
  const isOfOther = state.nouns.some((noun) => noun !== target.noun && !noun.named && noun.first < item.at);
  const isAskedFor = adding === after && state.cues("howMuch", "count").length > 0;
  if (adding && isOfOther && !isAskedFor) {
    const measure: Measure = { is: isCue(adding, "sum") ? "sum" : "average", field: target.field };
    target.noun.having = { ...bounds, measure, ...currency };
    state.use(item, adding);
    return undefined;
  }
  if (adding && adding.at < item.at && adding.at > target.noun.last) state.use(adding);

  const condition =
    item.is === "number" && typeof bounds.gte === "number"
      ? { field: target.field, is: [bounds.gte], ...currency }
      : { field: target.field, ...bounds, ...currency };
  return {
    noun: target.noun,
    condition,
    first: before && naming === before && !isCue(state.beside(item.at, -1), "not") ? before!.at : item.at,
  };
}

/** Whether an amount may go on about the field before it, which "or over 2 hours" does not after a weight. */
function continuesField({ noun, field }: Amount, item: ChosenSense<"bounds" | "number">, state: ParseState): boolean {
  const type = noun.types[0]!;
  const isOther = item.degree ?? (item.unit && item.unit.measure !== state.scales.measureOf(type, field));
  return state.valueIndex.kindOf(type, field) === "number" && !isOther;
}
