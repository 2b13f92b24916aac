import { beforeAll, describe, expect, it, vi } from "vitest";
import { PropertyGraph } from "../../src/core/answer/properties/graph/property-graph.ts";
import { folderOf, open } from "../support/fixtures.ts";
import { namesIn } from "../support/ledger.ts";
import { writeFiles } from "../support/places.ts";

const note = (properties, body = "Some words.") => `---\n${properties.replaceAll("; ", "\n")}\n---\n${body}\n`;

async function storeOf(files) {
  const [clew, folder] = [await open({ embedder: false }), folderOf(files)];
  await clew.add(folder);
  return Object.assign(clew, { folder });
}

const VAULT = {
  "Shelf/Tides.md": note(
    'categories: ["[[Books]]"]; author: "[[Ada Lovell]]"; year: 1909; pages: 120; rating: 7; isbn: 201483408; created: 2024-01-02; finished: 2024-02-01; tags: [sea, favourite]; genre: ["[[Sci-fi]]", "[[History]]"]',
  ),
  "Shelf/Salt Roads.md": note(
    'categories: ["[[Books]]"]; author: Ada Lovell; year: 1992; pages: 528; rating: 4; created: 2023-05-06; tags: [sea]; genre: ["[[History]]"]',
  ),
  "Shelf/A Life.md": note(
    'type: book; author: "[[Bo Marsh]]"; subject: "[[Ada Lovell]]"; year: 2001; pages: 52; created: 2022-01-01; tags: [to-read]',
  ),
  "Shelf/Storm.md": note('categories: ["[[Movies]]"]; director: "[[Cy Dunn]]"; rating: PG; watched: true'),
  "Shelf/Calm.md": note('categories: ["[[Movies]]"]; director: "[[Cy Dunn]]"; rating: U'),
  "Shelf/Ada Lovell.md": note('categories: ["[[People]]"]; aliases: [Ada L]'),
  "Shelf/Dee Park.md": note('categories: ["[[People]]"]'),
  "Shelf/Deck Talk.md": note('categories: ["[[Podcasts]]"]; host: "[[Dee Park]]"'),
  "Shelf/Deck Talk 9.md": note('categories: ["[[Episodes]]"]; show: "[[Deck Talk]]"; guests: ["[[Ada L]]"]'),
  "Shelf/Bergen.md": note('categories: ["[[Places]]"]; loc: "[[Norway]]"'),
  "Shelf/Porto.md": note('categories: ["[[Places]]"]; loc: "[[Portugal]]"'),
  "Shelf/North.md": note('categories: ["[[Trips]]"]; loc: "[[Norway]]"; start: 2023-09-12; end: 2023-09-30'),
  "Books.md": note("tags: [index]"),
  "Templates/Book.md": note('categories: ["[[Books]]"]; rating: 7'),
  "Meetings/2026/2026-01-05 Budget.md": "We agreed the budget.",
  "Meetings/2026/Roof.md": note("date: 2026-03-02"),
  "Meetings/2025-12-01.md": "We met.",
  "Benefits/Leave.md": "Everyone has thirty days of leave.",
  "Benefits/Pension.md": "The pension is matched.",
  "Runs/Monday.md": "distance:: 5 km\n\nA good one [mood:: happy].\n\n```\ndistance:: 90 km\n```\n",
  "Runs/Friday.md": "- **distance**:: 12 km\n- [ ] Stretch [distance:: 1 km]\n\n%% distance:: 70 km %%\n",
};

