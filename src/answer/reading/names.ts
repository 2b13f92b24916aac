/** The checks of who, or what, a quotation is about. */
import type { Question } from "../../retrieve/question.ts";
import { ENGLISH } from "../../text/language.ts";
import { nameOf } from "../../text/names.ts";
import { MONTH_PATTERN } from "../../text/periods.ts";
import { isCapitalised, type Word, wordsOf } from "../../text/words.ts";
import { topicOf } from "./asked.ts";
import { termsWithSteps, textOf } from "./candidates.ts";
import type { Quotation } from "./quotation.ts";
import { proseOf } from "./statements.ts";

/** A name in this many documents, and one passage in twenty, is taken as read in the rest, as a product's is in its manual. */
const SETTING = { minDocuments: 8, maxIdf: Math.log(20) };

const MONTH = new RegExp(`^${MONTH_PATTERN}$`);
const DETERMINER = /^(?:the|a|an|my|our|your|his|her|their|that|this)$/;

export const isMonth = (word: Word): boolean =>
  MONTH.test(word.folded) && (isCapitalised(word) || !/^ma[ry]/.test(word.folded));

/** The places of the terms that are names: capitalised, or owners as in "ingrid's boat" but not "my neighbour's boat". */
export function namesIn(question: Question): number[] {
  const { words, terms } = question;
  const stemsOf = (passes: (word: Word, place: number) => boolean) =>
    words.filter(passes).map(({ folded }) => ENGLISH.stem(folded));
  const isDescribed = (place: number) =>
    words.slice(Math.max(0, place - 2), place).some(({ folded }) => DETERMINER.test(folded));

  const owners = stemsOf(({ text }, place) => /['’]s$/.test(text) && !isDescribed(place));
  const others = stemsOf((word) => isMonth(word) || /^I['’]/.test(word.text));
  const isName = ({ term, isCapitalised }: Question["terms"][number]) =>
    (isCapitalised && !others.includes(term)) || owners.includes(term);
  return topicOf(question).filter((place) => isName(terms[place]!));
}

/** A name of the question is nowhere near the quote. An acronym may be spelt out there, or be anywhere in the document. */
export function lacksAName({ question, candidate, around, document }: Quotation): boolean {
  const held = new Set([
    ...termsWithSteps(candidate, around),
    ...candidate.passage.held,
    ...candidate.steps.flatMap(({ from }) => from.held),
  ]);
  const initials = initialsOf(textOf(candidate, around));

  const isMissing = (place: number) => {
    const { term, holders, idf } = question.terms[place]!;
    const written = question.words.find(({ folded }) => ENGLISH.stem(folded) === term)?.text ?? "";
    const acronym = /^\p{Lu}{2,}(?!\p{Ll}{2})/u.exec(written)?.[0];
    const isSpelt =
      acronym && (initials.includes(acronym) || new RegExp(`\\b${[...acronym].join("\\.?")}\\b`).test(document));
    return !held.has(place) && !isSpelt && (holders.documents < SETTING.minDocuments || idf > SETTING.maxIdf);
  };

  // Of "Ingrid Solberg", either word will do.
  const names = namesIn(question);
  const hasOtherPart = (place: number) =>
    [place - 1, place + 1].some((other) => names.includes(other) && held.has(other));
  return names.some((place) => isMissing(place) && !hasOtherPart(place));
}

/** The first letters of each run of capitalised words, with and without its small words: "Python for the Lab" gives PFTL and PL. */
export function initialsOf(text: string): string {
  const runs = text.match(/\p{Lu}\p{L}{1,30}(?: (?:\p{Ll}{1,3} ){0,2}\p{Lu}\p{L}{1,30}){1,6}/gu) ?? [];
  const lettersOf = (run: string) => run.replace(/(\S)\S* ?/gu, "$1");
  return runs.flatMap((run) => [lettersOf(run).toUpperCase(), lettersOf(run).replace(/\p{Ll}/gu, "")]).join(" ");
}

/** The question names someone who speaks here, and the sentence is another's that does not mention them. */
export function isAnotherSpeakers({ question, key, around }: Quotation): boolean {
  const asked = new Set(question.words.map(({ folded }) => folded));
  const isAsked = (name: string) =>
    nameOf(name)
      .split(" ")
      .some((word) => asked.has(word));
  const named = around.flatMap(({ speaker }) => (speaker && isAsked(speaker) ? nameOf(speaker).split(" ") : []));
  const block = around.filter(({ blockStart }) => blockStart === key.blockStart);
  return (
    key.speaker !== undefined &&
    named.length > 0 &&
    !wordsOf(proseOf(block)).some(({ folded }) => named.includes(folded))
  );
}

/** In Marek's note, "his phone number" is Marek's, though the note mentions the person who is asked about. */
export function isAnotherPersons({ question, candidate, key, around }: Quotation): boolean {
  const names = namesIn(question);
  const { inTitle, inHeadings, unit } = candidate.passage;
  const isOfPronoun = /\b(?:he|she|his|her)\b/i.test(key.text) && !names.some((place) => key.terms.has(place));
  if (names.length === 0 || !isOfPronoun || candidate.steps.length > 0) return false;

  // The nearest earlier sentence that opens with a name says who is meant. Failing that, a title that is a name does.
  const isAsked = (word: Word) => names.includes(question.places.get(ENGLISH.stem(word.folded)) ?? -1);
  const subject = around
    .slice(0, around.indexOf(key))
    .filter(({ kind }) => kind === "prose")
    .map(({ text }) => wordsOf(text).slice(0, 2))
    .findLast(([first, second]) => first && (isAsked(first) || (second && [first, second].every(isNameWord))));
  if (subject) return !subject.some(isAsked);

  const title = wordsOf(unit.title);
  return (
    title.length > 0 &&
    title.length <= 3 &&
    title.every(isNameWord) &&
    !names.some((place) => inTitle.has(place) || inHeadings.has(place))
  );
}

export const isNameWord = (word: Word): boolean => isCapitalised(word) && !ENGLISH.stopWords.has(word.folded);
