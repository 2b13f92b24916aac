import { groupBy } from "../../../core/algorithms/groups.ts";
import type { Citation, DocumentRef } from "../../../core/model/document.ts";
import { cite } from "../../../core/store/citation.ts";
import { loop, type Steps, stretch } from "../algorithms/steps.ts";
import { chooseWords, type Keyword, sumVectors } from "./keywords.ts";
import { proseOf, wordingOf } from "./prose.ts";
import { spellKeywords } from "./spell.ts";
import type { TopicWords } from "./topic-words.ts";
import type { Passage, Weighed } from "./weigh.ts";

/** Spellings and quotes are taken from this many of a theme's most typical passages. */
const PASSAGES_READ = 30;
const QUOTES = 2;

/** A further quote is given only if it scores at least this share of what the first does. */
const MIN_QUOTE_SCORE = 0.4;

/** A passage belongs to a theme if it fits at least this well, beside the one that fits best. */
const MIN_FIT = 0.1;

/** A sentence that is shorter or longer than this, in characters, makes a worse quote. */
const QUOTE_LENGTH = { min: 60, max: 200 };

export interface Theme {
  /** The numbers of its passages. */
  nodes: Int32Array;
  words: string[];
  /** The most typical first. */
  documents: DocumentRef[];
  citations: Citation[];
  /** It grows with the weight of the theme's words, and with the number of its documents. */
  score: number;
}

interface NamedGroup {
  nodes: Int32Array;
  keywords: Keyword[];
}

/**
 * Describes groups of passages, each by what sets it apart from the rest of `among`, and puts the strongest first.
 * A group with no keyword is no theme.
 */
export function* describeThemes(
  { passages, terms }: Weighed,
  among: Int32Array,
  groups: readonly Int32Array[],
  words: TopicWords,
): Steps<Theme[]> {
  const membersOf = (nodes: Int32Array) => Array.from(nodes, (node) => passages[node]!);
  const background = sumVectors(membersOf(among));
  const name = (nodes: Int32Array) => ({ nodes, keywords: chooseWords(membersOf(nodes), background, terms) });

  const named: NamedGroup[] = [];
  yield* stretch(
    0,
    0.5,
    loop(groups.length, 1, (place) => named.push(name(groups[place]!))),
  );

  const merged = groupAlike(named.filter(({ keywords }) => keywords.length > 0));
  const themes: Theme[] = [];
  for (const alike of merged) {
    const { nodes, keywords } =
      alike.length === 1 ? alike[0]! : name(Int32Array.from(alike.flatMap((each) => [...each.nodes])).sort());
    themes.push({ nodes, ...describe(membersOf(nodes), keywords, words) });
    yield 0.5 + themes.length / merged.length / 2;
  }
  return themes.filter((theme) => theme.words.length > 0).sort((left, right) => right.score - left.score);
}

const strengthOf = (keywords: readonly Keyword[]): number => Math.hypot(...keywords.map(({ weight }) => weight));

/** A group joins a stronger one if its best keyword is one of the other's best two, since their names would be alike. */
function groupAlike(groups: readonly NamedGroup[]): NamedGroup[][] {
  const byTerm = new Map<string, NamedGroup[]>();
  for (const group of groups.toSorted((left, right) => strengthOf(right.keywords) - strengthOf(left.keywords))) {
    const [best, second] = group.keywords.map(({ term }) => term);
    const stronger = byTerm.get(best!);
    if (stronger) {
      stronger.push(group);
      continue;
    }

    const alike = [group];
    byTerm.set(best!, alike);
    if (second && !byTerm.has(second)) byTerm.set(second, alike);
  }
  return [...new Set(byTerm.values())];
}

function describe(members: readonly Passage[], keywords: readonly Keyword[], words: TopicWords): Omit<Theme, "nodes"> {
  const minKeywords = keywordsNeeded(members);
  const fits = fitsOf(members, keywords, minKeywords);
  const typical = [...fits.keys()].slice(0, PASSAGES_READ);
  const documents = rankDocuments(fits);
  return {
    words: spellKeywords(keywords, typical, words),
    documents,
    citations: chooseQuotes(typical, keywords, minKeywords, words),
    score: strengthOf(keywords) * Math.sqrt(documents.length),
  };
}

