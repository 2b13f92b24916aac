// Tells a passage's prose from its markup, properties and lists, by shape alone.
import type { Span } from "../../../core/model/document.ts";
import { blankMarkup } from "../../../core/text/markup.ts";
import { sentenceSpans } from "../../../core/text/sentences.ts";

const FENCED = /(```|~~~)[\s\S]*?(?:\1|$)|#\+BEGIN_(SRC|QUERY|EXAMPLE|EXPORT)[\s\S]*?(?:#\+END_\2|$)/gi;
const FRONT_MATTER = /^(---|\+\+\+)\r?\n[\s\S]*?(?:\n\1|$)/;

/** What is written for programs: macros, addresses, tags of HTML, and the names of properties. */
const MACHINE_TEXT =
  /\{[{%][^\n]{0,400}?[%}]\}|https?:\/\/[^\s)\]]+|<\/?[a-z][^<>]{0,400}>|\[:[a-z][^\n]*|^[ \t>*-]{0,40}(?:#\+|:)?[\w.-]{1,40}(?::(?=\s)|::)/gm;

const BULLET = /^(?:(?:[-*+>•]+|\d{1,3}[.)])\s+)*/;
const NOT_A_SENTENCE =
  /^(?:#{1,6} |#\+|\||\[\^?[^\]]{1,60}\]:|:?[\w.-]{1,40}:(?::|\s))|\{[{%]|\(\(|!\[|<\/?[a-z]|::|\[:|\|.*\|/;
const LINK =
  /\[\[[^\n]{1,300}?\]\]|\[[^[\]]{0,300}\](?:\([^\s)]*\)|\[[^[\]]{0,60}\])|https?:\/\/\S+|`[^`\n]+`|[#@][\w/-]+/g;
const FULL_STOP = /[.!?。！？؟।]["'”’)*_]*$/;

/** A word that is neither a name nor a number. In a script without spaces, two characters count as one. */
const PLAIN_WORD = /(?<=^|\s)\p{Ll}|\p{Lo}\p{Lo}(?:(?![\u0e00-\u0eff\u3040-\u9fff])\p{Lo})*/gu;
const MIN_PLAIN_WORDS = 4;
const MIN_PLAIN_SHARE = 0.5;

export interface ProseSentence extends Span {
  /** Whether it ends with a stop, as an item of a list seldom does. */
  isWhole: boolean;
}

const blank = (text: string): string => text.replace(/[^\n]/g, " ");

/** A passage with all but its words blanked. The values of properties and the labels of links stay. */
export function wordingOf(text: string): string {
  return blankMarkup(text.replace(FENCED, blank).replace(MACHINE_TEXT, blank));
}

/** The sentences of a passage that read as prose, without their bullets. */
export function proseOf(text: string): ProseSentence[] {
  const body = text.replace(FRONT_MATTER, blank).replace(FENCED, blank);
  return sentenceSpans(body).flatMap((span) => {
    const start = span.start + BULLET.exec(body.slice(span.start, span.end))![0].length;
    const sentence = text.slice(start, span.end);
    return isProse(sentence) ? { start, end: span.end, isWhole: FULL_STOP.test(sentence) } : [];
  });
}

function isProse(sentence: string): boolean {
  if (NOT_A_SENTENCE.test(sentence) || /```|~~|%%|<!--/.test(sentence)) return false;

  const plainWords = sentence.replace(LINK, "_").match(PLAIN_WORD)?.length ?? 0;
  return plainWords >= MIN_PLAIN_WORDS && plainWords >= MIN_PLAIN_SHARE * sentence.split(/\s+/).length;
}
