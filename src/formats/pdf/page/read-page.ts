// Reads one page as it looks. Its operators are followed to find what is painted where (painter.ts). The glyphs that
// can be seen (hidden-text.ts) are turned level (directions.ts), marked if struck out (strikes.ts), and joined into
// runs (runs.ts). Form values join those runs (form-fields.ts), and other annotations become notes (annotations.ts).
import { getResolvedPDFJS } from "unpdf";
import { type Note, plain, type Unread } from "../../content/content.ts";
import { isMostlyRightToLeft } from "../bidi.ts";
import type { PdfPage } from "../open-pdf.ts";
import type { ExtractedPage, Rule, TextRun } from "../pdf-text.ts";
import { timesGivenUp } from "../warnings.ts";
import { type Annotation, markedGlyphs, notesOf } from "./annotations.ts";
import { UNKNOWN, withPlainCharacters } from "./characters.ts";
import { sortByDirection } from "./directions.ts";
import { fieldsOf, runsOfFields, withoutBlanks } from "./form-fields.ts";
import { type Box, boxOf, type Matrix, transformBox } from "./geometry.ts";
import { visibleGlyphs } from "./hidden-text.ts";
import { type PageResources, Painter } from "./painter.ts";
import { type Shape, WHITE } from "./painting.ts";
import { moveGlyphs, runsOf } from "./runs.ts";
import { markStruck } from "./strikes.ts";
import type { Font } from "./text-cursor.ts";

/** The annotations whose shapes can cover words or strike them out. */
const DRAWS_ON_TEXT = new Set(["Square", "Redact", "Line", "Polygon", "PolyLine"]);
/** A page with more is a chart or a map, and its longest are kept. */
const MAX_RULES = 4000;
const DAMAGED: Unread = { kind: "unread", what: "a damaged part of the page" };

export async function readPage(
  page: PdfPage,
  annotations: readonly Annotation[],
  isLayerShown: PageResources["isLayerShown"],
): Promise<Omit<ExtractedPage, "isScan">> {
  const view = boxOf(page.view);
  const givenUp = timesGivenUp();
  const painter = await paint(page, view, isLayerShown);
  const drawn = annotations.filter(({ subtype }) => DRAWS_ON_TEXT.has(subtype));
  const painted = [...painter.page.shapes, ...drawn.flatMap(({ id }) => painter.annotations.get(id)?.shapes ?? [])];

  const seen = visibleGlyphs(withPlainCharacters(painter.page.glyphs), painted, view);
  const { turns, body, sideways, watermarks } = sortByDirection(seen, view);
  const { width, height, transform } = page.getViewport({
    scale: 1 / page.userUnit,
    rotation: body.length > 0 ? turns * 90 : page.rotate,
  });
  const [sheet, toPage] = [{ x: 0, y: 0, width, height }, transform as unknown as Matrix];
  const shapes = painted.map((shape) => ({ ...shape, ...transformBox(shape, toPage) }));
  moveGlyphs(body, toPage);

  const strikes = markStruck(body, shapes, sheet);
  const marked = markedGlyphs(annotations, body, sheet, toPage);
  for (const [{ subtype }, glyphs] of marked)
    if (subtype === "StrikeOut") for (const glyph of glyphs) glyph.isStruck = true;

  const fields = fieldsOf(annotations, toPage);
  const glyphs = withoutBlanks(body, fields, sheet);
  const printed = runsOf(glyphs);
  const runs = [...printed.filter((run) => !isUnknownPassage(run)), ...runsOfFields(fields, printed)];
  const rules = rulesAmong(shapes.filter((shape) => !strikes.has(shape)));

  const unknown = glyphs.filter(({ text }) => text === UNKNOWN).length;
  const notes = [
    ...watermarks.map((text): Note => ({ kind: "note", label: "Watermark", inlines: plain(text) })),
    ...notesOf(annotations, marked, painter.annotations),
    ...unreadText(unknown, painter.page.hasLostText),
    ...(timesGivenUp() > givenUp ? [DAMAGED] : []),
  ];
  if (!isMostlyRightToLeft(runs.map(({ text }) => text).join(""))) return { height, runs, rules, sideways, notes };

  const mirror = <Item extends TextRun | Rule>(item: Item): Item => ({ ...item, x: width - item.x - item.width });
  const mirrored = runs.map((run) => ({ ...mirror(run), isMirrored: true }));
  return { height, runs: mirrored, rules: rules.map(mirror), sideways, notes };
}

async function paint(page: PdfPage, view: Box, isLayerShown: PageResources["isLayerShown"]): Promise<Painter> {
  const [{ OPS }, list] = await Promise.all([getResolvedPDFJS(), page.getOperatorList()]);
  const operators = new Map(Object.entries(OPS).map(([name, code]) => [code as number, name]));

  // Fonts arrive apart from the list, and one that failed to load arrives as an error's text.
  const needed = list.fnArray.flatMap((code, index) => (code === OPS.dependency ? list.argsArray[index] : []));
  const fonts = new Map<string, Font>();
  for (const id of new Set<string>(needed)) {
    if (!id.startsWith("g_") || /img_|mask_|pattern_/.test(id)) continue;
    const font = await new Promise<Font | string | null>((resolve) => page.commonObjs.get(id, resolve));
    if (!font || typeof font !== "object") continue;

    const { name, fontMatrix, bbox, vertical, isType3Font } = font;
    fonts.set(id, { loadedName: id, name, fontMatrix, bbox, vertical, isType3Font });
  }

  const painter = new Painter({ view, operators, fonts, isLayerShown });
  painter.paint(list);
  return painter;
}

/** A lone unknown glyph keeps its place, so that the digits on either side of it do not join. */
const isUnknownPassage = ({ text, width, size }: TextRun): boolean => text === UNKNOWN && width > 3 * size;

function unreadText(unknown: number, hasLostText: boolean): Unread[] {
  if (hasLostText) return [{ kind: "unread", what: "text in a damaged font" }];
  const count = unknown === 1 ? "a character" : `${unknown} characters`;
  return unknown > 0 ? [{ kind: "unread", what: `${count} in a font with no Unicode mapping` }] : [];
}

function rulesAmong(shapes: readonly Shape[]): Rule[] {
  const rules = shapes
    .filter(({ kind, colour }) => kind === "line" || (kind === "fill" && colour !== WHITE))
    .map(({ x, y, width, height }) => ({ x, y, width, height }));
  if (rules.length <= MAX_RULES) return rules;
  return rules.sort((one, other) => other.width + other.height - one.width - one.height).slice(0, MAX_RULES);
}
