import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { ClewError, codeOf } from "../../domain/errors.ts";
import { type Database, type Sql, WRITE_LOCK_WAIT_MS, type WriteOptions } from "../database.ts";
import { SqliteConnection } from "./sqlite-connection.ts";
import { explainSqliteError } from "./sqlite-errors.ts";

export const SQLITE_FILE = "clew.sqlite";

/** A reader is only ever kept waiting while another process recovers the log after a kill. */
const READ_WAIT_MS = 30_000;
const SCRUB_WAIT_MS = 5000;
const MOST_READERS = 8;

/** One file in write-ahead mode. Each transaction has a connection of its own, since they interleave. */
export class SqliteDatabase implements Database {
  readonly engine = "sqlite";
  readonly location: string;
  readonly #idleReaders: SqliteConnection[] = [];
  readonly #waitingReads: (() => void)[] = [];
  #reads = 0;
  #writer: SqliteConnection | undefined;
  #writes: Promise<unknown> = Promise.resolve();

  constructor(folder: string) {
    this.location = folder;
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    } catch (error) {
      const cause = codeOf(error) === "EEXIST" ? "it is a file" : codeOf(error);
      const fix = "Give --store a folder that you may write to.";
      throw new ClewError("store-unavailable", `A store cannot be kept at ${folder} (${cause}).`, fix, {
        cause: error,
      });
    }
  }

  async read<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    while (this.#reads >= MOST_READERS) await new Promise<void>((resolve) => this.#waitingReads.push(resolve));
    this.#reads++;

    let connection: SqliteConnection | undefined;
    try {
      connection = this.#idleReaders.pop() ?? new SqliteConnection(join(this.location, SQLITE_FILE), READ_WAIT_MS);
      connection.native.exec("begin");
      return await work(connection);
    } catch (error) {
      throw explainSqliteError(error, this.location);
    } finally {
      if (connection?.native.inTransaction) connection.native.exec("rollback");
      if (connection) this.#idleReaders.push(connection);
      this.#reads--;
      this.#waitingReads.shift()?.();
    }
  }

  write<Result>(work: (sql: Sql) => Promise<Result>, options: WriteOptions = {}): Promise<Result> {
    return this.#inTurn(async (writer) => {
      // Immediate, because a transaction that reads first fails outright if another process has written since.
      await whenFree(() => writer.native.exec("begin immediate"), options.signal);
      try {
        writer.giveWay = options.giveWay;
        const result = await work(writer);
        writer.native.exec("commit");
        return result;
      } finally {
        if (writer.native.inTransaction) writer.native.exec("rollback");
      }
    });
  }

  async initialise(): Promise<void> {
    await this.#inTurn((writer) => whenFree(() => writer.native.pragma("journal_mode = wal")));
  }

  /** Deleted rows are zeroed as they go, so only the log has old copies of them. It can be emptied once no reader needs it. */
  scrub(): Promise<boolean> {
    return this.#inTurn(async ({ native }) => {
      const isEmptied = () => (native.pragma("wal_checkpoint(truncate)") as { busy: number }[])[0]!.busy === 0;
      for (const deadline = Date.now() + SCRUB_WAIT_MS; !isEmptied(); await setTimeout(20))
        if (Date.now() > deadline) return false;
      return true;
    });
  }

  async close(): Promise<void> {
    await this.#writes;
    for (const connection of [...this.#idleReaders.splice(0), this.#writer]) connection?.native.close();
    this.#writer = undefined;
  }

  #inTurn<Result>(work: (writer: SqliteConnection) => Promise<Result>): Promise<Result> {
    const result = this.#writes
      .then(async () => {
        if (!this.#writer) {
          const writer = new SqliteConnection(join(this.location, SQLITE_FILE), 0);
          await whenFree(() =>
            writer.native.exec(
              "pragma synchronous = full; pragma secure_delete = on; pragma journal_size_limit = 33554432",
            ),
          );
          this.#writer = writer;
        }
        return work(this.#writer);
      })
      .catch((error: unknown) => {
        throw explainSqliteError(error, this.location);
      });

    this.#writes = result.catch(() => undefined);
    return result;
  }
}

/** SQLite's own wait for a lock would block the thread, and with it every question in this process. */
async function whenFree(attempt: () => unknown, signal?: AbortSignal): Promise<void> {
  for (const deadline = Date.now() + WRITE_LOCK_WAIT_MS; ; await setTimeout(5)) {
    signal?.throwIfAborted();
    try {
      attempt();
      return;
    } catch (error) {
      if (!codeOf(error)?.startsWith("SQLITE_BUSY") || Date.now() > deadline) throw error;
    }
  }
}
