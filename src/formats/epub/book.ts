// An EPUB is a ZIP of web pages. `META-INF/container.xml` names a package file, which has the book's title, its
// files (the manifest), and their reading order (the spine).
import { posix } from "node:path";
import { decodePercent } from "../../core/text/decode.ts";
import { openArchive } from "../archive/open-archive.ts";
import { attributeOf, childOf, childrenOf, descendantsOf, type Element, parseXml, textIn } from "../archive/xml.ts";
import { BadFile } from "../problems.ts";

export interface Book {
  title?: string;
  authors: string[];
  date?: string;
  /** The paths of the pages, in reading order. */
  spine: string[];
  /** The paths of the contents: EPUB 3's page, and EPUB 2's NCX file. */
  navigation?: string;
  ncx?: string;
  /** Whether the book has the licence of a shop, by which a page that is not text is taken to be encrypted. */
  hasRights: boolean;
  fileAt(path: string | undefined): Buffer | undefined;
}

const NEVER_TEXT = /\.(?:jpe?g|png|gif|webp|avif|tiff?|bmp|[ot]tf|woff2?|mp[34]|m4[av]|ogg|opus|wav|webm|pdf|js)$/i;

export const drmProtected = (): BadFile =>
  new BadFile("encrypted", "It is protected by DRM, so only its shop's app can open it. Get a copy without DRM.");

export function openBook(bytes: Uint8Array): Book {
  const entries = Object.entries(openArchive(bytes, (name) => !NEVER_TEXT.test(name)));
  const files = new Map(entries.map(([name, data]) => [keyOf(posix.join("/", name)), data]));
  const fileAt: Book["fileAt"] = (path) => {
    const data = files.get(keyOf(path ?? ""));
    return data && Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  };
  const elementsAt = (path: string, name: string): Element[] => {
    const file = fileAt(path);
    return file ? descendantsOf(parseXml(file), name) : [];
  };

  const [rootFile] = elementsAt("/META-INF/container.xml", "rootfile");
  const packagePath = resolveHref("/", attributeOf(rootFile, "full-path") ?? "").path;
  const packageFile = fileAt(packagePath);
  if (!packageFile) throw new BadFile("damaged", "It has no package file, so it is not an EPUB. Get it again.");

  const root = parseXml(packageFile);
  const pages = pagesOf(root, packagePath);

  // Fonts are often listed here too, in books that have no DRM.
  const encrypted = new Set(
    elementsAt("/META-INF/encryption.xml", "CipherReference").map(({ attribs }) =>
      keyOf(resolveHref("/", attribs.URI ?? "").path),
    ),
  );
  if (pages.spine.some((path) => encrypted.has(keyOf(path)))) throw drmProtected();

  const hasRights = ["/rights.xml", "/META-INF/rights.xml", "/META-INF/sinf.xml"].some(fileAt);
  return { ...metadataOf(childOf(root, "metadata")), ...pages, hasRights, fileAt };
}

/** Where an `href` in the file at `from` leads. */
export function resolveHref(from: string, href: string): { path: string; fragment?: string } {
  const [path = "", fragment] = href.split("#").map(decodePercent);
  return { path: keyOf(path === "" ? from : posix.resolve(posix.dirname(from), path)), fragment };
}

/** Books that were made on Windows or macOS often differ from their own links in case or in composed letters. */
const keyOf = (path: string): string => path.normalize("NFC").toLowerCase();

function pagesOf(root: Element, packagePath: string): Pick<Book, "spine" | "navigation" | "ncx"> {
  const items = childrenOf(childOf(root, "manifest"), "item").map(({ attribs }) => attribs);
  const byId = new Map(items.map((item) => [item.id, item]));
  const pathOf = (item: Record<string, string> | undefined) => item && resolveHref(packagePath, item.href ?? "").path;

  const spine = childOf(root, "spine");
  const pages = childrenOf(spine, "itemref").flatMap(({ attribs }) => {
    const item = byId.get(attribs.idref);
    return pathOf(/html/.test(item?.["media-type"] ?? "") ? item : (byId.get(item?.fallback ?? "") ?? item)) ?? [];
  });
  return {
    spine: [...new Set(pages)],
    navigation: pathOf(items.find(({ properties = "" }) => properties.split(/\s/).includes("nav"))),
    ncx: pathOf(byId.get(spine?.attribs.toc ?? "") ?? items.find((item) => /dtbncx/.test(item["media-type"] ?? ""))),
  };
}

function metadataOf(metadata: Element | undefined): Pick<Book, "title" | "authors" | "date"> {
  const roles = new Map(
    descendantsOf(metadata, "meta")
      .filter(({ attribs }) => attribs.property === "role")
      .map((meta) => [meta.attribs.refines, textIn(meta).trim()]),
  );
  const isAuthor = (creator: Element) =>
    (attributeOf(creator, "role") ?? roles.get(`#${creator.attribs.id}`) ?? "aut") === "aut";

  // Calibre writes the year 101 for a date that it does not know.
  const dates = descendantsOf(metadata, "date").filter((date) => !textIn(date).trim().startsWith("0"));
  const published = dates.find((date) => /publication/.test(attributeOf(date, "event") ?? "")) ?? dates[0];
  return {
    title: textIn(descendantsOf(metadata, "title")[0]).trim(),
    authors: descendantsOf(metadata, "creator")
      .filter(isAuthor)
      .flatMap((creator) => textIn(creator).trim() || []),
    date: textIn(published).trim(),
  };
}