type MinKeywords = (passage: Passage) => number;

/**
 * Returns a function that says how many keywords a passage or a quote must hold. In a document that is mostly about
 * something else, one keyword may be chance, as "place the butter" is in a theme of places.
 */
function keywordsNeeded(members: readonly Passage[]): MinKeywords {
  const byDocument = groupBy(members, ({ document }) => document);
  return ({ document, siblings }) => (byDocument.get(document)!.length > siblings / 2 ? 1 : 2);
}

/** The passages that show a theme's words, the best first. The rest were grouped with them for want of a better place. */
function fitsOf(
  members: readonly Passage[],
  keywords: readonly Keyword[],
  minKeywords: MinKeywords,
): Map<Passage, number> {
  const heldBy = ({ vector }: Passage) => keywords.filter(({ feature }) => vector.features.includes(feature)).length;
  const fits = members
    .filter((member) => heldBy(member) >= minKeywords(member))
    .map((member) => ({ member, fit: fitOf(member, keywords) }));
  const best = fits.reduce((most, { fit }) => Math.max(most, fit), 0);
  return new Map(
    fits
      .filter(({ fit }) => fit > MIN_FIT * best)
      .map(({ member, fit }) => [member, fit * Math.sqrt(member.weight)] as const)
      .sort(([, left], [, right]) => right - left),
  );
}

function fitOf({ vector }: Passage, keywords: readonly Keyword[]): number {
  const shareOf = (feature: number) => vector.values[vector.features.indexOf(feature)] ?? 0;
  return keywords.reduce((sum, { feature, score }) => sum + score * shareOf(feature), 0);
}

/** Orders documents by how well their passages fit, with less for each further passage. */
function rankDocuments(fits: ReadonlyMap<Passage, number>): DocumentRef[] {
  const totals = new Map<number, { document: DocumentRef; total: number }>();
  for (const [{ document, unit }, fit] of fits)
    totals.set(document, { document: unit.document, total: (totals.get(document)?.total ?? 0) + fit ** 2 });
  return [...totals.values()].sort((left, right) => right.total - left.total).map(({ document }) => document);
}

/** Chooses the sentences of prose that hold the most of a theme's words, each from another document. */
function chooseQuotes(
  typical: readonly Passage[],
  keywords: readonly Keyword[],
  minKeywords: MinKeywords,
  words: TopicWords,
): Citation[] {
  const candidates = typical.flatMap((passage, rank) =>
    proseOf(passage.text).flatMap(({ start, end, isWhole }) => {
      const citation = cite(passage.unit, { start, end });
      const terms = new Set(words.of(wordingOf(citation.quote)).map(({ term }) => term));
      const held = keywords.filter(({ term }) => terms.has(term));
      const hasBestKeyword = passage.vector.features.includes(keywords[0]!.feature);
      if (held.length < (hasBestKeyword ? minKeywords(passage) : 2)) return [];

      const shown = held.reduce((sum, { score }) => sum + score, 0);
      const length = Math.min(1, (end - start) / QUOTE_LENGTH.min, (QUOTE_LENGTH.max / (end - start)) ** 2);
      return {
        citation,
        family: passage.family,
        score: (shown * length * (isWhole && !citation.quote.includes("://") ? 1 : 0.4)) / (1 + rank / 10),
      };
    }),
  );

  const chosen: typeof candidates = [];
  for (const candidate of candidates.sort((left, right) => right.score - left.score)) {
    if (chosen.length === QUOTES || candidate.score < MIN_QUOTE_SCORE * (chosen[0]?.score ?? 0)) break;
    if (
      !chosen.some(({ family, citation }) => family === candidate.family || citation.quote === candidate.citation.quote)
    )
      chosen.push(candidate);
  }
  return chosen.map(({ citation }) => citation);
}
