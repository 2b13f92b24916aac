import { posix } from "node:path";
import type { Read, ReadOptions } from "../../core/model/source.ts";
import { bytesHash } from "../../core/text/hash.ts";
import { addressesOf } from "../../core/text/names/addresses.ts";
import { escapeHiding } from "../content/escape-marks.ts";
import { type FileContent, fileEntity } from "../format.ts";
import { empty } from "../problems.ts";
import { TextBuilder } from "../text-builder.ts";
import { IMAGE_TYPES } from "./image-types.ts";

/** Reads an image as a document that is found by its file name. A later stage adds its caption and OCR text. */
export async function* readImage({ key, uri, bytes }: FileContent, { transcribe }: ReadOptions): AsyncIterable<Read> {
  if (bytes.length === 0) return yield empty(uri);

  const image = { bytes, type: IMAGE_TYPES[posix.extname(key).slice(1).toLowerCase()] ?? "image/png" };
  const transcript = await transcribe?.({
    hash: bytesHash(bytes),
    load: async () => image,
  });
  const derived = (["caption", "ocr"] as const).filter((method) => transcript?.[method]);

  const [builder, title] = [new TextBuilder(), posix.basename(key)];
  builder.fields({ image: title });
  for (const method of derived) builder.paragraphs(escapeHiding(transcript![method]!));

  yield {
    key,
    uri,
    kind: "image",
    title,
    ...builder,
    line: 0,
    addresses: addressesOf(key, []),
    entities: [fileEntity(key, builder.text, builder.blocks)],
    // Captions and OCR text are guesses, so no facts are extracted from them.
    verbatim: [{ start: 0, end: builder.text.length }],
    media: { modality: "image", uri, pending: transcript === undefined },
    derived: derived.length > 0 ? derived : undefined,
    skipsEmbedding: derived.length === 0,
  };
}
