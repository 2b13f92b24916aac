// Reads the upper lines of a stacked header, where one short label stands for several columns:
//
//                  Weekday          Sunday
//     Route     First   Last     First   Last
//
// A line drawn under the label shows which columns those are. Otherwise it is the ones that it is centred over.
import { type ColumnRange, rangeOf } from "./columns.ts";
import { boxOf, centreOf, type Fragment, type Interval, isFigure, type Line, overlapOf } from "./fragments.ts";
import { covers, lengthOf, type Stroke, strokesBetween } from "./strokes.ts";

const MAX_HEADER_LINES = 6;
/** The cost of leaving a column under no label, against that of a label that is off centre by one column. */
const BARE_COLUMN_COST = 0.45;
/** The cost of a group that has more or fewer columns than the others. */
const UNEVEN_COST = 0.35;

/** How many lines stand above the line that has a label for each column. */
export function upperLineCount(lines: Line[], across: Stroke[]): number {
  const isOfYears = (line: Line) => line.every(({ text }) => /^(?:19|20)\d\d$/.test(text));
  const firstFigure = lines.findIndex((line) => line.some(isFigure) && !isOfYears(line));
  const top = lines.slice(0, Math.min(MAX_HEADER_LINES, lines.length - 1, ...(firstFigure < 0 ? [] : [firstFigure])));
  const rulesUnder = top.map(([first], index) =>
    strokesBetween(across, first!.y + 0.2 * first!.size, lines[index + 1]![0]!.y),
  );
  const width = lengthOf(boxOf(lines.flat()));
  const closed = rulesUnder.findIndex((rules) => rules.some((rule) => lengthOf(rule) > 0.97 * width));

  // A short line under a label, above the line that closes the header, marks a group.
  const underlined = rulesUnder.slice(0, Math.max(0, closed)).findLastIndex(({ length }) => length > 0);
  // The first column's label may be centred between the header's rows, and so stand on a line of its own.
  if (underlined >= 0) return underlined + (underlined + 1 < closed && lines[underlined + 1]!.length === 1 ? 2 : 1);

  const opening = firstFigure < 0 || firstFigure > MAX_HEADER_LINES ? top.slice(0, closed < 0 ? 3 : closed + 1) : top;
  const counts = opening.map(({ length }) => length);
  const lowest = counts.indexOf(Math.max(...counts));

  const isSparse = (count: number) => count < counts[lowest]! && 2 * count <= counts[lowest]! + 2;
  const isEmptyCorner =
    lowest === 1 && counts[0] === counts[1]! - 1 && lines[0]![0]!.left > lines[1]![0]!.right && lines[0]!.length > 1;
  return lowest > 0 && !isEmptyCorner && counts.slice(0, lowest).every(isSparse) ? lowest : 0;
}

/**
 * The columns that each label of an upper line stands for. `labelled` marks the columns that have a label of their
 * own below, since only those can be in a group.
 */
export function groupsOf(
  labels: Fragment[],
  columns: Interval[],
  labelled: boolean[],
  across: Stroke[],
): ColumnRange[] {
  const underlined = labels.map((label) => {
    const rule = strokesBetween(across, label.y, label.y + 1.2 * label.size).find((each) =>
      covers(each, centreOf(label)),
    );
    if (!rule || labels.some((other) => other !== label && covers(rule, centreOf(other)))) return undefined;
    const isUnder = (column: Interval) => overlapOf(column, rule) > 0.5 * lengthOf(column);
    const range: ColumnRange = [columns.findIndex(isUnder), columns.findLastIndex(isUnder)];
    return range[0] >= 0 && range[1] - range[0] + 1 < columns.length ? range : undefined;
  });
  return underlined.every((range) => range !== undefined) ? underlined : centredGroups(labels, columns, labelled);
}

/** Shares the columns among the labels, in order, at the least cost. */
function centredGroups(labels: Fragment[], columns: Interval[], labelled: boolean[]): ColumnRange[] {
  const pitch = (columns.at(-1)!.right - columns[0]!.left) / columns.length;
  const bareCost = (from: number, to: number) =>
    labelled.slice(Math.max(1, from), to).filter(Boolean).length * BARE_COLUMN_COST;

  // The cheapest way to place the labels so far, by the first column that is still free.
  let ways = new Map([[0, { cost: 0, ranges: [] as ColumnRange[] }]]);
  for (const label of labels) {
    const next: typeof ways = new Map();
    const [near, far] = rangeOf(label, columns);
    for (const [free, { cost, ranges }] of ways) {
      for (let first = free; first <= Math.min(near + 1, columns.length - 1); first++) {
        const before = cost + bareCost(free, first);
        for (
          let last = first;
          last < columns.length && (last === first || (labelled[last] && labelled[first]));
          last++
        ) {
          if (last < far - 1) continue;
          const extent = { left: columns[first]!.left, right: columns[last]!.right };
          const isFlush = Math.abs(extent.left - label.left) < 0.5;
          const offCentre = isFlush ? 0 : Math.abs(centreOf(extent) - centreOf(label)) / pitch;
          const isUneven = ranges.some(([from, to]) => to - from !== last - first);
          const total = before + offCentre + (isUneven ? UNEVEN_COST : 0) + (first === 0 && last > 0 ? 1 : 0);
          if (total < (next.get(last + 1)?.cost ?? Number.POSITIVE_INFINITY))
            next.set(last + 1, { cost: total, ranges: [...ranges, [first, last]] });
        }
      }
    }
    ways = next;
  }

  const totals = [...ways].map(([free, { cost, ranges }]) => ({ cost: cost + bareCost(free, columns.length), ranges }));
  return (
    totals.sort((one, other) => one.cost - other.cost)[0]?.ranges ?? labels.map((label) => rangeOf(label, columns))
  );
}
