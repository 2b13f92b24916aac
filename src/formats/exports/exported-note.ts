import type { Read } from "../../core/model/source.ts";
import type { Property } from "../../core/model/structure.ts";
import { linesOf } from "../../core/text/lines.ts";
import { addressesOf } from "../../core/text/names/addresses.ts";
import { type Inline, type Part, plain } from "../content/content.ts";
import { type WriteOptions, writeContent } from "../content/write-content.ts";
import { dateOf, readersOf } from "../fields.ts";
import { type FileContent, verbatimOf } from "../format.ts";
import { tasksOf } from "../markdown/tasks.ts";
import { TextBuilder } from "../text-builder.ts";

/** A note from an app that exports HTML. */
export interface ExportedNote extends WriteOptions {
  kind: string;
  title: string;
  /** What links may call the note, besides its title and its path. */
  id?: string;
  properties: { name: string; value: Inline[] }[];
  parts: Part[];
}

/** Stores an exported note as one in Markdown is: its title, a line for each property, and its text with its tasks. */
export function* readExportedNote({ key, uri }: Pick<FileContent, "key" | "uri">, note: ExportedNote): Iterable<Read> {
  const { kind, title, id = "", targetOf } = note;
  const builder = new TextBuilder();

  const head = writeContent([{ kind: "heading", level: 1, inlines: plain(title) }, propertyLines(note)], builder, note);
  const propertyBlock = builder.blocks[1];
  if (propertyBlock) propertyBlock.kind = "properties";
  const properties = propertyBlock ? propertiesIn(builder.text, propertyBlock.start) : [];

  const { links, unread } = writeContent(note.parts.map(asTask), builder, { targetOf });
  const { text, blocks } = builder;

  const fields = new Map(properties.map(({ name, values }) => [name.toLowerCase(), values[0]]));
  const access = readersOf(fields, uri);
  if (access.problem) yield access.problem;

  yield {
    key,
    uri,
    kind,
    title,
    text,
    blocks,
    line: 0,
    noteName: title,
    addresses: addressesOf(key, [title, id]),
    links: [...head.links, ...links],
    properties,
    tasks: tasksOf(text, blocks),
    verbatim: verbatimOf(blocks),
    ...(unread.length > 0 && { unread }),
    ...dateOf(fields),
    readers: access.readers,
  };
}

const hasContent = (inline: Inline): boolean => !("text" in inline) || inline.text.trim() !== "";

function propertyLines({ properties }: ExportedNote): Part {
  const onOneLine = (inline: Inline): Inline =>
    "text" in inline ? { ...inline, text: inline.text.replace(/\s+/g, " ") } : inline;

  const inlines = properties
    .filter(({ value }) => value.some(hasContent))
    .flatMap(({ name, value }) => [...[{ text: `${name}: ` }, ...value].map(onOneLine), { text: "\n" }]);
  return { kind: "paragraph", inlines };
}

function propertiesIn(text: string, from: number): Property[] {
  return linesOf(text.slice(from)).flatMap(({ start, end, text: line }) => {
    const [, name, value] = /^(.+?): (.+)$/.exec(line) ?? [];
    return name ? [{ name, values: [value!], start: from + start, end: from + end }] : [];
  });
}

/** A line that opens with a check box is a task, which in Markdown is a list item. */
function asTask(part: Part): Part {
  const first = part.kind === "paragraph" ? part.inlines.find(hasContent) : undefined;
  return part.kind === "paragraph" && first && "isTicked" in first ? { ...part, kind: "item", depth: 0 } : part;
}
