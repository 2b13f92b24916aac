/**
 * Gives a field the type that most of its values have among the entries of one kind.
 *
 * For the ratings 7, "8" and "great", the type is number. "Great" is then unreadable, and the answer says so instead of
 * counting that book as unrated. "90 min" and "2 h" are numbers in one unit.
 */
import { groupBy } from "../../../algorithms/groups.ts";
import { unitInName } from "../../../model/ontology/field-names.ts";
import type { Attribute, Value } from "../../../model/ontology/ontology.ts";
import { isPastTense, rootOf } from "../../../text/english/inflections.ts";
import { DATE_LABELS } from "../../../text/english/label-words.ts";
import {
  dateOrderShownBy,
  decimalMarkShownBy,
  type ParsedValue,
  parseValue,
  type ValueConventions,
} from "../../../text/values/parse-value.ts";
import { currencyOfAmount } from "../../../text/values/record-currency.ts";
import { convertUnit, type Unit, unitCalled } from "../../../text/values/units.ts";
import { isDate } from "../../structure/values.ts";
import { type Entry, FOLDER, KIND_FIELD, TAGS, type WrittenValue } from "../entries/entry.ts";

export interface TypedCell {
  /** A date may be only a year or a month. */
  values: Value[];
  currency?: string;
}

export interface Column {
  kind: Attribute["kind"];
  cells: Map<Entry, TypedCell>;
  /** The entries whose value is not of the column's type. */
  unreadable: Entry[];
  /** Some entry has several values. */
  isList: boolean;
  /** The symbol of the unit that the numbers are in. */
  unit?: string;
}

type Parse = (written: WrittenValue, entry: Entry) => { value: Value; currency?: string } | undefined;

const YEAR = /^(?:1\d|2[01])\d\d$/;
const MONTH = /^\d{4}-(?:0[1-9]|1[0-2])$/;
const TRUTH = /^(?:true|false|yes|no)$/i;
const FIGURE = /^\D{0,4}\d/;
const FIGURE_AND_UNIT = /^([-−]?\d[\d.,]*) ?(%|\/ ?\d+|\p{L}[\p{L}²³/]{0,11})$/u;

/** A leading zero or plus, or too many digits, makes a code or a telephone number, which is kept as it is written. */
const CODE = /^(?:[0+]\d{2}|0\d|\d{16})/;

export function columnOf(field: string, entries: readonly Entry[]): Column {
  const holders = entries.filter(({ fields }) => fields.has(field));
  const isLabel = field === TAGS || field === FOLDER || (KIND_FIELD.test(field) && holders[0]?.type !== "Row");
  const written = isLabel ? [] : holders.flatMap(({ fields }) => fields.get(field)!);
  const texts = written.map(({ value }) => String(value));
  const unit = usualUnitOf(written);

  const parsers: [Column["kind"], Parse][] = isLabel
    ? []
    : [
        ["boolean", parseTruth],
        ["date", dateParser(field, texts)],
        ["number", numberParser(field, texts, unit)],
      ];
  const [best] = parsers
    .map(([kind, parse]) => parsedAs(kind, parse, field, holders))
    .filter(({ cells }) => cells.size * 2 >= holders.length)
    .sort((left, right) => right.cells.size - left.cells.size);
  if (best?.kind === "number") best.unit = unit?.symbol;
  return best ?? parsedAs("text", ({ value }) => ({ value: String(value) }), field, holders);
}

function parsedAs(kind: Column["kind"], parse: Parse, field: string, holders: readonly Entry[]): Column {
  const column: Column = { kind, cells: new Map(), unreadable: [], isList: field === TAGS };

  for (const entry of holders) {
    const parsed = entry.fields.get(field)!.map((written) => parse(written, entry));
    if (parsed.includes(undefined)) {
      column.unreadable.push(entry);
      continue;
    }

    const values = parsed.map((each) => each!.value);
    column.cells.set(entry, {
      values: kind === "number" ? values : [...new Set(values)],
      currency: parsed[0]!.currency,
    });
    column.isList ||= values.length > 1;
  }
  return column;
}

