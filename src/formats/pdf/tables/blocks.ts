// Finds the stretches of lines that may be tables, with no help from drawn lines. A block grows up and down from the
// line with the most fragments, for as long as the gaps between its columns stay clear.
import { isCaption } from "./captions.ts";
import {
  centreOf,
  type Fragment,
  type Interval,
  isFigure,
  type Line,
  linesOf,
  maxOf,
  minOf,
  overlapOf,
  type PaintedRun,
  runsOf,
  stepOf,
  unionOf,
  wordCount,
} from "./fragments.ts";
import { sidesOf } from "./sides.ts";
import { MAX_STEP_EMS, splitAtHeaders } from "./split-block.ts";

/** How many lines in a row may run across the gaps, as a section's name or a merged cell does. */
const MAX_MISFITS = 3;
const MAX_SECTION_WORDS = 7;
const MAX_SPLITS = 5;

/** The blocks among some runs. Text that stands side by side, such as a page's two columns, is searched apart. */
export function blocksOf(runs: readonly PaintedRun[], splits = 0): Line[][] {
  const lines = linesOf(runs);
  const free: (Line | undefined)[] = [...lines];
  const seeds = [...lines.keys()].filter((index) => lines[index]!.length > 1);

  return seeds
    .sort((one, other) => lines[other]!.length - lines[one]!.length)
    .flatMap((seed) => {
      if (!free[seed]) return [];
      const [start, end] = grow(free, seed);

      // The other parts of the stretch have columns of their own, and are grown again from their own lines.
      const block = splitAtHeaders(lines, start, end).find((part) => part.includes(lines[seed]!))!;
      const first = lines.indexOf(block[0]!, start);
      const split =
        splits < MAX_SPLITS ? (sidesOf(free, start, end) ?? sidesOf(free, first, first + block.length)) : undefined;

      if (split) {
        free.fill(undefined, split.start, split.end);
        return split.sides.flatMap((side) => blocksOf(runsOf(side), splits + 1));
      }

      free.fill(undefined, first, first + block.length);
      return [block];
    });
}

/** The start and the end of the block around a line. */
function grow(lines: readonly (Line | undefined)[], seed: number): [number, number] {
  const columns: Interval[] = unionOf(lines[seed]!);
  let end = reach(lines, seed, 1, columns) + 1;
  let start = reach(lines, seed, -1, columns);

  const block = lines.slice(start, end).flat() as Fragment[];
  const [firstPainted, lastPainted] = [minOf(block, ({ order }) => order), maxOf(block, ({ order }) => order)];
  while (lines[end] && endsTable(lines[end - 1]!, lines[end]!, columns, lastPainted)) end++;
  while (lines[start - 1] && opensTable(lines[start - 1]!, lines[start]!, columns, firstPainted)) start--;
  return [start, end];
}

const columnsUnder = (fragment: Fragment, columns: Interval[]): Interval[] =>
  columns.filter((column) => overlapOf(column, fragment) > 0);

const fits = (line: Line, columns: Interval[]): boolean =>
  line.every((fragment) => columnsUnder(fragment, columns).length < 2);

/** The furthest row in one direction that keeps to the columns, which are widened on the way. */
function reach(lines: readonly (Line | undefined)[], seed: number, direction: 1 | -1, columns: Interval[]): number {
  const { size } = lines[seed]![0]!;
  let [furthest, misfits] = [seed, 0];

  for (let index = seed + direction; lines[index] && misfits <= MAX_MISFITS; index += direction) {
    const line = lines[index]!;
    const [first] = line as [Fragment];
    if (Math.abs(stepOf(lines[index - direction]![0]!, first)) > MAX_STEP_EMS || isCaption(line)) break;
    if (line.length === 1 && first.size > 1.15 * size) break;

    if (fits(line, columns)) {
      if (line.length === 1) continue;
      columns.splice(0, columns.length, ...unionOf([...columns, ...line]));
      [furthest, misfits] = [index, 0];
    } else if (isMergedRow(line, columns)) {
      [furthest, misfits] = [index, 0];
    } else if (line.every((fragment) => wordCount(fragment) > MAX_SECTION_WORDS || /[.:]$/.test(fragment.text))) break;
    else misfits++;
  }
  return furthest;
}

/** Whether a line runs across a gap, but starts and ends each fragment where the columns do. */
function isMergedRow(line: Line, columns: Interval[]): boolean {
  const isAligned = (fragment: Fragment) => {
    const under = columnsUnder(fragment, columns);
    if (under.length === 0) return false;
    const extent = { left: under[0]!.left, right: under.at(-1)!.right };
    const distances = [
      extent.left - fragment.left,
      extent.right - fragment.right,
      centreOf(extent) - centreOf(fragment),
    ];
    return distances.some((distance) => Math.abs(distance) < 0.3 * fragment.size);
  };
  const single = line.filter((fragment) => columnsUnder(fragment, columns).length === 1);
  return line.length > 1 && single.some(isAligned) && (line.some(isFigure) || !line.some(({ text }) => /:/.test(text)));
}

/** Whether a line under the last row is the rest of one of its cells. */
function endsTable(above: Line, line: Line, columns: Interval[], lastPainted: number): boolean {
  const [first] = line as [Fragment];
  const step = stepOf(above[0]!, first);
  if (step > 1.75 || isCaption(line)) return false;
  if (first.order < lastPainted) return true;

  const upper = above.find((fragment) => overlapOf(fragment, first) > 0);
  const isInside = first.left > columns[0]!.right || /^\p{Ll}/u.test(first.text);
  return fits(line, columns) && (step < 0.9 || (upper !== undefined && isInside && upper.font === first.font));
}

/** Whether a line over the first row starts one of its cells, or is the upper line of a stacked header. */
function opensTable(line: Line, below: Line, columns: Interval[], firstPainted: number): boolean {
  const [first] = line as [Fragment];
  const step = stepOf(first, below[0]!);
  if (isCaption(line) || first.size > 1.15 * below[0]!.size || line.some(({ text }) => /:|\p{L}{4}\.$/u.test(text)))
    return false;
  if (first.order > firstPainted || (step < 0.9 && fits(line, columns))) return step < 2.5;
  if (line.length > 1) return step < 2.5 && line.every((fragment) => wordCount(fragment) <= 4 && !isFigure(fragment));

  const isCentred = Math.abs(centreOf(first) - (columns[0]!.left + columns.at(-1)!.right) / 2) < 1.5 * first.size;
  return step < 2 && first.left > columns[0]!.right && !isCentred && first.font === below.at(-1)!.font;
}
