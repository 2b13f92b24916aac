import { basename } from "node:path";
import type { Lead } from "../model/answer.ts";
import { type Citation, isOfRow } from "../model/document.ts";
import { LOCAL } from "../model/federation.ts";
import { pathOf } from "../model/source-uri.ts";
import type { Block, TableBlock } from "./blocks.ts";
import { contextFor, keySentenceOf, layOutLead } from "./lead-layout.ts";
import type { Step } from "./steps.ts";
import { dateBeside, pageLabel, titleParts, withSharer } from "./title.ts";
import type { Words } from "./visible-text.ts";

/** Escapes Markdown, so that a chat front end never renders a document's words as a link, an image or HTML. */
export const escaped = (text: string): string =>
  text
    .replace(/[\\`*[\]<>|~$]|&(?=#?\w+;)|:(?=\/\/)|(?<=\bwww)\.|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&")
    .replace(/^([ \t]*)([#=+-])/gm, "$1\\$2");

export const inLine = (value: unknown): string => escaped(String(value ?? "").replace(/\s+/g, " "));

export const table = (head: string[], rows: string[][]): string =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

/** A citation's title and place, with some of its headings, and its date if it has one. */
export function placeOf(citation: Citation, headings: readonly string[] = []): string {
  const { document, line, page, server = LOCAL } = citation;
  const file = isOfRow(citation) ? basename(pathOf(document.uri.split("#")[0]!)) : document.key;
  const within = page ? `${file}, ${pageLabel(document, page)}` : line ? `${file}:${line}` : file;
  const place = inLine(server === LOCAL ? within : `${server}: ${within}`);
  const title = titleParts(document.title === file ? "" : document.title, headings)
    .filter(Boolean)
    .join(" › ");
  const date = dateBeside(document.title, citation.date);
  const whose = inLine(withSharer("", document));
  return whose + (title ? `${inLine(title)} (${place})` : place) + (date ? `, ${inLine(date)}` : "");
}

const blockquote = (body: string, place: string): string =>
  [...body.split("\n"), "", `— ${place}`].map((line) => (line === "" ? ">" : `> ${line}`)).join("\n");

const linesOf = ({ quote }: Citation): string[] =>
  quote
    .trim()
    .split(/\r\n?|[\n\f]/)
    .map((line) => escaped(line.trim()));

export const quoted = (citation: Citation): string => blockquote(linesOf(citation).join("  \n"), placeOf(citation));

/** One step of an answer as a block quote: a table for a header with its rows, or else the quotes in order. */
export function quotedStep({ citations, main, table: rows }: Step): string {
  if (rows) return blockquote(tableIn(rows), placeOf(main));
  return blockquote(citations.map((each) => linesOf(each).join("  \n")).join("\n\n"), placeOf(citations[0]!));
}

/** A lead without its own markup, and with its key sentence in bold. */
export function quotedLead(lead: Lead, rank: number): string {
  const { blocks, isCutBefore, isCutAfter } = layOutLead(lead, contextFor(rank));
  let depth = -1;
  const body = blocks.map((block, place) => {
    // An item that is indented with none above it would be read as code.
    depth = block.kind === "item" ? Math.min(block.depth ?? 0, depth + 1) : -1;
    const runsOn = block.kind === blocks[place - 1]?.kind && (block.kind === "item" || block.kind === "code");
    return (place === 0 ? "" : runsOn ? "  \n" : "\n\n") + blockIn(block, depth);
  });

  const opening = isCutBefore && blocks[0]?.kind === "paragraph" ? "… " : "";
  const ending = isCutAfter && blocks.at(-1)?.kind !== "table" ? " …" : "";
  return blockquote(opening + body.join("") + ending, placeOf(keySentenceOf(lead), lead.headings));
}

function blockIn(block: Block, depth: number): string {
  if (block.kind === "table") return tableIn(block);
  const { marker, words } = block;
  return (marker ? `${"    ".repeat(depth)}${marker === "•" ? "-" : marker} ` : "") + marked(words);
}

/** The header is padded to the longest row, since Markdown drops any cells beyond the header's. */
function tableIn({ header = [], rows }: TableBlock): string {
  const length = Math.max(header.length, ...rows.map((cells) => cells.length));
  const head = Array.from({ length }, (_, column) => (header[column] ? marked(header[column]) : ""));
  return table(
    head,
    rows.map((cells) => cells.map(marked)),
  );
}

/** Puts the key words in bold. Markdown ignores `**` that a letter touches from outside, so a space is added there. */
function marked({ before, key, after }: Words): string {
  if (key === "") return inLine(before).trim();
  const [opening, ending] = [/[\p{L}\p{N}]$/u.test(before) ? " " : "", /^[\p{L}\p{N}]/u.test(after) ? " " : ""];
  return `${inLine(before)}${opening}**${inLine(key).trim()}**${ending}${inLine(after)}`.trim();
}
