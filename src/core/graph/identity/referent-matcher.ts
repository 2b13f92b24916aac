import { compareTexts } from "../../algorithms/groups.ts";
import type { Keys } from "../../model/graph/decision.ts";
import { idOfName, isFirm, LookUp, type Referent, type StoredReferent } from "../../model/graph/referent.ts";
import { nearestTo } from "../../model/links.ts";
import { groupByKeys, NAME_ONLY_STRENGTH, type ReferentGroup } from "./key-groups.ts";
import type { ReferentCache } from "./referent-cache.ts";

/** Matches referents with groups, by the documents alone. Every method must be called within `ReferentCache.map`. */
export class ReferentMatcher {
  readonly #cache: ReferentCache;
  readonly #groups = new Map<StoredReferent, ReferentGroup>();
  readonly #nameOnlyGroups = new Map<string, ReferentGroup>();

  constructor(cache: ReferentCache) {
    this.#cache = cache;
  }

  /** The groups that a referent may mean: none if it means nothing known, and several if it is ambiguous. */
  groupsFor(referent: StoredReferent): ReferentGroup[] {
    if (isFirm(referent)) return [this.#groupOf(referent)];
    if (referent.standing === "apart") return [this.#nameOnlyGroup(referent.rungs![0]!)];

    const { unlessLink, given, rungs } = referent;
    this.prefetch([referent]);
    const pinned = referent.isPinned && this.#groupWithKey(rungs![0]!);
    if (pinned) return [pinned];

    if (unlessLink !== undefined && this.#cache.withAnyKey([LookUp.at(unlessLink)]).length > 0) return [];
    if (given && !this.#matchExisting(given)?.length) return [];
    return this.#matchExisting(referent) ?? (rungs ? [this.#nameOnlyGroup(rungs[0]!)] : []);
  }

  /** The groups that any of some referents may mean, in the order of their ids. */
  groupsForAll(referents: readonly StoredReferent[]): ReferentGroup[] {
    this.prefetch(referents);
    const groups = new Set(referents.flatMap((referent) => this.groupsFor(referent)));
    return [...groups].sort((left, right) => compareTexts(left.id, right.id));
  }

  /** Requests every key that matching these referents is likely to need, so that one read fetches them all. */
  prefetch(referents: readonly Referent[]): void {
    this.#cache.withAnyKey(
      referents.flatMap((referent) => [...lookUpsFor(referent), ...lookUpsFor(referent.given ?? {})]),
    );
  }

  /**
   * Groups the referents that have an id and are not firm: all that give one new name, or all that one split set apart.
   */
  #nameOnlyGroup(id: string): ReferentGroup {
    const group = this.#nameOnlyGroups.get(id) ?? {
      id,
      strength: NAME_ONLY_STRENGTH,
      members: this.#cache.withAnyKey([id]).filter((each) => !isFirm(each)),
    };
    this.#nameOnlyGroups.set(id, group);
    return group;
  }

  /**
   * Finds the group that has an id, or had it before it gained a stronger key. Failing that, finds the group whose id
   * is now one of the weaker keys.
   */
  findByKeys([id, ...weaker]: Keys): ReferentGroup | undefined {
    const matches = this.#cache.withAnyKey([id!, ...weaker]);
    const byId =
      this.#groupWithKey(id!) ??
      matches
        .filter((other) => other.isPinned)
        .flatMap((other) => this.groupsFor(other))
        .find((group) => group.id === id);
    return byId ?? weaker.map((key) => this.#groupWithKey(key)).find((group, index) => group?.id === weaker[index]);
  }

  #groupWithKey(id: string): ReferentGroup | undefined {
    const meant = this.#cache
      .withAnyKey([id])
      .filter((other) => !other.isPinned)
      .map((other) => this.groupsFor(other));
    const clear = [...new Set(meant.filter((groups) => groups.length === 1).flat())];
    return clear.find((group) => group.id === id) ?? (clear.length === 1 ? clear[0] : undefined);
  }

  /**
   * Finds the existing groups that a link or a name matches. An empty list means that the referent is ruled out, and
   * undefined that it may be a new entity.
   */
  #matchExisting({
    types,
    readings = [],
    rungs,
    isGuessed,
    ...written
  }: Omit<Referent, "standing">): ReferentGroup[] | undefined {
    const fits = (other: Referent) => isFirm(other) && types.includes(other.types[0]!);
    const contradictsGuess = (other: Referent) => isGuessed && isFirm(other) && !other.isFile;
    const groupsOf = (referents: StoredReferent[]) => [...new Set(referents.map((other) => this.#groupOf(other)))];

    const linked = this.#linkedTo(written);
    const targets = linked.filter(fits);
    if (targets.length > 0)
      return groupsOf(targets.some((each) => !each.isFile) ? targets.filter((each) => !each.isFile) : targets);
    if (linked.some(contradictsGuess)) return [];

    for (const reading of readings) {
      const called = this.#cache.withAnyKey([LookUp.called(reading)]).filter((other) => !other.isFile);
      if (called.some(fits)) return groupsOf(called.filter(fits));
      if (called.some(contradictsGuess)) return [];

      const ids = types.map((type) => idOfName(type, reading)).filter((id) => id !== rungs?.[0]);
      const named = this.#cache
        .withAnyKey(ids)
        .filter((other) => other.standing === "named" && !other.given && !other.unlessLink);
      if (named.length > 0) return [...new Set(named.map((other) => this.#nameOnlyGroup(other.rungs![0]!)))];
    }
    return undefined;
  }

  #linkedTo({ link, otherLink, near }: Partial<Referent>): StoredReferent[] {
    const inSource = (key = "") => key.slice(key.indexOf(":") + 1);

    for (const key of [link, otherLink].filter((each) => each !== undefined)) {
      const matches = this.#cache.withAnyKey([LookUp.at(key)]);
      if (matches.length > 0)
        return nearestTo(inSource(key), near, matches, ({ addresses }) => inSource(addresses![0]));
    }
    return [];
  }

  #groupOf(referent: StoredReferent): ReferentGroup {
    if (!this.#groups.has(referent)) {
      let family = [referent];
      for (let size = 0; size < family.length; ) {
        size = family.length;
        family = this.#cache
          .withAnyKey([...new Set(family.flatMap((member) => member.rungs!.filter((rung) => rung !== null)))])
          .filter(isFirm);
      }
      for (const group of groupByKeys(family)) for (const member of group.members) this.#groups.set(member, group);
    }
    return this.#groups.get(referent)!;
  }
}

function lookUpsFor({
  types = [],
  link,
  otherLink,
  readings = [],
  rungs = [],
  unlessLink,
}: Partial<Referent>): string[] {
  const asNames = readings.flatMap((reading) => types.map((type) => idOfName(type, reading)));
  const addresses = [link, otherLink, unlessLink].filter((address) => address !== undefined);
  return [
    ...addresses.map(LookUp.at),
    ...readings.map(LookUp.called),
    ...asNames,
    ...rungs.filter((rung) => rung !== null),
  ];
}
