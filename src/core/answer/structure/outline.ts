import { unmarkedBlocks } from "../../../formats/markdown/clew-marks.ts";
import type { Span } from "../../model/document.ts";
import { blankSpans, unassertedSpans } from "../../text/hidden.ts";
import { type Line, linesOf } from "../../text/lines.ts";
import { plainText } from "../../text/markup.ts";

/** A visible, non-blank line. Its span leaves out the indentation. */
export interface OutlineLine extends Span {
  kind: "heading" | "item" | "text" | "code";
  /** The text after the bullet or the hashes. Comments, struck-out text and embeds are replaced by spaces. */
  content: string;
  /** The line's level in the outline. A line is nested under the nearest line above it that has a lower rank. */
  rank: number;
  isNumbered: boolean;
  isFrontMatter: boolean;
  /** Whether the line follows the one above with no blank line between. */
  isJoined: boolean;
  /** The line's index in the outline. */
  index: number;
  /** The line's heading, its parent bullet, or the line that introduces its list. */
  parent: OutlineLine | undefined;
}

export interface OutlineOptions {
  isOrg?: boolean;
  /** The spans that the document's parser marked as code. */
  verbatim?: readonly Span[];
}

const HEADING = /^(#{1,6})\s+(?=\S)/;
const BULLET = /^(?:[-*+•]|(\d{1,3}[.)]))(?:\s+|$)/;
const HEADLINE = /^(\*{1,20})\s+/;
const ALL_BOLD = /^(\*\*|__)[^*_]{1,80}\1:?$/;
const RULE = /^(?:-{3,}|={3,}|\+{3})$/;
const TOML_KEY = /^([\w-]{1,60}|"[^"]{1,60}")\s*=\s*/;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,}|#\+begin_(?:src|example|query|comment))/i;

/**
 * Markdown headings rank from 1 to 6. Then come bold lines, Org's headlines, and all other lines by their indentation.
 */
const [BOLD_RANK, HEADLINE_RANK, BODY_RANK] = [7, 10, 100];

/**
 * The lines of a document as a tree. In this note the two items stand under "You will need:", and that under "Scones":
 *
 *     # Scones
 *     You will need:
 *     - flour
 *     - butter
 */
export function outlineOf(text: string, { isOrg = false, verbatim = [] }: OutlineOptions = {}): OutlineLine[] {
  const written = visibleLines(text, isOrg);
  const frontMatterEnd = frontMatterEndOf(written);
  const isCode = codeFinder(verbatim);
  const lines: OutlineLine[] = [];
  let isJoined = false;

  for (const line of written) {
    const trimmed = line.text.trim();
    const [above, isFrontMatter] = [lines.at(-1), line.start < frontMatterEnd];
    const inCode = !isFrontMatter && isCode(line);

    if (!inCode && RULE.test(trimmed)) {
      const isUnderline = isJoined && above?.kind === "text" && !above.isFrontMatter && !above.isJoined;
      if (isUnderline) Object.assign(above, { kind: "heading", rank: trimmed.startsWith("=") ? 1 : 2 });
      isJoined = false;
    } else if (trimmed === "" || (isFrontMatter && trimmed.startsWith("#"))) {
      // A line that is entirely a comment does not separate its neighbours.
      isJoined &&= text.slice(line.start, line.end).trim() !== "";
    } else {
      const start = line.end - text.slice(line.start, line.end).trimStart().length;
      const place = { start, end: line.start + text.slice(line.start, line.end).trimEnd().length };
      const content = isFrontMatter ? trimmed.replace(TOML_KEY, "$1: ") : trimmed;
      const form = formOf(content, text.slice(line.start, start), inCode, isOrg);
      lines.push({ ...place, ...form, isFrontMatter, isJoined, index: lines.length, parent: undefined });
      isJoined = true;
    }
  }

  linkParents(lines);
  return lines;
}

