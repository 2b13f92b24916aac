import type { IngestContext } from "../../core/ingest/context.ts";
import { embedBatch } from "../../core/ingest/embed/embed-units.ts";
import { runEntailStage } from "../../core/ingest/sync/entail-stage.ts";
import { runExtractStage, runLlmStage } from "../../core/ingest/sync/graph-stages.ts";
import { buildVectorIndex } from "../../core/ingest/sync/model-stages.ts";
import { syncSources } from "../../core/ingest/sync/sync-sources.ts";
import { ClewError } from "../../core/model/errors.ts";
import type { Failure } from "../../core/model/source.ts";
import { pendingAmong } from "../../core/store/repositories/vectors.ts";
import { readSources } from "../../core/store/source-record.ts";
import type { Task, UnitRange } from "./job.ts";

/** Does a task, or throws what stood in its way. */
export async function performTask(task: Task, context: IngestContext): Promise<void> {
  switch (task.stage) {
    case "read": {
      // A bad file does not fail the job, and `status` lists it. An unreachable source does, since another worker may
      // reach it.
      const stages = {
        embedAtMost: task.embeds ? Number.POSITIVE_INFINITY : 0,
        usesLlm: task.usesLlm,
        readsPictures: task.embeds,
        entails: task.embeds,
      };
      const { failures } = await syncSources({ ids: [task.source], ...stages }, context);
      return throwFirst(
        failures.filter(({ uri, code }) => uri === task.uri && /^source-|^unreadable$/.test(code)),
        task.uri,
      );
    }
    case "extract":
      return void (await runExtractStage(context));
    case "embed":
      return embed(task, context);
    case "entail":
      return entail(task, context);
    case "index":
      return buildVectorIndex(context);
    case "llm": {
      if (!context.llm)
        throw new ClewError("bad-settings", "This worker has no LLM.", "Give every worker the same settings.");
      const sources = task.sources ?? (await context.store.read(readSources)).map(({ id }) => id);
      return throwFirst((await runLlmStage(sources, context, task)).failures);
    }
  }
}

async function embed({ after, upTo }: UnitRange, context: IngestContext): Promise<void> {
  const { store, models } = context;
  await context.storeEmbedder?.follow(store);
  const { embedder } = models.chosen;
  if (!embedder)
    throw new ClewError(
      "bad-settings",
      "This worker does not have the store's embedder.",
      "Give every worker the same settings.",
    );

  const failure = await models.prepare("embedder", context);
  if (failure) throw failure;

  const ids = Array.from({ length: upTo - after }, (_, place) => after + place + 1);
  const units = await store.read((sql) => pendingAmong(sql, embedder.model, ids));
  if (units.length > 0 && !(await embedBatch(embedder, units, context)))
    throw new ClewError(
      "model-unavailable",
      "The embedder is down, or the store has changed to another.",
      "The worker's log says why.",
    );
}

async function entail(task: UnitRange & { sources?: string[] }, context: IngestContext): Promise<void> {
  if (!context.models.chosen.checker)
    throw new ClewError("bad-settings", "This worker has no checker.", "Give every worker the same settings.");

  const sources = task.sources ?? (await context.store.read(readSources)).map(({ id }) => id);
  const { unjudged } = await runEntailStage(sources, context, { only: task });
  const failure = unjudged > 0 ? await context.models.prepare("checker", context) : undefined;
  if (failure) throw failure;
}

/** The job is named beside its error, so its `own` address is left out. */
function throwFirst([failure]: readonly Failure[], own?: string): void {
  if (failure)
    throw new ClewError(
      "source-missing",
      failure.uri === own ? failure.message : `${failure.uri}: ${failure.message}`,
      "",
    );
}
