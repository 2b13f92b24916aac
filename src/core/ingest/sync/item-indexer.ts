import { MAX_DOCUMENT_BYTES } from "../../../formats/limits.ts";
import { problemFrom, tooLarge } from "../../../formats/problems.ts";
import { withoutSecrets } from "../../../formats/secrets.ts";
import { isQuoteKey, quoteKeyPrefix } from "../../model/mail.ts";
import type { Notice } from "../../model/progress.ts";
import { LIKE_REMOVED } from "../../model/skips.ts";
import type { Failure, Item, Read, ReadOptions, Source, SourceDocument } from "../../model/source.ts";
import { pathOf } from "../../model/source-uri.ts";
import type { Structure } from "../../model/structure.ts";
import type { Traits } from "../../store/document-row.ts";
import type { HeldPicture } from "../../store/repositories/pictures.ts";
import { type KnownDocument, PARTLY_READ, SKIPPED } from "../../store/repositories/sources.ts";
import { isOnDisk, type SourceRecord } from "../../store/source-record.ts";
import type { Analyzer } from "../../text/analyzer.ts";
import { storable } from "../../text/decode.ts";
import { contentHash } from "../../text/hash.ts";
import { dayOfFile } from "../../text/stated-day.ts";
import { savedOn } from "../../text/time/short-years.ts";
import { hasShortYear } from "../../text/values/parse-value.ts";
import { wordingOf } from "../../text/wording.ts";
import { documentId } from "../index/document-id.ts";
import { unitIndexer } from "../index/index-unit.ts";
import type { RemovedDocuments } from "../removal/removed-documents.ts";
import { splitDocument } from "../split/split-document.ts";
import type { Batch, BatchContext } from "./batch.ts";
import { describeUnread } from "./describe-unread.ts";
import { Transcriber, type TranscriberContext } from "./transcriber.ts";

/** Raise this whenever the same document would be split or indexed differently, so that a sync derives it again. */
const INDEX_VERSION = 5;

/** The kinds of document whose name or title may say when they were written. */
const NAMED_BY_PEOPLE = new Set([
  "markdown",
  "canvas",
  "org",
  "text",
  "word",
  "odt",
  "slides",
  "epub",
  "notebook",
  "pdf",
  "html",
  "web",
  "image",
  "spreadsheet",
]);

export interface ChangeCounts {
  added: number;
  updated: number;
  removed: number;
  failures: Failure[];
}

export interface ReadContext extends BatchContext, TranscriberContext {
  analyzer: Analyzer;
  onNotice?: (notice: Notice) => void;
}

/** Parses a source's items, and adds to a batch each document that differs from the stored one. */
export class ItemIndexer {
  readonly tally: ChangeCounts = { added: 0, updated: 0, removed: 0, failures: [] };
  readonly #source: Source;
  readonly #record: SourceRecord;
  readonly #batch: Batch;
  readonly #removed: RemovedDocuments;
  readonly #context: ReadContext;
  readonly #versions: string;
  #hasWarned = false;

  constructor(source: Source, record: SourceRecord, batch: Batch, removed: RemovedDocuments, context: ReadContext) {
    this.#source = source;
    this.#record = record;
    this.#batch = batch;
    this.#removed = removed;
    this.#context = context;
    // Stored stamps end in a full stop. Without it, every store would read all its files again.
    this.#versions = `${[source.version, INDEX_VERSION, context.analyzer.language.name].join(".")}.`;
  }

  /**
   * The stamp that is stored for an item. It includes the code's versions, so an upgrade re-reads the item as an edit
   * would.
   */
  stampOf(item: Item): string {
    return `${item.stamp} ${this.#versions}`;
  }

