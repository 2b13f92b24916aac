import { fieldValue, type Member, withRoutes } from "../../graph/executor/member.ts";
import type { PlanExecutor } from "../../graph/executor/plan-executor.ts";
import { type Fact, reverseSteps } from "../../graph/executor/route-finder.ts";
import type { Entity } from "../../graph/identity/entity.ts";
import type { Condition, EntitySet, Step } from "../../model/plan.ts";

/** Finds the evidence that subjects fail a condition: another value of the field, or the relation with another entity. */
export async function findContraryFacts(
  subjects: readonly Member[],
  condition: Condition,
  executor: PlanExecutor,
): Promise<Member[]> {
  if ("anyOf" in condition) return findContraryFacts(subjects, condition.anyOf[0]!, executor);
  if ("mentions" in condition) return [];
  if ("lacks" in condition) return [...subjects];
  if ("field" in condition) return subjects.filter((subject) => fieldValue(subject, condition.field) !== undefined);

  const { via, to, not } = condition;
  const undated = via.map(({ relation, direction }) => ({ relation, direction }));
  const linked = async (from: readonly Member[], steps: typeof via, others: EntitySet) => {
    const reached = await executor.reach(from, { via: steps, to: others });
    return from.flatMap((each) =>
      reached.get(each.entity)!.length > 0 ? [withRoutes(each, reached.get(each.entity)!)] : [],
    );
  };
  if (via.length === 0) return [...subjects];
  if (not) return linked(subjects, via, to);

  // An undated fact may belong to the period that was asked about, so it is no evidence for "no".
  const atAnyTime = await linked(subjects, undated, to);
  if (
    atAnyTime.some(({ routes }) =>
      routes
        .flat()
        .some(
          (fact) =>
            via.some((step) => step.period && step.relation === fact.type) &&
            !fact.parts.some(({ evidence }) => evidence.period),
        ),
    )
  )
    return [];
  if (atAnyTime.length > 0) return atAnyTime.map(withEndingsFirst);

  const othersLinked = to.named ? await linked(await executor.members(to), reverseSteps(undated), { where: [] }) : [];
  const own = othersLinked.length > 0 ? othersLinked : await linked(subjects, undated, { type: to.type, where: [] });

  // The relation may hold the other way round: the supposed subsidiary may be the parent.
  return own.length > 0 || !to.named ? own : linked(subjects, reverseSteps(undated), to);
}

/** A fact's first piece of evidence is the one that is quoted, and "left in 2024" is what shows the "no". */
function withEndingsFirst(member: Member): Member {
  const rankOf = ({ evidence }: Fact["parts"][number]) => (evidence.hasEnded ? 0 : 1);
  const sorted = (fact: Fact) => ({
    ...fact,
    parts: fact.parts.toSorted((left, right) => rankOf(left) - rankOf(right)),
  });
  return { ...member, routes: member.routes.map((route) => route.map(sorted)) };
}

/**
 * Whether the contrary facts rule a link out, whatever other facts were missed. They do if the link has ended, or if its
 * relation has one target at a time and the source has another.
 */
export function rulesOut(
  contrary: readonly Member[],
  subjects: readonly Member[],
  condition: Condition,
  { ontology }: PlanExecutor,
): boolean {
  if (!("via" in condition) || condition.not || condition.having || condition.via.length !== 1) return false;

  const [{ relation, direction, repeats, notEndedBy }] = condition.via as [Step];
  const others = condition.to.named ?? [];
  const isSubject = (entity: Entity) => subjects.some((subject) => subject.entity === entity);
  const isOther = (entity: Entity) => others.some(({ id }) => id === entity.id);
  const [isSource, isTarget] = direction === "out" ? [isSubject, isOther] : [isOther, isSubject];

  const isSingle = ontology.relations.get(relation)?.single && !repeats && others.length > 0;
  return contrary
    .flatMap(({ routes }) => routes.flat())
    .some(({ source, target }) => isSource(source) && (isTarget(target) ? notEndedBy !== undefined : isSingle));
}
