import type { Ontology } from "../../model/ontology/ontology.ts";
import type { Condition, FieldCondition, Step } from "../../model/plan.ts";
import { readEvidence, type StoredEvidence } from "../../store/graph/evidence.ts";
import { readDetailsByRef } from "../../store/graph/referents.ts";
import { currencyOf } from "../amounts.ts";
import { Coverage } from "../completeness/coverage.ts";
import { type EntityEdge, joinEdges } from "../edges.ts";
import { withEndings } from "../endings.ts";
import { requireAnchor } from "../identity/anchors.ts";
import { type DescribedEntity, describeAll, describeEntities } from "../identity/describe.ts";
import type { Entity } from "../identity/entity.ts";
import type { EntityResolver } from "../identity/entity-resolver.ts";
import { compileFieldTest } from "./filter.ts";
import type { GraphReader } from "./graph-reader.ts";

/** Reads the graph that the locked ontology extracted, for the plan executor. */
export class StoredGraph implements GraphReader {
  readonly coverage: Coverage;
  readonly #resolver: EntityResolver;
  readonly #ontology: Ontology;

  constructor(resolver: EntityResolver, ontology: Ontology) {
    this.#resolver = resolver;
    this.#ontology = ontology;
    this.coverage = new Coverage(resolver, ontology);
  }

  find(idOrName: string, type: string | undefined): Promise<Entity> {
    return requireAnchor(this.#resolver, idOrName, type === undefined ? undefined : [type]);
  }

  describe(entities: readonly Entity[], type: string | undefined): Promise<DescribedEntity[]> {
    const ofType = entities.filter((entity) => entity.type === (type ?? entity.type));
    return describeEntities(this.#resolver, ofType);
  }

  /** Resolving entities is costly, so mentions whose own value fails the first condition on an attribute are skipped. */
  async scan(type: string | undefined, where: readonly Condition[]): Promise<DescribedEntity[]> {
    const attributes = this.#ontology.entities.get(type ?? "")?.attributes ?? {};
    const condition = where.find(
      (each): each is FieldCondition => "field" in each && Object.hasOwn(attributes, each.field),
    );
    if (type === undefined || !condition) return describeAll(this.#resolver, type === undefined ? undefined : [type]);

    const { field, currency } = condition;
    const isMet = compileFieldTest(condition, type, this.#ontology);
    const mentions = await readDetailsByRef(this.#resolver.transaction, type);

    // With mixed currencies nothing is skipped, since a caveat must name the amounts that cannot be compared.
    const currencies = mentions
      .filter((each) => each.attributes?.[field] !== undefined)
      .map((each) => currencyOf(each, field));
    const isMixed = new Set(currency && currencies.some(Boolean) ? [...currencies, currency] : currencies).size > 1;

    const refs = mentions
      .filter(({ attributes: stated = {} }) => isMixed || !Object.hasOwn(stated, field) || isMet([stated[field]!]))
      .map(({ ref }) => ref);
    return this.describe([...new Set((await this.#resolver.resolve(refs)).values())], type);
  }

  async facts(entities: readonly Entity[], { relation, direction }: Step): Promise<EntityEdge<StoredEvidence>[]> {
    const end = direction === "out" ? "source" : "target";
    const refs = (await this.#resolver.refsOf(entities)).flat();
    const evidence = await readEvidence(this.#resolver.transaction, { relations: [relation], at: { end, refs } });
    const facts = await joinEdges(this.#resolver, evidence);
    this.coverage.logDropped(evidence, facts);
    return facts.map((edge) => ({ ...edge, parts: withEndings(edge.parts) }));
  }
}
