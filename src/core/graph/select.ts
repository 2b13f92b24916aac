/** `graph select`: translates a request into a plan, and the plan's result into a `Selection`. */
import { groupBy } from "../algorithms/groups.ts";
import type { Figures } from "../display/amounts.ts";
import type { Exactness, Lead } from "../model/answer.ts";
import { bareCitation, type Citation } from "../model/document.ts";
import { ClewError } from "../model/errors.ts";
import type { DescribedNode } from "../model/graph/graph.ts";
import type { EntityType, Ontology, Value } from "../model/ontology/ontology.ts";
import { type Condition, DATE_PARTS, type Grouping, type Measure, type Order } from "../model/plan.ts";
import { caveatsOf, certaintyOf, exactnessOf } from "./completeness/certainty.ts";
import { findLeads } from "./completeness/leads.ts";
import type { Member } from "./executor/member.ts";
import { PlanExecutor, type SetPlan } from "./executor/plan-executor.ts";
import { paginate } from "./executor/values.ts";
import type { EntityResolver } from "./identity/entity-resolver.ts";
import { translateCondition } from "./select-conditions.ts";
import { findField, type SelectField } from "./select-fields.ts";

const MAX_MENTIONS_CITED = 3;

/** A field is `name`, an identifier, an attribute or a relation. */
export interface Select {
  type: string;
  /**
   * The condition on each field: a value, a list of alternatives, null for no value, or
   * `{ gte, lte, gt, lt, not, contains }`. A row that lacks a value meets neither a comparison with it nor its `not`.
   */
  where?: Record<string, unknown>;
  sum?: string;
  /** A field. A date may be cut to its year, quarter or month, as in `issued:month`. */
  groupBy?: string;
  /** A field, with `-` before it for the highest first. The default is the name. */
  orderBy?: string;
  /** `limit` and `offset` page the rows. The count, the sum and the groups always cover every row. */
  limit?: number;
  offset?: number;
}

export interface Selection extends Omit<Figures, "average">, Exactness {
  rows: { entity: DescribedNode; citations: Citation[] }[];
  /** Where the next page starts, if there is one. */
  nextOffset?: number;
  groups?: (Omit<Figures, "average"> & { key: Value | null })[];
  /** Says which rows were left out or kept apart, because of their currency or a missing value, and why it is not exact. */
  notes?: string[];
  /** For a zero or a "has no" that rests on prose, the passages that may state a fact which was missed. */
  leads?: Lead[];
}

/** Finds every entity of a type that meets some conditions, each with the quotes that show it. */
export async function select(
  resolver: EntityResolver,
  ontology: Ontology,
  type: EntityType,
  request: Select,
): Promise<Selection> {
  const executor = new PlanExecutor(resolver, ontology);
  const plan = await planFor(request, type, ontology, resolver);
  const { members, figures, groups } = await executor.run(plan);

  const { unclearCurrency, notes } = executor.log;
  if (unclearCurrency) {
    const { field, currencies } = unclearCurrency;
    throw new ClewError(
      "bad-usage",
      `${field} is in ${currencies.join(", ")}, and the condition on it has no currency. Nothing is converted.`,
      `Write the figure with one, as in {"${field}": {"gt": "100 ${currencies[0]}"}}.`,
    );
  }

  // A selection is never refused. What a question would refuse is marked, and comes with the same leads.
  const certainty = await certaintyOf(plan, members, executor);
  const isUnfounded = certainty.is === "unfounded";
  const leads = isUnfounded ? await findLeads(plan.of, members, certainty, executor) : [];
  for (const caveat of caveatsOf(certainty)) executor.log.add(caveat);

  const { rows, ...next } = paginate(members, request);
  return {
    rows: rows.map((member) => ({ entity: member.node, citations: citationsOf(member) })),
    ...next,
    ...figures,
    ...(isUnfounded && members.length === 0 ? { atLeast: true } : exactnessOf(certainty)),
    ...(leads.length > 0 && { leads }),
    ...(notes.size > 0 && { notes: [...notes] }),
    ...(groups && { groups }),
  };
}

async function planFor(
  request: Select,
  type: EntityType,
  ontology: Ontology,
  resolver: EntityResolver,
): Promise<SetPlan> {
  const { sum, orderBy, groupBy: grouping } = request;
  const fieldNamed = (name: string) => findField(name, type, ontology, resolver.transaction);

  const where: Condition[] = [];
  for (const [name, given] of Object.entries(request.where ?? {}))
    if (given !== undefined) where.push(...(await translateCondition(await fieldNamed(name), given, resolver)));

  const plan: SetPlan = { shape: "set", of: { type: type.name, where } };
  if (sum !== undefined) plan.measure = measureFor(await fieldNamed(sum), sum);
  if (orderBy !== undefined)
    plan.of.order = orderFor(await fieldNamed(orderBy.replace(/^-/, "")), orderBy.startsWith("-"));
  if (grouping !== undefined) plan.groupBy = groupingFor(await fieldNamed(grouping.split(":")[0]!), grouping);
  return plan;
}

function measureFor(field: SelectField, written: string): Measure {
  if (field.is === "value" && field.attribute.kind === "number") return { is: "sum", field: field.name };
  throw new ClewError("bad-usage", `${written} is not a number, so it has no sum.`, "Sum a number attribute.");
}

function orderFor(field: SelectField, descending: boolean): Order {
  return field.is === "relation"
    ? { descending, via: [field.step], to: { where: [] }, byName: true }
    : { descending, field: field.name };
}

function groupingFor(field: SelectField, written: string): Grouping {
  const [, asked] = written.split(":");
  const part = DATE_PARTS.find((each) => each === asked);
  if (asked !== undefined && !(part && field.is === "value" && field.attribute.kind === "date"))
    throw new ClewError(
      "bad-usage",
      `Rows cannot be grouped by ${written}.`,
      "Only a date has parts: year, quarter, month and day.",
    );
  return field.is === "relation" ? { reach: { via: [field.step], to: { where: [] } } } : { field: field.name, part };
}

/** A row cites its declarations or first mentions, and one fact of each relation that the request used. */
function citationsOf({ mentions, declarations, routes }: Member): Citation[] {
  const citations = mentions.slice(0, Math.max(declarations, MAX_MENTIONS_CITED)).map(({ citation }) => citation);

  for (const [fact] of groupBy(routes.flat(), ({ type }) => type).values()) {
    const proof = bareCitation(fact!.parts[0]!.evidence);
    if (!citations.some(({ document, start }) => document.id === proof.document.id && start === proof.start))
      citations.push(proof);
  }
  return citations;
}
