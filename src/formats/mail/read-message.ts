import PostalMime, { type Address, type Attachment, type Email } from "postal-mime";
import type { Span } from "../../core/model/document.ts";
import { messageOf } from "../../core/model/errors.ts";
import type { Read, SourceDocument } from "../../core/model/source.ts";
import type { StatedFact } from "../../core/model/structure.ts";
import { asciiCompatible } from "../../core/text/decode.ts";
import { contentHash } from "../../core/text/hash.ts";
import { dayOf } from "../../core/text/time/calendar.ts";
import { writeContent } from "../content/write-content.ts";
import { labelOf } from "../fields.ts";
import type { FileContent, FormatOptions } from "../format.ts";
import { partsOfHtml } from "../html/html-parts.ts";
import { isInvisible } from "../html/main-content.ts";
import { parseHtml } from "../html/parse.ts";
import { IMAGE_TYPES } from "../images/image-types.ts";
import { MAX_DOCUMENT_BYTES } from "../limits.ts";
import { BadFile, empty, problem, tooLarge } from "../problems.ts";
import { TextBuilder } from "../text-builder.ts";
import { isForward, isQuote, withoutQuotes } from "./quoted-replies.ts";

const MAX_RECIPIENTS = 100;
const MAX_ATTACHMENTS = 100;

/** An image in the body that is smaller than this is a logo or an icon. */
const MIN_INLINE_IMAGE_BYTES = 10_000;

const TYPES = { ...IMAGE_TYPES, eml: "message/rfc822", pdf: "application/pdf", txt: "text/plain", html: "text/html" };
const REPLY_MARKS = /^(?:\s*(?:re|fwd?|aw|wg|sv|tr|rv)(?:\[\d+\])?\s*:)+\s*/i;

/** A message is a document, and so is each attachment of a format that Clew reads. */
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
  const message = documentOf(email, content, [...attachments.keys()]);
  yield message;

  if (held.length > MAX_ATTACHMENTS)
    yield problem(
      uri,
      "too-large",
      `It has ${held.length} attachments, and only the first ${MAX_ATTACHMENTS} are read. Save the others as files, and add those.`,
    );

  for (const [name, attachment] of attachments) {
    const inner = {
      key: `${key}/${name}`,
      uri: `${uri}${uri.includes("#") ? "/" : "#"}${encodeURIComponent(name)}`,
      bytes: Buffer.from(attachment.content as ArrayBuffer),
    };
    for await (const found of options.readInner(inner))
      yield "text" in found && found.key === inner.key && found.kind !== "mail"
        ? asAttachment(found, name, message)
        : found;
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

function documentOf(email: Email, { key, uri, bytes }: FileContent, attachments: string[]): SourceDocument {
  const subject = labelOf(email.subject) ?? "(no subject)";
  const date = Date.parse(email.date ?? "") || undefined;
  const [from, to, cc] = [email.from && [email.from], email.to, email.cc].map(peopleIn) as [
    Person[],
    Person[],
    Person[],
  ];
  const listed = (people: Person[]) => people.map(({ written }) => written).join(", ");

  const builder = new TextBuilder();
  const spans = builder.fields({
    Subject: subject,
    From: listed(from),
    To: listed(to),
    Cc: listed(cc),
    Date: date && dayOf(date),
    Attachments: attachments.join(", "),
  });
  const isReply = !isForward(subject) && (REPLY_MARKS.test(subject) || Boolean(email.inReplyTo ?? email.references));
  builder.paragraphs(
    isReply
      ? withoutQuotes(bodyOf(email, (element) => isInvisible(element) || isQuote(element)))
      : bodyOf(email, isInvisible),
  );

  const id = idsIn(email.messageId)[0] ?? contentHash(bytes.toString("latin1")).slice(0, 16);
  const ancestors = [...idsIn(email.references), ...idsIn(email.inReplyTo).slice(0, 1)];
  const about = (relation: string, target: StatedFact["target"], span: Span = spans.Subject!) => ({
    ...span,
    source: 0,
    relation,
    target,
  });
  const withPeople = (relation: string, people: Person[], span?: Span) =>
    people.map(({ name, email: address, written }) => ({
      ...about(relation, { type: "Person", name, identifiers: { email: address } }, builder.narrow(span!, written)),
      when: date === undefined ? undefined : dayOf(date),
    }));

  return {
    key,
    uri,
    kind: "mail",
    title: subject,
    ...builder,
    line: 0,
    date,
    day: date === undefined ? undefined : dayOf(date),
    identifiers: [id],
    entities: [
      {
        type: "Message",
        name: subject,
        identifiers: { messageId: id },
        attributes: date ? { date: dayOf(date) } : {},
        ...builder.narrow(spans.all, `Subject: ${subject}`),
      },
    ],
    facts: [
      ...withPeople("sentBy", from, spans.From),
      ...withPeople("receivedBy", to, spans.To),
      ...withPeople("receivedBy", cc, spans.Cc),
      about("inThread", {
        type: "Thread",
        name: subject.replace(REPLY_MARKS, "") || subject,
        identifiers: { firstMessage: `thread ${ancestors[0] ?? id}` },
      }),
      ...ancestors.slice(-1).map((parent) => about("repliesTo", { type: "Message", knownAs: [parent] })),
      ...attachments.map((name) =>
        about(
          "attaches",
          { type: "File", address: attachmentAddress(id, name) },
          builder.narrow(spans.Attachments!, name),
        ),
      ),
    ],
    verbatim: [spans.all],
  };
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

const attachmentAddress = (message: string, name: string): string =>
  `attached ${contentHash(message, name).slice(0, 16)}`;

function bodyOf({ text, html }: Email, isSkipped: typeof isInvisible): string {
  if (text?.trim() || !html) return text ?? "";
  const builder = new TextBuilder();
  writeContent(partsOfHtml(parseHtml(html), { isSkipped }), builder);
  return builder.text;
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

interface Person {
  name?: string;
  email: string;
  written: string;
}

function peopleIn(addresses: readonly Address[] = []): Person[] {
  return addresses
    .flatMap((address) => address.group ?? [address])
    .slice(0, MAX_RECIPIENTS)
    .flatMap((mailbox) => {
      const [name, email = ""] = [
        labelOf(mailbox.name?.replace(/^([^,]+), ([^,]+)$/, "$2 $1")),
        labelOf(mailbox.address)?.toLowerCase(),
      ];
      return name || email
        ? [
            {
              name: name === email ? undefined : name,
              email,
              written: name && email ? `${name} <${email}>` : (name ?? email),
            },
          ]
        : [];
    });
}

const idsIn = (header = ""): string[] =>
  (header.match(/<[^<>]{1,250}>/g) ?? header.match(/\S{1,250}@\S{1,100}/g) ?? []).flatMap(
    (id) => labelOf(id.replace(/[<>\s]/g, "")) ?? [],
  );
