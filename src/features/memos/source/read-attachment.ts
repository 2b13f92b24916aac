import type { Item, Read, ReadOptions } from "../../../core/model/source.ts";
import { FetchFailure } from "../../../core/runtime/http/failure.ts";
import { FORMATS, formatOf, readContent, type WholeFormat } from "../../../formats/file-formats.ts";
import { fileEntity } from "../../../formats/format.ts";
import { IMAGE_TYPES } from "../../../formats/images/image-types.ts";
import { problem, tooLarge } from "../../../formats/problems.ts";
import { isSecretFile } from "../../../formats/secrets.ts";
import type { Attachment, Memo } from "./memo.ts";
import type { MemosClient } from "./memos-client.ts";
import { narrowReaders } from "./readers.ts";

interface Attached {
  memo: Memo;
  attachment: Attachment;
  readers: string[] | undefined;
}

const READ_FORMATS: readonly string[] = [
  "image",
  "pdf",
  "word",
  "odt",
  "powerPoint",
  "odp",
  "epub",
  "notebook",
  "markdown",
  "text",
  "org",
  "html",
  "workbook",
  "delimited",
];
const ELSEWHERE = "attachments that are kept elsewhere";

/** A pasted picture may have no extension. */
function fileNameOf({ filename, type }: Attachment): string {
  const [extension] = Object.entries(IMAGE_TYPES).find(([, each]) => each === type) ?? [];
  return formatOf(filename) || !extension ? filename : `${filename}.${extension}`;
}

export function whyNotRead(attachment: Attachment): string | undefined {
  if (attachment.isLink) return ELSEWHERE;
  if (isSecretFile(attachment.filename)) return "attachments that may hold secrets";
  return READ_FORMATS.includes(formatOf(fileNameOf(attachment)) ?? "") ? undefined : "attachments of other formats";
}

export async function* readAttachment(
  { memo, attachment, readers }: Attached,
  { uri, link }: Pick<Item, "uri"> & { link: string },
  client: MemosClient,
  options: ReadOptions,
): AsyncIterable<Read> {
  const key = `${memo.name}/${fileNameOf(attachment)}`;
  const format = formatOf(key) as WholeFormat;
  const [limit] = FORMATS[format];
  if (attachment.size > limit) return yield tooLarge(uri, attachment.size, limit);

  let bytes: Buffer;
  try {
    bytes = await client.file(attachment);
  } catch (error) {
    if (!(error instanceof FetchFailure)) throw error;
    if (error.code === "refused") return yield { skipped: ELSEWHERE, uri };
    const message = `It was not fetched: the server ${error.message}. The next sync tries again.`;
    return yield { ...problem(uri, error.code, message), passing: true };
  }

  for await (const found of readContent(format, { key, uri, bytes }, options)) {
    if (!("text" in found)) {
      yield found;
      continue;
    }

    // An attached note is a file: its checkboxes are not the user's tasks.
    const asFile = found.noteName !== undefined && {
      noteName: undefined,
      tasks: undefined,
      links: undefined,
      entities: [fileEntity(key, found.text, found.blocks ?? [])],
    };
    yield { ...found, ...asFile, link, date: memo.createdAt, readers: narrowReaders(readers, found.readers) };
  }
}
