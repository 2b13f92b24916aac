import { outsideMarks } from "../../../formats/markdown/clew-marks.ts";
import { pageLabel } from "../../display/title.ts";
import type { Citation, DocumentRef, Span } from "../../model/document.ts";
import { ClewError } from "../../model/errors.ts";
import { citer } from "../../store/citation.ts";
import { type DocumentSummary, readStructured } from "../../store/repositories/find-documents.ts";
import type { ViewTransaction } from "../../store/view-transaction.ts";
import { pageSpans, widenSpan } from "../../text/surroundings.ts";

/** A part of a document, which can be cited as it is. */
export interface Excerpt extends Citation {
  document: DocumentSummary;
  /** The length of the document's whole text. */
  length: number;
  pages?: number;
}

interface Part extends Partial<Span> {
  around: number;
  page?: number;
}

export async function readExcerpt(
  transaction: ViewTransaction,
  document: DocumentSummary,
  part: Part,
): Promise<Excerpt> {
  const stored = (await readStructured(transaction, [document.id]))[0]!;
  const pages = stored.structure.isPaged ? pageSpans(stored.text) : undefined;

  const span =
    part.page === undefined
      ? outsideMarks(stored.text, document.kind, findSpan(stored.text, part), part.start)
      : findPage(pages, part.page, document);
  return { ...citer(stored)(span), document, length: stored.text.length, ...(pages && { pages: pages.length }) };
}

function findSpan(text: string, { start = 0, end = start, around }: Part): Span {
  if (start <= end && end <= text.length) return widenSpan(text, { start, end }, around);
  throw new ClewError(
    "bad-usage",
    `${start} to ${end} is not a span of that document.`,
    `Give a start and an end from 0 to ${text.length}. If they are a citation's, the document has changed: ask again.`,
  );
}

function findPage(pages: Span[] | undefined, page: number, document: DocumentRef): Span {
  if (!pages) throw new ClewError("bad-usage", "That document has no pages.", "Give a start and an end.");
  const span = pages[page - 1];
  if (span) return span;
  throw new ClewError(
    "bad-usage",
    `There is no ${pageLabel(document, page)}.`,
    `Give a whole number from 1 to ${pages.length}.`,
  );
}