const parseTruth: Parse = ({ value }) =>
  TRUTH.test(String(value)) ? { value: /^[ty]/i.test(String(value)) } : undefined;

/** The one convention that the values show, such as the order of day and month. */
function shownByAll<Shown>(texts: readonly string[], shownBy: (text: string) => Shown | undefined): Shown | undefined {
  const [only, ...others] = new Set(texts.flatMap((text) => shownBy(text) ?? []));
  return others.length === 0 ? (only as Shown) : undefined;
}

/** A bare year is a date among other dates, or in a field such as `published`. In `year` it stays a number. */
function dateParser(field: string, texts: readonly string[]): Parse {
  const conventions: ValueConventions = { dateOrder: shownByAll(texts, dateOrderShownBy) };
  const isOfTime = field.split(" ").some((word) => isPastTense(word) || DATE_LABELS.has(rootOf(word)));
  const hasDays = texts.some((text) => /^\d{4}-\d\d/.test(text));
  const takesYears =
    hasDays ||
    (isOfTime && !field.endsWith("year") && texts.every((text) => !/^[\d.,]+$/.test(text) || YEAR.test(text)));

  return ({ value }) => {
    const text = String(value);
    if (MONTH.test(text) || (takesYears && YEAR.test(text))) return { value: text };

    const mayBeDay = /\d[-./]\d+[-./]\d/.test(text) ? /^\d/.test(text) : /\d.*\d{4}/.test(text) && isDate(text);
    const parsed = mayBeDay ? parseValue(text, { kind: "date" }, conventions) : undefined;
    return parsed && "value" in parsed ? parsed : undefined;
  };
}

/** A figure, and the unit that follows it or stands in its heading. "7/10" has the unit "/10". */
function quantityOf({ value, label }: WrittenValue): { figure: string; unit?: Unit } {
  const text = String(value);
  const [, figure, unit] = FIGURE_AND_UNIT.exec(text) ?? [];
  const isBare = !unit || "value" in parseValue(text, { kind: "number" });
  return isBare
    ? { figure: text, unit: unitInName(label)?.unit }
    : { figure: figure!, unit: unitCalled(unit.replace(" ", "")) };
}

/** The unit that most of a column's figures have, if most have one. */
function usualUnitOf(written: readonly WrittenValue[]): Unit | undefined {
  const units = written.filter(({ value }) => FIGURE.test(String(value))).map((each) => quantityOf(each).unit);
  const [commonest] = [...groupBy(units, (unit) => unit?.symbol).values()].sort(
    (left, right) => right.length - left.length,
  );
  return commonest?.[0];
}

/** Figures are converted to the usual unit. One that cannot be, such as a bare 2 among minutes, is unreadable. */
function numberParser(field: string, texts: readonly string[], usualUnit: Unit | undefined): Parse {
  const decimalMark = shownByAll(
    texts.filter((text) => FIGURE.test(text)),
    decimalMarkShownBy,
  );

  return (written, entry) => {
    const { value, label } = written;
    if (!FIGURE.test(String(value)) || CODE.test(String(value))) return undefined;

    const { figure, unit } = quantityOf(written);
    const parsed: ParsedValue =
      typeof value === "number" ? { value } : parseValue(figure, { kind: "number" }, { decimalMark });
    if ("fault" in parsed) return undefined;
    if (unit || usualUnit) {
      const converted = unit && usualUnit && convertUnit(Number(parsed.value), unit, usualUnit);
      return converted === undefined ? undefined : { value: converted };
    }

    const cells = Array.from(entry.fields.values(), ([first]) => [first!.label, String(first!.value)] as const);
    const { currency, contradicted } = currencyOfAmount({ field, heading: label, written: parsed.denomination }, cells);
    return contradicted ? undefined : { value: parsed.value, currency };
  };
}
