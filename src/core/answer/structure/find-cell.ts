/**
 * Table lookup: finds the cell that a question names by its row and column. It uses rules only, and runs no model.
 *
 * Take "When was the Hazel cabin built?" and this table:
 *
 *   | Cabin | Beds | Built |
 *   | Alder | 2    | 1973  |
 *   | Hazel | 4    | 1981  |
 *
 * 1. Keys. "Hazel" matches a cell, which identifies the row (cells.ts). "Cabin" names that cell's column.
 * 2. Targets. "Built" names another column, so that column is the one asked for (labels.ts, find-rows.ts). If no word
 *    names one, the opening may imply it, as "how much" implies "Price".
 * 3. The rest. Every other content word, bar a linking verb, must be in the table's caption, headings, note title or folders (scopes.ts).
 *    So "When was the Hazel cabin sauna built?" finds nothing here.
 *
 * The answer is "1981", with the header and the row as its quotes. If no row fits, a table that may be transposed is
 * tried that way. choose-matches.ts decides among the matches of several tables, lists and properties.
 */
import { MEANINGS } from "../../text/english/label-words.ts";
import { lengthOf, MAX_QUOTED_CHARACTERS } from "../quote-limit.ts";
import { type Grid, type RowReading, readRows } from "./find-rows.ts";
import { Fit, readLabel, standsFor } from "./labels.ts";
import { headingsOf, MAX_ANSWER_CHARACTERS, type StructureMatch } from "./match.ts";
import type { Note } from "./note.ts";
import { labelOf } from "./outline.ts";
import { isKeyValueTable } from "./properties.ts";
import { isPossessive, rootedWordsOf, type StructureQuestion } from "./question.ts";
import { type Scope, scopesOf, subjectFit } from "./scopes.ts";
import { describeRow, type Table, type TableRow } from "./tables.ts";
import { plainValue } from "./values.ts";

const CAPTION = /:$|^Table \w{1,4}[.:] |^[^.!?|]{1,80}$/;
const MAX_ROWS = 20;
const MAX_ROWS_READ_WHOLE = 500;

/** Finds the cells that a question asks for by row and column, in each of a note's tables. */
export function findCells(note: Note, question: StructureQuestion): StructureMatch[] {
  return note.tables
    .filter((table) => !isKeyValueTable(table) && !(note.isPdf && mayHaveSlid(table)))
    .flatMap((table) => {
      const scopes = [...captionOf(table, note), ...scopesOf(table.line, note)];
      return findIn(prefilterRows(withNamesFirst(table), question), scopes, question) ?? [];
    });
}

/** A PDF's columns are inferred. If the last has values and no header, the headers may stand over the wrong ones. */
const mayHaveSlid = ({ header, rows }: Table): boolean =>
  header.cells.at(-1) === "" && rows.some(({ cells }) => cells[header.cells.length - 1]);

/** The line above a table is its caption if it ends in a colon or is a title, or if no blank line separates them. */
function captionOf({ line }: Table, { lines }: Note): Scope[] {
  const above = line && lines[line.index - 1];
  return above?.kind === "text" && (line!.isJoined || CAPTION.test(above.content)) ? [[labelOf(above)]] : [];
}

/** A first column with no header, whose values repeat, holds the table's sections. It is moved to the end. */
function withNamesFirst(table: Table): Table {
  const { header, rows } = table;
  const repeats = rows.some(({ cells }, index) => cells[0] === rows[index - 1]?.cells[0]);
  if (header.cells[0] !== "" || header.cells.length < 3 || !repeats) return table;

  const turned = (row: TableRow) => ({
    ...row,
    cells: header.cells.map((_, column) => row.cells[(column + 1) % header.cells.length] ?? ""),
  });
  return { ...table, header: turned(header), rows: rows.map(turned) };
}

/** For speed, a very long table is cut to the rows that contain the start of some word of the question. */
function prefilterRows(table: Table, { substance }: StructureQuestion): Table {
  if (table.rows.length <= MAX_ROWS_READ_WHOLE) return table;

  const starts = substance.map(({ folded }) => folded.replace(/\W|s$/g, "").slice(0, 4));
  const mayBeNamed = ({ cells }: TableRow) => {
    const letters = cells
      .join("")
      .toLowerCase()
      .replace(/[^\w\u0080-\uffff]/g, "");
    return /\W/.test(letters) || starts.some((start) => letters.includes(start));
  };
  return { ...table, rows: table.rows.filter(mayBeNamed) };
}

