import type { Span } from "../../model/document.ts";
import type { Analyzer } from "../analyzer.ts";
import { NAME_PARTICLES } from "../english/word-classes.ts";
import { wordSet } from "../tokens.ts";
import { isCapitalised, type Word, wordsOf } from "../words.ts";
import { withoutNameEnding } from "./addresses.ts";

/** A span that names something. `name` is its folded words, joined by spaces. */
export interface Mention extends Span {
  name: string;
}

export const MAX_WORDS_IN_A_NAME = 14;

const CONNECTORS = wordSet("the", NAME_PARTICLES);

/** The form in which two spellings of a name compare equal. */
export function nameOf(input: string | readonly Word[]): string {
  const words = typeof input === "string" ? wordsOf(input) : input;
  let name = words[0]?.folded ?? "";
  for (let place = 1; place < words.length && place < MAX_WORDS_IN_A_NAME; place++) name += ` ${words[place]!.folded}`;
  return name;
}

/** Runs of capitalised words. A run that holds a connector also gives its parts: "Ada of Leeds", "Ada", "Leeds". */
export function capitalisedMentions(text: string, words: readonly Word[], analyzer: Analyzer): Mention[] {
  const mentions: Mention[] = [];
  const add = (run: readonly Word[]) => {
    const first = run.findIndex((word) => !analyzer.isStopWord(word) || isInitial(text, word));
    if (first < 0) return;

    const name = nameOf(run.slice(first));
    if (name.length > 1) mentions.push({ name, start: run[first]!.start, end: run.at(-1)!.end });
  };

  for (let index = 0; index < words.length; index++) {
    if (!isCapitalised(words[index]!)) continue;

    const run = words.slice(index, endOfRun(text, words, index));
    add(run);
    const parts = splitAtConnectors(run);
    if (parts.length > 1) parts.forEach(add);
    index += run.length - 1;
  }

  return mentions;
}

function endOfRun(text: string, words: readonly Word[], start: number): number {
  let end = start + 1;

  for (let next = end; next < words.length && next - start < MAX_WORDS_IN_A_NAME; next++) {
    const word = words[next]!;
    if (!runsOn(text, words[next - 1]!, word)) break;

    if (isCapitalised(word)) end = next + 1;
    else if (!CONNECTORS.has(word.folded)) break;
  }

  return end;
}

function runsOn(text: string, word: Word, next: Word): boolean {
  const gap = text.slice(word.end, next.start);
  if (/['’]s$/.test(word.text)) return false;
  if (gap === " " || gap === "-" || gap === "\u00a0") return true;
  return (gap === "." || gap === ". ") && (word.text.length === 1 || word.text === "St");
}

function isInitial(text: string, word: Word): boolean {
  return word.text.length === 1 && text[word.end] === ".";
}

function splitAtConnectors(run: readonly Word[]): Word[][] {
  const parts: Word[][] = [[]];
  for (const word of run) {
    if (isCapitalised(word)) parts.at(-1)!.push(word);
    else parts.push([]);
  }
  return parts.filter((part) => part.length > 0);
}

/** The name of what a link points to: the last part of its address. */
export function linkedName(address: string): string {
  return nameOf(withoutNameEnding(address.startsWith("/") ? address.slice(address.lastIndexOf("/") + 1) : address));
}

/** Drops each run that lies within a longer one. */
export function longestOnly<Found extends Mention>(runs: readonly Found[]): Found[] {
  let reached = -1;
  return [...runs]
    .sort((left, right) => left.start - right.start || right.end - left.end)
    .filter((run) => {
      if (run.end <= reached) return false;
      reached = run.end;
      return true;
    });
}
