// Caches the checker's scores, so that an edit judges only the sentences that changed. A document has one row among the
// models' `replies`, which maps hashes of claims to numbers. The row holds no text, is shared with no other document,
// and is deleted with its own.

import type { Parameter, Sql } from "../database.ts";
import { IN_VIEW, viewParameters } from "../repositories/overview.ts";
import type { ViewTransaction } from "../view-transaction.ts";
import { type ExtractableDocument, findUnchanged } from "./findings.ts";
import { IS_PROSE, SCORES_PREFIX } from "./replies.ts";

type Scores = Readonly<Record<string, number>>;

/** The version of the extraction that proposed the claims, and the checker that scored them. */
export interface Judging {
  version: string;
  model: string;
}

/** The documents whose first unit has an id above `after`, and no higher than `upTo`. */
export interface UnitRange {
  after: number;
  upTo: number;
}

type Selection = Judging & { sources: readonly string[]; only?: UnitRange };

/** A finished row's version ends with its document's hash, so an edit makes the document unjudged again. */
const UNJUDGED = `
  from documents join shelves on shelves.id = shelf_id
  where ${IS_PROSE} and not exists (
    select 1 from replies
    where replies.hash = '${SCORES_PREFIX}' || documents.id and replies.version = ? || documents.hash and model = ?)`;

const SELECTED = `${UNJUDGED} and documents.source_id in ? and first_unit > ? and first_unit <= ?`;

function parametersOf({ version, model, sources, only }: Selection): Parameter[] {
  return [version, model, sources, only?.after ?? -1, only?.upTo ?? Number.MAX_SAFE_INTEGER];
}

export async function countUnjudged(sql: Sql, selection: Selection): Promise<number> {
  const [row] = await sql.all<{ count: number }>(`select count(*) as count ${SELECTED}`, ...parametersOf(selection));
  return row!.count;
}

export async function countUnjudgedInView(transaction: ViewTransaction, { version, model }: Judging): Promise<number> {
  const [row] = await transaction.sql.all<{ count: number }>(
    `select count(*) as count ${UNJUDGED} and ${IN_VIEW}`,
    version,
    model,
    ...viewParameters(transaction),
  );
  return row!.count;
}

/** The ids of the next unjudged documents, in order. */
export async function nextUnjudged(sql: Sql, selection: Selection, after: string, count: number): Promise<string[]> {
  const rows = await sql.all<{ id: string }>(
    `select documents.id ${SELECTED} and documents.id > ? order by documents.id limit ${count}`,
    ...parametersOf(selection),
    after,
  );
  return rows.map(({ id }) => id);
}

/** The first unit of each unjudged document, in order. Workers share out the documents by these. */
export function firstUnitsUnjudged(sql: Sql, selection: Selection): Promise<{ id: number }[]> {
  return sql.all(`select first_unit as id ${SELECTED} order by first_unit`, ...parametersOf(selection));
}

/** Reads some documents' scores. Without `model` any checker's will do, so a sync with no checker keeps the facts. */
export async function readScores(sql: Sql, ids: readonly string[], model?: string): Promise<Map<string, Scores>> {
  const rows = await sql.all<{ hash: string; model: string; reply: string }>(
    "select hash, model, reply from replies where hash in ? order by hash",
    ids.map((id) => SCORES_PREFIX + id),
  );
  return new Map(
    rows
      .filter((row) => row.model === (model ?? row.model))
      .map(({ hash, reply }) => [hash.slice(SCORES_PREFIX.length), JSON.parse(reply)]),
  );
}

/**
 * Saves a document's scores, unless it has changed since it was read, and marks it for extraction again. Without a
 * `version`, the document stays unjudged.
 */
export async function saveScores(
  sql: Sql,
  document: ExtractableDocument,
  { version, model }: Partial<Judging> & { model: string },
  scores: Scores,
): Promise<void> {
  const { id } = document;
  if (!(await findUnchanged(sql, [document])).has(id)) return;

  const [row] = await sql.all<{ hash: string }>("select hash from documents where id = ?", id);
  const hadScores = Object.keys((await readScores(sql, [id])).get(id) ?? {}).length > 0;
  await sql.insert(
    "replies",
    [{ hash: SCORES_PREFIX + id, version: version ? version + row!.hash : "", model, reply: JSON.stringify(scores) }],
    "(hash) do update set version = excluded.version, model = excluded.model, reply = excluded.reply",
  );
  if (hadScores || Object.keys(scores).length > 0)
    await sql.run("update documents set extracted = '' where id = ?", id);
}

/** Replaces a document's scores by those that its text still needs, so that none outlives an edited sentence. */
export async function pruneScores(sql: Sql, id: string, kept: Scores): Promise<void> {
  await sql.run("update replies set version = '', reply = ? where hash = ?", JSON.stringify(kept), SCORES_PREFIX + id);
}
