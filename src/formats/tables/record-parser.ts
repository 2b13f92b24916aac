import { type Column, columnsCalled, plainLabel } from "../../core/model/ontology/ontology.ts";
import type { Item, Read } from "../../core/model/source.ts";
import type { Property } from "../../core/model/structure.ts";
import { parseDate } from "../../core/text/dates.ts";
import { contentHash } from "../../core/text/hash.ts";
import { savedOn, tenseOf } from "../../core/text/time/short-years.ts";
import { type DateOrder, dateOrderShownBy, decimalMarkShownBy, splitList } from "../../core/text/values/parse-value.ts";
import type { Cells } from "../../core/text/values/record-currency.ts";
import { commentLabel } from "../content/inlines.ts";
import { labelOf, readersOf } from "../fields.ts";
import { problem } from "../problems.ts";
import { type ColumnHeader, holdsDates, parseCell } from "./parse-cell.ts";
import { isStruck, lineSharedWith, settleCells, writtenAt } from "./record-cells.ts";
import { governsTheRow, namesTheRow, type RegisterTable } from "./register-tables.ts";
import { isEmpty, isFilled, type TableRow } from "./table.ts";

/** What the ontology expects of a register. */
export interface RegisterShape {
  type: string;
  columns: ReadonlyMap<string, Column>;
  dateOrder?: DateOrder;
}

const EMPTY_VALUE = /^(?:-+|—|–|n\/a|null)$/i;
const UNCALCULATED =
  "its formula was saved without a result. Open the file in a spreadsheet program, save it, then sync.";
const EMPTY_REFERENCE = /^(?:none|nobody|unknown|unassigned|tb[acd]|\?+)$/i;

/**
 * Turns one table's rows into records. A row with a bad value can be searched, but is not an entity until it is mended.
 */
export class RecordParser {
  readonly rows: TableRow[];
  readonly #headings: ColumnHeader[];
  /** Each heading's `plainLabel`. */
  readonly #labels: string[];
  readonly #item: Item;
  readonly #type: string;
  readonly #sheet: string | undefined;
  /** How often each key has been used. The tables of one file share this. */
  readonly #keys: Map<string, number>;
  readonly #namesakes = new Map<string, number>();
  readonly #delimiter: string | undefined;
  readonly #firstRows = new Map<string, { line: number; properties: readonly Property[] }>();
  readonly #asked = new Set<ColumnHeader>();