function findIn(table: Table, scopes: readonly Scope[], question: StructureQuestion): StructureMatch | undefined {
  const header = table.header.cells.map(plainValue);
  const rows = table.rows.map(({ cells }) => header.map((_, column) => plainValue(cells[column] ?? "")));
  const titleWords = rootedWordsOf(scopes.flat().join("\n"));
  const inScope = question.substance.filter((word) => titleWords.some((token) => standsFor(word, token)));

  const read = (grid: Grid) =>
    bestReadings(readRows(grid, question, inScope)).filter(
      (reading) =>
        (reading.targets.length > 0 || asksForRow(reading, question)) &&
        (!reading.rest.some(isPossessive) || subjectFit(scopes, reading.rest) > 0),
    );

  const upright = { columns: header.map(readLabel), rows };
  const readings = read(upright);
  if (readings.length > 0) return matchOf(table, upright, readings, ({ row }) => [table.rows[row]!]);
  if (!mayBeTransposed(upright)) return undefined;

  const [names = [], ...turned] = header.map((name, column) => [name, ...rows.map((cells) => cells[column]!)]);
  const transposed = { columns: names.map(readLabel), rows: turned };
  const across = read(transposed).filter(({ targets }) => targets.length > 0);
  const linesOf = ({ keys, targets }: RowReading) =>
    [...keys, ...targets].flatMap(({ column }) => table.rows[column - 1] ?? []);
  return across.length > 0 ? matchOf(table, transposed, across, linesOf) : undefined;
}

/** Keeps the readings that leave the fewest words to the headings and, among those, name their keys most exactly. */
function bestReadings(readings: readonly RowReading[]): RowReading[] {
  const scoreOf = (reading: RowReading) => keyFit(reading) - reading.rest.length * Fit.exactly;
  const best = readings.reduce((most, reading) => Math.max(most, scoreOf(reading)), Number.NEGATIVE_INFINITY);
  return readings.filter((reading) => scoreOf(reading) === best);
}

const keyFit = ({ keys }: RowReading): number => Math.min(...keys.map(({ fit }) => fit));

/**
 * Whether the question asks for a whole row. "Tell me about the Hazel cabin" does, but "What is Hazel?" may be about
 * anything that has a row somewhere.
 */
function asksForRow({ keys }: RowReading, { opening, substance }: StructureQuestion): boolean {
  const saysWhichTable = substance.some((word) => !keys.some(({ words }) => words.includes(word)));
  return saysWhichTable && keys.some(({ column }) => column === 0) && (opening === "what is" || opening === "");
}

/** Whether a table may have its things along the top and their attributes down the side. */
function mayBeTransposed({ columns: [corner, ...others], rows }: Grid): boolean {
  const isFamiliar = (name: string) => readLabel(name).core.some(({ root }) => MEANINGS.has(root));
  if (/^(?:|features?|attributes?|propert(?:y|ies)|specs?)$/i.test(corner!.text)) return true;
  return !others.some(({ text }) => isFamiliar(text)) && rows.slice(0, MAX_ROWS).some(([name]) => isFamiliar(name!));
}

function matchOf(
  table: Table,
  { columns, rows }: Grid,
  readings: readonly RowReading[],
  linesOf: (reading: RowReading) => TableRow[],
): StructureMatch | undefined {
  const valuesOf = ({ row, targets }: RowReading) =>
    targets.length > 0 ? targets.map(({ column }) => rows[row]![column]!) : rows[row]!;
  const filled = readings.filter((reading) => valuesOf(reading).some(Boolean));
  const shown = filled.slice(0, MAX_ROWS);

  const described = shown.map(({ row, keys, targets }) => {
    const isShown = (column: number) =>
      column === 0 || targets.length === 0 || [...keys, ...targets].some((each) => each.column === column);
    const cells = rows[row]!.map((cell, column) => (isShown(column) ? cell : ""));
    return describeRow(
      columns.map(({ text }) => text),
      cells,
    );
  });
  const lines = [...new Set(shown.flatMap(linesOf))].sort((left, right) => left.start - right.start);
  const spans = [table.header, ...lines];
  if (readings.length === 1 && lengthOf(spans) > MAX_QUOTED_CHARACTERS) return undefined;

  const isWhole = filled.length <= MAX_ROWS && filled.length === readings.length;
  const values = filled.flatMap(valuesOf);
  return {
    form: "table",
    text: described.join("\n"),
    spans: shown.length > 0 ? spans : [],
    namesSubject: true,
    answer: isWhole ? directAnswer(readings, values) : null,
    values,
    headings: headingsOf(table.line),
    subjectFit: keyFit(readings[0]!),
    labelFit: Math.max(0, ...readings[0]!.targets.map(({ fit }) => fit)),
    notes: filled.length > MAX_ROWS ? [`${filled.length} rows match, and these are the first ${MAX_ROWS}.`] : [],
  };
}

/** The direct answer: the one value of the column that is asked for, or the names of all the rows that match. */
function directAnswer(readings: readonly RowReading[], values: readonly string[]): string | null {
  const isClear = readings.every(({ targets }) => targets.length === 1 && targets[0]!.fit > Fit.partly);
  const distinct = [...new Set(values)];
  if (!isClear || (distinct.length > 1 && readings.some(({ targets }) => targets[0]!.column > 0))) return null;

  const answer = distinct.join(", ");
  return answer !== "" && answer.length <= MAX_ANSWER_CHARACTERS ? answer : null;
}
