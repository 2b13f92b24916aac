// Tells a table from the other things that are set in columns: prose, lists, forms, contents, authors, equations, code,
// and the labels of a diagram.
import { centreOf, type Fragment, type Line, overlapOf, shareOf, unionOf, wordCount } from "./fragments.ts";
import { columnsIn, fragmentsIn, holdsFigure, type Layout, type PlacedCell, rowsIn, textOfCell } from "./layout.ts";
import { covers, lengthOf, type Stroke, strokesBetween } from "./strokes.ts";
import { isAligned } from "./unsure.ts";

/** What shows that some text is a table: a grid, lines above and below it, or only its alignment. */
export type Evidence = "grid" | "frame" | "alignment";

const LIST_MARKER =
  /^(?:[^\p{L}\d]|\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})[.)]|\d{1,2}(?:\.\d{1,2})+|\[\w[\w+]{0,11}\]|\[[ x]\])$/iu;
const LEADER = /\.{4}/;
const EQUATION_NUMBER = /^\([A-Z]?\.?\d{1,3}(?:\.\d{1,2})?[a-z]?\)$/;
const OPERATORS = /^[()[\]{}=′∑∏∫ ]+$/u;
const MATHEMATICS = /[=∑∏∫√∂∈←→≈≡∀∃]|[\u{1d400}-\u{1d7ff}]/u;

export function isTable(layout: Layout, evidence: Evidence): boolean {
  const rows = rowsIn(layout.cells);
  const full = rows.filter(({ length }) => length > 1);
  const columns = columnsIn(layout.cells);
  const hasHeader = layout.headerRows > 0;
  if (full.length < 2 || isForm(layout, rows)) return false;

  if (evidence === "grid") return hasHeader || layout.cells.length > 0.4 * rows.length * columns.length;
  if (evidence === "frame") return (hasHeader || columns.length > 2 || full.length > 2) && !isCode(rows);

  const hasFigures = columns.some((column) => column.filter(holdsFigure).length >= 0.5 * (full.length - 1));
  const isRaggedTable = layout.isUnsure === true && hasHeader && shareOf(layout.cells, holdsFigure) > 0.4;
  const isLargeEnough = hasHeader
    ? full.length > 2 || (columns.length > 2 && hasFigures)
    : full.length > 2 && full.filter(({ length }) => length > 2).length > 0.6 * full.length;
  return (
    isLargeEnough &&
    full.length >= 0.4 * rows.length &&
    layout.cells.length > 0.35 * rows.length * columns.length &&
    (isRegular(layout) || isRaggedTable) &&
    !isCode(rows) &&
    !isList(layout, columns) &&
    !isContents(layout, full) &&
    !isAuthors(full) &&
    !isMathematics(layout, columns) &&
    !isProse(rows.map(fragmentsIn))
  );
}

/** Gaps line up by chance in a formula or in loosely justified prose, but not in most columns and nearly all rows. */
function isRegular({ cells, columns, headerRows }: Layout): boolean {
  const body = rowsIn(cells.filter(({ row }) => row >= headerRows));
  const crossing = body.filter((row) => row.some(({ columnSpan }) => columnSpan > 1));
  const isSolid = (column: PlacedCell[]) =>
    column.length >= Math.min(3, body.length) && (body.length < 2 || isAligned(column));
  const solid = columnsIn(body.flat().filter(({ columnSpan }) => columnSpan === 1)).filter(isSolid);
  const needed = body.length < 4 ? 0.25 : 0.5;
  const isInSentence = (cell: PlacedCell) => cell.row < headerRows && /[,;]$/.test(textOfCell(cell));
  return (
    !cells.some(isInSentence) &&
    crossing.length <= Math.max(body.length > 2 ? 1 : 0, 0.3 * body.length) &&
    solid.length >= Math.max(body.length < 4 ? 1 : 2, needed * columns.length) &&
    shareOf(cells, (cell) => OPERATORS.test(textOfCell(cell))) < 0.1
  );
}

const isCode = (rows: PlacedCell[][]): boolean =>
  shareOf(rows, (row) => /(?:\) ?;|[{}];?|=.*;)$/.test(textOfCell(row.at(-1)!))) > 0.3;

