// Symbol and Wingdings draw other shapes in the places of letters: an `m` in Symbol is μ, and a `þ` in Wingdings is a
// ticked box. Word stores such a character either at the letter's code, or 0xF000 above it.
import { codePoint } from "dingbat-to-unicode";
import type { Inline, Run } from "../content/content.ts";

const SYMBOL_FONT = /^(?:symbol|webdings|wingdings(?: [23])?)$/i;
const TICKED_BOXES = "☑☒⌧⮽🗵🗷🗹";
const EMPTY_BOXES = "☐□◻❏❐❑❒⬜🞎🞏🞐";
const BOX = new RegExp(`([${TICKED_BOXES}${EMPTY_BOXES}])[\uFE0E\uFE0F]?`, "u");

/** The characters that a font shows for some text. */
export function shownIn(font: string | undefined, text: string): string {
  if (!font || !SYMBOL_FONT.test(font)) return text;
  return text.replace(
    /[!-\xFF\uF020-\uF0FF]/g,
    (character) => codePoint(font, character.charCodeAt(0) & 0xff)?.string ?? character,
  );
}

/** A run, cut at each character that draws a check box. A struck box stays text, since it chooses nothing. */
export function withBoxes(run: Run): Inline[] {
  if (run.isStruck || !BOX.test(run.text)) return [run];
  return run.text
    .split(BOX)
    .map((text, index) => (index % 2 === 0 ? { ...run, text } : { isTicked: TICKED_BOXES.includes(text) }));
}

/** The box that a list's bullet draws. Shadowed squares are left out, since they are common as plain bullets. */
export function boxOfBullet(bullet: string): Inline[] {
  return BOX.test(bullet) && !/[❏❐❑❒]/.test(bullet) ? withBoxes({ text: bullet }) : [];
}
