import type { Knot } from "./knot.ts";

const NARROWEST_COLUMN = 150;
const WIDEST_COLUMN = 300;
const ROW = 92;
const TOP = 22;

const INDENT = 26;
const STEP = 48;
const TIED_STEP = 82;

export interface Point {
  x: number;
  y: number;
}

export interface PlacedKnot extends Point {
  knot: Knot;
  /** The thread that leads to it, as an SVG path, and where on that its tie is written. */
  thread?: string;
  tieAt?: Point;
  depth: number;
}

export interface Layout {
  direction: "across" | "down";
  knots: PlacedKnot[];
  height: number;
  /** How wide a label may be, going across. */
  column: number;
}

const depthOf = (knots: readonly Knot[]): number => Math.max(0, ...knots.map(({ next }) => 1 + depthOf(next)));

/** Left to right where there is room, and else top to bottom. Knots are listed in reading order. */
export function layOut(roots: readonly Knot[], width: number): Layout {
  const depth = depthOf(roots);
  return width / depth >= NARROWEST_COLUMN ? across(roots, width, depth) : down(roots);
}

/** Each leaf has a row, and a knot is level with its first branch, so that a single chain is a single line. */
function across(roots: readonly Knot[], width: number, depth: number): Layout {
  const margin = NARROWEST_COLUMN / 2;
  const column = Math.min(WIDEST_COLUMN, (width - 2 * margin) / Math.max(1, depth - 1));
  const left = (width - column * (depth - 1)) / 2;
  const knots: PlacedKnot[] = [];
  let row = 0;

  function place(knot: Knot, level: number, from?: Point): void {
    const at = { x: left + level * column, y: TOP + row * ROW };
    knots.push({ knot, ...at, depth: level, ...(from && threadAcross(from, at, level, knot.tie !== undefined)) });
    for (const next of knot.next) place(next, level + 1, at);
    if (knot.next.length === 0) row += 1;
  }

  for (const root of roots) place(root, 0);
  return { direction: "across", knots, height: row * ROW + 4, column: Math.min(column - 16, NARROWEST_COLUMN) };
}

function threadAcross(from: Point, to: Point, level: number, isTied: boolean): Pick<PlacedKnot, "thread" | "tieAt"> {
  const span = to.x - from.x;
  const middle = from.x + span / 2;
  const start = `M${from.x} ${from.y}`;

  if (from.y !== to.y) {
    // It drops beside the label of the knot that it leaves.
    const drop = from.x + Math.min(span * 0.42, NARROWEST_COLUMN / 2 + 6);
    const thread = `${start}Q${drop} ${from.y} ${drop} ${from.y + 36}V${to.y - 30}q0 30 30 30H${to.x}`;
    return { thread, tieAt: { x: (drop + to.x) / 2 - 6, y: to.y } };
  }

  const sway = level % 2 === 0 ? -14 : 14;
  const { y } = to;
  const wave = `C${from.x + span / 3} ${y + sway * 2} ${to.x - span / 3} ${y - sway * 2} ${to.x} ${y}`;
  const loop = [
    `C${from.x + span / 4} ${y + 16} ${middle + 14} ${y + 14} ${middle + 14} ${y - 6}`,
    `c0-16-28-16-28 0`,
    `C${middle - 14} ${y + 14} ${to.x - span / 4} ${y + 16} ${to.x} ${y}`,
  ].join("");
  return { thread: start + (isTied ? wave : loop), tieAt: { x: middle, y } };
}

/** Each knot has a row. It is indented only where the thread forks. */
function down(roots: readonly Knot[]): Layout {
  const knots: PlacedKnot[] = [];
  let y = TOP - STEP;

  function place(knot: Knot, level: number, x: number, from?: Point): void {
    y += knot.tie ? TIED_STEP : STEP;
    const at = { x, y };
    const thread =
      from?.x === x
        ? `M${x} ${from.y}C${x + 16} ${from.y + 24} ${x - 16} ${y - 24} ${x} ${y}`
        : from && `M${from.x} ${from.y}V${y - 22}Q${from.x} ${y} ${x} ${y}`;

    knots.push({ knot, ...at, depth: level, thread, tieAt: { x: x + 22, y: y - TIED_STEP / 2 + 2 } });
    for (const next of knot.next) place(next, level + 1, knot.next.length > 1 ? x + INDENT : x, at);
  }

  for (const root of roots) place(root, 0, 18);
  return { direction: "down", knots, height: y + TOP + 4, column: 0 };
}
