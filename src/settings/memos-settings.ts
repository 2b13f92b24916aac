import type { MemosSettings } from "../sources/memos/memos-type.ts";
import type { SettingsFile } from "./settings-file.ts";

export function memosFrom(_env: NodeJS.ProcessEnv, _inFile: SettingsFile["memos"]): MemosSettings {
  return {};
}
