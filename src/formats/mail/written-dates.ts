// Reads the date above a quoted message. A mail program writes it in its user's language, and with no time zone.
import { dayOf, MONTH_NAMES } from "../../core/text/time/calendar.ts";

const LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs ru uk tr".split(" ");
const DAY_MS = 86_400_000;

const YEAR_FIRST = /(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)/;
const DAY_FIRST = /(?<![\d:])(\d\d?)\.?[ -](?:de )?(\p{L}{3,12})\.?,?[ -](?:de )?(\d{4})(?!\d)/u;
const MONTH_FIRST = /(\p{L}{3,12})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})(?!\d)/u;
const NUMBERS = /(?<!\d)(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)/;

let months: Map<string, number> | undefined;

/** The day in a text, as `2024-03-05`. A day after `quotedAt`, when the quoting message was sent, cannot be meant. */
export function dayWrittenIn(text: string, quotedAt: number = Number.POSITIVE_INFINITY): string | undefined {
  const days = readingsOf(text).flatMap(([year, month, day]) => {
    const time = Date.UTC(year, month - 1, day);
    const exists = month <= 12 && new Date(time).getUTCDate() === day && month >= 1;
    return exists && time <= quotedAt + DAY_MS ? [dayOf(time)] : [];
  });
  if (new Set(days).size <= 1) return days[0];

  // Only 3/5/2024 and its like have two readings. A twelve-hour clock is American, and other languages put the day first.
  if (/\d ?[AP]M\b/.test(text)) return days[1];
  return /\bwrote\b|^[\d\s/:,-]*$/.test(text) ? undefined : days[0];
}

/** Each year, month and day that a text may mean. */
function readingsOf(text: string): [number, number, number][] {
  const iso = YEAR_FIRST.exec(text);
  if (iso) return [[Number(iso[1]), Number(iso[2]), Number(iso[3])]];

  const dayFirst = DAY_FIRST.exec(text);
  if (dayFirst && monthOf(dayFirst[2]!)) return [[Number(dayFirst[3]), monthOf(dayFirst[2]!), Number(dayFirst[1])]];

  const monthFirst = MONTH_FIRST.exec(text);
  if (monthFirst) return [[Number(monthFirst[3]), monthOf(monthFirst[1]!), Number(monthFirst[2])]];

  const [, first, separator, second, digits] = NUMBERS.exec(text) ?? [];
  if (!digits) return [];

  const year = Number(digits) + (digits.length === 4 ? 0 : Number(digits) < 70 ? 2000 : 1900);
  const european: [number, number, number] = [year, Number(second), Number(first)];
  return separator === "." ? [european] : [european, [year, Number(first), Number(second)]];
}

/** The number of a month from its full or short name, or 0. English is tried first, since it needs no locale data. */
function monthOf(name: string): number {
  const written = name.toLowerCase();
  const english = MONTH_NAMES.findIndex((month) => month.startsWith(written)) + 1;
  if (english > 0) return english;

  months ??= monthNames();
  return months.get(written) ?? 0;
}

function monthNames(): Map<string, number> {
  const names = new Map<string, number>([["mrz", 3]]);
  for (const language of LANGUAGES)
    for (const width of ["long", "short"] as const) {
      const format = new Intl.DateTimeFormat(language, { day: "numeric", month: width, timeZone: "UTC" });
      for (let month = 1; month <= 12; month++) {
        const name = format.formatToParts(Date.UTC(2024, month - 1)).find(({ type }) => type === "month")!.value;
        names.set(name.toLowerCase().replace(".", ""), month);
      }
    }
  return names;
}
