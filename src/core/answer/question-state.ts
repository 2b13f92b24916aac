import { ClewError } from "../model/errors.ts";
import type { Llm, LlmRole } from "../model/models.ts";
import { unlessLlmIsDown } from "../models/llm/outage.ts";
import { type AnswerContext, type AskRequest, type Finding, WITHOUT_THE_LLM } from "./answer.ts";
import { describeReading, planAndExecute, type Routed } from "./plan-and-execute.ts";
import { planByMeaning } from "./plan-by-meaning.ts";

/** One way to answer a question. It returns undefined to pass the question on to the next resolver. */
export type Resolver = (state: QuestionState) => Promise<Finding | undefined>;

/** One question on its way through the pipeline, with the work that its resolvers share. */
export class QuestionState {
  readonly request: AskRequest;
  readonly context: AnswerContext;
  /** Runs another question, or the same one in another view, through the pipeline. */
  readonly askInstead: (request: AskRequest) => Promise<Finding>;
  /** Notes from resolvers that passed the question on. They are added to the result's notes. */
  readonly notes: string[] = [];
  /** The refusal, with its leads, to return if no later resolver answers. */
  unconfirmed: Finding | undefined;

  readonly #latencies: Record<string, number> = {};
  #routed: Routed | undefined;
  #planner: "rules" | "llm" = "rules";
  #isLlmDown = false;

  constructor(request: AskRequest, context: AnswerContext, askInstead: QuestionState["askInstead"]) {
    this.request = request;
    this.context = context;
    this.askInstead = askInstead;
  }

  /** Whether quoted passages may be the answer, because the caller asked for no other shape. */
  get wantsPassages(): boolean {
    return (this.request.shape ?? "unit") === "unit";
  }

  /** The question parsed against the ontology, and the graph's result for it. It is computed once. */
  async routed(): Promise<Routed> {
    if (this.#routed) return this.#routed;

    const byRules = await this.timed("graph", async () => {
      const routed = await planAndExecute(this.request, this.context);
      return (await planByMeaning(routed, this.request, this.context)) ?? routed;
    });
    const byLlm = await this.#planWithLlm(byRules);
    if (byLlm) this.#planner = "llm";
    this.#routed = byLlm ?? byRules;
    return this.#routed;
  }

  /**
   * Runs some work with a role's LLM. Returns undefined if the role has no LLM or its server fails. After a failure,
   * the server is not tried again for this question.
   */
  async withLlm<Result>(role: LlmRole, work: (llm: Llm) => Promise<Result>): Promise<Result | undefined> {
    const llm = this.#isLlmDown ? undefined : this.context.llmFor?.(role);
    if (!llm) return undefined;

    return unlessLlmIsDown(() => this.timed(role, () => work(llm)), {
      consequence: WITHOUT_THE_LLM,
      onNotice: this.context.onNotice,
      onOutage: ({ message }) => {
        this.#isLlmDown = true;
        // The cause names the LLM's server, so only the store's owner is shown it.
        this.notes.push(this.request.view.caller === undefined ? `${WITHOUT_THE_LLM} ${message}` : WITHOUT_THE_LLM);
      },
    });
  }

  async timed<Result>(stage: string, work: () => Promise<Result>): Promise<Result> {
    const started = performance.now();
    const result = await work();
    this.#latencies[stage] = Math.round((performance.now() - started) * 10) / 10;
    return result;
  }

  /** Adds to a finding how the question was read, the resolvers' notes, and how long each stage took. */
  described(finding: Finding): Finding {
    const stageLatenciesMs = { ...this.#latencies, ...finding.telemetry?.stageLatenciesMs };
    return {
      ...(this.#routed &&
        !finding.reading && { reading: describeReading(finding.plan ?? { shape: "unit" }, this.#routed) }),
      ...finding,
      notes: [...(finding.notes ?? []), ...this.notes],
      telemetry: { planner: this.#planner, ...finding.telemetry, stageLatenciesMs },
    };
  }

  async #planWithLlm(routed: Routed): Promise<Routed | undefined> {
    const { shape } = this.request;
    if (routed.finding || !(shape ? shape === "count" || shape === "set" : routed.routing.wanted)) return undefined;

    return this.withLlm("classify", async (llm) => {
      const plan = await (await import("./compose/write-plan.ts")).writePlan(llm, this.request, routed, this.context);
      try {
        return plan && (await planAndExecute(this.request, this.context, plan));
      } catch (error) {
        if (error instanceof ClewError && ["not-found", "ambiguous", "bad-usage"].includes(error.code))
          return undefined;
        throw error;
      }
    });
  }
}
