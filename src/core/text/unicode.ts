// The rules by which two spellings of a word compare equal, where Unicode's normal forms alone would be wrong.

/**
 * The vowel points and cantillation of Hebrew, and the vowel marks, hamza and tatweel of Arabic, which writers usually
 * leave out. A hamza that is written on a letter becomes one of these marks when the letter is decomposed.
 */
const VOWEL_MARKS =
  /[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e4\u06e7\u06e8\u06ea-\u06ed\u08d3-\u08ff]|\u0640/g;
const HEBREW_OR_ARABIC = /[\u0591-\u06ff\ufb1d-\ufb4f]/;

/** The accents of Latin, Greek and Cyrillic, and variation selectors. In Indic scripts, Thai and kana, a mark is a letter. */
const ACCENTS = /[\u0300-\u036f\ufe00-\ufe0f]/g;

/** Superscripts, subscripts, fractions and circled numbers, all of which NFKC turns into plain digits. */
const SMALL_NUMBER = /\p{No}/u;

/**
 * The place where such a number must be kept apart: beside a digit (`250¹`, `1½`), or as a footnote's mark after a
 * word. `m²` and `H₂O` stay whole.
 */
const SMALL_NUMBER_EDGE = /(?<=\p{Nd})(?=\p{No})|(?<=\p{No})(?=\p{Nd})|(?<=\p{L}{3})(?=[¹²³⁰⁴-⁹])/gu;

/** Removes the optional marks of Hebrew and Arabic, and changes nothing else. */
export function withoutVowelMarks(text: string): string {
  if (!HEBREW_OR_ARABIC.test(text)) return text;
  return text.normalize("NFD").replace(VOWEL_MARKS, "").replaceAll("ٱ", "ا").normalize("NFC");
}

/** Lower case without accents or vowel marks, and with ligatures and wide letters in their plain forms. */
export function withoutAccents(text: string): string {
  return withoutVowelMarks(plainForms(text).normalize("NFD").toLowerCase().replace(ACCENTS, "").normalize("NFC"));
}

/** NFKC, except that `250¹` becomes `250^1`, and never `2501`. */
export function plainForms(text: string): string {
  return splitAtSmallNumbers(text).join("^").normalize("NFKC");
}

/** Splits `250¹` into `250` and `¹`. */
export function splitAtSmallNumbers(text: string): string[] {
  return SMALL_NUMBER.test(text) ? text.split(SMALL_NUMBER_EDGE) : [text];
}

/** A name as it is typed (composed) and as macOS may store it (decomposed). */
export function unicodeSpellings(name: string): string[] {
  return [...new Set([name, name.normalize("NFC"), name.normalize("NFD")])];
}
