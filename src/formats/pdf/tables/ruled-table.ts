import { countWhile } from "../../../core/algorithms/sorted.ts";
import {
  centreOf,
  type Fragment,
  isFigure,
  type Line,
  linesOf,
  type PaintedRun,
  runsOf,
  shareOf,
} from "./fragments.ts";
import type { Grid } from "./grids.ts";
import { columnsIn, isHeaderOf, type Layout, type PlacedCell, rowsIn } from "./layout.ts";
import { cutAtEdges } from "./seams.ts";

/** What a grid holds. */
export interface RuledText {
  layout: Layout;
  /** The same text as lines, cut at the grid's edges. */
  lines: Line[];
  /** Whether some rows or columns have no line between them, so that the text's alignment must divide them. */
  isPartlyRuled: boolean;
}

/** Puts the runs that lie inside a grid into its cells. */
export function fillGrid({ box, xs, ys, places }: Grid, runs: readonly PaintedRun[]): RuledText {
  const indexIn = (edges: number[], place: number) =>
    Math.max(
      0,
      Math.min(
        edges.length - 1,
        countWhile(edges, (edge) => edge <= place),
      ) - 1,
    );
  const rowOf = ({ y, size }: Fragment) => places[indexIn(ys, y - 0.3 * size)]!;

  const lines = linesOf(runs).map((line) =>
    line.flatMap((fragment) => {
      const row = rowOf(fragment);
      const edges = xs.filter((_, column) => row[column] !== row[column - 1]);
      return cutAtEdges(fragment, edges);
    }),
  );
  for (const fragment of lines.flat()) rowOf(fragment)[indexIn(xs, centreOf(fragment))]!.fragments.push(fragment);

  const filled = [...new Set(places.flat())].filter(({ fragments }) => fragments.length > 0);
  const cells = withoutBoxesAbove(filled).map((cell) => ({
    ...cell,
    fragments: linesOf(runsOf(cell.fragments)).flat(),
  }));
  const kept = new Set(runsOf(cells.flatMap(({ fragments }) => fragments)));
  const columns = xs.slice(1).map((right, index) => ({ left: xs[index]!, right }));
  const top = cells.length < filled.length ? ys[cells[0]!.row]! : box.top;

  return {
    layout: { box: { ...box, top }, columns, cells, headerRows: headerRowsOf(cells, columns.length) },
    lines: lines.filter(([first]) => kept.has(first!.runs[0]!)),
    isPartlyRuled: rowsIn(cells).some(holdsSeveralRows) || columnsIn(cells).some(holdsSeveralColumns),
  };
}

/** Leaves out the boxes that share a frame with the table, such as the addresses above an invoice's items. */
function withoutBoxesAbove(cells: PlacedCell[]): PlacedCell[] {
  const rows = rowsIn(cells);
  const widest = Math.max(...rows.map(({ length }) => length));
  const first = rows.findIndex(({ length }) => length > 0.7 * widest);
  const isBox = ({ fragments, columnSpan }: PlacedCell) =>
    columnSpan > 1 && (fragments.length > 2 || fragments.some(({ text }) => /:(?: |$)/.test(text)));
  const last = rows.slice(0, Math.max(0, first)).findLastIndex((row) => row.some(isBox));
  return rows.slice(last + 1).flat();
}

/** Counts the rows down to the header, which a title across the whole table may come before. */
function headerRowsOf(cells: PlacedCell[], width: number): number {
  const rows = rowsIn(cells);
  const index = rows.findIndex(([first]) => first!.columnSpan < width);
  const header = rows[index];
  if (!header) return 0;

  const end = Math.max(...header.map(({ row, rowSpan, columnSpan }) => row + (columnSpan === 1 ? rowSpan : 1)));
  const body = cells.filter(({ row }) => row >= end);
  return isHeaderOf(header, body) ? end : 0;
}

/** Whether one band between two lines holds several rows, as the items of an invoice do. */
function holdsSeveralRows(band: PlacedCell[]): boolean {
  const stacks = band.filter(({ rowSpan }) => rowSpan === 1).map(({ fragments }) => fragments);
  const [first, ...others] = stacks.filter((stack) => stack.at(-1)!.y - stack[0]!.y > stack[0]!.size);
  if (!first) return false;

  const labels = first.filter(({ text }) => !/^\p{Ll}/u.test(text));
  const isBesideFirst = ({ y, size }: Fragment) => labels.some((each) => Math.abs(each.y - y) < 0.3 * size);
  const isValue = (each: Fragment) => isFigure(each) && !/^[([±]/.test(each.text);
  const isPaintedAcross = (stack: Fragment[]) =>
    stack[0]!.order < first.at(-1)!.order && first[0]!.order < stack.at(-1)!.order;
  return others.some(
    (stack) =>
      stack.filter((each) => isValue(each) && isBesideFirst(each)).length > 1 ||
      (isPaintedAcross(stack) && stack.slice(1).some(({ text }) => /^[^\p{Ll}]/u.test(text))),
  );
}

/** Whether the cells of one ruled column each hold several figures, far apart. */
function holdsSeveralColumns(column: PlacedCell[]): boolean {
  const isDivided = ({ fragments: [first, second] }: PlacedCell) =>
    second !== undefined && Math.abs(second.y - first!.y) < 0.3 * second.size && isFigure(second);
  return shareOf(column, isDivided) >= 0.5;
}

/** Takes the line just above a grid as its header, if the grid has none and the line has a label for each column. */
export function withHeaderAbove(layout: Layout, line: Line | undefined): Layout {
  if (!line || layout.headerRows > 0 || line.length < Math.max(2, layout.columns.length - 1)) return layout;

  const header = line.map((fragment) => {
    const column = layout.columns.findIndex(
      ({ left, right }) => left - 1 <= fragment.left && fragment.right <= right + 1,
    );
    return { row: 0, column, rowSpan: 1, columnSpan: 1, fragments: [fragment] };
  });
  const fits = header.every(({ column }, index) => column > (header[index - 1]?.column ?? -1));
  if (!fits || !isHeaderOf(header, layout.cells)) return layout;

  const cells = [...header, ...layout.cells.map((cell) => ({ ...cell, row: cell.row + 1 }))];
  return { ...layout, box: { ...layout.box, top: line[0]!.y - line[0]!.size }, cells, headerRows: 1 };
}
