import { mean } from "../../src/algorithms/statistics.ts";
import type { AskRequest } from "../../src/answer/answer.ts";
import { ask } from "../../src/answer/pipeline.ts";
import type { Role } from "../../src/models/model-set.ts";
import { answerF1, holdsAnswer } from "../../src/text/answers.ts";
import {
  type DataSet,
  draw,
  inSmallCollections,
  type Labelled,
  logseqSet,
  publicSet,
  withHalfTheGold,
  withoutTheAnswer,
} from "../lib/data-sets.ts";
import { isGold, isRight, percent } from "../lib/metrics.ts";
import { startTable } from "../lib/report.ts";
import { modelSet, storeOf } from "../lib/stores.ts";

const MOST_QUESTIONS = 260;

const SETUPS: [label: string, roles: Role[]][] = [
  ["", ["embedder", "reranker", "reader"]],
  [", no models", []],
];

export async function answersSuite(data: string): Promise<void> {
  const row = startTable("Answers and refusals", [
    "",
    "Present / absent",
    "Present, answered",
    "Absent, refused",
    "Quotes hold the answer",
    "Characters quoted",
    "Direct answer",
    "Of those, right",
    "Their F1",
    "Shape is unit",
  ]);

  const squad = publicSet(data, "squad2");
  const nearMisses = { ...squad, questions: squad.questions.filter((each) => each.gold.length === 0).slice(0, 60) };
  const sets: [string, DataSet][] = [
    ["SQuAD", withHalfTheGold(squad)],
    ["HotpotQA", withHalfTheGold(publicSet(data, "hotpotqa"))],
    ["2Wiki", withHalfTheGold(publicSet(data, "2wikimultihopqa"))],
    ["Logseq notes", logseqSet(data)],
    ["SQuAD, up to ten documents", inSmallCollections(squad)],
  ];

  for (const [setup, roles] of SETUPS) {
    for (const [label, set] of sets) row(label + setup, ...(await measure(set, roles)));
  }
  for (const [label, name] of [
    ["HotpotQA", "hotpotqa"],
    ["2Wiki", "2wikimultihopqa"],
    ["MuSiQue", "musique"],
  ])
    row(`${label}, whole corpus`, ...(await measure(publicSet(data, name!), SETUPS[0]![1])));
  row(
    "SQuAD, the answer's sentence cut out",
    ...(await measure(withoutTheAnswer(inSmallCollections(squad)), SETUPS[0]![1])),
  );
  row("SQuAD 2's near misses", ...(await measure(nearMisses, SETUPS[0]![1])));
}

function requestFor({ question, caller }: Labelled): AskRequest {
  return { text: question, view: { caller }, today: "2025-01-01", page: { offset: 0, limit: 1 } };
}

async function measure(set: DataSet, roles: readonly Role[]): Promise<string[]> {
  const context = { store: await storeOf(set), models: modelSet(roles) };
  const questions = set.questions.filter((each) => !each.fits).sort((left, right) => draw(left.id) - draw(right.id));

  const results = [];
  for (const labelled of questions.slice(0, MOST_QUESTIONS)) {
    const { status, shape, answer, claims } = await ask(requestFor(labelled), context);
    const quotes = claims
      .flatMap((claim) => claim.citations)
      .map((citation) => ({ key: citation.document.key, text: citation.quote }));
    const quoted = quotes.map((quote) => quote.text).join("\n");

    // The notes have no short answers, so the quotes must hold the last hop's gold words.
    const holds =
      labelled.answers.length > 0
        ? holdsAnswer(quoted, labelled.answers)
        : quotes.some((quote) => isGold(quote, labelled.gold.at(-1) ?? { key: "" }));
    results.push({
      labelled,
      shape,
      isAnswered: status === "answered",
      answer,
      holds,
      length: quoted.length - (quotes.length - 1),
    });
  }

  const present = results.filter((result) => result.labelled.gold.length > 0);
  const absent = results.filter((result) => result.labelled.gold.length === 0);
  const answered = present.filter((result) => result.isAnswered);
  const direct = answered.filter((result) => result.answer !== null && result.labelled.answers.length > 0);

  return [
    `${present.length} / ${absent.length}`,
    percent(present.map((result) => result.isAnswered)),
    percent(absent.map((result) => !result.isAnswered)),
    percent(answered.map((result) => result.holds && result.length <= 1000)),
    answered.length > 0 ? mean(answered.map((result) => result.length)).toFixed(0) : "",
    percent(answered.map((result) => result.answer !== null)),
    percent(direct.map((result) => isRight(result.answer!, result.labelled.answers))),
    percent(direct.map((result) => answerF1(result.answer!, result.labelled.answers))),
    percent(results.map((result) => result.shape === "unit")),
  ];
}
