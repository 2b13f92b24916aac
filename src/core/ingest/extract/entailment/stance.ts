// The checker finds that "Acme will sign CT-7" entails "Acme signed CT-7", so code first decides what is asserted.

import { overlaps } from "../../../model/document.ts";
import type { Stance } from "../../../text/english/negation.ts";
import { NUMBER_WORDS } from "../../../text/english/numbers.ts";
import { isFunctionWord, RELATIVES } from "../../../text/english/prose-words.ts";
import { isPast } from "../../../text/english/verb-forms.ts";
import { SUBJECT_PRONOUNS } from "../../../text/english/word-classes.ts";
import { namesTimeAhead, withoutEndingWords } from "../phrases/aspect.ts";
import type { Piece } from "../phrases/pieces.ts";
import { type OwnWords, stanceOnFact } from "../phrases/stance.ts";
import { hasIndirectEnd } from "./indirect-ends.ts";
import type { Pair } from "./pair.ts";
import type { Mention } from "./things.ts";

/** In a message, "I" and "we" have become names, whose words are blank. */
const ANNOUNCEMENT = /^(?:i|we)? ?(?:'m|'re|am|are) (?:glad|pleased|happy|sorry|writing) to (?:say|confirm) that$/;

/** Whether a statement asserts what it says of a pair. A question or a condition anywhere in it asserts nothing. */
export function stanceOn(
  { statement, ends: [first, second], entry }: Pair,
  mentions: readonly Mention[],
  own: OwnWords,
): Stance {
  // A word of a name is no cue, but "Rumour" or "Proposed" is one even with a capital.
  const isInName = (piece: Piece) => mentions.some((mention) => mention.thing.isName && overlaps(mention, piece));
  const cues = withoutAnnouncement(withoutEndingWords(statement.words).pieces).map((piece, at, all) =>
    isInName(piece) || opensManner(all, at) ? { ...piece, word: "" } : piece,
  );
  const stanceOver = (pieces: readonly Piece[], start: number, end: number) =>
    stanceOnFact(pieces, [{ start, end, nounPhrase: {} }], own);
  if (stanceOver(cues, statement.start, statement.start) === "unasserted") return "unasserted";

  if (cues.some((_, at) => opensInvertedCondition(cues, at))) return "unasserted";
  if (entry?.isTentative) return "doubtful";

  // A row's other cells may say that it is only planned.
  if (statement.isRow) return stanceOver(cues, statement.start, statement.end) === "asserted" ? "asserted" : "doubtful";

  const opening = cues.findLastIndex((cue, at) => cue.end <= first.start && startsClause(cues, at));
  const closing = cues.findIndex((cue, at) => cue.start >= second.end && endsClause(cues, at));
  const clause = withoutPastLimit(cues.slice(opening + 1, closing < 0 ? undefined : closing), second);
  const stance = stanceOver(clause, first.start, clause.at(-1)?.end ?? second.end);
  if (stance !== "asserted") return stance;
  if (hasIndirectEnd(clause, [first, second], own)) return "doubtful";
  if (clause.some(({ word, end }) => word === "offered" && end <= second.start) && !own.verbs.has("offer"))
    return "doubtful";
  if (namesTimeAhead(clause) && !cues.some(({ word }) => isPast(word))) return "doubtful";

  const from = clause.findLastIndex(({ word, end }) => end <= first.start && /^[,:]$/.test(word));
  return clause.some((cue, at) => at > from && cue.end <= second.start && opensInfinitive(clause, at))
    ? "doubtful"
    : "asserted";
}

/** "I am glad to say that" asserts what follows, though "to say" is elsewhere a purpose. */
function withoutAnnouncement(pieces: readonly Piece[]): readonly Piece[] {
  const length = pieces.findIndex(({ word }) => word === "that") + 1;
  return ANNOUNCEMENT.test(
    pieces
      .slice(0, length)
      .map(({ word }) => word)
      .join(" "),
  )
    ? pieces.slice(length)
    : pieces;
}

/** "Done without charge by Dana" does not deny that Dana did it. */
const opensManner = (pieces: readonly Piece[], at: number): boolean =>
  pieces[at]!.word === "without" &&
  isPast(pieces[at - 1]?.word ?? "") &&
  /^(?:charge|delay|incident)$/.test(pieces[at + 1]?.word ?? "");

/** ", should it be needed" is a condition with no "if". */
const opensInvertedCondition = (cues: readonly Piece[], at: number): boolean =>
  cues[at]!.word === "should" && cues[at - 1]?.word === "," && SUBJECT_PRONOUNS.has(cues[at + 1]?.word ?? "");

/** In "Dana ran Acme until her retirement", what follows "until" ends the fact and casts no doubt on it. */
function withoutPastLimit(clause: Piece[], second: Mention): Piece[] {
  const limit = clause.findIndex(({ word, start }) => word === "until" && start >= second.end);
  return limit >= 0 && clause.slice(0, limit).some(({ word }) => isPast(word)) ? clause.slice(0, limit) : clause;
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
  return (
    cues[at]!.word === "to" &&
    isVerb &&
    !Object.hasOwn(NUMBER_WORDS, next.word) &&
    (next.word === "be" || !isFunctionWord(next.word))
  );
}
