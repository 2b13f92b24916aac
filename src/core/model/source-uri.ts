/** Converts between the paths that users write and the addresses under which the store knows sources and documents. */
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { decodePercent, storable } from "../text/decode.ts";
import { spellingOnDisk } from "./spelling-on-disk.ts";

/** Whether the text is an address such as `https://…`, and so is no path on this machine. */
export const isRemote = (given: string): boolean => /^(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(given);

/** Whether a host is this machine. An address writes `::1` in brackets, and a flag does not. */
export const isLoopback = (host: string): boolean => /^(?:localhost|127(?:\.\d+){1,3}|::1|\[::1\])$/i.test(host);

/** Whether a path is the folder itself, or lies below it. */
export function isInside(path: string, folder: string): boolean {
  const below = relative(folder, path);
  return below.split(sep)[0] !== ".." && !isAbsolute(below);
}

/** The canonical address of a file, a folder or a page, however the user spelled it. The file need not exist. */
export function sourceUri(given: string, cwd: string): string {
  if (isRemote(given)) return URL.canParse(given) ? new URL(given).href.replace(/#.*/s, "") : given;
  return pathToFileURL(realPath(resolvePath(given, cwd))).href;
}

/** An absolute path, from one that may be relative, start with `~` or be a `file:` URL. */
export function resolvePath(given: string, cwd: string): string {
  return spellingOnDisk(resolve(cwd, localPath(given) ?? given.replace(/^~(?=$|[\\/])/, () => homedir())));
}

/**
 * The path of a `file:` address. It is undefined if the address was written on another kind of system, such as a
 * Windows share on Linux.
 */
export function localPath(uri: string): string | undefined {
  try {
    return uri.startsWith("file://") ? fileURLToPath(uri) : undefined;
  } catch {
    return undefined;
  }
}

/** The prefix of every address within a folder. The address of a drive or a share ends in a slash already. */
export const startOfWithin = (folder: string): string => (folder.endsWith("/") ? folder : `${folder}/`);

/** Each missing folder costs a call, and a path that someone made up may have thousands. */
const MAX_MISSING_DEPTH = 16;

/** A path with its symbolic links resolved, and in the letter case that the disk has. The path need not exist. */
export function realPath(path: string, missing = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path || missing > MAX_MISSING_DEPTH
      ? path
      : join(realPath(dirname(path), missing + 1), basename(path));
  }
}

/** Letters outside ASCII, with the one before them, which an accent may belong to. */
const ENCODED_LETTERS = /(?:(?<!%.?)[A-Za-z])?(?:%[89A-F][\dA-F])+/g;

/**
 * An address, and those whose names differ from it only in how accents are encoded. The disk cannot say which is meant
 * once the file is gone.
 */
export function uriSpellings(uri: string): string[] {
  const respelled = (form: string, part: RegExp) =>
    uri.replace(part, (names) =>
      names.replace(ENCODED_LETTERS, (run) => encodeURI(decodePercent(run).normalize(form))),
    );
  return [...new Set([uri, ...["NFC", "NFD"].flatMap((form) => [respelled(form, /.+/), respelled(form, /[^/]+$/)])])];
}

/** An address as a person would write it: a path for a file, followed by `#id` for a row. */
export function pathOf(uri: string): string {
  if (!uri.startsWith("file:")) return uri.startsWith("clew:") ? decodePercent(uri) : uri;

  const [file = "", row] = uri.split("#");
  try {
    return fileURLToPath(file) + (row === undefined ? "" : `#${decodeURIComponent(row)}`);
  } catch {
    // The address was written on another kind of machine.
    return uri;
  }
}

/** The address of a file, or of a row written as `rows.jsonl#id`. */
export function documentUri(given: string, cwd: string): string {
  const [, file, row] =
    /^(.+?\.(?:jsonl|ndjson|csv|tsv|xlsx|xlsm|ods|bib|mbox|eml|enex|bear2bk|textpack))#(.+)$/is.exec(given) ?? [];
  return file && row ? `${sourceUri(file, cwd)}#${encodeURIComponent(storable(row))}` : sourceUri(given, cwd);
}

/** The nearest folder, at or above a path, that holds a file or a folder of this name. */
export function nearestHolding(path: string, name: string): string | undefined {
  if (existsSync(join(path, name))) return path;
  return dirname(path) === path ? undefined : nearestHolding(dirname(path), name);
}
