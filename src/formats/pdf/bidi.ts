// A PDF holds a line's glyphs from left to right, so Arabic and Hebrew arrive backwards. This undoes the Unicode
// bidirectional algorithm for one line: right-to-left stretches are reversed, and the numbers and Latin phrases inside
// them are not. With capitals for right-to-left letters, ".SYAD 120 NI linux" becomes "linux IN 120 DAYS."
import type { Run } from "../content/content.ts";

const LETTERS = String.raw`\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff`;
export const RIGHT_TO_LEFT = new RegExp(`[${LETTERS}]`);

const NUMBER = String.raw`[\p{Sc}#]?\p{Nd}+(?:[.,:/٫٬+-]\p{Nd}+)*[%٪°\p{Sc}]?`;
const LEFT_LETTER = String.raw`(?![${LETTERS}])[\p{L}\p{M}]`;
/** From a Latin word to the last word or number before the next right-to-left letter. */
const PHRASE = String.raw`\p{Nd}{0,20}${LEFT_LETTER}(?:[^${LETTERS}]*(?:${LEFT_LETTER}|\p{Nd}%?))?`;
const KEEPS_ITS_ORDER = new RegExp(`${PHRASE}|${NUMBER}|[^]`, "gu");
/** In a left-to-right line: from a right-to-left letter to the last one before the next Latin letter. */
const EMBEDDED = new RegExp(`[${LETTERS}](?:(?:(?!${LEFT_LETTER})[^])*[${LETTERS}])?`, "gu");

const OPENING = "([{«";
const CLOSING = ")]}»";

export function isMostlyRightToLeft(text: string): boolean {
  if (!RIGHT_TO_LEFT.test(text)) return false;
  const count = (pattern: string) => text.match(new RegExp(pattern, "gu"))?.length ?? 0;
  return count(`[${LETTERS}]`) > count(LEFT_LETTER);
}

/** Puts the runs of one line in reading order.  */
export function logicalOrder(runs: readonly Run[], isOnRightToLeftPage: boolean): Run[] {
  const text = runs.map((run) => run.text).join("");
  const owners = runs.flatMap((run) => Array<Run>(run.text.length).fill(run));
  const places = startsAtRight(text, isOnRightToLeftPage) ? reversed(text, 0) : withEmbeddedReversed(text);
  const characters = places.map((place) => text[place]!);

  const ordered: Run[] = [];
  for (const [index, place] of places.entries()) {
    if (index === 0 || owners[place] !== owners[places[index - 1]!]) ordered.push({ ...owners[place], text: "" });
    ordered.at(-1)!.text += facing(characters, index);
  }
  return ordered;
}

/** On a right-to-left page, a mostly Latin line starts at the right too, unless it has Latin letters at both ends. */
function startsAtRight(text: string, isOnRightToLeftPage: boolean): boolean {
  const letters = text.match(/\p{L}/gu) ?? [];
  return isMostlyRightToLeft(text) || (isOnRightToLeftPage && RIGHT_TO_LEFT.test(`${letters[0]}${letters.at(-1)}`));
}

/** Text from left to right, as a page would hold it. Reordering is its own inverse. */
export const visualOrder = (text: string): string =>
  RIGHT_TO_LEFT.test(text) ? logicalOrder([{ text }], false)[0]!.text : text;

const range = (start: number, length: number): number[] => Array.from({ length }, (_, index) => start + index);

/** The offsets of a right-to-left stretch's characters, in reading order. */
function reversed(text: string, offset: number): number[] {
  return [...text.matchAll(KEEPS_ITS_ORDER)]
    .reverse()
    .flatMap(({ 0: { length }, index }) => range(offset + index, length));
}

function withEmbeddedReversed(text: string): number[] {
  const places = range(0, text.length);
  for (const { 0: stretch, index } of text.matchAll(EMBEDDED))
    for (const [at, place] of reversed(stretch, index).entries()) places[index + at] = place;
  return places;
}

/** Programs differ in whether a mirrored bracket is recorded by its shape or its meaning, so the spaces beside it decide. */
function facing(characters: readonly string[], index: number): string {
  const character = characters[index]!;
  const kind = Math.max(OPENING.indexOf(character), CLOSING.indexOf(character));
  if (kind < 0) return character;

  const opens = (characters[index - 1] ?? " ") === " ";
  const closes = /[ .,;:!?،؛؟]/.test(characters[index + 1] ?? " ");
  return opens === closes ? character : (opens ? OPENING : CLOSING)[kind]!;
}
