import type { Span } from "../../domain/document.ts";
import { overlaps } from "../../domain/document.ts";
import { shareOf } from "../../retrieve/passages.ts";
import type { Question } from "../../retrieve/question.ts";
import { bridgingSentence } from "../../retrieve/rerank.ts";
import { trimSpan } from "../../text/sentences.ts";
import type { Candidate } from "./direct-answers.ts";
import type { WeighedSentence } from "./sentences.ts";
import type { Support } from "./support.ts";

export const MOST_QUOTED_CHARACTERS = 1000;

/** Of the sentences this likely to hold the answer, this many are quoted. */
const LEAST_CHANCE = 0.1;
const MOST_LIKELY = 3;

/** A unit this likely to be needed is quoted even if none of its sentences stands out. */
const SURELY_NEEDED = 0.6;

/** Of the question, or for a unit that is quoted anyway, of what that unit holds of it. */
const LEAST_ADDED_SHARE = 0.2;

const PROPERTY = /^[a-z][\w-]*: [^\n]*$/;
const LONGEST_SEQUEL = 600;
const SHORT_ITEMS = /(?:^[ \t]*(?:[-*+]|\d+\.) [^#\n].{0,140}$\r?\n?(?:^[ \t]+[^\s*+-].{0,140}$\r?\n?)*){2,}/gm;

/** A span of a supporting unit's text. */
export interface Quote extends Span {
  support: Support;
}

/** The few sentences that settle the question, in the order of the hops. Neighbours are joined into one quote. */
export function chooseQuotes(
  question: Question,
  support: readonly Support[],
  sentences: readonly WeighedSentence[],
  answer: Candidate | undefined,
): Quote[] {
  let quotes: Quote[] = [];

  for (const sentence of wantedSentences(question, support, sentences, answer)) {
    const tries = [
      ...wholeList(sentence),
      withWhatItIntroduces(sentence),
      sentence,
      ...(quotes.length === 0 ? [clipped(sentence, answer)] : []),
    ];
    const grown = tries.map(({ start, end }) =>
      joined([...quotes, { start, end, support: sentence.support }], support),
    );
    quotes =
      grown.find((each) => each.reduce((sum, quote) => sum + quote.end - quote.start, 0) <= MOST_QUOTED_CHARACTERS) ??
      quotes;
  }
  return quotes;
}

/** The most needed first. */
function wantedSentences(
  question: Question,
  support: readonly Support[],
  all: readonly WeighedSentence[],
  answer: Candidate | undefined,
): Set<WeighedSentence> {
  // Where the answer is the very name that leads on, what it leads to is not needed.
  const isBeyondAnswer = ({ hop, chance }: Support) =>
    answer?.features.isBridge === 1 && hop?.from === answer.support.passage && chance < SURELY_NEEDED;
  const sentences = all.filter((sentence) => !isBeyondAnswer(sentence.support));

  const holdsAnswer = (sentence: WeighedSentence) => answer?.support === sentence.support && overlaps(answer, sentence);
  const wanted = new Set([
    ...sentences.filter(holdsAnswer),
    ...sentences.slice(0, MOST_LIKELY).filter((sentence, place) => place === 0 || sentence.chance >= LEAST_CHANCE),
  ]);
  const isQuoted = (unit: Support) => [...wanted].some((sentence) => sentence.support === unit);

  // From the last hop back, so that each unit that is quoted is led to by a sentence that is.
  for (const unit of support.toReversed()) {
    const best = sentences.find((sentence) => sentence.support === unit);
    if (best && !isQuoted(unit) && unit.chance >= SURELY_NEEDED) wanted.add(best);

    const bridge = isQuoted(unit) && unit.hop && bridgingSentence(unit.hop);
    const leading =
      bridge &&
      sentences.find((sentence) => sentence.support.passage === unit.hop!.from && sentence.start === bridge.start);
    if (leading) wanted.add(leading);
  }

  for (const sentence of sentences) {
    if (addsToQuestion(question, sentence, wanted)) wanted.add(sentence);
  }

  // A note's own property, such as its date, says nothing to the point beside a sentence that does.
  const speaks = (sentence: WeighedSentence) => sentence.terms.size > 0 || holdsAnswer(sentence);
  const isAside = (sentence: WeighedSentence) =>
    PROPERTY.test(sentence.support.passage.unit.text.slice(sentence.start, sentence.end)) &&
    !speaks(sentence) &&
    [...wanted].some((other) => other.support === sentence.support && speaks(other));
  return new Set([...wanted].filter((sentence) => !isAside(sentence)));
}

/** "I left it with Ingrid" needs the sentence that says what "it" is: one with words of the question that no other has. */
function addsToQuestion(question: Question, sentence: WeighedSentence, chosen: ReadonlySet<WeighedSentence>): boolean {
  const inTitles = new Set([...chosen].flatMap((other) => [...other.support.passage.inTitle]));
  const held = new Set([...chosen].flatMap((other) => [...other.terms]));
  const asked = [...question.terms.keys()].filter(
    (place) => !inTitles.has(place) && sentence.support.passage.held.includes(place),
  );

  const added = shareOf(
    question,
    asked.filter((place) => sentence.terms.has(place) && !held.has(place)),
  );
  const isOfQuotedUnit = [...chosen].some((other) => other.support === sentence.support);
  return added > 0 && added >= LEAST_ADDED_SHARE * (isOfQuotedUnit ? shareOf(question, asked) : 1);
}

/** Under a heading that the question asks for, such as "Ingredients", one short item of a list is not the answer. */
function wholeList(sentence: WeighedSentence): Span[] {
  const { unit, inHeadings, inTitle } = sentence.support.passage;
  const isAskedFor = [...inHeadings].some((place) => !inTitle.has(place));
  const saysMore = [...sentence.terms].some((place) => !inTitle.has(place) && !inHeadings.has(place));
  if (!isAskedFor || saysMore) return [];

  const lists = [...unit.text.matchAll(SHORT_ITEMS)].map((match) =>
    trimSpan(unit.text, match.index, match.index + match[0].length),
  );
  return lists.filter((list) => list.start <= sentence.start && sentence.end <= list.end);
}

/** A heading, or a sentence that ends in a colon, says nothing without the paragraph, list or code that follows. */
function withWhatItIntroduces(sentence: WeighedSentence): Span {
  const { text } = sentence.support.passage.unit;
  if (!sentence.features.isHeading && !/[:：]\**$/.test(text.slice(sentence.start, sentence.end))) return sentence;

  const sequel = /^\s*(?:(`{3,}|~{3,})[\s\S]*?\1|[\s\S]*?(?=\r?\n\s*\n|$))/.exec(text.slice(sentence.end))![0];
  const length =
    sequel.length <= LONGEST_SEQUEL ? sequel.length : Math.max(0, sequel.lastIndexOf("\n", LONGEST_SEQUEL));
  return trimSpan(text, sentence.start, sentence.end + length);
}

/** As much of an overlong sentence as may be quoted, around the answer, ending between words. */
function clipped(sentence: WeighedSentence, answer: Candidate | undefined): Span {
  const { words } = sentence.support.passage;
  const from =
    answer?.support === sentence.support
      ? Math.max(sentence.start, answer.start - MOST_QUOTED_CHARACTERS / 2)
      : sentence.start;
  const within = words.filter(
    (word) => word.start >= from && word.end <= Math.min(sentence.end, from + MOST_QUOTED_CHARACTERS),
  );
  return within.length > 0 ? { start: within[0]!.start, end: within.at(-1)!.end } : sentence;
}

function joined(quotes: readonly Quote[], order: readonly Support[]): Quote[] {
  const sorted = quotes.toSorted(
    (left, right) => order.indexOf(left.support) - order.indexOf(right.support) || left.start - right.start,
  );
  const result: Quote[] = [];

  for (const quote of sorted) {
    const last = result.at(-1);
    const touches =
      last?.support === quote.support && quote.support.passage.unit.text.slice(last.end, quote.start).trim() === "";
    if (touches) last.end = Math.max(last.end, quote.end);
    else result.push({ ...quote });
  }
  return result;
}
