import { groupBy } from "../algorithms/groups.ts";
import { withCurrency } from "../display/amounts.ts";
import type { Dispute } from "../model/answer.ts";
import { bareCitation } from "../model/document.ts";
import { overlap, type Period } from "../model/graph/findings.ts";
import { nameKey } from "../model/graph/referent.ts";
import { type Ontology, spokenName } from "../model/ontology/ontology.ts";
import { readRulings } from "../store/graph/decisions.ts";
import { readEvidence } from "../store/graph/evidence.ts";
import { dayOf } from "../text/time/calendar.ts";
import { currencyOf, differInCurrency } from "./amounts.ts";
import { byEnds, edgeIdOf, joinEdges } from "./edges.ts";
import { withEndings } from "./endings.ts";
import type { Fact } from "./executor/route-finder.ts";
import type { DescribedEntity } from "./identity/describe.ts";
import { nodeOf } from "./identity/entity.ts";
import type { EntityResolver } from "./identity/entity-resolver.ts";

/** An edge is compared with this many others at most, so that a hub does not take quadratic time. */
const MAX_RIVALS = 10;

/**
 * Finds pairs of relations that exclude each other, and `single` relations that have two targets. With `documents`,
 * only the entities that those documents state such a relation of are checked. A pair is settled once a person has
 * accepted either side in review.
 */
export async function findDisputedEdges(
  resolver: EntityResolver,
  ontology: Ontology,
  documents?: string[],
): Promise<Dispute[]> {
  const { transaction } = resolver;
  const relations = [...ontology.relations.values()]
    .filter(({ excludes, single }) => excludes.length > 0 || single)
    .map(({ name }) => name);
  let evidence = relations.length > 0 ? await readEvidence(transaction, { relations, documents }) : [];
  if (evidence.length === 0) return [];

  if (documents) {
    const sources = new Set((await resolver.resolve(evidence.map(({ source }) => source))).values());
    evidence = await readEvidence(transaction, {
      relations,
      at: { end: "source", refs: (await resolver.refsOf([...sources])).flat() },
    });
  }
  const accepted = new Set((await readRulings(transaction.sql, "accept")).flatMap(({ ruling }) => ruling.fingerprints));
  const edges = (await joinEdges(resolver, evidence))
    .map((edge) => ({ ...edge, parts: withEndings(edge.parts) }))
    .sort(byEnds);

  const disputes: Dispute[] = [];
  for (const own of groupBy(edges, ({ source }) => source).values()) {
    const byTarget = groupBy(own, ({ target }) => target).values();
    const single = groupBy(
      own.filter(({ type }) => ontology.relations.get(type)!.single),
      ({ type }) => type,
    ).values();

    for (const group of [...byTarget, ...single])
      for (const [place, one] of group.entries())
        for (const other of group.slice(place + 1, place + 1 + MAX_RIVALS))
          disputes.push(...disputeOf(one, other, ontology, accepted));
  }
  return disputes;
}

function disputeOf(one: Fact, other: Fact, ontology: Ontology, accepted: ReadonlySet<string>): Dispute[] {
  const isOneRelation = one.type === other.type;
  if (!isOneRelation && !ontology.relations.get(one.type)!.excludes.includes(other.type)) return [];

  for (const left of one.parts) {
    const right = other.parts.find(
      ({ period, fingerprint }) =>
        !(accepted.has(fingerprint) || accepted.has(left.fingerprint)) &&
        overlap(left.period, period) &&
        !(isOneRelation && succeeds(left.period, period)),
    );
    if (!right) continue;

    const said = ({ type, target }: Fact) => `${spokenName(type)} ${target.name}`;
    return [
      {
        summary: `${one.source.name} ${said(one)}, and also ${said(other)}`,
        entity: nodeOf(one.source),
        citations: [bareCitation(left.evidence), bareCitation(right.evidence)],
        edges: [edgeIdOf(one), edgeIdOf(other)],
      },
    ];
  }
  return [];
}

/** A period with no stated end is taken to have ended when a later one began. */
function succeeds(one: Period, other: Period): boolean {
  if (one.from === undefined || other.from === undefined || one.from === other.from) return false;
  return (one.from < other.from ? one : other).to === undefined;
}

/**
 * Finds attributes that have two values. A state, such as a task's status, may change, so its values clash only if they
 * are from the same day.
 */
export function findDisputedValues(
  { node, mentions }: DescribedEntity,
  ontology: Ontology,
): (Dispute & { field: string })[] {
  return Object.entries(ontology.entities.get(node.type)?.attributes ?? {}).flatMap(([field, { kind, choices }]) => {
    const stated = mentions.flatMap(({ attributes = {}, currencies, date, citation }) =>
      Object.hasOwn(attributes, field)
        ? [{ value: attributes[field]!, currency: currencyOf({ currencies }, field), day: dayOf(date), citation }]
        : [],
    );
    const differ = (one: (typeof stated)[number], other: (typeof stated)[number]) =>
      kind === "text"
        ? nameKey(String(one.value)) !== nameKey(String(other.value))
        : one.value !== other.value || differInCurrency(one.currency, other.currency);
    const times = choices || kind === "boolean" ? [...groupBy(stated, ({ day }) => day).values()] : [stated];
    // A figure with no currency agrees with the same figure in any currency, so the comparison starts from one that has
    // a currency.
    const ordered = times.map((own) => own.toSorted((left, right) => Number(!left.currency) - Number(!right.currency)));
    const [first, ...others] = ordered.find((own) => own.some((each) => differ(each, own[0]!))) ?? [];
    const rival = others.find((each) => differ(each, first!));
    if (!rival) return [];

    const summary = `The ${spokenName(field)} of ${node.name} is ${withCurrency(first!.value, first!.currency)}, and also ${withCurrency(rival.value, rival.currency)}`;
    return [{ field, summary, entity: nodeOf(node), citations: [first!.citation, rival.citation] }];
  });
}
