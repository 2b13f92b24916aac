import type { Holders } from "../store/holders.ts";
import { Key } from "../store/index/keys.ts";
import type { ViewReader } from "../store/view-reader.ts";
import type { Analyzer } from "../text/analyzer.ts";
import { capitalisedMentions, longestOnly } from "../text/names.ts";
import { isTechnicalTerm } from "../text/technical-terms.ts";
import { nearSpellings } from "../text/typos.ts";
import { isCapitalised, type Word, wordsOf } from "../text/words.ts";
import { possibleNames, type Run } from "./known-names.ts";

export interface Term {
  term: string;
  /** Its part of the question's total idf. */
  share: number;
  idf: number;
  /** It is written with a capital, and does not open the question. */
  isCapitalised: boolean;
  holders: Holders;
}

/** A name in the question that some unit is about. */
export interface Anchor extends Run {
  holders: Holders;
  /** From 0 to 1: how unlikely it is to be in the question by chance. */
  rarity: number;
  share: number;
}

export interface Question {
  text: string;
  words: Word[];
  terms: Term[];
  /** Each term's place in `terms`. */
  places: Map<string, number>;
  anchors: Anchor[];
  /** Its names of several words, and the units that write each whole. */
  phrases: { holders: Holders; share: number }[];
  /** Words that no readable unit holds, and what they were taken to mean. */
  corrections: Record<string, string>;
}

const MOST_TERMS = 64;
const MOST_CORRECTIONS = 6;

/** A name written in lower case, in a question that does use capitals, is probably just words. */
const LOWER_CASE_DISCOUNT = 0.4;

/** Where some unit holds `max_retry_count` whole, "max", "retry" and "count" say little more. */
const PART_DISCOUNT = 0.2;

/** Weighs a question's words and names by what the caller may read. */
export async function readQuestion(text: string, reader: ViewReader, analyzer: Analyzer): Promise<Question> {
  const { words, corrections, found, runs } = await lookUp(text, reader, analyzer);
  const size = reader.view.size;

  const capitalised = new Set(analyzer.terms(words.slice(1).filter(isCapitalised)));
  const parts = new Set(
    words.flatMap((word) => {
      const [whole, ...pieces] = analyzer.termsOfWord(word);
      if (isTechnicalTerm(word.folded)) return found.get(Key.term(whole!))?.readable ? [] : looserTerms(word, analyzer);
      return pieces.length > 0 && found.get(Key.term(whole!))?.readable ? pieces : [];
    }),
  );

  const isHeld = (term: string) => Boolean(found.get(Key.term(term))?.readable);
  const weighed = distinctTerms(words, analyzer, isHeld).map((term) => {
    const holders = found.get(Key.term(term))!;
    const idf =
      Math.log(1 + (size - holders.readable + 0.5) / (holders.readable + 0.5)) * (parts.has(term) ? PART_DISCOUNT : 1);
    return { term, holders, idf, isCapitalised: capitalised.has(term) };
  });
  const totalIdf = weighed.reduce((sum, term) => sum + term.idf, 0);
  const terms = weighed.map((term) => ({ ...term, share: term.idf / totalIdf }));
  const places = new Map(terms.map(({ term }, place) => [term, place]));

  const usesCapitals = capitalised.size > 0;
  const known = longestOnly(runs.filter((run) => found.get(Key.about(run.name))!.readable > 0));

  const anchors = [...new Map(known.map((run) => [run.name, run])).values()].map((run) => {
    const idf = [...new Set(analyzer.terms(run.words))].reduce(
      (sum, term) => sum + (terms[places.get(term) ?? -1]?.idf ?? 0),
      0,
    );
    const isLowerCase = usesCapitals && !run.words.some((word) => isCapitalised(word) || word.unspaced);
    const rarity =
      Math.min(1, (idf || Math.log(size + 1) / 2) / Math.log(size + 1)) * (isLowerCase ? LOWER_CASE_DISCOUNT : 1);
    return { ...run, holders: found.get(Key.about(run.name))!, rarity, share: idf / (totalIdf || 1) };
  });

  const phrases = phrasesOf(text, words, analyzer).map((name) => ({
    holders: found.get(Key.mention(name))!,
    share: analyzer.terms(name).reduce((sum, term) => sum + (terms[places.get(term) ?? -1]?.share ?? 0), 0),
  }));

  return { text, words, terms, places, anchors, phrases, corrections };
}

