import { groupBy } from "../../core/algorithms/groups.ts";
import type { Sense } from "../../core/answer/parse/tagging/senses.ts";
import { questionTokens, tagTokens } from "../../core/answer/parse/tagging/tagger.ts";
import type { Vocabulary } from "../../core/answer/parse/tagging/vocabulary.ts";
import { type Valued, withCurrency } from "../../core/display/amounts.ts";
import { currencyOf, differInCurrency } from "../../core/graph/amounts.ts";
import { citationFor } from "../../core/graph/executor/member.ts";
import { type Fact, RouteFinder } from "../../core/graph/executor/route-finder.ts";
import { StoredGraph } from "../../core/graph/executor/stored-graph.ts";
import type { DescribedEntity } from "../../core/graph/identity/describe.ts";
import { type Entity, nodeOf } from "../../core/graph/identity/entity.ts";
import type { EntityResolver } from "../../core/graph/identity/entity-resolver.ts";
import type { NewDocument } from "../../core/ingest/unstored-file.ts";
import type { Claim } from "../../core/model/answer.ts";
import { bareCitation, type Citation } from "../../core/model/document.ts";
import { overlap, statusOf } from "../../core/model/graph/findings.ts";
import type { Node } from "../../core/model/graph/graph.ts";
import { nameKey } from "../../core/model/graph/referent.ts";
import { type Ontology, spokenName, type Value } from "../../core/model/ontology/ontology.ts";
import { isAsserted, isDenial } from "../../core/text/english/negation.ts";
import { entitiesFor, type Naming, nameIn } from "./names.ts";

const MAX_RIVALS = 3;

/** A relation that the new file states. An end with no `entity` is not known to the store. */
export interface FileLink {
  source: { name: string; entity?: Node };
  type: string;
  target: { name: string; entity?: Node };
  citation: Citation;
  /** The store already has this fact. */
  isKnown: boolean;
  /** For a new fact, the store's quotes that give the same relation to the target from another source. */
  onRecord: Citation[];
}

/** In each claim, the first citation is the file's and the second is the store's. */
export interface Comparisons {
  agreements: Claim[];
  conflicts: Claim[];
}

const quoteOf = (fact: Fact) => bareCitation(fact.parts[0]!.evidence);
const statementOf = ({ source, type, target }: Fact) => `${source.name} ${spokenName(type)} ${target.name}`;

/** Compares what a new file states with the graph. */
export class FactChecker {
  readonly links: FileLink[] = [];
  readonly #resolver: EntityResolver;
  readonly #ontology: Ontology;
  readonly #vocabulary: Vocabulary;
  readonly #routeFinder: RouteFinder;
  readonly #found: Comparisons;

  constructor(resolver: EntityResolver, vocabulary: Vocabulary, found: Comparisons) {
    this.#resolver = resolver;
    this.#ontology = vocabulary.lexicon.ontology;
    this.#vocabulary = vocabulary;
    this.#routeFinder = new RouteFinder(new StoredGraph(resolver, this.#ontology), new Set());
    this.#found = found;
  }

