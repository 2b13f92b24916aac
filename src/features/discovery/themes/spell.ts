import { groupBy } from "../../../core/algorithms/groups.ts";
import type { Keyword } from "./keywords.ts";
import { wordingOf } from "./prose.ts";
import type { TopicWord, TopicWords } from "./topic-words.ts";
import type { Passage } from "./weigh.ts";

/** A word grows into a phrase while one neighbour stands beside it at least `uses` times, and in `share` of its uses. */
const PHRASE = { uses: 2, share: 0.6, maxWords: 4 };

/** One use of a word or a phrase, as the places of its first and last words. */
interface Use {
  first: number;
  last: number;
}

/**
 * Spells each keyword as the passages most often do, or as the phrase in which it usually stands: "gauge" may become
 * "flood gauge". A keyword that an earlier phrase holds is dropped.
 */
export function spellKeywords(keywords: readonly Keyword[], passages: readonly Passage[], words: TopicWords): string[] {
  const titles = new Set(passages.map(({ unit }) => unit.title));
  const text = [...titles, ...passages.map((passage) => wordingOf(passage.text))].join("\n\n");
  const tokens = words.of(text);
  const spent = new Set<string>();

  return keywords.flatMap(({ term }) => {
    const alone = tokens.flatMap((token, place) => (token.term === term ? { first: place, last: place } : []));
    if (spent.has(term) || alone.length === 0) return [];

    const uses = grow(alone, tokens, text);
    const terms = tokens.slice(uses[0]!.first, uses[0]!.last + 1).map((token) => token.term);
    if (terms.some((each) => spent.has(each))) return [];

    for (const each of terms) spent.add(each);
    return commonestSpelling(uses.map(({ first, last }) => text.slice(tokens[first]!.start, tokens[last]!.end)));
  });
}

function grow(uses: Use[], tokens: readonly TopicWord[], text: string): Use[] {
  if (uses[0]!.last - uses[0]!.first + 1 === PHRASE.maxWords) return uses;

  const joinsNext = (place: number): boolean => {
    const [one, next] = [tokens[place], tokens[place + 1]];
    return Boolean(one && next && (next.start < one.end || /^[ -]$/.test(text.slice(one.end, next.start))));
  };
  const longer = uses.flatMap(({ first, last }) => [
    ...(joinsNext(last) ? [{ first, last: last + 1, added: `+${tokens[last + 1]!.term}` }] : []),
    ...(joinsNext(first - 1) ? [{ first: first - 1, last, added: `${tokens[first - 1]!.term}+` }] : []),
  ]);

  const best = largestGroup(longer, ({ added }) => added);
  return best.length >= Math.max(PHRASE.uses, PHRASE.share * uses.length) ? grow(best, tokens, text) : uses;
}

/** A word that is often written in lower case is no name, so its capitals in titles are ignored. */
function commonestSpelling(written: readonly string[]): string {
  const lower = written.filter((each) => each === each.toLowerCase());
  return largestGroup(lower.length > written.length / 5 ? lower : written, (each) => each)[0]!;
}

function largestGroup<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  return [...groupBy(items, keyOf).values()].sort((left, right) => right.length - left.length)[0] ?? [];
}
