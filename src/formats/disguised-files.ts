// Recognises a file that is about to be read as text, but is markup or another format, so that it is not indexed raw.
import { decode } from "../core/text/decode.ts";
import { BadFile } from "./problems.ts";
import { conversionFor } from "./unread-formats.ts";

const SAMPLE_BYTES = 2048;

const XML_PROLOG = String.raw`(?:<\?[^>]*>\s*|<!--[^>]*>\s*|<!doctype[^>]*>\s*){0,8}`;
const opensWith = (element: string): RegExp => new RegExp(`^${XML_PROLOG}<(?:${element})[\\s>]`, "i");

/** The formats that are read, each by its extension, how it opens and how it ends. */
const READ: [extension: string, opening: RegExp, ending?: RegExp][] = [
  ["pdf", /^%PDF-\d/],
  ["rtf", /^\{\\rtf\d/],
  ["html", /^(?:<\?xml[^>]*>\s*)?<!doctype html/i, />$/],
  ["html", opensWith("html"), /<\/html>$/i],
  ["mht", /(?<![\s\S])(?=[\w-]+: )(?=[\s\S]*^MIME-Version: )[\s\S]*^Content-Type: multipart\/related/im, /--$/],
  ["excalidraw", /^\{\s*"type":\s*"excalidraw"/],
  ["canvas", /^\{\s*"nodes":\s*\[\s*\{[^}]*"type":\s*"(?:text|file|link|group)"/],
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

/**
 * The extension of the format that a file's content shows, if that is not text. It throws `BadFile` for a format that
 * is not read. `extension` is the file's own.
 */
export function trueExtensionOf(bytes: Buffer, extension: string): string | undefined {
  const [head, tail] = [sampleOf(bytes.subarray(0, SAMPLE_BYTES)), sampleOf(bytes.subarray(-SAMPLE_BYTES))];
  const fits = (opening: RegExp, ending?: RegExp) => opening.test(head) && (ending?.test(tail) ?? true);

  const read = READ.find(([, opening, ending]) => fits(opening, ending));
  if (read) return read[0];

  const [name, fix] = NOT_READ.find(([, , opening, ending]) => fits(opening, ending)) ?? [];
  if (name) throw new BadFile("markup", `It is ${name}, which is not read as text. ${fix}`);

  // XML need not declare itself, and one chapter of LaTeX has no preamble.
  const isMarkup = /^(?:xml|xsd|xslt?|opml|plist|gpx|kml|rss|atom|json|tex|latex)$/.test(extension);
  const conversion = conversionFor(extension);
  if (isMarkup) throw new BadFile("markup", `A .${extension} file is not read as text. ${conversion ?? AS_TEXT}`);
  if (conversion && decode(bytes) === undefined)
    throw new BadFile("binary", `A .${extension} file is not read. ${conversion}`);
  return undefined;
}

/** Markup is in ASCII, so dropping the zero bytes of UTF-16 and a byte-order mark is all the decoding that it needs. */
const sampleOf = (bytes: Buffer): string =>
  bytes
    .toString("latin1")
    .replaceAll("\0", "")
    .replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/, "")
    .trim();
