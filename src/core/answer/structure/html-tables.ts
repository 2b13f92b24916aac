// Reads the tables that a Markdown note writes in HTML, as people do to merge cells. Each row keeps its place in the note.
import type { Cell, Inline } from "../../../formats/content/content.ts";
import { gridOf } from "../../../formats/content/table-grid.ts";
import { BadFile } from "../../../formats/problems.ts";
import { countWhile } from "../../algorithms/sorted.ts";
import type { Span } from "../../model/document.ts";
import type { OutlineLine } from "./outline.ts";
import type { Table, TableRow } from "./tables.ts";

const TAG = /<(\/?)(table|tr|t[dh])(\s[^<>]{0,500})?>/gi;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: " ", pound: "£", euro: "€" };

interface WrittenRow extends Span {
  cells: Cell[];
  isHeader: boolean;
}

/** `text` is the note with its hidden text blanked. A table that holds another is left out. */
export function htmlTablesOf(text: string, lines: readonly OutlineLine[]): Table[] {
  const tables: Table[] = [];
  let open: { rows: WrittenRow[]; line: OutlineLine } | undefined;
  let cell: { start: number; attributes: string } | undefined;

  for (const { 0: tag, 1: closing, 2: written = "", 3: attributes = "", index } of text.matchAll(TAG)) {
    const [name, row] = [written.toLowerCase(), open?.rows.at(-1)];
    if (row && cell) row.cells.push(cellOf(text.slice(cell.start, index), cell.attributes));
    if (row && (cell || (closing && name === "tr"))) row.end = closing && name !== "table" ? index + tag.length : index;
    cell = undefined;

    if (name === "table") {
      if (closing && open) tables.push(...tableOf(open.rows, open.line));
      const line = lines[countWhile(lines, ({ end }) => end <= index)];
      open = !closing && line?.kind === "text" ? { rows: [], line } : undefined;
    } else if (!closing && name === "tr") {
      open?.rows.push({ start: index, end: index + tag.length, cells: [], isHeader: true });
    } else if (!closing && row) {
      cell = { start: index + tag.length, attributes };
      row.isHeader &&= name === "th";
    }
  }
  return tables;
}

function cellOf(html: string, attributes: string): Cell {
  const spanOf = (name: string) => Number(new RegExp(String.raw`\b${name}=["']?(\d+)`, "i").exec(attributes)?.[1] ?? 1);
  const text = html
    .replace(/<sup>/gi, "^")
    .replace(/<\/(?:sup|thead|tbody)>/gi, "")
    .replace(/&(\w{2,5});/g, (entity, name) => (Object.hasOwn(ENTITIES, name) ? ENTITIES[name]! : entity));
  return { inlines: [{ text: text.trim() }], columnSpan: spanOf("colspan"), rowSpan: spanOf("rowspan") };
}

function tableOf(rows: readonly WrittenRow[], line: OutlineLine): Table[] {
  const places = new Map<Inline, Span>(
    rows.flatMap((row) => row.cells.map(({ inlines }) => [inlines[0]!, row] as const)),
  );
  const placesOf = (cells: Inline[][]) =>
    cells
      .flat()
      .flatMap((inline) => places.get(inline) ?? [])
      .sort((left, right) => left.start - right.start);
  const textsOf = (cells: Inline[][]) =>
    cells.map((cell) => cell.map((inline) => ("text" in inline ? inline.text : "")).join(""));
  const rowOf = (cells: Inline[][]): TableRow => {
    const { start, end } = placesOf(cells).at(-1)!;
    return { start, end, cells: textsOf(cells) };
  };

  try {
    const headerRows = Math.max(
      0,
      rows.findIndex(({ isHeader }) => !isHeader),
    );
    const grid = gridOf({ kind: "table", headerRows, rows: rows.map(({ cells }) => cells) });
    const [top, ...body] = grid.header ? [grid.header, ...grid.rows] : grid.rows;
    if (!top || body.length === 0) return [];
    return [
      {
        header: { ...rowOf(top), start: placesOf(top)[0]!.start },
        rows: body.map(rowOf),
        line,
        isRuled: grid.header !== undefined,
      },
    ];
  } catch (error) {
    if (error instanceof BadFile) return [];
    throw error;
  }
}
