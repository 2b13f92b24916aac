import { existsSync, readdirSync } from "node:fs";
import { basename, join, parse, resolve } from "node:path";
import { Clew } from "../../src/clew.ts";
import type { WholeGraph } from "../../src/core/graph/whole-graph.ts";
import type { Question } from "../../src/core/ingest/extract/entailment/judgments.ts";
import { nameKey } from "../../src/core/model/graph/referent.ts";
import type { Checker } from "../../src/core/model/models.ts";
import { LocalChecker } from "../../src/core/models/checker/local-checker.ts";
import { DEFAULT_MODELS } from "../../src/core/models/defaults.ts";
import { Places } from "../../test/support/places.ts";
import { readLines } from "../lib/data-sets.ts";
import { ROOT } from "../lib/paths.ts";
import { MODEL_OPTIONS } from "../lib/remembering-models.ts";
import { startTable } from "../lib/report.ts";
import { MODELS } from "../lib/stores.ts";
import { scoresOf } from "../lib/triples.ts";

/** A line of facts.jsonl, which bench/domains/README.md describes. */
interface Fact {
  file: string;
  source: string;
  relation: string;
  target: string;
  sourceAlso?: string[];
  targetAlso?: string[];
  ended?: boolean;
}

interface Outcome {
  gold: Fact[];
  found: Fact[];
  pending: number;
  passages: number;
  questions: Question[];
}

const TIMED_QUESTIONS = 60;

/** Scores the facts found in each domain's files, without the checker and with it. */
export async function factsSuite(): Promise<void> {
  const { BENCH_DOMAINS: further, BENCH_ONLY: only, BENCH_MISSES: listsMisses } = process.env;
  const folders = [join(ROOT, "bench", "domains"), ...(further ? [resolve(further)] : [])]
    .flatMap((parent) => readdirSync(parent).map((name) => join(parent, name)))
    .filter(
      (folder) => existsSync(join(folder, "facts.jsonl")) && (only?.split(",").includes(basename(folder)) ?? true),
    );

  const columns = ["Facts", "Precision", "Recall", "Endings right", "For review", "Checks a passage"];
  const row = startTable("Facts in other domains", ["", ...columns]);
  const judged: Outcome[] = [];
  for (const folder of folders) {
    row(`${basename(folder)}, by rules alone`, ...cellsOf(await extract(folder, false)));
    judged.push(await extract(folder, MODELS.checker));
    row(`${basename(folder)}, with the checker`, ...cellsOf(judged.at(-1)!));
  }

  const questions = judged.flatMap((each) => each.questions);
  const perPassage = questions.length / judged.reduce((sum, { passages }) => sum + passages, 0);
  const each = await timeChecker(questions);
  console.log(
    `\nA check takes ${each.toFixed(0)} ms of CPU, and a passage ${((each * perPassage) / 1000).toFixed(2)} s.`,
  );
  if (listsMisses) console.log(["", ...judged.flatMap(describeMisses)].join("\n"));
}

async function extract(folder: string, checker: Checker | false): Promise<Outcome> {
  const questions: Question[] = [];
  const counting: Checker | false = checker && {
    model: checker.model,
    check(pairs, call) {
      questions.push(...pairs);
      return checker.check(pairs, call);
    },
  };

  const places = new Places();
  const clew = await Clew.open({ store: places.store(), embedder: false, llm: false, checker: counting });
  try {
    await clew.ontology.lock(join(folder, "ontology.yaml"));
    const registers = join(folder, "registers");
    for (const file of existsSync(registers) ? readdirSync(registers) : [])
      await clew.add(join(registers, file), { records: parse(file).name });
    const { units: passages } = await clew.add(join(folder, "files"));

    const items = await clew.review.list({ only: "pending" });
    const found = factsOf(await clew.graph.export());
    return { gold: readLines<Fact>(join(folder, "facts.jsonl")), found, pending: items.length, passages, questions };
  } finally {
    await clew.close();
    await places.clear();
  }
}

/** One fact for each edge and each file that attests it. Registers are left out. */
function factsOf({ nodes, edges }: WholeGraph): Fact[] {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const namesOf = (id: string) => [byId.get(id)!.name, ...Object.values(byId.get(id)!.identifiers ?? {}).flat()];

  return edges.flatMap(({ source, type, target, evidence = [] }) => {
    const inFiles = evidence.filter(({ document }) => !document.uri.includes("/registers/"));
    const fileOf = ({ document }: (typeof evidence)[number]) =>
      decodeURIComponent(basename(document.uri).split("#")[0]!);
    return [...new Set(inFiles.map(fileOf))].map((file) => ({
      file,
      source: byId.get(source)!.name,
      relation: type,
      target: byId.get(target)!.name,
      sourceAlso: namesOf(source),
      targetAlso: namesOf(target),
      ended: inFiles.some((each) => fileOf(each) === file && each.hasEnded === true),
    }));
  });
}

function isSame(one: Fact, other: Fact): boolean {
  const namesOf = (fact: Fact, end: "source" | "target") => [fact[end], ...(fact[`${end}Also`] ?? [])].map(nameKey);
  const agree = (end: "source" | "target") => namesOf(one, end).some((name) => namesOf(other, end).includes(name));
  return one.file === other.file && one.relation === other.relation && agree("source") && agree("target");
}

function cellsOf({ gold, found, pending, passages, questions }: Outcome): (string | number)[] {
  const right = gold.filter((fact) => found.some((each) => isSame(fact, each)));
  const [precision, recall] = scoresOf([{ right: right.length, found: found.length, gold: gold.length }]);
  const ended = right.filter((fact) => fact.ended);
  const endings = ended.filter((fact) => found.some((each) => each.ended && isSame(fact, each)));
  return [
    gold.length,
    precision.toFixed(2),
    recall.toFixed(2),
    `${endings.length} of ${ended.length}`,
    pending,
    (questions.length / passages).toFixed(1),
  ];
}

/** The CPU time of one check in milliseconds, from an even sample that is run with no cache. */
async function timeChecker(questions: readonly Question[]): Promise<number> {
  const step = Math.ceil(questions.length / TIMED_QUESTIONS);
  const sample = questions.filter((_, index) => index % step === 0);
  const checker = new LocalChecker(DEFAULT_MODELS.checker, { ...MODEL_OPTIONS, threads: 1 });
  await checker.check(sample.slice(0, 1), {});

  const before = process.cpuUsage();
  await checker.check(sample, {});
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / sample.length;
}

function describeMisses({ gold, found }: Outcome): string[] {
  const lacking = (label: string, facts: readonly Fact[], others: readonly Fact[]) =>
    facts
      .filter((fact) => !others.some((other) => isSame(fact, other)))
      .map(({ file, source, relation, target }) => `${label} ${file}: ${source} ${relation} ${target}`);
  return [...lacking("wrong", found, gold), ...lacking("missed", gold, found)];
}
