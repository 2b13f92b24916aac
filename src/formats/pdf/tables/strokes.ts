import { countWhile } from "../../../core/algorithms/sorted.ts";
import type { Rule } from "../pdf-text.ts";
import { type Interval, unionOf } from "./fragments.ts";

/** A straight line. `at` is the y of a line across, whose ends are `left` and `right`; a line down has them swapped. */
export interface Stroke extends Interval {
  at: number;
}

/** A page's drawn lines, each list in ascending order of `at`. */
export interface Strokes {
  across: Stroke[];
  down: Stroke[];
}

/** Lines that are closer than this many points are one line, such as the borders of two neighbouring cells. */
export const SNAP = 3;
/** A thicker rectangle is a cell's shading. */
const MAX_THICKNESS = 3.5;

/** A page with more lines than this in one direction holds a drawing, and only its longest lines are kept. */
const MAX_STROKES = 1000;

/** Joins the pieces in which a page's lines were drawn. */
export function strokesOf(rules: readonly Rule[]): Strokes {
  const across = rules.filter(({ width, height }) => height <= MAX_THICKNESS && width > height);
  const down = rules.filter(({ width, height }) => width <= MAX_THICKNESS && height > width);
  return {
    across: joined(across.map(({ x, y, width, height }) => ({ left: x, right: x + width, at: y + height / 2 }))),
    down: joined(down.map(({ x, y, width, height }) => ({ left: y, right: y + height, at: x + width / 2 }))),
  };
}

function joined(pieces: Stroke[]): Stroke[] {
  const levels: Stroke[][] = [];
  for (const piece of pieces.sort((one, other) => one.at - other.at)) {
    if (levels.length === 0 || piece.at - levels.at(-1)![0]!.at > SNAP) levels.push([]);
    levels.at(-1)!.push(piece);
  }

  return levels
    .flatMap((level) => unionOf(level, SNAP).map((ends) => ({ ...ends, at: level[level.length >> 1]!.at })))
    .filter((stroke) => lengthOf(stroke) > 2 * SNAP)
    .sort((one, other) => lengthOf(other) - lengthOf(one))
    .slice(0, MAX_STROKES)
    .sort((one, other) => one.at - other.at);
}

export const lengthOf = ({ left, right }: Interval): number => right - left;

/** The strokes that lie between two places. */
export const strokesBetween = (strokes: readonly Stroke[], from: number, to: number): Stroke[] =>
  strokes.slice(
    countWhile(strokes, ({ at }) => at < from),
    countWhile(strokes, ({ at }) => at <= to),
  );

export const covers = ({ left, right }: Interval, place: number): boolean => left <= place && place <= right;
