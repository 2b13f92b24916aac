import { countWhile } from "../../algorithms/sorted.ts";
import { pageLabel } from "../../display/title.ts";
import type { SourceDocument } from "../../model/source.ts";
import { placeFinder } from "../../text/lines.ts";

const MAX_NAMED = 5;

/** Says which parts of a document were not read, and where: "Not read: a chart (slide 3). The rest is indexed." */
export function describeUnread(document: SourceDocument): string {
  const { text, unread = [], blocks = [], isPaged } = document;
  const placeOf = placeFinder(text, 0, isPaged);
  const headings = blocks.filter(({ kind, label }) => kind === "heading" && label);

  const named = unread.slice(0, MAX_NAMED).map(({ what, start }) => {
    const { page } = placeOf(start);
    const heading = headings[countWhile(headings, (each) => each.start < start) - 1];
    if (page) return `${what} (${pageLabel(document, page)})`;
    return heading ? `${what} (under "${heading.label}")` : what;
  });
  const more = unread.length > MAX_NAMED ? `, and ${unread.length - MAX_NAMED} more, which \`clew show\` marks` : "";
  return `Not read: ${named.join(", ")}${more}. The rest is indexed.`;
}
