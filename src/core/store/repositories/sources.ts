import { ClewError } from "../../model/errors.ts";
import { GROUP_PREFIX } from "../../model/readers.ts";
import { type SkipCount, Skips } from "../../model/skips.ts";
import { type Failure, isWithin, type Skipped } from "../../model/source.ts";
import type { Sql } from "../database.ts";
import { noteRemovedRange } from "../memory/removed-ranges.ts";
import type { SourceRecord } from "../source-record.ts";
import { recordAccessChange } from "../state.ts";

/** Saves a source and creates its projects. With `enrols`, it also creates the people and groups among its readers. */
export async function saveSource(sql: Sql, source: SourceRecord, enrols = true): Promise<void> {
  const { id, kind, uri, identity } = source;
  const readers = source.readers && JSON.stringify(source.readers);
  const collections = JSON.stringify([...new Set(source.collections)].sort());

  await sql.insert(
    "sources",
    [{ id, kind, uri, identity, readers, collections, options: JSON.stringify(source.options) }],
    `(id) do update set kind = excluded.kind, identity = excluded.identity, readers = excluded.readers, collections = excluded.collections,
       options = excluded.options`,
  );

  const named = (enrols && source.readers) || [];
  const groups = named.filter((name) => name.startsWith(GROUP_PREFIX));
  await sql.insert(
    "people",
    named.filter((name) => !groups.includes(name)).map((name) => ({ name })),
    "do nothing",
  );
  await sql.insert(
    "reader_groups",
    groups.map((name) => ({ name: name.slice(GROUP_PREFIX.length) })),
    "do nothing",
  );

  await sql.run("delete from project_sources where source_id = ?", id);
  await sql.insert(
    "projects",
    source.projects.map((name) => ({ name })),
    "do nothing",
  );
  await sql.insert(
    "project_sources",
    source.projects.map((project) => ({ project, source_id: id })),
    "do nothing",
  );
  await recordAccessChange(sql);
}

export async function saveIdentity(sql: Sql, source: string, identity: string): Promise<void> {
  await sql.run("update sources set identity = ? where id = ?", identity, source);
}

/** Changes a source's kind, as when a folder becomes a vault or a repository. */
export async function saveKind(sql: Sql, source: string, kind: string): Promise<void> {
  await sql.run("update sources set kind = ? where id = ?", kind, source);
  await recordAccessChange(sql);
}

const SOURCE_TABLES = [
  "items",
  "failures",
  "shelves",
  "exclusions",
  "removed_documents",
  "removed_places",
  "mount_points",
  "first_seen",
  "project_sources",
  "received",
];

/** Deletes a source. Its documents must already have been deleted. */
export async function deleteSource(sql: Sql, id: string): Promise<void> {
  await noteRemovedRange(sql, id);
  for (const table of SOURCE_TABLES) {
    await sql.run(`delete from ${table} where source_id = ?`, id);
  }
  await sql.run("delete from sources where id = ?", id);
  await recordAccessChange(sql);
}

/** Every write of a sync checks this, since another process may remove the source at any point. */
export async function requireSource(sql: Sql, id: string): Promise<void> {
  if ((await sql.all("select 1 from sources where id = ?", id)).length > 0) return;
  throw new ClewError("not-found", "The source was removed while it was being read.", "Add it again if you want it.");
}

export interface ItemOutcome {
  key: string;
  /**
   * The item's change stamp. It is empty for a partly stored item, which the next sync reads again, and null for a
   * deleted one.
   */
  stamp: string | null;
  failures?: Failure[];
}

/** Reads the stamps of a source's items, optionally only those with these keys. */
export async function readStamps(sql: Sql, source: string, keys?: readonly string[]): Promise<Map<string, string>> {
  const statement = `select key, stamp from items where source_id = ? ${keys ? "and key in ?" : ""}`;
  const rows = await sql.all<{ key: string; stamp: string }>(statement, source, ...(keys ? [keys] : []));
  return new Map(rows.map((row) => [row.key, row.stamp]));
}

export async function saveItems(sql: Sql, source: string, latest: readonly ItemOutcome[]): Promise<void> {
  const keys = latest.map((outcome) => outcome.key);
  await sql.run("delete from items where source_id = ? and key in ?", source, keys);
  await sql.run("delete from failures where source_id = ? and item_key in ?", source, keys);

  const items = latest.flatMap(({ key, stamp }) => (stamp === null ? [] : [{ source_id: source, key, stamp }]));
  const failures = latest.flatMap(({ key, failures = [] }) =>
    failures.map((failure) => failureRow(source, key, failure)),
  );
  await sql.insert("items", items);
  await sql.insert("failures", failures);
}

/** Makes the next sync read every item of a source. */
export async function markItemsUnread(sql: Sql, source: string): Promise<void> {
  await sql.run("update items set stamp = '' where source_id = ? and stamp <> ''", source);
}

/** Makes the next sync read every item of every source, and derive every document afresh. */
export async function markAllUnread(sql: Sql): Promise<void> {
  await sql.run(
    "insert into items select distinct source_id, item_key, '' from documents where true on conflict do nothing",
  );
  await sql.run("update items set stamp = ''");
  await sql.run("update documents set hash = ''");
}

/** The failures that belong to no item: of a folder, a link, or the source as a whole. */
export function readListingFailures(sql: Sql, source: string): Promise<Failure[]> {
  return sql.all("select uri, code, message from failures where source_id = ? and item_key is null", source);
}

