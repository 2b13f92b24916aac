import type { Span } from "../document.ts";
import { labelKey, type Thresholds, type Value } from "../ontology/ontology.ts";
import type { Referent } from "./referent.ts";

export type Provenance = "EXPLICIT" | "INFERRED";
export type EdgeStatus = "fact" | "pending_review" | "proposal" | "rejected";

/** `link` is a link or a tag, `rule` a rule of the ontology, `form` a document's key lines, tables or parties, `entailment` the checker, and `hand` a person's own statement. */
export type Extractor = "record" | "link" | "rule" | "form" | "phrase" | "entailment" | "llm" | "hand";

/** A period in milliseconds since 1970. Both ends are inclusive, and an absent end is open. */
export interface Period {
  from?: number;
  to?: number;
  /** The text says that the fact is over, with or without a date. That closes the other evidence for the fact. */
  hasEnded?: boolean;
}

/** What a document says about an entity, apart from its identity. */
export interface Details {
  attributes?: Record<string, Value>;
  /** The currency of each amount that has one, by attribute. */
  currencies?: Record<string, string>;
  /** The unit in a column's heading, by attribute, for each number to which the ontology gives no unit. */
  units?: Record<string, string>;
  description?: string;
  /** The part that the entity plays in the document. */
  role?: string;
}

export interface FoundMention extends Span, Details {
  referent: Referent;
  /** The mention is kept beside any earlier one of its referent, since its quote is the evidence for its attributes. */
  hasOwnQuote?: boolean;
}

export interface FoundRelation extends Span {
  source: Referent;
  relation: string;
  target: Referent;
  provenance: Provenance;
  confidence: number;
  extractor: Extractor;
  period?: Period;
  description?: string;
}

/** A finding for which the ontology has no word. */
export interface Unmapped extends Span {
  kind: "type" | "relation" | "column";
  term: string;
  /** The type whose column it is, or the types at a relation's ends, joined by ` → `. */
  context?: string;
}

/** The output of every extractor. Each end of a relation counts as mentioned there. */
export interface Findings {
  mentions: FoundMention[];
  relations: FoundRelation[];
  unmapped: Unmapped[];
}

/** What an LLM made of a whole document. */
export interface Profile {
  class: { name: string | null; band: "classified" | "low" | "unclassified"; confidence: number };
  /** Each field of the ontology, with the span that it came from, or null. */
  fields: Record<string, (Span & { value: Value; currency?: string; quote: string }) | null>;
}

/** The key by which two unmapped findings count as the same. */
export function termOf({ kind, term, context = "" }: Omit<Unmapped, keyof Span>): string {
  return [kind, labelKey(term), context].join(" ");
}

export function noFindings(): Findings {
  return { mentions: [], relations: [], unmapped: [] };
}

/** The status of evidence that no person has judged. */
export function statusOf({ provenance, confidence }: FoundRelation, thresholds: Thresholds): EdgeStatus {
  if (provenance === "INFERRED") return confidence >= thresholds.inferredPending ? "pending_review" : "proposal";
  if (confidence >= thresholds.fact) return "fact";
  return confidence >= thresholds.pending ? "pending_review" : "proposal";
}

export function overlap(left: Period, right: Period): boolean {
  const isBefore = (one: Period, other: Period) =>
    one.to !== undefined && other.from !== undefined && one.to < other.from;
  return !isBefore(left, right) && !isBefore(right, left);
}
