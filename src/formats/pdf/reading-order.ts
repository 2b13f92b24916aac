// Orders a page's text by cutting it recursively at gutters, the vertical gaps between columns. Rows that cross a
// gutter divide the page into bands, and each band between them is read left column first. So a title over two columns
// with a wide table below reads: title, left column, right column, table. A table arrives as one run of its own width.
// Blocks that the order of painting shows to stand side by side are parted first (side-by-side.ts).
import { groupBy } from "../../core/algorithms/groups.ts";
import type { TextRun } from "./pdf-text.ts";
import { cellsOf, mainRun, rightOf, rowsOf, type TextRow, textOfRow } from "./rows.ts";
import { blocksIn } from "./side-by-side.ts";
import { isTableRun } from "./tables/find-tables.ts";
import type { Layout } from "./tables/layout.ts";

export interface PdfLine {
  text: string;
  row: TextRow;
  page: number;
  y: number;
  size: number;
  /** The line's font, if the whole line is in one font. */
  font?: string;
  /** The line's distance from the left and right edges of its column, in multiples of its type size. */
  indent: number;
  shortBy: number;
  /** The text of the small block that the line is in, such as an address or an author's details. */
  block?: string;
  /** Set if the line stands for a whole table. */
  table?: Layout;
}

/** An em is the type size. */
const MIN_GUTTER_EMS = 0.7;
const MIN_COLUMN_EMS = 9;

const MAX_COLUMNS = 4;

const MAX_SMALL_ROWS = 7;
const MAX_SMALL_EMS = 16;

/** A page's lines in reading order. */
export function linesInOrder(runs: readonly TextRun[], page: number): PdfLine[] {
  const regions = blocksIn(runs).flatMap((block) => columnsOf(block, MAX_COLUMNS));
  return regions.flatMap((column) => {
    const rows = column.flatMap(withTablesApart);
    const prose = rows.filter(([first]) => !isTableRun(first!));
    const left = prose.reduce((least, row) => Math.min(least, row[0]!.x), Number.POSITIVE_INFINITY);
    const right = prose.reduce((most, row) => Math.max(most, rightOf(row.at(-1)!)), 0);

    const isSmall = regions.length > 1 && rows.length <= MAX_SMALL_ROWS;
    const isNarrow = right - left < MAX_SMALL_EMS * mainRun(rows[0]!).size;
    const block = isSmall && isNarrow ? rows.map(textOfRow).join(" ") : undefined;

    return rows.map((row): PdfLine => {
      const main = mainRun(row);
      const { y, size, font } = main;
      if (isTableRun(main))
        return { text: main.text, row, page, y, size, font, indent: 0, shortBy: 0, table: main.table };

      const isOneFont = row.every((run) => run.font === font || !/\p{L}/u.test(run.text));
      const [indent, shortBy] = [(row[0]!.x - left) / size, (right - rightOf(row.at(-1)!)) / size];
      return { text: textOfRow(row), row, page, y, size, font: isOneFont ? font : undefined, indent, shortBy, block };
    });
  });
}

/** Gives each table that starts on a row a row of its own, after the text beside it. */
function withTablesApart(row: TextRow): TextRow[] {
  const text = row.filter((run) => !isTableRun(run));
  return [text, ...row.filter(isTableRun).map((run) => [run])].filter(({ length }) => length > 0);
}

/** Splits runs into the regions that each read straight down, in reading order. */
function columnsOf(runs: readonly TextRun[], maxColumns: number): TextRow[][] {
  const rows = rowsOf(runs);
  const gutter = maxColumns > 1 ? gutterOf(rows) : undefined;
  if (gutter === undefined) return rows.length > 0 ? [rows] : [];

  const bands: { isSplit: boolean; rows: TextRow[] }[] = [];
  for (const row of rows) {
    const isSplit = !spans(row, gutter);
    if (bands.at(-1)?.isSplit !== isSplit) bands.push({ isSplit, rows: [] });
    bands.at(-1)!.rows.push(row);
  }

  const columns: TextRow[][] = [];
  let across: TextRow[] = [];
  for (const { isSplit, rows: band } of bands) {
    const within = new Set(isSplit ? band.flat() : []);
    const sides = [true, false].map((isLeft) => runs.filter((run) => within.has(run) && run.x < gutter === isLeft));
    if (isSplit && areColumns(sides as [TextRun[], TextRun[]], runs)) {
      columns.push(across, ...sides.flatMap((side) => columnsOf(side, maxColumns - 1)));
      across = [];
    } else across = across.concat(band);
  }
  return [...columns, across].filter((column) => column.length > 0);
}

