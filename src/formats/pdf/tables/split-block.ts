import { type Fragment, isFigure, type Line, minOf, overlapOf, shareOf, stepOf, wordCount } from "./fragments.ts";

/** A step that is this many times a table's usual one sets off whatever follows. */
const GAP_RATIO = 1.35;
/** The widest step between two rows, in ems. */
export const MAX_STEP_EMS = 4.2;

/** Divides a stretch of lines where a header starts: under another table, or under an invoice's addresses. */
export function splitAtHeaders(lines: Line[], start: number, end: number): Line[][] {
  const blocks: Line[][] = [[]];
  for (let index = start; index < end; index++) {
    const line = lines[index]!;
    const block = blocks.at(-1)!;
    if (block.length > 0 && startsTable(block, line, lines.slice(index + 1, index + 7))) {
      while (block.length > 1 && isTitle(block.at(-2)!, block.at(-1)!)) block.pop();
      blocks.push([]);
    }
    blocks.at(-1)!.push(line);
  }
  return blocks.filter((block) => block.some(({ length }) => length > 1));
}

const isTitle = (above: Line, line: Line): boolean => line.length === 1 && stepOf(above[0]!, line[0]!) > 1.5;

const isValue = (fragment: Fragment): boolean => isFigure(fragment) || /^[☐☑☒]$/.test(fragment.text);

function startsTable(above: Line[], line: Line, below: Line[]): boolean {
  const cutOff = below.findIndex(([first], index) => stepOf((below[index - 1] ?? line)[0]!, first!) > MAX_STEP_EMS);
  const rows = below.slice(0, cutOff < 0 ? undefined : cutOff).filter(({ length }) => length > 1);
  if (line.length < 2 || line.some(isValue) || rows.length === 0) return false;

  // A spreadsheet sets a header on the left of its column, and the numbers on the right.
  const under = (head: Fragment) => {
    const straight = rows.flat().filter((fragment) => overlapOf(fragment, head) > 0);
    const end = line[line.indexOf(head) + 1]?.left ?? Number.POSITIVE_INFINITY;
    return straight.length > 0 ? straight : rows.flat().filter(({ left, right }) => left > head.left && right < end);
  };
  const hasOwnFont = (head: Fragment) => shareOf(under(head), ({ font }) => font !== head.font) > 0.7;
  const isOverFigures = (head: Fragment) =>
    /\p{L}{2}/u.test(head.text) && !/\d/.test(head.text) && shareOf(under(head), isValue) > 0.7;
  const isHeader = shareOf(line, hasOwnFont) > 0.7 || shareOf(line.slice(1), isOverFigures) >= 0.5;
  if (!isHeader) return false;

  // The upper lines of a stacked header are few and short, and stand close above it.
  const recent = above.slice(-4);
  const isOfFields = recent.flat().some((each) => /:/.test(each.text) || wordCount(each) > 6);
  const last = recent.findLast(({ length }) => length > 1) ?? recent.at(-1)!;
  const steps = [line, ...rows].slice(1).map((row, index) => stepOf((rows[index - 1] ?? line)[0]!, row[0]!));
  const pitch = Math.max(
    1.1,
    minOf(steps, (step) => step),
  );
  const isSetOff = stepOf(last[0]!, line[0]!) > GAP_RATIO * Math.max(pitch, steps[0]!);
  const isWider =
    above.length > 2 &&
    recent.every(({ length }) => length < line.length - 1) &&
    recent.flat().some(({ text }) => /\d/.test(text));
  return isSetOff || isWider || (isOfFields && recent.every(({ length }) => length < line.length));
}
