import type { DocumentOutline } from "../../operations/documents/headings.ts";
import { linkedLocation } from "../citation.ts";
import type { Screen } from "../screen.ts";
import { safeLine, shorten } from "../text.ts";

const MAX_INDENTS = 8;

export function renderOutline({ document, headings, count, nextOffset }: DocumentOutline, screen: Screen): string[] {
  if (count === 0) return ["That document has no headings. `clew show` prints it."];

  const top = headings.reduce((least, { level }) => Math.min(least, level), Number.POSITIVE_INFINITY);
  const pageWord = document.dividedInto ?? "p.";
  const width = `${pageWord} 1000`.length;
  return [
    linkedLocation({ document, start: 0, end: 0 }, screen),
    ...headings.map(({ heading, level, line, page }) => {
      const place = screen.dim(String(page ? `${pageWord} ${page}` : (line ?? "")).padStart(width));
      const indent = "  ".repeat(Math.min(MAX_INDENTS, level - top));
      return `${place}  ${shorten(indent + safeLine(heading), screen.width - width - 2)}`;
    }),
    ...(nextOffset ? [screen.dim(`--offset ${nextOffset} gives the next.`)] : []),
  ];
}
