import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { copyFile, link, mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { ClewError, codeOf, mayBeInUse } from "../domain/errors.ts";
import type { CallOptions } from "../domain/progress.ts";
import { addSources } from "../ingest/add-sources.ts";
import type { SyncReport } from "../ingest/sync-sources.ts";
import { formatOf } from "../sources/file-formats.ts";
import { RESERVED_ON_WINDOWS } from "../sources/files/reserved-names.ts";
import { isSecretFile } from "../sources/secrets.ts";
import { sourceUri } from "../sources/source-uri.ts";
import { readSources } from "../store/directory.ts";
import { listDocuments } from "../store/repositories/finding.ts";
import { contentHash } from "../text/hash.ts";
import type { Caller } from "./caller.ts";

export interface Upload {
  name: string;
  bytes: number;
  /** An ISO time. */
  modifiedAt: string;
}

/** What every system can keep as a file of that very name, and no source leaves out as hidden. */
const FILE_NAME = /^(?![. ])[^\\/:*?"<>|\p{Cc}\p{Cs}]+$/u;
const LONGEST_NAME_BYTES = 200;

/** Files that a caller sends to a server. Each caller's are one source, which at first they alone may read. */
export class Uploads {
  readonly #caller: Caller;

  constructor(caller: Caller) {
    this.#caller = caller;
  }

  get #folder(): string {
    const { name, connection } = this.#caller;
    const readable = name?.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40);
    const own = name === undefined ? "uploads" : `uploads-${readable}-${contentHash(name).slice(0, 12)}`;
    return join(connection.settings.uploads, own);
  }

  async list(): Promise<Upload[]> {
    const uploads: Upload[] = [];
    for (const name of existsSync(this.#folder) ? (await readdir(this.#folder)).sort() : []) {
      const state = await stat(join(this.#folder, name)).catch(() => undefined);
      if (state) uploads.push({ name, bytes: state.size, modifiedAt: state.mtime.toISOString() });
    }
    return uploads;
  }

  /** Keeps a file, in place of any of that name, once all of it has come. Gives the function that then indexes it. */
  async save(name: string, content: AsyncIterable<Uint8Array>): Promise<(call: CallOptions) => Promise<SyncReport>> {
    const path = join(this.#folder, checked(name));
    const [partial, earlier] = ["partial", "earlier"].map((kind) =>
      join(dirname(this.#folder), `.${kind}-${randomUUID()}`),
    ) as [string, string];

    try {
      await mkdir(this.#folder, { recursive: true, mode: 0o700 });
      await pipeline(content, createWriteStream(partial));
      // Some disks have no hard links.
      if (existsSync(path)) await link(path, earlier).catch(() => copyFile(path, earlier));
      await rename(partial, path);
      return (call) => this.#indexOrUndo(name, earlier, call).finally(() => rm(earlier, { force: true }));
    } catch (error) {
      await rm(earlier, { force: true });
      // Windows replaces no file that is being read.
      if (process.platform === "win32" && mayBeInUse(error))
        throw new ClewError("store-busy", `The server's copy of ${name} is in use.`, "Send it again in a moment.");
      if (codeOf(error) !== "ENOSPC") throw error;
      throw new ClewError("store-full", `The server's disk has no room for ${name}.`, "Tell its owner.");
    } finally {
      await rm(partial, { force: true });
    }
  }

  async remove(name: string, call: CallOptions = {}): Promise<SyncReport> {
    if (!(await this.list()).some((upload) => upload.name === name))
      throw new ClewError("not-found", "You have uploaded no file of that name.", "List your uploads.");

    await rm(join(this.#folder, name), { force: true });
    return this.#index({ ...call, signal: undefined });
  }

  /** A file of which nothing can be read is refused, and the one that it replaced comes back. */
  async #indexOrUndo(name: string, earlier: string, call: CallOptions): Promise<SyncReport> {
    const [report, path] = [await this.#index(call), join(this.#folder, name)];
    const failure = report.failures.find(({ uri }) => uri === sourceUri(path, path));
    if (
      !failure ||
      (
        await this.#caller.read({ source: this.#folder }, (reader) =>
          listDocuments(reader, "", { offset: 0, limit: 1 }, failure.uri),
        )
      ).count > 0
    )
      return report;

    await (existsSync(earlier) ? rename(earlier, path) : rm(path, { force: true }));
    await this.#index({});
    throw new ClewError(
      "source-unsupported",
      `${name} cannot be read. ${failure.message.split(/(?<=\.) /)[0]}`,
      "Nothing was kept of it.",
    );
  }

  /** Brings the store into step with the caller's files. An LLM costs the owner money, so it waits for their next sync. */
  #index(call: CallOptions): Promise<SyncReport> {
    const { name } = this.#caller;
    return this.#caller.forThemselves(call, async (context) => {
      const uri = sourceUri(this.#folder, context.cwd);
      const isKnown = (await context.store.read(readSources)).some((source) => source.uri === uri);
      const readers = isKnown ? undefined : name === undefined ? [] : [name];

      const placement = {
        collections: [],
        projects: [],
        readers,
        restoresRemoved: false,
        options: { type: "uploads" },
      };
      const stages = { embedAtMost: Number.POSITIVE_INFINITY, usesLlm: name === undefined, readsPictures: true };
      return addSources([this.#folder], placement, stages, context);
    });
  }
}

function checked(name: string): string {
  if (!FILE_NAME.test(name) || RESERVED_ON_WINDOWS.test(name) || Buffer.byteLength(name) > LONGEST_NAME_BYTES)
    throw new ClewError(
      "bad-usage",
      `${JSON.stringify(name.slice(0, 80))} cannot be a file's name.`,
      `Use up to ${LONGEST_NAME_BYTES} bytes, with no dot first and none of \\ / : * ? " < > |.`,
    );

  const format = formatOf(name);
  if (format && (format === "markdown" || !isSecretFile(name))) return name;
  throw new ClewError(
    "source-unsupported",
    `${name} ${format ? "may hold secrets, so it is not read" : "is not in a format that Clew reads"}.`,
    "Upload Markdown, text, PDF, Word, HTML, BibTeX, mail, JSONL, code or an image.",
  );
}
