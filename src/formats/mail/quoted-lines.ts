/** A line of a message without its `>` marks, whose number is its depth. */
export interface QuotedLine {
  depth: number;
  text: string;
}

/** Mail programs wrap lines at this many characters, or a few more. */
const MIN_WRAP_WIDTH = 70;
const MAX_OVERFLOW_LENGTH = 30;

/** Splits a body into lines. A line that starts with `>From ` was escaped by a mailbox, and is no quote. */
export function quotedLinesOf(body: string): QuotedLine[] {
  const written = body.split(/\r\n?|\n/);
  const lines = written.map((line) => {
    const marks = /^(?!>From )(?: {0,3}>){1,1000} ?/.exec(line)?.[0] ?? "";
    return { depth: marks.split(">").length - 1, text: line.slice(marks.length).trimEnd() };
  });

  for (let at = 1; at < lines.length - 1; at++)
    if (isOverflow(lines[at]!, lines[at - 1]!, lines[at + 1]!, written[at - 1]!.length))
      lines[at]!.depth = lines[at - 1]!.depth;
  return lines;
}

/**
 * Whether a line is the end of a quoted line that was wrapped again, and so lost some of its marks. An answer between
 * two quoted lines is told apart by the line before it, which is short or ends a sentence.
 */
function isOverflow({ depth, text }: QuotedLine, before: QuotedLine, after: QuotedLine, widthBefore: number): boolean {
  if (text === "" || text.length > MAX_OVERFLOW_LENGTH || depth >= before.depth || after.depth !== before.depth)
    return false;

  const wouldNotFit = widthBefore + 1 + text.split(" ")[0]!.length > MIN_WRAP_WIDTH;
  return wouldNotFit && !/[.!?:]$/.test(before.text) && (depth > 0 || !/^\p{Lu}/u.test(text));
}
