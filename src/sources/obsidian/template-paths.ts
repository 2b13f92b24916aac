import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The files under `.obsidian/` that name a template or a folder of them, each with the setting that does. */
const SETTINGS = [
  ["templates.json", "folder"],
  ["daily-notes.json", "template"],
  ["zk-prefixer.json", "template"],
  ["plugins/templater-obsidian/data.json", "templates_folder"],
] as const;

/** A vault's templates and folders of templates, as paths from the vault with no `.md`. */
export function templatePathsOf(vault: string): string[] {
  return SETTINGS.flatMap(([file, name]) => {
    const path = readSetting(join(vault, ".obsidian", file), name);
    return (typeof path === "string" && path.trim().replace(/^\/|\/$|\.md$/g, "")) || [];
  });
}

/** A file that is missing or broken names no template, as in Obsidian. */
function readSetting(file: string, name: string): unknown {
  try {
    return JSON.parse(readFileSync(file, "utf8").replace(/^\ufeff/, ""))[name];
  } catch {
    return undefined;
  }
}
