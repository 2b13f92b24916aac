import type { Citation } from "../model/document.ts";
import { cellsIn, isTableRow, isTableRule, linesIn, type TableBlock } from "./blocks.ts";
import { VisibleText, type Words } from "./visible-text.ts";

const NO_KEY = { start: 0, end: 0 };

/** Builds a table from the citations of a header and its rows in one document. Other citations give undefined. */
export function tableOf(citations: readonly Citation[]): TableBlock | undefined {
  if (citations.length < 2) return undefined;

  const lines = citations
    .flatMap(({ quote }) => linesIn(quote.trim()).map(({ line }) => line))
    .filter((line) => !isTableRule(line));
  const [header, ...rows] = lines.map(pipedCells);
  if (!header || header.length < 2 || rows.length === 0) return undefined;

  // Without outer bars, equal cell counts are what tell a table from a list whose items contain a bar.
  const isEven = rows.every((cells) => cells.length === header.length) && !lines.some((line) => /^[-*+] /.test(line));
  return isEven || lines.every(isTableRow) ? { kind: "table", header, rows } : undefined;
}

function pipedCells(line: string): Words[] {
  const visible = new VisibleText(line, NO_KEY);
  return cellsIn(line).map((cell) => visible.words(cell));
}
