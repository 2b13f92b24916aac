import { rightOf } from "../rows.ts";
import { type Box, type Fragment, type Line, linesOf, type PaintedRun, stepOf } from "./fragments.ts";

/** The number is followed by a mark or a capital, which tells a caption from a sentence such as "Table 1 shows". */
const CAPTION =
  /^(?:Table|TABLE|Tab\.|Tabelle|Tableau|Tabla|Tabella|Tabela|Tabel|Таблица|表) ?(?:[A-Z]?\.?\d{1,3}(?:[.-]\d{1,3})?[a-z]?|[IVX]{1,5})(?:$| ?[:：|–—]|\.(?: |$)| - | [\p{Lu}\p{Lo}(])/u;

const MAX_LINES = 6;
/** How far a caption may be from its table, in ems. */
const MAX_DISTANCE_EMS = 3.5;
const MAX_LEADING_EMS = 1.5;

export const isCaption = (line: Line): boolean => CAPTION.test(line.map(({ text }) => text).join(" "));

/** The lines just above or just below a box, nearest first, without the text that stands to either side. */
export function linesBeside(box: Box, runs: readonly PaintedRun[], side: "above" | "below"): Line[] {
  const distanceOf = ({ y, size }: PaintedRun | Fragment) =>
    (side === "above" ? box.top - y : y - size - box.bottom) / size;
  const near = runs.filter(
    (run) => distanceOf(run) > -0.5 && distanceOf(run) < MAX_DISTANCE_EMS + MAX_LINES * MAX_LEADING_EMS,
  );
  const reach = (fragment: Fragment, line: Line) =>
    isCaption([fragment]) &&
    line.some(
      (other) => other.left - fragment.right < 3 * other.size && other.left > fragment.left && other.right > box.left,
    );

  const lines = linesOf(
    near.filter((run) => run.x < box.right + 20 * run.size && rightOf(run) > box.left - 20 * run.size),
  )
    .map((line) => line.filter((each) => each.left < box.right && (each.right > box.left || reach(each, line))))
    .filter(({ length }) => length > 0);
  if (side === "above") lines.reverse();
  return lines.length > 0 && distanceOf(lines[0]![0]!) < MAX_DISTANCE_EMS ? lines.slice(0, MAX_LINES + 1) : [];
}

/** The caption on one side of a table, if there is one. */
export function captionOf(box: Box, runs: readonly PaintedRun[], side: "above" | "below"): Fragment[] | undefined {
  const lines = linesBeside(box, runs, side);
  const isApart = (line: Line, index: number) => {
    const [last, next] = [lines[index - 1]?.[0], line[0]!];
    return (
      last !== undefined &&
      (Math.abs(stepOf(last, next)) > MAX_LEADING_EMS || Math.abs(last.size - next.size) > 0.25 * next.size)
    );
  };
  const end = lines.findIndex(isApart);
  const paragraph = end < 0 ? lines : lines.slice(0, end);

  const caption = side === "above" ? paragraph.slice(0, paragraph.findIndex(isCaption) + 1).reverse() : paragraph;
  return caption.length > 0 && caption.length <= MAX_LINES && isCaption(caption[0]!) ? caption.flat() : undefined;
}
