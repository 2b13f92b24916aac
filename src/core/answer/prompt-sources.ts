/**
 * Chooses the facts and passages that go into an LLM's prompt, within a budget of tokens.
 */
import type { Entity } from "../graph/identity/entity.ts";
import { EntityResolver } from "../graph/identity/entity-resolver.ts";
import { bareCitation, type Citation } from "../model/document.ts";
import type { ViewRequest } from "../model/scope.ts";
import { tokenCount } from "../text/token-count.ts";
import type { AnswerContext, Finding } from "./answer.ts";
import { walkAround } from "./shapes/synthesis.ts";

export interface CitedFact {
  /** The fact in words: its source, relation and target. */
  statement: string;
  citation: Citation;
}

/** Takes the citations that fit a budget of tokens, in order. A citation within one already taken is skipped. */
export function withinBudget(
  citations: readonly Citation[],
  budget: number,
  asText: (citation: Citation, number: number) => string,
): Citation[] {
  const taken: Citation[] = [];
  let room = budget;

  for (const citation of citations) {
    const cost = tokenCount(asText(citation, taken.length + 1)) + 1;
    if (cost > room || taken.some((other) => isWithin(citation, other))) continue;
    taken.push(citation);
    room -= cost;
  }
  return taken;
}

export function isWithin(inner: Citation, outer: Citation): boolean {
  return inner.document.id === outer.document.id && outer.start <= inner.start && inner.end <= outer.end;
}

/**
 * The graph's facts about the entities that a question names. Plain links between notes say little, and are left out.
 */
export async function factsOf(
  anchors: readonly Entity[],
  view: ViewRequest,
  { store, signal }: AnswerContext,
): Promise<CitedFact[]> {
  if (anchors.length === 0) return [];

  const { nodes, edges } = await store.view(view, async (transaction) =>
    walkAround(
      anchors.map(({ id }) => id),
      1,
      await EntityResolver.of(transaction),
      signal,
    ),
  );
  return factsOfEdges({
    nodes,
    edges: edges.filter(({ evidence }) => evidence?.[0] && evidence[0].extractor !== "link"),
  });
}

export function factsOfEdges({ nodes = [], edges = [] }: Pick<Finding, "nodes" | "edges">): CitedFact[] {
  const names = new Map(nodes.map(({ id, name }) => [id, name]));
  return edges.map(({ source, type, target, evidence }) => ({
    statement: `${names.get(source)} ${type} ${names.get(target)}`,
    citation: bareCitation(evidence![0]!),
  }));
}
