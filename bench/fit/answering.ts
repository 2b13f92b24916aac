import type { Network } from "../../src/algorithms/network.ts";
import { evaluate } from "../../src/algorithms/network.ts";
import { quantile } from "../../src/algorithms/statistics.ts";
import { type Deliberation, deliberate, wantsAFewWords } from "../../src/answer/reading/deliberate.ts";
import { ANSWER_WEIGHTS } from "../../src/answer/reading/weights/weights.ts";
import type { Role } from "../../src/models/model-set.ts";
import { rerank } from "../../src/retrieve/rerank.ts";
import { type Retrieval, retrieve } from "../../src/retrieve/retrieve.ts";
import { WEIGHTS } from "../../src/retrieve/weights/weights.ts";
import { holdsAnswer } from "../../src/text/answers.ts";
import {
  fittedNoteSets,
  inSmallCollections,
  type Labelled,
  noteSets,
  publicSet,
  withHalfTheGold,
  withoutTheAnswer,
} from "../lib/data-sets.ts";
import { isRight } from "../lib/metrics.ts";
import { MODELS, modelSet, storeOf } from "../lib/stores.ts";
import { answerable, isGoldUnit, type Lesson, lesson, placesOfGold, saveWeights } from "./lessons.ts";
import { type Example, type Plan, train } from "./train.ts";

/** The thresholds are set so that this share of answerable questions is answered. */
const ANSWERED = { evidenceJudged: 0.83, evidenceByWords: 0.85 };

/** On-topic questions that notes do not answer are few among the examples, and the hardest to refuse. */
const ABSENT_FROM_NOTES = 3;

/** What the reader makes of a span may not count against it. */
const READERS_OWN = [
  "mass",
  "probability",
  "plainProbability",
  "turnedProbability",
  "readerLogit",
  "lead",
  "focusNear",
];

const EVERY_MODEL: Role[] = ["embedder", "reranker", "reader"];

interface Case {
  labelled: Labelled;
  weight: number;
  retrieval: Retrieval;
}

/** Each stage is fitted on what the stages before it give, so they must run in this order. */
export async function fitAnswering(data: string): Promise<void> {
  const [squad, hotpot, wiki, musique] = ["squad2", "hotpotqa", "2wikimultihopqa", "musique-train"].map((name) =>
    publicSet(data, name),
  );
  const halved = [
    lesson(withHalfTheGold(squad!), 1, 400),
    lesson(withHalfTheGold(hotpot!), 1.5),
    lesson(withHalfTheGold(wiki!), 0.7, 60),
  ];
  const whole = [lesson(answerable(hotpot!), 1), lesson(answerable(wiki!), 0.7, 70), lesson(answerable(musique!), 1)];
  const collections = [squad!, hotpot!, noteSets()[0]!].map(inSmallCollections);
  const cut = [collections[0]!, collections[2]!].map((set) => lesson(withoutTheAnswer(set), 2));
  const tiny = [...collections.map((set) => lesson(set, 1)), ...cut];
  const lessons = [...halved, ...whole, ...tiny, ...fittedNoteSets().map((set) => lesson(set, 2))];

  const full = await casesOf(lessons, EVERY_MODEL);
  const bare = [...(await casesOf(lessons, [])), ...(await casesOf(lessons, ["embedder"]))];
  const hasGold = (each: Case) => each.labelled.gold.length > 0;

  await fitReranking(full.filter(hasGold));

  const small: Plan = { goal: "chance", hidden: 3, decay: 0.01, members: 3 };
  save("supportJudged", train(await examplesOf(full.filter(hasGold), supportExample), small));
  save("supportByWords", train(await examplesOf(bare.filter(hasGold), supportExample), small));

  // Reading across passages is the hardest to judge, so it has more questions and more weight.
  const hopping = await casesOf(
    [lesson(answerable(hotpot!), 2), lesson(answerable(wiki!), 0.5), lesson(answerable(musique!), 1)],
    EVERY_MODEL,
  );
  const others = full.filter(({ labelled }) => !hopping.some((each) => each.labelled.id === labelled.id));
  const withAnswers = [...hopping, ...others].filter(
    (each) => hasGold(each) && each.labelled.answers.length > 0 && wantsAFewWords(each.retrieval),
  );
  save(
    "directAnswer",
    train(await examplesOf(withAnswers, answerExample), { ...small, hidden: 1, decay: 0.02, positive: READERS_OWN }),
  );
  save("sentence", train(await examplesOf([...full, ...bare].filter(hasGold), sentenceExample), small));

  const unread = full.map((each) => ({
    ...each,
    weight: each.weight / 4,
    retrieval: { ...each.retrieval, models: { reranker: MODELS.reranker } },
  }));
  for (const [name, cases] of [
    ["evidenceJudged", [...full, ...unread]],
    ["evidenceByWords", bare],
  ] as const) {
    const weighed = cases.map((each) => ({
      ...each,
      weight: each.weight * (each.labelled.type === "absent" ? ABSENT_FROM_NOTES : 1),
    }));
    const examples = await examplesOf(weighed, evidenceExample);
    save(name, atRecall(train(examples, { ...small, decay: 0.008, epochs: 80 }), examples, ANSWERED[name]));
  }
}

