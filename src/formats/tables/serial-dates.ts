const DAY_MS = 86_400_000;
/** Day 0 of the usual date system, for every date after February 1900. */
const EPOCH = Date.UTC(1899, 11, 30);
export const DAYS_FROM_1900_TO_1904 = 1462;
const LAST_DAY_OF_2099 = 73_050;

/**
 * The date that a bare serial number stands for: `45720` is 2025-03-04. Only five digits count, which begin in 1927,
 * because a shorter number may be a year.
 */
export function dayOfSerial(text: string, isFrom1904 = false): string | undefined {
  const whole = /^([1-9]\d{4})(?:[.,]\d+)?$/.exec(text)?.[1];
  if (whole === undefined) return undefined;

  const days = Number(whole) + (isFrom1904 ? DAYS_FROM_1900_TO_1904 : 0);
  return days > LAST_DAY_OF_2099 ? undefined : new Date(EPOCH + days * DAY_MS).toISOString().slice(0, 10);
}
