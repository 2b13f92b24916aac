import { overlaps, type Span } from "../../../model/document.ts";
import { ordersAModel } from "../../../text/english/negation.ts";
import { trimSpan } from "../../../text/sentences.ts";
import type { DocumentExtraction } from "../document-extraction.ts";
import { markLeadIns } from "../phrases/lead-ins.ts";
import { groupNames } from "../phrases/names.ts";
import { type IdentifierFinder, type Piece, type Sentence, statementSpans } from "../phrases/pieces.ts";
import type { ProseNames } from "../prose-names.ts";

/** A sentence, a `Key: value` line or a table's row, with its names grouped. */
export interface Statement extends Sentence {
  /** Statements share this number if no blank line or list marker comes between them. */
  paragraph: number;
  /** The pieces before capitalised words were grouped into names. */
  words: Piece[];
  /** The values of a key line or a row, each with its key or its column's header. */
  fields?: Field[];
  isRow?: boolean;
}

export interface Field extends Span {
  key: string;
}

/** The checker's time grows with a statement's length, and a longer one is seldom a sentence. */
const MAX_STATEMENT_LENGTH = 700;

/** A longer value is a sentence after a label, and is read as prose. */
const MAX_VALUE_LENGTH = 80;

const MIN_WRAPPED_LINE = 40;

const KEY = String.raw`(?:[-*+] )?[*_]{0,2}(\p{Lu}[\p{L}-]*(?: [\p{L}-]+){0,3})[*_]{0,2}::?[*_]{0,2}[ \t]+`;
const KEY_LINE = new RegExp(`^${KEY}(?=[^\\n]{1,${MAX_VALUE_LENGTH}}$)`, "u");
const KEY_AFTER_BREAK = new RegExp(`\\n(?=${KEY})`, "gu");
const NEW_PARAGRAPH = /\n\s*\n|\n\s*(?:[-*+•]|\d{1,3}[.)])\s/;

/** Lists the statements of a document that lie outside the `skipped` spans, and that no lead-in negates. */
export function statementsOf(
  extraction: DocumentExtraction,
  names: ProseNames,
  skipped: readonly Span[],
  finder: IdentifierFinder,
  typeWords: ReadonlySet<string>,
): Statement[] {
  const { text } = extraction.document;
  const statements: Statement[] = [];
  let [paragraph, lastEnd] = [0, 0];
  let headers: string[] | undefined;

  for (const { span, isVoid } of markLeadIns(text, spansOutside(text, skipped))) {
    const written = extraction.assertedTextOf(span);
    if (NEW_PARAGRAPH.test(text.slice(lastEnd, span.start + 5))) {
      paragraph++;
      headers = undefined;
    }
    lastEnd = span.end;

    const cells = written.startsWith("|") ? cellsOf(extraction.assertedText, span) : undefined;
    if (cells && !headers) {
      headers = cells.map((cell) => extraction.textOf(cell));
      continue;
    }
    if (isVoid || written.length > MAX_STATEMENT_LENGTH || !/\p{L}/u.test(written) || ordersAModel(written)) continue;

    const sentence = names.tokenise(span, finder.find(written, span.start));
    const fields = cells?.map((cell, column) => ({ ...cell, key: headers![column] ?? "" })) ?? fieldOf(written, span);
    const apart = sentence.pieces.map((piece) =>
      followsShortLine(text, piece) ? { ...piece, isJoined: false } : piece,
    );
    const pieces = groupNames(apart, typeWords);
    statements.push({ ...sentence, pieces, words: sentence.pieces, paragraph, fields, isRow: cells !== undefined });
  }
  return statements;
}

/** A name does not run on from a short line, such as a signature's, as it may from a wrapped one. */
function followsShortLine(text: string, { opensLine, start }: Piece): boolean {
  return (
    opensLine &&
    text
      .slice(Math.max(0, start - MIN_WRAPPED_LINE), start)
      .trimEnd()
      .includes("\n")
  );
}

function spansOutside(text: string, skipped: readonly Span[]): Span[] {
  const spans: Span[] = [];
  let from = 0;
  for (const skip of [...skipped, { start: text.length, end: text.length }].sort(
    (one, other) => one.start - other.start,
  )) {
    for (const span of statementSpans(text.slice(from, Math.max(from, skip.start)), from))
      spans.push(...splitAtKeys(text, span));
    from = Math.max(from, skip.end);
  }
  return rejoinRows(text, spans);
}

/** Key lines have no full stops, so several of them may have been taken for one sentence. */
function splitAtKeys(text: string, { start, end }: Span): Span[] {
  const breaks = Array.from(text.slice(start, end).matchAll(KEY_AFTER_BREAK), ({ index }) => start + index);
  return [start, ...breaks].map((from, index) => trimSpan(text, from, breaks[index] ?? end));
}

/** A full stop in a cell does not end its row. */
function rejoinRows(text: string, spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    if (last && text[last.start] === "|" && !text.slice(last.end, span.start).includes("\n")) last.end = span.end;
    else joined.push({ ...span });
  }
  return joined;
}

function cellsOf(text: string, { start, end }: Span): Span[] {
  const bars = Array.from(text.slice(start, end).matchAll(/(?<!\\)\|/g), ({ index }) => start + index);
  return bars.slice(1).map((bar, index) => trimSpan(text, bars[index]! + 1, bar));
}

function fieldOf(written: string, { start, end }: Span): Field[] | undefined {
  const found = KEY_LINE.exec(written);
  return found ? [{ key: found[1]!, start: start + found[0].length, end }] : undefined;
}

export const fieldAt = ({ fields }: Statement, span: Span): Field | undefined =>
  fields?.find((field) => overlaps(field, span));
