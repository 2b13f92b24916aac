import { ClewError } from "../../core/model/errors.ts";
import { counted } from "../../core/text/counted.ts";
import { balancedPartition } from "./algorithms/balanced-partition.ts";
import { type Detector, divide, largestFirst } from "./algorithms/community-hierarchy.ts";
import { subgraph } from "./algorithms/compact-graph.ts";
import type { Grouping } from "./algorithms/grouping.ts";
import { labelPropagation } from "./algorithms/label-propagation.ts";
import { leiden } from "./algorithms/leiden.ts";
import { modularityOf } from "./algorithms/modularity.ts";
import { upTo } from "./algorithms/random.ts";
import { type FactGraph, listed } from "./fact-graph.ts";
import type { Hypotheses, Hypothesis } from "./hypothesis.ts";

const DETECTORS = { leiden, "label-propagation": labelPropagation };
type CommunityMethod = keyof typeof DETECTORS;

const MAX_LEADERS = 5;
const MAX_LEADERS_NAMED = 3;

export interface CommunityRequest {
  method: CommunityMethod;
  /** The id of the community to divide. */
  within?: string;
  limit: number;
  withMembers: boolean;
}

const detectorOf =
  (graph: FactGraph, method: CommunityMethod): Detector =>
  (part) =>
    DETECTORS[method](part, graph.random());

/** Finds the top-level communities with Leiden. */
export function findTopCommunities(graph: FactGraph): Promise<Grouping> {
  return graph.run("communities", leiden(graph.compact, graph.random()));
}

export async function findCommunities(
  graph: FactGraph,
  { method, within, limit, withMembers }: CommunityRequest,
): Promise<Hypotheses> {
  const detect = detectorOf(graph, method);
  let nodes = upTo(graph.entities.length);
  let groups = largestFirst(await graph.run("communities", detect(graph.compact)));

  for (const number of within?.split(".") ?? []) {
    const chosen = groups[Number(number) - 1];
    if (!chosen)
      throw new ClewError(
        "not-found",
        `There is no community ${within}.`,
        "`clew discover communities` lists them, with their ids.",
      );
    nodes = chosen;
    groups = await graph.run("communities", divide(graph.compact, nodes, detect));
  }

  const idOf = (place: number) => (within ? `${within}.${place + 1}` : String(place + 1));
  const hypotheses = groups
    .slice(0, limit)
    .map((members, place) => summaryOf(graph, members, idOf(place), withMembers));
  return { hypotheses, method, groups: await figuresOf(graph, nodes, groups) };
}

/** Cuts the graph into parts of nearly equal size, with as few edges between them as can be found. */
export async function partition(graph: FactGraph, parts: number): Promise<Hypotheses> {
  const { size } = graph.compact;
  const groups =
    size === 0
      ? []
      : largestFirst(await graph.run("parts", balancedPartition(graph.compact, Math.min(parts, size), graph.random())));
  const hypotheses = groups.map((members, place) => summaryOf(graph, members, String(place + 1), true));
  return { hypotheses, method: "multilevel", groups: await figuresOf(graph, upTo(size), groups) };
}

/** Describes a group by its members with the highest PageRank, and cites a fact from each to another member. */
function summaryOf(graph: FactGraph, members: Int32Array, id: string, withMembers: boolean): Hypothesis {
  const [leaders, inside] = [graph.leaders(members, MAX_LEADERS), new Set(members)];
  const names = leaders.slice(0, MAX_LEADERS_NAMED).map((node) => graph.nameOf(node));
  const others = members.length - names.length;

  const grounds = new Set<FactGraph["facts"][number]>();
  for (const leader of leaders.slice(0, MAX_LEADERS_NAMED)) {
    const [fact] = graph.factsAt(leader, 1, (far) => inside.has(far) && !grounds.has(graph.factBetween(leader, far)!));
    if (fact) grounds.add(fact);
  }

  const text = others > 0 ? `${listed(names)}, with ${counted(others, "other")}` : listed(names);
  return {
    ...graph.hypothesis(text, members.length / graph.entities.length, leaders, [...grounds]),
    group: { id, size: members.length, ...(withMembers && { members: graph.idsOf(members) }) },
  };
}

async function figuresOf(
  graph: FactGraph,
  nodes: Int32Array,
  groups: readonly Int32Array[],
): Promise<Hypotheses["groups"]> {
  const groupOf = new Int32Array(graph.entities.length).fill(-1);
  for (const [group, members] of groups.entries()) for (const node of members) groupOf[node] = group;

  const { sources, targets } = graph.triples;
  const ends = (fact: number) => [groupOf[sources[fact]!]!, groupOf[targets[fact]!]!] as const;
  const edgesBetween = upTo(sources.length).filter(
    (fact) => Math.min(...ends(fact)) >= 0 && ends(fact)[0] !== ends(fact)[1],
  ).length;

  const part = await graph.run("communities", subgraph(graph.compact, nodes));
  const modularity = modularityOf(part, { count: groups.length, labels: nodes.map((node) => groupOf[node]!) }) || 0;
  return { count: groups.length, modularity: Number(modularity.toFixed(4)), edgesBetween };
}
