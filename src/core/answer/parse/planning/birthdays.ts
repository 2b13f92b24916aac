import { ORIGIN } from "../../../model/ontology/general.ts";
import { spokenName } from "../../../model/ontology/ontology.ts";
import type { Condition } from "../../../model/plan.ts";
import type { TimePhrase } from "../../../text/time/read-time.ts";
import type { ParseState } from "./parse-state.ts";

/** "In February" must include the 29th. */
const LEAP_YEAR = 2000;

const yearOf = (day: string): number => Number(day.slice(0, 4));

/** The same day in another year. 29 February becomes the 28th if that year lacks it. */
function inYear(day: string, year: number): string {
  const isLeap = new Date(Date.UTC(year, 1, 29)).getUTCMonth() === 1;
  return `${year}${isLeap ? day.slice(4) : day.slice(4).replace("-02-29", "-02-28")}`;
}

/**
 * A birthday comes every year, so "born in April" and "a birthday next week" test those days in each year of birth.
 * `months` are those in which the field has values. Gives undefined for any other time, such as "born in April 1990".
 */
export function birthdaysIn(
  when: TimePhrase,
  field: string,
  months: readonly string[],
  { items, today }: ParseState,
): Condition | undefined {
  const { from, to } = when.inYear(LEAP_YEAR);
  if (!from || !to || !ORIGIN.birth.test(spokenName(field))) return undefined;

  const isOfBirthday = items.some(({ token }) => /birthday/i.test(token.text)) && yearOf(to) >= yearOf(today) - 1;
  if (!when.isYearless && !isOfBirthday) return undefined;

  const years = new Set(months.flatMap((month) => [yearOf(month) - (yearOf(to) - yearOf(from)), yearOf(month)]));
  const moved = (day: string, year: number) => inYear(day, year + yearOf(day) - yearOf(from));
  const tests = [...years]
    .map((year) => ({ field, gte: moved(from, year), lte: moved(to, year) }))
    .filter(({ gte, lte }) => months.some((month) => month >= gte.slice(0, 7) && month <= lte));
  return tests.length > 1 ? { anyOf: tests } : tests[0];
}
