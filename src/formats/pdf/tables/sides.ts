// Tells a table from things that only stand side by side, by the order in which they were painted. A table is painted
// row by row, whereas all of a page's left column is painted before any of its right column.
import { type Fragment, isFigure, type Line, maxOf, minOf, shareOf, unionOf, wordCount } from "./fragments.ts";

export interface Split {
  /** The lines that the two sides take up, which may be more than the block's. */
  start: number;
  end: number;
  sides: [Fragment[], Fragment[]];
}

/** Divides a block at a gap that the painting crosses only once. */
export function sidesOf(lines: readonly (Line | undefined)[], start: number, end: number): Split | undefined {
  const block = lines.slice(start, end) as Line[];
  const fragments = block.flat();
  const columns = unionOf(fragments);
  const gaps = columns.slice(1).map(({ left }, index) => ({ left: columns[index]!.right, right: left }));

  const dividing = gaps.filter(({ right }) => new Sides(right).take(fragments));
  if (dividing.length === gaps.length && isPaintedByColumn(block)) return undefined;

  for (const { right } of dividing.slice(0, 4)) {
    const sides = new Sides(right);
    sides.take(fragments);
    let [from, to] = [start, end];
    while (lines[from - 1] && sides.take(lines[from - 1]!)) from--;
    while (lines[to] && sides.take(lines[to]!)) to++;

    const isTall = (side: Fragment[]) => maxOf(side, ({ y }) => y) - minOf(side, ({ y }) => y) > side[0]!.size;
    if (sides.fragments.every(isTall)) return { start: from, end: to, sides: sides.fragments };
  }
  return undefined;
}

/** Some programs paint a table one column at a time. Its rows then still line up, and it has short values. */
function isPaintedByColumn(block: Line[]): boolean {
  const isLevel = (line: Line) => line.length > 2 && line.every(({ y }) => Math.abs(y - line[0]!.y) < 0.5);
  return (
    block.length > 2 &&
    shareOf(block, (line) => isLevel(line) && line.some(isFigure)) > 0.6 &&
    shareOf(block.flat(), (fragment) => wordCount(fragment) > 5) < 0.1
  );
}

/** The fragments on the two sides of a gap, of which one side was painted wholly before the other. */
class Sides {
  readonly fragments: [Fragment[], Fragment[]] = [[], []];
  readonly #edge: number;
  #first = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
  #last = [-1, -1];

  /** `edge` is where the right side starts. A line that is taken later may start a little before it. */
  constructor(edge: number) {
    this.#edge = edge;
  }

  /** Adds fragments, unless one of them crosses the gap or was painted out of turn. */
  take(fragments: readonly Fragment[]): boolean {
    const [first, last] = [[...this.#first], [...this.#last]];
    const sideOf = ({ right }: Fragment) => (right < this.#edge ? 0 : 1);
    const leftEnd = maxOf(this.fragments[0].slice(-50), ({ right }) => right);

    for (const fragment of fragments) {
      const side = sideOf(fragment);
      if (side === 1 && fragment.left < Math.min(leftEnd, this.#edge - 2 * fragment.size)) return false;
      first[side] = Math.min(first[side]!, fragment.order);
      last[side] = Math.max(last[side]!, fragment.order);
    }
    if (last[0]! > first[1]! && last[1]! > first[0]!) return false;

    [this.#first, this.#last] = [first, last];
    for (const fragment of fragments) this.fragments[sideOf(fragment)].push(fragment);
    return true;
  }
}
