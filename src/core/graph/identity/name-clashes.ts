/**
 * Decides between a person and a thing of one name, where only phrases imply their types. "Morgan Vale signed CT-6"
 * implies a company, and "Morgan Vale works for Larkfield" a person. These rules decide, and if 1 and 2 both apply, both stay:
 *
 * 1. A title, a cell or a person's decision shows a person.
 * 2. A legal form, a cell or a person's decision shows a thing.
 * 3. A name of two or three words is a person's, unless it has a word such as "Bank". Any other is a thing's.
 */
import { LookUp, type NameHints, nameKey, type StoredReferent } from "../../model/graph/referent.ts";
import { FAMILY_FIRMS, INSTITUTIONS } from "../../text/english/prose-words.ts";
import { isNameOnly, type ReferentGroup } from "./key-groups.ts";
import type { ReferentCache } from "./referent-cache.ts";
import type { ReferentMatcher } from "./referent-matcher.ts";

type Kind = NonNullable<NameHints["nameOf"]>;

/** Every method must be called within `ReferentCache.map`. */
export class NameClashes {
  readonly #cache: ReferentCache;
  readonly #exact: ReferentMatcher;
  readonly #losers = new Map<string, Kind | undefined>();

  constructor(cache: ReferentCache, exact: ReferentMatcher) {
    this.#cache = cache;
    this.#exact = exact;
  }

  /** Whether a group has only a guess for its type, and loses its name to the other kind. */
  isMistyped({ members }: ReferentGroup): boolean {
    const [own] = members;
    if (!own?.nameOf || !members.every(({ isGuessed }) => isGuessed)) return false;
    if (members.every((member) => this.#isShortForPerson(member))) return true;

    const name = nameKey(own.name!);
    if (!this.#losers.has(name)) this.#losers.set(name, this.#loserOf(name));
    return this.#losers.get(name) === own.nameOf;
  }

  #loserOf(name: string): Kind | undefined {
    const bearers = this.#cache
      .withAnyKey([LookUp.wantsName(name), LookUp.withStem(name)])
      .filter((each) => each.stems?.includes(name) || nameKey(each.name ?? "") === name);
    if (!bearers.some(isPerson) || !bearers.some(isThing)) return undefined;

    this.#exact.prefetch(bearers);
    const standing = bearers.filter((each) => this.#exact.groupsFor(each).length > 0);
    const [people, things] = [standing.filter(isPerson), standing.filter(isThing)];
    if (people.length === 0 || things.length === 0) return undefined;

    const isSurePerson = people.some((each) => each.isTitled || each.shortFor || this.#isStated(each));
    const isSureThing = things.some((each) => each.stems || this.#isStated(each));
    if (isSureThing) return isSurePerson ? undefined : "person";
    return isSurePerson || looksPersonal(name) ? "thing" : "person";
  }

  /** Whether a cell or a person, and not a phrase alone, gives a name its type. */
  #isStated(referent: StoredReferent): boolean {
    return this.#exact.groupsFor(referent).some(({ members }) => members.some(({ isGuessed }) => !isGuessed));
  }

  /** Whether a thing's name is a word of a person's name in its document, as in "Dana Reed came. Dana signed CT-1". */
  #isShortForPerson({ mayBePerson }: StoredReferent): boolean {
    if (mayBePerson === undefined) return false;
    return this.#cache
      .withAnyKey([LookUp.wantsName(mayBePerson), LookUp.called(mayBePerson)])
      .some(
        (each) =>
          isPerson(each) &&
          nameKey(each.name ?? "") === mayBePerson &&
          this.#exact.groupsFor(each).some((group) => !isNameOnly(group) || !this.isMistyped(group)),
      );
  }
}

const isPerson = ({ nameOf }: StoredReferent): boolean => nameOf === "person";
const isThing = ({ nameOf, stems }: StoredReferent): boolean => nameOf === "thing" || stems !== undefined;

function looksPersonal(name: string): boolean {
  return (
    /^\p{L}+(?: \p{L}+){1,2}$/u.test(name) &&
    !name.split(" ").some((word) => INSTITUTIONS.has(word) || FAMILY_FIRMS.has(word))
  );
}
