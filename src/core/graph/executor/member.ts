import { bareCitation, type Citation, distinctCitations } from "../../model/document.ts";
import type { Value } from "../../model/ontology/ontology.ts";
import { currencyCalled } from "../amounts.ts";
import type { DescribedEntity } from "../identity/describe.ts";
import type { Fact } from "./route-finder.ts";

/** An entity in a set, with the proof that it belongs there. */
export interface Member extends DescribedEntity {
  citations: Citation[];
  /** Each route is the facts that lead, in order, from the member to an entity that a condition names. */
  routes: Fact[][];
  /** The value that the member was ordered by. */
  rank?: Value;
  /** The currency of `rank`, if that is an amount. */
  currency?: string;
  /** The currencies in which the member has a place, if totals in several currencies were ranked apart. */
  rankedIn?: (string | null)[];
}

/** A member of another set, and the facts that lead to it. */
export interface Reached {
  far: Member;
  route: Fact[];
}

export type WithFields = Pick<DescribedEntity, "node">;

export function fieldValue({ node }: WithFields, field: string): Value | undefined {
  if (field === "name") return node.name;
  return (
    [node.attributes, node.identifiers].find((fields) => Object.hasOwn(fields, field))?.[field] ??
    currencyCalled(node, field)
  );
}

/** Every value that a condition on a field is tested against. */
export function valuesOf(member: DescribedEntity, field: string): readonly Value[] {
  return member.lists?.get(field) ?? [fieldValue(member, field)!, ...(field === "name" ? member.node.aliases : [])];
}

/** Cites the mention that a field's value comes from. */
export function citationFor({ mentions, node }: DescribedEntity, field: string): Citation {
  const giving =
    mentions.find(({ attributes = {} }) => Object.hasOwn(attributes, field)) ??
    mentions.find(({ citation }) => citation.quote.includes(node.identifiers[field] ?? ""));
  return (giving ?? mentions[0]!).citation;
}

export function withProof(member: Member, citations: readonly Citation[]): Member {
  return { ...member, citations: distinctCitations([...member.citations, ...citations]) };
}

export function withRoutes(member: Member, reached: readonly Reached[]): Member {
  const routes = reached.flatMap(({ far, route }) =>
    (far.routes.length > 0 ? far.routes : [[]]).map((onward) => [...route, ...onward]),
  );
  const citations = reached.flatMap(({ far, route }) => [
    ...route.map(({ parts }) => bareCitation(parts[0]!.evidence)),
    ...far.citations,
  ]);
  return { ...withProof(member, citations), routes: [...member.routes, ...routes.filter((route) => route.length > 0)] };
}

/**
 * A new member cites only its declaration. A passing mention would add nothing to the proof that conditions give it.
 */
export function memberOf(described: DescribedEntity): Member {
  return {
    ...described,
    citations: described.mentions.slice(0, Math.min(1, described.declarations)).map(({ citation }) => citation),
    routes: [],
  };
}
