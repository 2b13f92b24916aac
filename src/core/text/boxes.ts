// Finds the options of a form that are not ticked. Their words are on the page, but the form does not say them.
import type { Span } from "../model/document.ts";

const BOX = /\[[ xX]\](?![([:])|[☐☑☒]/g;
const UNTICKED = /\[ \]|☐/;

/** A line, or a cell of a table's row. */
const STRETCH = /[^\r\n\f|]+/g;
const BULLET = /^[\s>]*(?:[-*+]|\d{1,3}[.)]) +$/;

/**
 * The unticked boxes with their labels, in order. A label follows its box, unless the line has words before its first
 * box and none after its last, as "Hens [ ] Bees [x]" has. In a note, a box after a bullet is a task and not an option.
 */
export function untickedSpans(text: string, { hasTasks }: { hasTasks: boolean }): Span[] {
  if (!UNTICKED.test(text)) return [];

  return [...text.matchAll(STRETCH)].flatMap(({ 0: line, index: offset }) => {
    const boxes = Array.from(line.matchAll(BOX), ({ 0: box, index }) => ({
      box,
      start: index,
      end: index + box.length,
    }));
    const lead = line.slice(0, boxes[0]?.start ?? 0);
    const opensLine = lead.trim() === "" || BULLET.test(lead);

    // In a note, brackets within a sentence are more likely code than a box, unless there are several.
    if (hasTasks && (BULLET.test(lead) || (!opensLine && boxes.length < 2))) return [];

    const followsLabel = !opensLine && !/[\p{L}\p{N}]/u.test(line.slice(boxes.at(-1)?.end));
    const firstLabel = Math.max(lead.lastIndexOf(": "), lead.lastIndexOf("? ")) + 1;
    return boxes.flatMap(({ box, start, end }, index) => {
      if (!UNTICKED.test(box)) return [];
      const from = followsLabel ? (boxes[index - 1]?.end ?? firstLabel) : start;
      const to = followsLabel ? end : (boxes[index + 1]?.start ?? line.length);
      return [{ start: offset + from, end: offset + to }];
    });
  });
}
