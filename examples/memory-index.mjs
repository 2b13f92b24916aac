/**
 * The least that a vector index does. In a database, `partition` and `date` are indexed fields, the filter is part of
 * the query, and the checkpoint is kept beside the entries.
 * @implements {import("clew-graphrag").VectorIndex}
 */
export class MemoryIndex {
  entries = new Map();
  #checkpoint;

  async checkpoint() {
    return this.#checkpoint;
  }

  async update({ reset, remove, put, checkpoint }) {
    if (reset) this.entries.clear();

    const removed = new Set(remove);
    for (const { id, document } of this.entries.values()) if (removed.has(document)) this.entries.delete(id);
    for (const entry of put) this.entries.set(entry.id, entry);

    // Last, so that an update that was cut short is sent again.
    this.#checkpoint = checkpoint;
  }

  async search({ vector, count, filter: { partitions, from = -Infinity, to = Infinity } }) {
    // The filter comes first. Were it applied to the nearest, a caller who may read little would find nothing.
    return [...this.entries.values()]
      .filter(({ partition, date }) => partitions.includes(partition) && date >= from && date <= to)
      .map((entry) => ({ id: entry.id, cosine: entry.vector.reduce((sum, value, at) => sum + value * vector[at], 0) }))
      .sort((left, right) => right.cosine - left.cosine)
      .slice(0, count)
      .map(({ id }) => id);
  }
}
