import type { Span } from "../../core/model/document.ts";
import { MAIL, QUOTED_MAIL } from "../../core/model/mail.ts";
import type { SourceDocument } from "../../core/model/source.ts";
import type { NamedReference, StatedFact } from "../../core/model/structure.ts";
import { contentHash } from "../../core/text/hash.ts";
import { dayOf } from "../../core/text/time/calendar.ts";
import { TextBuilder } from "../text-builder.ts";
import type { Person } from "./people.ts";

/** A message that was read from its own file, or from a quote in another. */
export interface Message {
  subject: string;
  from: Person[];
  to: Person[];
  cc: Person[];
  date?: number;
  id?: string;
  /** The id of the message that this one answers. */
  parent?: string;
  thread?: NamedReference;
  attachments: string[];
  body: string;
  /** How another message holds this one, if it does. */
  copiedAs?: "quoted" | "forwarded";
}

const REPLY_MARKS = /^(?:\s*(?:re|fwd?|aw|wg|sv|vs|vb|tr|rv|enc|res|antw|odp|回复|答复|转发)(?:\[\d+\])?\s*[:：])+\s*/i;

/** A subject without its "Re:" and "Fwd:". */
export const topicOf = (subject: string): string => subject.replace(REPLY_MARKS, "") || subject;

export const isForward = (subject: string): boolean => /^\s*(?:fwd?|wg|tr|rv|vb|enc|转发)\s*[:：]/i.test(subject);

export const attachmentAddress = (message: string, name: string): string =>
  `attached ${contentHash(message, name).slice(0, 16)}`;

/**
 * A thread is known by its first message. A reply may name only its parent, so it also gives the thread its parent's id
 * and its own, by which the replies of a chain are joined when they are read.
 */
export function threadOf(subject: string, id: string, ancestors: readonly string[]): NamedReference {
  const [first, ...later] = [...new Set([ancestors[0] ?? id, ancestors.at(-1) ?? id, id])].map((each) => ({
    firstMessage: `thread ${each}`,
  }));
  return { type: "Thread", name: topicOf(subject), identifiers: first, ...(later.length > 0 && { chainedBy: later }) };
}

export function messageDocument(message: Message, { key, uri }: { key: string; uri: string }): SourceDocument {
  const { subject, from, to, cc, date, id, copiedAs } = message;
  const day = date === undefined ? undefined : dayOf(date);
  const listed = (people: Person[]) => people.map(({ written }) => written).join(", ");

  const builder = new TextBuilder();
  const spans = builder.fields({
    Subject: subject,
    From: listed(from),
    To: listed(to),
    Cc: listed(cc),
    Date: day,
    Attachments: message.attachments.join(", "),
  });
  builder.paragraphs(message.body);

  const entity = {
    type: "Message",
    name: subject,
    ...(id && { identifiers: { messageId: id } }),
    ...(day && { attributes: { date: day } }),
    ...builder.narrow(spans.all, `Subject: ${subject}`),
  };
  // A quote that names no sender may be from a book or a log, so it is not counted as a message.
  const isMessage = !copiedAs || from.length > 0;

  return {
    key,
    uri,
    kind: copiedAs ? QUOTED_MAIL : MAIL,
    title: copiedAs ? `${subject} (${copiedAs})` : subject,
    ...builder,
    line: 0,
    date,
    day,
    identifiers: id && !copiedAs ? [id] : undefined,
    envelope: { topic: topicOf(subject), name: from[0]?.name, address: from[0]?.email || undefined, date, id },
    entities: isMessage ? [entity] : [],
    facts: isMessage ? factsOf(message, builder, spans) : [],
    verbatim: [spans.all],
  };
}

function factsOf(message: Message, builder: TextBuilder, spans: Partial<Record<string, Span>>): StatedFact[] {
  const { date, id = "", parent, thread } = message;
  const about = (relation: string, target: StatedFact["target"], span: Span = spans.Subject!) => ({
    ...span,
    source: 0,
    relation,
    target,
  });
  const withPeople = (relation: string, people: Person[], span?: Span) =>
    people.map(({ name, email, written }) => ({
      ...about(relation, { type: "Person", name, identifiers: { email } }, builder.narrow(span!, written)),
      when: date === undefined ? undefined : dayOf(date),
    }));

  return [
    ...withPeople("sentBy", message.from, spans.From),
    ...withPeople("receivedBy", message.to, spans.To),
    ...withPeople("receivedBy", message.cc, spans.Cc),
    ...(thread ? [about("inThread", thread)] : []),
    ...(parent ? [about("repliesTo", { type: "Message", knownAs: [parent] })] : []),
    ...message.attachments.map((name) =>
      about(
        "attaches",
        { type: "File", address: attachmentAddress(id, name) },
        builder.narrow(spans.Attachments!, name),
      ),
    ),
  ];
}
