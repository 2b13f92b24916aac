import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { folderOf, keysIn, open } from "../support/fixtures.ts";
import { namesOf, pairsOf } from "../support/graphs.ts";

const PEOPLE = { dana: "Dana Wu <dana@example.org>", ben: "Ben Okoro <ben@example.org>" };

function mail(number, from, body, { subject = number > 1 ? "Re: Lease" : "Lease", headers = "" } = {}) {
  const parent = number > 1 ? `In-Reply-To: <${number - 1}@example.org>\n` : "";
  const date = new Date(Date.UTC(2024, 2, number * 2, 10)).toUTCString();
  return `${headers}From: ${PEOPLE[from]}\nSubject: ${subject}\nDate: ${date}\nMessage-ID: <${number}@example.org>\n${parent}\n${body}\n`;
}

function quoted(number, from, body) {
  const date = new Date(Date.UTC(2024, 2, number * 2)).toUTCString().slice(0, 16);
  return `On ${date} at 10:00, ${PEOPLE[from]} wrote:\n${body.replace(/^/gm, "> ")}`;
}

const RENT = "The rent is ninety pounds. I hold the\nkeys to the workshop.";
const FIRST = mail(1, "dana", RENT);
const REPLY = mail(2, "ben", `Agreed.\n\n${quoted(1, "dana", RENT.replace("the\nkeys to ", "the keys to\n"))}`);

async function storeOf(files) {
  const [clew, folder] = [await open({ embedder: false }), folderOf(files)];
  expect((await clew.add(folder)).failures).toEqual([]);
  return { clew, folder };
}

const titlesFor = async (clew, words, options) =>
  (await clew.search(words, { mode: "keyword", ...options })).results.map(({ document }) => document.title);

describe("a quoted message", () => {
  it("is kept with its own sender and date while the store lacks the original", async () => {
    const { clew, folder } = await storeOf({ "1.eml": FIRST, "2.eml": REPLY });
    const fromDana = async () => (await clew.ask("How many emails are there from dana@example.org?")).count;
    expect([await titlesFor(clew, "rent"), await fromDana()]).toEqual([["Lease"], 1]);
    expect(await keysIn(clew)).toEqual(["1.eml", "2.eml"]);

    rmSync(join(folder, "1.eml"));
    await clew.sync();
    expect([await titlesFor(clew, "rent", { kind: "mail" }), await fromDana()]).toEqual([["Lease (quoted)"], 1]);
    expect((await clew.show("Lease (quoted)")).text).toContain(`From: ${PEOPLE.dana}\nDate: 2024-03-02\n\nThe rent`);
    expect((await clew.show("2.eml")).text).not.toContain("rent");
    expect(await pairsOf(clew, "sentBy")).toEqual(["Lease → Dana Wu", "Re: Lease → Ben Okoro"]);
    expect(await pairsOf(clew, "repliesTo")).toEqual(["Re: Lease → Lease"]);
    expect(await titlesFor(clew, "rent", { since: "2024-03-03" })).toEqual([]);
  });

  it("is shown to a reader who may not see the original", async () => {
    const { clew } = await storeOf({ "2.eml": REPLY });
    await clew.add(folderOf({ "1.eml": FIRST }), { readers: ["ana"] });
    expect(await titlesFor(clew.as("ana"), "rent")).toEqual(["Lease"]);
    expect(await titlesFor(clew.as("ben"), "rent")).toEqual(["Lease (quoted)"]);
    expect(await pairsOf(clew.as("ben"), "sentBy")).toEqual(["Lease → Dana Wu", "Re: Lease → Ben Okoro"]);
  });

  it.each([
    ["is trimmed to a sentence", "dana", "I hold the keys to the workshop.", 2],
    ["is trimmed to a line", "dana", "keys to the workshop.", 2],
    ["was altered", "dana", RENT.replace("ninety", "nine"), 3],
    ["is another person's", "ben", RENT, 3],
  ])("is folded only if the original says it all, when it %s", async (_, from, text, documents) => {
    const { clew } = await storeOf({ "1.eml": FIRST, "2.eml": mail(2, "ben", `${quoted(1, from, text)}\nAgreed.`) });
    expect((await clew.status()).documents).toBe(documents);
  });

  it("is the forwarded sender's, and not the forwarder's", async () => {
    const body = `See below.\n\n---------- Forwarded message ---------\nFrom: ${PEOPLE.dana}\nDate: 1 Feb 2024\nSubject: Keys\n\n${RENT}`;
    const { clew } = await storeOf({ "1.eml": mail(1, "ben", body, { subject: "Fwd: Keys" }) });
    expect(await titlesFor(clew, "rent")).toEqual(["Keys (forwarded)"]);
    expect(await pairsOf(clew, "sentBy")).toEqual(["Fwd: Keys → Ben Okoro", "Keys → Dana Wu"]);
  });

  it.each([
    ["the message that holds it", { "2.eml": REPLY }, "2.eml", []],
    ["its original", { "1.eml": FIRST, "2.eml": REPLY }, "1.eml", ["2.eml"]],
  ])("is removed with %s", async (_, files, removed, left) => {
    const { clew } = await storeOf({ ...files, "note.md": "A boat." });
    await clew.remove(removed);
    expect(await keysIn(clew)).toEqual([...left, "note.md"]);
    await clew.rebuild();
    expect(await keysIn(clew)).toEqual([...left, "note.md"]);
  });
});

