/**
 * The question parser turns a question into a plan, by the ontology's words and by the names and values in view. It
 * uses no model, and makes a plan only if it can place every word. It has two stages:
 *
 * 1. `tagging/` cuts the question into tagged tokens, each with every sense that it may have.
 * 2. `planning/` tries each combination of senses, called a reading. It finds the noun phrases, binds conditions,
 * grouping, order and measures to them, and links them along the ontology's relations. The cheapest reading wins.
 *
 * For "How many overdue invoices does Acme have?" and the business ontology, the tokens are:
 *
 *   how many   cue: count
 *   overdue    value: Invoice.state
 *   invoices   type: Invoice
 *   does       cue: do
 *   Acme       entity: a Company
 *   have       cue: have
 *
 * The noun phrases are "invoices" and "Acme". "How many" makes the first the head, and "overdue" becomes a condition on
 * it. No word names a relation, so the cheapest chain from Invoice to Company links the two. The plan is:
 *
 *   { shape: "count", of: { type: "Invoice", where: [
 *     { field: "state", is: ["overdue"] },
 *     { via: [{ relation: "billedBy", direction: "in" }, { relation: "signed", direction: "in" }],
 *       to: { type: "Company", named: [Acme], where: [] } } ] } }
 *
 * This file runs the two stages, and tries simpler wordings of a question that gives no plan. If one word is still
 * unknown after that, `meaning/` may match it with a model.
 */
import type { Entity } from "../../graph/identity/entity.ts";
import type { EntityType } from "../../model/ontology/ontology.ts";
import type { Plan } from "../../model/plan.ts";
import { REQUEST_WORDS } from "../../text/english/question-cues.ts";
import { tokensOf } from "../../text/tokens.ts";
import { withoutFiller } from "./filler.ts";
import { bestReading } from "./planning/readings.ts";
import { withoutPreamble } from "./preamble.ts";
import { withFieldParts } from "./tagging/field-parts.ts";
import { findNames, type NameResolver, withShortForms } from "./tagging/names.ts";
import { hasCue, hasSense, type Sense, type TaggedToken } from "./tagging/senses.ts";
import { questionTokens, tagTokens } from "./tagging/tagger.ts";
import type { ValueIndex } from "./tagging/value-index.ts";
import type { Vocabulary } from "./tagging/vocabulary.ts";
import { narrowToTopic, toDoQuestion } from "./to-do.ts";

const MAX_TOKENS = 60;
const MAX_TOKENS_BEFORE_TYPE = 5;

type StoreVocabulary = Omit<Vocabulary, "names">;

/** The result of parsing a question. */
export interface Routing {
  /** Present only if every word was understood. */
  plan?: Plan;
  /** For a question that joins names with "and": the plan that requires all of them. `plan` requires any. */
  planOfBoth?: Plan;
  /** The plan of a loosely matched word, which found nothing. It still tells what type the question asks for. */
  fruitlessPlan?: Plan;
  /** The words that could not be placed, if there is no plan. */
  notUnderstood: string[];
  /** Why there is no plan, if the words were understood but could not be used. */
  problem?: string;
  /** What the plan does not show of how the words were read, such as a conversion. */
  remarks?: string[];
  /** The question's words, each with its possible senses. */
  tokens: TaggedToken[];
  /** The type that the question counts or lists, even if the rest was not understood. */
  wanted?: { shape: "set" | "count"; type: string };
  /** The words that name what the question wants summarised. */
  subject?: string;
  /** The entities that the question names unambiguously. */
  anchors: Entity[];
  /** The question names no type of record, so an everyday word such as "task" may not be meant as a type. */
  isOfNotes: boolean;
  /** The question has no word for what the plan lists, so the plan stands only if it finds some. */
  isTentative?: boolean;
  /** A name that means several entities. */
  unclear?: { name: string; entities: Entity[] };
}

