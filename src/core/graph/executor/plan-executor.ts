/**
 * The one executor of plans, for questions and for `graph select`. It works on whole sets, with no limit.
 *
 * Take "the total of the open invoices of CT-1". The set is of type Invoice, with a link to the contract CT-1 and a
 * condition on `state`. The executor follows the link backwards from CT-1 to get the candidates (this file), keeps
 * those that are open (filter.ts), would order and group them if the plan said so (order.ts, grouping.ts), and sums
 * `amount` in each currency (aggregates.ts). Each member carries the quotes that show why it belongs.
 */
import type { Figures } from "../../display/amounts.ts";
import type { Ontology, Value } from "../../model/ontology/ontology.ts";
import type { Condition, EntitySet, LinkCondition, Plan, Reach } from "../../model/plan.ts";
import type { ViewTransaction } from "../../store/view-transaction.ts";
import type { Entity } from "../identity/entity.ts";
import type { EntityResolver } from "../identity/entity-resolver.ts";
import { aggregate } from "./aggregates.ts";
import { CaveatLog } from "./caveats.ts";
import type { Execution } from "./execution.ts";
import { filterMembers, keepWithField } from "./filter.ts";
import type { GraphReader } from "./graph-reader.ts";
import { groupMembers } from "./grouping.ts";
import { citationFor, type Member, memberOf, type Reached, withProof } from "./member.ts";
import { orderMembers } from "./order.ts";
import { RouteFinder, reverseSteps } from "./route-finder.ts";
import { StoredGraph } from "./stored-graph.ts";

/** A plan that is about a set of entities. */
export type SetPlan = Plan & { of: EntitySet };

export interface SetResult {
  members: Member[];
  figures: Figures;
  groups?: (Figures & { key: Value | null })[];
}

export class PlanExecutor implements Execution {
  readonly transaction: ViewTransaction;
  readonly ontology: Ontology;
  readonly log = new CaveatLog();
  readonly routes: RouteFinder;
  readonly graph: GraphReader;
  /** The question stresses the present, with a word such as "now" or "still". */
  stressesNow = false;
  readonly #members = new Map<EntitySet, Promise<Member[]>>();

  constructor(
    resolver: EntityResolver,
    ontology: Ontology,
    signal?: AbortSignal,
    graph: GraphReader = new StoredGraph(resolver, ontology),
  ) {
    this.transaction = resolver.transaction;
    this.ontology = ontology;
    this.routes = new RouteFinder(graph, this.log.notes, signal);
    this.graph = graph;
  }

  /** Finds a plan's members, and counts, measures and groups them. Those in `leftOut` are passed over. */
  async run({ of, measure, groupBy, show }: SetPlan, leftOut?: ReadonlySet<Entity>): Promise<SetResult> {
    const field = measure?.field ?? (show && "field" in show ? show.field : undefined);
    const all = (await this.members(of)).filter(({ entity }) => !leftOut?.has(entity));
    const members = field === undefined ? all : all.map((member) => withProof(member, [citationFor(member, field)]));

    // A member that lacks the measured field is counted, and a caveat says that the measure leaves it out.
    if (measure) keepWithField(members, measure.field, this.log);

    const grouped = groupBy && (await groupMembers(members, groupBy, this));
    return {
      members: grouped?.members ?? members,
      figures: aggregate(members, measure),
      groups: grouped?.groups.map((group) => ({ key: group.key, ...aggregate(group.members, measure) })),
    };
  }

  /** The members of a set, filtered and in order. Each set object is evaluated once. */
  members(set: EntitySet): Promise<Member[]> {
    if (!this.#members.has(set)) this.#members.set(set, this.#evaluate(set));
    return this.#members.get(set)!;
  }

  async reach(members: readonly Member[], { via, to }: Reach): Promise<Map<Entity, Reached[]>> {
    const nears = members.map((member) => member.entity);
    const reached = new Map(nears.map((entity): [Entity, Reached[]] => [entity, []]));

    // A set that starts from a name is the smaller side, so the steps are followed backwards from it.
    if (isAnchored(to)) {
      const fars = await this.members(to);
      const routes = await this.routes.follow(
        fars.map((far) => far.entity),
        reverseSteps(via),
      );
      for (const far of fars)
        for (const [near, route] of routes.get(far.entity)!)
          reached.get(near)?.push({ far, route: route.toReversed() });
      return reached;
    }

    const routes = await this.routes.follow(nears, via);
    const fars = to.first
      ? await this.members(to)
      : await filterMembers(await this.#describe(endsOf(routes), to.type), to.where, this);
    const byEntity = new Map(fars.map((far) => [far.entity, far]));

    for (const [near, each] of routes)
      for (const [end, route] of each)
        if (byEntity.has(end)) reached.get(near)!.push({ far: byEntity.get(end)!, route });
    return reached;
  }

  async #evaluate(set: EntitySet): Promise<Member[]> {
    const members = await filterMembers(await this.#findCandidates(set), set.where, this);
    return set.order ? orderMembers(members, set.order, set.first, this) : members.slice(0, set.first);
  }

  /** The smallest superset of the members that is cheap to find: by name, by a link from a name, or by type. */
  async #findCandidates({ type, named, where }: EntitySet): Promise<Member[]> {
    if (named) {
      const entities: Entity[] = [];
      for (const { id, name } of named) entities.push(await this.graph.find(id ?? name, type));
      return this.#describe(entities, type);
    }

    const link = where.find(isAnchoredLink);
    if (!link) return (await this.graph.scan(type, where)).map(memberOf);

    const fars = (await this.members(link.to)).map((far) => far.entity);
    return this.#describe(endsOf(await this.routes.follow(fars, reverseSteps(link.via))), type);
  }

  async #describe(entities: Iterable<Entity>, type: string | undefined): Promise<Member[]> {
    return (await this.graph.describe([...new Set(entities)], type)).map(memberOf);
  }
}

function endsOf(routes: ReadonlyMap<Entity, ReadonlyMap<Entity, unknown>>): Entity[] {
  return [...routes.values()].flatMap((each) => [...each.keys()]);
}

/** Whether a set is given by name, or must link to a set that is. */
const isAnchored = ({ named, where }: EntitySet): boolean => named !== undefined || where.some(isAnchoredLink);

function isAnchoredLink(condition: Condition): condition is LinkCondition {
  return "via" in condition && !condition.not && !condition.having && isAnchored(condition.to);
}
