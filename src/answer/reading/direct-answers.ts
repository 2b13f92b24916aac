import { evaluate } from "../../algorithms/network.ts";
import type { Span } from "../../domain/document.ts";
import type { Reader, Reading } from "../../domain/models.ts";
import { turnedQuestion } from "../../retrieve/judge.ts";
import { shareOf } from "../../retrieve/passages.ts";
import type { Question } from "../../retrieve/question.ts";
import { singleSpaced } from "../../text/markup.ts";
import { nameOf } from "../../text/names.ts";
import { formOf, kindMatch } from "./question-form.ts";
import type { Support } from "./support.ts";
import { ANSWER_WEIGHTS } from "./weights/weights.ts";

const READINGS_A_RUN = 4;

/** A span of a supporting unit that may be the answer. */
export interface Candidate extends Span {
  support: Support;
  text: string;
  features: Record<string, number>;
  /** Above 0, it is likely enough to be given. */
  logit: number;
}

interface Found extends Reading {
  support: Support;
  text: string;
  name: string;
  isTurned: boolean;
}

/** Reads each supporting unit with the question, and again with the question turned by the hop to it. Best first. */
export async function findCandidates(
  question: Question,
  support: readonly Support[],
  reader: Reader,
  signal?: AbortSignal,
): Promise<Candidate[]> {
  const runs = support.flatMap((each) => [
    { support: each, question: question.text, isTurned: false },
    ...(each.hop ? [{ support: each, question: turnedQuestion(question, each.hop), isTurned: true }] : []),
  ]);

  const lead = ({ passage }: Support) => (passage.unit.title ? `${passage.unit.title}: ` : "");
  const readings = await reader.read(
    runs.map((run) => ({ question: run.question, passage: lead(run.support) + run.support.passage.readable })),
    { signal },
  );

  const found = runs.flatMap(({ support: each, isTurned }, index): Found[] => {
    const [offset, { text }] = [lead(each).length, each.passage.unit];
    const within = (readings[index] ?? []).filter(
      (reading) => reading.start >= offset && reading.end <= offset + text.length,
    );

    return within.slice(0, READINGS_A_RUN).map((reading) => {
      const span = balanced(text, { start: reading.start - offset, end: reading.end - offset });
      const answer = singleSpaced(each.passage.readable.slice(span.start, span.end));
      return { ...reading, ...span, support: each, text: answer, name: nameOf(answer), isTurned };
    });
  });

  const distinct = found
    .filter((each) => each.name !== "")
    .sort((left, right) => right.logit - left.logit)
    .filter(
      (each, index, all) =>
        all.findIndex((other) => other.support === each.support && other.name === each.name) === index,
    );

  const candidates = distinct.map((each) => {
    const features = describe(each, found, question, support);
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
  const overlaps = (one: string, other: string) =>
    ` ${one} `.includes(` ${other} `) || ` ${other} `.includes(` ${one} `);

  const same = all.filter((other) => other.support === found.support && other.name === found.name);
  const rivals = all.filter((other) => !overlaps(other.name, found.name));
  const probabilityIn = (isTurned: boolean) => same.find((other) => other.isTurned === isTurned)?.probability ?? 0;

  const asked = new Set(question.words.map((word) => word.folded));
  const words = found.name.split(" ");
  const inQuestion = words.filter((word) => asked.has(word)).length / words.length;
  const sentence = passage.sentences.find((each) => each.end > found.start);
  const isJoint = support.length > 1;

  return {
    probability: Math.max(probabilityIn(false), probabilityIn(true)),
    plainProbability: probabilityIn(false),
    turnedProbability: hop ? probabilityIn(true) : probabilityIn(false),
    readerLogit: found.logit,
    lead: Math.min(15, found.logit - Math.max(-10, ...rivals.map((other) => other.logit))),
    echoes: flag(all.some((other) => other.support !== found.support && overlaps(other.name, found.name))),
    chance,
    secondChance: isJoint ? support.map((each) => each.chance).sort((left, right) => right - left)[1]! : 0,
    isDeep: flag(support.length > 2),
    alone: features.alone ?? 0,
    chainIsJoint: features.leaderIsJoint ?? 0,
    isLedTo: flag(hop),
    leadsOn: flag(support.some((each) => each.hop?.from === passage)),
    isBridge: flag(support.some((each) => each.hop?.bridge && overlaps(nameOf(each.hop.bridge.name), found.name))),
    isSubject: flag(support.some((each) => each.passage.unit.about.includes(found.name))),
    inQuestion: form.isChoice ? 0 : inQuestion,
    isOption: form.isChoice ? inQuestion : 0,
    isChoice: flag(form.isChoice),
    kindMatch: kindMatch(form, found.text),
    wantsManner: flag(form.wants === "manner"),
    wantsYesOrNo: flag(form.wants === "yes-or-no"),
    length: Math.log(words.length),
    questionLength: Math.log(1 + question.terms.length),
    sentenceHeld: shareOf(question, new Set([...(sentence?.terms ?? []), ...passage.inTitle])),
  };
}

/** A reader may stop inside a bracket or a quotation. Takes in the mark that closes or opens it, if that is next. */
function balanced(text: string, span: Span): Span {
  let { start, end } = span;
  for (const [open, close] of ["()", "[]", "“”"] as const) {
    const surplus = text.slice(start, end).split(open!).length - text.slice(start, end).split(close!).length;
    if (surplus > 0 && text[end] === close) end++;
    if (surplus < 0 && text[start - 1] === open) start--;
  }
  return { start, end };
}
