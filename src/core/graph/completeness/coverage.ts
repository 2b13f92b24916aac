import type { Extractor } from "../../model/graph/findings.ts";
import type { Ontology, RelationType } from "../../model/ontology/ontology.ts";
import { readReferentEdges, type StoredEvidence } from "../../store/graph/evidence.ts";
import {
  type End,
  hasDeclared,
  hasLinked,
  hasRecordStating,
  OF_RECORDS,
  readExtractorsInUse,
  readProseReferents,
  readRecordsWithout,
} from "../../store/graph/records.ts";
import type { View } from "../../store/view.ts";
import { type EntityEdge, edgeKeyOf, joinEdges } from "../edges.ts";
import { byName, type Entity } from "../identity/entity.ts";
import type { EntityResolver } from "../identity/entity-resolver.ts";
import { findProseNaming } from "./prose-naming.ts";

export interface TypeCoverage {
  /** Records list the type's entities. Otherwise they are known only from where they happen to be named. */
  hasRecords: boolean;
  /** Where there are records, the entities that only prose names. */
  unlisted: Entity[];
}

export interface RelationCoverage {
  /** Why the relation's facts may not be all that the documents state. It is absent if they are. */
  gap?: "no-records" | "prose-adds" | "empty-cells" | "unlisted";
  /** The ends of the facts, accepted or waiting for review, that prose adds to the records. */
  added: ReadonlySet<Entity>;
  /** A register's column, or a typed note's property, states the relation. */
  isColumn?: boolean;
}

interface Known {
  version: string;
  extractors?: { relation: string; extractor: Extractor }[];
  types: Map<string, TypeCoverage>;
  relations: Map<string, RelationCoverage>;
}

const knownByView = new WeakMap<View, Known>();

/** Works out how far records cover each type and relation in one view. Each is read when it is first asked about. */
export class Coverage {
  readonly resolver: EntityResolver;
  readonly #ontology: Ontology;
  readonly #known: Known;
  readonly #dropped: StoredEvidence[] = [];

  constructor(resolver: EntityResolver, ontology: Ontology) {
    const { view, state } = resolver.transaction;
    const version = `${state.graphVersion} ${ontology.hash}`;
    if (knownByView.get(view)?.version !== version)
      knownByView.set(view, { version, types: new Map(), relations: new Map() });

    this.resolver = resolver;
    this.#ontology = ontology;
    this.#known = knownByView.get(view)!;
  }

