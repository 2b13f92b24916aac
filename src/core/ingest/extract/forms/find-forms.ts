// Finds the forms in a document's text. Every file format is stored as Markdown, so this serves them all.

import { append } from "../../../algorithms/groups.ts";
import { htmlTablesOf } from "../../../answer/structure/html-tables.ts";
import { ancestorsOf, descendantsOf, type OutlineLine } from "../../../answer/structure/outline.ts";
import { pipeTablesOf, type Table } from "../../../answer/structure/tables.ts";
import { plainValue } from "../../../answer/structure/values.ts";
import type { Span } from "../../../model/document.ts";
import type { LabelReader } from "./labels.ts";

/** A `Key: value` line, or a cell with its column's header. */
export interface Entry extends Span {
  label: string;
  /** The value, with its markup. */
  value: string;
  /** Another row of the table has the same value, so this cell is not what the row is about. */
  isRepeated?: boolean;
}

/** The entries about one thing: a run of `Key: value` lines, or a table's row. */
export interface Form {
  entries: Entry[];
  /** The headings and other lines that the form stands under, innermost first. */
  above: OutlineLine[];
  isRow?: boolean;
}

const KEY = String.raw`\p{L}[\p{L}\p{N} _'’/().#-]{0,40}?`;
const KEY_LINE = new RegExp(String.raw`^[*_]{0,2}(${KEY})[*_]{0,2} ?::?[*_]{0,2}(?:\s+(.*))?$`, "u");
const ANY_KEY = new RegExp(String.raw`^[-*+•\d.)_ \t]{0,20}(${KEY})[*_]{0,2} ?:(?!//)`, "gmu");
const TABLE = /^[^\r\n|]*\|.*[\r\n]{1,2}[^\r\n|]*\||<table/im;
const MAX_KEY_WORDS = 4;
const MAX_LINES_IN_A_RUN = 50;

/** A cheap test that rules out most documents before their outline is read. */
export function mayHaveForms(text: string, labels: LabelReader, isRead: (span: Span) => boolean): boolean {
  const isKey = ({ 0: written, 1: label = "", index }: RegExpExecArray) =>
    label.split(" ").length <= MAX_KEY_WORDS &&
    isRead({ start: index, end: index + written.length }) &&
    labels.hasMeaning(label);
  return TABLE.test(text) || Array.from(text.matchAll(ANY_KEY)).some(isKey);
}

/** The forms of `Key: value` lines. Those under one heading are one form, until a label comes a second time. */
export function keyLineForms(lines: readonly OutlineLine[], isRead: (line: Span) => boolean): Form[] {
  const sections = new Map<OutlineLine | undefined, Entry[]>();
  const keyLines = new Set<OutlineLine>();

  for (const line of lines) {
    const entry = line.isFrontMatter || line.kind === "code" ? undefined : entryOn(line, lines);
    if (!entry || !isRead(line)) continue;

    keyLines.add(line);
    append(sections, keyLines.has(line.parent!) ? line.parent!.parent : (openerOf(line, lines) ?? line.parent), entry);
  }

  return [...sections].flatMap(([parent, entries]) => {
    const above = parent ? [parent, ...ancestorsOf(parent)] : [];
    return splitAtRepeats(entries).map((own) => ({ entries: own, above }));
  });
}

function entryOn(line: OutlineLine, lines: readonly OutlineLine[]): Entry | undefined {
  const [, label, value = ""] = KEY_LINE.exec(line.content) ?? [];
  if (!label || line.kind === "heading" || label.split(" ").length > MAX_KEY_WORDS) return undefined;
  if (value) return { start: line.start, end: line.end, label, value };

  const items = descendantsOf(line, lines);
  if (items.length === 0 || items.some(({ kind, content }) => kind !== "item" || content.includes(": ")))
    return undefined;
  return { start: line.start, end: items.at(-1)!.end, label, value: items.map(({ content }) => content).join("; ") };
}

/** The plain line that opens a paragraph of key lines, and serves as its heading. */
function openerOf(line: OutlineLine, lines: readonly OutlineLine[]): OutlineLine | undefined {
  let first = line;
  while (first.isJoined && lines[first.index - 1]?.kind === "text" && line.index - first.index < MAX_LINES_IN_A_RUN)
    first = lines[first.index - 1]!;
  return line.kind === "text" && !KEY_LINE.test(first.content) ? first : undefined;
}

function splitAtRepeats(entries: readonly Entry[]): Entry[][] {
  const forms = [new Map<string, Entry>()];
  for (const entry of entries) {
    if (forms.at(-1)!.has(entry.label)) forms.push(new Map());
    forms.at(-1)!.set(entry.label, entry);
  }
  return forms.map((form) => [...form.values()]);
}

/** Each table's rows, and the table read sideways, as a form with its labels in the first column. */
export function tableForms(text: string, lines: readonly OutlineLine[]): { rows: Form[]; sideways: Form[] }[] {
  return [...pipeTablesOf(lines), ...htmlTablesOf(text, lines)].map((table) => {
    const previous = lines[table.line!.index - 1];
    const isCaption = previous?.kind === "text" && /:[*_]{0,2}$/.test(previous.content);
    const above = [...new Set([...(isCaption ? [previous] : []), ...ancestorsOf(table.line!)])];
    return {
      rows: rowsOf(table).map((entries) => ({ entries, above, isRow: true })),
      sideways: splitAtRepeats(pairsOf(table)).map((entries) => ({ entries, above })),
    };
  });
}

function rowsOf({ header, rows }: Table): Entry[][] {
  const labels = header.cells.map(labelIn);
  const counts = new Map<string, number>();
  for (const { cells } of rows)
    for (const [column, cell] of cells.entries())
      counts.set(`${column} ${cell}`, (counts.get(`${column} ${cell}`) ?? 0) + 1);

  return rows.map(({ start, end, cells }) =>
    cells.map((value, column) => {
      const isRepeated = counts.get(`${column} ${value}`)! > 1;
      return { start, end, label: labels[column] ?? "", value, isRepeated };
    }),
  );
}

/** A printed form has one or two pairs of a label and a value on each row. */
function pairsOf({ header, rows }: Table): Entry[] {
  const columns =
    header.cells.length === 2 ? [0] : header.cells.length === 4 && /:/.test(rows[0]?.cells[2] ?? "") ? [0, 2] : [];
  return [header, ...rows].flatMap(({ start, end, cells }) =>
    columns.map((column) => ({ start, end, label: labelIn(cells[column] ?? ""), value: cells[column + 1] ?? "" })),
  );
}

const labelIn = (cell: string): string => plainValue(cell.slice(0, 200)).replace(/ ?:$/, "");
