import { type Certainty, certaintyOf, certaintyOfNone } from "../../graph/completeness/certainty.ts";
import { doubtsOfCondition } from "../../graph/completeness/doubts.ts";
import { gapFinderFor } from "../../graph/completeness/gaps.ts";
import { joinFieldValues, joinValues } from "../../graph/executor/aggregates.ts";
import { keepWithField } from "../../graph/executor/filter.ts";
import { citationFor, type Member } from "../../graph/executor/member.ts";
import type { PlanExecutor, SetPlan } from "../../graph/executor/plan-executor.ts";
import type { Citation } from "../../model/document.ts";
import { type Ontology, spokenName } from "../../model/ontology/ontology.ts";
import type { EntitySet } from "../../model/plan.ts";
import type { Finding, Page } from "../answer.ts";
import { claimsFrom, pathsFrom } from "./claims-and-paths.ts";
import { findContraryFacts, rulesOut } from "./contrary-facts.ts";
import { qualify, refuseUnfounded } from "./qualify.ts";
import { pageOf } from "./set-and-count.ts";

const MAX_CLAIMS = 12;
const MAX_PATHS = 50;
const MAX_NAMES_IN_AN_ANSWER = 8;

const REFUSED: Finding = { status: "refused", shape: "path" };

/** Answers who, what, when or whether, about an entity that the question names. */
export async function answerWithLookup(plan: SetPlan, executor: PlanExecutor, page: Page): Promise<Finding> {
  const { of, show, isYesOrNo } = plan;
  const members = await executor.members(of);
  const hasEveryMember = members.length >= (isYesOrNo ? (of.named?.length ?? 1) : 1);
  if (!hasEveryMember)
    return isYesOrNo ? answerNo(plan, executor, page) : { ...REFUSED, notes: ["No fact in these documents says so."] };

  const finding = describeMembers(plan, members, executor, page);
  if (finding.status !== "answered") return finding;

  const certainty = await certaintyOf(plan, members, executor);
  if (certainty.is === "unfounded") return refuseUnfounded(plan, members, certainty, executor);
  const isOneFact = isYesOrNo || (members.length === 1 && (show !== undefined || hasOneAtMost(of, executor.ontology)));
  return certainty.is === "atLeast" && isOneFact ? finding : qualify(finding, certainty, executor);
}

/** Whether a set is the target of one named entity by a relation that has one target at a time. */
function hasOneAtMost({ where }: EntitySet, { relations }: Ontology): boolean {
  return where.some(
    (condition) =>
      "via" in condition &&
      condition.to.named?.length === 1 &&
      condition.via.every(
        ({ relation, direction, repeats }) => direction === "in" && !repeats && relations.get(relation)?.single,
      ),
  );
}

function describeMembers(plan: SetPlan, members: readonly Member[], executor: PlanExecutor, page: Page): Finding {
  const { of, show, isYesOrNo } = plan;
  if (isYesOrNo) return lookupFinding(members, "yes", of, page);

  if (show && "timeOf" in show) {
    const dated = members
      .flatMap((member) => member.routes.flat())
      .filter((fact) => fact.type === show.timeOf)
      .flatMap((fact) => fact.parts)
      .filter(({ evidence }) => evidence.period);
    const times = dated.map(({ evidence: { period } }) =>
      period!.from === period!.to || !period!.to
        ? period!.from!
        : `${period!.from ?? "until"} ${period!.from ? "to " : ""}${period!.to}`,
    );
    if (times.length === 0)
      return { ...REFUSED, notes: ["The fact is on record, with no date."], passages: proofOf(members) };
    return lookupFinding(
      members,
      joinValues(times),
      of,
      page,
      dated.map(({ evidence }) => evidence),
    );
  }

  const field = show?.field ?? "name";
  const holders = show ? keepWithField(members, field, executor.log) : members;
  if (holders.length === 0) return { ...REFUSED, passages: proofOf(members) };

  return lookupFinding(
    holders,
    holders.length <= MAX_NAMES_IN_AN_ANSWER ? joinFieldValues(holders, field) : null,
    of,
    page,
    show ? holders.map((member) => citationFor(member, field)) : [],
  );
}

/**
 * Cites the facts that lead from the named entity to the members. The members' own quotes are added if there are no
 * such facts, or with `withRows`.
 */
function proofOf(members: readonly Member[], withRows = false): Citation[] {
  return members.flatMap(({ routes, citations, mentions }) => {
    const facts = routes.flatMap((route) => route.toReversed().map((fact) => fact.parts[0]!.evidence));
    return facts.length > 0 && !withRows
      ? facts
      : [...facts, ...(citations.length > 0 ? citations : [mentions[0]!.citation])];
  });
}

function testsValues({ where, order }: EntitySet): boolean {
  return order !== undefined || where.some((condition) => !("via" in condition) || testsValues(condition.to));
}

function lookupFinding(
  members: readonly Member[],
  answer: string | null,
  of: EntitySet,
  page: Page,
  more: readonly Citation[] = [],
): Finding {
  const routes = members.flatMap(({ entity, routes: own }) => own.map((route) => ({ member: entity, route })));
  const paged = pageOf(members, of, page);
  const found = pathsFrom(routes.slice(0, MAX_PATHS));

  // The value that was asked for is always quoted, even if the limit drops some of the facts that lead to it.
  const proof = routes.length === 0 && more.length > 0 ? [] : proofOf(members, testsValues(of));
  return {
    status: "answered",
    shape: "path",
    answer,
    claims: claimsFrom([...proof.slice(0, Math.max(1, MAX_CLAIMS - more.length)), ...more.slice(0, MAX_CLAIMS)]),
    ...paged,
    count: members.length,
    ...found,
    telemetry: {
      returned: found.edges!.length,
      ...("nextOffset" in paged ? { cutReason: "page" } : routes.length > MAX_PATHS && { cutReason: "limit" }),
    },
  };
}

/** Answers "no" only with evidence against a condition, and only if prose could not hold the fact as well. */
async function answerNo(plan: SetPlan, executor: PlanExecutor, page: Page): Promise<Finding> {
  const { of } = plan;
  let unfounded: Certainty | undefined;
  const subjects = await executor.members({ ...of, where: [] });

  for (const condition of of.where) {
    const met = await executor.members({ ...of, where: [condition] });
    const failing = subjects.filter((subject) => !met.some(({ entity }) => entity === subject.entity));
    if (failing.length === 0) continue;

    // The doubts are worked out first, since the search for contrary facts reads relations at other entities too.
    const doubts = await doubtsOfCondition(condition, gapFinderFor(executor));
    const contrast = await findContraryFacts(failing, condition, executor);
    const certainty = certaintyOfNone(rulesOut(contrast, failing, condition, executor) ? [] : doubts, plan);
    if (certainty.is === "unfounded") unfounded ??= certainty;
    if (certainty.is === "unfounded" || contrast.length === 0) continue;

    const notes =
      "via" in condition && !condition.not && condition.via.length > 0
        ? [`No fact says so. These are the facts of "${spokenName(condition.via.at(-1)!.relation)}" that bear on it.`]
        : [];
    const { rows: _, count: __, ...found } = lookupFinding(contrast, "no", { ...of, where: [condition] }, page);
    return qualify({ ...found, notes }, certainty, executor);
  }

  if (unfounded) return refuseUnfounded(plan, [], unfounded, executor);
  return { ...REFUSED, notes: ["No fact in these documents says so, or says otherwise."] };
}
