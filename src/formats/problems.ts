import { ClewError, codeOf, messageOf } from "../core/model/errors.ts";
import type { Problem } from "../core/model/source.ts";

export function problem(uri: string, code: string, message: string): Problem {
  return { failure: { uri, code, message } };
}

/** The problem for a file system error. The error may be temporary, so the stored document is kept. */
export function unreadable(uri: string, error: unknown): Problem {
  return { ...problem(uri, "unreadable", whyUnreadable(codeOf(error) ?? messageOf(error))), passing: true };
}

function whyUnreadable(code: string): string {
  if (code === "EBUSY") return "Another program has it open. Close it there, then sync.";
  if (code === "EPERM" && process.platform === "darwin")
    return "macOS keeps it from this program. Allow that in System Settings, under Privacy & Security, then sync.";
  if (code === "EACCES" || code === "EPERM")
    return "It cannot be read: permission denied. Give yourself read access, then sync.";
  return `It cannot be read (${code}). Check the disk, then sync.`;
}

/** Why a Word 97 file is skipped. */
export const OLD_WORD_FILE = "in Word's old .doc format (save it as .docx)";

export function binary(uri: string): Problem {
  return problem(uri, "binary", "It holds binary data, not text. Save it as text, or list it in .clewignore.");
}

export function empty(uri: string): Problem {
  return problem(uri, "empty", "It is empty. Write in it, delete it, or list it in .clewignore.");
}

export function tooLarge(uri: string, size: number, limit: number): Problem {
  return problem(uri, "too-large", overTheLimit(size, limit));
}

/** The size is rounded up, so that it is never the limit itself. */
export const overTheLimit = (size: number, limit: number): string =>
  `It is ${(Math.ceil(size / 1e5) / 10).toFixed(1)} MB, over the limit of ${limit / 1e6} MB. Split it into smaller files.`;

/** A fault in one file. A format's parser throws it, and it is reported as that file's failure. */
export class BadFile extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/**
 * Turns an error that was thrown while reading an item into its problem. Cancellation and store errors are rethrown.
 */
export function problemFrom(error: unknown, uri: string, signal?: AbortSignal): Problem {
  signal?.throwIfAborted();
  if (error instanceof ClewError && error.code.startsWith("store-")) throw error;
  if (error instanceof BadFile) return problem(uri, error.code, error.message);
  return {
    ...problem(uri, "unreadable", `It cannot be read (${messageOf(error).slice(0, 200)}). The next sync tries again.`),
    passing: true,
  };
}
