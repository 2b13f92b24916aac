import type { Notice, Progress } from "../../../core/model/progress.ts";
import { screenOf } from "../../../core/terminal/screen.ts";
import { placeOf, safeLine, shorten } from "../../../core/terminal/text.ts";
import { Preview } from "./preview.ts";

const STAGE_LABELS: Record<Progress["stage"], string> = {
  download: "Downloading",
  fetch: "Fetching",
  read: "Reading",
  look: "Reading the pictures of",
  extract: "Extracting",
  embed: "Embedding",
  entail: "Judging",
  llm: "Asking",
  copy: "Copying",
  compare: "Comparing",
  discover: "Working out",
  evaluate: "Asking",
};
const BAR_WIDTH = 20;

/** Work that ends sooner than this shows no progress. */
const MIN_DELAY_MS = 400;
const INTERVAL_MS = { terminal: 100, log: 5000 };

/** Writes progress and notices to standard error. Progress is drawn below any preview, and a notice above it. */
export class Reporter {
  readonly preview: Preview;
  readonly #stream: NodeJS.WriteStream;
  #task = { label: "", startedAt: 0, startedFrom: 0 };
  #nextAt = 0;
  #isDrawn = false;

  constructor(stream: NodeJS.WriteStream, preview = new Preview(process.stdout)) {
    this.#stream = stream;
    this.preview = preview;
  }

  readonly onNotice = (notice: Notice): void => {
    this.clear();
    const screen = screenOf(this.#stream);
    const mark =
      { "model-download": screen.cyan("↓"), watching: screen.cyan("…"), step: screen.dim("·") }[notice.code] ??
      screen.yellow("!");
    this.preview.above(() => this.#stream.write(`${mark} ${safeLine(notice.message)}\n`));
  };

  readonly onProgress = ({ stage, subject, done, total }: Progress): void => {
    const now = Date.now();
    const every = this.#stream.isTTY ? INTERVAL_MS.terminal : INTERVAL_MS.log;
    const label = `${STAGE_LABELS[stage]} ${placeOf(stage === "embed" ? "passages" : subject)}`;

    if (label !== this.#task.label) {
      this.clear();
      this.#task = { label, startedAt: now, startedFrom: done };
      this.#nextAt = now + Math.max(MIN_DELAY_MS, every);
    }
    if (total && done >= total) this.clear();
    if (!total || done >= total || now < this.#nextAt) return;
    this.#nextAt = now + every;

    const rate = (done - this.#task.startedFrom) / (now - this.#task.startedAt);
    const figures = `${Math.floor((100 * done) / total)}%${rate > 0 ? `, ${formatDuration((total - done) / rate)} left` : ""}`;
    if (!this.#stream.isTTY) return void this.#stream.write(`${label}: ${figures}\n`);

    const screen = screenOf(this.#stream);
    const filled = Math.round((BAR_WIDTH * done) / total);
    const bar = screen.cyan("━".repeat(filled)) + screen.dim("─".repeat(BAR_WIDTH - filled));
    this.#stream.write(
      `\r${shorten(label, screen.width - BAR_WIDTH - figures.length - 4)} ${bar} ${screen.dim(figures)}\x1b[K`,
    );
    this.#isDrawn = true;
  };

  clear(): void {
    if (this.#isDrawn) this.#stream.write("\r\x1b[K");
    this.#isDrawn = false;
  }
}

function formatDuration(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / 1000);
  if (seconds < 90) return `${seconds} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
