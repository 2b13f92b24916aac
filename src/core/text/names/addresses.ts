import { decodePercent } from "../decode.ts";
import { isTechnicalTerm } from "../technical-terms.ts";
import { fold, wordsOf } from "../words.ts";

const NOTE_EXTENSION = /\.(?:md|markdown|mdx|mdown|txt|text|org|rst|adoc|html)$/i;

/** Removes what a program adds to a note's name: Notion's id, or the extension of a drawing or a canvas. */
export function withoutNameEnding(name: string): string {
  return name.replace(/(?<=.)(?: [\da-f]{32}(?:(?:_all)?\.csv)?|\.excalidraw|\.canvas)$/i, "");
}

/** A note's name or path, in the form in which a link and its target compare equal. */
export function addressOf(written: string): string {
  return written.normalize("NFC").trim().toLowerCase().replace(NOTE_EXTENSION, "").replace(/\s+/g, " ").slice(0, 300);
}

/** Normalises an anchor, so that "Set-up & use", `#set-up--use` and `#Set-up%20&%20use` compare equal. */
export function anchorOf(written: string): string {
  if (written.startsWith("^")) return written.toLowerCase();
  return wordsOf(written.slice(0, 300).replace(/['’]/g, ""))
    .map((word) => (isTechnicalTerm(word.folded) ? fold(word.text) : word.folded))
    .join("");
}

/**
 * The name of the note in a file. Logseq writes the `/` of a page's name as `___`, and a TextBundle's note has the name
 * of its folder.
 */
export function noteNameOf(key: string): string {
  const path = key.replace(/\.text(?:bundle|pack)\/text\.\w+$/i, "");
  const file = withoutNameEnding(path.slice(path.lastIndexOf("/") + 1).replace(NOTE_EXTENSION, ""));
  return decodePercent(file).replaceAll("___", "/").normalize("NFC");
}

/**
 * Every address by which a link may reach a document: its path from the root, with a leading `/`, each tail of it, and
 * its names.
 */
export function addressesOf(key: string, names: readonly string[]): string[] {
  const parts = key.split("/");
  const tails = parts.map((_, index) => parts.slice(index).join("/"));
  return [...new Set([`/${key}`, ...tails, ...names].map(addressOf))].filter(Boolean);
}
