// Decides which lines of a column are one cell. Nearly every program paints a cell whole before it starts the next,
// so a line that is painted straight after the one above it is most likely the rest of that cell:
//
//     1 Rope     2 Three strands,    4 12        3 follows 2, and the painting then goes back up to 4,
//                3 tarred                        so 2 and 3 are one cell
//
// Where the painting never goes back up, the spacing and the wording decide.
import type { ColumnRange } from "./columns.ts";
import { centreOf, type Fragment, isFigure, minOf, stepOf } from "./fragments.ts";
import { covers, lengthOf, type Stroke, strokesBetween } from "./strokes.ts";

/** A fragment with its place in the table. */
export interface Piece extends Fragment {
  line: number;
  range: ColumnRange;
}

/** The widest step between two lines of one cell, in ems. */
const MAX_LEADING_EMS = 1.8;

/** Groups the pieces of a table's lines into cells. */
export function cellsIn(lines: Piece[][], across: Stroke[]): Piece[][] {
  const pairs = pairsOf(lines, across);
  const wraps = new WrapFinder(lines, pairs);
  const cellOf = new Map<Piece, Piece[]>();

  for (const piece of lines.flat()) {
    const upper = pairs.get(piece);
    const cell = upper && wraps.continues(upper, piece) ? cellOf.get(upper)! : [];
    cell.push(piece);
    cellOf.set(piece, cell);
  }
  return [...new Set(cellOf.values())];
}

/** Maps each piece to the one just above it, unless a drawn line or a wide step parts them. */
function pairsOf(lines: Piece[][], across: Stroke[]): Map<Piece, Piece> {
  const pairs = new Map<Piece, Piece>();
  const lowest: Piece[] = [];

  for (const piece of lines.flat()) {
    const upper = lowest[piece.range[0]];
    for (let column = piece.range[0]; column <= piece.range[1]; column++) lowest[column] = piece;
    if (!upper || stepOf(upper, piece) > MAX_LEADING_EMS) continue;

    const isUnderline = (rule: Stroke) => rule.at - upper.y < 0.25 * upper.size && lengthOf(rule) < lengthOf(upper) + 1;
    const rules = strokesBetween(across, upper.y, piece.y - 0.5 * piece.size);
    if (!rules.some((rule) => covers(rule, centreOf(piece)) && !isUnderline(rule))) pairs.set(piece, upper);
  }
  return pairs;
}

