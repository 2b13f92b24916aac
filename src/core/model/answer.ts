import type { Figures } from "../display/amounts.ts";
import type { Citation, DocumentRef, Span } from "./document.ts";
import type { Federated } from "./federation.ts";
import type { Candidate, DescribedNode, Edge, Node, Path } from "./graph/graph.ts";
import type { Insight } from "./insight.ts";
import type { Value } from "./ontology/ontology.ts";
import type { Plan } from "./plan.ts";
import type { Telemetry } from "./search.ts";
import type { SparqlResults } from "./sparql.ts";

export interface Claim {
  /** A quote without its markup, a count in words, or what an LLM wrote and code checked. */
  text: string;
  citations: Citation[];
  /** The LLM's wording failed its check, so the text is the quote that the LLM gave for it. */
  isQuote?: true;
  /** The name or link by which an earlier claim leads to this one. */
  via?: string;
  /** The experts who made the claim, where several were asked. */
  experts?: string[];
}

/** A search or a reading that was done because an LLM said that its sources lacked something. */
export interface ResearchStep {
  action: "search" | "read";
  /** The LLM's words for a search, or the title and headings of the section that was read. */
  subject: string;
  /** How many passages it gave that the LLM did not have. */
  found: number;
}

export const MAX_LEADS = 3;

export const MAX_LEAD_CHARACTERS = 900;

/** A passage that may hold the answer, but is not confirmed. A lead has at most 900 characters. */
export interface Lead extends Citation {
  /** The sentence that bears most on the question. Like `start` and `end`, these are offsets into the document's text. */
  keySentence: Span;
}

/** A member of a set, with the quotes that show that it belongs. */
export interface Row {
  entity: DescribedNode;
  citations: Citation[];
  /** The figure that the member was ranked by, where that is a count or a sum of other things. */
  figure?: number;
  /** The currency of `figure`. */
  currency?: string;
}

/** Two statements in the documents that cannot both be true. */
export interface Dispute {
  summary: string;
  entity: Node;
  /** The quote of each side. Where the sides are relations, `edges` has their ids. */
  citations: [Citation, Citation];
  edges?: [string, string];
}

/**
 * A note with a code for programs: members tie, some members lack `field`, its amounts differ in currency, or the
 * result rests on facts that may be incomplete.
 */
export interface Caveat {
  code: "tie" | "left-out" | "currency" | "incomplete";
  field?: string;
  note: string;
}

/** How a result that does not rest on complete records may be off. An exact result has neither field. */
export interface Exactness {
  /** There may be more. The rows, the count and any sum are lower bounds. */
  atLeast?: true;
  /** The result holds for the facts that were found, and others could change it either way, as with an average. */
  uncertain?: true;
}

/** A cited document whose file has changed since it was indexed. */
export interface ChangedDocument {
  document: DocumentRef;
  change: "edited" | "deleted";
}

/** How an answer was found. The fields of a search are present only if passages were searched. */
export interface AnswerTelemetry extends Partial<Telemetry> {
  /** Who wrote the plan. */
  planner: "rules" | "llm";
  /** The probability that the quoted passage answers the question. Above 0.5, the quote is confirmed. */
  evidence?: number;
  hopsExecuted: number;
  /** How many pieces of evidence were read, and how many rows, edges or claims are returned. */
  examined: number;
  returned: number;
  /** Why there may be more than is returned. */
  cutReason: "page" | "depth" | "fan_out" | "limit" | null;
  stageLatenciesMs: Record<string, number>;
  cacheHit: boolean;
  /** Where an LLM wrote the claims: how many of them passed the check, and how many did not. */
  llm?: { model: string; kept: number; dropped: number };
}

export interface Answer extends Partial<Figures>, Exactness, Federated {
  status: "answered" | "refused" | "ambiguous";
  shape: Plan["shape"];
  /** The direct answer, only where it is likely right. */
  answer: string | null;
  /** The few sentences that settle the question, in the order of the hops. Empty unless the status is `answered`. */
  claims: Claim[];
  /** On a refusal, up to three passages that are on the topic, best first. Otherwise empty. */
  leads: Lead[];
  /** What older notes said, where the claims are from a later note that changes it. Newest first, each with its `date`. */
  earlier?: Citation[];
  /** The passages that were examined. */
  passages: Citation[];
  /** How the question was read: as data, and in a line. */
  plan: Plan;
  reading: string;
  /** Set where the claims are hypotheses from the graph's shape, which no document states. */
  label?: "discovery";
  /** The query that was run, where an LLM translated the question to SPARQL. `claims` has each row with its quotes. */
  sparql?: { query: string; results: SparqlResults };
  /** The self-contained question that a follow-up was rewritten to. */
  takenAs?: string;
  /** What was looked up because the LLM asked for it, in order. */
  steps?: ResearchStep[];
  /** The answer as a Markdown document, where that was asked for. */
  markdown?: string;
  /** The words that kept a count or a list from being worked out. */
  notUnderstood: string[];
  /** What else bears on the answer, such as what was left out, or why there is none. */
  notes: string[];
  /** The notes that have a code for programs. */
  caveats?: Caveat[];
  /** For a set or a count, one page of its members. `count` is always of all. */
  rows?: Row[];
  /** Where the next page starts, if there is one. */
  nextOffset?: number;
  groups?: (Figures & { key: Value | null })[];
  /** Each path lists ids of `nodes` and `edges`. */
  paths?: Path[];
  nodes?: Node[];
  edges?: Edge[];
  /** What an unclear name may mean. */
  candidates?: Candidate[];
  /** What the documents say against the facts that the answer rests on. */
  disputes?: Dispute[];
  /** Earlier conclusions near the answer's entities. They are derived, and are no part of the answer. */
  insights?: Insight[];
  /** The names of the experts who wrote the answer. */
  experts?: string[];
  /** The id to give to `feedback`. */
  answerId?: string;
  /** Cited documents whose files have changed since they were indexed. The quotes are from the store's copy. */
  changed: ChangedDocument[];
  telemetry: AnswerTelemetry;
}

/** Every citation in an answer, wherever it stands. */
export function citationsOf({
  claims = [],
  rows = [],
  edges = [],
  candidates = [],
  disputes = [],
  leads = [],
  earlier = [],
  passages = [],
}: Partial<Omit<Answer, "telemetry">>): Citation[] {
  return [
    ...claims.flatMap((claim) => claim.citations),
    ...rows.flatMap((row) => row.citations),
    ...edges.flatMap((edge) => edge.evidence ?? []),
    ...candidates.flatMap((candidate) => candidate.citation ?? []),
    ...disputes.flatMap((dispute) => dispute.citations),
    ...leads,
    ...earlier,
    ...passages,
  ];
}
