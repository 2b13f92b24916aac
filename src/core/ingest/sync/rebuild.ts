import { markAllUnread } from "../../store/repositories/sources.ts";
import { startFreshBlocks, sweep } from "../../store/sweep.ts";
import type { IngestContext } from "../context.ts";
import { type SyncReport, syncSources } from "./sync-sources.ts";

/**
 * Derives everything again from the sources, a batch at a time, so the store keeps answering and a `sync` finishes an
 * interrupted run. People's decisions are in other tables, which are not touched.
 */
export async function rebuild(keepVectors: boolean, context: IngestContext): Promise<SyncReport> {
  const { store, models } = context;

  // Vectors are kept if no embedder is available to make them again.
  const canEmbed = !keepVectors && (await models.ready(["embedder"], context)).embedder !== undefined;

  await store.write(async (sql) => {
    await startFreshBlocks(sql);
    await markAllUnread(sql);
  }, context);

  const afterReading = () => store.write(sweep, context);
  return syncSources(
    {
      embedAtMost: Number.POSITIVE_INFINITY,
      usesLlm: true,
      readsPictures: true,
      entails: true,
      reuseVectors: !canEmbed,
      afterReading,
    },
    context,
  );
}
