// RTF has no group for a table. A paragraph says how deep in tables it is, `\cell` and `\row` end a cell and a row,
// and a row's definition, from `\trowd` on, gives each cell's right edge:
//
//     \trowd \clvmgf\cellx2000 \cellx4000  \intbl Annexe\cell 25\cell \row
import type { Part } from "../../content/content.ts";
import { type PlacedCell, type PlacedRow, partsOfTable } from "../tables.ts";
import type { Control } from "./parse-rtf.ts";

export interface CellDefinition extends Partial<Pick<PlacedCell, "right" | "vertical" | "continuesLeft">> {
  /** A number in the colour table. */
  shading?: number;
  hasPattern?: boolean;
}

/** The width of a cell that the row's definition does not give. */
const DEFAULT_CELL_WIDTH = 1000;
const MAX_TABLE_DEPTH = 20;

class RowDefinition {
  left = 0;
  isHeader = false;
  cells: CellDefinition[] = [];
  #next: CellDefinition = {};

  apply({ name, value }: Control): void {
    if (name === "trowd") [this.left, this.isHeader, this.cells, this.#next] = [0, false, [], {}];
    else if (name === "trleft") this.left = value ?? 0;
    else if (name === "trhdr") this.isHeader = true;
    else if (name === "clvmgf") this.#next.vertical = "start";
    else if (name === "clvmrg") this.#next.vertical = "continue";
    else if (name === "clmrg") this.#next.continuesLeft = true;
    else if (name === "clcbpat") this.#next.shading = value;
    else if (name === "clshdng") this.#next.hasPattern = value !== 0;
    else if (name === "cellx") {
      this.cells.push({ ...this.#next, right: value });
      this.#next = {};
    }
  }

  place(contents: readonly Part[][]): PlacedRow {
    let edge = this.left;
    const cells = contents.map((parts, index): PlacedCell => {
      const [left, { right = edge, vertical, continuesLeft } = {}] = [edge, this.cells[index]];
      edge = right > left ? right : left + DEFAULT_CELL_WIDTH;
      return { left, right: edge, parts, vertical, continuesLeft };
    });
    return { cells, isHeader: this.isHeader };
  }
}

interface OpenTable {
  rows: PlacedRow[];
  /** The finished cells of the open row. */
  cells: Part[][];
  /** The parts of the open cell. */
  parts: Part[];
}

/** The parts of one stretch of text, and the tables that are still open in it, from the outermost. */
export class OpenTables {
  readonly #parts: Part[] = [];
  readonly #open: OpenTable[] = [];
  readonly #outerRow = new RowDefinition();
  readonly #nestedRow = new RowDefinition();

  /** The definition of the open cell of the outermost table. A nested row is defined only after its text. */
  get cell(): CellDefinition | undefined {
    return this.#outerRow.cells[this.#open[0]?.cells.length ?? 0];
  }

  define(control: Control, isNested: boolean): void {
    (isNested ? this.#nestedRow : this.#outerRow).apply(control);
  }

  add(parts: readonly Part[], depth: number): void {
    const target = this.#moveTo(depth)?.parts ?? this.#parts;
    for (const part of parts) target.push(part);
  }

  endCell(depth: number): void {
    const table = this.#moveTo(depth)!;
    table.cells.push(table.parts);
    table.parts = [];
  }

  endRow(isNested: boolean): void {
    const table = isNested ? this.#open.at(-1) : this.#moveTo(1);
    if (!table) return;

    // LibreOffice does not end a cell whose last content is a table.
    if (table.parts.length > 0) table.cells.push(table.parts.splice(0));
    table.rows.push((isNested ? this.#nestedRow : this.#outerRow).place(table.cells.splice(0)));
  }

  finish(): Part[] {
    this.#moveTo(0);
    return this.#parts;
  }

  /** Opens or closes tables until so many are open, and gives the innermost. */
  #moveTo(wanted: number): OpenTable | undefined {
    const depth = Math.max(0, Math.min(wanted, MAX_TABLE_DEPTH));
    while (this.#open.length < depth) this.#open.push({ rows: [], cells: [], parts: [] });
    while (this.#open.length > depth) {
      if (this.#open.at(-1)!.cells.length > 0) this.endRow(this.#open.length > 1);
      const { rows, parts } = this.#open.pop()!;
      this.add([...partsOfTable(rows), ...parts], this.#open.length);
    }
    return this.#open.at(-1);
  }
}
