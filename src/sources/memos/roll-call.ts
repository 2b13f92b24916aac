import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isMemoName, type Memo } from "./memo.ts";
import type { MemosClient } from "./memos-client.ts";

/**
 * The listed memos, with any that the listing missed. Memos keeps no record of a deletion, and its pages can shift, so
 * each memo that was there last time is asked for by name before it counts as gone.
 *
 * The file always holds every name that a store may have and that is not known to be gone, wherever a run is stopped.
 */
export async function withMissed(listed: readonly Memo[], client: MemosClient, folder: string): Promise<Memo[]> {
  const path = join(folder, "memos.txt");
  const before = await readFile(path, "utf8").catch(() => "");
  const memos = new Map(listed.map((memo) => [memo.name, memo]));

  const absent = before.split("\n").filter((name) => isMemoName(name) && !memos.has(name));
  for (const name of absent) {
    const memo = await client.memo(name);
    if (memo) memos.set(name, memo);
  }

  const names = [...memos.keys()].sort().join("\n");
  if (names !== before) {
    // What was seen with a token that has just expired is not to be believed.
    if (absent.length > 0) await client.account();

    const partial = `${path}.${randomUUID()}`;
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeFile(partial, names);
    await rename(partial, path);
  }
  return [...memos.values()];
}
