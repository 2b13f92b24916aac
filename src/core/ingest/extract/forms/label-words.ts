// Compares the words of a label with those of a relation's name, phrases and description.
import { type EntityType, isAmongOwnKind, type RelationType, spokenName } from "../../../model/ontology/ontology.ts";
import { type Phrase, parsePhrase } from "../../../model/ontology/phrase.ts";
import { everydayRootOf, singularsOf } from "../../../text/english/inflections.ts";
import { DETERMINERS, isFunctionWord, PREPOSITIONS } from "../../../text/english/prose-words.ts";
import { isPast } from "../../../text/english/verb-forms.ts";
import { FORMS_OF_BE } from "../../../text/english/word-classes.ts";

export type End = "from" | "to";

/** The roots of the words in a relation's name and phrases, and in its description. */
const vocabularies = new WeakMap<RelationType, { own: Set<string>; described: Set<string> }>();

function vocabularyOf(relation: RelationType): { own: Set<string>; described: Set<string> } {
  if (!vocabularies.has(relation)) {
    const rootsIn = (texts: string[]) => new Set(texts.flatMap(wordsOf).filter(isContent).map(everydayRootOf));
    const phrases = relation.phrases.map((phrase) => phrase.replace(/\{\w+\}/g, ""));
    const own = rootsIn([relation.name, ...phrases]);
    vocabularies.set(relation, { own, described: rootsIn([relation.description ?? ""]) });
  }
  return vocabularies.get(relation)!;
}

/** A cheap test that rules out most labels. */
export function sharesAWord(words: readonly string[], relations: Iterable<RelationType>): boolean {
  const roots = words.flatMap(rootsOf);
  return Array.from(relations, vocabularyOf).some(({ own, described }) =>
    roots.some((root) => own.has(root) || described.has(root)),
  );
}

/** How a label's words fit a relation, if its value is at `valueEnd` and the form is about `type`. */
export function matchWords(
  words: string[],
  relation: RelationType,
  valueEnd: End,
  type: EntityType,
): "words" | "description" | "noun" | undefined {
  const { own, described } = vocabularyOf(relation);
  const ofTypes = [...relation[valueEnd], type.name].flatMap(wordsOf);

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

export const wordsOf = (text: string): string[] => spokenName(text).match(/\p{L}+/gu) ?? [];
const isContent = (word: string): boolean => !isFunctionWord(word) || /^(?:did|does)$/.test(word);
const isAgentNoun = (word: string): boolean => /^.{3,}[eo]rs?$/.test(word);

/** A word's root, and for "owner" or "supplier" the root of its verb too. */
function rootsOf(word: string): string[] {
  return [word, ...(isAgentNoun(word) ? [word.replace(/[eo]rs?$/, "ed")] : [])].map(everydayRootOf);
}
