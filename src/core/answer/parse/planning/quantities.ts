// Binds an amount that has a unit or an adjective to a field, and expresses it as that field keeps its values.
import { ORIGIN } from "../../../model/ontology/general.ts";
import { spokenName } from "../../../model/ontology/ontology.ts";
import { type Bounds, boundsOf } from "../../../model/plan.ts";
import type { Degree } from "../../../text/english/degrees.ts";
import { dayOf, shiftDay } from "../../../text/time/calendar.ts";
import { convertUnit, type Unit, unitCalled } from "../../../text/values/units.ts";
import { formatValue } from "../describe-plan.ts";
import type { Scale } from "../tagging/scales.ts";
import type { Amount } from "./measures.ts";
import type { ChosenSense, ParseState } from "./parse-state.ts";

type Quantity = ChosenSense<"bounds" | "number">;

const OPPOSITES = { gt: "lt", gte: "lte", lt: "gt", lte: "gte" } as const;
const MIN_YEAR = 1000;

/** The field that a quantity's adjective grades, or else the only one that its unit can measure. */
export function fieldOfQuantity({ at, unit, degree }: Quantity, state: ParseState): Amount | undefined {
  const fieldsOf = (type: string) => {
    const measured = unit ? state.scales.fieldsIn(unit, type) : [];
    const graded = degree ? gradedBy(degree, type, state).map(({ field }) => field) : measured;
    // "Longer than 2 hours" is about the duration, even if the type has a length too.
    return graded.length > 1 && unit ? graded.filter((field) => measured.includes(field)) : graded;
  };
  const fits = (type: string) => fieldsOf(type).length > 0;
  const noun =
    state.subjectOf(at, fits) ??
    (state.nouns.length === 0 ? state.imply(at, [...state.valueIndex.types].filter(fits)) : undefined);
  const [field, ...others] = noun ? fieldsOf(noun.types[0]!) : [];

  if (others.length > 0)
    state.problem = `"${state.items[at]!.token.text}" may be about ${[field!, ...others].map(spokenName).join(" or ")}`;
  return noun && field && others.length === 0 ? { noun, field } : undefined;
}

/** The fields that an adjective grades. A thing with a single date, and no age, is as old as that date. */
function gradedBy(degree: Degree, type: string, state: ParseState): Scale[] {
  const scales = state.scales.candidatesFor(degree, type);
  const [isHigh, isLow] = [ORIGIN.high, ORIGIN.low].map((some) =>
    degree.adjectives.some((each) => some.includes(each)),
  );
  const date = state.valueIndex.soleField(type, "date");
  const isDated = date && (isHigh || isLow) && !state.ontology.entities.get(type)!.personLike;
  return scales.length === 0 && isDated && state.scales.isPastDate(date)
    ? [{ field: date, isHigh: isHigh !== Boolean(degree.isReversed) }]
    : scales;
}

/** A quantity's bounds on the values of a field, or undefined if the two cannot be compared. */
export function boundsOn({ noun, field }: Amount, item: Quantity, state: ParseState): Bounds | undefined {
  const type = noun.types[0]!;
  const given: Bounds = item.is === "bounds" ? item.bounds : { gte: item.value, lte: item.value };
  const { unit, degree } = item;

  if (!unit && !degree) {
    // "40 pounds" of a weight is no money, and "30 m" of a height is no million.
    const isMisread = item.currency || item.token.senses.some((sense) => "unit" in sense);
    return isMisread && state.scales.measureOf(type, field) ? undefined : given;
  }

  const scale = degree && gradedBy(degree, type, state).find((each) => each.field === field);
  if (degree && !scale) return undefined;
  const isFlipped = degree?.degree === "comparative" && !scale!.isHigh;
  const bounds = isFlipped ? flipped(given) : given;
  if (state.valueIndex.kindOf(type, field) !== "date")
    return unit ? inUnitOf(type, field, bounds, item, state) : bounds;

  // "Older than 1990" compares with a year. Any other figure is an age, which runs the other way from the date.
  const isYear = state.ontology.entities.get(type)!.attributes[field]!.kind === "number";
  if (!unit && Object.values(given).every((figure) => figure >= MIN_YEAR))
    return isYear ? bounds : mapBounds(bounds, String);
  const ages = degree?.degree === "comparative" ? flipped(bounds) : given;
  return datesOfAges(
    ages,
    unit ?? unitCalled("years"),
    { isYear, isBirth: ORIGIN.birth.test(spokenName(field)) },
    state.today,
  );
}

function inUnitOf(type: string, field: string, bounds: Bounds, item: Quantity, state: ParseState): Bounds | undefined {
  const [from, to] = [item.unit!, state.scales.unitOf(type, field)];
  if (from.measure !== to?.measure) {
    state.problem = to
      ? `${spokenName(field)} is in ${to.symbol}, to which ${from.symbol} cannot be converted`
      : `${spokenName(field)} has no unit to compare ${from.symbol} with. Leave the unit out, or declare one`;
    return undefined;
  }

  const convert = (figure: number) => convertUnit(figure, from, to)!;
  const shown = (figure: number) =>
    `${formatValue(figure)} ${from.symbol} is ${formatValue(Number(convert(figure).toPrecision(6)))} ${to.symbol}`;
  const figures = [...new Set<number>(Object.values(bounds))];
  state.remarks.push(...(from.symbol === to.symbol ? [`${spokenName(field)} in ${to.symbol}`] : figures.map(shown)));
  return mapBounds(bounds, convert);
}

/** The dates that give some ages today. Since a birth, an age is in whole units: "over 40" starts at 41. */
function datesOfAges(
  ages: Bounds,
  unit: Unit,
  { isYear, isBirth }: { isYear: boolean; isBirth: boolean },
  today: string,
): Bounds | undefined {
  const isWhole = Object.values(ages).every((age) => Number.isInteger(age) && age >= 0 && age < MIN_YEAR * 5);
  if (!isWhole || !/^(?:years|months|weeks|days)$/.test(unit.symbol)) return undefined;
  if (isYear)
    return unit.symbol === "years" ? mapBounds(flipped(ages), (age) => Number(today.slice(0, 4)) - age) : undefined;

  const { gt, gte, lt, lte } = ages as Record<keyof Bounds, number | undefined>;
  const spanned =
    isBirth || (gte !== undefined && gte === lte)
      ? boundsOf({ gte: gt === undefined ? gte : gt + 1, lt: lte === undefined ? lt : lte + 1 })
      : ages;
  const dates = mapBounds(flipped(spanned), (age) => dayBefore(today, age, unit));
  return Object.values(dates).every((day) => /^\d{4}-/.test(day)) ? dates : undefined;
}

function dayBefore(today: string, count: number, { symbol }: Unit): string {
  if (symbol === "days" || symbol === "weeks") return shiftDay(today, -count * (symbol === "weeks" ? 7 : 1));

  const [year, month, day] = today.split("-").map(Number) as [number, number, number];
  const earlier = month - 1 - count * (symbol === "years" ? 12 : 1);
  return dayOf(Math.min(Date.UTC(year, earlier, day), Date.UTC(year, earlier + 1, 0)));
}

function flipped(bounds: Bounds): Bounds {
  return boundsOf(
    Object.fromEntries(Object.entries(bounds).map(([key, bound]) => [OPPOSITES[key as keyof Bounds], bound])),
  );
}

function mapBounds(bounds: Bounds, change: (figure: number) => number | string): Bounds {
  return Object.fromEntries(Object.entries(bounds).map(([key, figure]) => [key, change(figure)]));
}
