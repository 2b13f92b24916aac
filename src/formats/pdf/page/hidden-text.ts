import { REDACTED } from "../../content/inlines.ts";
import { type Box, BoxIndex } from "./geometry.ts";
import { BLACK, contrastOf, type Glyph, type Shape, WHITE } from "./painting.ts";

const MIN_CONTRAST = 0.03;
const MAX_REDACTION_CONTRAST = 0.2;
const MIN_OPACITY = 0.02;
/** A thinner shape is a line through a glyph or a strip of a gradient, and hides nothing. */
const MIN_COVER_EMS = 0.5;

/**
 * The glyphs that a reader can see: those that leave a mark, differ from their background, and are not painted over.
 * Where the colour behind a glyph is unknown, as on a photograph, the glyph is kept.
 */
export function visibleGlyphs(glyphs: readonly Glyph[], shapes: readonly Shape[], view: Box): Glyph[] {
  const index = new BoxIndex(view, shapes);
  const shapesAt = ({ middleX, middleY }: Glyph) => index.at(middleX, middleY);
  const scans = scansAmong(glyphs, shapesAt);

  const visible: Glyph[] = [];
  for (const glyph of glyphs) {
    const stack = shapesAt(glyph);
    const isInvisible = glyph.opacity < MIN_OPACITY;
    if (isInvisible && !stack.some((shape) => scans.has(shape))) continue;

    const cover = index.isCrowdedAt(glyph.middleX, glyph.middleY) ? undefined : coverOf(glyph, stack, isInvisible);
    if (cover === undefined) visible.push(glyph);
    else if (contrastOf(cover, BLACK) < MAX_REDACTION_CONTRAST) visible.push({ ...glyph, text: REDACTED });
  }
  return visible;
}

/** The colour that is seen in place of a glyph, if it is hidden. `stack` is the shapes at the glyph, topmost first. */
function coverOf(glyph: Glyph, stack: readonly Shape[], isOcr: boolean): string | undefined {
  // Some scanners paint the text, then a white page, then the picture.
  const isUnderPicture = stack[0]?.kind === "picture" && stack[0].order >= glyph.order;
  if (isUnderPicture) return undefined;

  const above = stack.find((shape) => shape.order >= glyph.order && colourAround(glyph, shape) !== undefined);
  if (above || isOcr || glyph.colour === undefined) return above?.colour;

  const below = stack.find(({ order }) => order < glyph.order);
  const background = below ? colourAround(glyph, below) : WHITE;
  return background && contrastOf(background, glyph.colour) < MIN_CONTRAST ? background : undefined;
}

const colourAround = ({ size }: Glyph, { width, height, colour }: Shape): string | undefined =>
  Math.min(width, height) >= MIN_COVER_EMS * size ? colour : undefined;

/** The pictures, and the letters drawn as figures, whose text is mostly invisible. That text says what they show. */
function scansAmong(glyphs: readonly Glyph[], shapesAt: (glyph: Glyph) => Shape[]): Set<Shape> {
  if (glyphs.every(({ opacity }) => opacity >= MIN_OPACITY)) return new Set();

  const leads = new Map<Shape, number>();
  for (const glyph of glyphs)
    for (const shape of shapesAt(glyph))
      if (shape.kind === "picture" || shape.kind === "figure")
        leads.set(shape, (leads.get(shape) ?? 0) + (glyph.opacity < MIN_OPACITY ? 1 : -0.25));
  return new Set([...leads].flatMap(([shape, lead]) => (lead > 0 ? [shape] : [])));
}
