import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { quantile } from "../../src/algorithms/statistics.ts";
import { DEFAULT_MODELS } from "../../src/models/defaults.ts";
import { LocalEmbedder } from "../../src/models/local-embedder.ts";
import { LocalReranker } from "../../src/models/local-reranker.ts";
import { publicSet } from "../lib/data-sets.ts";
import { CACHE, ROOT } from "../lib/paths.ts";
import { loadPeer, peerRows } from "../lib/peers.ts";
import { CLI, runNode } from "../lib/processes.ts";
import { MODEL_OPTIONS } from "../lib/remembering-models.ts";
import { startTable } from "../lib/report.ts";
import { storeOf } from "../lib/stores.ts";
import { Clew, timeInTurns } from "../lib/timing.ts";

const PEER = join(ROOT, "bench", "peers", "run.mjs");
const WORK = join(CACHE, "speed");
const [OURS, MINISEARCH, LANCEDB] = ["clew", "minisearch.json", "lancedb"].map((name) => join(WORK, name)) as [
  string,
  string,
  string,
];

export async function speedSuite(data: string): Promise<void> {
  const set = publicSet(data, "hotpotqa");
  const questions = set.questions.slice(0, 230).map((each) => each.question);
  const embedded = await storeOf(set);
  const row = startTable("Speed, on HotpotQA's 9,819 documents", ["", "Clew", "Peer", "Ratio"]);
  const compare = (label: string, unit: string, [ours, theirs]: number[], digits: number) =>
    row(label, `${ours!.toFixed(digits)} ${unit}`, `${theirs!.toFixed(digits)} ${unit}`, (ours! / theirs!).toFixed(2));

  const indexing = await medianSeconds(3, emptyWork, [
    [CLI, "add", set.source, "--no-embed", "--store", OURS],
    [PEER, "minisearch", "build", MINISEARCH, set.source],
  ]);
  compare("Index and save, before embeddings; MiniSearch", "s", indexing, 1);

  const starting = await medianSeconds(7, () => undefined, [
    [CLI, "search", questions[0]!, "--json", "--store", embedded.database.location],
    [PEER, "minisearch", "search", MINISEARCH, questions[0]!],
  ]);
  compare("Process start to first result, with vectors; MiniSearch", "s", starting, 2);

  const lancedb = await loadPeer("lancedb");
  await lancedb.build(await peerRows(set, embedded), LANCEDB);
  const theirSearch = await lancedb.open(LANCEDB);
  const embedder = new LocalEmbedder(DEFAULT_MODELS.embedder, MODEL_OPTIONS);
  const clew = await Clew.open({ store: embedded.database.location, cache: false });

  const times = await timeInTurns(questions, [
    (question) => clew.search(question),
    async (question) =>
      theirSearch({ question, vector: (await embedder.embed([question], { role: "query" }))[0], count: 10 }),
  ]);
  compare(
    "Warm query, with its embedding, median; LanceDB hybrid",
    "ms",
    times.map((each) => quantile(each, 0.5)),
    0,
  );

  // One run is the reranker on one question and one unit that a search for it finds.
  const reranker = new LocalReranker(DEFAULT_MODELS.reranker, MODEL_OPTIONS);
  const found = new Map<string, string[]>();
  const asked = questions.slice(0, 62);
  for (const question of asked)
    found.set(
      question,
      (await clew.search(question)).results.map(({ quote }) => quote),
    );

  const [asking, judging] = await timeInTurns(
    asked,
    [
      (question) => clew.ask(question),
      (query) =>
        reranker.score(
          found.get(query)!.map((passage) => ({ query, passage })),
          {},
        ),
    ],
    2,
  );
  compare(
    "Warm `ask`, median; one run of the reranker",
    "ms",
    [quantile(asking!, 0.5), quantile(judging!, 0.5) / 10],
    0,
  );
  await clew.close();
}

export async function memorySuite(data: string): Promise<void> {
  emptyWork();
  const run = await runNode([CLI, "add", publicSet(data, "hotpotqa").source, "--store", OURS], { watchMemory: true });
  startTable("Adding HotpotQA, embeddings included", ["", "Time", "Peak memory, all processes"])(
    "Clew",
    `${run.seconds.toFixed(0)} s`,
    `${run.peakMb.toFixed(0)} MB`,
  );
}

function emptyWork(): void {
  rmSync(WORK, { recursive: true, force: true });
  mkdirSync(WORK, { recursive: true });
}

async function medianSeconds(rounds: number, before: () => void, commands: readonly string[][]): Promise<number[]> {
  const seconds = commands.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    before();
    for (const [index, command] of commands.entries()) seconds[index]!.push((await runNode(command)).seconds);
  }
  return seconds.map((each) => quantile(each, 0.5));
}
