/**
 * Works out in which direction a set that was found may differ from the true one.
 *
 * A gap in a type, a field or a relation can only hide facts. Where a condition needs a fact, the set may therefore be
 * `missing` members. Where it needs the absence of one, a member may be `unproven`, and a second negation turns that
 * round again. A ranking or an average can move either way, which leaves the set `unsure`.
 *
 * Suppose that "signed" is read from prose, and companies are listed in a register:
 *
 *     companies that signed a contract           missing    so the count is a lower bound
 *     companies that signed no contract          unproven   so it is refused
 *     the company that signed the most           unsure     so it is qualified
 *     companies in Norway                        none       so it is exact
 */
import {
  boundsOf,
  type Condition,
  type EntitySet,
  type LinkCondition,
  type Order,
  type Reach,
} from "../../model/plan.ts";
import { compileValueTest } from "../executor/value-test.ts";
import type { Gap, GapFinder } from "./gap-finder.ts";

export interface Doubt extends Gap {
  effect: "missing" | "unproven" | "unsure";
}

const OPPOSITES = { missing: "unproven", unproven: "missing", unsure: "unsure" } as const;

export const withEffect = (gaps: readonly Gap[], effect: Doubt["effect"]): Doubt[] =>
  gaps.map((gap) => ({ ...gap, effect }));

const negated = (doubts: readonly Doubt[]): Doubt[] =>
  doubts.map((each) => ({ ...each, effect: OPPOSITES[each.effect] }));

/** `isReached` says that facts lead to the set's members, so that it does not matter whether their type is listed. */
export async function doubtsOfSet(set: EntitySet, gaps: GapFinder, isReached = false): Promise<Doubt[]> {
  const { type, named, where, order, first } = set;
  const isTopByFacts = first !== undefined && order !== undefined && "via" in order && order.descending;
  const isFoundByFacts = isTopByFacts || (isReached && first === undefined) || where.some(needsFact);
  const isScanned = type !== undefined && !named && !isFoundByFacts;

  const doubts = withEffect(isScanned ? await gaps.inType(type) : [], "missing");
  for (const condition of where) doubts.push(...(await doubtsOfCondition(condition, gaps)));
  if (!order) return doubts;

  // A member that was missed may outrank those that were found.
  const ranked = first === undefined ? doubts : doubts.map((each) => (each.effect === "missing" ? unsure(each) : each));
  return [...ranked, ...(await doubtsOfOrder(order, first !== undefined, gaps))];
}

export async function doubtsOfReach({ via, to }: Reach, gaps: GapFinder): Promise<Doubt[]> {
  const doubts = await doubtsOfSet(to, gaps, true);
  for (const { relation } of via) doubts.push(...withEffect(await gaps.inRelation(relation), "missing"));
  return doubts;
}

export async function doubtsOfCondition(condition: Condition, gaps: GapFinder): Promise<Doubt[]> {
  if ("via" in condition) return doubtsOfLink(condition, gaps);
  if ("field" in condition) return withEffect(await gaps.inField(condition.field), "missing");
  if ("lacks" in condition)
    return withEffect(await gaps.inField(condition.lacks), condition.not ? "missing" : "unproven");

  const doubts: Doubt[] = [];
  for (const option of "anyOf" in condition ? condition.anyOf : [])
    doubts.push(...(await doubtsOfCondition(option, gaps)));
  return doubts;
}

const unsure = (doubt: Doubt): Doubt => ({ ...doubt, effect: "unsure" });

async function doubtsOfLink(condition: LinkCondition, gaps: GapFinder): Promise<Doubt[]> {
  const { having, not = false } = condition;
  const measured = having?.measure ? await gaps.inField(having.measure.field, true) : [];
  const doubts = [...(await doubtsOfReach(condition, gaps)), ...withEffect(measured, "missing")];

  if (!needsFact(condition)) return negated(doubts);
  const hasCeiling = not || having?.lt !== undefined || having?.lte !== undefined;
  return hasCeiling || having?.measure?.is === "average" ? doubts.map(unsure) : doubts;
}

async function doubtsOfOrder(order: Order, isTop: boolean, gaps: GapFinder): Promise<Doubt[]> {
  if ("field" in order) return withEffect(isTop ? await gaps.inField(order.field) : [], "unsure");
  if (order.byName) return [];

  const measured = order.measure ? await gaps.inField(order.measure.field, true) : [];
  const doubts = [...(await doubtsOfReach(order, gaps)), ...withEffect(measured, "missing")];
  return doubts.map(unsure);
}

/** Whether only an entity that some fact leads from can meet a condition. */
function needsFact(condition: Condition): boolean {
  if ("anyOf" in condition) return condition.anyOf.every(needsFact);
  if (!("via" in condition)) return false;

  const { having, not = false } = condition;
  const holdsForNone = having !== undefined && compileValueTest("The figure", { kind: "number" }, boundsOf(having))(0);
  return holdsForNone === not;
}
