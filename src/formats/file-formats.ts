import { posix } from "node:path";
import type { Read, ReadOptions } from "../core/model/source.ts";
import { languageOf } from "./code/languages.ts";
import type { FileContent, FormatParser } from "./format.ts";
import { IMAGE_TYPES } from "./images/image-types.ts";
import type { DocumentFile } from "./isolation/convert-document.ts";
import { MAX_CODE_BYTES, MAX_CONTAINER_BYTES, MAX_DOCUMENT_BYTES, MAX_RDF_BYTES } from "./limits.ts";
import { problemFrom, tooLarge } from "./problems.ts";
import { isSecretFile } from "./secrets.ts";
import { trueFormatOf } from "./true-format.ts";

const loadConverted = async (format: DocumentFile["format"]): Promise<FormatParser> =>
  (await import("./isolation/read-converted.ts")).convertedParser(format);

/** Each format that is read whole, with its size limit in bytes. A format's parser loads on first use. */
export const FORMATS = {
  markdown: [MAX_DOCUMENT_BYTES, async () => (await import("./markdown/notes.ts")).readMarkdown],
  text: [MAX_DOCUMENT_BYTES, async () => (await import("./markdown/notes.ts")).readText],
  org: [MAX_DOCUMENT_BYTES, async () => (await import("./org/org.ts")).readOrg],
  html: [MAX_DOCUMENT_BYTES, async () => (await import("./html/read-html.ts")).readHtml],
  webArchive: [MAX_CONTAINER_BYTES, async () => (await import("./html/read-web-archive.ts")).readWebArchive],
  board: [MAX_CONTAINER_BYTES, async () => (await import("./boards/read-board.ts")).readBoard],
  bundles: [MAX_CONTAINER_BYTES, async () => (await import("./exports/read-bundles.ts")).readBundles],
  evernote: [MAX_CONTAINER_BYTES, async () => (await import("./exports/evernote-note.ts")).readEvernoteNote],
  code: [MAX_CODE_BYTES, async () => (await import("./code/read-code.ts")).readCode],
  pdf: [MAX_CONTAINER_BYTES, async () => (await import("./pdf/read-pdf.ts")).readPdf],
  bibtex: [MAX_CONTAINER_BYTES, async () => (await import("./bibtex/read-library.ts")).readLibrary],
  rdf: [MAX_RDF_BYTES, async () => (await import("./rdf/read-rdf.ts")).readRdf],
  word: [MAX_CONTAINER_BYTES, async () => (await import("./word/read-word.ts")).readWord],
  workbook: [MAX_CONTAINER_BYTES, async () => (await import("./tables/read-spreadsheet.ts")).readWorkbookFile],
  delimited: [MAX_DOCUMENT_BYTES, async () => (await import("./tables/read-spreadsheet.ts")).readDelimitedFile],
  powerPoint: [MAX_CONTAINER_BYTES, () => loadConverted("powerPoint")],
  odp: [MAX_CONTAINER_BYTES, () => loadConverted("odp")],
  odt: [MAX_CONTAINER_BYTES, () => loadConverted("odt")],
  epub: [MAX_CONTAINER_BYTES, () => loadConverted("epub")],
  notebook: [MAX_CONTAINER_BYTES, () => loadConverted("notebook")],
  message: [MAX_CONTAINER_BYTES, async () => (await import("./mail/read-message.ts")).readMessage],
  image: [MAX_CONTAINER_BYTES, async () => (await import("./images/read-image.ts")).readImage],
} satisfies Record<string, [number, () => Promise<FormatParser>]>;

export type WholeFormat = keyof typeof FORMATS;

/** `jsonl`, `mbox` and `enex` are read as streams, and may be any size. */
export type Format = WholeFormat | "jsonl" | "mbox" | "enex";

export const isWholeFormat = (format: Format | undefined): format is WholeFormat =>
  format !== undefined && Object.hasOwn(FORMATS, format);

const EXTENSIONS: Partial<Record<Format, string>> = {
  markdown: "md markdown mdown mdx",
  text: "txt text rst adoc",
  org: "org",
  jsonl: "jsonl ndjson",
  html: "html htm xhtml",
  webArchive: "mht mhtml",
  board: "canvas excalidraw",
  bundles: "textpack bear2bk",
  enex: "enex",
  pdf: "pdf",
  bibtex: "bib bibtex",
  rdf: "ttl nt nq trig jsonld rdf rdfs owl",
  word: "docx docm dotx dotm doc rtf",
  workbook: "xlsx xlsm ods",
  delimited: "csv tsv",
  powerPoint: "pptx pptm ppsx",
  odp: "odp fodp",
  odt: "odt fodt",
  epub: "epub",
  notebook: "ipynb",
  message: "eml",
  mbox: "mbox mbx",
  image: Object.keys(IMAGE_TYPES).join(" "),
};

const BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([format, extensions]) =>
    extensions.split(" ").map((each) => [each, format as Format]),
  ),
);

/** Bounds the nesting of messages that are attached to messages. */
const MAX_ATTACHMENT_DEPTH = 4;

export const extensionOf = (name: string): string => /[^/]\.([^./]+)$/.exec(name)?.[1]?.toLowerCase() ?? "";

export function formatOf(name: string): Format | undefined {
  const extension = extensionOf(name);
  return BY_EXTENSION.get(extension) ?? (languageOf(extension) ? "code" : undefined);
}

/** Parses a file's bytes into documents. A fault in the file is yielded as a `Problem`, and is not thrown. */
export async function* readContent(
  format: WholeFormat,
  content: FileContent,
  options: ReadOptions,
  depth = 0,
): AsyncIterable<Read> {
  async function* readInner(inner: FileContent): AsyncIterable<Read> {
    const held = formatOf(inner.key);
    const isRead =
      isWholeFormat(held) && held !== "bibtex" && held !== "rdf" && !isSecretFile(posix.basename(inner.key));
    if (isRead && depth < MAX_ATTACHMENT_DEPTH)
      yield* readContent(held, inner, { ...options, onShare: undefined }, depth + 1);
  }

  try {
    const [limit, load] = FORMATS[trueFormatOf(format, extensionOf(content.key), content.bytes)];
    if (content.bytes.length > limit) return yield tooLarge(content.uri, content.bytes.length, limit);

    yield* (await load())(content, { ...options, readInner });
  } catch (error) {
    yield problemFrom(error, content.uri, options.signal);
  }
}
