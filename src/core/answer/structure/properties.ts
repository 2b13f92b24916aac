import type { Span } from "../../model/document.ts";
import { VALUE_LABELS } from "../../text/english/label-words.ts";
import { type Label, readLabel } from "./labels.ts";
import type { Note } from "./note.ts";
import { descendantsOf, labelOf, type OutlineLine } from "./outline.ts";
import { type Scope, scopesOf } from "./scopes.ts";
import type { Table } from "./tables.ts";
import { plainValue } from "./values.ts";

export interface NoteProperty {
  key: Label;
  /** Empty if the property was left blank. */
  values: string[];
  spans: Span[];
  line: OutlineLine | undefined;
  /** The property's scopes, innermost first. */
  scopes: () => Scope[];
  /** For a key-value table: the words of its header, such as "Setting". */
  column?: string;
}

const KEY = String.raw`[\p{L}\p{N}][\p{L}\p{N} _'’/().#-]{0,40}`;

/** `key:: value`, `Key: value`, `**Key:** value` and `**Key**: value`, and Org's `:KEY: value` and `#+KEY: value`. */
const KEY_AND_VALUE = new RegExp(
  String.raw`^(?:> ?)?(?:#\+|:|[*_"]{1,2})?(?<key>${KEY})[*_"]{0,2} ?(?:::|:[*_]{0,2}(?=\s|$))(?<value>.*)$`,
  "u",
);

/** Dataview's fields within a line: `[key:: value]` and `(key:: value)`. */
export const INLINE_FIELD =
  /[[(](?<key>[\p{L}][\p{L}\p{N} _-]{0,40})::(?<value>(?:\[\[[^[\]]{1,200}\]\]|[^[\]()]){0,200})[\])]/gu;

/** With more words than this before its colon, a line is a sentence. */
const MAX_KEY_WORDS = 4;
const MAX_RECORD_LINES = 50;
const MIN_WRAPPED_CHARACTERS = 65;

/** Whether a table has a key and a value on each line, under a header such as "Setting | Value". */
export function isKeyValueTable({ header: { cells } }: Table): boolean {
  if (cells.length !== 2) return false;
  const { tokens } = readLabel(plainValue(cells[1]!));
  return tokens.every(({ root }) => VALUE_LABELS.has(root));
}

/** All the properties of a note, wherever they stand in it. */
export function propertiesOf(note: Note): NoteProperty[] {
  const lines = note.lines.filter(({ kind, content }) => kind !== "code" && content.includes(":"));
  return [
    ...lines.flatMap((line) => propertyOn(line, note) ?? inlineFieldsOf(line, note)),
    ...note.tables.flatMap((table) => propertiesIn(table, note)),
  ];
}

function keyAndValueOf({ kind, content }: OutlineLine): Record<"key" | "value", string> | undefined {
  const { key, value = "" } = (kind !== "code" && KEY_AND_VALUE.exec(content)?.groups) || {};
  const isKey = key !== undefined && key.trim().split(" ").length <= MAX_KEY_WORDS && !/\([^)]*$/.test(key);
  return isKey ? { key: key.trim(), value: value.trim() } : undefined;
}

function propertyOn(line: OutlineLine, note: Note): NoteProperty | undefined {
  const written = line.kind === "heading" ? undefined : keyAndValueOf(line);
  if (!written) return undefined;

  const { lines } = note;
  const isOpen = /^(?:[|>][+-]?)?$/.test(written.value);
  const below = isOpen ? descendantsOf(line, lines) : wrappedLinesOf(line, lines);
  const isList = isOpen && below.every(({ kind }) => kind === "item");
  if (isOpen && written.value === "" && !isList) return undefined;

  const parts = [...(isOpen ? [] : [written.value]), ...below.map(({ content }) => content)];
  const values = isList ? parts : [parts.join(" ")];
  return {
    key: readLabel(written.key),
    values: (line.isFrontMatter ? values.flatMap(yamlValuesOf) : values).map(plainValue).filter(Boolean),
    spans: [{ start: line.start, end: (below.at(-1) ?? line).end }],
    line,
    scopes: () => [...recordNameOf(line, lines), ...scopesOf(line, note)],
  };
}

