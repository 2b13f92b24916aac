// Units of measure: how they are written, and how one is converted to another.
import { type Token, tokensOf } from "../tokens.ts";

/** A figure in this unit is `(figure + offset) * size` in its measure's base unit. */
export interface Unit {
  symbol: string;
  measure: string;
  size: number;
  offset?: number;
}

/**
 * Each measure's units, with their sizes. A unit's symbol comes first, and then its other names in the singular. Tons,
 * gallons and pints are left out, because their sizes differ between countries.
 */
const SIZES: Record<string, Record<string, number>> = {
  mass: {
    "mg, milligram": 1e-6,
    "g, gram, gramme": 1e-3,
    "kg, kilo, kilogram, kilogramme": 1,
    "t, tonne, metric ton": 1e3,
    "oz, ounce": 0.028349523125,
    "lb, pound": 0.45359237,
  },
  length: {
    "mm, millimetre": 1e-3,
    "cm, centimetre": 0.01,
    "m, metre": 1,
    "km, kilometre": 1e3,
    "in, inch": 0.0254,
    "ft, foot, feet": 0.3048,
    "yd, yard": 0.9144,
    "mi, mile": 1609.344,
  },
  area: {
    "m², sq m, square metre, sq metre": 1,
    "km², sq km, square kilometre": 1e6,
    "ft², sq ft, square foot, square feet": 0.09290304,
    "mi², sq mi, square mile": 2_589_988.110336,
    "ha, hectare": 1e4,
    "acres, acre": 4046.8564224,
  },
  volume: { "ml, millilitre, cc": 1e-3, "cl, centilitre": 0.01, "l, litre": 1, "m³, cubic metre": 1e3 },
  time: {
    "ms, millisecond": 1e-3,
    "s, sec, second": 1,
    "min, minute": 60,
    "h, hr, hour": 3600,
    "days, day": 86_400,
    "weeks, week, wk": 604_800,
    "months, month": 2_629_800,
    "years, year, yr": 31_557_600,
  },
  speed: { "km/h, kmh, kph, kilometres per hour": 1, "mph, miles per hour": 1.609344, "m/s": 3.6, "kn, knot": 1.852 },
  data: { "kB, kilobyte": 1e3, "MB, megabyte": 1e6, "GB, gigabyte": 1e9, "TB, terabyte": 1e12 },
  power: { "W, watt": 1, "kW, kilowatt": 1e3, "MW, megawatt": 1e6, "hp, horsepower": 745.69987158227 },
  energy: { "Wh, watt hour": 3.6, "kWh, kilowatt hour": 3600, MWh: 3.6e6, kJ: 1, "kcal, kilocalorie": 4.184 },
  temperature: { "°C, celsius, degrees celsius, degrees c": 1, "°F, fahrenheit, degrees fahrenheit, degrees f": 5 / 9 },
  share: { "%, percent, pct": 1 },
};
const OFFSETS: Record<string, number> = { "°F": -32 };
const MAX_TOKENS = 3;

/** The form in which "Sq. ft", "sqft" and the two spellings of "metre" compare equal. */
const keyOf = (written: string) =>
  written
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s._-]/g, "")
    .replace(/(?<=met|lit)er/, "re");

const UNITS = new Map(
  Object.entries(SIZES).flatMap(([measure, sizes]) =>
    Object.entries(sizes).flatMap(([list, size]) => {
      const names = list.split(", ");
      const unit: Unit = { symbol: names[0]!, measure, size, offset: OFFSETS[names[0]!] };
      return names.map((name) => [keyOf(name), unit] as const);
    }),
  ),
);

/** The unit that a symbol or a name stands for, if it is one that can be converted. */
export function parseUnit(written: string): Unit | undefined {
  const key = keyOf(written);
  const singular = /^(?:ins|has|its)$/.test(key) ? key : key.replace(/(?<=ch)es$|(?<=..)s$/, "");
  return UNITS.get(key) ?? UNITS.get(singular);
}

/** A declared unit. One that is not known, such as "pallets", is a measure of its own, and converts to nothing else. */
export function unitCalled(written: string): Unit {
  return parseUnit(written) ?? { symbol: written, measure: `count of ${keyOf(written).replace(/s$/, "")}`, size: 1 };
}

/** The unit that some tokens open with, and how many of them it takes. `declared` adds units that are not known. */
export function unitOpening(
  tokens: readonly Pick<Token, "word">[],
  declared: readonly Unit[] = [],
): { unit: Unit; length: number } | undefined {
  for (let length = Math.min(MAX_TOKENS, tokens.length); length > 0; length--) {
    const words = tokens.slice(0, length).map(({ word }) => word);
    // In running text, "in" is a preposition. Nor may two words join into a symbol, as "m in" would.
    const isJoined = length > 1 && !/^(?:sq|°)/.test(words[0]!) && words.join("").length < 6;
    if (words.includes("in") || isJoined || /^[.-]$/.test(words.at(-1)!)) continue;

    const unit = unitCalled(words.join(" "));
    if (Object.hasOwn(SIZES, unit.measure)) return { unit, length };
    const own = declared.find(({ measure }) => measure === unit.measure);
    if (own) return { unit: own, length };
  }
  return undefined;
}

/** Converts a figure, or returns undefined if the units measure different things. */
export function convertUnit(figure: number, from: Unit, to: Unit): number | undefined {
  if (from.measure !== to.measure) return undefined;
  if (from.symbol === to.symbol) return figure;

  // The rounding removes the error of binary fractions, so that 12 inches are exactly one foot.
  const converted = ((figure + (from.offset ?? 0)) * from.size) / to.size - (to.offset ?? 0);
  return Number(converted.toPrecision(12));
}

/** Splits a text such as "20 kg" or "1,5h" into its figure and its unit. */
export function splitUnit(text: string): { figure: string; unit: Unit } | undefined {
  const [, figure, written] = /^([^\p{L}]{0,40}\d) ?([\p{L}°%].{0,40})$/u.exec(text) ?? [];
  return figure && written && tokensOf(written).length <= MAX_TOKENS
    ? { figure, unit: unitCalled(written) }
    : undefined;
}
