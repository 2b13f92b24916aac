import type { Keys } from "../../model/graph/decision.ts";
import { readRulings } from "../../store/graph/decisions.ts";
import type { ViewTransaction } from "../../store/view-transaction.ts";
import type { ReferentGroup } from "./key-groups.ts";
import type { ReferentCache } from "./referent-cache.ts";
import type { ReferentMatcher } from "./referent-matcher.ts";

/** What people decided about identity. A decision applies only for a caller who can read all the groups that it names. */
export class Decided {
  /** For each group that people merged with others, by its id: all the groups of the merged entity. */
  readonly merged = new Map<string, ReferentGroup[]>();
  /** For each ambiguous name that a person settled, by the name's own id: the group that it means. */
  readonly chosen = new Map<string, ReferentGroup>();
  readonly #distinct = new Set<string>();

  static async read(transaction: ViewTransaction, cache: ReferentCache, matcher: ReferentMatcher): Promise<Decided> {
    const rulings = (await readRulings(transaction.sql, "merge", "distinct", "means")).map(({ ruling }) => ruling);
    const groups = await cache.map(transaction, rulings, (ruling) => {
      const sides: Keys[] = ruling.kind === "means" ? [ruling.entity] : ruling.sides;
      return sides.map((keys) => matcher.findByKeys(keys));
    });

    const decided = new Decided();
    for (const [index, ruling] of rulings.entries()) {
      const [one, other] = groups[index]!;
      if (one && ruling.kind === "means") decided.chosen.set(ruling.name, one);
      else if (one && other && ruling.kind === "merge") decided.#merge(one, other);
      else if (one && other) decided.#distinct.add(pairKey(one, other));
    }
    return decided;
  }

  /** A group with all that it was merged with. */
  wholeOf(group: ReferentGroup): ReferentGroup[] {
    return this.merged.get(group.id) ?? [group];
  }

  /** The first of some groups, if they are all one entity. */
  onlyOf(groups: readonly ReferentGroup[]): ReferentGroup | undefined {
    const [first] = groups;
    return first && groups.every((group) => this.wholeOf(first).includes(group)) ? first : undefined;
  }

  /** Whether a person rejected the merge of two groups. */
  areDistinct(one: ReferentGroup, other: ReferentGroup): boolean {
    return this.#distinct.size > 0 && this.wholeOf(other).some((each) => this.#distinct.has(pairKey(one, each)));
  }

  #merge(one: ReferentGroup, other: ReferentGroup): void {
    const whole = [...new Set([...this.wholeOf(one), ...this.wholeOf(other)])];
    for (const { id } of whole) this.merged.set(id, whole);
  }
}

const pairKey = (one: ReferentGroup, other: ReferentGroup): string => [one.id, other.id].sort().join();
