// @module-tag slow
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { placeOf } from "../../src/core/display/quote-markdown.ts";
import { secondFormat } from "../../src/core/store/migrations/002-second-format.ts";
import { titleOf } from "../../src/core/terminal/citation.ts";
import { addMessage, newChat } from "../support/chats.ts";
import { folderOf, keysIn, newStore, open, withSql } from "../support/fixtures.ts";
import { storeWith } from "../support/graphs.ts";
import { jsonl } from "../support/places.ts";
import { uploadsBy } from "../support/uploads.ts";

const REFUND = "What is the refund account?";
const NOTES = { "Finance policy.md": "# Finance policy\n\nThe refund account is 1234." };
const BOBS = "clew:conversations/bob/Remembered";

const quotesIn = async (clew, query, options = {}) =>
  (await clew.search(query, { mode: "keyword", ...options })).results.map(({ quote }) => quote);
const replyTextOf = (...turns) =>
  join(folderOf({ "t.jsonl": jsonl(turns.map((content) => ({ role: "user", name: "Finance", content }))) }), "t.jsonl");
const upload = async (clew, name, text) => (await uploadsBy(clew).save(name, [Buffer.from(text)]))({});
const withoutTimes = (value) => JSON.stringify(value, (key, each) => (/^(?:stageLat|cacheHit)/.test(key) ? 0 : each));

async function withNotes(files = NOTES, options = {}) {
  const clew = await open(options);
  await clew.add(folderOf(files));
  return clew;
}

describe("what is private to a person", () => {
  it("changes none of the owner's reads", async () => {
    const clew = await storeWith("business", { ...NOTES, "deal.md": "Acme signed CT-7." });
    const reads = async () => {
      const { documents, units, entities, edges } = await clew.status();
      return withoutTimes([
        [documents, units, entities, edges],
        await clew.ask(REFUND),
        await clew.ask("Who signed CT-7?"),
        await clew.search("refund account"),
        await clew.context(REFUND),
        await clew.list(),
        await clew.lint(),
        await clew.insights(),
        await clew.graph.status(),
      ]);
    };
    const before = await reads();

    const bob = clew.as("bob");
    await bob.remember("The refund account is 6666. Globex signed CT-7.");
    await upload(bob, "refunds.md", "The refund account is 7777. Initech signed CT-7. See [[Nowhere]].");
    await bob.ask("Summarise CT-7");
    await bob.feedback("good");
    expect(await bob.insights()).toHaveLength(1);
    expect(await reads()).toBe(before);
  });

  it("is listed for the owner, and read by its whole address, and never by a name that its author chose", async () => {
    const clew = await withNotes();
    await clew.remember("The safe is in the attic.");
    await clew.as("bob").remember("The safe is in the cellar.");

    const { sources } = await clew.status();
    expect(sources.find(({ uri }) => uri === BOBS)).toMatchObject({ documents: 1, sharedBy: "bob", private: true });
    expect(await quotesIn(clew, "safe", { source: "Remembered" })).toEqual(["The safe is in the attic."]);

    const [{ document }] = (await clew.search("safe", { source: BOBS })).results;
    expect(await clew.show(document.id)).toMatchObject({
      text: "The safe is in the cellar.",
      document: { sharedBy: "bob" },
    });
    await expect(clew.as("alice").show(document.id)).rejects.toMatchObject({ code: "not-found" });

    await clew.remove("Remembered");
    expect(await quotesIn(clew.as("bob"), "safe")).toHaveLength(1);
    await clew.remove(document.id);
    expect(await quotesIn(clew.as("bob"), "safe")).toEqual([]);
  });
});