  async read(item: Item, stored: readonly KnownDocument[], onShare: (share: number) => void): Promise<void> {
    const unseen = new Map(stored.map((document) => [document.id, document]));
    const failures: Failure[] = [];
    const transcriber = new Transcriber(this.#context);
    let mayPass = false;
    let lastRemoved: string | undefined;

    for await (const read of this.#documentsOf(item, {
      onShare,
      signal: this.#context.signal,
      transcribe: transcriber.transcribe,
    })) {
      await this.#pause(item);

      if ("skipped" in read) {
        failures.push({ uri: read.uri, code: SKIPPED, message: read.skipped });
        continue;
      }
      if ("failure" in read) {
        failures.push(read.failure);
        mayPass ||= read.passing === true;
        continue;
      }

      // The quotes in a removed message follow it, and stay out with it.
      if (lastRemoved !== undefined && read.key.startsWith(quoteKeyPrefix(lastRemoved))) continue;

      const found = withoutSecrets({ ...read, title: storable(read.title), text: storable(read.text) });
      const { pictures, faults } = transcriber.take(found.uri);
      failures.push(...faults);

      // Only the first caveat is shown, since a source may have one on every row.
      if (found.caveat && !this.#hasWarned)
        this.#context.onNotice?.({ code: "caveat", message: `${pathOf(found.uri)}: ${found.caveat}` });
      this.#hasWarned ||= found.caveat !== undefined;

      const id = documentId(this.#record, item, found.key);
      const removal = this.#removed.find(id, item, found, unseen.has(id));
      if (removal && isOnDisk(this.#record)) failures.push({ uri: found.uri, code: SKIPPED, message: LIKE_REMOVED });
      if (removal && found.envelope) lastRemoved = found.key;
      if (removal?.note) this.#batch.keepOut(item.key, removal.note);
      if (!removal && (await this.#index(id, item, { ...found, pictures }, unseen.get(id), failures)))
        unseen.delete(id);
    }

    if (!mayPass) await this.drop(item.key, [...unseen.values()]);
    this.#batch.record({ key: item.key, stamp: mayPass ? "" : this.stampOf(item), failures });
    this.tally.failures.push(...failures.filter(({ code }) => code !== SKIPPED && code !== PARTLY_READ));
  }

  /** Reads an item's documents. An error fails only this item, and what was stored of it is kept. */
  async *#documentsOf(item: Item, options: ReadOptions): AsyncIterable<Read> {
    try {
      for await (const read of this.#source.read(item, options))
        yield "text" in read && read.text.length > MAX_DOCUMENT_BYTES
          ? tooLarge(read.uri, read.text.length, MAX_DOCUMENT_BYTES)
          : read;
    } catch (error) {
      yield problemFrom(error, item.uri, options.signal);
    }
  }

  async drop(key: string, documents: readonly KnownDocument[]): Promise<void> {
    for (const { id, key: own } of documents) {
      await this.#pause({ key });
      this.#batch.remove(id);
      if (!isQuoteKey(own)) this.tally.removed++;
    }
  }

  /** Commits the batch if it is due. The current item is marked unfinished, so that it is read again after a crash. */
  async #pause(item: { key: string }): Promise<void> {
    this.#context.signal?.throwIfAborted();
    await this.#context.scheduler.yield();
    if (!this.#batch.isDue) return;

    this.#batch.record({ key: item.key, stamp: "" });
    await this.#batch.commit();
  }

  /** Splits and indexes a document, unless it is unchanged. Returns false if it has no text that can be indexed. */
  async #index(
    id: string,
    item: Item,
    document: SourceDocument & { pictures: HeldPicture[] },
    known: KnownDocument | undefined,
    failures: Failure[],
  ): Promise<boolean> {
    const { key, title, uri, kind, collection, readers, line, text, pictures } = document;
    const origin = item.origin ?? item.uri;
    const embeds = !document.skipsEmbedding;
    const traits = traitsOf(document);
    const structure = structureOf(document, item.modifiedAt);
    const day = document.day ?? (NAMED_BY_PEOPLE.has(kind) ? dayOfFile(key, title) : undefined);
    const hash = contentHash(
      this.#versions,
      title,
      uri,
      kind,
      origin,
      collection,
      readers,
      embeds,
      traits,
      pictures,
      structure,
      day,
      text,
    );
    const date = document.date ?? (day ? Date.parse(day) : item.modifiedAt);

    const { units, garbled } = splitDocument(document);
    if ((garbled.length > 0 && kind !== "code") || units.length === 0)
      failures.push(unreadableText(document, garbled, units.length));
    if (units.length === 0) return false;
    if (traits.isPartlyRead) failures.push({ uri, code: PARTLY_READ, message: describeUnread(document) });

    if (known?.hash === hash) {
      if (known.date !== date || known.line !== (line ?? null)) this.#batch.restamp({ id, date, line });
      return true;
    }

    const indexUnit = unitIndexer({ ...document, day }, this.#record.id, this.#context.analyzer);
    const indexed = [];
    for (const unit of units) {
      await this.#context.scheduler.yield();
      indexed.push(indexUnit(unit));
    }

    this.#batch.put({
      id,
      itemKey: item.key,
      origin,
      embeds,
      traits,
      pictures,
      key,
      title,
      uri,
      kind,
      collection,
      readers,
      date,
      line,
      hash,
      text,
      structure,
      units: indexed,
    });
    // A quote is counted with the message that holds it, since most quotes are never shown.
    if (!isQuoteKey(key)) this.tally[known ? "updated" : "added"]++;
    return true;
  }
}

function traitsOf(document: SourceDocument): Traits {
  const { link, derived, dividedInto, unread, media, identifiers, templates, envelope, text } = document;
  return {
    link,
    derived,
    dividedInto,
    isPartlyRead: unread?.length ? true : undefined,
    media,
    identifiers,
    templates,
    wording: envelope && wordingOf(envelope, text),
  };
}

function structureOf(document: SourceDocument, modifiedAt: number): Structure {
  const { aliases, addresses, links, entities, facts, verbatim, hearsay, templates, isPaged } = document;
  const { noteName, outline, properties, tasks, symbols, recordOf, resource, statement } = document;
  return {
    aliases,
    addresses,
    links,
    entities,
    facts,
    verbatim,
    hearsay,
    templates,
    isPaged,
    unread: document.unread,
    noteName,
    outline,
    properties: properties?.map((each) =>
      hasShortYear(String(each.values[0])) && !recordOf ? { ...each, savedOn: savedOn(modifiedAt) } : each,
    ),
    tasks,
    symbols,
    recordOf,
    resource,
    statement,
  };
}

function unreadableText({ uri }: SourceDocument, garbled: readonly number[], kept: number): Failure {
  if (garbled.length === 0)
    return { uri, code: "empty", message: "It has no words. Write in it, delete it, or list it in .clewignore." };

  const what =
    kept === 0
      ? "Its text is garbled, and was not indexed."
      : `Garbled text from line ${garbled[0]} was left out; the rest is indexed.`;
  return { uri, code: "garbled", message: `${what} Save it again as UTF-8 from the program that made it.` };
}
