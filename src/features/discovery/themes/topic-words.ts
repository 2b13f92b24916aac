import { stopwords } from "@orama/stopwords/english";
import type { Span } from "../../../core/model/document.ts";
import type { Analyzer } from "../../../core/text/analyzer.ts";
import { NUMBER_WORDS } from "../../../core/text/english/numbers.ts";
import { DETERMINERS, isFunctionWord } from "../../../core/text/english/prose-words.ts";
import { MONTH_NAMES, WEEKDAYS } from "../../../core/text/time/calendar.ts";
import { isCapitalised, type Word, wordsOf } from "../../../core/text/words.ts";

/** Words that search keeps, and that name no topic. Dates would group a journal's notes by their month. */
const EMPTY_WORDS = new Set([
  ...stopwords,
  ...Object.keys(NUMBER_WORDS),
  ...MONTH_NAMES.flatMap((name) => [name, name.slice(0, 3)]),
  ...WEEKDAYS,
]);

export interface TopicWord extends Span {
  term: string;
  /** Whether it is used as a noun or a name would be: after a determiner, or with a capital within a sentence. */
  isNounLike: boolean;
}

/** Finds the words of a text that could name a topic: no stop word, number, date or single letter. */
export class TopicWords {
  readonly #analyzer: Analyzer;
  /** Each word's term, which is empty if the word names nothing. */
  readonly #terms = new Map<string, string>();

  constructor(analyzer: Analyzer) {
    this.#analyzer = analyzer;
  }

  /** A script without spaces gives overlapping pairs of characters, as it does in the index. */
  of(text: string): TopicWord[] {
    const found: TopicWord[] = [];
    const words = wordsOf(text);
    for (const [place, word] of words.entries()) {
      const next = words[place + 1];
      const isPair = word.unspaced && next?.unspaced && next.start === word.end;
      const term = isPair ? word.folded + next.folded : this.#termOf(word);
      if (!term) continue;

      const end = isPair ? next.end : word.end;
      found.push({ term, start: word.start, end, isNounLike: isNounLike(word, words[place - 1], text) });
    }
    return found;
  }

  #termOf(word: Word): string {
    let term = this.#terms.get(word.text);
    if (term === undefined) {
      const { folded, text } = word;
      const isEmpty =
        folded.length < 2 || /^\d|\d\d|['’](?!s$)/.test(text) || isFunctionWord(folded) || EMPTY_WORDS.has(folded);
      term = isEmpty ? "" : (this.#analyzer.termsOfWord(word)[0] ?? "");
      this.#terms.set(text, term);
    }
    return term;
  }
}

function isNounLike(word: Word, previous: Word | undefined, text: string): boolean {
  if (!previous) return false;
  const isMarked = isCapitalised(word) || previous.folded === "of" || DETERMINERS.has(previous.folded);
  return isMarked && !/[.!?:\n]/.test(text.slice(previous.end, word.start));
}
