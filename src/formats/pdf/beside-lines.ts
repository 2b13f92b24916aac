import { groupBy } from "../../core/algorithms/groups.ts";
import { type Part, plain } from "../content/content.ts";
import { ARXIV } from "./paper-metadata.ts";
import type { ExtractedPage } from "./pdf-text.ts";
import { textOf } from "./rows.ts";
import type { PageBody } from "./running-heads.ts";

/**
 * Each page's parts that are not in its lines: OCR text, sideways text, running heads and annotations. A watermark, or
 * sideways text that several pages share, is kept on the first page that has it.
 */
export function partsBesideLines(
  pages: readonly ExtractedPage[],
  bodies: readonly PageBody[],
  scans: ReadonlyMap<number, string | undefined>,
): Part[][] {
  const bySideways = groupBy(pages, ({ sideways }) => sideways);
  const watermarks = new Set<string>();
  const isNew = (text: string) => !watermarks.has(text) && Boolean(watermarks.add(text));

  return pages.map((page, index) => {
    const { sideways, notes } = page;
    const sharing = bySideways.get(sideways)!;
    const saysSomething = /\p{L}{3}/u.test(sideways) && !sideways.match(ARXIV) && sharing[0] === page;
    const ocr = scans.get(index + 1);
    const text = ocr || (saysSomething && sharing.length === 1 ? sideways : "");

    return [
      ...text
        .split(/\r?\n[ \t]*\r?\n/)
        .flatMap((each): Part[] => (each ? [{ kind: "paragraph", inlines: plain(each) }] : [])),
      ...(saysSomething && sharing.length > 1
        ? [{ kind: "note", label: "Margin", inlines: plain(sideways) } as const]
        : []),
      ...bodies[index]!.heads,
      ...notes.filter((note) => note.kind !== "note" || note.label !== "Watermark" || isNew(textOf(note.inlines))),
    ];
  });
}
