// Reads a book's table of contents, and decides which of its entries are the chapters.
import { childOf, childrenOf, type Element, parseXml, textIn } from "../archive/xml.ts";
import { formatNumber } from "../content/number-formats.ts";
import { elementsIn } from "../html/parse.ts";
import { type Book, resolveHref } from "./book.ts";

export interface ContentsEntry {
  label: string;
  /** From 0. */
  depth: number;
  path: string;
  fragment?: string;
}

const CHAPTER_WORD = /^(?:chapter|chap\.|chapitre|kapitel|cap[ií]tulo|capitolo|hoofdstuk|rozdział|глава|第) ?/;
const OPENING_NUMBER = /^(?:\d+(?![.,]?\d)|[a-z]+(?:-[a-z]+)?(?![\p{L}'’]))/u;
const FRONT_MATTER =
  /^(?:cover|(?:half[ -]?)?title(?: ?page)?|copyright(?: page)?|imprint|(?:table of )?contents|dedication|epigraph|foreword|preface|acknowledge?ments)$/i;

/** The entries in order. A book with no readable contents has none. */
export function contentsOf(book: Book): ContentsEntry[] {
  const rootAt = (path: string | undefined) => {
    const file = book.fileAt(path);
    return file?.includes("<") ? parseXml(file) : undefined;
  };

  const page = rootAt(book.navigation);
  const lists = page ? elementsIn(page).filter(({ name }) => name === "nav") : [];
  const list = lists.find((nav) => /\btoc\b/.test(nav.attribs["epub:type"] ?? "")) ?? lists[0];
  const entries = entriesOfList(childOf(list, "ol"), book.navigation ?? "", 0);
  return entries.length > 0 ? entries : entriesOfNcx(childOf(rootAt(book.ncx), "navMap"), book.ncx ?? "", 0);
}

function entriesOfList(list: Element | undefined, from: string, depth: number): ContentsEntry[] {
  return childrenOf(list, "li").flatMap((item) => {
    const link = childOf(item, "a");
    return [...entryOf(link, link?.attribs.href, from, depth), ...entriesOfList(childOf(item, "ol"), from, depth + 1)];
  });
}

function entriesOfNcx(parent: Element | undefined, from: string, depth: number): ContentsEntry[] {
  return childrenOf(parent, "navPoint").flatMap((point) => [
    ...entryOf(childOf(point, "navLabel"), childOf(point, "content")?.attribs.src, from, depth),
    ...entriesOfNcx(point, from, depth + 1),
  ]);
}

function entryOf(label: Element | undefined, href: string | undefined, from: string, depth: number): ContentsEntry[] {
  return href ? [{ label: textIn(label).replace(/\s+/g, " ").trim(), depth, ...resolveHref(from, href) }] : [];
}

/**
 * The entries at which chapters start. If the book numbers them from 1 without a gap, those are taken, so that a
 * citation's "chapter 3" is the book's own. Otherwise they are the outermost entries that are not front matter.
 */
export function chaptersAmong(entries: readonly ContentsEntry[], title: string | undefined): Set<ContentsEntry> {
  const levels: ContentsEntry[][] = [];
  for (const entry of entries) {
    levels[entry.depth] ??= [];
    levels[entry.depth]!.push(entry);
  }

  const [numbered = []] = levels.map(numberedAmong).sort((one, other) => other.length - one.length);
  if (numbered.length > 1) return new Set(numbered);

  const named = levels.map((level) => level.filter(({ label }) => label !== title && !FRONT_MATTER.test(label)));
  return new Set(named.find((level) => level && level.length > 1) ?? named[0]);
}

/** The entries that are numbered 1, 2, 3 and so on. None, if the numbers start again, as they may in a second part. */
function numberedAmong(level: readonly ContentsEntry[]): ContentsEntry[] {
  const numbered: ContentsEntry[] = [];
  let style: string | undefined;

  for (const entry of level) {
    const [written] = OPENING_NUMBER.exec(entry.label.toLowerCase().replace(CHAPTER_WORD, "")) ?? [];
    const is = (count: number, format: string) => formatNumber(count, format).toLowerCase() === written;

    // "I" may be the first word of a title, so a lone first entry can be replaced by another.
    const opening = numbered.length <= 1 && ["decimal", "lowerRoman", "cardinalText"].find((each) => is(1, each));
    if (opening) [style, numbered.length] = [opening, 0];
    if (style && is(numbered.length + 1, style)) numbered.push(entry);
    else if (style && numbered.length > 1 && is(1, style) && written !== "i") return [];
    else if (style && numbered.length > 2 && is(2, style)) return [];
  }
  return numbered;
}
