import { listNames } from "../../graph/amounts.ts";
import { type Certainty, caveatsOf, exactnessOf } from "../../graph/completeness/certainty.ts";
import { findLeads } from "../../graph/completeness/leads.ts";
import type { Member } from "../../graph/executor/member.ts";
import type { PlanExecutor, SetPlan } from "../../graph/executor/plan-executor.ts";
import type { Finding } from "../answer.ts";

/** Marks a finding that is not exact, and logs why. */
export function qualify(finding: Finding, certainty: Certainty, { log }: PlanExecutor): Finding {
  for (const caveat of caveatsOf(certainty)) log.add(caveat);
  return { ...finding, ...exactnessOf(certainty) };
}

/** Refuses a zero, a "no" or a "has no" that rests on prose. `members` are those for which no fact was found. */
export async function refuseUnfounded(
  { shape, of }: SetPlan,
  members: readonly Member[],
  certainty: Certainty,
  executor: PlanExecutor,
): Promise<Finding> {
  for (const caveat of caveatsOf(certainty)) executor.log.add(caveat);
  const leads = await findLeads(of, members, certainty, executor);
  const notes = members.length > 0 && shape !== "path" ? [`No such fact was found for ${listNames(members)}.`] : [];
  return { status: "refused", shape, leads, notes };
}