const readsOn = (upper: Piece, lower: Piece): boolean =>
  (/[-,/&]$/.test(upper.text) && upper.text.length > 2) || (/^[\p{Ll}(]/u.test(lower.text) && !isFigure(lower));

/** Whether a cell is painted after two cells of another column that are both no higher than it. */
function goesBackRows(starts: Piece[]): boolean {
  const columns: Piece[][] = [];
  return starts.some((piece) => {
    const isBack = columns.some(
      (column) => (column.at(-2)?.y ?? Number.NEGATIVE_INFINITY) > piece.y - 0.3 * piece.size,
    );
    columns[piece.range[0]] = [...(columns[piece.range[0]] ?? []).slice(-1), piece];
    return isBack;
  });
}

class WrapFinder {
  readonly #lines: Piece[][];
  readonly #pairs: Map<Piece, Piece>;
  /** The piece that was painted before each. */
  readonly #previous = new Map<Piece, Piece>();
  /** The pieces that follow the one above them while the painting is in the middle of a row. */
  readonly #withinRow = new Set<Piece>();
  /** The least step between the lines of a cell, and between two rows. */
  readonly #leading: number;
  readonly #pitch: number;
  /** Whether an entry's amount may be on a later line than its label, as on some bank statements. */
  readonly #amountsComeLast: boolean;
  /** Whether wrapped cells are painted after all the rest, as by LibreOffice Calc, so that two of them may adjoin. */
  readonly #wrapsComeLast: boolean;

  constructor(lines: Piece[][], pairs: Map<Piece, Piece>) {
    this.#lines = lines;
    this.#pairs = pairs;
    const painted = lines.flat().sort((one, other) => one.order - other.order);

    const highestAfter: number[] = [];
    for (let index = painted.length - 1; index >= 0; index--)
      highestAfter[index] = Math.min(painted[index]!.y, highestAfter[index + 1] ?? Number.POSITIVE_INFINITY);
    let lowestBefore = Number.NEGATIVE_INFINITY;
    for (const [index, piece] of painted.entries()) {
      const before = painted[index - 1];
      if (!before) continue;
      this.#previous.set(piece, before);
      lowestBefore = Math.max(lowestBefore, before.y);
      const turnsUp = highestAfter[index]! < piece.y - 0.3 * piece.size || lowestBefore > before.y + 0.3 * piece.size;
      if (turnsUp && pairs.get(piece) === before) this.#withinRow.add(piece);
    }

    this.#wrapsComeLast = goesBackRows(painted.filter((piece) => !this.#withinRow.has(piece)));
    const rowStarts = painted.filter((piece) => this.#startsRow(piece));
    this.#leading = minOf([...this.#withinRow], (piece) => stepOf(pairs.get(piece)!, piece));
    this.#pitch = minOf(rowStarts, (piece) => stepOf(lines[piece.line - 1]![0]!, piece));
    this.#amountsComeLast = lines.some(
      (line, index) =>
        index > 0 &&
        line.length > 1 &&
        !line.some(isFigure) &&
        lines[index + 1]?.some(isFigure) &&
        lines[index + 1]![0]!.range[0] > 0,
    );
  }

  /** Whether a piece surely starts a row: its line and the one above both have several cells, and none wraps. */
  #startsRow(piece: Piece): boolean {
    const [above, line] = [this.#lines[piece.line - 1], this.#lines[piece.line]!];
    if (piece !== line[0] || !above || line.length < 2 || stepOf(above[0]!, piece) < 0.9) return false;
    return (
      piece.range[0] === 0 &&
      !line.some((each) => this.#withinRow.has(each)) &&
      (above.length > 1 || above[0]!.range[0] > 0) &&
      !line.every(({ text }) => /^\p{Ll}/u.test(text))
    );
  }

  continues(upper: Piece, lower: Piece): boolean {
    const step = stepOf(upper, lower);
    const [above, line] = [this.#lines[upper.line]!, this.#lines[lower.line]!];
    if (step < 0.5) return true;

    const isNext = this.#previous.get(lower) === upper;
    if (isNext && this.#isPaintedByColumn(upper, lower)) return false;
    if (this.#withinRow.has(lower))
      return !this.#wrapsComeLast || step < 1.06 * this.#leading || (above.length === 1 && line.length === 1);

    const isTight = step < 0.95 * this.#pitch && (Number.isFinite(this.#pitch) || isNext);
    if (isNext) return isTight || readsOn(upper, lower) || (lower.range[0] > 0 && !isFigure(lower));
    return this.#withinRow.size === 0 && this.#isRunOn(line, isTight);
  }

  /** Whether two pieces follow each other only because their whole column was painted at once. */
  #isPaintedByColumn(upper: Piece, lower: Piece): boolean {
    const line = this.#lines[lower.line]!;
    const isStacked = (piece: Piece) => this.#withinRow.has(piece) && this.#pairs.get(piece)!.line === upper.line;
    return (
      line.length > 1 &&
      line.every(isStacked) &&
      line.some((piece) => isFigure(piece) && isFigure(this.#pairs.get(piece)!) && !piece.text.startsWith("("))
    );
  }

  /** Whether a whole line carries on the row above it, in a table that was painted one line at a time. */
  #isRunOn(line: Piece[], isTight: boolean): boolean {
    const [first] = line as [Piece];
    if (line.some((piece) => !this.#pairs.has(piece) || (isFigure(piece) && isFigure(this.#pairs.get(piece)!))))
      return false;
    if (line.length === 1 && first.range[0] > 0) return !this.#amountsComeLast && !isFigure(first);

    const opening = this.#pairs.get(first)!;
    const isShorter = line.length < this.#lines[opening.line]!.length;
    const isLowerCase = line.every((piece) => readsOn(this.#pairs.get(piece)!, piece)) && /^\P{Ll}/u.test(opening.text);
    return (isTight && (isShorter || isLowerCase || !line.some(isFigure))) || (isShorter && isLowerCase);
  }
}
