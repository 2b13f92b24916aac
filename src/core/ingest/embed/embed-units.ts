import { quantiseDirection } from "../../algorithms/quantise.ts";
import type { Embedder } from "../../model/models.ts";
import type { CallOptions } from "../../model/progress.ts";
import {
  countPending,
  dimensionOf,
  nextPending,
  type PendingUnit,
  readVectorsByHash,
  saveVectors,
} from "../../store/repositories/vectors.ts";
import { passageOf } from "../../text/passage.ts";
import type { IngestContext } from "../context.ts";

/** A batch takes a second or two, which is the most work that a crash can lose. */
const UNITS_PER_BATCH = 128;

type EmbedContext = Pick<IngestContext, "store" | "scheduler" | "models" | "storeEmbedder" | "onNotice"> & CallOptions;

/** Embeds the units of some sources that have no vector of this model, and returns their number. */
export async function embedUnits(
  embedder: Embedder,
  sources: readonly string[],
  context: EmbedContext,
): Promise<number> {
  const { store, scheduler, signal } = context;
  const { model } = embedder;
  const total = await store.read((sql) => countPending(sql, model, sources));
  let [done, after] = [0, 0];

  while (total > 0) {
    context.onProgress?.({ stage: "embed", subject: model, done, total: Math.max(total, done) });
    signal?.throwIfAborted();
    await scheduler.yield();

    const units = await store.read((sql) => nextPending(sql, model, sources, after, UNITS_PER_BATCH));
    if (units.length === 0 || !(await embedBatch(embedder, units, context))) break;

    done += units.length;
    after = units.at(-1)!.id;
  }

  return done;
}

/**
 * Embeds and saves one batch. Returns false if the embedder is down, with a notice, or the store has changed embedder.
 */
export async function embedBatch(
  { model }: Embedder,
  units: readonly PendingUnit[],
  context: EmbedContext,
): Promise<boolean> {
  const { store, scheduler, models, storeEmbedder, signal } = context;
  const dimension = await store.read((sql) => dimensionOf(sql, model));
  if (models.chosen.embedder?.model !== model) return false;

  // A passage is embedded once however many units hold it, as the replies of a thread all hold its first message.
  const distinct = new Map(units.map((unit) => [unit.hash, unit]));
  const stored = await store.read((sql) => readVectorsByHash(sql, model, [...distinct.keys()]));
  const known = new Map(stored.map(({ hash, vector }) => [hash, vector]));
  const fresh = [...distinct.values()].filter(({ hash }) => !known.has(hash));

  const vectors =
    fresh.length > 0 ? await models.embed(fresh.map(passageOf), { role: "passage", signal }, dimension) : [];
  if (!vectors) return false;

  for (const [index, { hash }] of fresh.entries()) known.set(hash, quantiseDirection(vectors[index]!));
  const records = units.map(({ id, hash }) => ({ unit: id, model, hash, vector: known.get(hash)! }));
  const isSaved = await store.write(
    async (sql) => {
      if (storeEmbedder && !(await storeEmbedder.admit(sql, model))) return false;
      await saveVectors(sql, records);
      return true;
    },
    { signal, yieldToQuestions: () => scheduler.yield() },
  );
  await store.mirror?.follow(context);
  return isSaved;
}
