import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse, resolve } from "node:path";
import { groupBy } from "../../src/core/algorithms/groups.ts";
import { type Answer, Clew } from "../../src/index.ts";
import { type DomainQuestion, isGivenAsExact, type Verdict, verdictOf } from "../lib/domain-verdicts.ts";
import { ROOT } from "../lib/paths.ts";
import { startTable } from "../lib/report.ts";
import { MODELS } from "../lib/stores.ts";

const TODAY = "2027-01-01";
const VERDICTS: Verdict[] = ["right", "bound", "refused", "wrong"];
const NO_MODELS = { embedder: false, reranker: false, reader: false, judge: false } as const;

interface Domain {
  name: string;
  questions: string;
  load(clew: Clew): Promise<unknown>;
}

interface Outcome extends DomainQuestion {
  domain: string;
  given: Answer;
  verdict: Verdict;
  isWrongAsExact: boolean;
}

/** Asks plain questions under ontologies that are not built in, and of a vault. bench/domains/README.md has the options. */
export async function domainsSuite(data: string): Promise<void> {
  const { BENCH_DOMAINS: further, BENCH_ONLY: only, BENCH_MISSES: listsMisses } = process.env;
  const domains = [join(ROOT, "bench", "domains"), ...(further ? [resolve(further)] : [])]
    .flatMap((folder) => domainsIn(folder, data))
    .filter(({ name }) => !only || only.split(",").includes(name));

  const outcomes: Outcome[] = [];
  for (const domain of domains) outcomes.push(...(await askAll(domain)));

  printTable(outcomes);
  if (listsMisses) console.log(["", ...outcomes.filter(({ verdict }) => verdict !== "right").map(describe)].join("\n"));
}

function domainsIn(folder: string, data: string): Domain[] {
  const vault: Domain = {
    name: "vault",
    questions: join(folder, "vault-questions.jsonl"),
    load: (clew) => clew.add(join(data, "files", "obsidian-vault")),
  };
  const others = readdirSync(folder).map((name) => ({
    name,
    questions: join(folder, name, "questions.jsonl"),
    load: (clew: Clew) => loadDomain(clew, join(folder, name)),
  }));
  return [...others, vault].filter(({ questions }) => existsSync(questions));
}

async function loadDomain(clew: Clew, folder: string): Promise<void> {
  await clew.ontology.lock(join(folder, "ontology.yaml"));

  const registers = join(folder, "registers");
  for (const file of existsSync(registers) ? readdirSync(registers) : [])
    await clew.add(join(registers, file), { records: parse(file).name });
  await clew.add(join(folder, "files"));
}

async function askAll({ name, questions, load }: Domain): Promise<Outcome[]> {
  const store = mkdtempSync(join(tmpdir(), "clew-bench-"));
  const clew = await Clew.open({ store, ...(process.env.BENCH_NO_MODELS ? NO_MODELS : MODELS), llm: false });
  const outcomes: Outcome[] = [];

  try {
    await load(clew);
    for (const line of readFileSync(questions, "utf8").split("\n").filter(Boolean)) {
      const expected: DomainQuestion = JSON.parse(line);
      const given = await clew.ask(expected.question, { today: TODAY, limit: 1000 });
      const verdict = verdictOf(expected, given);
      const isWrongAsExact = verdict === "wrong" && isGivenAsExact(expected, given);
      outcomes.push({ ...expected, domain: name, given, verdict, isWrongAsExact });
    }
  } finally {
    await clew.close();
    rmSync(store, { recursive: true, force: true });
  }
  return outcomes;
}

function printTable(outcomes: readonly Outcome[]): void {
  const row = startTable("Questions in other domains", [
    "",
    "Questions",
    "Right",
    "Lower bound that holds",
    "Refused",
    "Wrong",
    "Wrong, given as exact",
  ]);
  const labels: ((outcome: Outcome) => string)[] = [
    ({ domain }) => domain,
    ({ restsOn, kind }) => `${restsOn}: ${kind}`,
    ({ restsOn }) => `All on ${restsOn}`,
    () => "All",
  ];

  for (const labelOf of labels)
    for (const [label, own] of [...groupBy(outcomes, labelOf)].sort(([left], [right]) => left.localeCompare(right)))
      row(
        label,
        own.length,
        ...VERDICTS.map((each) => own.filter(({ verdict }) => verdict === each).length),
        own.filter(({ isWrongAsExact }) => isWrongAsExact).length,
      );
}

function describe({ id, question, answer: truth, given, verdict, isWrongAsExact }: Outcome): string {
  const said = given.answer ?? given.rows?.map(({ entity }) => entity.name).join(", ");
  const gist = said ?? (given.status === "answered" ? "quotes only" : [given.status, ...given.notes].join(" "));
  return [
    `${id} ${verdict}${isWrongAsExact ? ", given as exact" : ""}: ${question}`,
    `    wanted ${JSON.stringify(truth)}, got: ${gist}`,
    ...(given.plan.of ? [`    read as: ${given.reading}`] : []),
  ].join("\n");
}
