import { FORMS_OF_BE } from "../../../text/english/word-classes.ts";
import type { Pattern } from "./patterns.ts";

/** A capital, a digit, a link or a pronoun, with at most a few words between it and the verb. */
const NAME_BEFORE = /(?:[\p{Lu}\d\]]\S*|\b(?:we|she|he|it)\S*)\s+(?:\S+\s+){0,4}\S*$/u;
const NAME_AFTER = /^\S*(?:\s+\S+){0,7}?\s+[^\s\p{Lu}\d[]*(?:[\p{Lu}\d[]|\b(?:me|us|it)\b)/u;
const MAX_DISTANCE = 100;

/**
 * Makes a test of whether any pattern may match a text. Derived forms such as "own" and "written" are common words, so
 * they count only with something like a name on each side.
 */
export function triggerTestOf(patterns: readonly Pattern[]): (text: string) => boolean {
  const anyOf = (some: readonly Pattern[]) =>
    [...new Set(some.map(triggerOf))].map((each) => `(?:${each})`).join("|") || "(?!)";
  const listed = new RegExp(anyOf(patterns.filter(({ inflection }) => !inflection)), "i");
  const derived = new RegExp(`(?=${anyOf(patterns.filter(({ inflection }) => inflection))})[a-z]+`, "gi");

  const isBetweenNames = (text: string, at: number) =>
    NAME_AFTER.test(text.slice(at, at + MAX_DISTANCE)) &&
    NAME_BEFORE.test(text.slice(Math.max(0, at - MAX_DISTANCE), at));
  return (text) =>
    listed.test(text) || Array.from(text.matchAll(derived)).some(({ index }) => isBetweenNames(text, index));
}

/** A regular expression that every match of a phrase satisfies: its longest word, soon followed by the next word. */
function triggerOf({ before, between, after }: Pattern): string {
  const plain = [before, between, after].map((words) =>
    words.filter((word) => !FORMS_OF_BE.has(word) && /^[a-z]+$/.test(word)),
  );
  const longest = plain.flat().sort((left, right) => right.length - left.length)[0];
  if (!longest) return "";

  const run = plain.find((words) => words.includes(longest))!;
  const words = run.slice(run.indexOf(longest), run.indexOf(longest) + 2).map((word) => `(?<![a-z])${word}s?(?![a-z])`);
  return words.join("[^]{1,120}?");
}
