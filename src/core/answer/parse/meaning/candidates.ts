// Lists what a question's one unknown word may mean, each with the sentences by which a model can test that.
import { parseDescription } from "../../../model/ontology/description.ts";
import { coreName } from "../../../model/ontology/field-names.ts";
import { COMMON_ATTRIBUTES } from "../../../model/ontology/general.ts";
import { isAmongOwnKind, type RelationType, spokenName } from "../../../model/ontology/ontology.ts";
import { degreeOf } from "../../../text/english/degrees.ts";
import { type Cue, SUPERLATIVES } from "../../../text/english/question-cues.ts";
import { baseFormOf, isPast, pastTenseOf, presentTenseOf } from "../../../text/english/verb-forms.ts";
import { Scales } from "../tagging/scales.ts";
import { type End, hasCue, otherEnd, type Sense, type TaggedToken } from "../tagging/senses.ts";
import type { Vocabulary } from "../tagging/vocabulary.ts";

/** One meaning that the word may have. */
export interface Candidate {
  sense: Sense;
  /** Pairs of a sentence in the ontology's words and the same sentence with the unknown word. One pair is enough. */
  paraphrases: [known: string, asked: string][];
}

type Known = Pick<Vocabulary, "lexicon" | "valueIndex">;

/** The cues after which a word is a noun: "the total wage", "Dana's wage", "by wage". */
const BEFORE_NOUN: Cue[] = [
  "count",
  "howMuch",
  "sum",
  "average",
  "possessive",
  "of",
  "by",
  "per",
  "have",
  ...SUPERLATIVES,
];

/** The meanings that the token at a position may have, by its place in the question. */
export function candidatesFor(tokens: readonly TaggedToken[], at: number, known: Known): Candidate[] {
  const { lexicon, valueIndex } = known;
  const [before, { word, isPlural, isDetermined }, next] = [tokens[at - 1], tokens[at]!, tokens[at + 1]];
  const types = [...lexicon.ontology.entities.values()].filter(
    ({ name, madeFrom }) => valueIndex.types.has(name) && !madeFrom,
  );
  const relations = [...lexicon.ontology.relations.values()].filter(
    ({ name, rule }) => valueIndex.relations.has(name) && !rule,
  );
  const fields = types.flatMap(({ name: type, attributes }) =>
    Object.keys(attributes).flatMap((field) => (valueIndex.has(type, field) ? { type, field } : [])),
  );

  // The model finds that nonsense follows from nonsense, so a word is tried only as a part of speech that it may be.
  const isNoun =
    !isPast(word) &&
    (isDetermined ||
      (before !== undefined && (hasCue(before, ...BEFORE_NOUN) || /^(?:which|what)$/.test(before.word))));
  const verb = next && hasCue(next, "preposition") ? `${word} ${next.word}` : word;
  const singular = isPlural ? word.replace(/ies$/, "y").replace(/(?<=ch|sh|ss|x)es$|s$/, "") : word;
  return [
    ...fields.flatMap(({ type, field }) => asAdjective(word, type, field, known)),
    ...(isDetermined ? [] : relations.flatMap((relation) => asVerb(verb, relation))),
    ...(isNoun ? fields.flatMap(({ type, field }) => asField(word, type, field)) : []),
    ...(isNoun ? types.map(({ name }) => asType(singular, name)) : []),
  ];
}

/** A field that is named by a participle, such as `hired`, has no noun to compare. */
function asField(word: string, type: string, field: string): Candidate[] {
  const saying = (name: string) => `The ${name} of the ${spokenName(type)} is 12.`;
  return isPast(coreName(field).split(" ").at(-1)!)
    ? []
    : [{ sense: { is: "field", field, types: [type] }, paraphrases: [[saying(coreName(field)), saying(word)]] }];
}

function asType(noun: string, type: string): Candidate {
  return { sense: { is: "type", type }, paraphrases: [[`This is a ${spokenName(type)}.`, `This is a ${noun}.`]] };
}

/** One candidate for each end that may be the verb's subject, so that the model also settles the direction. */
function asVerb(verb: string, relation: RelationType): Candidate[] {
  const nounAt = (end: End) =>
    `${isAmongOwnKind(relation) ? (end === "from" ? "first " : "second ") : ""}${spokenName(relation[end][0]!)}`;
  const clause = (subject: End, predicate: string) =>
    `The ${nounAt(subject)} ${predicate} the ${nounAt(otherEnd(subject))}.`;

  const name = spokenName(relation.name);
  const linking = / of$/.test(name)
    ? "is a "
    : isPast(name.split(" ")[0]!) && / (?:by|in|at|to|on)$/.test(name)
      ? "is "
      : "";
  const described = parseDescription(relation);
  const statements: [End, string][] = [["from", linking + name]];
  if (described) statements.push([described.subjectEnd, described.predicate.join(" ")]);

  const [head, ...rest] = verb.split(" ");
  const inTenseOf = (predicate: string) =>
    [(isPast(predicate.split(" ")[0]!) ? pastTenseOf : presentTenseOf)(baseFormOf(head!)), ...rest].join(" ");
  return (["from", "to"] as const).map((agent) => ({
    sense: { is: "verb", relation: relation.name, agent },
    paraphrases: statements.map(([subject, predicate]) => [
      clause(subject, predicate),
      clause(agent, inTenseOf(predicate)),
    ]),
  }));
}

/**
 * A superlative may grade a measured field either way. A field with no measure is left out, because its numbers may run
 * against its words: the best `rank` is the lowest.
 */
function asAdjective(word: string, type: string, field: string, { lexicon, valueIndex }: Known): Candidate[] {
  const degree = degreeOf(word);
  const isCommon = COMMON_ATTRIBUTES.some(({ high = [], low = [] }) =>
    [...high, ...low].some((each) => degree?.adjectives.includes(each)),
  );
  const isMeasured = new Scales(lexicon.ontology, valueIndex).measureOf(type, field) !== undefined;
  if (degree?.degree !== "superlative" || isCommon || !isMeasured) return [];

  const comparative = word.includes(" ") ? `more ${degree.adjectives[0]}` : word.replace(/est$/, "er");
  return [true, false].map((isHigh) => ({
    sense: { is: "cue", cue: "largest", scale: { type, field, isHigh: isHigh !== Boolean(degree.isReversed) } },
    paraphrases: [[`A has a ${isHigh ? "higher" : "lower"} ${coreName(field)} than B.`, `A is ${comparative} than B.`]],
  }));
}
