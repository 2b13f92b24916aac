import type { Read } from "../../core/model/source.ts";
import type { FileContent, FormatOptions } from "../format.ts";
import { convertInProcess } from "../isolation/isolate.ts";
import { readMarkdown } from "../markdown/notes.ts";
import { empty, problem, problemFrom } from "../problems.ts";

/** Reads a ZIP file of TextBundles: a `.textpack` or Bear's backup. Each note is a document, and so is each of its files. */
export async function* readBundles({ key, uri, bytes }: FileContent, options: FormatOptions): AsyncIterable<Read> {
  if (bytes.length === 0) return yield empty(uri);

  const bundles = await convertInProcess("bundles", bytes, options);
  if (bundles.length === 0) return yield problem(uri, "damaged", "It holds no TextBundle. Export it again.");

  const contentOf = (path: string, held: Uint8Array): FileContent => ({
    key: `${key}/${path}`,
    uri: `${uri}#${encodeURIComponent(path)}`,
    bytes: Buffer.from(held),
  });

  for (const { path, text, info, assets } of bundles) {
    const note = { ...contentOf(path, text), bundleInfo: info ?? "" };
    let isSkipped = false;

    for await (const found of readBundledNote(note)) {
      isSkipped ||= "skipped" in found;
      yield found;
    }
    for (const [name, held] of isSkipped ? [] : assets)
      for await (const found of options.readInner(contentOf(name, held)))
        yield "text" in found ? { ...found, line: 0 } : found;
  }
}

/** A note that cannot be read fails alone. */
async function* readBundledNote(note: FileContent): AsyncIterable<Read> {
  try {
    for await (const found of readMarkdown(note)) yield "text" in found ? { ...found, line: 0 } : found;
  } catch (error) {
    yield problemFrom(error, note.uri);
  }
}
