import type { JSX } from "preact";
import { type Graph, nodeOf } from "../diagram/path-trees.ts";
import { ExpandableList } from "../parts/expandable-list.tsx";
import { formatDate, inWords } from "../parts/wording.ts";
import type { Edge } from "../server/types.ts";
import { linkToEntity } from "../state/route.ts";
import { Quote } from "./quote.tsx";

/** Shows an edge as a sentence, above the quotes that support it. */
export function Fact({ edge, graph }: { edge: Edge; graph: Graph }): JSX.Element {
  const [source, target] = [nodeOf(graph, edge.source), nodeOf(graph, edge.target)];
  return (
    <>
      <p class="fact">
        <a href={linkToEntity(source.id)}>{source.name}</a> <i>{inWords(edge.type)}</i>{" "}
        <a href={linkToEntity(target.id)}>{target.name}</a> <small>{periodsOf(edge)}</small>
      </p>
      <Evidence edge={edge} bridges={[source.name, target.name]} />
    </>
  );
}

function Evidence({ edge, bridges }: { edge: Edge; bridges: readonly string[] }): JSX.Element {
  return (
    <ExpandableList items={edge.evidence ?? []} few={1} class="evidence">
      {(citation) => <Quote citation={citation} form="bare" emphasis={{ bridges }} />}
    </ExpandableList>
  );
}

function periodsOf({ evidence = [] }: Edge): string {
  const periods = evidence.flatMap(({ period: { from, to } = {}, hasEnded }) => {
    if (hasEnded && !to) return from ? `from ${formatDate(from)}, ended` : "ended";
    if (from && to) return from === to ? formatDate(from) : `${formatDate(from)} to ${formatDate(to)}`;
    return from ? `since ${formatDate(from)}` : to ? `until ${formatDate(to)}` : [];
  });
  return [...new Set(periods)].slice(0, 3).join(", ");
}
