import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { findByName } from "../../core/display/same-name.ts";
import { register } from "../../core/ingest/sources/register-sources.ts";
import { type SyncReport, syncSources } from "../../core/ingest/sync/sync-sources.ts";
import { ClewError, codeOf, mayBeInUse } from "../../core/model/errors.ts";
import type { CallOptions } from "../../core/model/progress.ts";
import type { Failure } from "../../core/model/source.ts";
import { realPath } from "../../core/model/source-uri.ts";
import { UPLOADS } from "../../core/model/uploads.ts";
import type { Caller } from "../../core/runtime/caller.ts";
import type { Context } from "../../core/runtime/connection.ts";
import { uploaderKey } from "../../core/store/authors.ts";
import { readKnownDocuments } from "../../core/store/repositories/sources.ts";
import { dropUpload, findUploadsSource, readUploadDates } from "../../core/store/repositories/uploads.ts";
import { readSources, type SourceRecord } from "../../core/store/source-record.ts";
import { uploadsFolder } from "../../sources/uploads-folder.ts";
import { checkFileName } from "./file-names.ts";
import { gatherUploads } from "./gather.ts";
import { PendingUpload } from "./pending-upload.ts";
import { undoAbandonedUploads, undoUpload } from "./undo.ts";
import { WorkFolder } from "./work-folder.ts";

export interface Upload {
  name: string;
  bytes: number;
  /** An ISO time. */
  modifiedAt: string;
  /** The store has its text, and the file is lost. */
  isMissing?: boolean;
}

/** The files that one caller has sent to a server. They form one source, which at first only that caller may read. */
export class Uploads {
  readonly #caller: Caller;

  constructor(caller: Caller) {
    this.#caller = caller;
  }

