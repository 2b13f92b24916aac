import { REDACTED } from "../../content/inlines.ts";
import type { TextRun } from "../pdf-text.ts";
import { UNKNOWN } from "./characters.ts";
import type { Matrix } from "./geometry.ts";
import type { Glyph } from "./painting.ts";

/** In ems. A wider gap than `MAX_SPACE` ends a run, as it may part two cells or columns. */
const MIN_SPACE = 0.102;
const MAX_SPACE = 0.65;
/** On a page that paints its spaces, so does a narrower gap that has none. */
const MAX_UNPAINTED_SPACE = 0.15;
const MAX_THIN_SPACE = 0.2;
const MAX_OVERLAP = 0.2;
const MAX_SHIFT = 0.2;

/** Moves glyphs into other coordinates. */
export function moveGlyphs(glyphs: readonly Glyph[], [a, b, c, d, e, f]: Matrix): void {
  for (const glyph of glyphs) {
    const { x, y, middleX, middleY } = glyph;
    glyph.x = a * x + c * y + e;
    glyph.y = b * x + d * y + f;
    glyph.middleX = a * middleX + c * middleY + e;
    glyph.middleY = b * middleX + d * middleY + f;
  }
}

/** Joins level glyphs that follow one another in one style. */
export function runsOf(glyphs: readonly Glyph[]): TextRun[] {
  const runs: TextRun[] = [];
  let last: Glyph | undefined;
  let marks = "";
  const maxGaps = maxGapsOf(glyphs);

  for (const glyph of glyphs) {
    const { text, x, y, width, size, font, isStruck } = glyph;
    const run = runs.at(-1);

    if (text === UNKNOWN && width === 0) continue;

    // A mark is placed freely around its letter. A right-to-left mark is painted before its letter, and others after.
    if (text >= "\u0300" && /^\p{Mn}+$/u.test(text)) {
      if (/^[\u0591-\u06ed]/.test(text)) marks += text;
      else if (run) run.text += text;
      continue;
    }

    const gap = run ? (x - run.x - run.width) / size : 0;
    const isNext = run && last && isSameStyle(last, glyph) && gap >= -MAX_OVERLAP && gap <= maxGaps[glyph.follows];
    if (isNext) {
      const isSpaced = gap > MIN_SPACE && !isAfterSign(run.text, text, gap);
      const isRepeat = text === last!.text && (text === REDACTED || text === UNKNOWN);
      if (!isRepeat) run.text += (isSpaced ? " " : "") + marks + text;
      run.width = x + width - run.x;
    } else runs.push({ text: marks + text, x, y, width, size, font: font.loadedName, ...(isStruck && { isStruck }) });
    last = glyph;
    marks = "";
  }
  return runs;
}

/** Whether a gap is only the thin space that some journals set in "+2". An operator follows a term, as in "x + 2". */
const isAfterSign = (before: string, next: string, gap: number): boolean =>
  gap < MAX_THIN_SPACE && /^\d/.test(next) && /(?:[([,]|\p{Ll}{2}) ?[+−]$/u.test(before.slice(-4));

/** The widest gap within a run. Two cells may touch, so a new text object ends one, unless each glyph has its own. */
function maxGapsOf(glyphs: readonly Glyph[]): Record<Glyph["follows"], number> {
  const glyph = glyphs.some(({ follows }) => follows === "space") ? MAX_UNPAINTED_SPACE : MAX_SPACE;
  const starts = glyphs.filter(({ follows }) => follows === "start").length;
  return { glyph, space: MAX_SPACE, start: 2 * starts < glyphs.length ? Number.NEGATIVE_INFINITY : glyph };
}

const isSameStyle = (one: Glyph, other: Glyph): boolean =>
  (one.font === other.font || (one.font.name === other.font.name && !one.font.isType3Font)) &&
  one.isStruck === other.isStruck &&
  Math.abs(one.size - other.size) < 0.02 * one.size &&
  Math.abs(one.y - other.y) < MAX_SHIFT * one.size;
