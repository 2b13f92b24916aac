import {
  AUXILIARIES,
  DETERMINERS,
  OCCUPATIONS,
  PREPOSITIONS,
  RELATIVES,
  SAYING,
} from "../../../text/english/prose-words.ts";
import { joinPieces, type Piece } from "./pieces.ts";
import {
  backReferenceAt,
  type Filler,
  fillerAt,
  guessEndingAt,
  isAdverb,
  isPlain,
  MAX_WORDS_BETWEEN,
  type Slot,
  wordAt,
} from "./slots.ts";

const MAX_WORDS_ASIDE = 14;
const OPENING_MARKS: Record<string, string> = { ",": ",", ")": "(", "-": "-" };

/**
 * Finds the subjects of the verb after these tokens. The subject is not always the nearest name: "a rival of Acme
 * signed" has none, and in "Acme, a supplier of Globex, signed" it is Acme. `isReduced` is for "CT-7, signed by".
 */
export function subjectsBefore(pieces: readonly Piece[], slot: Slot, isReduced: boolean): Filler[] {
  let at = pieces.length - 1;
  while (isAdverb(pieces[at]) || /^(?:has|have|had|")$/.test(wordAt(pieces, at))) at--;

  const word = wordAt(pieces, at);
  if (word === "and" || word === "but") return isOneClause(pieces.slice(0, at)) ? subjectOf(pieces) : [];

  if (RELATIVES.has(word) || (isReduced && /^[,(:-]$/.test(word))) {
    at -= RELATIVES.has(word) && /^[,(]$/.test(wordAt(pieces, at - 1)) ? 2 : 1;
    if (wordAt(pieces, at) === ")") at = pieces.findLastIndex((piece, index) => index < at && piece.word === "(") - 1;
    return pieces[at]?.nounPhrase ? [{ ...fillerAt(pieces, at), seemsPersonal: word === "who" }] : [];
  }

  const opening = pieces.findLastIndex((piece, index) => index < at && piece.word === OPENING_MARKS[word]);
  if (opening < 0) return subjectsEndingAt(pieces, at, slot);
  if (at - opening > MAX_WORDS_ASIDE) return [];

  // An aside describes what is before it, or is itself the name: "our supplier, Acme, signed".
  const aside = pieces.slice(opening + 1, at);
  const isName =
    aside.length === 1 &&
    aside[0]!.nounPhrase &&
    slot.fits(aside[0]!.nounPhrase) &&
    !(
      pieces[opening - 1]?.nounPhrase &&
      slot.fits(pieces[opening - 1]!.nounPhrase!) &&
      !aside[0]!.nounPhrase.identifiers
    );
  if (isName)
    return isGoverned(pieces, opening) && !pieces[opening - 1]?.nounPhrase ? [] : [fillerAt(pieces, opening + 1)];

  const seemsPersonal = aside.some(
    (piece) =>
      piece.word === "who" ||
      piece.text
        .toLowerCase()
        .split(" ")
        .some((each) => OCCUPATIONS.has(each)),
  );
  return subjectsEndingAt(pieces, opening - 1, slot).map((filler) => ({
    ...filler,
    seemsPersonal: filler.seemsPersonal || seemsPersonal,
  }));
}

/** Finds what the noun after these tokens describes: Acme, in "Acme, a wholly owned subsidiary of". */
export function describedBefore(pieces: readonly Piece[]): Filler[] {
  const mark = pieces.findLastIndex((piece) => !piece.isWord);
  const words = pieces.slice(mark + 1);
  const isAside =
    /^[,(]$/.test(wordAt(pieces, mark)) &&
    words.length <= MAX_WORDS_BETWEEN &&
    words.every((piece, index) => isPlain(piece) || (index === 0 && /^(?:an?|the)$/.test(piece.word)));
  return isAside && pieces[mark - 1]?.nounPhrase && !isGoverned(pieces, mark - 1) ? [fillerAt(pieces, mark - 1)] : [];
}

function subjectsEndingAt(pieces: readonly Piece[], last: number, slot: Slot): Filler[] {
  const at = slot.typeWords.has(wordAt(pieces, last)) && pieces[last - 1]?.nounPhrase ? last - 1 : last;
  const list = pieces[at]?.nounPhrase ? listEndingAt(pieces, at) : [];
  // "I" and "we" are never objects, whatever stands before them.
  const isNominative = list.length === 1 && /^(?:i|we)$/i.test(pieces[at]!.text);
  if (isNominative && wordAt(pieces, at - 1) !== "or") return [fillerAt(pieces, at)];

  const governor = governorOf(pieces, list[0] ?? at + 1);

  if (governor >= 0) {
    // "INV-7 for 500 euros was issued", and "Dana Reed of Acme signed": the subject is further back.
    if (!pieces[governor - 1]?.nounPhrase || wordAt(pieces, governor) === "to") return [];
    const seemsPersonal = list.length > 0 && /^(?:of|from|at)$/.test(wordAt(pieces, governor));
    return subjectsEndingAt(pieces, governor - 1, slot).map((filler) => ({ ...filler, seemsPersonal }));
  }

  if (list.length === 0) return backReferenceAt(pieces, at, slot) ?? guessEndingAt(pieces, at);
  if (wordAt(pieces, list[0]! - 1) === "or" || (list.length === 1 && isObject(pieces, at, slot))) return [];

  // In "we met Acme and Globex signed", Acme belongs to the clause before.
  const opensClause =
    !isPlain(pieces[list[0]! - 1]) || slot.typeWords.has(wordAt(pieces, list[0]! - 1).replace(/s$/, ""));
  return (opensClause ? list : [at]).map((index) => ({
    ...fillerAt(pieces, index),
    seemsPersonal: OCCUPATIONS.has(wordAt(pieces, index - 1)),
  }));
}

/** Whether a name is the object of the verb before it: "the firm that acquired Acme signed". */
function isObject(pieces: readonly Piece[], at: number, slot: Slot): boolean {
  for (
    let before = at - 1;
    isPlain(pieces[before]) || (DETERMINERS.has(wordAt(pieces, before)) && wordAt(pieces, before) !== "that");
    before--
  ) {
    const word = wordAt(pieces, before);
    if (SAYING.has(word)) return false;

    const isVerbLike =
      /^\p{L}{2,}(?:ed|ing|[^su]s)$|^(?:bought|sold|won|paid|met|took|made|built|lost|left|beat)$/u.test(word) &&
      !DETERMINERS.has(word) &&
      !slot.typeWords.has(word.replace(/s$/, ""));
    const previous = pieces[before - 1];
    if (
      isVerbLike &&
      (previous?.nounPhrase ||
        isPlain(previous) ||
        RELATIVES.has(previous?.word ?? "") ||
        AUXILIARIES.has(previous?.word ?? ""))
    )
      return true;
  }
  return false;
}

/** The indexes of the items in "A, B and C", given the index of C. */
function listEndingAt(pieces: readonly Piece[], last: number): number[] {
  const list = [last];
  for (;;) {
    let at = list[0]! - 1;
    if (wordAt(pieces, at) === "the") at--;
    if (wordAt(pieces, at) !== (list.length === 1 ? "and" : ",")) return list;

    // "A, and B signed" is two clauses, and "A, B, and C" is a list.
    if (list.length === 1 && wordAt(pieces, at - 1) === "," && wordAt(pieces, at - 3) === ",") at--;
    if (!pieces[at - 1]?.nounPhrase) return list;

    // In "according to A, B and C signed" and "we paid INV-1 and INV-2 was paid", the first item belongs to the words
    // before it.
    const isSpokenFor =
      list.length > 1 ? isGoverned(pieces, at - 1) || isPlain(pieces[at - 2]) : hasSubject(pieces.slice(0, at - 1));
    if (isSpokenFor) return list;
    list.unshift(at - 1);
  }
}

/** Whether the last clause of these tokens already has a name or a pronoun with a verb after it. */
function hasSubject(pieces: readonly Piece[]): boolean {
  const clause = pieces.slice(
    pieces.findLastIndex((piece) => /^(?:[;:]|that|when|while|because)$/.test(piece.word)) + 1,
  );
  const isVerb = (piece: Piece | undefined) => isPlain(piece) || AUXILIARIES.has(piece?.word ?? "");
  return clause.some(
    (piece, index) =>
      (piece.nounPhrase || /^(?:i|we|you|he|she|they|it)$/.test(piece.word)) && isVerb(clause[index + 1]),
  );
}

/**
 * The index of the preposition whose object begins at `first`, or -1. A phrase that opens a clause ends before the
 * subject.
 */
function governorOf(pieces: readonly Piece[], first: number): number {
  let at = first - 1;
  while (
    first - at <= MAX_WORDS_BETWEEN &&
    (isPlain(pieces[at]) || DETERMINERS.has(wordAt(pieces, at)) || /^\p{Sc}$/u.test(wordAt(pieces, at)))
  ) {
    if (wordAt(pieces, at) === "that") return -1;
    at--;
  }

  const hasOwnObject =
    pieces.slice(at + 1, first).some(isPlain) && !pieces[at - 1]?.isWord && !pieces[at - 1]?.nounPhrase;
  return PREPOSITIONS.has(wordAt(pieces, at)) && !hasOwnObject ? at : -1;
}

function isGoverned(pieces: readonly Piece[], first: number): boolean {
  return governorOf(pieces, first) >= 0;
}

/** Whether nothing after the first subject could be the subject of another verb. */
function isOneClause(pieces: readonly Piece[]): boolean {
  const first = pieces.findIndex((piece) => piece.nounPhrase);
  const rest = pieces.slice(first + 1);
  return (
    first >= 0 && !hasSubject(rest) && !rest.some((piece) => RELATIVES.has(piece.word) || /^[;:]$/.test(piece.word))
  );
}

/** The noun phrase that a sentence opens with. */
function subjectOf(pieces: readonly Piece[]): Filler[] {
  const first = pieces.findIndex((piece) => piece.nounPhrase);
  const opening = pieces.slice(0, first);
  const lead = opening.slice(opening.findLastIndex((piece) => piece.word === ",") + 1);
  const mayLead = (piece: Piece) =>
    isAdverb(piece) || DETERMINERS.has(piece.word) || isPlain(piece) || piece.word === '"';

  if (first < 0 || lead.length > 3 || !lead.every(mayLead) || lead.filter(isPlain).length > 1) return [];
  return opening.some((piece) => AUXILIARIES.has(piece.word)) || wordAt(pieces, first + 1) === "'s"
    ? []
    : [fillerAt(pieces, first)];
}

/** What a sentence is about: the title that it opens with, as in "Fish in the Trap is a film", else the first thing that is sure to fit. */
export function topicOf(pieces: readonly Piece[], slot: Slot): Filler[] {
  const isBeforeVerb = (piece: Piece) =>
    AUXILIARIES.has(piece.word) ||
    /^[,("]$/.test(piece.word) ||
    (isPlain(piece) && !piece.nounPhrase && !/\p{Lu}|\d/u.test(piece.text));
  const end = pieces.findIndex(isBeforeVerb);
  const title = pieces.slice(0, end < 0 ? undefined : end);
  const [first, last] = [
    title.findIndex((piece) => piece.nounPhrase),
    title.findLastIndex((piece) => piece.nounPhrase),
  ];

  const isOneTitle =
    first >= 0 &&
    first < last &&
    first <= 1 &&
    !title.some(({ nounPhrase }) => nounPhrase?.link || slot.isSure(nounPhrase)) &&
    !PREPOSITIONS.has(wordAt(title, 0));
  if (isOneTitle) return [fillerAt([joinPieces(title.slice(first, last + 1))], 0)];

  const sure = pieces.findIndex(({ nounPhrase }) => slot.isSure(nounPhrase));
  const subject = subjectOf(pieces);
  return subject.length > 0 || sure < 0 ? subject : [fillerAt(pieces, sure)];
}
