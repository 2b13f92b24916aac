import { createReadStream } from "node:fs";
import type { Item, Read, ReadOptions } from "../../core/model/source.ts";
import { asciiCompatible } from "../../core/text/decode.ts";
import { parseXml, textIn } from "../archive/xml.ts";
import { labelOf } from "../fields.ts";
import { readContent } from "../file-formats.ts";
import { MAX_CONTAINER_BYTES } from "../limits.ts";
import { empty, problem, tooLarge } from "../problems.ts";

/** ENML has no element of this name, and a note's words are escaped, so these tags can be found without parsing. */
const NOTE_TAG = /<\/?note\s{0,8}>/g;
const MAX_TAG_LENGTH = 15;

/** A `<note>` element, held as Latin-1 so that a character is a byte. An oversized one is truncated. */
interface RawNote {
  xml: string;
  size: number;
  isClosed: boolean;
}

/** Streams the notes of an Evernote export of any size. A note's key is the file's and then its title. */
export async function* readEnex(
  item: Item,
  path: string,
  options: ReadOptions,
  onBytes: (read: number) => void,
): AsyncIterable<Read> {
  const counts = new Map<string, number>();

  for await (const { xml, size, isClosed } of notesIn(path, onBytes)) {
    const name = uniqueName(titleIn(xml), counts);
    const [key, uri] = [`${item.key}/${name}`, `${item.uri}#${encodeURIComponent(name)}`];

    if (size > MAX_CONTAINER_BYTES) yield tooLarge(uri, size, MAX_CONTAINER_BYTES);
    else if (!isClosed) yield problem(uri, "damaged", "The export is cut off in this note. Export it again.");
    else
      yield* readContent(
        "evernote",
        { key, uri, bytes: Buffer.from(xml, "latin1") },
        { ...options, onShare: undefined },
      );
  }

  if (counts.size === 0)
    yield item.size === 0
      ? empty(item.uri)
      : problem(item.uri, "damaged", "It holds no Evernote note. Export it again.");
}

function titleIn(xml: string): string {
  const element = /<title>(?:<!\[CDATA\[[\s\S]{0,2000}?\]\]>|[^<]{0,2000})<\/title>/.exec(xml)?.[0];
  return (element && labelOf(textIn(parseXml(Buffer.from(element, "latin1"))))?.replaceAll("/", "-")) || "Untitled";
}

/** Numbers the second and later notes that have one title. `counts` has how often each name has been wanted. */
function uniqueName(title: string, counts: Map<string, number>): string {
  const count = (counts.get(title) ?? 0) + 1;
  counts.set(title, count);
  return count === 1 ? title : uniqueName(`${title} (${count})`, counts);
}

async function* notesIn(path: string, onBytes: (read: number) => void): AsyncIterable<RawNote> {
  let open: RawNote | undefined;
  let [rest, read] = ["", 0];
  let convert: ((bytes: Buffer) => Buffer) | undefined;

  const add = (text: string) => {
    if (!open) return;
    open.size += text.length;
    if (open.size <= MAX_CONTAINER_BYTES) open.xml += text;
  };

  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) {
    convert ??= asciiCompatible(chunk);
    const text = rest + convert(chunk).toString("latin1");
    let from = 0;

    for (const { 0: tag, index } of text.matchAll(NOTE_TAG)) {
      const isClosing = tag.startsWith("</");
      add(text.slice(from, index) + (isClosing ? tag : ""));
      if (open) yield { ...open, isClosed: isClosing };

      open = isClosing ? undefined : { xml: tag, size: tag.length, isClosed: false };
      from = index + tag.length;
    }

    // A tag may be split between two chunks.
    const kept = Math.max(from, text.length - MAX_TAG_LENGTH);
    add(text.slice(from, kept));
    rest = text.slice(kept);
    read += chunk.length;
    onBytes(read);
  }

  if (open) yield open;
}
