import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { ClewError } from "../domain/errors.ts";
import { userCacheDir } from "../models/defaults.ts";
import type { CaldavSettings } from "../sources/caldav/caldav-type.ts";
import { contentHash } from "../text/hash.ts";

const LONGEST_TIMEOUT_SECONDS = 3600;

/** From the environment alone: clew.yaml may be shared, or have come with someone else's folder. */
export function caldavFrom(env: NodeJS.ProcessEnv): CaldavSettings {
  const { CLEW_CALDAV_USER: user, CLEW_CALDAV_PASSWORD: password } = env;
  const { CLEW_CALDAV_SERVER: server, CLEW_CALDAV_TIMEOUT: timeout } = env;

  if (server && !(/^https?:\/\//i.test(server) && URL.canParse(server)))
    throw new ClewError("bad-settings", "CLEW_CALDAV_SERVER is no address.", "Write it as https://cloud.example.org.");
  if (timeout && !(Number(timeout) > 0 && Number(timeout) <= LONGEST_TIMEOUT_SECONDS))
    throw new ClewError(
      "bad-settings",
      "CLEW_CALDAV_TIMEOUT is no number of seconds.",
      `Give up to ${LONGEST_TIMEOUT_SECONDS}.`,
    );

  return {
    user: user || undefined,
    password: password || undefined,
    origin: server ? new URL(server).origin : undefined,
    // By the name alone, since a password could be guessed from its hash.
    marks: join(dirname(userCacheDir(env, process.platform, homedir())), "caldav-users", contentHash(user)),
    timeoutSeconds: timeout ? Number(timeout) : undefined,
  };
}
