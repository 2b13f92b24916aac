import { childOf, childrenOf, textIn } from "../archive/xml.ts";
import type { Content } from "../content/content.ts";
import { PackagePart } from "../office/package.ts";
import { BadFile } from "../problems.ts";
import { deckOf, type Slide } from "../slides/deck.ts";
import { type DeckSettings, readSlide } from "./read-slide.ts";

/** The first bytes of a PowerPoint 97 file, and of a newer file that has a password. */
const COMPOUND_FILE = Buffer.from("d0cf11e0", "hex");

const MISSING_SLIDE: Slide = {
  title: [],
  body: [{ kind: "unread", what: "a slide that is missing from the file" }],
  footers: [],
  speakerNotes: [],
  comments: [],
  hasPicture: false,
};

export function convertPowerPoint(bytes: Uint8Array): Content {
  if (COMPOUND_FILE.equals(bytes.subarray(0, COMPOUND_FILE.length)))
    throw new BadFile(
      "encrypted",
      "It has a password, or is in the old .ppt format. Save a copy as .pptx without a password.",
    );

  const file = PackagePart.open(bytes);
  const [presentation] = file.byType("officeDocument");
  if (presentation?.root.name !== "p:presentation")
    throw new BadFile("damaged", "It is not a PowerPoint file, whatever its name. Save it again as .pptx.");

  // The parts' names say nothing of the order, which is that of this list.
  const settings = settingsOf(presentation);
  const slides = childrenOf(childOf(presentation.root, "p:sldIdLst"), "p:sldId").map(({ attribs }) => {
    const part = presentation.byId(attribs["r:id"]);
    return part ? readSlide(part, settings) : MISSING_SLIDE;
  });

  const properties = file.byType("core-properties")[0]?.root;
  return deckOf(slides, {
    title: textIn(childOf(properties, "dc:title")),
    date: textIn(childOf(properties, "dcterms:modified")),
  });
}

function settingsOf(presentation: PackagePart): DeckSettings {
  const { cx, cy } = childOf(presentation.root, "p:sldSz")?.attribs ?? {};
  const authors = [...presentation.byType("commentAuthors"), ...presentation.byType("authors")]
    .flatMap(({ root }) => childrenOf(root))
    .map(({ attribs: { id = "", name = "" } }) => [id, name] as const);

  return {
    size: { width: Number(cx) || Number.POSITIVE_INFINITY, height: Number(cy) || Number.POSITIVE_INFINITY },
    authors: new Map(authors),
  };
}