/**
 * Whether two sides are columns of prose and not of a table. If that is unclear, paint order decides: a table is
 * painted row by row.
 */
function areColumns(sides: [TextRun[], TextRun[]], painted: readonly TextRun[]): boolean {
  const rows = sides.map(rowsOf);
  const prose = rows.map((side) => side.filter((row) => cellsOf(row).some(isProse)).length);
  if (Math.min(...prose) < 1 || Math.max(...prose) < 2) return false;

  // A few lines of fields or amounts may be as wide as prose, but none of them continues a sentence.
  const texts = rows.flat().map(textOfRow);
  const isOfFields =
    texts.length < 16 &&
    !texts.some((text) => /^\p{Ll}/u.test(text)) &&
    texts.some((text) => /: |\p{Sc}|\d[.,]\d\d\b/u.test(text));
  if (!isOfFields && prose.every((count, side) => count * 2 > rows[side]!.length)) return true;

  const [left, right] = sides.map((side) => new Set(side));
  const crossings = painted.filter((run, index) => right!.has(run) && left!.has(painted[index - 1]!)).length;
  return crossings <= Math.max(1, Math.min(...rows.map(({ length }) => length)) / 2);
}

function isProse(cell: TextRow): boolean {
  const width = (rightOf(cell.at(-1)!) - cell[0]!.x) / mainRun(cell).size;
  if (width >= MIN_COLUMN_EMS || width < MIN_COLUMN_EMS * 0.6) return width >= MIN_COLUMN_EMS;

  // A range of dates is no prose, though it has three parts.
  const text = textOfRow(cell);
  return text.split(" ").length >= 3 && !/^\S*\s?\d{4} ?[–—-]/.test(text);
}

/**
 * The x of a page's gutter: just left of the commonest start of prose lines that lie a column's width from the left
 * edge.
 */
function gutterOf(rows: readonly TextRow[]): number | undefined {
  const starts = rows
    .flatMap((row) => cellsOf(row, MIN_GUTTER_EMS))
    .filter(isProse)
    .map((cell) => cell[0]!);
  const left = starts.reduce((least, { x }) => Math.min(least, x), Number.POSITIVE_INFINITY);
  const edges = groupBy(
    starts.filter(({ x, size }) => x - left > MIN_COLUMN_EMS * size),
    ({ x }) => Math.round(x / 3),
  );

  const [best] = [...edges.values()].sort((one, other) => other.length - one.length);
  if (!best || best.length < 2) return undefined;

  // The commonest start may be a hanging indent.
  const [{ x, size }] = best as [TextRun];
  const near = rows
    .flatMap((row) => cellsOf(row, MIN_GUTTER_EMS))
    .map((cell) => cell[0]!.x)
    .filter((each) => each <= x && each > x - 2.5 * size);
  const sorted = near.sort((one, other) => one - other);
  const shared = sorted.find((each, index) => (sorted[index + 1] ?? Number.POSITIVE_INFINITY) - each < 1);
  return (shared ?? x) - (MIN_GUTTER_EMS / 2) * size;
}

/** Whether text crosses the gutter, or the row is one of a table that lies on both sides of it. */
function spans(row: TextRow, gutter: number): boolean {
  const cells = cellsOf(row, MIN_GUTTER_EMS);
  if (cells.some((cell) => cell[0]!.x < gutter && rightOf(cell.at(-1)!) > gutter)) return true;

  const wide = cellsOf(row);
  const before = wide.filter((cell) => cell[0]!.x < gutter).length;
  return before >= 2 && wide.length - before >= 2 && !wide.some((cell) => isProse(cell) && cell[0]!.x >= gutter);
}
