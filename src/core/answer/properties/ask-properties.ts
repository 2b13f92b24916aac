/**
 * Answers from notes' properties and from plain tables, with no ontology. The question parser and the plan executor do
 * the work, on an ontology and a graph that are derived from the caller's view and never stored:
 *
 * 1. `entries/` reads each note, outline block and table row as an entry with fields.
 * 2. `graph/` sorts the entries into kinds, types each field by its values, and resolves the fields that link.
 * 3. `asking/` writes the kinds that a question may be about as an ontology, and checks the plan that comes of it.
 *
 * A note with `categories: "[[Books]]"`, `year: 1909` and `author: "[[E. M. Forster]]"` gives the kind Book, the field
 * `year`, and the relation `author` to a topic. "Books published before 1950" is then the plan
 *
 *   { shape: "set", of: { type: "Book", where: [{ field: "year", lte: 1949 }] } }
 */
import { EntityResolver } from "../../graph/identity/entity-resolver.ts";
import type { Plan } from "../../model/plan.ts";
import type { ViewTransaction } from "../../store/view-transaction.ts";
import type { AskRequest, Finding } from "../answer.ts";
import { nounFor } from "../parse/describe-plan.ts";
import { type Routing, route } from "../parse/route.ts";
import { hasCue } from "../parse/tagging/senses.ts";
import { describeReading, withShape } from "../plan-and-execute.ts";
import { claimsFrom } from "../shapes/claims-and-paths.ts";
import { executePlan } from "../shapes/execute-plan.ts";
import { findObstacle, isMeant, provesNothing } from "./asking/check-plan.ts";
import { findWrongDate } from "./asking/misreadings.ts";
import { type FieldUse, fieldUsesOf, setsOf } from "./asking/plan-parts.ts";
import { propertyNames } from "./asking/property-names.ts";
import { refinePlan } from "./asking/refine-plan.ts";
import { reword } from "./asking/reword.ts";
import { countsNotesOnTopic } from "./asking/topic-folders.ts";
import { type PropertyVocabulary, vocabularyFor } from "./asking/vocabulary.ts";
import { type Kind, NOTE, someOf } from "./graph/kinds.ts";
import { PropertyGraph } from "./graph/property-graph.ts";
import { PropertyReader } from "./graph/property-reader.ts";

/** One question, with what its parsing and its execution share. */
interface Asking extends Omit<PropertyVocabulary, "kinds"> {
  request: AskRequest;
  graph: PropertyGraph;
  /** The kinds that the question may be about, by name. */
  kinds: ReadonlyMap<string, Kind>;
  transaction: ViewTransaction;
  signal?: AbortSignal;
}

/** Gives undefined if the question is not about properties, or if they do not hold its answer. */
export async function askProperties(
  request: AskRequest,
  transaction: ViewTransaction,
  signal?: AbortSignal,
): Promise<Finding | undefined> {
  const graph = await PropertyGraph.of(transaction, signal);
  if (graph.byId.size === 0) return undefined;

  const question = reword(request.text);
  const vocabulary = vocabularyFor(question, graph);
  const { kinds, lexicon, valueIndex } = vocabulary;
  const byName = new Map(kinds.map((kind) => [kind.name, kind]));
  const asking = { request, graph, kinds: byName, lexicon, valueIndex, transaction, signal };

  for (const asTargets of [true, false]) {
    const routing = await route(question, propertyNames(graph, vocabulary, asTargets), {
      lexicon,
      valueIndex,
      today: request.today,
    });
    const { plan, unclear, tokens } = routing;
    const finding = plan && !unclear && isMeant(plan, byName, question, tokens) && (await answerWith(routing, asking));
    if (finding || tokens.some(({ senses }) => senses.length === 0)) return finding || undefined;
  }
  return undefined;
}

/** "A and B" means what has both, if anything does, and otherwise what has either. */
async function answerWith(routing: Routing, asking: Asking): Promise<Finding | undefined> {
  const { plan, planOfBoth = plan, tokens } = routing;
  const { today } = asking.request;
  const hasOr = tokens.some((token) => hasCue(token, "or"));
  const either = refinePlan(plan!, { ...asking, tokens, today, takesAndForBoth: false });
  const both = refinePlan(planOfBoth!, { ...asking, tokens, today, takesAndForBoth: !hasOr });
  if (JSON.stringify(both) === JSON.stringify(either)) return execute(either, routing, asking);

  const shared = await execute(
    both,
    routing,
    asking,
    'These have all that "and" joins. Write "or" for those that have any.',
  );
  return shared?.count
    ? shared
    : execute(either, routing, asking, 'None has all that "and" joins, so these are those that have any.');
}

