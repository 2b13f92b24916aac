import { groupBy } from "../../algorithms/groups.ts";
import { type Citation, overlaps } from "../../model/document.ts";
import type { ViewRequest } from "../../model/scope.ts";
import { citer } from "../../store/citation.ts";
import { readCopies } from "../../store/repositories/copies.ts";
import { readStructured } from "../../store/repositories/find-documents.ts";
import type { Store } from "../../store/store.ts";
import type { ViewTransaction } from "../../store/view-transaction.ts";
import { singleSpaced } from "../../text/markup.ts";
import { headerFinder } from "../../text/table-headers.ts";
import { withinBudget } from "../prompt-sources.ts";
import { withStatedDates } from "./gather-passages.ts";

/** Text this long is a copy wherever it is repeated. Shorter text, such as "Status: done", depends on where it stands. */
const MIN_COPY_LENGTH = 300;

/** Passages further apart than this have more than blank lines between them. */
const MAX_GAP = 12;

export interface SourceRoom {
  budget: number;
  /** A source as it will be sent, which is what the budget counts. */
  asText(citation: Citation, number: number): string;
}

/**
 * Turns material, best first, into the sources of a prompt. Copies are dropped, the rest are dated and taken while they
 * fit the budget, and neighbours are merged into one source.
 */
export function fitSources(
  material: readonly Citation[],
  { budget, asText }: SourceRoom,
  view: ViewRequest,
  store: Store,
): Promise<Citation[]> {
  return store.view(view, async (transaction) => {
    const dated = await withStatedDates(await withHeaders(material, transaction), transaction);
    const taken = withinBudget(withoutCopies(dated), budget, asText);
    const byDocument = [...groupBy(taken, ({ document }) => document.id)].filter(([, { length }]) => length > 1);
    const copies = await readCopies(
      transaction,
      byDocument.map(([id]) => id),
    );
    return mergeNeighbours(taken, (id) => copies.get(id)?.text);
  });
}

/** Puts a table's header before a passage that has only its rows, since those do not say what their values are. */
async function withHeaders(material: readonly Citation[], transaction: ViewTransaction): Promise<Citation[]> {
  const isOfRows = ({ quote, external }: Citation) => !external && quote.startsWith("|");
  const ids = new Set(material.filter(isOfRows).map(({ document }) => document.id));
  if (ids.size === 0) return [...material];

  const documents = await readStructured(transaction, [...ids]);
  const readers = new Map(
    documents.map((each) => [each.document.id, { headerAbove: headerFinder(each.text), cite: citer(each) }]),
  );
  return material.flatMap((citation) => {
    const reader = isOfRows(citation) ? readers.get(citation.document.id) : undefined;
    const header = reader?.headerAbove(citation.start);
    const isGiven =
      header && material.some((each) => each.document.id === citation.document.id && overlaps(each, header));
    return header && !isGiven ? [{ ...reader!.cite(header), headings: citation.headings }, citation] : [citation];
  });
}

/** Keeps the first of the citations that say the same. The same words on another date are news, and are kept. */
export function withoutCopies(citations: readonly Citation[]): Citation[] {
  const seen = new Set<string>();
  return citations.filter(({ document, headings = [], date, quote }) => {
    const place = quote.length < MIN_COPY_LENGTH ? [document.title, ...headings] : [];
    const key = JSON.stringify([singleSpaced(quote), date, document.sharedBy, ...place]);
    return !seen.has(key) && seen.add(key);
  });
}

/**
 * Joins citations that follow one another in a section. A joined source takes the place of its best part. Sections are
 * not joined, because a quote from the source is cited under the source's headings.
 */
function mergeNeighbours(citations: readonly Citation[], textOf: (document: string) => string | undefined): Citation[] {
  const runs: { source: Citation; rank: number }[] = [];

  for (const [id, ofDocument] of groupBy(citations, ({ document }) => document.id)) {
    const text = textOf(id);
    let run: (typeof runs)[number] | undefined;

    for (const citation of ofDocument.toSorted((left, right) => left.start - right.start)) {
      const rank = citations.indexOf(citation);
      if (run && text !== undefined && continues(run.source, citation, text)) {
        const end = Math.max(run.source.end, citation.end);
        run.source = { ...run.source, end, quote: text.slice(run.source.start, end) };
        run.rank = Math.min(run.rank, rank);
      } else {
        run = { source: citation, rank };
        runs.push(run);
      }
    }
  }
  return runs.sort((left, right) => left.rank - right.rank).map(({ source }) => source);
}

function continues(earlier: Citation, later: Citation, text: string): boolean {
  const isCurrent = ({ start, end, quote }: Citation) => text.slice(start, end) === quote;
  return (
    later.start - earlier.end <= MAX_GAP &&
    text.slice(earlier.end, later.start).trim() === "" &&
    earlier.date === later.date &&
    String(earlier.headings) === String(later.headings) &&
    isCurrent(earlier) &&
    isCurrent(later)
  );
}
