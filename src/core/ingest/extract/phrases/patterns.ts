// Compiles an ontology's phrases into patterns: each as written, its inflections, and its form without "is".
import { type Ontology, type RelationType, spokenName } from "../../../model/ontology/ontology.ts";
import { type Phrase, parsePhrase } from "../../../model/ontology/phrase.ts";
import { DETERMINERS, isFunctionWord } from "../../../text/english/prose-words.ts";
import { FORMS_OF_BE } from "../../../text/english/word-classes.ts";
import type { Gazetteer } from "../gazetteer.ts";
import { type Inflection, inflectionsOf } from "./inflect.ts";
import { literalsOf } from "./literals.ts";
import type { Slot } from "./slots.ts";
import { type OwnWords, ownWordsOf } from "./stance.ts";

type Schema = Pick<Ontology, "entities" | "relations">;

/** A phrase of a relation, ready to match. */
export interface Pattern extends Phrase {
  relation: RelationType;
  written: string;
  slots: [first: Slot, second: Slot];
  ownWords: OwnWords;
  /** Set on the variant of a phrase that leaves out its "is": the kind of word that the variant opens with. */
  reduced?: "verb" | "noun";
  /** Set on a form that the ontology does not list itself. */
  inflection?: Pick<Inflection, "writtenIn" | "form">;
  /** Set if the phrase says that the relation is over. An `assumed` one is the "left" that no ontology need list. */
  ending?: "listed" | "assumed";
}

export const typeWordsOf = (types: Iterable<string>): Set<string> =>
  new Set([...types].flatMap((type) => spokenName(type).split(" ")));

export function patternsOf(ontology: Schema, known: Gazetteer): Pattern[] {
  const slots = new Map(
    [...ontology.relations.values()]
      .flatMap(({ from, to }) => [from, to])
      .map((types) => [String(types), slotFor(types, ontology, known)]),
  );

  const all = [...ontology.relations.values()].flatMap((relation) => {
    const ownWords = ownWordsOf(ontology, relation);
    const compile = (written: string, ending?: Pattern["ending"]) => {
      const phrase = parsePhrase(written) as Phrase;
      const forms = inflectionsOf(phrase)
        .filter(({ form }) => !ending || form === "past")
        .map(({ writtenIn, form, ...words }) => ({ ...words, inflection: { writtenIn, form } }));

      return [phrase, ...forms].flatMap((each) => {
        const types = each.isInverse ? [relation.to, relation.from] : [relation.from, relation.to];
        const ends = types.map((end) => slots.get(String(end))) as Pattern["slots"];
        return withReducedForm({ ...each, relation, written, ownWords, ending, slots: ends });
      });
    };

    return [
      ...relation.phrases.flatMap((written) => compile(written)),
      ...relation.endings.flatMap((written) => compile(written, "listed")),
      ...assumedEndings(relation, ontology).flatMap((written) => compile(written, "assumed")),
    ];
  });
  return withoutRepeatedForms(all);
}

/** A person's "left" ends a lasting relation, if no other lasting relation joins the same types. */
function assumedEndings(relation: RelationType, { entities, relations }: Schema): string[] {
  const isPerson = (types: string[]) => types.every((type) => entities.get(type)!.personLike);
  const { from, to, lasting, endings } = relation;
  if (!lasting || endings.length > 0 || isPerson(from) === isPerson(to)) return [];

  const others = isPerson(from) ? to : from;
  const isRival = (other: RelationType) =>
    other !== relation &&
    other.lasting &&
    (isPerson(other.from) || isPerson(other.to)) &&
    [...other.from, ...other.to].some((type) => others.includes(type));
  return [...relations.values()].some(isRival) ? [] : [isPerson(from) ? "{from} left {to}" : "{to} left {from}"];
}

function slotFor(types: string[], { entities }: Schema, known: Gazetteer): Slot {
  return {
    typeWords: typeWordsOf(types),
    isFreeText: types.every((type) => entities.get(type)!.madeFrom === "tasks"),
    fits: ({ identifiers }) => identifiers?.some(({ type }) => types.includes(type.name)) ?? true,
    isSure: (nounPhrase) =>
      nounPhrase?.identifiers?.some(({ type }) => types.includes(type.name)) ??
      (nounPhrase?.isListed === true && known.find(nounPhrase.name!, types) !== undefined),
  };
}

/** "CT-7, signed by Acme" and "Acme, a subsidiary of Globex" leave out the "is". */
function withReducedForm(phrase: Pattern): Pattern[] {
  const between = literalsOf(phrase.between);
  const before = literalsOf(phrase.before).filter((word) => !DETERMINERS.has(word));
  const pattern = { ...phrase, before, between, after: literalsOf(phrase.after) };

  const mayReduce =
    between.length > 2 &&
    FORMS_OF_BE.has(between[0]!) &&
    !isFunctionWord(between[1]!) &&
    !phrase.isDistant &&
    phrase.inflection?.form !== "progressive";
  const reduced = phrase.inflection || /(?:ed|en|id|t)$/.test(phrase.between[1]!) ? "verb" : "noun";
  return mayReduce ? [pattern, { ...pattern, between: between.slice(1), reduced }] : [pattern];
}

/** Drops each derived form whose words and types a listed phrase has, or an earlier form of the same relation. */
function withoutRepeatedForms(patterns: readonly Pattern[]): Pattern[] {
  const isListed = ({ inflection, ending }: Pattern) => !inflection && ending !== "assumed";
  const keyOf = ({ before, between, after, isInverse, relation: { from, to } }: Pattern) => {
    const words = between.map((word) => (FORMS_OF_BE.has(word) ? "is" : word));
    return JSON.stringify([before, words, after, isInverse ? [to, from] : [from, to]]);
  };

  const listed = new Set(patterns.filter(isListed).map(keyOf));
  const derived = new Set<string>();
  return patterns.filter((pattern) => {
    if (isListed(pattern)) return true;
    const key = `${pattern.relation.name} ${keyOf(pattern)}`;
    return !listed.has(keyOf(pattern)) && !derived.has(key) && derived.add(key);
  });
}
