import type { DocumentRef } from "../../../model/document.ts";
import { decodePercent } from "../../../text/decode.ts";
import { noteNameOf } from "../../../text/names/addresses.ts";
import { isDateWord } from "../../structure/values.ts";

const FOLDER_NOTE = /^(?:_?index|readme)$/i;

/** The folders above a file, outermost first, from the one that was added. Those that only name a date are left out. */
export function foldersOf({ key, uri }: Pick<DocumentRef, "key" | "uri">): string[] {
  const within = key.split("/").slice(0, -1);
  const added = uri.startsWith("file:") ? uri.split("/").at(-2 - within.length) : undefined;

  return [decodePercent(added ?? ""), ...within]
    .filter(
      (name) => !name.split(/[\s_-]+/).every((word) => word === "" || isDateWord(word) || /^[qw]\d+$/i.test(word)),
    )
    .map((name) => name.replace(/^\P{L}+/u, ""));
}

/**
 * The folder that says what a file is: "Meetings" for `Meetings/2026/Budget.md`. A note that stands for its own folder,
 * such as `Projects/Roof/Roof.md` or `Projects/Roof/index.md`, belongs to the folder above.
 */
export function homeFolderOf(document: Pick<DocumentRef, "key" | "uri">): string | undefined {
  const [folders, name] = [foldersOf(document), noteNameOf(document.key)];
  const standsForFolder = FOLDER_NOTE.test(name) || name.toLowerCase() === folders.at(-1)?.toLowerCase();
  return folders.at(standsForFolder ? -2 : -1);
}