async function execute(
  parsed: Plan,
  routing: Routing,
  asking: Asking,
  ...notes: string[]
): Promise<Finding | undefined> {
  const { request, graph, kinds, lexicon, transaction, signal } = asking;
  const plan = withShape(parsed, request.shape);
  if (!plan || plan.shape === "synthesis") return undefined;
  if (await countsNotesOnTopic(plan, kinds.get(plan.of!.type ?? ""), transaction)) return undefined;

  const read = { plan, reading: describeReading(plan, { routing, ontology: lexicon.ontology }) };
  const obstacle = findWrongDate(plan, kinds, routing.tokens) ?? findObstacle(plan, kinds);
  if (obstacle)
    return { ...read, status: "refused", shape: plan.shape, notes: [`Nothing was worked out, since ${obstacle}.`] };

  const named = routing.tokens.flatMap(({ senses }) =>
    senses.flatMap((sense) => (sense.is === "field" ? sense.field : [])),
  );
  const resolver = await EntityResolver.of(transaction);
  const run = (each: Plan) => {
    const fields = new Set([...fieldUsesOf(each).map(({ field }) => field), ...named]);
    const used = setsOf(each).flatMap(({ type, named }) => (named ? [] : (kinds.get(type ?? "") ?? [])));
    const reader = new PropertyReader(graph, { kinds, used, fields }, transaction);
    return executePlan(each, resolver, lexicon.ontology, request.page, { signal, graph: reader });
  };

  // "When was my Japan trip?" names no note, but if only one fits then its value is the answer.
  const listed = await run(plan);
  const isOne = plan.show && plan.shape === "set" && listed.count === 1 && !request.shape;
  const finding = await withEnd(isOne ? await run({ ...plan, shape: "path" }) : listed, plan, named, run);

  const isExplained = finding.caveats?.some(({ code }) => code === "currency" || code === "incomplete");
  if (finding.status === "answered" ? provesNothing(plan, finding) || (plan.show && !finding.count) : !isExplained)
    return undefined;

  const origin = plan.of!.named ? undefined : describeOrigin(kinds.get(plan.of!.type ?? ""));
  const rest = withoutIdleCaveats(finding, plan, kinds);
  return { ...rest, ...read, notes: [...notes, ...(origin ? [origin] : []), ...(rest.notes ?? [])] };
}

/** Most notes lack most properties. That a book has no year is worth a note, but not that some note has no tag. */
function withoutIdleCaveats(
  { caveats = [], notes = [], ...finding }: Finding,
  plan: Plan,
  kinds: Asking["kinds"],
): Finding {
  const isIdle = ({ set, field }: FieldUse) => set.type === NOTE || kinds.get(set.type ?? "")?.column(field).isList;
  const fields = fieldUsesOf(plan).flatMap((use) => (use.use === "test" && isIdle(use) ? use.field : []));
  const idle = caveats.filter(({ code, field }) => code === "left-out" && fields.includes(field!));

  const kept = caveats.filter((caveat) => !idle.includes(caveat));
  const isKept = (note: string) => !idle.some((caveat) => caveat.note === note);
  return { ...finding, notes: notes.filter(isKept), ...(kept.length > 0 && { caveats: kept }) };
}

/** A bare "when" is read as the start. It asks for the whole period, so the end is added if the note has one. */
async function withEnd(
  finding: Finding,
  plan: Plan,
  named: readonly string[],
  run: (plan: Plan) => Promise<Finding>,
): Promise<Finding> {
  const field = plan.show && "field" in plan.show ? plan.show.field : "";
  if (!field.startsWith("start") || named.includes(field) || finding.count !== 1 || !finding.answer) return finding;

  const end = await run({ ...plan, shape: "path", show: { field: field.replace("start", "end") } });
  if (!end.answer) return finding;
  const claims = claimsFrom([...finding.claims!, ...end.claims!].flatMap(({ citations }) => citations));
  return { ...finding, answer: `${finding.answer} to ${end.answer}`, claims };
}

/** Says what was counted, unless the notes themselves declare their kind. */
function describeOrigin(kind: Kind | undefined): string | undefined {
  if (!kind || kind.origins.every((origin) => origin === "property")) return undefined;

  const ways = { property: "type", tag: "tag", folder: "folder", table: "" };
  const what =
    kind.places.length > 0
      ? `rows of ${someOf(kind.places)}`
      : `notes with that ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(kind.origins.map((origin) => ways[origin]))}`;
  return `The ${nounFor(kind.name, 2)} are the ${what}.`;
}