describe("a vault's properties, with no ontology", () => {
  let clew;
  beforeAll(async () => {
    clew = await storeOf(VAULT);
  });

  it.each([
    ["which books did I rate 7", ["Tides"]],
    ["books published before 1950", ["Tides"]],
    ["what's on my to-read list", ["A Life"]],
    ["places in Norway", ["Bergen"]],
    ["list my books", ["A Life", "Salt Roads", "Tides"]],
    ["books by Ada Lovell", ["Salt Roads", "Tides"]],
    ["books sorted by pages", ["Salt Roads", "Tides", "A Life"]],
    ["books tagged sea and favourite", ["Tides"]],
    ["books not tagged sea", ["A Life"]],
    ["which books have no rating", ["A Life"]],
    ["which movies have I not watched", ["Calm"]],
    ["which runs have the mood happy", ["Monday"]],
  ])("lists %j", async (question, names) => {
    expect(namesIn(await clew.ask(question))).toEqual(names);
  });

  it.each([
    ["how many books do I have", "3"],
    ["how many books are in my vault", "3"],
    ["how many people do I have", "2"],
    ["how many pages is Salt Roads", "528"],
    ["total pages of my books", "700"],
    ["how many books have a rating", "2"],
    ["how many books have I finished", "1"],
    ["how many books did Ada Lovell write", "2"],
    ["how many movies did Cy Dunn direct", "2"],
    ["how many books did I rate below 3", "0"],
    ["which author has the most books", "Ada Lovell"],
    ["what is the oldest book", "Tides"],
    ["who directed Storm", "Cy Dunn"],
    ["who hosts the podcast Ada Lovell was on", "Dee Park"],
    ["when was my Norway trip", "2023-09-12 to 2023-09-30"],
    ["did Ada Lovell write A Life", "no"],
    ["how many meetings in 2026", "2"],
    ["total distance of my runs", "17"],
  ])("answers %j exactly", async (question, answer) => {
    const result = await clew.ask(question);
    expect([result.answer, result.atLeast, result.uncertain]).toEqual([answer, undefined, undefined]);
  });

  it("quotes the property, and gives a note its id in the graph", async () => {
    const [{ entity, citations }] = (await clew.ask("which books did I rate 7")).rows;
    expect(citations.map(({ quote }) => quote)).toEqual(['categories: ["[[Books]]"]', "rating: 7"]);
    expect((await clew.graph.entity(entity.id)).entity.name).toBe("Tides");
  });

  it("takes no planned meeting for the last one", async () => {
    expect(namesIn(await clew.ask("which was the last meeting", { today: "2026-02-01" }))).toEqual([
      "2026-01-05 Budget",
    ]);
  });

  it("puts a note in the group of each value of a list", async () => {
    const { groups } = await clew.ask("how many books per genre");
    expect(groups.map(({ key, count }) => `${key} ${count}`)).toEqual(["History 2", "Sci-fi 1", "null 1"]);
  });

  it.each([
    "What are the benefits?",
    "How many books did I like?",
    "How many books did I lend?",
    "benefits about leave",
  ])("counts and lists nothing for %j", async (question) => {
    expect((await clew.ask(question)).rows).toBeUndefined();
  });

  it("lists the kinds and their fields, and leaves the ontology as it is", async () => {
    const { kinds } = await clew.ontology.kinds({ noun: "books" });
    expect(kinds).toMatchObject([{ name: "Book", count: 3, from: ["property"] }]);
    expect(kinds[0].fields).toContainEqual({ name: "author", kind: "link", count: 3, unreadable: 0 });
    expect((await clew.ontology.show()).entities).not.toContain("Book");
    await expect(clew.ontology.kinds({ noun: "boats" })).rejects.toMatchObject({ code: "not-found" });
  });
});

