import { beforeAll, describe, expect, it } from "vitest";
import { untickedSpans } from "../../src/core/text/boxes.ts";
import { withoutNoteMarks } from "../../src/core/text/note-marks.ts";
import { documentOf } from "../../src/formats/content/document-of.ts";
import { folderOf, open, openWithModels } from "../support/fixtures.ts";
import { rowsOf } from "../support/graphs.ts";
import { claimOf, streamingLlm } from "../support/scripted-llm.ts";

const quotesOf = ({ claims }) => claims.flatMap(({ citations }) => citations.map(({ quote }) => quote));

const FILES = {
  "stove.html": "<h1>Stove</h1><p>The stove costs <s>900</s> 720 pounds. <span hidden>The stove is made of tin.</span>",
  "survey.html":
    "<h1>Survey</h1><p>The survey fee was 250<sup>1</sup> and is paid.<p>The safe limit for algae is 10<sup>5</sup> cells per litre.",
  "plot.html":
    "<h1>Allotment</h1><p><input type=checkbox> I will keep hens on the plot.<p><input type=checkbox checked> I will keep bees on the plot." +
    "<p>Shed colour: <input type=radio> red <input type=radio checked> green",
  "camp.html":
    "<h1>Camp</h1><p><input type=checkbox> My child may go swimming.<ul><li><input type=checkbox> Bring a tent</ul>",
  "terms.md":
    "# Hire terms\n\n## 1. Hire\n\n1.1 The hirer may keep two boats.\n\n## 2. Payment\n\n- 2.1 The rent is 140 pounds.\n" +
    "- 2.2 Late rent bears interest:\n  - (a) from the eighth day, for members;\n  - (b) at once, for others.\n\n2.5 litres of oil are free.\n",
  "Hall.md":
    "# Hall\n\n<table>\n<tr><th>Room</th><th>Day</th><th>Price</th></tr>\n<tr><td rowspan=2>Annexe</td><td>Weekday</td><td>25</td></tr>\n" +
    "<tr><td>Weekend</td><td>40<!-- 35 --></td></tr>\n</table>\n",
  "bolts.html": `<h1>Stock</h1><table><tr><th>Part<th>Torque<th>Shelf${Array.from({ length: 120 }, (_, row) => `<tr><td>Bolt ${row}<td>${row + 500}<sup>1</sup><td>S${row % 7}`).join("")}<tr><td>Grommet<td>9<td>S9</table>`,
};

