import type { Span } from "../model/document.ts";
import { foldTechnicalTerm, technicalTermAt } from "./technical-terms.ts";
import { splitAtSmallNumbers, withoutAccents } from "./unicode.ts";

export interface Word extends Span {
  /** The word as written. */
  text: string;
  /** The word in lower case, without accents, optional vowel marks, apostrophes, underscores or a possessive ending. */
  folded: string;
  /** The word is one character of a script that puts no spaces between its words. */
  unspaced: boolean;
}

const UNSPACED_SCRIPTS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}ー`;
const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS}]`, "u");
const UNSPACED_PIECE = new RegExp(`[${UNSPACED_SCRIPTS}]|[^${UNSPACED_SCRIPTS}]+`, "gu");
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:(?:_+|['’])[\p{L}\p{N}][\p{L}\p{N}\p{M}]*){0,12}/gu;
const PLAIN = /^[A-Za-z0-9]+$/;

/** The classes of ASCII characters, as bit flags. A character of class `OTHER` may join two parts of a word. */
const [GAP, SMALL, CAPITAL, OTHER] = [0, 1, 2, 4];
const PLAIN_KINDS = SMALL | CAPITAL;
const KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (PLAIN.test(character)) return /[A-Z]/.test(character) ? CAPITAL : SMALL;
  return "_'".includes(character) ? OTHER : GAP;
});

const [DOT, PLUS, HASH, SHARP] = [...".+#♯"].map((character) => character.charCodeAt(0));

/** Whether a character may be part of a technical term. */
const mayJoin = (code: number): boolean => code === DOT || code === PLUS || code === HASH || code === SHARP;

/** French and Italian articles that lean on the next word: l'été, dell'arte. */
const ELISION = /^(?:[cdjlmnst]|qu|dell|nell|all|un)['’](?=[aeiouh]\p{L})/u;

/** Letters that Unicode does not take apart into a base and an accent. */
const WHOLE_LETTERS: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  ı: "i",
  ς: "σ",
};

/** A longer word is data, such as a hash, and its start is enough to find it. */
const MAX_WORD_LENGTH = 64;

/** The words of a text, in order. An identifier such as `max_retry_count` is one word, as are `2.4.10` and `C++`. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  const push = (written: string, start: number, unspaced: boolean) => {
    const folded = fold(written);
    if (folded) words.push({ start, end: start + written.length, text: written, folded, unspaced });
  };

  /** Adds the technical term at an index, if there is one, and returns its end. */
  const pushTechnical = (start: number): number | undefined => {
    const written = technicalTermAt(text, start);
    if (!written) return undefined;

    const end = start + written.length;
    words.push({ start, end, text: written, folded: foldTechnicalTerm(written), unspaced: false });
    return end;
  };

  for (let start = 0; start < text.length; ) {
    let end = start;
    let kinds = 0;
    let next = GAP;
    for (; end < text.length; end++) {
      next = kindAt(text, end);
      if (!(next & PLAIN_KINDS)) break;
      kinds |= next;
    }

    const technicalEnd = mayJoin(text.charCodeAt(end)) ? pushTechnical(start) : undefined;
    if (technicalEnd) {
      start = technicalEnd;
      continue;
    }

    // Most words are plain ASCII, and slicing them is much faster than running the pattern.
    if ((end === text.length || next === GAP) && end - start <= MAX_WORD_LENGTH) {
      if (end > start) {
        const written = text.slice(start, end);
        words.push({
          start,
          end,
          text: written,
          folded: kinds & CAPITAL ? written.toLowerCase() : written,
          unspaced: false,
        });
      }
      start = end > start && text.charCodeAt(end) === DOT ? end : end + 1;
      continue;
    }

    WORD.lastIndex = start;
    const match = WORD.exec(text);
    if (!match) break;

    start = match.index + match[0].length;
    let from = match.index;
    for (const piece of piecesOf(match[0])) {
      const pieceEnd = mayJoin(text.charCodeAt(from + piece.length)) ? pushTechnical(from) : undefined;
      if (pieceEnd) start = pieceEnd;
      else push(piece, from, UNSPACED.test(piece));
      from += piece.length;
    }
  }

  return words;
}

/** The words in a run of letters and digits: each character of an unspaced script is one, and so is a superscript. */
function piecesOf(run: string): string[] {
  return UNSPACED.test(run) ? run.match(UNSPACED_PIECE)!.flatMap(splitAtSmallNumbers) : splitAtSmallNumbers(run);
}

/** Whether a character is an ASCII letter or digit. */
export const isPlain = (text: string, index: number): boolean => (kindAt(text, index) & PLAIN_KINDS) !== 0;

function kindAt(text: string, index: number): number {
  const code = text.charCodeAt(index);
  return code < KINDS.length ? KINDS[code]! : OTHER;
}

/** The form in which two spellings of a word compare equal. */
export function fold(word: string): string {
  if (word.length <= MAX_WORD_LENGTH && PLAIN.test(word)) return word.toLowerCase();

  // A caret or a fraction's slash stays between digits, so that `250¹` is not `2501`, nor `½` `12`.
  const folded = withoutAccents(word.slice(0, MAX_WORD_LENGTH * 4))
    .replace(/['’]s$/, "")
    .replace(ELISION, "")
    .replace(/(?!(?<=\d\[?)[\^⁄]\d)[^\p{L}\p{N}\p{M}]/gu, "")
    .replace(/[ßæœøłđðıς]/g, (letter) => WHOLE_LETTERS[letter]!);

  return folded.length > MAX_WORD_LENGTH ? [...folded].slice(0, MAX_WORD_LENGTH).join("") : folded;
}

export function isCapitalised(word: Word): boolean {
  const code = word.text.charCodeAt(0);
  return code < 0x80 ? code >= 0x41 && code <= 0x5a : /^\p{Lu}/u.test(word.text);
}
