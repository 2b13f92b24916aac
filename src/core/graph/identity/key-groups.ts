import { groupBy } from "../../algorithms/groups.ts";
import type { StoredReferent } from "../../model/graph/referent.ts";

/** Referents that are the same entity by their keys alone. */
export interface ReferentGroup {
  id: string;
  /** The rung of the ladder that the id comes from. The strongest is 0. */
  strength: number;
  members: StoredReferent[];
}

/** The strength of a group that has only a name. It is weaker than every rung of any ladder. */
export const NAME_ONLY_STRENGTH = 1000;

/** Whether a group is only the bare uses of a name, with no record and no split behind it. */
export function isNameOnly({ strength, members }: ReferentGroup): boolean {
  return strength === NAME_ONLY_STRENGTH && members[0]?.standing !== "apart";
}

/**
 * Groups referents that share keys, one rung at a time from the strongest. Referents that share a key are joined unless
 * they disagree on a stronger key. Where they do, a referent with no stronger key could be either, so it joins neither.
 * The result does not depend on the order of the referents.
 */
export function groupByKeys(referents: readonly StoredReferent[]): ReferentGroup[] {
  if (referents.some(({ isChained }) => isChained)) return [chainOf(referents)];

  const groupOf = new Map(referents.map((referent) => [referent, [referent]]));
  const height = referents.reduce((most, referent) => Math.max(most, referent.rungs!.length), 0);

  for (let rung = 0; rung < height; rung++) {
    const byKey = groupBy(referents, (referent) => referent.rungs![rung]);

    for (const key of keysOn(referents, rung)) {
      const groups = [...new Set(byKey.get(key)!.map((referent) => groupOf.get(referent)!))];
      const stronger = Array.from({ length: rung }, (_, above) => groups.map((group) => keysOn(group, above)));

      const joining = stronger.every(agree)
        ? groups
        : groups.filter((_, index) => stronger.every((keys) => keys[index]!.length === 0));
      const joined = joining.flat();
      for (const referent of joined) groupOf.set(referent, joined);
    }
  }

  return [...new Set(groupOf.values())].map((members) => {
    const strength = members.reduce((least, member) => Math.min(least, member.rungs!.findIndex(Boolean)), height);
    return { id: keysOn(members, strength)[0]!, strength, members };
  });
}

/** Makes one group of referents that are connected by their keys. Its id is the key that starts the chain. */
function chainOf(referents: readonly StoredReferent[]): ReferentGroup {
  const later = new Set(referents.flatMap(({ rungs }) => rungs!.slice(1)));
  const firsts = keysOn(referents, 0);
  return { id: firsts.find((key) => !later.has(key)) ?? firsts[0]!, strength: 0, members: [...referents] };
}

function keysOn(referents: readonly StoredReferent[], rung: number): string[] {
  return [...new Set(referents.flatMap((referent) => referent.rungs![rung] ?? []))].sort();
}

/** Whether the groups that have any key on a rung all have one in common. */
function agree(keysOfEach: readonly string[][]): boolean {
  const keyed = keysOfEach.filter((keys) => keys.length > 0);
  return keyed[0]?.some((key) => keyed.every((keys) => keys.includes(key))) ?? true;
}
