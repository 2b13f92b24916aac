import type { Citation, DocumentRef } from "../../core/model/document.ts";
import type { CitedEdge, Node } from "../../core/model/graph/graph.ts";

/** Something that the graph or the text suggests. What it cites are facts, but the hypothesis is not. */
export interface Hypothesis {
  text: string;
  /** Scores can be compared only within one result. */
  score: number;
  /** The ids of the nodes that the hypothesis is about, the most important first. */
  entities: string[];
  /** The ids of the edges that the hypothesis rests on. A theme of the text has none, nor has a part with no inner edge. */
  edges: string[];
  /** For a theme, a community or a part. An id such as `2.1` is that of the first community within the second. */
  group?: { id: string; size: number; members?: string[] };
  /** For a theme of the text: its distinctive words and phrases, the strongest first. */
  words?: string[];
  /** For a theme of the text: its most typical documents, or all of them with `members`. `group.size` counts them all. */
  documents?: DocumentRef[];
  /** For a theme of the text: sentences that show it. There are none if its documents have no such prose. */
  citations?: Citation[];
  /** An LLM's summary of the quotes, after it has been checked against them. */
  prose?: { text: string; citations: Citation[] }[];
}

export interface Discovery {
  label: "discovery";
  /** Best first. */
  hypotheses: Hypothesis[];
  nodes: Node[];
  edges: CitedEdge[];
  method: string;
  /** What was looked at: the entities that have a fact and those facts, or for themes of the text, documents and passages. */
  examined: { entities: number; edges: number; documents?: number; passages?: number };
  /** How many groups there are in all. Communities and parts also have their modularity, and the edges between them. */
  groups?: { count: number; modularity?: number; edgesBetween?: number };
}

/** What one kind of discovery gives, before its nodes and its evidence are added. */
export type Hypotheses = Pick<Discovery, "hypotheses" | "method" | "groups">;
