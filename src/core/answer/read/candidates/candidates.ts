import { type Passage, shareOf } from "../../../search/query/passages.ts";
import type { Question } from "../../../search/query/question.ts";
import { type Hop, hopsOf } from "../../../search/rerank/cross-encoder.ts";
import type { Hit, Retrieval } from "../../../search/retrieve.ts";
import { type Description, descriptionAround } from "../question/descriptions.ts";
import { formOf } from "../question/question-form.ts";
import { coverageOf, topicTermsOf } from "../question/topic-terms.ts";
import { contextOf } from "../quotes/sentence-context.ts";
import { proseOf, type Statement, statementsOf, statesSomething } from "../quotes/statements.ts";

const MAX_PASSAGES = 12;
const MAX_STEPS = 3;

/** A hop that the question needs: its first passage has words of the question that the later ones lack. */
export interface CandidateStep extends Hop {
  /** The sentence that contains the bridge, with the sentences that it depends on. */
  statements: Statement[];
}

/**
 * A passage that may hold the answer, alone or at the end of some steps. One passage may be a candidate in both ways.
 */
export interface PassageCandidate {
  hit: Hit;
  passage: Passage;
  /** In the order of the hops. */
  steps: CandidateStep[];
  /** The passage's statements that could be an answer. */
  statements: Statement[];
}

export function findPassageCandidates(retrieval: Retrieval, hits: readonly Hit[]): PassageCandidate[] {
  const { question } = retrieval;
  const { isNested, wants } = formOf(question.text);
  const hops = hopsOf(retrieval).filter((hop) => hop.bridge && !hop.from.unit.isTemplate);

  return hits
    .filter((hit) => hit.features && !hit.passage.unit.isTemplate)
    .slice(0, MAX_PASSAGES)
    .flatMap((hit) => {
      const { passage } = hit;
      // An unticked box says no to its own words, and answers nothing else.
      const statements = statementsOf(passage).filter(
        (each) => mayAnswer(each) && (!each.isUnticked || wants === "yes-or-no"),
      );
      if (statements.length === 0) return [];

      const steps = stepsTo(passage, hops, question);
      const isNeeded = steps.length > 0 && (isNested || coverageOf(question, termsOfSteps(steps)) < 1);
      return [[], ...(isNeeded ? [steps] : [])].map((way) => ({ hit, passage, steps: way, statements }));
    });
}

/** A property can answer only if the question asks for its key, or its value is prose. `tags: seed` never can. */
function mayAnswer(statement: Statement): boolean {
  if (statement.kind !== "property") return statesSomething(statement);

  const [, key = "", value = statement.text] = /^([\w-]+)::?(.*)$/.exec(statement.text) ?? [];
  const { words, places, unit } = statement.passage;
  const first = words.findIndex((word) => unit.start + word.start >= statement.start);
  const isAsked = key !== "" && places[first]! >= 0 && value.trim() !== "";
  return !/^(?:title|tags|categories|aliases)$/i.test(key) && (isAsked || value.trim().split(" ").length >= 8);
}

function stepsTo(passage: Passage, hops: readonly Hop[], question: Question): CandidateStep[] {
  const steps: CandidateStep[] = [];
  const held = new Set(passage.held);
  const topic = topicTermsOf(question);

  for (let at = passage; steps.length < MAX_STEPS; at = steps[0]!.from) {
    const gainOf = (step: CandidateStep) =>
      shareOf(
        question,
        topic.filter((place) => termsOfStep(step).has(place) && !held.has(place)),
      );
    const [step] = hops
      .filter(
        ({ from, to }) =>
          to.unit.document.id === at.unit.document.id &&
          (to === at || steps.length === 0) &&
          from.unit.document.id !== at.unit.document.id,
      )
      .filter(({ from }) => from !== passage && !steps.some((each) => each.from === from))
      .flatMap((hop) => stepOf({ ...hop, to: at }) ?? [])
      .filter((each) => gainOf(each) > 0)
      .sort((left, right) => gainOf(right) * right.bridge!.strongest - gainOf(left) * left.bridge!.strongest);
    if (!step) break;

    steps.unshift(step);
    for (const place of termsOfStep(step)) held.add(place);
  }
  return steps;
}

function stepOf(hop: Hop): CandidateStep | undefined {
  const around = statementsOf(hop.from);
  const span = hop.bridge!.span;

  // If the later passage names the earlier one, the bridge has no span in the earlier, so its best matching sentence is
  // used.
  const bridging = span
    ? around.find(({ end }) => end > hop.from.unit.start + span.start)
    : around.filter(statesSomething).sort((left, right) => right.terms.size - left.terms.size)[0];
  if (!bridging || !statesSomething(bridging)) return undefined;
  return {
    ...hop,
    statements: [...contextOf(bridging, around), bridging].sort((left, right) => left.start - right.start),
  };
}

const termsOfStep = ({ from, statements }: CandidateStep): Set<number> => termsIn(from, statements);

export const termsOfSteps = (steps: readonly CandidateStep[]): Set<number> =>
  new Set(steps.flatMap((step) => [...termsOfStep(step)]));

/** The question's terms that are in some statements of a passage, or in its title or headings. */
export function termsIn({ inTitle, inHeadings }: Passage, statements: readonly Statement[]): Set<number> {
  return new Set([...inTitle, ...inHeadings, ...statements.flatMap(({ terms }) => [...terms])]);
}

/** Like `termsIn`, plus the terms of the steps that lead to the passage. */
export function termsWithSteps({ passage, steps }: PassageCandidate, statements: readonly Statement[]): Set<number> {
  return new Set([...termsIn(passage, statements), ...termsOfSteps(steps)]);
}

/**
 * The text that a model is given for some statements of a candidate: first the steps, and each part under its title and
 * headings.
 */
export function textOf(
  { passage, steps }: Pick<PassageCandidate, "passage" | "steps">,
  statements: readonly Statement[],
): string {
  const parts = [...steps.map((step) => titled(step.from, step.statements)), titled(passage, statements)];
  return parts.join(" ");
}

function titled({ unit }: Passage, statements: readonly Statement[]): string {
  const prose = proseOf(statements);
  // A short memo's title is its first words, which need not be repeated.
  const isRepeated = (name: string) => name.split(" ").length > 3 && prose.startsWith(name.replace(/(?:…|\.{3})$/, ""));
  const path = [unit.title, ...unit.headings].filter((name) => name && !isRepeated(name)).join(" > ");
  return path ? `${path}: ${prose}` : prose;
}

/**
 * Finds the question's description of what this passage's subject leads to: "the director of X" for the passage about
 * X.
 */
export function describedFrom(question: Question, { unit }: Passage): Description | undefined {
  const anchors = question.anchors
    .filter((anchor) => unit.about.includes(anchor.name))
    .sort((left, right) => right.name.length - left.name.length);
  return anchors.map((anchor) => descriptionAround(question.text, anchor)).find(Boolean);
}

/** How much of the question the steps of a candidate add to its passage. */
export function gainOfSteps(question: Question, candidate: PassageCandidate): number {
  const { passage, statements } = candidate;
  return (
    coverageOf(question, termsWithSteps(candidate, statements)) - coverageOf(question, termsIn(passage, statements))
  );
}
