import type { Unit } from "../../domain/document.ts";
import type { SourceDocument } from "../../domain/source.ts";
import type { Block } from "../../domain/structure.ts";
import { countLineEnds, countPageEnds, linesOf } from "../../text/lines.ts";
import { blankMarkup } from "../../text/markup.ts";
import { qualityOf } from "../../text/quality.ts";
import { trimSpan } from "../../text/sentences.ts";
import { packBlocks } from "./pack-blocks.ts";

/** How this was chosen is in docs/benchmarks.md. */
export const UNIT_TOKENS = 180;

interface Split {
  units: Unit[];
  /** The lines on which passages start that are not language, and so have no unit. */
  garbled: number[];
}

export function splitDocument(document: SourceDocument, target: number = UNIT_TOKENS): Split {
  const { text } = document;
  const links = document.links ?? [];
  const split: Split = { units: [], garbled: [] };
  let [line, page, counted, firstLink] = [1, 1, 0, 0];

  for (const passage of packBlocks(text, document.blocks ?? paragraphsOf(text), target)) {
    const { start, end } = trimSpan(text, passage.start, passage.end);
    line += countLineEnds(text, counted, start);
    page += document.isPaged ? countPageEnds(text, counted, start) : 0;
    counted = start;

    const readable = blankMarkup(text.slice(start, end));
    if (!/[\p{L}\p{N}\p{So}\p{Co}]/u.test(readable)) continue;

    const quality = qualityOf(readable);
    if (quality === "garbled") {
      split.garbled.push(line);
      continue;
    }

    while (firstLink < links.length && links[firstLink]!.start < start) firstLink++;
    let lastLink = firstLink;
    while (lastLink < links.length && links[lastLink]!.end <= end) lastLink++;

    split.units.push({
      ordinal: split.units.length,
      start,
      end,
      line,
      ...(document.isPaged && { page }),
      headings: passage.headings.filter((heading) => heading !== document.title),
      anchors: [...new Set(passage.anchors)].filter(Boolean),
      links: links.slice(firstLink, lastLink),
      quality: document.kind === "code" ? "code" : quality,
    });
  }

  return split;
}

function paragraphsOf(text: string): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;

  for (const line of linesOf(text)) {
    if (line.text.trim() === "") {
      open = undefined;
    } else if (open) {
      open.end = line.end;
    } else {
      open = { kind: "paragraph", start: line.start, end: line.end };
      blocks.push(open);
    }
  }

  return blocks;
}
