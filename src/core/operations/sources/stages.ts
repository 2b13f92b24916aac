/** What the operations that index have in common. */
import type { StageOptions } from "../../ingest/sync/model-stages.ts";
import { ClewError } from "../../model/errors.ts";
import type { Caller } from "../../runtime/caller.ts";
import type { Context } from "../../runtime/connection.ts";
import { flag, toggle } from "../../runtime/fields.ts";

export const stageFields = () => ({
  embed: toggle("leave embeddings, pictures and the judging of facts for a later sync"),
  llm: toggle("leave the LLM's reading, if extraction is on, for a later sync"),
});

export const queueField = () => flag("queue the indexing for `clew worker`, and return at once");

export function chooseStages({ embed, llm }: { embed: boolean; llm: boolean }): StageOptions {
  return { embedAtMost: embed ? Number.POSITIVE_INFINITY : 0, usesLlm: llm, readsPictures: embed, entails: embed };
}

/** The command's traits: it runs at low priority, and exits with 1 if any file could not be read. */
export const INDEXING = {
  isIndexing: true,
  hasFailed: ({ failures }: { failures: readonly unknown[] }): boolean => failures.length > 0,
};

export function openQueue(caller: Caller, context: Context) {
  const [open] = caller.hooks("openQueue");
  if (open) return open(caller, context);
  throw new ClewError("bad-usage", "There is no queue to leave the reading to.", "Leave out --queue.");
}
