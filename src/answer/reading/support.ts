import { evaluate } from "../../algorithms/network.ts";
import { sigmoid } from "../../algorithms/softmax.ts";
import { type Passage, shareOf } from "../../retrieve/passages.ts";
import type { Question } from "../../retrieve/question.ts";
import { type Hop, hopsOf, rankFeatures } from "../../retrieve/rerank.ts";
import type { Hit, Retrieval } from "../../retrieve/retrieve.ts";
import { ANSWER_WEIGHTS } from "./weights/weights.ts";

const CONSIDERED = 6;
const MOST_UNITS = 4;

/** How likely a second, third and fourth unit must be to be needed, to be quoted. */
const LEAST_CHANCE = [0, 0.2, 0.35, 0.45];

/** As a share of the first unit's chance. Quoted in vain, a unit with nothing of the question in it reads as nonsense. */
const LEAST_IF_IT_ADDS_NOTHING = 0.5;

/** A unit, and the chance that the answer needs it. */
export interface Weighed {
  passage: Passage;
  features: Record<string, number>;
  chance: number;
}

export interface Support extends Weighed {
  /** The step that leads here from an earlier unit of the support. */
  hop?: Hop;
}

/** Likeliest first. */
export function weighUnits(question: Question, hits: readonly Hit[], isJudged: boolean): Weighed[] {
  const considered = hits.filter((hit) => hit.features).slice(0, CONSIDERED);

  const weighed = considered.map((hit, place) => {
    // A name that leads on is not enough: a further unit is needed where it has something of the question to add.
    const added = hit.passage.held.filter((term) => place === 0 || !considered[0]!.passage.held.includes(term));
    const features = {
      ...(isJudged ? hit.features : rankFeatures(hit, hits)),
      share: hit.score,
      shareGap: Math.max(-10, Math.log(hit.score / hits[0]!.score)),
      adds: shareOf(question, added),
      addsNothing: added.length === 0 ? 1 : 0,
      isFirst: place === 0 ? 1 : 0,
      isSecond: place === 1 ? 1 : 0,
    };
    const network = isJudged ? ANSWER_WEIGHTS.supportJudged : ANSWER_WEIGHTS.supportByWords;
    return { passage: hit.passage, features, chance: sigmoid(evaluate(network, features)) };
  });

  return weighed.sort((left, right) => right.chance - left.chance);
}

/** The units to quote from, in the order of the hops. */
export function chooseSupport(weighed: readonly Weighed[], retrieval: Retrieval): Support[] {
  const leastFor = ({ features }: Weighed, place: number) =>
    Math.max(LEAST_CHANCE[place]!, features.addsNothing ? LEAST_IF_IT_ADDS_NOTHING * weighed[0]!.chance : 0);
  const chosen = weighed.slice(0, MOST_UNITS).filter((unit, place) => unit.chance >= leastFor(unit, place));
  const isChosen = (passage: Passage) => chosen.some((unit) => unit.passage === passage);
  const hops = hopsOf(retrieval).filter((hop) => isChosen(hop.from) && isChosen(hop.to));

  const ordered: Support[] = [];
  const isPlaced = (passage: Passage) => ordered.some((unit) => unit.passage === passage);

  while (ordered.length < chosen.length) {
    const waiting = chosen.filter((unit) => !isPlaced(unit.passage));
    const hop = hops.find((each) => each.bridge && isPlaced(each.from) && !isPlaced(each.to));
    const start = waiting.find((unit) => !hops.some((each) => each.to === unit.passage && !isPlaced(each.from)));
    const first = start ?? waiting[0]!;

    // Units of one document that nothing leads to are read from the top.
    const siblings = waiting.filter((unit) => unit.passage.unit.document.id === first.passage.unit.document.id);
    const [earliest] = siblings.sort((left, right) => left.passage.unit.start - right.passage.unit.start);
    ordered.push(hop ? { ...waiting.find((unit) => unit.passage === hop.to)!, hop } : earliest!);
  }

  return ordered;
}
