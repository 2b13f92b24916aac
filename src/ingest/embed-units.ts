import { quantiseDirection } from "../algorithms/quantise.ts";
import type { Embedder } from "../domain/models.ts";
import type { Pacer } from "../domain/pacer.ts";
import type { CallOptions } from "../domain/progress.ts";
import { checkVectors } from "../models/check-vectors.ts";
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

type EmbedContext = { store: Store; pacer: Pacer } & CallOptions;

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
    if (units.length === 0) break;

    await embedBatch(embedder, units, context);
    done += units.length;
    after = units.at(-1)!.id;
  }

  return done;
}

export async function embedBatch(
  embedder: Embedder,
  units: readonly PendingUnit[],
  { store, pacer, signal }: EmbedContext,
): Promise<void> {
  signal?.throwIfAborted();
  const { model } = embedder;
  const vectors = await embedder.embed(units.map(passageOf), { role: "passage", signal });
  checkVectors(model, vectors, units.length, await store.read((sql) => dimensionOf(sql, model)));

  const records = units.map(({ id, hash }, index) => ({
    unit: id,
    model,
    hash,
    vector: quantiseDirection(vectors[index]!),
  }));
  await store.write((sql) => saveVectors(sql, records), { signal, giveWay: () => pacer.giveWay() });
}
