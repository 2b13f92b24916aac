import { ClewError, codeOf, messageOf } from "../../model/errors.ts";
import { type Failure, isWithin } from "../../model/source.ts";
import { readSources } from "../../store/source-record.ts";
import { type Coalesced, coalesce } from "../coalesce.ts";
import type { IngestContext } from "../context.ts";
import { FolderWatch } from "./folder-watch.ts";
import { runModelStages, type StageOptions, type TextStageResult } from "./model-stages.ts";
import { buildSyncReport, runTextStage, type SyncReport } from "./sync-sources.ts";

interface WatchPlan extends StageOptions {
  /** The ids of the sources to watch. By default all are watched, including those that are added later. */
  ids?: readonly string[];
  /** How often every source is synced, whether or not anything was noticed. */
  pollMs: number;
  /** Called with the addresses of the synced sources after each sync, whether or not they had changed. */
  afterSync?: (sources: readonly string[]) => Promise<Failure[]>;
  /** Called as soon as a change is searchable, and again when the model stages have done any work. */
  onSync?(report: SyncReport): void;
}

/** How long to wait after a change, since an editor may save in several steps, such as a write and a rename. */
const SETTLE_MS = 40;
const NEW_SOURCE_POLL_MS = 2000;
const RETRY_MS = 5000;

const NO_CHANGES = { added: 0, updated: 0, removed: 0, failures: [] };
const NO_MODEL_WORK = { embedded: 0, unembedded: 0, transcribed: 0, readByLlm: 0, failures: [] };

interface WatchedSource {
  sync: Coalesced;
  /** Runs `afterSync`, which may take long and must not hold up the next sync. */
  after: Coalesced;
  /** The result of the source's last text stage, and when it ended. */
  latest?: { first: TextStageResult; at: number };
  folders: FolderWatch;
  /** The failures last reported, so that a lasting one is reported once. Undefined before the first sync. */
  reported?: string;
  reportedAfter?: string;
  retry?: NodeJS.Timeout;
}

/**
 * Syncs sources as they change, until aborted. Each source syncs on its own, so a saved note never waits for a crawl or
 * a model.
 */
export class Watcher {
  readonly #plan: WatchPlan;
  readonly #context: IngestContext & { signal: AbortSignal };
  readonly #sources = new Map<string, WatchedSource>();
  /** The latest text stage of each source whose model stages are due. */
  readonly #unfinished = new Map<string, TextStageResult>();
  readonly #later = coalesce(() => this.#runDueModelStages());

  constructor(plan: WatchPlan, context: IngestContext & { signal: AbortSignal }) {
    this.#plan = plan;
    this.#context = context;
  }

  async run(): Promise<void> {
    const { signal } = this.#context;
    const refreshing = coalesce(() => this.#catchErrors(() => this.#refreshSources()));
    const timers = [
      setInterval(() => refreshing.trigger(), NEW_SOURCE_POLL_MS),
      setInterval(() => {
        for (const { sync } of this.#sources.values()) sync.trigger();
      }, this.#plan.pollMs),
    ];
    refreshing.trigger();

    if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
    const ofSources = [...this.#sources.values()].flatMap(({ sync, after }) => [sync, after]);
    await Promise.all([refreshing, this.#later, ...ofSources].map((each) => each.settled));
    timers.forEach(clearInterval);
    for (const id of this.#sources.keys()) this.#unwatch(id);
  }

  #unwatch(id: string): void {
    const { folders, retry } = this.#sources.get(id)!;
    folders.follow([]);
    clearTimeout(retry);
    this.#sources.delete(id);
  }

  async #refreshSources(): Promise<void> {
    const records = (await this.#context.store.read(readSources)).filter(
      ({ id }) => this.#plan.ids?.includes(id) ?? true,
    );
    const ids = records.map(({ id }) => id);

    for (const id of this.#sources.keys()) if (!ids.includes(id)) this.#unwatch(id);

    for (const id of ids.filter((each) => !this.#sources.has(each))) {
      const sync: Coalesced = coalesce(async () => {
        clearTimeout(watched.retry);
        const isThere = await this.#catchErrors(() => this.#sync(id, watched));
        if (!isThere && this.#sources.has(id)) watched.retry = setTimeout(() => sync.trigger(), RETRY_MS).unref();
      });
      const watched: WatchedSource = {
        sync,
        after: coalesce(() => this.#catchErrors(() => this.#afterSync(watched))),
        folders: new FolderWatch(SETTLE_MS, () => sync.trigger(), this.#context.onNotice),
      };
      this.#sources.set(id, watched);
      sync.trigger();
    }

    for (const record of records) {
      const pollMs = this.#context.registry.pollMsOf(record);
      if (pollMs === undefined) continue;

      const { sync, latest } = this.#sources.get(record.id)!;
      if (!sync.settled && performance.now() - (latest?.at ?? 0) >= pollMs) sync.trigger();
    }
  }

  /** Returns false for a missing folder, which must be polled because no watch would report its return. */
  async #sync(id: string, watched: WatchedSource): Promise<boolean> {
    const first = await runTextStage({ ...this.#plan, ids: [id] }, this.#context);
    const opened = first.opened.find(({ record }) => record.id === id);
    if (!opened || !this.#sources.has(id)) return true;

    // Something may have been saved in a folder between its listing and the start of its watch.
    if (watched.folders.follow(opened.source.watchedFolders?.() ?? [])) watched.sync.trigger();

    const failures = JSON.stringify(first.failures);
    const isNews = watched.reported === undefined || (first.failures.length > 0 && failures !== watched.reported);
    if (isNews || first.added + first.updated + first.removed > 0)
      this.#plan.onSync?.(await buildSyncReport(first, NO_MODEL_WORK, this.#context));
    watched.reported = failures;

    this.#unfinished.set(id, first);
    this.#later.trigger();
    watched.latest = { first, at: performance.now() };
    watched.after.trigger();
    return !first.failures.some(
      ({ uri, code }) => isWithin(uri, opened.record.uri) && uri.startsWith("file:") && code.startsWith("source-"),
    );
  }

  async #afterSync(watched: WatchedSource): Promise<void> {
    const { first } = watched.latest!;
    const failures = (await this.#plan.afterSync?.(first.records.map(({ uri }) => uri))) ?? [];

    const reported = JSON.stringify(failures);
    if (failures.length > 0 && reported !== watched.reportedAfter)
      this.#plan.onSync?.(await buildSyncReport({ ...first, ...NO_CHANGES, failures }, NO_MODEL_WORK, this.#context));
    watched.reportedAfter = reported;
  }

  async #runDueModelStages(): Promise<void> {
    for (const [id, first] of this.#unfinished) {
      this.#unfinished.delete(id);
      await this.#catchErrors(async () => {
        const later = await runModelStages(first, this.#plan);
        if (later.embedded + later.transcribed + later.readByLlm + (later.judged ?? 0) + later.failures.length > 0)
          this.#plan.onSync?.(await buildSyncReport({ ...first, ...NO_CHANGES }, later, this.#context));
      });
    }
  }

  /** Errors such as a busy store or a lost connection do not end the watch. */
  async #catchErrors<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    const { signal, onNotice } = this.#context;
    try {
      return signal.aborted ? undefined : await work();
    } catch (error) {
      if (signal.aborted || codeOf(error) === "not-found") return undefined;
      onNotice?.({
        code: codeOf(error) ?? "watch",
        message: `${messageOf(error)} ${error instanceof ClewError ? error.fix : ""}`.trim(),
      });
      return undefined;
    }
  }
}
