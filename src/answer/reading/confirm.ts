import { nameOf } from "../../text/names.ts";
import { topicOf } from "./asked.ts";
import { termsWithSteps, textOf } from "./candidates.ts";
import { contextOf } from "./context.ts";
import { massOf } from "./direct-answer.ts";
import { formOf } from "./question-form.ts";
import type { Quotation } from "./quotation.ts";
import type { RankedCandidate } from "./rank-candidates.ts";
import { overlaps } from "./read-in.ts";

const SURE_READING = { logit: 8, mass: 0.8 };

/** With no judge to confirm a paraphrase, the key sentence and what it leans on must have every word of the topic. */
export function isSpeltOut({
  question,
  candidate,
  key,
  around,
}: Pick<Quotation, "question" | "candidate" | "key" | "around">): boolean {
  const said = [key, ...contextOf(key, around)];
  const [held, text] = [termsWithSteps(candidate, said), textOf(candidate, said)];

  // Where words have no spaces between them, terms are characters and pairs of them, which overlap.
  const isHeld = (place: number) =>
    held.has(place) || (question.words.some(({ unspaced }) => unspaced) && text.includes(question.terms[place]!.term));
  return question.terms.length > 0 && topicOf(question).every(isHeld);
}

/**
 * What the chance that a quotation answers is fitted on. `ranked` is the candidates that were judged, the quoted one
 * first, and `judged` is the judge's score of the quotation by itself. Nothing here depends on the size of the store.
 */
export function describeEvidence(
  { question, candidate, spans }: Quotation,
  ranked: readonly RankedCandidate[],
  judged: number,
): Record<string, number> {
  const [span] = spans;
  const onward = ranked.flatMap(({ steps }) => steps).filter(({ from }) => from === candidate.passage);

  return {
    judged,
    judgedPassage: ranked[0]!.judged!,
    chance: ranked.reduce((sum, { passage, chance }) => sum + (passage === candidate.passage ? chance : 0), 0),
    isSurelyRead: span && span.logit > SURE_READING.logit && massOf(spans) > SURE_READING.mass ? 1 : 0,
    readsTheBridge: span && onward.some(({ bridge }) => overlaps(nameOf(bridge!.name), span.name)) ? 1 : 0,
    isOfState: formOf(question.text).isOfState ? 1 : 0,
  };
}
