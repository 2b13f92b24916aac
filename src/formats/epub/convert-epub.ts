import { decodeHtml } from "../../core/text/decode.ts";
import { type Content, type Part, plain } from "../content/content.ts";
import { wordsIn } from "../content/inlines.ts";
import { type Book, drmProtected, openBook } from "./book.ts";
import { type ContentsEntry, chaptersAmong, contentsOf } from "./contents.ts";
import { partsOfPage } from "./read-page.ts";

/** A book's pages in reading order, with a break between chapters. What precedes the first chapter is part of it. */
export async function convertEpub(bytes: Uint8Array): Promise<Content> {
  const book = openBook(bytes);
  const pages = new Map<string, Part[]>();
  for (const path of book.spine) pages.set(path, await readPage(path, book));

  const entries = contentsOf(book).filter(({ path }) => pages.has(path));
  const chapters = chaptersAmong(entries, book.title);
  const places = placesOf(entries, pages);

  const label = book.authors.length > 1 ? "Authors" : "Author";
  const parts: Part[] = [{ kind: "note", label, inlines: plain(book.authors.join("; ")) }];
  let chapterCount = 0;
  const startChapter = () => {
    if (chapterCount++ > 0) parts.push({ kind: "break" });
  };

  for (const [path, page] of pages) {
    // With no contents, each page that has text is a chapter.
    if (chapters.size === 0 && page.length > 0) startChapter();

    // A page with no text still has a place, since a chapter may open with a picture.
    for (let index = 0; index < Math.max(1, page.length); index++) {
      const starting = places.get(`${index} ${path}`) ?? [];
      for (const entry of starting) if (chapters.has(entry)) startChapter();
      parts.push(...withHeading(page[index], starting.at(-1), book));
    }
  }

  const hasText = [...pages.values()].some((page) => page.length > 0);
  const pictures: Part[] = pages.size > 0 ? [{ kind: "unread", what: "pictures" }] : [];
  return { parts: hasText ? parts : pictures, title: book.title, date: book.date };
}

async function readPage(path: string, book: Book): Promise<Part[]> {
  if (/\.(?:jpe?g|png|gif|webp|svg)$/.test(path)) return [];

  const file = book.fileAt(path);
  const html = file && (await decodeHtml(file));
  if (html !== undefined && /^\s*(?:<|$)/.test(html)) return partsOfPage(html, path, book);
  if (file && book.hasRights) throw drmProtected();
  return [{ kind: "unread", what: file ? "a page that is damaged" : "a page that is missing from the file" }];
}

/** The entries that lead to each part, by the part's index and its page's path. */
function placesOf(entries: readonly ContentsEntry[], pages: ReadonlyMap<string, Part[]>): Map<string, ContentsEntry[]> {
  const indexes = new Map<string, number>();
  for (const [path, page] of pages)
    for (const [index, part] of page.entries())
      for (const anchor of ("anchors" in part && part.anchors) || []) indexes.set(`${path}#${anchor}`, index);

  const places = new Map<string, ContentsEntry[]>();
  const lastIndexes = new Map<string, number>();
  for (const entry of entries) {
    const { path, fragment } = entry;
    // An entry whose target is not found stays with the one before it, so that the chapters keep their order.
    const index = fragment ? (indexes.get(`${path}#${fragment}`) ?? lastIndexes.get(path) ?? 0) : 0;
    lastIndexes.set(path, index);

    if (!places.has(`${index} ${path}`)) places.set(`${index} ${path}`, []);
    places.get(`${index} ${path}`)!.push(entry);
  }
  return places;
}

/** Many books set a chapter's title as a paragraph or a picture, so the contents give it its heading. */
function withHeading(part: Part | undefined, entry: ContentsEntry | undefined, { title }: Book): Part[] {
  const own = part ? [part] : [];
  if (!entry || part?.kind === "heading" || entry.label === title) return own;

  const level = entry.depth + 1;
  const isTitle = part?.kind === "paragraph" && wordsIn(part.inlines).toLowerCase() === entry.label.toLowerCase();
  return isTitle
    ? [{ ...part, kind: "heading", level }]
    : [{ kind: "heading", level, inlines: plain(entry.label) }, ...own];
}
