import { cpSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { keySentenceOf } from "../../src/core/display/lead-layout.ts";
import { DEMO, folderOf, open, openWithModels } from "../support/fixtures.ts";
import { writeFiles } from "../support/places.ts";

const quotesOf = ({ claims }) => claims.flatMap(({ citations }) => citations.map(({ quote }) => quote));

describe.each([
  ["with the default models", {}],
  ["with no models", { embedder: false, reranker: false, reader: false }],
])("%s", { tags: "slow" }, (_, options) => {
  let clew;
  beforeAll(async () => {
    clew = await openWithModels(options);
    await clew.add(DEMO);
  });

  it("quotes the sentence that answers, with its file and line", async () => {
    const answer = await clew.ask("Where is the stopcock?");
    expect(answer.claims[0].citations[0]).toMatchObject({ document: { key: "reference/House.md" }, line: 5 });
    expect(quotesOf(answer)[0]).toMatch(/^The stopcock is behind the washing machine/);
    expect(answer.answer).toEqual(options.reader === false ? null : expect.stringContaining("washing machine"));
  });

  it("quotes two notes in the order of the hops, and names the link", async () => {
    const { claims } = await clew.ask("Where is the workshop of the person repairing the mainsail?");
    expect(claims[0].citations[0].document.key).toBe("projects/Restoring Petrel.md");
    expect(claims.find((claim) => claim.via === "Ingrid Solberg").text).toContain("Porthwen");
  });

  it.each(["When is my next dentist appointment?", "What is the capital of Mongolia?", "", "???"])(
    "refuses %j",
    async (question) => {
      expect(await clew.ask(question)).toMatchObject({ status: "refused", answer: null, claims: [] });
    },
  );

  it("shows the nearest misses when it refuses", async () => {
    const answer = await clew.ask("What did the Spanish ambassador pay for the trombone in the boat?");
    expect(answer.status).toBe("refused");
    expect(answer.passages.length).toBeGreaterThan(0);
  });

  it("answers in Japanese", async () => {
    const from = folderOf({
      "塔.md": "東京タワーは1958年に完成しました。東京タワーの高さは333メートルです。",
      "山.md": "富士山は静岡県にあります。",
    });
    expect(quotesOf(await clew.ask("東京タワーの高さは？", { from })).join("")).toContain("333メートル");
  });
});

it("notices that a cited file has changed, though not that it was touched, and catches up with `from`", async () => {
  const folder = folderOf();
  cpSync(DEMO, folder, { recursive: true });
  const clew = await open({ embedder: false });
  const path = join(folder, "reference", "House.md");
  const ask = (options) => clew.ask("Where is the stopcock?", options);
  await clew.add(folder);

  utimesSync(path, new Date(), new Date(0));
  expect((await ask()).changed).toEqual([]);

  writeFiles(folder, { "reference/House.md": "The stopcock is under the stairs." });
  expect((await ask()).changed).toMatchObject([{ change: "edited", document: { key: "reference/House.md" } }]);
  expect(await ask({ from: folder })).toMatchObject({
    changed: [],
    claims: [{ text: "The stopcock is under the stairs." }],
  });

  rmSync(path);
  expect((await ask()).changed).toMatchObject([{ change: "deleted" }]);
});

it("quotes the whole list under a heading that the question asks for", { tags: "slow" }, async () => {
  const clew = await openWithModels();
  const from = folderOf({
    "Scones.md":
      "## Ingredients\n\n- 200 g flour\n- 50 g butter\n- 1 egg\n- a little milk\n\n## Method\n\nRub, mix and bake.",
  });
  expect(quotesOf(await clew.ask("What are the ingredients of scones?", { from })).join("")).toMatch(
    /flour.*butter.*egg.*milk/s,
  );
});

it("quotes at most 1,000 characters, even of one endless sentence", async () => {
  const clew = await open();
  const from = folderOf({ "a.md": `The stopcock is behind ${"extraordinarily ".repeat(66)}things`, "b.md": "Soup." });
  const quoted = quotesOf(await clew.ask("Where is the stopcock?", { from })).join("");
  expect(quoted).toContain("stopcock");
  expect(quoted.length).toBeLessThanOrEqual(1000);
});

it("counts the rows of a table that is no register, and gives no cell for a count that it cannot make", {
  tags: "slow",
}, async () => {
  const clew = await openWithModels();
  await clew.add(
    `${folderOf({ "bills.csv": "id,amount,status\nB-1,35,paid\nB-2,420,unpaid\nB-3,130,unpaid\n" })}/bills.csv`,
  );
  expect(await clew.ask("How many bills are unpaid?")).toMatchObject({
    answer: "2",
    notes: ["The bills are the rows of bills.csv."],
  });
  expect((await clew.ask("How many bills are disputed and unpaid?")).answer).toBeNull();
});

it("quotes the sentence that answers from the middle of a long note, and none where a name is missing", {
  tags: "slow",
}, async () => {
  const clew = await openWithModels();
  await clew.add(DEMO);
  const question = "How do I stop a station raising alarms while I'm working on it";

  // It is worded unlike its answer, so it may be confirmed or be the first lead. Either way, that sentence is the one shown.
  const answer = await clew.ask(`${question}?`);
  expect(answer.notes).toEqual([]);
  const shown = answer.status === "answered" ? quotesOf(answer)[0] : keySentenceOf(answer.leads[0]).quote;
  expect(shown).toContain("Hold a magnet against the lid");
  expect(await clew.ask(`${question} in Rotterdam?`)).toMatchObject({ status: "refused", notes: [] });
  expect(await clew.ask("Where is the stopcock?")).toMatchObject({ status: "answered", notes: [] });
});
