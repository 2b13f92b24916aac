import { groupBy } from "../../algorithms/groups.ts";
import { totalsOf } from "../../display/amounts.ts";
import type { Order } from "../../model/plan.ts";
import { currencyOf, rankedApartCaveat } from "../amounts.ts";
import { aggregate, topRanked } from "./aggregates.ts";
import { tieCaveat } from "./caveats.ts";
import type { Execution } from "./execution.ts";
import { keepWithField, logLacking } from "./filter.ts";
import { citationFor, fieldValue, type Member, withProof, withRoutes } from "./member.ts";

/** Sorts members, and keeps the `first` few with any that tie. Each currency is ranked by itself. */
export async function orderMembers(
  members: Member[],
  order: Order,
  first: number | undefined,
  execution: Execution,
): Promise<Member[]> {
  const ranked = await rankMembers(members, order, first !== undefined, execution);
  const rankOf = ({ rank, currency }: Member) => ({ value: rank, currency });
  const { kept, isTied, isSplit } = topRanked(ranked, rankOf, order.descending, first);

  if (isSplit) execution.log.add(rankedApartCaveat("field" in order ? order.field : order.measure!.field));
  else if (isTied) execution.log.add(tieCaveat(kept.length, first!));
  if (!isSplit || "field" in order) return kept;

  // A member with totals in several currencies is listed once, at its first place.
  return Array.from(groupBy(kept, ({ entity }) => entity).values(), (own) => ({
    ...own[0]!,
    rankedIn: own.map(({ currency }) => currency ?? null),
  }));
}

/** Gives each member its `rank`. Where only the top few are wanted, a member with nothing to rank by is dropped. */
async function rankMembers(members: Member[], order: Order, isTop: boolean, execution: Execution): Promise<Member[]> {
  if ("field" in order)
    return (isTop ? keepWithField(members, order.field, execution.log) : members).map((member) => ({
      ...withProof(member, [citationFor(member, order.field)]),
      rank: fieldValue(member, order.field),
      currency: currencyOf(member.node, order.field),
    }));

  const reached = await execution.reach(members, order);
  const ranked = members.flatMap((member): Member[] => {
    const own = reached.get(member.entity)!;
    const [proven, fars] = [withRoutes(member, own), own.map(({ far }) => far)];
    if (order.measure) logLacking(fars, order.measure.field, execution.log);
    if (order.byName) return [{ ...proven, rank: fars[0]?.node.name }];

    return totalsOf(aggregate(fars, order.measure)).map((total) => ({
      ...proven,
      rank: total[order.measure?.is ?? "count"],
      currency: total.currency ?? undefined,
    }));
  });

  // A member that reaches nothing may have the fewest, but never the most.
  return ranked.filter(
    ({ entity, rank }) => !isTop || (rank !== undefined && (!order.descending || reached.get(entity)!.length > 0)),
  );
}
