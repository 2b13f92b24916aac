// Parses the text of a cell or a property as a date, a number, a boolean or one of some choices.

import type { Attribute, Value } from "../../model/ontology/ontology.ts";
import { MONTHS, parseDate } from "../dates.ts";
import { dayOf } from "../time/calendar.ts";
import { type CenturyHints, fullYear, tenseOf } from "../time/short-years.ts";
import { plainForms } from "../unicode.ts";
import { type Denomination, parseCurrency } from "./currencies.ts";
import type { Cells } from "./record-currency.ts";
import { convertUnit, splitUnit, unitCalled } from "./units.ts";

export type DateOrder = "dmy" | "mdy";

/** How a file writes the values that are ambiguous, such as `05/03/24` and `1,234`. */
export interface ValueConventions extends CenturyHints {
  dateOrder?: DateOrder;
  decimalMark?: "." | ",";
}

/** A value, with any currency that is written beside it, or why the text is not one. */
export type ParsedValue =
  { value: Value; denomination?: Denomination } | { fault: string; isAmbiguousDate?: true; isAmbiguousYear?: true };

const SLASHED_DATE = /^(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d{2})(?:[ T,]+\d{1,2}:\d\d.*)?$/;
const SIGN = String.raw`[\p{L}\p{Sc}][\p{L}\p{Sc}. ]*`;
const AMOUNT = new RegExp(
  String.raw`^([(+−-]? ?)(?:(${SIGN})(?<!(?:[\p{Sc} ]|[A-Z]{3})\.))?(\(.*\)|[−-]? ?[.,]?\d(?:.*\d)?(?:[.,]?[–-])?)\s*(${SIGN})?(\)?)$`,
  "u",
);
const MAX_AMOUNT_LENGTH = 100;
const TRUTHS: Record<string, boolean> = {
  true: true,
  yes: true,
  y: true,
  x: true,
  1: true,
  ja: true,
  wahr: true,
  false: false,
  no: false,
  n: false,
  0: false,
  nein: false,
  falsch: false,
};

export function parseValue(
  written: string,
  { kind, choices, unit }: Attribute,
  conventions: ValueConventions = {},
): ParsedValue {
  const text = (kind === "text" ? written : plainForms(written)).trim();

  if (choices) {
    const plain = (value: Value) =>
      String(value)
        .toLowerCase()
        .replace(/[\s_-]/g, "");
    const value = choices.find((choice) => plain(choice) === plain(text));
    return value === undefined ? { fault: `is not one of ${choices.join(", ")}` } : { value };
  }

  if (kind === "date") return parseDay(text, conventions);
  if (kind === "number")
    return parseMeasured(text, unit, conventions.decimalMark) ?? parseAmount(text, conventions.decimalMark);
  const value = {
    text,
    boolean: Object.hasOwn(TRUTHS, text.toLowerCase()) ? TRUTHS[text.toLowerCase()] : undefined,
  }[kind];
  return value === undefined ? { fault: "is neither yes nor no" } : { value };
}

/** The order that a date can only be in, if there is one. */
export function dateOrderShownBy(text: string): DateOrder | undefined {
  const [, first, , second] = SLASHED_DATE.exec(text.trim()) ?? [];
  if (Number(first) > 12 === Number(second) > 12) return undefined;
  return Number(first) > 12 ? "dmy" : "mdy";
}

/** The decimal mark that a number can only have. `1,234` shows none. */
export function decimalMarkShownBy(text: string): "." | "," | undefined {
  const digits = text.replace(/[^\d.,]/g, "");
  const marks = (digits.match(/[.,]/g) ?? []) as ("." | ",")[];
  const last = marks.at(-1);

  if (new Set(marks).size === 2) return last;
  if (marks.length > 1) return last === "." ? "," : ".";
  return /^[1-9]\d{0,2}[.,]\d{3}$/.test(digits) ? undefined : last;
}

/** Whether a text is a date whose year has two digits. */
export function hasShortYear(text: string): boolean {
  return SLASHED_DATE.exec(inDigits(text.trim()))?.[4]?.length === 2;
}

/**
 * Adds what a date's label and the record's other dates imply about its century: an end follows its start, and a birth
 * comes first.
 */
export function withCenturyHints(label: string, cells: Cells, conventions: ValueConventions): ValueConventions {
  const tense = tenseOf(label);
  const daysOf = (labels: RegExp) =>
    cells
      .flatMap(([heading, text]) => {
        const parsed = labels.test(heading) && parseDay(text.trim(), { ...conventions, tense: tenseOf(heading) });
        return parsed && "value" in parsed ? String(parsed.value) : [];
      })
      .sort();

  if (tense === "future") return { ...conventions, tense, began: daysOf(/start|beg[ia]n|from|since|issue|signed/i)[0] };
  const later = tense === "birth" && !/died|death/i.test(label) ? daysOf(/died|death|hire|joined|married/i) : [];
  return { ...conventions, tense, latest: [...later, conventions.latest].sort()[0] };
}