/** "Will it rain?" opens with a verb, where "Will" alone, or "will" alone, can only be a search for the name. */
function wordsAsked(text: string): Word[] {
  const [first, ...rest] = wordsOf(text);
  if (!first || !/^(?:will|may)$/i.test(first.text)) return first ? [first, ...rest] : [];

  if (rest.length === 0) return [{ ...first, text: first.folded[0]!.toUpperCase() + first.folded.slice(1) }];
  const isVerb = text.includes("?") || /^(?:i|we|you|he|she|it|they|the|my|our|there)$/.test(rest[0]!.folded);
  return [isVerb ? { ...first, text: first.folded } : first, ...rest];
}

/** A technical term that some unit holds is sought as it is, so that 2.4.10 does not find 2.4.1. */
function distinctTerms(words: readonly Word[], analyzer: Analyzer, isHeld?: (term: string) => boolean): string[] {
  const technical = words.filter((word) => isTechnicalTerm(word.folded));
  const others = analyzer.terms(words.filter((word) => !isTechnicalTerm(word.folded)));
  const asked = new Set([...others, ...technical.map((word) => word.folded)]);

  const inOrder = [...new Set(analyzer.terms(words))].filter((term) => asked.has(term)).slice(0, MOST_TERMS);
  const looser = technical.flatMap((word) => (isHeld?.(word.folded) ? [] : looserTerms(word, analyzer)));
  return [...new Set([...inOrder, ...(isHeld ? looser.slice(0, MOST_TERMS) : looser)])];
}

/** What comes nearest to a technical term that no unit holds: its series, and its bare letters and numbers. */
function looserTerms(word: Word, analyzer: Analyzer): string[] {
  return [...analyzer.termsOfWord(word).slice(1), ...analyzer.terms(word.text.replace(/[.+#♯]/g, " "))];
}

function phrasesOf(text: string, words: readonly Word[], analyzer: Analyzer): string[] {
  const names = longestOnly(capitalisedMentions(text, words, analyzer)).map(({ name }) => name);
  return [...new Set(names.filter((name) => name.includes(" ")))].slice(0, MOST_TERMS);
}

async function lookUp(text: string, reader: ViewReader, analyzer: Analyzer) {
  const read = async (words: Word[]) => {
    const runs = possibleNames(words, reader.catalog.names, analyzer);
    const keys = [
      ...distinctTerms(words, analyzer).map(Key.term),
      ...runs.map((run) => Key.about(run.name)),
      ...phrasesOf(text, words, analyzer).map(Key.mention),
    ];
    return { words, runs, found: await reader.holders(keys) };
  };

  const asWritten = await read(wordsAsked(text));
  const isUnknown = (word: Word) => asWritten.found.get(Key.term(analyzer.termsOfWord(word)[0] ?? ""))?.readable === 0;
  const corrections = await correct(asWritten.words.filter(isUnknown).slice(0, MOST_CORRECTIONS), reader, analyzer);
  if (corrections.size === 0) return { ...asWritten, corrections: {} };

  const respelled = asWritten.words.map((word) => {
    const folded = corrections.get(word.folded);
    if (!folded) return word;
    return { ...word, folded, text: isCapitalised(word) ? folded[0]!.toUpperCase() + folded.slice(1) : folded };
  });
  return { ...(await read(respelled)), corrections: Object.fromEntries(corrections) };
}

/** For each word, the spelling one slip away that the most readable units hold. */
async function correct(unknown: readonly Word[], reader: ViewReader, analyzer: Analyzer): Promise<Map<string, string>> {
  const options = unknown.flatMap(({ folded }) =>
    nearSpellings(folded).map((spelling) => ({ folded, spelling, key: Key.term(analyzer.stem(spelling)) })),
  );
  const found = await reader.holders(options.map((option) => option.key));
  const countOf = (option: { key: string }) => found.get(option.key)!.readable;

  // A stemmer also makes known stems of nonsense, by taking "ing" or "ly" off it, so the longest stem wins a tie.
  const held = options.filter((option) => countOf(option) > 0 && option.key.length - 2 >= option.spelling.length / 2);
  held.sort((left, right) => countOf(right) - countOf(left) || right.key.length - left.key.length);
  return new Map(held.reverse().map((option) => [option.folded, option.spelling]));
}