async function casesOf(lessons: readonly Lesson[], roles: Role[]): Promise<Case[]> {
  const cases: Case[] = [];
  const models = modelSet(roles);

  for (const { set, questions, weight } of lessons) {
    const store = await storeOf(set);
    for (const labelled of questions) {
      const request = {
        text: labelled.question,
        view: { caller: labelled.caller },
        mode: "chain" as const,
        count: 5,
        roles: roles.filter((role) => role !== "embedder"),
      };
      cases.push({ labelled, weight, retrieval: await retrieve(request, { store, models }) });
    }
  }
  return cases;
}

async function fitReranking(cases: readonly Case[]): Promise<void> {
  const examples: Example[] = [];

  for (const { labelled, weight, retrieval } of cases) {
    const hits = (await rerank(retrieval, MODELS.reranker)).filter((hit) => hit.features);
    const right = placesOfGold(
      hits.map((hit) => hit.passage.unit),
      labelled.gold,
    );
    if (right.length > 0) examples.push({ rows: hits.map((hit) => hit.features!), right, weight });
  }

  WEIGHTS.rerank = train(examples, { goal: "ranking", hidden: 3, decay: 0.01, members: 3 });
  saveWeights("retrieve/weights/rerank.json", WEIGHTS.rerank);
}

type Describe = (found: Deliberation, labelled: Labelled) => [features: Record<string, number>, isRight: boolean][];

async function examplesOf(cases: readonly Case[], describe: Describe): Promise<Example[]> {
  const examples: Example[] = [];

  for (const { labelled, weight, retrieval } of cases) {
    const found = await deliberate(retrieval);
    const rows = found ? describe(found, labelled) : [];
    const right = [rows.flatMap(([, isRightRow], place) => (isRightRow ? [place] : []))];
    if (rows.length > 0) examples.push({ rows: rows.map(([features]) => features), right, weight });
  }
  return examples;
}

const supportExample: Describe = ({ weighed }, { gold }) =>
  weighed.map(({ features, passage }) => [features, gold.some((each) => isGoldUnit(passage.unit, each))]);

const answerExample: Describe = ({ candidates }, { answers }) =>
  candidates.map(({ features, text }) => [features, isRight(text, answers)]);

const sentenceExample: Describe = ({ sentences }, { gold, answers }) => {
  const rows = sentences.map(({ features, start, end, support }): ReturnType<Describe>[number] => {
    const { unit } = support.passage;
    const isOfGold = gold.some((each) => isGoldUnit(unit, each));
    const holdsNeedle = gold.some(
      ({ needle }) =>
        needle &&
        unit.text.includes(needle) &&
        unit.text.indexOf(needle) < end &&
        unit.text.indexOf(needle) + needle.length > start,
    );
    return [features, holdsNeedle || (isOfGold && holdsAnswer(unit.text.slice(start, end), answers))];
  });
  return rows.some(([, holds]) => holds) ? rows : [];
};

/** A question whose gold is there, and was not found, is as well refused as one whose gold is not. */
const evidenceExample: Describe = ({ evidence, support }, { gold }) => [
  [evidence, gold.some((each) => support.some(({ passage }) => isGoldUnit(passage.unit, each)))],
];

function atRecall(network: Network, examples: readonly Example[], share: number): Network {
  const logits = examples
    .filter((example) => example.right[0]!.length > 0)
    .map((example) => evaluate(network, example.rows[0]!));
  return shifted(network, quantile(logits, 1 - share));
}

function shifted(network: Network, threshold: number): Network {
  return { ...network, bias: Number((network.bias - threshold).toFixed(4)) };
}

function save(name: keyof typeof ANSWER_WEIGHTS, network: Network): void {
  ANSWER_WEIGHTS[name] = network;
  saveWeights(`answer/reading/weights/${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}.json`, network);
}
