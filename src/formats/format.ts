// What every format's parser is given and returns, and the helpers that the parsers share.
import { posix } from "node:path";
import type { Read, ReadOptions } from "../core/model/source.ts";
import type { Block, StatedEntity } from "../core/model/structure.ts";
import { decode } from "../core/text/decode.ts";
import type { LibraryEntry } from "./bibtex/entry.ts";
import { BadFile, binary, empty } from "./problems.ts";

/** A file, an attachment or a download. */
export interface FileContent {
  key: string;
  uri: string;
  bytes: Buffer;
  /** For a PDF: the entry of the library that names it. */
  entry?: LibraryEntry;
  /** For a TextBundle's note: the text of its `info.json`. */
  bundleInfo?: string;
  /** For code: the name of the source's folder, if that is itself a Python package. */
  rootPackage?: string;
}

export interface FormatOptions extends ReadOptions {
  /**
   * Reads an attachment, choosing the format by its name. Yields nothing for a format that is not read in attachments.
   */
  readInner(content: FileContent): AsyncIterable<Read>;
}

export type FormatParser = (content: FileContent, options: FormatOptions) => AsyncIterable<Read>;

/** A file's text. A binary or blank file throws `BadFile`. */
export function textOf({ bytes, uri }: FileContent): string {
  const text = decode(bytes);
  if (text !== undefined && text.trim() !== "") return text;

  const { code, message } = (text === undefined ? binary(uri) : empty(uri)).failure;
  throw new BadFile(code, message);
}

const MAX_OPENING_LENGTH = 200;

/** The File entity of a document that is not a note. Its evidence is the document's first line. */
export function fileEntity(key: string, text: string, blocks: readonly Block[]): StatedEntity {
  return {
    type: "File",
    name: key,
    aliases: key.includes("/") ? [posix.basename(key)] : [],
    ...openingOf(text, blocks),
  };
}

export function openingOf(text: string, [first]: readonly Block[]): { start: number; end: number } {
  const { start = 0, end = 0 } = first ?? {};
  const [line = ""] = text.slice(start, Math.min(end, start + MAX_OPENING_LENGTH)).split(/[\r\n]/);
  return { start, end: start + line.replace(/\p{Cs}$/u, "").trimEnd().length };
}

/** The spans of a note that are not prose: its code and its properties. */
export function verbatimOf(blocks: readonly Block[]): { start: number; end: number }[] {
  return blocks
    .filter(({ kind }) => kind === "code" || kind === "properties")
    .map(({ start, end }) => ({ start, end }));
}