export async function saveListingFailures(sql: Sql, source: string, failures: readonly Failure[]): Promise<void> {
  await sql.run("delete from failures where source_id = ? and item_key is null", source);
  await sql.insert(
    "failures",
    failures.map((failure) => failureRow(source, null, failure)),
  );
}

export async function readFailures(sql: Sql, sources: readonly string[]): Promise<Failure[]> {
  const statement = "select uri, code, message from failures where source_id in ? and code <> ? and code <> ?";
  return inOrder(await sql.all<Failure>(statement, sources, SKIPPED, PARTLY_READ));
}

/** The documents that are indexed without some part, each with a message that names the parts. */
export async function readPartlyRead(sql: Sql, sources: readonly string[]): Promise<Failure[]> {
  const statement = "select uri, code, message from failures where source_id in ? and code = ?";
  return inOrder(await sql.all<Failure>(statement, sources, PARTLY_READ));
}

function inOrder(failures: Failure[]): Failure[] {
  if (failures.length < 2) return failures;

  const order = new Intl.Collator("en", { numeric: true });
  return failures.sort(
    (left, right) => order.compare(left.uri, right.uri) || order.compare(left.message, right.message),
  );
}

/** The failure code for an item that turned out, once read, to be one to skip. */
export const SKIPPED = "skipped";

/** The code for a document that is indexed without some part. It is a warning, and fails no command. */
export const PARTLY_READ = "partly-read";

/** What a source's last listing left out. */
export async function readListingSkips(sql: Sql, source: string): Promise<Skips> {
  const [row] = await sql.all<{ skipped: string | null }>("select skipped from sources where id = ?", source);
  return new Skips(JSON.parse(row?.skipped ?? "[]"));
}

export async function saveListingSkips(sql: Sql, source: string, skips: Skips): Promise<void> {
  await sql.run("update sources set skipped = ? where id = ?", JSON.stringify(skips.counts), source);
}

/** Counts everything that these sources skip, by reason. */
export async function readSkips(sql: Sql, sources: readonly string[]): Promise<SkipCount[]> {
  const skips = new Skips();
  for (const source of sources) skips.addCounts((await readListingSkips(sql, source)).counts);

  const statement = "select uri, message as skipped from failures where source_id in ? and code = ? order by item_key";
  for (const skipped of await sql.all<Skipped>(statement, sources, SKIPPED)) skips.add(skipped);
  return skips.counts;
}

export interface KnownDocument {
  id: string;
  key: string;
  hash: string;
  date: number;
  line: number | null;
}

export function readKnownDocuments(sql: Sql, source: string, items: readonly string[]): Promise<KnownDocument[]> {
  return sql.all(
    "select id, key, hash, date, line from documents where source_id = ? and item_key in ?",
    source,
    items,
  );
}

export async function readDocumentIds(sql: Sql, source: string, count: number): Promise<string[]> {
  const rows = await sql.all<{ id: string }>("select id from documents where source_id = ? limit ?", source, count);
  return rows.map((row) => row.id);
}

/** The documents that a person took out, and that a sync therefore leaves out. */
export async function readExclusions(sql: Sql, source: string): Promise<Set<string>> {
  const rows = await sql.all<{ id: string }>("select document_id as id from exclusions where source_id = ?", source);
  return new Set(rows.map((row) => row.id));
}

export async function exclude(sql: Sql, document: string): Promise<void> {
  await sql.run("insert into exclusions select id, source_id, item_key from documents where id = ?", document);
}

/** Clears the exclusions of a source, or of one of its items, and returns whether there were any. */
export async function clearExclusions(sql: Sql, source: string, item?: string): Promise<boolean> {
  const rows = await sql.all<{ key: string }>(
    `delete from exclusions where source_id = ? ${item === undefined ? "" : "and item_key = ?"} returning item_key as key`,
    source,
    ...(item === undefined ? [] : [item]),
  );
  await sql.run(
    "update items set stamp = '' where source_id = ? and key in ?",
    source,
    rows.map(({ key }) => key),
  );
  return rows.length > 0;
}

/** A file that a source has read, with one of its documents. */
export interface StoredFile {
  origin: string;
  key: string;
  document: string;
}

/** Reads the files within a source. A repository's commits, and PDFs that a library links elsewhere, are left out. */
export async function readFiles(sql: Sql, { id, uri }: SourceRecord): Promise<StoredFile[]> {
  const files = await sql.all<StoredFile>(
    "select origin, item_key as key, min(id) as document from documents where source_id = ? group by origin, item_key order by origin",
    id,
  );
  return files.filter(({ origin, key }) => isWithin(origin, uri) && !origin.includes("#") && !key.startsWith(".git/"));
}

/** The keys of the folders in a source on which another disk has been seen. */
export async function readMountPoints(sql: Sql, source: string): Promise<string[]> {
  const rows = await sql.all<{ key: string }>("select key from mount_points where source_id = ?", source);
  return rows.map(({ key }) => key).sort();
}

export async function saveMountPoints(sql: Sql, source: string, keys: readonly string[]): Promise<void> {
  await sql.run("delete from mount_points where source_id = ?", source);
  await sql.insert(
    "mount_points",
    keys.map((key) => ({ source_id: source, key })),
  );
}

function failureRow(source: string, item: string | null, { uri, code, message }: Failure) {
  return { source_id: source, item_key: item, uri, code, message: message.replace(/[\0\p{Cs}]/gu, "\ufffd") };
}
