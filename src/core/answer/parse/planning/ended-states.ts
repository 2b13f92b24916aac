// "Open" is read as "not done", but what was given up is neither done nor open.
import type { Value } from "../../../model/ontology/ontology.ts";
import type { TaggedToken } from "../tagging/senses.ts";

const ENDED = /^(?:done|finished|completed?|closed|cancell?ed|abandoned|dropped|archived)$/i;

/** Whether a token is the "done" of a word such as "open" or "pending", which the tagger has read as "not done". */
export const standsForOpen = ({ word, text, wordBefore }: TaggedToken): boolean =>
  word === "done" && wordBefore === "not" && !ENDED.test(text);

/** Adds to some states those of a field's other values that also say that a thing is over. */
export function withEndedStates(states: readonly Value[], values: readonly Value[]): Value[] {
  const keyOf = (value: Value) => String(value).toLowerCase();
  const ended = values.filter((value) => ENDED.test(String(value)) && !states.map(keyOf).includes(keyOf(value)));
  return [...states, ...new Set(ended.map(keyOf).sort())];
}
