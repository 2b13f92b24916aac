import { execFileSync } from "node:child_process";
import { renameSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { expect, it, vi } from "vitest";
import { RETRIES } from "../../src/features/workers/job.ts";
import { folderOf, keysOf, NO_MODELS, open, places } from "../support/fixtures.ts";
import { ROOT } from "../support/places.ts";
import { daemon, until } from "../support/real-servers.ts";
import { llmServer } from "../support/scripted-llm.ts";
import { serve } from "../support/servers.ts";
import { served } from "../support/serving.ts";
import { OUTAGES, wordChecker } from "../support/word-checker.ts";
import { wordEmbedder } from "../support/word-embedder.mjs";

const POSTGRES = process.env.CLEW_TEST_SERVERS;
const rowsOf = (count, word) =>
  folderOf({
    "rows.jsonl": Array.from({ length: count }, (_, id) =>
      JSON.stringify({ id, text: `The ${word} number ${id}.` }),
    ).join("\n"),
  });

async function query(address, statement) {
  const client = new pg.Client(address);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

function listening(texts) {
  const { model, embed } = wordEmbedder();
  return { model, embed: (batch) => texts.push(...batch) && embed(batch) };
}

it("shares the work once over, and does what someone waits for first", async () => {
  const store = places.store(POSTGRES);
  const clew = await open({ store, workers: true });
  expect(await clew.add(rowsOf(2000, "archive"))).toMatchObject({ embedded: 0, unembedded: 2000, queued: 8 });
  await clew.add(rowsOf(100, "filler"), { embed: false });
  await clew.add(folderOf({ "note.md": "An urgent note." }));

  const embedded = [[], []];
  const workers = await Promise.all(embedded.map((texts) => open({ store, embedder: listening(texts) })));
  await Promise.all(workers.map((worker) => worker.jobs.work({ untilIdle: true })));

  expect(embedded.map((texts) => texts.length > 0)).toEqual([true, true]);
  expect(embedded.flat()).toHaveLength(2101);
  expect(embedded.some((texts) => texts.slice(0, 256).join().includes("urgent"))).toBe(true);
  expect(await clew.sync()).toMatchObject({ unembedded: 0, queued: 0 });
});

it("shares out the judging of facts", async () => {
  const store = places.store(POSTGRES);
  const clew = await open({ store, workers: true, embedder: false, checker: wordChecker() });
  await clew.ontology.lock(join(folderOf({ "o.yaml": OUTAGES }), "o.yaml"));
  const notes = Array.from({ length: 20 }, (_, id) => [`${id}.md`, `INC-${id} disrupted Keyhaven.`]);
  await clew.add(folderOf(Object.fromEntries(notes)));
  expect(await clew.status()).toMatchObject({ edges: 0, unjudged: 20 });

  const checkers = [wordChecker(), wordChecker()];
  const workers = await Promise.all(checkers.map((checker) => open({ store, embedder: false, checker })));
  await Promise.all(workers.map((worker) => worker.jobs.work({ untilIdle: true })));

  expect(checkers.flatMap(({ asked }) => asked).filter(({ claim }) => claim.includes("disrupted"))).toHaveLength(20);
  expect(await clew.status()).toMatchObject({ edges: 20, unjudged: 0 });
});

it("sends an LLM no passage until extraction is on", async () => {
  const { url, requests } = await llmServer((_, response) =>
    response.end(JSON.stringify({ choices: [{ message: { content: '{"entities":[],"relations":[]}' } }] })),
  );
  const clew = await open({ store: places.store(POSTGRES), workers: true, llm: { url, model: "scripted" } });
  await clew.add(rowsOf(3, "ship"));
  await clew.jobs.work({ untilIdle: true });
  expect(requests).toEqual([]);

  await clew.extraction.on();
  await clew.jobs.work({ untilIdle: true });
  expect(requests).toHaveLength(3);
});

it("reads a queued source and has the LLM read it, after a dead letter and a retry", async () => {
  vi.spyOn(RETRIES, "read", "get").mockReturnValue({ retryLimit: 1, retryDelay: 1 });
  const { url, requests } = await llmServer((_, response) =>
    response.end(JSON.stringify({ choices: [{ message: { content: '{"entities":[],"relations":[]}' } }] })),
  );
  const [clew, folder] = [
    await open({ store: places.store(POSTGRES), llm: { url, model: "scripted" } }),
    rowsOf(3, "ship"),
  ];
  await clew.extraction.on();
  expect(await clew.add(folder, { queue: true })).toMatchObject({ documents: 0, queued: 1 });

  renameSync(folder, `${folder}-away`);
  const reports = [];
  await clew.jobs.work({ untilIdle: true, onJob: (report) => reports.push(report) });
  expect(reports).toHaveLength(2);
  expect(await clew.jobs.list()).toMatchObject({
    stages: [],
    dead: [{ error: expect.stringContaining("is not there") }],
  });

  renameSync(`${folder}-away`, folder);
  expect(await clew.jobs.retry()).toEqual({ retried: 1 });
  await clew.jobs.work({ untilIdle: true });
  expect([(await clew.status()).documents, requests.length, await clew.jobs.list()]).toEqual([
    3,
    3,
    { stages: [], dead: [] },
  ]);
});

it("hands its job back on SIGTERM", async () => {
  const { url, requests } = await serve(() => {});
  const store = places.store(POSTGRES);
  const clew = await open({ store });
  await clew.add(rowsOf(5, "ship"), { embed: false });

  const worker = daemon(["worker", "--store", store], {
    ...NO_MODELS,
    CLEW_EMBEDDER_URL: url,
    CLEW_EMBEDDER_MODEL: "slow",
    CLEW_EMBEDDER: "",
  });
  await until(() => requests.length > 0);
  expect(await worker.end(), worker.lines.errors).toBe(0);
  expect((await clew.jobs.list()).stages).toEqual([{ stage: "embed", waiting: 1, running: 0 }]);
});

it("serves one store from two servers and a replica, which is never behind what a caller was promised", async () => {
  const store = places.store(POSTGRES);
  const folder = folderOf({ "boat.md": "The mainsail is torn." });
  const first = await open({ store });
  await first.add(folder);

  const control = (...args) =>
    execFileSync(join(ROOT, "scripts", "postgres.sh"), args, {
      env: { ...process.env, CLEW_PG_PORT: "15434" },
      encoding: "utf8",
    }).trim();
  const standby = control("follow", new URL(POSTGRES).port);
  const second = await open({ store, replica: store.replace(POSTGRES, standby), cache: false });
  try {
    const [one, two] = [await served(first), await served(second)];
    const bob = await one.as("bob");
    const { answerId } = (await bob.post("ask", { question: "What is torn?" })).body;
    expect((await two.visitor(bob.token).post("feedback", { rating: "good", answerId })).status).toBe(200);

    const lastQueries = () => query(standby, "select 1 from pg_stat_activity where application_name = 'clew'");
    expect(keysOf(await second.as("bob").search("mainsail"))).toEqual(["boat.md"]);
    expect(await lastQueries()).not.toEqual([]);

    await query(standby, "select pg_wal_replay_pause()");
    await first.readers.set(folder, "alice");
    expect(keysOf(await second.as("bob").search("mainsail"))).toEqual([]);
  } finally {
    control("stop");
  }
  expect(keysOf(await second.search("mainsail"))).toEqual(["boat.md"]);
  expect(second.notices.at(-1).code).toBe("replica");
});

it("finds by HNSW what an exact scan finds, within a view", async () => {
  const [{ generatedEmbedder }, store] = [await import("../../bench/lib/generated-corpus.ts"), places.store(POSTGRES)];
  const rows = Array.from({ length: 23_000 }, (_, id) =>
    JSON.stringify({ id, text: `topic${id % 50} ${id}`, readers: id % 10 ? "bob" : "alice" }),
  );
  const [rough, exact] = [
    await open({ store, embedder: generatedEmbedder(), vectorIndex: "hnsw" }),
    await open({ store, embedder: generatedEmbedder() }),
  ];
  await rough.add(folderOf({ "rows.jsonl": rows.join("\n") }));

  for (const person of ["alice", "bob"]) {
    const [found, truth] = await Promise.all(
      [rough, exact].map(async (clew) => keysOf(await clew.as(person).search("topic10 topic", { mode: "vector" }))),
    );
    expect(found.filter((key) => truth.includes(key)).length).toBeGreaterThanOrEqual(9);
  }
  await rough.close();
  const scans = `select idx_scan from pg_stat_user_indexes where schemaname = '${new URL(store).searchParams.get("schema")}' and indexrelname like '%hnsw%'`;
  // Both are bob's: one to see where his view lies, and one within it. Alice's is small, and is scanned exactly.
  await expect.poll(() => query(POSTGRES, scans), { timeout: 20_000 }).toEqual([{ idx_scan: "2" }]);
});
