import { untickedSpans } from "../../text/boxes.ts";
import { blankSpans } from "../../text/hidden.ts";
import { plainText } from "../../text/markup.ts";
import { MONTH_NAMES } from "../../text/time/calendar.ts";

/** What a question asks for, and what a column or a key may hold. */
export type ValueKind = "date" | "number" | "person" | "place";

const PLACEHOLDER = /^(?:[-–—?_.\s]*|n\/a|tb[acd]|todo|\[\s*\]|""|''|\{\{.*\}\}|<%.*%>)$/i;
const EMPHASIS = /`[^`]{1,300}`|(?<![\w*])([*_]{1,2})(?=[^\s*_])([^*_]{1,200})\1(?![\w*])/g;
const ORG_LINK = /\[\[[^[\]]{1,300}\]\[([^[\]]{1,300})\]\]/g;

const DAY_OR_MONTH = [
  "(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tue|wed|thu|fri|sat|sun|sept",
  ...MONTH_NAMES.flatMap((name) => [name, name.slice(0, 3)]),
].join("|");
const DATE_WORD = new RegExp(String.raw`^(?:${DAY_OR_MONTH}|\d[\d.:,]*(?:st|nd|rd|th|am|pm)?|am|pm)$`, "i");
const DATE = new RegExp(
  String.raw`\b(?:${DAY_OR_MONTH}|(?:1[5-9]|20)\d\d|\d\d?[:/]\d\d?|\d\d? ?[ap]m|(?:dai|week|fortnight|month|year)ly)\b`,
  "i",
);
const TIME_IN_WORDS =
  /\b\d|\b(?:every|each|before|after|when|once|never|always|spring|summer|autumn|fall|winter|noon)\b/i;
const NUMBER =
  /^(?:about |up to |[A-Z]{3} ?)?[^\p{L}\p{N}]{0,3}\d|^(?:free|none|unlimited|one|two|three|four|five|six)\b/iu;

/** A value with more words than these is a remark rather than a name, a time or a place. */
const MAX_NAME_WORDS = 5;
const MAX_PHRASE_WORDS = 12;

/** A cell or a property's value without markup. A placeholder such as "TBD" becomes empty. */
export function plainValue(written: string): string {
  const unmarked = tickedIn(written)
    .replace(/<br ?\/?>/gi, ", ")
    .replace(ORG_LINK, "$1")
    .replace(EMPHASIS, (whole, mark, words) => (mark ? words : whole));

  // The word in front keeps a value such as "> 5" or "- 3" from being read as a quotation or a bullet.
  const value = plainText(`is ${unmarked}`).slice(2).trim();
  return PLACEHOLDER.test(value) ? "" : value;
}

/** Of a form's options, only the ticked ones are the value. A box with no label is a yes if it is ticked. */
function tickedIn(written: string): string {
  if (!/\[[ x]\]|[☐☑☒]/i.test(written) || written.includes("`")) return written;

  const ticked = blankSpans(written, untickedSpans(written, { hasTasks: false }));
  const labels = ticked.split(/\[x\](?![([])|[☑☒]/i).map((label) => label.trim());
  return labels.filter(Boolean).join(", ") || (labels.length > 1 ? "yes" : "");
}

export const isDateWord = (word: string): boolean => DATE_WORD.test(word);

/** Whether a value is a day, a year or a time, with few other words. */
export const isDate = (value: string): boolean =>
  DATE.test(value) && (value.match(/\p{L}+/gu) ?? []).filter((word) => !isDateWord(word)).length <= 1;

export const isNumber = (value: string): boolean => NUMBER.test(value);

export const isYesOrNo = (value: string): boolean =>
  /^(?:yes|no|true|false|[yn✓✔✗✘✅❌])(?![\p{L}\p{N}])/iu.test(value);

/** Whether a value could be of a kind. */
export function mayBe(kind: ValueKind, value: string): boolean {
  if (kind === "number") return isNumber(value);

  const longest = value.split(/[,;(]| and /).reduce((most, part) => Math.max(most, part.trim().split(" ").length), 0);
  if (longest > (kind === "person" ? MAX_NAME_WORDS : MAX_PHRASE_WORDS)) return false;
  if (kind === "date") return DATE.test(value) || TIME_IN_WORDS.test(value);

  const words = value.match(/\p{L}+/gu) ?? [];
  const isOnlyADate = isDate(value) && words.every(isDateWord) && !/^(?:April|May|June)$/.test(value);
  return words.length > 0 && !isOnlyADate && !isYesOrNo(value) && (kind === "place" || !isNumber(value));
}
