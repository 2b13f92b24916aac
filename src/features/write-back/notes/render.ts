import { pageLabel } from "../../../core/display/title.ts";
import { type Citation, type DocumentRef, isOfCells } from "../../../core/model/document.ts";
import { escapeLine, escapeLines, plainWordsOf } from "./escaping.ts";
import type { NotePart, QuestionAndReply } from "./note-parts.ts";
import type { Syntax } from "./notebook.ts";

// `formats/markdown/clew-marks.ts` recognises the marks that are written here, and keeps Clew's replies out of the index.

/** If a reply has more citations than this, its table rows are linked and not quoted. */
const MAX_ROWS_QUOTED = 3;

interface Entry {
  /** The heading of a journal entry, which must hold no markup. A page has none. */
  heading?: string;
  parts: readonly NotePart[];
  record: string;
  linkTo(citation: Citation): string;
}

/** Renders the properties and the title that start a new page. */
export function renderOpening(properties: Record<string, string>, title: string, syntax: Syntax): string {
  const lines = (format: (name: string, value: string) => string) =>
    Object.entries(properties).map(([name, value]) => format(name, value));

  if (syntax === "org") return [...lines((name, value) => `#+${name}: ${value}`), "", ""].join("\n");
  if (syntax === "outline") return [...lines((name, value) => `${name}:: ${value}`), "", ""].join("\n");
  return ["---", ...lines((name, value) => `${name}: ${value}`), "---", `# ${title}`, "", ""].join("\n");
}

export function renderEntry(entry: Entry, syntax: Syntax): string {
  return `${(syntax === "markdown" ? asMarkdown(entry) : asOutline(entry, syntax)).join("\n")}\n`;
}

function asMarkdown(entry: Entry): string[] {
  const callout = (exchange: QuestionAndReply) => {
    const paragraphs = paragraphsOf(exchange, entry, "markdown");
    const body = paragraphs.flatMap((lines, index) => (index > 0 ? ["", ...lines] : lines));
    return [`[!clew] ${escapeLine(exchange.heading, "markdown")}`, ...body].map((line) => `> ${line}`.trimEnd());
  };

  return [
    ...(entry.heading ? [`## ${entry.heading}`, ""] : []),
    ...entry.parts.flatMap((part) => [...("said" in part ? escapeLines(part.said, "markdown") : callout(part)), ""]),
    `<!-- clew: ${entry.record} -->`,
  ];
}

function asOutline(entry: Entry, syntax: "outline" | "org"): string[] {
  const depth = entry.heading ? 1 : 0;
  const block = (level: number, [first = "", ...rest]: string[], mark?: string): string[] => {
    if (syntax === "org")
      return [
        `${"*".repeat(level + 1)} ${first}`,
        ...(mark ? [":PROPERTIES:", `:clew: ${mark}`, ":END:"] : []),
        ...rest,
      ];

    const indent = "\t".repeat(level);
    return [
      `${indent}- ${first}`,
      ...[...(mark ? [`clew:: ${mark}`] : []), ...rest].map((line) => `${indent}  ${line}`),
    ];
  };

  return [
    ...(entry.heading ? block(0, [syntax === "org" ? escapeLine(entry.heading, syntax) : `## ${entry.heading}`]) : []),
    ...entry.parts.flatMap((part) =>
      "said" in part
        ? block(depth, escapeLines(part.said, syntax))
        : [
            ...block(depth, [escapeLine(part.heading, syntax)], "reply"),
            ...paragraphsOf(part, entry, syntax).flatMap((lines) => block(depth + 1, lines)),
          ],
    ),
    ...block(depth, ["Written down by Clew"], entry.record),
  ];
}

/** Renders the reply, and then each quote with its link. A quote that the reply already holds gets only the link. */
function paragraphsOf({ reply, citations }: QuestionAndReply, { linkTo }: Entry, syntax: Syntax): string[][] {
  const quotes = citations.map((citation) => {
    const quote = plainWordsOf(citation.quote);
    const place = `${linkTo(citation)}${citation.page ? `, ${pageLabel(citation.document, citation.page)}` : ""}${citation.date ? `, ${citation.date}` : ""}`;
    const isOneOfMany = isOfCells(citation) && citations.length > MAX_ROWS_QUOTED;
    return isOneOfMany || reply.includes(quote) ? `From ${place}` : `"${escapeLine(quote, syntax)}" (${place})`;
  });
  return [...(reply ? [escapeLines(reply, syntax)] : []), ...[...new Set(quotes)].map((quote) => [quote])];
}

/**
 * Links to a document that is not a note of the same source. If no app could open its address, only its title is given.
 */
export function outsideLink({ title, key, uri, link = uri }: DocumentRef, syntax: Syntax): string {
  const label = escapeLine(title || key, syntax);
  if (!/^(?:https?|file|obsidian|logseq):/.test(link)) return label;

  const address = encodeURI(link).replaceAll("%25", "%").replaceAll("(", "%28").replaceAll(")", "%29");
  return syntax === "org" ? `[[${address}][${label.replace(/[[\]]/g, "")}]]` : `[${label}](${address})`;
}
