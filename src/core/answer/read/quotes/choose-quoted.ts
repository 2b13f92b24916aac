import { overlaps, type Span } from "../../../model/document.ts";
import type { Question } from "../../../search/query/question.ts";
import { lengthOf, MAX_QUOTED_CHARACTERS } from "../../quote-limit.ts";
import { type PassageCandidate, termsWithSteps } from "../candidates/candidates.ts";
import { coversTopic } from "../confirm/by-words.ts";
import { topicTermsOf } from "../question/topic-terms.ts";
import { type AnswerSpan, massOf } from "../spans/direct-answer.ts";
import type { KeySentence } from "./key-sentences.ts";
import { codeAfter, contextOf, leansBack, sequelOf } from "./sentence-context.ts";
import type { Statement } from "./statements.ts";

/** A further sentence is quoted if it holds the answer with at least this probability. */
const MIN_CHANCE = 0.05;

const MIN_QUOTED_SPAN_MASS = 0.7;

/** A sentence this short between two quoted ones is quoted too, which reads better than a gap. */
const MAX_GAP_CHARACTERS = 200;

/**
 * Chooses the statements to quote, in document order. `keys` is the candidate's statements, likeliest first, and
 * `around` is all the statements of its excerpt.
 */
export function chooseQuoted(
  question: Question,
  candidate: PassageCandidate,
  keys: readonly KeySentence[],
  around: readonly Statement[],
  spans?: readonly AnswerSpan[],
): Statement[] {
  const room = MAX_QUOTED_CHARACTERS - lengthOf(candidate.steps.flatMap(({ statements }) => spansOf(statements)));
  const key = keys[0]!.statement;
  let quoted = [key];

  const add = (statements: readonly Statement[]) => {
    for (const statement of statements) {
      const grown = around.filter((each) => each === statement || quoted.includes(each));
      if (statement.kind === "blank" || statement.kind === "row" || statement.isUnticked) continue;
      if (lengthOf(spansOf(grown)) > room) return;
      quoted = grown;
    }
  };

  add(contextOf(key, around));
  add(sequelOf(key, around));
  add(codeAfter(key, around));

  // Without a reader, a sentence that has every topic term is taken to hold the answer.
  const isWhole = coversTopic({ question, candidate, key, around });
  if (isWhole && !spans) return quoted;

  for (const { statement, chance } of keys) {
    const held = termsWithSteps(candidate, quoted);
    const addsTerms = topicTermsOf(question).some((place) => statement.terms.has(place) && !held.has(place));
    if (chance >= MIN_CHANCE) add([statement, ...contextOf(statement, around), ...sequelOf(statement, around)]);
    else if (addsTerms && statement.blockStart === key.blockStart) add([statement]);
  }

  // The next sentence is added if the reader is unsure of the quote, or if it refers back and may complete the topic.
  const isSure =
    massOf(spans?.filter((span) => quoted.some((each) => overlaps(each, span))) ?? []) >= MIN_QUOTED_SPAN_MASS;
  for (const last of [key, quoted.at(-1)!]) {
    const next = around[around.indexOf(last) + 1];
    const goesOn =
      next?.kind === "prose" &&
      next.indent === last.indent &&
      (next.indent === undefined || next.blockStart === last.blockStart);
    if (goesOn && (!isSure || (last === key && !isWhole && leansBack(next)))) add([next]);
  }

  for (const [place, statement] of around.entries()) {
    const isGap = quoted.includes(around[place - 1]!) && quoted.includes(around[place + 1]!);
    if (isGap && statement.written.length <= MAX_GAP_CHARACTERS) add([statement]);
  }
  return quoted;
}

/** The spans of some statements in document order. Statements with only white space between them become one span. */
export function spansOf(statements: readonly Statement[]): Span[] {
  const spans: Span[] = [];
  for (const [place, { start, end, passage }] of statements.entries()) {
    const [last, { unit }] = [statements[place - 1], passage];
    const touches =
      last?.passage === passage && unit.text.slice(last.end - unit.start, start - unit.start).trim() === "";
    if (touches) spans.at(-1)!.end = end;
    else spans.push({ start, end });
  }
  return spans;
}

/** Clips an overlong statement at word boundaries, around `focus` or else around its first word of the question. */
export function clip(statement: Statement, length: number, focus?: Span): Span {
  if (statement.end - statement.start <= length) return statement;

  const { words, places, unit } = statement.passage;
  const own = words
    .map((word, index) => ({
      start: unit.start + word.start,
      end: unit.start + word.end,
      isAsked: places[index]! >= 0,
    }))
    .filter((word) => overlaps(word, statement));
  const centre =
    (focus && overlaps(focus, statement) ? focus : own.find(({ isAsked }) => isAsked))?.start ?? statement.start;
  const from = Math.max(statement.start, Math.min(centre - Math.floor(length / 2), statement.end - length));
  const within = own.filter(({ start, end }) => start >= from && end <= from + length);
  return { start: within[0]?.start ?? from, end: within.at(-1)?.end ?? from + length };
}
