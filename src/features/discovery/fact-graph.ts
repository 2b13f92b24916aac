import { attachEvidence, byEnds, type EntityEdge, edgeIdOf, joinEdges } from "../../core/graph/edges.ts";
import { requireAnchor } from "../../core/graph/identity/anchors.ts";
import { byName, type Entity, nodeOf } from "../../core/graph/identity/entity.ts";
import type { EntityResolver } from "../../core/graph/identity/entity-resolver.ts";
import { readReferentEdges } from "../../core/store/graph/evidence.ts";
import { type CompactGraph, compactGraph, neighboursOf } from "./algorithms/compact-graph.ts";
import { pageRank } from "./algorithms/pagerank.ts";
import { type Random, seededRandom } from "./algorithms/random.ts";
import type { Steps } from "./algorithms/steps.ts";
import type { Triples } from "./algorithms/transe.ts";
import type { Discovery, Hypotheses, Hypothesis } from "./hypothesis.ts";
import { runSteps, type SeededCall } from "./run-steps.ts";

const QUOTES_AN_EDGE = 2;
const MAX_PATH_LENGTH = 4;
const MAX_NAME_WORDS = 7;

/**
 * The fact edges of a view, with entities numbered for the algorithms. They are numbered in order of name, so that the
 * order in which documents were added changes no result.
 */
export class FactGraph {
  readonly entities: Entity[];
  readonly facts: EntityEdge[];
  /** The facts as numbers, in the same order. */
  readonly triples: Triples;
  compact!: CompactGraph;
  /** Each node's PageRank. */
  rank!: Float64Array;
  readonly #resolver: EntityResolver;
  readonly #call: SeededCall;
  readonly #numbers: Map<Entity, number>;
  readonly #between = new Map<number, EntityEdge>();
  readonly #shown = { nodes: new Set<Entity>(), edges: new Set<EntityEdge>() };

  private constructor(resolver: EntityResolver, facts: EntityEdge[], call: SeededCall) {
    this.#resolver = resolver;
    this.#call = call;
    this.facts = facts;
    this.entities = [...new Set(facts.flatMap(({ source, target }) => [source, target]))].sort(byName);
    this.#numbers = new Map(this.entities.map((entity, node) => [entity, node]));

    const relations = [...new Set(facts.map(({ type }) => type))];
    const [sources, targets] = (["source", "target"] as const).map((end) =>
      Int32Array.from(facts, (fact) => this.#numbers.get(fact[end])!),
    ) as [Int32Array, Int32Array];
    this.triples = {
      sources,
      targets,
      relations: Int32Array.from(facts, ({ type }) => relations.indexOf(type)),
      relationCount: relations.length,
    };

    for (const [place, fact] of facts.entries()) {
      const pair = this.#pair(sources[place]!, targets[place]!);
      if (fact.confidence > (this.#between.get(pair)?.confidence ?? 0)) this.#between.set(pair, fact);
    }
  }

  static async of(resolver: EntityResolver, call: SeededCall): Promise<FactGraph> {
    const facts = await joinEdges(resolver, await readReferentEdges(resolver.transaction, {}));
    const graph = new FactGraph(resolver, facts.sort(byEnds), call);
    graph.compact = await graph.run("the graph", compactGraph(graph.entities.length, graph.triples));
    graph.rank = await graph.run("PageRank", pageRank(graph.compact));
    return graph;
  }

  /** Starts a new random sequence, so that one computation does not change the numbers that the next one draws. */
  random(): Random {
    return seededRandom(this.#call.seed);
  }

  run<Result>(subject: string, steps: Steps<Result>): Promise<Result> {
    return runSteps(subject, steps, this.#call);
  }

  /** Finds an entity's node by name. An entity with no facts has none. */
  async find(name: string): Promise<number | undefined> {
    return this.#numbers.get(await requireAnchor(this.#resolver, name));
  }

  /** A node's name. A long name, such as a task's, is shortened and put in quotes. */
  nameOf(node: number): string {
    const { name } = this.entities[node]!;
    const words = name.split(" ");
    return words.length > MAX_NAME_WORDS ? `“${words.slice(0, MAX_NAME_WORDS).join(" ")} …”` : name;
  }

  /** The nodes with the highest PageRank among those given. */
  leaders(nodes: Iterable<number>, count: number): number[] {
    return [...nodes].sort((left, right) => this.rank[right]! - this.rank[left]! || left - right).slice(0, count);
  }

  /** The most confident fact between two nodes, in either direction. */
  factBetween(one: number, other: number): EntityEdge | undefined {
    return this.#between.get(this.#pair(one, other));
  }

  /** The facts that join a node to its highest-ranked neighbours. */
  factsAt(node: number, count: number, isWanted: (neighbour: number) => boolean = () => true): EntityEdge[] {
    return this.leaders(neighboursOf(this.compact, node).filter(isWanted), count).map(
      (far) => this.factBetween(node, far)!,
    );
  }

  /** The facts along a shortest path, or none if that is longer than `MAX_PATH_LENGTH`. */
  pathBetween(from: number, to: number): EntityEdge[] {
    const reached = new Map([[from, { by: from, hops: 0 }]]);
    for (const [node, { hops }] of reached) {
      if (hops === MAX_PATH_LENGTH || reached.has(to)) break;
      for (const far of neighboursOf(this.compact, node))
        if (!reached.has(far)) reached.set(far, { by: node, hops: hops + 1 });
    }

    const facts: EntityEdge[] = [];
    for (let at = to; reached.has(at) && at !== from; at = reached.get(at)!.by)
      facts.unshift(this.factBetween(at, reached.get(at)!.by)!);
    return facts;
  }

  /** Makes a hypothesis, and notes its nodes and facts for `cited` to include. */
  hypothesis(text: string, score: number, nodes: readonly number[], grounds: readonly EntityEdge[]): Hypothesis {
    for (const fact of grounds) this.#shown.edges.add(fact);
    return {
      text,
      score: Number(score.toPrecision(4)),
      entities: this.idsOf(nodes),
      edges: [...new Set(grounds)].map(edgeIdOf),
    };
  }

  idsOf(nodes: Iterable<number>): string[] {
    const entities = Array.from(nodes, (node) => this.entities[node]!);
    for (const entity of entities) this.#shown.nodes.add(entity);
    return entities.map(({ id }) => id);
  }

  async cited(found: Hypotheses): Promise<Discovery> {
    const facts = [...this.#shown.edges];
    const nodes = new Set([...this.#shown.nodes, ...facts.flatMap(({ source, target }) => [source, target])]);
    return {
      label: "discovery",
      ...found,
      nodes: [...nodes].map(nodeOf),
      edges: await attachEvidence(this.#resolver, facts, {}, QUOTES_AN_EDGE),
      examined: { entities: this.entities.length, edges: this.facts.length },
    };
  }

  #pair(one: number, other: number): number {
    return Math.min(one, other) * this.entities.length + Math.max(one, other);
  }
}

export const listed = (names: readonly string[]): string => new Intl.ListFormat("en-GB").format(names);
