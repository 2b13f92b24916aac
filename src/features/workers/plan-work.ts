import { countWhile } from "../../core/algorithms/sorted.ts";
import type { IngestContext } from "../../core/ingest/context.ts";
import { askingVersion } from "../../core/ingest/extract/llm/prompt.ts";
import { extractionVersion } from "../../core/ingest/extract/version.ts";
import { readJudging } from "../../core/ingest/sync/entail-stage.ts";
import { maySend } from "../../core/ingest/sync/may-send.ts";
import type { Sql } from "../../core/store/database.ts";
import { countUnextracted } from "../../core/store/graph/findings.ts";
import { firstUnitsUnjudged } from "../../core/store/graph/judgments.ts";
import { readOntology } from "../../core/store/graph/ontologies.ts";
import { nextUnread } from "../../core/store/graph/replies.ts";
import { nextPending } from "../../core/store/repositories/vectors.ts";
import { readSources } from "../../core/store/source-record.ts";
import { PRIORITY, type Task, type UnitRange } from "./job.ts";
import type { JobQueue } from "./job-queue.ts";

/** Each job is a few seconds of work, so that an urgent one never waits long for a worker. */
const UNITS_PER_JOB = { embed: 256, entail: 16, llm: 16 };

/** Up to this many jobs get the interactive priority, since whoever added so little is probably waiting. */
const MAX_INTERACTIVE_JOBS = 4;

export interface WorkRequest {
  /** The ids of the sources. Without them, every source is meant. */
  sources?: readonly string[];
  embeds: boolean;
  usesLlm: boolean;
}

/**
 * Queues what the store shows is still to be done, except what has already failed for good. It gives the number of
 * jobs.
 */
export async function planWork(
  { sources, embeds, usesLlm }: WorkRequest,
  queue: JobQueue,
  context: IngestContext,
): Promise<number> {
  const { store, models, llm } = context;
  const ids = sources ?? (await store.read(readSources)).map(({ id }) => id);
  const { ontology, text } = await store.read(readOntology);
  await context.storeEmbedder?.prepare(store);
  const model = embeds ? models.chosen.embedder?.model : undefined;
  const dead = (await queue.dead()).map(({ task }) => task);

  const queueRanges = async (
    stage: keyof typeof UNITS_PER_JOB,
    next: (sql: Sql, after: number) => Promise<{ id: number }[]>,
  ) => {
    const ranges = await store.read((sql) => findRanges(UNITS_PER_JOB[stage], (after) => next(sql, after)));
    const hasFailed = ({ after }: UnitRange) => dead.some((task) => task.stage === stage && task.after === after);
    const tasks = ranges
      .filter((each) => !hasFailed(each))
      .map((each): Task => ({ stage, ...each, sources: stage !== "embed" && sources ? [...sources] : undefined }));
    await queue.add(tasks, sources && tasks.length <= MAX_INTERACTIVE_JOBS ? PRIORITY.interactive : PRIORITY.bulk);
    return tasks.length;
  };

  let count = 0;
  if (
    !dead.some(({ stage }) => stage === "extract") &&
    (await store.read((sql) => countUnextracted(sql, extractionVersion(text)))) > 0
  ) {
    await queue.add([{ stage: "extract" }], PRIORITY.reading);
    count++;
  }
  if (model) count += await queueRanges("embed", (sql, after) => nextPending(sql, model, ids, after, 1));
  const judging = embeds ? await store.read((sql) => readJudging(sql, models)) : undefined;
  if (judging) {
    const firsts = await store.read((sql) => firstUnitsUnjudged(sql, { ...judging, sources: ids }));
    count += await queueRanges("entail", async (_, after) => {
      const next = countWhile(firsts, ({ id }) => id <= after);
      return firsts.slice(next, next + 1);
    });
  }
  if (llm && usesLlm && (await maySend("extraction", llm, context))) {
    const asking = { version: askingVersion(ontology), model: llm.model };
    count += await queueRanges("llm", (sql, after) => nextUnread(sql, ids, asking, after, 1));
  }
  if (count > 0 && store.usesHnsw) await queue.add([{ stage: "index" }], PRIORITY.last);
  return count;
}

/** The ranges' bounds are multiples of the size, so two processes that plan at once plan the same jobs. */
async function findRanges(
  size: number,
  firstAfter: (after: number) => Promise<{ id: number }[]>,
): Promise<UnitRange[]> {
  const ranges: UnitRange[] = [];
  for (;;) {
    const [unit] = await firstAfter(ranges.at(-1)?.upTo ?? 0);
    if (!unit) return ranges;
    const upTo = Math.ceil(unit.id / size) * size;
    ranges.push({ after: upTo - size, upTo });
  }
}
