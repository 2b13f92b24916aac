import { openRecord } from "../../core/ingest/open-record.ts";
import { ClewError } from "../../core/model/errors.ts";
import { pathOf } from "../../core/model/source-uri.ts";
import type { Context } from "../../core/runtime/connection.ts";
import type { SourceRecord } from "../../core/store/source-record.ts";
import type { ViewTransaction } from "../../core/store/view-transaction.ts";
import { RepositorySource } from "../../sources/git/repository-source.ts";
import { type GitCall, GitFailure } from "../../sources/git/run-git.ts";

/** The one repository in scope whose commits the caller may read. */
export function requireRepository({ view, directory }: ViewTransaction): SourceRecord {
  const inScope = new Set(view.shelves.map(({ source }) => source.id));
  const sources = (view.readable ?? directory.shelves)
    .filter(({ kind, source }) => kind === "commit" && inScope.has(source.id))
    .map(({ source }) => source);

  const uris = [...new Set(sources.map(({ uri }) => uri))].sort();
  if (uris.length === 1) return sources[0]!;
  if (uris.length === 0)
    throw new ClewError(
      "not-found",
      "No repository with commits is in this scope.",
      "Add a repository's top folder with `clew add`. A folder inside one is read without its history.",
    );
  throw new ClewError(
    "ambiguous",
    `Several repositories are in this scope: ${uris.map(pathOf).join(", ")}.`,
    "Give one as the source.",
  );
}

/** Runs Git commands in a source's working tree or clone. Nothing is fetched. */
export async function inRepository<Result>(
  record: SourceRecord,
  context: Context,
  work: (call: GitCall) => Promise<Result>,
): Promise<Result> {
  const missing = (cause?: unknown) =>
    new ClewError(
      "source-missing",
      `Git cannot read the history of ${pathOf(record.uri)}.`,
      "Check that Git is installed and the repository is there, and run `clew sync` on this machine.",
      { cause },
    );

  const source = await openRecord(record, context);
  if (!(source instanceof RepositorySource)) throw missing();

  try {
    return await work({ cwd: source.folder, signal: context.signal });
  } catch (error) {
    throw error instanceof GitFailure ? missing(error) : error;
  }
}
