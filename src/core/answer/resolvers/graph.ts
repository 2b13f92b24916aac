import type { Finding } from "../answer.ts";
import { writeProse } from "../compose/write-prose.ts";
import { explainMissingPlan } from "../plan-and-execute.ts";
import type { QuestionState } from "../question-state.ts";
import { findSupportingPassages, withPassages } from "../shapes/supporting-passages.ts";

/**
 * Answers with a count, a list, a path or a summary from the graph. If the graph has nothing, the question is passed
 * on, since a passage may say it in other words.
 */
export async function fromGraph(state: QuestionState): Promise<Finding | undefined> {
  const { plan, finding, routing } = await state.routed();
  const { shape } = state.request;
  if (finding?.status === "answered") return withSearchBeside({ plan, ...finding }, state);

  const isForced = shape !== undefined && shape !== "unit";
  // If the graph could not compare amounts in different currencies, a passage will not do better.
  const isForCurrency = finding?.caveats?.some(({ code }) => code === "currency");
  // No one passage can give a count or a list either, so the passages that may hold the missing facts are the result.
  const isForGaps = finding?.shape !== "path" && Boolean(finding?.leads?.length);
  if (finding && (isForced || isForCurrency || isForGaps || finding.status === "ambiguous" || !plan.of))
    return { plan, ...finding };
  return isForced ? { status: "refused", shape, ...explainMissingPlan(routing, shape) } : undefined;
}

async function withSearchBeside(finding: Finding, state: QuestionState): Promise<Finding> {
  if (finding.shape === "synthesis") return writeProse(finding, state);

  const { ontology } = await state.routed();
  const beside = await state.timed("search", () =>
    findSupportingPassages(state.request, finding, ontology, state.context),
  );
  const isHeld = state.request.shape !== undefined && finding.count === 0;
  return isHeld ? finding : writeProse(withPassages(finding, beside, ontology), state);
}
