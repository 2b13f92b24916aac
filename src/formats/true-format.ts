// Tells what a misnamed file holds, so that markup is never indexed raw. Programs save RTF and HTML under the names
// `.doc` and `.txt`, and plain text under `.doc` and `.rtf`.
import { decode } from "../core/text/decode.ts";
import { BadFile } from "./problems.ts";
import { conversionFor } from "./unread-formats.ts";

const SAMPLE_BYTES = 2048;

const XML_PROLOG = String.raw`(?:<\?[^>]*>\s*|<!--[^>]*>\s*|<!doctype[^>]*>\s*){0,8}`;
const opensWith = (element: string): RegExp => new RegExp(`^${XML_PROLOG}<(?:${element})[\\s>]`, "i");

type ShownFormat = "pdf" | "word" | "html" | "webArchive" | "board" | "text";

/** The formats that are read, each with how it opens and how it ends. */
const READ: [format: ShownFormat, opening: RegExp, ending?: RegExp][] = [
  ["pdf", /^%PDF-\d/],
  ["word", /^\{\\rtf/],
  ["html", /^(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*){0,8}<!doctype html/i],
  ["html", /^<html[^>]*>\s*<(?:head|body|meta)\b/i],
  ["html", opensWith("html"), /<\/html>$/i],
  ["webArchive", /(?<![\s\S])(?=[\w-]+: )(?=[\s\S]*^MIME-Version: )[\s\S]*^Content-Type: multipart\/related/im, /--$/],
  ["board", /^\{\s*"type":\s*"excalidraw"/],
  ["board", /^\{\s*"nodes":\s*\[\s*\{[^}]*"type":\s*"(?:text|file|link|group)"/],
];

const AS_TEXT = "Convert it to Markdown, HTML or plain text.";

/** The markup that is not read, each with its name and what to do. */
const NOT_READ: [name: string, fix: string, opening: RegExp, ending?: RegExp][] = [
  ["Evernote's export", "Rename it to end in .enex.", opensWith("en-export")],
  ["an SVG picture", "Rename it to end in .svg.", opensWith("svg"), /<\/svg>$/],
  ["XML", AS_TEXT, /^<\?xml\s/, />$/],
  ["PostScript", "Convert it to PDF.", /^%!PS/],
  ["LaTeX", conversionFor("tex")!, /^(?:%[^\n]*\n\s*)*\\(?:documentclass|RequirePackage)\b/],
  [
    "JSON",
    "To make each row an entity, add it as a .json file with --records and a type.",
    /^(?:\[\s*)?\{\s*"[^"\n]*"\s*:/,
    /[}\]]$/,
  ],
];

/** The formats that take any text, and so would index the markup of a misnamed file. */
const PLAIN_FORMATS = ["markdown", "text", "org"];

/**
 * The format to read a file in, given the one that its name says and its extension. It throws `BadFile` for markup that
 * is not read.
 */
export function trueFormatOf<Named extends string>(
  named: Named,
  extension: string,
  bytes: Buffer,
): Named | ShownFormat {
  // A `.docx` that holds a page or a few words is a failed download, and so is not looked into.
  const isPlain = PLAIN_FORMATS.includes(named);
  if (!isPlain && extension !== "doc" && extension !== "rtf") return named;

  const [head, tail] = [sampleOf(bytes.subarray(0, SAMPLE_BYTES)), sampleOf(bytes.subarray(-SAMPLE_BYTES))];
  const fits = (opening: RegExp, ending?: RegExp) => opening.test(head) && (ending?.test(tail) ?? true);

  const read = READ.find(([, opening, ending]) => fits(opening, ending));
  if (read) return read[0];
  if (!isPlain && (signatureOf(bytes) || head === "" || !isText(bytes))) return named;

  const [name, fix] = NOT_READ.find(([, , opening, ending]) => fits(opening, ending)) ?? [];
  if (name) throw new BadFile("markup", `It is ${name}, which is not read as text. ${fix}`);

  refuseByExtension(extension, bytes);
  return isPlain ? named : "text";
}

/** XML need not declare itself, and one chapter of LaTeX has no preamble. */
function refuseByExtension(extension: string, bytes: Buffer): void {
  const conversion = conversionFor(extension);
  if (/^(?:xml|xsd|xslt?|opml|plist|gpx|kml|rss|atom|json|tex|latex)$/.test(extension))
    throw new BadFile("markup", `A .${extension} file is not read as text. ${conversion ?? AS_TEXT}`);
  if (conversion && !isText(bytes)) throw new BadFile("binary", `A .${extension} file is not read. ${conversion}`);
}

const SIGNATURES = [
  ["zip", /^PK/],
  ["rtf", /^\{\\rtf/],
  ["html", opensWith("!doctype html|html")],
  ["xml", /^</],
  ["mime", /^(?:[\w-]+:.*\r?\n)*mime-version:/i],
] as const;

/** What a word processor's file is, by its first bytes. */
export function signatureOf(bytes: Uint8Array): (typeof SIGNATURES)[number][0] | undefined {
  const head = sampleOf(Buffer.from(bytes.subarray(0, SAMPLE_BYTES)));
  return SIGNATURES.find(([, pattern]) => pattern.test(head))?.[0];
}

const isText = (bytes: Buffer): boolean => decode(bytes.subarray(0, SAMPLE_BYTES)) !== undefined;

/** Markup is in ASCII, so dropping the zero bytes of UTF-16 and a byte-order mark is all the decoding that it needs. */
const sampleOf = (bytes: Buffer): string =>
  bytes
    .toString("latin1")
    .replaceAll("\0", "")
    .replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/, "")
    .trim();
