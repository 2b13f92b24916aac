import { ClewError } from "../domain/errors.ts";
import { nameKey, namesOf } from "../domain/graph/referent.ts";
import type { Llm, LlmRole } from "../domain/models.ts";
import type { Ontology } from "../domain/ontology/ontology.ts";
import type { Plan, Shape } from "../domain/plan.ts";
import type { ViewRequest } from "../domain/scope.ts";
import { Identities } from "../graph/identity/identities.ts";
import { checkQuestion, retrieve } from "../retrieve/retrieve.ts";
import { telemetryOf } from "../retrieve/search.ts";
import { cite } from "../store/citation.ts";
import { readOntology } from "../store/graph/ontologies.ts";
import { type Answer, type AnswerContext, type Claim, citationsOf, type Finding, WITHOUT_THE_LLM } from "./answer.ts";
import { factsOf } from "./material.ts";
import { lexiconOf } from "./plan/lexicon.ts";
import { type Routing, route } from "./plan/route.ts";
import { Stock } from "./plan/stock.ts";
import { describePlan } from "./plan/wording.ts";
import { carryOut, unclear } from "./shapes/carry-out.ts";
import { identifiersIn, mayStand, missingFrom } from "./shapes/guards.ts";
import type { Page } from "./shapes/members.ts";
import { summariseSubject } from "./shapes/synthesis.ts";
import { answerFromPassages, findPassages } from "./shapes/unit.ts";
import { untilTrue } from "./verify.ts";

const PASSAGES_BESIDE_A_PATH = 5;

export interface AskRequest {
  text: string;
  view: ViewRequest;
  /** The day from which "last week" is counted. */
  today: string;
  page: Page;
  shape?: Shape;
  /** Told of each claim that an LLM writes, as soon as it has passed its check. */
  onClaim?: (claim: Claim) => void;
}

/** What one read of the graph made of a question. */
export interface Routed {
  routing: Routing;
  ontology: Ontology;
  stock: Stock;
  plan: Plan;
  /** Absent where the plan is to search the passages. */
  finding?: Finding;
}

/** Routes a question to the shape that settles it, and checks every quote of the answer against the store. */
export async function ask(request: AskRequest, context: AnswerContext): Promise<Answer> {
  const asked = { ...request, text: checkQuestion(request.text) };
  return completed(await untilTrue(request.view, context.store, () => new Asking(asked, context).find(), citationsOf));
}

export function completed({
  status,
  shape,
  plan = { shape: "unit" },
  claims = [],
  telemetry,
  ...rest
}: Finding): Answer {
  return {
    status,
    shape,
    answer: null,
    claims,
    passages: [],
    plan,
    reading: "",
    notUnderstood: [],
    notes: [],
    ...rest,
    changed: [],
    telemetry: {
      planner: "rules",
      hopsExecuted: 0,
      examined: 0,
      returned: claims.length,
      cutReason: null,
      stageLatenciesMs: {},
      cacheHit: false,
      ...telemetry,
    },
  };
}

/** The plan, and what the graph gives for it, from one version of the store. */
export function consultGraph(request: AskRequest, context: AnswerContext, written?: Plan): Promise<Routed> {
  const { text, view, today, page, shape } = request;

  return context.store.view(view, async (reader) => {
    const [identities, { ontology }] = [await Identities.of(reader), await readOntology(reader.sql)];
    const stock = await Stock.of(reader, ontology);
    const routing = await route(text, identities, { lexicon: lexiconOf(ontology), stock, today });
    const plan = inShape(written ?? routing.plan, shape);
    const routed = { routing: { ...routing, plan }, ontology, stock };

    if (plan && routing.unclear && !written)
      return {
        ...routed,
        plan,
        finding: await unclear(routing.unclear.name, routing.unclear.entities, plan.shape, identities),
      };
    if (plan) return { ...routed, plan, finding: await carryOut(plan, identities, ontology, page, context.signal) };

    const subject = shape === "synthesis" ? (routing.subject ?? text) : shape ? undefined : routing.subject;
    if (subject !== undefined)
      return { ...routed, plan: { shape: "synthesis" }, finding: await summariseSubject(subject, reader) };
    return { ...routed, plan: { shape: "unit" } };
  });
}

/** One population can be listed, counted or walked to, so `--shape` may choose among those. */
function inShape(plan: Plan | undefined, shape: Shape | undefined): Plan | undefined {
  if (!plan || !shape || plan.shape === shape) return plan;
  return shape === "unit" || plan.to || (plan.show && "timeOf" in plan.show) ? undefined : { ...plan, shape };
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
    if (finding?.status === "answered") return this.#composed({ plan, ...(await this.#withPassages(finding)) }, routed);

    const isForced = shape !== undefined && shape !== "unit";
    if (finding && (isForced || finding.status === "ambiguous" || (finding.shape === "synthesis" && !plan.of)))
      return { plan, ...finding };
    if (isForced) return { status: "refused", shape, ...notWorkedOut(routing, shape) };

    // The graph has nothing, or was not asked. The passages may say it in other words.
    const read = await this.#fromPassages(routed);
    if (read.status === "answered")
      return routing.wanted && !finding && !routing.isOfNotes
        ? { ...read, ...notWorkedOut(routing, routing.wanted.shape) }
        : read;
    if (finding)
      return {
        ...read,
        plan,
        ...finding,
        passages: finding.passages ?? read.passages,
        telemetry: { ...read.telemetry, ...finding.telemetry },
      };
    return routing.wanted && !shape && !read.notes
      ? { ...read, shape: routing.wanted.shape, ...notWorkedOut(routing, routing.wanted.shape) }
      : read;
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

    const found = await answerFromPassages(retrieval, this.#context.signal);
    const stands = (finding: Finding) => finding.status !== "answered" || mayStand(finding, text, routing, ontology);
    const read = stands(found) ? found : { ...found, status: "refused" as const, answer: null, claims: [] };

    // An LLM would count the few records that it is shown, or read a fact into a passage where the graph has none.
    const isOfRecords = !routing.isOfNotes && (routing.wanted || routing.plan);
    return isOfRecords ? read : this.#composed(read, routed);
  }

  /** A path is shown with the passages that a search by words finds beside it, and its own quotes first. */
  async #withPassages(finding: Finding): Promise<Finding> {
    if (finding.shape !== "path") return finding;

    const { text, view } = this.#request;
    const { hits } = await this.#timed("search", () =>
      retrieve({ text, view, mode: "keyword", count: PASSAGES_BESIDE_A_PATH, roles: [] }, this.#context),
    );
    const own = finding.claims!.flatMap((claim) => claim.citations);
    const others = hits
      .map((hit) => cite(hit.passage.unit))
      .filter(({ document }) => !own.some((each) => each.document.id === document.id));
    return { ...finding, passages: [...own, ...others.slice(0, Math.max(0, PASSAGES_BESIDE_A_PATH - own.length))] };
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

export function notWorkedOut({ notUnderstood }: Routing, shape: Shape): Pick<Finding, "notUnderstood" | "notes"> {
  const done = { count: "counted", set: "listed", path: "looked up", unit: "read", synthesis: "summarised" }[shape];
  const words = new Intl.ListFormat("en-GB").format(notUnderstood.map((each) => `"${each}"`));
  const cause = words
    ? `${words} ${notUnderstood.length > 1 ? "were" : "was"} not understood, or not on record`
    : "its words do not fit together in one way";
  return { notUnderstood, notes: [`Nothing was ${done}, since ${cause}.`] };
}
