import { groupBy } from "../../core/algorithms/groups.ts";
import type { Inline, Note } from "../content/content.ts";
import type { ExtractedPage, TextRun } from "./pdf-text.ts";
import { cellsOf, inlinesOfRow, mainRun, rowsOf, type TextRow, textOf, textOfRow } from "./rows.ts";

/** The share of a page's height, at the top and at the bottom, in which headers and footers are looked for. */
const MARGIN_SHARE = 0.14;
const MAX_ROWS = 3;
const PAGE_NUMBER = /^(?:page |p\. ?|[-–] )?(?:\d{1,4}|[ivx]{1,6})(?: (?:of|\/) \d{1,4}| [-–])?$/i;
/** A page number among a head's other words: "Page 3 of 9", or a number that a bar or a dash sets apart. */
const PAGE_NUMBER_IN_A_HEAD =
  /(?:[|·•–—-] )?(?:\b(?:page|seite|página|pagina|p\.) ?\d{1,4}(?: ?(?:of|von|de|sur|di|van|\/) ?\d{1,4})?\b(?: [|·•–—-])?)| [|·•–—-] \d{1,3}$|^\d{1,3} [|·•–—-] /gi;
/** A word after which a number names a thing, even if it grows by one on each page. */
const NAMES_A_NUMBER = /(?:#|\b(?:no|nr|number|invoice|order|receipt|ref|ticket)\b[.:]*) ?$/i;

/** A page without its running heads, and those of them that no earlier page has. */
export interface PageBody {
  runs: TextRun[];
  heads: Note[];
}

interface Candidate {
  page: number;
  row: TextRow;
  text: string;
  /** The row's vertical position and type size, as a key. */
  slot: string;
}

/** Takes out of each page its number and whatever the margins of other pages repeat. What a head says is kept once. */
export function splitRunningHeads(pages: readonly ExtractedPage[]): PageBody[] {
  // Text that is larger than the body is a title, however often it repeats.
  const sizes = pages.flatMap(({ runs }) => runs.map(({ size }) => size)).sort((left, right) => left - right);
  const largest = 1.15 * (sizes[sizes.length >> 1] ?? 0);
  const isPageNumber = ({ text }: Candidate) => PAGE_NUMBER.test(text) && !(Number(text) > pages.length + 1);

  const candidates = pages.flatMap((page, index) =>
    marginRows(page)
      .filter((row) => mainRun(row).size <= largest && !row.some(({ isField }) => isField))
      .map((row): Candidate => {
        const { y, size } = mainRun(row);
        return { page: index, row, text: textOfRow(row), slot: `${Math.round(y / 3)} ${Math.round(size)}` };
      }),
  );

  // Numbers are also compared as offsets from the page's index, so "Page 3" on one page matches "Page 4" on the next.
  const wording = ({ text, page }: Candidate) => [
    text,
    ...Array.from(
      text.matchAll(/\d+/g),
      ({ 0: number, index }) => `${text.slice(0, index)}#${Number(number) - page}${text.slice(index + number.length)}`,
    ),
  ];
  const keyed = candidates.flatMap((candidate) =>
    wording(candidate).map((words) => ({ candidate, key: `${candidate.slot} ${words}` })),
  );
  const repeated = [...groupBy(keyed, ({ key }) => key).values()].filter(
    (same) => same.length >= (pages.length > 6 ? 3 : 2),
  );
  const dropped = new Set([...repeated.flat().map(({ candidate }) => candidate), ...candidates.filter(isPageNumber)]);

  // A one-page chapter's header is never repeated, so it is recognised by standing where the other headers do.
  for (const slot of groupBy(candidates, (candidate) => candidate.slot).values())
    if (slot.filter((candidate) => dropped.has(candidate)).length >= Math.max(3, slot.length * 0.6))
      for (const each of slot) dropped.add(each);

  const runs = new Set([...dropped].flatMap(({ row }) => row));
  const bodies = pages.map((page): PageBody => ({ runs: page.runs.filter((run) => !runs.has(run)), heads: [] }));

  const kept = new Set<string>();
  for (const { page, row } of candidates.filter((candidate) => dropped.has(candidate))) {
    const inlines = withoutPageNumber(row, page + 1);
    const text = textOf(inlines);
    if (kept.has(text) || !/\p{L}{2}|\d{5}/u.test(text)) continue;

    kept.add(text);
    bodies[page]!.heads.push({
      kind: "note",
      label: row[0]!.y < pages[page]!.height / 2 ? "Header" : "Footer",
      inlines,
    });
  }
  return bodies;
}

function withoutPageNumber(row: TextRow, page: number): Inline[] {
  const ownNumber = new RegExp(`^${page} | ${page}(?: ?(?:/|of) ?\\d+)?$`);
  const clean = (text: string) =>
    text
      .replace(PAGE_NUMBER_IN_A_HEAD, "")
      .replace(ownNumber, (number, at: number) => (NAMES_A_NUMBER.test(text.slice(0, at)) ? number : ""));

  // A number that stands apart is the page's, unless its label stands before it.
  const cells = cellsOf(row);
  return cells
    .filter(
      (cell, index) => !PAGE_NUMBER.test(textOfRow(cell)) || NAMES_A_NUMBER.test(textOfRow(cells[index - 1] ?? [])),
    )
    .flatMap((cell) => [...inlinesOfRow(cell), { text: " " }])
    .map((inline) => ("text" in inline ? { ...inline, text: clean(inline.text) } : inline));
}

/** The first and the last few rows, where a gap sets them off from a body. */
function marginRows({ runs, height }: ExtractedPage): TextRow[] {
  const rows = rowsOf(runs);
  const setOff = (inward: TextRow[], distance: (run: TextRun) => number) => {
    const mains = inward.slice(0, MAX_ROWS + 1).map(mainRun);
    const last = mains.findLastIndex(
      (run, index) =>
        distance(run) < MARGIN_SHARE * height &&
        index + 1 < mains.length &&
        distance(mains[index + 1]!) - distance(run) > 1.7 * run.size,
    );
    return inward.slice(0, last + 1);
  };
  return [...setOff(rows, ({ y }) => y), ...setOff(rows.toReversed(), ({ y }) => height - y)];
}
