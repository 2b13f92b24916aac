import type { Quantised } from "../../algorithms/quantise.ts";
import type { Parameter, Sql } from "../database.ts";
import { advanceCounter } from "../state.ts";

interface VectorRecord {
  unit: number;
  model: string;
  /** The hash of the text that was embedded. */
  hash: string;
  vector: Quantised;
}

export interface PendingUnit {
  id: number;
  hash: string;
  title: string;
  headings: string[];
  text: string;
}

/** The bound on `unit_id` keeps PostgreSQL from reading every vector before it, for each batch. */
const PENDING = `from units join documents on documents.id = units.document_id
  where embeds = 1 and not exists (select 1 from vectors where unit_id = units.id and model = ? and unit_id > ?)`;

export async function readVectors(
  sql: Sql,
  where: string,
  ...parameters: Parameter[]
): Promise<(VectorRecord & { sequence: number })[]> {
  const { select, decode } = sql.dialect.vector;
  type VectorRow = Omit<VectorRecord, "vector"> & { sequence: number; scale: number; bytes: Uint8Array };

  const rows = await sql.all<VectorRow>(
    `select unit_id as unit, model, hash, sequence, scale, ${select} as bytes from vectors where ${where}`,
    ...parameters,
  );
  return rows.map(({ unit, model, hash, sequence, scale, bytes }) => ({
    unit,
    model,
    hash,
    sequence,
    vector: { values: decode(bytes), scale },
  }));
}

/** One stored vector for each of these hashes that has any. `|| ''` keeps the database from scanning a model's vectors. */
export function readVectorsByHash(sql: Sql, model: string, hashes: readonly string[]): Promise<VectorRecord[]> {
  const firstUnits = "select min(unit_id) from vectors where hash in ? and model || '' = ? group by hash";
  return readVectors(sql, `unit_id in (${firstUnits}) and model || '' = ?`, hashes, model, model);
}

export async function insertVectors(sql: Sql, records: readonly VectorRecord[]): Promise<void> {
  if (records.length === 0) return;

  const first = await advanceCounter(sql, "last_vector", records.length);
  const rows = records.map(({ unit, model, hash, vector }, index) => ({
    unit_id: unit,
    model,
    sequence: first + index,
    hash,
    dimension: vector.values.length,
    scale: vector.scale,
    embedding: sql.dialect.vector.encode(vector.values),
  }));
  await sql.insert("vectors", rows, "do nothing");
}

/** Saves vectors, except for units that have changed since their text was read. */
export async function saveVectors(sql: Sql, records: readonly VectorRecord[]): Promise<void> {
  const live = await sql.all<{ id: number; hash: string }>(
    "select id, hash from units where id in ?",
    records.map((record) => record.unit),
  );
  const hashes = new Map(live.map((unit) => [unit.id, unit.hash]));
  await insertVectors(
    sql,
    records.filter((record) => hashes.get(record.unit) === record.hash),
  );
}

export async function countPending(sql: Sql, model: string, sources: readonly string[]): Promise<number> {
  const [row] = await sql.all<{ count: number }>(
    `select count(*) as count ${PENDING} and source_id in ?`,
    model,
    0,
    sources,
  );
  return row!.count;
}

/** The next units with no vector of this model. */
export function nextPending(
  sql: Sql,
  model: string,
  sources: readonly string[],
  after: number,
  count: number,
): Promise<PendingUnit[]> {
  // Appending an empty string makes SQLite scan units in order of id, instead of sorting a source's units for each
  // batch.
  return readPending(
    sql,
    "source_id || '' in ? and units.id > ? order by units.id limit ?",
    model,
    after,
    sources,
    after,
    count,
  );
}

export function pendingAmong(sql: Sql, model: string, units: readonly number[]): Promise<PendingUnit[]> {
  return readPending(sql, "units.id in ?", model, 0, units);
}

async function readPending(sql: Sql, condition: string, ...parameters: Parameter[]): Promise<PendingUnit[]> {
  type PendingRow = Omit<PendingUnit, "headings"> & { headings: string };
  const rows = await sql.all<PendingRow>(
    `select units.id, units.hash, title, headings, text ${PENDING} and ${condition}`,
    ...parameters,
  );
  return rows.map((row) => ({ ...row, headings: JSON.parse(row.headings) }));
}

/** The dimension of this model's vectors, if the store has any. */
export async function dimensionOf(sql: Sql, model: string): Promise<number | undefined> {
  const [row] = await sql.all<{ dimension: number }>(
    "select dimension from vectors where model = ? order by sequence limit 1",
    model,
  );
  return row?.dimension;
}

export async function hasOtherModels(sql: Sql, model: string): Promise<boolean> {
  const [row] = await sql.all<{ low: string | null; high: string | null }>(
    "select (select min(model) from vectors) as low, (select max(model) from vectors) as high",
  );
  return [row?.low, row?.high].some((other) => other && other !== model);
}

/** Deletes other models' vectors from the units that have a vector of this model. */
export async function dropReplacedVectors(sql: Sql, model: string): Promise<void> {
  await sql.run(
    "delete from vectors where model <> ? and unit_id in (select unit_id from vectors where model = ?)",
    model,
    model,
  );
}
