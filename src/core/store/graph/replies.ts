// Caches the LLM's extraction replies by unit hash, so that unchanged text is never sent twice.

import type { Sql } from "../database.ts";

/** A unit that the LLM has not read under the ontology in force. */
export interface UnreadUnit {
  id: number;
  hash: string;
  uri: string;
  line: number;
  title: string;
  text: string;
}

/** The version of the extraction prompt, and the model that was asked. */
interface ExtractionPrompt {
  version: string;
  model: string;
}

/** The checker's scores share the table, each row keyed by this and a document's id. See judgments.ts. */
export const SCORES_PREFIX = "scores:";

/** Whether a row is an LLM's reply. */
export const IS_LLM_REPLY = `hash not like '${SCORES_PREFIX}%'`;

/** Whether a row's unit or document is gone. */
export const IS_STRAY_REPLY = `hash in (
  select hash from replies except select hash from units except select '${SCORES_PREFIX}' || id from documents)`;

/** Whether a model should read a document. Kinds that are already structured, such as records, are skipped. */
export const IS_PROSE = "shelves.kind not in ('record', 'statement', 'commit', 'repository', 'image') and embeds = 1";

/** The units with no cached reply. */
const UNREAD = `
  from units join documents on documents.id = document_id join shelves on shelves.id = shelf_id
  where ${IS_PROSE} and documents.source_id in ?
    and not exists (select 1 from replies where replies.hash = units.hash and version = ? and model = ?)`;

/** Counts the units that the LLM has yet to read. `restricted` counts those on the given shelves. */
export async function measureUnread(
  sql: Sql,
  sources: readonly string[],
  { version, model }: ExtractionPrompt,
  restrictedShelves: readonly number[],
): Promise<{ units: number; characters: number; restricted: number }> {
  const rows = await sql.all<{ shelf: number; units: number; characters: number }>(
    `select shelf_id as shelf, count(*) as units, sum(span_end - span_start) as characters ${UNREAD} group by shelf_id`,
    sources,
    version,
    model,
  );
  const restricted = new Set(restrictedShelves);
  return {
    units: rows.reduce((sum, row) => sum + row.units, 0),
    characters: rows.reduce((sum, row) => sum + row.characters, 0),
    restricted: rows.reduce((sum, row) => sum + (restricted.has(row.shelf) ? row.units : 0), 0),
  };
}

export async function hasReplies(sql: Sql): Promise<boolean> {
  return (await sql.all(`select 1 from replies where ${IS_LLM_REPLY} limit 1`)).length > 0;
}

export function nextUnread(
  sql: Sql,
  sources: readonly string[],
  { version, model }: ExtractionPrompt,
  after: number,
  count: number,
): Promise<UnreadUnit[]> {
  return sql.all(
    `select units.id, units.hash, uri, units.line, title, text ${UNREAD} and units.id > ? order by units.id limit ${count}`,
    sources,
    version,
    model,
    after,
  );
}

/** Saves replies by unit hash, and marks the documents that hold those units for extraction again. */
export async function saveReplies(
  sql: Sql,
  prompt: ExtractionPrompt,
  replies: ReadonlyMap<string, string>,
): Promise<void> {
  await sql.insert(
    "replies",
    [...replies].map(([hash, reply]) => ({ hash, ...prompt, reply })),
    "(hash) do update set version = excluded.version, model = excluded.model, reply = excluded.reply",
  );
  await sql.run("update documents set extracted = '' where id in (select document_id from units where hash in ?)", [
    ...replies.keys(),
  ]);
}

/** Reads cached replies from any model, so that a sync on a machine with no LLM keeps the facts that an LLM found. */
export async function readReplies(sql: Sql, version: string, hashes: readonly string[]): Promise<Map<string, string>> {
  const rows = await sql.all<{ hash: string; reply: string }>(
    "select hash, reply from replies where hash in ? and version = ?",
    hashes,
    version,
  );
  return new Map(rows.map((row) => [row.hash, row.reply]));
}

/** Deletes the replies, scores and picture readings whose unit, document or picture is gone. */
export async function dropStrayReplies(sql: Sql): Promise<void> {
  await sql.run(`delete from replies where ${IS_STRAY_REPLY}`);
  await sql.run(
    "delete from picture_readings where hash in (select hash from picture_readings except select hash from pictures)",
  );
}
