/** Adjusts a parsed plan to the ways in which properties differ from a register's columns. */
import { nameKey } from "../../../model/graph/referent.ts";
import type { Value } from "../../../model/ontology/ontology.ts";
import type { Condition, EntitySet, FieldCondition, Grouping, Plan } from "../../../model/plan.ts";
import { standsForOpen, withEndedStates } from "../../parse/planning/ended-states.ts";
import { namesField, type TaggedToken } from "../../parse/tagging/senses.ts";
import { FOLDER } from "../entries/entry.ts";
import type { Column } from "../graph/columns.ts";
import type { Kind } from "../graph/kinds.ts";
import { DOER_FIELD } from "../graph/links.ts";
import type { PropertyGraph } from "../graph/property-graph.ts";

/** Matches items of up to three words between commas. A longer one is part of a sentence. */
const SHORT_LIST = /^[^\s,]+(?: [^\s,]+){0,2}(?:, ?[^\s,]+(?: [^\s,]+){0,2})+$/;

interface RefineContext {
  graph: PropertyGraph;
  kinds: ReadonlyMap<string, Kind>;
  tokens: readonly TaggedToken[];
  today: string;
  /** "Tagged a and b" is read as what has both, and not as what has either. */
  takesAndForBoth: boolean;
}

export function refinePlan(plan: Plan, context: RefineContext): Plan {
  const groupBy = plan.groupBy && refineGrouping(plan.groupBy);
  return { ...plan, of: refineSet(plan.of!, context, plan.expectsNone), ...(groupBy && { groupBy }) };
}

/** Grouping by whatever a property links to is grouping by that property, which reads more plainly. */
function refineGrouping(grouping: Grouping): Grouping {
  const { reach, ...rest } = grouping;
  const isOfProperty = reach?.via.length === 1 && reach.via[0]!.direction === "out" && reach.to.where.length === 0;
  return isOfProperty && !grouping.field ? { ...rest, field: reach.via[0]!.relation } : grouping;
}

/** The last condition of an "all" question finds the exceptions, and must stay a single test. */
function refineSet(set: EntitySet, context: RefineContext, keepsLast = false): EntitySet {
  const kind = context.kinds.get(set.type ?? "");
  const where = set.where.flatMap((condition, at): Condition[] => {
    if ("via" in condition) return [{ ...condition, to: refineSet(condition.to, context) }];
    const isKept = !kind || (keepsLast && at === set.where.length - 1);
    return !isKept && "field" in condition && condition.is ? refineValues(condition, kind, context) : [condition];
  });
  return { ...set, where: [...where, ...untilToday(set, kind, context)] };
}

/** "The last meeting" is the latest that has taken place, and not one that is planned. */
function untilToday({ order }: EntitySet, kind: Kind | undefined, { tokens, today }: RefineContext): Condition[] {
  const isOfLast = tokens.some(({ word }) => word === "last" || word.includes("recent"));
  if (!kind || !isOfLast || !order?.descending || !("field" in order)) return [];

  const { kind: type, cells } = kind.column(order.field);
  const hasFuture = type === "date" && [...cells.values()].some(({ values }) => values.some((day) => day > today));
  return hasFuture ? [{ field: order.field, lte: today }] : [];
}

function refineValues(condition: FieldCondition, kind: Kind, context: RefineContext): Condition[] {
  if (!kind.fields.has(condition.field)) return [condition];
  const column = kind.column(condition.field);

  if (column.isList && context.takesAndForBoth && !condition.not && condition.is!.length > 1)
    return condition.is!.flatMap((value) => refineValues({ ...condition, is: [value] }, kind, context));

  const fields = column.kind === "text" ? fieldsMeant(condition, kind, context) : [condition.field];
  const isOfOpen = condition.not && context.tokens.some(standsForOpen) && /^done$/i.test(String(condition.is![0]));
  const tests = fields.map((field) => {
    const others = isOfOpen ? [...kind.column(field).cells.values()].flatMap(({ values }) => values) : [];
    return { ...condition, field, is: withListsOf(withEndedStates(condition.is!, others), kind.column(field)) };
  });
  if (!condition.not) return tests.length > 1 ? [{ anyOf: tests }] : tests;

  // A note with no tags is not tagged "done", and a book with no `read` is not read.
  const mayLack = ({ field }: FieldCondition) => {
    const { kind: type, cells, unreadable } = kind.column(field);
    return type !== "number" && cells.size < kind.entries.size && unreadable.length === 0;
  };
  return tests.map((test) => (mayLack(test) ? { anyOf: [test, { lacks: test.field }] } : test));
}

/** Adds the texts that list one of some values between commas, so that `genre: fantasy, comedy` is "fantasy" too. */
function withListsOf(values: readonly Value[], { kind, cells }: Column): Value[] {
  if (kind !== "text") return [...values];

  const keys = values.map((value) => nameKey(String(value)));
  const lists = [...cells.values()]
    .flatMap((cell) => cell.values.map(String))
    .filter((text) => SHORT_LIST.test(text) && text.split(",").some((item) => keys.includes(nameKey(item))));
  return [...new Set([...values, ...lists.sort()])];
}

/**
 * The fields that a value is looked for in, where the question names none. "Meetings with Ann" takes every field that
 * holds Ann. "Books by Ann" takes only those that name a doer, such as `author`, and so no book about her.
 */
function fieldsMeant({ field, is }: FieldCondition, kind: Kind, { graph, tokens }: RefineContext): string[] {
  if (namesField(tokens, field)) return [field];

  const held = is!.flatMap((value) => graph.values.get(nameKey(String(value))) ?? []);
  const holding = [...new Set(held.filter(({ entry }) => kind.entries.has(entry)).map((each) => each.field))]
    .filter((each) => each !== FOLDER && kind.column(each).kind === "text")
    .sort();

  const at = tokens.findIndex(({ senses }) => senses.some((sense) => sense.is === "value" && sense.value === is![0]));
  const [isAfterBy, isOwner] = [tokens[at - 1]?.word === "by", tokens[at + 1]?.word === "'s"];
  const doers = [...kind.fields].filter((each) => DOER_FIELD.test(each) && graph.relations.has(each));
  const holdingDoers = doers.filter((each) => holding.includes(each));

  const choices = [isAfterBy || isOwner ? holdingDoers : [], isAfterBy ? doers : [], holding, [field]];
  return choices.find((fields) => fields.length > 0)!;
}
