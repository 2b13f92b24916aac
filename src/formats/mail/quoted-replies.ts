/**
 * Splits a reply or a forward into its writer's own words and the messages that it quotes.
 *
 * One message is open at each depth of quoting, and each line goes to the message at its depth. An attribution opens a
 * message at the depth of the quote below it, and a block of header fields opens one at its own depth.
 *
 *     On 5 March, Dana wrote:     opens Dana's message at depth 1
 *     > Shall we sign?            Dana's
 *     Yes.                        the writer's own
 *     > From: Ben                 opens Ben's message at depth 1
 *     > Sent: 4 March
 *     > The lease is ready.       Ben's
 */
import {
  attributionIn,
  headerFieldIn,
  isForwardMark,
  isMachineWritten,
  isMessageMark,
  MAX_HEADER_LINE_LENGTH,
  opensAttribution,
  type QuoteHeader,
} from "./quote-headers.ts";
import { type QuotedLine, quotedLinesOf } from "./quoted-lines.ts";

export interface Quote extends QuoteHeader {
  /** 1 if the writer quoted the message, 2 if that message quoted it, and so on. */
  generation: number;
  text: string;
}

/** The lines that open a quoted message. `end` is the first line after them. */
interface Opening {
  header: QuoteHeader;
  depth: number;
  end: number;
}

const MAX_HEADER_LINES = 60;
const MAX_BLANK_LINES = 4;

/**
 * In a message that is neither a reply nor a forward, `>` may mark any quotation and "From:" may start a journey. So
 * such a message is split only from a line that announces a forwarded message.
 */
export function splitQuotes(body: string, isReplyOrForward: boolean): { own: string; quotes: Quote[] } {
  const written = isReplyOrForward ? [] : body.split(/\r\n?|\n/);
  const start = isReplyOrForward ? 0 : written.findIndex((line) => isForwardMark(line.replace(/^> /, "").trim()));
  if (start < 0) return { own: body, quotes: [] };

  const lines = quotedLinesOf(body);
  const own: Quote = { generation: 0, text: `${written.slice(0, start).join("\n")}\n` };
  const quotes: Quote[] = [];
  const open: (Quote | undefined)[] = [own];
  let last = own;

  const begin = (depth: number, header: QuoteHeader = {}): Quote => {
    const quoting = open.slice(0, depth + 1).findLast(Boolean)!;
    // A second attribution at one depth names another message that the same writer quotes.
    const isSibling =
      depth > 0 && quoting === open[depth] && header.subject === undefined && quoting.from !== undefined;
    const quote = { ...header, generation: Math.max(depth, quoting.generation + (isSibling ? 0 : 1)), text: "" };
    open.length = depth;
    open[depth] = quote;
    quotes.push(quote);
    return quote;
  };

  for (let at = start; at < lines.length; ) {
    const opening = openingAt(lines, at);
    if (opening) {
      begin(opening.depth, opening.header);
      at = opening.end;
      continue;
    }

    const { depth, text } = lines[at++]!;
    const message = text === "" ? last : (open[depth] ?? begin(depth));
    message.text += `${message === last ? "" : "\n"}${text}\n`;
    last = message;
  }
  return { own: own.text, quotes: quotes.filter(({ text }) => /[\p{L}\p{N}]/u.test(text)) };
}

function openingAt(lines: readonly QuotedLine[], at: number): Opening | undefined {
  const { depth, text } = lines[at]!;
  if (text === "" || text.length > MAX_HEADER_LINE_LENGTH) return undefined;

  const isMark = isMessageMark(text.trim());
  if (!isMark && !/^[_-]{10,}$/.test(text)) return headerBlockAt(lines, at) ?? attributionAt(lines, at);

  const next = nextWritten(lines, at + 1);
  const unnamed = { header: {}, depth: Math.max(depth, lines[next]?.depth ?? 0), end: at + 1 };
  return headerBlockAt(lines, next, isMark) ?? (isMark ? (attributionAt(lines, next) ?? unnamed) : undefined);
}

/** A block needs a sender, a date and one more field, unless a line above it has announced a message. */
function headerBlockAt(lines: readonly QuotedLine[], start: number, isAnnounced = false): Opening | undefined {
  const header: QuoteHeader & { other?: string } = {};
  const depth = lines[start]?.depth;
  let [end, last] = [start, undefined as keyof typeof header | undefined];

  for (let at = start; at < start + MAX_HEADER_LINES && at < lines.length && lines[at]!.depth === depth; at++) {
    const text = lines[at]!.text.slice(0, MAX_HEADER_LINE_LENGTH).trim();
    if (/^[|\s-]*$/.test(text)) continue;

    const found = headerFieldIn(text);
    if (found && (found.field === "other" || header[found.field] === undefined)) {
      last = found.field;
      header[last] = found.value;
    } else if (!found && last && at === end && isWrappedField(lines, at, last)) header[last] += ` ${text}`;
    else break;
    end = at + 1;
  }

  const { other: _, ...fields } = header;
  const isBlock = fields.from && (isAnnounced || (fields.date && (fields.to ?? fields.subject) !== undefined));
  return isBlock ? { header: fields, depth: depth!, end } : undefined;
}

/** Whether a line goes on with the list of people above it, or stands between two fields. */
function isWrappedField(lines: readonly QuotedLine[], at: number, field: string): boolean {
  const isOfPeople = field !== "subject" && field !== "date" && /@.*>[,;]?$/.test(lines[at]!.text.slice(-200));
  return isOfPeople || headerFieldIn(lines[at + 1]?.text.slice(0, MAX_HEADER_LINE_LENGTH) ?? "") !== undefined;
}

function attributionAt(lines: readonly QuotedLine[], at: number): Opening | undefined {
  const [first, second] = [lines[at], lines[at + 1]];
  if (!first) return undefined;

  const isWrapped = second?.depth === first.depth && second.text !== "" && opensAttribution(first.text);
  const text = (isWrapped ? `${first.text} ${second.text}` : first.text).trim().replace(/[\u00a0\u202f]/g, " ");
  const header = attributionIn(text);
  if (!header) return undefined;

  const end = at + (isWrapped ? 2 : 1);
  const below = lines[nextWritten(lines, end)];
  if (below && below.depth > first.depth) return { header, depth: first.depth + 1, end };

  // Apple Mail quotes the attribution together with the message, and Yahoo marks neither.
  return isMachineWritten(text) ? { header, depth: first.depth, end } : undefined;
}

function nextWritten(lines: readonly QuotedLine[], from: number): number {
  let at = from;
  while (at < from + MAX_BLANK_LINES && lines[at]?.text === "") at++;
  return at;
}
