/**
 * Entity resolution: deciding which referents are the same entity.
 *
 * A referent is one document's way of pointing at something: a row, a name in a sentence, a link. Referents are stored
 * and entities are not, because the answer depends on which documents the caller may read. There are four steps.
 *
 * 1. Firm referents, which declare or identify something, are grouped by their keys (key-groups.ts). A type ranks its
 *    keys in a ladder, whose rungs go from the strongest key to the weakest.
 * 2. Every other referent is matched with those groups, by its link or its name (referent-matcher.ts). If it matches
 *    several it is ambiguous, and is part of no edge.
 * 3. People's decisions are applied (decided.ts): merges of groups, and choices of what an ambiguous name means.
 * 4. A name that matched nothing may be a short form of another, or a tag for a note (name-matcher.ts).
 *
 * An example, in which a person's email ranks above the name:
 *
 *     row A, for everyone:     Sam Lee, sam@a.example
 *     row B, for Alice only:   Sam Lee, sam@b.example
 *     a note, for everyone:    "Sam Lee works for Acme Ltd."
 *
 * Bob reads one Sam Lee, so the note's referent joins row A, and that entity works for Acme. Alice reads two. The rows
 * share a name but differ in a stronger key, so they stay apart. The note could mean either, so she sees no such edge.
 */
import { setImmediate } from "node:timers/promises";
import type { Keys } from "../../model/graph/decision.ts";
import { LookUp, namesOf, type StoredReferent } from "../../model/graph/referent.ts";
import type { View } from "../../store/view.ts";
import type { ViewTransaction } from "../../store/view-transaction.ts";
import { Decided } from "./decided.ts";
import { type Entity, entityOf, isCalled, lookUpsTo } from "./entity.ts";
import type { ReferentGroup } from "./key-groups.ts";
import { NameMatcher, type NameRules } from "./name-matcher.ts";
import { ReferentCache } from "./referent-cache.ts";
import { ReferentMatcher } from "./referent-matcher.ts";

/** What has been read so far, for one view of one version of the graph. */
interface ViewState {
  graphVersion: number;
  cache: ReferentCache;
  matcher: ReferentMatcher;
  decided: Decided;
  resolutions: Map<NameRules, Resolution>;
}

/** The results so far, under one set of rules. */
interface Resolution {
  names: NameMatcher;
  entities: Map<string, Entity>;
  meant: Map<string, Entity[]>;
  refs: Map<Entity, string[]>;
}

const RULES = {
  graph: { joinsTagsToPages: true, joinsNamesakes: false },
  selection: { joinsTagsToPages: false, joinsNamesakes: false },
  question: { joinsTagsToPages: false, joinsNamesakes: true },
} satisfies Record<string, NameRules>;

/** After this long on the thread, the resolver yields so that an abort can arrive. */
const SLICE_MS = 25;

const statesByView = new WeakMap<View, ViewState>();

/** Resolves referents to entities for one caller. Only the part of the graph that is asked about is read. */
export class EntityResolver {
  readonly transaction: ViewTransaction;
  /** The people that this resolver has given out, and that are one only because they have one name. */
  readonly assumed: Set<Entity> = new Set();
  readonly #shared: ViewState;
  readonly #state: ViewState & Resolution;
  readonly #signal: AbortSignal | undefined;
  #sliceEnd = performance.now() + SLICE_MS;

  private constructor(transaction: ViewTransaction, shared: ViewState, rules: NameRules, signal?: AbortSignal) {
    const { cache, matcher, decided, resolutions } = shared;
    if (!resolutions.has(rules)) {
      const names = new NameMatcher(cache, matcher, decided, rules);
      resolutions.set(rules, { names, entities: new Map(), meant: new Map(), refs: new Map() });
    }
    this.transaction = transaction;
    this.#shared = shared;
    this.#state = { ...shared, ...resolutions.get(rules)! };
    this.#signal = signal;
  }

  static async of(transaction: ViewTransaction, signal?: AbortSignal): Promise<EntityResolver> {
    const { graphVersion } = transaction.state;
    let state = statesByView.get(transaction.view);

    if (state?.graphVersion !== graphVersion) {
      const cache = new ReferentCache();
      const matcher = new ReferentMatcher(cache);
      const decided = await Decided.read(transaction, cache, matcher);
      state = { graphVersion, cache, matcher, decided, resolutions: new Map() };
      statesByView.set(transaction.view, state);
    }
    return new EntityResolver(transaction, state, RULES.graph, signal);
  }

  /** A new resolver of the same view, which takes names as a selection or a question needs them. */
  for(purpose: "selection" | "question"): EntityResolver {
    return new EntityResolver(this.transaction, this.#shared, RULES[purpose], this.#signal);
  }

  /** Gives the entity of each ref that means exactly one. */
  async resolve(refs: Iterable<string>): Promise<Map<string, Entity>> {
    const wanted = [...new Set(refs)];
    const meant = await this.#mapWithCache(wanted, (ref) => this.#meantBy(ref));

    const resolved = new Map<string, Entity>();
    for (const [index, entities] of meant.entries())
      if (entities.length === 1) resolved.set(wanted[index]!, this.#giveOut(entities[0]!));
    return resolved;
  }

  /** Gives every readable referent, or those of some types, with the entities that each may mean. */
  async all(types?: string[]): Promise<[StoredReferent, Entity[]][]> {
    return this.#mapWithCache(await this.#state.cache.readAll(this.transaction, types), (referent) => [
      referent,
      this.#meantBy(referent.ref).map((entity) => this.#giveOut(entity)),
    ]);
  }

