/**
 * Converts a period to its two columns and back.
 *
 * A period ends on the last millisecond of a day. One that is said to be over is stored a millisecond short of that, so
 * it needs no column of its own and SQL compares it like any other. With no date, it ends after every real day.
 */
import type { Period } from "../../model/graph/findings.ts";

export interface PeriodColumns {
  period_from: number | null;
  period_to: number | null;
}

const DAY = 86_400_000;
const END_OF_TIME = Date.UTC(10_000, 0) - 1;

/** The SQL condition that a piece of evidence says that its fact is over. */
export const HAS_ENDED = `(period_to + 2) % ${DAY} = 0`;

export function periodColumns({ from, to, hasEnded }: Period = {}): PeriodColumns {
  const endOfDay = to === undefined ? END_OF_TIME : (Math.floor(to / DAY) + 1) * DAY - 1;
  return { period_from: from ?? null, period_to: hasEnded ? endOfDay - 1 : (to ?? null) };
}

export function periodIn({ period_from, period_to }: PeriodColumns): Period {
  const [from, to] = [period_from ?? undefined, period_to ?? undefined];
  if (to === undefined || (to + 2) % DAY !== 0) return { from, to };
  return { from, to: to + 1 === END_OF_TIME ? undefined : to + 1, hasEnded: true };
}
