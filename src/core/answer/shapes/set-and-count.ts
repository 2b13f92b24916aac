import { groupBy } from "../../algorithms/groups.ts";
import { describeTotals, type Figures } from "../../display/amounts.ts";
import { describeCount } from "../../display/exactness.ts";
import { listNames } from "../../graph/amounts.ts";
import { certaintyOf, exactnessOf } from "../../graph/completeness/certainty.ts";
import { findPossibleDoubles } from "../../graph/completeness/short-names.ts";
import { directAnswer } from "../../graph/executor/aggregates.ts";
import { fieldValue, type Member } from "../../graph/executor/member.ts";
import type { PlanExecutor, SetPlan, SetResult } from "../../graph/executor/plan-executor.ts";
import { paginate } from "../../graph/executor/values.ts";
import type { Exactness, Row } from "../../model/answer.ts";
import { distinctCitations } from "../../model/document.ts";
import { spokenName } from "../../model/ontology/ontology.ts";
import type { EntitySet, FieldCondition, LinkCondition } from "../../model/plan.ts";
import type { Finding, Page } from "../answer.ts";
import { describeMeasure, formatValue, nounFor } from "../parse/describe-plan.ts";
import { qualify, refuseUnfounded } from "./qualify.ts";

const MAX_CITATIONS_PER_ROW = 20;
const MAX_ROWS_CLAIMED = 10;
const MAX_VALUES_NOTED = 6;

export const TOTALLED_APART = "Nothing is converted, so each currency has its own figure.";

/** Answers the shapes `set` and `count`. Both cover every member, and both list the members as rows. */
export async function answerWithMembers(plan: SetPlan, executor: PlanExecutor, page: Page): Promise<Finding> {
  const { shape, of, measure } = plan;
  const { members, figures, groups } = await runWithoutDoubles(plan, executor);
  if (measure && members.length > 0 && members.every((member) => fieldValue(member, measure.field) === undefined))
    return { status: "refused", shape };

  const certainty = await certaintyOf(plan, members, executor);
  if (certainty.is === "unfounded") return refuseUnfounded(plan, members, certainty, executor);

  // An answer of "none" cites the entities that were examined. With none to examine, there is no evidence either way.
  const conforming = plan.expectsNone ? await executor.members(conformingSet(of)) : undefined;
  const examined =
    members.length > 0 ? members : (conforming ?? (await executor.members({ type: of.type, where: [] })));
  if (examined.length === 0)
    return { status: "refused", shape, notes: [`The graph has no ${conforming ? "such " : ""}${nounFor(of.type)}.`] };
  if (members.length === 0 && executor.routes.undated.size > 0) return { status: "refused", shape };

  const shown = pageOf(members, of, page);
  const summary = conforming
    ? describeExceptions(members.length, conforming.length, of.type)
    : describeFigures(plan, { ...figures, ...exactnessOf(certainty) });
  const cited = distinctCitations(
    (members.length > 0 ? members : examined)
      .slice(0, MAX_ROWS_CLAIMED)
      .map((member) => rowOf(member, of).citations[0]!),
  );

  const finding: Finding = {
    status: "answered",
    shape,
    answer: directAnswer(plan, members, groups),
    claims: [{ text: summary, citations: cited }],
    passages: cited,
    notes: [...describeNegatedValues(members, of), ...(figures.totals ? [TOTALLED_APART] : [])],
    ...shown,
    ...figures,
    ...(groups && { groups }),
    telemetry: { returned: shown.rows.length, ...("nextOffset" in shown && { cutReason: "page" }) },
  };
  return qualify(finding, certainty, executor);
}

/** A lower bound must hold, so it leaves out a lone first name or surname that may be another of its members. */
async function runWithoutDoubles(plan: SetPlan, executor: PlanExecutor): Promise<SetResult> {
  const all = await executor.run(plan);
  const doubles = plan.isYesOrNo || plan.of.named ? [] : findPossibleDoubles(all.members, executor);
  if (doubles.length === 0) return all;

  const rest = await executor.run(plan, new Set(doubles.map(({ entity }) => entity)));
  if ((await certaintyOf(plan, rest.members, executor)).is !== "atLeast") return all;
  executor.log.notes.add(`Left out, since each may be someone who is counted already: ${listNames(doubles)}.`);
  return rest;
}

function describeFigures({ of, measure }: SetPlan, figures: Figures & Exactness): string {
  const counted = `${formatValue(figures.count)} ${nounFor(of.type, figures.count)}`;
  const figure = measure && describeTotals(figures, measure.is, formatValue);
  if (!measure || figure === undefined) return `${describeCount(figures, counted)}.`;

  const rest = figures.atLeast ? ", and there may be more" : "";
  return `The ${describeMeasure(measure)} of the ${counted} found is ${figure}${rest}.`;
}

/** The plan for "are all X Y?" finds the exceptions, by its last condition. This gives the set of the others. */
function conformingSet(of: EntitySet): EntitySet {
  const denied = of.where.at(-1) as FieldCondition | LinkCondition;
  return { ...of, where: of.where.with(-1, { ...denied, not: !denied.not }) };
}

function describeExceptions(exceptions: number, conforming: number, type: string | undefined): string {
  const all = exceptions + conforming;
  const holds = `It holds for ${formatValue(conforming)} of ${formatValue(all)} ${nounFor(type, all)}`;
  return exceptions > 0 ? `${holds}, and not for the ${formatValue(exceptions)} found.` : `${holds}.`;
}

/** "Not paid" may include cancelled invoices too, so a note says which values a negation let through. */
function describeNegatedValues(members: readonly Member[], { where }: EntitySet): string[] {
  return where.flatMap((condition) => {
    if (!("field" in condition) || !condition.not || !condition.is) return [];
    const groups = [...groupBy(members, (member) => String(fieldValue(member, condition.field)))].sort();
    return groups.length > 1 && groups.length <= MAX_VALUES_NOTED
      ? [
          `By ${spokenName(condition.field)}, these are: ${groups.map(([value, some]) => `${some.length} ${value}`).join(", ")}.`,
        ]
      : [];
  });
}

/** One page of the members, and where the next starts if there is one. */
export function pageOf(members: readonly Member[], of: EntitySet, page: Page): { rows: Row[]; nextOffset?: number } {
  const { rows, ...next } = paginate(members, page);
  return { rows: rows.map((member) => rowOf(member, of)), ...next };
}

function rowOf({ node, citations, mentions, rank, currency }: Member, { order }: EntitySet): Row {
  return {
    entity: node,
    citations: citations.length > 0 ? citations.slice(0, MAX_CITATIONS_PER_ROW) : [mentions[0]!.citation],
    ...(order && !("field" in order) && typeof rank === "number" && { figure: rank, ...(currency && { currency }) }),
  };
}
