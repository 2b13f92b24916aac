import { childOf, childrenOf, type Element, textIn } from "../archive/xml.ts";
import type { Content, Note } from "../content/content.ts";
import { hasWords, joinParts, wordsIn } from "../content/inlines.ts";
import { deckOf, type Slide } from "../slides/deck.ts";
import { type Box, boundsOf, inReadingOrder, isOffSlide, type Shape } from "../slides/reading-order.ts";
import { asParts, BlockReader, isHiddenShape } from "./block-reader.ts";
import { Counter } from "./numbering.ts";
import { notOpenDocument, type OpenDocument, openDocument } from "./package.ts";
import { Styles } from "./styles.ts";

interface Presentation {
  reader: BlockReader;
  styles: Styles;
  /** The size of each master's page, by the master's name. */
  sizes: ReadonlyMap<string | undefined, Pick<Box, "width" | "height">>;
  /** The text of each footer that slides share, by its name. */
  footers: ReadonlyMap<string | undefined, string>;
}

const MILLIMETRES: Record<string, number> = { mm: 1, cm: 10, in: 25.4, pt: 25.4 / 72, pc: 25.4 / 6, px: 25.4 / 96 };

/** The content of an ODP file. */
export function convertPresentation(bytes: Uint8Array): Content {
  const document = openDocument(bytes);
  const body = childOf(document.content, "office:body", "office:presentation");
  if (!body) throw notOpenDocument();

  const styles = new Styles(document.styles, document.content);
  const footers = childrenOf(body, "presentation:footer-decl");
  const presentation: Presentation = {
    reader: new BlockReader(document, body, styles),
    styles,
    sizes: sizesOf(document),
    footers: new Map(footers.map((footer) => [footer.attribs["presentation:name"], textIn(footer).trim()])),
  };
  const slides = childrenOf(body, "draw:page").map((page) => readSlide(page, presentation));
  return deckOf(slides, document.properties);
}

/** Reads one slide. Returns undefined if it is hidden. */
function readSlide(page: Element, { reader, styles, sizes, footers }: Presentation): Slide | undefined {
  const setting = (name: string) => styles.property("drawing-page", page.attribs["draw:style-name"], name);
  if (setting("presentation:visibility") === "hidden") return undefined;

  const size = sizes.get(page.attribs["draw:master-page-name"]);
  const footer = footers.get(page.attribs["presentation:use-footer-name"]);
  const partsOf = (shape: Element) => asParts(reader.drawing(shape, new Counter(true)));
  const slide: Slide = {
    title: [],
    body: [],
    footers: footer && setting("presentation:display-footer") !== "false" ? [footer] : [],
    speakerNotes: shapesOf(childOf(page, "presentation:notes"))
      .filter(({ attribs }) => (attribs["presentation:class"] ?? "notes") === "notes")
      .flatMap((shape) => partsOf(shape).map((paragraph) => joinParts([paragraph]))),
    comments: childrenOf(page)
      .filter(({ name }) => name.endsWith(":annotation"))
      .map((annotation): Note => reader.inline.commentOf(annotation)),
    hasPicture: false,
  };

  const shapesIn = (group: Element): Shape[] =>
    shapesOf(group).flatMap((shape): Shape[] => {
      if (shape.name === "draw:g" || shape.name === "draw:a") {
        const members = shapesIn(shape);
        return [{ parts: inReadingOrder(members), box: boundsOf(members) }];
      }

      const [box, role] = [boxOf(shape), shape.attribs["presentation:class"]];
      if ((size && isOffSlide(box, size)) || role === "page-number" || role === "date-time") return [];

      const parts = partsOf(shape);
      slide.hasPicture ||= childOf(shape, "draw:image") !== undefined;
      if (role === "title" && !hasWords(slide.title)) slide.title = joinParts(parts);
      else if (role === "footer") slide.footers.push(wordsIn(joinParts(parts)));
      else return [{ parts, box }];
      return [];
    });

  slide.body = inReadingOrder(shapesIn(page));
  return slide;
}

const shapesOf = (parent: Element | undefined): Element[] =>
  childrenOf(parent).filter((child) => child.name.startsWith("draw:") && !isHiddenShape(child));

/** A shape that is rotated has no `svg:x`, and is placed by its transform's last step. */
function boxOf({ attribs }: Element): Box | undefined {
  const [, x, y] = /translate ?\(([^\s,)]{1,30})[ ,]{1,3}([^\s,)]{1,30})\)/.exec(attribs["draw:transform"] ?? "") ?? [];
  const box = {
    left: lengthOf(attribs["svg:x"] ?? x),
    top: lengthOf(attribs["svg:y"] ?? y),
    width: lengthOf(attribs["svg:width"]),
    height: lengthOf(attribs["svg:height"]),
  };
  return Object.values(box).every(Number.isFinite) ? box : undefined;
}

/** A length in millimetres, or NaN. */
const lengthOf = (written = ""): number => Number.parseFloat(written) * (MILLIMETRES[written.slice(-2)] ?? Number.NaN);

function sizesOf({ styles: root }: OpenDocument): Presentation["sizes"] {
  const styles = new Styles(root, root);
  return new Map(
    childrenOf(childOf(root, "office:master-styles"), "style:master-page").map(({ attribs }) => {
      const length = (name: string) =>
        lengthOf(styles.property("style:page-layout", attribs["style:page-layout-name"], name)) ||
        Number.POSITIVE_INFINITY;
      return [attribs["style:name"], { width: length("fo:page-width"), height: length("fo:page-height") }];
    }),
  );
}
