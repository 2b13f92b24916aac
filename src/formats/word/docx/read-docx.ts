// Reads WordprocessingML (ECMA-376 part 1, chapter 17). The body is read from top to bottom, and each note, text box
// and picture is read where the body refers to it. The headers and footers come last.
import { childOf, childrenOf, descendantsOf, type Element, textIn } from "../../archive/xml.ts";
import { type Colour, WHITE } from "../../content/colours.ts";
import type { Content, Part } from "../../content/content.ts";
import { PackagePart } from "../../office/package.ts";
import { BadFile } from "../../problems.ts";
import { Margins, withNotesAfterLists } from "../notes.ts";
import { NoteParts } from "./note-parts.ts";
import { Numbering } from "./numbering.ts";
import { isOn, isTrue } from "./properties.ts";
import { readBlocks } from "./read-blocks.ts";
import type { Scope } from "./scope.ts";
import { Styles } from "./styles.ts";

/** The parts that may hold text. Pictures, fonts and embedded objects are never unpacked. */
const TEXT_PART = /^(?!.*\/embeddings\/).*\.(?:xml|rels|x?html?|mht|mhtml|rtf|txt|docx|dat)$/i;

/** Each header or footer, and which of the two it is. */
type MarginParts = Map<PackagePart, "Header" | "Footer">;

/** Reads a file that a Word file holds whole. */
type InsertedReader = (bytes: Uint8Array, path: string) => Promise<Part[] | undefined>;

export async function readDocx(bytes: Uint8Array, readInserted: InsertedReader): Promise<Content> {
  const files = PackagePart.open(bytes, TEXT_PART);
  const main = files.byType("officeDocument")[0] ?? files.at("word/document.xml");
  const body = childOf(main?.root, "w:body");
  if (!main || !body)
    throw new BadFile("damaged", "It is an archive with no Word document in it. Give it its right extension.");

  const partOf = (type: string): Element | undefined => (main.byType(type)[0] ?? main.at(`${type}.xml`))?.root;
  const [styles, settings] = [new Styles(partOf("styles")), partOf("settings")];
  const numbering = new Numbering(partOf("numbering"), styles);
  const notes = new NoteParts(main, settings, body);
  const margins = marginsOf(main, notes.sections, settings);

  const inserted = await insertedIn(main, readInserted);
  const page = pageColourOf(
    main.root,
    [...margins.keys()].map(({ root }) => root),
  );
  const scope: Scope = {
    styles,
    numbering,
    notes,
    readBlocks,
    inserted,
    placed: new Set(),
    part: main,
    page,
    background: page,
  };
  const properties = (files.byType("core-properties")[0] ?? files.at("docProps/core.xml"))?.root;
  const parts = [...withNotesAfterLists(readBlocks(body, scope)), ...readMargins(margins, scope)];
  const isOnlyPictures = parts.length === 0 && descendantsOf(body, "w:drawing").length > 0;
  return {
    parts: isOnlyPictures ? [{ kind: "unread", what: "pictures" }] : parts,
    title: textIn(childOf(properties, "dc:title")),
    date: textIn(childOf(properties, "dcterms:modified")),
  };
}

async function insertedIn(main: PackagePart, read: InsertedReader): Promise<Scope["inserted"]> {
  const inserted: Scope["inserted"] = new Map();
  for (const part of new Set([...main.byType("aFChunk"), ...main.byType("afChunk")]))
    inserted.set(part, await read(part.bytes, part.path));
  return inserted;
}

/** The headers and footers that some page shows. Word keeps those of first and even pages when they are switched off. */
function marginsOf(main: PackagePart, sections: readonly Element[], settings: Element | undefined): MarginParts {
  const hasEvenPages = isOn(childOf(settings, "w:evenAndOddHeaders"));
  const margins: MarginParts = new Map();
  /** A section keeps each header and footer of the one before, unless it names its own. */
  const current = new Map<string, Element>();

  for (const section of sections) {
    for (const each of childrenOf(section))
      if (/^w:(?:head|foot)erReference$/.test(each.name)) current.set(each.name + typeOf(each), each);

    const isShown = { default: true, even: hasEvenPages, first: isOn(childOf(section, "w:titlePg")) };
    for (const reference of current.values()) {
      const part = isShown[typeOf(reference)] ? main.byId(reference.attribs["r:id"]) : undefined;
      if (part) margins.set(part, reference.name === "w:headerReference" ? "Header" : "Footer");
    }
  }
  return margins;
}

function typeOf({ attribs: { "w:type": type } }: Element): "default" | "even" | "first" {
  return type === "even" || type === "first" ? type : "default";
}

function readMargins(written: MarginParts, scope: Scope): Part[] {
  const margins = new Margins();
  for (const [part, label] of written) margins.add(label, readBlocks(part.root, { ...scope, part, isInMargin: true }));
  return margins.parts;
}

/** The colour of the page, which is not known if a picture or a shape may lie behind the text. */
function pageColourOf(root: Element, margins: readonly Element[]): Colour {
  const background = childOf(root, "w:background");
  const colour = background?.attribs["w:color"] ?? WHITE;
  const hasBackdrop =
    [root, ...margins].some(hasShapeBehindText) ||
    // Whatever is drawn in a header lies behind the body.
    margins.some((margin) => descendantsOf(margin, "wp:anchor").length > 0);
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
