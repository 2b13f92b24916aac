import { phrasesIn, type Topic } from "./topics.ts";

type Kinds = Topic["kind"][];

/** What each most likely stands for, and what else it may. */
const MEANINGS: [words: string, likely: Kinds, possible: Kinds][] = [
  ["he|him|his|she|her|hers", ["person"], ["name"]],
  ["it|its|that one|this one|that|this", ["thing", "name"], ["party"]],
  ["they|them|their|those|these|those ones", ["many", "party"], ["thing", "name", "person"]],
  ["there", ["place"], ["name"]],
];

/** "That", "those" and "there" stand for something only where no noun follows. */
const PRONOUN = new RegExp(
  String.raw`\b(?:he|him|his|she|hers?|its?|they|them|their|(?:that|this) one|those ones` +
    String.raw`|(?:those|these)(?=\W*$| (?:is|are|were|was|have|do|did|by|per|in|for)\b)` +
    String.raw`|(?<=\b(?:is|was|did|does|about|of|to|for|with|\w+ed|paid|sent|wrote|owns) )(?:that|this)(?=\W*$| \w+ed\W*$)` +
    String.raw`|(?<!\b(?:is|are|was|were) )there(?=\W*$))\b`,
  "gi",
);

/** As in "How long does it take to varnish a hull?" */
const EMPTY_IT =
  /^it (?:takes?|costs?|makes? sense|means?|helps?|(?:is )?(?:safe|possible|true|worth|time|ok|necessary|better|best))\b.*\b(?:to|that|if|when|\w{3,}ing)\b/i;

export interface Pronoun {
  /** Those of some topics that it may stand for, the likeliest first. */
  among(topics: readonly Topic[]): Topic[];
  /** The question with a topic in its place. */
  filledWith(topic: Topic): string;
}

/** The first pronoun that nothing before it in the question can be meant by. */
export function loosePronounIn(question: string): Pronoun | undefined {
  for (const { 0: word, index } of question.matchAll(PRONOUN)) {
    const [before, after] = [question.slice(0, index), question.slice(index + word.length)];
    const [, ...tiers] = MEANINGS.find(([words]) => words.split("|").includes(word.toLowerCase()))!;
    const among = (topics: readonly Topic[]) =>
      tiers.flatMap((kinds) => topics.filter(({ kind }) => kinds.includes(kind)));
    const isQuoted = before.split(/["“”`]/).length % 2 === 0;
    if (isQuoted || word === "IT" || EMPTY_IT.test(word + after)) continue;

    // "Who is Ingrid, and where is her workshop?" has a clause of its own to look back to.
    const earlier = /^.*(?:[,;.?]| (?:and|but|if|when|because|before|after) )/s.exec(before)?.[0] ?? "";
    const isOwned = /^(?:his|her|its|their)$/i.test(word) && /\b(?:does|did|do|has|will) /i.test(before);
    if (among(phrasesIn(isOwned ? before : earlier)).length > 0) continue;

    const isPossessive =
      /^(?:his|its|their)$/i.test(word) ||
      (/^her$/i.test(word) && /^ (?!(?:to|for|the|a|in|on|at|about)\b)\w/.test(after));
    return {
      among,
      filledWith({ text, kind }) {
        if (/^there$/i.test(word)) return `${before}at ${text}${after}`;
        if (!isPossessive) return before + text + after;
        return kind === "many"
          ? `${before}the${after.replace(/[.?!\s]*$/, (end) => ` of ${text}${end}`)}`
          : `${before}${text}'s${after}`;
      },
    };
  }
  return undefined;
}
