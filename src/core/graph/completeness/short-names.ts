import { groupBy } from "../../algorithms/groups.ts";
import { nameKey } from "../../model/graph/referent.ts";
import type { Member } from "../executor/member.ts";
import type { PlanExecutor } from "../executor/plan-executor.ts";
import type { Entity } from "../identity/entity.ts";
import { isNameOnly } from "../identity/key-groups.ts";

/** The words of a name, without its initials. */
const wordsIn = ({ name }: Entity): string[] =>
  nameKey(name)
    .split(" ")
    .filter((word) => word.length > 1);

/**
 * Finds the members that may count a person twice: a lone first name or surname that another member has too. Of "Corin
 * Haddow" and "Haddow" that is the second. Of several that are called only "Haddow", it is all but the first.
 */
export function findPossibleDoubles(members: readonly Member[], { ontology, graph }: PlanExecutor): Member[] {
  const people = members.filter(({ entity }) => ontology.entities.get(entity.type)?.personLike);
  const isShort = ({ entity }: Member) => entity.groups.every(isNameOnly) && wordsIn(entity).length === 1;
  const short = people.filter(isShort);
  if (short.length === 0) return [];

  const fullFirst = [...people.filter((member) => !isShort(member)), ...short];
  const bearers = groupBy(
    fullFirst.flatMap(({ entity }) => wordsIn(entity).map((word) => ({ word, entity }))),
    ({ word }) => word,
  );
  return short.filter(({ entity }) => {
    const all = bearers.get(wordsIn(entity)[0]!)!.map((bearer) => bearer.entity);
    return all.slice(0, all.indexOf(entity)).some((other) => !graph.coverage?.resolver.areDistinct(entity, other));
  });
}
