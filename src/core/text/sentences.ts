import type { Span } from "../model/document.ts";
import { type HiddenSpan, hiddenSpans } from "./hidden.ts";

/** A stop after one of these never ends a sentence, though a capital follows: "Dr. Watson". */
const LEADING_ABBREVIATIONS = new Set(
  `Mr Mrs Ms Mx Dr Prof St Ste Mt Ft Rev Fr Gen Col Maj Capt Lt Sgt Adm Cmdr Brig Gov Sen Rep Pres Hon Mme Mlle
   Messrs Sra vs Vs v cf Cf viz approx feat lit esp incl ca c b d`.split(/\s+/),
);

/** A stop after one of these ends a sentence only before a word that usually opens one: "Acme Inc. The rest". */
const TRAILING_ABBREVIATIONS = new Set(
  `inc ltd co corp bros jr sr esq dept univ ave blvd rd al no nos vol vols fig figs eq ch sec pp p op ed eds est
   jan feb mar apr jun jul aug sep sept oct nov dec`.split(/\s+/),
);

const OPENING_WORDS = new Set(
  `The This That These Those It Its He His She Her They Their We Our You There In On At As After But However If
   When What Then For An`.split(/\s+/),
);

/**
 * How many characters around a stop are looked at. It fits any abbreviation, and keeps each decision constant in time.
 */
const WINDOW = 16;

const BOUNDARY = /[.!?…؟।]+["'”’»)\]*_]*|[。！？｡]+["”’」』）】]*|\r\n?|\n/g;
const WIDE_STOP = /[。！？｡]/;
const LINE_THAT_STANDS_ALONE =
  /[ \t]*(?:(?:[-*+] )?#{1,6} |\||```|~~~|---|===|\+\+\+|[\w-]{1,40} = (?:["'[]|\d{4}-)|#\+|(?:[-*+] )?[\w-]{1,40}::(?!\S))/y;
const LINE_THAT_OPENS = /[ \t>]*(?:[\r\n]|$|[-*+•](?!\S)|\d{1,2}[.)][ \t]|[\w-]{1,24}:(?!\S))/y;
const PROPERTY_NAME = /[a-z][\w-]{0,40}:[ \t]*[\r\n]/y;
const LISTED_VALUE = / {0,4}- [^\r\n]{1,80}(?![^\r\n])/y;
const QUOTED_LINE = /[ \t]*>/y;
const LINE_END = /[ \t]*(?:[\r\n]|$)/y;
const STRUCK_STOP = /[.!?](?:~~|<\/\w{1,6}>)$/;
const ITEM_NUMBER = /^[\s>#*-]*\d{1,3}$/;

/**
 * The sentences of a text, in order and trimmed. Together they hold every character but white space.
 * Headings, list items, table rows and properties with their listed values are sentences of their own.
 * A hard-wrapped line is not. No sentence ends inside a comment or struck-out text.
 */
export function sentenceSpans(text: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  let lineStart = 0;
  let inList = false;

  const endAt = (end: number) => {
    const span = trimSpan(text, start, end);
    if (span.start < span.end) spans.push(span);
    start = end;
  };

  const hidden = hiddenSpans(text);
  let passed = 0;
  const passHiddenBefore = (index: number) => {
    for (; passed < hidden.length && hidden[passed]!.start <= index; passed++) {
      const span = hidden[passed]!;
      if (!standsApart(text, span, start)) continue;
      endAt(span.start);
      endAt(span.end);
    }
  };

  for (const match of text.matchAll(BOUNDARY)) {
    passHiddenBefore(match.index);
    if (passed > 0 && match.index < hidden[passed - 1]!.end) continue;

    const mark = match[0];
    const end = match.index + mark.length;

    if (mark[0] === "\n" || mark[0] === "\r") {
      inList = (inList || matchesAt(PROPERTY_NAME, text, lineStart)) && matchesAt(LISTED_VALUE, text, end);
      if (!inList && lineEndsSentence(text, lineStart, end)) endAt(end);
      lineStart = end;
    } else if (WIDE_STOP.test(mark) || stopEndsSentence(text, Math.max(start, lineStart), match.index, end)) {
      endAt(end);
    }
  }

  passHiddenBefore(text.length);
  endAt(text.length);
  return spans;
}

/** Whether a hidden span is a sentence of its own: a comment on its own lines or between sentences, or a struck sentence. */
function standsApart(text: string, span: HiddenSpan, sentenceStart: number): boolean {
  let before = span.start;
  while (before > sentenceStart && isSpace(text, before - 1)) before--;

  const opensSentence = before === sentenceStart;
  if (span.kind === "struck") return opensSentence && STRUCK_STOP.test(text.slice(span.start, span.end));
  return opensSentence || (/[\r\n]/.test(text.slice(before, span.start)) && matchesAt(LINE_END, text, span.end));
}

/** Trims the white space from a span's ends. The result is empty if the span has nothing else. */
export function trimSpan(text: string, from: number, to: number): Span {
  let start = from;
  let end = to;
  while (start < end && isSpace(text, start)) start++;
  while (end > start && isSpace(text, end - 1)) end--;
  return { start, end };
}

export function isSpace(text: string, index: number): boolean {
  const code = text.charCodeAt(index);
  if (code < 0x80) return code === 0x20 || (code >= 0x09 && code <= 0x0d);
  return /\s/.test(text.charAt(index));
}

function matchesAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}

function lineEndsSentence(text: string, lineStart: number, nextLine: number): boolean {
  return (
    matchesAt(LINE_THAT_OPENS, text, nextLine) ||
    matchesAt(LINE_THAT_STANDS_ALONE, text, nextLine) ||
    matchesAt(LINE_THAT_STANDS_ALONE, text, lineStart) ||
    matchesAt(QUOTED_LINE, text, nextLine) !== matchesAt(QUOTED_LINE, text, lineStart)
  );
}

function stopEndsSentence(text: string, start: number, stop: number, end: number): boolean {
  if (!isSpace(text, end)) return false;

  const after = text.slice(end, end + WINDOW).trimStart();
  const before = text.slice(Math.max(start, stop - WINDOW), stop);
  const continuesInLowerCase = /^\(?\p{Ll}/u.test(after);

  if (text[stop] !== "." || text[stop + 1] === ".") return !continuesInLowerCase;
  if (stop - start <= WINDOW && ITEM_NUMBER.test(before)) return false;

  const word = /[\p{L}\p{N}.'’]*$/u.exec(before)![0];
  if (LEADING_ABBREVIATIONS.has(word) || /^(?:e\.g|i\.e)$/i.test(word)) return false;

  const isInitials = /^(?:\p{L}{1,2}\.)*\p{L}$/u.test(word);
  if (isInitials || TRAILING_ABBREVIATIONS.has(word.toLowerCase())) {
    return OPENING_WORDS.has(/^\p{L}*/u.exec(after)![0]);
  }

  // Notes are often typed without capitals. Before lower case, only a short word is taken for an abbreviation.
  return !continuesInLowerCase || (word.length > 3 && end === stop + 1);
}
