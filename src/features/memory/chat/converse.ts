import { parseAccountRequest } from "../../../core/answer/account/account-request.ts";
import { completed, WITHOUT_THE_LLM } from "../../../core/answer/answer.ts";
import { compose } from "../../../core/answer/compose/compose.ts";
import { collectCitations, type ToolRequest, type ToolUse, useTools } from "../../../core/answer/compose/use-tools.ts";
import { MAX_EARLIER } from "../../../core/answer/follow-up/follow-up.ts";
import { flagShared, restsOnShared } from "../../../core/answer/shared-documents.ts";
import { areQuotesTrue } from "../../../core/answer/verify.ts";
import type { Selection } from "../../../core/graph/select.ts";
import type { Answer } from "../../../core/model/answer.ts";
import { bareCitation, distinctCitations, isShared } from "../../../core/model/document.ts";
import type { ViewRequest } from "../../../core/model/scope.ts";
import { unlessLlmIsDown } from "../../../core/models/llm/outage.ts";
import { ask } from "../../../core/operations/index.ts";
import { makeAskRequest, type QuestionOptions } from "../../../core/operations/questions/ask-request.ts";
import { resolveAfterEarlier } from "../../../core/operations/questions/follow-up.ts";
import type { Caller } from "../../../core/runtime/caller.ts";
import { type Call, execute } from "../../../core/runtime/operation.ts";
import { recordAnswer } from "../feedback/recorded-answers.ts";

const MAX_PASSAGES = 10;
const CHARACTERS_PER_TOKEN = 3;

/** The results of several calls share the model's context, so each gets less than an answer's sources do. */
const TOKENS_PER_RESULT = 2000;

type TurnOptions = QuestionOptions & Call & Pick<ToolRequest, "earlier" | "tools" | "onTool">;

/**
 * Answers one turn of a chat. An LLM chooses which tools to call, and the answer is made from their results. With no
 * LLM, or if it calls no tool, the question goes to `ask`.
 */
export async function converse(caller: Caller, question: string, options: TurnOptions): Promise<Answer | Selection> {
  const earlier = options.earlier.slice(-MAX_EARLIER);
  const asking = { ...options, after: earlier.map((each) => each.question) };

  const uses = await caller.connection.question(options, async (context): Promise<ToolUse[] | undefined> => {
    const llm = options.llm === false ? undefined : context.llmFor?.("converse");
    const { today } = makeAskRequest(caller, question, options);
    const maxLength = (context.budget ?? TOKENS_PER_RESULT) * CHARACTERS_PER_TOKEN;
    // `ask` does its own reading for a history, a comparison or a report.
    if (!llm || parseAccountRequest(question)) return [];

    return unlessLlmIsDown(() => useTools(llm, { ...options, question, earlier, today, maxLength }, context), {
      consequence: WITHOUT_THE_LLM,
      onNotice: context.onNotice,
    });
  });

  // The tools have checked the scope's names, some of which may exist only on another server of a federation.
  const view = { ...caller.viewOf(options), checked: undefined };
  const answer = uses?.length ? await answerFrom(uses, caller, question, view, asking) : undefined;
  if (!answer) return execute(ask, caller, { ...asking, question, ...(!uses && { llm: false }) }, asking);
  if (!("status" in answer)) return answer;
  return caller.connection.question(options, (context) =>
    recordAnswer(caller, answer.takenAs ?? question, answer, view, context),
  );
}

/**
 * Makes an answer from the tools' results. A count, a list or a path from the last tool is returned as it is.
 * Anything else is written by the LLM from the quotes, and checked against them.
 */
async function answerFrom(
  uses: ToolUse[],
  caller: Caller,
  question: string,
  view: ViewRequest,
  options: QuestionOptions & Call,
): Promise<Answer | Selection | undefined> {
  const last = uses.at(-1)!;
  if (last.tool === "select") return last.result as Selection;

  const asked = last.tool === "ask" ? (last.result as Answer) : undefined;
  const putAs = (last.given as { question?: string }).question;
  const answer = asked && { ...asked, ...(putAs !== question && { takenAs: putAs }) };
  if (answer && (answer.status === "ambiguous" || (answer.status === "answered" && answer.plan.of))) return answer;

  const material = distinctCitations(
    uses.toReversed().flatMap(({ result }) => collectCitations(result).map(bareCitation)),
  ).sort((left, right) => Number(isShared(left)) - Number(isShared(right)));
  const request = {
    ...makeAskRequest(
      caller,
      (await resolveAfterEarlier(caller, question, options, view)).takenAs ?? question,
      options,
    ),
    view,
    onClaim: options.onClaim,
    onStep: options.onStep,
  };

  return caller.connection.question(options, async (context) => {
    const llm = context.llmFor?.("compose");
    const passages = material.slice(0, MAX_PASSAGES);
    if (!llm || passages.length === 0 || !(await areQuotesTrue(passages, request.view, context.store))) return answer;

    const leads = uses
      .flatMap(({ tool, result }) => (tool === "ask" ? [(result as Answer).leads] : []))
      .findLast((each) => each.length > 0);
    // The tools may have read other servers too, so only an answer from this store alone looks for more in it.
    const searchIn = material.some(({ server }) => server !== undefined) ? undefined : view;
    const composed = await unlessLlmIsDown(() =>
      compose(llm, { status: "refused", shape: "unit", passages, leads }, material, request, context, { searchIn }),
    );
    if (!composed) return answer;

    const written = completed(composed);
    if (answer?.status !== "answered") return flagShared(written);
    const overrulesTheStore = restsOnShared(written) && !restsOnShared(answer);
    return written.status === "answered" && !overrulesTheStore ? flagShared(written) : answer;
  });
}
