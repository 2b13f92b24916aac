import { labelOf } from "../quotes/place.ts";
import type { Citation, Claim } from "../server/types.ts";

/** Quotes that follow one another in one part of one document. */
export interface Step {
  citations: Citation[];
  /** The name or link that led here, and the earlier step that holds it. */
  via?: string;
  from?: number;
}

const plain = (text: string): string => text.replace(/\s+/g, " ").toLowerCase();

export const holds = (quote: string, words: string): boolean => plain(quote).includes(plain(words));

const partOf = ({ document, page, headings }: Citation): string => JSON.stringify([document.id, page, headings]);

export function stepsOf(claims: readonly Claim[]): Step[] {
  const steps: Step[] = [];
  const seen = new Set<string>();

  for (const claim of claims) {
    for (const [place, citation] of claim.citations.entries()) {
      if (seen.has(labelOf(citation))) continue;
      seen.add(labelOf(citation));

      const last = steps.at(-1);
      const via = place === 0 && last ? claim.via : undefined;

      if (via) {
        const holder = steps.findLastIndex(({ citations }) => citations.some(({ quote }) => holds(quote, via)));
        steps.push({ citations: [citation], via, from: holder >= 0 ? holder : steps.length - 1 });
      } else if (last && partOf(last.citations[0]!) === partOf(citation)) {
        last.citations.push(citation);
      } else {
        steps.push({ citations: [citation] });
      }
    }
  }

  return steps;
}
