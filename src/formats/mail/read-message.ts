import PostalMime, { type Attachment, type Email } from "postal-mime";
import { messageOf } from "../../core/model/errors.ts";
import { MAIL } from "../../core/model/mail.ts";
import type { Read, SourceDocument } from "../../core/model/source.ts";
import { asciiCompatible } from "../../core/text/decode.ts";
import { contentHash } from "../../core/text/hash.ts";
import { escapeHiding } from "../content/escape-marks.ts";
import { labelOf } from "../fields.ts";
import type { FileContent, FormatOptions } from "../format.ts";
import { IMAGE_TYPES } from "../images/image-types.ts";
import { MAX_DOCUMENT_BYTES } from "../limits.ts";
import { BadFile, empty, problem, tooLarge } from "../problems.ts";
import { saysMore, textOfHtml } from "./html-body.ts";
import { attachmentAddress, type Message, messageDocument, threadOf, topicOf } from "./message-document.ts";
import { peopleIn } from "./people.ts";
import { quotedDocuments, uriWithin } from "./quoted-documents.ts";
import { type Quote, splitQuotes } from "./quoted-replies.ts";

const MAX_ATTACHMENTS = 100;

/** An image in the body that is smaller than this is a logo or an icon. */
const MIN_INLINE_IMAGE_BYTES = 10_000;

const TYPES = { ...IMAGE_TYPES, eml: "message/rfc822", pdf: "application/pdf", txt: "text/plain", html: "text/html" };

/** A message is a document. So is each message that it quotes, and each attachment of a format that Clew reads. */
export async function* readMessage(content: FileContent, options: FormatOptions): AsyncIterable<Read> {
  const { key, uri, bytes } = content;
  if (bytes.length === 0) return yield empty(uri);

  const email = await PostalMime.parse(asSent(bytes), { rfc822Attachments: true, forceRfc822Attachments: true }).catch(
    (error: unknown) => {
      throw new BadFile("damaged", `It cannot be read as mail (${messageOf(error).slice(0, 80)}). Export it again.`);
    },
  );
  if (!email.from && !email.subject && !email.messageId && !email.to)
    throw new BadFile("damaged", "It has no From, To or Subject line, so it is not mail. Export it again.");

  const size = (email.text ?? email.html ?? "").length;
  if (size > MAX_DOCUMENT_BYTES) return yield tooLarge(uri, size, MAX_DOCUMENT_BYTES);

  const held = email.attachments.filter((each) => !isOrnament(each));
  const attachments = namedAttachments(held.slice(0, MAX_ATTACHMENTS));
  const { message, quotes } = partsOf(email, bytes, [...attachments.keys()]);
  const document = messageDocument(message, content);
  yield document;
  yield* quotedDocuments(quotes, message, content);

  if (held.length > MAX_ATTACHMENTS)
    yield problem(
      uri,
      "too-large",
      `It has ${held.length} attachments, and only the first ${MAX_ATTACHMENTS} are read. Save the others as files, and add those.`,
    );

  for (const [name, attachment] of attachments) {
    const inner = {
      key: `${key}/${name}`,
      uri: uriWithin(uri, name),
      bytes: Buffer.from(attachment.content as ArrayBuffer),
    };
    let isRead = false;
    for await (const found of options.readInner(inner)) {
      isRead = true;
      yield "text" in found && found.key === inner.key && found.kind !== MAIL
        ? asAttachment(found, name, document)
        : found;
    }
    if (!isRead) yield { skipped: "an attachment that is not read", uri: inner.uri };
  }
}

/** Undoes what an editor or an old Mac did on saving a message: a byte-order mark, UTF-16, or CR line ends. */
function asSent(bytes: Buffer): Buffer {
  const converted = asciiCompatible(bytes)(bytes);
  const narrow = converted.subarray(converted.toString("utf8", 0, 3) === "\ufeff" ? 3 : 0);
  return narrow.subarray(0, -2).includes("\n")
    ? narrow
    : Buffer.from(narrow.toString("latin1").replaceAll("\r", "\n"), "latin1");
}

function partsOf(email: Email, bytes: Buffer, attachments: string[]): { message: Message; quotes: Quote[] } {
  const subject = labelOf(email.subject) ?? "(no subject)";
  const id = idsIn(email.messageId)[0] ?? contentHash(bytes.toString("latin1")).slice(0, 16);
  const ancestors = [...idsIn(email.references), ...idsIn(email.inReplyTo).slice(0, 1)];

  const isReplyOrForward = topicOf(subject) !== subject || Boolean(email.inReplyTo ?? email.references);
  const { text = "", html } = email;
  const isHtml = html && (text.trim() === "" || saysMore(html));
  const { own, quotes } = splitQuotes(isHtml ? textOfHtml(html, isReplyOrForward) : text, isReplyOrForward);
  const stored = (words: string) => (isHtml ? words : escapeHiding(words));

  const message = {
    subject,
    from: peopleIn(email.from && [email.from]),
    to: peopleIn(email.to),
    cc: peopleIn(email.cc),
    date: Date.parse(email.date ?? "") || undefined,
    id,
    parent: ancestors.at(-1),
    thread: threadOf(subject, id, ancestors),
    attachments,
    body: stored(own),
  };
  return { message, quotes: quotes.map((quote) => ({ ...quote, text: stored(quote.text) })) };
}

/** Marks a document as an attachment. An attachment is not one of the user's notes, so it has no tasks or links. */
function asAttachment(document: SourceDocument, name: string, message: SourceDocument): SourceDocument {
  const { entities = [], text, facts } = document;
  const start = text.length - text.trimStart().length;
  const file = {
    type: "File",
    name,
    start,
    end: start + (/^.{0,200}/u.exec(text.slice(start))?.[0].trimEnd().length ?? 0),
  };

  return {
    ...document,
    ...{ noteName: undefined, tasks: undefined, links: undefined, line: 0, date: message.date },
    addresses: [attachmentAddress(message.identifiers![0]!, name)],
    entities: [file, ...entities.slice(1)],
    facts: facts?.filter(({ relation }) => relation !== "precedes"),
  };
}

const isOrnament = ({ related, mimeType, content }: Attachment): boolean =>
  /signature$/.test(mimeType) || (related === true && (content as ArrayBuffer).byteLength < MIN_INLINE_IMAGE_BYTES);

function namedAttachments(attachments: readonly Attachment[]): Map<string, Attachment> {
  const named = new Map<string, Attachment>();

  for (const [index, attachment] of attachments.entries()) {
    const [extension = "bin"] = Object.entries(TYPES).find(([, type]) => type === attachment.mimeType) ?? [];
    const name = labelOf(attachment.filename?.split(/[\\/]/).at(-1)?.slice(-150)) ?? `part ${index + 1}.${extension}`;
    named.set(named.has(name) ? `${index + 1} ${name}` : name, attachment);
  }
  return named;
}

const idsIn = (header = ""): string[] =>
  (header.match(/<[^<>]{1,250}>/g) ?? header.match(/\S{1,250}@\S{1,100}/g) ?? []).flatMap(
    (id) => labelOf(id.replace(/[<>\s]/g, "")) ?? [],
  );
