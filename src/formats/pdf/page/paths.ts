import { type Box, boxOf, intersect, type Matrix } from "./geometry.ts";

/** The parts of a path that run along the page's axes. */
export interface StraightParts {
  /** Each has no width or no height. */
  lines: Box[];
  rectangles: Box[];
  /** Whether filling the path fills exactly its rectangles: it has no other shape, and no hole. */
  isRectangles: boolean;
}

/** PDF.js writes a path as numbers: a step's code, and then this many coordinates. */
const COORDINATES = [2, 2, 6, 4, 0];
const [MOVE, LINE, CLOSE] = [0, 1, 4];

/** In points. */
const MAX_SLANT = 0.3;
const MAX_RECTANGLES_COMPARED = 30;

export function straightPartsOf(path: ArrayLike<number>, [a, b, c, d, e, f]: Matrix): StraightParts {
  const parts: StraightParts = { lines: [], rectangles: [], isRectangles: true };
  let points: [x: number, y: number][] = [];
  let isCurved = false;

  const endSubpath = () => {
    const rectangle = isCurved ? undefined : rectangleOf(points);
    if (rectangle) parts.rectangles.push(rectangle);
    else if (points.length > 1) parts.isRectangles = false;
    [points, isCurved] = [[], false];
  };

  for (let at = 0; at < path.length; at += 1 + (COORDINATES[path[at]!] ?? 0)) {
    const step = path[at]!;
    if (step === MOVE) endSubpath();

    const end = at + (COORDINATES[step] ?? 0);
    const [x, y] = [path[end - 1]!, path[end]!];
    const point = step === CLOSE ? points[0] : ([a * x + c * y + e, b * x + d * y + f] as [number, number]);
    const last = points.at(-1);
    if (!point) continue;

    if (step !== LINE && step !== CLOSE) isCurved ||= step !== MOVE;
    else if (last && isLevel(last, point) !== isUpright(last, point)) parts.lines.push(boxOf([...last, ...point]));
    points.push(point);
  }
  endSubpath();

  parts.isRectangles &&= !mayHaveHole(parts.rectangles);
  return parts;
}

const isLevel = (from: number[], to: number[]): boolean => Math.abs(from[1]! - to[1]!) < MAX_SLANT;
const isUpright = (from: number[], to: number[]): boolean => Math.abs(from[0]! - to[0]!) < MAX_SLANT;

function rectangleOf(points: readonly [number, number][]): Box | undefined {
  if (points.length < 4 || points.length > 6) return undefined;
  const isSquared = points.every((point, index) => {
    const next = points[(index + 1) % points.length]!;
    return isLevel(point, next) || isUpright(point, next);
  });
  const isClosed = points.slice(4).every((point) => isLevel(point, points[0]!) && isUpright(point, points[0]!));
  return isSquared && isClosed ? boxOf([...points[0]!, ...points[2]!]) : undefined;
}

/** A frame is drawn as one rectangle inside another. */
function mayHaveHole(rectangles: readonly Box[]): boolean {
  if (rectangles.length > MAX_RECTANGLES_COMPARED) return true;
  return rectangles.some((one, index) =>
    rectangles.slice(index + 1).some((other) => {
      const { width, height } = intersect(one, other);
      return width > 2 && height > 2;
    }),
  );
}
