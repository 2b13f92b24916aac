import type { Sql } from "../database.ts";
import { PARTLY_READ } from "./sources.ts";

/**
 * The latest message received for a document. A removal has no body, and is kept so that a late duplicate is
 * recognised.
 */
interface Received {
  key: string;
  /** The message's position at the sender: `place` is a topic and partition, and `offset` the position within it. */
  place: string;
  offset: number;
  at: number;
  body: string | null;
}

/**
 * Saves each message unless the stored one is a later message from the same place. Offsets alone cannot decide that,
 * since a topic may be recreated.
 */
export async function saveReceived(sql: Sql, source: string, all: readonly Received[]): Promise<void> {
  const statement = "select key, position, at from received where source_id = ? and key in ?";
  const rows = await sql.all<{ key: string; position: string; at: number }>(
    statement,
    source,
    all.map(({ key }) => key),
  );
  const kept = new Map(rows.map((row) => [row.key, row]));

  const isStale = ({ key, place, offset, at }: Received) => {
    const [keptPlace, keptOffset] = JSON.parse(kept.get(key)?.position ?? "[]");
    return place === keptPlace && offset <= keptOffset && at <= kept.get(key)!.at;
  };
  const latest = new Map(all.filter((each) => !isStale(each)).map((each) => [each.key, each]));
  await sql.insert(
    "received",
    Array.from(latest.values(), ({ key, place, offset, at, body }) => ({
      source_id: source,
      key,
      position: JSON.stringify([place, offset]),
      at,
      body,
    })),
    "(source_id, key) do update set position = excluded.position, at = excluded.at, body = excluded.body",
  );
}

/** Deletes a received document's text. A later message may send it again. */
export function dropReceived(sql: Sql, source: string, key: string): Promise<void> {
  return sql.run("update received set body = null where source_id = ? and key = ?", source, key);
}

/** Reads the failure message of each of these keys that could not be read. */
export async function readFaults(sql: Sql, source: string, keys: readonly string[]): Promise<Map<string, string>> {
  const statement = "select item_key as key, message from failures where source_id = ? and item_key in ? and code <> ?";
  const rows = await sql.all<{ key: string; message: string }>(statement, source, keys, PARTLY_READ);
  return new Map(rows.map(({ key, message }) => [key, message]));
}

/** Lists the received documents that have not been removed, optionally only those with these keys. */
export function listReceived(
  sql: Sql,
  source: string,
  keys?: readonly string[],
): Promise<{ key: string; position: string; at: number }[]> {
  const statement = `select key, position, at from received where source_id = ? and body is not null ${keys ? "and key in ?" : ""}`;
  return sql.all(statement, source, ...(keys ? [keys] : []));
}

export async function readReceived(sql: Sql, source: string, key: string): Promise<string | undefined> {
  const [row] = await sql.all<{ body: string | null }>(
    "select body from received where source_id = ? and key = ?",
    source,
    key,
  );
  return row?.body ?? undefined;
}
