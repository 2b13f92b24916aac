import type { BufferRange } from "./conversation.ts";
import type { DocumentRef, Media } from "./document.ts";
import type { Envelope } from "./mail.ts";
import type { CallOptions, Notice } from "./progress.ts";
import type { Block, Structure } from "./structure.ts";

/** Why a file, a row or a whole source was not read. `message` gives the cause and the fix. */
export interface Failure {
  uri: string;
  code: string;
  message: string;
}

/** The options that say how a source is read. The store keeps them. */
export interface SourceOptions {
  /** The type of source. By default it is worked out from the address. */
  type?: string;
  /** Reads the source as a register, in which each row is an entity of this type. */
  records?: string;
  /** How a register writes a date such as 05/03/2024, where no other date in it shows that. */
  dateOrder?: "dmy" | "mdy";
  /** Reads the pages that a web page leads to. */
  recursive?: boolean;
  /** How many links away from the first page to go. It implies `recursive`. */
  depth?: number;
  /** The most web pages to read. The default is 1,000. */
  maxPages?: number;
  /** Whether a repository is your own work. By default one on this machine is, and one that is cloned is not. */
  access?: "owned" | "read-only";
  /** The branch to read in a repository that is cloned. The default is the repository's default branch. */
  branch?: string;
  /** @internal The ISO time since which Clew may write to the source. */
  writable?: string;
  /**
   * @internal Replaces the address as the seed of the source's id and its documents' ids. It is set when a source was
   * moved, or was added where another had been.
   */
  idSeed?: string;
  /** @internal For uploads: the key of the person who uploaded them. */
  uploader?: string;
  /** @internal For uploads: where the files last were. It is only ever read from, when the store's own folder lacks them. */
  lastFolder?: string;
  /** @internal For conversations: the messages that the source holds. */
  range?: BufferRange;
}

/** One file, page or row, as its source read it. */
export interface SourceDocument extends Structure, Omit<DocumentRef, "id" | "sharedBy" | "isPartlyRead"> {
  /** What `--kind` filters on. */
  kind: string;
  text: string;
  /** For a row or an entry, the line of the file on which it starts. 0 where the text is not the file's own. */
  line?: number;
  /**
   * The blocks, in order and without overlaps. If they are absent, the text is plain, and blank lines end its
   * paragraphs.
   */
  blocks?: Block[];
  /** The document's own date, in milliseconds since 1970. */
  date?: number;
  /**
   * The day on which the document says that it was written, as `2024-03-05`. Answers about time rest on this, so it is
   * never a modified time. If it is absent, the file's name, title and folders are looked at.
   */
  day?: string;
  /** Other names by which `show` and `list` find the document, such as a DOI. */
  identifiers?: string[];
  /** The document is searched by its words alone, as code is. */
  skipsEmbedding?: boolean;
  media?: Media;
  /** @internal For mail: what tells a message from others with the same words. */
  envelope?: Envelope;
  /** A warning about how the document was read, which is not a failure. */
  caveat?: string;
  collection?: string;
  /** Narrows the source's readers to these people and `group:` names. Empty leaves it to the owner alone. */
  readers?: string[];
}

/** What a source lists and reads as one piece, such as a file. It holds any number of documents. */
export interface Item {
  key: string;
  uri: string;
  /** The item's real location, if that is not `uri`. */
  origin?: string;
  /** A value that changes whenever the content may have. An item whose stamp is unchanged is not read again. */
  stamp: string;
  /** In milliseconds since 1970. */
  modifiedAt: number;
  /** The size in bytes, or any other measure of how long the item takes to read. */
  size: number;
}

/** A failure, as a source reports it. */
export interface Problem {
  failure: Failure;
  /**
   * The cause may be transient, like a denied read or an I/O error, so the stored documents are kept and the item is
   * tried again. In a listing, this covers every item whose key is `key` or starts with `key/`.
   */
  passing?: boolean;
  /** In a listing, the item or folder that failed. */
  key?: string;
}

/** Something that is left out on purpose. It is counted by its reason, and is no failure. */
export interface Skipped {
  /** The reason, in a few words. */
  skipped: string;
  uri: string;
}

/** The bytes of an image, with their media type. */
export interface Image {
  bytes: Uint8Array;
  type: string;
}

/** An image file, or a scanned page. */
export interface Picture {
  /** A hash of the picture's content. Transcripts are cached by it, so no picture is analysed twice. */
  hash: string;
  isScan?: boolean;
  load(): Promise<Image | undefined>;
}

/** The text that was made from a picture. */
export interface Transcript {
  ocr?: string;
  caption?: string;
}

export interface ReadOptions {
  signal?: AbortSignal;
  /** @internal Called with the share of a long item that has been read, from 0 to 1. */
  onShare?: (share: number) => void;
  /** @internal Returns undefined until a later stage has analysed the picture. The item is then read again. */
  transcribe?: (picture: Picture) => Promise<Transcript | undefined>;
}

export type Listed = Item | Problem | Skipped;
export type Read = SourceDocument | Problem | Skipped;

export interface ListOptions extends CallOptions {
  /**
   * The keys of the items that the store has. A source whose listing may be incomplete checks those that it did not
   * list.
   */
  stored?: readonly string[];
}

/** Something the user added and Clew keeps in step with. It knows nothing of the store. docs/reference/extending.md has an example. */
export interface Source {
  /**
   * The source's version. Change it whenever the same input would be read differently, so that stored documents are
   * read again.
   */
  readonly version: number | string;
  /** Lists every item. An item that is no longer listed is removed from the store, unless this throws. */
  list(options: ListOptions): AsyncIterable<Listed>;
  /** The item's documents, with distinct keys. If this throws, what was stored of the item is kept. */
  read(item: Item, options: ReadOptions): AsyncIterable<Read>;
  /**
   * Checks that the source is there, and throws `source-missing` if not. The result tells the source apart from an
   * empty stand-in at the same address, such as the mount point of an unplugged disk.
   */
  identify?(signal?: AbortSignal): Promise<string>;
  /**
   * Finds one item as it is now, or undefined if it is gone. Answers call this for what they cite, so it must be quick.
   */
  find?(key: string): Promise<Item | undefined>;
  /** The folders in which the last listing would show a change. A source without this is polled. */
  watchedFolders?(): string[];
  /** @internal The keys of listed items of which a part has since been taken back. What was read of them must not be stored. */
  withdrawn?(): Promise<string[]>;
}

export interface SourceSetting {
  options: SourceOptions;
  /**
   * A folder for what this source keeps between syncs. The source must create it, and it is deleted when the source is
   * removed.
   */
  folder: string;
  onNotice?: (notice: Notice) => void;
}

/** Knows the sources of one type by their addresses, and opens them. */
export interface SourceType {
  readonly name: string;
  /**
   * The canonical address of what the user gave, or undefined if that is not of this type. `isNamed` says that the user
   * named this type.
   */
  locate(given: string, isNamed: boolean): string | undefined;
  open(uri: string, setting: SourceSetting): Source | Promise<Source>;
  /** @internal Asks the server at a web address that no type has located whether it is of this type. */
  probe?(uri: string, signal?: AbortSignal): Promise<boolean>;
  /** @internal How often a watch must poll such a source, if that is sooner than usual. */
  pollMs?(options: SourceOptions): number | undefined;
}

/** Whether an address is a source's own, or lies below it. */
export function isWithin(uri: string, source: string): boolean {
  return uri === source || uri.startsWith(source.endsWith("/") ? source : `${source}/`);
}
