// The words that an ontology implies without listing them. Each sense is marked, so that the reading shows the match.
import { parseDescription } from "../../../model/ontology/description.ts";
import { coreName } from "../../../model/ontology/field-names.ts";
import { type EntityType, type RelationType, spokenName } from "../../../model/ontology/ontology.ts";
import { rootOf } from "../../../text/english/inflections.ts";
import { BASIC_PREPOSITIONS, FINITE_AUXILIARIES } from "../../../text/english/word-classes.ts";
import { wordSet } from "../../../text/tokens.ts";
import { type End, otherEnd, type Sense } from "./senses.ts";

/** The words that may end a verb's phrase, and are no part of the verb. */
export const PREPOSITIONS = wordSet("under against via between", BASIC_PREPOSITIONS);

type Wording = [words: string[], sense: Sense];

/** What is left of an ending after stemming, in pairs such as "deliver" and "delivery", or "depart" and "departure". */
const DERIVING = /^(?:i|y|th|al|ur|ship|ag)$/;
const MIN_ROOT_LENGTH = 4;

/** The verbs and nouns of a relation's description. "The person rents a flat in the building" gives "rents". */
export function wordsOfDescription(relation: RelationType): Wording[] {
  const described = parseDescription(relation);
  if (!described) return [];

  const { subjectEnd, subject, predicate, object } = described;
  const roleAt = (end: End): Sense => ({ is: "role", relation: relation.name, end, isMatched: true });
  const nounsAt = (end: End, words: string[]): Wording[] =>
    words.length === 0 ||
    /^(?:first|second|other|one)$/.test(words[0]!) ||
    relation[end].some((type) => words.join(" ").endsWith(spokenName(type)))
      ? []
      : [
          [words, roleAt(end)],
          [words.slice(-1), roleAt(end)],
        ];
  const nouns = [...nounsAt(subjectEnd, subject), ...nounsAt(otherEnd(subjectEnd), object)];

  const isLinked = FINITE_AUXILIARIES.has(predicate[0]!);
  const core = predicate.slice(Number(isLinked), predicate.findLastIndex((word) => !PREPOSITIONS.has(word)) + 1);
  if (core.length === 0) return nouns;
  if (isLinked && /^(?:the|an?)$/.test(core[0]!)) return [...nouns, [core.slice(1), roleAt(subjectEnd)]];

  const agent = predicate.at(-1) === "by" ? otherEnd(subjectEnd) : subjectEnd;
  const verb: Sense = { is: "verb", relation: relation.name, agent, isMatched: true };
  const hasObject = /^(?:the|an?)$/.test(core[1] ?? "");
  return [...nouns, [core, verb], ...(hasObject ? [[core.slice(0, 1), verb] satisfies Wording] : [])];
}

/** The last word of each longer name of a number, if no other field shares it: "rent" for `annualRent`. */
export function lastWordsOfFields({ name, attributes }: EntityType): Wording[] {
  const names = Object.keys(attributes).map((field) => ({
    field,
    words: coreName(field)
      .replace(/ per .*/, "")
      .split(" "),
  }));
  return names.flatMap(({ field, words }): Wording[] => {
    const last = words.at(-1)!;
    const isShared = names.some((other) => other.field !== field && rootOf(other.words.at(-1)!) === rootOf(last));
    // The "minimum age" of a game is not its age.
    const isLimit = /^(?:min|max|minimum|maximum|previous|target|last|next)$/.test(words[0]!);
    const isShorter = last !== coreName(field) && attributes[field]!.kind === "number";
    return isShorter && !isShared && !isLimit ? [[[last], { is: "field", field, types: [name], isMatched: true }]] : [];
  });
}

/** Whether two roots are of words that are derived from one another. */
export function isDerived(one: string, other: string): boolean {
  const [shorter, longer] = one.length < other.length ? [one, other] : [other, one];
  return shorter.length >= MIN_ROOT_LENGTH && longer.startsWith(shorter) && DERIVING.test(longer.slice(shorter.length));
}