/** Parses a question. The overview at the top of this file has an example. */
export async function route(question: string, entityResolver: NameResolver, known: StoreVocabulary): Promise<Routing> {
  const toDo = await routeToDo(question, entityResolver, known);
  if (toDo) return toDo;

  const plainer = known.lexicon.phrasebook.rewriteIdiom(question);
  const plain = plainer ? await routeWhole(plainer, entityResolver, known) : undefined;
  if (plain?.plan && known.valueIndex.types.has(plain.plan.of?.type ?? "Note")) return plain;

  const whole = await routeWhole(question, entityResolver, known);
  const withoutValues = await routeWithoutStrayValues(question, whole, entityResolver, known);
  if (withoutValues?.plan) return withoutValues;
  if (whole.plan || whole.tokens.length === 0) return whole;

  const { text, passed } = await withoutFiller(question, whole.tokens, entityResolver, known);
  if (passed.length > 0) {
    const rest = await route(text, entityResolver, known);
    return { ...rest, remarks: [...(rest.remarks ?? []), ...passed.map((phrase) => `passing over "${phrase}"`)] };
  }

  const shorter = await withoutPreamble(
    question,
    async (remark) => (await routeWhole(remark, entityResolver, known, speaksOfGraph(whole.tokens))).tokens,
  );
  const routing = shorter ? await routeWhole(shorter, entityResolver, known) : undefined;
  return routing?.plan ? routing : whole;
}

/** Reads a question such as "What do I need to do?" as one about the tasks that are not done. */
async function routeToDo(
  question: string,
  entityResolver: NameResolver,
  known: StoreVocabulary,
): Promise<Routing | undefined> {
  const asked = known.valueIndex.types.has("Task") ? toDoQuestion(question) : undefined;
  if (!asked) return undefined;

  const { tasks, rest, topic } = asked;
  const all = await routeWhole(tasks, entityResolver, known);
  if (!all.plan) return undefined;

  const named = topic === undefined ? undefined : await routeWhole(topic, entityResolver, known, true);
  const plan = named && narrowToTopic(all.plan, topic!, named.tokens, known.lexicon.ontology, known.valueIndex);
  if (plan) return { ...all, plan, anchors: named.anchors, isTentative: true };

  // A name among other words would be linked by one relation, which misses the tasks that only mention it.
  const routing = rest ? await routeWhole(`${tasks} ${rest}`, entityResolver, known) : all;
  const holdsName = named?.tokens.some((token) => hasSense(token, "entity") && !hasSense(token, "value"));
  return routing.plan?.shape === "set" && !holdsName
    ? routing
    : { ...routing, plan: undefined, planOfBoth: undefined, wanted: undefined };
}

/**
 * Parses again without the values that belong to no type in the question. "Open" is a state of an issue, but in "open
 * tasks" it is a synonym for "not done".
 */
async function routeWithoutStrayValues(
  question: string,
  { tokens }: Routing,
  entityResolver: NameResolver,
  known: StoreVocabulary,
): Promise<Routing | undefined> {
  const types = tokens.flatMap(typesOf);
  const isStray = (sense: Sense) => sense.is === "value" && !sense.types.some((type) => types.includes(type));
  const words = tokens
    .filter(
      ({ word, senses }) =>
        types.length > 0 &&
        known.lexicon.phrasebook.meaningsOf(word).length > 0 &&
        senses.length > 0 &&
        senses.every(isStray),
    )
    .map(({ word }) => word);
  return words.length > 0
    ? routeWhole(question, entityResolver, { ...known, valueIndex: known.valueIndex.without(words) })
    : undefined;
}

const speaksOfGraph = (tokens: readonly TaggedToken[]) =>
  tokens.some(
    (token) =>
      hasSense(token, "type", "entity", "role", "verb", "field", "value") || hasCue(token, "summary", "connected"),
  );

/**
 * Tags and plans one wording. Short forms of names cost a scan, so they are sought only in a question about the graph.
 */
