// Turns a presentation, an OpenDocument text, a book or a notebook into its document. This runs in the conversion
// process, so that a file whose text is over the limit is refused before any of it is sent back.
import type { SourceDocument } from "../../core/model/source.ts";
import type { Content } from "../content/content.ts";
import { type DocumentOptions, documentOf } from "../content/document-of.ts";
import { EXTERNAL_URL, markdownLinks, relativeLink } from "../markdown/markdown-links.ts";

interface Converter extends DocumentOptions {
  convert(bytes: Uint8Array): Promise<Content>;
}

const CONVERTERS = {
  powerPoint: {
    kind: "slides",
    dividedInto: "slide",
    convert: async (bytes) => (await import("../powerpoint/convert-powerpoint.ts")).convertPowerPoint(bytes),
  },
  odp: {
    kind: "slides",
    dividedInto: "slide",
    convert: async (bytes) => (await import("../opendocument/convert-presentation.ts")).convertPresentation(bytes),
  },
  odt: {
    kind: "odt",
    convert: async (bytes) => (await import("../opendocument/convert-text.ts")).convertText(bytes),
  },
  epub: {
    kind: "epub",
    dividedInto: "chapter",
    // A book's relative links lead to its own pages.
    targetOf: () => undefined,
    convert: async (bytes) => (await import("../epub/convert-epub.ts")).convertEpub(bytes),
  },
  notebook: {
    kind: "notebook",
    dividedInto: "cell",
    convert: async (bytes) => (await import("../notebook/convert-notebook.ts")).convertNotebook(bytes),
  },
} satisfies Record<string, Converter>;

export interface DocumentFile {
  format: keyof typeof CONVERTERS;
  key: string;
  uri: string;
  bytes: Uint8Array;
}

export async function convertDocument(file: DocumentFile): Promise<SourceDocument> {
  const { convert, ...options }: Converter = CONVERTERS[file.format];
  const targetOf = (href: string) =>
    EXTERNAL_URL.test(href) || href.startsWith("#") ? undefined : relativeLink(href, file.key);

  const document = documentOf(file, await convert(file.bytes), { targetOf, ...options });
  return file.format === "notebook" ? withMarkdownLinks(document) : document;
}

/** A notebook has Markdown's links, but no wikilinks or tags: `[[1, 2]]` is a matrix there. */
function withMarkdownLinks(document: SourceDocument): SourceDocument {
  const { text, blocks = [], key, links = [] } = document;
  const written = markdownLinks(text, blocks, key).filter(({ start }) => /^\[[^[]/.test(text.slice(start, start + 2)));
  return { ...document, links: [...links, ...written].sort((one, other) => one.start - other.start) };
}