/** Whether some text is the labels of a drawing, whose boxes and connectors run through the would-be columns. */
export function isDiagram(
  { box, columns, cells, isUnsure }: Layout,
  down: readonly Stroke[],
  evidence: Evidence,
): boolean {
  if (evidence === "grid") return false;

  const height = { left: box.top, right: box.bottom };
  const { size } = cells[0]!.fragments[0]!;
  const isStray = (stroke: Stroke) => lengthOf(stroke) > 1.3 * size && overlapOf(stroke, height) > 0;
  const strays = strokesBetween(down, box.left, box.right).filter(isStray);
  const cutting = strays.filter(({ at }) => columns.some(({ left, right }) => left + size < at && at < right - size));
  const placesOf = (strokes: Stroke[]) => new Set(strokes.map(({ at }) => at)).size;
  if (placesOf(cutting) > 1) return true;

  const isFull = cells.length > 0.85 * rowsIn(cells).length * columns.length;
  const short = strays.filter((stroke) => overlapOf(stroke, height) < 0.9 * lengthOf(height));
  if (evidence === "frame")
    return placesOf(short) > columns.length + 2 || (short.length > 1 && !isFull && !cells.some(holdsFigure));

  const merged = shareOf(cells, ({ rowSpan, columnSpan }) => rowSpan * columnSpan > 1);
  return merged > 0.3 || (short.length > 1 && (isUnsure === true || !isFull || rowsIn(cells).length < 3));
}

/** Whether every column of some lines is running text. */
export function isProse(lines: Line[]): boolean {
  const fragments = lines.flat();
  const long = fragments.filter((fragment) => wordCount(fragment) > 3);
  const isRunning = (column: Fragment[]) =>
    shareOf(column, (fragment) => wordCount(fragment) > 3) > 0.7 &&
    shareOf(column, ({ text }) => /^\p{Ll}/u.test(text)) > 0.5;
  return (
    long.length > 0.6 * fragments.length &&
    unionOf(fragments).every((column) => isRunning(fragments.filter((each) => covers(column, centreOf(each)))))
  );
}

/** A form has its labels beside its values, or in small type in the same box. */
function isForm({ cells, headerRows }: Layout, rows: PlacedCell[][]): boolean {
  const isLabel = (cell: PlacedCell) => /^\p{L}[^:：]{0,40}(?:[:：]$|: |：)/u.test(textOfCell(cell));
  const hasSmallLabel = ({ fragments: [label, value] }: PlacedCell) =>
    value !== undefined && label!.size < 0.85 * value.size;
  const headsColumns = headerRows > 0 && rows[0]!.length > 2 && rows[0]!.every(isLabel) && !rows[1]!.some(isLabel);
  const isLabelled = shareOf(rows, (row) => row.some(isLabel)) > 0.6 && (headerRows === 0 || rows[0]!.some(isLabel));
  return (isLabelled && !headsColumns) || shareOf(cells, hasSmallLabel) > 0.4;
}

/** A list has a column of bullets or numbers with no header, and only words beside it. */
function isList({ headerRows }: Layout, [markers, ...others]: PlacedCell[][]): boolean {
  const isMarker = (cell: PlacedCell) => LIST_MARKER.test(textOfCell(cell));
  if (shareOf(markers!, isMarker) <= 0.8 || (headerRows > 0 && !isMarker(markers![0]!))) return false;
  return others.length < 2 || !others.flat().some(holdsFigure);
}

/** A contents page has titles, and page numbers that never go down. */
function isContents({ headerRows }: Layout, rows: PlacedCell[][]): boolean {
  if (
    shareOf(rows, (row) => row.some((cell) => LEADER.test(textOfCell(cell)))) > 0.5 &&
    rows.every(({ length }) => length < 4)
  )
    return true;

  const pages = rows.map((row) => textOfCell(row.at(-1)!));
  const isPage = (text: string, index: number) =>
    /^(?:\d{1,4}|[ivx]{1,5})$/.test(text) && !(Number(text) < Number(pages[index - 1]));
  const hasOneTitle = (row: PlacedCell[]) =>
    row.length === 2 || (row.length === 3 && /^[\dA-Z][\d.]*$/.test(textOfCell(row[0]!)));
  const from = headerRows > 0 && /^pages?$/i.test(pages[0]!) ? 1 : 0;
  return rows.slice(from).every((row, index) => hasOneTitle(row) && isPage(pages[index + from]!, index + from));
}

/** Each author is a column, so names in larger type or addresses run along a row, where a table has them run down. */
function isAuthors(rows: PlacedCell[][]): boolean {
  const cells = rows.flat();
  if (rows.some((row) => row.every((cell) => textOfCell(cell).includes("@")))) return true;
  return (
    !cells.some(holdsFigure) &&
    rows.length < 6 &&
    rows[0]!.every(({ fragments }) => fragments[0]!.size > 1.15 * cells.at(-1)!.fragments.at(-1)!.size)
  );
}

function isMathematics({ cells, headerRows }: Layout, columns: PlacedCell[][]): boolean {
  const isNumbered = columns.at(-1)!.every((cell) => EQUATION_NUMBER.test(textOfCell(cell)));
  const share = shareOf(rowsIn(cells), (row) => row.some((cell) => MATHEMATICS.test(textOfCell(cell))));
  const hasWordedHeader = headerRows > 0 && rowsIn(cells)[0]!.every((cell) => !MATHEMATICS.test(textOfCell(cell)));
  return isNumbered || (share > 0.5 && !hasWordedHeader);
}
