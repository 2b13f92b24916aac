import { groupBy } from "../../algorithms/groups.ts";
import type { DescribedNode } from "../../model/graph/graph.ts";
import type { Value } from "../../model/ontology/ontology.ts";
import { readMentions, type StoredMention } from "../../store/graph/referents.ts";
import { joinAttributes } from "../amounts.ts";
import { aliasesOf, byName, type Entity, identifiersOf, nodeOf } from "./entity.ts";
import type { EntityResolver } from "./entity-resolver.ts";

export interface DescribedEntity {
  entity: Entity;
  node: DescribedNode;
  /** The mentions that declare the entity come first. Within each kind, the latest comes first. */
  mentions: StoredMention[];
  /** How many of the mentions declare the entity. */
  declarations: number;
  /** The values by which a field is tested and grouped, where it has several or is not shown as it is compared. */
  lists?: ReadonlyMap<string, readonly Value[]>;
}

/**
 * Reads the mentions and attributes of entities, and sorts the entities by name. An entity that nothing in scope
 * mentions is dropped. Where documents disagree on an attribute, the first mention wins.
 */
export async function describeEntities(
  resolver: EntityResolver,
  entities: readonly Entity[],
): Promise<DescribedEntity[]> {
  const refs = await resolver.refsOf(entities);
  const byRef = groupBy(await readMentions(resolver.transaction, refs.flat()), (mention) => mention.ref);

  const described = entities.map((entity, index) => {
    const declared = new Set(
      entity.members.filter((member) => member.standing === "declared").map((member) => member.ref),
    );
    const mentions = refs[index]!.flatMap((ref) => byRef.get(ref) ?? []).sort(
      (left, right) => Number(declared.has(right.ref)) - Number(declared.has(left.ref)) || right.date - left.date,
    );

    const description = mentions.find((mention) => mention.description)?.description;
    const roles = [...new Set(mentions.flatMap((mention) => mention.role ?? []))];
    const node = {
      ...nodeOf(entity),
      aliases: aliasesOf(entity),
      identifiers: identifiersOf(entity),
      ...joinAttributes(mentions),
      ...(description && { description }),
      ...(roles.length > 0 && { roles }),
    };
    return { entity, node, mentions, declarations: mentions.filter(({ ref }) => declared.has(ref)).length };
  });

  return described.filter(({ mentions }) => mentions.length > 0).sort((left, right) => byName(left.node, right.node));
}

/** Describes every entity in scope, or those of some types. */
export async function describeAll(resolver: EntityResolver, types?: string[]): Promise<DescribedEntity[]> {
  const meant = (await resolver.all(types)).flatMap(([, entities]) => (entities.length === 1 ? entities : []));
  return describeEntities(
    resolver,
    [...new Set(meant)].filter(({ type }) => types?.includes(type) ?? true),
  );
}

/** Whether an entity is a whole document, as a note is, and not something within one. */
export function isItsDocument({ entity, mentions: [first] }: DescribedEntity): boolean {
  return entity.members.some(({ ref, isFile, standing }) => ref === first!.ref && isFile && standing === "declared");
}
