// SQL conditions that restrict the graph's tables to a view.

import { type Citation, lineOrPage } from "../../model/document.ts";
import type { Parameter } from "../database.ts";
import { type DocumentRow, documentRefOf } from "../document-row.ts";
import type { View } from "../view.ts";
import type { ViewTransaction } from "../view-transaction.ts";

/** A part of a `where` clause, with its parameters. */
export type Condition = [text: string, ...parameters: Parameter[]];

export function allOf(...conditions: (Condition | false | undefined)[]): Condition {
  const given = conditions.filter((condition) => Array.isArray(condition));
  return [given.map(([text]) => text).join(" and ") || "true", ...given.flatMap(([, ...parameters]) => parameters)];
}

/** Uses a scalar subquery, so that the database looks up the one document and never plans a scan of all documents. */
const ofDocument = ([condition, ...parameters]: Condition): Condition => [
  `(select 1 from documents as own where own.id = document_id and ${condition}) = 1`,
  ...parameters,
];

/** The condition that a document is no quoted copy of a message that the caller can read elsewhere. */
const isUnfolded = ({ quoteShelves, keptQuotes }: View): Condition | false =>
  quoteShelves.length > 0 && ["(not (own.shelf_id in ?) or own.first_unit in ?)", quoteShelves, keptQuotes];

/** The condition that the caller may read a finding's document. Entity resolution uses this, and ignores the scope. */
export function isReadable({ view }: ViewTransaction): Condition | undefined {
  if (!view.readable && view.quoteShelves.length === 0) return undefined;
  return ofDocument(
    allOf(view.readable && ["own.shelf_id in ?", view.readable.map((shelf) => shelf.id)], isUnfolded(view)),
  );
}

/** The condition that a finding's document is both readable and in scope. */
export function isInScope({ view }: ViewTransaction): Condition | undefined {
  if (view.isWhole) return undefined;
  const { from = Number.MIN_SAFE_INTEGER, to = Number.MAX_SAFE_INTEGER } = view.request;
  const shelves = view.shelves.map((shelf) => shelf.id);
  return ofDocument(
    allOf(["own.shelf_id in ? and own.date >= ? and own.date <= ?", shelves, from, to], isUnfolded(view)),
  );
}

/** The columns that a citation needs, from a table of findings that is aliased as `found` and joined to `documents`. */
export const CITED =
  "found.document_id, documents.key, documents.source_id, title, uri, traits, span_start, span_end, found.line, found.page, quote";

export interface CitedRow extends DocumentRow {
  document_id: string;
  span_start: number;
  span_end: number;
  line: number;
  page: number | null;
  quote: string;
}

export function citationOf(row: CitedRow, { view }: ViewTransaction): Citation {
  const { document_id: id, span_start: start, span_end: end, quote } = row;
  return { document: documentRefOf(id, row, view), start, end, quote, ...lineOrPage(row.line, row.page) };
}
