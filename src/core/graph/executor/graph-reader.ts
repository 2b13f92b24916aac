import type { Condition, Step } from "../../model/plan.ts";
import type { StoredEvidence } from "../../store/graph/evidence.ts";
import type { Coverage } from "../completeness/coverage.ts";
import type { GapFinder } from "../completeness/gap-finder.ts";
import type { EntityEdge } from "../edges.ts";
import type { DescribedEntity } from "../identity/describe.ts";
import type { Entity } from "../identity/entity.ts";

/** For each field that a plan read, the members that had no value for it. */
export type LackingMembers = ReadonlyMap<string, ReadonlyMap<Entity, DescribedEntity>>;

/**
 * What the plan executor reads. There are two graphs: the one that the locked ontology extracted (stored-graph.ts), and
 * the one that notes' properties and plain tables make (answer/properties/).
 */
export interface GraphReader {
  /** How far records cover the graph. It is absent if the graph is made of records alone. */
  readonly coverage?: Coverage;
  /** A graph with no `coverage` finds its own gaps, once the executor has run. */
  gapsAfter?(lacking: LackingMembers): GapFinder;
  /** The one entity that has an id or a name. It throws if there is none, or several. */
  find(idOrName: string, type: string | undefined): Promise<Entity>;
  /** Describes those of the entities that are of a type, in order of name. */
  describe(entities: readonly Entity[], type: string | undefined): Promise<DescribedEntity[]>;
  /** Describes the entities of a type. It may leave out some that cannot meet the conditions. */
  scan(type: string | undefined, where: readonly Condition[]): Promise<DescribedEntity[]>;
  /** The facts by which a step leads on from some entities. */
  facts(entities: readonly Entity[], step: Step): Promise<EntityEdge<StoredEvidence>[]>;
}
