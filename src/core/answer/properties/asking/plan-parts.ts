import type { Condition, EntitySet, FieldCondition, Plan, Reach } from "../../../model/plan.ts";

/** A field that a plan reads, of the members of one of its sets. */
export interface FieldUse {
  set: EntitySet;
  field: string;
  use: "test" | "order" | "sum" | "average" | "group" | "show";
  test?: FieldCondition;
}

export const conditionsOf = ({ where }: Pick<EntitySet, "where">): Condition[] =>
  where.flatMap((condition) => ("anyOf" in condition ? conditionsOf({ where: condition.anyOf }) : condition));

/** Every link that a plan follows, however deep. */
export function reachesOf({ of, groupBy }: Pick<Plan, "of" | "groupBy">): Reach[] {
  const own = [...conditionsOf(of!), of!.order, groupBy?.reach].filter((each) => each !== undefined && "via" in each);
  return (own as Reach[]).flatMap((reach) => [reach, ...reachesOf({ of: reach.to })]);
}

export const setsOf = (plan: Plan): EntitySet[] => [plan.of!, ...reachesOf(plan).map(({ to }) => to)];

export function fieldUsesOf(plan: Plan): FieldUse[] {
  const { of, measure, groupBy, show } = plan;
  const uses: FieldUse[] = [];

  for (const set of setsOf(plan)) {
    for (const condition of conditionsOf(set)) {
      if ("field" in condition) uses.push({ set, field: condition.field, use: "test", test: condition });
      if ("lacks" in condition) uses.push({ set, field: condition.lacks, use: "test" });
      const bounded = "via" in condition ? condition.having?.measure : undefined;
      if (bounded) uses.push({ set: (condition as Reach).to, field: bounded.field, use: bounded.is });
    }

    const { order } = set;
    if (order && "field" in order) uses.push({ set, field: order.field, use: "order" });
    else if (order?.measure) uses.push({ set: order.to, field: order.measure.field, use: order.measure.is });
  }

  if (measure) uses.push({ set: of!, field: measure.field, use: measure.is });
  if (groupBy?.field) uses.push({ set: groupBy.reach?.to ?? of!, field: groupBy.field, use: "group" });
  if (show && "field" in show) uses.push({ set: of!, field: show.field, use: "show" });
  return uses;
}
