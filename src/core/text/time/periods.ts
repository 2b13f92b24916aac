// Finds the dates with which a document's sentence says when a fact held. A document is read the same on any day, so
// nothing here depends on today. `read-time.ts` reads the phrases that do.
import type { Span } from "../../model/document.ts";
import type { Period } from "../../model/graph/findings.ts";
import { parsePeriod } from "../dates.ts";
import { dayOf, MONTH_NAMES, MONTH_PATTERN } from "./calendar.ts";
import { SHORT_DATE, withFullYears } from "./short-years.ts";

/** A span that says when, such as "since March 2021". A span that names no year, such as "on Monday", has no period. */
export interface TimeWords extends Span {
  period?: Period;
  /** The span names one day, month or year, and not a start or an end. */
  isPoint: boolean;
}

const MONTH = String.raw`${MONTH_PATTERN}\b`;
const WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th)?\b`;
const YEAR = String.raw`(?:1[6-9]|2[01])\d\d`;

const DATE = `(?:${[
  String.raw`${YEAR}-\d\d(?:-\d\d)?`,
  String.raw`\d{1,2}[./]\d{1,2}[./]${YEAR}`,
  SHORT_DATE,
  String.raw`(?:(?:the )?${DAY} (?:of )?)?${MONTH}\.?(?: ${DAY})?,? ${YEAR}`,
  `q[1-4] ${YEAR}`,
  YEAR,
].join("|")})(?![\\w/]|[.,]\\d)`;

const YEARLESS = String.raw`(?:(?:the )?${DAY} (?:of )?)?${MONTH}(?: ${DAY})?|${WEEKDAY}\b|the \d{1,2}(?:st|nd|rd|th)\b|q[1-4]\b`;

/** A space in these patterns also stands for a line break, and for emphasis. */
const TIME_WORDS = new RegExp(
  String.raw`\b(?:${[
    `(?:from|between|in|during) (?<first>${DATE}) ?(?:to|until|till|through|and|[-–]) ?(?<last>${DATE})`,
    String.raw`(?<=\()(?<opens>${YEAR}) ?[-–] ?(?<closes>${YEAR})(?=\))`,
    `(?:since|from|as of|starting(?: (?:on|in))?|effective(?: from)?) (?<since>${DATE})`,
    `(?:until|till|through|up to) (?<until>${DATE})`,
    `(?:back )?(?:on|in|during|dated) (?:(?:early|late|mid)(?:-| ))?(?<point>${DATE})`,
    `(?:back )?(?:on|in|since|last|this) (?:(?:early|late|mid)(?:-| ))?(?:${YEARLESS})`,
    `${WEEKDAY} (?:morning|afternoon|evening|night)`,
    String.raw`(?:earlier )?(?:last|this) (?:night|morning|afternoon|week|month|quarter|year|spring|summer|autumn|winter)\b`,
  ].join("|")})`.replace(/ \??/g, (space) => String.raw`[\s>*_]{${space === " " ? 1 : 0},8}`),
  "gi",
);

export function timeWordsOf(text: string, offset = 0): TimeWords[] {
  return Array.from(text.matchAll(TIME_WORDS), ({ 0: written, index, groups }) => {
    const { first, last, opens, closes, since, until, point } = groups!;
    const [start, end] = [first ?? opens ?? since ?? point, last ?? closes ?? until];
    const opening = periodOf(start && withFullYears(start, { tense: "past" }));
    const began = opening && dayOf(opening.from);
    const closing = point ? opening : periodOf(end && withFullYears(end, { tense: "future", began }));
    const [from, to] = [opening?.from, closing?.to];
    const period = from === undefined && to === undefined ? undefined : { from, to };
    return { start: offset + index, end: offset + index + written.length, period, isPoint: point !== undefined };
  });
}

/** The first and last millisecond of a day, a month, a quarter or a year, however it is written. */
export function periodOf(written: string | undefined): { from: number; to: number } | undefined {
  const text =
    written
      ?.replace(/[\s>*_]+/g, " ")
      .replace(/^the | of\b/gi, "")
      .trim()
      .toLowerCase() ?? "";
  const [, quarter, month, year] = /^(?:q([1-4])|([a-z]{3})[a-z]*\.?,?) (\d{4})$/.exec(text) ?? [];
  if (!year) return parsePeriod(text.toUpperCase());

  const first = quarter ? (Number(quarter) - 1) * 3 : MONTH_NAMES.findIndex((name) => name.startsWith(month!));
  if (first < 0) return undefined;
  return { from: Date.UTC(Number(year), first), to: Date.UTC(Number(year), first + (quarter ? 3 : 1)) - 1 };
}

const DATE_LIKE = new RegExp(`^(?:${DATE}|${YEARLESS}|christmas|easter|new year|noon|midnight|eod|cob)$`, "i");

export function isDateLike(text: string): boolean {
  return DATE_LIKE.test(text);
}
