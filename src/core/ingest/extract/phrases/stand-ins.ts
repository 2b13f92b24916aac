// Replaces the words that stand for a name in one document: a mail's "I" and "we", and a contract's "the Supplier".
import { isFunctionWord, OPENERS } from "../../../text/english/prose-words.ts";
import { isCapitalised, type NounPhrase, type Piece } from "./pieces.ts";

export interface StandIns {
  /** Who "I" and "me" are. */
  writer?: NounPhrase;
  /** Who "we" and "us" are. */
  organisation?: NounPhrase;
}

/** `isQuoted` tells whether an offset lies in another person's words, whose "I" is not the writer. */
export function withStandIns(
  pieces: readonly Piece[],
  { writer, organisation }: StandIns,
  isQuoted: (offset: number) => boolean,
): Piece[] {
  return pieces.map((piece, index) => {
    const previous = pieces[index - 1];
    const isNumeral =
      piece.isJoined && isCapitalised(previous) && !isFunctionWord(previous!.word) && !OPENERS.has(previous!.word);
    const isWriter = piece.word === "me" || (piece.word === "i" && !isNumeral);
    const nounPhrase = isWriter ? writer : /^(?:[Ww]e|us)$/.test(piece.text) ? organisation : undefined;
    return nounPhrase && !isQuoted(piece.start) ? { ...piece, word: "", isWord: false, nounPhrase } : piece;
  });
}
