import { posix } from "node:path";
import type { Division } from "../../core/model/document.ts";
import type { SourceDocument } from "../../core/model/source.ts";
import { parseDate } from "../../core/text/dates.ts";
import { addressesOf } from "../../core/text/names/addresses.ts";
import { labelOf } from "../fields.ts";
import { type FileContent, fileEntity, verbatimOf } from "../format.ts";
import { BadFile, empty } from "../problems.ts";
import { TextBuilder } from "../text-builder.ts";
import type { Content } from "./content.ts";
import { type WriteOptions, writeContent } from "./write-content.ts";

export interface DocumentOptions extends WriteOptions {
  /** What `--kind` filters on. */
  kind: string;
  /** What each `Break` ends. Citations then name it, as in "slide 3". */
  dividedInto?: Division;
}

/** The document that a file's content is stored as. Content with no text throws `BadFile`. */
export function documentOf(
  { key, uri }: Pick<FileContent, "key" | "uri">,
  content: Content,
  { kind, dividedInto, ...options }: DocumentOptions,
): SourceDocument {
  const builder = new TextBuilder();
  const { links, unread } = writeContent(content.parts, builder, options);
  const { text, blocks } = builder;

  if (blocks.length === 0) throw new BadFile("empty", empty(uri).failure.message);
  if (blocks.length === unread.length)
    throw new BadFile("no-text", `It has no text that can be read, only ${unread[0]!.what}. Export it as a PDF.`);

  const name = posix.parse(key).name;
  const title = labelOf(content.title) ?? ((blocks[0]!.level === 1 && blocks[0]!.label) || name);
  return {
    key,
    uri,
    kind,
    title,
    text,
    blocks,
    links,
    line: 0,
    aliases: title === name ? [] : [name],
    date: parseDate(content.date ?? ""),
    addresses: addressesOf(key, []),
    entities: [fileEntity(key, text, blocks)],
    verbatim: verbatimOf(blocks),
    ...(unread.length > 0 && { unread }),
    ...(dividedInto && { isPaged: true, dividedInto }),
  };
}
