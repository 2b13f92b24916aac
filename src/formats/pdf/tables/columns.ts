// Finds a table's columns from the gaps in its lines. A gap divides two columns if more lines leave it clear than run
// across it, and the fragments that do run across it are merged cells:
//
//     Route     Adult   Child
//     Holm         12       6      two lines leave the gap before "Child" clear,
//     Skerry    Closed today       so "Closed today" spans two columns
import {
  boxOf,
  centreOf,
  type Fragment,
  type Interval,
  isFigure,
  type Line,
  overlapOf,
  shareOf,
  unionOf,
} from "./fragments.ts";
import { covers, lengthOf } from "./strokes.ts";

/** How many slices a table's width is counted in. */
const SLICES = 1000;
/** Columns with no padding touch, and may overlap by this many points. */
const MAX_TOUCH = 0.6;

/** The first and the last column that a fragment stands in. */
export type ColumnRange = [first: number, last: number];

/**
 * The columns of some lines, of which the first may be a header. `upper` holds any labels above that line, and
 * `edges` the lines drawn down the table.
 */
export function columnsOf(lines: Line[], upper: Fragment[], edges: readonly number[]): Interval[] {
  const dividers = dividersOf(lines);
  const single = lines
    .flat()
    .filter((fragment) => !dividers.some((x) => fragment.left + MAX_TOUCH < x && x < fragment.right - MAX_TOUCH));
  const columns = unionOf(single, -MAX_TOUCH);
  return lines[0]!.some(isFigure) && edges.length === 0 ? columns : withStraysJoined(columns, lines, upper, edges);
}

/** The places where a gap is crossed by some lines, but left clear by at least as many. */
function dividersOf(lines: Line[]): number[] {
  const { left, right } = boxOf(lines.flat());
  const width = Math.max(1, right - left) / SLICES;
  const sliceOf = (x: number) => Math.max(0, Math.min(SLICES, Math.round((x - left) / width)));
  const gaps = lines.flatMap((line) =>
    line.slice(1).map((next, index) => ({ left: line[index]!.right, right: next.left })),
  );

  const countIn = (intervals: Interval[]) => {
    const counts = new Int32Array(SLICES + 2);
    for (const each of intervals) {
      counts[sliceOf(each.left)]!++;
      counts[sliceOf(each.right)]!--;
    }
    for (let slice = 1; slice <= SLICES; slice++) counts[slice]! += counts[slice - 1]!;
    return counts;
  };
  const [crossed, clear] = [countIn(lines.flat()), countIn(gaps)];

  const slices = gaps.flatMap((gap) => {
    let best = sliceOf(gap.left);
    for (let slice = best; slice < sliceOf(gap.right); slice++) if (crossed[slice]! <= crossed[best]!) best = slice;
    return crossed[best]! > 0 && clear[best]! >= crossed[best]! ? [best] : [];
  });
  return [...new Set(slices)].map((slice) => left + (slice + 0.5) * width);
}

/**
 * Joins the halves of a column whose text is aligned in two ways, such as a header on the left over numbers on the
 * right. One half then has no header, and no line has text in both.
 */
function withStraysJoined(columns: Interval[], lines: Line[], upper: Fragment[], edges: readonly number[]): Interval[] {
  const rowsIn = (column: Interval) =>
    lines.flatMap((line, row) =>
      line.some((each) => covers(column, each.left) && covers(column, each.right)) ? [row] : [],
    );
  const parts = columns.map((column) => ({ ...column, rows: new Set(rowsIn(column)) }));
  type Part = (typeof parts)[number];

  const headerEnd = Math.max(
    1,
    Math.min(
      3,
      lines.findIndex((line) => line.some(({ text }) => /\d/.test(text))),
    ),
  );
  const isHeaded = ({ rows }: Part) => [...rows].some((row) => row < headerEnd);
  const isBare = ({ rows }: Part) => [...rows].every((row) => row < headerEnd);
  const canJoin = (one: Part, other: Part | undefined): other is Part =>
    other !== undefined &&
    isHeaded(other) &&
    ![...one.rows].some((row) => other.rows.has(row)) &&
    !edges.some((x) => x > Math.min(centreOf(one), centreOf(other)) && x < Math.max(centreOf(one), centreOf(other)));

  for (let index = 0; index < parts.length; index++) {
    const part = parts[index]!;
    if (isHeaded(part) || (index === 0 && upper.some((label) => overlapOf(label, part) > 0))) continue;

    const hosts = [parts[index - 1], parts[index + 1]].filter((other) => canJoin(part, other));
    const inside = lines.flat().filter((each) => covers(part, centreOf(each)));
    const isFlushLeft = shareOf(inside, (each) => each.left - part.left < 0.5 && !isFigure(each)) > 0.9;
    if (isFlushLeft) hosts.reverse();
    const host = hosts.find(isBare) ?? hosts[0];

    // Row labels under an empty corner have no header, and need none.
    const isStub =
      index === 0 &&
      parts[2] !== undefined &&
      !isHeaded(parts[2]) &&
      parts.filter(isBare).length < parts.filter((each) => !isHeaded(each)).length;
    if (!host || isStub) continue;

    Object.assign(host, { left: Math.min(host.left, part.left), right: Math.max(host.right, part.right) });
    for (const row of part.rows) host.rows.add(row);
    parts.splice(index--, 1);
  }
  return parts.map(({ left, right }) => ({ left, right }));
}

/** The columns that a fragment covers a good part of, or else the one that is nearest. */
export function rangeOf(fragment: Fragment, columns: readonly Interval[]): ColumnRange {
  const overlaps = columns.map((column) => overlapOf(column, fragment));
  const isUnder = (overlap: number, index: number) =>
    overlap > 0.3 * Math.min(lengthOf(columns[index]!), lengthOf(fragment));
  const nearest = overlaps.indexOf(Math.max(...overlaps));
  const [first, last] = [overlaps.findIndex(isUnder), overlaps.findLastIndex(isUnder)];
  return first < 0 ||
    (isFigure(fragment) && !fragment.text.includes(" ") && overlaps[nearest]! > 0.6 * lengthOf(fragment))
    ? [nearest, nearest]
    : [first, last];
}