describe("formatted documents", () => {
  let clew;
  beforeAll(async () => {
    clew = await open({ embedder: false });
    await clew.add(folderOf(FILES));
  });

  it.each([
    ["What is the weekend price of the annexe?", "40"],
    ["What is the torque of bolt 117?", "617"],
    ["What is the shed colour?", "green"],
  ])("answer %j with %j", async (question, answer) => expect((await clew.ask(question)).answer).toBe(answer));

  it.each([
    ["What does clause 1.1 say?", /^1\.1 The hirer may keep two boats\.$/],
    ["What does clause 2.2 of the hire terms say?", /^- 2\.2 Late rent.*for others\.$/s],
    ["section 2.2(a)", /^- \(a\) from the eighth day, for members;$/],
    ["What does clause 1 say?", /^## 1\. Hire.*two boats\.$/s],
  ])("quote the clause in %j", async (question, quote) =>
    expect(quotesOf(await clew.ask(question))).toEqual([expect.stringMatching(quote)]),
  );

  it.each(["What does clause 2.5 say?", "What does clause 2.2(c) say?", "What does clause 1.1 of the lease say?"])(
    "have no clause for %j",
    async (question) => expect((await clew.ask(question)).status).toBe("refused"),
  );

  it("have a late row found by its column's name", async () => {
    const { results } = await clew.search("grommet torque", { mode: "keyword" });
    const { results: byColumn } = await clew.search("torque", { mode: "keyword", k: 50 });
    expect(results[0].quote).toContain("Grommet");
    expect(byColumn.map(({ start }) => start)).toContain(results[0].start);
  });

  it("have no struck word in a title or a heading", async () => {
    const own = await open({ embedder: false });
    await own.add(
      folderOf({ "a.html": "<h1><s>Spring</s> Summer fair</h1><p>At noon.<h2><s>Teak</s> Oak</h2><p>Stalls." }),
    );
    expect((await own.show("a.html")).document.title).toBe("Summer fair");
    expect((await own.search("spring teak", { mode: "keyword" })).results).toEqual([]);
  });

  it("make no task of a box", async () => expect(await rowsOf(clew, "Task")).toEqual([]));

  it("say that a quoted box is not ticked", async () => {
    const answer = await clew.ask("May my child go swimming?");
    expect(answer).toMatchObject({ answer: null, notes: [expect.stringContaining("not ticked")] });
    expect(quotesOf(answer)).toEqual(["[ ] My child may go swimming."]);
  });
});

it("gives the values that a page shows as direct answers", { tags: "slow" }, async () => {
  const clew = await openWithModels();
  const { "bolts.html": _, ...files } = FILES;
  await clew.add(folderOf(files));

  const answerTo = async (question) => (await clew.ask(question)).answer;
  expect(await answerTo("How much does the stove cost?")).toBe("720 pounds");
  expect(await answerTo("What is the stove made of?")).toBeNull();
  expect(await answerTo("What was the survey fee?")).toBe("250");
  expect(await answerTo("What is the safe limit for algae?")).toBe("10^5 cells per litre");
  expect(await answerTo("What will I keep on the plot?")).toBe("bees");
});

it("sends an LLM no struck text, gives it a late row's header, and keeps no claim from an unticked box", async () => {
  const sent = [];
  const { llm } = await streamingLlm(({ sources, question }) => {
    sent.push(...(sources ?? []).map(({ text }) => text));
    const words = /stove/.test(question) ? "The stove costs 720 pounds." : "My child may go swimming.";
    return { claims: [claimOf(words, words)], answer: "" };
  });
  const clew = await open({ embedder: false, llm });
  await clew.add(folderOf(FILES));

  expect(quotesOf(await clew.ask("Why does the stove cost so much?"))).toEqual(["The stove costs ~~900~~ 720 pounds."]);
  expect(sent.join()).not.toContain("900");
  expect((await clew.ask("May my child go swimming?")).claims.map(({ text }) => text)).not.toContain(
    "My child may go swimming.",
  );

  sent.length = 0;
  await clew.ask("Why is the grommet there?");
  expect(sent.join()).toContain("| Part | Torque | Shelf |");
});

it("reads a message's HTML where its plain copy has lost a strike", async () => {
  const part = (type, body) => `--b\nContent-Type: text/${type}\n\n${body}\n`;
  const clew = await open({ embedder: false });
  const head = "From: a@example.org\nSubject: Stove\nContent-Type: multipart/alternative; boundary=b\n\n";
  await clew.add(
    folderOf({
      "a.eml": `${head}${part("plain", "Now 900 720.")}${part("html", "Now <strike>900</strike> 720.")}--b--\n`,
    }),
  );
  expect((await clew.show("Stove")).text).toContain("Now ~~900~~ 720.");
});

it("takes no fact from struck text or an unticked box", async () => {
  const clew = await open({ embedder: false });
  await clew.ontology.lock("business");
  const page =
    "<p><s>Acme Ltd signed CT-7.</s><p><input type=checkbox> Brill Ltd signed CT-8.<p><input type=checkbox checked> Corve Ltd signed CT-9.";
  await clew.add(folderOf({ "a.html": page }));
  expect((await rowsOf(clew, "Contract")).map(({ name }) => name)).toEqual(["CT-9"]);
});

describe("a document with slides and an unread part", () => {
  const say = (text) => ({ kind: "paragraph", inlines: [{ text }] });
  const parts = [say("Berth: Quay 4"), { kind: "break" }, say("Mooring fee: 90"), { kind: "unread", what: "a chart" }];
  const deck = {
    name: "deck",
    locate: (given) => (given === "deck:talk" ? given : undefined),
    open: (uri) => ({
      version: 1,
      async *list() {
        yield { key: "talk", uri, stamp: "1", modifiedAt: 0, size: 1 };
      },
      async *read(item) {
        yield documentOf(item, { parts }, { kind: "slides", dividedInto: "slide" });
      },
    }),
  };

  it("is cited by slide, and says what is missing", async () => {
    const clew = await open({ embedder: false, sourceTypes: [deck] });
    const partlyRead = [
      { uri: "deck:talk", code: "partly-read", message: "Not read: a chart (slide 2). The rest is indexed." },
    ];
    expect(await clew.add("deck:talk")).toMatchObject({ failures: [], earlierFailures: 0, partlyRead });
    expect(await clew.status()).toMatchObject({ failures: [], partlyRead });

    const beside = await clew.ask("What is the mooring fee?");
    expect(beside.claims[0].citations).toMatchObject([
      { page: 2, document: { dividedInto: "slide", isPartlyRead: true } },
    ]);
    expect(beside.notes).toEqual(["Beside this quote, talk has a chart that could not be read."]);
    expect((await clew.ask("What is the berth?")).notes).toEqual([]);
  });
});

it.each([
  ["250^1", "", "250"],
  ["£250^3 a year^2", "", "£250 a year"],
  ["250^2", "\n^2 Without tax.", "250"],
  ["250^2", "", "250^2"],
  ["10^5 m^2, 2^16 and (a+b)^2", "\n^5 One.\n^2 Two.", "10^5 m^2, 2^16 and (a+b)^2"],
])("reads %j in a document with %j as %j", (text, whole, value) => expect(withoutNoteMarks(text, whole)).toBe(value));

it.each([
  ["Keep: [ ] hens [x] bees", false, ["[ ] hens"]],
  ["Keep: hens ☐ bees ☒", false, ["hens ☐"]],
  ["- [ ] Buy teak", false, ["[ ] Buy teak"]],
  ["- [ ] Buy teak\nAn empty list is [ ] in YAML.", true, []],
])("finds what is not ticked in %j", (text, hasTasks, unticked) =>
  expect(untickedSpans(text, { hasTasks }).map(({ start, end }) => text.slice(start, end).trim())).toEqual(unticked),
);
