import type { Failure, Item, Source } from "../../model/source.ts";
import { createCaptioner, type ImageAnalyzer } from "../../models/images/image-analyzers.ts";
import { hasPictures, itemsAwaiting } from "../../store/repositories/pictures.ts";
import { isTurnedOn } from "../../store/repositories/store-models.ts";
import { countPending, dimensionOf, dropReplacedVectors, hasOtherModels } from "../../store/repositories/vectors.ts";
import type { SourceRecord } from "../../store/source-record.ts";
import type { IngestContext } from "../context.ts";
import { embedUnits } from "../embed/embed-units.ts";
import { type EntailStageResult, runEntailStage } from "./entail-stage.ts";
import { runExtractStage, runLlmStage } from "./graph-stages.ts";
import type { ChangeCounts, ReadContext } from "./item-indexer.ts";
import { maySend } from "./may-send.ts";
import { readPictures } from "./sync-source.ts";

/** Which of the model stages to run now. */
export interface StageOptions {
  /** Embedding is left for later if more units than this need it. */
  embedAtMost: number;
  usesLlm?: boolean;
  readsPictures?: boolean;
  /** Whether the checker looks for facts in prose. */
  entails?: boolean;
}

/** The result of listing, reading and extracting, which the model stages start from. */
export interface TextStageResult extends ChangeCounts {
  records: SourceRecord[];
  opened: { record: SourceRecord; source: Source; items: Item[] }[];
  reading: ReadContext & IngestContext;
}

export interface ModelStageResult
  extends Record<"embedded" | "unembedded" | "transcribed" | "readByLlm", number>,
    Partial<EntailStageResult> {
  queued?: number;
  failures: Failure[];
}

/** Runs the stages that need a model: embedding, reading pictures, and extraction by the checker and by an LLM. */
export async function runModelStages(
  { records, opened, reading }: TextStageResult,
  stages: StageOptions,
): Promise<ModelStageResult> {
  const ids = records.map(({ id }) => id);
  if (reading.handOver) return queueModelStages(ids, opened, stages, reading);
  const text = await runEmbedStage(ids, stages.embedAtMost, reading);

  const pictures = stages.readsPictures ? await runPictureStage(opened, reading) : { read: 0, failures: [] };
  if (pictures.read > 0) await runExtractStage(reading);
  const more = pictures.read > 0 ? await runEmbedStage(ids, stages.embedAtMost, reading) : { ...text, embedded: 0 };

  await reading.store.mirror?.follow(reading);
  if (stages.embedAtMost === Number.POSITIVE_INFINITY) await buildVectorIndex(reading);

  const byChecker = await runEntailStage(ids, reading, { isDeferred: !stages.entails });
  const byLlm = stages.usesLlm ? await runLlmStage(ids, reading) : { read: 0, failures: [] };
  const failures = [...pictures.failures, ...byLlm.failures];
  return {
    ...more,
    embedded: text.embedded + more.embedded,
    transcribed: pictures.read,
    readByLlm: byLlm.read,
    ...(byChecker.judged + byChecker.unjudged > 0 && byChecker),
    failures,
  };
}

/** Queues the model stages for workers. Pictures are still read here, since that needs the source's files. */
async function queueModelStages(
  sources: string[],
  opened: TextStageResult["opened"],
  stages: StageOptions,
  context: TextStageResult["reading"],
): Promise<ModelStageResult> {
  const { read, failures } = stages.readsPictures ? await runPictureStage(opened, context) : { read: 0, failures: [] };
  const queued = await context.handOver!({ sources, embeds: stages.embedAtMost > 0, usesLlm: stages.usesLlm ?? false });
  return { ...(await runEmbedStage(sources, -1, context)), transcribed: read, readByLlm: 0, queued, failures };
}

/**
 * Builds the HNSW index, if one is configured. Building it after the first vectors is far quicker than inserting them.
 */
export async function buildVectorIndex({ store, models, signal, onNotice }: IngestContext): Promise<void> {
  const model = store.usesHnsw ? models.chosen.embedder?.model : undefined;
  const dimension = model && (await store.read((sql) => dimensionOf(sql, model)));
  const tell = () =>
    onNotice?.({ code: "hnsw", message: "PostgreSQL is making the HNSW index. Searches are exact until it is done." });
  if (dimension) await store.database.indexVectors?.(dimension, tell, signal);
}

async function runPictureStage(
  opened: TextStageResult["opened"],
  context: TextStageResult["reading"],
): Promise<{ read: number; failures: Failure[] }> {
  const { store } = context;
  const activeAnalyzers = new Set((await store.read(hasPictures)) ? await imageAnalyzersFor(context) : []);
  const result = { read: 0, failures: [] as Failure[] };

  for (const { record, source, items } of activeAnalyzers.size > 0 ? opened : []) {
    const awaiting = await store.read((sql) => itemsAwaiting(sql, record.id, [...activeAnalyzers]));
    if (awaiting.size === 0) continue;

    const { updated, failures } = await readPictures(
      source,
      record,
      items.filter(({ key }) => awaiting.has(key)),
      { ...context, activeAnalyzers },
    );
    result.read += updated;
    result.failures.push(...failures);
  }
  return result;
}

/** The image analyzers to run. The captioner is included only while captions are turned on. */
async function imageAnalyzersFor(context: IngestContext): Promise<ImageAnalyzer[]> {
  const { visionLlm: llm, store } = context;
  const imageAnalyzers = await context.imageAnalyzers();
  if (!llm || !(await maySend("captions", llm, context))) return imageAnalyzers;
  return [...imageAnalyzers, createCaptioner(llm, () => store.read((sql) => isTurnedOn(sql, "captions", llm)))];
}

async function runEmbedStage(
  ids: readonly string[],
  atMost: number,
  context: IngestContext,
): Promise<{ embedded: number; unembedded: number }> {
  const { store, models, storeEmbedder } = context;
  await storeEmbedder?.prepare(store);
  const { embedder } = models.chosen;
  if (!embedder) return { embedded: 0, unembedded: 0 };
  const { model } = embedder;

  const pending = () => store.read((sql) => countPending(sql, model, ids));
  const waiting = await pending();
  if (waiting > atMost) return { embedded: 0, unembedded: waiting };

  // Being offline is not a failure, but a model that is present and broken is.
  const failure = waiting > 0 ? await models.prepare("embedder", context) : undefined;
  if (failure?.code === "model-invalid") throw failure;
  if (failure) {
    if (atMost === Number.POSITIVE_INFINITY) await models.ready(["embedder"], context);
    return { embedded: 0, unembedded: waiting };
  }

  const embedded = await embedUnits(embedder, ids, context);
  if (await store.read((sql) => hasOtherModels(sql, model)))
    await store.write(async (sql) => {
      const isTheStores = (await dimensionOf(sql, model)) && ((await storeEmbedder?.admit(sql, model)) ?? true);
      if (isTheStores) await dropReplacedVectors(sql, model);
    });
  return { embedded, unembedded: await pending() };
}
