/** Carries the servers' lower bounds, and their refusals of a zero from prose, into a merged answer. */
import { mergeLeads } from "../../core/answer/merge-leads.ts";
import { growsWithMembers } from "../../core/graph/completeness/certainty.ts";
import type { WithFields } from "../../core/graph/executor/member.ts";
import type { Answer, Exactness } from "../../core/model/answer.ts";

export type ServerAnswer = { server: string; result: Answer };

/** The merged result is exact only if every server's part is, and none is missing. */
export function exactnessOf(
  answers: readonly ServerAnswer[],
  members: readonly WithFields[],
  hasAll: boolean,
): Exactness {
  const results = answers.map(({ result }) => result);
  if (hasAll && results.every(({ atLeast, uncertain }) => !atLeast && !uncertain)) return {};

  const { plan } = results[0]!;
  if (plan.isYesOrNo) return members.length > 0 ? { atLeast: true } : { uncertain: true };
  const isLowerBound =
    plan.of?.first === undefined && growsWithMembers(plan, members) && results.every(({ uncertain }) => !uncertain);
  return isLowerBound ? { atLeast: true } : { uncertain: true };
}

/** Whether a server refused because it found no fact in prose, where it may have missed one. */
export const isUnfounded = ({ status, caveats = [] }: Answer): boolean =>
  status === "refused" && caveats.some(({ code }) => code === "incomplete");

export const findsNothing = ({ plan, count, answer }: Answer): boolean =>
  plan.of !== undefined && (count === 0 || (count === undefined && answer === "no"));

/** One server's zero is no answer while another's prose may hold the fact. */
export function refuseUnfounded(refusals: readonly ServerAnswer[]): Answer {
  const results = refusals.map(({ result }) => result);
  const notes = refusals.flatMap(({ server, result }) => result.notes.map((note) => `At ${server}: ${note}`));
  return {
    ...results[0]!,
    notes,
    leads: mergeLeads(
      [],
      results.map(({ leads }) => leads),
    ),
  };
}
