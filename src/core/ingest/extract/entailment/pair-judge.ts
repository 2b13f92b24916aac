// Decides which relation a pair has. Each step asks the checker only what the steps before have left open.

import type { Ontology, RelationType } from "../../../model/ontology/ontology.ts";
import { rootOf } from "../../../text/english/inflections.ts";
import { isFunctionWord } from "../../../text/english/prose-words.ts";
import { periodOfPair } from "../phrases/times.ts";
import { claimsOf, endedClaimOf, fillClaim } from "./claims.ts";
import { markClearTypes } from "./clear-types.ts";
import type { Judgments } from "./judgments.ts";
import { followsPlaceWord } from "./name-shapes.ts";
import type { Pair } from "./pair.ts";
import { endOf, type Reading, type TypedEnd } from "./reading.ts";

/** A reading with a lower score is dropped. */
const MIN_SCORE = 2.5;

/** If a relation's first wording scores less than this, no other is tried. */
const MIN_PROMISING_SCORE = -3;

/** A name of several words is a person's above the first of these scores, and no name is below the second. */
const PERSON = { surely: 3, possibly: 0 };

const SHARED_WORD_BONUS = 1.5;

const MIN_ENDED_SCORE = 4.5;

export class PairJudge {
  readonly #ontology: Ontology;
  readonly #claims: Map<RelationType, string[]>;

  constructor(ontology: Ontology, relations: readonly RelationType[]) {
    this.#ontology = ontology;
    this.#claims = new Map(relations.map((relation) => [relation, claimsOf(relation)]));
  }

  /** The readings that a pair's premise entails, at most one for each choice of types. It gives none while scores are missing. */
  judge(pair: Pair, judgments: Judgments): Reading[] {
    const unnarrowed = pair.ends.map((mention) => ({
      mention,
      types: mention.thing.types,
      isClear: mention.thing.isTyped,
    }));
    if (this.#readingsOf(unnarrowed).length === 0) return [];

    const ends = unnarrowed.map((end) => this.#tellPeopleApart(end, pair, judgments));
    if (!ends.every((end) => end !== undefined)) return [];

    const scored = this.#readingsOf(ends).map((reading) => this.#score(reading, pair, judgments));
    if (!scored.every((reading) => reading !== undefined)) return [];

    const entailed = scored.filter(({ score }) => score >= MIN_SCORE).sort((one, other) => other.rank - one.rank);
    const typings = entailed.map((reading) => String(pair.ends.map((end) => endOf(reading, end).types)));
    const best = entailed.filter((_, index) => typings.indexOf(typings[index]!) === index);
    return markClearTypes(best, pair, judgments);
  }

  #readingsOf([first, second]: readonly TypedEnd[]): Reading[] {
    const narrow = (end: TypedEnd, allowed: readonly string[]) => ({
      ...end,
      types: end.types.filter((type) => allowed.includes(type)),
    });

    return [...this.#claims.keys()].flatMap((relation) =>
      [
        [first!, second!],
        [second!, first!],
      ]
        .map(([from, to]) => ({ source: narrow(from!, relation.from), target: narrow(to!, relation.to) }))
        .filter(({ source, target }) => source.types.length > 0 && target.types.length > 0)
        .map((ends) => ({ relation, ...ends, score: 0, rank: 0, hasEnded: false })),
    );
  }

  /** A question or two about a name spare the checker every relation that the answer rules out. */
  #tellPeopleApart(end: TypedEnd, { premise, statement }: Pair, judgments: Judgments): TypedEnd | undefined {
    const personal = end.types.filter((type) => this.#ontology.entities.get(type)!.personLike);
    const others = end.types.filter((type) => !personal.includes(type));
    if (personal.length === 0 || end.mention.thing.isTyped) return end;

    const { name } = end.mention.thing;
    const [score] = judgments.scoresOf(`This is about ${name}.`, ["This is about a person."]) ?? [];
    if (score === undefined) return undefined;
    if (score < PERSON.possibly) return { ...end, types: others };
    if (name.includes(" "))
      return score >= PERSON.surely && !followsPlaceWord(statement.pieces, end.mention)
        ? { ...end, types: personal, isClear: personal.length === 1 }
        : end;

    // Most single words that the model does not know could be surnames, so the sentence must decide.
    const [inContext] = judgments.scoresOf(premise, [`${name} is a person.`]) ?? [];
    if (inContext === undefined) return undefined;
    return inContext < PERSON.possibly ? { ...end, types: others } : end;
  }

  #score(reading: Reading, { premise, statement, ends }: Pair, judgments: Judgments): Reading | undefined {
    const { relation, source, target } = reading;
    const scoresOf = (claims: readonly string[]) =>
      judgments.scoresOf(
        premise,
        claims.map((claim) => fillClaim(claim, source.mention.written, target.mention.written)),
      );

    const claims = this.#claims.get(relation)!;
    const [first] = scoresOf(claims.slice(0, 1)) ?? [];
    if (first === undefined) return undefined;

    // "Dana left Acme" denies the relation as it is worded, and entails only that it has ended.
    const mayHaveEnded = periodOfPair(relation, statement, ...ends)?.hasEnded;
    if (first < MIN_PROMISING_SCORE && !mayHaveEnded) return { ...reading, score: first, rank: first };

    const scores = scoresOf(claims);
    const [ended] = (relation.lasting && !statement.fields ? scoresOf([endedClaimOf(claims[0]!)]) : [-Infinity]) ?? [];
    if (!scores || ended === undefined) return undefined;

    const hasEnded = ended >= MIN_ENDED_SCORE;
    const mean = hasEnded ? ended : scores.reduce((sum, each) => sum + each) / scores.length;
    const rank = mean + (sharesWord(premise, claims) ? SHARED_WORD_BONUS : 0);
    return { ...reading, score: hasEnded ? ended : Math.max(...scores), rank, hasEnded };
  }
}

function sharesWord(premise: string, claims: readonly string[]): boolean {
  const rootsOf = (text: string) =>
    (text.match(/(?<![{\p{L}])\p{Ll}+/gu) ?? []).filter((word) => !isFunctionWord(word)).map(rootOf);
  const roots = new Set(rootsOf(premise));
  return claims.flatMap(rootsOf).some((root) => roots.has(root));
}
