import { ENGLISH } from "../../../text/language.ts";
import { isTechnicalTerm } from "../../../text/technical-terms.ts";
import { type Word, wordsOf } from "../../../text/words.ts";
import { textOf } from "../candidates/candidates.ts";
import { formOf } from "../question/question-form.ts";
import type { Quotation } from "../quotes/quotation.ts";
import { proseOf, type Statement } from "../quotes/statements.ts";
import { lacksTheKind } from "./answer-kind.ts";
import { isMonth, isNameWord, lacksAName } from "./names.ts";
import { hasAnotherObject, isAnotherRow, isOfAnotherThing } from "./other-things.ts";
import { isAnotherPersons, isAnotherSpeakers, isARelatives, isNotMine, isOfNoOne } from "./people.ts";

/** A number after one of these words, or after a name, identifies one thing in a series. */
const NUMBERED = /^(?:version|release|edition|issue|ticket|number|no|chapter|section|room|step|phase|level|week|part)$/;

/** The rule-based checks. Each returns true if the quotation fails, and no model's score can override a failure. */
const CHECKS = {
  "plain-table": ({ key }) => isOfAPlainTable(key),
  "other-row": isAnotherRow,
  "other-thing": isOfAnotherThing,
  "other-object": hasAnotherObject,
  "only-asks": onlyAsks,
  "says-no-more": saysNoMore,
  "other-code": lacksACode,
  "other-month": isOfAnotherMonth,
  "other-name": lacksAName,
  "other-speaker": isAnotherSpeakers,
  "other-person": isAnotherPersons,
  "a-relative": isARelatives,
  "not-mine": isNotMine,
  "no-one": isOfNoOne,
  "other-kind": lacksTheKind,
} satisfies Record<string, (quotation: Quotation) => boolean>;

export type CheckName = keyof typeof CHECKS;

export function failedChecks(quotation: Quotation): CheckName[] {
  return (Object.keys(CHECKS) as CheckName[]).filter((name) => CHECKS[name](quotation));
}

export function isOfAPlainTable({ passage: { unit } }: Statement): boolean {
  return /\.(?:[ct]sv|xls[xm]|ods)$/i.test(unit.document.uri);
}

/** Whether the quotation is all questions, or the reader's best span lies in a question. */
function onlyAsks({ quoted, spans: [best] }: Quotation): boolean {
  const asking = quoted.filter(({ text }) => /[?？]$/.test(text));
  return (
    asking.length === quoted.length ||
    (best !== undefined && asking.some(({ start, end }) => start <= best.start && best.start < end))
  );
}

/** Whether the quotation only repeats the question's words, as an agenda line does. */
function saysNoMore({ question, quoted }: Quotation): boolean {
  if (["yes-or-no", "topic"].includes(formOf(question.text).wants)) return false;
  const asked = new Set(question.words.map(({ folded }) => ENGLISH.stem(folded)));
  const isEmpty = (word: Word) => ENGLISH.stopWords.has(word.folded) && !/^(?:May|Will)$/.test(word.text);
  return wordsOf(proseOf(quoted)).every((word) => asked.has(ENGLISH.stem(word.folded)) || isEmpty(word));
}

/**
 * Whether the quotation lacks a version, a year or a code of the question. These have no paraphrase: 2.10.4 is not
 * 2.4.10, and C is not C++.
 */
function lacksACode({ question, candidate, quoted }: Quotation): boolean {
  const { unit } = candidate.passage;
  const places = [unit, ...candidate.steps.map(({ from }) => from.unit)].map(({ document }) => document.key);
  const said = wordsOf(`${textOf(candidate, quoted)} ${places.join(" ")}`).map(({ folded }) => folded);

  const isSaid = ({ folded }: Word) =>
    said.some(
      (each) =>
        each.replace(/^(?:v|0+)(?=\d)/, "") === folded ||
        each === folded ||
        (/\d$/.test(folded) && each.startsWith(`${folded}.`)) ||
        (/^\p{L}+\d+$/u.test(folded) && each.endsWith(folded)),
    );
  return question.words.some((word, place) => isCode(word, place, question.words) && !isSaid(word));
}

function isCode({ text, folded }: Word, place: number, words: readonly Word[]): boolean {
  if (isTechnicalTerm(folded) || /^(?:19|20)\d\d$|^\p{L}+\d/u.test(folded)) return true;
  if (place === 0) return false;

  const before = words[place - 1]!;
  const isOfSeries = NUMBERED.test(before.folded) || (place > 1 && isNameWord(before) && !isMonth(before));
  return /^[B-HJ-Z]$/.test(text) || (/^\d+$/.test(text) && isOfSeries);
}

/** Whether the question names a month and the quotation names only other months. */
function isOfAnotherMonth({ question, candidate, quoted }: Quotation): boolean {
  const monthsOf = (words: readonly Word[]) => words.filter(isMonth).map(({ folded }) => folded.slice(0, 3));
  const [asked, said] = [monthsOf(question.words.slice(1)), monthsOf(wordsOf(textOf(candidate, quoted)))];
  const isDated = /\d{4}-\d\d/.test(candidate.passage.unit.document.key);
  return asked.length > 0 && said.length > 0 && !isDated && !asked.some((month) => said.includes(month));
}
