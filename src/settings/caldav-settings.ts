import type { CaldavSettings } from "../sources/caldav/caldav-type.ts";

export function caldavFrom(_env: NodeJS.ProcessEnv): CaldavSettings {
  return {};
}
