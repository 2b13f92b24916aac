/** Finds a stored document's headings. The store keeps no blocks, so they are parsed again from the stored text. */
import { readContent } from "../../../formats/file-formats.ts";
import { markdownBlocks } from "../../../formats/markdown/markdown-blocks.ts";
import { titleParts } from "../../display/title.ts";
import type { Span } from "../../model/document.ts";
import type { Block, Definition } from "../../model/structure.ts";
import type { DocumentSummary, StructuredDocument } from "../../store/repositories/find-documents.ts";
import { linesOf, placeFinder } from "../../text/lines.ts";
import { trimSpan } from "../../text/sentences.ts";

/** A heading, or a definition in code. Its span is its whole section, with its subsections. */
export interface Heading extends Span {
  /** The heading's words, without markup. */
  heading: string;
  /** From 1, for the outermost. */
  level: number;
  line?: number;
  page?: number;
}

export interface DocumentOutline {
  document: DocumentSummary;
  headings: Heading[];
  /** How many headings there are, on all pages. */
  count: number;
  nextOffset?: number;
  /** The length of the document's whole text. */
  length: number;
}

/** The kinds whose parsers write each heading into the text with Markdown's `#` marks. */
const CONVERTED = new Set([
  "canvas",
  "evernote",
  "pdf",
  "word",
  "odt",
  "slides",
  "epub",
  "notebook",
  "html",
  "web",
  "mail",
  "quoted-mail",
  "memo",
  "issue",
  "spreadsheet",
]);

export async function findHeadings(stored: StructuredDocument, kind: string): Promise<Heading[]> {
  const { text, structure } = stored;
  const blocks =
    kind === "code" ? definitionBlocks(structure.symbols?.definitions ?? []) : await blocksOf(stored, kind);
  const placeOf = placeFinder(text, stored.line, structure.isPaged);

  return sectionsOf(blocks, text.length).map(({ heading, level, start, end }) => {
    const span = trimSpan(text, start, end);
    const { line, page } = placeOf(span.start);
    return {
      heading: kind === "code" ? heading : titleParts(heading)[0],
      level,
      ...span,
      ...(page ? { page } : line ? { line } : {}),
    };
  });
}

async function blocksOf(
  { document: { key, uri }, text, structure }: StructuredDocument,
  kind: string,
): Promise<Block[]> {
  // A page's first line follows a form feed, which would hide its heading.
  if (CONVERTED.has(kind) || structure.isPaged) return markdownBlocks(linesOf(text.replaceAll("\f", "\n")));
  if (kind !== "markdown" && kind !== "org") return [];

  for await (const read of readContent(kind, { key, uri, bytes: Buffer.from(text) }, {}))
    if ("text" in read) return (read.blocks ?? []).map((block) => (kind === "org" ? asHeadline(block, text) : block));
  return [];
}

/** Org's parser gives a headline as an outliner's item. Here each is a heading, with a level for each star. */
function asHeadline({ kind, start, end }: Block, text: string): Block {
  const [, stars, label] = (kind !== "code" && /^(\*+) +(.*)/.exec(text.slice(start, end))) || [];
  return stars ? { kind: "heading", start, end, level: stars.length, label } : { kind, start, end };
}

/** A definition's section starts at its doc comment. The store has no definition's end, so it runs to the next one. */
function definitionBlocks(definitions: readonly Definition[]): Block[] {
  return definitions
    .filter(({ kind }) => kind !== "field")
    .map(({ name, qualifiedName, start, end, doc }): Block => {
      const level = qualifiedName.split(".").length;
      return { kind: "heading", label: name, level, start: Math.min(start, doc?.start ?? start), end };
    })
    .sort((left, right) => left.start - right.start);
}

/**
 * A section ends at the next heading of its level or above. In an outliner, a heading whose content is indented under
 * it ends where the indentation does.
 */
function sectionsOf(blocks: readonly Block[], length: number): Heading[] {
  const sections: Heading[] = [];
  let open: { section: Heading; indentedUnder?: number }[] = [];

  for (const [index, { start, level, depth, label }] of blocks.entries()) {
    const ended = open.findIndex(
      ({ section, indentedUnder }) =>
        (level !== undefined && level <= section.level) ||
        (depth !== undefined && indentedUnder !== undefined && depth <= indentedUnder),
    );
    if (ended >= 0) {
      for (const { section } of open.slice(ended)) section.end = start;
      open = open.slice(0, ended);
    }
    if (level === undefined || !label) continue;

    const section = { heading: label, level, start, end: length };
    const isIndenting = depth !== undefined && (blocks[index + 1]?.depth ?? 0) > depth;
    sections.push(section);
    open.push({ section, indentedUnder: isIndenting ? depth : undefined });
  }
  return sections;
}
