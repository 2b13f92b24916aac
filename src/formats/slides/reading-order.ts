// A slide lists its shapes in the order in which they were drawn. This finds the order in which they are read, by
// cutting the slide along its empty strips, again and again (the XY-cut):
//
//     [      A       ]
//     [ B ]      [ D ]      ->  A, B, C, D, E
//     [ C ]      [ E ]
import type { Part } from "../content/content.ts";

/** A rectangle, in any one unit. */
export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** What a text box, a table, a chart or a group of them says. */
export interface Shape {
  parts: Part[];
  box: Box | undefined;
}

type PlacedShape = Shape & { box: Box };
type Axis = readonly [start: "left" | "top", size: "width" | "height"];

const ACROSS: Axis = ["left", "width"];
const DOWN: Axis = ["top", "height"];

/** Text boxes often overlap at their margins, so this share of each edge is ignored. */
const MARGIN_SHARE = 0.08;
const MAX_CUT_DEPTH = 8;
/** Cutting takes quadratic time, so a drawing with more shapes is read line by line. */
const MAX_CUT_SHAPES = 200;
const MIN_LABELLED_ROWS = 3;

/** The shapes' parts in reading order. A shape with no known place comes last. */
export function inReadingOrder(shapes: readonly Shape[]): Part[] {
  const written = shapes.filter(({ parts }) => parts.length > 0);
  const placed = written.filter((shape): shape is PlacedShape => shape.box !== undefined);
  return [...cut(placed, 0), ...written.filter(({ box }) => !box)].flatMap(({ parts }) => parts);
}

/** The smallest box that holds the shapes that say something. */
export function boundsOf(shapes: readonly Shape[]): Box | undefined {
  const boxes = shapes.flatMap(({ box, parts }) => (box && parts.length > 0 ? box : []));
  if (boxes.length === 0) return undefined;

  return boxes.reduce((all, box) => {
    const [left, top] = [Math.min(all.left, box.left), Math.min(all.top, box.top)];
    const right = Math.max(all.left + all.width, box.left + box.width);
    const bottom = Math.max(all.top + all.height, box.top + box.height);
    return { left, top, width: right - left, height: bottom - top };
  });
}

/** Whether a shape lies wholly beside the slide, where the audience does not see it. */
export function isOffSlide(box: Box | undefined, slide: Pick<Box, "width" | "height">): boolean {
  if (!box) return false;
  return box.left >= slide.width || box.top >= slide.height || box.left + box.width < 0 || box.top + box.height < 0;
}

function cut(shapes: readonly PlacedShape[], depth: number): readonly PlacedShape[] {
  const groups = shapes.length > MAX_CUT_SHAPES || depth > MAX_CUT_DEPTH ? [] : groupsOf(shapes);
  if (groups.length > 1) return groups.flatMap((group) => cut(group, depth + 1));
  return [...shapes].sort((one, other) => one.box.top - other.box.top || one.box.left - other.box.left);
}

function groupsOf(shapes: readonly PlacedShape[]): PlacedShape[][] {
  const [columns, rows] = [split(shapes, ACROSS), split(shapes, DOWN)];
  if (columns.groups.length < 2) return joinColumns(rows.groups);

  // Two columns of many short rows are names beside their values. Otherwise, what stands closer belongs together.
  const isLabelled =
    columns.groups.length === 2 &&
    rows.groups.length >= MIN_LABELLED_ROWS &&
    rows.groups.every((row) => row.length === 2) &&
    columns.groups[0]!.every(({ parts }) => parts.length === 1);
  return isLabelled || rows.widestGap > columns.widestGap ? rows.groups : columns.groups;
}

/** Joins neighbouring rows that are parts of the same columns, such as the columns' headings and their text. */
function joinColumns(rows: readonly PlacedShape[][]): PlacedShape[][] {
  const hasColumns = (shapes: readonly PlacedShape[]) => split(shapes, ACROSS).groups.length > 1;
  const bands: PlacedShape[][] = [];

  for (const row of rows) {
    const last = bands.at(-1);
    if (last && hasColumns(last) && hasColumns([...last, ...row])) last.push(...row);
    else bands.push([...row]);
  }
  return bands;
}

/** Divides shapes at each empty strip along an axis. */
function split(shapes: readonly PlacedShape[], [start, size]: Axis): { groups: PlacedShape[][]; widestGap: number } {
  const startOf = ({ box }: PlacedShape) => box[start] + box[size] * MARGIN_SHARE;
  const groups: PlacedShape[][] = [];
  let [reached, edge, widestGap] = [Number.NEGATIVE_INFINITY, Number.NEGATIVE_INFINITY, 0];

  for (const shape of [...shapes].sort((one, other) => startOf(one) - startOf(other))) {
    const { box } = shape;
    if (groups.length > 0 && startOf(shape) <= reached) groups.at(-1)!.push(shape);
    else if (groups.push([shape]) > 1) widestGap = Math.max(widestGap, box[start] - edge);

    reached = Math.max(reached, box[start] + box[size] * (1 - MARGIN_SHARE));
    edge = Math.max(edge, box[start] + box[size]);
  }
  return { groups, widestGap };
}
