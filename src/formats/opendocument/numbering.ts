// The file stores no numbers of headings and items, only the rules for them, so they are counted here.
import { childrenOf, type Element } from "../archive/xml.ts";
import { formatNumber } from "../content/number-formats.ts";

/** OpenDocument's own limit. */
export const MAX_LEVELS = 10;

/** A format is written as its first numerals, such as `a` or `01, 02, 03, ...`. */
const NUMBER_FORMATS = new Map(
  Object.entries({
    a: "lowerLetter",
    A: "upperLetter",
    i: "lowerRoman",
    I: "upperRoman",
    "01": "decimalZero",
    "1st": "ordinal",
    One: "cardinalText",
    First: "ordinalText",
    "①": "decimalEnclosedCircle",
    一: "chineseCounting",
    а: "russianLower",
    А: "russianUpper",
    א: "hebrew1",
  }),
);

/** The numbers that a list, and any list that continues it, has reached on each level. */
export class Counter {
  readonly #values: (number | undefined)[] = [];
  readonly #restartsOnChange: boolean;
  /** How each level was last numbered. */
  readonly #formats: (string | undefined)[] = [];

  /** On a slide, all lists of a shape share a counter, and a level starts again when its format changes. */
  constructor(restartsOnChange = false) {
    this.#restartsOnChange = restartsOnChange;
  }

  /** Counts an item at a depth from 0, and returns its label, such as `2.1` or `(a)`. A bullet has none. */
  next(style: Element | undefined, depth: number, startValue?: string): string | undefined {
    const levels = levelsOf(style);
    const { "style:num-format": format, "text:start-value": first } = levels[depth]?.attribs ?? {};
    const isNew = this.#restartsOnChange && this.#formats[depth] !== `${format} ${first}`;
    const last = isNew ? undefined : this.#values[depth];

    // A level that was skipped shows its first number.
    for (let outer = 0; outer < depth && !this.#restartsOnChange; outer++)
      this.#values[outer] ??= firstValueOf(levels[outer]);
    this.#values.length = depth;
    this.#values[depth] = integerOf(startValue) ?? (last === undefined ? firstValueOf(levels[depth]) : last + 1);
    this.#formats[depth] = `${format} ${first}`;

    return this.#labelOf(levels, depth) || undefined;
  }

  /** Ends the sequences at a depth and below it. */
  endAt(depth: number): void {
    this.#values.length = depth;
  }

  #labelOf(levels: readonly (Element | undefined)[], depth: number): string {
    const level = levels[depth]?.attribs ?? {};
    if (!level["style:num-format"]) return "";

    const numeralAt = (at: number) => numeralOf(this.#values[at] ?? firstValueOf(levels[at]), levels[at]);
    const pattern = level["loext:num-list-format"] ?? level["style:num-list-format"];
    if (pattern) return pattern.replace(/%(\d{1,2})%/g, (_, place) => numeralAt(Number(place) - 1));

    const shown = Math.min(depth + 1, integerOf(level["text:display-levels"]) || 1);
    const numerals = Array.from({ length: shown }, (_, index) => numeralAt(depth + 1 - shown + index));
    return (level["style:num-prefix"] ?? "") + numerals.filter(Boolean).join(".") + (level["style:num-suffix"] ?? "");
  }
}

function numeralOf(value: number, level: Element | undefined): string {
  const { "style:num-format": written = "", "style:num-letter-sync": isDoubled } = level?.attribs ?? {};
  const format = NUMBER_FORMATS.get(written.split(",")[0]!) ?? (written === "" ? "none" : "decimal");
  return formatNumber(value, isDoubled === "true" ? format : format.replace(/Letter$/, "Alpha"));
}

function levelsOf(style: Element | undefined): (Element | undefined)[] {
  const levels: (Element | undefined)[] = [];
  for (const level of childrenOf(style).slice(0, MAX_LEVELS)) levels[depthOf(level.attribs["text:level"])] = level;
  return levels;
}

/** The depth from 0 of a level that is written from 1. */
export const depthOf = (level: string | undefined): number => Math.min(MAX_LEVELS, integerOf(level) || 1) - 1;

const firstValueOf = (level: Element | undefined): number => integerOf(level?.attribs["text:start-value"]) ?? 1;

const integerOf = (text: string | undefined): number | undefined =>
  /^\d{1,9}$/.test(text ?? "") ? Number(text) : undefined;
