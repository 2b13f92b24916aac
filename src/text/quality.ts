import type { QualityBand } from "../domain/document.ts";

/** Replacement characters, private-use glyphs from broken PDF fonts, and control codes other than white space. */
const UNREADABLE = /[\ufffd\p{Co}]|(?![\t\n\r\f])\p{Cc}/gu;

/** UTF-8 that was read as Windows-1252 and saved again: "Ã©" for "é", "â€™" for "’". */
const MISDECODED = /[ÃÂÐÑ][\u0080-\u00bf]|â€./g;

/** Base64 and the like. A URL or a path has dots, and so is not one. */
const ENCODED_DATA = /(?<![A-Za-z0-9+/=])[A-Za-z0-9+/=]{60,}/g;

const LETTER_OR_DIGIT = /[\p{L}\p{N}\p{M}]+/gu;

/** How much of a text reads as language. */
export function qualityOf(text: string): QualityBand | "garbled" {
  const length = text.length - lengthOf(/\s+/g, text);
  if (length === 0) return "garbled";

  const shareOf = (pattern: RegExp) => lengthOf(pattern, text) / length;
  const damage = shareOf(UNREADABLE) + shareOf(MISDECODED);
  const data = shareOf(ENCODED_DATA);
  const letters = shareOf(LETTER_OR_DIGIT);

  if (damage > 0.3 || data > 0.9) return "garbled";
  if (damage > 0.08 || data > 0.4 || letters < 0.35) return "low";
  if (damage > 0.005 || data > 0.1 || letters < 0.6) return "medium";
  return "high";
}

function lengthOf(pattern: RegExp, text: string): number {
  return text.length - text.replace(pattern, "").length;
}
