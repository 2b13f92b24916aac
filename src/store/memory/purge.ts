import type { Sql } from "../database.ts";
import { dropStrayReplies } from "../graph/replies.ts";
import { writeDocuments } from "../repositories/documents.ts";
import { unreadItems } from "../repositories/sources.ts";
import { personKey } from "./buffer.ts";
import { deleteInsightsOf } from "./insights.ts";

/** Takes documents out of the index with all that was derived from them. The next sync of their source reads it afresh. */
export async function purgeDocuments(sql: Sql, source: string, documents: string[]): Promise<void> {
  await unreadItems(sql, source);
  await writeDocuments(sql, source, { put: [], restamp: [], remove: documents }, { reuseVectors: false });
  await dropStrayReplies(sql);
  await sql.run("delete from entity_vectors");
}

/** Deletes the log's entries and the exchanges in which a person asked any of some texts, and the exchanges that cite some documents. */
export async function purgeLogs(
  sql: Sql,
  { person, texts, documents }: { person: string | undefined; texts: readonly string[]; documents: readonly string[] },
): Promise<void> {
  await sql.run("delete from audit where coalesce(caller, '') = ? and question in ?", personKey(person), texts);

  const asked = await sql.all<{ id: string }>(
    "delete from exchanges where person = ? and question in ? returning id",
    personKey(person),
    texts,
  );
  await deleteInsightsOf(
    sql,
    asked.map(({ id }) => id),
    personKey(person),
  );
  for (const document of documents) await sql.run("delete from exchanges where response like ?", `%"${document}"%`);
}

export function readDocumentsOf(sql: Sql, source: string, item: string): Promise<{ id: string; text: string }[]> {
  return sql.all(
    "select documents.id, text from documents join document_texts on document_texts.id = documents.id where source_id = ? and item_key = ?",
    source,
    item,
  );
}
