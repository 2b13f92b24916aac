import { childOf, childrenOf, descendantsOf, type Element } from "../archive/xml.ts";
import { type Colour, WHITE } from "../content/colours.ts";
import type { Content, Note } from "../content/content.ts";
import { joinParts, wordsIn } from "../content/inlines.ts";
import { withTabbedTables } from "../content/tabbed-tables.ts";
import { elementsIn } from "../html/parse.ts";
import { BlockReader } from "./block-reader.ts";
import { notOpenDocument, type OpenDocument, openDocument } from "./package.ts";
import { isPainted, Styles } from "./styles.ts";

const HEADER_OR_FOOTER = /^(?:style|loext):(header|footer)(?:-left|-first)?$/;

/** What is left of "Page 2 of 9" without its numbers. */
const PAGE_WORDS = /^[\s\p{P}]*(?:(?:page|p|of|seite|von|sur|página|pagina|de|di|van)[\s\p{P}]*){0,3}$/iu;

/** The content of an ODT file, with its tracked changes accepted. */
export function convertText(bytes: Uint8Array): Content {
  const document = openDocument(bytes);
  const body = childOf(document.content, "office:body", "office:text");
  if (!body) throw notOpenDocument();

  const styles = new Styles(document.styles, document.content);
  const parts = new BlockReader(document, body, styles).blocks(body, {
    look: { background: paperOf(document, body, styles) },
  });
  return {
    ...document.properties,
    parts: [...withTabbedTables(parts), ...headersAndFootersOf(document, body, styles)],
  };
}

/** The paper is known to be white only if no page is painted, and no drawing lies behind the text. */
function paperOf(document: OpenDocument, body: Element, styles: Styles): Colour {
  const pages = ["style:page-layout-properties", "style:drawing-page-properties"];
  if (pages.some((name) => descendantsOf(document.styles, name).some(isPainted))) return undefined;

  const mayLieUnderText = ({ attribs }: Element) =>
    styles.property("graphic", attribs["draw:style-name"], "style:wrap") === "run-through";
  const hasMarginDrawing = elementsIn(childOf(document.styles, "office:master-styles") ?? body).some(({ name }) =>
    name.startsWith("draw:"),
  );
  return hasMarginDrawing || elementsIn(body).some(mayLieUnderText) ? undefined : WHITE;
}

/** Each different header and footer, once. */
function headersAndFootersOf(document: OpenDocument, body: Element, styles: Styles): Note[] {
  const reader = new BlockReader(document, undefined, new Styles(document.styles, document.styles));
  const notes = new Map<string, Note>();

  for (const region of usedPagesOf(document, body, styles).flatMap((page) => childrenOf(page))) {
    const [, place] = HEADER_OR_FOOTER.exec(region.name) ?? [];
    if (!place || region.attribs["style:display"] === "false") continue;

    for (const paragraph of descendantsOf(region, "text:p")) removePageNumbers(paragraph);
    const inlines = joinParts(reader.blocks(region).filter((part) => !PAGE_WORDS.test(wordsIn(joinParts([part])))));
    const words = wordsIn(inlines);
    if (words !== "") notes.set(words, { kind: "note", label: place === "header" ? "Header" : "Footer", inlines });
  }
  return [...notes.values()];
}

function removePageNumbers(paragraph: Element): void {
  for (const name of ["text:page-number", "text:page-count"])
    for (const field of descendantsOf(paragraph, name)) field.children = [];
}

/** The page styles that the text uses. A template brings others, whose headers are never shown. */
function usedPagesOf(document: OpenDocument, body: Element, styles: Styles): Element[] {
  const pages = childrenOf(childOf(document.styles, "office:master-styles"), "style:master-page");
  const byName = new Map(pages.map((page) => [page.attribs["style:name"], page]));

  const blocksIn = (parent: Element): Element[] =>
    childrenOf(parent).flatMap((child) =>
      /^text:(?:section|list|list-item)$/.test(child.name) ? blocksIn(child) : child,
    );
  const named = blocksIn(body)
    .filter(({ name }) => /^text:[ph]$|^table:table$/.test(name))
    .map(({ attribs: { "text:style-name": paragraph, "table:style-name": table } }) =>
      styles.property(table ? "table" : "paragraph", table ?? paragraph, "style:master-page-name"),
    );

  const opening = byName.get(named[0]) ?? byName.get("Standard") ?? pages[0];
  const used = new Set([opening, ...named.map((name) => byName.get(name))]);
  for (const page of used) used.add(byName.get(page?.attribs["style:next-style-name"]));
  return [...used].flatMap((page) => page ?? []);
}
