import { countWhile } from "../algorithms/sorted.ts";
import type { Span } from "../model/document.ts";
import { linesOf } from "./lines.ts";

/** Matches the label of a totals row. Its group is any remark, such as the "EUR" of "Total (EUR)". */
export const TOTAL_LABEL =
  /^(?:(?:grand|sub)[ -]?)?(?:totals?|sum|summe|gesamt)(?![a-z])(?: in\b)?[ (]*([^():]*)\)?\s*:?$/i;

const RULE = /^[ \t]*\|[ \t:]*-[-|+: \t]*$/;

/** Returns a function that finds the header of the pipe table that an offset lies in, if the header is above it. */
export function headerFinder(text: string): (offset: number) => Span | undefined {
  const tables: { header: Span; end: number }[] = [];
  const lines = text.includes("|") ? linesOf(text) : [];

  for (const [index, line] of lines.entries()) {
    const [above, open] = [lines[index - 1], tables.at(-1)];
    if (!above || !line.text.includes("|")) continue;
    if (open?.end === above.end) open.end = line.end;
    else if (RULE.test(line.text) && above.text.includes("|"))
      tables.push({ header: { start: above.start, end: above.end }, end: line.end });
  }

  return (offset) => {
    const table = tables[countWhile(tables, ({ end }) => end <= offset)];
    return table && table.header.end < offset ? table.header : undefined;
  };
}
