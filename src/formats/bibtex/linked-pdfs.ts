import { existsSync, realpathSync, type Stats, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Item, Listed, Problem } from "../../core/model/source.ts";
import { isInside } from "../../core/model/source-uri.ts";
import { spellingOnDisk } from "../../core/model/spelling-on-disk.ts";
import { decode } from "../../core/text/decode.ts";
import { contentHash } from "../../core/text/hash.ts";
import { itemOf } from "../../sources/files/walk.ts";
import { MAX_CONTAINER_BYTES } from "../limits.ts";
import { problem } from "../problems.ts";
import { type LibraryEntry, libraryEntryOf, withCrossrefs } from "./entry.ts";
import { JabRefSettings, pathsIn } from "./jabref.ts";
import { parseLibrary } from "./syntax.ts";

interface SourceBounds {
  /** The folder that item keys are relative to. */
  base: string;
  /** Whether the source is the whole of `base`. If so, a PDF there that was not listed was ignored on purpose. */
  isFolder: boolean;
  mayReachOut: boolean;
}

/**
 * Adds the PDFs that a source's BibTeX libraries link to its items. A PDF's stamp includes its entry, so the PDF is
 * read again when the entry changes.
 */
export async function withLinkedPdfs(
  items: readonly Item[],
  { base, isFolder, mayReachOut }: SourceBounds,
): Promise<{ listed: Listed[]; entries: Map<string, LibraryEntry>; folders: string[] }> {
  const listed = new Map(items.map((item) => [item.key, item]));
  const entries = new Map<string, LibraryEntry>();
  const others: Listed[] = [];
  const folders = new Set<string>();

  for (const library of items.filter(({ key, size }) => !isPdf(key) && size <= MAX_CONTAINER_BYTES)) {
    const bytes = await readFile(fileURLToPath(library.uri)).catch(() => undefined);
    // While a library is unreadable, none of the PDFs that it may link is treated as deleted.
    if (!bytes)
      others.push({
        ...problem(library.uri, "unreadable", "The PDFs that it names cannot be listed."),
        passing: true,
        key: "",
      });

    const parsed = parseLibrary((bytes && decode(bytes)) ?? "");
    const home = dirname(fileURLToPath(library.uri));
    const places = [
      ...new JabRefSettings(parsed.comments).fileFolders.map((folder) => resolve(home, folder)),
      home,
      sep,
    ];

    for (const entry of withCrossrefs(parsed.entries)) {
      for (const written of pathsIn(entry.fields.get("file") ?? entry.fields.get("pdf"))) {
        const uri = `${library.uri}#${encodeURIComponent(entry.key)}`;
        const found = isPdf(written) ? locate(written, places) : undefined;
        const key = found && relative(base, found.path).replaceAll(sep, "/");
        const isInBase = found && isInside(found.path, base);

        if (!isPdf(found?.path ?? written)) others.push({ skipped: "named by a library, and not a PDF", uri });
        else if (!mayReachOut && !isInBase)
          others.push({ skipped: "named by a library, and not in the repository", uri });
        else if (!found) others.push(missing(uri, written, places[0]!, base));
        else if (!entries.has(key!) && (listed.has(key!) || !(isInBase && isFolder))) {
          const item = itemOf(key!, pathToFileURL(found.path).href, found.state);
          entries.set(key!, libraryEntryOf(entry));
          listed.set(key!, { ...item, stamp: `${item.stamp} ${contentHash(entries.get(key!)).slice(0, 12)}` });
          folders.add(dirname(found.path));
        }
      }
    }
  }
  return { listed: [...listed.values(), ...others], entries, folders: [...folders] };
}

/**
 * The problem of a missing PDF. If its folder is missing too, its disk may be unplugged, so the stored document is
 * kept.
 */
function missing(uri: string, written: string, place: string, base: string): Problem {
  const path = resolve(place, written.replaceAll("\\", "/"));
  const failure = problem(
    uri,
    "missing-pdf",
    `Its file ${written} is not there. Correct the entry's \`file\`, or plug in its disk.`,
  );
  return existsSync(dirname(path))
    ? failure
    : { ...failure, passing: true, key: relative(base, path).replaceAll(sep, "/") };
}

const isPdf = (path: string): boolean => /\.pdf$/i.test(path);

/**
 * Finds a linked file in the first folder that has it. Mendeley omits an absolute path's first slash, so the root is
 * tried last.
 */
function locate(written: string, places: readonly string[]): { path: string; state: Stats } | undefined {
  for (const place of places) {
    try {
      const path = realpathSync.native(spellingOnDisk(resolve(place, written.replaceAll("\\", "/"))));
      const state = statSync(path);
      if (state.isFile()) return { path, state };
    } catch {
      // The file may be in the next folder.
    }
  }
  return undefined;
}
