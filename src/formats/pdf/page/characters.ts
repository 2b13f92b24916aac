// A font need not say which character a glyph is. PDF.js then gives the glyph's code as if it were a character.
import { groupBy } from "../../../core/algorithms/groups.ts";
import { RIGHT_TO_LEFT } from "../bidi.ts";
import type { Glyph } from "./painting.ts";

export const UNKNOWN = "\ufffd";

const NO_CHARACTER = /[\p{Cc}\p{Co}\p{Cs}\ufffd]/u;
const PRESENTATION_FORMS = /[\u00b5\u037e\u2126\u2f00-\u2fd5\ufb00-\ufdff\ufe70-\ufefc]/g;

/** The pieces that tall brackets and arrows are built from. */
const BRACKET_PIECE = /^[\uf8e5-\uf8fe]$/;
const TEX_BRACKET_FONT = /CMEX|LMMathExtension|txex|pxex|MTEX|LINE10|LCIRCLE/i;

/** Word's bullets and boxes, which are private characters of the fonts Symbol and Wingdings. */
const SYMBOLS: Record<string, string> = { "\uf0b7": "•", "\uf02d": "–" };
const WINGDINGS: Record<string, string> = {
  "\uf0a7": "▪",
  "\uf06e": "▪",
  "\uf06c": "•",
  "\uf0d8": "•",
  "\uf076": "•",
  "\uf0e0": "→",
  "\uf0fc": "✓",
  "\uf0fb": "✗",
  "\uf06f": "☐",
  "\uf071": "☐",
  "\uf0a8": "☐",
  "\uf0fd": "☒",
  "\uf0fe": "☑",
};

/** The ligatures of TeX's bitmap fonts, in its two encodings. */
const TEX_LIGATURES = ["ff", "fi", "fl", "ffi", "ffl"];
const TEX_LIGATURE_STARTS = [11, 27];

/** If this share of a font's glyphs are no characters, those that look like letters do so by chance. */
const MIN_SHARE_OF_UNKNOWN_FONT = 0.08;

/** Gives each glyph its plain characters, or `UNKNOWN`. Glyphs that only draw or format are dropped. */
export function withPlainCharacters(glyphs: readonly Glyph[]): Glyph[] {
  for (const ofFont of groupBy(glyphs, ({ font }) => font.loadedName).values()) {
    const isUnknown = isUnknownFont(ofFont);
    // A letter always has a width, so one without is a mark whose code looks like a letter's.
    const hasWidths = ofFont.some(({ width, text, code }) => width > 0 && text.charCodeAt(0) !== code);
    for (const glyph of ofFont)
      if (isUnknown || (hasWidths && glyph.width === 0 && isLetterCode(glyph))) glyph.text = UNKNOWN;
      else if (/[^ -~]/.test(glyph.text)) glyph.text = charactersOf(glyph);
  }
  return glyphs.filter(({ text }) => text !== "");
}

const isLetterCode = ({ text, code }: Glyph): boolean => text.charCodeAt(0) === code && /^[a-z\d]$/i.test(text);

function isUnknownFont(glyphs: readonly Glyph[]): boolean {
  if (glyphs.some(({ text, code }) => text.charCodeAt(0) !== code)) return false;
  const strange = glyphs.filter((glyph) => /\p{Cc}/u.test(glyph.text) && charactersOf(glyph) === UNKNOWN);
  return strange.length >= Math.max(2, glyphs.length * MIN_SHARE_OF_UNKNOWN_FONT);
}

function charactersOf({ text, code, font }: Glyph): string {
  if (/^[\p{Zs}\t\n\r]+$/u.test(text)) return "";
  if (NO_CHARACTER.test(text)) {
    if (BRACKET_PIECE.test(text) || TEX_BRACKET_FONT.test(font.name ?? "")) return "";
    const ligature = font.isType3Font && TEX_LIGATURE_STARTS.map((start) => TEX_LIGATURES[code - start]).find(Boolean);
    return ligature || (/wingdings(?! ?-?[23])/i.test(font.name ?? "") ? WINGDINGS : SYMBOLS)[text] || UNKNOWN;
  }

  const plain = text
    .replace(PRESENTATION_FORMS, (form) => form.normalize("NFKC").trim())
    .replace(/(?!\u00ad)\p{Cf}/gu, "");
  // Runs hold their characters from left to right, and so must a ligature of right-to-left letters.
  return RIGHT_TO_LEFT.test(plain) ? [...plain].reverse().join("") : plain;
}
