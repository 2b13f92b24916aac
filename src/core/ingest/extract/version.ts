import { BUILT_IN } from "../../model/ontology/built-in.ts";
import { contentHash } from "../../text/hash.ts";

/** Raise this whenever the same document would give other findings, so that a sync extracts it again. */
const EXTRACTOR_VERSION = 4;

/**
 * The version that is stored with each extracted document. It is computed from the text of the ontology, and of those
 * that it may extend, so a sync can see that there is nothing to do without parsing any.
 */
export function extractionVersion(text: string): string {
  const extended = [...BUILT_IN].filter(([name]) => text.includes("extends") && text.includes(name));
  return `${contentHash(text, extended).slice(0, 12)}.${EXTRACTOR_VERSION}`;
}
