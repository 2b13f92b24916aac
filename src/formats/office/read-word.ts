import { posix } from "node:path";
import type { Read, ReadOptions } from "../../core/model/source.ts";
import { parseDate } from "../../core/text/dates.ts";
import { addressesOf } from "../../core/text/names/addresses.ts";
import { writeContent } from "../content/write-content.ts";
import { labelOf } from "../fields.ts";
import { type FileContent, fileEntity } from "../format.ts";
import { partsOfHtml } from "../html/html-parts.ts";
import { isInvisible, textIn } from "../html/main-content.ts";
import { elementsIn, parseHtml } from "../html/parse.ts";
import { convertInProcess } from "../isolation/isolate.ts";
import { MAX_DOCUMENT_BYTES } from "../limits.ts";
import { empty, tooLarge } from "../problems.ts";
import { TextBuilder } from "../text-builder.ts";

export async function* readWord({ key, uri, bytes }: FileContent, options: ReadOptions): AsyncIterable<Read> {
  if (bytes.length === 0) return yield empty(uri);
  const { html, properties } = await convertInProcess("word", bytes, options);
  if (html.length > MAX_DOCUMENT_BYTES) return yield tooLarge(uri, html.length, MAX_DOCUMENT_BYTES);

  const builder = new TextBuilder();
  const parts = partsOfHtml(parseHtml(html), {
    isSkipped: (element) => isInvisible(element) || /^#(?:foot|end)note-ref/.test(element.attribs.href ?? ""),
  });
  writeContent(parts, builder);
  if (builder.blocks.length === 0) return yield empty(uri);

  const elements = elementsIn(parseHtml(properties));
  const property = (name: string) =>
    elements.filter((element) => element.name === name).map((element) => labelOf(textIn(element)))[0];
  const [name, [first]] = [posix.basename(key).replace(/\.docx$/i, ""), builder.blocks];
  const title = property("dc:title") ?? ((first!.level === 1 && first!.label) || name);

  yield {
    key,
    uri,
    kind: "word",
    title,
    ...builder,
    line: 0,
    aliases: title === name ? [] : [name],
    date: parseDate(property("dcterms:modified") ?? ""),
    addresses: addressesOf(key, []),
    entities: [fileEntity(key, builder.text, builder.blocks)],
  };
}
