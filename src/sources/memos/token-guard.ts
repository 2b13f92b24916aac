import { existsSync, readdirSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { ClewError } from "../../domain/errors.ts";
import { contentHash } from "../../text/hash.ts";
import type { MemosSettings } from "./memos-type.ts";

/** An empty folder for each server that has accepted the token, within one that is named by the token's hash. */
const marksOf = ({ token, tokensFolder }: MemosSettings): string => join(tokensFolder, contentHash(token));
const markOf = (server: string, settings: MemosSettings): string => join(marksOf(settings), contentHash(server));

/**
 * The token, if it may be sent to this server. A store may name several, or have come from someone else, so a token goes
 * only to CLEW_MEMOS_URL or, without that, to the server that has accepted it before, if any has.
 */
export function tokenFor(server: string, settings: MemosSettings): string {
  const { token, url } = settings;
  if (!token)
    throw new ClewError(
      "source-missing",
      `There is no token for ${server}.`,
      "Make an access token in the settings of Memos, and put it in CLEW_MEMOS_TOKEN.",
    );

  if (url ? url === server : existsSync(markOf(server, settings)) || !isKnown(settings)) return token;
  throw new ClewError(
    "source-missing",
    `CLEW_MEMOS_TOKEN is for another server, so it was not sent to ${server}.`,
    "Give this server's own token, or if this is it, put the address in CLEW_MEMOS_URL.",
  );
}

/** A home folder that cannot be written to costs the guard, and not the sync. */
export async function noteAccepted(server: string, settings: MemosSettings): Promise<void> {
  await mkdir(markOf(server, settings), { recursive: true, mode: 0o700 }).catch(() => undefined);
}

const isKnown = (settings: MemosSettings): boolean =>
  existsSync(marksOf(settings)) && readdirSync(marksOf(settings)).length > 0;
