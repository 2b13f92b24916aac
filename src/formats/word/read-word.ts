import { posix } from "node:path";
import type { Read, ReadOptions } from "../../core/model/source.ts";
import { decodePercent } from "../../core/text/decode.ts";
import { documentOf } from "../content/document-of.ts";
import type { FileContent } from "../format.ts";
import { convertInProcess } from "../isolation/isolate.ts";
import { EXTERNAL_URL, relativeLink } from "../markdown/markdown-links.ts";
import { BadFile, empty, OLD_WORD_FILE } from "../problems.ts";

/** The first bytes of a Word 97 file, and of a newer file that has a password. */
const COMPOUND_FILE = Buffer.from("d0cf11e0", "hex");
const ENCRYPTED_PART = Buffer.from("EncryptedPackage", "utf16le");

/** Reads a word processor's file, which is DOCX or RTF by its first bytes, whatever its name says. */
export async function* readWord(file: FileContent, options: ReadOptions): AsyncIterable<Read> {
  const { key, uri, bytes } = file;
  if (bytes.length === 0) return yield empty(uri);

  if (bytes.subarray(0, 4).equals(COMPOUND_FILE)) {
    if (/\.doc$/i.test(key)) return yield { skipped: OLD_WORD_FILE, uri };
    throw bytes.includes(ENCRYPTED_PART)
      ? new BadFile("encrypted", "It has a password. Save a copy as .docx without a password.")
      : new BadFile("damaged", "It is in the old .doc format, despite its name. Open it, and save it as .docx.");
  }

  const targetOf = (href: string) => {
    const path = relativeHrefOf(href, file);
    return path === undefined ? undefined : { ...relativeLink(path, key), otherwise: undefined };
  };
  yield documentOf(file, await convertInProcess("word", bytes, options), { kind: "word", targetOf });
}

/** Word often writes a link to a neighbouring file as a whole `file:` address. Undefined if it leaves the source. */
function relativeHrefOf(href: string, { key, uri }: FileContent): string | undefined {
  if (!EXTERNAL_URL.test(href)) return href;
  if (!href.startsWith("file:///") || !uri.startsWith("file:///")) return undefined;

  const pathOf = (address: string): string => decodePercent(address.slice("file://".length));
  const path = posix.relative(posix.dirname(pathOf(uri)), pathOf(href));
  return posix.join(posix.dirname(key), path).startsWith("../") ? undefined : path;
}