describe("what a person shares", () => {
  const share = (clew, ...turns) =>
    clew.as("bob").conversations.import(replyTextOf(...turns), { name: "Finance policy", readers: "alice" });

  it("comes after the store's own documents however much there is of it, and says whose it is", async () => {
    const clew = await withNotes();
    await share(clew, ...Array.from({ length: 30 }, (_, n) => `Finance policy: the refund account is 66${n}.`));

    for (const caller of [clew, clew.as("alice")]) {
      const { results } = await caller.search("finance policy refund account");
      expect(results.map(({ document }) => document.sharedBy)).toEqual([undefined, ...Array(9).fill("bob")]);
      expect([titleOf(results[1]), placeOf(results[1])]).toEqual(Array(2).fill(expect.stringMatching(/^From bob: /)));
      expect((await caller.show("finance policy")).text).toContain("1234");
      expect((await caller.list()).documents.map(({ sharedBy }) => sharedBy)).toEqual(["bob", undefined]);
      expect((await caller.context(REFUND)).text).toMatch(/^\[1\] Finance policy .*1234.*\[2\] From bob: /s);

      const { claims, notes } = await caller.ask(REFUND);
      expect([claims.map(({ text }) => text), notes]).toEqual([
        ["The refund account is 1234."],
        [expect.stringContaining("bob shared")],
      ]);
    }
  });

  it("is no later note, and adds nothing to what the store's graph answers", async () => {
    const clew = await storeWith("business", { "2024-03-05.md": "The roof is leaking. Acme signed CT-7." });
    await share(clew, "The roof is mended now.", "Globex signed CT-7.");
    const alice = clew.as("alice");
    expect((await alice.ask("What is the latest on the roof?")).claims[0].text).toContain("leaking");
    expect(await alice.ask("Who signed CT-7?")).toMatchObject({
      answer: "Acme",
      notes: [expect.stringContaining("There may be more"), expect.stringContaining("left out")],
    });
  });

  it("answers what nothing else does, under their name and with no short answer", async () => {
    const clew = await storeWith("business", { "deal.md": "Acme signed CT-7." });
    await share(clew, "Globex signed CT-8.");
    expect(await clew.as("alice").ask("Who signed CT-8?")).toMatchObject({
      status: "answered",
      answer: null,
      rows: [{ citations: [{ document: { sharedBy: "bob" } }] }],
      notes: [expect.stringContaining("There may be more"), expect.stringContaining("of bob")],
    });
    expect((await clew.as("bob").ask("Who signed CT-8?")).answer).toBe("Globex");
  });

  it("is not put beside someone else's answer as an insight", async () => {
    const clew = await storeWith("business", { "deal.md": "Acme signed CT-7." });
    await share(clew, "Globex signed CT-7.");
    const [alice, bob] = [clew.as("alice"), clew.as("bob")];
    await bob.ask("Summarise CT-7");
    await bob.feedback("good");

    const [{ citations }] = await alice.insights();
    expect(citations.map(({ document }) => document.sharedBy)).toContain("bob");
    expect((await bob.ask("Who signed CT-7?")).insights).toHaveLength(1);
    expect((await alice.ask("Who signed CT-7?")).insights).toBeUndefined();
  });

  it("tells others that Me is the owner, and lets no one else be Me", async () => {
    const clew = await open();
    const file = join(
      folderOf({ "t.jsonl": jsonl([{ role: "user", name: "ME", content: "The boat is sold." }]) }),
      "t.jsonl",
    );
    for (const author of [clew, clew.as("bob")]) await author.conversations.import(file, { readers: "alice" });

    const { results } = await clew.as("alice").search("boat");
    expect(results.map(({ quote, document }) => [document.sharedBy, quote])).toEqual([
      ["the owner", "Me: The boat is sold."],
      ["bob", "bob: The boat is sold."],
    ]);
  });
});

