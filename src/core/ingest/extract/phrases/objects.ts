import { looksPlural } from "../../../text/english/inflections.ts";
import { AUXILIARIES, CONJUNCTIONS, PREPOSITIONS, RELATIVES } from "../../../text/english/prose-words.ts";
import type { Piece } from "./pieces.ts";
import {
  backReferenceAt,
  type Filler,
  fillerAt,
  guess,
  guessStarting,
  isAdverb,
  isBareName,
  isPlain,
  MAX_WORDS_BETWEEN,
  type Slot,
  wordAt,
} from "./slots.ts";

/** Finds the object, or list of objects, of the verb before these tokens. `next` is the index after the last object. */
export function objectsAfter(
  pieces: readonly Piece[],
  slot: Slot,
  isClosed: boolean,
): { fillers: Filler[]; next: number } {
  // Two verbs may share an object: "signed and returned CT-7".
  const first = firstObject(
    pieces,
    wordAt(pieces, 0) === "and" && /ed$/.test(wordAt(pieces, 1)) && pieces[2]?.nounPhrase?.identifiers ? 2 : 0,
    slot,
  );
  if (slot.isFreeText && !isClosed && !pieces[first]?.nounPhrase?.link) {
    const end = pieces.findIndex((piece) => /^[).;,#]$/.test(piece.word));
    return { fillers: guess([pieces.slice(0, end < 0 ? undefined : end)].filter((run) => run.length > 0)), next: 0 };
  }

  const matter = first < 0 && !isClosed ? matterOf(pieces, slot) : 0;
  if (matter > 0) {
    const { fillers, next } = objectsAfter(pieces.slice(matter), slot, false);
    return { fillers: fillers.map((filler) => ({ ...filler, isIndirect: true })), next: matter + next };
  }

  if (first < 0) {
    const referring = [0, 1]
      .map((at) =>
        isPlain(pieces[at + 1]) && !isAdverb(pieces[at + 1])
          ? undefined
          : backReferenceAt(pieces.slice(0, at + 1), at, slot),
      )
      .find(Boolean);
    return { fillers: isClosed ? [] : (referring ?? guessStarting(pieces)), next: 0 };
  }

  const list = [first];
  let whole = 1;
  for (let at = first + 1; /^(?:,|and)$/.test(wordAt(pieces, at)); at = list.at(-1)! + 1) {
    const joint = wordAt(pieces, at) === "," && wordAt(pieces, at + 1) === "and" ? at + 1 : at;
    const skipped = wordAt(pieces, joint + 1) === "the" || slot.typeWords.has(wordAt(pieces, joint + 1)) ? 1 : 0;
    const [item, after] = [
      pieces[joint + 1 + skipped],
      pieces.slice(joint + 2 + skipped).find((piece) => !isAdverb(piece)),
    ];

    // A name with a verb after it is the subject of the next clause.
    if (
      !item?.nounPhrase ||
      !slot.fits(item.nounPhrase) ||
      after?.nounPhrase ||
      isPlain(after) ||
      AUXILIARIES.has(after?.word ?? "") ||
      after?.word === "'s"
    )
      break;
    list.push(joint + 1 + skipped);
    if (wordAt(pieces, joint) === "and" || item.nounPhrase.identifiers) whole = list.length;
    if (wordAt(pieces, joint) === "and") break;
  }

  const next = list[whole - 1]! + 1;
  const after = pieces[first + 1];
  if (!isClosed && (/^(?:'s?|or)$/.test(after?.word ?? "") || wordAt(pieces, list.at(-1)! + 1) === "or"))
    return { fillers: [], next };

  const isDoubtful =
    !isClosed &&
    !(pieces[first]!.nounPhrase!.isListed && slot.isSure(pieces[first]!.nounPhrase)) &&
    isPlain(after) &&
    after!.isJoined &&
    !isAdverb(after) &&
    !slot.typeWords.has(after!.word) &&
    !/(?:ed|ing)$|^(?:last|next|worth)$/.test(after!.word);
  const seemsPersonal =
    /^(?:of|for|from)$/.test(after?.word ?? "") && pieces[first + 2]?.nounPhrase?.name !== undefined;
  return {
    fillers: list.slice(0, whole).map((index) => ({ ...fillerAt(pieces, index), isDoubtful, seemsPersonal })),
    next,
  };
}

/**
 * The index of the identifier in "work on AG/2", or 0. The noun must have no article and no plural, since "an amendment
 * to CT-7" and "comments on CT-7" are things of their own.
 */
function matterOf(pieces: readonly Piece[], slot: Slot): number {
  const at = pieces.findIndex((piece) => !isPlain(piece));
  const isMass =
    at > 0 && at <= 2 && pieces.slice(0, at).every(({ text }) => /^\p{Ll}+$/u.test(text) && !looksPlural(text));
  if (!isMass || !/^(?:on|under)$/.test(wordAt(pieces, at))) return 0;

  const object = firstObject(pieces, at + 1, slot);
  return slot.isSure(pieces[object]?.nounPhrase) ? at + 1 : 0;
}

/**
 * Finds the first object. A few words may precede it, as in "the new contract CT-7", unless they begin another phrase.
 */
function firstObject(pieces: readonly Piece[], from: number, slot: Slot): number {
  for (let at = from; at < pieces.length && at - from <= MAX_WORDS_BETWEEN + 1; at++) {
    const { nounPhrase, word, isWord } = pieces[at]!;

    if (nounPhrase) {
      // In "the Dutch freight firm Polder", the first capital only describes the name.
      const named = pieces.findIndex(
        (piece, index) =>
          index > at && !(isPlain(piece) && !isAdverb(piece) && !/(?:[^s]s|ed|said|told)$/.test(piece.word)),
      );
      const isDescription =
        !slot.isSure(nounPhrase) &&
        isBareName(nounPhrase) &&
        named > at + 1 &&
        named - at <= MAX_WORDS_BETWEEN &&
        pieces[named]!.nounPhrase &&
        pieces[named]!.isJoined;
      if (isDescription && slot.fits(pieces[named]!.nounPhrase!)) return named;

      // A name may only describe an identifier: "Globex's contract CT-7".
      const later = slot.isSure(nounPhrase) || wordAt(pieces, at + 1) === "," ? -1 : firstObject(pieces, at + 1, slot);
      return later >= 0 &&
        slot.isSure(pieces[later]!.nounPhrase) &&
        (!nounPhrase.identifiers || !pieces[later]!.nounPhrase!.identifiers)
        ? later
        : slot.fits(nounPhrase)
          ? at
          : -1;
    }

    const isParticiple =
      /.{3}(?:ing|ed)$/.test(word) &&
      at > from &&
      isPlain(pieces[at - 1]) &&
      !/^(?:numbered|called|named|titled)$/.test(word);
    const introduces =
      /^(?:[(:"#.]|'s)$/.test(word) ||
      (word === "," && isPlain(pieces[at - 1]) && !pieces[at + 2]?.isWord && pieces[at + 1]?.nounPhrase?.identifiers);
    const parts = [PREPOSITIONS, CONJUNCTIONS, RELATIVES, AUXILIARIES].some((words) => words.has(word));
    if (isWord ? parts || isParticiple : !introduces) return -1;
  }
  return -1;
}

/** The noun phrase at the end of the tokens, for a phrase such as "a {to} film". */
export function lastOf(pieces: readonly Piece[], slot: Slot): Filler[] {
  const { nounPhrase } = pieces.at(-1) ?? {};
  return nounPhrase && slot.fits(nounPhrase) ? [fillerAt(pieces, pieces.length - 1)] : [];
}
