// A table that goes on over a page is kept as one table for each page, so that each row is cited by its own page.
// Where the page does not repeat the header, it is copied from the page before.
import { type Interval, overlapOf } from "./fragments.ts";
import { holdsFigure, isHeaderOf, type Layout, type PlacedCell, rowsIn, textOfCell } from "./layout.ts";

/** `next` under the header of `previous`, or undefined if it has a header of its own or other columns. */
export function continued(previous: Layout, next: Layout): Layout | undefined {
  const header = headerOf(previous);
  const [first, ...rest] = rowsIn(next.cells);
  if (header.length === 0 || !first || next.isUnsure || previous.isUnsure) return undefined;

  const labels = new Set(header.map(textOfCell));
  const isRepeated = first.filter((cell) => labels.has(textOfCell(cell))).length > first.length / 2;
  if (isRepeated || (next.headerRows > 0 && !first.some(holdsFigure) && isHeaderOf(first, rest.flat())))
    return undefined;

  // Facing pages may have different margins.
  const shift = previous.columns[0]!.left - next.columns[0]!.left;
  const places =
    placesOf(next.columns, previous.columns, 0) ??
    (next.columns.length === previous.columns.length ? placesOf(next.columns, previous.columns, shift) : undefined);
  if (!places) return undefined;

  const headerRows = Math.max(...header.map(({ row, rowSpan }) => row + rowSpan));
  const body = next.cells.map((cell) => {
    const column = places[cell.column]!;
    return {
      ...cell,
      row: cell.row + headerRows,
      column,
      columnSpan: places[cell.column + cell.columnSpan - 1]! - column + 1,
    };
  });
  return { ...next, columns: previous.columns, cells: [...header, ...body], headerRows };
}

/** A table's header. If nothing marks one, a first row of three or more labels is taken for it, as the writer does. */
function headerOf({ cells, headerRows }: Layout): PlacedCell[] {
  const [first = []] = rowsIn(cells);
  if (headerRows === 0) return first.length > 2 && !first.some(holdsFigure) ? first : [];

  const isDivided = cells.some(
    ({ row, rowSpan, columnSpan, column }) =>
      row + rowSpan === headerRows &&
      columnSpan > 1 &&
      cells.some((below) => below.row === headerRows && below.column === column + 1 && !holdsFigure(below)),
  );
  return cells.filter(({ row }) => row < headerRows + (isDivided ? 1 : 0));
}

/** The earlier column that each column stands under, if each is under exactly one and no two share it. */
function placesOf(columns: Interval[], earlier: Interval[], shift: number): number[] | undefined {
  const places = columns.map(({ left, right }) => {
    const moved = { left: left + shift, right: right + shift };
    const under = earlier.flatMap((column, index) => (overlapOf(column, moved) > 2 ? [index] : []));
    return under.length === 1 ? under[0]! : -1;
  });
  const isInOrder = places.every((place, index) => place > (places[index - 1] ?? -1));
  return isInOrder && places.length * 2 > earlier.length ? places : undefined;
}
