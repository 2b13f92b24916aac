import { connect, Index, rerankers } from "@lancedb/lancedb";

/** `rows` are `{ key, title, text, collection, vector }`. Title and text are searched as one field. */
export async function build(rows, path) {
  const records = rows.map(({ key, title, text, collection, vector }) => ({
    key,
    text,
    collection: collection ?? "",
    body: `${title}\n${text}`,
    vector: [...vector],
  }));

  const table = await (await connect(path)).createTable("passages", records, { mode: "overwrite" });
  await table.createIndex("body", { config: Index.fts({ stem: true, removeStopWords: true, asciiFolding: true }) });
}

/** Full text, and with a vector an exact scan too, joined by reciprocal rank. */
export async function open(path) {
  const table = await (await connect(path)).openTable("passages");
  const fusion = await rerankers.RRFReranker.create();

  return ({ question, vector, collection, count }) => {
    const words = table.query().fullTextSearch(question.replaceAll('"', " "));
    const query = vector
      ? words
          .nearestTo([...vector])
          .distanceType("cosine")
          .rerank(fusion)
      : words;
    const scoped = collection ? query.where(`collection = '${collection.replaceAll("'", "''")}'`) : query;
    return scoped.limit(count).toArray();
  };
}
