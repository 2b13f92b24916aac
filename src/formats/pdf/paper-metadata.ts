import type { ExtractedPage, PdfText } from "./pdf-text.ts";
import type { PdfLine } from "./reading-order.ts";
import { cellsOf, mainRun, rowsOf, textOfRow } from "./rows.ts";

/** A paper's metadata, as its first page gives it. */
export interface PaperMetadata {
  title?: string;
  authors: string[];
  doi?: string;
  arxiv?: string;
  year?: number;
}

export const DOI = /\b10\.\d{4,9}\/[\w.;/:()<>-]{0,200}\w/g;
export const ARXIV =
  /(?<=arXiv: ?|arxiv\.org\/(?:abs|pdf)\/|abs\/)(?:\d{4}\.\d{4,5}|[a-z-]{2,16}(?:\.[A-Z]{2})?\/\d{7})/gi;

const OPENS_WITH_AN_IDENTIFIER = /^(?:doi\b|digital object identifier|arxiv:|https?:\/\/(?:dx\.)?doi\.org|10\.\d{4})/i;
const YEAR = /(?:©|\(c\)|copyright|published(?: online)?:?)[^\n]{0,40}?\b((?:19|20)\d\d)\b/i;
const NAME_PART = /^(?:\p{Lu}[\p{L}.'’-]*|van|von|de[rnl]?|d[aiu]|l[ae])$/u;
const INSTITUTION =
  /univ|institu|department|school|college|laborator|research|cent(?:er|re)|\b(?:inc|ltd|gmbh|labs?|google|microsoft)\b/i;
const PLACEHOLDER = /^(?:untitled|microsoft word|powerpoint|slide ?\d|document\d*$)|\.\w{3,4}$/i;

/** A part of a reference with this many words may be a title, and is unlikely to match another paper's. */
const MIN_WORDS_IN_A_TITLE = 3;
const MAX_PARTS = 8;

export function paperMetadataOf(
  { pages: [first], info }: PdfText,
  lines: readonly PdfLine[],
  bodySize: number,
  printed: string,
  references: string,
): PaperMetadata {
  const opening = lines.filter(({ page, y, text }) => page === 1 && y < first!.height * 0.6 && /\p{L}{2}/u.test(text));
  const largest = Math.max(...opening.map(({ size }) => size));
  const at = largest > bodySize * 1.1 ? opening.findIndex(({ size }) => size > largest - 0.3) : -1;
  const after = at < 0 ? [] : opening.slice(at);
  const titleLines = after.slice(
    0,
    Math.min(
      4,
      Math.max(
        0,
        after.findIndex(({ size }) => size <= largest - 0.3),
      ) || after.length,
    ),
  );
  const shown =
    titleLines
      .map(({ row }) => textOfRow(row.filter(({ isStruck }) => !isStruck)))
      .join(" ")
      .trim()
      .replace(/ ?[*∗†‡]+$/, "") || undefined;

  // The title in a PDF's properties is often stale or has lost its spaces. It is preferred only if the page prints it
  // too.
  const letters = (text = "") => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const recorded = info.title && !PLACEHOLDER.test(info.title) ? info.title : undefined;
  const isPrinted =
    recorded &&
    letters(recorded) !== letters(shown) &&
    letters(recorded).length > 20 &&
    letters(printed).includes(letters(recorded));

  const stamps = [first!.sideways, ...stampsOn(first!, bodySize)].join("\n");
  const cited = references.replace(/\s/g, "");
  const own = (pattern: RegExp) => stamps.match(pattern)?.find((id) => !cited.includes(id));
  const arxiv = own(ARXIV);
  const year = YEAR.exec(printed)?.[1] ?? (arxiv && /^\d/.test(arxiv) ? `20${arxiv.slice(0, 2)}` : undefined);
  const authors = authorsIn(after.slice(titleLines.length));

  return {
    title: isPrinted ? recorded : (shown ?? recorded),
    authors: authors.length > 0 ? authors : namesIn(info.author ?? "").filter((name) => printed.includes(name)),
    doi: `${info.doi ?? ""} ${info.subject ?? ""}`.match(DOI)?.[0] ?? own(DOI),
    arxiv,
    year: year ? Number(year) : undefined,
  };
}

/**
 * The text in which a paper gives its own identifiers: margins, small print and line starts. An identifier in a
 * sentence is another paper's.
 */
function stampsOn({ runs, height }: ExtractedPage, bodySize: number): string[] {
  return rowsOf(runs)
    .flatMap((row) => cellsOf(row))
    .filter((cell) => {
      const { y, size } = mainRun(cell);
      return (
        Math.min(y, height - y) < height * 0.1 ||
        size < bodySize * 0.95 ||
        OPENS_WITH_AN_IDENTIFIER.test(textOfRow(cell))
      );
    })
    .map(textOfRow);
}

/** The names below the title that are set in the same type as the first of them. */
function authorsIn(lines: readonly PdfLine[]): string[] {
  const end = lines.findIndex(({ text }) => /^(?:abstract|(?:\d\.? )?introduction)\b/i.test(text));
  const byline = lines.slice(0, end < 0 ? 4 : end);

  const names = byline
    .filter(
      ({ size, row }) => Math.abs(size - byline[0]!.size) < 0.3 && mainRun(row).font === mainRun(byline[0]!.row).font,
    )
    .flatMap(({ row, size }) =>
      cellsOf(row).map((cell) => textOfRow(cell.map((run) => (run.size < size * 0.85 ? { ...run, text: "," } : run)))),
    )
    .filter((cell) => !INSTITUTION.test(cell))
    .flatMap(namesIn);
  return [...new Set(names)];
}

function namesIn(text: string): string[] {
  const parts = text
    .slice(0, 1000)
    .replace(/[*∗†‡§\d]/g, "")
    .split(/[,;·•&]|\band\b/)
    .map((part) => part.trim());
  return parts.filter((part) => part.length < 50 && part.includes(" ") && isName(part));
}

const isName = (text: string): boolean =>
  text.split(" ").length <= 5 && text.split(" ").every((word) => NAME_PART.test(word));

/** The keys that may identify a cited paper, surest first: DOIs, arXiv ids, and then possible titles. */
export function referenceKeysOf(reference: string): string[] {
  const text = reference.slice(0, 1500).replace(/^(?:\[[\w+]+\]|\d+\.) /, "");

  // Typesetters put spaces in a DOI, so that it can break.
  const dois = [text, text.replace(/\bdoi.*/i, (rest) => rest.replaceAll(" ", ""))].flatMap(
    (each) => each.match(DOI) ?? [],
  );
  const parts = text
    .split(/(?<=[.?!]) |,? ?[“”"]|\(\d{4}[a-z]?\)[.,:]? |(?<=\.): /)
    .slice(0, 40)
    .filter((part) => /\p{L}{2}/u.test(part));
  const titles = [...parts.slice(0, -1).map((part, index) => `${part} ${parts[index + 1]}`), ...parts].filter(
    (title) => (title.match(/\p{L}{2,}/gu) ?? []).length >= MIN_WORDS_IN_A_TITLE && !/^In |https?:/.test(title),
  );
  return [...dois, ...(text.match(ARXIV) ?? []), ...titles.slice(-2 * MAX_PARTS)];
}