  async ofType(type: string): Promise<TypeCoverage> {
    if (this.isListed(type)) return { hasRecords: true, unlisted: [] };

    const { types } = this.#known;
    if (!types.has(type)) types.set(type, await this.#readType(type));
    return types.get(type)!;
  }

  async ofRelation(name: string): Promise<RelationCoverage> {
    const relation = this.#ontology.relations.get(name);
    const isOnlyByRule = relation?.rule !== undefined && relation.phrases.length === 0;
    if (!relation || isOnlyByRule || this.#ontology.complete?.includes(name)) return { added: new Set() };

    const { relations } = this.#known;
    if (!relations.has(name)) relations.set(name, await this.#readRelation(relation));
    return relations.get(name)!;
  }

  /** Remembers the cells of which some evidence that was read made no fact. */
  logDropped(evidence: readonly StoredEvidence[], facts: readonly EntityEdge[]): void {
    const joined = new Set(facts.flatMap(({ parts }) => parts));
    for (const part of evidence)
      if (part.evidence.extractor === "record" && !joined.has(part)) this.#dropped.push(part);
  }

  /** Whether a cell that was read has a name that means several entities, or none. */
  async hasUnclearCell(relation: string): Promise<boolean> {
    const refs = this.#dropped.flatMap((part) => (part.relation === relation ? [part.source, part.target] : []));
    const resolved = await this.resolver.resolve(refs);
    const unresolved = await this.resolver.referents(refs.filter((ref) => !resolved.has(ref)));
    return unresolved.some((referent) => referent && !referent.link && !referent.unlessLink);
  }

  /** Whether a type's entities and fields are complete whatever prose says, as those of notes and tasks are. */
  isListed(type: string): boolean {
    return Boolean(this.#ontology.entities.get(type)?.madeFrom || this.#ontology.complete?.includes(type));
  }

  async #readType(type: string): Promise<TypeCoverage> {
    const { transaction } = this.resolver;
    if (!(await hasDeclared(transaction, type)) && !(await hasLinked(transaction, type)))
      return { hasRecords: false, unlisted: [] };

    const refs = new Set((await readProseReferents(transaction, type)).map(({ ref }) => ref));
    const entities = new Set((await this.resolver.resolve(refs)).values());
    const unlisted = [...entities].filter(({ members }) => members.every(({ ref }) => refs.has(ref)));
    return { hasRecords: true, unlisted: unlisted.sort(byName) };
  }

  async #readRelation(relation: RelationType): Promise<RelationCoverage> {
    this.#known.extractors ??= await readExtractorsInUse(this.resolver.transaction);
    const extractors = this.#known.extractors.flatMap((each) =>
      each.relation === relation.name ? each.extractor : [],
    );

    const isOfStructure = this.#isOfStructure(relation);
    const hasRecords =
      isOfStructure ||
      (extractors.some((each) => OF_RECORDS.includes(each)) && (await this.#statedBy(relation, OF_RECORDS)).length > 0);
    if (!hasRecords) return { gap: "no-records", added: new Set() };

    // A person's own link adds one fact, and is no sign that prose holds others.
    const ofProse = extractors.filter((each) => each !== "hand" && !OF_RECORDS.includes(each));
    const edges = ofProse.length > 0 ? await this.#addedByProse(relation.name, ofProse) : [];
    const added = new Set(edges.flatMap(({ source, target }) => [source, target]));
    const isColumn = extractors.includes("record") && !isOfStructure;
    if (added.size > 0) return { gap: "prose-adds", added, isColumn };
    return { gap: isColumn ? await this.#gapInColumn(relation) : undefined, added, isColumn };
  }

  /** Whether links, tags or tasks are where a relation is stated, so that having no fact of it means having none. */
  #isOfStructure({ name, rule, from, to, phrases }: RelationType): boolean {
    const isStructure = (type: string) => {
      const madeFrom = this.#ontology.entities.get(type)?.madeFrom;
      return madeFrom === "tasks" || (madeFrom !== undefined && phrases.length === 0);
    };
    const isTagged = Object.values(this.#ontology.tags).includes(name);
    return rule !== undefined || isTagged || from.every(isStructure) || to.every(isStructure);
  }

  /** The types whose own records state a relation, each with the end that it is at. */
  async #statedBy({ name, from, to }: RelationType, extractors: Extractor[]) {
    const endsOf = (types: string[], end: End) => types.map((type) => ({ type, end, relation: name }));
    const stating = [];
    for (const column of [...endsOf(from, "source"), ...endsOf(to, "target")])
      if (await hasRecordStating(this.resolver.transaction, column, extractors)) stating.push(column);
    return stating;
  }

  /** A phrase in a task's own line, such as "depends on Write the tests", is part of that record. */
  async #addedByProse(relation: string, extractors: Extractor[]): Promise<EntityEdge[]> {
    const { transaction } = this.resolver;
    const relations = [relation];
    const parts = await readReferentEdges(transaction, { relations, extractors, statuses: ["fact", "pending_review"] });

    const isTask = ({ type, members }: Entity, ref: string) =>
      this.#ontology.entities.get(type)?.madeFrom === "tasks" &&
      members.some((member) => member.ref === ref && member.standing === "declared");
    const edges = (await joinEdges(this.resolver, parts)).filter(
      ({ source, target, parts: own }) =>
        !own.some((part) => isTask(source, part.source) || isTask(target, part.target)),
    );
    if (edges.length === 0) return [];

    const refs = (await this.resolver.refsOf([...new Set(edges.map(({ source }) => source))])).flat();
    const stated = await readReferentEdges(transaction, {
      relations,
      extractors: OF_RECORDS,
      at: { end: "source", refs },
    });
    const onRecord = new Set((await joinEdges(this.resolver, stated)).map(edgeKeyOf));
    return edges.filter((edge) => !onRecord.has(edgeKeyOf(edge)));
  }

  /** A column is complete if each entity has a row, and prose names none of those whose cell is empty. */
  async #gapInColumn(relation: RelationType): Promise<RelationCoverage["gap"]> {
    const { transaction } = this.resolver;

    for (const column of await this.#statedBy(relation, ["record"])) {
      if (this.#ontology.entities.get(column.type)?.madeFrom) continue;
      if ((await this.ofType(column.type)).unlisted.length > 0) return "unlisted";

      const empty = (await readRecordsWithout(transaction, column)).map((referent) => [referent]);
      if ((await findProseNaming(transaction, empty)).some((units) => units.length > 0)) return "empty-cells";
    }
    return undefined;
  }
}
