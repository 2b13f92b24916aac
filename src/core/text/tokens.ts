import type { Span } from "../model/document.ts";
import { withoutVowelMarks } from "./unicode.ts";

/** A word or a mark of a sentence. Unlike a `Word`, it keeps compounds whole and punctuation in place. */
export interface Token extends Span {
  /** The token as written. */
  text: string;
  /** The token in lower case, without optional vowel marks, and with one form each of apostrophe, quotation mark and dash. */
  word: string;
  isWord: boolean;
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const LETTERS = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}]){1,64}`;
const JOINT = String.raw`[-.&/_]|['’](?![sS]\b)|(?<=\d),(?=\d{3})`;

/** Emphasis and the brackets of links are not tokens, and nor is the `>` of a quoted line. */
const TOKEN = new RegExp(
  String.raw`(?<=[\p{L}\p{N}.*_\]])['’][sS]\b|(?<=s)['’](?=\s)|(${LETTERS}(?:(?:${JOINT})${LETTERS}){0,8}(?:\+\+|#(?!\w))?|[${UNSPACED}])|[^\s*_=[\]>]`,
  "gu",
);

export function tokensOf(text: string, offset = 0): Token[] {
  return Array.from(text.matchAll(TOKEN), ({ 0: written, 1: letters, index }) => ({
    start: offset + index,
    end: offset + index + written.length,
    text: written,
    word: letters ? withoutVowelMarks(written.normalize("NFC")).toLowerCase().replaceAll("’", "'") : markOf(written),
    isWord: letters !== undefined,
  }));
}

function markOf(written: string): string {
  if (/^['’][sS]$/.test(written)) return "'s";
  if (/[“”„«»]/.test(written)) return '"';
  return /[–—]/.test(written) ? "-" : written.replace("’", "'");
}

/** A set of the words in a list with white space between them, and of those in any other sets. */
export function wordSet(list: string, ...others: Iterable<string>[]): ReadonlySet<string> {
  return new Set([...(list.match(/\S+/g) ?? []), ...others.flatMap((words) => [...words])]);
}

/** A pattern that matches any of some patterns, from a list with a comma and white space between them. */
export function anyOf(list: string): string {
  return `(?:${list.trim().split(/,\s+/).join("|")})`;
}

/** A regular expression that finds any pattern of an `anyOf` list as whole words, in any letter case. */
export const wordPattern = (list: string): RegExp => new RegExp(`\\b${anyOf(list)}\\b`, "i");
