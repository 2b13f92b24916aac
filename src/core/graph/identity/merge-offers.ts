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

/** Says where a person's first name or surname stands alone, and so was not taken for them. */
export async function noteShortNames(
  resolver: EntityResolver,
  entities: readonly Entity[],
  ontology: Ontology,
): Promise<string[]> {
  const notes: string[] = [];

  for (const person of entities.filter(({ type }) => ontology.entities.get(type)?.personLike)) {
    const words = nameKey(person.name).split(" ");
    if (words.length < 2 || person.name.includes("@")) continue;

    const called = (await resolver.findByNames([words[0]!, words.at(-1)!])).flat();
    const alone = called.filter((each) => each !== person && each.type === person.type && each.groups.every(isNameOnly));
    for (const { entity, mentions } of await describeEntities(resolver, [...new Set(alone)]))
      notes.push(
        `"${entity.name}" in ${mentions[0]!.citation.document.key} may be ${person.name} too, and is left out. ` +
          `If so, run \`clew merge ${person.id} ${entity.id}\`.`,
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
