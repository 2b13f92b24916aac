import { evaluate } from "../../algorithms/network.ts";
import type { Span } from "../../domain/document.ts";
import type { Reader } from "../../domain/models.ts";
import { type Passage, shareOf } from "../../retrieve/passages.ts";
import type { Question } from "../../retrieve/question.ts";
import { turnedQuestion } from "../../retrieve/rerank.ts";
import { answerF1 } from "../../text/answers.ts";
import { nameOf } from "../../text/names.ts";
import { isCapitalised } from "../../text/words.ts";
import { describeFit, focusOf } from "./focus.ts";
import { type Description, descriptionAround } from "./phrases.ts";
import { formOf, isOfAnotherKind, kindMatch } from "./question-form.ts";
import { overlaps, type Read, readIn, readTogether } from "./read-in.ts";
import type { Support } from "./support.ts";
import { ANSWER_WEIGHTS } from "./weights/weights.ts";

const READINGS_A_RUN = 4;
const LEAST_PROBABILITY = 0.002;

/** After a step as sure as this, the question as it was asked has nothing to add. */
const SURE_STEP = 0.3;

/** A span of a supporting unit that may be the answer. */
export interface Candidate extends Span {
  support: Support;
  text: string;
  features: Record<string, number>;
  /** The log odds that it is right. */
  logit: number;
}

interface Found extends Read {
  support: Support;
  isTurned: boolean;
  /** How surely the hop to it leads to what the question describes, from 0 to 1. Absent where it describes nothing. */
  step?: number;
}

/** What the question calls the far end of a hop from this unit: "the director of X". */
function describedFrom(question: Question, { unit }: Passage): Description | undefined {
  const anchors = question.anchors
    .filter((anchor) => unit.about.includes(anchor.name))
    .sort((left, right) => right.name.length - left.name.length);
  return anchors.map((anchor) => descriptionAround(question.text, anchor)).find(Boolean);
}

/**
 * Reads hop by hop. Where the question describes what a hop leads to, the first unit is asked who that is, and the
 * second is asked the question with that name in it. Otherwise each unit is asked the question itself. Best first.
 */
