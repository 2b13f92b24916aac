/**
 * Settles the names that match nothing exactly. Each such name has a group of its own, which may give way to another:
 *
 *     "Paylane"    to "Paylane BV", unless a "Paylane Inc" is in view too (firm-matcher.ts)
 *     "Garrow"     to "Edwin Garrow", if that is the only Garrow in its document
 *     #kestrel     to the note Kestrel.md
 *
 * It may also be dropped, if a phrase took a person for a firm or a firm for a person (name-clashes.ts).
 *
 * These are inferences, so they come after people's decisions. A group that someone merged never gives way, and nor
 * does one that someone told apart from the other.
 */
import { LookUp, nameKey, type StoredReferent } from "../../model/graph/referent.ts";
import type { Decided } from "./decided.ts";
import { FirmMatcher } from "./firm-matcher.ts";
import { isNameOnly, type ReferentGroup } from "./key-groups.ts";
import { NameClashes } from "./name-clashes.ts";
import type { ReferentCache } from "./referent-cache.ts";
import type { ReferentMatcher } from "./referent-matcher.ts";

/** How a reader wants names to be taken. */
export interface NameRules {
  /** A tag is the note of that name. A query that asks for tags by their type needs them apart. */
  joinsTagsToPages: boolean;
  /** All bare uses of one full name are one person. Whoever assumes this must say so. */
  joinsNamesakes: boolean;
}

/** Every method must be called within `ReferentCache.map`. */
export class NameMatcher {
  readonly #cache: ReferentCache;
  readonly #exact: ReferentMatcher;
  readonly #decided: Decided;
  readonly #rules: NameRules;
  readonly #clashes: NameClashes;
  readonly #firms: FirmMatcher;
  readonly #settled = new Map<ReferentGroup, ReferentGroup | undefined>();
  readonly #namesakes = new Map<string, ReferentGroup[]>();

  constructor(cache: ReferentCache, exact: ReferentMatcher, decided: Decided, rules: NameRules) {
    this.#cache = cache;
    this.#exact = exact;
    this.#decided = decided;
    this.#rules = rules;
    this.#clashes = new NameClashes(cache, exact);
    this.#firms = new FirmMatcher(cache, exact, decided);
  }

  /** The groups that a referent may mean: none if it means nothing known, and several if it is ambiguous. */
  groupsFor(referent: StoredReferent): ReferentGroup[] {
    const groups = this.#exact.groupsFor(referent);
    if (groups.length === 0 && referent.standing === "sought") return this.#firms.sought(referent);
    return groups.flatMap((group) => this.#firms.givenInFull(referent, group) ?? this.settle(group) ?? []);
  }

  /** Gives the group itself, or the one that it gives way to, or nothing if it is dropped. */
  settle(group: ReferentGroup): ReferentGroup | undefined {
    if (!isNameOnly(group) || this.#decided.merged.has(group.id)) return group;

    if (!this.#settled.has(group)) {
      const fuller = this.#pageOf(group) ?? this.#firms.of(group) ?? this.#fullNameOf(group);
      const isKept = fuller && !this.#decided.areDistinct(group, fuller);
      this.#settled.set(group, isKept ? fuller : this.#clashes.isMistyped(group) ? undefined : group);
    }
    return this.#settled.get(group);
  }

  /** All the groups of the entity that a settled group belongs to. */
  wholeOf(group: ReferentGroup): ReferentGroup[] {
    const person = isNameOnly(group) ? group.members.find(({ nameOf }) => nameOf === "person") : undefined;
    const namesakes = person && this.#rules.joinsNamesakes ? this.#namesakesOf(person, nameKey(person.name!)) : [];
    return namesakes.includes(group) ? namesakes : this.#decided.wholeOf(group);
  }

  /** The people who are known by nothing but one full name. There are none if someone told two of them apart. */
  #namesakesOf({ types: [type] }: StoredReferent, name: string): ReferentGroup[] {
    const label = `${type} ${name}`;
    if (!this.#namesakes.has(label)) {
      const bearers = (isFullName(name) ? this.#cache.withAnyKey([LookUp.wantsName(name)]) : []).filter(
        (each) => each.nameOf === "person" && each.types[0] === type && nameKey(each.name!) === name,
      );
      const groups = this.#exact
        .groupsForAll(bearers)
        .filter((group) => isNameOnly(group) && this.settle(group) === group);
      const bare = new Set(groups);
      const free = groups.filter((group) => this.#decided.wholeOf(group).every((each) => bare.has(each)));
      const isToldApart = free.some((one) => free.some((other) => this.#decided.areDistinct(one, other)));
      this.#namesakes.set(label, isToldApart ? [] : free);
    }
    return this.#namesakes.get(label)!;
  }

  #pageOf({ members }: ReferentGroup): ReferentGroup | undefined {
    const addresses = this.#rules.joinsTagsToPages ? members.flatMap(({ page }) => page ?? []) : [];
    if (addresses.length === 0) return undefined;
    return this.#decided.onlyOf(
      this.#exact.groupsForAll(this.#cache.withAnyKey(addresses.map(LookUp.at)).filter(({ isFile }) => isFile)),
    );
  }

  #fullNameOf({ members }: ReferentGroup): ReferentGroup | undefined {
    const shortened = members.filter(({ nameOf, shortFor }) => nameOf === "person" && shortFor);
    if (new Set(shortened.map(({ shortFor }) => shortFor!.name)).size !== 1) return undefined;

    const [short] = shortened as [StoredReferent];
    const { name, id } = short.shortFor!;
    const fitting = this.#cache
      .withAnyKey([LookUp.called(name), id])
      .filter(({ types }) => types[0] === short.types[0]);
    const full =
      this.#decided.chosen.get(id) ??
      this.#decided.onlyOf(this.#exact.groupsForAll(fitting.filter((each) => !isApart(each))));
    if (fitting.length > 0) return full && this.settle(full);
    return this.#rules.joinsNamesakes ? this.#namesakesOf(short, name)[0] : undefined;
  }
}

const isApart = ({ standing }: StoredReferent): boolean => standing === "apart";

/** "Sam Okoro" is a full name, and "Sam" and "S. Okoro" are not. */
const isFullName = (name: string): boolean => /^\S{2,} (?:.+ )?\S{2,}$/.test(name);