/** The following lines that a value wraps onto. */
function wrappedLinesOf(line: OutlineLine, lines: readonly OutlineLine[]): OutlineLine[] {
  const runsOn = (next: OutlineLine | undefined) =>
    next?.kind === "text" &&
    next.isJoined &&
    !keyAndValueOf(next) &&
    (next.rank > line.rank || /^\p{Ll}/u.test(next.content) || breaksOff(lines[next.index - 1]!.content));

  let end = line.index + 1;
  while (runsOn(lines[end])) end++;
  return lines.slice(line.index + 1, end);
}

const breaksOff = (text: string): boolean =>
  text.endsWith(",") || (text.length >= MIN_WRAPPED_CHARACTERS && !/[.!?]$/.test(text));

/** Values are taken as they are written, since YAML would read the phone number 01632 as 1632. */
function yamlValuesOf(written: string): string[] {
  const isList = /^\[(?!\[).*\]$/.test(written);
  const values = isList ? (written.slice(1, -1).match(/"[^"]*"|'[^']*'|[^,\s][^,]*/g) ?? []) : [written];
  return values
    .map((value) => (/^["']/.test(value) ? value.trim().replace(/^["']|["']$/g, "") : value.replace(/(?:^| )#.*$/, "")))
    .filter((value) => !/^(?:null|~)$/.test(value));
}

/** The name of the record that a run of properties describes: a `Name:` among them, or the line that opens the run. */
function recordNameOf(line: OutlineLine, lines: readonly OutlineLine[]): Scope[] {
  if (line.isFrontMatter) return [];

  for (let at = line; at.isJoined && line.index - at.index < MAX_RECORD_LINES; at = lines[at.index - 1]!) {
    const above = lines[at.index - 1];
    if (!above || above === line.parent || above.kind === "heading" || above.rank < line.rank) break;
    if (above.rank > line.rank) continue;

    const written = keyAndValueOf(above);
    if (written && /^(?:name|title)$/i.test(written.key)) return [[plainValue(written.value)]];

    const opensRun = !above.isJoined || lines[above.index - 1]?.kind === "heading";
    const isDrawer = /^:\w+:$/.test(above.content);
    if (!written && above.kind === "text" && opensRun && !isDrawer) return [[labelOf(above)]];
  }
  return [];
}

function inlineFieldsOf(line: OutlineLine, note: Note): NoteProperty[] {
  const around = () => plainValue(line.content.replace(INLINE_FIELD, "").replace(/^\[.\] /, ""));

  return [...line.content.matchAll(INLINE_FIELD)].map(({ groups }) => ({
    key: readLabel(groups!.key!),
    values: [plainValue(groups!.value!)].filter(Boolean),
    spans: [line],
    line,
    scopes: () => [[around()], ...scopesOf(line, note)],
  }));
}

/**
 * The properties of a two-column table. A converted table may have no header, so its first line may be a property too.
 */
function propertiesIn(table: Table, note: Note): NoteProperty[] {
  const { header, rows, line, isRuled } = table;
  const hasHeader = isKeyValueTable(table);

  // A program may mark the first line as a header though it holds a value, such as "KX19 PLM". A year is a real header.
  const opensWithValue = /\d/.test((header.cells[1] ?? "").replace(/\b(?:19|20)\d\d\b|\(.*\)/g, ""));
  if (!hasHeader && ((isRuled && !opensWithValue) || header.cells.length !== 2)) return [];

  const column = hasHeader ? header.cells.map(plainValue).join(" ").trim() : "";
  return (hasHeader || !/\d/.test(header.cells[1]!) ? rows : [header, ...rows]).map((row) => ({
    key: readLabel(plainValue(row.cells[0] ?? "")),
    values: [plainValue(row.cells[1] ?? "")].filter(Boolean),
    spans: column ? [header, row] : [row],
    line,
    scopes: () => scopesOf(line, note),
    column,
  }));
}
