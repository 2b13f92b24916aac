import { ENGLISH } from "../../core/text/language.ts";

const WORD = /\p{L}+(?:-\p{L}+)*/gu;
const BROKEN_ADDRESS = /(?:https?:|www\.|\b10\.\d{4})\S*$/;

/**
 * Joins a PDF's lines. A hyphen at the end of a line is kept or dropped by how the document spells the word elsewhere:
 * "data-" and "base" become "database" if that is commoner there than "data-base".
 */
export class LineJoiner {
  readonly #counts = new Map<string, number>();

  constructor(lines: readonly string[]) {
    for (const [index, line] of lines.entries()) {
      const words = line.toLowerCase().match(WORD) ?? [];
      const whole = words.slice(lines[index - 1]?.endsWith("-") ? 1 : 0, line.endsWith("-") ? -1 : undefined);
      for (const word of whole) this.#counts.set(word, (this.#counts.get(word) ?? 0) + 1);
    }
  }

  /** How many characters to drop from the end of a line, and what to put between it and the next. */
  between(line: string, next: string): { dropped: number; gap: string } {
    const [end, [start = ""]] = [line.slice(-120), next.split(" ")];
    if (end.endsWith("\u00ad")) return { dropped: 1, gap: "" };
    if (
      BROKEN_ADDRESS.test(end) &&
      (/[-_:/]$/.test(end)
        ? /^[^A-Z([]/.test(start) && !ENGLISH.stopWords.has(start)
        : end.endsWith(".") && /^[a-z\d].*[/\d.]/.test(start))
    )
      return { dropped: 0, gap: "" };
    if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー、。，]$/u.test(end)) return { dropped: 0, gap: "" };
    if (!/\S[-‐–]$/.test(end) || /^(?:and|or)$/.test(start)) return { dropped: 0, gap: " " };

    const [left, right] = [/(\p{L}+)[-‐]$/u.exec(end)?.[1], /^\p{L}+/u.exec(start)?.[0]];
    return { dropped: left && right && this.#isOneWord(left, right) ? 1 : 0, gap: "" };
  }

  #isOneWord(left: string, right: string): boolean {
    const count = (word: string) => this.#counts.get(word.toLowerCase()) ?? 0;
    const [joined, hyphenated] = [count(left + right), count(`${left}-${right}`)];
    if (joined !== hyphenated) return joined > hyphenated;

    const areWords =
      [left, right].every((part) => part.length > 3 && count(part) > 0) ||
      /^(?:well|self|non)$/i.test(left) ||
      /^(?:term|up|based|scale|specific|related|driven)$/.test(right);
    return /^\p{Ll}/u.test(right) && /\p{Ll}$/u.test(left) && !areWords;
  }
}
