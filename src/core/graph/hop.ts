/** Reads one hop of a traversal from this store. */
import { compareTexts } from "../algorithms/groups.ts";
import { type EvidenceFilter, type ReferentEdge, readHop } from "../store/graph/evidence.ts";
import { type EntityEdge, edgeKeyOf, joinEdges } from "./edges.ts";
import { withoutEnded } from "./endings.ts";
import type { Entity } from "./identity/entity.ts";
import type { EntityResolver } from "./identity/entity-resolver.ts";
import type { Hop } from "./traversal.ts";

export type Direction = "out" | "in" | "both";

interface HopRequest {
  direction: Direction;
  filter: EvidenceFilter;
  /** The most edges to take from one node. */
  fanOut: number;
  /** The most edges to take from the whole frontier. */
  maxEdges: number;
  /** The keys of edges that are not wanted again. */
  seen?: ReadonlySet<string>;
}

interface LocalHop extends Hop<Entity, EntityEdge> {
  examined: number;
  /** Some node has unread relations and fewer edges than `fanOut`, so a larger read could find more. */
  needsLargerRead?: boolean;
}

const ENDS = { out: ["source"], in: ["target"], both: ["source", "target"] } as const;

/** More relations are read than edges are wanted, since some lead nowhere, such as a link to an unwritten note. */
const ROWS_READ_PER_EDGE = 2;
const MAX_ROWS_PER_REF = 10_000;

/** Reads the fact edges at a whole frontier together. Under `maxEdges`, the nodes take turns, each with its best edge. */
export async function readLocalHop(
  resolver: EntityResolver,
  frontier: readonly Entity[],
  request: HopRequest,
): Promise<LocalHop> {
  const fullRows = request.fanOut * ROWS_READ_PER_EDGE + 1;
  const sample = frontier.slice(0, Math.ceil(request.maxEdges / 2) + 1);
  const sampleRows = Math.ceil((request.maxEdges * ROWS_READ_PER_EDGE) / sample.length) + 2;

  // A small read is enough if it already fills the limit, or if it missed nothing.
  if (sampleRows < fullRows && sample.length > 1) {
    const hop = await readEdges(resolver, sample, request, sampleRows);
    if (hop.cut === "limit" || (!hop.cut && sample.length === frontier.length)) return hop;
  }

  for (let rowsPerRef = fullRows; ; rowsPerRef *= 8) {
    const hop = await readEdges(resolver, frontier, request, rowsPerRef);
    if (!hop.needsLargerRead || hop.cut === "limit" || rowsPerRef > MAX_ROWS_PER_REF) return hop;
  }
}

async function readEdges(
  resolver: EntityResolver,
  frontier: readonly Entity[],
  { direction, filter, fanOut, maxEdges, seen }: HopRequest,
  rowsPerRef: number,
): Promise<LocalHop> {
  const refs = await resolver.refsOf(frontier);
  const found = await readHop(resolver.transaction, refs.flat(), ENDS[direction], filter, rowsPerRef);

  const queue = refs
    .flatMap((own, index) => {
      const attested = own.flatMap((ref) => found.get(ref)!.attested).sort(bestFirst);
      return attested.map((part, turn) => ({ part, turn, near: frontier[index]! }));
    })
    .sort((left, right) => left.turn - right.turn);

  const hop: LocalHop = {
    crossings: [],
    examined: queue.length,
    cut: [...found.values()].some(({ isCut }) => isCut) ? "fan_out" : undefined,
  };
  const taken = new Map<string, EntityEdge>();
  const counts = new Map<Entity, number>();

  // Resolving entities is the costly part, so the queue is resolved in chunks, only as far as the limit needs.
  for (let at = 0; at < queue.length && hop.cut !== "limit"; ) {
    const chunk = queue.slice(at, at + maxEdges - taken.size + 16);
    const nearOf = new Map(chunk.map(({ part, near }) => [part, near]));
    const parts = chunk.map(({ part }) => part);
    at += chunk.length;

    for (const edge of await withoutEnded(resolver, await joinEdges(resolver, parts), filter)) {
      const [key, near] = [edgeKeyOf(edge), nearOf.get(edge.parts[0]!)!];
      const earlier = taken.get(key);
      if (earlier) {
        earlier.parts = [...earlier.parts, ...edge.parts];
        earlier.confidence = Math.max(earlier.confidence, edge.confidence);
      }
      if (earlier || seen?.has(key)) continue;

      if ((counts.get(near) ?? 0) >= fanOut) hop.cut ??= "fan_out";
      else if (taken.size >= maxEdges) hop.cut = "limit";
      else {
        counts.set(near, (counts.get(near) ?? 0) + 1);
        taken.set(key, edge);
        hop.crossings.push({ edge, near, far: edge.source === near ? edge.target : edge.source });
      }
    }
    if (taken.size >= maxEdges && queue.length - at > maxEdges) hop.cut = "limit";
  }

  hop.needsLargerRead = frontier.some(
    (near, index) => (counts.get(near) ?? 0) < fanOut && refs[index]!.some((ref) => found.get(ref)!.isCut),
  );
  return hop;
}

function bestFirst(left: ReferentEdge, right: ReferentEdge): number {
  return (
    right.confidence - left.confidence ||
    compareTexts(left.source + left.target + left.relation, right.source + right.target + right.relation)
  );
}
