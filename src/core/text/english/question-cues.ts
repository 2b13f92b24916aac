import { wordSet } from "../tokens.ts";
import { ARTICLES, POSSESSIVES } from "./word-classes.ts";

/**
 * A cue is a word that gives a question its shape in any domain: "how many" counts and "largest" orders. Each cue is
 * listed with its wordings, between commas. An ontology adds those of its own domain under `questions.cues`.
 */
const WORDS = {
  count: `how many, number of, numbers of, total number of, count, counts, count up, total count, no . of, # of,
    tally`,
  sum: `total, totals, totalling, totaling, totalled, totaled, sum, summed, sum total, grand total, sum up, add up,
    adds up, added up, tot up, altogether, between them, all together, together, combined, in all, overall, come to,
    comes to, came to, amount to, cumulative`,
  howMuch: "how much, how big, how large",
  average: "average, mean, avg, averaged",
  quantity: `amount, amounts, value, values, valued, size, figure, figures`,
  date: "date, dates, day, what day, which day, what date, which date",
  when: "when, since when, from when, as of when",
  where: "where",
  which: `which, what, list, show, name, names, find, give, get, display, identify, pull up, pull, fetch, bring up,
    look up, enumerate, print, return, work out, calculate, compute, figure out, bring, provide`,
  whose: "whose",
  whether: `whether, confirm, verify, check if, check that, know if, tell me if, see if, is it true, is it correct,
    right, correct, is that right, am i right, true or false`,
  naming: `number, numbers, no ., id, ids, ref, refs, reference, references, code, codes, name, names, title, titles`,
  breakdown: `breakdown, break down, broken down, break, split, grouped, group, distribution, distributed, spread,
    divided`,
  per: "per, each, every",
  by: "by",
  sorted: "sort, sorted, order, ordered, rank, ranked, ranking",
  ascending: "ascending, increasing, low to high",
  descending: "descending, decreasing, high to low",
  top: "top",
  most: "most, more, most number of",
  fewest: "fewest, least, fewer, less",
  largest: `largest, biggest, highest, greatest, maximum, max, larger, bigger, higher, greater`,
  smallest: `smallest, lowest, minimum, min, bottom, smaller, lower`,
  latest: "latest, newest, most recent, most recently, last, newer, later, more recent, more recently",
  earliest: "earliest, oldest, first, older, earlier, soonest",
  not: `not, never, neither, non, outside, other than, except, excluding, exclude, apart from, aside from, besides,
    yet to, waiting to, waiting for, waiting on, awaiting, leaving out, ignoring, not counting, not including`,
  no: "no, nothing, without, none, lack, lacks, lacking, missing, zero",
  nobody: "nobody, no one, no-one, noone",
  or: "or, nor, and/or",
  and: "and, &, but, plus, as well as, /",
  all: "all",
  only: "only",
  both: "both, together, jointly",
  other: "other, else, another",
  connected: `connected, connect, connects, connection, connections, related, relate, relates, relating, relation,
    relationship, link, links, linked, linking, path, route, chain, trail, trace, tied, tie, ties, associated,
    attached, to do with, lead, leads, match, matches, matched, matching`,
  how: "how, in what way",
  between: "between, between them",
  summary: `summarise, summarize, summary, sum up, overview, explain, describe, tell me about, tell us about,
    know about, known about, rundown, run-down, profile, background, brief me, briefing, details, information, info,
    everything about, everything on, timeline, recap, lowdown, summarising, summarizing, story, picture, situation, fill me in,
    catch me up, bring me up to speed, up to speed, update on, we have on, we got on, there on`,
  repeats: `directly or not, directly or indirectly, direct or indirect, direct and indirect,
    directly and indirectly, indirectly, transitively, recursively, at any depth, in turn`,
  have: "have, has, had, having, 've, got, with, hold, holds",
  be: "is, are, was, were, be, been, being, am, 're",
  do: "do, does, did",
  that: "that",
  possessive: "'s, '",
  of: "of",
  preposition: `for, to, in, on, at, from, under, against, via, across, among, amongst, within, into, through, as,
    out of`,
  /** These words may join two nouns, as in "the file behind it". With nothing to join, they make a question unreadable. */
  lightVerb: `back, out, up, down, behind, sit, sits, involve, involves, involved, involving, come, comes, came, coming,
    go, goes, went, going, gone, fall, falls, fell, falling, belong, belongs, belonging, receive, received, gave,
    given, put, deal with, live, lives`,
  pause: ": , -",
} as const;