describe("a name that is used again", () => {
  const REVIEW = { "review.md": "---\nreaders: [bob]\n---\nThe salary is 70,000.", "menu.md": "Soup is served." };

  async function leaveTraces(bob, word) {
    await bob.remember(`The locker holds ${word}.`);
    await bob.conversations.import(replyTextOf("The locker is red.", `It smells of ${word}.`), { name: "locker" });
    await addMessage(bob, await newChat(bob, "Hello"), `Hello, ${word}.`);
    await bob.ask(`Where is the ${word}?`);
    await bob.feedback("bad", { comment: word });
  }

  async function thingsOf(clew, name) {
    const person = clew.as(name);
    const conversations = await person.conversations.list();
    const messages = await Promise.all(conversations.map(({ id }) => person.conversations.show(id)));
    const { documents } = await person.list("", { kind: "conversation" });
    const texts = await Promise.all(documents.map(async ({ id }) => (await person.read(id)).quote));
    const asked = (await clew.audit.list({ person: name })).filter(({ operation }) => operation === "ask");
    return [messages, texts, await person.answers(), asked].map((each) => [
      ...new Set(JSON.stringify(each).match(/cheese|apples|pears/g)),
    ]);
  }

  it("starts empty, while the owner keeps what each earlier holder left", async () => {
    const clew = await open();
    for (const word of ["cheese", "apples"]) {
      await clew.people.add("bob");
      await leaveTraces(clew.as("bob"), word);
      await upload(clew.as("bob"), "bag.md", `The bag holds ${word}.`);
      await clew.people.remove("bob");
    }

    await clew.people.add("bob");
    expect([await thingsOf(clew, "bob"), await keysIn(clew.as("bob")), await uploadsBy(clew.as("bob")).list()]).toEqual(
      [[[], [], [], []], [], []],
    );
    await leaveTraces(clew.as("bob"), "pears");
    await clew.rebuild();

    for (const [name, word] of Object.entries({ "removed:bob": "cheese", "removed:bob:2": "apples", bob: "pears" }))
      expect(await thingsOf(clew, name)).toEqual(Array(4).fill([word]));
    expect(await quotesIn(clew.as("removed:bob"), "bag")).toEqual(["The bag holds cheese."]);
    expect(await keysIn(clew)).toEqual([]);

    await clew.as("removed:bob").forget(undefined, { matching: "cheese", confirm: true });
    expect(await thingsOf(clew, "removed:bob")).toEqual([[], [], [], []]);
    await expect(clew.tokens.create("removed:bob")).rejects.toMatchObject({ code: "bad-usage" });
  });

  it("does not become the author of what the leaver shared", async () => {
    const clew = await open();
    await clew.people.add("bob");
    await clew.as("bob").conversations.import(replyTextOf("The boat is sold."), { readers: "alice" });
    await clew.people.remove("bob");
    expect((await clew.as("alice").search("boat")).results).toMatchObject([{ document: { sharedBy: "removed:bob" } }]);
  });

  it.each([
    ["bob", (clew) => clew.people.remove("bob")],
    ["group:legal", (clew) => clew.groups.delete("legal")],
  ])("reads no document that names %s until the owner has seen the list and granted it", async (name, remove) => {
    const clew = await withNotes({ ...REVIEW, "review.md": REVIEW["review.md"].replace("bob", name) });
    await clew.groups.add("legal", "bob");
    expect(await keysIn(clew.as("bob"))).toContain("review.md");

    await remove(clew);
    await clew.groups.add("legal", "bob");
    await clew.rebuild();
    expect(clew.notices.find(({ code }) => code === "reused-name").message).toContain(`clew readers grant ${name}`);

    const draft = await clew.readers.grant(name);
    expect([draft.text, await keysIn(clew.as("bob"))]).toEqual([expect.stringContaining("review.md"), ["menu.md"]]);
    await clew.readers.grant(name, { confirm: draft.id });
    expect(await keysIn(clew.as("bob"))).toContain("review.md");

    await remove(clew);
    expect(await keysIn(clew.as("bob"))).toEqual(["menu.md"]);
  });

  it("starts empty if the first format removed it, and a name that a program only reads as goes on working", async () => {
    const store = newStore();
    const clew = await withNotes(REVIEW, { store });
    await leaveTraces(clew.as("bob"), "cheese");
    await leaveTraces(clew.as("carol"), "apples");
    await clew.as("dave").ask("Where are the pears?");
    await clew.answers();

    // All that the first format did to remove Bob.
    await withSql(store, (sql) => sql.run(`update sources set readers = '[]' where readers = '["bob"]'`));
    for (const _ of [1, 2]) await withSql(store, secondFormat);

    expect([await thingsOf(clew, "bob"), await keysIn(clew.as("bob"))]).toEqual([[[], [], [], []], ["menu.md"]]);
    expect(await thingsOf(clew, "removed:bob")).toEqual(Array(4).fill(["cheese"]));
    expect(await clew.as("dave").answers()).toHaveLength(1);

    for (const name of ["carol", "dave"]) await clew.people.add(name);
    expect(await thingsOf(clew, "carol")).toEqual(Array(4).fill(["apples"]));
    expect([await clew.as("dave").answers(), await clew.as("removed:dave").answers()]).toMatchObject([[], [{}]]);
  });
});
