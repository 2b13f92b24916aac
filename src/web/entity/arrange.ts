import { forceCollide, forceLink, forceManyBody, forceSimulation } from "d3-force";
import type { Edge, Node } from "../server/types.ts";
import { factsOf, type Ring } from "./neighbourhood.ts";

const MOST_NEW_NEIGHBOURS = 18;
const TICKS = 200;
const [EDGE_LENGTH, ROOM] = [130, 46];

export interface Spot extends Node {
  x: number;
  y: number;
}

export interface Arrangement {
  spots: Map<string, Spot>;
  edges: Edge[];
  /** How many neighbours there was no room for. */
  leftOut: number;
}

/**
 * Each ring is added to the arrangement of those before it, and d3-force draws no random numbers that are not seeded.
 * So an expansion moves little of what is there, and a shared link draws the same map. Labels are wide and flat, so
 * it is laid out round, and then stretched sideways by `widening`.
 */
export function arrange(rings: readonly Ring[], widening: number): Arrangement {
  const spots = new Map<string, Spot>();
  const edges = new Map<string, Edge>();

  for (const ring of rings) {
    const node = ring.nodes.find(({ id }) => id === ring.centre);
    if (node && spots.size === 0) spots.set(node.id, { ...node, x: 0, y: 0 });
    const centre = spots.get(ring.centre);
    if (!centre) continue;

    const unplaced = new Set(factsOf(ring).flatMap(({ far }) => (spots.has(far.id) ? [] : far)));
    for (const spot of fanOut([...unplaced].slice(0, MOST_NEW_NEIGHBOURS), centre)) spots.set(spot.id, spot);
    for (const edge of ring.edges) if (spots.has(edge.source) && spots.has(edge.target)) edges.set(edge.id, edge);

    settle([...spots.values()], [...edges.values()]);
  }

  for (const spot of spots.values()) spot.x *= widening;
  const all = new Set(rings.flatMap(({ nodes }) => nodes.map(({ id }) => id)));
  return { spots, edges: [...edges.values()], leftOut: all.size - spots.size };
}

/** All round the first centre, and away from it for any other. */
function fanOut(nodes: readonly Node[], { x, y }: Spot): Spot[] {
  const isFirst = x === 0 && y === 0;
  const arc = isFirst ? 2 * Math.PI : Math.PI;
  const start = isFirst ? -0.25 : Math.atan2(y, x) - arc / 2 + arc / 2 / nodes.length;

  return nodes.map((node, place) => {
    const angle = start + (arc * place) / nodes.length;
    return { ...node, x: x + EDGE_LENGTH * Math.cos(angle), y: y + EDGE_LENGTH * Math.sin(angle) };
  });
}

function settle(spots: Spot[], edges: readonly Edge[]): void {
  Object.assign(spots[0]!, { fx: 0, fy: 0 });
  const links = forceLink<Spot, { source: string; target: string }>(
    edges.map(({ source, target }) => ({ source, target })),
  );

  forceSimulation(spots)
    .stop()
    .force("links", links.id(({ id }) => id).distance(EDGE_LENGTH))
    .force("charge", forceManyBody().strength(-260).distanceMax(400))
    .force("room", forceCollide(ROOM))
    .tick(TICKS);
}