export type Cue = keyof typeof WORDS;

/** The cues to which an ontology may add wordings. */
export const EXTENSIBLE_CUES = [
  "count",
  "sum",
  "average",
  "quantity",
  "largest",
  "smallest",
  "latest",
  "earliest",
  "connected",
  "lightVerb",
] as const satisfies Cue[];

/** The cues that each wording may be. */
export const CUES: ReadonlyMap<string, Cue[]> = (() => {
  const cues = new Map<string, Cue[]>([[",", ["pause"]]]);
  for (const [name, list] of Object.entries(WORDS))
    for (const words of list.split(",").map((each) => each.trim()))
      cues.set(words, [...(cues.get(words) ?? []), name as Cue]);
  return cues;
})();

export const SUPERLATIVES = ["top", "most", "fewest", "largest", "smallest", "latest", "earliest"] as const;

/** These cues only join other words, so a plan that leaves them unused has lost no condition. */
export const JOINING: ReadonlySet<Cue> = new Set([
  "have",
  "be",
  "do",
  "that",
  "possessive",
  "of",
  "preposition",
  "pause",
  "and",
  "lightVerb",
  "whose",
]);

export const DETERMINERS = wordSet("this these those any some", ARTICLES, POSSESSIVES);

/** Phrases that change no answer, so the parser ignores them. "Only", "same" and "else" would, so they are not here. */
export const IDLE: ReadonlySet<string> = new Set(
  `please, pls, kindly, thanks, hi, hey, ok, so, also, just, quick, quickly, short, brief, briefly, exactly,
    actually, again, me, us, i, we, you, it, they, them, he, she, ones, one, there, here, can, could, would, will,
    'd, 'll, 'm, need, want, like, tell, see, check, let me, know, remind, currently, current, now, right now,
    at the moment, at present, presently, still, yet, already, ever, so far, to date, on record, on file,
    in the system, in the records, in our records,
    in the data, recorded, listed, exist, exists, there is, based, located, registered, situated,
    marked, flagged, showing, sitting, stand, stands, remain, remains, called, named, numbered, different, distinct,
    unique, whole, entire, full, complete list, fully, in full, directly, direct, either, made, make, use to,
    used to, then, underlying, corresponding, relevant, respective, whatever, if any, anyway, really, at all,
    at least one, one or more, to hand, thank you, i am after, i after, looking for, interested in, wondering,
    these days, nowadays, at the minute, asap, urgently, for me, cheers, write, paragraph, exact, range,
    checking, we have on file, we have on record, even, in the database`
    .split(",")
    .map((each) => each.trim()),
);

const ABOUT = "about|regarding|concerning|on the (?:subject|topic) of|talk(?:s|ing)? about|refer(?:s|ring)? to";
const HOLDING = "mention(?:s|ed|ing)?|contain(?:s|ing)?|discuss(?:es|ing)?";

/** Matches "about" or "mentioning". The words that follow are searched for in each entity's own text. */
export const MENTIONING = new RegExp(`^(?:${ABOUT}|${HOLDING})(?: the (?:word|phrase))?(?= )`);

/** The words that may come before a request for a summary. "Who wrote the summary?" has others, so it requests none. */
export const REQUEST_WORDS = wordSet(`
  please can could would will you i we i'd need want like give get show write make me us a an the to just now and so ok
  quick quickly brief briefly short what what's is do does`);
