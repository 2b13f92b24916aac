import { type Citation, isConverted, type Span } from "../model/document.ts";
import type { ViewRequest } from "../model/scope.ts";
import { readStructured } from "../store/repositories/find-documents.ts";
import type { Store } from "../store/store.ts";
import { untickedSpans } from "../text/boxes.ts";
import type { Finding } from "./answer.ts";

/** An unread part bears on a quote of its own section or page that is at most this many characters away. */
const MAX_DISTANCE = 1500;
const SECTION_START = /\f|\n#{1,6} /;
const MAX_NOTES = 3;

const UNTICKED = "A box marked [ ] is not ticked, so the document does not say what stands beside it.";

/** Adds a note where a quote may mislead: a part beside it was not read, or its box is not ticked. */
export async function flagGaps(finding: Finding, view: ViewRequest, store: Store): Promise<Finding> {
  if (finding.status !== "answered") return finding;
  const quotes = (finding.claims ?? []).flatMap(({ citations }) => citations);

  const notes = [
    ...(!finding.answer && quotes.some(isOnlyUnticked) ? [UNTICKED] : []),
    ...(await unreadBeside(quotes, view, store)),
  ];
  return notes.length > 0 ? { ...finding, notes: [...(finding.notes ?? []), ...notes] } : finding;
}

const isOnlyUnticked = (citation: Citation): boolean =>
  !/^\s*(?:[-*+] |\|)/.test(citation.quote) &&
  untickedSpans(citation.quote, { hasTasks: !isConverted(citation) }).length > 0;

async function unreadBeside(quotes: readonly Citation[], view: ViewRequest, store: Store): Promise<string[]> {
  const ids = quotes.flatMap(({ document }) => (document.isPartlyRead ? document.id : []));
  if (ids.length === 0) return [];

  const documents = await store.view(view, (transaction) => readStructured(transaction, [...new Set(ids)]));
  const notes = documents.flatMap(({ document, text, structure: { unread = [] } }) =>
    unread
      .filter((part) => quotes.some((quote) => quote.document.id === document.id && isBeside(part, quote, text)))
      .map(({ what }) => `Beside this quote, ${document.key} has ${what} that could not be read.`),
  );
  return [...new Set(notes)].slice(0, MAX_NOTES);
}

function isBeside(part: Span, quote: Span, text: string): boolean {
  const [from, to] = [Math.min(part.end, quote.end), Math.max(part.start, quote.start)];
  return to - from <= MAX_DISTANCE && !SECTION_START.test(text.slice(from, to));
}
