import { append } from "../../../algorithms/groups.ts";
import type { GapFinder } from "../../../graph/completeness/gap-finder.ts";
import type { GraphReader, LackingMembers } from "../../../graph/executor/graph-reader.ts";
import type { Fact } from "../../../graph/executor/route-finder.ts";
import { sumOf } from "../../../graph/executor/values.ts";
import type { DescribedEntity } from "../../../graph/identity/describe.ts";
import { byName, type Entity } from "../../../graph/identity/entity.ts";
import type { Citation } from "../../../model/document.ts";
import type { Value } from "../../../model/ontology/ontology.ts";
import type { Step } from "../../../model/plan.ts";
import type { StoredMention } from "../../../store/graph/referents.ts";
import type { ViewTransaction } from "../../../store/view-transaction.ts";
import { type Entry, TAGS } from "../entries/entry.ts";
import type { Column } from "./columns.ts";
import type { Kind } from "./kinds.ts";
import type { PropertyLink } from "./links.ts";
import { propertyGaps } from "./property-gaps.ts";
import { type PropertyGraph, withParentTags } from "./property-graph.ts";

export function entityOf({ id, type, name, aliases }: Entry, asType: string = type): Entity {
  const referent = { ref: id, types: [asType], standing: "declared" as const, name, aliases, rungs: [id] };
  return { id, type: asType, name, groups: [], members: [referent] };
}

/** What one plan reads. Only the `fields` of a note are described, so that its row stays narrow. */
interface PlanScope {
  /** The kinds that the plan's types stand for, by name. */
  kinds: ReadonlyMap<string, Kind>;
  /** The kinds of the plan's sets. */
  used: readonly Kind[];
  fields: ReadonlySet<string>;
}

/** Shows the property graph to the plan executor, for one plan. */
export class PropertyReader implements GraphReader {
  readonly #graph: PropertyGraph;
  readonly #scope: PlanScope;
  readonly #transaction: ViewTransaction;
  readonly #entities = new Map<Entry, Entity>();

  constructor(graph: PropertyGraph, scope: PlanScope, transaction: ViewTransaction) {
    this.#graph = graph;
    this.#scope = scope;
    this.#transaction = transaction;
  }

  gapsAfter(lacking: LackingMembers): GapFinder {
    return propertyGaps(this.#scope.kinds, this.#scope.used, lacking);
  }

  async find(id: string): Promise<Entity> {
    return this.#entityOf(this.#graph.byId.get(id)!);
  }

  async describe(entities: readonly Entity[], type: string | undefined): Promise<DescribedEntity[]> {
    const kind = this.#scope.kinds.get(type ?? "");
    const entries = entities.map(({ id }) => this.#graph.byId.get(id)!);
    return this.#describeAll(
      entries.filter((entry) => kind?.entries.has(entry) ?? true),
      kind,
    );
  }

  async scan(type: string | undefined): Promise<DescribedEntity[]> {
    const kind = this.#scope.kinds.get(type ?? "");
    return this.#describeAll([...(kind?.entries ?? this.#graph.byId.values())], kind);
  }

  async facts(entities: readonly Entity[], { relation, direction }: Step): Promise<Fact[]> {
    const ids = new Set(entities.map(({ id }) => id));
    const links = this.#graph.relations
      .get(relation)!
      .links.filter((link) => ids.has((direction === "out" ? link.source : link.target).id));

    const rows = await this.#transaction.sql.all<{ id: string; at: number }>(
      "select document_id as id, at from first_seen where document_id in ?",
      [...new Set(links.map(({ citation }) => citation.document.id))],
    );
    const firstSeen = new Map(rows.map(({ id, at }) => [id, at]));
    return links.map((link) => this.#factOf(relation, link, firstSeen.get(link.citation.document.id) ?? 0));
  }

  #entityOf(entry: Entry): Entity {
    if (!this.#entities.has(entry)) this.#entities.set(entry, entityOf(entry));
    return this.#entities.get(entry)!;
  }

  #factOf(relation: string, { source, target, citation }: PropertyLink, seenAt: number): Fact {
    const recordedAt = new Date(seenAt).toISOString();
    const evidence = { ...citation, provenance: "EXPLICIT", confidence: 1, extractor: "link", recordedAt } as const;
    const edge = { source: source.id, relation, target: target.id, confidence: 1 };
    const parts = [{ ...edge, status: "fact" as const, fingerprint: "", period: {}, writtenAt: seenAt, evidence }];
    return { source: this.#entityOf(source), type: relation, target: this.#entityOf(target), confidence: 1, parts };
  }

  #describeAll(entries: readonly Entry[], kind: Kind | undefined): DescribedEntity[] {
    return entries.map((entry) => this.#describeOne(entry, kind)).sort((left, right) => byName(left.node, right.node));
  }

  #describeOne(entry: Entry, kind: Kind | undefined): DescribedEntity {
    const { id, name, aliases } = entry;
    const [attributes, currencies]: [Record<string, Value>, Record<string, string>] = [{}, {}];
    const lists = new Map<string, Value[]>();
    const stating = new Map<Citation, string[]>([[entry.citation, []]]);

    for (const [field, written] of kind ? entry.fields : []) {
      const column = entry.type === "Row" || this.#scope.fields.has(field) ? kind!.column(field) : undefined;
      const cell = column?.cells.get(entry);
      if (!column || !cell) continue;

      attributes[field] = shownValueOf(column, cell.values);
      if (cell.currency) currencies[field] = cell.currency;
      if (column.isList || column.kind === "date") lists.set(field, testedValuesOf(field, column, cell.values));
      for (const { citation } of written) append(stating, citation, field);
    }

    const mentions = Array.from(stating, ([citation, fields]): StoredMention => {
      const own = Object.fromEntries(fields.map((field) => [field, attributes[field]!]));
      return { ref: id, fingerprint: "", date: 0, unit: 0, citation, attributes: own };
    });
    const figures = { attributes, ...(Object.keys(currencies).length > 0 && { currencies }) };
    const node = { id, type: kind?.name ?? entry.type, name, aliases, identifiers: {}, ...figures };
    return { entity: this.#entityOf(entry), node, mentions, declarations: 1, lists };
  }
}

/** Several numbers in one note are shown as their sum, which is what they add to a total. */
function shownValueOf({ kind }: Column, values: readonly Value[]): Value {
  if (values.length === 1) return values[0]!;
  return kind === "number" ? sumOf(values as number[]) : values.join(", ");
}

/** A date that is only a year or a month is tested as its first day. */
function testedValuesOf(field: string, { kind }: Column, values: readonly Value[]): Value[] {
  if (kind === "date") return values.map((value) => `${value}-01-01`.slice(0, 10));
  return field === TAGS ? [...new Set(values.map(String).flatMap(withParentTags))] : [...values];
}