  #requireWritable(): Promise<void> {
    return this.#caller.connection.run({}, async ({ store }) => store.requireWritable());
  }

  get #root(): string {
    return this.#caller.connection.settings.uploads;
  }

  async list(): Promise<Upload[]> {
    const source = await this.#source();
    if (!source) return [];

    const uploads = new Map<string, Upload>();
    const dates = await this.#caller.forThemselves({}, ({ store }) =>
      store.read((sql) => readUploadDates(sql, source.id)),
    );
    for (const { name, date } of dates)
      uploads.set(name, { name, bytes: 0, modifiedAt: new Date(date).toISOString(), isMissing: true });

    const folder = uploadsFolder(this.#root, source.uri);
    for (const name of existsSync(folder) ? await readdir(folder) : []) {
      const state = name.startsWith(".") ? undefined : await stat(join(folder, name)).catch(() => undefined);
      if (state) uploads.set(name, { name, bytes: state.size, modifiedAt: state.mtime.toISOString() });
    }
    return [...uploads.values()].sort((left, right) => (left.name < right.name ? -1 : 1));
  }

  /** Who besides the owner may read the caller's uploads, or will when there are any. Null is every caller. */
  async readers(): Promise<string[] | null> {
    const source = await this.#source();
    return source ? source.readers : this.#firstReaders();
  }

  /**
   * Receives a file, and gives the function that then keeps and indexes it. Unless that succeeds, nothing has changed.
   * A file that replaces another takes that one's spelling of the name.
   */
  async save(
    name: string,
    content: AsyncIterable<Uint8Array>,
    { replace = false } = {},
  ): Promise<(call: CallOptions) => Promise<SyncReport>> {
    checkFileName(name);
    await this.#requireWritable();
    await this.#settle();
    await this.#earlierOf(name, replace);

    const pending = new PendingUpload(await WorkFolder.create(this.#root).catch((error) => rethrow(error, name)));
    const undo = async (error: unknown) => {
      await undoUpload(pending, this.#caller.connection, Number.POSITIVE_INFINITY);
      return rethrow(error, name);
    };

    await pending.receive(name, content).catch(undo);
    return async (call) => {
      const report = await this.#caller
        .forThemselves(call, (context) => this.#keep(name, replace, pending, context))
        .catch(undo);
      await pending.work.remove();
      return report;
    };
  }

  async remove(name: string, { confirm = false }: { confirm?: boolean } = {}): Promise<SyncReport> {
    await this.#requireWritable();
    await this.#settle();
    const [source, upload] = [await this.#source(), findByName(await this.list(), name)];
    if (!source || !upload)
      throw new ClewError("not-found", "You have uploaded no file of that name.", "List your uploads.");
    if (!confirm)
      throw new ClewError(
        "unconfirmed",
        `That would delete the server's only copy of ${describe(upload)}.`,
        "To delete it, set `yes`.",
      );

    return this.#caller.forThemselves({}, async (context) => {
      const folder = uploadsFolder(this.#root, source.uri);
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await rm(join(folder, upload.name), { force: true });

      const removed = await context.store.write((sql) => dropUpload(sql, source.id, upload.name));
      const report = await this.#index(source.id, context);
      return { ...report, removed: report.removed + removed };
    });
  }

  async #keep(name: string, replace: boolean, pending: PendingUpload, context: Context): Promise<SyncReport> {
    // The name is checked again, since another file of that name may have come meanwhile.
    const earlier = await this.#earlierOf(name, replace);
    const known = await this.#source();
    const uri = known?.uri ?? (await this.#newAddress(context));
    const [folder, kept] = [uploadsFolder(this.#root, uri), earlier?.name ?? name];

    const { UploadsSource } = await import("./uploads-source.ts");
    const incoming = new UploadsSource(uri, pending.incoming);
    const fault = earlier && (await incoming.whyUnreadable(context));
    if (fault) throw unreadable(name, fault);

    context.signal?.throwIfAborted();
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const id = await this.#register(uri, known, context);

    // With no earlier file to put back, the upload cannot be undone, so it ignores the signal.
    if (earlier?.isMissing) {
      await rename(join(pending.incoming, name), join(folder, kept));
      return this.#index(id, { ...context, signal: undefined });
    }

    await pending.putInPlace(name, folder, {
      source: uri,
      name: kept,
      isFirst: !known,
      isReplacement: earlier !== undefined,
    });
    const report = await this.#index(id, context);

    const failure = report.failures.find((each) => each.uri === incoming.uriOf(kept));
    if (failure && (await context.store.read((sql) => readKnownDocuments(sql, id, [kept]))).length === 0)
      throw unreadable(name, failure);

    context.signal?.throwIfAborted();
    await pending.commit();
    return report;
  }

  async #earlierOf(name: string, replace: boolean): Promise<Upload | undefined> {
    const earlier = findByName(await this.list(), name);
    if (!earlier || replace) return earlier;
    throw new ClewError(
      "unconfirmed",
      `That would replace the server's only copy of ${describe(earlier)}.`,
      "Give the new file another name, or set `replace`.",
    );
  }

  #source(): Promise<SourceRecord | undefined> {
    return this.#caller.forThemselves({}, ({ store }) =>
      store.read((sql) => findUploadsSource(sql, this.#caller.name)),
    );
  }

  #firstReaders(): string[] {
    return this.#caller.name === undefined ? [] : [this.#caller.name];
  }

  /**
   * Tidies the uploads folder, since another process may have restored a backup, or been killed, since the store was
   * opened.
   */
  async #settle(): Promise<void> {
    await this.#caller.forThemselves({}, ({ store, onNotice }) => gatherUploads(store, this.#root, onNotice));
    await undoAbandonedUploads(this.#caller.connection);
  }

  /**
   * Chooses an address that no source has and whose folder is empty. An earlier person of the same name may have left
   * files behind.
   */
  async #newAddress({ store }: Context): Promise<string> {
    const { name } = this.#caller;
    const taken = new Set((await store.read(readSources)).map(({ uri }) => uri));
    const readable = [...(name ?? "").replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, 40).join("");
    const first = UPLOADS.prefix + (name === undefined ? "uploads" : `uploads-${readable}-${uploaderKey(name)}`);

    for (let number = 1; ; number++) {
      const uri = number === 1 ? first : `${first}-${number}`;
      const files = await readdir(uploadsFolder(this.#root, uri)).catch(() => []);
      if (!taken.has(uri) && files.length === 0) return uri;
    }
  }

  async #register(uri: string, known: SourceRecord | undefined, context: Context): Promise<string> {
    const lastFolder = realPath(uploadsFolder(this.#root, uri));
    if (known?.options.lastFolder === lastFolder) return known.id;

    const placement = {
      collections: [],
      projects: [],
      readers: known ? undefined : this.#firstReaders(),
      restoresRemoved: false,
      options: { type: UPLOADS.kind, uploader: uploaderKey(this.#caller.name), lastFolder },
    };
    return register({ kind: UPLOADS.kind, uri }, "", placement, context);
  }

  /**
   * Brings the store into step with the caller's files. An LLM costs the owner money, so it waits for their next sync.
   */
  async #index(id: string, context: Context): Promise<SyncReport> {
    const usesLlm = this.#caller.name === undefined;
    const report = await syncSources(
      { ids: [id], embedAtMost: Number.POSITIVE_INFINITY, usesLlm, readsPictures: true, entails: true },
      context,
    );

    // An earlier file that is lost is no fault of this call, and `list` tells of it.
    const failures = report.failures.filter(({ code }) => code !== "upload-missing");
    return { ...report, failures, earlierFailures: report.earlierFailures + report.failures.length - failures.length };
  }
}

const describe = ({ name, bytes, modifiedAt, isMissing }: Upload): string =>
  isMissing
    ? `the text of ${name}`
    : `${name} (${bytes.toLocaleString("en")} bytes, uploaded on ${modifiedAt.slice(0, 10)})`;

function unreadable(name: string, { message }: Failure): ClewError {
  return new ClewError(
    "source-unsupported",
    `${name} cannot be read. ${message.split(/(?<=\.) /)[0]}`,
    "Nothing was kept of it.",
  );
}

function rethrow(error: unknown, name: string): never {
  // Windows replaces no file that is being read.
  if (process.platform === "win32" && mayBeInUse(error))
    throw new ClewError("store-busy", `The server's copy of ${name} is in use.`, "Send it again in a moment.");
  if (codeOf(error) !== "ENOSPC") throw error;
  throw new ClewError("store-full", `The server's disk has no room for ${name}.`, "Tell its owner.");
}
