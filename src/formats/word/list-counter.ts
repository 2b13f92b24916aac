// A file stores no clause's number, only its list and its level, so the numbers are counted as Word counts them. Each
// level has a pattern in which %1 is the count of the first level, %2 of the second, and so on:
//
//     level  pattern  counts   shown
//     0      %1.      2        2.
//     1      %1.%2    2 1      2.1
//     2      (%3)     2 1 1    (a)
//     1      %1.%2    2 2      2.2     the count of level 2 starts again
import { formatNumber } from "../content/number-formats.ts";

export const MAX_LEVELS = 9;

export interface Level {
  pattern: string;
  /** A format of `formatNumber`, or `bullet`. */
  format: string;
  start: number;
  /** The level starts again after an item of this many of the top levels. By default that is all above it. */
  restartsAfter?: number;
  /** Every count in the pattern is shown in digits, so that Article IV has a section 4.1. */
  isLegal?: boolean;
}

export interface List {
  /** Lists with the same definition go on from each other's counts. */
  definition: string;
  levels: (Level | undefined)[];
  /** For each level, the count that this list's first item there takes. The counter deletes each as it uses it. */
  restarts: Map<number, number>;
}

/** What stands before a list's item. */
export interface Marker {
  depth: number;
  text: string;
  isBullet: boolean;
}

const MAX_PATTERN_LENGTH = 100;

export class ListCounter {
  readonly #counts = new Map<string, (number | undefined)[]>();

  /** Counts one more item, and gives its marker. */
  next(list: List, depth: number): Marker | undefined {
    const level = list.levels[depth];
    if (!level) return undefined;

    const counts = this.#advance(list, depth);
    const pattern = level.pattern.slice(0, MAX_PATTERN_LENGTH);
    if (level.format === "bullet") return { depth, text: pattern, isBullet: true };

    const text = pattern.replace(/%([1-9])/g, (_, digit: string) => {
      const [count, { format = "decimal" } = {}] = [counts[Number(digit) - 1], list.levels[Number(digit) - 1]];
      if (count === undefined || format === "bullet") return "";
      return formatNumber(count, level.isLegal && format !== "decimalZero" ? "decimal" : format);
    });
    return { depth, text: text.trim(), isBullet: false };
  }

  #advance({ definition, levels, restarts }: List, depth: number): (number | undefined)[] {
    const counts = this.#counts.get(definition) ?? [];
    this.#counts.set(definition, counts);
    const startOf = (index: number): number => levels[index]?.start ?? 1;

    // A level that was skipped counts as used: 1.1.1 may follow 1, and then 1.2 comes next.
    for (let above = 0; above < depth; above++)
      if (counts[above] === undefined) {
        counts[above] = startOf(above);
        restarts.delete(above);
      }

    const last = counts[depth];
    counts[depth] = restarts.get(depth) ?? (last === undefined ? startOf(depth) : last + 1);
    restarts.delete(depth);

    for (let below = depth + 1; below < MAX_LEVELS; below++)
      if (depth < (levels[below]?.restartsAfter ?? below)) counts[below] = undefined;
    return counts;
  }
}
