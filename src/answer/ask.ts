import { ClewError } from "../domain/errors.ts";
import { nameKey, namesOf } from "../domain/graph/referent.ts";
import type { Llm, LlmRole } from "../domain/models.ts";
import { checkQuestion } from "../retrieve/retrieve.ts";
import { telemetryOf } from "../retrieve/search.ts";
import { cite } from "../store/citation.ts";
import {
  type Answer,
  type AnswerContext,
  type AskRequest,
  citationsOf,
  completed,
  type Finding,
  WITHOUT_THE_LLM,
} from "./answer.ts";
import { consultGraph, notWorkedOut, type Routed } from "./consult.ts";
import { withDisputes } from "./disputed.ts";
import { mindingHearsay } from "./hearsay.ts";
import { factsOf } from "./material.ts";
import type { Routing } from "./plan/route.ts";
import { describePlan } from "./plan/wording.ts";
import { searchBeside, withPassages } from "./shapes/beside.ts";
import { answerByForm } from "./shapes/by-form.ts";
import { guarded, identifiersIn, missingFrom } from "./shapes/guards.ts";
import { describeDays, recentQuestion, within } from "./shapes/recent.ts";
import { summariseLatest } from "./shapes/synthesis.ts";
import { answerFromPassages, findPassages } from "./shapes/unit.ts";
import { untilTrue } from "./verify.ts";

/** With more unknown phrases than this, a question was never about the graph. */
const MOST_GAPS = 2;

/** Routes a question to the shape that settles it, and checks every quote of the answer against the store. */
export async function ask(request: AskRequest, context: AnswerContext): Promise<Answer> {
  const asked = { ...request, text: checkQuestion(request.text) };
  const [{ view }, { store }] = [request, context];
  const find = async () => mindingHearsay(await withDisputes(await findAny(asked, context), view, store), view, store);
  return completed(await untilTrue(view, store, find, citationsOf));
}

/** What was learnt within some days is a summary of the documents that are dated within them. */
async function findAny(request: AskRequest, context: AnswerContext): Promise<Finding> {
  const recent =
    (request.shape ?? "synthesis") === "synthesis" ? recentQuestion(request.text, request.today) : undefined;
  const asWritten = () => new Asking(request, context).find();
  const hasCommits = () =>
    context.store.view(request.view, async ({ view }) => view.shelves.some(({ kind }) => kind === "commit"));
  if (!recent || (recent.verb === "changed" && (await hasCommits()))) return asWritten();

  const view = within(request.view, recent.days);
  const finding = recent.subject
    ? await new Asking({ ...request, view, text: `Summarise ${recent.subject}`, shape: "synthesis" }, context).find()
    : await context.store.view(view, summariseLatest);

  // A later note may tell what happened in 2019.
  if (finding.status === "refused" && recent.verb === "happened" && /\d{4}/.test(request.text)) return asWritten();

  const dated = `dated ${describeDays(recent.days)}`;
  const notes =
    finding.status === "refused"
      ? [`No document ${dated} speaks of that.`]
      : [`This is from the documents ${dated}.`, ...(finding.notes ?? [])];
  return { ...finding, notes, telemetry: { ...finding.telemetry, unitsInScope: undefined } };
}

class Asking {
  readonly #request: AskRequest;
  readonly #context: AnswerContext;
  readonly #latencies: Record<string, number> = {};
  #outage: string | undefined;

  constructor(request: AskRequest, context: AnswerContext) {
    this.#request = request;
    this.#context = context;
  }

