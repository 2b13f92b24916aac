import type { Span } from "../../../model/document.ts";
import type { Structure } from "../../../model/structure.ts";
import { blankSpans, unassertedSpans } from "../../../text/hidden.ts";
import { linesOf } from "../../../text/lines.ts";
import { INLINE_FIELD } from "../../structure/properties.ts";

/** A `key:: value` in a note's body. Its span is its line. */
export interface InlineField extends Span {
  label: string;
  text: string;
  /** The list item that the line belongs to. Its span is the item's first line. */
  item?: Span;
}

const FIELD_LINE = /^[\s>]*(?:[-*+] +)?[*_]{0,2}(?<key>\p{L}[\p{L}\p{N} _.-]{0,40}?)[*_]{0,2}::(?<value>\s.*|\[\[.*)$/u;
const ITEM = /^\s*[-*+](?: |$)/;

/** Finds Dataview's and Logseq's fields in a note's body. Code, comments, templates and tasks have none. */
export function inlineFieldsOf(text: string, { verbatim = [], templates = [], tasks = [] }: Structure): InlineField[] {
  if (!text.includes("::")) return [];

  const stated = [unassertedSpans(text), verbatim, templates].reduce((rest, spans) => blankSpans(rest, spans), text);
  const taskStarts = tasks.map(({ words }) => words.start);
  let item: Span | undefined;

  return linesOf(stated).flatMap(({ start, end, text: written }) => {
    if (ITEM.test(written)) item = { start, end };
    else if (/^\S/.test(written)) item = undefined;
    if (!written.includes("::") || taskStarts.some((at) => item && item.start <= at && at < item.end)) return [];

    const line = written.replace(/`[^`]*`/g, "");
    const whole = FIELD_LINE.exec(line);
    const matches = whole ? [whole] : [...line.matchAll(INLINE_FIELD)];
    const span = { start: start + written.search(/\S/), end: start + written.trimEnd().length };
    return matches.map(({ groups }) => ({ ...span, label: groups!.key!.trim(), text: groups!.value!.trim(), item }));
  });
}
