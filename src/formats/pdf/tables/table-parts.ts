import type { Cell, Inline, Part, Table } from "../../content/content.ts";
import { RIGHT_TO_LEFT } from "../bidi.ts";
import { type Fragment, fragmentOf, linesOf, maxOf, runsOf, shareOf } from "./fragments.ts";
import { fragmentsIn, holdsFigure, type Layout, type PlacedCell, rowsIn, textOfCell } from "./layout.ts";

/** Joins the lines of a cell or a caption. */
type JoinLines = (lines: Fragment[]) => Inline[];

/** A table as parts of the content model. If its columns are unsure, it is plain lines under a notice. */
export function partsOfTable(layout: Layout, join: JoinLines): Part[] {
  if (!layout.isUnsure) return [tableOf(layout, join)];

  const lines = linesOf(runsOf(fragmentsIn(layout.cells))).map((line) => [fragmentOf(runsOf(line))]);
  const paragraphOf = (fragments: Fragment[]): Part => ({ kind: "paragraph", inlines: join(fragments) });
  return [
    paragraphOf(layout.caption ?? []),
    { kind: "unread", what: "the columns of a table" },
    ...lines.map(paragraphOf),
  ];
}

function tableOf(layout: Layout, join: JoinLines): Table {
  const width = layout.columns.length;
  const labelled = withTotalsLabelled(layout);
  const cells = readsAgainstItsPage(fragmentsIn(labelled))
    ? labelled.map((cell) => ({ ...cell, column: width - cell.column - cell.columnSpan }))
    : labelled;

  const grid: (PlacedCell | undefined)[][] = [];
  for (const cell of cells) {
    for (let row = cell.row; row < cell.row + cell.rowSpan; row++) {
      grid[row] ??= new Array(width).fill(undefined);
      grid[row]!.fill(cell, cell.column, cell.column + cell.columnSpan);
    }
  }

  const rows = Array.from(grid, (places = [], row) =>
    places.flatMap((cell, column): Cell[] => {
      if (!cell) return [{ inlines: [] }];
      const { rowSpan, columnSpan, fragments } = cell;
      return cell.row === row && cell.column === column ? [{ inlines: join(fragments), rowSpan, columnSpan }] : [];
    }),
  );
  const caption = layout.caption && join(layout.caption);
  return { kind: "table", caption, headerRows: layout.headerRows || undefined, rows };
}

/** Moves a label such as an invoice's "Subtotal" out of the column of prices that it is set in, to start its row. */
function withTotalsLabelled({ cells }: Layout): PlacedCell[] {
  const end = maxOf(
    cells.filter(({ column }) => column === 0),
    ({ row, rowSpan }) => row + rowSpan,
  );
  const isOfFigures = (column: number) =>
    shareOf(
      cells.filter((cell) => cell.column === column && cell.row < end),
      holdsFigure,
    ) >= 0.5;
  const figures = new Set([...new Set(cells.map(({ column }) => column))].filter(isOfFigures));
  const isTotal = ([label, ...values]: PlacedCell[]) =>
    label!.row >= end &&
    figures.has(label!.column) &&
    /^\p{L}/u.test(textOfCell(label!)) &&
    !holdsFigure(label!) &&
    values.length > 0 &&
    values.every(holdsFigure);

  const labels = new Set(
    rowsIn(cells)
      .filter(isTotal)
      .map(([label]) => label),
  );
  return cells.map((cell) => (labels.has(cell) ? { ...cell, column: 0, columnSpan: 1 } : cell));
}

/** A right-to-left page arrives mirrored, so only a table that reads the other way from its page is turned round. */
function readsAgainstItsPage(fragments: readonly Fragment[]): boolean {
  const worded = fragments.filter(({ text }) => /\p{L}/u.test(text));
  const share = shareOf(worded, ({ text }) => RIGHT_TO_LEFT.test(text));
  return fragments[0]!.runs[0]!.isMirrored ? worded.length > 0 && share === 0 : share > 0.5;
}