describe("values that cannot bear a figure", () => {
  let clew;
  beforeAll(async () => {
    clew = await storeOf({
      "A.md": note("type: book; pages: 100; published: 1992"),
      "B.md": note('type: book; pages: "200"; published: 1992-06-01'),
      "C.md": note("type: book; pages: about 300; published: 2001-01-01"),
      "D.md": note("type: film; length: 90 min"),
      "E.md": note("type: film; length: 100 min"),
      "F.md": note("type: film; length: 2 h"),
      "I.md": note("type: film; length: long"),
      "G.md": note("type: album"),
      "H.md": note("type: album; title: [unclosed"),
      "Projects/Roof.md": "The roof.",
      "Projects/Shed/Plan.md": "The plan.",
    });
  });

  it.each([
    ["total pages of the books", "300"],
    ["how many books have over 150 pages", "1"],
    ["total length of the films", "310"],
    ["how many albums do I have", "1"],
    ["how many projects do I have", "1"],
  ])("gives a lower bound for %j", async (question, answer) => {
    expect(await clew.ask(question)).toMatchObject({ answer, atLeast: true });
  });

  it("compares a bare year only where the whole year is on one side", async () => {
    expect(namesIn(await clew.ask("books published in 1992"))).toEqual(["A", "B"]);
    expect(await clew.ask("how many books were published in June 1992")).toMatchObject({ status: "refused" });
  });

  it("gives no zero that an unreadable value may disprove", async () => {
    expect((await clew.ask("how many books have over 250 pages")).status).toBe("refused");
  });
});

describe("questions that a plan would only seem to fit", () => {
  let clew;
  beforeAll(async () => {
    clew = await storeOf({
      "Dune.md": note("type: book; author: Al Fox; status: read; year: 1965; finished: 2026-01-14; owned: true"),
      "Emma.md": note("type: book; author: Bo Ng; status: read; year: 1815; owned: false; genre: romance, comedy"),
      "Mort.md": note("type: book; author: Cy Po; status: shelved; year: 1987; genre: comedy"),
      "Shed.md": note('type: project; status: done; budget: 1200; due: 2026-06-01; owner: "[[Al Fox]]"'),
      "Pond.md": note("tags: [project]; status: done; budget: 300; due: 2026-07-01"),
      "Kickoff.md": note('type: meeting; project: "[[Shed]]"'),
      "2026-03-01.md": "weight:: 71",
      "2026-03-02.md": "weight:: 72",
      "Chickens/Coop.md": "We keep six chickens.",
      "Chickens/Feed.md": "Pellets.",
      "Boats/Tern.md": "She has two masts.",
    });
  });

  it.each([
    "How many books did I read in 2026?",
    "Did I read Dune in 2026?",
    "How many projects were done in 2026?",
    "How many books did I write?",
    "What is my weight?",
    "How much did I spend on Shed?",
    "How many chickens do we have?",
  ])("works nothing out for %j", async (question) => {
    const { rows, count, answer } = await clew.ask(question);
    expect([rows, count, answer === "no"]).toEqual([undefined, undefined, false]);
  });

  it("names the dates that could be asked about instead", async () => {
    expect((await clew.ask("How many books did I read in 2026?")).notes.join()).toContain("other dates: finished");
  });

  it.each([
    ["How many books did I finish in 2026?", "1"],
    ["How many books from 1965 have I read?", "1"],
    ["How many books do I own?", "1"],
    ["How many books are comedy?", "2"],
    ["What is the total budget of projects?", "1500"],
    ["How many boats do we have?", "1"],
  ])("answers %j", async (question, answer) => {
    expect((await clew.ask(question)).answer).toBe(answer);
  });
});

it("reads a Logseq page's properties, and a block's as the block's", async () => {
  const clew = await storeOf({
    "logseq/config.edn": "{}",
    "pages/Pen.md": "type:: [[Tool]], [[Gift]]\nplatforms:: [[Desk]], [[Boat]]\n\n- Writes.\n",
    "pages/Saw.md": "type:: [[Tool]]\nplatforms:: [[Desk]]\n\n- Cuts.\n  collapsed:: true\n",
    "pages/Reading.md": "- [[Tides]]\n  type:: [[book]]\n  price:: 10\n- Salt Roads\n  type:: [[book]]\n  price:: 20\n",
  });
  expect(namesIn(await clew.ask("which tools have the platform Boat"))).toEqual(["Pen"]);
  expect(namesIn(await clew.ask("list my books"))).toEqual(["Salt Roads", "Tides"]);
  expect((await clew.ask("total price of the books")).sum).toBe(30);
});

