import { ClewError, codeOf, messageOf } from "../domain/errors.ts";
import type { Failure } from "../domain/source.ts";
import { readSources } from "../store/directory.ts";
import type { IngestContext } from "./context.ts";
import { FolderWatch } from "./folder-watch.ts";
import { type FirstStage, laterStages, type Stages } from "./later-stages.ts";
import { Repeater } from "./repeater.ts";
import { readSourcesNow, reportOf, type SyncReport } from "./sync-sources.ts";

export interface WatchPlan extends Stages {
  /** Absent for every source, and then those that are added meanwhile are followed too. */
  ids?: readonly string[];
  /** How often every source is synced, whether or not anything was noticed. */
  pollMs: number;
  /** Called after each sync of some sources, by address, whether or not they had changed. */
  afterSync?: (sources: readonly string[]) => Promise<Failure[]>;
  /** Told as soon as a change is searchable, and again when the slow stages have done anything. */
  onSync?(report: SyncReport): void;
}

/** An editor may save in several steps, such as a write and a rename. */
const SETTLE_MS = 40;
const LOOK_FOR_NEW_SOURCES_MS = 2000;
const RETRY_MS = 5000;

const NOTHING_LATER = { embedded: 0, unembedded: 0, transcribed: 0, readByLlm: 0, failures: [] };

interface Followed {
  sync: Repeater;
  folders: FolderWatch;
  /** The failures that were last told, so that one that lasts is told once. Absent before its first sync. */
  told?: string;
  retry?: NodeJS.Timeout;
}

/** Keeps sources in step until the signal ends it. Each source has its own turn, so a saved note never waits for a crawl or a model. */
export class Watcher {
  readonly #plan: WatchPlan;
  readonly #context: IngestContext & { signal: AbortSignal };
  readonly #sources = new Map<string, Followed>();
  /** The latest first stage of each source whose later stages are due. */
  readonly #unfinished = new Map<string, FirstStage>();
  readonly #later = new Repeater(() => this.#finish());

  constructor(plan: WatchPlan, context: IngestContext & { signal: AbortSignal }) {
    this.#plan = plan;
    this.#context = context;
  }

  async run(): Promise<void> {
    const { signal } = this.#context;
    const enrolling = new Repeater(() => this.#guarded(() => this.#enrol()));
    const timers = [
      setInterval(() => enrolling.ask(), LOOK_FOR_NEW_SOURCES_MS),
      setInterval(() => {
        for (const { sync } of this.#sources.values()) sync.ask();
      }, this.#plan.pollMs),
    ];
    enrolling.ask();

    if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
    await Promise.all(
      [enrolling, this.#later, ...[...this.#sources.values()].map(({ sync }) => sync)].map((each) => each.settled),
    );
    timers.forEach(clearInterval);
    for (const id of this.#sources.keys()) this.#leave(id);
  }

  #leave(id: string): void {
    const { folders, retry } = this.#sources.get(id)!;
    folders.follow([]);
    clearTimeout(retry);
    this.#sources.delete(id);
  }

  async #enrol(): Promise<void> {
    const ids = (await this.#context.store.read(readSources))
      .map(({ id }) => id)
      .filter((id) => this.#plan.ids?.includes(id) ?? true);

    for (const id of this.#sources.keys()) if (!ids.includes(id)) this.#leave(id);

    for (const id of ids.filter((each) => !this.#sources.has(each))) {
      const sync: Repeater = new Repeater(async () => {
        clearTimeout(followed.retry);
        const isThere = await this.#guarded(() => this.#sync(id, followed));
        if (!isThere && this.#sources.has(id)) followed.retry = setTimeout(() => sync.ask(), RETRY_MS).unref();
      });
      const followed: Followed = {
        sync,
        folders: new FolderWatch(SETTLE_MS, () => sync.ask(), this.#context.onNotice),
      };
      this.#sources.set(id, followed);
      sync.ask();
    }
  }

  /** False if it is a folder that is missing, which no watch would tell the return of. */
  async #sync(id: string, followed: Followed): Promise<boolean> {
    const first = await readSourcesNow({ ...this.#plan, ids: [id] }, this.#context);
    const opened = first.opened.find(({ record }) => record.id === id);
    if (!opened || !this.#sources.has(id)) return true;

    // Something may have been saved in a folder between its listing and the start of its watch.
    if (followed.folders.follow(opened.source.watchedFolders?.() ?? [])) followed.sync.ask();

    const failures = JSON.stringify(first.failures);
    const isNews = followed.told === undefined || (first.failures.length > 0 && failures !== followed.told);
    if (isNews || first.added + first.updated + first.removed > 0)
      this.#plan.onSync?.(await reportOf(first, NOTHING_LATER, this.#context));
    followed.told = failures;

    this.#unfinished.set(id, first);
    this.#later.ask();
    return !first.failures.some(
      ({ uri, code }) => uri === opened.record.uri && uri.startsWith("file:") && code.startsWith("source-"),
    );
  }

  async #finish(): Promise<void> {
    for (const [id, first] of this.#unfinished) {
      this.#unfinished.delete(id);
      await this.#guarded(async () => {
        const later = await laterStages(first, this.#plan);
        if (later.embedded + later.transcribed + later.readByLlm + later.failures.length > 0)
          this.#plan.onSync?.(
            await reportOf({ ...first, added: 0, updated: 0, removed: 0, failures: [] }, later, this.#context),
          );
      });
    }
  }

  /** A busy store or a lost connection ends nothing. */
  async #guarded<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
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
