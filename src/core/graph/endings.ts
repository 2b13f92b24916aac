/**
 * Applies the evidence that a fact is over to the fact's other evidence.
 *
 * "Ilse joined Larkfield in 2019" is stored with no end, and "Ilse left Larkfield in 2024" with no start. They may be
 * in different documents, so they are joined when they are read, and both then hold from 2019 to 2024. A later "Ilse
 * joined Larkfield in 2026" starts after the end, and stays open.
 */
import { overlap } from "../model/graph/findings.ts";
import { type EvidenceFilter, readEvidence, type StoredEvidence } from "../store/graph/evidence.ts";
import { type EntityEdge, edgeKeyOf, joinEdges } from "./edges.ts";
import type { EntityResolver } from "./identity/entity-resolver.ts";

/** The evidence of one edge, with each open period closed by the first ending that applies to it. */
export function withEndings(parts: StoredEvidence[]): StoredEvidence[] {
  const endings = parts.filter(({ period }) => period.hasEnded).sort((left, right) => endOf(left) - endOf(right));
  if (endings.length === 0) return parts;

  const open = parts.filter(({ period }) => period.to === undefined && !period.hasEnded);
  const closers = new Map(open.map((part) => [part, endings.find((ending) => closes(ending, part))]));

  return parts.map((part) => {
    const closer = closers.get(part);
    if (closer) return { ...part, period: { from: part.period.from, to: endOf(closer), hasEnded: true } };
    if (!part.period.hasEnded) return part;

    const starts = open.filter((each) => closers.get(each) === part).flatMap(({ period }) => period.from ?? []);
    const from = part.period.from ?? (starts.length > 0 ? Math.min(...starts) : undefined);
    return { ...part, period: { from, to: endOf(part), hasEnded: true } };
  });
}

/** An ending with no date came no later than the document that tells of it. */
const endOf = ({ period, writtenAt }: StoredEvidence): number => period.to ?? writtenAt;

function closes(ending: StoredEvidence, part: StoredEvidence): boolean {
  const { from } = part.period;
  const isToldLater =
    part.evidence.document.id === ending.evidence.document.id && part.evidence.start > ending.evidence.start;

  // A whole earlier spell, "from 2015 to 2017", says nothing about what was written after it.
  if (from === undefined) return ending.period.from === undefined || part.writtenAt <= endOf(ending);
  return from <= endOf(ending) && !(isToldLater && ending.period.to === undefined);
}

/** Drops the edges that are in the filter's period only until their endings are applied. */
export async function withoutEnded(
  resolver: EntityResolver,
  edges: EntityEdge[],
  { period, ...filter }: EvidenceFilter,
): Promise<EntityEdge[]> {
  if (edges.length === 0 || (period?.from === undefined && period?.to === undefined)) return edges;

  const read = async (among: readonly EntityEdge[], hasEnded?: true) => {
    const refs = (await resolver.refsOf([...new Set(among.map(({ source }) => source))])).flat();
    const relations = [...new Set(among.map(({ type }) => type))];
    const wanted = { ...filter, relations, hasEnded, at: { end: "source" as const, refs } };
    return joinEdges(resolver, await readEvidence(resolver.transaction, wanted));
  };

  const ended = await read(edges, true);
  const outside = (ended.length > 0 ? await read(ended) : []).filter(
    ({ parts }) => !withEndings(parts).some((part) => overlap(part.period, period)),
  );
  const keys = new Set(outside.map(edgeKeyOf));
  return edges.filter((edge) => !keys.has(edgeKeyOf(edge)));
}
