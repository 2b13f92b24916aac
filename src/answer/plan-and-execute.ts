import type { Ontology } from "../domain/ontology/ontology.ts";
import type { Plan, Shape } from "../domain/plan.ts";
import { Identities } from "../graph/identity/identities.ts";
import { readOntology } from "../store/graph/ontologies.ts";
import type { AnswerContext, AskRequest, Finding } from "./answer.ts";
import { lexiconOf } from "./plan/lexicon.ts";
import { type Routing, route } from "./plan/route.ts";
import { Stock } from "./plan/stock.ts";
import { executePlan, unclear } from "./shapes/execute-plan.ts";
import { summariseSubject } from "./shapes/synthesis.ts";

/** What one read of the graph made of a question. */
export interface Routed {
  routing: Routing;
  ontology: Ontology;
  stock: Stock;
  plan: Plan;
  /** Absent where the plan is to search the passages. */
  finding?: Finding;
}

/** The plan, and what the graph gives for it, from one version of the store. `written` is an LLM's plan. */
export function planAndExecute(request: AskRequest, context: AnswerContext, written?: Plan): Promise<Routed> {
  const { text, view, today, page, shape } = request;

  return context.store.view(view, async (reader) => {
    const [identities, { ontology }] = [await Identities.of(reader), await readOntology(reader.sql)];
    const stock = await Stock.of(reader, ontology);
    const routing = await route(text, identities, { lexicon: lexiconOf(ontology), stock, today });
    const plan = inShape(written ?? routing.plan, shape);
    const routed = (chosen: Plan, finding?: Finding): Routed => ({
      routing: { ...routing, plan },
      ontology,
      stock,
      plan: chosen,
      finding,
    });

    if (!plan) {
      const subject = shape === "synthesis" ? (routing.subject ?? text) : shape ? undefined : routing.subject;
      return subject === undefined
        ? routed({ shape: "unit" })
        : routed({ shape: "synthesis" }, await summariseSubject(subject, reader));
    }
    if (routing.unclear && !written)
      return routed(plan, await unclear(routing.unclear.name, routing.unclear.entities, plan.shape, identities));

    const behind =
      stock.unread > 0
        ? [
            `Documents that are not in the graph yet: ${stock.unread.toLocaleString("en")}. \`clew sync\` finishes them.`,
          ]
        : [];
    if (behind.length > 0 && (plan.shape === "set" || plan.shape === "count"))
      return routed(plan, { status: "refused", shape: plan.shape, notes: behind });

    const tried = async (each: Plan, ...notes: string[]) => {
      const finding = await executePlan(each, identities, ontology, page, context.signal);
      return routed(each, { ...finding, notes: [...notes, ...behind, ...(finding.notes ?? [])] });
    };
    const ofBoth = inShape(routing.planOfBoth, shape);
    if (!ofBoth) {
      const only = await tried(plan);
      return routing.isTentative && !shape && !only.finding!.count ? routed({ shape: "unit" }) : only;
    }

    const shared = await tried(ofBoth, 'These have all that "and" joins. Write "or" for those that have any.');
    return shared.finding!.count
      ? shared
      : tried(plan, 'None has all that "and" joins, so these are those that have any.');
  });
}

/** One population can be listed, counted or walked to, so `--shape` may choose among those. */
function inShape(plan: Plan | undefined, shape: Shape | undefined): Plan | undefined {
  if (!plan || !shape || plan.shape === shape) return plan;
  // A lookup would take the exceptions to an "all" for its proof.
  if (plan.expectsNone && shape === "path") return undefined;
  return shape === "unit" || plan.to || (plan.show && "timeOf" in plan.show) ? undefined : { ...plan, shape };
}

export function notWorkedOut({ notUnderstood }: Routing, shape: Shape): Pick<Finding, "notUnderstood" | "notes"> {
  const done = { count: "counted", set: "listed", path: "looked up", unit: "read", synthesis: "summarised" }[shape];
  const words = new Intl.ListFormat("en-GB").format(notUnderstood.map((each) => `"${each}"`));
  const cause = words
    ? `${words} ${notUnderstood.length > 1 ? "were" : "was"} not understood, or not on record`
    : "its words do not fit together in one way";
  return { notUnderstood, notes: [`Nothing was ${done}, since ${cause}.`] };
}