  async find(): Promise<Finding> {
    const byForm = await answerByForm(this.#request, this.#context);
    if (byForm) return byForm;

    const routed = await this.#timed("graph", () => consultGraph(this.#request, this.#context));
    const planned = await this.#planWithLlm(routed);
    const finding = await this.#resolve(planned ?? routed);

    const stageLatenciesMs = { ...this.#latencies, ...finding.telemetry?.stageLatenciesMs };
    const notes = [...(finding.notes ?? []), ...(this.#outage ? [this.#outage] : [])];
    const reading = describePlan(finding.plan ?? { shape: "unit" }, routed.ontology);
    return {
      ...finding,
      reading,
      notes,
      telemetry: { ...finding.telemetry, planner: planned ? "llm" : "rules", stageLatenciesMs },
    };
  }

  async #resolve(routed: Routed): Promise<Finding> {
    const { plan, finding, routing } = routed;
    const { shape } = this.#request;
    if (finding?.status === "answered") return this.#merged({ plan, ...finding }, routed);

    const isForced = shape !== undefined && shape !== "unit";
    if (finding && (isForced || finding.status === "ambiguous" || !plan.of)) return { plan, ...finding };
    if (isForced) return { status: "refused", shape, ...notWorkedOut(routing, shape) };

    // The graph has nothing, or was not asked. The passages may say it in other words.
    const read = await this.#fromPassages(routed);
    if (read.status === "answered" || !finding) return shape ? read : withGaps(read, routing);

    const [passages, telemetry] = [finding.passages ?? read.passages, { ...read.telemetry, ...finding.telemetry }];
    return { ...finding, plan, passages, telemetry };
  }

  /** The graph's answer, with what a search by words finds beside it. */
  async #merged(finding: Finding, routed: Routed): Promise<Finding> {
    if (finding.shape === "synthesis") return this.#composed(finding, routed);
    const beside = await this.#timed("search", () =>
      searchBeside(this.#request, finding, routed.ontology, this.#context),
    );

    const isHeld = this.#request.shape !== undefined && finding.count === 0;
    return isHeld ? finding : this.#composed(withPassages(finding, beside, routed.ontology), routed);
  }

  async #fromPassages(routed: Routed): Promise<Finding> {
    const { text, view } = this.#request;
    const { routing, ontology } = routed;
    const retrieval = await findPassages(text, view, this.#context);
    const nearest = retrieval.hits.map((hit) => cite(hit.passage.unit));

    const isNamed = (identifier: string) =>
      routing.anchors.some((entity) => entity.members.flatMap(namesOf).includes(nameKey(identifier)));
    const unknown = missingFrom(nearest, identifiersIn(text, ontology)).filter((identifier) => !isNamed(identifier));
    if (unknown.length > 0 && retrieval.counts.units > 0)
      return {
        status: "refused",
        shape: "unit",
        notes: [`${unknown.join(" and ")} ${unknown.length > 1 ? "are" : "is"} not in these documents.`],
        telemetry: telemetryOf(retrieval, false),
      };

    const { models, signal } = this.#context;
    // A loose match is no stand-in for a count, and an LLM judges the passages for itself.
    const mayBeLoose = (routing.isOfNotes || !(routing.plan || routing.wanted)) && !this.#context.llmFor?.("compose");
    const found = await models.queue.take(signal, () => answerFromPassages(retrieval, { mayBeLoose, signal }));
    const read = guarded(found, text, routing, ontology);

    // An LLM would count the few records that it is shown, or read a fact into a passage where the graph has none.
    const isOfRecords = !routing.isOfNotes && (routing.plan || (routing.wanted && read.status !== "answered"));
    return isOfRecords ? read : this.#composed(read, routed);
  }

  async #planWithLlm(routed: Routed): Promise<Routed | undefined> {
    const { shape } = this.#request;
    if (routed.finding || !(shape ? shape === "count" || shape === "set" : routed.routing.wanted)) return undefined;

    return this.#withLlm("classify", async (llm) => {
      const plan = await (await import("./llm/write-plan.ts")).writePlan(llm, this.#request, routed, this.#context);
      try {
        return plan && (await consultGraph(this.#request, this.#context, plan));
      } catch (error) {
        if (error instanceof ClewError && ["not-found", "ambiguous", "bad-usage"].includes(error.code))
          return undefined;
        throw error;
      }
    });
  }

  /** A count, a list or a value is exact as it is, so an LLM only writes where there is something to tell. */
  async #composed(finding: Finding, { plan, routing }: Routed): Promise<Finding> {
    const { shape, claims = [], passages = [] } = finding;
    if (shape !== "unit" && shape !== "synthesis" && !plan.to) return finding;

    const composed = await this.#withLlm(shape === "synthesis" ? "summarise" : "compose", async (llm) => {
      const facts = shape === "unit" ? await factsOf(routing.anchors, this.#request.view, this.#context) : [];
      const quoted = claims.flatMap((claim) => claim.citations);
      const material = plan.to ? quoted : [...passages, ...quoted, ...facts.map(({ citation }) => citation)];
      const panel = await this.#context.panel?.();
      if (panel)
        return (await import("./llm/panel.ts")).composeTogether(panel, finding, material, this.#request, this.#context);
      return (await import("./llm/compose.ts")).compose(llm, finding, material, this.#request, this.#context);
    });
    return composed ?? finding;
  }

  /** Nothing, where the role has no LLM or its server fails. A server that has failed is not waited for again. */
  async #withLlm<Result>(role: LlmRole, work: (llm: Llm) => Promise<Result>): Promise<Result | undefined> {
    const llm = this.#outage ? undefined : this.#context.llmFor?.(role);
    try {
      return llm && (await this.#timed(role, () => work(llm)));
    } catch (error) {
      if (!(error instanceof ClewError) || error.code !== "llm-unavailable") throw error;
      this.#outage = `${WITHOUT_THE_LLM} ${error.message}`;
      this.#context.onNotice?.({ code: error.code, message: `${this.#outage} ${error.fix}` });
      return undefined;
    }
  }

  async #timed<Result>(stage: string, work: () => Promise<Result>): Promise<Result> {
    const started = performance.now();
    const result = await work();
    this.#latencies[stage] = Math.round((performance.now() - started) * 10) / 10;
    return result;
  }
}

/** Where a count or a list was asked for and the passages give no figure, says which words stood in the way. */
function withGaps(read: Finding, routing: Routing): Finding {
  const { wanted, notUnderstood, isOfNotes, plan } = routing;
  if (!wanted || plan || read.answer || read.notes?.length) return read;
  if (read.status === "answered")
    return isOfNotes || notUnderstood.length === 0 ? read : { ...read, ...notWorkedOut(routing, wanted.shape) };

  const shape = isOfNotes || notUnderstood.length > MOST_GAPS ? "unit" : wanted.shape;
  return { ...read, shape, ...notWorkedOut(routing, wanted.shape) };
}
