import type { Value } from "../../domain/ontology/ontology.ts";
import type { Grouping, Measure, Plan } from "../../domain/plan.ts";
import { compareValues, partOf, sumOf } from "../figures.ts";
import { fieldValue, type WithFields } from "./member.ts";

/** The first few in an order, and any that tie with the last of them. */
export function leading<Each>(
  all: readonly Each[],
  rankOf: (each: Each) => Value | undefined,
  descending: boolean,
  first = all.length,
): Each[] {
  const sorted = all.toSorted((left, right) => compareValues(rankOf(left), rankOf(right), descending ? -1 : 1));
  return sorted.filter((each, place) => place < first || rankOf(each) === rankOf(sorted[first - 1]!));
}

/** The count of some members, or their measure. An average of none is nothing. */
export function figureOf(members: readonly WithFields[], measure?: Measure): number | undefined {
  if (!measure) return members.length;
  const values = members.flatMap((member) => fieldValue(member, measure.field) ?? []).map(Number);
  if (measure.is === "sum") return sumOf(values);
  return values.length > 0 ? Number((sumOf(values) / values.length).toFixed(2)) : undefined;
}

type Figures = { count: number } & Partial<Record<Measure["is"], number>>;
type Group = Figures & { key: Value | null };

export function figuresOf(members: readonly WithFields[], measure: Measure | undefined): Figures {
  const figure = figureOf(members, measure);
  return { count: members.length, ...(measure && figure !== undefined && { [measure.is]: figure }) };
}

/** Those with one `label` are one group: "Paid" and "paid" are, and two people of one name are not. */
export function groupOf(
  holder: WithFields,
  { field = "name", part }: Grouping,
): { key: Value; label: string } | undefined {
  const value = fieldValue(holder, field);
  if (value === undefined) return undefined;

  const key = part ? partOf(value, part) : value;
  return { key, label: field === "name" ? holder.node.id : String(key).toLowerCase() };
}

/** "The largest invoice" has a direct answer, and "the invoices of March" has only rows. */
export function directAnswer(plan: Plan, members: readonly WithFields[], groups: Group[] = []): string | null {
  const { shape, of, show, measure, groupBy: grouping } = plan;
  if (plan.isYesOrNo) return members.length > 0 !== Boolean(plan.expectsNone) ? "yes" : "no";
  if (grouping) return picked(groups, grouping, measure);
  if (shape === "count") return figureOf(members, measure)?.toString() ?? null;

  const field = show && "field" in show ? show.field : "name";
  return of?.first === 1 ? joined(members.flatMap((member) => fieldValue(member, field) ?? [])) : null;
}

export function joined(values: readonly Value[]): string | null {
  return values.length > 0 ? [...new Set(values)].join(", ") : null;
}

function picked(groups: readonly Group[], { pick }: Grouping, measure: Measure | undefined): string | null {
  const rated = groups.flatMap((group) => {
    const figure = group[measure?.is ?? "count"];
    return group.key === null || figure === undefined
      ? []
      : [{ key: group.key, figure: pick === "lowest" ? -figure : figure }];
  });
  const best = rated.reduce((most, { figure }) => Math.max(most, figure), Number.NEGATIVE_INFINITY);
  return pick ? joined(rated.filter(({ figure }) => figure === best).map(({ key }) => key)) : null;
}
