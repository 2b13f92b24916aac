import type { Edge, Evidence, Node } from "../../model/graph/graph.ts";
import { briefQuote } from "../brief-quote.ts";
import type { Screen } from "../screen.ts";
import { safeLine } from "../text.ts";

export const MAX_CELL_WIDTH = 48;

/** Types and ids are sanitised like names, because a live source or another server can choose them. */
export const nodeLabel = (node: Node, screen: Screen): string =>
  `${screen.bold(safeLine(node.name))} ${screen.dim(safeLine(node.type))}`;

export function evidenceLines({ evidence = [] }: Edge, margin: string, screen: Screen): string[] {
  return evidence[0]
    ? briefQuote(evidence[0], margin, screen, evidence.length > 1 ? `  and ${evidence.length - 1} more` : "")
    : [];
}

export function edgeLabel(edge: Edge, from: string, screen: Screen): string {
  const whenOf = ({ period: { from, to } = {}, hasEnded }: Evidence) => {
    if (hasEnded && !to) return [from ? `from ${from}, ended` : "ended"];
    return from || to ? [from === to ? from! : `${from ?? "…"} to ${to ?? "…"}`] : [];
  };
  const periods = [...new Set(edge.evidence?.flatMap(whenOf))].sort().slice(0, 3).join(", ");
  return (
    screen.yellow(safeLine(edge.source === from ? `${edge.type} →` : `← ${edge.type}`)) +
    (periods ? screen.dim(` (${safeLine(periods)})`) : "")
  );
}
