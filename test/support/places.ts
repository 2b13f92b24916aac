import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import pg from "pg";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

export async function onServer(address, statement) {
  const client = new pg.Client(address);
  await client.connect();
  try {
    return (await client.query(statement)).rows;
  } finally {
    await client.end();
  }
}

/** Temporary folders and stores, all removed by `clear`. */
export class Places {
  #cleanups = [];

  later(cleanup) {
    this.#cleanups.push(cleanup);
  }

  folder(files = {}) {
    const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "clew-test-")));
    this.later(() => rmSync(folder, { recursive: true, force: true }));
    return writeFiles(folder, files);
  }

  /** A schema of its own on a server, or with none, a folder. */
  store(server) {
    if (!server) return this.folder();

    const schema = `test_${randomBytes(6).toString("hex")}`;
    this.later(() => onServer(server, `drop schema if exists ${schema} cascade`));
    return `${server}?schema=${schema}`;
  }

  async clear() {
    for (const cleanup of this.#cleanups.splice(0).reverse()) await cleanup();
  }
}
