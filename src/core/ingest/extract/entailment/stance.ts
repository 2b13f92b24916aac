// The checker finds that "Acme will sign CT-7" entails "Acme signed CT-7", so code first decides what is asserted.

import { overlaps } from "../../../model/document.ts";
import type { Stance } from "../../../text/english/negation.ts";
import { isFunctionWord, RELATIVES } from "../../../text/english/prose-words.ts";
import { isPast } from "../../../text/english/verb-forms.ts";
import { namesTimeAhead, withoutEndingWords } from "../phrases/aspect.ts";
import type { Piece } from "../phrases/pieces.ts";
import { type OwnWords, stanceOnFact } from "../phrases/stance.ts";
import { hasIndirectEnd } from "./indirect-ends.ts";
import type { Pair } from "./pair.ts";
import type { Mention } from "./things.ts";

/** Whether a statement asserts what it says of a pair. A question or a condition anywhere in it asserts nothing. */
export function stanceOn(
  { statement, ends: [first, second] }: Pair,
  mentions: readonly Mention[],
  own: OwnWords,
): Stance {
  // A word of a name is no cue, but "Rumour" or "Proposed" is one even with a capital.
  const isInName = (piece: Piece) => mentions.some((mention) => mention.thing.isName && overlaps(mention, piece));
  const cues = withoutEndingWords(statement.words).pieces.map((piece) =>
    isInName(piece) ? { ...piece, word: "" } : piece,
  );
  const stanceOver = (pieces: readonly Piece[], start: number, end: number) =>
    stanceOnFact(pieces, [{ start, end, nounPhrase: {} }], own);
  if (stanceOver(cues, statement.start, statement.start) === "unasserted") return "unasserted";

  // A row's other cells may say that it is only planned.
  if (statement.isRow) return stanceOver(cues, statement.start, statement.end) === "asserted" ? "asserted" : "doubtful";

  const opening = cues.findLastIndex((cue, at) => cue.end <= first.start && startsClause(cues, at));
  const closing = cues.findIndex((cue, at) => cue.start >= second.end && endsClause(cues, at));
  const clause = cues.slice(opening + 1, closing < 0 ? undefined : closing);
  const stance = stanceOver(clause, first.start, clause.at(-1)?.end ?? second.end);
  if (stance !== "asserted") return stance;
  if (hasIndirectEnd(clause, [first, second], own)) return "doubtful";
  if (namesTimeAhead(clause) && !cues.some(({ word }) => isPast(word))) return "doubtful";

  const from = clause.findLastIndex(({ word, end }) => end <= first.start && /^[,:]$/.test(word));
  return clause.some((cue, at) => at > from && cue.end <= second.start && opensInfinitive(clause, at))
    ? "doubtful"
    : "asserted";
}

/** A denial or a hedge does not reach past a semicolon, or past "but" or "so" after a comma. */
const startsClause = (cues: readonly Piece[], at: number): boolean =>
  cues[at]!.word === ";" || (/^(?:but|so)$/.test(cues[at]!.word) && cues[at - 1]?.word === ",");

/** The verb may follow both ends, as in "CT-7, which Acme will sign", so the clause runs on to the next joint. */
const endsClause = (cues: readonly Piece[], at: number): boolean =>
  /^(?:[,;:(]|and|but|so|because|for)$/.test(cues[at]!.word) || RELATIVES.has(cues[at]!.word);

/** What somebody is going, has agreed or wants "to do" may not have happened. */
function opensInfinitive(cues: readonly Piece[], at: number): boolean {
  const next = cues[at + 1];
  const isVerb = next?.isWord === true && /^\p{Ll}+$/u.test(next.word) && !/(?:[^s]s|ing)$/.test(next.word);
  return cues[at]!.word === "to" && isVerb && (next.word === "be" || !isFunctionWord(next.word));
}