async function routeWhole(
  question: string,
  entityResolver: NameResolver,
  known: StoreVocabulary,
  isOfGraph = false,
): Promise<Routing> {
  const {
    valueIndex,
    lexicon: { ontology },
  } = known;
  const words = questionTokens(known.lexicon.phrasebook.withoutPurpose(question));
  if (words.length > MAX_TOKENS) return { notUnderstood: [], tokens: [], anchors: [], isOfNotes: true };

  const vocabulary = { ...known, names: await findNames(words, entityResolver) };
  const found = tagTokens(words, vocabulary);

  const named =
    isOfGraph || speaksOfGraph(found)
      ? await withShortForms(found, entityResolver, (type) => ontology.entities.get(type)!.personLike)
      : found;
  const tokens = withFieldParts(named, vocabulary);

  const unknown = tokens.filter((token) => token.senses.length === 0);
  const { state, plan, problem } = unknown.length === 0 ? bestReading(tokens, vocabulary) : {};
  const entities = tokens.flatMap(({ senses: [first, ...others] }) =>
    first?.is === "entity" && others.length === 0 ? [first.entities] : [],
  );
  const routing: Routing = {
    notUnderstood: [...new Set((state ? state.unused.map((item) => item.token) : unknown).map((token) => token.text))],
    tokens,
    anchors: entities.flatMap((each) => (each.length === 1 ? each : [])),
    wanted: wantedBy(tokens, valueIndex),
    isOfNotes: tokens.every((token) =>
      typesOf(token).every((type) => !isRecordLike(ontology.entities.get(type)!, valueIndex)),
    ),
    subject: subjectOf(question, tokens),
  };
  if (!state || !plan || routing.notUnderstood.length > 0) return { ...routing, problem };

  const unclear = state.nouns.flatMap((noun) => noun.named ?? []).find((each) => each.length > 1);
  const written = tokens.find(({ senses }) =>
    senses.some((sense) => sense.is === "entity" && sense.entities === unclear),
  );
  const isListing =
    state.nouns.some((noun) => (noun.named?.length ?? 0) > 1) && (plan.shape === "set" || plan.shape === "count");
  const planOfBoth =
    isListing && !tokens.some((token) => hasCue(token, "not", "no", "sum"))
      ? bestReading(tokens, vocabulary, true).plan
      : undefined;
  return {
    ...routing,
    plan,
    remarks: state.remarks,
    ...(planOfBoth && JSON.stringify(planOfBoth) !== JSON.stringify(plan) && { planOfBoth }),
    ...(unclear && { unclear: { name: written!.text, entities: unclear } }),
  };
}

const typesOf = ({ senses }: TaggedToken) =>
  senses.flatMap((sense) => (sense.is === "type" ? sense.type : sense.is === "entity" ? sense.entities[0]!.type : []));

/** "How many invoices…" and "Which invoices…" are about the members of a type, whatever follows. */
function wantedBy(tokens: readonly TaggedToken[], valueIndex: ValueIndex): Routing["wanted"] {
  const at = tokens.findIndex((token) => token.senses[0]?.is === "type");
  const [token, before] = [tokens[at], tokens.slice(0, at)];
  if (!token) return undefined;

  const { type } = token.senses[0] as Sense & { is: "type" };
  if (!valueIndex.types.has(type)) return undefined;
  if (before.slice(-MAX_TOKENS_BEFORE_TYPE).some((each) => hasCue(each, "count", "sum", "average")))
    return { shape: "count", type };
  const isAsked = before.every(
    (each) =>
      !/^who/.test(each.word) &&
      (!hasSense(each, "cue") || hasCue(each, "which", "be", "of", "possessive", "not", "all")),
  );
  return token.isPlural && isAsked ? { shape: "set", type } : undefined;
}

/**
 * The words after "summarise" and the like. "Explain" and "describe" do not count, as one passage often answers them.
 */
function subjectOf(question: string, tokens: readonly TaggedToken[]): string | undefined {
  const asking = tokens.find(
    (token) => hasCue(token, "summary") && /summar|sum up|overview|rundown|recap|timeline|about/.test(token.word),
  );
  const at = asking ? question.indexOf(asking.text) : -1;
  if (!asking || at < 0) return undefined;

  const before = tokensOf(question.slice(0, at)).flatMap(({ word, isWord }) => (isWord && word !== "'s" ? word : []));
  const after = question.slice(at + asking.text.length);
  if (!before.every((word) => REQUEST_WORDS.has(word))) return undefined;

  // "What is the summary field for?" and "What is the timeline for the launch?" are ordinary questions.
  const isNoun = /^(?:summary|overview|rundown|timeline)$/.test(asking.word);
  if (isNoun && !/^\W*(?:$|(?:of|on|for)\b)/.test(after) && before.length > 0) return undefined;
  if (before.some((word) => /^(?:what|is|do|does)$/.test(word)) && !/summary|about/.test(asking.word)) return undefined;

  return after
    .replace(/^[\s:]*(?:(?:of|on|for)\b)?/, "")
    .replace(/[.?!\s]+$/, "")
    .trim();
}

/** Whether a type's entities are records, with identifiers or field values, and not notes or mere names. */
function isRecordLike({ name, madeFrom, known, identity }: EntityType, valueIndex: ValueIndex): boolean {
  return (
    madeFrom !== "notes" &&
    known.length === 0 &&
    valueIndex.types.has(name) &&
    (identity.length > 1 || identity[0]?.join() !== "name" || valueIndex.hasAny(name))
  );
}
