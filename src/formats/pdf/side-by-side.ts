// Parts the blocks that stand side by side but are too narrow or too short to be columns of prose, such as a sidebar or
// an invoice's two addresses. A program paints all of one block, and then jumps back up to the top of the next:
//
//     1 Bill to        4 Ship to
//     2 Marta Quill    5 The Old Forge       so 1 to 3 are read before 4 to 6
//     3 Hereford       6 Leominster
import type { TextRun } from "./pdf-text.ts";
import { mainRun, rightOf, rowsOf, type TextRow, textOfRow } from "./rows.ts";
import { maxOf, minOf, shareOf } from "./tables/fragments.ts";

type Sides = [left: TextRun[], right: TextRun[]];

/** An em is the type size. */
const MIN_GAP_EMS = 1;
const MIN_COLUMN_EMS = 16;
/** This bounds the work on a page of scattered labels. */
const MAX_JUMPS_TRIED = 40;

/** Divides a page's runs, which are in paint order, into blocks in reading order. */
export function blocksIn(painted: readonly TextRun[]): (readonly TextRun[])[] {
  const blocks: (readonly TextRun[])[] = [];
  const waiting = [painted];
  let tries = 0;

  for (let runs = waiting.pop(); runs; runs = waiting.pop()) {
    let parts: TextRun[][] | undefined;
    for (let at = 1; !parts && at < runs.length; at++)
      if (isJump(runs[at - 1]!, runs[at]!) && tries++ < MAX_JUMPS_TRIED) parts = partedAt(runs, at);

    if (parts) waiting.push(...parts.reverse());
    else if (runs.length > 0) blocks.push(runs);
  }
  return blocks;
}

const isJump = (last: TextRun, next: TextRun): boolean => next.y < last.y - 0.8 * last.size && next.x > rightOf(last);

/** The runs above the two blocks that meet at a jump, those of each block, and those below. */
function partedAt(runs: readonly TextRun[], jump: number): TextRun[][] | undefined {
  const [left, right] = sidesOf(runs, jump);
  if (right.length === 0 || [left, right].every(isColumn) || !areBlocks(rowsOf(left), rowsOf(right))) return undefined;

  const taken = new Set([...left, ...right]);
  const top = minOf([...taken], ({ y, size }) => y - size / 2);
  const bottom = maxOf([...taken], ({ y, size }) => y + size / 2);
  const edge = maxOf(left, rightOf);

  // What was painted at another time, such as a bullet or a field's value, joins the block that it stands in.
  const band = runs.filter(({ y }) => y >= top && y <= bottom);
  const strays = band.filter((run) => !taken.has(run));
  if (strays.length > taken.size / 2 || strays.some((run) => run.x < edge && rightOf(run) > edge + run.size))
    return undefined;

  return [
    runs.filter(({ y }) => y < top),
    band.filter(({ x }) => x < edge),
    band.filter(({ x }) => x >= edge),
    runs.filter(({ y }) => y > bottom),
  ];
}

/** The runs that were painted just before a jump and beside its target, and those after it that stay clear of them. */
function sidesOf(runs: readonly TextRun[], jump: number): Sides {
  const { x, y, size } = runs[jump]!;
  let [start, end] = [jump, jump];
  while (start > 0 && runs[start - 1]!.y > y - size / 2 && runs[start - 1]!.x < x) start--;

  const left = runs.slice(start, jump);
  const edge = maxOf(left, rightOf) + MIN_GAP_EMS * Math.min(size, runs[jump - 1]!.size);
  while (end < runs.length && runs[end]!.x > edge && runs[end]!.y > y - 2 * size) end++;
  return [left, runs.slice(jump, end)];
}

/** Two columns of prose are left to reading-order.ts, which also handles what runs across them. */
function isColumn(side: TextRun[]): boolean {
  const width = maxOf(side, rightOf) - minOf(side, ({ x }) => x);
  return width > MIN_COLUMN_EMS * mainRun(side).size && side.filter(({ text }) => /^\p{Ll}/u.test(text)).length > 2;
}

/** Whether two sides are blocks of words. The labels of a form and their values may also be painted one side at a time. */
function areBlocks(left: TextRow[], right: TextRow[]): boolean {
  const isWorded = (row: TextRow) => /\p{L}{3}|\p{sc=Han}/u.test(textOfRow(row));
  if (![left, right].every((rows) => rows.length > 1 && shareOf(rows, isWorded) > 0.5)) return false;
  if (right.some((row) => row.every(({ isField }) => isField))) return false;

  const isLabel = (row: TextRow) => /[:：]$/.test(textOfRow(row));
  if (shareOf(left.slice(1), isLabel) > 0.4) return false;

  const hasHeading = ([first, ...rest]: TextRow[]) =>
    isLabel(first!) || shareOf(rest, (row) => isSameType(mainRun(row), mainRun(first!))) < 0.5;
  return (hasHeading(left) && hasHeading(right)) || !arePaired(left, right);
}

const isSameType = (one: TextRun, other: TextRun): boolean =>
  one.font === other.font && Math.abs(one.size - other.size) < 0.5;

/** Whether nearly every row of the shorter side is level with a row of the other. */
function arePaired(left: TextRow[], right: TextRow[]): boolean {
  const [fewer, more] = left.length < right.length ? [left, right] : [right, left];
  const shared = fewer.length + more.length - rowsOf([...fewer, ...more].map(mainRun)).length;
  return shared >= 0.8 * fewer.length;
}
