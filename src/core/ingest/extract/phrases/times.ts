/**
 * Reads when a sentence says that a fact held.
 *
 * A date belongs to the verb before it, and one that opens the sentence to the verbs that have none. A later clause
 * has its own date, which bounds the fact only after "until" or "since".
 *
 *   Acme, founded in 1999, signed CT-7.                 no period
 *   Dana reported to Tom until she left in May 2026.    ends in May 2026
 *   Dana no longer reports to Tom.                      has ended, on no known day
 */
import type { Span } from "../../../model/document.ts";
import type { Period } from "../../../model/graph/findings.ts";
import type { RelationType } from "../../../model/ontology/ontology.ts";
import { ADVERBS, CONJUNCTIONS, RELATIVES } from "../../../text/english/prose-words.ts";
import { isPast, isProgressive } from "../../../text/english/verb-forms.ts";
import { SUBJECT_PRONOUNS } from "../../../text/english/word-classes.ts";
import type { TimeWords } from "../../../text/time/periods.ts";
import type { Piece, Sentence } from "./pieces.ts";

/** Where a sentence states a fact. */
export interface Clause {
  first: Span;
  second: Span;
  /** The offset of the fact's verb. */
  verb: number;
  /** The offset of the next fact's verb, whose dates are not this fact's. */
  nextVerb?: number;
  /** The words say that the fact is over, as "left" and "no longer" do. */
  isEnding?: boolean;
}

const ENDING = /\b(?:no longer|used to|former(?:ly)?|(?:stopped|ceased) (?:to|\p{Ll}+ing)|left)\b/u;

/** The period of a fact between two names of a sentence, where no phrase shows which word is its verb. */
export function periodOfPair(relation: RelationType, sentence: Sentence, one: Span, other: Span): Period | undefined {
  const [first, second] = one.start <= other.start ? [one, other] : [other, one];
  const between = piecesIn(sentence, first.end, second.start);
  const verb = between.findLast(({ word }) => word === ",")?.end ?? first.end;
  const isEnding = relation.lasting && ENDING.test(wordsOf(piecesIn(sentence, verb, second.start)));
  return periodOfClause(relation, sentence, { first, second, verb, isEnding });
}

export function periodOfClause(relation: RelationType, sentence: Sentence, clause: Clause): Period | undefined {
  const times = timesOf(sentence, clause);
  const period = periodFor(relation, times);

  if (clause.isEnding) {
    // In "no longer, since May", the start of the time is the end of the fact.
    const [time] = times;
    const isRange = !time?.isPoint && period?.to !== undefined;
    return { ...(isRange ? period : { to: time?.period?.to ?? time?.period?.from }), hasEnded: true };
  }

  const later = boundInLaterClause(relation, sentence, clause);
  const whole = { from: period?.from ?? later?.from, to: later && !later.from ? later.to : period?.to };
  const isClosed = whole.to !== undefined || (later !== undefined && later.from === undefined);
  if (relation.lasting && isClosed && isInPastTense(sentence, clause)) return { ...whole, hasEnded: true };
  return whole.from === undefined && whole.to === undefined ? undefined : whole;
}

/** The period that a fact's own dates give it. */
export function periodFor({ lasting }: RelationType, times: readonly TimeWords[]): Period | undefined {
  const [first, second] = times;
  if (!first?.period) return undefined;

  const isEndedBySecond = second?.period && second.period.from === undefined;
  if (isEndedBySecond) return { from: first.period.from, to: second.period!.to };
  return lasting && first.isPoint ? { from: first.period.from } : first.period;
}

function timesOf(sentence: Sentence, { first, second, verb, nextVerb = Infinity }: Clause): TimeWords[] {
  const isBare = (start: number, time: Span) =>
    piecesIn(sentence, start, time.start).every(
      ({ word, isWord }) => !isWord || ADVERBS.has(word) || /^(?:has|had|was|and)$/.test(word),
    );

  const dated = sentence.times.filter((time) => time.period);
  const own = dated.filter((time) =>
    time.start < verb
      ? time.start >= first.end && isBare(first.end, time)
      : time.start < nextVerb && !piecesIn(sentence, second.end, time.start).some(opensAnotherClause),
  );
  return own.length > 0 ? own : dated.filter((time) => time.start < first.start && isBare(0, time));
}

function opensAnotherClause({ text, word }: Piece): boolean {
  const isSubordinator = CONJUNCTIONS.has(word) && !/^(?:and|or|as|und|oder|et)$/.test(word);
  return isSubordinator || RELATIVES.has(word) || SUBJECT_PRONOUNS.has(word) || isPast(text) || isProgressive(text);
}

/**
 * Reads "until she left in May 2026", "since she moved in 2019" and "and left in 2024". An end with no date gives an
 * empty period.
 */
function boundInLaterClause(relation: RelationType, sentence: Sentence, { second }: Clause): Period | undefined {
  const rest = piecesIn(sentence, second.end, sentence.end);
  const isLeaving = (at: number) =>
    relation.lasting &&
    rest[at]!.word === "left" &&
    /\b(?:and|but)(?: then| has| later)?$/.test(wordsOf(rest.slice(0, at))) &&
    !(rest[at + 1]?.isJoined && (rest[at + 1]!.isWord || rest[at + 1]!.nounPhrase));
  const at = rest.findIndex((piece, index) => piece.word === "till" || opensAnotherClause(piece) || isLeaving(index));
  if (at < 0 || !(isLeaving(at) || /^(?:until|till|since)$/.test(rest[at]!.word))) return undefined;

  const stop = rest.slice(at).find(({ word }) => /^(?:[,;:(]|and|but)$/.test(word) || RELATIVES.has(word));
  const { period } =
    sentence.times.find(
      ({ start, isPoint }) => isPoint && start > rest[at]!.start && start < (stop?.start ?? sentence.end),
    ) ?? {};
  if (rest[at]!.word === "since") return period && { from: period.from };
  return { to: period?.to };
}

function isInPastTense(sentence: Sentence, { first, second }: Clause): boolean {
  const words = piecesIn(sentence, first.end, second.start).map(({ word }) => word);
  const tensed = words.find((word) => /^(?:am|is|are|has|have|was|were|had)$/.test(word) || isPast(word));
  return tensed !== undefined && !/^(?:am|is|are|has|have)$/.test(tensed);
}

const piecesIn = ({ pieces }: Sentence, start: number, end: number): Piece[] =>
  pieces.filter((piece) => piece.start >= start && piece.end <= end);

const wordsOf = (pieces: readonly Piece[]): string => pieces.map(({ word }) => word).join(" ");
