// Reads a table from the alignment of its text: first the columns, then the lines that are one cell, then the rows.
import { type ColumnRange, columnsOf, rangeOf } from "./columns.ts";
import { boxOf, centreOf, type Fragment, fragmentOf, type Interval, type Line, overlapOf } from "./fragments.ts";
import { fragmentsIn, holdsFigure, isHeaderOf, type Layout, type PlacedCell, rowsIn, textOfCell } from "./layout.ts";
import { withTightCellsCut } from "./seams.ts";
import { groupsOf, upperLineCount } from "./stacked-header.ts";
import { covers, type Stroke, type Strokes, strokesBetween } from "./strokes.ts";
import { placeInRows } from "./table-rows.ts";
import { isUnsure } from "./unsure.ts";
import { cellsIn, type Piece } from "./wrapped-cells.ts";

const MAX_COLUMNS = 60;

/** The layout of a block of lines, or undefined if it has fewer than two columns. */
export function alignedLayout(block: Line[], { across, down }: Strokes): Layout | undefined {
  if (block.some(({ length }) => length > MAX_COLUMNS)) return undefined;

  const box = boxOf(block.flat());
  const rules = strokesBetween(across, box.top, box.bottom).filter((rule) => overlapOf(rule, box) > 0);
  const edges = strokesBetween(down, box.left, box.right)
    .filter((rule) => covers(rule, (box.top + box.bottom) / 2))
    .map(({ at }) => at);
  return layOut(withTightCellsCut(block), rules, edges);
}

function layOut(lines: Line[], across: Stroke[], edges: number[]): Layout | undefined {
  const upper = lines.slice(0, upperLineCount(lines, across));
  const lower = lines.slice(upper.length);
  const columns = columnsOf(lower, upper.flat(), edges);
  if (columns.length < 2 || columns.length > MAX_COLUMNS) return undefined;

  const pieces = lower.map((line, index) => piecesOf(line, index, columns));
  const body = placeInRows(cellsIn(pieces, across), columns, across);
  const { cells, groupRows } = withUpperLines(body, upper, columns, across);

  const [first = [], ...rest] = rowsIn(body);
  const hasHeader = groupRows > 0 || isHeaderOf(first, rest.flat()) || isRuledOff(first, rest, across);
  const headerRows = hasHeader ? groupRows + (goesOnHeader(first, rest) ? 2 : 1) : 0;
  return { box: boxOf(lines.flat()), columns, cells, headerRows, isUnsure: isUnsure(cells, headerRows, pieces, lower) };
}

/** Gives each fragment of a line its columns, and joins those that stand in the same one. */
function piecesOf(line: Line, index: number, columns: Interval[]): Piece[] {
  const pieces: Piece[] = [];
  for (const fragment of line) {
    const range = rangeOf(fragment, columns);
    const last = pieces.at(-1);
    if (last && last.range[1] >= range[0]) {
      if (last.range[0] < range[0]) last.range[1] = range[0] - 1;
      else if (range[1] > last.range[1]) range[0] = last.range[1] + 1;
      else {
        const { runs, text } = fragmentOf([...last.runs, ...fragment.runs].sort((one, other) => one.x - other.x));
        Object.assign(last, { runs, text, right: fragment.right });
        continue;
      }
    }
    pieces.push({ ...fragment, line: index, range });
  }
  return pieces;
}

/** Adds the lines above the first row: a label of several columns gets a row of its own, and the rest join that row. */
function withUpperLines(
  body: PlacedCell[],
  upper: Line[],
  columns: Interval[],
  across: Stroke[],
): { cells: PlacedCell[]; groupRows: number } {
  const heads = body.filter(({ row }) => row === 0);
  const headOf = (column: number) =>
    heads.find((head) => column >= head.column && column < head.column + head.columnSpan);
  const labelled = columns.map((_, column) => headOf(column) !== undefined);
  const painted = [...upper.flat(), ...fragmentsIn(heads)].sort((one, other) => one.order - other.order);
  const groups: PlacedCell[][] = [];

  const join = (label: Fragment, [column, last]: ColumnRange) => {
    const head = headOf(column);
    if (head) head.fragments = [label, ...head.fragments];
    else
      heads.push({
        row: 0,
        column,
        rowSpan: 1,
        columnSpan: labelled[last] ? 1 : last - column + 1,
        fragments: [label],
      });
  };
  const isPartOfHead = (label: Fragment) => {
    const [column, last] = rangeOf(label, columns);
    const next = headOf(column)?.fragments[0];
    if (!next) return true;
    const isRuled = strokesBetween(across, label.y, next.y - 0.5 * next.size).some((rule) =>
      covers(rule, centreOf(label)),
    );
    const isPaintedNext = painted[painted.indexOf(label) + 1] === next && next.y - label.y < 1.5 * label.size;
    return column === last && !isRuled && (isPaintedNext || /^[\p{Ll}(]/u.test(next.text));
  };

  for (const line of upper.toReversed()) {
    const labels = line.filter((label) => !isPartOfHead(label));
    for (const label of line) if (!labels.includes(label)) join(label, rangeOf(label, columns));

    const row = groupsOf(labels, columns, labelled, across).map(([column, last], index) => {
      return { row: 0, column, rowSpan: 1, columnSpan: last - column + 1, fragments: [labels[index]!] };
    });
    if (row.some(({ columnSpan }) => columnSpan > 1)) groups.unshift(row);
    else for (const { fragments, column } of row) join(fragments[0]!, [column, column]);
  }

  const below = [...heads, ...body.filter(({ row }) => row > 0)].map((cell) => ({
    ...cell,
    row: cell.row + groups.length,
  }));
  return {
    cells: [...groups.flatMap((cells, row) => cells.map((cell) => ({ ...cell, row }))), ...below],
    groupRows: groups.length,
  };
}

/** Whether the second row is the rest of the header: only one of the two labels the rows, and it has no figures. */
function goesOnHeader(first: PlacedCell[], [second, ...rest]: PlacedCell[][]): boolean {
  if (!second || rest.length === 0 || (first[0]!.column === 0) === (second[0]!.column === 0)) return false;
  const isWorded = (cell: PlacedCell) => /^[^\d]*[\p{L}\p{Sc}%][^\d]*$/u.test(textOfCell(cell));
  return second.length > 1 && second.every(isWorded) && rest[0]!.filter(holdsFigure).length >= second.length - 1;
}

/** Whether a line is drawn under the first row, and none under the second. */
function isRuledOff(first: PlacedCell[], [second, third]: PlacedCell[][], across: Stroke[]): boolean {
  const isRuled = (above: PlacedCell[], below: PlacedCell[]) =>
    strokesBetween(across, above[0]!.fragments.at(-1)!.y, below[0]!.fragments[0]!.y).some((rule) =>
      above.every(({ fragments }) => covers(rule, centreOf(fragments[0]!))),
    );
  return second !== undefined && third !== undefined && isRuled(first, second) && !isRuled(second, third);
}
