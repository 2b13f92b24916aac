/** The words in which every front end says that a result is not exact. */
import type { Answer, Exactness } from "../model/answer.ts";
import { NUMBER_WORDS } from "../text/english/numbers.ts";
import { describeTotals, type Figures } from "./amounts.ts";

const NONE_FOUND = "None found, but there may be some";
const OF_THOSE_FOUND = "Of those found: ";

/** Gives "3 found", "At least 3 found" or the like. `counted` is the count in words. */
export function describeCount(
  { count = 0, atLeast, uncertain }: Exactness & Partial<Figures>,
  counted = count.toLocaleString("en"),
): string {
  if (atLeast) return count === 0 ? NONE_FOUND : `At least ${counted} found`;
  return `${counted} found${uncertain ? ", from facts that may be incomplete" : ""}`;
}

/** The label of a group. Where facts may be missing, the members with no value may really belong to other groups. */
export function groupLabel(key: unknown, { atLeast, uncertain }: Exactness): string {
  return String(key ?? (atLeast || uncertain ? "(none found)" : "(none)"));
}

/** The line that stands above an answer: its direct answer, with any doubt about it. An exact list has none. */
export function headlineOf(answer: Answer): string | null {
  const { shape, plan, answer: direct, atLeast, uncertain } = answer;
  if (shape === "unit" && atLeast && direct)
    return opensWithNumber(direct) ? `At least ${direct}` : `${direct}, and perhaps others`;
  if (answer.status !== "answered" || answer.count === undefined) return uncertain ? ofThoseFound(direct) : direct;

  const isFigure = shape === "count" && !plan.groupBy && !plan.isYesOrNo;
  const said = (isFigure ? figureOf(answer) : undefined) ?? direct;
  if (said === null && atLeast && answer.groups?.length) return "Each figure is a lower bound";
  if (said === null) return atLeast || uncertain ? describeCount(answer) : null;
  if (uncertain) return ofThoseFound(said);

  // One member is enough for a yes or a no, however many more there are.
  if (!atLeast || plan.isYesOrNo) return said;
  if (answer.count === 0) return NONE_FOUND;
  return isFigure ? `At least ${said}` : `${said}, and perhaps others`;
}

/** Whether a text starts with a number, in figures or in words. */
export function opensWithNumber(text: string): boolean {
  return /^\d[\d,.]*(?:\s|$)/.test(text) || Object.hasOwn(NUMBER_WORDS, text.toLowerCase().split(/[\s-]/)[0]!);
}

const ofThoseFound = (said: string | null): string | null => said && OF_THOSE_FOUND + said;

function figureOf({ plan: { measure }, count = 0, sum, average, currency, totals }: Answer): string | undefined {
  return measure ? describeTotals({ count, sum, average, currency, totals }, measure.is) : count.toLocaleString("en");
}
