/**
 * Derives the other tenses and the other voice of a phrase.
 *
 *   {from} manages {to}   gives   managed, is managing, {to} is managed by {from}, {to} is being managed by {from}
 *   {from} signed {to}    gives   signs, {to} is signed by {from}
 *
 * A phrase in the past tense names an event, and gets no progressive: "is signing" says that it has not happened yet.
 */
import type { Phrase } from "../../../model/ontology/phrase.ts";
import { isFunctionWord } from "../../../text/english/prose-words.ts";
import {
  baseFormOf,
  participleOf,
  pastTenseOf,
  presentTenseOf,
  progressiveOf,
} from "../../../text/english/verb-forms.ts";
import { FORMS_OF_BE } from "../../../text/english/word-classes.ts";

export interface Inflection extends Phrase {
  /** The tense that the phrase was written in. */
  writtenIn: "present" | "past";
  form: "present" | "past" | "progressive" | "passive";
}

/** The forms of a phrase whose words between the slots open with a verb, or are a passive. Other phrases have none. */
export function inflectionsOf(phrase: Phrase): Inflection[] {
  const verb = phrase.isDistant || phrase.before.length > 0 ? undefined : verbOf(phrase);
  if (!verb) return [];

  const { base, rest, writtenIn, isPassive } = verb;
  const active = (form: Inflection["form"], ...words: string[]): Inflection => ({
    ...phrase,
    isInverse: phrase.isInverse !== isPassive,
    between: [...words, ...rest],
    writtenIn,
    form,
  });
  const passive = (...words: string[]): Inflection => ({
    ...phrase,
    isInverse: phrase.isInverse === isPassive,
    between: [...words, participleOf(base), ...rest, "by"],
    writtenIn,
    form: "passive",
  });

  const [isState, hasPassive] = [writtenIn === "present", phrase.after.length === 0 && rest.every(isParticle)];
  return [
    active("present", presentTenseOf(base)),
    active("past", pastTenseOf(base)),
    active("past", participleOf(base)),
    ...(isState ? [active("present", base), active("progressive", "is", progressiveOf(base))] : []),
    ...(hasPassive && base !== "have" ? [passive("is"), ...(isState ? [passive("is", "being")] : [])] : []),
  ];
}

function verbOf({ between, after }: Phrase) {
  const isPassive = FORMS_OF_BE.has(between[0] ?? "") && between.at(-1) === "by" && after.length === 0;
  const [word = "", ...rest] = isPassive ? between.slice(1, -1) : between;
  if (!/^[a-z]{3,}$/.test(word) || isFunctionWord(word)) return undefined;

  const base = baseFormOf(word);
  const isPresent = isPassive ? /^(?:is|are)$/.test(between[0]!) : word === presentTenseOf(base);
  const isVerb = isPassive ? word === participleOf(base) : isPresent || word === pastTenseOf(base);
  return isVerb
    ? { base, rest, isPassive, writtenIn: isPresent ? ("present" as const) : ("past" as const) }
    : undefined;
}

const isParticle = (word: string): boolean => isFunctionWord(word) || /^(?:out|up|down|back)$/.test(word);
