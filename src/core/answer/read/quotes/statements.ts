import type { Span } from "../../../model/document.ts";
import { isConverted } from "../../../model/document.ts";
import type { Passage, Sentence } from "../../../search/query/passages.ts";
import { untickedSpans } from "../../../text/boxes.ts";
import { blankSpans } from "../../../text/hidden.ts";
import { plainText } from "../../../text/markup.ts";
import { wordsOf } from "../../../text/words.ts";

/**
 * A sentence, a list item, a table row, a property or a block of code. Its span is in offsets into the document's text.
 */
export interface Statement extends Sentence {
  passage: Passage;
  /** The statement as written, and then without markup for a model to read. */
  written: string;
  text: string;
  /** A table's header is a `heading`. A `blank` is a comment, struck-out text, an embed, a rule or an unread part. */
  kind: "prose" | "code" | "row" | "property" | "heading" | "link" | "blank";
  /** The offset at which the statement's paragraph or list item starts. */
  blockStart: number;
  /** For a list item, how far it is indented. */
  indent?: number;
  /** The speaker, if the paragraph opens with `Name:`. */
  speaker?: string;
  /** Whether all of it is an option of a form that is not ticked. */
  isUnticked: boolean;
  /** Set for a row whose table has been parsed. `text` then names each cell's column. */
  table?: { header: Span; otherRows: string[] };
}

const FRONT_MATTER = /^---[ \t]*\r?\n[\s\S]*?(?:\n---|$)/;
const FENCED = /^[ \t]*(?:- )?(`{3,}|~{3,})[\s\S]*?(?:\n[ \t]*\1|(?![\s\S]))/gm;
const MAX_WHOLE_CODE_CHARACTERS = 600;

const HEADING = /^(?:[-*+] )?#{1,6} /;
const UNDERLINE = /^[ \t]*\r?\n[ \t]*(?:-{3,}|={3,})[ \t]*(?:\r?\n|$)/;
const TABLE_RULE = /^[ \t]*\r?\n[ \t]*\|[ \t:]*-[-|: \t]*(?:\r?\n|$)/;
const ITEM = /^(?:[-*+•]|\d{1,3}[.)])\s/;
const INLINE_PROPERTY = /^(?:[-*+] )?[\w-]{1,40}::(?:\s|$)/;
const SPEAKER = /^(?:[-*+] )?\**(\p{Lu}[\p{L}.'’-]{0,20}(?: \p{Lu}[\p{L}.'’-]{0,20}){0,2})\**:\**\s/u;
const LINK =
  /!?\[\[[^\]\n]{0,300}\]\]|!?\[[^\]\n]{0,300}\](?:\([^)\n]{0,2000}\)|\[[^\]\n]{0,60}\])|<?https?:\/\/\S{1,2000}|#[\w/-]{1,60}/g;
const LINK_LABEL = /^\W*(?:(?:links?|see(?: also)?|sources?|via|related|url)\W*)?$|^\W*\[[^\]]{1,60}\]:/i;
const UNREAD = /^\[Not read: .*\]$/;
const REFERENCE = /\[\^[^\]\n]{1,40}\]:?|(?<=\])\[[^\]\n]{0,60}\]/g;

const known = new WeakMap<Passage, Statement[]>();

/** Splits a passage into statements, in order. The result is cached. */
export function statementsOf(passage: Passage): Statement[] {
  if (!known.has(passage)) known.set(passage, readStatements(passage));
  return known.get(passage)!;
}

/** Headings, bare links and hidden text state nothing. */
export const statesSomething = ({ kind }: Statement): boolean => !["heading", "link", "blank"].includes(kind);

/** Joins statements for a model to read. Each ends in punctuation, since the models ignore line ends. */
export function proseOf(statements: readonly Statement[]): string {
  return statements.map(({ text }) => (/[.!?:;…。]\W{0,2}$/.test(text) ? text : `${text}.`)).join(" ");
}

/** A passage's readable text, with spaces for the options of a form that are not ticked. */
export function withoutUnticked({ unit, readable }: Passage): string {
  if (unit.quality === "code") return readable;
  return blankSpans(readable, untickedSpans(unit.text, { hasTasks: !isConverted(unit) }));
}

function readStatements(passage: Passage): Statement[] {
  const { unit } = passage;
  const isCode = unit.quality === "code";
  const frontMatterEnd = unit.start === 0 && !isCode ? (FRONT_MATTER.exec(unit.text)?.[0].length ?? 0) : 0;
  const fenced = isCode
    ? []
    : [...unit.text.matchAll(FENCED)].map(({ index, 0: all }) => ({ start: index, end: index + all.length }));
  const fenceOf = (span: Span) => fenced.find(({ start, end }) => start < span.end && span.start < end);

  const ticked = withoutUnticked(passage);

  const statements: Statement[] = [];
  for (const sentence of passage.sentences) {
    const [last, fence] = [statements.at(-1), fenceOf(sentence)];
    const goesOn =
      last &&
      fence &&
      fence.end - fence.start <= MAX_WHOLE_CODE_CHARACTERS &&
      last.kind === "code" &&
      last.end - unit.start > fence.start;
    if (goesOn) statements.pop();

    const start = goesOn ? last.start - unit.start : sentence.start;
    const written = unit.text.slice(start, sentence.end);
    const text = plainText(isCode || fence ? written : written.replace(REFERENCE, "")).replace(/^\d{1,3}[.)] /, "");
    const before = unit.text.slice(last ? last.end - unit.start : 0, start);
    const after = unit.text.slice(sentence.end, sentence.end + 200);

    const kind = isCode || fence ? "code" : start < frontMatterEnd ? "property" : kindOf(written, after);
    const isItem = kind !== "code" && ITEM.test(written);
    const opensBlock =
      !last ||
      isItem ||
      last.kind !== "prose" ||
      /\n\s*\n/.test(before) ||
      (before.includes("\n") && SPEAKER.test(written));

    statements.push({
      passage,
      start: unit.start + start,
      end: unit.start + sentence.end,
      terms: goesOn ? new Set([...last.terms, ...sentence.terms]) : sentence.terms,
      written,
      text,
      kind: /[\p{L}\p{N}\p{So}]/u.test(text) && !UNREAD.test(written) ? kind : "blank",
      isUnticked:
        ticked !== passage.readable && !/\p{L}/u.test(ticked.slice(start, sentence.end)) && /\p{L}/u.test(text),
      blockStart: opensBlock ? unit.start + start : last.blockStart,
      indent: isItem
        ? before.slice(before.lastIndexOf("\n") + 1).replaceAll("\t", "    ").length
        : opensBlock
          ? undefined
          : last.indent,
      speaker: opensBlock ? (kind === "prose" && !unit.isRow ? SPEAKER.exec(written)?.[1] : undefined) : last.speaker,
    });
  }
  return statements;
}

function kindOf(written: string, after: string): Statement["kind"] {
  if (HEADING.test(written) || (UNDERLINE.test(after) && !written.includes("\n") && !ITEM.test(written)))
    return "heading";
  if (written.startsWith("|")) return TABLE_RULE.test(after) ? "heading" : "row";
  if (INLINE_PROPERTY.test(written)) return "property";

  const unlinked = written.replace(LINK, "");
  // A link whose words are a whole sentence still says something.
  return unlinked !== written && LINK_LABEL.test(unlinked.replace(ITEM, "")) && !isSentence(written) ? "link" : "prose";
}

function isSentence(written: string): boolean {
  return wordsOf(plainText(written).replace(/https?:\S+/g, "")).length >= 12;
}
