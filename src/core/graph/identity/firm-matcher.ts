import { isFirm, LookUp, nameKey, namesOf, type StoredReferent } from "../../model/graph/referent.ts";
import { splitLegalForm } from "../../text/names/legal-form.ts";
import type { Decided } from "./decided.ts";
import { isNameOnly, type ReferentGroup } from "./key-groups.ts";
import type { ReferentCache } from "./referent-cache.ts";
import type { ReferentMatcher } from "./referent-matcher.ts";

/**
 * Matches names that differ only in the spelling or the absence of a legal form: "Paylane", "Paylane BV" and "Paylane
 * B.V.". Two different forms are two firms. One word may also be short for a firm, as "Corvane" is for "Corvane Software
 * Ltd". Every method must be called within `ReferentCache.map`.
 */
export class FirmMatcher {
  readonly #cache: ReferentCache;
  readonly #exact: ReferentMatcher;
  readonly #decided: Decided;

  constructor(cache: ReferentCache, exact: ReferentMatcher, decided: Decided) {
    this.#cache = cache;
    this.#exact = exact;
    this.#decided = decided;
  }

  /** The firm that all uses of a bare name mean. */
  of({ members }: ReferentGroup): ReferentGroup | undefined {
    const named = members.find(({ nameOf }) => nameOf === "thing");
    return named && this.#called(nameKey(named.name!), named.types);
  }

  /** The firm that a referent's own document names in full, whatever the short name means elsewhere. */
  givenInFull({ nameOf, shortFor, types }: StoredReferent, group: ReferentGroup): ReferentGroup | undefined {
    if (nameOf !== "thing" || !shortFor || !isNameOnly(group)) return undefined;
    if (this.#decided.merged.has(group.id) || group.members.some(({ isPinned }) => isPinned)) return undefined;

    const firm = this.#called(shortFor.name, types);
    return firm && !this.#decided.areDistinct(group, firm) ? firm : undefined;
  }

  /** The known firm that a `sought` referent means, unless something else on record has exactly its name. */
  sought({ readings = [], types }: StoredReferent): ReferentGroup[] {
    this.#cache.withAnyKey(readings.flatMap(lookUpsFor));
    for (const reading of readings) {
      if (this.#cache.withAnyKey([LookUp.called(reading)]).some(({ isFile }) => !isFile)) return [];
      const firm = this.#called(reading, types);
      if (firm) return [firm];
    }
    return [];
  }

  /** A record is preferred to a name, and a name with the legal form to one without. */
  #called(name: string, types: readonly string[]): ReferentGroup | undefined {
    const { stem, form } = splitLegalForm(name);
    const family = this.#cache
      .withAnyKey(lookUpsFor(name))
      .filter((each) => types.includes(each.types[0]!) && each.nameOf !== "person" && !each.isFile);
    const formed = family.filter(({ stems }) => stems?.includes(stem));

    const forms = new Set([form, ...formed.flatMap((each) => formsOf(each, stem))].filter(Boolean));
    if (forms.size === 0) return this.#startingWith(name, family);
    if (forms.size > 1 && !form) return this.#decided.onlyOf(this.#exact.groupsForAll(formed));

    const groups = this.#exact.groupsForAll(
      forms.size > 1
        ? formed.filter((each) => formsOf(each, stem).includes(form))
        : [...formed, ...family.filter(isFirm)],
    );
    const records = groups.filter((group) => !isNameOnly(group));
    const isOfOneType = new Set(groups.map(({ members }) => members[0]!.types[0])).size === 1;
    if (records.length > 0 || !isOfOneType) return this.#decided.onlyOf(records);
    return groups.find(({ id }) => this.#decided.merged.has(id)) ?? groups[0];
  }

  /**
   * Finds the firm that one word is short for. Every name that starts with the word must be that firm's, and one must
   * have a legal form, since "Atlas" and "Atlas Mobile" may well be two products.
   */
  #startingWith(word: string, family: readonly StoredReferent[]): ReferentGroup | undefined {
    const longer = family.filter(({ firstWords }) => firstWords?.includes(word));
    if (!longer.some(({ stems }) => stems)) return undefined;

    const firms = this.#exact.groupsForAll(longer).map((group) => {
      const isFree = isNameOnly(group) && !this.#decided.merged.has(group.id);
      const firm = isFree ? this.of(group) : undefined;
      return firm && !this.#decided.areDistinct(group, firm) ? firm : group;
    });
    return this.#decided.onlyOf(firms);
  }
}

function lookUpsFor(name: string): string[] {
  const { stem } = splitLegalForm(name);
  return [LookUp.withStem(stem), LookUp.called(stem)];
}

function formsOf(referent: StoredReferent, stem: string): string[] {
  const parts = namesOf(referent).map(splitLegalForm);
  return parts.filter((each) => each.stem === stem && each.form).map(({ form }) => form);
}
