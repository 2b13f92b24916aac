// A word processor's table is rows of cells with left and right edges, and a merged cell is a run of cells that each
// continue the one before. This file finds the columns and the spans.
import type { Cell, Part, Table } from "../content/content.ts";
import { wordsOf } from "../content/inlines.ts";
import { flatten } from "./notes.ts";

export interface PlacedCell {
  /** The edges, in twentieths of a point. */
  left: number;
  right: number;
  parts: Part[];
  /** Whether the cell starts a vertical merge, or continues the cell above. */
  vertical?: "start" | "continue";
  continuesLeft?: boolean;
}

export interface PlacedRow {
  cells: PlacedCell[];
  isHeader?: boolean;
}

/** Edges within 2 mm of each other are one edge, as they are to the eye. */
const EDGE_TOLERANCE = 115;
const MAX_CAPTION_LENGTH = 80;

/** A table and what its cells hold besides text, or plain parts if the table only lays out the page. */
export function partsOfTable(written: readonly PlacedRow[]): Part[] {
  const rows = written.map((row) => ({ ...row, cells: joinAcross(row.cells) })).filter(({ cells }) => cells.length > 0);
  if (isLayout(rows))
    return rows.flatMap(({ cells }) => cells.flatMap(({ parts, vertical }) => (vertical === "continue" ? [] : parts)));

  const columnAt = columnsOf(rows.flatMap(({ cells }) => cells));
  const firstOrdinary = rows.findIndex(({ isHeader }) => !isHeader);
  const table: Table = { kind: "table", rows: [], headerRows: firstOrdinary > 0 ? firstOrdinary : undefined };
  const after: Part[][] = [];
  let merging = new Map<number, Cell>();

  for (const { cells } of rows) {
    const [row, above]: [Cell[], Map<number, Cell>] = [[], merging];
    merging = new Map();
    let next = 0;

    for (const placed of cells) {
      const column = columnAt.get(placed.left)!;
      if (column > next) row.push({ inlines: [], columnSpan: column - next });
      next = Math.max(columnAt.get(placed.right)!, column + 1);

      const continued = placed.vertical === "continue" ? above.get(column) : undefined;
      if (continued) continued.rowSpan = (continued.rowSpan ?? 1) + 1;
      else row.push({ inlines: contentOf(placed, row[0], after), columnSpan: next - column });
      if (placed.vertical) merging.set(column, continued ?? row.at(-1)!);
    }
    table.rows.push(row);
  }
  return [table, ...after.flat()];
}

/** A cell's text. A table inside it follows the outer one, under the words that open the outer row. */
function contentOf({ parts }: PlacedCell, first: Cell | undefined, after: Part[][]): Cell["inlines"] {
  const { inlines, others } = flatten(parts);
  if (!others.some(({ kind }) => kind === "table")) {
    after.push(others);
    return inlines;
  }

  const caption = first && wordsOf(first.inlines).length <= MAX_CAPTION_LENGTH ? first.inlines : undefined;
  after.push(others.map((part) => (part.kind === "table" ? { caption, ...part } : part)));
  return [...inlines, { text: " (table below)" }];
}

function joinAcross(cells: readonly PlacedCell[]): PlacedCell[] {
  const joined: PlacedCell[] = [];
  for (const cell of cells) {
    const last = joined.at(-1);
    if (last && cell.continuesLeft) last.right = cell.right;
    else joined.push({ ...cell });
  }
  return joined;
}

/** A table lays out the page if it has one column, or one row of longer texts, or holds sections with headings. */
function isLayout(rows: readonly PlacedRow[]): boolean {
  if (rows.every(({ cells }) => cells.length === 1)) return true;

  const contents = rows.flatMap(({ cells }) => cells.map(({ parts }) => parts.filter(({ kind }) => kind !== "note")));
  if (rows.length === 1) return contents.some((parts) => parts.length > 1 || parts[0]?.kind === "table");

  const isSection = (parts: Part[]): boolean =>
    parts.some(({ kind }) => kind === "heading") && parts.some(({ kind }) => kind !== "heading");
  const hasText = contents.filter((parts) => parts.length > 0);
  return !rows[0]!.isHeader && hasText.filter(isSection).length * 3 >= hasText.length;
}

/** For each edge, how many columns lie to its left. A column starts wherever some cell does. */
function columnsOf(cells: readonly PlacedCell[]): Map<number, number> {
  const tolerance = cells.reduce((least, { left, right }) => Math.min(least, (right - left) / 2), EDGE_TOLERANCE);
  const starts = new Set(cells.map(({ left }) => left));
  const edges = [...new Set([...starts, ...cells.map(({ right }) => right)])].sort((a, b) => a - b);

  const columnAt = new Map<number, number>();
  let [column, first, hasStart] = [0, edges[0] ?? 0, false];
  for (const edge of edges) {
    if (edge - first > tolerance) [column, first, hasStart] = [column + Number(hasStart), edge, false];
    hasStart ||= starts.has(edge);
    columnAt.set(edge, column);
  }
  return columnAt;
}
