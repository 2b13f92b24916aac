import { groupBy } from "../../../algorithms/groups.ts";
import { commonAttributeOf, coreName } from "../../../model/ontology/field-names.ts";
import {
  type Attribute,
  columnsOf,
  isAmongOwnKind,
  labelKey,
  type Ontology,
  type RelationType,
  spokenName,
} from "../../../model/ontology/ontology.ts";
import { parsePhrase } from "../../../model/ontology/phrase.ts";
import { rootOf, singularsOf } from "../../../text/english/inflections.ts";
import { ARTICLES, FORMS_OF_BE } from "../../../text/english/word-classes.ts";
import { tokensOf, wordSet } from "../../../text/tokens.ts";
import { isDerived, lastWordsOfFields, PREPOSITIONS, wordsOfDescription } from "./near-words.ts";
import { Phrasebook } from "./phrasebook.ts";
import { type End, otherEnd, type Sense } from "./senses.ts";

const HELPERS = wordSet("has have had", FORMS_OF_BE, ARTICLES);

const wordsIn = (text: string) => tokensOf(text).map((token) => token.word);
const rootsOf = (words: readonly string[]) => words.map(rootOf).join(" ");

/**
 * The senses of an ontology's own words: the names of its types, fields and relations, its phrases, and its `words`.
 */
export class Lexicon {
  readonly ontology: Ontology;
  readonly phrasebook: Phrasebook;
  /** The senses of nouns, keyed by the singular. */
  readonly #nouns = new Map<string, Sense[]>();
  /** The senses of verbs and fields, keyed by their roots so that any inflection matches. */
  readonly #inflected = new Map<string, Sense[]>();
  readonly #synonyms = new Map<string, string[]>();

