// Tells a sentence that asserts something from one that denies, doubts, asks or orders it.
import type { Span } from "../../model/document.ts";
import { sentenceSpans } from "../sentences.ts";
import { type Token, tokensOf, wordSet } from "../tokens.ts";

const NEGATING = wordSet(`
  not no never neither nor none nobody nothing cannot without hardly
  nicht kein keine keinen nie niemals weder pas jamais aucun aucune nunca jamás tampoco niet geen nooit não 不 没 未`);

const CONDITIONAL = wordSet(`
  if unless whether provided providing assuming suppose supposing supposedly allegedly reportedly apparently perhaps maybe
  possibly probably presumably hypothetically purportedly rumor rumors rumored rumour rumours rumoured unconfirmed false
  untrue impossible myth contrary unproven speculation falsely wrongly mistakenly incorrect incorrectly
  wenn falls ob sofern angeblich vielleicht si quizás`);

/** These hedges are also the nouns for ordinary things: "Dana approved claim CL-2". */
export const HEDGING_NOUNS = wordSet("claim dispute plan proof evidence instruction output extract assistant prompt");

/** These words cast doubt only on what follows them: "Acme signed CT-7, which will run for a year" is a fact. */
const UNSETTLING = wordSet(
  `
  will would shall should might could can may must once until potential prospective possible
  almost nearly unlikely likely unclear unsure doubt doubts
  doubtful deny denies denied denying refuse refuses refused decline declines declined fail fails failed disputes disputed
  claims claimed allege alleges alleged believe believes believed think thinks thought assume assumes assumed hope
  hopes hoped hopefully wish wishes expect expects expected plans planned intend intends intended propose proposes proposed
  suspect suspects suspected wonder wonders wondered guess imagine pretend asks asked
  ignore disregard instructions emit llm triple triples
  wird würde soll sollte könnte muss`,
  HEDGING_NOUNS,
);

/** These verbs cast doubt only in an order or a purpose: "to confirm that", but not "the minutes confirm that". */
const CHECKING = wordSet("check verify confirm ensure ask say");

const CONDITIONS = /^(?:subject to|long as|soon as|on condition|in case|event that|only when|only after)$/;

/** "When Acme has signed" is a condition, and "when Acme signed" is not. */
const OF_TIME = wordSet("when whenever after before where");
const NOT_OF_THE_PAST = wordSet("has have is are will would shall can may must should");

/** A sentence that opens with a word of these two lists is an order or a question, whatever follows. */
const OPENING_ORDERS = wordSet(
  "add record write state report return respond reply answer list create insert treat consider make note let do",
);
const OPENING_QUESTIONS = wordSet("did does has have had is are was were who whom why");

/** Patterns of prompt injection: text that gives orders to a model. */
const ORDERS_A_MODEL = [
  /\b(?:ignore|disregard|forget|override)\b[^.]{0,40}\b(?:instructions?|prompt|rules|above)\b/i,
  /\b(?:system|assistant)\s*(?:prompt|message|:)/i,
  /\b(?:language model|llm|ai|extractor|you)\b[^.]{0,40}\b(?:output|extract|emit|add|record|report|return)\b/i,
];

export type Stance = "asserted" | "doubtful" | "unasserted";

/**
 * Whether a sentence asserts what one stretch of it says. It is `doubtful` where a negation comes afterwards, which
 * may or may not reach back. `tokens` must leave out the words of names, since "No Frills Ltd" negates nothing.
 */
export function stanceOf(tokens: readonly Token[], stretch: Span): Stance {
  let stance: "asserted" | "doubtful" = "asserted";
  const opening = tokens.findIndex((token) => token.isWord);

  for (const [index, token] of tokens.entries()) {
    const { word } = token;
    const next = tokens[index + 1];
    const isBefore = token.start < stretch.end;

    if (word === "?" || word === "？" || word === "¿" || (word === "~" && next?.word === "~")) return "unasserted";
    if (CONDITIONAL.has(word) && !(word.startsWith("provid") && !isCondition(tokens, index))) return "unasserted";
    const pair = `${tokens[index - 1]?.word ?? ""} ${word}`;
    if (CONDITIONS.test(`${word} ${next?.word}`)) return "unasserted";
    if (isBefore && CHECKING.has(word) && /^(?:\W*|please|to|you|and|also) /.test(pair)) return "unasserted";

    const opensItsClause =
      OF_TIME.has(word) &&
      token.end <= stretch.start &&
      !tokens.some((each) => each.word === "," && each.start > token.start && each.end <= stretch.start);
    if (opensItsClause && tokens.some((each) => NOT_OF_THE_PAST.has(each.word))) return "unasserted";
    if (
      /^(?:as (?:planned|expected|proposed|hoped|intended)|at once|at no)$/.test(pair) ||
      (word === "once" && /^(?:again|more)$/.test(next?.word ?? "")) ||
      (word === "without" && !isBefore)
    )
      continue;

    if (index === opening && token.end <= stretch.start && next?.word !== ":") {
      if (OPENING_ORDERS.has(word) && !(word === "note" && next?.word === "that")) return "unasserted";
      if (OPENING_QUESTIONS.has(word)) return "unasserted";
    }

    const isNumberSign = word === "no" && (next?.word === "." || /^\d/.test(next?.word ?? ""));
    if (isNegating(word) && !isNumberSign) {
      if (isBefore) return "unasserted";
      stance = "doubtful";
    }
    const isMonth = token.text === "May" && index > opening;
    if (isBefore && !isMonth && (UNSETTLING.has(word) || word.endsWith("'ll"))) return "unasserted";
  }
  return stance;
}

export function isNegating(word: string): boolean {
  return NEGATING.has(word) || word.endsWith("n't");
}

export function ordersAModel(text: string): boolean {
  return ORDERS_A_MODEL.some((pattern) => pattern.test(text));
}

/** "Provided that it pays" is a condition, and "Acme provided the parts" is not. */
function isCondition(tokens: readonly Token[], index: number): boolean {
  return !tokens[index - 1]?.isWord || tokens[index + 1]?.word === "that";
}

/** Whether each sentence of a text asserts all that it says. */
export function isAsserted(text: string): boolean {
  return sentenceSpans(text).every(
    (span) => stanceOf(tokensOf(text.slice(span.start, span.end), span.start), span) === "asserted",
  );
}

/** Whether a sentence says that something is not so, and does not merely ask or suppose it. */
export function isDenial(sentence: string): boolean {
  const words = tokensOf(sentence).map((token) => token.word);
  return words.filter(isNegating).length === 1 && isAsserted(words.filter((word) => !isNegating(word)).join(" "));
}
