import { groupBy } from "../../../core/algorithms/groups.ts";
import { RIGHT_TO_LEFT } from "../bidi.ts";
import type { TextRun } from "../pdf-text.ts";
import { cellsOf, mainRun, rightOf, rowsOf, textOfRow } from "../rows.ts";

/** A run with its place in the order in which the page was painted. */
export interface PaintedRun extends TextRun {
  order: number;
}

export interface Interval {
  left: number;
  right: number;
}

export interface Box extends Interval {
  top: number;
  bottom: number;
}

/** Words on one baseline with no wide gap between them: a cell, or one line of a cell. */
export interface Fragment extends Interval {
  runs: PaintedRun[];
  text: string;
  y: number;
  size: number;
  font: string;
  order: number;
}

/** The fragments on one baseline, from left to right. */
export type Line = Fragment[];

/** An em is the type size. A gap that is narrower than this may be a space between words. */
const MIN_GAP_EMS = 0.7;
/** Runs that are closer than this touch, and may be two halves of a word. */
export const MIN_SPACE_EMS = 0.15;

/** A currency sign or a bullet, which is often set far from the text that it belongs to. */
const PREFIX = /^[\p{Sc}•◦▪\uf0b7]$/u;
const FIGURE = /^[^\p{L}]{0,4}\d[^\p{L}]*(?:\p{L}{1,3}\.?)?$/u;
const YEAR = /^(?:19|20)\d\d(?:[-–/]\d\d(?:\d\d)?)?$/;

export function linesOf(runs: readonly PaintedRun[]): Line[] {
  return rowsOf(runs).map((row) => {
    const groups: PaintedRun[][] = [];
    for (const group of cellsOf(row, MIN_GAP_EMS) as PaintedRun[][]) {
      const last = groups.at(-1);
      if (last?.length === 1 && PREFIX.test(last[0]!.text.trim()) && group[0]!.text.trim().length > 0)
        groups[groups.length - 1] = [...last, ...group];
      else groups.push(group);
    }
    return groups.map(fragmentOf);
  });
}

export function fragmentOf(runs: PaintedRun[]): Fragment {
  const size = maxOf(runs, (run) => run.size);
  const { y, font, order } = mainRun(runs.filter((run) => run.size > 0.9 * size)) as PaintedRun;
  return { runs, text: wordsOf(runs), left: runs[0]!.x, right: maxOf(runs, rightOf), y, size, font, order };
}

/** A fragment's words, to judge it by. Every line of a page is made a fragment, so most skip the slower `textOfRow`. */
function wordsOf(runs: PaintedRun[]): string {
  const isSpaced = (run: PaintedRun, index: number) =>
    index > 0 && run.x - rightOf(runs[index - 1]!) > MIN_SPACE_EMS * run.size;
  const text = runs.map((run, index) => (isSpaced(run, index) ? ` ${run.text}` : run.text)).join("");
  return runs[0]!.isMirrored || RIGHT_TO_LEFT.test(text) || text.includes(". . .") ? textOfRow(runs) : text;
}

/** Whether a fragment is a number, an amount or a time. A year is not, because it often heads a column. */
export const isFigure = ({ text }: Fragment): boolean => FIGURE.test(text) && !YEAR.test(text);

export const wordCount = ({ text }: Fragment): number => text.split(" ").length;

export const centreOf = ({ left, right }: Interval): number => (left + right) / 2;

/** How far two intervals overlap. A gap between them is negative. */
export const overlapOf = (one: Interval, other: Interval): number =>
  Math.min(one.right, other.right) - Math.max(one.left, other.left);

/** The distance between two baselines, in ems. */
export const stepOf = (upper: Fragment, lower: Fragment): number =>
  (lower.y - upper.y) / Math.min(upper.size, lower.size);

export const minOf = <Each>(all: readonly Each[], measure: (each: Each) => number): number =>
  all.reduce((least, each) => Math.min(least, measure(each)), Number.POSITIVE_INFINITY);

export const maxOf = <Each>(all: readonly Each[], measure: (each: Each) => number): number =>
  all.reduce((most, each) => Math.max(most, measure(each)), Number.NEGATIVE_INFINITY);

/** The share of the items that pass a test, which is 0 if there are none. */
export const shareOf = <Each>(all: readonly Each[], passes: (each: Each, index: number) => boolean): number =>
  all.filter(passes).length / Math.max(1, all.length);

export const boxOf = (fragments: readonly Fragment[]): Box => ({
  left: minOf(fragments, ({ left }) => left),
  right: maxOf(fragments, ({ right }) => right),
  top: minOf(fragments, ({ y, size }) => y - 0.8 * size),
  bottom: maxOf(fragments, ({ y, size }) => y + 0.2 * size),
});

export const runsOf = (fragments: readonly Fragment[]): PaintedRun[] => fragments.flatMap(({ runs }) => runs);

export function commonestFont(fragments: readonly Fragment[]): string | undefined {
  const groups = [...groupBy(fragments, ({ font }) => font)];
  return groups.sort(([, one], [, other]) => other.length - one.length)[0]?.[0];
}

/** The stretches that some intervals cover, from left to right. */
export function unionOf(intervals: readonly Interval[], maxGap = 0): Interval[] {
  const union: Interval[] = [];
  for (const { left, right } of intervals.toSorted((one, other) => one.left - other.left)) {
    const last = union.at(-1);
    if (last && left <= last.right + maxGap) last.right = Math.max(last.right, right);
    else union.push({ left, right });
  }
  return union;
}
