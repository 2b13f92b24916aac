import type { Gap, GapFinder } from "../../../graph/completeness/gap-finder.ts";
import type { LackingMembers } from "../../../graph/executor/graph-reader.ts";
import { DATE } from "../entries/entry.ts";
import { type Kind, NOTE, someOf } from "./kinds.ts";

const gapsOf = (kind: Kind | undefined): Gap[] => (kind?.gaps ?? []).map((reason) => ({ reason, isOpenEnded: true }));

/**
 * Finds why a result from properties may not be exact. A blank property has no value, so it is a gap only in a sum, or
 * where it is the date that every meeting has. `used` are the kinds that the plan reads.
 */
export function propertyGaps(
  kinds: ReadonlyMap<string, Kind>,
  used: readonly Kind[],
  lackingByField: LackingMembers,
): GapFinder {
  return {
    inType: async (type) => gapsOf(kinds.get(type)),
    inRelation: async () => used.flatMap(gapsOf),

    async inField(field, isMeasured) {
      const lacking = Array.from(lackingByField.get(field)?.values() ?? [], ({ node }) => node);
      const faulty = new Set(used.flatMap((kind) => kind.column(field).unreadable.map(({ id }) => id)));
      const unreadable = lacking.filter(({ id }) => faulty.has(id));
      const blank = lacking.filter(
        ({ id, type }) => !faulty.has(id) && type !== NOTE && (isMeasured || field === DATE),
      );

      const gapFor = (nodes: typeof lacking, what: string, isOpenEnded: boolean): Gap[] =>
        nodes.length > 0
          ? [{ reason: `"${field}" ${what} ${someOf(nodes.map(({ name }) => name))}`, isOpenEnded }]
          : [];
      return [
        ...gapFor(unreadable, "has a value of another type in", true),
        ...gapFor(blank, "is not known for", false),
      ];
    },
  };
}
