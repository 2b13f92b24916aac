import { pageLabel, withSharer } from "../../../core/display/title.ts";
import { pathOf } from "../parts/wording.ts";
import type { Citation, DocumentRef } from "../server/types.ts";
import { linkWith, parameter } from "../state/route.ts";

type Place = Omit<Citation, "quote">;

export const titleOf = (document: DocumentRef): string => withSharer(document.title || document.key, document);

const spanOf = ({ start, end }: Place): string => `${start}-${end}`;

/** A checksum of a quote. Links carry it with their offsets, so that the wrong words are not marked after an edit. */
export const checksumOf = (quote: string): string =>
  [...quote].reduce((sum, letter) => (Math.imul(sum, 31) + letter.codePointAt(0)!) >>> 0, 7).toString(36);

export const labelOf = (place: Place): string => `${place.document.id} ${spanOf(place)}`;

export function locationOf({
  document,
  line,
  page,
  external,
  server,
}: Pick<Place, "document" | "line" | "page" | "external" | "server">): string {
  if (external) return server && server !== "local" ? `${server} · ${document.key}` : document.uri;
  if (document.uri.startsWith("clew:statements")) return "linked by hand";

  const made = document.derived?.map((method) => (method === "ocr" ? "by OCR" : "a model’s caption")) ?? [];
  const position = page ? [pageLabel(document, page)] : line ? [`line ${line}`] : [];
  const whose = document.sharedBy ? [`from ${document.sharedBy}`] : [];
  return [...whose, fileOf(document), ...position, ...made].join(" · ");
}

/** The file to show for a document. A row's key is only its id, so the file's name is taken from its address. */
export function fileOf({ key, uri }: DocumentRef): string {
  const file = /^(?:file:|clew:uploads).*\/([^/#]+)#/.exec(uri)?.[1];
  return file ? pathOf(`file://${file}`) : key;
}

/** A link to the current page with the cited span open beside it. A live source has no document to open. */
export const linkToSpan = (place: Citation): string =>
  linkWith(
    place.external
      ? {}
      : { doc: place.document.id, span: `${spanOf(place)}-${checksumOf(place.quote)}`, sheet: undefined },
  );

export const linkToDocument = (id: string): string => linkWith({ doc: id, span: undefined, sheet: undefined });

export const isOpen = (place: Place): boolean =>
  parameter("doc") === place.document.id && `${parameter("span")}-`.startsWith(`${spanOf(place)}-`);

/**
 * The link that opens a document outside Clew. Documents supply these addresses, so only known schemes are allowed, and
 * never one such as `javascript:`.
 */
export function outsideLinkOf({ link, uri }: DocumentRef): { href: string; label: string } | undefined {
  const programs = { "obsidian:": "Obsidian", "logseq:": "Logseq", "http:": "", "https:": "" };
  for (const href of [link ?? "", uri]) {
    const found = Object.entries(programs).find(([scheme]) => href.startsWith(scheme));
    if (found) return { href, label: found[1] ? `Open in ${found[1]}` : "Open the original" };
  }
  return undefined;
}
