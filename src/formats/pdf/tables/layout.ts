import { groupBy } from "../../../core/algorithms/groups.ts";
import { type Box, commonestFont, type Fragment, type Interval, isFigure, shareOf } from "./fragments.ts";

/** A cell's place in its table, counted from the top left, and its lines. */
export interface PlacedCell {
  row: number;
  column: number;
  rowSpan: number;
  columnSpan: number;
  fragments: Fragment[];
}

/** A table as it lies on one page. Only the cells that hold text are listed. */
export interface Layout {
  box: Box;
  columns: Interval[];
  cells: PlacedCell[];
  /** 0 if nothing shows that the table has a header. */
  headerRows: number;
  caption?: Fragment[];
  /** Set if the text is a table's, but its values cannot be put under their headers with confidence. */
  isUnsure?: boolean;
}

export const fragmentsIn = (cells: readonly PlacedCell[]): Fragment[] => cells.flatMap(({ fragments }) => fragments);

export const textOfCell = ({ fragments }: PlacedCell): string => fragments.map(({ text }) => text).join(" ");

export const holdsFigure = ({ fragments }: PlacedCell): boolean => fragments.every(isFigure);

export const rowsIn = (cells: readonly PlacedCell[]): PlacedCell[][] =>
  [...groupBy(cells, ({ row }) => row)]
    .sort(([one], [other]) => one - other)
    .map(([, row]) => row.sort((one, other) => one.column - other.column));

export const columnsIn = (cells: readonly PlacedCell[]): PlacedCell[][] =>
  [...groupBy(cells, ({ column }) => column)].sort(([one], [other]) => one - other).map(([, column]) => column);

/** Whether a row heads the cells below it: it is in another font, or it has words where they have numbers. */
export function isHeaderOf(row: readonly PlacedCell[], below: readonly PlacedCell[]): boolean {
  const columns = groupBy(below, ({ column }) => column);
  const heads = row.filter(({ column }) => columns.has(column));
  const hasOwnFont = ({ column, fragments }: PlacedCell) =>
    fragments[0]!.font !== commonestFont(fragmentsIn(columns.get(column)!));
  if (heads.length > 0 && shareOf(heads, hasOwnFont) > 0.6) return true;

  const isNumeric = (cell: PlacedCell) => holdsFigure(cell) || /^\d/.test(cell.fragments[0]!.text);
  const overNumbers = heads.filter(({ column }) => shareOf(columns.get(column)!, isNumeric) > 0.6);
  const isOverFigures = ({ column }: PlacedCell) => columns.get(column)!.some(holdsFigure);
  return !heads.some(holdsFigure) && overNumbers.some((head) => !isNumeric(head) || isOverFigures(head));
}
