// Replaces the words that stand for a name in one document: a mail's "I" and "we", and a contract's "the Supplier".
import { groupBy } from "../../../algorithms/groups.ts";
import { isFunctionWord, OPENERS } from "../../../text/english/prose-words.ts";
import { isCapitalised, type NounPhrase, type Piece } from "./pieces.ts";

export interface StandIns {
  /** Who "I" and "me" are. */
  writer?: NounPhrase;
  /** Who "we" and "us" are. */
  organisation?: NounPhrase;
  /** The names that each defined term stands for. */
  terms?: ReadonlyMap<string, readonly NounPhrase[]>;
}

const MAX_WORDS_IN_A_TERM = 4;

/** A term that is defined twice, as in a file of several contracts, stands for nothing. */
export function termsOf(definitions: readonly { term?: string; nounPhrases: NounPhrase[] }[]): StandIns["terms"] {
  const namesOf = ({ nounPhrases }: (typeof definitions)[number]) =>
    String(nounPhrases.map(({ name, identifiers }) => name ?? identifiers?.[0]?.value));
  const clear = [...groupBy(definitions, ({ term }) => term)].filter(
    ([term, all]) => term !== undefined && new Set(all.map(namesOf)).size === 1,
  );
  return new Map(clear.map(([term, [first]]) => [term!, first!.nounPhrases]));
}

/** `isQuoted` tells whether an offset lies in another person's words, whose "I" is not the writer. */
export function withStandIns(
  pieces: readonly Piece[],
  { writer, organisation, terms }: StandIns,
  isQuoted: (offset: number) => boolean,
): Piece[] {
  return (terms?.size ? withTerms(pieces, terms) : pieces).map((piece, index, all) => {
    const previous = all[index - 1];
    const isNumeral =
      piece.isJoined && isCapitalised(previous) && !isFunctionWord(previous!.word) && !OPENERS.has(previous!.word);
    const isWriter = piece.word === "me" || (piece.word === "i" && !isNumeral);
    const nounPhrase = isWriter ? writer : /^(?:[Ww]e|us)$/.test(piece.text) ? organisation : undefined;
    return nounPhrase && !isQuoted(piece.start) ? { ...piece, word: "", isWord: false, nounPhrase } : piece;
  });
}

/** "The Tenants" becomes their names with "and" between them, all at the term's own place. */
function withTerms(pieces: readonly Piece[], terms: NonNullable<StandIns["terms"]>): Piece[] {
  const result: Piece[] = [];

  for (let at = 0; at < pieces.length; at++) {
    const isInTerm = (piece: Piece) => isCapitalised(piece) && !isFunctionWord(piece.word);
    let end = at;
    while (end < pieces.length && isInTerm(pieces[end]!) && (end === at || pieces[end]!.isJoined)) end++;

    const run = pieces.slice(at, Math.max(end, at + 1));
    const term = run.length <= MAX_WORDS_IN_A_TERM ? run.map(({ text }) => text).join(" ") : "";
    const names = pieces[end]?.word === '"' || pieces[end]?.nounPhrase?.identifiers ? undefined : terms.get(term);
    at += run.length - 1;
    if (!names) {
      result.push(...run);
      continue;
    }

    if (/^(?:the|this)$/.test(result.at(-1)?.word ?? "")) result.pop();
    const place = { ...run[0]!, end: run.at(-1)!.end };
    for (const [index, nounPhrase] of names.entries()) {
      if (index > 0) result.push({ ...place, text: "and", word: "and" });
      result.push({ ...place, text: nounPhrase.name ?? term, word: "", isWord: false, nounPhrase });
    }
  }
  return result;
}
