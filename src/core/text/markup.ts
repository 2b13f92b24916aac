import { blankSpans, unassertedSpans } from "./hidden.ts";

// Every repeat in these patterns is bounded, so any text is scanned in linear time.

export const HTML_TAGS =
  "a|b|i|p|u|br|hr|em|div|span|img|sup|sub|kbd|code|pre|table|t[dhr]|[uo]l|li|h[1-6]|details|summary|strong|iframe|video|center|font|ins|thead|tbody";
const HTML_ATTRIBUTE = String.raw`\s+(?:[\w:-]{1,40}=(?:"[^"<>]{0,600}"|'[^'<>]{0,600}'|[^\s<>]{1,200})|controls|autoplay|open|allowfullscreen)`;

/** One step of a link's target, which may hold a pair of brackets. */
const TARGET = String.raw`(?:[^\s()]|\([^\s()]{0,60}\))`;

/** Patterns for the markup that is written for programs and not for people. */
const NOISE = [
  String.raw`!?\[(?<!\w\[)(?=[^[\]]{0,300}\]\([^\s()])`, // the bracket that opens a link
  String.raw`\](?<!\w\[[^[\]]{0,60}\])\((?:data:[^\s)]*|${TARGET}{1,2000}(?: "[^"\n]{0,200}")?)\)?`, // a link's target
  String.raw`^ {0,3}\[[^[\]\n]{1,100}\]: +<?data:\S{1,200}|!\[\]\[[^[\]\n]{1,100}\]`, // a picture by reference
  String.raw`\((?<= \()${TARGET}{1,300}%20[0-9a-f]{32}\.(?:md|csv)\)`, // the file of a related page in Notion
  String.raw`\?(?<=https?://[^\s?]{1,200}\?)[^\s"')\]]{24,}`, // a long query string
  String.raw`\b(?:id|collapsed|heading|(?:created|updated)[-_]at|background-color|logseq\.[\w.-]{1,40}):: [^\n]{0,80}`,
  String.raw`\(\([0-9a-f-]{36}\)\)`, // a Logseq block reference
  String.raw`(?<!\\)</?(?:${HTML_TAGS})(?:${HTML_ATTRIBUTE}){0,12}\s{0,20}/?>`,
  String.raw`\x1b\[[\d;]{0,20}m`, // a colour code in pasted output
  String.raw`#\+(?:BEGIN|END)_\w{1,20}`,
  String.raw` \^[\w-]{4,20}[ \t]{0,8}$`, // an Obsidian block id
  String.raw`(?<!\w)\*\*|\*\*(?!\w)`, // emphasis, but not 2**16
  String.raw`^[ \t|:]{0,40}[-=]{3}[-=|: \t]{0,400}$`, // a rule, an underline, or the line under a table's head
  String.raw`\[\[|\]\]|\x60{1,3}`,
];

/** A fenced block, or a code span. A fence that is not closed counts only if it names a language. */
const CODE = [
  String.raw`(?<fence>\x60{3,8})(?<language>[\w+#.-]{1,30}(?=\s{0,4}\n))?(?<block>[^]{0,3000}?)\k<fence>`,
  String.raw`(?<unclosed>\x60{3,8}[\w+#.-]{1,30})(?<rest>\r?\n[^]*)`,
  String.raw`(?<tick>\x60{1,2})(?<span>[^\x60\n]{1,300})\k<tick>`,
];

const MARKUP = new RegExp([...CODE, ...NOISE].join("|"), "gm");
const MAY_HOLD_MARKUP = /[[\]<`*#^?]|::|\(\(|--|==|%20/;
const WIKILINK = /`[^`\n]{1,300}`|!?\[\[(?:[^[\]|\n]{1,300}\|)?([^[\]\n]{1,300})\]\]/g;

const ESCAPED_MARK = /(?:\\[~%$]){2,40}|\\<(?=[!%/a-z])|\\!(?=\[)|(?<=\])\\[(\]]|(?<=\{)\\\{|(?<=\[)\\\[|(?<= )\\\|/gi;

const WORTH_FINDING = new RegExp(
  [
    String.raw`(?:\]\(|\b(?:href|src)=["'])https?://(?:www\.)?([\w.-]{1,100})`,
    String.raw`(?:\]\(|\b(?:href|src)=["'])(?:[^\s()"':]{0,200}/)?([^\s()"':/#]{1,100})\.(?!md\b)\w{2,5}[)"']`,
    String.raw`\balt="([^"<>]{1,300})"`,
    String.raw`(?:!|\{\{embed )\[\[([^[\]|\n]{1,300})`,
  ].join("|"),
  "g",
);

const blank = (text = ""): string => text.replace(/[^\n]/g, " ");

/**
 * The text with its markup, comments, struck-out text and embeds turned into spaces, so that an offset into one is an
 * offset into the other. Code is kept.
 */
export function blankMarkup(text: string): string {
  return blankSyntax(blankUnasserted(text));
}

const blankUnasserted = (text: string): string => blankSpans(text, unassertedSpans(text));

/** What `<sup>` is blanked to before a number, so that `10<sup>5</sup>` reads as `10^5`. */
const RAISED = "    ^";

/** Whether the `<sup>` at an offset raises a number that would otherwise join what stands before it. */
export function opensRaisedNumber(text: string, offset: number): boolean {
  return /^\S<sup>[-−+]?\d/.test(text.slice(Math.max(0, offset - 1), offset + 7));
}

/** Like `blankMarkup`, but it hides no words. This suits source code, where `%%` and `~~` are operators. */
export function blankSyntax(text: string): string {
  if (!MAY_HOLD_MARKUP.test(text)) return text;

  return text.replace(MARKUP, (markup: string, ...more) => {
    const { fence, language, block, unclosed, rest, tick, span } = more.at(-1);
    if (fence) return blank(fence) + blank(language) + block + blank(fence);
    if (unclosed) return blank(unclosed) + rest;
    if (markup === "<sup>" && opensRaisedNumber(text, more.at(-3))) return RAISED;
    return tick ? blank(tick) + span + blank(tick) : blank(markup);
  });
}

/** The text as a model should read it: no markup, no bullets, and single spaces. */
export function plainText(text: string): string {
  const plain = singleSpaced(
    blankSyntax(blankUnasserted(text).replace(WIKILINK, (whole, label) => label ?? whole)).replace(
      /^[ \t]{0,40}(?:[-*+>] +){0,3}(?:#{1,6} +)?/gm,
      "",
    ),
  );
  return withoutEscapes(plain);
}

/** Drops the backslash that makes a mark plain text. A lone one before `~`, `%` or `$` may be a path's or a pattern's. */
export function withoutEscapes(text: string): string {
  return text.includes("\\") ? text.replace(ESCAPED_MARK, (mark) => mark.replaceAll("\\", "")) : text;
}

/** Closes the gaps that line ends and blanked markup leave. */
export function singleSpaced(text: string): string {
  return text
    .replaceAll(RAISED, "^")
    .replace(/\s{2,}|[^\S ]/g, " ")
    .replace(/ ([,.;:!?)])(?= |$)/g, "$1")
    .trim();
}

/** The searchable words inside markup: linked hosts, the names of attachments and embeds, and images' descriptions. */
export function wordsInMarkup(text: string): string[] {
  return [...text.matchAll(WORTH_FINDING)].map(
    ([, host, file, alt, embedded]) => host ?? alt ?? embedded ?? file!.replaceAll("%20", " "),
  );
}
