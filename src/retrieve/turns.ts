import { nameOf } from "../text/names.ts";
import type { Inquiry } from "./inquiry.ts";
import { COSINE_WEIGHT } from "./meaning.ts";
import type { Ranked } from "./rank.ts";

/** What a turn takes of the match of those around it, by their distance. A reply seldom repeats the words of its question. */
const FROM_NEIGHBOURS: [offset: number, share: number][] = [
  [-1, 0.5],
  [1, 0.25],
  [-2, 0.25],
  [2, 0.125],
];

/** A turn counts this much if the question names a speaker, and it is another's. */
const OF_ANOTHER_SPEAKER = 0.5;
const SEEDS = 40;

/**
 * Fills the places that turns of conversations have won with the turns that are best in their context. Other passages keep
 * their places, so the two kinds of score are never compared. A turn's headings are its day and its speaker.
 */
export async function withTurnsInContext(inquiry: Inquiry, ranked: readonly Ranked[]): Promise<Ranked[]> {
  const { reader, keywords, meaning, passages, question } = inquiry;
  const { catalog, view } = reader;
  const shelves = new Set(view.shelves.filter(({ kind }) => kind === "conversation").map(({ id }) => id));
  const isTurn = (unit: number) => view.includes(unit) && shelves.has(catalog.shelfOf(unit));
  if (shelves.size === 0 || !ranked.some(({ unit }) => isTurn(unit))) return [...ranked];

  const around = (unit: number) =>
    FROM_NEIGHBOURS.map(([offset, share]) => ({ unit: unit + offset, share })).filter(
      (other) => isTurn(other.unit) && catalog.documentOf(other.unit) === catalog.documentOf(unit),
    );
  const withNeighbours = (units: number[]) => [
    ...new Set(units.flatMap((unit) => [unit, ...around(unit).map((other) => other.unit)])),
  ];

  const nearest = meaning?.nearest.slice(0, SEEDS).map(({ unit }) => unit) ?? [];
  const seeds = [...ranked.map(({ unit }) => unit), ...keywords.best(SEEDS), ...nearest].filter(isTurn);
  const turns = withNeighbours(seeds);
  await meaning?.load(withNeighbours(turns));

  const speakers = new Map((await reader.units(turns)).map(({ id, headings }) => [id, nameOf(headings.at(-1) ?? "")]));
  const asked = new Set(
    question.words
      .filter((word) => !inquiry.analyzer.isStopWord(word))
      .map(({ folded }) => folded.replace(/['’]s$/, "")),
  );
  const named = new Set([...speakers.values()].filter((speaker) => asked.has(speaker.split(" ")[0]!)));

  // A word counts once, where it is strongest. Nearness in meaning is a share of each neighbour's.
  const scoreOf = (unit: number) => {
    const context = [{ unit, share: 1 }, ...around(unit)];
    const words = question.terms.reduce(
      (sum, _, place) =>
        sum + Math.max(...context.map((each) => each.share * keywords.match(each.unit).weights[place]!)),
      0,
    );
    const sense = context.reduce(
      (sum, each) => sum + each.share * Math.max(0, 2 + (meaning?.standard(each.unit) ?? -2)),
      0,
    );
    return (
      (words + COSINE_WEIGHT * sense) * (named.size === 0 || named.has(speakers.get(unit)!) ? 1 : OF_ANOTHER_SPEAKER)
    );
  };
  const best = turns
    .map((unit) => ({ unit, score: scoreOf(unit) }))
    .sort((left, right) => right.score - left.score || catalog.compare(left.unit, right.unit));

  const own = new Map(ranked.map((each) => [each.unit, each]));
  const filled = ranked.map((place) => {
    if (!isTurn(place.unit)) return place;
    const { unit } = best.shift()!;
    return { ...place, unit, features: place.features && (own.get(unit)?.features ?? place.features) };
  });
  await passages.load(filled.filter(({ features }) => features).map(({ unit }) => unit));
  return filled;
}
