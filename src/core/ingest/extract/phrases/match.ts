/**
 * Finds relations in a sentence by the ontology's phrases, with no model.
 *
 * A phrase, such as "{from} signed {to}", is literal words around two slots. The matcher finds the literals among the
 * sentence's tokens, groups the words on each side into noun phrases, and fills each slot by a few rules of English
 * grammar (subjects.ts and objects.ts). A match that the sentence negates or only supposes is dropped.
 *
 *   Acme, a supplier of Globex, signed CT-7 and CT-8.
 *
 * "signed" is the literal. The search for its subject steps over the aside between the commas, and finds Acme and not
 * the nearer Globex. Its object is a list, so there are two matches: Acme signed CT-7, and Acme signed CT-8. "Acme
 * never signed CT-7" gives none.
 */
import type { Span } from "../../../model/document.ts";
import type { Ontology } from "../../../model/ontology/ontology.ts";
import { FORMS_OF_BE } from "../../../text/english/word-classes.ts";
import type { Gazetteer } from "../gazetteer.ts";
import { aspectOf, withoutEndingWords } from "./aspect.ts";
import { groupNames } from "./names.ts";
import { lastOf, objectsAfter } from "./objects.ts";
import { type Pattern, patternsOf, typeWordsOf } from "./patterns.ts";
import type { Piece, Sentence } from "./pieces.ts";
import { SentenceCache } from "./sentence-cache.ts";
import type { Filler } from "./slots.ts";
import { stanceOnFact } from "./stance.ts";
import { describedBefore, subjectsBefore, topicOf } from "./subjects.ts";
import { triggerTestOf } from "./triggers.ts";

/** One occurrence of a phrase, with its two slots in the order of the sentence. */
export interface Match extends Span {
  pattern: Pattern;
  first: Filler;
  second: Filler;
  isDoubtful: boolean;
  /** A lasting relation is `over` after "left" or "no longer", and `perhaps over` if "manages" became "managed". */
  aspect: "holds" | "over" | "perhaps over";
}

export class PhraseMatcher {
  /** A cheap test that rules out most sentences before they are tokenised. */
  readonly mayMatch: (text: string) => boolean;
  readonly #patterns: Pattern[];
  readonly #typeWords: Set<string>;

  constructor(ontology: Pick<Ontology, "entities" | "relations">, known: Gazetteer) {
    this.#typeWords = typeWordsOf(ontology.entities.keys());
    this.#patterns = patternsOf(ontology, known);

    this.mayMatch = triggerTestOf(this.#patterns);
  }

  groupNames(pieces: readonly Piece[]): Piece[] {
    return groupNames(pieces, this.#typeWords);
  }

  /** Finds every phrase that a sentence asserts. If `subject` is given, it fills the first slot of each. */
  match(sentence: Sentence, subject?: { type: string }): Match[] {
    const { pieces, endedAt } = withoutEndingWords(sentence.pieces);
    const words = new Set(pieces.flatMap(({ word, text }) => [word, text.toLowerCase()]));
    const isThere = (word: string) => words.has(word) || FORMS_OF_BE.has(word);
    const parts = new SentenceCache(pieces, this.#typeWords);

    return this.#patterns.flatMap((pattern) => {
      const { relation, isInverse, before, between, after } = pattern;
      if (!(between.every(isThere) && before.every(isThere) && after.every(isThere))) return [];
      if (subject && (before.length > 0 || !relation[isInverse ? "to" : "from"].includes(subject.type))) return [];

      return parts.placesOf(between.length > 0 ? between : after).flatMap(([start, end, places]) => {
        const stretch = { start: pieces[start]!.start, end: pieces[end - 1]!.end };
        const isEnded = endedAt.some((at) => at > (pieces[start - 1]?.start ?? -1) && at < stretch.end);
        if (isEnded && !relation.lasting) return [];

        const aspect = isEnded ? "over" : aspectOf(pattern, { pieces, times: sentence.times }, [start, end]);
        const firsts = subject
          ? [{ start: sentence.start, end: stretch.start, nounPhrase: {}, readings: [] }]
          : firstsOf(pattern, parts, start);
        const seconds = firsts.length > 0 ? secondsOf(pattern, parts, start, end) : [];
        const literals = places.map((at) => pieces[at]!);

        return pairsOf(firsts, seconds, words.has("respectively")).flatMap(([first, second]): Match[] => {
          // An ending of some other verb may be a negation of this one: "no longer says that Acme signed".
          const isAfterEnding = !isEnded && endedAt.some((at) => at < stretch.start);
          const stance = stanceOnFact(pieces, [first, second], pattern.ownWords, literals);
          if (stance === "unasserted" || isAfterEnding) return [];

          const isLoose = second.isDoubtful || (second.isIndirect && !pattern.slots[0].isSure(first.nounPhrase));
          const isDoubtful = stance === "doubtful" || aspect === "unsure" || isLoose === true;
          const settled = aspect !== "unsure" ? aspect : pattern.ending ? "over" : "holds";
          return [{ ...stretch, pattern, first, second, isDoubtful, aspect: settled }];
        });
      });
    });
  }
}

/** Pairs each subject with each object after it, or with its own object after "respectively". */
function pairsOf(firsts: readonly Filler[], seconds: readonly Filler[], isRespective: boolean): [Filler, Filler][] {
  const isPaired = isRespective && firsts.length > 1 && seconds.length > 1;
  return firsts.flatMap((first, index) =>
    (isPaired ? seconds.slice(index, index + 1) : seconds.filter((each) => each.start >= first.end)).map(
      (second): [Filler, Filler] => [first, second],
    ),
  );
}

function firstsOf({ before, slots: [slot], isDistant, reduced }: Pattern, parts: SentenceCache, end: number): Filler[] {
  if (before.length > 0) {
    const [, start = end] = parts.placesOf(before).findLast(([, after]) => after < end) ?? [];
    const named = parts.named(start, end);
    const { fillers, next } = objectsAfter(named, slot, true);
    return named.slice(next).every((piece) => piece.word === ")" || piece.word === '"') ? fillers : [];
  }

  const named = parts.named(0, end);
  const fillers = isDistant
    ? topicOf(named, slot)
    : reduced === "noun"
      ? describedBefore(named)
      : subjectsBefore(named, slot, reduced === "verb");
  return fillers.filter((filler) => slot.fits(filler.nounPhrase));
}

function secondsOf(
  { between, after, slots: [, slot] }: Pattern,
  parts: SentenceCache,
  start: number,
  end: number,
): Filler[] {
  if (between.length === 0) return lastOf(parts.named(0, start), slot);
  if (after.length === 0) return objectsAfter(parts.named(end, parts.length), slot, false).fillers;

  const [close = end] = parts.placesOf(after).find(([at]) => at > end) ?? [];
  const named = parts.named(end, close);
  const { fillers, next } = objectsAfter(named, slot, true);
  return next === named.length ? fillers : [];
}
