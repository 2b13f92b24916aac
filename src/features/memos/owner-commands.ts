/** The commands that only the store's owner may give: `#clew:graph-rebuild` and `#clew:sync-obsidian`. */
import { rebuild } from "../../core/ingest/sync/rebuild.ts";
import { type SyncReport, syncSources } from "../../core/ingest/sync/sync-sources.ts";
import type { Context } from "../../core/runtime/connection.ts";
import { readSources } from "../../core/store/source-record.ts";
import { counted } from "../../core/text/counted.ts";

/** The figures are of all that the owner reads, so `showsFigures` is only for a memo that no one else sees. */
export async function rebuildGraph(showsFigures: boolean, context: Context): Promise<string[]> {
  const report = await rebuild(true, context);
  return showsFigures
    ? [`The graph was rebuilt from ${counted(report.documents, "document")}.`, ...troubleIn(report)]
    : [outcomeOf("The rebuild", report)];
}

export async function syncVaults(showsFigures: boolean, context: Context): Promise<string[]> {
  const ids = (await context.store.read(readSources))
    .filter((record) => context.registry.kindOf(record, record.options) === "obsidian")
    .map(({ id }) => id);
  if (ids.length === 0) return ["No Obsidian vault is a source. `clew add` adds one."];

  const stages = { embedAtMost: Number.POSITIVE_INFINITY, usesLlm: true, readsPictures: true, entails: true };
  const report = await syncSources({ ids, ...stages }, context);
  if (!showsFigures) return [outcomeOf("The sync", report)];

  const { added, updated, removed, documents } = report;
  const changes = `${added} added, ${updated} updated, ${removed} removed`;
  return [
    `Synced ${counted(ids.length, "vault")}: ${changes}, ${counted(documents, "document")} in all.`,
    ...troubleIn(report),
  ];
}

const troubleIn = ({ failures: { length } }: SyncReport): string[] =>
  length > 0 ? [`${counted(length, "thing")} could not be read. \`clew status\` says why.`] : [];

const outcomeOf = (work: string, { failures }: SyncReport): string =>
  failures.length > 0 ? `${work} is done, but not all could be read. \`clew status\` says why.` : `${work} is done.`;
