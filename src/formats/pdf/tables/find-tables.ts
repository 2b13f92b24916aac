// Finds a PDF's tables before its pages are cut into columns, so that a table across two columns stays whole. Each
// page is searched three times, from the surest sign to the least sure: for grids of drawn lines (grids.ts), for text
// between lines that run only across (frames.ts), and for text that is merely aligned (blocks.ts).

import type { Note } from "../../content/content.ts";
import type { ExtractedPage, TextRun } from "../pdf-text.ts";
import { rowsOf, textOf } from "../rows.ts";
import type { PageBody } from "../running-heads.ts";
import { alignedLayout } from "./aligned-table.ts";
import { blocksOf } from "./blocks.ts";
import { captionOf, linesBeside } from "./captions.ts";
import { continued } from "./continuation.ts";
import {
  type Box,
  boxOf,
  commonestFont,
  type Fragment,
  linesOf,
  type PaintedRun,
  runsOf,
  shareOf,
} from "./fragments.ts";
import { framedRuns } from "./frames.ts";
import { type Grid, gridsOf } from "./grids.ts";
import { fragmentsIn, holdsFigure, type Layout, rowsIn } from "./layout.ts";
import { type Evidence, isDiagram, isTable } from "./look-alikes.ts";
import { fillGrid, withHeaderAbove } from "./ruled-table.ts";
import { type Strokes, strokesOf } from "./strokes.ts";

/** A run that holds a table's place among the rest of a page's text. Its text is all the table's words. */
export interface TableRun extends PaintedRun {
  table: Layout;
}

export const isTableRun = (run: TextRun): run is TableRun => "table" in run;

/** A page with more runs than this is a map or a chart, and is not searched. */
const MAX_RUNS = 10_000;
const MAX_GRIDS = 50;
/** Text whose columns are unsure is reported as a table only if it has a caption, or this share of figures. */
const MIN_FIGURE_SHARE = 0.15;
/** A table that ends further up its page than this share of the height does not go on to the next. */
const MIN_END_SHARE = 0.7;
/** How many lines may follow a table that goes on, such as a footnote. */
const MAX_LINES_AFTER = 2;

/** Replaces the runs of each table by one `TableRun`. A header that each page repeats is taken back from the heads. */
export function withTables(pages: readonly ExtractedPage[], bodies: readonly PageBody[]): PageBody[] {
  let open: Layout | undefined;

  return pages.map((page, index) => {
    const body = bodies[index]!;
    const runs = page.runs.length > MAX_RUNS ? body.runs : new PageSearch(page, body.runs, open).runs();
    const tables = runs.filter(isTableRun);
    open = openTableOf(runs, page.height);

    const isInTable = (head: Note) => tables.some(({ text }) => text.startsWith(textOf(head.inlines)));
    return { runs, heads: body.heads.filter((head) => !isInTable(head)) };
  });
}

/** The table that ends a page, and so may go on to the next. */
function openTableOf(runs: readonly TextRun[], height: number): Layout | undefined {
  const tables = runs.filter(isTableRun).map(({ table }) => table);
  const last = tables.sort((one, other) => one.box.bottom - other.box.bottom).at(-1);
  if (!last || last.box.bottom < MIN_END_SHARE * height) return undefined;
  return rowsOf(runs.filter(({ y }) => y > last.box.bottom)).length <= MAX_LINES_AFTER ? last : undefined;
}

function runOf(table: Layout): TableRun {
  const fragments = rowsIn(table.cells).flatMap(fragmentsIn);
  const { size, order } = fragments.at(-1)!;
  const { left, right, top } = table.box;
  const text = fragments.map((fragment) => fragment.text).join(" ");
  return { table, text, x: left, y: top + size, width: right - left, size, font: commonestFont(fragments)!, order };
}

class PageSearch {
  readonly #strokes: Strokes;
  /** The table that may go on from the page before. */
  readonly #open: Layout | undefined;
  readonly #tables: Layout[] = [];
  /** The runs of the body that no table has taken, and those of the margins. */
  #body: PaintedRun[];
  #margins: PaintedRun[];

