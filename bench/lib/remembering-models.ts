import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import type { Checker, Embedder, Judge, Reader, Reranker } from "../../src/core/model/models.ts";
import { LocalChecker } from "../../src/core/models/checker/local-checker.ts";
import { DEFAULT_MODELS, userCacheDir } from "../../src/core/models/defaults.ts";
import { LocalEmbedder } from "../../src/core/models/embedder/local-embedder.ts";
import { LocalJudge } from "../../src/core/models/judge/local-judge.ts";
import { LocalReader } from "../../src/core/models/reader/local-reader.ts";
import { LocalReranker } from "../../src/core/models/reranker/local-reranker.ts";
import type { TokenEmbedder } from "../../src/core/search/rerank/late-interaction.ts";
import { contentHash } from "../../src/core/text/hash.ts";
import { CACHE } from "./paths.ts";

export const MODEL_OPTIONS = {
  cacheDir: process.env.CLEW_MODEL_CACHE ?? userCacheDir(process.env, process.platform, homedir()),
  endpoint: process.env.HF_ENDPOINT ?? "https://huggingface.co",
  offline: false,
  threads: Number(process.env.CLEW_THREADS ?? 2),
};

/** The default models, with each result kept on disk. Accuracy runs use them; timed runs never do. */
export function rememberingModels(): {
  embedder: Embedder & TokenEmbedder;
  reranker: Reranker;
  reader: Reader;
  judge: Judge;
  checker: Checker;
} {
  const embedder = new LocalEmbedder(DEFAULT_MODELS.embedder, MODEL_OPTIONS);
  const reranker = new LocalReranker(DEFAULT_MODELS.reranker, MODEL_OPTIONS);
  const reader = new LocalReader(DEFAULT_MODELS.reader, MODEL_OPTIONS);
  const judge = new LocalJudge(DEFAULT_MODELS.judge, MODEL_OPTIONS);
  const checker = new LocalChecker(DEFAULT_MODELS.checker, MODEL_OPTIONS);

  mkdirSync(CACHE, { recursive: true });
  const database = new Database(join(CACHE, "model-results.sqlite"), { timeout: 60_000 });
  database.pragma("journal_mode = wal");
  database.pragma("synchronous = off");
  database.exec("create table if not exists results (key text primary key, value blob)");
  const get = database.prepare<[string], Buffer>("select value from results where key = ?").pluck();
  const put = database.prepare("insert or replace into results values (?, ?)");

  async function remember<Input>(
    model: string,
    inputs: readonly Input[],
    run: (missing: Input[]) => Promise<Buffer[]>,
  ) {
    const missing = inputs.filter((input) => !get.get(contentHash(model, input)));
    const results = missing.length > 0 ? await run(missing) : [];
    for (const [index, result] of results.entries()) put.run(contentHash(model, missing[index]), result);
    return inputs.map((input) => get.get(contentHash(model, input))!);
  }

  const asJson = (values: unknown[]) => values.map((value) => Buffer.from(JSON.stringify(value)));
  const fromJson = (values: Buffer[]) => values.map((value) => JSON.parse(value.toString()));

  return {
    embedder: {
      model: embedder.model,
      tokenVectors: (text, call) => embedder.tokenVectors(text, call),
      async embed(texts, call) {
        const run = async (missing: string[]) =>
          (await embedder.embed(missing, call)).map((vector) => Buffer.from(vector.slice().buffer));
        return (await remember(embedder.model, texts, run)).map(
          (bytes) => new Float32Array(Uint8Array.from(bytes).buffer),
        );
      },
    },
    reranker: {
      model: reranker.model,
      score: async (pairs, call) =>
        fromJson(await remember(reranker.model, pairs, async (missing) => asJson(await reranker.score(missing, call)))),
    },
    judge: {
      model: judge.model,
      judge: async (pairs, call) =>
        fromJson(await remember(judge.model, pairs, async (missing) => asJson(await judge.judge(missing, call)))),
    },
    checker: {
      model: checker.model,
      check: async (pairs, call) =>
        fromJson(await remember(checker.model, pairs, async (missing) => asJson(await checker.check(missing, call)))),
    },
    reader: {
      model: reader.model,
      read: async (pairs, call) =>
        fromJson(await remember(reader.model, pairs, async (missing) => asJson(await reader.read(missing, call)))),
    },
  };
}
