/**
 * A document is written in one transaction and read whole, so its size is bounded. In JSONL the bound applies to each
 * row.
 */
export const MAX_DOCUMENT_BYTES = 10_000_000;

export const MAX_DOCUMENT_SIZE = `${MAX_DOCUMENT_BYTES / 1e6} MB`;

/** A register is read whole, since its last row may show the date order that its first row uses. */
export const MAX_REGISTER_BYTES = 100_000_000;
export const MAX_REGISTER_SECONDS = 600;

/** A larger CSV or TSV file in a folder is taken to be a data set, and not a document. */
export const MAX_LISTED_TABLE_BYTES = 1_000_000;

/** The limit for a file that is mostly not text: a PDF, a Word file, a message with its attachments, or an image. */
export const MAX_CONTAINER_BYTES = 100_000_000;

/** An RDF file is parsed whole, since a subject's statements may be anywhere in it. */
export const MAX_RDF_BYTES = 50_000_000;

/** A larger source file is taken to be generated. */
export const MAX_CODE_BYTES = 1_000_000;

/** The time and memory that converting one file may take. */
export const MAX_CONVERSION_SECONDS = 60;
export const MAX_CONVERSION_BYTES = 1_500_000_000;
