import type { Inline, Run } from "../content/content.ts";
import { logicalOrder, RIGHT_TO_LEFT } from "./bidi.ts";
import type { TextRun } from "./pdf-text.ts";

/** The runs on one baseline, from left to right. */
export type TextRow = TextRun[];

/** An em is the type size. */
const MIN_SPACE_EMS = 0.15;
const MIN_CELL_GAP_EMS = 1.5;
const MAX_SCRIPT_GAP_EMS = 0.5;
const MAX_SCRIPT_LENGTH = 30;

const ACCENTS: Record<string, string> = {
  "¨": "\u0308",
  "´": "\u0301",
  ˆ: "\u0302",
  "˜": "\u0303",
  ˇ: "\u030c",
  "¸": "\u0327",
  "˚": "\u030a",
};

export const rightOf = (run: TextRun): number => run.x + run.width;

/** A row's longest run, which gives the row its baseline, size and font. */
export const mainRun = (row: TextRow): TextRun =>
  row.reduce((main, run) => (run.text.length > main.text.length ? run : main));

/** Groups runs into rows, from the top down. A superscript stays in its row. */
export function rowsOf(runs: readonly TextRun[]): TextRow[] {
  const rows: TextRow[] = [];
  let main: TextRun | undefined;

  for (const run of runs.toSorted((left, right) => left.y - right.y)) {
    if (!main || run.y - main.y > 0.5 * Math.min(Math.max(run.size, main.size), 1.6 * Math.min(run.size, main.size))) {
      rows.push([]);
      main = run;
    }
    if (run.size > main.size || (run.size === main.size && run.text.length > main.text.length)) main = run;
    rows.at(-1)!.push(run);
  }
  return rows.map((row) => row.sort((left, right) => left.x - right.x));
}

/** Splits a row at each gap that is wider than `gap` ems. */
export function cellsOf(row: TextRow, gap = MIN_CELL_GAP_EMS): TextRow[] {
  const cells: TextRow[] = [];
  for (const [index, run] of row.entries()) {
    if (index === 0 || run.x - rightOf(row[index - 1]!) > gap * run.size) cells.push([]);
    cells.at(-1)!.push(run);
  }
  return cells;
}

/** A row's words with no marks, to judge the layout by. What is stored comes from `inlinesOfRow`. */
export const textOfRow = (row: TextRow): string => textOf(styledRuns(row));

/** The words of some inlines. A raised mark is set apart, so that it does not run into its word or number. */
export function textOf(inlines: readonly Inline[]): string {
  const pieces = inlines.map((inline) => {
    if (!("text" in inline)) return inline.isTicked ? "☒" : "☐";
    return inline.script === "super" && !/^(?:st|nd|rd|th)$/.test(inline.text) ? ` ${inline.text}` : inline.text;
  });
  return pieces.join("").replace(/ {2,}/g, " ").trim();
}

/** A row's words in reading order, with what is struck out, raised, lowered or ticked. */
export function inlinesOfRow(row: TextRow): Inline[] {
  return styledRuns(row).flatMap((run): Inline[] =>
    run.text
      .split(/([☐☑☒])/)
      .map((text, index) => (index % 2 === 1 ? { isTicked: text !== "☐" } : { ...run, text }))
      .filter((inline) => !("text" in inline) || inline.text !== ""),
  );
}

function styledRuns(laidOut: TextRow): Run[] {
  const isMirrored = laidOut[0]?.isMirrored === true;
  const row = isMirrored ? laidOut.map((run) => ({ ...run, x: -rightOf(run) })).reverse() : laidOut;
  const runs: Run[] = [];
  let base: TextRun | undefined;

  for (const [index, run] of row.entries()) {
    const [before, after] = [row[index - 1], row[index + 1]];
    // Some programs make bold type by printing it twice.
    if (before?.text === run.text && run.x - before.x < 0.1 * run.size) continue;

    const gap = before ? run.x - rightOf(before) : Number.POSITIVE_INFINITY;
    const leads = after && after.size > run.size && after.x - rightOf(run) < MAX_SCRIPT_GAP_EMS * after.size;
    const script =
      base && gap < MAX_SCRIPT_GAP_EMS * base.size
        ? scriptOf(run, base, gap)
        : leads
          ? scriptOf(run, after, 0)
          : undefined;
    if (!script) base = run;

    const isSpaced =
      before && (gap > MIN_SPACE_EMS * (script && base ? base : run).size || run.isField || before.isField);
    const last = runs.at(-1);
    if (last && last.script === script && last.isStruck === run.isStruck)
      last.text += isSpaced ? ` ${run.text}` : run.text;
    else
      runs.push(...(isSpaced ? [{ text: " " }] : []), {
        text: run.text,
        ...(script && { script }),
        ...(run.isStruck && { isStruck: true }),
      });
  }

  const ordered = runs.some(({ text }) => RIGHT_TO_LEFT.test(text)) ? logicalOrder(runs, isMirrored) : runs;
  return ordered.map((run) => ({ ...run, text: tidy(run.text) }));
}

/** Whether a run is raised or lowered beside `base`, from which `gap` parts it. */
function scriptOf(run: TextRun, base: TextRun, gap: number): Run["script"] {
  const [rise, scale] = [(base.y - run.y) / base.size, run.size / base.size];
  const isTuckedIn = gap < -0.15 * base.size && /^\p{Lu}$/u.test(run.text);
  if (run.isField || run.text.length > MAX_SCRIPT_LENGTH || scale < 0.4 || scale > 1.02 || isTuckedIn) return undefined;

  if (scale > 0.9)
    return rise > 0.25 && /^\d+$/.test(run.text) && gap < MIN_SPACE_EMS * base.size ? "super" : undefined;
  if (rise > 0.18) return "super";
  return rise < -0.07 ? "sub" : undefined;
}

function tidy(text: string): string {
  return text
    .replace(/([¨´ˆ˜ˇ¸˚]) ?([a-zı])/gi, (_, accent, letter) => letter.replace("ı", "i") + ACCENTS[accent])
    .replace(/\u00ad(?!$)/g, "")
    .replace(/\s+/g, " ")
    .replace(/(?: ?\.){6,}/g, " ....")
    .normalize("NFC");
}
