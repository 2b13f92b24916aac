// Turns the elements of a page into the parts of a document, as a browser would show them.
import { type AnyNode, type Element, isTag, isText } from "domhandler";
import { wordSet } from "../../core/text/tokens.ts";
import type { Cell, Inline, Part, Run } from "../content/content.ts";
import { isInvisible, textIn } from "./main-content.ts";
import { elementsIn } from "./parse.ts";

export interface HtmlOptions {
  /** Leaves out an element with all that it holds. By default, what a browser does not show is left out. */
  isSkipped?(element: Element): boolean;
}

const BLOCKS =
  wordSet(`p div section article main header footer aside blockquote figure figcaption details summary dl dt dd address
  hr form fieldset center caption table tr td th body h1 h2 h3 h4 h5 h6 pre ul ol li`);

/** The visible content under a node of `parseHtml`. A link keeps its `href` as written. */
export function partsOfHtml(root: AnyNode, { isSkipped = isInvisible }: HtmlOptions = {}): Part[] {
  const parts: Part[] = [];
  const lists: (number | undefined)[] = [];
  let open: Inline[] = [];
  let anchors: string[] = [];
  let item: { depth: number; number?: string } | undefined;
  let isInline = false;

  const flush = () => {
    if (isInline) return void open.push({ text: " " });
    if (open.some((inline) => !("text" in inline) || inline.text.trim() !== "")) {
      parts.push(
        item ? { kind: "item", ...item, inlines: open, anchors } : { kind: "paragraph", inlines: open, anchors },
      );
      [item, anchors] = [undefined, []];
    }
    open = [];
  };
  const inlinesOf = (element: Element, style: Omit<Run, "text">) => {
    isInline = true;
    children(element, style);
    isInline = false;
    return open.splice(0);
  };
  const children = (node: AnyNode, style: Omit<Run, "text">): void => {
    for (const child of "children" in node ? node.children : []) {
      if (isText(child)) open.push({ ...style, text: child.data.replace(/\s+/g, " ") });
      else if (isTag(child) && !isSkipped(child)) visit(child, { ...style });
    }
  };
  const visit = (element: Element, style: Omit<Run, "text">): void => {
    const { name, attribs } = element;
    if (BLOCKS.has(name)) flush();
    if (attribs.id) anchors.push(attribs.id);
    if (/^(?:s|del|strike)$/.test(name)) style.isStruck = true;
    if (name === "sup" || name === "sub") style.script = name === "sup" ? "super" : "sub";
    if (name === "code") style.isCode = true;
    if (name === "a") style.href = attribs.href;

    const inside = name === "table" && !isInline ? elementsIn(element, isSkipped) : [];
    if (name === "br") open.push({ text: "\n" });
    else if (name === "img") open.push({ ...style, text: attribs.alt ? ` ${attribs.alt} ` : "" });
    else if (isInline) children(element, style);
    else if (/^h[1-6]$/.test(name))
      parts.push({
        kind: "heading",
        level: Number(name[1]),
        inlines: inlinesOf(element, style),
        anchors: anchors.splice(0),
      });
    else if (name === "pre") parts.push({ kind: "code", text: textIn(element, isSkipped) });
    else if (inside.length > 0 && !inside.some((each) => /^(?:table|h[1-6]|pre)$/.test(each.name))) {
      const cellOf = (cell: Element): Cell => ({
        inlines: inlinesOf(cell, style),
        columnSpan: Number(cell.attribs.colspan) || 1,
        rowSpan: Number(cell.attribs.rowspan) || 1,
      });
      const rows = inside.filter((each) => each.name === "tr").map((row) => row.children.filter(isTag).map(cellOf));
      parts.push({ kind: "table", rows });
    } else if (name === "ul" || name === "ol") {
      lists.push(name === "ol" ? Number(attribs.start) || 1 : undefined);
      children(element, style);
      flush();
      lists.pop();
    } else {
      const number = lists.at(-1);
      if (name === "li") item = { depth: Math.max(0, lists.length - 1), number: number ? `${number}.` : undefined };
      if (name === "li" && number) lists[lists.length - 1] = number + 1;
      children(element, style);
    }
    if (BLOCKS.has(name)) flush();
  };

  children(root, {});
  flush();
  return parts;
}
