import { EntityResolver } from "../graph/identity/entity-resolver.ts";
import { noteNamesakes, noteShortNames } from "../graph/identity/merge-offers.ts";
import { nameKey, namesOf } from "../model/graph/referent.ts";
import type { Ontology } from "../model/ontology/ontology.ts";
import type { Plan, Shape } from "../model/plan.ts";
import { readOntology } from "../store/graph/ontologies.ts";
import type { AnswerContext, AskRequest, Finding } from "./answer.ts";
import { isFarFetched } from "./far-fetched.ts";
import { describePlan } from "./parse/describe-plan.ts";
import { type Routing, route } from "./parse/route.ts";
import { lexiconOf } from "./parse/tagging/lexicon.ts";
import { namesIn } from "./parse/tagging/names.ts";
import { ValueIndex } from "./parse/tagging/value-index.ts";
import { formOf } from "./read/question/question-form.ts";
import { executePlan, reportAmbiguity } from "./shapes/execute-plan.ts";
import { summariseNamed, summariseSubject } from "./shapes/synthesis.ts";
import { askedAboutIn } from "./summary/subject.ts";

/** The result of parsing a question and running its plan on the graph. */
export interface Routed {
  routing: Routing;
  ontology: Ontology;
  valueIndex: ValueIndex;
  plan: Plan;
  /** Absent if the plan is to search the passages. */
  finding?: Finding;
}

/** Plans a question and runs the plan, within one version of the store. `llmPlan` replaces the parser's own plan. */
export function planAndExecute(request: AskRequest, context: AnswerContext, llmPlan?: Plan): Promise<Routed> {
  const { text, view, today, page, shape } = request;

  return context.store.view(view, async (transaction) => {
    const entityResolver = (await EntityResolver.of(transaction)).for("question");
    const { ontology } = await readOntology(transaction.sql);
    const valueIndex = await ValueIndex.of(transaction, ontology);
    const routing = await route(text, namesIn(entityResolver), { lexicon: lexiconOf(ontology), valueIndex, today });
    const plan = withShape(llmPlan ?? (matchesOnlyPartOfTitle(routing, ontology) ? undefined : routing.plan), shape);
    const routed = (chosen: Plan, finding?: Finding): Routed => ({
      routing: { ...routing, plan, ...(llmPlan && { remarks: [] }) },
      ontology,
      valueIndex,
      plan: chosen,
      finding,
    });

    const about = plan || shape ? undefined : askedAboutIn(text);
    const summary = about && (await summariseNamed(about, transaction));
    if (summary) return routed({ shape: "synthesis" }, summary);

    if (!plan) {
      const subject = shape === "synthesis" ? (routing.subject ?? text) : shape ? undefined : routing.subject;
      return subject === undefined
        ? routed({ shape: "unit" })
        : routed({ shape: "synthesis" }, await summariseSubject(subject, transaction));
    }
    if (routing.unclear && !llmPlan)
      return routed(
        plan,
        await reportAmbiguity(routing.unclear.name, routing.unclear.entities, plan.shape, entityResolver),
      );

    const unsyncedNotes =
      valueIndex.unread > 0
        ? [
            `Documents that are not in the graph yet: ${valueIndex.unread.toLocaleString("en")}. \`clew sync\` finishes them.`,
          ]
        : [];
    if (unsyncedNotes.length > 0 && (plan.shape === "set" || plan.shape === "count"))
      return routed(plan, { status: "refused", shape: plan.shape, notes: unsyncedNotes });

    const execute = async (each: Plan, ...notes: string[]) => {
      // A resolver of its own records only the people that this plan meets.
      const resolver = entityResolver.for("question");
      const finding = await executePlan(each, resolver, ontology, page, {
        signal: context.signal,
        stressesNow: formOf(text).isOfState,
      });
      const ofNames = [...noteNamesakes(resolver), ...(await noteShortNames(resolver, routing.anchors, ontology))];
      return routed(each, { ...finding, notes: [...notes, ...unsyncedNotes, ...(finding.notes ?? []), ...ofNames] });
    };
    const intersection = withShape(routing.planOfBoth, shape);
    if (!intersection) {
      const only = await execute(plan);
      if (shape || only.finding!.count) return only;
      if (isFarFetched(plan, ontology))
        return { ...routed({ shape: "unit" }), routing: { ...routing, plan: undefined, wanted: undefined } };
      return routing.isTentative ? routed({ shape: "unit" }) : only;
    }

    const shared = await execute(intersection, 'These have all that "and" joins. Write "or" for those that have any.');
    return shared.finding!.count
      ? shared
      : execute(plan, 'None has all that "and" joins, so these are those that have any.');
  });
}

/** "Summarise docker" asks about the topic, and not about a note that has that word in its title. */
function matchesOnlyPartOfTitle({ plan, subject, tokens }: Routing, { entities }: Ontology): boolean {
  if (plan?.shape !== "synthesis" || subject === undefined) return false;
  return tokens.some(
    ({ text, senses: [sense] }) =>
      sense?.is === "entity" &&
      sense.entities.every(
        ({ members, type }) =>
          (entities.get(type)!.madeFrom === "notes" || members.some((each) => each.addresses)) &&
          !members.flatMap(namesOf).includes(nameKey(text)),
      ),
  );
}

/** Applies `--shape`. The same set can be listed, counted or looked up, but other plans cannot change their shape. */
export function withShape(plan: Plan | undefined, shape: Shape | undefined): Plan | undefined {
  if (!plan || !shape || plan.shape === shape) return plan;
  // A lookup would present the exceptions to an "all" as its proof.
  if (plan.expectsNone && shape === "path") return undefined;
  return shape === "unit" || plan.to || (plan.show && "timeOf" in plan.show) ? undefined : { ...plan, shape };
}

/** A plan in one line, with the conversions and loose matches that led to it. */
export function describeReading(plan: Plan, { routing, ontology }: Pick<Routed, "routing" | "ontology">): string {
  const remarks = plan.of ? [...new Set(routing.remarks)] : [];
  return describePlan(plan, ontology) + (remarks.length > 0 ? ` (${remarks.join("; ")})` : "");
}

export function explainMissingPlan(
  { notUnderstood, problem }: Routing,
  shape: Shape,
): Pick<Finding, "notUnderstood" | "notes"> {
  const done = { count: "counted", set: "listed", path: "looked up", unit: "read", synthesis: "summarised" }[shape];
  const words = new Intl.ListFormat("en-GB").format(notUnderstood.map((each) => `"${each}"`));
  const cause = words
    ? `${words} ${notUnderstood.length > 1 ? "were" : "was"} not understood, or not on record`
    : "its words do not fit together in one way";
  return { notUnderstood, notes: [`Nothing was ${done}, since ${problem ?? cause}.`] };
}
