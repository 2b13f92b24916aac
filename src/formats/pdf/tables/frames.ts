// Finds tables that are ruled only across, as in most papers. Their lines all have the same two ends, which set the
// table apart from the column of prose beside it.
import { groupBy } from "../../../core/algorithms/groups.ts";
import { rightOf } from "../rows.ts";
import { isCaption } from "./captions.ts";
import { type Line, linesOf, type PaintedRun, shareOf, wordCount } from "./fragments.ts";
import { isProse } from "./look-alikes.ts";
import { lengthOf, SNAP, type Stroke } from "./strokes.ts";

const MIN_WIDTH = 60;
const MAX_STACKS = 20;
/** A row that is within this many ems of the top or bottom line shows that the table goes on outside them. */
const NEAR_EMS = 4;

/** The runs of each table that lies wholly between a top line and a bottom line. */
export function framedRuns(across: readonly Stroke[], runs: readonly PaintedRun[]): PaintedRun[][] {
  const long = across.filter((stroke) => lengthOf(stroke) >= MIN_WIDTH);
  const stacks = groupBy(long, ({ left, right }) => `${Math.round(left / SNAP)} ${Math.round(right / SNAP)}`);

  return [...stacks.values()]
    .filter(({ length }) => length > 1)
    .sort((one, other) => lengthOf(one[0]!) - lengthOf(other[0]!))
    .slice(0, MAX_STACKS)
    .flatMap((stack) => framesIn(stack, runs));
}

function framesIn(stack: Stroke[], runs: readonly PaintedRun[]): PaintedRun[][] {
  const [{ left, right }] = stack as [Stroke];
  const lines = linesOf(runs.filter((run) => run.x < right && rightOf(run) > left));
  const bands: Line[][] = [[], ...stack.map(() => [])];
  let band = 0;
  for (const line of lines) {
    while (band < stack.length && stack[band]!.at < line[0]!.y - 0.3 * line[0]!.size) band++;
    bands[band]!.push(line);
  }

  const frames: { first: number; last: number }[] = [];
  for (let index = 1; index < stack.length; index++) {
    if (!isOfTable(bands[index]!, stack[index - 1]!, stack[index]!)) continue;
    if (frames.at(-1)?.last === index - 1) frames.at(-1)!.last = index;
    else frames.push({ first: index, last: index });
  }

  return frames
    .filter(
      ({ first, last }) =>
        last > first &&
        !hasRowNear(bands[first - 1]!.toReversed(), stack[first - 1]!) &&
        !hasRowNear(bands[last + 1]!, stack[last]!),
    )
    .map(({ first, last }) =>
      bands
        .slice(first, last + 1)
        .flat(2)
        .flatMap((fragment) => fragment.runs),
    );
}

/** Whether a table goes on outside its top or bottom rule. The nearest of `lines` is first. */
function hasRowNear(lines: Line[], { at }: Stroke): boolean {
  const near = lines
    .slice(0, 3)
    .filter(([first]) => Math.abs(first!.y - 0.3 * first!.size - at) < NEAR_EMS * first!.size);
  return (
    !near.some(isCaption) && near.some((line) => line.length > 1 && line.some((fragment) => wordCount(fragment) <= 4))
  );
}

/** Whether the lines between two rules can be a table's rows, and not the prose or the caption between two tables. */
function isOfTable(lines: Line[], above: Stroke, below: Stroke): boolean {
  const [first, last] = [lines[0]?.[0], lines.at(-1)?.[0]];
  if (!first || !last) return below.at - above.at < 2 * SNAP;
  if (first.y - above.at > 3.5 * first.size || below.at - last.y > 3.5 * last.size || lines.some(isCaption))
    return false;
  if (lines.flat().some(({ left, right, size }) => left < above.left - size || right > above.right + size))
    return false;
  if (lines.length === 1) return lines[0]!.length > 1 || wordCount(first) < 8;

  const isWide = ([only, second]: Line) => !second && lengthOf(only!) > 0.75 * lengthOf(above);
  return lines.some(({ length }) => length > 1) && shareOf(lines, isWide) < 0.2 && !isProse(lines);
}
