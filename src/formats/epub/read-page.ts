// Reads one page of a book as HTML, after spelling out what a reading app does with EPUB's own markup.
import { type Document, Element, isTag, Text } from "domhandler";
import { decode } from "../../core/text/decode.ts";
import type { Part } from "../content/content.ts";
import { partsOfHtml } from "../html/html-parts.ts";
import { isInvisible, textIn } from "../html/main-content.ts";
import { elementsIn, parseHtml } from "../html/parse.ts";
import { type Book, resolveHref } from "./book.ts";

const MAX_STYLE_SHEETS = 20;
const MAX_MARK_LENGTH = 10;
const NOTE_MARK = /^(?:\d{1,4}|[*†‡])$/;
const BACK_ARROW = /^↩\ufe0e?$/;
const IMPORT = /@import {1,4}(?:url\( {0,4})?["']?([^"'()\s;]{1,300})/g;

export function partsOfPage(html: string, path: string, book: Book): Part[] {
  // In XHTML these may be empty elements, while in HTML they would swallow the rest of the page.
  const page = parseHtml(html.replace(/<(?:title|script|style)(?:\s[^<>]{0,500})?\/>/gi, ""));
  const elements = elementsIn(page);

  addStyleSheets(page, elements, path, book);
  markNotes(elements, path);
  return partsOfHtml(page, { isSkipped });
}

/** What an element means in the book, such as `noteref`, by EPUB's attribute or by ARIA's. */
const hasRole = ({ attribs }: Element, role: RegExp): boolean =>
  role.test(`${attribs["epub:type"] ?? ""} ${attribs.role ?? ""}`);

/** EPUB 2 has no word for a note's mark. There it is a linked number or sign that touches the text before it. */
function isNoteMark(element: Element): boolean {
  if (hasRole(element, /\bnoteref\b/)) return true;
  if (element.name !== "a" || !element.attribs.href?.includes("#") || !NOTE_MARK.test(textIn(element))) return false;

  const isNamed = /note|^fn/i.test(element.attribs.class ?? "");
  return isNamed || (element.prev !== null && /[^\s([§#–-]/.test(textIn(element.prev).at(-1) ?? ""));
}

/** A printed page's number would be joined to the words beside it, and the contents only repeat the headings. */
function isSkipped(element: Element): boolean {
  if (hasRole(element, /\bpagebreak\b/)) return textIn(element).trim().length <= MAX_MARK_LENGTH;
  if (element.name === "a" && BACK_ARROW.test(textIn(element))) return true;
  if (hasRole(element, /\bbacklink\b/)) return !/\d/.test(textIn(element));
  return hasRole(element, /\b(?:toc|landmarks|page-?list)\b/) || /^r[tp]$/.test(element.name) || isInvisible(element);
}

/** Puts the style sheets that a page links to into the page, before its own. */
function addStyleSheets(page: Document, elements: readonly Element[], path: string, book: Book): void {
  const paths = new Set(
    elements
      .filter(({ name, attribs }) => name === "link" && attribs.rel?.toLowerCase() === "stylesheet")
      .filter(({ attribs }) => !/print|amzn/.test(attribs.media ?? ""))
      .map(({ attribs }) => resolveHref(path, attribs.href ?? "").path),
  );

  const sheets: string[] = [];
  for (const each of paths) {
    const css = decode(book.fileAt(each) ?? Buffer.alloc(0)) ?? "";
    if (sheets.push(css) === MAX_STYLE_SHEETS) break;
    for (const [, href] of css.matchAll(IMPORT)) paths.add(resolveHref(each, href!).path);
  }
  page.children.unshift(...sheets.map((css) => new Element("style", {}, [new Text(css)])));
}

/** Raises each note's mark, which may be a plain link, and opens each footnote with the mark that refers to it. */
function markNotes(elements: readonly Element[], path: string): void {
  const marks = new Map<string | undefined, string>();

  for (const link of elements.filter(isNoteMark)) {
    const mark = textIn(link).trim();
    if (mark.length > MAX_MARK_LENGTH) continue;

    const target = resolveHref(path, link.attribs.href ?? "");
    if (target.path === path) marks.set(target.fragment, mark);
    link.attribs.style = `${link.attribs.style ?? ""};vertical-align:super`;
  }

  for (const note of elements.filter((element) => element.name !== "li" && hasRole(element, /\bfootnote\b/))) {
    // A note that is hidden on the page is shown when its mark is tapped.
    delete note.attribs.hidden;
    note.attribs.style = `${note.attribs.style ?? ""};display:block`;

    const mark = marks.get(note.attribs.id ?? "");
    const first = note.children.find((child) => isTag(child) || textIn(child).trim() !== "");
    const opening = first && isTag(first) && first.name === "p" ? first : note;
    const isMarked = mark === undefined || textIn(note).trimStart().startsWith(mark);
    opening.children.unshift(new Text(isMarked ? "Footnote " : `Footnote ${mark}: `));
  }
}
