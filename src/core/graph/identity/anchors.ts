/** Finds the entity that a user's words name. An anchor is an entity that a walk or a plan starts from. */
import { ClewError } from "../../model/errors.ts";
import type { Candidate } from "../../model/graph/graph.ts";
import { holdsName, isEntityId, nameKey, namesOf } from "../../model/graph/referent.ts";
import { findByFragments } from "../../store/graph/referents.ts";
import { storable } from "../../text/decode.ts";
import { byName, type Entity, identifiersOf, nodeOf } from "./entity.ts";
import type { EntityResolver } from "./entity-resolver.ts";

const MAX_CANDIDATES = 10;
const MIN_SIMILARITY = 0.35;
const MAX_WORDS = 8;
const MAX_NAMES_COMPARED = 100;

/** Either the one entity that was meant, or the candidates with the best first. */
type Anchor = { entity: Entity; candidates?: undefined } | { entity?: undefined; candidates: Candidate[] };

/** Looks up an id, an identifier or a name. An ambiguous or inexact name gives only candidates. */
export async function findAnchor(
  resolver: EntityResolver,
  written: string,
  types?: readonly string[],
): Promise<Anchor> {
  const given = storable(written.trim().slice(0, 1000));
  const fits = (entity: Entity | undefined): entity is Entity =>
    entity !== undefined && (types?.includes(entity.type) ?? true);

  const withId = isEntityId(given) ? await resolver.findByKeys([given]) : undefined;
  if (fits(withId)) return { entity: withId };

  const key = nameKey(given);
  const called = (await resolver.findByNames([key]))[0]!.filter(fits);
  const exact = preferSubjectsToFiles(called);
  if (exact.length === 1) return { entity: exact[0]! };

  const [firm, rival] = exact.length === 0 ? (await resolver.findByStem(key)).filter(fits) : [];
  if (firm && !rival) return { entity: firm };

  const near = exact.length > 0 ? exact : (await findSimilar(resolver, key, types)).filter(fits);
  const scored = near.map((entity) => ({
    ...nodeOf(entity),
    score: similarityOf(entity, key),
    identifiers: identifiersOf(entity),
  }));
  const candidates = scored
    .filter(({ score }) => score >= MIN_SIMILARITY)
    .sort((left, right) => right.score - left.score || byName(left, right));
  return { candidates: candidates.slice(0, MAX_CANDIDATES) };
}

export async function requireAnchor(
  resolver: EntityResolver,
  written: string,
  types?: readonly string[],
): Promise<Entity> {
  const { entity, candidates } = await findAnchor(resolver, written, types);
  if (entity) return entity;

  const listed = candidates
    .slice(0, 5)
    .map(({ id, type, name, identifiers }) => `${name} (${[type, ...Object.values(identifiers), id].join(", ")})`)
    .join("; ");
  if (candidates[1]?.score === 1)
    throw new ClewError(
      "ambiguous",
      `Several entities are called ${written}: ${listed}.`,
      "Give its id or an identifier.",
    );
  throw new ClewError(
    "not-found",
    `There is no ${types?.join(" or ") ?? "entity"} called ${written}.`,
    listed ? `These are nearest: ${listed}.` : "`clew graph select` lists those of a type.",
  );
}

/**
 * Drops a note's own entity where the note's subject is in the list too, so a name means the person and not the file.
 */
export function preferSubjectsToFiles(entities: readonly Entity[]): Entity[] {
  const paths = (isFile: boolean, entity: Entity) =>
    entity.members.flatMap((member) => (Boolean(member.isFile) === isFile ? (member.addresses?.[0] ?? []) : []));
  const described = new Set(entities.flatMap((entity) => paths(false, entity)));
  return entities.filter((entity) => !paths(true, entity).some((path) => described.has(path)));
}

/** Finds the entities whose names include these words in a row, as "Alder Freight Ltd" includes "Alder". */
export async function findByNameWords(resolver: EntityResolver, key: string): Promise<Entity[]> {
  const refs = await findByFragments(resolver.transaction, [` ${key}`], undefined, MAX_NAMES_COMPARED);
  const holds = (name = "") => holdsName(name, key);
  const entities = new Set((await resolver.resolve(refs)).values());
  return preferSubjectsToFiles(
    [...entities].filter(({ name, members }) => holds(name) || members.some((member) => holds(member.name))),
  ).sort(byName);
}

async function findSimilar(
  resolver: EntityResolver,
  key: string,
  types: readonly string[] | undefined,
): Promise<Entity[]> {
  const words = [...new Set(key.split(" "))]
    .filter(Boolean)
    .sort((left, right) => right.length - left.length)
    .slice(0, MAX_WORDS);
  if (words.length === 0) return [];

  // One typing mistake leaves either the start or the end of a word intact.
  const pieces = words
    .map((word) => [...word])
    .flatMap((letters) => [` ${letters.slice(0, 3).join("")}`, letters.slice(-4).join(""), letters.join("")]);
  const refs = await findByFragments(
    resolver.transaction,
    pieces,
    types?.length === 1 ? types[0] : undefined,
    MAX_NAMES_COMPARED,
  );
  return [...new Set((await resolver.resolve(refs)).values())];
}

function similarityOf(entity: Entity, key: string): number {
  const wanted = trigramsOf(key);
  const scores = entity.members.flatMap(namesOf).map((name) => {
    const held = trigramsOf(name);
    const shared = [...wanted].filter((trigram) => held.has(trigram)).length;
    // Dice similarity of trigrams, with a bonus for a name that includes all of the input: "Acme Freight Ltd" for
    // "Acme".
    return name === key ? 1 : Math.min(0.99, (1.4 * shared) / (wanted.size + held.size) + (0.3 * shared) / wanted.size);
  });
  return Number(scores.reduce((best, score) => Math.max(best, score), 0).toFixed(3));
}

function trigramsOf(name: string): Set<string> {
  const padded = ` ${name} `;
  return new Set(Array.from({ length: padded.length - 2 }, (_, index) => padded.slice(index, index + 3)));
}
