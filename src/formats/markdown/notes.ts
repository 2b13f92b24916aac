import type { Read } from "../../core/model/source.ts";
import type { Block, Property } from "../../core/model/structure.ts";
import { parseDate } from "../../core/text/dates.ts";
import { hiddenSpans } from "../../core/text/hidden.ts";
import { linesOf } from "../../core/text/lines.ts";
import { addressesOf, anchorOf, noteNameOf } from "../../core/text/names/addresses.ts";
import { bundleInfoOf, notionIdOf } from "../exports/export-names.ts";
import { notionProperties, withNotionLinks } from "../exports/notion-markdown.ts";
import { asBundledNote } from "../exports/text-bundle.ts";
import { dateOf, labelOf, listOf, readersOf } from "../fields.ts";
import { type FileContent, textOf, verbatimOf } from "../format.ts";
import { problem } from "../problems.ts";
import { unmarkedBlocks } from "./clew-marks.ts";
import { uncommentedLines } from "./comments.ts";
import { withoutEmbeddedData } from "./embedded-data.ts";
import { isDrawing } from "./excalidraw-note.ts";
import { markdownBlocks } from "./markdown-blocks.ts";
import { markdownLinks } from "./markdown-links.ts";
import { placedProperties, readProperties } from "./properties.ts";
import { tasksOf } from "./tasks.ts";
import { withTemplates } from "./templates.ts";

const MAX_ALIASES = 20;

export async function* readMarkdown(item: FileContent): AsyncIterable<Read> {
  const written = textOf(item);
  const text = withoutEmbeddedData(written, item.key);
  if (isDrawing(item.key, written) && text.trim() === "")
    return yield { skipped: "a canvas or drawing with no words", uri: item.uri };

  const isBundled = item.bundleInfo !== undefined || bundleInfoOf(item.key) !== undefined;
  for await (const found of readNote(item, text))
    yield isBundled && "text" in found ? asBundledNote(found, item.bundleInfo) : found;
}

/** Yields the problems of a note in Markdown, and then the note. With bad front matter, the text is still indexed. */
export async function* readNote(item: Pick<FileContent, "key" | "uri">, text: string): AsyncIterable<Read> {
  const lines = linesOf(text);
  const { fields, lineCount, fault } = await readProperties(lines);
  const comments = hiddenSpans(text).filter(({ kind }) => kind === "comment");
  const body = unmarkedBlocks(lines.slice(lineCount), "markdown", (part) =>
    markdownBlocks(uncommentedLines(part, comments)),
  );

  const notionId = notionIdOf(item.key);
  const underTitle: Property[] = notionId && lineCount === 0 ? notionProperties(text, body) : [];
  for (const { name, values } of underTitle) fields.set(name.toLowerCase(), values[0]);
  if (underTitle.length > 0) body[1]!.kind = "properties";

  const access = readersOf(fields, item.uri);

  if (access.problem) yield access.problem;
  if (fault) {
    const effect = access.readers
      ? "Until it is mended, only the owner can read the note."
      : "The text is indexed; mend it to restore its properties.";
    yield problem(item.uri, "bad-front-matter", `Its front matter cannot be read: ${fault}. ${effect}`);
  }

  const header: Block[] = lineCount > 0 ? [{ kind: "properties", start: 0, end: lines[lineCount - 1]!.end }] : [];
  const blocks = [...header, ...body];
  const links = markdownLinks(text, blocks, item.key);

  const name = noteNameOf(item.key);
  const opening =
    body[0]?.kind === "heading" && body[0].level === 1 && !text.startsWith("-", body[0].start)
      ? body[0].label
      : undefined;
  const title = labelOf(fields.get("title")) ?? (opening || name);
  const aliases = [name, ...listOf(fields.get("aliases")), ...listOf(fields.get("alias"))].slice(0, MAX_ALIASES);

  yield withTemplates({
    key: item.key,
    uri: item.uri,
    kind: "markdown",
    title,
    text,
    blocks: blocks.map((block) =>
      block.label ? { ...block, anchors: [...(block.anchors ?? []), anchorOf(block.label)] } : block,
    ),
    aliases: aliases.filter((alias) => alias !== title),
    addresses: addressesOf(item.key, [labelOf(fields.get("title")) ?? name, ...aliases, notionId ?? ""]),
    links: notionId ? withNotionLinks(links, text, blocks, item.key) : links,
    noteName: name,
    properties: [...placedProperties(fields, lines.slice(0, lineCount)), ...underTitle],
    tasks: tasksOf(text, body),
    verbatim: verbatimOf(blocks),
    date: parseDate(name),
    ...dateOf(fields),
    readers: access.readers,
  });
}

export async function* readText(item: FileContent): AsyncIterable<Read> {
  const text = withoutEmbeddedData(textOf(item), item.key);
  const title = noteNameOf(item.key);

  // Plain text has no properties, but `readers` at the top of the file is honoured, since ignoring it would expose the
  // file.
  const access = readersOf((await readProperties(linesOf(text))).fields, item.uri);
  if (access.problem) yield access.problem;

  yield withTemplates({
    key: item.key,
    uri: item.uri,
    kind: "text",
    title,
    text,
    addresses: addressesOf(item.key, [title, notionIdOf(item.key) ?? ""]),
    links: markdownLinks(text, [{ kind: "paragraph", start: 0, end: text.length }], item.key),
    noteName: title,
    date: parseDate(title),
    readers: access.readers,
  });
}
