import { existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { ClewError, codeOf, mayBeInUse } from "../../../core/model/errors.ts";
import { isInside } from "../../../core/model/source-uri.ts";
import { spellingOnDisk } from "../../../core/model/spelling-on-disk.ts";
import type { PlannedWrite } from "../../../core/model/writing.ts";
import { appendToFile, createFile, replaceFile } from "../../../core/runtime/atomic-writes.ts";
import type { SourceRecord } from "../../../core/store/source-record.ts";
import { decode } from "../../../core/text/decode.ts";
import { isDrawing } from "../../../formats/markdown/excalidraw-note.ts";
import type { WriteContext } from "../context.ts";
import { reindexSource } from "../reindex-source.ts";
import { WriteLease } from "../write-lease.ts";
import { withInserted } from "./encoding.ts";

const MAX_MEGABYTES = 100;
const MAX_WRITE_MS = 10_000;

/** A snapshot of a source's file, which need not exist yet. The only change that it allows is to insert text. */
export class TargetFile {
  readonly path: string;
  readonly uri: string;
  readonly text: string;
  readonly #bytes: Buffer | undefined;
  readonly #source: SourceRecord;

  private constructor(path: string, source: SourceRecord, bytes: Buffer | undefined, text: string) {
    this.path = path;
    this.uri = pathToFileURL(path).href;
    this.text = text;
    this.#bytes = bytes;
    this.#source = source;
  }

  static async read(given: string, source: SourceRecord): Promise<TargetFile> {
    const path = spellingOnDisk(given);
    const bytes = explainingFileErrors(path, () => {
      requireInside(path, fileURLToPath(source.uri));
      const state = statSync(path, { throwIfNoEntry: false });
      if (state && !state.isFile()) throw refusal(path, "is not a file", "Move it aside.");
      if (state && state.size > MAX_MEGABYTES * 1e6)
        throw refusal(path, `is over the limit of ${MAX_MEGABYTES} MB`, "Split it.");
      return state && readFileSync(path);
    });

    const text = bytes ? decode(bytes) : "";
    if (text === undefined) throw refusal(path, "is not text", "Move it aside.");
    return new TargetFile(path, source, bytes, text);
  }

  get exists(): boolean {
    return this.#bytes !== undefined;
  }

  /**
   * Returns the function that inserts text at the offset `at`. The bytes are encoded now, so that a draft fails if its
   * write would.
   */
  async planInsert(added: string, context: WriteContext, at = this.text.length): Promise<PlannedWrite["write"]> {
    const [path, before] = [this.path, this.#bytes];
    if (isDrawing(path, this.text) || /\.textbundle[\\/]|\.(?:canvas|excalidraw|enex)$/i.test(path))
      throw refusal(path, "is part of a drawing or an export, which writing would damage", "Write to another page.");

    const after = before ? withInserted(before, this.text, at, added) : Buffer.from(added);
    if (!after) throw refusal(path, "is in an encoding that cannot hold this text", "Save it as UTF-8.");

    const put = () => {
      requireInside(path, fileURLToPath(this.#source.uri));
      if (!before) return createFile(path, after);
      return at === this.text.length
        ? appendToFile(path, before, after.subarray(before.length))
        : replaceFile(path, before, after);
    };

    return async () => {
      const lease = new WriteLease(context.registry.folderOf(this.#source.uri), path, MAX_WRITE_MS);
      let isWritten = false;
      if (lease.take()) {
        try {
          isWritten = explainingFileErrors(path, put);
        } finally {
          lease.release();
        }
      }
      return isWritten
        ? { notes: await reindexSource(this.#source, context) }
        : { status: "conflict", notes: ["Something else wrote to it just now. Run this again."] };
    };
  }
}

function requireInside(path: string, root: string): void {
  if (!existsSync(root))
    throw new ClewError("source-missing", `${root} is not there.`, "Check the path, or plug in its disk.");
  if (!isInside(path, root))
    throw refusal(
      path,
      `lies outside ${root}`,
      "Add the folder that holds it, or change the setting that leads there.",
    );
  if (
    relative(root, path)
      .split(sep)
      .some((part) => part.startsWith("."))
  )
    throw refusal(path, "would be hidden", "Change the setting or the name that leads there.");

  for (let part = path; relative(root, part) !== ""; part = dirname(part))
    if (lstatSync(part, { throwIfNoEntry: false })?.isSymbolicLink())
      throw refusal(part, "is a symbolic link, and Clew writes through none", "Add what it leads to as a source.");
}

const refusal = (path: string, cause: string, fix: string) => new ClewError("bad-usage", `${path} ${cause}.`, fix);

function explainingFileErrors<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const code = codeOf(error) ?? "";
    if (!/^E[A-Z]+$/.test(code)) throw error;
    throw new ClewError("source-missing", `${path} cannot be written (${code}). It is as it was.`, fixFor(error));
  }
}

function fixFor(error: unknown): string {
  if (codeOf(error) === "ENOSPC" || codeOf(error) === "EDQUOT") return "Free some space.";
  if (mayBeInUse(error)) return "Close any program that has it open, and check its permissions.";
  return "Check its folder and its permissions.";
}

/** The newlines to add after a text so that it ends in `wanted` of them. */
export function gapAfter(text: string, wanted: number): string {
  const held = /\n*$/.exec(text.slice(-8).replace(/\r\n?/g, "\n"))![0].length;
  return text === "" ? "" : "\n".repeat(Math.max(0, wanted - held));
}
