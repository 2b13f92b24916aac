/** Builds the rulings that `link`, `merge` and `split` record. */
import { describeEntities } from "../../core/graph/identity/describe.ts";
import { type Entity, identifiersOf, keysFor } from "../../core/graph/identity/entity.ts";
import type { EntityResolver } from "../../core/graph/identity/entity-resolver.ts";
import { findDifferingIdentifier } from "../../core/graph/identity/merge-offers.ts";
import { ClewError } from "../../core/model/errors.ts";
import type { Ruling } from "../../core/model/graph/decision.ts";
import { fingerprintOf, idOfName, nameKey, type Referent } from "../../core/model/graph/referent.ts";
import { readRulings } from "../../core/store/graph/decisions.ts";

/** Makes a referent that resolves to an entity, and reveals only its name. */
export function referentFor({ id, type, name, members }: Entity): Referent {
  const readings = members[0]!.isFile ? [] : [nameKey(name)];
  return { types: [type], standing: "named", name, rungs: [id], readings, isPinned: true };
}

/** Makes the ruling that merges two entities. Identifiers that differ suggest a mistake, so they need `force`. */
export function makeMergeRuling(one: Entity, other: Entity, force: boolean): Ruling {
  if (one === other) throw new ClewError("bad-usage", `${one.name} is one entity already.`, "Give two.");
  if (one.type !== other.type)
    throw new ClewError(
      "bad-usage",
      `${one.name} is a ${one.type}, and ${other.name} is a ${other.type}.`,
      "Only entities of one type can be merged.",
    );

  const [ours, theirs] = [identifiersOf(one), identifiersOf(other)];
  const field = findDifferingIdentifier(one, other);
  if (field && !force)
    throw new ClewError(
      "bad-usage",
      `Their ${field} differs: ${ours[field]} and ${theirs[field]}.`,
      "If they are one all the same, add --force.",
    );
  return { kind: "merge", sides: [keysFor(one), keysFor(other)] };
}

/** Makes the ruling that merges an entity with one of some names, if only an inference joins them so far. */
export async function confirmShortName(
  resolver: EntityResolver,
  entity: Entity,
  names: readonly string[],
): Promise<Ruling | undefined> {
  for (const id of names.map((name) => idOfName(entity.type, nameKey(name)))) {
    const isOwn = entity.members.some(({ rungs }) => rungs!.includes(id));
    if (!isOwn && (await resolver.findByKeys([id])) === entity)
      return { kind: "merge", sides: [keysFor(entity), [id]] };
  }
  return undefined;
}

/** Makes the ruling that turns an entity's mentions in some documents into a separate entity. */
export async function makeSplitRuling(
  resolver: EntityResolver,
  entity: Entity,
  documents: readonly string[],
): Promise<Ruling> {
  const mentions = (await describeEntities(resolver, [entity]))[0]?.mentions ?? [];
  const leaving = mentions.filter((mention) => documents.includes(mention.citation.document.id));

  if (leaving.length === 0)
    throw new ClewError(
      "not-found",
      `That document does not mention ${entity.name}.`,
      "`clew graph trace` shows where it is mentioned.",
    );
  if (leaving.length === mentions.length)
    throw new ClewError(
      "bad-usage",
      `No other document mentions ${entity.name}, so nothing would be left.`,
      "Name fewer documents.",
    );

  // Each mention gets two fingerprints: one of its document, which survives an edit, and one of its quote, which
  // survives a rename. A fingerprint that a remaining mention shares is left out.
  const referents = await resolver.referents(leaving.map((mention) => mention.ref));
  const staying = new Set(
    mentions.filter((mention) => !leaving.includes(mention)).map((mention) => mention.fingerprint),
  );
  const fingerprints = leaving.flatMap(({ citation, fingerprint }, index) => [
    fingerprintOf(referents[index]!, citation.document.id),
    fingerprint,
  ]);
  return {
    kind: "split",
    fingerprints: [...new Set(fingerprints)].filter((each) => !staying.has(each)),
    documents: [...documents],
  };
}

/** The ids of the decisions that merged an entity. */
export async function findMergeDecisions(resolver: EntityResolver, entity: Entity): Promise<number[]> {
  const keys = new Set(entity.members.flatMap((member) => member.rungs!));
  return (await readRulings(resolver.transaction.sql, "merge"))
    .filter(({ ruling }) => ruling.sides.flat().some((id) => keys.has(id)))
    .map(({ id }) => id);
}
