// Tells names from other capitalised words, by their shape and their place in a sentence.
import type { Span } from "../../../model/document.ts";
import { LEGAL_FORMS } from "../../../text/english/legal-forms.ts";
import { AUXILIARIES, COMMON_SUBJECTS, INSTITUTIONS, OCCUPATIONS } from "../../../text/english/prose-words.ts";
import { isPast } from "../../../text/english/verb-forms.ts";
import { isDateLike } from "../../../text/time/periods.ts";
import type { Piece } from "../phrases/pieces.ts";
import { isAdverb, wordAt } from "../phrases/slots.ts";

/** Whether a word in lower case is in the dictionary. */
export type IsWord = (word: string) => boolean;

export function canBeName(name: string): boolean {
  const word = name.toLowerCase();
  const isCommon = [COMMON_SUBJECTS, LEGAL_FORMS, OCCUPATIONS].some((words) => words.has(word));
  return /\p{L}{2}/u.test(name) && !/^(?:i|we|it|he|she)['’]/.test(word) && !isCommon && !isDateLike(name);
}

/** "Head of Platform" names Platform, and "Ownership of Flagpole" names Flagpole if it opens its sentence. */
export function withoutLeadingNoun(name: string, isOpening: boolean, isWord: IsWord): string {
  const [, first = "", rest] = /^(\p{L}+) of (?:the )?(.+)$/u.exec(name) ?? [];
  const noun = first.toLowerCase();
  return rest && (OCCUPATIONS.has(noun) || (isOpening && isWord(noun) && !INSTITUTIONS.has(noun))) ? rest : name;
}

/** Whether a piece has a capital only because it opens its sentence, or follows a label. */
export function opensSentence(pieces: readonly Piece[], at: number): boolean {
  return pieces.slice(0, at).every(({ isWord, nounPhrase, word }) => !nounPhrase && (!isWord || /^\d+$/.test(word)));
}

/** Whether a piece may begin the predicate of the word before: "Flagpole was", but not "Spoke to" or "Good news,". */
export function mayBePredicate(piece: Piece | undefined): boolean {
  const word = piece?.word ?? "";
  return AUXILIARIES.has(word) || isPast(word) || isAdverb(piece) || /^(?:and|\p{Ll}{2,}[^s]s)$/u.test(word);
}

/** A name after "in" or "at" is likely a place, even if it sounds like a person's. */
export function followsPlaceWord(pieces: readonly Piece[], { start }: Span): boolean {
  const at = pieces.findIndex((piece) => piece.start === start);
  return at > 0 && /^(?:in|into|at)$/.test(wordAt(pieces, at - (wordAt(pieces, at - 1) === "the" ? 2 : 1)));
}

/** An address or a numbered part, such as "8 Tanners Wharf" or "Schedule 1", makes no entity of its own. */
export const isNumbered = (name: string): boolean => /^\d+ | \d+$/.test(name);
