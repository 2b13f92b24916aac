// What the examples share: some notes, and a store that is gone when the program ends.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const NOTES = fileURLToPath(new URL("../demo/notes", import.meta.url));

export function temporaryStore() {
  const folder = mkdtempSync(join(tmpdir(), "clew-example-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
