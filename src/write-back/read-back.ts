import { messageOf } from "../domain/errors.ts";
import { syncSources } from "../ingest/sync-sources.ts";
import type { SourceRecord } from "../store/directory.ts";
import type { WriteContext } from "./context.ts";

/** More than one write can add. A backlog is left to `sync`. */
const MOST_EMBEDDED = 300;

/** Syncs a source that was written to. The write stands whatever comes of that, so a failure is only a note. */
export async function readBack({ id }: SourceRecord, context: WriteContext): Promise<string[]> {
  try {
    await syncSources({ ids: [id], embedAtMost: MOST_EMBEDDED }, context);
    return [];
  } catch (error) {
    return [`It is written, but not indexed until the next \`clew sync\`. ${messageOf(error)}`];
  }
}
