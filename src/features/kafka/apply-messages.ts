/** Applies Kafka's messages to the store. `consumer.ts` fetches them and commits their offsets. */
import { groupBy } from "../../core/algorithms/groups.ts";
import { RECEIVED, ReceivedSource, streamUri } from "../../core/ingest/sources/received.ts";
import { register } from "../../core/ingest/sources/register-sources.ts";
import { runExtractStage } from "../../core/ingest/sync/graph-stages.ts";
import { runModelStages } from "../../core/ingest/sync/model-stages.ts";
import { syncItems } from "../../core/ingest/sync/sync-source.ts";
import { ClewError } from "../../core/model/errors.ts";
import { parseName } from "../../core/model/readers.ts";
import type { Caller } from "../../core/runtime/caller.ts";
import type { Context } from "../../core/runtime/connection.ts";
import { execute } from "../../core/runtime/operation.ts";
import { dropStrayReplies } from "../../core/store/graph/replies.ts";
import { personKey } from "../../core/store/memory/buffer.ts";
import { saveExchanges } from "../../core/store/memory/exchanges.ts";
import { saveUnratedInsights } from "../../core/store/memory/insights.ts";
import { isRestoredCopy } from "../../core/store/repositories/ancestors.ts";
import { readFaults, saveReceived } from "../../core/store/repositories/received.ts";
import { readSources } from "../../core/store/source-record.ts";
import { readState } from "../../core/store/state.ts";
import { analyzerFor } from "../../core/text/analyzer.ts";
import { storable } from "../../core/text/decode.ts";
import { contentHash } from "../../core/text/hash.ts";
import { lint } from "../lint/index.ts";
import { feedback } from "../memory/index.ts";
import { type BatchReport, consumeTopics, type Delivery } from "./consumer.ts";
import type { Message } from "./messages.ts";
import { resolveCitations } from "./resolve-citations.ts";
import { kafkaSettings } from "./settings.ts";

type DeliveryOf<Type extends Message["type"]> = Delivery & { message: Extract<Message, { type: Type }> };

const isOfDocument = (delivery: Delivery): delivery is DeliveryOf<"document" | "remove"> =>
  ["document", "remove"].includes(delivery.message.type);

/** Takes messages until the context's signal aborts. */
export async function applyMessages(
  owner: Caller,
  onBatch: ((batch: BatchReport) => void) | undefined,
  context: Context,
): Promise<void> {
  const kafka = kafkaSettings.of(owner.connection.settings);
  if (!kafka) throw new ClewError("bad-settings", "No Kafka broker is set.", "Set CLEW_KAFKA_BROKERS to host:port.");

  // A message that a restored copy took would never reach the original store.
  if (await context.store.read(isRestoredCopy))
    throw new ClewError(
      "bad-usage",
      "This store was restored from another's backup, and that one may still be taking these messages.",
      "If it takes that one's place, run `clew takeover` first.",
    );
  context.store.requireWritable();

  const take = async (deliveries: Delivery[]) => {
    for (const [stream, own] of groupBy(deliveries.filter(isOfDocument), ({ message }) => message.stream))
      await takeDocuments(stream, own, context);
    for (const delivery of deliveries.filter((each) => !isOfDocument(each)))
      await takeOther(delivery, owner, context).catch((error: unknown) => {
        // A fault in the message itself would recur on every try, so the message goes to the dead letters.
        if (
          !(error instanceof ClewError) ||
          !["bad-usage", "not-found", "ambiguous", "over-limit"].includes(error.code)
        )
          throw error;
        delivery.refuse(error.message);
      });
  };
  return consumeTopics(kafka, { take, onBatch, onNotice: context.onNotice, signal: context.signal! });
}

async function takeDocuments(
  stream: string,
  deliveries: DeliveryOf<"document" | "remove">[],
  context: Context,
): Promise<void> {
  const [{ store }, uri] = [context, streamUri(stream)];
  const recordOf = async () => (await store.read(readSources)).find((source) => source.uri === uri);
  if (!(await recordOf()))
    await register({ kind: RECEIVED, uri }, "", { collections: [], projects: [], restoresRemoved: false }, context);
  const record = (await recordOf())!;

  const received = deliveries.map(({ message: { type, stream: _, ...row }, place, offset, at }) => ({
    key: storable(row.id),
    place,
    offset,
    at,
    body: type === "document" ? JSON.stringify(row) : null,
  }));
  await store.write((sql) => saveReceived(sql, record.id, received), context);

  const [source, keys] = [new ReceivedSource(uri, store), [...new Set(received.map(({ key }) => key))]];
  const reading = {
    ...context,
    analyzer: await analyzerFor((await store.read(readState)).language),
    reuseVectors: true,
  };
  const tally = await syncItems(source, record, { keys, items: await source.items(keys) }, reading);
  const latest = new Map(received.map(({ key }, place) => [key, deliveries[place]!]));
  for (const [key, fault] of await store.read((sql) => readFaults(sql, record.id, keys)))
    latest.get(key)!.refuse(fault);

  if (tally.updated + tally.removed > 0) await store.write(dropStrayReplies, context);
  await runExtractStage(context);
  await runModelStages(
    { ...tally, records: [record], opened: [], reading },
    { embedAtMost: Number.POSITIVE_INFINITY, usesLlm: true, entails: true },
  );
}

async function takeOther({ message, at, reply, refuse }: Delivery, owner: Caller, context: Context): Promise<void> {
  const { person: name } = message as { person?: string | null };
  const caller = name ? owner.as(parseName(name, "person")) : owner;
  const { signal } = context;

  if (message.type === "feedback") await execute(feedback, caller, message, { signal });
  if (message.type === "lint")
    reply(message.id, { id: message.id, report: await execute(lint, caller, message, { signal }) });
  if (message.type !== "answer") return;

  const { type: _, answerId, person: __, at: written, question, stream: ___, isFromClew, ...kept } = message;
  const person = personKey(caller.name);
  const { documents, insight: given, faults } = await context.store.read((sql) => resolveCitations(sql, message));
  const insight = given && { ...given, id: contentHash(given.text).slice(0, 16), question, person };

  await context.store.write(async (sql) => {
    await saveExchanges(sql, [
      {
        id: answerId,
        person,
        at: written ? Date.parse(written) : at,
        question,
        response: { ...kept, documents, insight },
      },
    ]);
    if (insight?.model) await saveUnratedInsights(sql, [{ answerId, insight }]);
  }, context);

  if (faults.length > 0 && !isFromClew) refuse(faults.join(" "));
}
