import { type FSWatcher, statSync, watch } from "node:fs";
import { basename } from "node:path";
import { codeOf } from "../domain/errors.ts";
import type { Notice } from "../domain/progress.ts";

/** The store's own files, and what editors and Git keep while they work. */
const NOISE = /^clew\.(?:db|sqlite)|^workspace.*\.json$|\.(?:lock|sw[a-p])$/;

/** How often the source is synced where the system allows no more watches. */
const FALLBACK_MS = 5000;

/**
 * Tells of any change in some folders. It watches folders and not files, so a save by rename is seen like any other, and
 * ten thousand notes take only as many watches as they have folders.
 */
export class FolderWatch {
  readonly #watchers = new Map<string, { watcher: FSWatcher; inode: number }>();
  readonly #settleMs: number;
  readonly #onChange: () => void;
  readonly #onNotice: ((notice: Notice) => void) | undefined;
  #timer: NodeJS.Timeout | undefined;
  #fallback: NodeJS.Timeout | undefined;

  constructor(settleMs: number, onChange: () => void, onNotice?: (notice: Notice) => void) {
    this.#settleMs = settleMs;
    this.#onChange = onChange;
    this.#onNotice = onNotice;
  }

  /** Watches just these from now on, and gives whether any is new. */
  follow(folders: readonly string[]): boolean {
    const wanted = new Set(folders);
    clearTimeout(this.#fallback);
    for (const folder of this.#watchers.keys()) if (!wanted.has(folder)) this.#close(folder);
    return [...wanted].map((folder) => this.#open(folder)).includes(true);
  }

  #open(folder: string): boolean {
    try {
      // A folder that was deleted and made again is another, and the old watch hears nothing of it.
      const { ino: inode } = statSync(folder);
      if (this.#watchers.get(folder)?.inode === inode) return false;
      this.#close(folder);

      const watcher = watch(folder, (_, name) => {
        if (name === basename(folder)) this.#close(folder);
        if (!NOISE.test(name ?? "") && !(name === "index" && basename(folder) === ".git")) this.#changed();
      });
      this.#watchers.set(folder, { inode, watcher: watcher.on("error", () => this.#close(folder)) });
      return true;
    } catch (error) {
      if (codeOf(error) !== "ENOSPC" && codeOf(error) !== "EMFILE") return false;
      this.#onNotice?.({
        code: "watch-limit",
        message: `The system allows no more watches, so changes are looked for every ${FALLBACK_MS / 1000} s.`,
      });
      clearTimeout(this.#fallback);
      this.#fallback = setTimeout(this.#onChange, FALLBACK_MS).unref();
      return false;
    }
  }

  #changed(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#onChange();
    }, this.#settleMs);
  }

  #close(folder: string): void {
    this.#watchers.get(folder)?.watcher.close();
    this.#watchers.delete(folder);
  }
}
