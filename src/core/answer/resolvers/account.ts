import type { Citation } from "../../model/document.ts";
import { parseAccountRequest } from "../account/account-request.ts";
import type { Finding } from "../answer.ts";
import { DEFAULT_BUDGET } from "../budget.ts";
import { writeWith } from "../compose/write-prose.ts";
import { gatherPassages, interleave, passageCountFor } from "../material/gather-passages.ts";
import type { QuestionState } from "../question-state.ts";

const MAX_PASSAGES_LISTED = 12;

/**
 * Has an LLM write a history, a comparison or a report, in which each sentence has its quote. Without an LLM, or if
 * nothing that it writes passes the checks, the question is passed on.
 */
export async function fromAccount(state: QuestionState): Promise<Finding | undefined> {
  const { request, context } = state;
  // A federation asks its fetched passages for the shape `unit`, whatever the user typed.
  const mayBeLong = (request.shape ?? "synthesis") === "synthesis" || context.fetchPassages !== undefined;
  const asked = mayBeLong ? parseAccountRequest(request.text) : undefined;
  if (!asked || !context.llmFor?.("summarise")) return undefined;

  // What the graph works out is exact, and an account from a few of its records would not be.
  const { finding: worked } = await state.routed();
  if (worked?.status === "answered" && worked.shape !== "synthesis") return undefined;

  const { view } = request;
  const count = passageCountFor(context.budget ?? DEFAULT_BUDGET);
  const lists: Citation[][] = [];
  for (const text of asked.subjects) {
    await context.fetchPassages?.(text);
    const { passages, isOnTopic } = await gatherPassages({ text, view, count }, context);
    if (!isOnTopic) return undefined;
    lists.push(passages);
  }
  if (asked.kind === "comparison")
    lists.push((await gatherPassages({ text: asked.subjects.join(", "), view, count }, context)).passages);

  const material = interleave(lists);
  const unwritten: Finding = {
    status: "refused",
    shape: "synthesis",
    passages: material.slice(0, MAX_PASSAGES_LISTED),
  };
  const written = await state.withLlm("summarise", (llm) =>
    writeWith(llm, unwritten, material, state, { searchIn: view, account: asked.kind }),
  );
  return written?.status === "answered" ? written : undefined;
}