  referents(refs: readonly string[]): Promise<(StoredReferent | undefined)[]> {
    return this.#mapWithCache(refs, (ref) => this.#state.cache.referent(ref));
  }

  /** Gives, for each entity, the refs of all the referents that mean it and nothing else. */
  refsOf(entities: readonly Entity[]): Promise<string[][]> {
    const { cache, refs } = this.#state;

    return this.#mapWithCache(entities, (entity) => {
      if (!refs.has(entity)) {
        const found = [...entity.members, ...cache.withAnyKey(lookUpsTo(entity))];
        // A name that gives way to the entity brings along all that refers to that name.
        const names = found.flatMap(({ standing, rungs }) => (standing === "named" ? rungs![0]! : []));
        const possible = [...new Set([...found, ...cache.withAnyKey([...new Set(names)])])];
        this.#state.matcher.prefetch(possible);
        refs.set(
          entity,
          possible
            .filter(({ ref }) => isOnly(this.#meantBy(ref), entity))
            .map(({ ref }) => ref)
            .sort(),
        );
      }
      return refs.get(entity)!;
    });
  }

  async findByKeys(keys: Keys): Promise<Entity | undefined> {
    const { matcher, names } = this.#state;
    const [entity] = await this.#mapWithCache([keys], () => {
      const exact = matcher.findByKeys(keys);
      const group = exact && names.settle(exact);
      return group && this.#entityFor(group);
    });
    return entity && (await this.refsOf([entity]))[0]!.length > 0 ? this.#giveOut(entity) : undefined;
  }

  /** Gives the entities that have each name, alias or identifier. The names must be in the form of `nameKey`. */
  findByNames(names: readonly string[]): Promise<Entity[][]> {
    return this.#mapWithCache(names, (name) => {
      const holders = this.#state.cache
        .withAnyKey([LookUp.called(name), LookUp.wantsName(name)])
        .filter((holder) => namesOf(holder).includes(name));
      this.#state.matcher.prefetch(holders);
      const entities = new Set(holders.flatMap(({ ref }) => this.#meantBy(ref)));
      const called = [...entities].filter((entity) => isCalled(entity, name));
      const isShort = called.length === 0 && holders.some(({ nameOf }) => nameOf === "thing");
      return isShort && entities.size > 0 ? this.#longerFor(name) : called;
    });
  }

  /** Whether a person rejected the merge of two entities. */
  areDistinct(one: Entity, other: Entity): boolean {
    return one.groups.some((ours) => other.groups.some((theirs) => this.#state.decided.areDistinct(ours, theirs)));
  }

  /** Gives the firms that have a name followed by a legal form. */
  async findByStem(stem: string): Promise<Entity[]> {
    const [entities] = await this.#mapWithCache([stem], () => this.#longerFor(stem));
    return entities!.filter(({ members }) => members.some(({ stems }) => stems?.includes(stem)));
  }

  /** Everything that a short name may mean, and not only what it means in the documents that use it. */
  #longerFor(name: string): Entity[] {
    const bearers = this.#state.cache.withAnyKey([LookUp.withStem(name)]);
    const firms = bearers.filter(({ stems }) => stems?.includes(name));
    const likeliest = firms.length > 0 ? firms : bearers.filter(({ firstWords }) => firstWords?.includes(name));
    return [...new Set(likeliest.flatMap(({ ref }) => this.#meantBy(ref)))];
  }

  async #mapWithCache<Input, Output>(inputs: readonly Input[], work: (input: Input) => Output): Promise<Output[]> {
    if (this.#signal && performance.now() > this.#sliceEnd) {
      await setImmediate();
      this.#sliceEnd = performance.now() + SLICE_MS;
    }
    this.#signal?.throwIfAborted();
    return this.#state.cache.map(this.transaction, inputs, work);
  }

  #meantBy(ref: string): Entity[] {
    const { cache, names, decided, meant } = this.#state;
    if (meant.has(ref)) return meant.get(ref)!;

    const referent = cache.referent(ref);
    const entities = [...new Set((referent ? names.groupsFor(referent) : []).map((group) => this.#entityFor(group)))];

    const choice = entities.length > 1 ? decided.chosen.get(referent!.rungs?.[0] ?? "") : undefined;
    meant.set(ref, choice ? [this.#entityFor(names.settle(choice) ?? choice)] : entities);
    return meant.get(ref)!;
  }

  #entityFor(group: ReferentGroup): Entity {
    const { names, entities } = this.#state;
    if (!entities.has(group.id)) {
      const entity = entityOf(names.wholeOf(group));
      for (const { id } of entity.groups) entities.set(id, entity);
    }
    return entities.get(group.id)!;
  }

  #giveOut(entity: Entity): Entity {
    const { groups } = entity;
    if (groups.length > 1 && groups.length > this.#state.decided.wholeOf(groups[0]!).length) this.assumed.add(entity);
    return entity;
  }
}

const isOnly = (entities: readonly Entity[], entity: Entity): boolean =>
  entities.length === 1 && entities[0] === entity;
