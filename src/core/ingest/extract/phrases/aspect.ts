// Reads the words around a phrase's verb, which say whether the fact holds, is over, or is still to come.
import { isDateWord } from "../../../answer/structure/values.ts";
import { baseFormOf, isProgressive, presentTenseOf } from "../../../text/english/verb-forms.ts";
import type { Pattern } from "./patterns.ts";
import type { Piece, Sentence } from "./pieces.ts";
import { isAdverb, wordAt } from "./slots.ts";

const ENDING_WORDS = /^(?:no longer|used to|stopped|ceased|ceased to)$/;

/**
 * Takes "no longer", "used to" and "stopped" out of a sentence, so that the phrase after them matches. Returns the
 * offsets of the words that followed them. "Stopped supplying" is given an "is", and so matches "is supplying".
 */
export function withoutEndingWords(pieces: readonly Piece[]): { pieces: Piece[]; endedAt: number[] } {
  const result = { pieces: [] as Piece[], endedAt: [] as number[] };

  for (let at = 0; at < pieces.length; at++) {
    const { word } = pieces[at]!;
    const length = ENDING_WORDS.test(`${word} ${wordAt(pieces, at + 1)}`) ? 2 : ENDING_WORDS.test(word) ? 1 : 0;
    const next = pieces[at + length];
    // "Is used to track" is a purpose.
    const isPurpose = word === "used" && /^(?:is|are|am|was|were|be|been|,)$/.test(wordAt(pieces, at - 1));

    if (length === 0 || !next?.isWord || isPurpose || (length === 1 && !isProgressive(next.word))) {
      result.pieces.push(pieces[at]!);
      continue;
    }
    if (length === 1 || next.word === "be") result.pieces.push({ ...pieces[at]!, word: "is" });
    result.endedAt.push(next.start);
    at += next.word === "be" ? length : length - 1;
  }
  return result;
}

/** Whether some words name a time that, beside a present tense, is still to come: "tomorrow", "on Friday", "by June". */
export function namesTimeAhead(pieces: readonly Piece[]): boolean {
  return pieces.some(({ word }, at) => {
    const next = pieces[at + 1]?.text ?? "";
    if (word === "next" && /^(?:week|month|quarter|year)$/i.test(next)) return true;
    return word === "tomorrow" || (/^(?:next|on|by)$/.test(word) && /^\p{Lu}/u.test(next) && isDateWord(next));
  });
}

/** What the words around a match make of it. `start` is the index of the phrase's first word. */
export function aspectOf(
  pattern: Pattern,
  { pieces, times }: Pick<Sentence, "pieces" | "times">,
  [start, end]: readonly [number, number],
): "holds" | "over" | "perhaps over" | "unsure" {
  let first = start;
  while (isAdverb(pieces[first - 1]) || /^(?:has|have|had)$/.test(wordAt(pieces, first - 1))) first--;
  const words = pieces.slice(first, end).map(({ word }) => word);
  const isPerfect = words.includes("has") || words.includes("have");

  // With no time, "Dana left Acme" may be the end of a visit.
  if (pattern.ending) return pattern.ending === "listed" || isPerfect || times.length > 0 ? "over" : "unsure";

  const { lasting, phrases } = pattern.relation;
  const present = presentTenseOf(baseFormOf(pattern.between.find((word) => !/^(?:is|was)$/.test(word)) ?? ""));
  const isState = pattern.between[0] === "is" || phrases.some((phrase) => phrase.includes(`} ${present} `));
  if (lasting && isState && words.some((word) => /^(?:former|formerly|previously)$/.test(word))) return "over";

  // "Dana joins Acme on Monday" has not happened yet.
  const { writtenIn, form } = pattern.inflection ?? {};
  const isAhead = pieces.some(({ word }) => /^(?:next|soon)$/.test(word)) || namesTimeAhead(pieces);
  if (form === "progressive" && isAhead) return "unsure";
  if (writtenIn === "past" && form === "present" && (isAhead || times.length > 0)) return "unsure";

  const isPastTense = !isPerfect && (form === "past" || words.includes("was") || words.includes("were"));
  return lasting && writtenIn === "present" && isPastTense ? "perhaps over" : "holds";
}
