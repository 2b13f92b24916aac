import type { Briefing } from "../../answer/brief.ts";
import { DEFAULT_BUDGET } from "../../answer/budget.ts";
import { count, scopeFields, text } from "../../runtime/fields.ts";
import { defineOperation } from "../../runtime/operation.ts";
import { safe } from "../../terminal/text.ts";
import { makeAskRequest } from "./ask-request.ts";
import { todayField } from "./fields.ts";

export const context = defineOperation({
  name: "context",
  summary: "Give the cited facts and passages for a question, as text for your own model",
  access: "read",
  input: () => ({
    question: text("QUESTION", "what your model is to answer"),
    budget: count("the most tokens to give", { default: DEFAULT_BUDGET, max: 1_000_000 }),
    today: todayField(),
    ...scopeFields(),
  }),
  positionals: ["question"],
  examples: ['"What did we decide on radios?" --budget 1500'],
  run: (caller, { question, budget, ...options }, call): Promise<Briefing> =>
    caller.connection.question(call, async (given) => {
      const request = makeAskRequest(caller, question, options);
      const { brief } = await import("../../answer/brief.ts");
      const { result } = await caller.connection.cached(["context", request, budget], given, (watched) =>
        brief(request, budget, { ...watched, today: request.today }),
      );
      caller.recordFinds("context", question, result.citations);
      return result;
    }),
  render: (briefing) => [safe(briefing.text)],
  command: { isQuestion: true },
});
