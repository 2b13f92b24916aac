import type { Citation } from "../../model/document.ts";
import type { Llm } from "../../model/models.ts";
import type { AskRequest, Finding } from "../answer.ts";
import { DEFAULT_BUDGET } from "../budget.ts";
import { gatherPassages, passageCountFor } from "../material/gather-passages.ts";
import { factsOf, withinBudget } from "../prompt-sources.ts";
import type { QuestionState } from "../question-state.ts";
import type { ComposeOptions } from "./compose.ts";

/** The graph's facts come after this many passages, and get at most this share of the budget. */
const PASSAGES_BEFORE_FACTS = 12;
const FACTS_SHARE = 0.15;

/**
 * Has an LLM put a finding into prose, if there is an LLM. A count, a list or a value from the graph is returned
 * unchanged. `searched` is the text and the view that gave the finding, where a resolver narrowed them.
 */
export async function writeProse(
  finding: Finding,
  state: QuestionState,
  searched: Pick<AskRequest, "text" | "view"> = state.request,
): Promise<Finding> {
  const { context } = state;
  const { plan, routing } = await state.routed();
  const { shape, claims = [], passages = [] } = finding;
  if (shape !== "unit" && shape !== "synthesis" && !plan.to) return finding;

  const composed = await state.withLlm(shape === "synthesis" ? "summarise" : "compose", async (llm) => {
    const quoted = claims.flatMap((claim) => claim.citations);
    if (plan.to || shape !== "unit") return writeWith(llm, finding, plan.to ? quoted : [...passages, ...quoted], state);

    // A finding has no passages if it was not searched for, or if the question names an identifier that none holds.
    const { text, view } = searched;
    const budget = context.budget ?? DEFAULT_BUDGET;
    const isOpen = passages.length > 0;
    const more = isOpen ? (await gatherPassages({ text, view, count: passageCountFor(budget) }, context)).passages : [];

    const facts = (await factsOf(routing.anchors, state.request.view, context)).map(({ citation }) => citation);
    const material = [
      ...passages,
      ...quoted,
      ...more.slice(0, PASSAGES_BEFORE_FACTS),
      ...withinBudget(facts, budget * FACTS_SHARE, ({ quote }) => quote),
      ...more.slice(PASSAGES_BEFORE_FACTS),
    ];
    return writeWith(llm, finding, material, state, { searchIn: isOpen ? view : undefined });
  });
  return composed ?? finding;
}

/** Has the chosen experts write from some material, or else the role's LLM. */
export async function writeWith(
  llm: Llm,
  finding: Finding,
  material: readonly Citation[],
  { request, context }: QuestionState,
  options: ComposeOptions = {},
): Promise<Finding> {
  const panel = await context.panel?.();
  if (panel) return (await import("./panel.ts")).composeWithPanel(panel, finding, material, request, context, options);
  return (await import("./compose.ts")).compose(llm, finding, material, request, context, options);
}
