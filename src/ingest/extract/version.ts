import type { Ontology } from "../../domain/ontology/ontology.ts";

/** Raised whenever the same document would give other findings, so that a sync extracts it again. */
const EXTRACTOR_VERSION = 1;

/** What each document records of the extraction that read it. */
export const extractionVersion = ({ hash }: Ontology): string => `${hash}.${EXTRACTOR_VERSION}`;
