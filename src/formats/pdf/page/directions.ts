// Sorts a page's glyphs into its body, its watermarks, and the other text that does not run with the body.
import { groupBy } from "../../../core/algorithms/groups.ts";
import { textOfRow } from "../rows.ts";
import { type Box, contains, grow } from "./geometry.ts";
import { contrastOf, type Glyph, WHITE } from "./painting.ts";
import { moveGlyphs, runsOf } from "./runs.ts";

export interface Directions {
  /** How many quarter turns make the body level. */
  turns: number;
  body: Glyph[];
  sideways: string;
  watermarks: string[];
}

const QUARTER = Math.PI / 2;
/** A scan's lines may slant by this many quarter turns. */
const MAX_SKEW = 0.12;

/** In multiples of the page's usual type size. */
const MIN_DIAGONAL_WATERMARK_SIZE = 1.8;
const MIN_LEVEL_WATERMARK_SIZE = 2.5;
/** In points. Type this large is a watermark's even on a page that has little else. */
const HUGE = 48;
const MAX_PALE_CONTRAST = 0.42;

const turnsOf = ({ angle }: Glyph): number => (Math.round(angle / QUARTER) + 4) % 4;
const isDiagonal = ({ angle }: Glyph): boolean => Math.abs(angle / QUARTER - Math.round(angle / QUARTER)) > MAX_SKEW;

export function sortByDirection(glyphs: readonly Glyph[], view: Box): Directions {
  const isWatermark = watermarkTest(glyphs, view);
  const marks = new Set(glyphs.filter(isWatermark));
  const rest = glyphs.filter((glyph) => !marks.has(glyph));

  const counts = [0, 0, 0, 0];
  for (const glyph of rest) if (!isDiagonal(glyph)) counts[turnsOf(glyph)]!++;
  const turns = counts.indexOf(Math.max(...counts));
  const isBody = (glyph: Glyph) => turnsOf(glyph) === turns && !isDiagonal(glyph);

  return {
    turns,
    body: rest.filter(isBody),
    sideways: linesOf(rest.filter((glyph) => !isBody(glyph))).join(" "),
    watermarks: [...new Set(linesOf([...marks]))],
  };
}

/** A watermark is diagonal and either large or pale, or else it is large, pale and in the middle of the page. */
function watermarkTest(glyphs: readonly Glyph[], view: Box): (glyph: Glyph) => boolean {
  const sizes = Float32Array.from(glyphs.filter((glyph) => !isDiagonal(glyph)).map(({ size }) => size)).sort();
  const usual = sizes[sizes.length >> 1] ?? HUGE;
  const isMiddle = ({ middleY }: Glyph) => contains(grow(view, 0, -view.height / 4), view.x, middleY);

  return (glyph) =>
    isDiagonal(glyph)
      ? glyph.size >= Math.min(HUGE, MIN_DIAGONAL_WATERMARK_SIZE * usual) || isPale(glyph)
      : glyph.size >= MIN_LEVEL_WATERMARK_SIZE * usual && isPale(glyph) && isMiddle(glyph);
}

/** Type that is white or nearly so stands on a dark ground, and invisible type is a scan's. */
function isPale({ colour, opacity }: Glyph): boolean {
  const contrast = colour === undefined ? 1 : contrastOf(colour, WHITE);
  return opacity > 0 && contrast > 0.05 && contrast * opacity < MAX_PALE_CONTRAST;
}

/** The lines that glyphs form in their own directions, in the order of painting. It moves the glyphs. */
export function linesOf(glyphs: readonly Glyph[]): string[] {
  return [...groupBy(glyphs, ({ angle }) => Math.round(angle * 20)).values()].flatMap((parallel) => {
    const [cos, sin] = [Math.cos(parallel[0]!.angle), Math.sin(parallel[0]!.angle)];
    moveGlyphs(parallel, [cos, sin, sin, -cos, 0, 0]);

    const lines: ReturnType<typeof runsOf>[] = [];
    for (const run of runsOf(parallel)) {
      const last = lines.at(-1)?.at(-1);
      if (!last || Math.abs(run.y - last.y) > run.size / 2 || run.x - last.x - last.width > 2 * run.size)
        lines.push([]);
      lines.at(-1)!.push(run);
    }
    return lines.map((line) => textOfRow(line.sort((left, right) => left.x - right.x)));
  });
}
