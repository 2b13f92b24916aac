import { availableParallelism } from "node:os";
import { ClewError } from "../model/errors.ts";
import type { Checker, Embedder, Judge, Reader, Reranker } from "../model/models.ts";
import type { CallOptions } from "../model/progress.ts";
import { LocalChecker } from "./checker/local-checker.ts";
import { checkVectors } from "./embedder/check-vectors.ts";
import { LocalEmbedder } from "./embedder/local-embedder.ts";
import { type EmbedderSettings, ServerEmbedder } from "./embedder/server-embedder.ts";
import { BackgroundDownload } from "./hub/background-download.ts";
import { LocalJudge } from "./judge/local-judge.ts";
import { LocalModel } from "./onnx/local-model.ts";
import type { ModelOptions } from "./options.ts";
import { LocalReader } from "./reader/local-reader.ts";
import { LocalReranker } from "./reranker/local-reranker.ts";
import { RerankerOutage, type RerankerSettings, ServerReranker } from "./reranker/server-reranker.ts";
import { Semaphore } from "./semaphore.ts";

export interface Models {
  embedder?: Embedder;
  reranker?: Reranker;
  reader?: Reader;
  judge?: Judge;
  checker?: Checker;
  /** True if a requested model is missing. The user has been told. */
  isDegraded?: boolean;
  /** True if nothing can be downloaded now. The user has been told of every model that this affects. */
  isOffline?: boolean;
}

export const ROLES = ["embedder", "reranker", "reader", "judge", "checker"] as const;
export type Role = (typeof ROLES)[number];

/** For each role: a local model's name, the user's own model, or `false` for none. An embedder or a reranker may be a server. */
export interface ModelChoices {
  embedder: Embedder | EmbedderSettings | string | false;
  reranker: Reranker | RerankerSettings | string | false;
  reader: Reader | string | false;
  judge: Judge | string | false;
  checker?: Checker | string | false;
}

/** What the user loses when the model of a role is missing. */
const FEATURE_OF_ROLE: Record<Role, string> = {
  embedder: "matching by meaning",
  reranker: "reranking",
  reader: "direct answers",
  judge: "the judge of answers",
  checker: "the checker of facts and claims",
};

const STILL_DOWNLOADING = { message: "It is still being downloaded.", fix: "Ask again when that is done." };

/** The models in use. A model that is unavailable is left out with a notice, and Clew works on without it. */
export class ModelSet {
  readonly chosen: Models;
  /** Counts the times that work went on without a model that it asked for. The cache keeps no result of such work. */
  shortfalls = 0;
  /** Limits how many questions rerank or read at once, since each keeps `threads` cores busy. */
  readonly cpuSlots: Semaphore;
  readonly #options: ModelOptions;
  /** The embedders that were replaced. Each may still have work in hand, so it is closed only with the set. */
  readonly #embedders = new Set<Embedder | undefined>();
  readonly #downloads = new Map<Role, BackgroundDownload>();

  constructor({ embedder, reranker, reader, judge, checker }: ModelChoices, options: ModelOptions) {
    this.#options = options;
    const slots = Math.max(1, Math.floor(availableParallelism() / options.threads));
    this.cpuSlots = new Semaphore(
      options.usesProcesses && (reranker || reader || judge || checker) ? slots : Number.POSITIVE_INFINITY,
    );
    this.chosen = {
      embedder: embedder ? createEmbedder(embedder, options) : undefined,
      reranker: reranker ? createReranker(reranker, options) : undefined,
      reader: typeof reader === "string" ? new LocalReader(reader, options) : reader || undefined,
      judge: typeof judge === "string" ? new LocalJudge(judge, options) : judge || undefined,
      checker: typeof checker === "string" ? new LocalChecker(checker, options) : checker || undefined,
    };
  }

  useEmbedder(embedder: Embedder | undefined): void {
    this.#embedders.add(this.chosen.embedder);
    this.chosen.embedder = embedder;
  }

