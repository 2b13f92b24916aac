// Reads what notes and rows state in their fields: labels, lists, dates and readers.
import type { Value } from "../core/model/ontology/ontology.ts";
import { parseReaders } from "../core/model/readers.ts";
import type { Problem, SourceDocument } from "../core/model/source.ts";
import { isAmbiguousDate, parseDate } from "../core/text/dates.ts";
import { storable } from "../core/text/decode.ts";
import { writtenDay } from "../core/text/stated-day.ts";
import { withFullYears } from "../core/text/time/short-years.ts";
import { hasShortYear, parseValue, withCenturyHints } from "../core/text/values/parse-value.ts";
import { problem } from "./problems.ts";

const MAX_LABEL_LENGTH = 300;

/** The properties of a note or the fields of a row, by their names in lower case. */
export type Fields = ReadonlyMap<string, unknown>;

export function fieldsOf(record: object): Map<string, unknown> {
  const fields = new Map<string, unknown>();
  for (const [written, value] of Object.entries(record)) {
    const name = written.trim().toLowerCase();
    // Two spellings of `readers` leave it unclear who may read, which `readersOf` then reports.
    fields.set(name, name === "readers" && fields.has(name) ? {} : value);
  }
  return fields;
}

/** A short text on one line, such as a title. */
export function labelOf(value: unknown): string | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  return storable(String(value).slice(0, MAX_LABEL_LENGTH)).replace(/\s+/g, " ").trim() || undefined;
}

export function listOf(value: unknown): string[] {
  const entries = Array.isArray(value) ? value.flat(2) : typeof value === "string" ? value.split(",") : [];
  return entries.flatMap((entry) => labelOf(entry)?.replace(/^\[\[|\]\]$/g, "") ?? []);
}

/** A property's or a cell's plain values. YAML reads a link that is not in quotes as a list within a list. */
export function valuesOf(value: unknown, depth = 0): Value[] {
  if (typeof value === "string") return value.trim() === "" ? [] : [storable(value.trim())];
  if (typeof value === "boolean" || Number.isFinite(value)) return [value as Value];
  if (!Array.isArray(value) || depth > 1) return [];

  const [only, ...others] = value;
  if (others.length === 0 && Array.isArray(only) && typeof only[0] === "string")
    return valuesOf(`[[${only.join(", ")}]]`);
  return value.flatMap((each) => valuesOf(each, depth + 1));
}

/** The fields that date a document, by precedence. `updated` and `modified` do not say when it was written. */
const DATE_FIELDS = ["date", "published", "created"].flatMap((name) => [
  name,
  ...["_at", "-at", "_on", " on", "_date", " date", " time"].map((ending) => name + ending),
  ...["date ", "date_", "date-"].map((opening) => opening + name),
]);

export function dateOf(fields: Fields): Pick<SourceDocument, "date" | "day" | "caveat"> {
  const written = DATE_FIELDS.map((name) => fields.get(name))
    .filter((value) => typeof value === "string")
    .map((value) => withFullYears(value, { tense: "past" }));
  const known = written.find((each) => parseDate(each) !== undefined);
  if (known) return { date: parseDate(known), day: writtenDay(known), ...unclearYearIn(fields) };

  const unclear = written.find(isAmbiguousDate);
  return unclear
    ? {
        caveat: `The date ${labelOf(unclear)} is ambiguous, so --since and --until do not use it. Write it as YYYY-MM-DD.`,
      }
    : unclearYearIn(fields);
}

function unclearYearIn(fields: Fields): Pick<SourceDocument, "caveat"> {
  const cells = [...fields].flatMap(([name, value]) => (typeof value === "string" ? [[name, value] as const] : []));
  // `1.2.60` is more often a version than a date.
  const dates = cells.filter(([, each]) => hasShortYear(each) && !/\b\d\./.test(each));
  for (const [name, text] of dates) {
    const parsed = parseValue(text, { kind: "date" }, withCenturyHints(name, cells, {}));
    if ("fault" in parsed && (parsed.isAmbiguousYear || parsed.isAmbiguousDate))
      return {
        caveat: `Its ${labelOf(name)}, ${labelOf(text)}, ${parsed.fault}, so it is not read as a date. Write it as YYYY-MM-DD.`,
      };
  }
  return {};
}

/**
 * Who may read a document. A malformed `readers` field restricts it to the owner, so that a mistake never widens
 * access.
 */
export function readersOf(fields: Fields, uri: string): { readers?: string[]; problem?: Problem } {
  const value = fields.get("readers");
  if (value === undefined || value === null) return {};

  const entries = [value].flat().map(readerOf);
  try {
    if (entries.every((entry) => entry !== undefined)) return { readers: parseReaders(entries) };
  } catch {
    // Reported below, with the other forms that are not names.
  }

  const message = "Its readers are not a list of names, so only the owner can read it. Write: [alice, group:finance]";
  return { readers: [], problem: problem(uri, "bad-readers", message) };
}

/** One entry of a `readers` list. YAML parses `group: finance`, with its space, as a mapping. */
function readerOf(entry: unknown): string | undefined {
  if (typeof entry === "string" || typeof entry === "number") return String(entry).replace(/\[\[|\]\]/g, "");

  const pairs = typeof entry === "object" && entry !== null ? Object.entries(entry) : [];
  const [key, name] = pairs[0] ?? [];
  return pairs.length === 1 && key === "group" && typeof name === "string" ? `group:${name}` : undefined;
}
