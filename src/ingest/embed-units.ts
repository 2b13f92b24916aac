import { quantiseDirection } from "../algorithms/quantise.ts";
import type { Embedder } from "../domain/models.ts";
import type { Pacer } from "../domain/pacer.ts";
import type { CallOptions, Notice } from "../domain/progress.ts";
import type { ModelSet } from "../models/model-set.ts";
import {
  countPending,
  dimensionOf,
  nextPending,
  type PendingUnit,
  saveVectors,
} from "../store/repositories/vectors.ts";
import type { Store } from "../store/store.ts";
import { passageOf } from "../text/passage.ts";

/** A second or two of work, which is the most that a kill can cost. */
const UNITS_A_BATCH = 128;

type EmbedContext = { store: Store; pacer: Pacer; models: ModelSet; onNotice?: (notice: Notice) => void } & CallOptions;

/** Embeds the units of these sources that have no vector of this model, and gives how many it did. */
export async function embedUnits(
  embedder: Embedder,
  sources: readonly string[],
  context: EmbedContext,
): Promise<number> {
  const { store, pacer, signal } = context;
  const { model } = embedder;
  const total = await store.read((sql) => countPending(sql, model, sources));
  let [done, after] = [0, 0];

  while (total > 0) {
    context.onProgress?.({ stage: "embed", subject: model, done, total: Math.max(total, done) });
    signal?.throwIfAborted();
    await pacer.giveWay();

    const units = await store.read((sql) => nextPending(sql, model, sources, after, UNITS_A_BATCH));
    if (units.length === 0 || !(await embedBatch(embedder, units, context))) break;

    done += units.length;
    after = units.at(-1)!.id;
  }

  return done;
}

/** False says that the embedder is down, and the user has been told. */
export async function embedBatch(
  { model }: Embedder,
  units: readonly PendingUnit[],
  context: EmbedContext,
): Promise<boolean> {
  const { store, pacer, models, signal } = context;
  const dimension = await store.read((sql) => dimensionOf(sql, model));
  const vectors = await models.embed(units.map(passageOf), { role: "passage", signal }, dimension);
  if (!vectors) return false;

  const records = units.map(({ id, hash }, index) => ({
    unit: id,
    model,
    hash,
    vector: quantiseDirection(vectors[index]!),
  }));
  await store.write((sql) => saveVectors(sql, records), { signal, giveWay: () => pacer.giveWay() });
  await store.mirror?.follow(context);
  return true;
}
