import type { Entity } from "../../../graph/identity/entity.ts";
import type { NameResolver } from "../../parse/tagging/names.ts";
import { type Entry, nounKey } from "../entries/entry.ts";
import type { PropertyGraph } from "../graph/property-graph.ts";
import { entityOf } from "../graph/property-reader.ts";
import { targetType } from "./derive-ontology.ts";
import type { PropertyVocabulary } from "./vocabulary.ts";

/**
 * Looks up names for the parser, which gets one entity for each type that an entry may be taken as. With `asTargets`,
 * an entry that is linked to is taken only as what it is linked as: Kevin Kelly as a guest, and not as any person, who
 * might be a host.
 */
export function propertyNames(
  graph: PropertyGraph,
  { kinds, lexicon }: PropertyVocabulary,
  asTargets: boolean,
): NameResolver {
  const entitiesOf = (entry: Entry): Entity[] => {
    const linkedAs = [...lexicon.ontology.relations.keys()].filter((name) =>
      graph.relations.get(name)!.targets.has(entry),
    );
    const own = asTargets && linkedAs.length > 0 ? [] : graph.mainKindsOf(entry);
    const types = [
      ...[...own, graph.notes]
        .filter((kind) => kinds.includes(kind) && kind.entries.has(entry))
        .map(({ name }) => name),
      ...linkedAs.map(targetType),
    ];
    return types.map((type) => entityOf(entry, type));
  };

  // The page "Books" stands for its kind. Rows with the same first cell share a value, and not a name.
  const called = (key: string): Entry[] => {
    const entries = graph.kinds.get(nounKey(key))?.isLoose === false ? [] : (graph.byName.get(key) ?? []);
    return entries.filter(({ type }) => type === "Row").length > 1 ? [] : entries;
  };

  return {
    findByNames: async (keys) => keys.map((key) => called(key).flatMap(entitiesOf)),
    findByKeys: async () => undefined,
    findByNameWords: async (words) =>
      [...graph.byName.keys()]
        .filter((key) => ` ${key} `.includes(` ${words} `))
        .flatMap(called)
        .filter(({ type }) => type !== "Row")
        .flatMap(entitiesOf),
  };
}
