import { existsSync, statSync } from "node:fs";
import { open, stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { ClewError, codeOf } from "../../core/model/errors.ts";
import type {
  Item,
  Listed,
  Read,
  ReadOptions,
  Source,
  SourceDocument,
  SourceSetting,
} from "../../core/model/source.ts";
import { realPath } from "../../core/model/source-uri.ts";
import { detectEncoding } from "../../core/text/decode.ts";
import type { LibraryEntry } from "../../formats/bibtex/entry.ts";
import { fullDatabaseOf, isBundleInfo, isNotionDatabase } from "../../formats/exports/export-names.ts";
import { extensionOf, FORMATS, type Format, formatOf, readContent } from "../../formats/file-formats.ts";
import { readJsonl } from "../../formats/jsonl.ts";
import { MAX_CONTAINER_BYTES, MAX_LISTED_TABLE_BYTES } from "../../formats/limits.ts";
import { MAILDIR_MESSAGE, whyMailFileLeftOut } from "../../formats/mail/mail-names.ts";
import { shrinkOversized } from "../../formats/markdown/embedded-data.ts";
import { binary, OLD_WORD_FILE, problem, tooLarge, unreadable } from "../../formats/problems.ts";
import { isSecretFile } from "../../formats/secrets.ts";
import { formatSignedBy } from "../../formats/signatures.ts";
import { isWorkbook, UNREAD_SPREADSHEET } from "../../formats/tables/register-files.ts";
import { readBundleInfo, withBundleStamp } from "./bundle-info.ts";
import { fileIdOf } from "./file-id.ts";
import { fileLines } from "./file-lines.ts";
import { itemOf, walk } from "./walk.ts";

/** The formats whose size limit does not count embedded pictures. */
const MAY_EMBED_DATA: readonly Format[] = ["markdown", "text", "org", "html"];

const SECRET = "may hold secrets";
const AS_A_DOCUMENT = "It was read as one document. To make each row an entity, add it with --records and a type.";

/** A folder or a single file. The sources for vaults, Logseq graphs and repositories extend this class. */
export class FileSource implements Source {
  readonly version: number | string = 2;
  protected readonly path: string;
  /** Whether a BibTeX library in the source may link to PDFs outside the source. */
  protected readonly mayReachOut: boolean = true;
  readonly #store: string | undefined;
  readonly #rootPackage: string | undefined;
  #folders: string[] = [];
  /** The library entry that links to each PDF, by the PDF's key. */
  #entries = new Map<string, LibraryEntry>();

  constructor(uri: string, setting?: SourceSetting) {
    this.path = fileURLToPath(uri);
    this.#rootPackage = existsSync(resolve(this.path, "__init__.py")) ? basename(this.path) : undefined;
    this.#store = setting && realPath(dirname(dirname(setting.folder)));
  }

  async identify(): Promise<string> {
    const state = await stat(this.path, { bigint: true }).catch((error: unknown) => {
      const cause = codeOf(error) === "ENOENT" ? "is not there" : `cannot be reached (${codeOf(error)})`;
      throw new ClewError("source-missing", `${this.path} ${cause}.`, "Check the path, or plug in its disk.");
    });

    if (state.isDirectory() || state.isFile()) return fileIdOf(state);
    throw new ClewError(
      "source-unsupported",
      `${this.path} is neither a file nor a folder.`,
      "Save it to a file and add that.",
    );
  }

  async *list(): AsyncIterable<Listed> {
    const papers: Item[] = [];
    for (const found of this.files()) {
      if (!("stamp" in found)) yield found;
      else if (/\.(?:pdf|bib|bibtex)$/i.test(found.key)) papers.push(found);
      else if (found.uri.includes(".textbundle/")) yield withBundleStamp(found);
      else yield this.#rootPackage ? { ...found, stamp: `${found.stamp} ${this.#rootPackage}` } : found;
    }
    if (!papers.some(({ key }) => formatOf(key) === "bibtex")) return yield* papers;

    const { withLinkedPdfs } = await import("../../formats/bibtex/linked-pdfs.ts");
    const base = this.#base();
    const linked = await withLinkedPdfs(papers, { base, isFolder: base === this.path, mayReachOut: this.mayReachOut });
    this.#entries = linked.entries;
    this.#folders.push(...linked.folders);
    yield* linked.listed;
  }

  async find(key: string): Promise<Item | undefined> {
    try {
      const path = resolve(this.#base(), key);
      const state = await stat(path);
      return state.isFile() ? itemOf(key, pathToFileURL(path).href, state) : undefined;
    } catch {
      return undefined;
    }
  }

  watchedFolders(): string[] {
    return this.#folders;
  }

  async *read(item: Item, options: ReadOptions): AsyncIterable<Read> {
    try {
      for await (const found of this.#readFile(item, options)) yield "text" in found ? this.amend(found) : found;
    } catch (error) {
      if (!/^E[A-Z]+$/.test(codeOf(error) ?? "")) throw error;
      yield unreadable(item.uri, error);
    }
  }

  protected formatOf(key: string): Format | undefined {
    const format = formatOf(key);
    if (format) return format;
    if (MAILDIR_MESSAGE.test(key)) return "message";

    // Thunderbird's mailboxes have no extension, and each has an index beside it.
    return extensionOf(key) === "" && (basename(key) === "mbox" || existsSync(resolve(this.path, `${key}.msf`)))
      ? "mbox"
      : undefined;
  }

  protected whyLeftOut(key: string, isFolder: boolean): string | undefined {
    if (isFolder) return undefined;

    const format = this.formatOf(key);
    if (format !== "markdown" && isSecretFile(basename(key))) return SECRET;
    if (isBundleInfo(key) || (key === "info.json" && this.path.endsWith(".textbundle")))
      return "a TextBundle's settings";
    if (isNotionDatabase(key) && existsSync(resolve(this.path, fullDatabaseOf(key))))
      return "a view of a Notion database that is read whole";
    if (format && basename(key).startsWith("~$")) return "an office program's lock file";
    if (format === "mbox" || format === "message") return whyMailFileLeftOut(key, format === "mbox");
    return format
      ? undefined
      : `not a format that is read (${extensionOf(key) ? `.${extensionOf(key)}` : "no extension"})`;
  }

  /** A hook by which a subclass adjusts each document that a format's parser yields. */
  protected amend(document: SourceDocument): SourceDocument {
    return document;
  }

  /** The folder that item keys are relative to. */
  #base(): string {
    return statSync(this.path).isDirectory() ? this.path : dirname(this.path);
  }

  protected files(): Iterable<Listed> {
    const state = statSync(this.path);
    const uri = pathToFileURL(this.path).href;
    const name = basename(this.path);
    this.#folders = state.isDirectory() ? [] : [dirname(this.path)];

    if (!state.isDirectory())
      return [
        isSecretFile(name)
          ? problem(uri, "secret", `It ${SECRET}, so it is not read. If it holds none, rename it.`)
          : itemOf(name, uri, state),
      ];
    return walk({
      root: this.path,
      store: this.#store,
      whyLeftOut: (key, isFolder) => this.whyLeftOut(key, isFolder),
      onFolder: (path) => this.#folders.push(path),
    });
  }

  async *#readFile(item: Item, options: ReadOptions): AsyncIterable<Read> {
    const { key, uri } = item;
    const path = fileURLToPath(item.origin ?? uri);
    const format = this.formatOf(key) ?? formatShownBy(key, await readUpTo(path, HEAD_BYTES));
    const onBytes = (bytes: number) => options.onShare?.(Math.min(1, bytes / item.size));

    if (format === "mbox")
      return yield* (await import("../../formats/mail/read-mbox.ts")).readMbox(item, path, options, onBytes);
    if (format === "enex")
      return yield* (await import("../../formats/exports/read-enex.ts")).readEnex(item, path, options, onBytes);
    if (format === "jsonl") {
      const head = await readUpTo(path, HEAD_BYTES);
      return yield* detectEncoding(head) ? readJsonl(item, fileLines(path, onBytes)) : [binary(uri)];
    }

    if (format === "delimited" && path !== this.path && item.size > MAX_LISTED_TABLE_BYTES)
      return yield { skipped: "table over 1 MB", uri };

    const [limit] = FORMATS[format];
    const isGenerated = format === "code" && path !== this.path;
    const mayShrink = MAY_EMBED_DATA.includes(format) && item.size <= MAX_CONTAINER_BYTES;
    if (item.size > limit && !mayShrink)
      return yield isGenerated ? { skipped: "code over 1 MB", uri } : tooLarge(uri, item.size, limit);

    const entry = this.#entries.get(key);
    const bytes = mayShrink
      ? shrinkOversized(await readUpTo(path, MAX_CONTAINER_BYTES), key)
      : await readUpTo(path, limit + 1);
    const bundleInfo = await readBundleInfo(path);
    const caveat = path === this.path && (format === "delimited" || format === "workbook") ? AS_A_DOCUMENT : undefined;
    for await (const found of readContent(
      format,
      { key, uri, bytes, entry, bundleInfo, rootPackage: this.#rootPackage },
      options,
    )) {
      const isRefused = path === this.path && "skipped" in found && found.skipped === OLD_WORD_FILE;
      if (isRefused) yield problem(uri, "binary", "It is in Word's old .doc format. Open it, and save it as .docx.");
      else yield caveat && "text" in found ? { caveat, ...found } : found;
    }
  }
}

const HEAD_BYTES = 8192;

/** Guesses the format of a file that was added by name and has no known extension. */
function formatShownBy(key: string, head: Buffer): Format {
  if (UNREAD_SPREADSHEET.test(key) && isWorkbook(head)) return "workbook";

  const text = head.toString("latin1");
  const signed = formatSignedBy(text);
  if (signed) return signed;
  if (/^From \S+ .*\d\d:\d\d.*\r?\n[\w-]+: /.test(text)) return "mbox";
  if (/^[\w-]+: /.test(text) && /^from: .*@/im.test(text) && /^(?:message-id|received|mime-version): /im.test(text))
    return "message";
  return /^\s*<(?:!doctype html|html)/i.test(text) ? "html" : "text";
}

async function readUpTo(path: string, limit: number): Promise<Buffer> {
  const file = await open(path);
  try {
    if ((await file.stat()).size <= limit) return await file.readFile();
    return (await file.read(Buffer.alloc(limit), 0, limit, 0)).buffer;
  } finally {
    await file.close();
  }
}