it("shows and embeds each message of a long thread once, and keeps it one thread", { tags: "slow" }, async () => {
  const files = {};
  for (let number = 1, below = ""; number <= 50; number++) {
    const [from, body] = [number % 2 ? "dana" : "ben", `Clause c${number} is settled.\n\n${below}`.trim()];
    if (number > 1) files[`${number}.eml`] = mail(number, from, body);
    below = quoted(number, from, body);
  }

  let embedded = 0;
  const embed = async (texts) => {
    embedded += texts.length;
    return texts.map((text) => Float32Array.of(1, text.length));
  };
  const clew = await open({ embedder: { model: "counting", embed } });
  expect(await clew.add(folderOf(files))).toMatchObject({ documents: 50, added: 49, failures: [] });

  expect(embedded).toBeLessThanOrEqual(100);
  expect(await titlesFor(clew, "c1")).toEqual(["Lease (quoted)"]);
  expect(await titlesFor(clew, "c2")).toEqual(["Re: Lease"]);
  expect((await clew.ask("How many emails are there from dana@example.org?")).count).toBe(25);
  expect(await namesOf(clew, "Thread")).toEqual(["Lease"]);
});

describe("mail that is left out", () => {
  const skippedIn = async (clew) => (await clew.status()).sources[0].skipped;
  const mbox = (...headers) =>
    headers
      .map(
        (each, at) =>
          `From a@example.org Tue Mar  5 10:00:00 2024\n${mail(at + 1, "dana", "Hello.", { headers: `${each}\n` })}\n`,
      )
      .join("");

  it("is spam and trash, by a mailbox's labels and flags", async () => {
    const discarded = [
      "X-Gmail-Labels: Spam,Unread",
      "X-Gmail-Labels: Opened,\n Trash",
      "X-Gmail-Labels: =?UTF-8?Q?Ge=C3=B6ffnet,Papierkorb?=",
      "X-Gmail-Labels: Корзина",
      "X-Mozilla-Status: 0009",
      "X-Status: D",
    ];
    const kept = ['X-Gmail-Labels: Inbox,Spam reports,"Bins,Trash"', "X-Mozilla-Status: 0001"];
    const { clew } = await storeOf({ "All mail.mbox": mbox(...discarded, ...kept) });
    expect((await clew.status()).documents).toBe(2);
    expect(await skippedIn(clew)).toMatchObject([{ reason: "deleted mail or junk", count: 6 }]);
  });

  it.each([
    [
      {
        "cur/1.host:2,S": FIRST,
        "new/.keep": "",
        ".Gel&APY-schte Elemente/cur/2.host": REPLY,
        ".Junk.Old/cur/3.host": REPLY,
      },
    ],
    [{ Inbox: mbox("A: b"), "Inbox.msf": "", Trash: mbox("A: b"), "Trash.msf": "", "Junk.mbox/mbox": mbox("A: b") }],
  ])("is in a trash or junk folder", async (files) => {
    const { clew } = await storeOf(files);
    expect((await clew.status()).documents).toBe(1);
    expect(await skippedIn(clew)).toContainEqual(expect.objectContaining({ reason: "deleted mail or junk", count: 2 }));
  });

  it("is an attachment of another format, which is named", async () => {
    const body = '--b\n\nPlans.\n--b\nContent-Type: application/zip; name="plans.zip"\n\nPK\n--b--';
    const { clew } = await storeOf({
      "1.eml": mail(1, "dana", body, { headers: "Content-Type: multipart/mixed; boundary=b\n" }),
    });
    expect(await skippedIn(clew)).toEqual([
      { reason: "an attachment that is not read", count: 1, examples: [expect.stringMatching(/1\.eml#plans\.zip$/)] },
    ]);
  });
});
