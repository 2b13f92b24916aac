/** An affine transform, in PDF's order. */
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

/** An upright rectangle. `x` and `y` are its least coordinates. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

/** The transform that applies `inner` and then `outer`. */
export function multiply(outer: Matrix, inner: ArrayLike<number>): Matrix {
  const [a, b, c, d, e, f] = outer;
  const m = inner as Matrix;
  return [
    a * m[0] + c * m[1],
    b * m[0] + d * m[1],
    a * m[2] + c * m[3],
    b * m[2] + d * m[3],
    a * m[4] + c * m[5] + e,
    b * m[4] + d * m[5] + f,
  ];
}

/** The box around a rectangle that is given by two opposite corners, once it is transformed. */
export function boxOf(corners: ArrayLike<number>, [a, b, c, d, e, f]: Matrix = IDENTITY): Box {
  const [x, y] = [corners[0]!, corners[1]!];
  const [across, up] = [corners[2]! - x, corners[3]! - y];
  return {
    x: a * x + c * y + e + Math.min(0, a * across) + Math.min(0, c * up),
    y: b * x + d * y + f + Math.min(0, b * across) + Math.min(0, d * up),
    width: Math.abs(a * across) + Math.abs(c * up),
    height: Math.abs(b * across) + Math.abs(d * up),
  };
}

export const transformBox = ({ x, y, width, height }: Box, matrix: Matrix): Box =>
  boxOf([x, y, x + width, y + height], matrix);

export const contains = (box: Box, x: number, y: number): boolean =>
  x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;

export const isSameBox = (one: Box, other: Box): boolean =>
  Math.hypot(one.x - other.x, one.y - other.y, one.width - other.width, one.height - other.height) < 0.01;

/** What two boxes share. If they do not meet, its width or height is negative. */
export function intersect(one: Box, other: Box): Box {
  const [x, y] = [Math.max(one.x, other.x), Math.max(one.y, other.y)];
  const width = Math.min(one.x + one.width, other.x + other.width) - x;
  return { x, y, width, height: Math.min(one.y + one.height, other.y + other.height) - y };
}

export const grow = ({ x, y, width, height }: Box, across: number, up = across): Box => ({
  x: x - across,
  y: y - up,
  width: width + 2 * across,
  height: height + 2 * up,
});

const GRID_SIZE = 24;
/** Bounds the work for each point, on a page such as a map that has very many shapes in one place. */
const MAX_BOXES_TRIED = 200;

/** Finds the boxes at a point, by a grid over the page. */
export class BoxIndex<Item extends Box> {
  readonly #page: Box;
  readonly #cells: Item[][] = [];

  constructor(page: Box, items: readonly Item[]) {
    this.#page = page;
    for (const item of items) {
      const [right, last] = [this.#column(item.x + item.width), this.#row(item.y + item.height)];
      for (let row = this.#row(item.y); row <= last; row++)
        for (let column = this.#column(item.x); column <= right; column++) {
          this.#cells[row * GRID_SIZE + column] ??= [];
          this.#cells[row * GRID_SIZE + column]!.push(item);
        }
    }
  }

  /** The boxes that hold a point, last first. */
  at(x: number, y: number): Item[] {
    const cell = this.#cellAt(x, y);
    const found: Item[] = [];
    for (let index = cell.length - 1; index >= Math.max(0, cell.length - MAX_BOXES_TRIED); index--)
      if (contains(cell[index]!, x, y)) found.push(cell[index]!);
    return found;
  }

  /** Whether `at` may miss the earliest boxes at a point. */
  isCrowdedAt(x: number, y: number): boolean {
    return this.#cellAt(x, y).length > MAX_BOXES_TRIED;
  }

  #cellAt(x: number, y: number): Item[] {
    return this.#cells[this.#row(y) * GRID_SIZE + this.#column(x)] ?? [];
  }

  #column(x: number): number {
    return cellOf((x - this.#page.x) / this.#page.width);
  }

  #row(y: number): number {
    return cellOf((y - this.#page.y) / this.#page.height);
  }
}

const cellOf = (share: number): number => Math.max(0, Math.min(GRID_SIZE - 1, Math.floor(share * GRID_SIZE)));
