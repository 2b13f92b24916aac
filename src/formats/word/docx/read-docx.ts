// Reads WordprocessingML (ECMA-376 part 1, chapter 17). The body is read from top to bottom, and each note, text box
// and picture is read where the body refers to it. The headers and footers come last.
import { childOf, childrenOf, descendantsOf, type Element, textIn } from "../../archive/xml.ts";
import type { Content, Part } from "../../content/content.ts";
import { BadFile } from "../../problems.ts";
import { type Colour, WHITE } from "../colours.ts";
import { Margins, withNotesAfterLists } from "../notes.ts";
import { NoteParts } from "./note-parts.ts";
import { Numbering } from "./numbering.ts";
import { WordPackage } from "./package.ts";
import { isOn, isTrue } from "./properties.ts";
import { readBlocks } from "./read-blocks.ts";
import type { Scope } from "./scope.ts";
import { Styles } from "./styles.ts";

interface Margin {
  label: "Header" | "Footer";
  path: string;
  root: Element;
}

/** Reads a file that a Word file holds whole. */
type InsertedReader = (bytes: Uint8Array, path: string) => Promise<Part[] | undefined>;

export async function readDocx(bytes: Uint8Array, readInserted: InsertedReader): Promise<Content> {
  const files = new WordPackage(bytes);
  const path = files.pathOf("officeDocument", "") ?? "word/document.xml";
  const root = files.takeXml(path);
  const body = childOf(root, "w:body");
  if (!root || !body)
    throw new BadFile("damaged", "It is an archive with no Word document in it. Give it its right extension.");

  const partOf = (type: string): Element | undefined => files.takeXml(files.pathOf(type, path) ?? `word/${type}.xml`);
  const [styles, settings] = [new Styles(partOf("styles")), partOf("settings")];
  const numbering = new Numbering(partOf("numbering"), styles);
  const notes = new NoteParts(files, path, settings, body);
  const margins = marginsOf(files, path, notes.sections, settings);

  const inserted = await insertedIn(files, path, readInserted);
  const page = pageColourOf(root, margins);
  const scope: Scope = { files, styles, numbering, notes, readBlocks, inserted, path, page, background: page };
  const properties = files.takeXml(files.pathOf("core-properties", "") ?? "docProps/core.xml");
  const parts = [...withNotesAfterLists(readBlocks(body, scope)), ...readMargins(margins, scope)];
  const isOnlyPictures = parts.length === 0 && descendantsOf(body, "w:drawing").length > 0;
  return {
    parts: isOnlyPictures ? [{ kind: "unread", what: "pictures" }] : parts,
    title: textIn(childOf(properties, "dc:title")),
    date: textIn(childOf(properties, "dcterms:modified")),
  };
}

async function insertedIn(files: WordPackage, main: string, read: InsertedReader): Promise<Scope["inserted"]> {
  const inserted: Scope["inserted"] = new Map();
  for (const { type, path } of files.relationshipsOf(main).values()) {
    const bytes = /^afChunk$/i.test(type) ? files.take(path) : undefined;
    if (bytes) inserted.set(path, await read(bytes, path));
  }
  return inserted;
}

/** The headers and footers that some page shows. Word keeps those of first and even pages when they are switched off. */
function marginsOf(
  files: WordPackage,
  main: string,
  sections: readonly Element[],
  settings: Element | undefined,
): Margin[] {
  const hasEvenPages = isOn(childOf(settings, "w:evenAndOddHeaders"));
  /** A section keeps each header and footer of the one before, unless it names its own. */
  const current = new Map<string, Element>();

  return sections.flatMap((section) => {
    for (const each of childrenOf(section))
      if (/^w:(?:head|foot)erReference$/.test(each.name)) current.set(each.name + typeOf(each), each);

    const isShown = { default: true, even: hasEvenPages, first: isOn(childOf(section, "w:titlePg")) };
    return [...current.values()].flatMap((reference): Margin[] => {
      const path = files.relationshipsOf(main).get(reference.attribs["r:id"] ?? "")?.path ?? "";
      const root = isShown[typeOf(reference)] ? files.takeXml(path) : undefined;
      return root ? [{ label: reference.name === "w:headerReference" ? "Header" : "Footer", path, root }] : [];
    });
  });
}

function typeOf({ attribs: { "w:type": type } }: Element): "default" | "even" | "first" {
  return type === "even" || type === "first" ? type : "default";
}

function readMargins(written: readonly Margin[], scope: Scope): Part[] {
  const margins = new Margins();
  for (const { label, path, root } of written)
    margins.add(label, readBlocks(root, { ...scope, path, isInMargin: true }));
  return margins.parts;
}

/** The colour of the page, which is not known if a picture or a shape may lie behind the text. */
function pageColourOf(root: Element, margins: readonly Margin[]): Colour {
  const background = childOf(root, "w:background");
  const colour = background?.attribs["w:color"] ?? WHITE;
  const hasBackdrop =
    [root, ...margins.map((margin) => margin.root)].some(hasShapeBehindText) ||
    // Whatever is drawn in a header lies behind the body.
    margins.some((margin) => descendantsOf(margin.root, "wp:anchor").length > 0);
  return hasBackdrop || childrenOf(background).length > 0 || colour.toUpperCase() !== WHITE ? undefined : WHITE;
}

function hasShapeBehindText(element: Element): boolean {
  if (element.name === "wp:anchor") return isTrue(element.attribs.behindDoc);
  if (element.name === "w:pict")
    return childrenOf(element).some(
      (shape) => /z-index: ?-/.test(shape.attribs.style ?? "") && !childOf(shape, "v:textpath"),
    );
  return element.children.some((child) => "attribs" in child && hasShapeBehindText(child));
}