  constructor(ontology: Ontology) {
    this.ontology = ontology;
    this.phrasebook = new Phrasebook(ontology);
    for (const { name } of ontology.entities.values()) add(this.#nouns, spokenName(name), { is: "type", type: name });
    for (const relation of ontology.relations.values()) this.#learnPhrases(relation);
    this.#learnColumns();
    for (const type of ontology.entities.values())
      for (const [words, sense] of lastWordsOfFields(type)) this.#learnImplied(words, sense);
    for (const relation of ontology.relations.values())
      for (const [words, sense] of wordsOfDescription(relation)) this.#learnImplied(words, sense);

    for (const [meaning, others] of Object.entries(ontology.words))
      for (const other of others) this.#synonyms.set(wordsIn(other).join(" "), wordsIn(meaning));
  }

  senses(words: readonly string[]): Sense[] {
    return this.#lookUp(words);
  }

  /** The constructor calls this and not `senses`, which a subclass may override before its own fields exist. */
  #lookUp(words: readonly string[]): Sense[] {
    const nouns = asNouns(words).flatMap((noun) => this.#nouns.get(noun) ?? []);
    if (nouns.some((sense) => sense.is === "type")) return nouns;

    // "Approver" is whoever approves, and "manager" is no verb though it has the root of one.
    const doing = words.length === 1 ? /^(.{3,}?)(?:er|or)s?$/.exec(words[0]!)?.[1] : undefined;
    const doers = [doing, `${doing}e`]
      .flatMap((verb) => (doing ? (this.#inflected.get(rootOf(verb!)) ?? []) : []))
      .flatMap((sense): Sense[] =>
        sense.is === "verb" ? [{ is: "role", relation: sense.relation, end: sense.agent }] : [],
      );

    const roles = distinct([...nouns, ...doers]);
    const inflected = this.#inflected.get(rootsOf(words)) ?? [];
    const senses = [...roles, ...inflected.filter((sense) => roles.length === 0 || sense.is !== "verb")];
    return words.length === 1 && (senses.length === 0 || words[0]!.endsWith("ing"))
      ? [...senses, ...this.#loosely(words[0]!)]
      : senses;
  }

  /**
   * Looser matches: "repaired" for the type Repair, "people" for the only type of person, "miles" for `mileage`, and
   * "delivered" for `delivery`.
   */
  #loosely(word: string): Sense[] {
    const all = [...this.ontology.entities.values()];
    const people = singularsOf(word).includes("person") ? all.filter((type) => type.personLike) : [];
    const types = /(?:ed|ing)$/.test(word) ? all.filter(({ name }) => rootOf(name) === rootOf(word)) : people;
    if (types.length === 1) return [{ is: "type", type: types[0]!.name }];

    const senses = this.#inflected.get(rootOf(`${word.replace(/s$/, "")}age`)) ?? [];
    const fields = senses.filter((sense) => sense.is === "field");
    if (fields.length > 0 || this.phrasebook.cuesOf(word).length > 0 || this.phrasebook.isIgnored(word)) return fields;

    const root = rootOf(word);
    return [...this.#inflected]
      .flatMap(([key, own]) => (isDerived(key, root) ? own : []))
      .flatMap((sense) => (sense.is === "field" ? { ...sense, isMatched: true } : []));
  }

  /** The words that a phrase is read as, according to the ontology's `words`. */
  meaningOf(words: readonly string[]): string[] | undefined {
    return asNouns(words)
      .map((noun) => this.#synonyms.get(noun))
      .find(Boolean);
  }

  #learnPhrases(relation: RelationType): void {
    const spoken = `{from} ${/ of$/.test(spokenName(relation.name)) ? "is a " : ""}${spokenName(relation.name)} {to}`;
    const nouns: { noun: string; end: End }[] = [];
    const roots: string[] = [];

    for (const phrase of [spoken, ...relation.phrases].map(parsePhrase)) {
      if (typeof phrase === "string") continue;
      const subject: End = phrase.isInverse ? "to" : "from";
      const said = phrase.before.length > 0 ? phrase.before : phrase.between;
      const core = said.filter((word) => !HELPERS.has(word));
      while (PREPOSITIONS.has(core.at(-1) ?? "")) core.pop();
      if (core.length === 0) continue;

      const isNoun =
        said.some((word) => /^(?:an?|the)$/.test(word)) || (said[0] === "is" && !/(?:ed|ing|ble|en)$/.test(core[0]!));
      if (isNoun && /^(?:is|was)$/.test(said[0]!)) nouns.push({ noun: core.join(" "), end: subject });
      else {
        add(this.#inflected, rootsOf(core), {
          is: "verb",
          relation: relation.name,
          agent: said.at(-1) === "by" ? otherEnd(subject) : subject,
        });
        roots.push(rootOf(core[0]!));
      }
    }

    // A participle in the description, as in "The vehicle is parked at the depot", is a verb for the relation. Its
    // agent is unknown, so it is useless when both ends have the same type.
    for (const word of isAmongOwnKind(relation)
      ? []
      : wordsIn(relation.description ?? "").filter((each) => /.{3}ed$/.test(each)))
      if (!this.#inflected.has(rootOf(word)))
        add(this.#inflected, rootOf(word), { is: "verb", relation: relation.name, agent: "from" });

    // A director works for a company, but not all who work there are directors. So of several nouns, only the plain ones count.
    for (const [end, some] of groupBy(nouns, (each) => each.end)) {
      const isAlone = new Set(some.map(({ noun }) => noun.split(" ")[0])).size === 1;
      for (const { noun } of some)
        if (isAlone || spoken.includes(` ${noun} `) || roots.some((root) => noun.startsWith(root.slice(0, -1))))
          this.#learnRole(noun, relation.name, end);
    }
  }

  /** A word that the ontology only implies is not learnt if it is a cue or a type, or already means the same. */
  #learnImplied(words: readonly string[], sense: Sense): void {
    const phrase = words.join(" ");
    if (words.length === 0 || this.phrasebook.cuesOf(phrase).length > 0 || this.phrasebook.isIgnored(phrase)) return;

    const isSame = (known: Sense) =>
      known.is === "type" ||
      (sense.is === "role" && known.is !== "verb") ||
      (known.is === sense.is && "relation" in known && "relation" in sense && known.relation === sense.relation);
    if (this.#lookUp(words).some(isSame)) return;
    if (sense.is === "role") add(this.#nouns, phrase, sense);
    else add(this.#inflected, rootsOf(words), sense);
  }

  #learnRole(noun: string, relation: string, end: End): void {
    if (!this.#nouns.get(noun)?.some((sense) => sense.is === "type"))
      add(this.#nouns, noun, { is: "role", relation, end });
  }

  #learnColumns(): void {
    const fields: { key: string; field: string; type: string }[] = [];

    for (const type of this.ontology.entities.values()) {
      const columns = columnsOf(this.ontology, type);
      for (const label of [...Object.keys({ ...type.identifiers, ...type.attributes, ...type.columns })]) {
        const column = columns.get(labelKey(label));
        const words = wordsIn(spokenName(label));
        if (column?.is === "relation")
          this.#learnRole(words.join(" "), column.relation, column.isInverse ? "from" : "to");
        if (!column || !("field" in column)) continue;

        // `scheduledFor` is "scheduled", and `taxId` may be written as one word.
        const bare = PREPOSITIONS.has(words.at(-1)!) ? words.slice(0, -1) : words;
        const core = column.is === "attribute" ? otherNamesOf(label, column.attribute).map(wordsIn) : [];
        for (const key of new Set([...[bare, ...core].map(rootsOf), rootOf(labelKey(label))]))
          fields.push({ key, field: column.field, type: type.name });
      }
    }

    for (const same of groupBy(fields, ({ key, field }) => `${key} ${field}`).values())
      add(this.#inflected, same[0]!.key, {
        is: "field",
        field: same[0]!.field,
        types: [...new Set(same.map(({ type }) => type))],
      });
  }
}

/** `weightKg` is also "weight", and has the verb of that common attribute, "weigh". */
function otherNamesOf(label: string, { kind }: Attribute): string[] {
  if (kind !== "number" && kind !== "date") return [];
  const core = coreName(label);
  return [core, ...((kind === "number" && commonAttributeOf(core)?.words) || [])];
}

const lexicons = new Map<string, Lexicon>();

export function lexiconOf(ontology: Ontology): Lexicon {
  if (lexicons.size > 8) lexicons.clear();
  if (!lexicons.has(ontology.hash)) lexicons.set(ontology.hash, new Lexicon(ontology));
  return lexicons.get(ontology.hash)!;
}

/** A phrase as written, and with its last word in each possible singular. */
export function asNouns(words: readonly string[]): string[] {
  return singularsOf(words.at(-1)!).map((last) => [...words.slice(0, -1), last].join(" "));
}

function add(table: Map<string, Sense[]>, key: string, sense: Sense): void {
  table.set(key, distinct([...(table.get(key) ?? []), sense]));
}

function distinct(senses: readonly Sense[]): Sense[] {
  return [...new Map(senses.map((sense) => [JSON.stringify(sense), sense])).values()];
}
