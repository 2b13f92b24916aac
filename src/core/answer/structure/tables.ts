import type { Span } from "../../model/document.ts";
import { type OutlineLine, outlineOf } from "./outline.ts";
import { plainValue } from "./values.ts";

/** A line of a table, with its cells as they are written. */
export interface TableRow extends Span {
  cells: string[];
}

export interface Table {
  header: TableRow;
  rows: TableRow[];
  /** The header's line, where the table is in a note. */
  line?: OutlineLine;
  /** Whether a rule marks the first line as a header. In a converted table, the first line may be an ordinary row. */
  isRuled: boolean;
}

const RULE = /^[|+:\s-]+$/;

/** A pipe separates two cells unless it is escaped, in a wikilink or in code. */
const PIPE_OR_ITS_COVER = /\\\||\[\[[^[\]]{1,300}\]\]|`[^`]{1,300}`|\|/g;

export const isOrgFile = (key: string): boolean => /\.org$/i.test(key);

/** The tables of Markdown and Org, and those that other formats are converted to: lines of `cell | cell`. */
export function pipeTablesOf(lines: readonly OutlineLine[]): Table[] {
  const runs: OutlineLine[][] = [];
  const isRow = (line?: OutlineLine) =>
    line !== undefined &&
    (line.kind === "text" || line.kind === "item") &&
    !line.isFrontMatter &&
    line.content.includes("|");

  for (const line of lines.filter(isRow)) {
    const goesOn = line.isJoined && line.kind === "text" && isRow(lines[line.index - 1]);
    if (goesOn) runs.at(-1)!.push(line);
    else runs.push([line]);
  }
  return runs.flatMap((run) => tableOf(run) ?? []);
}

/** A row as "Cabin: Hazel; Beds: 4", without its empty cells. */
export function describeRow(columns: readonly string[], cells: readonly string[]): string {
  const described = cells.map(plainValue).map((value, index) => {
    const column = plainValue(columns[index] ?? "").replace(/:$/, "");
    return value && column ? `${column}: ${value}` : value;
  });
  return described.filter(Boolean).join("; ");
}

/**
 * Finds the table at an offset of a document's text, and returns its header's span and each row in words. The
 * document's `key` tells whether it is an Org file.
 */
export function tableAt(
  text: string,
  offset: number,
  key = "",
): { header: Span; rows: (Span & { text: string })[] } | undefined {
  const tables = pipeTablesOf(outlineOf(text, { isOrg: isOrgFile(key) }));
  const table = tables.find((each) => each.header.start <= offset && offset <= (each.rows.at(-1)?.end ?? -1));
  if (!table) return undefined;

  const { header, rows } = table;
  return {
    header: { start: header.start, end: header.end },
    rows: rows.map(({ start, end, cells }) => ({ start, end, text: describeRow(header.cells, cells) })),
  };
}

function tableOf(run: readonly OutlineLine[]): Table | undefined {
  const isRule = ({ content }: OutlineLine) => content.includes("--") && RULE.test(unquoted(content));
  const [first, ...rest] = run.filter((line) => !isRule(line));
  if (!first || rest.length === 0) return undefined;

  // A table's outer pipes are optional. In a converted table, a pipe at either end stands beside an empty cell.
  const second = run[run.indexOf(first) + 1]!;
  const isRuled = isRule(second) || /^[|:\s]{0,4}-[|:\s-]*$/.test(unquoted(second.content));
  const isFramed = isRuled || run.every(({ content }) => unquoted(content).startsWith("|"));
  const [top, ...below] = [first, ...rest.filter((line) => !isRuled || line !== second)].map(
    ({ start, end, content }) => ({ start, end, cells: cellsOf(unquoted(content), isFramed) }),
  ) as [TableRow, ...TableRow[]];

  // Markdown needs a header, so a wide table may have an empty one above its real one.
  const isEmptyTop = top.cells.length > 2 && top.cells.every((cell) => cell === "");
  const [header = top, ...rows] = isEmptyTop ? below : [top, ...below];

  // If cells were merged or left out, the columns of the others are unknown.
  const width = header.cells.length;
  if (width < 2 || (!isRuled && rows.some(({ cells }) => cells.length !== width))) return undefined;
  return { header, rows: rows.filter(({ cells }) => cells.length <= width), line: first, isRuled };
}

const unquoted = (content: string): string => content.replace(/^(?:> ?){1,5}/, "");

export function cellsOf(row: string, isFramed: boolean): string[] {
  const pipes = [...row.matchAll(PIPE_OR_ITS_COVER)].filter(([found]) => found === "|").map(({ index }) => index);
  const cells = [-1, ...pipes].map((pipe, index) =>
    row
      .slice(pipe + 1, pipes[index])
      .replaceAll("\\|", "|")
      .trim(),
  );
  if (!isFramed) return cells;
  return cells.slice(pipes[0] === 0 ? 1 : 0, pipes.at(-1) === row.length - 1 ? -1 : undefined);
}
