import type { Envelope } from "../model/mail.ts";
import { contentHash, quickHash } from "./hash.ts";

/**
 * A fingerprint of a message, by which a quote of it is recognised without reading either text. Only letters and
 * numbers count, so rewrapping and markup change nothing.
 */
export interface Wording extends Envelope {
  /** The hash of the whole body, and the number of characters that went into it. */
  whole: string;
  length: number;
  /** The hashes of the sentences and of the lines, with spaces between them. A trimmed quote keeps one or the other. */
  sentences: string;
  lines: string;
}

/** A message with more sentences or lines is matched only as a whole. */
const MAX_PIECES = 1000;

/** What mail programs add when they turn HTML into text: the targets of links, and the names of pictures. */
const ADDED = /<(?:https?|mailto|tel):[^<>]{0,2000}>|\[(?:cid|image):[^[\]]{0,200}\]/g;

/** `text` is a message's stored text, whose header ends at the first blank line. */
export function wordingOf(envelope: Envelope, text: string): Wording {
  const start = text.indexOf("\n\n");
  const body = start < 0 ? "" : text.slice(start).replace(ADDED, "");
  const letters = lettersOf(body);

  return {
    ...envelope,
    id: envelope.id && quickHash(envelope.id).toString(36),
    topic: lettersOf(envelope.topic),
    name: envelope.name
      ?.split(/[\s,]+/)
      .map(lettersOf)
      .sort()
      .join(""),
    whole: contentHash(letters).slice(0, 16),
    length: letters.length,
    sentences: hashesOf(body.split(/(?<=[.!?])\s|(?<=[。！？])|\n\n/)),
    lines: hashesOf(body.split("\n")),
  };
}

/** A point or a comma inside a number is kept, since 1.50 is not 150. */
const lettersOf = (text: string): string =>
  text
    .normalize("NFC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}.,]+|(?<!\d)[.,]|[.,](?!\d)/gu, "");

function hashesOf(pieces: readonly string[]): string {
  if (pieces.length > MAX_PIECES) return "";
  return [...new Set(pieces.map(lettersOf))].flatMap((piece) => (piece ? quickHash(piece).toString(36) : [])).join(" ");
}
