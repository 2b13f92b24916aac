import { hiddenSpans } from "../../core/text/hidden.ts";
import { linesOf } from "../../core/text/lines.ts";
import { anchorOf } from "../../core/text/names/addresses.ts";
import type { Part } from "../content/content.ts";
import { escapeMarks } from "../content/escape-marks.ts";
import { partsOfHtml } from "../html/html-parts.ts";
import { parseHtml } from "../html/parse.ts";
import { markdownBlocks } from "../markdown/markdown-blocks.ts";
import { withoutBase64 } from "./json-fields.ts";

const OPENS_WITH_HTML =
  /^\s{0,3}<\/?(?:a|b|br|center|details|div|font|h[1-6]|hr|iframe|img|li|[ou]l|p|script|span|style|summary|table|t[rdh]|tbody|thead)[\s/>]/i;
const ONE_HTML_BLOCK = /^\s*<(table|style|script|[ou]l)[\s>][\s\S]*<\/\1>\s*$/i;
const FENCE = /^\s*(`{3,}|~{3,})/;

/** Inline code, or a mark that would hide words in a note and is plain text in a notebook. */
const STRAY_MARK = /`[^`\n]{1,300}`|%%|<!--|<%/g;

/** The blocks of a Markdown cell as they were written, less comments and pictures' data. HTML is read as a page is. */
export function partsOfMarkdown(source: string): Part[] {
  const text = withoutComments(withoutBase64(source).replace(/\r\n?|\f/g, "\n"));
  if (ONE_HTML_BLOCK.test(text)) return partsOfHtml(parseHtml(text));

  return markdownBlocks(linesOf(text)).flatMap(({ start, end, ...block }): Part[] => {
    const written = text.slice(start, end).trimEnd();
    if (block.kind === "code") return [{ kind: "markdown", block, text: closed(written) }];
    if (OPENS_WITH_HTML.test(written)) return partsOfHtml(parseHtml(written));

    const escaped = written.replace(STRAY_MARK, (mark) => (mark.startsWith("`") ? mark : escapeMarks(mark)));
    const anchors = block.label ? [...(block.anchors ?? []), anchorOf(block.label)] : block.anchors;
    return [{ kind: "markdown", block: { ...block, anchors }, text: escaped }];
  });
}

function withoutComments(text: string): string {
  let [kept, from] = ["", 0];
  for (const { start, end } of hiddenSpans(text.replaceAll("%%", "  "))) {
    if (!text.startsWith("<!--", start)) continue;
    kept += text.slice(from, start);
    from = end;
  }
  return kept + text.slice(from);
}

/** A fence that is left open ends with its cell. */
function closed(code: string): string {
  const fence = FENCE.exec(code)?.[1];
  const lastLine = code.lastIndexOf("\n");
  return !fence || (lastLine > 0 && code.includes(fence, lastLine)) ? code : `${code}\n${fence}`;
}
