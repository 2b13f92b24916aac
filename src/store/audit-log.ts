import { randomUUID } from "node:crypto";
import { messageOf } from "../domain/errors.ts";
import type { Notice } from "../domain/progress.ts";
import { storable } from "../text/decode.ts";
import type { Sql } from "./database.ts";
import type { Store } from "./store.ts";

export interface AuditEntry {
  /** An ISO time. */
  at: string;
  /** Null is the owner. */
  caller: string | null;
  operation: "search" | "ask" | "context" | "correlate" | "show" | "graph" | "code" | "links";
  question: string;
  outcome: string;
  /** The documents that were cited or shown. */
  documents: { id: string; uri: string }[];
}

export interface AuditFilter {
  caller?: string;
  from?: number;
  to?: number;
  limit: number;
}

const DAY_MS = 86_400_000;
const WRITE_AFTER_MS = 250;
const MOST_WAITING = 10_000;

/**
 * Who asked what. Entries are written together a moment later, so a question never waits for the write lock while
 * another process indexes. A kill within that moment loses them.
 */
export class AuditLog {
  readonly #store: Store;
  readonly #onNotice: ((notice: Notice) => void) | undefined;
  #waiting: AuditEntry[] = [];
  #timer: NodeJS.Timeout | undefined;
  #writing: Promise<void> = Promise.resolve();
  #count = 0;

  constructor(store: Store, onNotice?: (notice: Notice) => void) {
    this.#store = store;
    this.#onNotice = onNotice;
  }

  record(entry: Omit<AuditEntry, "at">): void {
    const documents = [...new Map(entry.documents.map(({ id, uri }) => [id, { id, uri }])).values()];
    this.#waiting.push({ ...entry, question: storable(entry.question), documents, at: new Date().toISOString() });
    this.#timer ??= setTimeout(() => this.flush(), WRITE_AFTER_MS);
  }

  /** Never rejects: an answer that was given stands, and what could not be written is tried again with the next. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;

    this.#writing = this.#writing.then(async () => {
      const entries = this.#waiting.splice(0);
      if (entries.length === 0) return;

      await this.#store
        .write((sql) => this.#write(sql, entries))
        .catch((error: unknown) => {
          this.#waiting = [...entries, ...this.#waiting].slice(-MOST_WAITING);
          this.#onNotice?.({
            code: "audit-unwritten",
            message: `The audit log could not be written. ${messageOf(error)}`,
          });
        });
    });
    return this.#writing;
  }

  /** Newest first. */
  async read({ caller, from = 0, to = Number.MAX_SAFE_INTEGER, limit }: AuditFilter): Promise<AuditEntry[]> {
    await this.flush();

    type Row = Omit<AuditEntry, "at" | "documents"> & { at: number; documents: string };
    const rows = await this.#store.read(async (sql) =>
      sql.all<Row>(
        `select at, caller, operation, question, outcome, documents from audit
         where at >= ? and at <= ? ${caller === undefined ? "" : "and caller = ?"}
         order by at desc, id desc limit ?`,
        Math.max(from, Date.now() - (await retentionDays(sql)) * DAY_MS),
        to,
        ...(caller === undefined ? [] : [caller]),
        limit,
      ),
    );
    return rows.map((row) => ({ ...row, at: new Date(row.at).toISOString(), documents: JSON.parse(row.documents) }));
  }

  async retention(days?: number): Promise<number> {
    if (days === undefined) return this.#store.read(retentionDays);

    await this.#store.write(async (sql) => {
      await sql.run("update state set audit_days = ?", days);
      await this.#write(sql, []);
    });
    return days;
  }

  async #write(sql: Sql, entries: readonly AuditEntry[]): Promise<void> {
    const days = await retentionDays(sql);
    const rows = entries.map((entry) => ({
      ...entry,
      // The count keeps the entries of one millisecond in order.
      id: `${(this.#count++).toString(36).padStart(6, "0")}-${randomUUID()}`,
      at: Date.parse(entry.at),
      documents: JSON.stringify(entry.documents),
    }));

    if (days > 0) await sql.insert("audit", rows);
    await sql.run("delete from audit where at <= ?", Date.now() - days * DAY_MS);
  }
}

async function retentionDays(sql: Sql): Promise<number> {
  const [row] = await sql.all<{ days: number }>("select audit_days as days from state");
  return row!.days;
}
