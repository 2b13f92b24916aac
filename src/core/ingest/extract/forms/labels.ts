/**
 * Works out what the label of a form's line, or the header of a table's column, says about a type.
 *
 * A register's headings must be the ontology's own names. A document's labels were written for people, so they are also
 * matched by their words. For an `Incident`, with a relation `resolved` from `Person`:
 *
 *   Resolved by, Resolver    the words of the relation's name or phrases
 *   Fixed by                 a verb of its description, "The person fixed the incident"
 *   System                   the name of a type that only one relation leads to
 *   Not affected             nothing, since every word must be accounted for
 */
import {
  type Column,
  type EntityType,
  labelKey,
  type Ontology,
  type RelationType,
} from "../../../model/ontology/ontology.ts";
import { singularsOf } from "../../../text/english/inflections.ts";
import { columnFor } from "../records.ts";
import { type End, matchWords, sharesAWord, wordsOf } from "./label-words.ts";

/** How a label was matched with a relation, surest first. A mere `noun` of a description counts only for identifiers. */
const MATCHES = ["words", "description", "type", "noun"] as const;

export type Meaning = Column & { matchedBy?: (typeof MATCHES)[number] };

const MAX_LABELS_KEPT = 10_000;

export class LabelReader {
  /** The types that a form can be about. Notes and tasks are made by their own rules. */
  readonly types: EntityType[];
  readonly #ontology: Ontology;
  readonly #read = new Map<string, { names?: EntityType; meanings: Map<EntityType, Meaning> }>();

  constructor(ontology: Ontology) {
    this.#ontology = ontology;
    this.types = [...ontology.entities.values()].filter(({ madeFrom }) => !madeFrom);
  }

  meaningOf(label: string, type: EntityType): Meaning | undefined {
    return this.#readingOf(label).meanings.get(type);
  }

  /** The type that a label is the name of: "System", "Systems", "Job number". */
  typeNamedBy(label: string): EntityType | undefined {
    return this.#readingOf(label).names;
  }

  hasMeaning(label: string): boolean {
    const { names, meanings } = this.#readingOf(label);
    return names !== undefined || meanings.size > 0;
  }

  #readingOf(label: string) {
    if (this.#read.size > MAX_LABELS_KEPT) this.#read.clear();
    if (!this.#read.has(label)) {
      const names = this.types.find((type) => this.#isNameOf(label, type));
      const words = wordsOf(label.replace(/\(s\)/, ""));
      const mayBeRelation = names !== undefined || sharesAWord(words, this.#ontology.relations.values());
      const meanings = this.types.flatMap((type) => {
        const meaning =
          columnFor(this.#ontology, type, label) ?? (mayBeRelation ? this.#relationFor(words, type, names) : undefined);
        return meaning && !this.#isByRule(meaning) ? [[type, meaning] as const] : [];
      });
      this.#read.set(label, { names, meanings: new Map(meanings) });
    }
    return this.#read.get(label)!;
  }

  #isByRule(meaning: Meaning): boolean {
    return meaning.is === "relation" && this.#ontology.relations.get(meaning.relation)!.rule !== undefined;
  }

  #isNameOf(label: string, type: EntityType): boolean {
    const [key, own] = [labelKey(label.replace(/\(s\)/, "")), labelKey(type.name)];
    const { is } = (key.startsWith(own) && columnFor(this.#ontology, type, label)) || {};
    return singularsOf(key).includes(own) || is === "name" || is === "identifier";
  }

  /** The one relation of a type that fits a label best. */
  #relationFor(words: string[], type: EntityType, named: EntityType | undefined): Meaning | undefined {
    if (named === type) return undefined;

    const fits = [...this.#ontology.relations.values()].flatMap((relation) =>
      (["from", "to"] as const).flatMap((valueEnd) => {
        if (!relation[valueEnd === "from" ? "to" : "from"].includes(type.name)) return [];
        const matchedBy = named
          ? this.#matchType(named, relation, valueEnd)
          : matchWords(words, relation, valueEnd, type);
        return matchedBy ? [{ relation: relation.name, isInverse: valueEnd === "from", matchedBy }] : [];
      }),
    );

    const best = MATCHES.map((way) => fits.filter(({ matchedBy }) => matchedBy === way)).find(
      ({ length }) => length > 0,
    );
    return best?.length === 1 ? { is: "relation", ...best[0]! } : undefined;
  }

  /** A person beside an incident may have had any part in it, so only a lasting relation of people is implied. */
  #matchType(named: EntityType, relation: RelationType, valueEnd: End): "type" | undefined {
    const { entities, relations } = this.#ontology;
    const { from, to, lasting } = relation;
    const isOfPeople = [...from, ...to].some((each) => entities.get(each)!.personLike);
    const joinsSame = (other: RelationType) =>
      [...from, ...to].every((each) => other.from.includes(each) || other.to.includes(each));
    const isOnly = [...relations.values()].filter(joinsSame).length === 1;
    return relation[valueEnd].includes(named.name) && isOnly && (lasting || !isOfPeople) ? "type" : undefined;
  }
}
