import type { DocumentRef, Span } from "../model/document.ts";
import type { SourceDocument } from "../model/source.ts";
import { withoutAccents } from "../text/unicode.ts";
import type { Wording } from "../text/wording.ts";
import type { View } from "./view.ts";

/** The optional properties of a document, which are stored as JSON in one column. */
export type Traits = Pick<SourceDocument, "link" | "derived" | "dividedInto" | "media" | "identifiers"> &
  Pick<DocumentRef, "isPartlyRead"> & { templates?: Span[]; wording?: Wording };

export interface DocumentRow extends Record<"key" | "title" | "uri" | "source_id", string> {
  traits: string | null;
}

export const traitsOf = ({ traits }: Pick<DocumentRow, "traits">): Traits => (traits ? JSON.parse(traits) : {});

export function documentRefOf(id: string, row: DocumentRow, view: View): DocumentRef {
  const { link, derived, dividedInto, isPartlyRead } = traitsOf(row);
  const sharedBy = view.sharers.get(row.source_id);
  return {
    id,
    key: row.key,
    title: row.title,
    uri: row.uri,
    ...(link && { link }),
    ...(derived && { derived }),
    ...(dividedInto && { dividedInto }),
    ...(isPartlyRead && { isPartlyRead }),
    ...(sharedBy && { sharedBy }),
  };
}

/** Lists the ids of a document's units, which are always consecutive. */
export const unitIds = (first: number, count: number): number[] =>
  Array.from({ length: count }, (_, offset) => first + offset);

export const searchableName = (name: string): string => withoutAccents(name).replace(/\s+/g, " ").trim();

/**
 * Encodes a document's names for the `called` column. Line breaks surround each name, so `like` can match whole names.
 */
export const namesColumn = (names: readonly string[]): string =>
  `\n${[...new Set(names.map(searchableName))].join("\n")}\n`;
