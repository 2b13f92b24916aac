/**
 * Decides whether a plan's result is exact. It is only if it rests on complete records: rows, properties, tasks and
 * links. coverage.ts finds what the records in the caller's view cover, gaps.ts what this plan read beyond that, and
 * doubts.ts in which direction the result may then be wrong. This file says what may be claimed of it.
 */
import { groupBy } from "../../algorithms/groups.ts";
import type { Caveat, Exactness } from "../../model/answer.ts";
import { spokenName } from "../../model/ontology/ontology.ts";
import type { Measure } from "../../model/plan.ts";
import { listNames } from "../amounts.ts";
import { fieldValue, type Member, type WithFields } from "../executor/member.ts";
import type { PlanExecutor, SetPlan } from "../executor/plan-executor.ts";
import { type Doubt, doubtsOfReach, doubtsOfSet, withEffect } from "./doubts.ts";
import type { Gap, GapFinder } from "./gap-finder.ts";
import { gapFinderFor } from "./gaps.ts";
import { findPossibleDoubles } from "./short-names.ts";
import { findSuperseded } from "./superseded.ts";

export interface Certainty {
  /** `unfounded` is a zero, a "no" or a "has no" that rests on not having found a fact in prose. */
  is: "exact" | "atLeast" | "uncertain" | "unfounded";
  /** The doubts that keep the result from being exact. */
  doubts: Doubt[];
}

const CONSEQUENCES = {
  atLeast: "There may be more",
  uncertain: "This holds only for what was found",
  unfounded: "Finding no such fact does not show that there is none",
};

/** Judges the members that an executor has found for a plan. */
export async function certaintyOf(
  plan: SetPlan,
  members: readonly Member[],
  executor: PlanExecutor,
): Promise<Certainty> {
  const gaps = gapFinderFor(executor);
  const ofSet = await doubtsOfSet(plan.of, gaps);
  if (members.length === 0) return certaintyOfNone(ofSet, plan);

  const doubts = [...ofSet, ...(await doubtsOfFigures(plan, gaps))];
  const unproven = doubts.filter(({ effect, isOpenEnded }) => effect === "unproven" && isOpenEnded);
  if (unproven.length > 0) return { is: "unfounded", doubts: unproven };
  if (doubts.length === 0) return { is: "exact", doubts };

  doubts.push(...withEffect(await findExcess(plan, members, executor), "unsure"));
  const isLowerBound = doubts.every(({ effect }) => effect === "missing") && growsWithMembers(plan, members);
  return { is: isLowerBound ? "atLeast" : "uncertain", doubts };
}

/** An empty set has no wrong member, so only what may be missing from it counts. */
export function certaintyOfNone(all: readonly Doubt[], plan: Pick<SetPlan, "isYesOrNo" | "expectsNone">): Certainty {
  const doubts = all.filter(({ effect }) => effect !== "unproven");
  if (doubts.length === 0) return { is: "exact", doubts };

  // "Are they all paid?" has examined some members, and says for how many it holds.
  if (!plan.expectsNone && doubts.some(({ isOpenEnded }) => isOpenEnded)) return { is: "unfounded", doubts };
  return { is: plan.isYesOrNo ? "uncertain" : "atLeast", doubts };
}

/** Whether a member that was missed could only add to a plan's figures. It may lower an average, or change the winner. */
export function growsWithMembers(
  { measure, groupBy: grouping }: { measure?: Measure; groupBy?: { pick?: string } },
  members: readonly WithFields[],
): boolean {
  if (grouping?.pick || measure?.is === "average") return false;
  return !measure || members.every((member) => Number(fieldValue(member, measure.field) ?? 0) >= 0);
}

export function exactnessOf({ is }: Certainty): Exactness {
  return is === "exact" ? {} : is === "atLeast" ? { atLeast: true } : { uncertain: true };
}

/** Says why a result is not exact. */
export function caveatsOf({ is, doubts }: Certainty): Caveat[] {
  if (is === "exact") return [];

  const reasons = Array.from(
    groupBy(doubts, ({ reason }) => reason),
    ([reason, own]) => {
      const relations = new Set(own.flatMap(({ relation }) => (relation ? `"${spokenName(relation)}"` : [])));
      return `${reason} ${new Intl.ListFormat("en-GB").format(relations)}`.trimEnd();
    },
  );
  return [{ code: "incomplete", note: `${CONSEQUENCES[is]}, since ${reasons.join(", and ")}.` }];
}

/** Why a member that was found may not belong, which would make a lower bound too high. */
async function findExcess(plan: SetPlan, members: readonly Member[], executor: PlanExecutor): Promise<Gap[]> {
  const doubles = plan.isYesOrNo || plan.of.named ? [] : findPossibleDoubles(members, executor);
  return [
    ...(doubles.length > 0 ? [{ reason: `${listNames(doubles)} may be counted twice`, isOpenEnded: false }] : []),
    ...(executor.stressesNow ? await findSuperseded(members, executor) : []),
  ];
}

async function doubtsOfFigures({ measure, groupBy: grouping, show }: SetPlan, gaps: GapFinder): Promise<Doubt[]> {
  const field = grouping?.field ?? (show && "field" in show ? show.field : undefined);
  return [
    ...withEffect(measure ? await gaps.inField(measure.field, true) : [], "missing"),
    ...withEffect(field === undefined ? [] : await gaps.inField(field), "missing"),
    ...(grouping?.reach ? await doubtsOfReach(grouping.reach, gaps) : []),
  ];
}
