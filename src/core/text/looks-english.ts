import { ENGLISH } from "./language.ts";

/** Stop words are about 40% of English prose. */
const MIN_STOP_WORD_SHARE = 0.08;
const MIN_WORDS_TO_TELL = 14;

/** A store whose language is English may hold notes in others. Their script or their lack of stop words shows that. */
export function looksEnglish(text: string): boolean {
  if (/(?!\p{sc=Latin}|\p{sc=Greek})\p{L}{2}/u.test(text)) return false;

  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const stopWords = words.filter((word) => ENGLISH.stopWords.has(word));
  return words.length < MIN_WORDS_TO_TELL || stopWords.length >= words.length * MIN_STOP_WORD_SHARE;
}
