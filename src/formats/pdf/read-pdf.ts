// A PDF holds only positioned glyphs, so its text is rebuilt in steps: runs of glyphs (extract.ts) lose their headers
// and footers (running-heads.ts) and their tables (tables/find-tables.ts), become lines in column order
// (reading-order.ts), are grouped into paragraphs (paragraphs.ts), and are written out with their hyphens mended
// (page-writer.ts).
import { posix } from "node:path";
import type { Span } from "../../core/model/document.ts";
import type { Read, ReadOptions, SourceDocument } from "../../core/model/source.ts";
import type { StatedFact } from "../../core/model/structure.ts";
import { bytesHash } from "../../core/text/hash.ts";
import { addressesOf } from "../../core/text/names/addresses.ts";
import { paperOf } from "../bibtex/entry.ts";
import { labelOf } from "../fields.ts";
import { type FileContent, fileEntity, openingOf } from "../format.ts";
import { convertInProcess } from "../isolation/isolate.ts";
import { BadFile, empty, problem } from "../problems.ts";
import { partsBesideLines } from "./beside-lines.ts";
import { LineJoiner } from "./hyphens.ts";
import { PageWriter } from "./page-writer.ts";
import { ARXIV, DOI, type PaperMetadata, paperMetadataOf, referenceKeysOf } from "./paper-metadata.ts";
import { ParagraphGrouper } from "./paragraphs.ts";
import type { PdfText } from "./pdf-text.ts";
import { linesInOrder } from "./reading-order.ts";
import { splitRunningHeads } from "./running-heads.ts";
import { withTables } from "./tables/find-tables.ts";

/** Reads a PDF in reading order, with a form feed at each page break. A paper also gives its authors and citations. */
export async function* readPdf(content: FileContent, options: ReadOptions): AsyncIterable<Read> {
  const { key, uri, bytes, entry } = content;
  if (bytes.length === 0) return yield empty(uri);
  if (!bytes.subarray(0, 1024).includes("%PDF-"))
    throw new BadFile("damaged", "It is not a PDF, whatever its name. Get it again.");
  const isCutOff = !bytes.subarray(bytes.lastIndexOf("endobj")).includes("%%EOF");

  const pdf = await convertInProcess("pdfText", bytes, options);
  const scans = await readScans(pdf, bytes, options);
  const bodies = withTables(pdf.pages, splitRunningHeads(pdf.pages));
  const pages = bodies.map(({ runs }, index) =>
    linesInOrder(scans.get(index + 1) ? runs.filter(({ isField }) => isField) : runs, index + 1),
  );
  const lines = pages.flat().filter(({ text }) => text !== "");

  const grouper = new ParagraphGrouper(lines);
  const writer = new PageWriter(
    new LineJoiner(lines.map(({ text }) => text)),
    partsBesideLines(pdf.pages, bodies, scans),
  );
  for (const paragraph of grouper.paragraphs()) writer.write(paragraph);
  writer.finish();

  const { builder, references, unread } = writer;
  const isUnread = [...scans.values()].includes(undefined);
  const isEmpty = builder.blocks.length === 0;
  if (isCutOff) yield problem(uri, "damaged", "It is cut off, so some of its text may be missing. Get it again.");
  if (isEmpty && !isUnread)
    return yield problem(uri, "no-text", "No text can be found in it. If it is a scan, run it through OCRmyPDF.");
  if (unread.length > 0 && builder.blocks.length === unread.length && !isUnread)
    return yield problem(uri, "no-text", `It has only ${unread[0]!.what}. Run it through OCRmyPDF with --force-ocr.`);
  if (isEmpty) builder.fields({ scan: posix.basename(key) });

  const firstPage = builder.text.slice(0, references[0]?.start).split("\f")[0]!;
  const cited = references.map(({ start, end }) => builder.text.slice(start, end)).join(" ");
  const prose = lines.filter(({ table }) => !table);
  const metadata = paperMetadataOf(pdf, prose, grouper.bodySize, firstPage, cited);
  const title = labelOf(entry?.title ?? metadata.title) ?? posix.basename(key).replace(/\.pdf$/i, "");

  yield {
    key,
    uri,
    kind: "pdf",
    title,
    ...builder,
    isPaged: true,
    ...(unread.length > 0 && { unread }),
    date: entry?.date ?? dateOf(pdf),
    addresses: addressesOf(key, []),
    ...(scans.size > 0 && { media: { modality: "scan", uri, pending: isUnread } }),
    derived: [...scans.values()].some(Boolean) ? ["ocr"] : undefined,
    ...graphOf(content, { ...metadata, title }, writer),
  };
}

