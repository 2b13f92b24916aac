import { parseDate } from "../../../text/dates.ts";
import { NUMBER_WORDS } from "../../../text/english/numbers.ts";
import { MONTH_NAMES } from "../../../text/time/calendar.ts";
import { tokensOf } from "../../../text/tokens.ts";
import { currencyAround } from "../../../text/values/currencies.ts";
import { unitOpening } from "../../../text/values/units.ts";

const DAY_MS = 86_400_000;

/** A value read from a span, as a range. Two quantities can be compared only if they have the same unit. */
export interface Quantity {
  low: number;
  high: number;
  unit: string;
}

/** Parses a time as a range of milliseconds. A year covers all its days. */
export function timeIn(text: string): Quantity | undefined {
  const day = parseDate(text.replace(/\s+,/g, ","));
  if (day !== undefined) return { low: day, high: day + DAY_MS - 1, unit: "" };

  const [, digits, era] = /\b(\d{3,4}|\d{1,2}(?= ?BC))(?:s\b| ?(BC)|\b)/.exec(text) ?? [];
  if (!digits) return undefined;

  const [year, month] = [
    Number(digits) * (era ? -1 : 1),
    MONTH_NAMES.findIndex((name) => text.toLowerCase().includes(name)),
  ];
  const first = (months: number) => new Date(0).setUTCFullYear(year, months);
  return month < 0
    ? { low: first(0), high: first(text.includes(`${digits}s`) ? 120 : 12) - 1, unit: "" }
    : { low: first(month), high: first(month + 1) - 1, unit: "" };
}

const SCALES: Record<string, number> = { hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9 };

const FIGURE = String.raw`\d[\d,]*(?:\.\d+)?|\b(?:${Object.keys(NUMBER_WORDS).join("|")})\b`;
const AMOUNT = new RegExp(
  `(${FIGURE})(?: ?(?:-|–|to) ?(${FIGURE}))?(?:[ -]?(${Object.keys(SCALES).join("|")}))?[ -]?(.*)`,
  "u",
);

export function amountIn(text: string): Quantity | undefined {
  const [, first, second, scale = "", rest = ""] = AMOUNT.exec(text.toLowerCase()) ?? [];
  if (!first) return undefined;

  const currency = currencyAround(text)?.[0];
  const measured = currency && rest.startsWith("pound") ? undefined : unitOpening(tokensOf(rest))?.unit;
  const { measure: unit = currency ?? "", size = 1, offset = 0 } = measured ?? {};
  const [low, high] = [first, second ?? first].map(
    (figure) => ((NUMBER_WORDS[figure] ?? Number(figure.replaceAll(",", ""))) * (SCALES[scale] ?? 1) + offset) * size,
  );
  return { low: low!, high: high!, unit };
}

/** 1 if the first is surely the greater, -1 if the second is, and 0 if that cannot be told. */
export function compareQuantities(one: Quantity, other: Quantity): number {
  return one.unit !== other.unit ? 0 : Number(one.low > other.high) - Number(other.low > one.high);
}
