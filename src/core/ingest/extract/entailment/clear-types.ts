/**
 * Decides which reading of a pair may give a new name its type.
 *
 * "Routemark is licensed from Tessaly" entails both that a vendor supplies a system and that one system depends on
 * another. So the checker is also asked what Tessaly is. A reading that does not clearly win keeps its ends unclear, and
 * holds only if the store knows those names by those types.
 */
import { spokenName } from "../../../model/ontology/ontology.ts";
import type { Judgments } from "./judgments.ts";
import type { Pair } from "./pair.ts";
import { endOf, isStrong, type Reading, type TypedEnd } from "./reading.ts";

/** The least score and rank with which a reading makes a new entity. */
const MIN_FOR_NEW = { score: 5.25, rank: 3.5 };

/** The lead in rank over a doubtful rival, and over one that would be a fact too. */
const MIN_LEAD = { overDoubtful: 1.5, overSure: 3.5 };

/** How much the score of "X is a vendor" counts in the rank, and the score with which the smaller lead is enough. */
const TYPE_WEIGHT = 0.4;
const SURE_TYPE_SCORE = 2;

/** Sets `isClear` on the ends of each reading. It gives no reading while scores are missing. */
export function markClearTypes(readings: readonly Reading[], { premise, ends }: Pair, judgments: Judgments): Reading[] {
  const disputed = ends.filter((end) => new Set(readings.map((each) => String(endOf(each, end).types))).size > 1);
  const typeScores = readings.map((reading) =>
    judgments.scoresOf(
      premise,
      disputed.map((end) => `${end.written} is ${withArticle(endOf(reading, end).types[0]!)}.`),
    ),
  );
  if (typeScores.includes(undefined)) return [];

  const ranks = readings.map(({ rank }, index) =>
    typeScores[index]!.reduce((sum, each) => sum + TYPE_WEIGHT * each, rank),
  );
  return readings.map((reading, index) => {
    const mark = (end: TypedEnd): TypedEnd => {
      const isSureOfType = (typeScores[index]![disputed.indexOf(end.mention)] ?? 0) >= SURE_TYPE_SCORE;
      const beats = (rival: Reading, other: number) =>
        String(endOf(rival, end.mention).types) === String(end.types) ||
        ranks[index]! - ranks[other]! >= MIN_LEAD[!isStrong(rival) || isSureOfType ? "overDoubtful" : "overSure"];
      const isFirm = reading.score >= MIN_FOR_NEW.score && reading.rank >= MIN_FOR_NEW.rank;
      return { ...end, isClear: end.isClear || (isFirm && readings.every(beats)) };
    };
    return { ...reading, source: mark(reading.source), target: mark(reading.target) };
  });
}

function withArticle(type: string): string {
  const noun = spokenName(type);
  return `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;
}