  async checkRelations(document: NewDocument): Promise<void> {
    for (const stated of document.findings.relations.filter(
      (each) => statusOf(each, this.#ontology.thresholds) === "fact",
    )) {
      const ends = [];
      for (const referent of [stated.source, stated.target]) {
        const entities = referent.isFile ? [] : await entitiesFor(referent, this.#resolver);
        ends.push({ referent, entity: entities.length === 1 ? entities[0] : undefined });
      }
      const [source, target] = ends.map(({ entity }) => entity);

      // A "sought" referent is only a guess at a name, so its relation is dropped unless the store knows that name.
      const isNothing = ends.some(({ referent, entity }) => !entity && referent.standing === "sought");
      const citation = document.cite(stated);
      const [from, to] = ends.map(({ referent, entity }) => ({
        name: entity?.name ?? nameIn(referent),
        ...(entity && { entity: nodeOf(entity) }),
      }));
      if (
        isNothing ||
        this.links.some(
          (link) =>
            link.citation.start === citation.start &&
            nameKey(link.target.name) === nameKey(to!.name) &&
            link.source.name === from!.name &&
            (link.type === stated.relation || stated.target.unlessLink),
        )
      )
        continue;

      const held = target ? await this.#factsTo(target, stated.relation) : [];
      const same = held.find((fact) => fact.source === source);
      const onRecord =
        same || stated.extractor === "link" || stated.extractor === "rule"
          ? []
          : held.slice(0, MAX_RIVALS).map(quoteOf);
      this.links.push({
        source: from!,
        type: stated.relation,
        target: to!,
        citation,
        isKnown: same !== undefined,
        onRecord,
      });
      if (same)
        this.#found.agreements.push({
          text: `Both say that ${statementOf(same)}.`,
          citations: [citation, quoteOf(same)],
        });

      for (const excluded of source && target ? this.#ontology.relations.get(stated.relation)!.excludes : []) {
        const rival = (await this.#factsTo(target!, excluded)).find(
          (fact) => fact.source === source && fact.parts.some(({ period }) => overlap(period, stated.period ?? {})),
        );
        if (rival)
          this.#conflict(
            `The file says "${spokenName(stated.relation)}", and the store that ${statementOf(rival)}.`,
            citation,
            quoteOf(rival),
          );
      }
    }
  }

  /** Compares the values and denials in each sentence or row with what the store has on the entities that it names. */
  async checkNamings(namings: readonly Naming[], described: ReadonlyMap<Entity, DescribedEntity>): Promise<void> {
    for (const together of groupBy(namings, ({ citation }) => `${citation.document.id} ${citation.start}`).values()) {
      const { citation } = together[0]!;
      const known = [...new Set(together.flatMap(({ entities }) => (entities.length === 1 ? entities : [])))];
      const senses = tagTokens(questionTokens(citation.quote), this.#vocabulary).map((token) => token.senses);

      for (const { entities, attributes, currencies, type } of together) {
        const subject = entities.length === 1 ? described.get(entities[0]!) : undefined;
        const isAlone = together.every(
          (other) =>
            other.entities[0] === entities[0] ||
            (other.type ?? other.entities[0]?.type) !== (type ?? entities[0]?.type),
        );
        if (subject)
          this.#checkValues(
            subject,
            attributes
              ? { attributes, currencies }
              : isAlone && isAsserted(citation.quote)
                ? this.#valuesIn(senses, subject)
                : { attributes: {} },
            citation,
          );
      }
      const subject = known.length === 1 && isDenial(citation.quote) ? described.get(known[0]!) : undefined;
      const denied = subject ? this.#valuesIn(senses, subject) : { attributes: {} };
      for (const [field, value] of Object.entries(denied.attributes))
        if (
          nameKey(String(value)) === nameKey(String(subject!.node.attributes[field])) &&
          !differInCurrency(currencyOf(denied, field), currencyOf(subject!.node, field))
        )
          this.#conflict(
            `The file denies that the ${spokenName(field)} of ${subject!.node.name} is ${value}, and the store says so.`,
            citation,
            citationFor(subject!, field),
          );
      if (known.length === 2 && isDenial(citation.quote)) await this.#checkDenial(known, senses.flat(), citation);
    }
  }

  #checkValues(subject: DescribedEntity, values: Valued, citation: Citation): void {
    for (const [field, value] of Object.entries(values.attributes)) {
      const stored = subject.node.attributes[field];
      if (stored === undefined) continue;

      const [what, other] = [`The ${spokenName(field)} of ${subject.node.name}`, citationFor(subject, field)];
      const isSame = typeof value === "string" ? nameKey(value) === nameKey(String(stored)) : value === stored;
      const [own, held] = [currencyOf(values, field), currencyOf(subject.node, field)];
      if (isSame && !differInCurrency(own, held))
        this.#found.agreements.push({
          text: `${what} is ${withCurrency(stored, own && held)} in both.`,
          citations: [citation, other],
        });
      else
        this.#conflict(
          `${what} is ${withCurrency(value, own)} in the file, and ${withCurrency(stored, held)} in the store.`,
          citation,
          other,
        );
    }
  }

  /**
   * Reads the field values that a sentence gives: a known value, or a number or a day straight after a field's name. A
   * field that is given twice is ignored.
   */
  #valuesIn(senses: readonly Sense[][], { entity: { type } }: DescribedEntity): Valued {
    const { valueIndex } = this.#vocabulary;
    const telling = senses.filter(
      (each) => !each.some((sense) => sense.is === "cue" && ["be", "of", "preposition", "pause"].includes(sense.cue)),
    );

    const given = telling.flatMap((own, place): [string, Value, string?][] => {
      const before = telling[place - 1] ?? [];
      const named = before.find((sense) => sense.is === "field" && sense.types.includes(type));
      const isQuantity = before.some(
        (sense) => sense.is === "cue" && (sense.cue === "quantity" || sense.cue === "sum"),
      );
      const field = named?.is === "field" ? named.field : isQuantity ? valueIndex.amountField(type, false) : undefined;

      return own.flatMap((sense): [string, Value, string?][] => {
        // "PAY-1 paid INV-1" is a relation, though "paid" is a state too.
        if (sense.is === "value")
          return sense.types.includes(type) && !(own.length > 1 && senses[senses.indexOf(own) - 1]?.[0]?.is !== "cue")
            ? [[sense.field, sense.value]]
            : [];
        if (sense.is === "number" && field && valueIndex.kindOf(type, field) === "number")
          return [[field, sense.value, sense.currency]];

        const days =
          sense.is === "when" && !sense.when.isYearless && !sense.when.isDirected ? sense.when.inYear(0) : {};
        return field && days.from && days.from === days.to && valueIndex.kindOf(type, field) === "date"
          ? [[field, days.from]]
          : [];
      });
    });
    const once = given.filter(([field]) => given.filter(([other]) => other === field).length === 1);
    return {
      attributes: Object.fromEntries(once.map(([field, value]) => [field, value])),
      currencies: Object.fromEntries(once.flatMap(([field, , currency]) => (currency ? [[field, currency]] : []))),
    };
  }

  async #checkDenial(pair: readonly Entity[], senses: readonly Sense[], citation: Citation): Promise<void> {
    const relations = new Set(
      senses.flatMap((sense) => (sense.is === "verb" || sense.is === "role" ? sense.relation : [])),
    );
    for (const relation of relations)
      for (const target of pair)
        for (const fact of (await this.#factsTo(target, relation)).filter(({ source }) => pair.includes(source)))
          this.#conflict(`The file denies that ${statementOf(fact)}, and the store says so.`, citation, quoteOf(fact));
  }

  async #factsTo(target: Entity, relation: string): Promise<Fact[]> {
    const routes = await this.#routeFinder.follow([target], [{ relation, direction: "in" }]);
    return [...routes.get(target)!.values()].flat();
  }

  #conflict(text: string, ...citations: Citation[]): void {
    this.#found.conflicts.push({ text, citations });
  }
}
