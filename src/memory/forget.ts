import { groupBy } from "../algorithms/groups.ts";
import { type Message, TAKEN_AS } from "../domain/conversation.ts";
import type { IngestContext } from "../ingest/context.ts";
import { syncSources } from "../ingest/sync-sources.ts";
import { withoutTokens } from "../sources/secrets.ts";
import type { Sql } from "../store/database.ts";
import { readSources } from "../store/directory.ts";
import {
  deleteMessages,
  type PlacedMessage,
  readConversations,
  readMessages,
  readRepliesCiting,
} from "../store/memory/buffer.ts";
import { purgeDocuments, purgeLogs, readDocumentsOf } from "../store/memory/purge.ts";
import { deleteSource } from "../store/repositories/sources.ts";

/**
 * Removes a person's messages from the buffer, with Clew's replies to them, and in the same transaction from the index and
 * the logs. What is left of their conversations is then indexed again, which after a kill the next sync does.
 */
export async function forgetMessages(
  person: string | undefined,
  chosen: readonly PlacedMessage[],
  context: IngestContext,
): Promise<void> {
  const { store } = context;
  const sources = await store.write(async (sql) => {
    const touched = new Set<string>();
    for (const [conversation, own] of groupBy(chosen, (message) => message.conversation))
      for (const id of await forgetWithin(sql, person, conversation, new Set(own.map(({ number }) => number))))
        touched.add(id);
    return [...touched];
  }, context);

  await store.database.scrub();
  if (sources.length > 0) await syncSources({ ids: sources, embedAtMost: Number.POSITIVE_INFINITY }, context);
}

/** Gives the ids of the sources that have to be read again. */
async function forgetWithin(
  sql: Sql,
  person: string | undefined,
  conversation: string,
  numbers: ReadonlySet<number>,
): Promise<string[]> {
  const [stored] = await readConversations(sql, { conversation });
  if (!stored) return [];

  const isReplyToOne = ({ citations, number }: Message) => citations !== undefined && numbers.has(number - 1);
  const messages = (await readMessages(sql, conversation)).filter(
    (each) => numbers.has(each.number) || isReplyToOne(each),
  );
  const texts = messages.flatMap(({ text }) => [
    text,
    ...text.split("\n").flatMap((line) => line.split(TAKEN_AS).slice(1)),
  ]);
  await deleteMessages(
    sql,
    conversation,
    messages.map(({ number }) => number),
  );

  const [holding, left]: [string[], string[]] = [[], []];
  for (const {
    id,
    options: { range },
  } of await readSources(sql)) {
    if (!range || ("origin" in range ? range.origin !== stored.origin : range.conversation !== conversation)) continue;

    // The name of an imported conversation is the title of all its documents, and goes with its first message.
    const documents = await readDocumentsOf(sql, id, conversation);
    const own = documents.filter(
      ({ text }) =>
        (stored.kind === "imported" && numbers.has(1)) || texts.some((each) => text.includes(withoutTokens(each))),
    );
    holding.push(...own.map((document) => document.id));
    await purgeDocuments(
      sql,
      id,
      own.map((document) => document.id),
    );

    const rest = "origin" in range ? await readConversations(sql, range) : await readMessages(sql, conversation, range);
    if (rest.length > 0) left.push(id);
    else await deleteSource(sql, id);
  }

  const quotesOne = ({ citations = [] }: Message) =>
    citations.some(
      ({ document, quote }) =>
        holding.includes(document.id) && texts.some((text) => sharesWords(quote, withoutTokens(text))),
    );
  for (const reply of (await readRepliesCiting(sql, holding)).filter(quotesOne))
    await deleteMessages(sql, reply.conversation, [reply.number]);
  await purgeLogs(sql, { person, texts, documents: holding });
  return left;
}

/** A quote may open with its speaker's name. */
const sharesWords = (quote: string, text: string): boolean =>
  text.includes(quote.replace(/^[^:\n]{1,100}: /, "")) || quote.includes(text);
