import { existsSync } from "node:fs";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ClewError } from "../../domain/errors.ts";
import { contentHash } from "../../text/hash.ts";
import type { MemosSettings } from "./memos-type.ts";

const markOf = (token: string): string => `accepted-${contentHash("memos", token)}`;

/**
 * The token, if it may be sent to this server. A store may name several, or have come from someone else, so a token goes
 * only to CLEW_MEMOS_URL or, without that, to the first server that accepted it. `folder` is the source's own.
 */
export async function tokenFor(server: string, { token, url }: MemosSettings, folder: string): Promise<string> {
  if (!token)
    throw new ClewError(
      "source-missing",
      `There is no token for ${server}.`,
      "Make an access token in the settings of Memos, and put it in CLEW_MEMOS_TOKEN.",
    );

  if (url ? url === server : !(await isAnothers(token, folder))) return token;
  throw new ClewError(
    "source-missing",
    `CLEW_MEMOS_TOKEN is for another server, so it was not sent to ${server}.`,
    "Give this server's own token, or if this is it, put the address in CLEW_MEMOS_URL.",
  );
}

export async function noteAccepted(token: string, folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(join(folder, markOf(token)), "");
}

async function isAnothers(token: string, folder: string): Promise<boolean> {
  const [all, mark] = [dirname(folder), markOf(token)];
  if (existsSync(join(folder, mark)) || !existsSync(all)) return false;
  return (await readdir(all)).some((other) => existsSync(join(all, other, mark)));
}
