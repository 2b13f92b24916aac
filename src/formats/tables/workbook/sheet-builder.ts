import { countWhile } from "../../../core/algorithms/sorted.ts";
import type { Inline } from "../../content/content.ts";
import { type CellComment, isEmpty, isFilled, type TableRow } from "../table.ts";
import { boxCell } from "./cell-values.ts";
import { type CellRange, columnName, type Sheet, type SheetCell, type SizeLimit } from "./sheet.ts";

const MAX_NAMED = 5;

/**
 * Collects one sheet's cells, in any order, and lays them out as rows. Only rows and columns that hold something take
 * time or memory, so a sheet that claims a million empty rows costs nothing.
 */
export class SheetBuilder {
  readonly merges: CellRange[] = [];
  /** The rows and columns that were hidden by hand, as ranges that include both ends. */
  readonly hiddenRows: [first: number, last: number][] = [];
  readonly hiddenColumns: [first: number, last: number][] = [];
  readonly unread = new Set<string>();
  readonly textBoxes: Inline[][] = [];
  readonly #name: string;
  readonly #limit: SizeLimit;
  readonly #rows = new Map<number, TableRow>();
  readonly #columns = new Set<number>();
  readonly #hiddenCells: string[] = [];

  constructor(name: string, limit: SizeLimit) {
    this.#name = name;
    this.#limit = limit;
  }

  put(line: number, column: number, cell: SheetCell): void {
    const { value, shown, currency } = cell;
    if (isEmpty(value) && !Array.isArray(shown) && !cell.isUncalculated) return;

    const runs = Array.isArray(shown) ? shown.reduce((sum, run) => sum + ("text" in run ? run.text.length : 0), 0) : 0;
    this.#limit.spend(1, typeof value === "string" ? Math.max(value.length, runs) : 0);
    const row = this.#rowAt(line, column);
    if (row.cells.length === 0 ? cell.isBold : row.isBold) row.isBold = cell.isBold;

    row.cells[column] = value;
    const differs = shown !== undefined && shown !== String(value);
    if (differs || row.shown?.[column] !== undefined) listOf(row, "shown")[column] = differs ? shown : undefined;
    if (shown === "") this.#hiddenCells.push(columnName(column) + line);
    if (currency) listOf(row, "currencies")[column] = currency;
    if (cell.isUncalculated) row.uncalculated = (row.uncalculated ?? new Set<number>()).add(column);
    if (cell.isSum) row.isSum = true;
  }

  /** Puts a check box that floats over a cell before that cell's text. */
  putBox(line: number, column: number, isTicked: boolean, label: string): void {
    const row = this.#rows.get(line);
    const under = (row?.cells[column] ?? "") as SheetCell["value"];
    const shown = row?.shown?.[column] ?? String(under);
    const inlines = typeof shown === "string" ? [{ text: shown }] : shown;

    const isAlone = typeof under === "boolean" || under === "";
    const cell = { value: under, shown: [{ isTicked }, { text: ` ${label} ` }, ...inlines] };
    this.put(line, column, isAlone ? boxCell(isTicked, label) : cell);
  }

