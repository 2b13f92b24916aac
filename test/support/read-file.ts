import { readFileSync } from "node:fs";
import { formatOf, readContent } from "../../src/formats/file-formats.ts";

/** A file in test/formats/files. */
export const sampleOf = (name) => readFileSync(new URL(`../formats/files/${name}`, import.meta.url));

/** The document or the problem that a file is read as. */
export async function readAs(key, data = sampleOf(key)) {
  for await (const read of readContent(formatOf(key), { key, uri: `file:///${key}`, bytes: Buffer.from(data) }, {}))
    return read;
}

/** The lines of each slide, chapter or cell. */
export async function pagesOf(key, data) {
  const { text, failure } = await readAs(key, data);
  if (failure) throw new Error(failure.message);
  return text.split("\f").map((page) => page.split("\n").filter(Boolean));
}
