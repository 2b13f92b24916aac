import { rm } from "node:fs/promises";
import { STATEMENTS } from "../../../sources/statements.ts";
import { ClewError } from "../../model/errors.ts";
import { documentUri, pathOf } from "../../model/source-uri.ts";
import { UPLOADS } from "../../model/uploads.ts";
import { dropStrayReplies } from "../../store/graph/replies.ts";
import { writeDocuments } from "../../store/repositories/documents.ts";
import { findDocuments, widenToDocument } from "../../store/repositories/find-documents.ts";
import { dropReceived } from "../../store/repositories/received.ts";
import { describeDocuments, hasTwin, saveRemovedDocuments } from "../../store/repositories/removals.ts";
import { exclude } from "../../store/repositories/sources.ts";
import { isOnDisk, readSources } from "../../store/source-record.ts";
import type { IngestContext } from "../context.ts";
import { RECEIVED } from "../sources/received.ts";
import { findSource } from "../sources/register-sources.ts";
import { refuseToDestroy } from "./only-copies.ts";
import { removeQuotes } from "./remove-quotes.ts";
import { removeSource } from "./remove-source.ts";
import { uniqueIdAt } from "./removed-documents.ts";

export interface Removal {
  kind: "source" | "document";
  uri: string;
  documents: number;
}

/** Removes a source or one document from the store. The only files deleted are uploads, which belong to the store. */
export async function remove(given: string, context: IngestContext, isConfirmed = false): Promise<Removal> {
  const sources = await context.store.read(readSources);
  const source = findSource(sources, given, context.cwd);

  if (given.startsWith(STATEMENTS.uri) || source?.kind === STATEMENTS.kind)
    throw new ClewError(
      "bad-usage",
      "Links made by hand are decisions, and are not removed.",
      "`clew review log` lists them, and `clew review undo` takes one back.",
    );

  if (source) {
    if (!isConfirmed) await refuseToDestroy(source, context);
    const documents = await removeSource(source.id, context);
    await context.registry.forget(source.uri);
    if (source.kind === UPLOADS.kind)
      await rm(context.registry.uploadsFolderOf(source.uri), { recursive: true, force: true });

    return { kind: "source", uri: source.uri, documents };
  }

  const view = await context.store.read((sql) => widenToDocument(sql, {}, given));
  const found = await context.store.view(view, (transaction) =>
    findDocuments(transaction, given, documentUri(given, context.cwd)),
  );
  const uris = [...new Set(found.map((document) => document.uri))];
  if (uris.length === 0)
    throw new ClewError(
      "not-found",
      `${given} is neither a source nor a document of this store.`,
      "`clew status` lists the sources.",
    );
  if (uris.length > 1)
    throw new ClewError(
      "ambiguous",
      `Several documents are called ${given}: ${uris.map(pathOf).join(", ")}.`,
      "Give its path or its id.",
    );

  await context.store.write(async (sql) => {
    const described = await describeDocuments(
      sql,
      found.map(({ id }) => id),
    );
    for (const document of described.filter(({ source }) =>
      sources.some((each) => each.id === source && isOnDisk(each)),
    ))
      await saveRemovedDocuments(sql, [
        { ...document, fileId: uniqueIdAt(document.origin), hasTwin: await hasTwin(sql, document), place: "" },
      ]);

    for (const { id, key, source } of found) {
      await removeQuotes(sql, id);

      // The store has the only copy of what a stream sent, and a stream is never added again.
      if (sources.find((each) => each.id === source)?.kind === RECEIVED) await dropReceived(sql, source, key);
      else await exclude(sql, id);
      await writeDocuments(sql, source, { put: [], restamp: [], remove: [id] }, { reuseVectors: false });
    }
    await dropStrayReplies(sql);
  }, context);
  return { kind: "document", uri: uris[0]!, documents: found.length };
}
