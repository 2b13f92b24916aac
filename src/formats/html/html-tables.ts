// Tells a table of data from one that only lays a page out, as old pages and most mail do, and reads the first kind.

import { type AnyNode, type Element, isTag, isText } from "domhandler";
import { groupBy } from "../../core/algorithms/groups.ts";
import type { Inline, Table } from "../content/content.ts";
import { elementsIn } from "./parse.ts";

/** Without header cells, a table with a cell of several paragraphs that is longer than this is a page's layout. */
const MAX_CELL_LENGTH = 500;
const MAX_PRESENTED_CELL_LENGTH = 80;

const ORDER: Record<string, number> = { thead: -1, tfoot: 1 };

interface Row {
  cells: Element[];
  isInHead: boolean;
  /** How many rows of its group are left, counting this one. No cell spans further. */
  room: number;
}

export interface TableReader {
  /** Whether an element takes no place on the page. */
  isRemoved(element: Element): boolean;
  /** The content of a cell or a caption. */
  inlinesOf(element: Element): Inline[];
}

/** A table of data as a part, or undefined for a table that is layout. */
export function tableOf(table: Element, { isRemoved, inlinesOf }: TableReader): Table | undefined {
  const rows = rowsOf(table, isRemoved);
  const isHeaderRow = ({ cells, isInHead }: Row) =>
    isInHead ||
    (cells.some(({ name }) => name === "th") && cells.every((cell) => cell.name === "th" || lengthOf(cell) === 0));
  const headerRows = Math.max(
    0,
    rows.findIndex((row) => !isHeaderRow(row)),
  );
  if (isLayout(table, rows, headerRows > 0)) return undefined;

  const caption = table.children.filter(isTag).find((child) => child.name === "caption" && !isRemoved(child));
  return {
    kind: "table",
    caption: caption && inlinesOf(caption),
    headerRows,
    rows: rows.map(({ cells, room }) =>
      cells.map((cell) => ({
        inlines: inlinesOf(cell),
        columnSpan: Number.parseInt(cell.attribs.colspan ?? "", 10) || 1,
        rowSpan:
          cell.attribs.rowspan === "0" ? room : Math.min(room, Number.parseInt(cell.attribs.rowspan ?? "", 10) || 1),
      })),
    ),
  };
}

/** A table's own rows in the order shown, in which the head comes first and the foot last. */
function rowsOf(table: Element, isRemoved: TableReader["isRemoved"]): Row[] {
  const own = elementsIn(
    table,
    (element) => element.name === "table" || (element.parent as Element).name === "tr" || isRemoved(element),
  );
  const groups = groupBy(
    own.filter(({ name }) => name === "tr"),
    ({ parent }) => parent as Element,
  );

  return [...groups]
    .sort(([left], [right]) => (ORDER[left.name] ?? 0) - (ORDER[right.name] ?? 0))
    .flatMap(([group, rows]) =>
      rows.map((row, index) => ({
        cells: row.children
          .filter(isTag)
          .filter((cell) => !/^(?:script|template|style)$/.test(cell.name) && !isRemoved(cell)),
        isInHead: group.name === "thead",
        room: rows.length - index,
      })),
    );
}

function isLayout(table: Element, rows: readonly Row[], hasHeader: boolean): boolean {
  if (!rows.some(({ cells }) => cells.length > 1)) return true;

  const isPresented = /^(?:presentation|none)$/.test(table.attribs.role ?? "");
  if (hasHeader && !isPresented) return false;

  return rows.some(({ cells }) =>
    cells.some((cell) => {
      const inside = elementsIn(cell, ({ parent }) => (parent as Element).name === "table");
      if (inside.some(({ name }) => /^(?:table|h[1-6]|pre)$/.test(name))) return true;

      const breaks = inside.filter(({ name }) => /^(?:p|div|li|br)$/.test(name)).length;
      return isPresented ? lengthOf(cell) > MAX_PRESENTED_CELL_LENGTH : breaks > 1 && lengthOf(cell) > MAX_CELL_LENGTH;
    }),
  );
}

/** The length of a node's text. A nested table counts as one character, so that no text is measured twice. */
function lengthOf(node: AnyNode): number {
  if (isText(node)) return node.data.trim().length;
  if (!isTag(node)) return 0;
  return node.name === "table" ? 1 : node.children.reduce((sum, child) => sum + lengthOf(child), 0);
}
