// The checker overlooks a noun that stands between a name and its verb, so code sends such a sentence to review.
import type { Span } from "../../../model/document.ts";
import { DETERMINERS, PREPOSITIONS } from "../../../text/english/prose-words.ts";
import { baseFormOf } from "../../../text/english/verb-forms.ts";
import { FORMS_OF_BE } from "../../../text/english/word-classes.ts";
import type { Piece } from "../phrases/pieces.ts";
import { isPlain, wordAt } from "../phrases/slots.ts";
import type { OwnWords } from "../phrases/stance.ts";
import { mayBePredicate } from "./name-shapes.ts";

/** Whether the sentence is about something that only belongs to one of two ends. */
export function hasIndirectEnd(pieces: readonly Piece[], [first, second]: readonly Span[], own: OwnWords): boolean {
  const before = pieces.filter(({ end }) => end <= first!.start);
  const between = pieces.filter(({ start, end }) => start >= first!.end && end <= second!.start);
  const isOtherNoun = (piece: Piece | undefined) =>
    isPlain(piece) && !own.nouns.has(piece!.word) && !own.verbs.has(baseFormOf(piece!.word));
  const isOwnVerb = (piece: Piece | undefined) => isPlain(piece) && own.verbs.has(baseFormOf(piece!.word));
  const isAction = (piece: Piece | undefined) => mayBePredicate(piece) && !FORMS_OF_BE.has(piece!.word);

  // "The sister of Dana works for Acme", and "Dana's sister works for Acme".
  const isOfSubject = before.at(-1)?.word === "of" && isOtherNoun(before.at(-2)) && isOwnVerb(between[0]);
  const isPossessor = wordAt(between, 0) === "'s" && isOtherNoun(between[1]) && isAction(between[2]);

  // "Acme signed an amendment to CT-7".
  const [verb, determiner, noun, preposition] = between.slice(-4);
  const isOfObject =
    isOwnVerb(verb) &&
    DETERMINERS.has(determiner?.word ?? "") &&
    isOtherNoun(noun) &&
    PREPOSITIONS.has(preposition?.word ?? "");
  return isOfSubject || isPossessor || isOfObject;
}