  constructor(page: ExtractedPage, body: readonly TextRun[], open: Layout | undefined) {
    const kept = new Set(body);
    const painted = page.runs.map((run, order) => ({ ...run, order }));
    this.#body = painted.filter(({ order }) => kept.has(page.runs[order]!));
    this.#margins = painted.filter(({ order }) => !kept.has(page.runs[order]!));
    this.#strokes = strokesOf(page.rules);
    this.#open = open;
  }

  runs(): TextRun[] {
    for (const grid of gridsOf(this.#strokes).slice(0, MAX_GRIDS)) this.#readGrid(grid);

    // A header that is repeated on each page has a label for each column, whereas a running head has one or two parts.
    const rows = runsOf(
      linesOf(this.#margins)
        .filter((line) => line.length > 2 || line.length === this.#open?.columns.length)
        .flat(),
    );
    this.#margins = rows;
    for (const runs of framedRuns(this.#strokes.across, this.#free())) {
      const free = new Set(this.#free());
      if (runs.every((run) => free.has(run))) this.#offer(alignedLayout(linesOf(runs), this.#strokes), "frame");
    }
    for (const block of blocksOf(this.#free())) this.#offer(alignedLayout(block, this.#strokes), "alignment");

    for (const side of ["above", "below"] as const) for (const table of this.#tables) this.#addCaption(table, side);
    return [...this.#body, ...this.#tables.map(runOf)].sort((one, other) => one.order - other.order);
  }

  #free(): PaintedRun[] {
    return [...this.#body, ...this.#margins];
  }

  #readGrid(grid: Grid): void {
    const inside = this.#free().filter((run) => isInside(run, grid.box));
    if (inside.length === 0) return;

    const { layout, lines, isPartlyRuled } = fillGrid(grid, inside);
    if (isPartlyRuled) this.#offer(alignedLayout(lines, this.#strokes), "frame");
    else this.#offer(withHeaderAbove(layout, linesBeside(grid.box, this.#free(), "above")[0]), "grid");
  }

  #offer(layout: Layout | undefined, evidence: Evidence): void {
    if (!layout) return;

    // A letterhead may be laid out as a table.
    const own = fragmentsIn(layout.cells);
    const orders = ordersOf(own);
    if (!this.#body.some(({ order }) => orders.has(order))) return;

    const rest = this.#open && this.#isAtTop(layout.box) ? continued(this.#open, layout) : undefined;
    if (!rest && !isTable(layout, evidence)) return;
    if (!rest && isDiagram(layout, this.#strokes.down, evidence)) return;
    const hasFigures = shareOf(layout.cells, holdsFigure) > MIN_FIGURE_SHARE;
    const isCaptioned = () => captionOf(layout.box, this.#body, "above") !== undefined;
    if (layout.isUnsure && !(hasFigures && (layout.headerRows > 0 || evidence === "frame")) && !isCaptioned()) return;

    this.#tables.push(rest ?? layout);
    this.#take(own);
  }

  #isAtTop({ top }: Box): boolean {
    const above = linesOf(this.#body.filter(({ y }) => y < top));
    const isNotice = above.length === 1 && above[0]!.some(({ text }) => /\bcont(?:inued|'?d|\.)/i.test(text));
    return (above.length === 0 || isNotice) && !this.#tables.some(({ box }) => box.bottom < top);
  }

  #addCaption(table: Layout, side: "above" | "below"): void {
    const caption = table.caption ? undefined : captionOf(table.box, this.#body, side);
    if (!caption) return;

    const { top, bottom } = boxOf(caption);
    table.caption = caption;
    table.box = { ...table.box, top: Math.min(top, table.box.top), bottom: Math.max(bottom, table.box.bottom) };
    this.#take(caption);
  }

  #take(fragments: Fragment[]): void {
    const orders = ordersOf(fragments);
    this.#body = this.#body.filter(({ order }) => !orders.has(order));
    this.#margins = this.#margins.filter(({ order }) => !orders.has(order));
  }
}

const ordersOf = (fragments: Fragment[]): Set<number> => new Set(runsOf(fragments).map(({ order }) => order));

function isInside({ x, y, width, size }: PaintedRun, { left, right, top, bottom }: Box): boolean {
  const [across, down] = [x + width / 2, y - 0.3 * size];
  return left < across && across < right && top < down && down < bottom;
}
