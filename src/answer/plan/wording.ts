import { spokenName, type Value } from "../../domain/ontology/ontology.ts";
import type { Bounds, Condition, Grouping, Measure, Order, Plan, Population, Reach, Step } from "../../domain/plan.ts";
import { pluralOf } from "../../text/inflections.ts";

const list = (words: readonly string[], type: "conjunction" | "disjunction") =>
  new Intl.ListFormat("en-GB", { type }).format(words);

/** Years are the only numbers under 10,000 that look wrong with a comma, so none of those has one. */
export function written(value: Value): string {
  return typeof value === "number" && Math.abs(value) >= 10_000
    ? value.toLocaleString("en", { maximumFractionDigits: 6 })
    : String(value);
}

export const nounFor = (type: string | undefined, count = 2): string => {
  const noun = type === undefined ? "thing" : spokenName(type);
  return count === 1 ? noun : pluralOf(noun);
};

/** A plan in one line, for a person to check against what they meant. */
export function describePlan({ shape, of, to, measure, groupBy, show, isYesOrNo }: Plan): string {
  if (shape === "correlation") return "a comparison of the file with the store";
  if (!of) return shape === "synthesis" ? "a summary of the passages" : "a search of the passages";

  const members = describePopulation(of);
  if (to) return `the path from ${members} to ${to.name}`;
  if (shape === "synthesis") return `a summary of ${members}`;
  if (isYesOrNo) return `whether there is ${of.named ? "" : "any of "}${members}`;
  if (show)
    return `${"field" in show ? `the ${spokenName(show.field)} of` : `the time of ${show.timeOf} for`} ${members}`;
  return shape === "count"
    ? `the ${describeMeasure(measure)} of ${members}${groupBy ? describeGrouping(groupBy) : ""}`
    : members;
}

export function describePopulation({ type, named, where, order, first }: Population): string {
  const names = named
    ? list(
        named.map(({ name }) => name),
        "disjunction",
      )
    : nounFor(type);
  const conditions = where.length > 0 ? ` with ${where.map(describeCondition).join(" and ")}` : "";
  return `${names}${conditions}${order ? describeOrder(order, first) : ""}`;
}

export const describeMeasure = (measure: Measure | undefined): string =>
  measure ? `${measure.is === "sum" ? "total" : "average"} ${spokenName(measure.field)}` : "number";

function describeCondition(condition: Condition): string {
  if ("anyOf" in condition) return `(${condition.anyOf.map(describeCondition).join(" or ")})`;
  if ("mentions" in condition) return `${condition.not ? "no" : "a"} mention of "${condition.mentions}"`;

  if ("via" in condition) {
    const { not, having } = condition;
    const bounds = having ? `a ${describeMeasure(having.measure)} ${describeBounds(having)} of ` : "";
    return `${not ? "no " : ""}${bounds}${describeReach(condition)}`;
  }

  const values = condition.is ? list(condition.is.map(written), "disjunction") : describeBounds(condition);
  return `${spokenName(condition.field)} ${condition.not ? "not " : ""}${values}`;
}

function describeBounds({ gte, lte, gt, lt }: Bounds): string {
  if (gte !== undefined && lte !== undefined)
    return gte === lte ? written(gte) : `from ${written(gte)} to ${written(lte)}`;

  const isDay = typeof (gte ?? lte ?? gt ?? lt) === "string";
  const words = isDay ? ["from", "after", "up to", "before"] : ["at least", "over", "at most", "under"];
  return [gte, gt, lte, lt]
    .flatMap((bound, place) => (bound === undefined ? [] : `${words[place]} ${written(bound)}`))
    .join(" and ");
}

function describeReach({ via, to }: Reach): string {
  const far = describePopulation(to);
  return [...via.map(describeStep), to.where.length > 0 || to.order ? `(${far})` : far].join(" ");
}

function describeStep({ relation, direction, repeats, period }: Step): string {
  const remarks = [repeats && "directly or not", period && describeBounds({ gte: period.from, lte: period.to })].filter(
    Boolean,
  );
  const label = remarks.length > 0 ? `${relation} (${remarks.join(", ")})` : relation;
  return direction === "out" ? `─${label}→` : `←${label}─`;
}

function describeOrder(order: Order, first: number | undefined): string {
  const by =
    "field" in order ? spokenName(order.field) : `${describeMeasure(order.measure)} of ${describeReach(order)}`;
  const end = order.descending ? "highest" : "lowest";
  return first ? `, the ${first > 1 ? `${first} ` : ""}${end} by ${by}` : `, by ${by}, ${end} first`;
}

function describeGrouping({ reach, field, part, pick }: Grouping): string {
  const key = [field && (part ? `${part} of ${spokenName(field)}` : spokenName(field)), reach && describeReach(reach)]
    .filter(Boolean)
    .join(" of ");
  return `, by ${key}${pick ? `, and which is ${pick}` : ""}`;
}
