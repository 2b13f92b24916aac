// Reads a page of Notion's HTML export, which shows its check boxes and separates its tags only by a style sheet.
import { type Document, type Element, isTag } from "domhandler";
import type { Read } from "../../core/model/source.ts";
import { noteNameOf } from "../../core/text/names/addresses.ts";
import type { Inline } from "../content/content.ts";
import { labelOf } from "../fields.ts";
import type { FileContent } from "../format.ts";
import { partsOfHtml } from "../html/html-parts.ts";
import { isInvisible, textIn } from "../html/main-content.ts";
import { elementsIn } from "../html/parse.ts";
import { EXTERNAL_URL, relativeLink } from "../markdown/markdown-links.ts";
import { appendText, checkBoxAttributes, rewrite } from "./edit-html.ts";
import { notionIdOf } from "./export-names.ts";
import { readExportedNote } from "./exported-note.ts";
import { notionTarget } from "./notion-markdown.ts";

const hasClass = ({ attribs }: Element, name: string): boolean => attribs.class?.split(" ").includes(name) ?? false;

/** The page's note, or undefined if the file is not Notion's. */
export function readNotionPage(
  { key, uri }: Pick<FileContent, "key" | "uri">,
  page: Document,
): Iterable<Read> | undefined {
  const id = notionIdOf(key);
  const elements = id ? elementsIn(page) : [];
  const heading = elements.find((element) => hasClass(element, "page-title"));
  if (!heading) return undefined;

  const rows = elements.filter((element) => hasClass(element, "property-row"));
  for (const element of elements) restyle(element);

  const isSkipped = (element: Element) =>
    isInvisible(element) || element === heading || ["properties", "icon"].some((name) => hasClass(element, name));
  const properties = rows.map((row) => {
    const [name, value] = row.children.filter(isTag);
    return { name: (name && labelOf(textIn(name, isSkipped))) ?? "", value: value ? inlinesIn(value, isSkipped) : [] };
  });

  return readExportedNote(
    { key, uri },
    {
      kind: "html",
      title: labelOf(textIn(heading)) ?? noteNameOf(key),
      id,
      properties,
      parts: partsOfHtml(page, { isSkipped }),
      targetOf: (href) => notionTarget(href, key) ?? (EXTERNAL_URL.test(href) ? undefined : relativeLink(href, key)),
    },
  );
}

function restyle(element: Element): void {
  const { name, next } = element;
  const isListed = (each: Element) => hasClass(each, "selected-value") || hasClass(each, "user");

  if (hasClass(element, "checkbox"))
    rewrite(element, "input", checkBoxAttributes(hasClass(element, "checkbox-on")), "");
  // A finished to-do is drawn with a line through it, but its words still stand.
  else if (hasClass(element, "to-do-children-checked")) rewrite(element, "span", {});
  else if (name === "time") rewrite(element, "span", {}, textIn(element).replace(/^@/, ""));
  else if (isListed(element) && next && isTag(next) && isListed(next)) appendText(element, ", ");
}

function inlinesIn(cell: Element, isSkipped: (element: Element) => boolean): Inline[] {
  const box = cell.children.filter(isTag).find(({ name }) => name === "input");
  if (box) return [{ isTicked: "checked" in box.attribs }];

  return partsOfHtml(cell, { isSkipped }).flatMap((part, index) =>
    "inlines" in part ? [...(index > 0 ? [{ text: ", " }] : []), ...part.inlines] : [],
  );
}