/** A line's words, without markup or a closing colon. */
export const labelOf = ({ content }: OutlineLine): string => plainText(content).replace(/[\s:*_#]{1,8}$/, "");

/** The lines that a line stands under, innermost first. */
export function ancestorsOf(line: OutlineLine): OutlineLine[] {
  const ancestors: OutlineLine[] = [];
  for (let above = line.parent; above; above = above.parent) ancestors.push(above);
  return ancestors;
}

/** The lines that stand under a line, at any depth. */
export function descendantsOf(line: OutlineLine, lines: readonly OutlineLine[]): OutlineLine[] {
  const within = new Set([line]);
  for (let next = lines[line.index + 1]; next?.parent && within.has(next.parent); next = lines[next.index + 1])
    within.add(next);
  return [...within].slice(1);
}

/** A note's lines without the replies that Clew wrote into it, and with hidden text replaced by spaces. */
function visibleLines(text: string, isOrg: boolean): Line[] {
  const lines = linesOf(blankSpans(text, unassertedSpans(text)));
  if (!/clew/i.test(text)) return lines;

  const eachLine = (some: readonly Line[]) => some.map(({ start, end }) => ({ kind: "turn" as const, start, end }));
  const unmarked = unmarkedBlocks(linesOf(text), isOrg ? "org" : "markdown", eachLine);
  const starts = new Set(unmarked.filter(({ kind }) => kind === "turn").map(({ start }) => start));
  return lines.filter(({ start }) => starts.has(start));
}

function frontMatterEndOf(lines: readonly Line[]): number {
  if (!/^\s*(?:---|\+\+\+)\s*$/.test(lines[0]?.text ?? "")) return 0;
  return lines.find(({ text }, index) => index > 0 && /^(?:---|\.\.\.|\+\+\+)\s*$/.test(text))?.end ?? 0;
}

/** Returns a function that tells whether a line is code. It must be called on each line in order. */
function codeFinder(verbatim: readonly Span[]): (line: Line) => boolean {
  const spans = verbatim.toSorted((left, right) => left.start - right.start);
  let next = 0;
  let closing: string | undefined;

  return ({ start, text }) => {
    while (next < spans.length && spans[next]!.end <= start) next++;

    const content = text.trim().replace(BULLET, "").toLowerCase();
    const wasOpen = closing !== undefined;
    if (closing === undefined) closing = FENCE.exec(content)?.[0].replace("begin", "end");
    else if (content.startsWith(closing)) closing = undefined;
    return wasOpen || closing !== undefined || (next < spans.length && spans[next]!.start <= start);
  };
}

type Form = Pick<OutlineLine, "kind" | "content" | "rank" | "isNumbered">;

function formOf(text: string, indent: string, isCode: boolean, isOrg: boolean): Form {
  const rank = BODY_RANK + indent.replaceAll("\t", "    ").length;
  const form: Form = { kind: isCode ? "code" : "text", content: text, rank, isNumbered: false };
  if (isCode) return form;

  const headline = isOrg && indent === "" && HEADLINE.exec(text);
  if (headline)
    return {
      ...form,
      kind: "item",
      content: text.slice(headline[0].length),
      rank: HEADLINE_RANK + headline[1]!.length,
    };

  const heading = !isOrg && HEADING.exec(text);
  if (heading) return { ...form, kind: "heading", content: text.slice(heading[0].length), rank: heading[1]!.length };
  if (indent === "" && ALL_BOLD.test(text)) return { ...form, kind: "heading", rank: BOLD_RANK };

  const bullet = BULLET.exec(text);
  return bullet ? { ...form, kind: "item", content: text.slice(bullet[0].length), isNumbered: !!bullet[1] } : form;
}

function linkParents(lines: readonly OutlineLine[]): void {
  const open: OutlineLine[] = [];

  for (const line of lines) {
    const [above, below] = [lines[line.index - 1], lines[line.index + 1]];

    // An outliner writes a heading as a bullet. With nothing indented under it, it heads the bullets that follow.
    const hashes = line.kind === "item" && line.rank === BODY_RANK && HEADING.exec(line.content);
    if (hashes && !(below?.kind === "item" && below.rank > line.rank))
      Object.assign(line, { kind: "heading", rank: hashes[1]!.length });

    // The rest of an item's paragraph need not be indented.
    const isWrapped = line.kind === "text" && line.isJoined && line.rank === BODY_RANK && /^\p{Ll}/u.test(line.content);
    if (isWrapped && !line.isFrontMatter && open.at(-1)?.kind === "item") line.rank++;

    const holds = (parent: OutlineLine) =>
      parent.isFrontMatter === line.isFrontMatter &&
      (parent.rank < line.rank || (parent.kind === "text" && line.kind === "item" && parent.rank === line.rank));
    while (open.length > 0 && !holds(open.at(-1)!)) open.pop();
    line.parent = open.at(-1);

    const leadsIn =
      /[:：][*_]{0,2}$/.test(line.content) || (below?.isJoined && !(line.isJoined && above?.kind === "text"));
    if (line.kind === "heading" || line.kind === "item" || (line.kind === "text" && leadsIn)) open.push(line);
  }
}
