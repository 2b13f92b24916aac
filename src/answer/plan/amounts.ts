import type { Bounds } from "../../domain/plan.ts";
import { NUMBER_WORDS } from "../../text/numbers.ts";
import type { Sense } from "./senses.ts";

const SCALES: Record<string, number> = {
  hundred: 100,
  k: 1e3,
  thousand: 1e3,
  grand: 1e3,
  m: 1e6,
  million: 1e6,
  bn: 1e9,
  billion: 1e9,
};

/** "1.000" is a thousand to some and one to others, so it is not read. */
const DIGITS = String.raw`(?:minus )?(?:\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?|(?![1-9]\d{0,2}\.\d{3}\b)\d+(?:\.\d+)?)`;
export const COUNT = `\\d+|${Object.keys(NUMBER_WORDS).join("|")}`;
const FIGURE = `(?:${DIGITS}|${COUNT})(?: ?(?:${Object.keys(SCALES).join("|")})\\b)?|a (?:hundred|thousand|grand|million)`;

/** A currency next to a figure is passed over: a number attribute has none to compare it with. */
const AMOUNT = String.raw`(?:\p{Sc} )?(${FIGURE})(?: (?:\p{Sc}|euros?|dollars?|pounds?|eur|usd|gbp))?`;

const form = (source: string) => new RegExp(`^(?:${source.replaceAll("#", AMOUNT)})(?= |$)`, "u");
const MORE = "(?:more|greater|higher|larger|bigger) than";
const LESS = "(?:less|fewer|lower|smaller) than";

const FORMS: [RegExp, (first: number, second: number) => Bounds][] = [
  [form("(?:between |from )?# ?(?:to|-) ?#(?: ,)?(?: inclusive)?"), (gte, lte) => ({ gte, lte })],
  [form("between # and #(?: ,)?(?: inclusive)?"), (gte, lte) => ({ gte, lte })],
  [form(`(?:at least|no ${LESS}|${MORE} or equal to|at or above|a minimum of) #`), (gte) => ({ gte })],
  [
    form(`(?:at most|no ${MORE}|${LESS} or equal to|at or below|a maximum of|up to(?: and including)?) #`),
    (lte) => ({ lte }),
  ],
  [form(String.raw`# (?:(?:or|and) (?:more|over|above|higher|greater|up|upwards)|\+)`), (gte) => ({ gte })],
  [form("# (?:or|and) (?:less|fewer|under|below|lower)"), (lte) => ({ lte })],
  [form(`(?:over|above|${MORE}|exceed(?:s|ed|ing)?|in excess of|north of) #`), (gt) => ({ gt })],
  [form(`(?:under|below|beneath|${LESS}) #`), (lt) => ({ lt })],
  [form("(?:exactly|precisely|equal to|equals|equalling|only|just) #"), (value) => ({ gte: value, lte: value })],
  [form("multiple|several"), () => ({ gt: 1 })],
  [form("(?:just |only )?a single"), () => ({ gte: 1, lte: 1 })],
];
const SCALE = new RegExp(` ?(?:${Object.keys(SCALES).join("|")})$`);
const ALONE = form("#");

/** A tax or an account number, and no range: one part has a leading zero, or a short one comes before a very long one. */
const CODE = /^(?:\d{1,3}-\d{7,}|0\d+-\d+|\d+-0\d+)(?= |$)/;

/** The comparison or the number that opens some words, which are in lower case with a space between each two. */
export function readAmount(words: string): { sense: Sense; written: string } | undefined {
  if (CODE.test(words)) return undefined;

  for (const [pattern, boundsFrom] of FORMS) {
    const [written, first = "", second = ""] = pattern.exec(words) ?? [];
    if (!written) continue;

    // "Between 2 and 6 thousand"
    const scale = SCALE.test(first) ? "" : (SCALE.exec(second)?.[0] ?? "");
    const [low, high] = [
      numberOf(numberOf(`${first}${scale}`) <= numberOf(second) ? `${first}${scale}` : first),
      numberOf(second),
    ];
    return second && low > high ? undefined : { sense: { is: "bounds", bounds: boundsFrom(low, high) }, written };
  }
  const [written, figure] = ALONE.exec(words) ?? [];
  return written ? { sense: { is: "number", value: numberOf(figure!) }, written } : undefined;
}

export function numberOf(figure: string): number {
  const [, base = "", scale] = new RegExp(`^(.*?) ?(${Object.keys(SCALES).join("|")})?$`).exec(figure)!;
  const value = base === "a" ? 1 : (NUMBER_WORDS[base] ?? Number(base.replace("minus", "-").replace(/[, ]/g, "")));
  return Number((value * (scale ? SCALES[scale]! : 1)).toPrecision(15));
}
