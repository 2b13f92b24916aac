import { ClewError } from "../../core/model/errors.ts";
import type { ViewRequest } from "../../core/model/scope.ts";
import type { Context } from "../../core/runtime/connection.ts";
import { allOf } from "../../core/store/graph/in-view.ts";
import { inFolder, readStructured, type StructuredDocument } from "../../core/store/repositories/find-documents.ts";
import { IN_VIEW, viewParameters } from "../../core/store/repositories/overview.ts";
import type { ViewTransaction } from "../../core/store/view-transaction.ts";
import type { Position } from "./cursor.ts";

/** How many units' worth of documents are in memory at once. That is about two megabytes of text. */
const BATCH_UNITS = 2000;

export type BatchDocument = StructuredDocument & { kind: string };

/**
 * Yields the documents in view in order of address, from a position on. Each batch has its own transaction, so that
 * none is open while a pattern runs.
 */
export async function* readBatches(
  view: ViewRequest,
  { folder, from }: { folder?: string; from?: Position },
  { store, cwd }: Context,
): AsyncIterable<BatchDocument[]> {
  const [where, ...parameters] = allOf(
    folder !== undefined && inFolder(folder, cwd),
    from && ["(uri > ? or (uri = ? and id >= ?))", from.uri, from.uri, from.id],
  );
  const { rows, shelves } = await store.view(view, async (transaction: ViewTransaction) => ({
    shelves: transaction.view.shelves,
    rows: await transaction.sql.all<{ id: string; shelf: number; units: number }>(
      `select id, shelf_id as shelf, unit_count as units from documents
       where ${where} and ${IN_VIEW} order by uri, id`,
      ...parameters,
      ...viewParameters(transaction),
    ),
  }));
  if (rows.length === 0 && folder !== undefined && !from)
    throw new ClewError(
      "not-found",
      `No document is in the folder ${folder.slice(0, 200)}.`,
      "Give a path within a source, or a full path. `clew list` shows the paths.",
    );
  const kindOfShelf = new Map(shelves.map(({ id, kind }) => [id, kind]));

  for (let next = 0; next < rows.length; ) {
    const kinds = new Map<string, string>();
    for (let units = 0; next < rows.length && units < BATCH_UNITS; next++) {
      const row = rows[next]!;
      kinds.set(row.id, kindOfShelf.get(row.shelf)!);
      units += row.units;
    }

    const documents = await store.view(view, (transaction) => readStructured(transaction, [...kinds.keys()]));
    if (documents.length > 0) yield documents.map((each) => ({ ...each, kind: kinds.get(each.document.id)! }));
  }
}
