import { groupBy } from "../../algorithms/groups.ts";
import type { Value } from "../../model/ontology/ontology.ts";
import type { Grouping } from "../../model/plan.ts";
import { currenciesAmong } from "../amounts.ts";
import { groupOf } from "./aggregates.ts";
import type { Execution } from "./execution.ts";
import { logLacking } from "./filter.ts";
import { citationFor, type Member, type WithFields, withProof, withRoutes } from "./member.ts";
import { byKey } from "./values.ts";

interface MemberGroup {
  /** Null for the members that have no value. */
  key: Value | null;
  members: Member[];
}

/** Groups members, and gives them back with the proof of their groups. By a relation or a list, a member may be in several. */
export async function groupMembers(
  members: readonly Member[],
  grouping: Grouping,
  execution: Execution,
): Promise<{ members: Member[]; groups: MemberGroup[] }> {
  const { reach, field = "name" } = grouping;
  const reached = reach && (await execution.reach(members, reach));
  const keyed = reached ? [...reached.values()].flat().map(({ far }) => far) : members;
  const hasCurrencies = currenciesAmong(keyed, field).length > 1;
  logLacking(keyed, field, execution.log);

  const groups = new Map<string | null, MemberGroup>();
  const addTo = (label: string | null, key: Value | null, member: Member) => {
    if (!groups.has(label)) groups.set(label, { key, members: [] });
    groups.get(label)!.members.push(member);
  };

  const proven = members.map((member) => {
    const own = reached?.get(member.entity);
    const keys = (own?.map(({ far }) => far) ?? [member])
      .flatMap((each) => onePerValue(each, field))
      .flatMap((each) => groupOf(each, grouping, hasCurrencies) ?? []);

    const distinct = groupBy(keys, ({ label }) => label);
    if (distinct.size > 1)
      execution.log.notes.add("Some are in more than one group, so the groups add up to more than the whole.");
    for (const [label, [first]] of distinct) addTo(label, first!.key, member);
    if (distinct.size === 0) addTo(null, null, member);
    return own ? withRoutes(member, own) : withProof(member, [citationFor(member, field)]);
  });
  return { members: proven, groups: [...groups.values()].sort(byKey) };
}

/** A member once for each value of a field that is a list. */
function onePerValue({ node, lists }: Member, field: string): WithFields[] {
  const values = lists?.get(field);
  return values?.map((value) => ({ node: { ...node, attributes: { [field]: value } } })) ?? [{ node }];
}