describe("a spreadsheet that is not a register", () => {
  let clew;
  beforeAll(async () => {
    clew = await storeOf({
      "expenses-2026.csv":
        "Date,Shop,Category,Amount\n13/01/2026,Total,fuel,€40.50\n02/02/2026,Baker,food,€9.50\n03/02/2026,Baker,food,€10\n,Q1 total,,€60\nTotal,,,€60\n",
      "rooms.csv": 'Room,Beds\nHazel,4\nOak,2\n"Elm,3\n',
    });
  });

  it.each([
    ["how many expenses are there", "3"],
    ["how many rows are in expenses.csv", "3"],
    ["total amount of the expenses", "60"],
    ["total amount for food", "19.5"],
    ["how many expenses in February 2026", "2"],
  ])("answers %j by its columns, without its totals", async (question, answer) => {
    const result = await clew.ask(question);
    expect([result.answer, result.atLeast]).toEqual([answer, undefined]);
  });

  it("quotes the row, and names the file", async () => {
    const { rows, notes } = await clew.ask("how many expenses are over €20");
    expect(rows[0].citations.map(({ quote }) => quote)).toEqual(["| 13/01/2026 | Total | fuel | €40.50 |"]);
    expect(notes).toContain("The expenses are the rows of expenses-2026.csv.");
  });

  it("is never exact if part of it was not read", async () => {
    expect(await clew.ask("how many rooms are there")).toMatchObject({ count: 2, atLeast: true });
  });

  it("leaves out a workbook's struck rows", { tags: "slow" }, async () => {
    const { xlsxOf } = await import("../support/workbooks.ts");
    const cell = (text, isStruck) =>
      `<c t="inlineStr"><is><r>${isStruck ? "<rPr><strike/></rPr>" : ""}<t>${text}</t></r></is></c>`;
    const rows = [
      ["Boat", "Berths"],
      ["Kestrel", "4"],
      ["Juniper", "6"],
      ["Tern", "2"],
    ].map((cells, at) => `<row r="${at + 1}">${cells.map((text) => cell(text, at === 2)).join("")}</row>`);
    const own = await storeOf({ "boats.xlsx": xlsxOf(`<sheetData>${rows.join("")}</sheetData>`) });
    expect(await own.ask("total berths of the boats")).toMatchObject({ count: 2, sum: 6 });
  });
});

it("reads a question by the properties that the caller may read now", async () => {
  const clew = await storeOf({
    "A.md": note("type: book; pages: 100"),
    "B.md": note("type: book; pages: many; secret: yes; readers: [bob]"),
    "C.md": note("type: book; pages: lots; readers: [bob]"),
  });
  const alice = clew.as("alice");
  const total = await alice.ask("total pages of the books");
  expect([total.sum, total.atLeast]).toEqual([100, undefined]);
  expect((await alice.ask("how many books are secret")).status).toBe("refused");
  expect((await clew.as("bob").ask("how many books are secret")).count).toBe(1);

  writeFiles(clew.folder, { "D.md": note("type: book; pages: 5") });
  await clew.sync();
  expect((await alice.ask("total pages of the books")).sum).toBe(105);
});

it("does not read every note of a large vault for a question about prose", { tags: "slow" }, async () => {
  const sections = Array.from(
    { length: 320 },
    (_, at) => `## Part ${at}\n\n${"The boiler leaks in cold weather. ".repeat(12)}`,
  );
  const clew = await storeOf({ "Log.md": sections.join("\n\n"), "A.md": note('type: book; author: "[[Ada Lovell]]"') });
  const read = vi.spyOn(PropertyGraph, "of");

  await clew.ask("Which boiler leaks in cold weather?");
  expect(read).not.toHaveBeenCalled();
  expect((await clew.ask("how many books did Ada Lovell write")).count).toBe(1);
  read.mockRestore();
});
