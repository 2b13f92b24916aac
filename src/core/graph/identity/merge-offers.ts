/** Words the notes that tell a user which entities may be one, each with a command that merges them. */
import { nameKey } from "../../model/graph/referent.ts";
import type { Ontology } from "../../model/ontology/ontology.ts";
import { describeEntities } from "./describe.ts";
import { byName, type Entity, identifiersOf } from "./entity.ts";
import type { EntityResolver } from "./entity-resolver.ts";
import { isNameOnly } from "./key-groups.ts";

const MAX_OFFERS = 3;

/** Says which names a resolver has so far taken for one person each. */
export function noteNamesakes({ assumed }: EntityResolver): string[] {
  const entities = [...assumed].sort(byName);
  const notes = entities
    .slice(0, MAX_OFFERS)
    .map(
      ({ name }) =>
        `Several documents name ${name} with no identifier, and are taken to mean one person. ` +
        `\`clew merge ${quoteName(name)}\` confirms it.`,
    );
  const others = entities.length - MAX_OFFERS;
  return others > 0 ? [...notes, `The same goes for ${others} more. \`clew review --only merge\` lists them.`] : notes;
}

/** Says where a word of an entity's name stands alone, and was not taken for it: a first word, or a person's surname. */
export async function noteShortNames(
  resolver: EntityResolver,
  entities: readonly Entity[],
  ontology: Ontology,
): Promise<string[]> {
  const notes: string[] = [];

  for (const full of entities) {
    const words = nameKey(full.name).split(" ");
    if (words.length < 2 || full.name.includes("@")) continue;

    const parts = ontology.entities.get(full.type)?.personLike ? [words[0]!, words.at(-1)!] : [words[0]!];
    const isAlone = ({ type, name, groups, members }: Entity) =>
      type === full.type && parts.includes(nameKey(name)) && groups.every(isNameOnly) && members[0]!.nameOf;
    const called = (await resolver.findByNames(parts)).flat();
    const alone = new Set(called.filter((each) => isAlone(each) && !resolver.areDistinct(each, full)));

    for (const { entity, mentions } of alone.size > 0 ? await describeEntities(resolver, [...alone]) : [])
      notes.push(
        `"${entity.name}" in ${mentions[0]!.citation.document.key} may be ${full.name} too, and is left out. ` +
          `If so, run \`clew merge ${full.id} ${entity.id}\`.`,
      );
  }
  return notes.slice(0, MAX_OFFERS);
}

/** Offers the merge of two entities that have one name and one type. */
export function offerMerge(entities: readonly Entity[]): string | undefined {
  const [one, other] = entities.toSorted(byName);
  if (entities.length !== 2 || one!.type !== other!.type || nameKey(one!.name) !== nameKey(other!.name))
    return undefined;

  const force = findDifferingIdentifier(one!, other!) ? " --force" : "";
  return `If they are one, run \`clew merge ${one!.id} ${other!.id}${force}\`.`;
}

/** The first identifier that two entities both have, with different values. */
export function findDifferingIdentifier(one: Entity, other: Entity): string | undefined {
  const [ours, theirs] = [identifiersOf(one), identifiersOf(other)];
  return Object.keys(ours).find(
    (field) => theirs[field] !== undefined && theirs[field].toLowerCase() !== ours[field]!.toLowerCase(),
  );
}

/** Quotes a name for any shell. Names are compared without the marks that a shell would act on. */
const quoteName = (name: string): string => `"${name.replace(/["$`\\!%]/g, " ").replace(/^[ -]+/, "")}"`;
