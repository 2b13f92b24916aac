import type { Citation, Span } from "../document.ts";
import type { Value } from "../ontology/ontology.ts";
import type { Extractor, Provenance } from "./findings.ts";

/** An entity. Its id comes from its strongest key, so it is the same in every store that holds the same documents. */
export interface Node {
  id: string;
  type: string;
  name: string;
}

/** An entity that a name may mean. */
export interface Candidate extends Node {
  /** How well the name matches, from 0 to 1, where 1 is exact. */
  score: number;
  identifiers: Record<string, string>;
  /** Where a walk found the entity, which tells namesakes apart. `anchor` is the walk's anchor that it may be. */
  citation?: Citation;
  anchor?: string;
}

/** An entity with what the documents in view say of it. */
export interface DescribedNode extends Node {
  aliases: string[];
  identifiers: Record<string, string>;
  attributes: Record<string, Value>;
  /** By attribute: the currency of each amount that has one, as an ISO 4217 code where that is known. */
  currencies?: Record<string, string>;
  description?: string;
  /** The parts that it plays in documents, as an LLM put them. */
  roles?: string[];
}

/** A span that attests an edge. */
export interface Evidence extends Citation {
  provenance: Provenance;
  confidence: number;
  extractor: Extractor;
  /** When the relation holds, as days. An end that is absent is open. */
  period?: { from?: string; to?: string };
  /** The quote says that the relation is over, with or without a date. */
  hasEnded?: true;
  description?: string;
  /** When its document was first seen. */
  recordedAt: string;
}

/**
 * A relation between two nodes. There is one edge for each source, type and target, and `source` and `target` are ids.
 */
export interface Edge {
  id: string;
  source: string;
  type: string;
  target: string;
  /** The highest confidence among the edge's evidence in view. */
  confidence: number;
  evidence?: Evidence[];
  /** Set in an answer when other evidence contradicts the edge. */
  disputed?: true;
}

/** An edge with the evidence that was asked for. */
export interface CitedEdge extends Edge {
  evidence: Evidence[];
}

/** Ids of nodes and of the edges between them, in order. `confidence` is the product of the edges'. */
export interface Path {
  nodes: string[];
  edges: string[];
  confidence: number;
}

/** An end of a fact that some span states, with the ids of the units in scope that declare that entity, and that mention it. */
export interface FactPointer extends Span {
  name: string;
  declaring: number[];
  mentioning: number[];
}
