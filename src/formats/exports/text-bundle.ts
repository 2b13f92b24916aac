// A TextBundle is a folder with a note in `text.md`, its settings in `info.json` and its files in `assets/`.
// Bear exports a note as one, and has a few conventions of its own.
import type { Link } from "../../core/model/document.ts";
import type { Read, SourceDocument } from "../../core/model/source.ts";
import { parseDate } from "../../core/text/dates.ts";
import { jsonOf } from "../../core/text/json.ts";
import { addressOf, anchorOf } from "../../core/text/names/addresses.ts";
import { writtenDay } from "../../core/text/stated-day.ts";

interface BearInfo {
  creationDate?: unknown;
  trashed?: unknown;
}

/** A tag of several words is closed by a second `#`. */
const LONG_TAG = /^#[^\s#][^#\r\n]{0,80}[^\s#](?=#(?![\p{L}\p{N}]))/u;

/** Completes a bundle's note from the text of its `info.json`. A note in Bear's trash is skipped. */
export function asBundledNote(note: SourceDocument, info: string | undefined): Read {
  const bear = (jsonOf(info ?? "") as Record<string, BearInfo | null> | undefined)?.["net.shinyfrog.bear"];
  if (bear?.trashed) return { skipped: "in Bear's trash", uri: note.uri };

  const created = typeof bear?.creationDate === "string" && note.date === undefined ? bear.creationDate : undefined;
  return {
    ...note,
    ...(created && { date: parseDate(created), day: writtenDay(created) }),
    // Bear links by title, and a file's name cannot hold every title.
    addresses: [...new Set([...(note.addresses ?? []), addressOf(note.title)])],
    links: note.links?.map((link) => asBearLink(link, note.text)),
  };
}

function asBearLink(link: Link, text: string): Link {
  const written = text.slice(link.start, link.start + 100);
  const tag = LONG_TAG.exec(written)?.[0];
  if (tag) return { start: link.start, end: link.start + tag.length, address: addressOf(tag.slice(1)) };

  if (!written.startsWith("[[") || !link.address.includes("/")) return link;

  // `[[Note/Heading]]` leads to a heading, and a slash in a title is escaped.
  const [title = "", heading] = link.address.split(/(?<!\\)\//).map((part) => part.replaceAll("\\/", "/"));
  return title
    ? { ...link, address: title, otherwise: link.address, ...(heading && { anchor: anchorOf(heading) }) }
    : link;
}
