import { groupBy } from "../../algorithms/groups.ts";
import { overlap } from "../../model/graph/findings.ts";
import { spokenName } from "../../model/ontology/ontology.ts";
import type { Step } from "../../model/plan.ts";
import type { StoredEvidence } from "../../store/graph/evidence.ts";
import { periodOf } from "../../text/time/periods.ts";
import { byEnds, type EntityEdge } from "../edges.ts";
import type { Entity } from "../identity/entity.ts";
import { SearchTree } from "../traversal.ts";
import type { GraphReader } from "./graph-reader.ts";

/** A fact edge with its evidence. */
export type Fact = EntityEdge<StoredEvidence>;

/** For each entity that was reached, the facts that lead to it. */
type Routes = Map<Entity, Fact[]>;

export function reverseSteps(via: readonly Step[]): Step[] {
  return via.toReversed().map((step) => ({ ...step, direction: step.direction === "out" ? "in" : "out" }));
}

const farEnd = (fact: Fact, { direction }: Step): Entity => (direction === "out" ? fact.target : fact.source);

/**
 * Follows a plan's steps through the graph, with no limit. A step is one read for all the entities that take it, and no
 * entity's edges are read twice.
 */
export class RouteFinder {
  readonly walked = { hopsExecuted: 0, examined: 0 };
  /** The relations of which a fact was left out of a period for having no date. */
  readonly undated = new Set<string>();
  /** The lasting relations whose facts were taken to hold today. */
  readonly takenAsCurrent = new Set<string>();
  readonly #graph: GraphReader;
  readonly #notes: Set<string>;
  readonly #signal: AbortSignal | undefined;
  readonly #read = new Map<string, Map<Entity, Fact[]>>();

  constructor(graph: GraphReader, notes: Set<string>, signal?: AbortSignal) {
    this.#graph = graph;
    this.#notes = notes;
    this.#signal = signal;
  }

  /** Gives, for each start, one route to each entity that the steps lead to. */
  async follow(starts: readonly Entity[], via: readonly Step[]): Promise<Map<Entity, Routes>> {
    let reached = new Map(starts.map((start): [Entity, Routes] => [start, new Map([[start, []]])]));
    for (const step of via)
      reached = step.repeats ? await this.#repeat(reached, step) : await this.#take(reached, step);
    return reached;
  }

  /** Each entity at which a relation was read, in either direction, with the facts that it has. */
  factsRead(relation: string): [Entity, Fact[]][] {
    return ["out", "in"].flatMap((direction) => [...(this.#read.get(`${direction} ${relation}`) ?? [])]);
  }

  /** The transitive closure of a step. Each start has its own search tree, and all the trees share each read. */
  async #repeat(from: Map<Entity, Routes>, step: Step): Promise<Map<Entity, Routes>> {
    const trees = new Map<Entity, SearchTree<Entity, Fact[]>>();
    for (const [start, routes] of await this.#take(from, step)) {
      // The whole route so far counts as the tree's first edge.
      const tree = new SearchTree<Entity, Fact[]>([start]);
      tree.advance(Array.from(routes, ([far, route]) => ({ near: start, edge: route, far })));
      trees.set(start, tree);
    }

    const frontier = () => [...trees.values()].flatMap((tree) => tree.frontier);
    for (let nears = frontier(); nears.length > 0; nears = frontier()) {
      const facts = await this.#readFacts(nears, step);
      const crossingsAt = (near: Entity) =>
        this.#factsInPeriod(facts.get(near)!, step).map((fact) => ({ near, edge: [fact], far: farEnd(fact, step) }));
      for (const tree of trees.values()) tree.advance(tree.frontier.flatMap(crossingsAt));
    }

    const routesIn = (tree: SearchTree<Entity, Fact[]>): Routes =>
      new Map(tree.paths().map((path) => [path.at(-1)!.far, path.flatMap(({ edge }) => edge)]));
    return new Map(Array.from(trees, ([start, tree]) => [start, routesIn(tree)]));
  }

  async #take(from: Map<Entity, Routes>, step: Step): Promise<Map<Entity, Routes>> {
    const facts = await this.#readFacts(
      [...from.values()].flatMap((routes) => [...routes.keys()]),
      step,
    );

    return new Map(
      [...from].map(([start, routes]) => {
        const onward: Routes = new Map();
        for (const [near, route] of routes)
          for (const fact of this.#factsInPeriod(facts.get(near)!, step)) {
            const far = farEnd(fact, step);
            if (!onward.has(far)) onward.set(far, [...route, fact]);
          }
        return [start, onward];
      }),
    );
  }

  async #readFacts(entities: readonly Entity[], { relation, direction }: Step): Promise<Map<Entity, Fact[]>> {
    const known = this.#read.get(`${direction} ${relation}`) ?? new Map<Entity, Fact[]>();
    this.#read.set(`${direction} ${relation}`, known);

    const missing = [...new Set(entities)].filter((entity) => !known.has(entity));
    if (missing.length === 0) return known;
    this.#signal?.throwIfAborted();

    const end = direction === "out" ? "source" : "target";
    const facts = await this.#graph.facts(missing, { relation, direction });
    const byNear = groupBy(facts.toSorted(byEnds), (fact) => fact[end]);
    for (const entity of missing) known.set(entity, byNear.get(entity) ?? []);

    this.walked.hopsExecuted++;
    this.walked.examined += facts.reduce((sum, { parts }) => sum + parts.length, 0);
    return known;
  }

  #factsInPeriod(facts: readonly Fact[], step: Step): Fact[] {
    return facts.flatMap((fact) => this.#narrowToPeriod(fact, step));
  }

  /**
   * Keeps the evidence that falls in the step's period. An undated fact is left out, with a note, since it may be of
   * any time.
   */
  #narrowToPeriod(fact: Fact, { period, relation, notEndedBy = "" }: Step): Fact[] {
    const isOver = (part: StoredEvidence) =>
      part.period.hasEnded || (part.evidence.period?.to ?? notEndedBy) < notEndedBy;
    if (notEndedBy && fact.parts.every(isOver)) {
      this.#notes.add(`Facts of "${spokenName(relation)}" that have ended are left out.`);
      return [];
    }
    if (notEndedBy) this.takenAsCurrent.add(relation);
    if (!period) return [fact];

    const dated = fact.parts.filter(({ evidence }) => evidence.period);
    if (dated.length === 0) this.undated.add(relation);
    if (dated.length === 0) this.#notes.add(`Some facts of "${spokenName(relation)}" have no date, and are left out.`);

    const asked = { from: periodOf(period.from)?.from, to: periodOf(period.to)?.to };
    const parts = dated.filter((part) => overlap(part.period, asked));
    return parts.length > 0 ? [{ ...fact, parts }] : [];
  }
}
