import { ClewError } from "../../core/model/errors.ts";
import { formatOf } from "../../formats/file-formats.ts";
import { isSecretFile } from "../../formats/secrets.ts";
import { RESERVED_ON_WINDOWS } from "../../sources/files/reserved-names.ts";

/** The names that every system can keep unchanged, and that no source skips as hidden. */
const FILE_NAME = /^(?![. ])[^\\/:*?"<>|\p{Cc}\p{Cs}]+$/u;
const MAX_NAME_BYTES = 200;

export function checkFileName(name: string): void {
  if (!FILE_NAME.test(name) || RESERVED_ON_WINDOWS.test(name) || Buffer.byteLength(name) > MAX_NAME_BYTES)
    throw new ClewError(
      "bad-usage",
      `${JSON.stringify(name.slice(0, 80))} cannot be a file's name.`,
      `Use up to ${MAX_NAME_BYTES} bytes, with no dot first and none of \\ / : * ? " < > |.`,
    );

  const format = formatOf(name);
  if (format && (format === "markdown" || !isSecretFile(name))) return;
  throw new ClewError(
    "source-unsupported",
    `${name} ${format ? "may hold secrets, so it is not read" : "is not in a format that Clew reads"}.`,
    "Upload Markdown, text, PDF, Word, OpenDocument, slides, EPUB, a notebook, a spreadsheet, HTML, BibTeX, mail, JSONL, code or an image.",
  );
}
