/**
 * Finds the conversations in ChatGPT's export without loading it. The export may be gigabytes of pictures around a few
 * JSON files, so only its index and those files are read. An export from the privacy portal has one more level:
 *
 *     export.zip
 *       User Online Activity/Conversations_…-chatgpt-0001.zip
 *         conversations-000.json, conversations-001.json, pictures
 */
import { createReadStream, createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { compareTexts } from "../../../core/algorithms/groups.ts";
import { ClewError, codeOf } from "../../../core/model/errors.ts";

/** The limit on all the conversation files together, and on the inner archives that have to be copied out. */
const MAX_TOTAL_BYTES = 1_000_000_000;
const MAX_INNER_ARCHIVE_BYTES = 20_000_000_000;
/** An archive is compressed already, so one that shrinks more than this many times again is no export. */
const MAX_INNER_RATIO = 100;
const MAX_ENTRIES = 200_000;

const CONVERSATIONS = /(?:^|\/)conversations(?:[-_]\d+)?\.json$/;
const INNER_ARCHIVE = /(?:^|\/)(?!\._)[^/]{0,200}(?:conversations|chatgpt)[^/]{0,200}\.zip$/i;

/** An archive's place on disk. An inner archive that is stored uncompressed is a range of the outer one. */
interface Extent {
  path: string;
  start: number;
  size: number;
}

interface Member {
  archive: ZipFile;
  entry: Entry;
}

class ExtentReader extends yauzl.RandomAccessReader {
  readonly #extent: Extent;

  constructor(extent: Extent) {
    super();
    this.#extent = extent;
  }

  override _readStreamForRange(start: number, end: number): Readable {
    const { path, start: offset } = this.#extent;
    return createReadStream(path, { start: offset + start, end: offset + end - 1 });
  }
}

/** Yields each conversation file in turn. All their stated sizes are checked before the first is unpacked. */
export async function* conversationFilesIn(path: string, size: number, maxFileBytes: number): AsyncIterable<Buffer> {
  const scratch = await mkdtemp(join(tmpdir(), "clew-export-"));
  try {
    const files = await findConversations({ path, start: 0, size }, scratch);
    const tooLarge = files.find(({ entry }) => entry.uncompressedSize > maxFileBytes);
    if (tooLarge) throw overTheLimit(path, `${tooLarge.entry.fileName}, which is`, `${maxFileBytes / 1e6} MB`);
    if (sizeOf(files) > MAX_TOTAL_BYTES)
      throw overTheLimit(path, "conversations that are", `${MAX_TOTAL_BYTES / 1e9} GB`);

    for (const { archive, entry } of files) yield await buffer(await archive.openReadStreamPromise(entry));
  } catch (error) {
    if (error instanceof ClewError) throw error;
    throw codeOf(error) === "ENOSPC"
      ? new ClewError("source-unsupported", `${tmpdir()} has no room for the archive inside ${path}.`, UNPACK_IT)
      : new ClewError("source-unsupported", `${path} is damaged or cut off.`, "Download it again.");
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

const UNPACK_IT = "Unpack it, and import its conversation files one by one.";

const overTheLimit = (path: string, what: string, limit: string): ClewError =>
  new ClewError("source-unsupported", `${path} holds ${what} over the limit of ${limit}.`, UNPACK_IT);

const sizeOf = (members: readonly Member[]): number =>
  members.reduce((sum, { entry }) => sum + entry.uncompressedSize, 0);

const named = (members: readonly Member[], name: RegExp): Member[] =>
  members.filter(({ entry }) => name.test(entry.fileName));

async function findConversations(outer: Extent, scratch: string): Promise<Member[]> {
  const members = await listArchive(outer, outer.path);
  const files = named(members, CONVERSATIONS);
  if (files.length > 0) return files;

  const inner = named(members, INNER_ARCHIVE);
  const packed = inner.filter(({ entry }) => entry.isCompressed());
  if (sizeOf(packed) > Math.min(MAX_INNER_ARCHIVE_BYTES, Math.max(MAX_TOTAL_BYTES / 10, outer.size * MAX_INNER_RATIO)))
    throw overTheLimit(
      outer.path,
      "archives that unpack to",
      `${MAX_INNER_ARCHIVE_BYTES / 1e9} GB, or ${MAX_INNER_RATIO} times its size`,
    );

  for (const [index, member] of inner.entries()) {
    const extent = await extentOf(member, outer, join(scratch, `${index}.zip`));
    for (const file of named(await listArchive(extent, outer.path), CONVERSATIONS)) files.push(file);
  }
  return files;
}

/** Lists the conversation files and inner archives, in order of name. */
async function listArchive(extent: Extent, given: string): Promise<Member[]> {
  const options = { lazyEntries: true, autoClose: false };
  const archive = await yauzl.fromRandomAccessReaderPromise(new ExtentReader(extent), extent.size, options);
  if (archive.entryCount > MAX_ENTRIES)
    throw overTheLimit(given, "a number of files", MAX_ENTRIES.toLocaleString("en"));

  const members: Member[] = [];
  for await (const entry of archive.eachEntry())
    if (CONVERSATIONS.test(entry.fileName) || INNER_ARCHIVE.test(entry.fileName)) members.push({ archive, entry });
  return members.sort((left, right) => compareTexts(left.entry.fileName, right.entry.fileName));
}

/** An archive's index is at its end, so a compressed inner archive has to be copied to a file before it can be read. */
async function extentOf({ archive, entry }: Member, outer: Extent, copy: string): Promise<Extent> {
  const size = entry.uncompressedSize;
  if (!entry.isCompressed()) {
    const { fileDataStart } = await archive.readLocalFileHeaderPromise(entry, { minimal: true });
    return { path: outer.path, start: fileDataStart, size };
  }

  await pipeline(await archive.openReadStreamPromise(entry), createWriteStream(copy));
  return { path: copy, start: 0, size };
}
