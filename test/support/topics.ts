import { Consumer, Producer } from "@platformatic/kafka";
import { KAFKA } from "./real-servers.ts";

const CLIENT = { clientId: "test", bootstrapBrokers: [KAFKA] };

/** Each is `[key, value]`. A value that is not text or null is sent as JSON. */
export async function send(topic, entries, options = {}) {
  // While a new topic's partitions come up, a send may succeed in part, and is then tried again whole.
  const trying = { idempotent: true, retries: 60, retryDelay: 500 };
  const producer = new Producer({ ...CLIENT, autocreateTopics: true, ...trying, ...options });
  const bytesOf = (value) =>
    value === null ? undefined : Buffer.from(typeof value === "string" ? value : JSON.stringify(value));
  await producer
    .send({ messages: entries.map(([key, value]) => ({ topic, key: Buffer.from(key), value: bytesOf(value) })) })
    .finally(() => producer.close());
}

export async function receive(topic, count) {
  const consumer = new Consumer({ ...CLIENT, groupId: `test-${Math.random()}` });
  const received = [];
  for await (const { value, headers } of await consumer.consume({
    topics: [topic],
    mode: "earliest",
    maxWaitTime: 100,
    autocommit: false,
  })) {
    received.push({ value: String(value), ...Object.fromEntries([...headers].map((header) => header.map(String))) });
    if (received.length === count) break;
  }
  await consumer.close(true);
  return received;
}
