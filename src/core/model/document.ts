/** A range of a document's text, in UTF-16 code units: `text.slice(start, end)`. */
export interface Span {
  start: number;
  end: number;
}

export function overlaps(left: Span, right: Span): boolean {
  return left.start < right.end && right.start < left.end;
}

/** What a document is cited by, where it has neither lines nor pages. */
export type Division = "slide" | "chapter" | "cell" | "sheet";

/** Names a document. `key` is its path within its source, or a row's id. */
export interface DocumentRef {
  id: string;
  key: string;
  /** The title, which is empty if the document has none. */
  title: string;
  uri: string;
  /** A link that opens the document in the program that keeps it, such as Obsidian. */
  link?: string;
  /** How the text was made from a picture. The words may be wrong, or not in the picture at all. */
  derived?: ("ocr" | "caption")[];
  /** What a citation's `page` counts, if that is not pages. */
  dividedInto?: Division;
  /** A part of the file could not be read. A line such as `[Not read: a chart]` stands in its place. */
  isPartlyRead?: true;
  /**
   * The person whose memory or upload this is, unless that is the caller. The owner's conversations have `the owner`.
   */
  sharedBy?: string;
}

/** What `sharedBy` calls the store's owner. */
export const THE_OWNER = "the owner";

/**
 * Whether a document is another person's memory or upload, and so does not speak for the store. The owner's documents
 * do.
 */
export const isShared = ({ document }: { document: DocumentRef }): boolean =>
  document.sharedBy !== undefined && document.sharedBy !== THE_OWNER;

/** The image or scan that a document stands for. */
export interface Media {
  modality: "image" | "scan";
  uri: string;
  /** No text has been made from the picture yet. */
  pending: boolean;
}

/** A span with its exact words: `show(document.id).text.slice(start, end) === quote`. */
export interface Citation extends Span {
  document: DocumentRef;
  quote: string;
  /** The line of the file on which the quote starts, from 1. */
  line?: number;
  /** The page of a PDF, from 1, as a viewer counts pages. Or the slide, chapter or cell: see `document.dividedInto`. */
  page?: number;
  /** The headings above the quote, outermost first. */
  headings?: string[];
  /** The date of the quoted note, as `2024-03-05`. It is given when an answer depends on time, or an LLM wrote it. */
  date?: string;
  /**
   * The document is outside the store, like a file given to `correlate`. The quote was checked against what was read.
   */
  external?: true;
  /** The federated server that holds the document. This store is `local`. */
  server?: string;
}

/** How much of a unit reads as language. `low` units and `code` are ranked down; garbled text is not indexed at all. */
export type QualityBand = "high" | "medium" | "low" | "code";

/** A link as its author wrote it. Whether the target exists is decided at query time, within the view. */
export interface Link extends Span {
  /** Equal to one of the target document's `addresses`. */
  address: string;
  /** The address to use if no document has the first. */
  otherwise?: string;
  /** Equal to one of the target unit's `anchors`, for a link to a heading or a block. */
  anchor?: string;
}

/** A passage-sized span: what is indexed and retrieved. */
export interface Unit extends Span {
  ordinal: number;
  /** The line of the file on which the unit starts, from 1. */
  line: number;
  page?: number;
  /** The headings above the unit, outermost first. */
  headings: string[];
  /** What a link may name after `#` to reach this unit: its headings and its block ids. */
  anchors: string[];
  links: Link[];
  quality: QualityBand;
}

/** Copies only a citation's own fields from an object that may have more. */
export function bareCitation({ document, start, end, quote, line, page, date }: Citation): Citation {
  return { document, start, end, quote, ...lineOrPage(line, page), ...(date && { date }) };
}

/** A citation has a page or a line, or neither where the text is not the file's own. */
export function lineOrPage(line?: number | null, page?: number | null): Pick<Citation, "line" | "page"> {
  return page ? { page } : line ? { line } : {};
}

/** Whether a passage's text was made from a formatted file, and so is not the file's own. */
export const isConverted = ({ line, page }: { line?: number | null; page?: number | null }): boolean =>
  !line || Boolean(page);

export const spanLabel = ({ document, start, end }: Citation): string => `${document.id} ${start} ${end}`;

/** Keeps one citation for each span, in order of first appearance. */
export function distinctCitations(citations: readonly Citation[]): Citation[] {
  return [...new Map(citations.map((citation) => [spanLabel(citation), citation])).values()];
}

/** Whether a citation quotes a row of a register or of a JSONL file. All of a row has one line number. A note in an export is no row. */
export const isOfRow = ({ document }: Pick<Citation, "document">): boolean =>
  document.uri.includes("#") && !/\.(?:enex|bear2bk|textpack)#/i.test(document.uri);

/** Whether a citation quotes a register's cells, which are stored as `column: value` lines. */
export const isOfCells = (citation: Citation): boolean =>
  isOfRow(citation) && /^(?:[^\n:]{1,60}: [^\n]*(?:\n|$))+$/.test(citation.quote);
