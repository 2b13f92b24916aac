import { TopK } from "../../../core/algorithms/top.ts";
import type { Point, SparseVector } from "../algorithms/nearest-neighbours.ts";
import { loop, type Steps, stretch } from "../algorithms/steps.ts";
import { boilerplateRemover } from "./boilerplate.ts";
import { proseOf, wordingOf } from "./prose.ts";
import type { SampledPassage } from "./sample.ts";
import type { TopicWords } from "./topic-words.ts";
import { Vocabulary } from "./vocabulary.ts";

/** A word of the title counts as this many uses in the text. */
const TITLE_USES = 3;
const FEATURES_A_PASSAGE = 24;

/** With fewer documents than this, such as a single book, each passage is taken as a document. */
const MIN_DOCUMENTS = 4;

/** A document of up to this many passages counts for more as it grows. A longer one counts for less. */
const FULL_LENGTH = 16;

/** A passage counts in full with this many characters of prose. */
const FULL_PROSE = 250;

/** What a document of one passage counts for with no prose. In a longer one, such a passage counts for less still. */
const WITHOUT_PROSE = 0.3;

/** What the prose of a list's item counts for, beside a whole sentence. */
const ITEM_SHARE = 0.4;

/** A document counts for twice as much with this many links to it, and for no more with more. */
const FULL_IN_LINKS = 4;

/** A passage with more links than this counts for less. */
const MAX_OUT_LINKS = 4;
const PASSAGES_A_STEP = 64;

export interface Passage extends SampledPassage, Point {
  /** The unit's text, with its boilerplate blanked. */
  text: string;
}

export interface Weighed {
  passages: Passage[];
  /** The term of each feature, by its number. A feature that is a link has none. */
  terms: (string | undefined)[];
}

/** Gives each passage a TF-IDF vector of its words and links, and a weight that is low in a hub. */
export function* weigh(sample: readonly SampledPassage[], words: TopicWords): Steps<Weighed> {
  const isFew = new Set(sample.map(({ document }) => document)).size < MIN_DOCUMENTS;
  const withoutBoilerplate = boilerplateRemover(sample);
  const inLinks = countInLinks(sample);
  const vocabulary = new Vocabulary();
  const passages: Passage[] = [];

  const count = (place: number): void => {
    const sampled = sample[place]!;
    const { unit, document, targets } = sampled;
    const [text, family] = [withoutBoilerplate(unit.text), isFew ? place : document];
    const heading = withoutBoilerplate(`# ${unit.headings.at(-1) ?? ""}`);
    const [name = "", ...parents] = unit.title.split("/").reverse();

    for (const { term, isNounLike } of words.of(wordingOf(text))) vocabulary.add(term, 1, isNounLike);
    for (const { term } of words.of(wordingOf([heading, ...parents].join("\n")))) vocabulary.add(term, 1, true);
    for (const { term } of words.of(name)) vocabulary.add(term, TITLE_USES, true);

    // A document that is linked to has that link as a feature, which makes it like the passages that hold it.
    for (const target of targets) vocabulary.addLink(target, 1);
    if (inLinks.has(document)) vocabulary.addLink(document, TITLE_USES);

    const weight = weightOf(sampled, text, inLinks.get(document) ?? 0);
    passages.push({ ...sampled, text, family, weight, vector: vocabulary.endPassage(family) });
  };
  yield* stretch(0, 0.9, loop(sample.length, PASSAGES_A_STEP, count));

  const importance = vocabulary.importance();
  const scale = (place: number): void => {
    passages[place]!.vector = vectorOf(passages[place]!.vector, importance);
  };
  yield* stretch(0.9, 1, loop(sample.length, PASSAGES_A_STEP, scale));
  return { passages, terms: vocabulary.terms() };
}

/** For each document, the number of passages that link to it. A passage with many links gives each a share. */
function countInLinks(sample: readonly SampledPassage[]): Map<number | string, number> {
  const counts = new Map<number | string, number>();
  for (const { document, targets } of sample)
    for (const target of targets)
      if (target !== document) counts.set(target, (counts.get(target) ?? 0) + 1 / Math.sqrt(targets.length));
  return counts;
}

function vectorOf({ features, values }: SparseVector, importance: readonly number[]): SparseVector {
  const best = new TopK(FEATURES_A_PASSAGE, (left, right) => left - right);
  for (const [place, feature] of features.entries())
    if (importance[feature]! > 0) best.offer(feature, (1 + Math.log(values[place]!)) * importance[feature]!);

  const length = Math.hypot(...best.scores);
  return { features: best.ids, values: best.scores.map((score) => score / length) };
}

/**
 * Damps hubs by their shape. An index or a list of names has many links and little prose, and a changelog is also very long. A document's
 * weight is shared among its passages in the sample.
 */
function weightOf({ documentLength, siblings, targets }: SampledPassage, text: string, inLinks: number): number {
  const prose = proseOf(text).reduce(
    (sum, { start, end, isWhole }) => sum + (end - start) * (isWhole ? 1 : ITEM_SHARE),
    0,
  );
  const floor = WITHOUT_PROSE / documentLength;
  const ofShape = floor + (1 - floor) * Math.min(1, prose / FULL_PROSE);
  const ofLength = Math.sqrt(Math.min(documentLength, FULL_LENGTH ** 2 / documentLength));
  const ofInLinks = (1 + Math.min(1, inLinks / FULL_IN_LINKS)) / 2;
  const ofOutLinks = Math.min(1, MAX_OUT_LINKS / targets.length);
  return ofShape * ofInLinks * ofOutLinks * Math.min(1, ofLength / siblings);
}
