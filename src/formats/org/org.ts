import type { Link } from "../../core/model/document.ts";
import type { Read } from "../../core/model/source.ts";
import type { Block, Property } from "../../core/model/structure.ts";
import { parseDate } from "../../core/text/dates.ts";
import { hiddenSpans } from "../../core/text/hidden.ts";
import { type Line, linesOf } from "../../core/text/lines.ts";
import { addressesOf, addressOf, anchorOf, noteNameOf } from "../../core/text/names/addresses.ts";
import { dateOf, labelOf, listOf, readersOf, valuesOf } from "../fields.ts";
import { type FileContent, textOf, verbatimOf } from "../format.ts";
import { gapAt, unmarkedBlocks } from "../markdown/clew-marks.ts";
import { orgComments, uncommentedLines } from "../markdown/comments.ts";
import { withoutEmbeddedData } from "../markdown/embedded-data.ts";
import { linkableText, PLACEHOLDER, pathFrom } from "../markdown/markdown-links.ts";
import { tasksOf } from "../markdown/tasks.ts";
import { withTemplates } from "../markdown/templates.ts";
import { withStrikesMarked } from "./strike-through.ts";

const KEYWORD = /^#\+(\w+):\s*(.*)$|^:(?!PROPERTIES:|END:)([\w-]+):\s+(.*)$/i;
const LINK = new RegExp(
  [
    String.raw`\[\[(?<target>[^[\]\n]{1,300})\](?:\[[^[\]\n]{0,300}\])?\]`,
    String.raw`\(\((?<block>[\da-f-]{36})\)\)`,
    String.raw`(?<=\s)#(?<tag>\p{L}[\p{L}\p{M}\p{N}_/-]{0,60})`,
    String.raw`(?<=\s)(?<mark>[~=])\S[^\n]{0,300}?\k<mark>`, // code, in which nothing is a link
  ].join("|"),
  "gu",
);

/** Reads an Org file. Headlines become outline items, since that is how Logseq uses them. */
export async function* readOrg(content: FileContent): AsyncIterable<Read> {
  const { key, uri } = content;
  const text = withStrikesMarked(withoutEmbeddedData(textOf(content), ""));
  const lines = linesOf(text);

  const bodyAt = lines.findIndex(({ text: line }) => line.trim() !== "" && !/^(?:#\+\w+:|:[\w-]+:)/.test(line));
  const header = lines.slice(0, bodyAt < 0 ? undefined : bodyAt);
  const properties = header.flatMap(({ start, end, text: line }): Property[] => {
    const [name, value] =
      KEYWORD.exec(line)
        ?.slice(1)
        .filter((part) => part !== undefined) ?? [];
    return name ? [{ name: name.toLowerCase(), values: valuesOf(value), start, end }] : [];
  });
  const fields = new Map(properties.map(({ name, values }) => [name, values[0]]));
  const access = readersOf(fields, uri);
  if (access.problem) yield access.problem;

  const opening: Block[] = properties.length > 0 ? [{ kind: "properties", start: 0, end: header.at(-1)!.end }] : [];
  const comments = hiddenSpans(text).filter(({ kind }) => kind === "comment");
  const lineComments = orgComments(lines);
  const commented = new Set(lineComments.map(({ start }) => start));
  const body = unmarkedBlocks(lines.slice(header.length), "org", (part) =>
    orgBlocks(uncommentedLines(part, comments), commented),
  );
  const blocks = [...opening, ...body];
  const linkable = linkableText(text);
  const noteName = noteNameOf(key);
  const title = labelOf(fields.get("title")) ?? noteName;
  const aliases = [noteName, ...listOf(fields.get("alias"))].filter((alias) => alias !== title);

  yield withTemplates({
    key,
    uri,
    kind: "org",
    title,
    text,
    blocks,
    aliases,
    noteName,
    properties,
    addresses: addressesOf(key, [title, ...aliases]),
    links: blocks.flatMap((block) => (block.kind === "code" ? [] : linksIn(linkable, block, key))),
    tasks: tasksOf(text, blocks, { statuses: { "-": "in-progress" } }),
    verbatim: [...verbatimOf(blocks), ...lineComments],
    date: parseDate(noteName),
    ...dateOf(fields),
    readers: access.readers,
  });
}

/**
 * The blocks of an Org body. `commented` holds the offsets of comment lines, which are kept out of units because
 * outside Org they would read as headings or items.
 */
function orgBlocks(lines: readonly Line[], commented: ReadonlySet<number>): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;

  for (const { start, end, text } of lines) {
    if (commented.has(start)) {
      blocks.push(gapAt(start));
      open = undefined;
      continue;
    }

    const stars = /^(\*+)(?: |$)/.exec(text)?.[1];
    const opensCode = /^\s*#\+BEGIN_(?:SRC|EXAMPLE|QUERY)/i.test(text);
    const isInCode = open?.kind === "code" && !stars;

    if (!isInCode && text.trim() === "") {
      open = undefined;
    } else if (open && (isInCode || !(stars || opensCode))) {
      open.end = end;
    } else {
      // Text that is not a headline belongs to the last headline, as an indented paragraph does to its list item.
      open = stars
        ? { kind: "item", depth: stars.length - 1, start, end }
        : { kind: opensCode ? "code" : "paragraph", start, end };
      blocks.push(open);
    }

    const id = /^\s*:(?:custom_)?id:\s+([\da-f-]{36})/i.exec(text)?.[1];
    if (id && open) open.anchors = [anchorOf(`^${id}`)];
    if (/^\s*#\+END_(?:SRC|EXAMPLE|QUERY)/i.test(text)) open = undefined;
  }
  return blocks;
}

function linksIn(text: string, block: Block, key: string): Link[] {
  return [...text.slice(block.start, block.end).matchAll(LINK)].flatMap((match): Link[] => {
    const { target, block: id, tag } = match.groups!;
    const span = { start: block.start + match.index, end: block.start + match.index + match[0].length };

    if (PLACEHOLDER.test(target ?? "")) return [];
    if (id) return [{ ...span, address: "", anchor: anchorOf(`^${id}`) }];
    if (target && /^(?:file:|\.\.?\/)/.test(target))
      return [{ ...span, address: addressOf(pathFrom(key, target.replace(/^file:|::.*/g, ""))) }];
    const name = tag ?? (target && !/^[a-z]+:\S/.test(target) ? target : undefined);
    return name ? [{ ...span, address: addressOf(name) }] : [];
  });
}
