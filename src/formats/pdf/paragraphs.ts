import type { PdfLine } from "./reading-order.ts";
import { cellsOf } from "./rows.ts";

export interface Paragraph {
  /** A `table` has one line, which stands for all of it. A `row` is one line of widely spaced parts, as on a form. */
  role: "heading" | "body" | "table" | "row" | "reference";
  lines: PdfLine[];
}

const NUMBERED = /^(?:\d{1,2}(?:\.\d{1,2}){0,3}\.?|[IVX]{1,5}\.|[A-H]\.(?:\d\.?)?) +\p{Lu}/u;
const REFERENCES =
  /^(?:[\dIVX]+\.? +)?(?:R ?eferences|Bibliograph(?:y|ie)|Works cited|Literature cited|Literatur(?:verzeichnis)?|Références):?$/i;
const STANDARD_HEADING = /^(?:abstract|introduction|conclusions?|acknowledge?ments?|appendix(?: [A-Z\d])?)$/i;
const NUMBERED_REFERENCE = /^(?:\[\w[\w+]{0,11}\]|\d{1,3}\.) /;
const BULLET = /^(?:[•◦▪●–*-]|\(?\d{1,2}[.)]) /;
const SENTENCE_END = /[.!?:。]["”’)\]]?(?: ?\d{1,2})?$/;
const CAPTION = /^(?:Fig(?:ure|\.)|Table) ?\d/i;

/** How many notes, captions and tables may come between the halves of a sentence. */
const MAX_INTERRUPTIONS = 60;
const MIN_WORDS_OF_PROSE = 6;
/** In multiples of the type size. Justified text never leaves so wide a gap. */
const MIN_ENTRY_GAP_EMS = 4;

const isSameSize = (left: number, right: number) => Math.abs(left - right) < 0.06 * Math.max(left, right);

/** Whether a line is a name with a price or a date set far to its right. The next line is then another entry. */
function isEntry({ row }: PdfLine): boolean {
  const [, value] = cellsOf(row, MIN_ENTRY_GAP_EMS);
  return value?.some(({ text }) => /\d/.test(text)) ?? false;
}

/** The value of `measure` that covers the most characters. */
function commonest<Value>(
  lines: readonly PdfLine[],
  measure: (line: PdfLine, index: number) => Value | undefined,
): Value | undefined {
  const weights = new Map<Value, number>();
  for (const [index, line] of lines.entries()) {
    const value = measure(line, index);
    if (value !== undefined) weights.set(value, (weights.get(value) ?? 0) + line.text.length);
  }
  return [...weights].sort(([, left], [, right]) => right - left)[0]?.[0];
}

/** Groups a PDF's lines into headings, paragraphs, tables and references, by their size, spacing and indents. */
export class ParagraphGrouper {
  readonly bodySize: number;
  readonly #lines: readonly PdfLine[];
  readonly #bodyFont: string | undefined;
  /** The usual distance between baselines, in multiples of the type size. */
  readonly #leading: number;

  constructor(lines: readonly PdfLine[]) {
    this.#lines = lines;
    this.bodySize = commonest(lines, ({ size }) => Math.round(size * 10) / 10) ?? 10;
    this.#bodyFont = commonest(lines, ({ font }) => font);
    this.#leading =
      commonest(lines, ({ y, size }, index) => {
        const step = Math.round(((y - (lines[index - 1]?.y ?? y)) / size) * 20) / 20;
        return step > 0.8 && step < 2.5 ? step : undefined;
      }) ?? 1.2;
  }

  paragraphs(): Paragraph[] {
    const paragraphs: Paragraph[] = [];
    let references: "numbered" | "hanging" | "spaced" | undefined;
    let open: Paragraph | undefined;

    for (const [index, line] of this.#lines.entries()) {
      // The paragraph stays open only for a line just under its last, which is one that runs beside the table.
      if (line.table) {
        paragraphs.push({ role: "table", lines: [line] });
        const [last, next] = [open?.lines.at(-1), this.#lines[index + 1]];
        if (!last || !next || !this.#isBelow(last, next)) open = undefined;
        continue;
      }

      const isHeading =
        this.#isHeading(line, references !== undefined) || (open?.role === "heading" && this.#endsHeading(open, line));
      if (isHeading)
        references = REFERENCES.test(line.text) ? styleOf(this.#lines.slice(index + 1, index + 12)) : undefined;

      const role = isHeading ? "heading" : references ? "reference" : cellsOf(line.row).length > 2 ? "row" : "body";
      const last = open?.lines.at(-1);
      const joins =
        last &&
        open!.role === role &&
        (references && !isHeading ? this.#continuesReference(last, line, references) : this.#continues(open!, line));

      if (!joins) open = role === "body" ? this.#resumeInterrupted(paragraphs, line) : undefined;
      if (!open) {
        open = { role, lines: [] };
        paragraphs.push(open);
      }
      open.lines.push(line);
    }
    return paragraphs;
  }

  #isHeading({ text, size, font, row, block }: PdfLine, isInReferences: boolean): boolean {
    // An author's name stands in larger type over an e-mail address.
    if (block?.startsWith(text) && /^[^@]{0,80}@/.test(block) && size < 1.5 * this.bodySize) return false;
    if (REFERENCES.test(text) || STANDARD_HEADING.test(text)) return /^[^a-z]/.test(text) && !text.endsWith(".");
    if (
      text.length > 110 ||
      !/\p{L}{3}|\p{sc=Han}/u.test(text) ||
      cellsOf(row, 2.5).length > 1 ||
      /[.,;]$|@|(?:\. ?){4}/.test(text)
    )
      return false;

    const isOtherFont = font !== undefined && font !== this.#bodyFont;
    if (size > this.bodySize * (isOtherFont ? 1.06 : 1.15)) return true;
    return (
      !isInReferences &&
      NUMBERED.test(text) &&
      size > this.bodySize * 0.95 &&
      (isOtherFont || text === text.toUpperCase())
    );
  }

  /** Whether `line` is the second line of a heading. */
  #endsHeading({ lines }: Paragraph, line: PdfLine): boolean {
    const last = lines.at(-1)!;
    return (
      lines.length < 2 &&
      last.shortBy < 8 &&
      last.font !== this.#bodyFont &&
      line.font !== undefined &&
      line.font === last.font &&
      this.#isBelow(last, line)
    );
  }

  #isBelow(last: PdfLine, line: PdfLine): boolean {
    const step = (line.y - last.y) / line.size;
    return (
      line.page === last.page &&
      isSameSize(last.size, line.size) &&
      step > 0 &&
      step < Math.max(1.4, this.#leading * 1.25)
    );
  }

  #continues({ role, lines }: Paragraph, line: PdfLine): boolean {
    const last = lines.at(-1)!;
    if (role === "row") return false;
    if (role === "heading")
      return (
        this.#isBelow(last, line) &&
        !NUMBERED.test(line.text) &&
        !REFERENCES.test(line.text) &&
        !STANDARD_HEADING.test(last.text)
      );
    if (!this.#isBelow(last, line) || BULLET.test(line.text)) return false;
    if (isEntry(last) && !/^\p{Ll}/u.test(line.text)) return false;

    const isIndented = line.indent - last.indent > 0.6 && !(lines.length === 1 && BULLET.test(last.text));
    const wouldHaveFitted = last.shortBy > 4 + 0.6 * line.text.split(" ")[0]!.length;
    return !(SENTENCE_END.test(last.text)
      ? isIndented || wouldHaveFitted
      : wouldHaveFitted && last.shortBy > 15 && !/^\p{Ll}/u.test(line.text));
  }

  #continuesReference(last: PdfLine, line: PdfLine, style: string): boolean {
    if (style === "numbered") return isSameSize(last.size, line.size) && !NUMBERED_REFERENCE.test(line.text);
    if (style === "hanging") return isSameSize(last.size, line.size) && line.indent > 0.5;
    return this.#isBelow(last, line) && !(last.text.endsWith(".") && /^\p{Lu}\p{L}+,? \p{Lu}/u.test(line.text));
  }

  /**
   * Finds the paragraph whose sentence `line` continues, at the top of a column or after a figure or a table. What
   * interrupts it on the earlier page is moved before that paragraph, so that page numbers never decrease in the text.
   */
  #resumeInterrupted(paragraphs: Paragraph[], line: PdfLine): Paragraph | undefined {
    if (line.block?.includes("@")) return undefined;

    const from = Math.max(0, paragraphs.length - MAX_INTERRUPTIONS);
    const isLabel = ([first, second]: PdfLine[]) =>
      !second && (first!.indent > 3 || cellsOf(first!.row, 0.9).length > 2);
    const isOfSameText = ({ role, lines }: Paragraph) =>
      role === "body" && isSameSize(lines[0]!.size, line.size) && !CAPTION.test(lines[0]!.text) && !isLabel(lines);
    const at = from + paragraphs.slice(from).findLastIndex((each) => each.role === "heading" || isOfSameText(each));
    const host = at >= from ? paragraphs[at] : undefined;
    const last = host?.lines.at(-1);
    if (!last || host!.role !== "body" || SENTENCE_END.test(last.text) || last.shortBy > 6 || line.page > last.page + 1)
      return undefined;

    const between = paragraphs.slice(at + 1);
    const isAtTop =
      (between.length === 0 ? line.page > last.page || line.y < last.y : isAfterFloat(last, between, line)) &&
      line.block === undefined &&
      !BULLET.test(line.text) &&
      !CAPTION.test(line.text);
    const earlier = between.filter(({ lines }) => lines[0]!.page < line.page);
    if (
      !(isAtTop || /^\p{Ll}/u.test(line.text)) ||
      earlier.some(({ lines }) => lines[0]!.page !== host!.lines[0]!.page)
    )
      return undefined;

    paragraphs.splice(at, 1 + earlier.length, ...earlier, host!);
    return host;
  }
}

/** Whether only a table, with any smaller notes, parts a full line of prose from `line`. */
function isAfterFloat(last: PdfLine, between: readonly Paragraph[], line: PdfLine): boolean {
  const isAside = ({ role, lines }: Paragraph) => role === "table" || lines[0]!.size < 0.94 * line.size;
  const areLong = [last, line].every(({ text }) => text.split(" ").length >= MIN_WORDS_OF_PROSE);
  const isFull =
    last.shortBy < 1 + 0.6 * line.text.indexOf(" ") && line.shortBy < 6 && Math.abs(line.indent - last.indent) < 0.6;
  return areLong && isFull && between.some(({ role }) => role === "table") && between.every(isAside);
}

function styleOf(opening: readonly PdfLine[]): "numbered" | "hanging" | "spaced" {
  if (NUMBERED_REFERENCE.test(opening[0]?.text ?? "")) return "numbered";
  return opening.some(({ indent }) => indent > 0.5) && (opening[0]?.indent ?? 0) < 0.5 ? "hanging" : "spaced";
}
