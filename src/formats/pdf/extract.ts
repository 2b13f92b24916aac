import { getResolvedPDFJS } from "unpdf";
import { MAX_DOCUMENT_BYTES, MAX_DOCUMENT_SIZE } from "../limits.ts";
import { BadFile } from "../problems.ts";
import { openPdf, type Pdf, type PdfPage } from "./open-pdf.ts";
import { annotationsByPage } from "./page/annotations.ts";
import { readPage } from "./page/read-page.ts";
import type { ExtractedPage, PdfText } from "./pdf-text.ts";

const MAX_PAGES = 5000;

/** A scan may have a page number or a stamp that was added as text. */
const MAX_LETTERS_ON_A_SCAN = 40;
const MIN_PIXELS_OF_A_SCAN = 100_000;

/** Larger pictures are not decoded to read text. The glyphs of a bitmap font are smaller. */
const MAX_PIXELS_DECODED = 128 * 128;

/** What an XFA form prints for the viewers that cannot show it. */
const XFA_PLACEHOLDER = /^Please wait|requires? (?:Adobe|a later version)/i;

export function extractText(bytes: Uint8Array): Promise<PdfText> {
  return withPdf(bytes, MAX_PIXELS_DECODED, async (pdf) => {
    if (pdf.numPages > MAX_PAGES)
      throw new BadFile(
        "too-large",
        `It has ${pdf.numPages} pages, over the limit of ${MAX_PAGES}. Split it into smaller files.`,
      );

    const pages = await readPages(pdf);
    await markScans(pages, bytes);

    const info = (await pdf.getMetadata()).info as Record<string, unknown> & { Custom?: Record<string, unknown> };
    if (info.IsXFAPresent && !info.IsAcroFormPresent && pages[0]) markXfaForm(pages[0]);

    const [title, author, subject, created, doi] = [
      info.Title,
      info.Author,
      info.Subject,
      info.CreationDate,
      info.Custom?.doi,
    ].map((value) => (typeof value === "string" ? value.trim() : undefined));
    return { pages, info: { title, author, subject, created, doi } };
  });
}

async function readPages(pdf: Pdf): Promise<ExtractedPage[]> {
  const layers = await pdf.getOptionalContentConfig();
  const annotations = await annotationsByPage(pdf);
  const pages: ExtractedPage[] = [];
  let letters = 0;

  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    pages.push({
      ...(await readPage(page, annotations.get(number - 1) ?? [], (layer) => layers.isVisible(layer))),
      isScan: false,
    });
    page.cleanup();

    letters += lettersOn(pages.at(-1)!);
    if (letters > MAX_DOCUMENT_BYTES)
      throw new BadFile(
        "too-large",
        `Its text is over the limit of ${MAX_DOCUMENT_SIZE}. Split it into smaller files.`,
      );
  }
  return pages;
}

const lettersOn = ({ runs, sideways }: ExtractedPage): number =>
  runs.reduce((sum, run) => sum + (run.isField ? 0 : run.text.length), sideways.length);

/** Opens the file again, with its pictures, if some page has too little text to be anything but a scan. */
async function markScans(pages: readonly ExtractedPage[], bytes: Uint8Array): Promise<void> {
  const bare = [...pages.entries()].filter(([, page]) => lettersOn(page) <= MAX_LETTERS_ON_A_SCAN);
  if (bare.length === 0) return;

  await withPdf(bytes, undefined, async (pdf) => {
    for (const [index, page] of bare) page.isScan = await mayBeScan(await pdf.getPage(index + 1), lettersOn(page));
  });
}

function markXfaForm(first: ExtractedPage): void {
  if (first.runs.some(({ text }) => XFA_PLACEHOLDER.test(text)))
    throw new BadFile("no-text", "It is an XFA form, which cannot be read. Print it to a new PDF from Adobe Reader.");
  first.notes.push({ kind: "unread", what: "the fields of an XFA form" });
}

/** The largest picture on a page, as a Netpbm file, which needs no encoder. */
export function extractScan(bytes: Uint8Array, number: number): Promise<Uint8Array | undefined> {
  return withPdf(bytes, undefined, async (pdf) => {
    const page = await pdf.getPage(number);
    const [largest] = (await picturesOn(page)).sort((left, right) => right.pixels - left.pixels);
    const objects = largest?.id.startsWith("g_") ? page.commonObjs : page.objs;
    type Decoded = { width: number; height: number; kind?: number; data: Uint8Array } | null;
    const image = largest && (await new Promise<Decoded>((resolve) => objects.get(largest.id, resolve)));
    if (!image?.data) return undefined;

    const { width, height, kind = 1 } = image;
    const data = new Uint8Array(image.data);
    if (kind === 1) return Buffer.concat([Buffer.from(`P4 ${width} ${height}\n`), data.map((byte) => ~byte)]);
    return Buffer.concat([
      Buffer.from(`P6 ${width} ${height} 255\n`),
      kind === 2 ? data : data.filter((_, index) => index % 4 < 3),
    ]);
  });
}

async function withPdf<Result>(
  bytes: Uint8Array,
  maxPixels: number | undefined,
  work: (pdf: Pdf) => Promise<Result>,
): Promise<Result> {
  const pdf = await openPdf(bytes, maxPixels);
  try {
    return await work(pdf);
  } finally {
    await pdf.destroy();
  }
}

/**
 * Whether a page paints a large picture. On a page with no text any picture counts, even one that cannot be decoded.
 */
async function mayBeScan(page: PdfPage, letters: number): Promise<boolean> {
  const pictures = await picturesOn(page);
  page.cleanup();
  return pictures.some(({ pixels }) => letters === 0 || pixels >= MIN_PIXELS_OF_A_SCAN);
}

async function picturesOn(page: PdfPage): Promise<{ id: string; pixels: number }[]> {
  const [{ OPS }, { fnArray, argsArray }] = await Promise.all([getResolvedPDFJS(), page.getOperatorList()]);
  return fnArray.flatMap((operator, index) => {
    const [first, width, height] = argsArray[index] ?? [];
    if (operator === OPS.paintImageXObject) return [{ id: first, pixels: width * height }];
    return operator === OPS.paintImageMaskXObject && typeof first.data === "string"
      ? [{ id: first.data, pixels: first.width * first.height }]
      : [];
  });
}
