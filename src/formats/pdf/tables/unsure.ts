import { centreOf, type Fragment, isFigure, type Line, shareOf } from "./fragments.ts";
import { columnsIn, holdsFigure, type PlacedCell, textOfCell } from "./layout.ts";
import type { Piece } from "./wrapped-cells.ts";

/** The share of lines or values that may fit their columns badly. */
const MAX_MISFIT_SHARE = 0.15;
const MAX_RAGGED_SHARE = 0.34;

/** Whether a value may have been put under the wrong header. `pieces` are `lines` after they were given columns. */
export function isUnsure(cells: PlacedCell[], headerRows: number, pieces: Piece[][], lines: Line[]): boolean {
  const isCrowded = (line: Line, index: number) =>
    line.filter(isFigure).length > Math.max(1, pieces[index]!.filter(isFigure).length);
  const isSpreadFigure = ({ columnSpan, fragments }: PlacedCell) => columnSpan > 1 && fragments.some(isFigure);
  const values = cells.filter(({ row }) => row >= headerRows);
  const columns = columnsIn(values.filter(({ columnSpan }) => columnSpan === 1));

  return (
    overlap(cells) ||
    (headerRows === 0 && opensWithValues(columns)) ||
    pieces[0]!.length < lines[0]!.length - 1 ||
    shareOf(lines, isCrowded) > MAX_MISFIT_SHARE ||
    shareOf(pieces, (line) => line.some(holdsTwoFigures)) > MAX_MISFIT_SHARE ||
    shareOf(values, isSpreadFigure) > MAX_MISFIT_SHARE ||
    shareOf(columns, (column) => column.length > 2 && !isAligned(column)) > MAX_RAGGED_SHARE ||
    (headerRows > 0 &&
      isUnmatched(
        cells.filter(({ row }) => row < headerRows),
        values,
        columns,
      ))
  );
}

/** Whether two numbers that were painted apart, and are not the groups of one such as "12 500", share a cell. */
function holdsTwoFigures({ runs, text }: Fragment): boolean {
  const [first, second] = runs;
  return runs.length === 2 && first!.size === second!.size && /^[\d.,]*\d (?!\d{3}\b)\d[\d.,]*$/.test(text);
}

/** Whether a first row of words, which the writer would take for a header, is repeated further down its columns. */
function opensWithValues(columns: PlacedCell[][]): boolean {
  const isRepeated = ([first, ...rest]: PlacedCell[]) =>
    first!.row === 0 && rest.filter((cell) => textOfCell(cell) === textOfCell(first!)).length > 1;
  return columns.length > 2 && !columns.some(([first]) => holdsFigure(first!)) && columns.some(isRepeated);
}

/** Whether two cells claim one place. */
function overlap(cells: PlacedCell[]): boolean {
  const taken = new Set<string>();
  let claimed = 0;
  for (const { row, column, rowSpan, columnSpan } of cells) {
    for (let down = 0; down < rowSpan; down++)
      for (let across = 0; across < columnSpan; across++) taken.add(`${row + down} ${column + across}`);
    claimed += rowSpan * columnSpan;
  }
  return taken.size < claimed;
}

/** Whether some values have no header, although they are figures or a header has no values. */
function isUnmatched(heads: PlacedCell[], values: PlacedCell[], columns: PlacedCell[][]): boolean {
  const isUnder = (head: PlacedCell, { column, columnSpan }: PlacedCell) =>
    column < head.column + head.columnSpan && head.column < column + columnSpan;
  const isOwnFigure = (cell: PlacedCell) => holdsFigure(cell) && !/^[([±]/.test(textOfCell(cell));
  const headless = columns.filter(([cell]) => cell!.column > 0 && !heads.some((head) => isUnder(head, cell!)));
  const isBare = (head: PlacedCell) => !values.some((cell) => isUnder(head, cell));
  return headless.some((column) => column.some(isOwnFigure)) || (headless.length > 0 && heads.some(isBare));
}

/** Whether half the cells of a column share a left edge, a right edge, a centre or a decimal point. */
export function isAligned(column: PlacedCell[]): boolean {
  const firsts = column.map(({ fragments }) => fragments[0]!);
  const pointOf = ({ text, left, right }: Fragment) =>
    left + ((right - left) * `${text}.`.search(/\.|(?<=\d)[^\d,]/)) / text.length;
  const needed = Math.max(2, Math.ceil(firsts.length / 2));
  const tolerance = 0.2 * firsts[0]!.size;

  const isShared = (measure: (fragment: Fragment) => number) => {
    const places = firsts.map(measure).sort((one, other) => one - other);
    return places.some((place, index) => (places[index + needed - 1] ?? Number.POSITIVE_INFINITY) - place < tolerance);
  };
  return [({ left }: Fragment) => left, ({ right }: Fragment) => right, centreOf, pointOf].some(isShared);
}
