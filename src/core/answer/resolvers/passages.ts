import { nameKey, namesOf } from "../../model/graph/referent.ts";
import { telemetryOf } from "../../search/search.ts";
import { cite } from "../../store/citation.ts";
import type { AskRequest, Finding } from "../answer.ts";
import { writeProse } from "../compose/write-prose.ts";
import { mergeLeads } from "../merge-leads.ts";
import type { Routing } from "../parse/route.ts";
import { explainMissingPlan } from "../plan-and-execute.ts";
import type { QuestionState } from "../question-state.ts";
import { guardPassageAnswer, identifiersIn, missingFrom } from "../shapes/guards.ts";
import { boundPassageAnswer } from "../shapes/passage-bounds.ts";
import { answerFromPassages, findPassages } from "../shapes/unit.ts";
import { refuseWrongType } from "../shapes/wrong-type.ts";
import { checkAgainstDates } from "../time/check-dates.ts";

/** A question with more unknown phrases than this is taken not to be about the graph. */
const MAX_GAPS = 2;

/** Answers with quoted sentences that are confirmed. If none is, the leads are kept for the refusal. */
export async function fromPassages(state: QuestionState): Promise<Finding | undefined> {
  const { routing, ontology } = await state.routed();
  const read = await refuseWrongType(await checkAgainstDates(await readPassages(state), state), state);

  // No LLM words an answer about records. It would count only the few it is shown, or infer a fact that the graph
  // lacks.
  const isOfRecords = !routing.isOfNotes && (routing.plan || (routing.wanted && read.status !== "answered"));
  const finding = isOfRecords ? read : await writeProse(read, state);
  if (finding.status === "answered") {
    const bounded = boundPassageAnswer(finding, state.request.text, routing, ontology);
    return state.request.shape ? bounded : withGaps(bounded, routing);
  }

  state.unconfirmed = finding;
  return undefined;
}

/** The result when no resolver has answered: any leads, and why the graph gave nothing. */
export async function refuse(state: QuestionState): Promise<Finding> {
  const { plan, finding, routing } = await state.routed();
  const read = state.unconfirmed ?? { status: "refused", shape: "unit" };
  if (!finding) return state.request.shape ? read : withGaps(read, routing);

  const [passages, telemetry] = [finding.passages ?? read.passages, { ...read.telemetry, ...finding.telemetry }];
  const leads = finding.leads?.length ? mergeLeads(finding.leads, [read.leads ?? []]) : read.leads;
  return { ...finding, plan, leads, passages, telemetry, ...(read.steps && { steps: read.steps }) };
}

/**
 * Searches and reads passages, and returns an answer or a refusal with leads. A resolver may pass a `request` with
 * reworded text or a narrower view.
 */
export async function readPassages(state: QuestionState, request: AskRequest = state.request): Promise<Finding> {
  const { text } = request;
  const { routing, ontology } = await state.routed();
  const retrieval = await findPassages(request, state.context);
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

  return guardPassageAnswer(await answerFromPassages(retrieval, request, state.context), text, routing, ontology);
}

/** If a count or a list was asked for and the passages give no direct answer, adds which words were not understood. */
function withGaps(read: Finding, routing: Routing): Finding {
  const { wanted, notUnderstood, isOfNotes, plan } = routing;
  if (routing.problem && !wanted && read.status === "refused" && !read.notes?.length)
    return { ...read, ...explainMissingPlan(routing, "path") };
  if (!wanted || plan || read.answer || read.notes?.length) return read;
  if (read.status === "answered")
    return isOfNotes || notUnderstood.length === 0 ? read : { ...read, ...explainMissingPlan(routing, wanted.shape) };

  const shape = isOfNotes || notUnderstood.length > MAX_GAPS ? "unit" : wanted.shape;
  return { ...read, shape, ...explainMissingPlan(routing, wanted.shape) };
}
