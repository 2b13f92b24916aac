import { createReadStream } from "node:fs";
import type { Item, Read, ReadOptions } from "../../core/model/source.ts";
import { contentHash } from "../../core/text/hash.ts";
import { readContent } from "../file-formats.ts";
import { MAX_CONTAINER_BYTES } from "../limits.ts";
import { empty, problem, tooLarge } from "../problems.ts";
import { whyHeadersLeftOut } from "./discarded-headers.ts";

/** The line that starts a message. It needs a date and time, since some programs do not escape "From " in a body. */
const SEPARATOR =
  /^(?:\xef\xbb\xbf)?From (?:\S+ (?=.{0,80}\b\d{4}\b).{0,80}\b[A-Z][a-z]{2}\b.{0,12}\d:\d\d.{0,40}|- ?)\r?$/;

/**
 * Streams the messages of a mailbox of any size. A message's key is its Message-ID, which stays when others are
 * deleted.
 */
export async function* readMbox(
  item: Item,
  path: string,
  options: ReadOptions,
  onBytes: (read: number) => void,
): AsyncIterable<Read> {
  const seen = new Set<string>();
  let isEmpty = true;

  for await (const { text, size } of messagesIn(path, onBytes)) {
    isEmpty = false;
    const head = text.slice(0, Math.max(0, text.search(/\r?\n\r?\n/)) || undefined);
    const key =
      /^message-id:(?:\r?\n(?=[ \t]))?[ \t]*<?([!-;=?-~]{1,250})/im.exec(head)?.[1] ??
      contentHash(text.trimEnd()).slice(0, 16);
    const uri = `${item.uri}#${encodeURIComponent(key)}`;

    // A message that Thunderbird has deleted may come before a live copy, so it does not count as seen.
    const unwanted = whyHeadersLeftOut(head);
    if (unwanted) {
      yield { skipped: unwanted, uri };
      continue;
    }

    if (seen.has(key)) yield { skipped: "a second copy of a message", uri };
    else if (size > MAX_CONTAINER_BYTES) yield tooLarge(uri, size, MAX_CONTAINER_BYTES);
    else
      yield* readContent(
        "message",
        { key, uri, bytes: Buffer.from(text, "latin1") },
        { ...options, onShare: undefined },
      );
    seen.add(key);
  }

  if (isEmpty)
    yield item.size === 0
      ? empty(item.uri)
      : problem(item.uri, "damaged", 'It is not a mailbox: no line starts with "From ". Export it again.');
}

/**
 * Splits a mailbox into raw messages, held as Latin-1 so that a character is a byte. An oversized message is truncated.
 */
async function* messagesIn(
  path: string,
  onBytes: (read: number) => void,
): AsyncIterable<{ text: string; size: number }> {
  let open: { text: string; size: number } | undefined;
  let [rest, read] = ["", 0];

  const add = (line: string) => {
    if (!open) return;
    open.size += line.length + 1;
    if (open.size <= MAX_CONTAINER_BYTES) open.text += `${line.replace(/^>(>*From )/, "$1")}\n`;
  };

  for await (const chunk of createReadStream(path, { encoding: "latin1", highWaterMark: 1 << 20 })) {
    read += chunk.length;
    const lines = (rest + chunk).split(/\n|\r(?=[^\n])/);
    rest = lines.pop()!.slice(0, MAX_CONTAINER_BYTES + 1);

    for (const line of lines) {
      if (!SEPARATOR.test(line)) add(line);
      else {
        if (open) yield open;
        open = { text: "", size: 0 };
      }
    }
    onBytes(read);
  }

  add(rest);
  if (open) yield open;
}
