/**
 * Decides whether a sentence asserts a fact between two of its names.
 *
 * `stanceOf` looks for negations and hedges word by word, so the words that only look like them are blanked first:
 * those of names, nouns such as "claim", and the relation's own verb.
 *
 *   Dana approved claim CL-2.         asserted: "claim" is a noun
 *   Dana disputed CL-2.               asserted, if the relation is `disputed`
 *   Dana claims that CL-2 was paid.   not asserted
 */
import { overlaps, type Span } from "../../../model/document.ts";
import { type Ontology, type RelationType, spokenName } from "../../../model/ontology/ontology.ts";
import { looksPlural, singularsOf } from "../../../text/english/inflections.ts";
import { HEDGING_NOUNS, isNegating, type Stance, stanceOf } from "../../../text/english/negation.ts";
import { DETERMINERS, isFunctionWord, PREPOSITIONS } from "../../../text/english/prose-words.ts";
import { baseFormOf, isPast } from "../../../text/english/verb-forms.ts";
import { FORMS_OF_BE, SUBJECT_PRONOUNS } from "../../../text/english/word-classes.ts";
import { isCapitalised, type Piece } from "./pieces.ts";
import { type Filler, wordAt } from "./slots.ts";

/** The words that an ontology has a meaning for, which are therefore no hedges. */
export interface OwnWords {
  /** The words of its types and attributes. */
  nouns: ReadonlySet<string>;
  /** The base forms of the words of one relation's name and phrases. */
  verbs: ReadonlySet<string>;
}

type End = Span & Partial<Filler>;

export function ownWordsOf({ entities }: Pick<Ontology, "entities">, { name, phrases }: RelationType): OwnWords {
  const wordsIn = (texts: string[]) =>
    texts
      .flatMap((text) => spokenName(text).match(/\p{L}+/gu) ?? [])
      .filter((word) => !isFunctionWord(word) && !isNegating(word));
  const labels = [...entities.values()].flatMap((type) => [type.name, ...Object.keys(type.attributes)]);
  return { nouns: new Set(wordsIn(labels)), verbs: new Set(wordsIn([name, ...phrases]).map(baseFormOf)) };
}

/** The stance of a sentence on a fact between two `ends`. The `literals` are the words of a phrase that matched. */
export function stanceOnFact(
  pieces: readonly Piece[],
  ends: readonly End[],
  own: OwnWords,
  literals: readonly Span[] = [],
): Stance {
  const stretch = { start: Math.min(...ends.map(({ start }) => start)), end: Math.max(...ends.map(({ end }) => end)) };
  const cues = cuesOf(pieces, ends);

  const isOrdinary = (piece: Piece, at: number) => {
    if (literals.some((literal) => overlaps(literal, piece))) return true;
    if (!piece.isWord || piece.word === "" || opensClause(cues, at)) return false;

    const isWithin = overlaps(piece, stretch);
    if (isWithin && literals.length === 0 && own.verbs.has(baseFormOf(piece.word))) return true;

    const singulars = singularsOf(piece.word);
    const isOwn = singulars.some((word) => own.nouns.has(word));
    const mayBeNoun = isOwn || (singulars.some((word) => HEDGING_NOUNS.has(word)) && (isWithin || isAside(cues, at)));
    return mayBeNoun && standsAsNoun(cues, at, literals);
  };
  return stanceOf(
    cues.map((piece, at) => (isOrdinary(piece, at) ? { ...piece, word: "" } : piece)),
    stretch,
  );
}

/** The tokens with names blanked out, so that a word within a name is never taken for a negation or a hedge. */
export function cuesOf(pieces: readonly Piece[], ends: readonly End[]): Piece[] {
  const names = ends.filter(({ nounPhrase }) => !nounPhrase || nounPhrase.name !== undefined || nounPhrase.identifiers);
  return pieces.map((piece, index) => {
    const isInName =
      names.some((name) => overlaps(name, piece)) ||
      (isCapitalised(piece) &&
        pieces[index - 1]?.isWord &&
        /\p{Ll}/u.test(piece.text) &&
        !/^(?:not|never)$/.test(piece.word));
    return isInName || piece.nounPhrase ? { ...piece, word: "", isWord: true } : piece;
  });
}

/** Whether what follows a word is its content: "a plan to", "the claim is that", "Claim:", "the claim Acme signed". */
function opensClause(cues: readonly Piece[], at: number): boolean {
  const next = FORMS_OF_BE.has(wordAt(cues, at + 1)) ? at + 2 : at + 1;
  const word = wordAt(cues, next);
  const isLabel = word === ":" && cues[next + 1]?.nounPhrase?.identifiers !== undefined && !cues[next + 2]?.isWord;
  const isToName = word === "to" && cues[next + 1]?.word === "";
  const isBeforeSubject = !cues[at - 2]?.isWord && DETERMINERS.has(wordAt(cues, at - 1)) && isBareName(cues[at + 1]);
  return (/^(?:that|to|:)$/.test(word) && !isLabel && !isToName) || SUBJECT_PRONOUNS.has(word) || isBeforeSubject;
}

const isBareName = (piece: Piece | undefined): boolean =>
  piece?.word === "" && piece.nounPhrase?.identifiers === undefined;

/** Whether a noun before the fact leaves it alone: "Plan P-1 was approved", "After the dispute, Acme signed". */
function isAside(cues: readonly Piece[], at: number): boolean {
  const isOccasion = /^(?:after|before|despite|during|following)$/.test(wordAt(cues, at - 2));
  return cues[at + 1]?.nounPhrase?.identifiers !== undefined || (isOccasion && wordAt(cues, at + 1) === ",");
}

/** Whether the word before makes this one a noun: "the claim", "approved claims", but not "insurers claim". */
function standsAsNoun(cues: readonly Piece[], at: number, literals: readonly Span[]): boolean {
  const [previous, isPlural] = [cues[at - 1], looksPlural(cues[at]!.word)];
  if (!previous) return true;

  const { word } = previous;
  if (!previous.isWord) return word === "'s" || !(isPlural && /^[,)]$/.test(word));
  if (literals.some((literal) => overlaps(literal, previous)) || isPast(word)) return true;
  if (word !== "to" && word !== "that" && (DETERMINERS.has(word) || PREPOSITIONS.has(word))) return true;
  return !isPlural && word !== "" && !isFunctionWord(word) && !looksPlural(word);
}
