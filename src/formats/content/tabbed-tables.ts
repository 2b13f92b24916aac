// People often type a table in a word processor as lines with tabs. The file has no cells for it, and a line may use
// several tabs to reach one column, so the columns are certain only if every line fills them all.
import type { Inline, Paragraph, Part } from "./content.ts";
import { wordsOf } from "./inlines.ts";

const MIN_ROWS = 3;
const MIN_COLUMNS = 3;
const MAX_CELL_LENGTH = 80;

const hasTab = (part: Part): part is Paragraph =>
  part.kind === "paragraph" && part.inlines.some((inline) => "text" in inline && inline.text.includes("\t"));

/** Turns each table that was typed with tabs into a table, or puts a notice before it if its columns are unsure. */
export function withTabbedTables(parts: readonly Part[]): Part[] {
  const stretches: Part[][] = [];
  for (const [index, part] of parts.entries()) {
    if (index > 0 && hasTab(part) && hasTab(parts[index - 1]!)) stretches.at(-1)!.push(part);
    else stretches.push([part]);
  }
  return stretches.flatMap((lines) => (lines.length < MIN_ROWS ? lines : tableOf(lines as Paragraph[])));
}

function tableOf(lines: Paragraph[]): Part[] {
  const rows = lines.map(({ inlines }) => cellsOf(inlines));
  const [header = [], ...body] = rows.map((cells) => cells.map(wordsOf));

  // A list of contents has a figure in its first line, and a form has a colon.
  const isTable =
    header.length >= MIN_COLUMNS &&
    header.every((words) => /\p{L}|^(?:19|20)\d\d$/u.test(words) && !/[:：_]/.test(words)) &&
    body.flat().every((words) => words.length <= MAX_CELL_LENGTH) &&
    body.filter((cells) => /\d/.test(cells.slice(1).join(""))).length * 2 >= body.length;
  if (!isTable) return lines;

  if (body.some(({ length }) => length !== header.length))
    return [{ kind: "unread", what: "the columns of a table" }, ...lines];
  const anchors = lines.flatMap((line) => line.anchors ?? []);
  return [{ kind: "table", headerRows: 1, anchors, rows: rows.map((cells) => cells.map((inlines) => ({ inlines }))) }];
}

/** The filled stretches between a line's tabs. */
function cellsOf(inlines: readonly Inline[]): Inline[][] {
  const cells: Inline[][] = [[]];
  for (const inline of inlines) {
    if (!("text" in inline)) cells.at(-1)!.push(inline);
    else
      for (const [index, text] of inline.text.split("\t").entries()) {
        if (index > 0) cells.push([]);
        cells.at(-1)!.push({ ...inline, text });
      }
  }
  return cells.filter((cell) => wordsOf(cell).trim() !== "");
}
