// A TextBundle's note takes its date from the `info.json` beside it, so it is read again when that file changes.
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Item } from "../../core/model/source.ts";
import { bundleInfoOf } from "../../formats/exports/export-names.ts";
import { readSmallFile } from "./small-file.ts";

export function withBundleStamp(item: Item): Item {
  const path = bundleInfoOf(fileURLToPath(item.uri));
  try {
    return path ? { ...item, stamp: `${item.stamp} ${statSync(path).ctimeMs}` } : item;
  } catch {
    return item;
  }
}

/** The text of the `info.json` that belongs to a note, which is "" if it cannot be read. Other files have none. */
export async function readBundleInfo(notePath: string): Promise<string | undefined> {
  const path = bundleInfoOf(notePath);
  return path && readSmallFile(path, 1).catch(() => "");
}