export async function findCandidates(
  question: Question,
  support: readonly Support[],
  reader: Reader,
  signal?: AbortSignal,
): Promise<Candidate[]> {
  const form = formOf(question.text);
  const found: Found[] = [];
  const steps = new Map<Passage, Read[]>();

  for (const each of support) {
    const { passage } = each;
    // A later unit of the document that a hop leads to is led to as well.
    const hop = support.find((other) => other.hop && other.passage.unit.document.id === passage.unit.document.id)?.hop;
    const described = hop && describedFrom(question, hop.from);
    if (described && !steps.has(hop.from))
      steps.set(hop.from, (await readIn([{ question: described.question, passage: hop.from }], reader, signal))[0]!);

    const names = [...passage.unit.about, nameOf(hop?.bridge?.name ?? "")];
    const leading = described && steps.get(hop.from)!.filter((read) => names.some((name) => overlaps(name, read.name)));
    const step =
      leading &&
      Math.min(
        1,
        leading.reduce((sum, read) => sum + read.probability, 0),
      );
    const name = passage.unit.title.replace(/ \(.*/, "");
    const turned = described
      ? described.onward(leading!.length > 0 && name ? name : (hop.bridge?.name ?? name))
      : hop && turnedQuestion(question, hop);

    const asked = step && step > SURE_STEP ? [turned!] : [...new Set([question.text, turned ?? question.text])];
    const readings = await readIn(
      asked.map((text) => ({ question: text, passage })),
      reader,
      signal,
    );
    found.push(
      ...readings.flatMap((reads, run) =>
        reads
          .filter(
            ({ text, probability }, place) =>
              !isOfAnotherKind(form, text) && (place === 0 || probability > LEAST_PROBABILITY),
          )
          .slice(0, READINGS_A_RUN)
          .map((read) => ({ ...read, support: each, isTurned: asked[run] !== question.text, step })),
      ),
    );
  }

  const distinct = found
    .toSorted((left, right) => right.logit - left.logit)
    .filter(
      (each, index, all) =>
        all.findIndex((other) => other.support === each.support && other.name === each.name) === index,
    );

  const isOpen = support.length > 1 && !found.some(({ step = 0 }) => step > SURE_STEP);
  const together = isOpen
    ? await readTogether(
        question.text,
        support.slice(0, 3).map(({ passage }) => passage),
        reader,
        signal,
      )
    : undefined;
  const massOf = (holds: (name: string) => boolean) =>
    together?.reduce((sum, { name, probability }) => sum + (holds(name) ? probability : 0), 0) ?? 0;

  const candidates = distinct.map((each) => {
    const features = {
      ...describe(each, found, question, support),
      isReadTogether: together ? 1 : 0,
      together: massOf((name) => name === each.name),
      togetherNear: massOf((name) => overlaps(name, each.name)),
      togetherElse: massOf((name) => !overlaps(name, each.name)),
    };
    return {
      start: each.start,
      end: each.end,
      support: each.support,
      text: each.text,
      features,
      logit: evaluate(ANSWER_WEIGHTS.directAnswer, features),
    };
  });
  return candidates.sort((left, right) => right.logit - left.logit);
}

function describe(
  found: Found,
  all: readonly Found[],
  question: Question,
  support: readonly Support[],
): Record<string, number> {
  const form = formOf(question.text);
  const { passage, chance, hop, features } = found.support;
  const flag = (holds: unknown) => (holds ? 1 : 0);

  const same = all.filter((other) => other.support === found.support && other.name === found.name);
  const rivals = all.filter((other) => !overlaps(other.name, found.name));
  const probabilityIn = (isTurned: boolean) => same.find((other) => other.isTurned === isTurned)?.probability ?? 0;

  const asked = new Set(question.words.map((word) => word.folded));
  const words = found.name.split(" ");
  const inQuestion = words.filter((word) => asked.has(word)).length / words.length;
  const sentence = passage.sentences.find((each) => each.end > found.start);
  const isJoint = support.length > 1;

  return {
    mass: Math.min(
      1,
      all
        .filter(
          (other) =>
            other.support === found.support && other.isTurned === found.isTurned && overlaps(other.name, found.name),
        )
        .reduce((sum, other) => sum + other.probability, 0),
    ),
    probability: Math.max(probabilityIn(false), probabilityIn(true)),
    plainProbability: probabilityIn(found.isTurned && (found.step ?? 0) > SURE_STEP),
    turnedProbability: hop ? probabilityIn(true) : probabilityIn(false),
    readerLogit: Math.max(-12, found.logit),
    lead: Math.min(15, found.logit - Math.max(-10, ...rivals.map((other) => other.logit))),
    echoes: flag(all.some((other) => other.support !== found.support && overlaps(other.name, found.name))),
    chance,
    secondChance: isJoint ? support.map((each) => each.chance).sort((left, right) => right - left)[1]! : 0,
    isDeep: flag(support.length > 2),
    alone: features.alone ?? 0,
    chainIsJoint: features.leaderIsJoint ?? 0,
    ...describeFit(
      focusOf(question),
      found,
      passage,
      support.map((each) => each.passage).filter(({ unit }) => unit.about.some((name) => overlaps(name, found.name))),
    ),
    supportHeld: shareOf(question, new Set(support.flatMap((each) => each.passage.held))),
    unitHeld: shareOf(question, passage.held),
    isOfNamedUnit: flag(isJoint && question.anchors.some((anchor) => passage.unit.about.includes(anchor.name))),
    isOwnSubject: flag(passage.unit.about.some((name) => overlaps(name, found.name))),
    isWholeName: flag(isWholeName(passage, found)),
    spread: Math.min(
      1,
      all
        .filter(
          (other) =>
            other.support === found.support &&
            other.name !== found.name &&
            overlaps(other.name, found.name) &&
            answerF1(other.text, [found.text]) <= 0.5,
        )
        .reduce((sum, other) => sum + other.probability, 0),
    ),
    rivalProbability: Math.max(0, ...rivals.map((other) => other.probability)),
    isLedTo: flag(hop),
    step: found.step ?? 0,
    steppedProbability: (found.step ?? 0) * probabilityIn(true),
    isMisstep: flag(found.step !== undefined && found.step < SURE_STEP),
    isBeforeStep: flag(describedFrom(question, passage)),
    isOffStep: flag(found.step === undefined && all.some((other) => (other.step ?? 0) > SURE_STEP)),

    leadsOn: flag(support.some((each) => each.hop?.from === passage)),
    isBridge: flag(support.some((each) => each.hop?.bridge && overlaps(nameOf(each.hop.bridge.name), found.name))),
    isSubject: flag(support.some((each) => each.passage.unit.about.includes(found.name))),
    inQuestion: form.isChoice ? 0 : inQuestion,
    isOption: form.isChoice ? inQuestion : 0,
    isChoice: flag(form.isChoice),
    kindMatch: kindMatch(form, found.text),
    wantsFigure: flag(form.wants === "date" || form.wants === "number"),
    wantsManner: flag(form.wants === "manner"),
    wantsYesOrNo: flag(form.wants === "yes-or-no"),
    length: Math.log(words.length),
    questionLength: Math.log(1 + question.terms.length),
    sentenceHeld: shareOf(question, new Set([...(sentence?.terms ?? []), ...passage.inTitle])),
  };
}

/** It is capitalised words or a number, and no capitalised word runs on from either end. */
function isWholeName({ words, readable }: Passage, { start, end, text }: Read): boolean {
  const runsOn = words.some(
    (word) =>
      isCapitalised(word) &&
      ((word.end === start - 1 && readable[word.end] === " ") || (word.start === end + 1 && readable[end] === " ")),
  );
  return /^[\p{Lu}\d]/u.test(text) && /(?:^|\s)[\p{Lu}\d]\S*$/u.test(text) && !runsOn;
}
