import { isBlank, isFilled, type TableRow, textAt } from "./table.ts";

/** Whether the columns with the headings `right` say more about the rows that have the headings `left`. */
export type Continues = (left: string[], right: string[]) => boolean;

const MAX_TABLES_ACROSS = 20;

/**
 * Splits rows into the tables that stand side by side in them, with an empty column between. Such a column may also be
 * a spacer within one table, so what is right of it must look like a table: it starts with a column of words, and it
 * repeats the first heading or has its own height.
 */
export function splitSideBySide(rows: TableRow[], continues: Continues = () => false): TableRow[][] {
  const bands = bandsOf(rows);
  if (bands.length < 2 || bands.length > MAX_TABLES_ACROSS) return [rows];

  const cuts = [0];
  for (const [at, [start, end]] of bands.entries()) {
    if (at === 0) continue;
    const [left, right] = [columnsOf(rows, cuts.at(-1)!, start), columnsOf(rows, start, end)];
    if (
      areApart(
        left.filter((row) => !isBlank(row)),
        right.filter((row) => !isBlank(row)),
        continues,
      )
    )
      cuts.push(start);
  }
  return cuts.length === 1 ? [rows] : cuts.map((start, at) => columnsOf(rows, start, cuts[at + 1]));
}

/** The runs of columns that hold anything. */
function bandsOf(rows: readonly TableRow[]): [start: number, end: number][] {
  const isUsed: boolean[] = [];
  for (const row of rows)
    for (let column = 0; column < row.cells.length; column++)
      isUsed[column] ||= isFilled(row, column) && !row.spanned?.has(column);

  const bands: [number, number][] = [];
  for (const [column, used] of isUsed.entries()) {
    if (used && isUsed[column - 1]) bands.at(-1)![1]++;
    else if (used) bands.push([column, column + 1]);
  }
  return bands;
}

function areApart(left: readonly TableRow[], right: readonly TableRow[], continues: Continues): boolean {
  const headingsOf = (row: TableRow) => row.cells.map((_, column) => textAt(row, column)).filter(Boolean);
  const [ours, theirs] = [left, right].map((rows) => rows.find((row) => new Set(headingsOf(row)).size > 1));
  if (!ours || !theirs || right.length < 2) return false;
  if (headingsOf(ours)[0] === headingsOf(theirs)[0]) return true;

  const startsWithWords = right.every((row) => /\p{L}/u.test(textAt(row, 0)));
  const hasOwnHeight = ours.line !== theirs.line || left.at(-1)!.line !== right.at(-1)!.line;
  const hasNoHoles = right.every(
    (row, at) => at === 0 || row.line <= right[at - 1]!.line + 1 || row.line <= theirs.line,
  );
  return startsWithWords && hasOwnHeight && hasNoHoles && !continues(headingsOf(ours), headingsOf(theirs));
}

/** The rows with only their columns from `start` up to `end`. */
function columnsOf(rows: readonly TableRow[], start: number, end = Number.POSITIVE_INFINITY): TableRow[] {
  const isInside = (column: number) => column >= start && column < end;
  const moved = (columns?: Set<number>) =>
    columns && new Set([...columns].filter(isInside).map((column) => column - start));

  return rows.map((row) => ({
    ...row,
    fault: start === 0 ? row.fault : undefined,
    // The formula that adds up may be in the other table.
    isSum: undefined,
    cells: row.cells.slice(start, end),
    shown: row.shown?.slice(start, end),
    currencies: row.currencies?.slice(start, end),
    spanned: moved(row.spanned),
    uncalculated: moved(row.uncalculated),
    comments: row.comments
      ?.filter(({ column }) => isInside(column))
      .map((each) => ({ ...each, column: each.column - start })),
  }));
}
