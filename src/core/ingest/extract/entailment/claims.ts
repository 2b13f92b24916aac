/**
 * Words a relation as a claim that the checker can judge. A claim has the slots `{from}` and `{to}`, as a phrase does.
 *
 *   hosts, from Server to System: "The system runs on the server."   gives   "{to} runs on {from}"
 */
import { type RelationType, spokenName } from "../../../model/ontology/ontology.ts";
import { isFunctionWord, PREPOSITIONS } from "../../../text/english/prose-words.ts";
import { isPast } from "../../../text/english/verb-forms.ts";

type End = "from" | "to";

/** A determiner and the few words after it. The noun phrase is some of those words. */
const NOUN_PHRASE = /\b(?:the|this|that|an?|one|another)\s+(?=((?:[\p{L}-]+ ?){1,3}))/giu;

interface NounPhrase {
  start: number;
  /** Where the words after the determiner begin. */
  wordsStart: number;
  words: string[];
  isDefinite: boolean;
}

/** The first two wordings of a relation that differ, of its first phrase, its description and its name. */
export function claimsOf(relation: RelationType): string[] {
  const phrase = relation.phrases.find((each) => /^\{\w+\} [^.…]+$/.test(each)) ?? relation.phrases[0];
  const described = relation.description && claimOfDescription(relation, relation.description);
  const worded = phrase?.replace(/\s*(?:\.{3}|…)/, "").replace(/\.$/, "");
  return [...new Set([worded, described, claimOfName(relation.name)])].flatMap((claim) => claim || []).slice(0, 2);
}

export function fillClaim(claim: string, from: string, to: string): string {
  return `${claim.replace(/\{(from|to)\}/g, (_, end: End) => (end === "from" ? from : to))}.`;
}

/** The claim that a relation has ended: "{from} no longer works for {to}". */
export function endedClaimOf(claim: string): string {
  return claim.replace(/\}(?: (?:is|are|was|were)\b)?/, (opening) => `${opening === "}" ? "}" : "} is"} no longer`);
}

/** `memberOf` gives "{from} is member of {to}", and `worksFor` gives "{from} works for {to}". */
function claimOfName(name: string): string {
  const words = spokenName(name).split(" ");
  const needsVerb = PREPOSITIONS.has(words.at(-1)!) && words.length > 1 && !words[0]!.endsWith("s");
  const article = needsVerb && words.at(-1) === "of" && !isPast(words[0]!) ? "a " : "";
  return `{from} ${needsVerb ? `is ${article}` : ""}${words.join(" ")} {to}`;
}

/** Puts the slots in place of the two noun phrases that stand for the ends. It gives nothing if there are not two. */
function claimOfDescription(relation: RelationType, description: string): string | undefined {
  const sentence = description
    .trim()
    .split(/(?<=\p{Ll}{2})\.(?:\s|$)/u)[0]!
    .replace(/, or \w+,/, "");
  const slotted = /\{from\}/.test(sentence) && /\{to\}/.test(sentence) ? sentence : withSlots(relation, sentence);

  // What follows both ends, such as "and is responsible for it", explains the relation and need not be stated too.
  return slotted?.replace(/(\}[^{}]*?)(?:[,;:(]| and | or )[^{}]*$/, "$1").trim();
}

function withSlots(relation: RelationType, sentence: string): string | undefined {
  const phrases = Array.from(sentence.matchAll(NOUN_PHRASE), ({ 0: determiner, 1: words, index }) => ({
    start: index,
    wordsStart: index + determiner.length,
    words: words!.trim().toLowerCase().split(" "),
    isDefinite: /^th/i.test(determiner),
  }));

  const places = new Map<End, { phrase: NounPhrase; length: number }>();
  const free = () => phrases.filter((phrase) => ![...places.values()].some((place) => place.phrase === phrase));
  for (const end of ["from", "to"] as const) {
    const phrase = free().find((each) => lengthUpToType(each, relation[end]) > 0);
    if (phrase) places.set(end, { phrase, length: lengthUpToType(phrase, relation[end]) });
  }

  // An end may go by another noun, as an Asset does in "The equipment is in the building". It is the subject if that is
  // free, and otherwise the last noun phrase.
  for (const end of (["from", "to"] as const).filter((each) => !places.has(each))) {
    const subject = free().find(({ start }) => start === 0);
    const phrase = subject ?? free().findLast(({ isDefinite }) => isDefinite) ?? free().at(-1);
    if (!phrase) return undefined;
    places.set(end, { phrase, length: subject ? lengthOfSubject(phrase) : lengthOfObject(phrase) });
  }

  return [...places]
    .sort(([, left], [, right]) => right.phrase.start - left.phrase.start)
    .reduce((text, [end, { phrase, length }]) => {
      const after = phrase.wordsStart + phrase.words.slice(0, length).join(" ").length;
      return `${text.slice(0, phrase.start)}{${end}}${text.slice(after)}`;
    }, sentence);
}

/** How many words of a noun phrase lead up to the name of one of some types: 2 in "the repair job". Otherwise 0. */
function lengthUpToType({ words }: NounPhrase, types: readonly string[]): number {
  const nouns = types.map((type) => spokenName(type).split(" ").at(-1));
  const at = words.findIndex((word) => nouns.includes(word));
  return words.slice(0, Math.max(0, at)).some((word) => isFunctionWord(word) || looksLikeVerb(word)) ? 0 : at + 1;
}

const looksLikeVerb = (word: string): boolean => isPast(word) || /[^su]s$/.test(word);

function lengthOfSubject({ words }: NounPhrase): number {
  const verb = words.findIndex((word, index) => index > 0 && (isFunctionWord(word) || looksLikeVerb(word)));
  return words[verb] === "of" ? verb + 2 : Math.max(1, verb);
}

/** A bare "of" continues the noun phrase: "this piece of equipment". */
function lengthOfObject({ words }: NounPhrase): number {
  const stop = words.findIndex(
    (word, index) => isFunctionWord(word) && !(word === "of" && !isFunctionWord(words[index + 1] ?? "the")),
  );
  return stop < 0 ? words.length : Math.max(1, stop);
}
