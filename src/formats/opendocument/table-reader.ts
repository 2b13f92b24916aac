import { childrenOf, type Element } from "../archive/xml.ts";
import type { Cell, Part } from "../content/content.ts";
import { hasWords, joinParts } from "../content/inlines.ts";
import { BadFile } from "../problems.ts";
import type { Styles } from "./styles.ts";

/** A few bytes can ask for a cell a billion times, so a file's cells are counted, with the runs of each copy. */
const MAX_CELLS = 1_000_000;

const ROW_GROUP = /^table:table-(?:header-rows|rows|row-group)$/;

export class TableReader {
  readonly #styles: Styles;
  readonly #blocksOf: (cell: Element) => Part[];
  #cellCount = 0;

  constructor(styles: Styles, blocksOf: (cell: Element) => Part[]) {
    this.#styles = styles;
    this.#blocksOf = blocksOf;
  }

  /** The table, and then the footnotes and comments of its cells. */
  read(table: Element): Part[] {
    if (this.#styles.property("table", table.attribs["table:style-name"], "table:display") === "false") return [];

    const written = rowsOf(table).map((row) => ({
      row,
      cells: childrenOf(row, "table:table-cell").map((cell) => ({ cell, parts: this.#blocksOf(cell) })),
    }));
    const all = written.flatMap(({ cells }) => cells.flatMap(({ parts }) => parts));

    // One box, or a single row or column around other tables, only lays out the page.
    const [isOneRow, isOneColumn] = [written.length === 1, written.every(({ row }) => childrenOf(row).length === 1)];
    const holdsTables = all.some(({ kind }) => kind === "table");
    if ((isOneRow && isOneColumn) || (holdsTables && (isOneRow || isOneColumn))) return all;

    let headerRows = 0;
    const rows = written.flatMap(({ row, cells }) => {
      const copies = this.#repeat(row, this.#cellsOf(cells));
      if ((row.parent as Element).name === "table:table-header-rows") headerRows += copies.length;
      return copies;
    });
    return [{ kind: "table", rows, headerRows: headerRows || undefined }, ...all.filter(standsApart)];
  }

  /** The empty cells at the end of a row are left out, since a sheet's last cell is often repeated to its edge. */
  #cellsOf(written: readonly { cell: Element; parts: Part[] }[]): Cell[] {
    const cells = written.map(({ cell: { attribs }, parts }) => ({
      inlines: joinParts(parts.filter((part) => !standsApart(part))),
      columnSpan: countOf(attribs["table:number-columns-spanned"]),
      rowSpan: countOf(attribs["table:number-rows-spanned"]),
    }));
    const last = cells.findLastIndex(({ inlines, rowSpan }) => hasWords(inlines) || rowSpan > 1);

    return cells.slice(0, last + 1).flatMap((cell, index) => {
      const count = countOf(written[index]!.cell.attribs["table:number-columns-repeated"]);
      this.#spend(count + (count - 1) * cell.inlines.length);
      return Array<Cell>(count).fill(cell);
    });
  }

  #repeat(row: Element, cells: Cell[]): Cell[][] {
    const asked = countOf(row.attribs["table:number-rows-repeated"]);
    const isBlank = cells.length === 0 && childrenOf(row, "table:covered-table-cell").length === 0;
    const count = isBlank ? 1 : asked;

    this.#spend((count - 1) * cells.reduce((sum, { inlines }) => sum + 1 + inlines.length, 1));
    return Array<Cell[]>(count).fill(cells);
  }

  #spend(cells: number): void {
    this.#cellCount += cells;
    if (this.#cellCount > MAX_CELLS)
      throw new BadFile("too-large", `Its tables are over the limit of ${MAX_CELLS / 1e6} million cells. Split them.`);
  }
}

export function rowsOf(parent: Element | undefined): Element[] {
  return childrenOf(parent).flatMap((child) =>
    ROW_GROUP.test(child.name) ? rowsOf(child) : child.name === "table:table-row" ? child : [],
  );
}

const standsApart = ({ kind }: Part): boolean => kind === "note" || kind === "unread";

const countOf = (written: string | undefined): number => Math.max(1, Math.trunc(Number(written)) || 1);
