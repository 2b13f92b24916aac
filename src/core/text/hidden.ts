// Finds the parts of a note that its author does not assert, such as comments and struck-out text.
import type { Span } from "../model/document.ts";
import { effectOf, elementEndFinder, STYLED_TAG } from "./styled-elements.ts";

/** A span that its author does not assert, including the marks around it. */
export interface HiddenSpan extends Span {
  kind: "comment" | "struck" | "embed" | "query" | "placeholder";
}

const MAY_HIDE = /<!--|%%|~~|<%|\{\{|!\[\[|<(?:s|del|strike|style|script)[\s>]|\sstyle\s?=|\shidden[\s>=]|#\+begin_/i;

/**
 * Matches the opening of a hidden span or of code, inside which the same marks are plain text. Every repeat is bounded.
 */
const OPENING = new RegExp(
  [
    String.raw`\\[\\<%~!\x60]`,
    String.raw`(?<fence>\x60{3,8}|~~~(?<=^[ \t>*+-]{0,40}~~~)~{0,5}(?!~))(?<language>[\w+#.-]{1,30}(?=[ \t\r]{0,4}\n))?`,
    String.raw`(?<ticks>\x60{1,2})[^\x60\n][^\n]{0,300}?(?<!\x60)\k<ticks>(?!\x60)`,
    // An indented line after a blank one is code, unless it goes on with a list item.
    String.raw`^(?<indented> {4}|\t)(?![ \t]{0,40}(?:[-*+]|\d{1,3}[.)]) )(?<=^(?![-*+] |\d{1,3}[.)] )\S[^\n]{0,1000}\n\r?\n(?: {4}|\t))`,
    String.raw`<(?<tag>s|del|strike|code|pre)(?:\s[^<>]{0,200})?>`,
    String.raw`^<(?<program>style|script)(?:\s[^<>]{0,200})?>`,
    STYLED_TAG,
    String.raw`#\+begin_(?<block>comment|query|src|example)\b`,
    // "100%%" is a format string, and "# %%" marks a notebook's cell.
    String.raw`(?<mark><!--|<%|\$\$|%%(?<!(?:\d|^# |^// )%%)|(?<!~)~~(?![\s~]))`,
    String.raw`(?<embed>!\[\[[^[\]\n]{1,300}\]\]|\{\{embed [^{}\n]{1,300}\}\})`,
    String.raw`(?<query>\{\{query[ (][^{}]{1,1000}\}\})`,
    String.raw`(?<placeholder>\{\{ ?(?:date|time|title|yesterday|tomorrow)(?:[ :+-][^{}\n]{0,60})?\}\})`,
  ].join("|"),
  "gim",
);

/** For each opening mark, the pattern that closes it and the span's kind. Code has no kind. */
const PAIRS: Record<string, [closing: string, kind?: HiddenSpan["kind"]]> = {
  "<!--": ["-->", "comment"],
  "%%": ["%%", "comment"],
  comment: [String.raw`#\+end_comment`, "comment"],
  "~~": [String.raw`~~|\n[ \t\r>]{0,40}(?:\n|(?:[-*+]|\d{1,3}[.)]|#{1,6}) |\|)`, "struck"],
  s: ["</s>", "struck"],
  del: ["</del>", "struck"],
  strike: ["</strike>", "struck"],
  style: ["</style>", "comment"],
  script: ["</script>", "comment"],
  query: [String.raw`#\+end_query`, "query"],
  "<%": ["%>", "placeholder"],
  code: ["</code>"],
  pre: ["</pre>"],
  src: [String.raw`#\+end_src`],
  example: [String.raw`#\+end_example`],
  $$: [String.raw`\$\$|\n\r?\n`],
  indented: [String.raw`\n(?= {0,3}\S)|(?![^])`],
};

/**
 * Comments, struck-out text, embeds, queries and a template's placeholders, in order and without overlaps.
 * Whichever opens first wins, so a fence in a comment is no code, and a comment in a fence is no comment.
 * A mark that is never closed is text.
 */
export function unassertedSpans(text: string): HiddenSpan[] {
  if (!MAY_HIDE.test(text)) return [];

  const spans: HiddenSpan[] = [];
  const findClosing = closingFinder(text);
  const findElementEnd = elementEndFinder(text);
  OPENING.lastIndex = 0;

  for (let match = OPENING.exec(text); match; match = OPENING.exec(text)) {
    const { fence, language, indented, tag, program, block, mark, attributes } = match.groups!;
    const [start, opened] = [match.index, OPENING.lastIndex];

    const whole = (["embed", "query", "placeholder"] as const).find((kind) => match.groups![kind]);
    if (whole) spans.push({ start, end: opened, kind: whole });

    const effect = attributes === undefined ? undefined : effectOf(attributes);
    const elementEnd = effect && findElementEnd(start);
    if (effect && elementEnd) {
      spans.push({ start, end: elementEnd, kind: effect });
      OPENING.lastIndex = elementEnd;
    }

    const opening = indented ? "indented" : (tag ?? program ?? block ?? mark)?.toLowerCase();
    const [pattern, kind] = opening ? PAIRS[opening]! : [fence];
    const closing = pattern === undefined ? undefined : findClosing(pattern, opened);

    // A bare fence with no partner may close a block that began before this text.
    if (!closing && language) break;
    if (!closing || (mark === "~~" && !closesStrike(text, closing))) continue;

    if (kind) spans.push({ start, end: closing.end, kind });
    OPENING.lastIndex = closing.end;
  }

  return spans;
}

/** A text's comments and struck-out text, in order. */
export function hiddenSpans(text: string): HiddenSpan[] {
  return unassertedSpans(text).filter(({ kind }) => kind === "comment" || kind === "struck");
}

/** The text with some spans, which are in order, turned into spaces. Line ends and offsets are kept. */
export function blankSpans(text: string, spans: readonly Span[]): string {
  let blanked = "";
  for (const { start, end } of spans)
    blanked += text.slice(blanked.length, start) + text.slice(start, end).replace(/[^\r\n]+/g, spacesFor);
  return blanked + text.slice(blanked.length);
}

/** The text without its comments and struck-out text, for an LLM, which might take either for what the text says. */
export function withoutHidden(text: string): string {
  let [shown, from] = ["", 0];
  for (const { start, end } of hiddenSpans(text)) {
    shown += text.slice(from, start);
    from = text[start - 1] === " " && text[end] === " " ? end + 1 : end;
  }
  return shown + text.slice(from);
}

const spacesFor = ({ length }: string): string => " ".repeat(length);

/** Returns a function that finds a pattern's next match. It caches each match, so no text is searched twice. */
function closingFinder(text: string): (pattern: string, from: number) => Span | undefined {
  const searches = new Map<string, { regex: RegExp; found: Span | undefined }>();

  return (pattern, from) => {
    const last = searches.get(pattern);
    if (last && (!last.found || last.found.start >= from)) return last.found;

    const regex = last?.regex ?? new RegExp(pattern, "gi");
    regex.lastIndex = from;
    const match = regex.exec(text);
    const found = match ? { start: match.index, end: regex.lastIndex } : undefined;
    searches.set(pattern, { regex, found });
    return found;
  };
}

/**
 * Whether a match closes a strike-through. The end of a block does not, nor do the second tildes of "~~5 to ~~10
 * minutes".
 */
function closesStrike(text: string, { start }: Span): boolean {
  return text[start] === "~" && !/^\s~~[\p{L}\p{N}(]/u.test(text.slice(start - 1, start + 3));
}
