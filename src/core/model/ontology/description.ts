// Reads a relation's description as a sentence about its two ends: "The garage looks after the vehicle."
import { isPast } from "../../text/english/verb-forms.ts";
import { tokensOf } from "../../text/tokens.ts";
import { isAmongOwnKind, type RelationType, spokenName } from "./ontology.ts";

export interface Description {
  /** The end that the sentence opens with. */
  subjectEnd: "from" | "to";
  /** The nouns for the two ends, and the words between them: "garage", "looks after", "vehicle". */
  subject: string[];
  predicate: string[];
  object: string[];
}

const OPENS_NOUN = /^(?:the|this|an?|another|its)$/;
const ENDS_NOUN = /^(?:to|for|in|on|at|by|from|with|as)$/;

/** Returns undefined unless the description opens with one plain clause, whose direction is clear. */
export function parseDescription(relation: RelationType): Description | undefined {
  const all = tokensOf(relation.description ?? "").map(({ word }) => word);
  const words = upTo(all, /^(?:[.,;:(]|and|or)$/);
  if (relation.rule || words.some((word) => /^(?:not?|never|that|'s)$/.test(word))) return undefined;

  const start = Number(OPENS_NOUN.test(words[0] ?? ""));
  const verb = words.findIndex((word, at) => at > start && (/[^s]s$|sses$/.test(word) || isPast(word)));
  const article = words.findLastIndex((word) => OPENS_NOUN.test(word));
  const objectAt = article > verb ? article : words.length - 1;
  if (verb < 0 || objectAt <= verb) return undefined;

  const subject = words.slice(start, verb).filter((word) => !word.endsWith("ly"));
  const object = upTo(words.slice(objectAt + Number(article > verb)), ENDS_NOUN);
  const subjectEnd = endOfSubject(relation, subject, words.slice(objectAt));
  return subjectEnd && { subjectEnd, subject, predicate: words.slice(verb, objectAt), object };
}

function upTo(words: readonly string[], pattern: RegExp): string[] {
  const end = words.findIndex((word) => pattern.test(word));
  return words.slice(0, end < 0 ? undefined : end);
}

/** Between two of one type, only "the first" or "the other" shows which is which. */
function endOfSubject(relation: RelationType, subject: string[], object: string[]): "from" | "to" | undefined {
  const names = (words: string[], end: "from" | "to") =>
    relation[end].some((type) => ` ${words.join(" ")} `.includes(` ${spokenName(type)} `));

  if (isAmongOwnKind(relation)) {
    const isFirst = subject[0] === "first" || (names(subject, "from") && /other|second/.test(object.join(" ")));
    return subject[0] === "second" ? "to" : isFirst ? "from" : undefined;
  }
  if (names(subject, "from") || names(object, "to")) return "from";
  return names(subject, "to") || names(object, "from") ? "to" : undefined;
}
