// Neighbouring cells may be as close as two words are, as where a spreadsheet sets a number hard against the text to
// its right. They then arrive as one fragment, "12 Apples", with a seam between its two runs.
import { countWhile } from "../../../core/algorithms/sorted.ts";
import type { TextRun } from "../pdf-text.ts";
import { rightOf, type TextRow } from "../rows.ts";
import {
  centreOf,
  type Fragment,
  fragmentOf,
  type Interval,
  type Line,
  MIN_SPACE_EMS,
  runsOf,
  shareOf,
} from "./fragments.ts";
import { lengthOf } from "./strokes.ts";

/** The gap before one of a fragment's runs. */
interface Seam extends Interval {
  run: number;
}

/** The share of a table's lines that may run across the edge of a column, as merged cells do. */
const MAX_CROSSING_SHARE = 0.2;
/** Each seam is checked against this many lines above and below it, and against the header. */
const LINES_CHECKED = 15;
/** Edges that are closer than this many points are level. */
const LEVEL = 0.5;
/** A seam that is wider than this many ems is wider than a space. */
const MIN_WIDE_SEAM_EMS = 0.4;

function seamsOf({ runs }: Fragment): Seam[] {
  return runs
    .slice(1)
    .map((run, index) => ({ run: index + 1, left: Math.min(run.x, rightOf(runs[index]!)), right: run.x }));
}

function cutWhere(fragment: Fragment, isEdge: (seam: Seam) => boolean): Fragment[] {
  const starts = seamsOf(fragment)
    .filter(isEdge)
    .map(({ run }) => run);
  if (starts.length === 0) return [fragment];
  return [0, ...starts].map((start, index) => fragmentOf(fragment.runs.slice(start, starts[index])));
}

/** Cuts a fragment between any two of its runs whose middles have a drawn edge between them. */
export function cutAtEdges(fragment: Fragment, edges: readonly number[]): Fragment[] {
  const middles = fragment.runs.map(({ x, width }) => x + width / 2);
  return cutWhere(fragment, ({ run }) => edges.some((x) => middles[run - 1]! < x && x < middles[run]!));
}

/** Cuts a table's fragments at the seams that lie on the edge of a column, as the other lines show. */
export function withTightCellsCut(lines: Line[]): Line[] {
  const rows = lines.map(runsOf);
  const opening = lines.slice(0, 3).map(({ length }) => length);
  const headerAt = opening.indexOf(Math.max(...opening));
  const header = rows[headerAt]!;

  return lines.map((line, index) => {
    // A label above the header may span several columns, so it says nothing of their edges.
    const others = rows
      .slice(Math.max(headerAt, index - LINES_CHECKED), index + LINES_CHECKED)
      .filter((row) => row !== rows[index]);
    return line.flatMap((fragment) => cutWhere(fragment, (seam) => isEdge(seam, fragment, others, header)));
  });
}

/** The last run of a row that starts before `x`. */
const runBefore = (row: TextRow, x: number): TextRun | undefined => row[countWhile(row, (run) => run.x < x) - 1];

function crosses(row: TextRow, x: number): boolean {
  const run = runBefore(row, x - LEVEL);
  return run !== undefined && rightOf(run) > x + LEVEL;
}

function isEdge(seam: Seam, { runs }: Fragment, others: TextRow[], header: TextRow): boolean {
  const [before, after] = [runs[seam.run - 1]!, runs[seam.run]!];
  const isSignOrUnit = /^[\p{Sc}•±<>~]$/u.test(before.text) || /^[%±]/.test(after.text);
  if (
    isSignOrUnit ||
    Math.min(before.size, after.size) < 0.85 * Math.max(before.size, after.size) ||
    others.length === 0
  )
    return false;

  // The text of other lines may reach some way into a wide seam.
  const isClear = (x: number) => !crosses(header, x) && shareOf(others, (row) => crosses(row, x)) <= MAX_CROSSING_SHARE;
  const places = lengthOf(seam) > MIN_WIDE_SEAM_EMS * after.size ? [seam.left, seam.right] : [];
  if (![centreOf(seam), ...places].some(isClear)) return false;

  // A run also ends where the font changes, and where a program has split a word.
  const startsThere = (row: TextRow) => (runBefore(row, seam.right + LEVEL)?.x ?? Number.NaN) > seam.right - LEVEL;
  if (before.font !== after.font) return !header.includes(after) && startsThere(header);
  if (lengthOf(seam) >= MIN_SPACE_EMS * after.size) return true;

  const needed = /\d$/.test(before.text) && /^[\d\p{Sc}]/u.test(after.text) ? 1 : 2;
  return others.filter(startsThere).length >= Math.min(needed, others.length);
}