  /** Prepares the models of some roles, and returns those that are ready. One notice lists all that are missing. */
  async ready(roles: readonly Role[], call: CallOptions): Promise<Models> {
    const ready: Models = {};
    const missing = new Map<Role, ClewError>();

    for (const role of roles) {
      const failure = await this.prepare(role, call);
      if (failure) missing.set(role, failure);
      else Object.assign(ready, { [role]: this.chosen[role] });
    }

    const [first] = missing.values();
    if (first) {
      // Whatever stopped one download would stop the others too, so the notice covers models not yet asked for. The
      // checker is left out, since most stores never need it.
      const isOffline = first.code === "model-unavailable" && !(first instanceof RerankerOutage);
      this.#reportMissing(
        ROLES.filter((role) => missing.has(role) || (isOffline && role !== "checker" && this.needsDownload(role))),
        first,
      );
      ready.isOffline = isOffline;
      ready.isDegraded = true;
    }
    return ready;
  }

  /**
   * Returns the judge if it is available. Its download is large and runs in the background: unless `waits` is set, the
   * caller goes on without a judge meanwhile.
   */
  judge(call: CallOptions & { waits: boolean }): Promise<Judge | undefined> {
    return this.#onceDownloaded("judge", call);
  }

  /** Returns the checker if it is available. It is downloaded as the judge is. */
  checker(call: CallOptions & { waits: boolean }): Promise<Checker | undefined> {
    return this.#onceDownloaded("checker", call);
  }

  needsDownload(role: Role): boolean {
    const model = this.chosen[role];
    return model instanceof LocalModel && model.files.needsDownload;
  }

  /** Waits, with progress, for a download that a question has left running. */
  async finishDownloads(call: CallOptions): Promise<void> {
    for (const download of this.#downloads.values()) await download.finished(call);
  }

  /**
   * Embeds texts and checks the vectors. If the embedder is unavailable, as a server may be at any call, it gives a
   * notice and returns undefined.
   */
  async embed(
    texts: readonly string[],
    options: Parameters<Embedder["embed"]>[1],
    dimension?: number,
  ): Promise<Float32Array[] | undefined> {
    const { embedder } = this.chosen;
    if (!embedder) return undefined;
    options.signal?.throwIfAborted();

    try {
      const vectors = await embedder.embed(texts, options);
      checkVectors(embedder.model, vectors, texts.length, dimension);
      return vectors;
    } catch (error) {
      if (!(error instanceof ClewError) || error.code !== "model-unavailable") throw error;
      this.#reportMissing(["embedder"], error);
      return undefined;
    }
  }

  /** Downloads and loads a role's model if it is a local one, or tries a reranker's server. A failure is returned and not thrown. */
  async prepare(role: Role, call: CallOptions): Promise<ClewError | undefined> {
    const model = this.chosen[role];
    try {
      if (model instanceof LocalModel || model instanceof ServerReranker) await model.prepare(call);
      return undefined;
    } catch (error) {
      if (error instanceof ClewError) return error;
      throw error;
    }
  }

  close(): void {
    for (const download of this.#downloads.values()) download.stop();
    for (const model of new Set([...Object.values(this.chosen), ...this.#embedders]))
      if (model instanceof LocalModel) model.close();
  }

  async #onceDownloaded<Each extends Role>(role: Each, call: CallOptions & { waits: boolean }): Promise<Models[Each]> {
    const model = this.chosen[role];
    if (model instanceof LocalModel && model.files.needsDownload && !this.#options.offline) {
      const download = this.#downloads.get(role) ?? new BackgroundDownload(model);
      this.#downloads.set(role, download);
      download.start();
      if (call.waits) await download.finished(call);

      if (model.files.needsDownload) {
        this.#reportMissing([role], download.failure ?? STILL_DOWNLOADING);
        return undefined;
      }
    }
    return (await this.ready([role], call))[role];
  }

  #reportMissing(roles: readonly Role[], { message, fix }: Pick<ClewError, "message" | "fix">): void {
    const features = new Intl.ListFormat("en").format(roles.map((role) => FEATURE_OF_ROLE[role]));
    this.#options.onNotice?.({ code: "model-missing", message: `Working without ${features}: ${message} ${fix}` });
    this.shortfalls++;
  }
}

function createReranker(choice: Reranker | RerankerSettings | string, options: ModelOptions): Reranker {
  if (typeof choice === "string") return new LocalReranker(choice, options);
  return "score" in choice ? choice : new ServerReranker(choice);
}

export function createEmbedder(choice: Embedder | EmbedderSettings | string, options: ModelOptions): Embedder {
  if (typeof choice === "string") return new LocalEmbedder(choice, options);
  return "embed" in choice ? choice : new ServerEmbedder(choice);
}
