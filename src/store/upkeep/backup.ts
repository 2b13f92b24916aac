import { createWriteStream, existsSync, realpathSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { ClewError, codeOf } from "../../domain/errors.ts";
import type { CallOptions } from "../../domain/progress.ts";
import type { Sql, Value } from "../database.ts";
import { FORMAT } from "../migrations/migrate.ts";
import { SQLITE_FILE } from "../sqlite/sqlite-database.ts";
import { readState } from "../state.ts";
import type { Store } from "../store.ts";
import { type BackupLine, type BackupSummary, TABLES, VECTOR_COLUMN } from "./backup-format.ts";

/** A document's text may be 10 MB, so those are read a few at a time. */
const pageSizeOf = (table: string): number => (table === "document_texts" ? 32 : 2000);

/** Writes one committed state of the store, while others go on writing. The file appears whole or not at all. */
export async function backUp(
  store: Store,
  file: string,
  options: CallOptions & { overwrite?: boolean },
): Promise<BackupSummary> {
  if (existsSync(file) && !options.overwrite) {
    throw new ClewError("bad-backup", `${file} is already there.`, "Choose another name, or add --overwrite.");
  }

  if (isFileOf(store.database.location, file)) {
    throw new ClewError("bad-backup", `${file} is the store's own file.`, "Choose another name.");
  }

  const partial = `${file}.${process.pid}.partial`;
  const summary = { file, documents: 0, createdAt: new Date().toISOString() };

  try {
    await store.read(async (sql) => {
      await readState(sql);
      summary.documents = await countRows(sql, "documents");
      if (summary.documents === 0 && existsSync(file)) {
        const message = `The store at ${store.database.location} has no documents, so ${file} was not replaced.`;
        throw new ClewError("bad-backup", message, "Check --store, or choose another name.");
      }

      const output = createWriteStream(partial, { mode: 0o600 });
      await pipeline(linesOf(sql, summary, options), createGzip({ level: 3 }), output, { signal: options.signal });
    });

    await flushToDisk(partial, "r+");
    await rename(partial, file);
    // Not every system lets a folder be opened.
    await flushToDisk(dirname(file), "r").catch(() => undefined);
    return summary;
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    options.signal?.throwIfAborted();
    if (error instanceof ClewError || !codeOf(error)?.startsWith("E")) throw error;

    const cause =
      {
        ENOSPC: "its disk is full",
        ENOENT: "its folder is not there",
        EISDIR: "it is a folder",
        EPERM: "it is protected, or another program has it open",
      }[codeOf(error)!] ?? codeOf(error);
    throw new ClewError(
      "bad-backup",
      `${file} cannot be written: ${cause}.`,
      "Name a file in a folder that you may write to, and that has room.",
    );
  }
}

/** The database or its log, by any spelling: through a link such as macOS's `/tmp`, or in another case. */
function isFileOf(folder: string, file: string): boolean {
  if (!basename(file).toLowerCase().startsWith(SQLITE_FILE)) return false;
  try {
    return realpathSync.native(dirname(file)) === realpathSync.native(folder);
  } catch {
    return dirname(file) === folder;
  }
}

async function flushToDisk(path: string, mode: string): Promise<void> {
  const handle = await open(path, mode);
  await handle.sync().finally(() => handle.close());
}

async function* linesOf(sql: Sql, summary: BackupSummary, options: CallOptions): AsyncIterable<string> {
  const line = (value: BackupLine) => `${JSON.stringify(value)}\n`;
  let [rows, total] = [0, 0];
  for (const table of Object.keys(TABLES)) total += await countRows(sql, table);

  yield line({ clewBackup: 1, format: FORMAT, createdAt: summary.createdAt });

  for (const table of Object.keys(TABLES)) {
    let columns: string[] | undefined;

    for await (const page of pagesOf(sql, table)) {
      if (!columns) {
        columns = Object.keys(page[0]!);
        yield line({ table, columns });
      }

      yield page
        .map((row) => line(Object.entries(row).map(([column, value]) => portable(sql, column, value))))
        .join("");
      rows += page.length;
      options.onProgress?.({ stage: "copy", subject: summary.file, done: rows, total });
    }
  }

  yield line({ rows });
}

async function* pagesOf(sql: Sql, table: string): AsyncIterable<Record<string, Value>[]> {
  const keys = TABLES[table]!;
  const columns =
    table === "vectors"
      ? `unit_id, model, sequence, hash, dimension, scale, ${sql.dialect.vector.select} as ${VECTOR_COLUMN}`
      : "*";
  const order = keys.length > 0 ? `order by ${keys} limit ${pageSizeOf(table)}` : "";

  for (let after: Value[] = []; ; ) {
    const where = after.length > 0 ? `where (${keys}) > (${keys.map(() => "?")})` : "";
    const page = await sql.all<Record<string, Value>>(`select ${columns} from ${table} ${where} ${order}`, ...after);
    if (page.length > 0) yield page;
    if (page.length === 0 || keys.length === 0) return;
    after = keys.map((key) => page.at(-1)![key]!);
  }
}

function portable(sql: Sql, column: string, value: Value): string | number | null {
  if (!(value instanceof Uint8Array)) return value;

  const bytes = column === VECTOR_COLUMN ? sql.dialect.vector.decode(value) : value;
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");
}

export async function countRows(sql: Sql, table: string): Promise<number> {
  const [row] = await sql.all<{ count: number }>(`select count(*) as count from ${table}`);
  return row!.count;
}
