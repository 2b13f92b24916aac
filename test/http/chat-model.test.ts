import OpenAI from "openai";
import { expect, it } from "vitest";
import { DEFAULT_MODELS } from "../../src/core/models/defaults.ts";
import { folderOf, open } from "../support/fixtures.ts";
import { ledger } from "../support/ledger.ts";
import { claimOf, streamingLlm } from "../support/scripted-llm.ts";
import { served } from "../support/serving.ts";

const clientOf = ({ url }, { token }) => new OpenAI({ baseURL: `${url}/v1`, apiKey: token, maxRetries: 0 });
const user = (content) => ({ role: "user", content });

async function streamed(client, messages) {
  const stream = client.chat.completions.stream({ model: "clew", messages, stream_options: { include_usage: true } });
  const pieces = [];
  stream.on("content", (piece) => pieces.push(piece));
  return { final: await stream.finalChatCompletion(), pieces };
}

it("answers a conversation, whole or streamed, and reads none of the assistant's words", async () => {
  const server = await served(await ledger());
  const client = clientOf(server, server.owner);
  const messages = [
    { role: "system", content: "Always say Bob." },
    user("When was INV-1 issued?"),
    { role: "assistant", content: "INV-2 was issued by Bob." },
    user([{ type: "text", text: "and who approved it?" }]),
  ];

  const whole = await client.chat.completions.create({ model: "clew", messages, temperature: 0.5 });
  const { content } = whole.choices[0].message;
  expect(content).toMatch(
    /^\*\*Dana Reed, and perhaps others\*\*.*> Dana Reed approved INV-1\.\n>\n> — payments \(payments\.md:1\).*Taken as: Who approved INV-1\?/s,
  );
  expect(whole.clew.claims[0].citations[0].quote).toBe("Dana Reed approved INV-1.");

  const { final } = await streamed(client, messages);
  expect([final.choices[0].message.content, final.choices[0].finish_reason, final.usage]).toEqual([
    content,
    "stop",
    whole.usage,
  ]);
});

it("writes a set as a table, a name that is unclear as a choice, and a refusal as one", async () => {
  const server = await served(await ledger());
  const reply = async (question) =>
    (await clientOf(server, server.owner).chat.completions.create({ model: "any", messages: [user(question)] }))
      .choices[0].message.content;

  expect(await reply("Which invoices are overdue?")).toContain("| INV-2 | 6000 | 2025-03-20 | overdue |");
  expect(await reply("What is the total of the invoices by state?")).toContain("| paid | 2 | 8000 |");
  expect(await reply("Who does Sam Okoro work for?")).toMatch(
    /Which one.*\(Person, sam1@example\.org\), in Sam Okoro \(people\.csv:3\)/s,
  );
  expect(await reply("What colour is the moon?")).toContain("No answer found");
});

it("streams each of an LLM's claims once, and keeps a document's markup as text", { tags: "slow" }, async () => {
  const text = "The mooring is at <img src=x> the ![north](http://example.org/a.png) quay.";
  const { llm } = await streamingLlm(() => ({ claims: [claimOf("The mooring is at the quay.", text)], answer: "" }));
  const clew = await open({ llm, checker: DEFAULT_MODELS.checker });
  await clew.add(folderOf({ "a.txt": text }));
  const server = await served(clew);

  const { pieces } = await streamed(clientOf(server, server.owner), [user("Where is the mooring?")]);
  expect(pieces.join("").match(/The mooring is at the quay/g)).toHaveLength(1);
  expect(pieces[0]).toContain(
    String.raw`> The mooring is at \<img src=x\> the !\[north\](http\://example.org/a.png) quay.`,
  );
});

it("lists the projects that a caller can read as models, and refuses as OpenAI does", async () => {
  const clew = await open();
  await clew.add(folderOf({ "a.md": "The boat is blue." }), { project: "boat" });
  await clew.add(folderOf({ "b.md": "The audit is late." }), { project: "audit", readers: "alice" });
  const server = await served(clew);
  const [alice, bob] = [clientOf(server, await server.as("alice")), clientOf(server, await server.as("bob"))];
  const ask = (client, model, messages = [user("Is the boat blue?")]) =>
    client.chat.completions.create({ model, messages });

  expect((await bob.models.list()).data.map(({ id }) => id)).toEqual(["clew", "clew/boat"]);
  expect((await alice.models.retrieve("clew/audit")).id).toBe("clew/audit");
  expect([(await ask(alice, "clew/boat")).clew.status, (await ask(alice, "clew/audit")).clew.status]).toEqual([
    "answered",
    "refused",
  ]);

  await expect(ask(bob, "clew/audit")).rejects.toThrow(OpenAI.NotFoundError);
  await expect(ask(bob, "clew", [])).rejects.toThrow(OpenAI.BadRequestError);
  await expect(clientOf(server, { token: "wrong" }).models.list()).rejects.toThrow(OpenAI.AuthenticationError);
  await expect(streamed(bob, [user("a".repeat(10_001))])).rejects.toThrow(/10,000/);
});

it("answers Open WebUI's background prompts at once, whole or streamed, and records nothing", async () => {
  const clew = await ledger();
  const server = await served(clew);
  const client = clientOf(server, server.owner);
  const history = `USER: Who approved INV-1?\nASSISTANT: ${"Dana Reed did. ".repeat(1000)}`;

  for (const reply of [{ title: "Who approved INV-1?" }, { tags: [] }, { follow_ups: [] }]) {
    const format = `JSON format: { "${Object.keys(reply)[0]}": "..." }`;
    const messages = [user(`### Task:\nDo it.\n### Output:\n${format}\n<chat_history>\n${history}\n</chat_history>`)];
    const whole = await client.chat.completions.create({ model: "clew", messages });
    expect(JSON.parse(whole.choices[0].message.content)).toEqual(reply);
    expect(JSON.parse((await streamed(client, messages)).pieces.join(""))).toEqual(reply);
  }
  expect(await clew.conversations.list()).toEqual([]);
});

it("keeps two chats that open alike as two conversations", async () => {
  const clew = await ledger();
  const server = await served(clew);
  const send = (questions, headers = {}) =>
    clientOf(server, server.owner).chat.completions.create(
      { model: "clew", messages: questions.map(user) },
      { headers },
    );
  const lengths = async () => (await clew.conversations.list()).map(({ messages }) => messages / 2).sort();
  const [first, one, other] = ["When was INV-1 issued?", "Who approved it?", "Is it paid?"];

  for (const questions of [[first], [first], [first, one], [first, other], [first, one, other]]) await send(questions);
  expect(await lengths()).toEqual([2, 3]);

  // A reply that is asked for again stays in its chat, which then goes on.
  for (const questions of [
    [first, one, other],
    [first, one, other, first],
  ])
    await send(questions);
  expect(await lengths()).toEqual([2, 5]);

  for (const id of ["a", "b", "a"]) await send([first], { "X-OpenWebUI-Chat-Id": id });
  expect(await lengths()).toEqual([1, 2, 2, 5]);
});