  comment(line: number, comment: CellComment): void {
    if (comment.text === "") return;
    this.#limit.spend(1, comment.text.length);
    listOf(this.#rowAt(line, comment.column), "comments").push({ ...comment, author: comment.author?.trim() });
  }

  finish(): Sheet {
    const all = [...this.#rows.values()].sort((left, right) => left.line - right.line);
    const columns = [...this.#columns].sort((left, right) => left - right);
    const lines = all.map(({ line }) => line);
    for (const merge of this.merges) this.#spread(merge, lines, columns);

    const hiddenLines = new Set(this.hiddenRows.flatMap((range) => this.#within(lines, ...range)));
    const hiddenColumns = new Set(this.hiddenColumns.flatMap((range) => this.#within(columns, ...range)));
    const kept = columns.flatMap((column, at) =>
      at > 0 && column > columns[at - 1]! + 1 ? [column - 1, column] : column,
    );
    const places = new Map(kept.map((column, place) => [column, place]));

    const rows: TableRow[] = [];
    for (const [at, row] of all.entries()) {
      if (at > 0 && row.line > lines[at - 1]! + 1) rows.push({ line: row.line - 1, cells: [] });
      if (hiddenLines.has(row.line)) continue;

      const width = places.get(row.cells.length - 1) ?? -1;
      this.#limit.spend((width + 1) / 8);
      rows.push(packed(row, kept.slice(0, width + 1), places, hiddenColumns));
    }

    const hidden = [
      ...listed("row", [...hiddenLines].map(String)),
      ...listed("column", [...hiddenColumns].map(columnName)),
      ...listed("cell", this.#hiddenCells),
    ];
    return { name: this.#name, rows, hidden, unread: [...this.unread], textBoxes: this.textBoxes };
  }

  #rowAt(line: number, column: number): TableRow {
    this.#columns.add(column);
    let row = this.#rows.get(line);
    if (!row) {
      row = { line, cells: [] };
      this.#rows.set(line, row);
    }
    return row;
  }

  /** Repeats a merged cell in each row and column that it covers, of those that hold anything. */
  #spread({ top, left, bottom, right }: CellRange, lines: readonly number[], columns: readonly number[]): void {
    const first = this.#rows.get(top);
    if (!first || !isFilled(first, left)) return;

    const cell = {
      value: first.cells[left] as SheetCell["value"],
      shown: first.shown?.[left],
      currency: first.currencies?.[left],
      isUncalculated: first.uncalculated?.has(left),
    };
    const covered = this.#within(columns, left, right);
    for (const line of this.#within(lines, top, bottom)) {
      const row = this.#rows.get(line)!;
      for (const column of covered) {
        if (line > top || column > left) this.put(line, column, { ...cell, isBold: row.isBold });
        if (line > top) listOf(row, "mergedFrom")[column] = top;
        if (column > left) row.spanned = (row.spanned ?? new Set<number>()).add(column);
      }
    }
  }

  /** The sorted numbers from `first` to `last`. They count towards the limit, since ranges may overlap without end. */
  #within(sorted: readonly number[], first: number, last: number): number[] {
    const found = sorted.slice(
      countWhile(sorted, (each) => each < first),
      countWhile(sorted, (each) => each <= last),
    );
    this.#limit.spend(found.length / 8);
    return found;
  }
}

/** One of a row's lists, which is made when it is first needed. */
function listOf<Name extends "shown" | "currencies" | "mergedFrom" | "comments">(
  row: TableRow,
  name: Name,
): NonNullable<TableRow[Name]> {
  row[name] ??= [];
  return row[name]!;
}

/** The row with only the kept columns. `places` gives each one's new number. */
function packed(
  row: TableRow,
  kept: readonly number[],
  places: ReadonlyMap<number, number>,
  hidden: ReadonlySet<number>,
): TableRow {
  const { cells, shown, currencies, mergedFrom, spanned, uncalculated, comments } = row;
  const isHidden = (column: number) => hidden.has(column) || shown?.[column] === "";

  row.cells = kept.map((column) => cells[column] ?? "");
  if (shown || hidden.size > 0)
    row.shown = kept.map((column) => (isHidden(column) && column in cells ? "" : shown?.[column]));
  if (currencies) row.currencies = kept.map((column) => currencies[column]);
  if (mergedFrom) row.mergedFrom = kept.map((column) => mergedFrom[column]);
  if (spanned) row.spanned = new Set([...spanned].map((column) => places.get(column)!));
  if (uncalculated) row.uncalculated = new Set([...uncalculated].map((column) => places.get(column)!));
  if (comments)
    row.comments = comments.flatMap((each) =>
      isHidden(each.column) ? [] : { ...each, column: places.get(each.column)! },
    );
  return row;
}

function listed(noun: string, names: readonly string[]): string[] {
  if (names.length > MAX_NAMED) return [`${names.length} ${noun}s`];
  return names.map((name) => `${noun} ${name}`);
}
