// Puts cells into rows. Each cell takes up a stretch of the page's height, and the rows are the most levels that can
// be drawn so that each has a cell to itself. A cell that reaches several levels spans those rows.
import { countWhile } from "../../../core/algorithms/sorted.ts";
import { centreOf, type Interval, maxOf, minOf } from "./fragments.ts";
import { type PlacedCell, rowsIn } from "./layout.ts";
import { covers, lengthOf, type Stroke, strokesBetween } from "./strokes.ts";
import type { Piece } from "./wrapped-cells.ts";

const topOf = ([first]: Piece[]): number => first!.y - 0.65 * first!.size;
const bottomOf = (cell: Piece[]): number => cell.at(-1)!.y + 0.1 * cell.at(-1)!.size;
const middleOf = ({ fragments }: PlacedCell): number => (fragments[0]!.y + fragments.at(-1)!.y) / 2;

export function placeInRows(cells: Piece[][], columns: Interval[], across: Stroke[]): PlacedCell[] {
  const levels: number[] = [];
  for (const cell of cells.toSorted((one, other) => bottomOf(one) - bottomOf(other)))
    if (levels.length === 0 || topOf(cell) > levels.at(-1)!) levels.push(bottomOf(cell));

  const placed = cells.map((fragments) => {
    const row = countWhile(levels, (level) => level < topOf(fragments));
    const end = countWhile(levels, (level) => level <= bottomOf(fragments));
    const column = minOf(fragments, ({ range }) => range[0]);
    return {
      row,
      column,
      rowSpan: end - row,
      columnSpan: maxOf(fragments, ({ range }) => range[1]) - column + 1,
      fragments,
    };
  });

  const spanner = new RowSpanner(placed, levels.length);
  spanner.spanCentredLabels();
  spanner.spanOpenCells(columns, across);
  return withoutIdleRows(placed);
}

/** Drops the levels that were made only by a label which stands between two rows. */
function withoutIdleRows(cells: PlacedCell[]): PlacedCell[] {
  const used = [...new Set(cells.map(({ row }) => row))].sort((one, other) => one - other);
  const indexOf = (row: number) => countWhile(used, (each) => each < row);
  return cells.map((cell) => ({
    ...cell,
    row: indexOf(cell.row),
    rowSpan: indexOf(cell.row + cell.rowSpan) - indexOf(cell.row),
  }));
}

/** Stretches the cells that are merged down over the empty places that they stand for. */
class RowSpanner {
  readonly #cells: PlacedCell[];
  readonly #places: (PlacedCell | undefined)[][];
  /** The cells that start in each row. */
  readonly #rows: PlacedCell[][];

  constructor(cells: PlacedCell[], height: number) {
    this.#cells = cells;
    this.#places = Array.from({ length: height }, () => []);
    this.#rows = Array.from({ length: height }, () => []);
    for (const row of rowsIn(cells)) this.#rows[row[0]!.row] = row;
    for (const cell of cells) this.#stretch(cell, cell.row, cell.row + cell.rowSpan - 1);
  }

  /** A merged cell is painted with its first row, however far down its text is set. It ends as far below the text. */
  spanCentredLabels(): void {
    const painted = this.#cells.toSorted((one, other) => one.fragments[0]!.order - other.fragments[0]!.order);
    for (const [index, cell] of painted.entries()) {
      const [before, after] = [painted[index - 1], painted[index + 1]];
      if (!after || after.row > cell.row) continue;

      const mate = before && before.column < cell.column && before.row <= after.row ? before : after;
      const first = mate.row;
      if (first >= cell.row + cell.rowSpan - 1 || first > cell.row || !this.#isFree(cell, first, cell.row)) continue;

      const mirror = 2 * middleOf(cell) - this.#middleOfRow(first, cell) + 0.5 * cell.fragments[0]!.size;
      let last = cell.row + cell.rowSpan - 1;
      while (this.#isFree(cell, last + 1, last + 1) && this.#middleOfRow(last + 1, cell) <= mirror) last++;
      this.#stretch(cell, first, last);
    }
  }

  /** Where rows have lines between them, a line that stops short of a column shows that its cell goes on. */
  spanOpenCells(columns: Interval[], across: Stroke[]): void {
    const width = columns.at(-1)!.right - columns[0]!.left;
    const isOpenUnder = (row: number, cell: PlacedCell) => {
      const [above, below] = [this.#rows[row], this.#rows[row + 1]];
      if (!above?.length || !below?.length) return false;
      const rules = strokesBetween(
        across,
        minOf(above, ({ fragments }) => fragments.at(-1)!.y),
        maxOf(below, ({ fragments }) => fragments[0]!.y),
      );
      const isLong = (rule: Stroke) =>
        lengthOf(rule) > 0.5 * width && columns.filter((column) => covers(rule, centreOf(column))).length > 1;
      return rules.some(isLong) && !rules.some((rule) => covers(rule, centreOf(columns[cell.column]!)));
    };

    for (const cell of this.#cells) {
      let last = cell.row + cell.rowSpan - 1;
      while (this.#isFree(cell, last + 1, last + 1) && isOpenUnder(last, cell)) last++;
      this.#stretch(cell, cell.row, last);
    }
  }

  #middleOfRow(row: number, except: PlacedCell): number {
    return minOf(
      this.#rows[row]!.filter((cell) => cell !== except),
      middleOf,
    );
  }

  #isFree(cell: PlacedCell, first: number, last: number): boolean {
    const isOwn = (place: PlacedCell | undefined) => place === undefined || place === cell;
    return (
      last < this.#places.length &&
      this.#places
        .slice(first, last + 1)
        .every((row) => row.slice(cell.column, cell.column + cell.columnSpan).every(isOwn))
    );
  }

  #stretch(cell: PlacedCell, first: number, last: number): void {
    [cell.row, cell.rowSpan] = [first, last - first + 1];
    for (const row of this.#places.slice(first, last + 1))
      for (let column = cell.column; column < cell.column + cell.columnSpan; column++) row[column] = cell;
  }
}
