import { getResolvedPDFJS } from "unpdf";
import { groupBy } from "../../../core/algorithms/groups.ts";
import { type Inline, type Note, plain, type Unread } from "../../content/content.ts";
import type { Pdf } from "../open-pdf.ts";
import { inlinesOfRow, rowsOf, textOf } from "../rows.ts";
import { linesOf } from "./directions.ts";
import { type Box, BoxIndex, boxOf, type Matrix } from "./geometry.ts";
import type { Glyph, Painting } from "./painting.ts";
import { runsOf } from "./runs.ts";

/** An annotation that a viewer shows, as PDF.js describes it. */
export interface Annotation {
  id: string;
  subtype: string;
  pageIndex: number;
  annotationFlags: number;
  rect: number[];
  /** Eight numbers for each marked line of text. */
  quadPoints?: ArrayLike<number> | null;
  titleObj?: { str: string };
  contentsObj?: { str: string };
  richText?: { str?: string } | null;
  textContent?: string[];
  inReplyTo?: string | null;
  replyType?: string;
  file?: { filename?: string };
  fieldType?: string;
}

const LABELS: Record<string, string> = {
  FreeText: "Text box",
  Highlight: "Highlight",
  Underline: "Underline",
  Squiggly: "Underline",
  Caret: "Insertion",
  Stamp: "Stamp",
  Watermark: "Watermark",
};
const MARKS_TEXT = new Set(["Highlight", "Underline", "Squiggly", "StrikeOut"]);
/** The flags Invisible, Hidden and NoView. */
const NOT_SHOWN = 1 | 2 | 32;

/**
 * The annotations that a viewer shows, other than links, by page index. A page's own `getAnnotations` would read the
 * page's text a second time for the sake of its links.
 */
export async function annotationsByPage(pdf: Pdf): Promise<Map<number, Annotation[]>> {
  const { LINK, POPUP, ...others } = (await getResolvedPDFJS()).AnnotationType;
  const all = (await pdf.getAnnotationsByType(new Set(Object.values(others)), new Set())) as Annotation[] | null;
  const shown = (all ?? []).filter(
    ({ annotationFlags, quadPoints }) => !(annotationFlags & NOT_SHOWN) && quadPoints !== null,
  );
  return groupBy(shown, ({ pageIndex }) => pageIndex);
}

/** The glyphs that each highlight, underline or strike-out marks. `toPage` leads to the glyphs' coordinates. */
export function markedGlyphs(
  annotations: readonly Annotation[],
  glyphs: readonly Glyph[],
  page: Box,
  toPage: Matrix,
): Map<Annotation, Glyph[]> {
  const boxes = annotations
    .filter(({ subtype }) => MARKS_TEXT.has(subtype))
    .flatMap((annotation) => cornersOf(annotation).map((corners) => ({ ...boxOf(corners, toPage), annotation })));
  if (boxes.length === 0) return new Map();

  const index = new BoxIndex(page, boxes);
  const marks = glyphs.flatMap((glyph) =>
    [...new Set(index.at(glyph.middleX, glyph.middleY).map((box) => box.annotation))].map((by) => ({ by, glyph })),
  );
  return new Map([...groupBy(marks, ({ by }) => by)].map(([by, each]) => [by, each.map(({ glyph }) => glyph)]));
}

function cornersOf({ quadPoints, rect }: Annotation): number[][] {
  if (!quadPoints) return [rect];
  return Array.from({ length: quadPoints.length / 8 }, (_, quad) =>
    [0, 1, 6, 7].map((at) => quadPoints[quad * 8 + at]!),
  );
}

/** What people wrote on a page, with the words that they marked. */
export function notesOf(
  annotations: readonly Annotation[],
  marked: ReadonlyMap<Annotation, Glyph[]>,
  appearances: ReadonlyMap<string, Painting>,
): (Note | Unread)[] {
  return annotations.flatMap((annotation): (Note | Unread)[] => {
    const { id, subtype, titleObj, contentsObj, richText, textContent, inReplyTo, replyType, file } = annotation;
    const shown = () => linesOf(appearances.get(id)?.glyphs ?? []).join(" ");
    if (annotation.fieldType === "Sig") return [{ kind: "note", label: "Signature", inlines: plain(shown()) }];
    if (subtype === "Widget") return [];
    if (file) return [{ kind: "unread", what: `the attached file ${file.filename ?? ""}`.trim() }];

    // The members of a group all carry the words of its first.
    const written = replyType === "Group" ? "" : contentsObj?.str || richText?.str || textContent?.join(" ") || shown();
    const remark = written.replace(/\s+/g, " ").trim();
    if (subtype === "Ink" && !remark) return [{ kind: "unread", what: "handwriting or a drawing" }];

    const kind = LABELS[subtype] ?? (inReplyTo ? "Reply" : "Comment");
    const author = titleObj?.str.trim().slice(0, 80);
    const quote = subtype === "StrikeOut" ? [] : quoteOf(marked.get(annotation) ?? []);
    const isRepeat = textOf(quote) === remark;
    const inlines =
      quote.length > 0 ? [...plain("“"), ...quote, ...plain(remark && !isRepeat ? `” ${remark}` : "”")] : plain(remark);
    return [{ kind: "note", label: author ? `${kind} by ${author}` : kind, inlines }];
  });
}

function quoteOf(glyphs: readonly Glyph[]): Inline[] {
  return rowsOf(runsOf(glyphs)).flatMap((row, index) => [...plain(index > 0 ? " " : ""), ...inlinesOfRow(row)]);
}
