import { hitsOf } from "../../../core/display/hits.ts";

const LENGTH = 300;
const LEAD_IN = 80;

/** Matches leading front matter and headings, which would repeat the title above a passage. */
const PREAMBLE = /^(?:---\r?\n[\s\S]*?\n---\s+)?(?:#{1,6} .*\s+)*/;

export const withoutPreamble = (quote: string): string => quote.replace(PREAMBLE, "") || quote;

export interface Snippet {
  text: string;
  isCutBefore?: boolean;
  isCutAfter?: boolean;
}

/** Cuts a passage, between words, to the part that contains the most search terms. */
export function snippetOf(body: string, terms: readonly string[]): Snippet {
  if (body.length <= LENGTH + LEAD_IN) return { text: body };

  const hits = hitsOf(body, terms);
  const held = hits.map(({ start: from }) => {
    const near = hits.filter(({ start }) => start >= from && start < from + LENGTH - LEAD_IN);
    return new Set(near.map(({ term }) => term)).size;
  });
  const best = hits[held.indexOf(Math.max(...held))]?.start ?? 0;

  const gapAfter = (place: number) => place + Math.max(0, body.slice(place, place + LEAD_IN / 2).search(/\s/));
  const start = best > LENGTH / 2 ? gapAfter(Math.min(best - LEAD_IN, body.length - LENGTH)) : 0;
  const end = gapAfter(start + LENGTH);
  return { text: body.slice(start, end).trim(), isCutBefore: start > 0, isCutAfter: end < body.length };
}
