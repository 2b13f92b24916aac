import { groupBy } from "../../../core/algorithms/groups.ts";
import { type Box, BoxIndex, grow } from "./geometry.ts";
import { contrastOf, type Glyph, type Shape, WHITE } from "./painting.ts";

/** In ems. An underline lies below the baseline, and a bar over a letter lies higher than this. */
const MIN_HEIGHT = 0.14;
const MAX_HEIGHT = 0.52;
const MAX_THICKNESS = 0.2;
/** A table's rule or a chart's grid line runs on past the words that it crosses, and a strike does not. */
const MAX_OVERHANG = 1;
const MIN_SHARE_OVER_TEXT = 0.6;

/** How far from a glyph's middle a line is looked for, in points. */
const REACH = 10;

/** Marks the glyphs that have a line drawn through them, and returns those lines. `y` grows down the page. */
export function markStruck(glyphs: readonly Glyph[], shapes: readonly Shape[], page: Box): Set<Shape> {
  const strikes = new Set<Shape>();
  const lines = shapes
    .filter(({ kind, width, height }) => (kind === "line" || kind === "fill") && height < 5 && width > 2 * height)
    .map((line) => ({ ...grow(line, 0, REACH), line }));
  if (lines.length === 0) return strikes;

  const index = new BoxIndex(page, lines);
  const crossings = glyphs.flatMap((glyph) =>
    index.at(glyph.middleX, glyph.middleY).flatMap(({ line }) => (crosses(line, glyph) ? [{ line, glyph }] : [])),
  );
  for (const [line, crossed] of groupBy(crossings, ({ line }) => line)) {
    const struck = crossed.map(({ glyph }) => glyph);
    if (!fits(line, struck)) continue;
    strikes.add(line);
    for (const glyph of struck) glyph.isStruck = true;
  }
  return strikes;
}

function crosses({ y, height, colour }: Shape, glyph: Glyph): boolean {
  const above = (glyph.y - y - height / 2) / glyph.size;
  const isSeen = colour === undefined || colour === glyph.colour || contrastOf(colour, WHITE) > 0.25;
  return above > MIN_HEIGHT && above < MAX_HEIGHT && height < MAX_THICKNESS * glyph.size && isSeen;
}

function fits(line: Shape, glyphs: readonly Glyph[]): boolean {
  const left = glyphs.reduce((least, { x }) => Math.min(least, x), Number.POSITIVE_INFINITY);
  const right = glyphs.reduce((most, { x, width }) => Math.max(most, x + width), 0);
  const overhang = Math.max(left - line.x, line.x + line.width - right) / glyphs[0]!.size;
  const covered = glyphs.reduce((sum, { width }) => sum + width, 0);
  return overhang < MAX_OVERHANG && covered > MIN_SHARE_OVER_TEXT * (right - left) && covered > line.width / 2;
}
