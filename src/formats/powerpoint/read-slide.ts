import { childOf, childrenOf, descendantsOf, type Element, textIn } from "../archive/xml.ts";
import { type Note, type Part, plain } from "../content/content.ts";
import { commentOf, hasWords, joinParts, pictureOf, wordsIn } from "../content/inlines.ts";
import { chosenChildren, isTrue, type PackagePart } from "../office/package.ts";
import { partsOfBody } from "../office/text-body.ts";
import type { Slide } from "../slides/deck.ts";
import { type Box, boundsOf, inReadingOrder, isOffSlide, type Shape } from "../slides/reading-order.ts";
import { partsOfFrame } from "./graphic-frame.ts";
import { inheritanceOf, placeholderOf } from "./placeholders.ts";

/** What all slides of a deck share. */
export interface DeckSettings {
  size: Pick<Box, "width" | "height">;
  /** The names of the comments' authors, by id. */
  authors: ReadonlyMap<string, string>;
}

/** Moves a box from a group's coordinates to the slide's. */
type Placement = (box: Box) => Box;

/** Reads one slide. Returns undefined if it is hidden. */
export function readSlide(part: PackagePart, { size, authors }: DeckSettings): Slide | undefined {
  if (!isTrue(part.root.attribs.show ?? "1")) return undefined;

  const slide: Slide = {
    title: [],
    body: [],
    footers: [],
    speakerNotes: part.byType("notesSlide").flatMap(speakerNotesOf),
    comments: part.byType("comments").flatMap((comments) => commentsOf(comments, authors)),
    hasPicture: false,
  };

  const shapesIn = (group: Element | undefined, place: Placement): Shape[] =>
    chosenChildren(group).flatMap((element): Shape[] => {
      if (isHidden(element)) return [];
      if (element.name === "p:grpSp") {
        const members = shapesIn(element, placementOf(element, place));
        return [{ parts: inReadingOrder(members), box: boundsOf(members) }];
      }

      const { type, twins, listStyles } = inheritanceOf(element, part);
      const written = [element, ...twins].map(boxOf).find(Boolean);
      const box = written && place(written);
      if (isOffSlide(box, size)) return [];

      slide.hasPicture ||= element.name === "p:pic";
      if (element.name === "p:pic") return [{ parts: pictureOf(propertiesOf(element).descr), box }];
      if (element.name === "p:graphicFrame") return [{ parts: partsOfFrame(element, part), box }];
      const parts = partsOfBody(childOf(element, "p:txBody"), part, listStyles);
      return takePlaceholder(slide, type, element, parts) ? [] : [{ parts, box }];
    });

  slide.body = inReadingOrder(shapesIn(childOf(part.root, "p:cSld", "p:spTree"), (box) => box));
  return slide;
}

/** Takes a title or a footer out of the body, and drops a slide's number and today's date. */
function takePlaceholder(slide: Slide, type: string | undefined, shape: Element, parts: Part[]): boolean {
  const isTitle = (type === "title" || type === "ctrTitle") && !hasWords(slide.title);
  const isFooter = type === "ftr" || (type === "dt" && descendantsOf(shape, "a:fld").length === 0);

  if (isTitle) slide.title = joinParts(parts);
  if (isFooter) slide.footers.push(wordsIn(joinParts(parts)));
  return isTitle || isFooter || type === "dt" || type === "sldNum";
}

const propertiesOf = (shape: Element): Element["attribs"] => childOf(childrenOf(shape)[0], "p:cNvPr")?.attribs ?? {};

const isHidden = (shape: Element): boolean => isTrue(propertiesOf(shape).hidden);

function boxOf(shape: Element): Box | undefined {
  return rectangleOf(childOf(shape, "p:spPr", "a:xfrm") ?? childOf(shape, "p:xfrm"), "a:off", "a:ext");
}

function rectangleOf(transform: Element | undefined, offsetName: string, extentName: string): Box | undefined {
  const [offset, extent] = [childOf(transform, offsetName)?.attribs, childOf(transform, extentName)?.attribs];
  const box = {
    left: Number(offset?.x),
    top: Number(offset?.y),
    width: Number(extent?.cx),
    height: Number(extent?.cy),
  };
  return Object.values(box).every(Number.isFinite) ? box : undefined;
}

/** A group's members have coordinates of their own, which the group stretches over its box. */
function placementOf(group: Element, outer: Placement): Placement {
  const transform = childOf(group, "p:grpSpPr", "a:xfrm");
  const [frame, inner] = [rectangleOf(transform, "a:off", "a:ext"), rectangleOf(transform, "a:chOff", "a:chExt")];
  if (!frame || !inner?.width || !inner.height) return outer;

  const placed = outer(frame);
  const [across, down] = [placed.width / inner.width, placed.height / inner.height];
  return ({ left, top, width, height }) => ({
    left: placed.left + (left - inner.left) * across,
    top: placed.top + (top - inner.top) * down,
    width: width * across,
    height: height * down,
  });
}

/** A notes page also has a picture of the slide, a header and a number, which are placeholders of other types. */
function speakerNotesOf(notes: PackagePart): Slide["speakerNotes"] {
  return descendantsOf(notes.root, "p:sp")
    .filter((shape) => !isHidden(shape) && (placeholderOf(shape)?.attribs.type ?? "body") === "body")
    .flatMap((shape) => partsOfBody(childOf(shape, "p:txBody"), notes))
    .map((paragraph) => joinParts([paragraph]));
}

/** Reads the older comments, which are plain text, and the newer ones, which have replies. */
function commentsOf(comments: PackagePart, authors: DeckSettings["authors"]): Note[] {
  return childrenOf(comments.root)
    .flatMap((comment) => [comment, ...descendantsOf(comment, "p188:reply")])
    .map((comment) => {
      const body = childOf(comment, "p188:txBody");
      const inlines = body ? joinParts(partsOfBody(body, comments)) : plain(textIn(childOf(comment, "p:text")));
      return commentOf(authors.get(comment.attribs.authorId ?? ""), inlines);
    })
    .filter(({ inlines }) => hasWords(inlines));
}
