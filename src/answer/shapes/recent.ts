import type { ViewRequest } from "../../domain/scope.ts";
import { parsePeriod } from "../../text/dates.ts";
import type { Days } from "../../text/periods.ts";
import { readWhen } from "../../text/when.ts";

const WHAT_IS_NEW = new RegExp(
  "^what(?: (?:did|have) (?:we|i) (?:learn(?:t|ed)?|f(?:i|ou)nd out|noted?|writ(?:e|ten)(?: down)?|record(?:ed)?|heard?|discuss(?:ed)?)" +
    "|(?:'s|’s| is| was) new| (?:has )?(?<verb>happened|changed))(?: (?:about|on|with|in|to|regarding)\\b)?? (?<rest>.+?)[?.\\s]*$",
  "i",
);

interface RecentQuestion {
  /** Empty where it asks of everything. */
  subject: string;
  days: Days;
  /** These may also be meant of an event, or of code. */
  verb?: "happened" | "changed";
}

/** How long is meant where a question is vague. The answer names the days. */
const VAGUE: [RegExp, string][] = [
  [/\b(?:recently|lately|of late)$/i, "in the last 30 days"],
  [/\b(last|past) (?:few|several) (?=(?:day|week|month)s$)/i, "$1 5 "],
  [/\b(last|past) couple of (?=(?:day|week|month)s$)/i, "$1 2 "],
];

/** "What did we learn about X in the last 7 days?" */
export function recentQuestion(text: string, today: string): RecentQuestion | undefined {
  const { verb, rest: said = "" } = (text.length < 300 && WHAT_IS_NEW.exec(text.trim())?.groups) || {};
  const words = VAGUE.reduce((written, [vague, meant]) => written.replace(vague, meant), said).split(/\s+/);

  for (let at = 0; at < words.length; at++) {
    const rest = words.slice(at).join(" ").toLowerCase();
    const time = readWhen(rest, today);
    if (time?.written !== rest) continue;

    const subject = words
      .slice(0, at)
      .join(" ")
      .replace(/^(?:about|on|with|in|to|regarding)(?: |$)/i, "")
      .replace(/(?:^| )(?:in|over|during|within)(?: the)?$/i, "");
    return {
      subject,
      verb: verb?.toLowerCase() as RecentQuestion["verb"],
      days: time.when.inYear(Number(today.slice(0, 4))),
    };
  }
  return undefined;
}

/** The view, with only the documents that are dated within some days. */
export function within(view: ViewRequest, { from, to }: Days): ViewRequest {
  const bound = (pick: (...times: number[]) => number, ...times: (number | undefined)[]) => {
    const given = times.filter((time) => time !== undefined);
    return given.length > 0 ? pick(...given) : undefined;
  };
  return {
    ...view,
    from: bound(Math.max, view.from, parsePeriod(from ?? "")?.from),
    to: bound(Math.min, view.to, parsePeriod(to ?? "")?.to),
  };
}

export function describeDays({ from, to }: Days): string {
  return from && from === to ? from : [from && `from ${from}`, to && `to ${to}`].filter(Boolean).join(" ");
}
