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
  isAmongOwnKind,
  labelKey,
  type Ontology,
  type RelationType,
  spokenName,
} from "../../../model/ontology/ontology.ts";
import { type Phrase, parsePhrase } from "../../../model/ontology/phrase.ts";
import { everydayRootOf, singularsOf } from "../../../text/english/inflections.ts";
import { DETERMINERS, isFunctionWord, PREPOSITIONS } from "../../../text/english/prose-words.ts";
import { isPast } from "../../../text/english/verb-forms.ts";
import { FORMS_OF_BE } from "../../../text/english/word-classes.ts";
import { columnFor } from "../records.ts";

/** How a label was matched with a relation, surest first. A mere `noun` of a description counts only for identifiers. */
const MATCHES = ["words", "description", "type", "noun"] as const;

export type Meaning = Column & { matchedBy?: (typeof MATCHES)[number] };

type End = "from" | "to";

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
      const meanings = this.types.flatMap((type) => {
        const meaning = columnFor(this.#ontology, type, label) ?? this.#relationFor(label, type, names);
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
  #relationFor(label: string, type: EntityType, named: EntityType | undefined): Meaning | undefined {
    const words = wordsOf(label.replace(/\(s\)/, ""));
    if (words.length === 0 || named === type) return undefined;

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

function matchWords(words: string[], relation: RelationType, valueEnd: End, type: EntityType): Meaning["matchedBy"] {
  const rootsIn = (texts: string[]) => new Set(texts.flatMap(wordsOf).filter(isContent).map(everydayRootOf));
  const ofTypes = [...relation[valueEnd], type.name].flatMap(wordsOf);
  const own = rootsIn([relation.name, ...relation.phrases.map((phrase) => phrase.replace(/\{\w+\}/g, ""))]);
  const described = rootsIn([relation.description ?? ""]);

  const content = words.filter((word) => !DETERMINERS.has(word) && !PREPOSITIONS.has(word) && !FORMS_OF_BE.has(word));
  const telling = content.filter((word) => !singularsOf(word).some((each) => ofTypes.includes(each)));
  const isIn = (roots: Set<string>) => (word: string) => rootsOf(word).some((root) => roots.has(root));
  if (telling.length === 0 || !telling.every((word) => isIn(own)(word) || isIn(described)(word))) return undefined;

  const isAgent = words.at(-1) === "by" || isAgentNoun(telling.at(-1)!);
  const subjectEnd = subjectEndOf(telling, relation, isAgent);
  const hasPreposition = PREPOSITIONS.has(words.at(-1)!);
  if (subjectEnd && (isAgent || hasPreposition) && (subjectEnd === valueEnd) !== isAgent) return undefined;
  // Between two things of one type, only the grammar shows which is which.
  if (isAmongOwnKind(relation) && !(subjectEnd && (subjectEnd === valueEnd) === isAgent)) return undefined;

  if (telling.some(isIn(own))) return "words";
  return isAgent || hasPreposition || telling.some(isPast) ? "description" : "noun";
}

/** The end of a relation that does what a label's verb says. For "Part of", it is the end that "is part of" the other. */
function subjectEndOf(words: string[], relation: RelationType, isAgent: boolean): End | undefined {
  const roots = words.flatMap(rootsOf);
  const has = (word: string) => roots.includes(everydayRootOf(word));
  const wordings = [
    ...relation.phrases.map((phrase) => parsePhrase(phrase) as Phrase),
    { isInverse: false, between: wordsOf(relation.name) },
  ];

  const wording = wordings.find(({ between }) => between.some(has));
  if (wording) return wording.isInverse === (isAgent && wording.between.at(-1) === "by") ? "from" : "to";

  const description = wordsOf(relation.description ?? "");
  const opening = description.slice(0, description.findIndex(has)).map(everydayRootOf);
  const ends = (["from", "to"] as const).filter((end) =>
    relation[end].some((type) => opening.includes(everydayRootOf(wordsOf(type).at(-1)!))),
  );
  return ends.length === 1 && !description.includes("by") ? ends[0] : undefined;
}

const wordsOf = (text: string): string[] => spokenName(text).match(/\p{L}+/gu) ?? [];
const isContent = (word: string): boolean => !isFunctionWord(word) || /^(?:did|does)$/.test(word);
const isAgentNoun = (word: string): boolean => /^.{3,}[eo]rs?$/.test(word);

/** A word's root, and for "owner" or "supplier" the root of its verb too. */
function rootsOf(word: string): string[] {
  return [word, ...(isAgentNoun(word) ? [word.replace(/[eo]rs?$/, "ed")] : [])].map(everydayRootOf);
}