/** Rewrites `25-Mar-65` and `Mar 25, '65` as `25.3.65`. */
function inDigits(text: string): string {
  const { day, month, year } =
    (
      /^(?<day>\d{1,2})[ /-](?<month>[a-z]{3,9})\.?[ /-]['’]?(?<year>\d\d)$/i.exec(text) ??
      /^(?<month>[a-z]{3,9})\.? (?<day>\d{1,2}),? ['’]?(?<year>\d\d)$/i.exec(text)
    )?.groups ?? {};
  const place = MONTHS.indexOf(month?.slice(0, 3).toLowerCase() ?? "");
  return place < 0 ? text : `${day}.${place + 1}.${year}`;
}

function parseDay(written: string, conventions: ValueConventions): ParsedValue {
  const text = inDigits(written);
  const [, first, mark, second, year] = SLASHED_DATE.exec(text) ?? [];
  const order =
    (text === written ? conventions.dateOrder : "dmy") ??
    dateOrderShownBy(text) ??
    (mark === "." || Number(first) === Number(second) ? "dmy" : undefined);
  if (year && !order && Number(first) <= 12)
    return { fault: "may have its day or its month first", isAmbiguousDate: true };

  const [day, month] = order === "mdy" ? [second, first] : [first, second];
  const monthAndDay = `${month?.padStart(2, "0")}-${day?.padStart(2, "0")}`;
  const whole = year?.length === 2 ? fullYear(Number(year), monthAndDay, conventions)?.toString() : year;
  if (year && !whole)
    return { fault: `has a year of two digits, which may be 19${year} or 20${year}`, isAmbiguousYear: true };

  const [, ...parts] = year ? ["", whole, month, day] : (/^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?!\d)/.exec(text) ?? []);

  // A time is left out, since in another zone it would be another day.
  const time = parseDate(
    parts.length > 0 ? parts.map((part) => part!.padStart(2, "0")).join("-") : text.replace(/-/g, " "),
  );
  return time === undefined ? { fault: "is not a date" } : { value: dayOf(time) };
}

/** A number that is written with a unit, converted to the attribute's own. */
function parseMeasured(text: string, unit: string | undefined, usual: "." | "," | undefined): ParsedValue | undefined {
  const written = unit ? splitUnit(text) : undefined;
  const figure = written && parseNumber(written.figure, usual);
  if (figure === undefined) return undefined;

  const value = convertUnit(figure, written!.unit, unitCalled(unit!));
  return value === undefined ? { fault: `is not a number of ${unit}` } : { value };
}

/** A number with a currency before it, after it, or both, as in "$100 CAD". */
function parseAmount(text: string, usual: "." | "," | undefined): ParsedValue {
  const [, opening = "", before = "", figure = "", after = "", closing = ""] =
    (text.length <= MAX_AMOUNT_LENGTH && AMOUNT.exec(text)) || [];
  const signs = [before, after].map((sign) => sign.trim()).filter(Boolean);
  // Any three capitals are let through as a code, since not every currency is in the standard.
  const [first, second = first] = signs.map((sign) => parseCurrency(sign) ?? (/^[A-Z]{3}$/.test(sign) ? [sign] : []));
  const denomination = first?.filter((code) => second!.includes(code));

  const value = parseNumber(opening + figure.replace(/^\((.*)\)$/, "-$1").replace(/[.,][-–]$/, "") + closing, usual);
  if (value === undefined || denomination?.length === 0) return { fault: "is not a number" };
  return { value, ...(denomination && { denomination }) };
}

function parseNumber(text: string, usual: "." | "," = "."): number | undefined {
  const isNegative = /^\(.*\)$|^[^\d]*[-−]|\d-$/.test(text);
  const bare = text
    .replace(/^\((.*)\)$/, "$1")
    .replace(/^[-−+]|(?<=\d)-$/, "")
    .trim()
    .replace(/^[-−]/, "");
  if (/^\d+(?:\.\d+)?e[-+]?\d{1,2}$/i.test(bare)) return Number(bare) * (isNegative ? -1 : 1);

  const mark = decimalMarkShownBy(bare) ?? usual;
  const [whole = "", fraction = "0", ...more] = bare.split(mark);
  const isWellFormed = /^(?:\d*|\d{1,3}(?:[.,\s'’]\d{2,3})*[.,\s'’]\d{3})$/.test(whole) && /^\d+$/.test(fraction);
  if (!isWellFormed || more.length > 0 || !/\d/.test(bare)) return undefined;

  const number = Number(`${whole.replace(/\D/g, "")}.${fraction}`);
  return Number.isFinite(number) ? (isNegative ? 0 - number : number) : undefined;
}

const LEGAL_FORM = /^(?:inc|ltd|llc|llp|plc|co|corp|gmbh|s\.?a|jr|sr)\.?$/i;

/**
 * Splits cells into their entries: at links, else at `;`, `|` and line ends, else at commas if `isWhole` accepts every
 * piece. "Acme, Inc." stays one entry.
 */
export function splitList(cells: readonly Value[], isWhole: (piece: string) => boolean = () => true): string[] {
  const piecesOf = (text: string, mark: RegExp) =>
    text
      .split(mark)
      .map((piece) => piece.trim())
      .filter(Boolean);

  return cells.map(String).flatMap((text) => {
    const links = text.match(/\[\[[^[\]]+\]\]/g);
    if (links) return links;
    if (cells.length > 1 || /[;|\n]/.test(text)) return piecesOf(text, /[;|\n]/);

    const pieces = piecesOf(text, /,/);
    return pieces.every((piece) => isWhole(piece) && !LEGAL_FORM.test(piece)) ? pieces : [text];
  });
}
