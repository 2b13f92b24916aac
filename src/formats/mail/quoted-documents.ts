import { quoteKeyPrefix } from "../../core/model/mail.ts";
import type { Read } from "../../core/model/source.ts";
import { labelOf } from "../fields.ts";
import { problem } from "../problems.ts";
import { isForward, type Message, messageDocument, topicOf } from "./message-document.ts";
import { peopleWrittenIn } from "./people.ts";
import type { Quote } from "./quoted-replies.ts";
import { dayWrittenIn } from "./written-dates.ts";

const MAX_QUOTES = 500;

/** The address of something inside a message. A message in a mailbox already has a fragment. */
export const uriWithin = (uri: string, name: string): string =>
  `${uri}${uri.includes("#") ? "/" : "#"}${encodeURIComponent(name)}`;

/**
 * Makes a document of each message that another quotes. Whether the store has the original is not known here:
 * core/store/quoted-mail.ts folds the copies when they are read.
 */
export function* quotedDocuments(
  quotes: readonly Quote[],
  quoting: Message,
  { key, uri }: { key: string; uri: string },
): Iterable<Read> {
  const direct = quotes.filter(({ generation }) => generation === 1);

  for (const [index, quote] of quotes.slice(0, MAX_QUOTES).entries()) {
    const message = messageOf(quote, quoting, direct.length === 1 && direct[0] === quote);
    const place = { key: `${quoteKeyPrefix(key)}${index + 1}`, uri: uriWithin(uri, `quoted-${index + 1}`) };

    // A quote with no date of its own is still older than the message that holds it.
    const before = quoting.date && quoting.date - quote.generation;
    yield {
      ...messageDocument(message, place),
      date: before ? Math.min(message.date ?? before, before) : message.date,
    };
  }

  if (quotes.length > MAX_QUOTES)
    yield problem(
      uri,
      "too-large",
      `It quotes ${quotes.length} messages, and only the first ${MAX_QUOTES} are read. Add the others as files.`,
    );
}

/** `isOnlyDirect` says that the quoting message's writer quoted no other message, so a reply's is its parent. */
function messageOf(quote: Quote, quoting: Message, isOnlyDirect: boolean): Message {
  const isForwarded =
    isForward(quoting.subject) || (quoting.parent === undefined && topicOf(quoting.subject) === quoting.subject);
  const topic = topicOf(quoting.subject);
  const subject = labelOf(quote.subject) ?? topic;
  const isOfThread = !isForwarded && topicOf(subject) === topic;
  const day = dayWrittenIn(quote.date ?? "", quoting.date);

  return {
    subject,
    from: peopleWrittenIn(quote.from).slice(0, 1),
    to: peopleWrittenIn(quote.to),
    cc: peopleWrittenIn(quote.cc),
    date: day ? Date.parse(`${day}T12:00Z`) : undefined,
    id: isOfThread && isOnlyDirect ? quoting.parent : undefined,
    thread: isOfThread ? quoting.thread : undefined,
    attachments: [],
    body: quote.text,
    copiedAs: isForwarded ? "forwarded" : "quoted",
  };
}