  constructor(item: Item, table: RegisterTable, shape: RegisterShape, keys: Map<string, number>) {
    const { names } = table;
    [this.rows, this.#item, this.#type, this.#sheet, this.#keys] = [table.rows, item, shape.type, table.sheet, keys];

    const columns = columnsCalled(shape.columns, names);
    const shownBy = <Habit>(indexes: number[], show: (text: string) => Habit | undefined): Habit | undefined => {
      const shown = new Set(
        this.rows.flatMap((row) =>
          indexes.flatMap((index) => (typeof row.cells[index] === "string" ? (show(row.cells[index]) ?? []) : [])),
        ),
      );
      return shown.size === 1 ? [...shown][0] : undefined;
    };

    const dateOrder =
      shape.dateOrder ??
      shownBy(
        [...columns.keys()].filter((index) => holdsDates(columns[index])),
        dateOrderShownBy,
      );
    this.#headings = columns.map((column, index) => ({
      name: names[index] || `column ${index + 1}`,
      column,
      habits: {
        dateOrder,
        latest: savedOn(item.modifiedAt),
        decimalMark:
          (column?.is === "attribute" ? shownBy([index], decimalMarkShownBy) : undefined) ?? table.decimalMark,
      },
    }));

    this.#labels = this.names.map(plainLabel);
    this.#delimiter = table.delimiter;
    for (const row of this.rows) {
      settleCells(row, this.#headings, table.isFrom1904);
      const own = this.#ownKey(row);
      this.#namesakes.set(own, (this.#namesakes.get(own) ?? 0) + 1);
    }
  }

  get names(): string[] {
    return this.#headings.map((heading) => heading.name);
  }

  /** Whether any column says which entity a row is. */
  get canName(): boolean {
    return this.#headings.some(({ column }) => namesTheRow(column));
  }

  *read(row: TableRow): Iterable<Read> {
    const place = `${this.#sheet ? `Sheet ${this.#sheet}, row` : "Row"} ${row.line}`;
    const fault = (code: string, message: string) => problem(this.#item.uri, code, place + message);

    if (row.fault) return yield fault("bad-row", ` ${row.fault}`);
    if (this.#isStruckOut(row))
      return yield { skipped: "struck out in a register", uri: `${this.#item.uri}#${encodeURIComponent(place)}` };
    if (!row.cells.slice(this.#headings.length).every(isEmpty))
      return yield fault(
        "bad-row",
        ` has ${row.cells.length} cells, and there are ${this.#headings.length} columns. Put quotes round a value that holds the delimiter.`,
      );

    const isLikeARow = (line: string) =>
      line.split(this.#delimiter ?? "\n").length >= Math.max(2, this.#headings.length - 1);
    if (
      this.#cellOf(row, "readers") !== undefined &&
      row.cells.some((cell) => String(cell).split("\n").slice(1).some(isLikeARow))
    )
      return yield fault(
        "bad-row",
        " has a quoted cell that seems to hold other rows, whose readers may differ, so it was left out. Look for a stray quotation mark.",
      );

    const properties: Property[] = [];
    const cells = new Map<string, unknown>();
    const record: Cells = this.#headings.map(({ name }, index) => [name, String(row.cells[index] ?? "")]);
    let [text, isSound] = ["", true];
    let sharing: string | undefined;

    for (const [index, heading] of this.#headings.entries()) {
      const cell = row.cells[index] ?? "";
      if (cell !== "") cells.set(this.#labels[index]!, cell);

      // Readers that were struck out or never calculated must not open the row to everyone.
      const isUncalculated = row.uncalculated?.has(index);
      const isVoided = cell === "" && (isUncalculated || row.shown?.[index] !== undefined);
      if (isVoided && this.#labels[index] === "readers") cells.set("readers", []);
      if (!isFilled(row, index)) continue;

      const shared = lineSharedWith(row, index, this.#headings);
      if (shared !== undefined) {
        text += `${heading.name}: ${writtenAt(row, index)}, together with row ${shared}\n`;
        sharing = `Row ${row.line} shares a merged ${heading.name} with row ${shared}. It counts once, for row ${shared}.`;
        continue;
      }

      const start = text.length;
      text += `${heading.name}: ${isUncalculated ? "[Not read: a formula]" : writtenAt(row, index)}\n`;

      if (isUncalculated) {
        isSound &&= !heading.column && !governsTheRow(heading.name);
        yield fault("bad-value", `, column ${heading.name}: ${UNCALCULATED}`);
      }
      if (isEmpty(cell)) continue;

      const written = [cell].flat().join("; ").trim();
      const parsed = parseCell(cell, heading, record, row.currencies?.[index]);
      const isNamed = heading.column?.is === "relation" || heading.column?.is === "identifier";
      if ((EMPTY_VALUE.test(written) && heading.column?.is !== "name") || (isNamed && EMPTY_REFERENCE.test(written)))
        continue;

      if ("values" in parsed) {
        properties.push({ name: heading.name, start, end: text.length - 1, ...parsed });
        continue;
      }

      isSound = false;
      const cause = `, column ${heading.name}: "${labelOf(written.slice(0, 60))}" ${parsed.fault}.`;
      if (parsed.isAmbiguousYear) yield fault("ambiguous-date", `${cause} Write the year in full, then sync.`);
      else if (!parsed.isAmbiguousDate) yield fault("bad-value", `${cause} Correct it, then sync.`);
      else if (!this.#asked.has(heading))
        yield fault(
          "ambiguous-date",
          `${cause} Which is it? Add the file again with --date-order dmy or --date-order mdy. Until then, rows with such dates are not entities.`,
        );
      if (parsed.isAmbiguousDate) this.#asked.add(heading);
    }

    for (const { column, author, text: comment } of row.comments ?? [])
      text += `${commentLabel(author)} on ${this.#headings[column]?.name ?? "the row"}: ${comment}\n`;

    const valuesIn = (is: Column["is"]) =>
      properties
        .filter((property) => this.#headings.find(({ name }) => name === property.name)?.column?.is === is)
        .flatMap((property) => property.values.map(String));
    const [[name], identifiers] = [valuesIn("name"), valuesIn("identifier")];

    // One cell by itself under a wider table is a footnote.
    if (name === undefined && identifiers.length === 0) {
      if (properties.length > 1 && ![...(row.uncalculated ?? [])].some((at) => namesTheRow(this.#headings[at]?.column)))
        yield fault("bad-row", ` has no name and no identifier, so it is no ${this.#type}. Give it one.`);
      isSound = false;
    }

    const key = this.#keyOf(row);
    const uri = `${this.#item.uri}#${encodeURIComponent(key)}`;
    const listed = cells.get("readers");
    const access = readersOf(
      new Map([["readers", typeof listed === "string" ? listed.replace(/[;|\n]/g, ",").trim() || undefined : listed]]),
      uri,
    );
    if (access.problem) yield access.problem;

    const title = labelOf(name ?? identifiers[0]) ?? "";
    const dated = properties.find(
      ({ name }) =>
        holdsDates(this.#headings.find((heading) => heading.name === name)?.column) &&
        (tenseOf(name) !== "birth" || /died|death/i.test(name)),
    );
    yield {
      key,
      uri,
      kind: "record",
      title,
      text: text.trimEnd(),
      line: row.line,
      aliases: [...splitList(valuesIn("aliases")), ...identifiers]
        .flatMap((alias) => labelOf(alias) ?? [])
        .filter((alias) => alias !== title)
        .slice(0, 20),
      date: dated && parseDate(String(dated.values[0])),
      caveat: isSound ? (this.#disagreement(identifiers[0], row, properties) ?? sharing) : undefined,
      collection: labelOf(cells.get("collection")),
      readers: access.readers,
      ...(isSound ? { recordOf: this.#type, properties } : { verbatim: [{ start: 0, end: text.length }] }),
    };
  }

  /** Whether a row's identifier is struck out, or its name where it has no identifier. */
  #isStruckOut(row: TableRow): boolean {
    if (!row.shown) return false;
    const first = (is: Column["is"]) =>
      this.#headings.findIndex(({ column }, at) => column?.is === is && isFilled(row, at));
    return isStruck(row, first("identifier") >= 0 ? first("identifier") : first("name"));
  }

  /** A caveat, if an earlier row with the same identifier has another value for an attribute. */
  #disagreement(
    identifier: string | undefined,
    { line }: TableRow,
    properties: readonly Property[],
  ): string | undefined {
    if (identifier === undefined || this.#namesakes.get(identifier) === 1) return undefined;
    const earlier = this.#firstRows.get(identifier) ?? { line, properties };
    this.#firstRows.set(identifier, earlier);

    const isAttribute = (name: string) =>
      this.#headings.find((heading) => heading.name === name)?.column?.is === "attribute";
    const differing = properties.find(
      ({ name, values, currency }) =>
        isAttribute(name) &&
        earlier.properties.some(
          (other) => other.name === name && (other.values[0] !== values[0] || other.currency !== currency),
        ),
    );
    return (
      differing &&
      `Rows ${earlier.line} and ${line} are both ${identifier}, and differ in ${differing.name}. It counts once, by its latest date.`
    );
  }

  #cellOf(row: TableRow, label: string): string | undefined {
    const index = this.#labels.indexOf(label);
    return index < 0 ? undefined : String(row.cells[index] ?? "");
  }

  /**
   * A row's id, identifier or name. A name gets a hash of the row's readers, so that its key does not reveal a namesake
   * with other readers.
   */
  #ownKey(row: TableRow): string {
    const first = (is: Column["is"]) =>
      this.#headings
        .map(({ column }, index) => (column?.is === is ? labelOf(String(row.cells[index] ?? "")) : undefined))
        .find(Boolean);
    const readers = this.#cellOf(row, "readers");
    return (
      labelOf(this.#cellOf(row, "id")) ??
      first("identifier") ??
      `${first("name") ?? "row"}${readers ? ` (${contentHash(readers).slice(0, 4)})` : ""}`
    );
  }

  /** A row's unique key. Namesakes are told apart by a hash of their cells, so sorting the file changes no key. */
  #keyOf(row: TableRow): string {
    const own = this.#ownKey(row);
    return this.#distinct(this.#namesakes.get(own) === 1 ? own : `${own} (${contentHash(row.cells).slice(0, 6)})`);
  }

  #distinct(written: string): string {
    const key = this.#sheet ? `${this.#sheet}/${written}` : written;
    const count = (this.#keys.get(key) ?? 0) + 1;
    this.#keys.set(key, count);
    return count === 1 ? key : `${key} (${count})`;
  }
}
