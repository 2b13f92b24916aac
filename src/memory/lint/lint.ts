import { groupBy } from "../../algorithms/groups.ts";
import { bareCitation } from "../../domain/document.ts";
import type { Ontology } from "../../domain/ontology/ontology.ts";
import { disputedEdges, disputedValues } from "../../graph/disputes.ts";
import { joinEdges } from "../../graph/edges.ts";
import type { Described } from "../../graph/identity/describe.ts";
import { nodeOf } from "../../graph/identity/entity.ts";
import type { Identities } from "../../graph/identity/identities.ts";
import { LinkFollower } from "../../retrieve/links.ts";
import { readAttested } from "../../store/graph/evidence.ts";
import { periodOf } from "../../text/periods.ts";
import type { Flag } from "./flag.ts";

const MOST_QUOTES = 3;

export async function contradictions(
  all: readonly Described[],
  identities: Identities,
  ontology: Ontology,
): Promise<Flag[]> {
  const disputes = [
    ...(await disputedEdges(identities, ontology)),
    ...all.flatMap((each) => disputedValues(each, ontology)),
  ];
  return disputes.map(({ summary, citations, entity, edges }) => ({
    kind: "contradiction",
    summary,
    citations,
    entities: [entity],
    ...(edges && { edges }),
  }));
}

/** One for each target, the commonest first. */
export async function brokenLinks({ reader }: Identities): Promise<Flag[]> {
  const { unresolved } = await new LinkFollower(reader).allUnresolved();
  return [...groupBy(unresolved, ({ quote }) => quote.toLowerCase()).values()]
    .sort((left, right) => right.length - left.length)
    .map((links) => {
      const { quote, candidates } = links[0]!;
      const fault = candidates ? "may mean several documents" : "leads nowhere";
      const times = links.length > 1 ? `, ${links.length} times` : "";
      return {
        kind: "broken-link",
        summary: `${quote} ${fault}${times}`,
        citations: links.slice(0, MOST_QUOTES).map(bareCitation),
      };
    });
}

/** The entities that no fact joins to anything. A type that is never the end of a relation has none, and a journal's day is none. */
export async function orphans(all: readonly Described[], identities: Identities, ontology: Ontology): Promise<Flag[]> {
  const edges = await joinEdges(identities, await readAttested(identities.reader, {}));
  const joined = new Set(edges.flatMap(({ source, target }) => [source, target]));
  const related = new Set([...ontology.relations.values()].flatMap(({ from, to }) => [...from, ...to]));

  return all
    .filter(({ entity, declarations }) => declarations > 0 && related.has(entity.type) && !joined.has(entity))
    .filter(({ node }) => periodOf(node.name.replaceAll("_", "-")) === undefined)
    .map(({ node, mentions }) => ({
      kind: "orphan",
      summary: `Nothing is connected to the ${node.type} ${node.name}`,
      citations: [mentions[0]!.citation],
      entities: [nodeOf(node)],
    }));
}