/** The OCR text of each scanned page, by page number. The text is undefined if OCR has not run yet. */
async function readScans(
  { pages }: PdfText,
  bytes: Buffer,
  options: ReadOptions,
): Promise<Map<number, string | undefined>> {
  const scans = new Map<number, string | undefined>();
  const numbers = pages.flatMap(({ isScan }, index) => (isScan ? [index + 1] : []));
  const hash = numbers.length > 0 ? bytesHash(bytes) : "";

  for (const page of numbers) {
    const load = async () => {
      const image = await convertInProcess("pdfScan", { bytes, page }, options);
      return image && { bytes: image, type: "image/x-portable-anymap" };
    };
    const transcript = await options.transcribe?.({ hash: `${hash}:${page}`, isScan: true, load });
    scans.set(page, transcript && (transcript.ocr ?? ""));
    options.onShare?.(scans.size / numbers.length);
  }
  return scans;
}

function graphOf(
  { key, entry }: FileContent,
  metadata: PaperMetadata & { title: string },
  { builder, references }: PageWriter,
): Partial<SourceDocument> {
  const file = fileEntity(key, builder.text, builder.blocks);
  const hasAbstract = /^(?:#+ )?abstract\b/im.test(builder.text.slice(0, 6000));
  if (!entry && !metadata.doi && !metadata.arxiv && !(hasAbstract && references.length > 0))
    return { entities: [file] };

  const { title, doi, arxiv, year } = metadata;
  const paper = paperOf(
    entry ? { ...entry, doi: entry.doi ?? doi, arxiv: entry.arxiv ?? arxiv } : { title, doi, arxiv, year },
  );
  const placeOf = (words: string): Span | undefined => {
    const start = builder.text.slice(0, 10_000).indexOf(words);
    return start < 0 ? undefined : { start, end: start + words.length };
  };

  const facts: StatedFact[] = [
    ...(entry ? [] : metadata.authors).flatMap((name) => {
      const span = placeOf(name);
      return span ? [{ ...span, source: 1, relation: "authoredBy", target: { type: "Person", name } }] : [];
    }),
    ...references.map((span) => ({
      ...span,
      source: 1,
      relation: "cites",
      target: { type: "Paper", knownAs: referenceKeysOf(builder.text.slice(span.start, span.end)) },
    })),
  ];

  // A paper that is only cited is not one of the user's, so its identifier must not make an entity.
  const identifiers = [DOI, ARXIV].flatMap((pattern) =>
    Array.from(builder.text.matchAll(pattern), ({ 0: { length }, index }) => ({ start: index, end: index + length })),
  );
  return {
    entities: [file, { ...paper, ...(placeOf(title) ?? openingOf(builder.text, builder.blocks)) }],
    facts,
    identifiers: Object.values(paper.identifiers!),
    verbatim: [...references, ...identifiers],
  };
}

function dateOf({ info }: PdfText): number | undefined {
  const [, year, month = "01", day = "01"] = /^(?:D:)?(\d{4})(\d\d)?(\d\d)?/.exec(info.created ?? "") ?? [];
  return year ? Date.parse(`${year}-${month}-${day}`) || undefined : undefined;
}
