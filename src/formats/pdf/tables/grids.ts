// Finds the grids that a page's lines draw. Lines that touch make one grid, and a place with no line beside or under
// it is merged with its neighbour:
//
//     +------+-------+
//     |      | Price |      three columns and two rows,
//     | Room +---+---+      of which "Room" spans two rows
//     |      | a | b |      and "Price" two columns
//     +------+---+---+
import { type Box, maxOf, minOf, shareOf } from "./fragments.ts";
import type { PlacedCell } from "./layout.ts";
import { covers, SNAP, type Stroke, type Strokes, strokesBetween } from "./strokes.ts";

export interface Grid {
  box: Box;
  /** The edges of the columns and of the rows. */
  xs: number[];
  ys: number[];
  /** The cell that each place belongs to, by row and column. The cells are still empty. */
  places: PlacedCell[][];
}

const MAX_PLACES = 20_000;
const MAX_UNDRAWN_SHARE = 0.05;

/** The page's grids, smallest first, so that a table comes before any frame around it. */
export function gridsOf(strokes: Strokes): Grid[] {
  const areaOf = ({ box }: Grid) => (box.right - box.left) * (box.bottom - box.top);
  return touching(strokes)
    .flatMap((group) => gridOf(group) ?? [])
    .sort((one, other) => areaOf(one) - areaOf(other));
}

/** Groups the strokes that touch, directly or through others. */
function touching({ across, down }: Strokes): Strokes[] {
  const seen = new Set<Stroke>();
  const crossing = (stroke: Stroke, others: Stroke[]) =>
    strokesBetween(others, stroke.left - SNAP, stroke.right + SNAP).filter(
      (other) => !seen.has(other) && other.left - SNAP <= stroke.at && stroke.at <= other.right + SNAP,
    );

  return down.flatMap((first) => {
    if (seen.has(first)) return [];
    seen.add(first);

    const group: Strokes = { across: [], down: [] };
    const queue: [Stroke, keyof Strokes][] = [[first, "down"]];
    for (const [stroke, direction] of queue) {
      group[direction].push(stroke);
      for (const other of crossing(stroke, direction === "down" ? across : down)) {
        seen.add(other);
        queue.push([other, direction === "down" ? "across" : "down"]);
      }
    }
    for (const strokes of [group.across, group.down]) strokes.sort((one, other) => one.at - other.at);
    return group.across.length > 0 ? [group] : [];
  });
}

function gridOf({ across, down }: Strokes): Grid | undefined {
  const [xs, ys] = [edgesOf(down, across), edgesOf(across, down)];
  if (xs.length < 3 || ys.length < 2 || xs.length * ys.length > MAX_PLACES) return undefined;

  const isDrawn = (strokes: Stroke[], at: number, from: number, to: number) =>
    strokesBetween(strokes, at - SNAP, at + SNAP).some((stroke) => covers(stroke, (from + to) / 2));
  const places: PlacedCell[][] = ys.slice(1).map(() => []);
  const opensLeft = (row: number, column: number) =>
    column < xs.length - 1 && !places[row]![column] && !isDrawn(down, xs[column]!, ys[row]!, ys[row + 1]!);
  const opensUp = (row: number, column: number) =>
    row < places.length && !isDrawn(across, ys[row]!, xs[column]!, xs[column + 1]!);

  for (const [row, cells] of places.entries()) {
    for (let column = 0; column < xs.length - 1; column++) {
      if (cells[column]) continue;

      const columns = [column];
      while (opensLeft(row, column + columns.length)) columns.push(column + columns.length);
      let end = row + 1;
      while (columns.every((each) => opensUp(end, each) && (each === column || opensLeft(end, each)))) end++;

      const cell = { row, column, rowSpan: end - row, columnSpan: columns.length, fragments: [] };
      for (const spanned of places.slice(row, end)) for (const each of columns) spanned[each] = cell;
    }
  }

  // The boxes and connectors of a diagram leave spaces that are no rectangles, and so have edges with no line.
  const edges = places.flatMap((cells, row) =>
    cells.flatMap((cell, column) => [
      ...(column > 0 && cell !== cells[column - 1] ? [isDrawn(down, xs[column]!, ys[row]!, ys[row + 1]!)] : []),
      ...(row > 0 && cell !== places[row - 1]![column] ? [!opensUp(row, column)] : []),
    ]),
  );
  if (shareOf(edges, (isLined) => !isLined) > MAX_UNDRAWN_SHARE) return undefined;
  return { box: { left: xs[0]!, right: xs.at(-1)!, top: ys[0]!, bottom: ys.at(-1)! }, xs, ys, places };
}

/** Where some strokes lie. A table with no outer border ends where the `crossing` strokes do. */
function edgesOf(strokes: Stroke[], crossing: Stroke[]): number[] {
  const edges = [...new Set(strokes.map(({ at }) => at))];
  const [start, end] = [minOf(crossing, ({ left }) => left), maxOf(crossing, ({ right }) => right)];
  return [...(start < edges[0]! - 2 * SNAP ? [start] : []), ...edges, ...(end > edges.at(-1)! + 2 * SNAP ? [end] : [])];
}
