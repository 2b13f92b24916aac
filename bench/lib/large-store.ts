import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jsonl } from "../../test/support/places.ts";
import { publicSet, readLines } from "./data-sets.ts";
import { CACHE } from "./paths.ts";
import { MODELS } from "./stores.ts";
import { Clew } from "./timing.ts";

const UNITS = 100_000;
const FOLDER = join(CACHE, "large");
const [STORE, BACKUP] = [join(FOLDER, "store"), join(FOLDER, "backup.gz")];

/** 100,000 units in copies of the Wikipedia corpora, each a source, with one row in ten readable by alice. It is built once. */
export async function largeStore(data: string): Promise<{ store: string; backup: string; sources: string[] }> {
  if (!existsSync(BACKUP)) await build(data);
  const sources = readdirSync(FOLDER).flatMap((name) => (name.endsWith(".jsonl") ? join(FOLDER, name) : []));
  return { store: STORE, backup: BACKUP, sources };
}

async function build(data: string): Promise<void> {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER, { recursive: true });
  const clew = await Clew.open({ store: STORE, embedder: MODELS.embedder, cache: false });
  const names = ["hotpotqa", "2wikimultihopqa", "musique"];

  for (let copy = 0; (await clew.status()).units < UNITS; copy++) {
    const rows = readLines<object>(publicSet(data, names[copy % names.length]!).source);
    const file = join(FOLDER, `${copy}.jsonl`);
    writeFileSync(
      file,
      jsonl(rows.map((row, index) => ({ ...row, readers: (index + copy) % 10 === 0 ? "alice" : "bob" }))),
    );
    await clew.add(file);
  }

  await clew.backup(BACKUP);
  await clew.close();
}
