import { rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { paragraphsOf } from "../../src/core/display/answer-markdown.ts";
import { headlineOf } from "../../src/core/display/exactness.ts";
import { keySentenceOf } from "../../src/core/display/lead-layout.ts";
import { renderAnswer } from "../../src/core/terminal/answer/answer.ts";
import { renderSelection } from "../../src/core/terminal/graph/selection.ts";
import { screenOf } from "../../src/core/terminal/screen.ts";
import { replyTextOf } from "../../src/features/memory/chat/reply-text.ts";
import { outcome } from "../support/everything.ts";
import { folderOf } from "../support/fixtures.ts";
import { storeWith } from "../support/graphs.ts";
import { writeFiles } from "../support/places.ts";
import { served } from "../support/serving.ts";

const ONTOLOGY = `name: fleet
entities:
  Boat: { attributes: { length: number, balance: number } }
  Yard: {}
  Fault: { identifiers: { number: 'F-\\d+' }, identity: [number], attributes: { cost: number } }
relations:
  keptAt: { from: Boat, to: Yard, phrases: ["{from} is kept at {to}"] }
  stopped: { from: Fault, to: Boat, phrases: ["{from} stopped {to}"] }
  builtBy: { from: Boat, to: Yard, single: true, phrases: ["{to} built {from}"] }
`;
const BOATS = "name,length,balance,kept at\nTern,9,5,Northquay\nPetrel,12,-2,Northquay\nSkua,15,1,Southquay\n";
const LOG = `F-1 stopped Tern. F-2 stopped Tern. F-3 stopped Petrel. Northquay built Tern. Southquay built Petrel.

## Later

Skua was painted in May.

## Autumn

Skua lay idle for a week because of F-4.
`;

const fleet = (files = {}, ontology = ONTOLOGY, options = {}) =>
  storeWith(ontology, { "boats.csv": BOATS, "log.md": LOG, ...files }, { "boats.csv": "Boat" }, options);
const marksOf = ({ atLeast, uncertain }) => (atLeast ? "atLeast" : uncertain ? "uncertain" : "exact");
const keysOf = ({ leads }) => leads.map((lead) => keySentenceOf(lead).quote);
const screen = screenOf({ isTTY: false });

describe("with a register and prose", () => {
  let clew;
  beforeAll(async () => {
    clew = await fleet();
  });

  it.each([
    ["How many boats are there?", "exact", "3"],
    ["How many boats have a length over 20?", "exact", "0"],
    ["How many boats are kept at Northquay?", "exact", "2"],
    ["How many boats are not kept at Northquay?", "exact", "1"],
    ["Is Skua kept at Northquay?", "exact", "no"],
    ["Did F-1 stop Tern?", "exact", "yes"],
    ["Who built Tern?", "exact", "Northquay"],
    ["Did Southquay build Tern?", "exact", "no"],
    ["How many faults are there?", "atLeast", "At least 4"],
    ["How many faults stopped Tern?", "atLeast", "At least 2"],
    ["Which boats were stopped by a fault?", "atLeast", "At least 2 found"],
    ["What did F-1 stop?", "atLeast", "Tern, and perhaps others"],
    ["How many boats have more than one fault?", "atLeast", "At least 1"],
    ["What is the total length of the boats stopped by a fault?", "atLeast", "At least 21"],
    ["What is the total balance of the boats stopped by a fault?", "uncertain", "Of those found: 3"],
    ["What is the average length of the boats stopped by a fault?", "uncertain", "Of those found: 10.5"],
    ["Which boat has the most faults?", "uncertain", "Of those found: Tern"],
  ])("gives %j as %s", async (question, marks, headline) => {
    const answer = await clew.ask(question);
    expect([answer.status, marksOf(answer), headlineOf(answer)]).toEqual(["answered", marks, headline]);
    expect(answer.caveats?.some(({ code }) => code === "incomplete") ?? false).toBe(marks !== "exact");
  });

  it.each([
    "How many faults stopped Skua?",
    "Which faults stopped Skua?",
    "Which boats have no faults?",
    "How many boats have fewer than one fault?",
    "Did F-4 stop Skua?",
  ])("refuses %j, and leads to the passage that names both ends", async (question) => {
    const answer = await clew.ask(question);
    expect(answer).toMatchObject({ status: "refused", answer: null, caveats: [{ code: "incomplete" }] });
    expect(answer.count).toBeUndefined();
    expect(keysOf(answer)[0]).toBe("Skua lay idle for a week because of F-4.");
  });

  it("says so in the terminal, in Markdown, in a chat's reply and in a model's context", async () => {
    const question = "How many faults stopped Tern?";
    const answer = await clew.ask(question);
    expect(answer).toMatchObject({ answer: "2", count: 2, claims: [{ text: "At least 2 faults found." }] });
    expect(renderAnswer(answer, screen)[2]).toBe("At least 2");
    expect(paragraphsOf(answer)[0]).toBe("**At least 2**");
    expect(replyTextOf(answer)).toMatch(/^At least 2\n/);
    expect((await clew.context(question)).text).toMatch(/^Worked out from facts that may be incomplete .*At least 2/);
  });

  it("marks a selection, and gives leads with its zero or its has-no", async () => {
    const select = (type, where) => clew.graph.select({ type, where });
    expect(marksOf(await select("Boat", { keptAt: "Northquay" }))).toBe("exact");
    expect(renderSelection(await select("Fault", { stopped: "Tern" }), screen)).toContain("At least 2 found");

    const [none, lacking] = [await select("Fault", { stopped: "Skua" }), await select("Boat", { stopped: null })];
    expect(renderSelection(none, screen)[0]).toBe("None found, but there may be some");
    expect([marksOf(none), marksOf(lacking), lacking.count]).toEqual(["atLeast", "uncertain", 1]);
    for (const each of [none, lacking]) expect(keysOf(each)[0]).toContain("because of F-4");
  });

  it("does not call the members for which no fact was found a group with none", async () => {
    const groups = await clew.graph.select({ type: "Fault", groupBy: "stopped" });
    expect(renderSelection(groups, screen).join("\n")).toMatch(/Tern +2\n\(none found\) +1\n\nAt least 4 found/);
  });
});

describe("a register's column", () => {
  const AT_NORTHQUAY = "How many boats are kept at Northquay?";

  it.each([
    ["prose repeats it", { "more.md": "Tern is kept at Northquay." }, "exact", 2],
    ["a cell is empty", { "boats.csv": `${BOATS}Gannet,7,0,\n` }, "exact", 2],
    ["prose adds a fact", { "more.md": "Skua is kept at Northquay." }, "atLeast", 3],
    ["a doubtful fact waits", { "more.md": "Skua is kept at Northquay, but not in winter." }, "atLeast", 2],
    ["prose states it in other words", { "more.md": "Over at Northquay they have kept Auk since May." }, "atLeast", 2],
    [
      "prose names a row with an empty cell",
      { "boats.csv": `${BOATS}Gannet,7,0,\n`, "more.md": "Gannet has a new berth." },
      "atLeast",
      2,
    ],
  ])("where %s", async (_, files, marks, count) => {
    const answer = await (await fleet(files)).ask(AT_NORTHQUAY);
    expect([marksOf(answer), answer.count]).toEqual([marks, count]);
  });

  it("stays exact for a row whose own cell is filled", async () => {
    const clew = await fleet({ "more.md": "Skua is kept at Northquay." });
    expect(marksOf(await clew.ask("Which yard is Tern kept at?"))).toBe("exact");
    expect(marksOf(await clew.ask("Which yard is Skua kept at?"))).toBe("atLeast");
  });

  it("qualifies a figure that leaves out an empty cell, or an entity that only prose names", async () => {
    const blank = await fleet({ "boats.csv": `${BOATS}Gannet,,0,Southquay\n` });
    expect(headlineOf(await blank.ask("What is the total length of the boats?"))).toBe("At least 36");
    expect(headlineOf(await blank.ask("How many boats have no length?"))).toBe("1");

    const more = await fleet({ "more.md": "F-5 stopped Fulmar." });
    expect(await more.ask("How many boats are there?")).toMatchObject({
      count: 4,
      atLeast: true,
      notes: ["There may be more, since prose names boats that no record lists (Fulmar)."],
    });
    expect(headlineOf(await more.ask("How many boats have a length over 20?"))).toBe(
      "None found, but there may be some",
    );
  });

  it("is judged by what the caller may read, and by what the sources hold now", async () => {
    const clew = await fleet();
    const before = await outcome(clew.as("bob").ask(AT_NORTHQUAY));
    expect(marksOf(before)).toBe("exact");

    const secret = writeFiles(folderOf(), {
      "a.md": "Skua is kept at Northquay. F-5 stopped Fulmar.",
      "b.md": "Rain.",
    });
    await clew.add(secret, { readers: "alice" });
    expect(marksOf(await clew.as("alice").ask(AT_NORTHQUAY))).toBe("atLeast");
    expect(await outcome(clew.as("bob").ask(AT_NORTHQUAY))).toEqual(before);

    rmSync(join(secret, "a.md"));
    await clew.sync();
    expect(marksOf(await clew.as("alice").ask(AT_NORTHQUAY))).toBe("exact");
  });
});

it("is exact where the ontology vouches for a relation, and rejects a name that it lacks", async () => {
  const clew = await fleet({}, `${ONTOLOGY}complete: [stopped]`);
  expect(headlineOf(await clew.ask("How many faults stopped Skua?"))).toBe("0");
  expect(marksOf(await clew.ask("How many faults are there?"))).toBe("atLeast");
  await expect(fleet({}, `${ONTOLOGY}complete: [sank]`)).rejects.toThrow("There is no type or relation sank");
});

it("counts tasks and links exactly, and searches where a far-fetched plan finds nothing", async () => {
  const clew = await storeWith("personal", {
    "Jobs.md": "- [ ] Paint the hull\n- [ ] Launch (depends on Paint the hull)\n\nSee [[Cocoa]]. #boat",
    "Cocoa.md": "Drinking it lifts the spirits.",
    "library.bib": "@article{a, title={Mood effects of chocolate}, year={2006}, groups={Read}}",
  });
  for (const question of [
    "How many tasks depend on Paint the hull?",
    "What links to Cocoa?",
    "How many topics are there?",
  ])
    expect(marksOf(await clew.ask(question))).toBe("exact");
  expect(await clew.ask("How many notes mention zebras?")).toMatchObject({ status: "answered", count: 0 });

  for (const question of ["papers about chocolate and mood", "notes about chocolate"]) {
    const { plan, count, passages } = await clew.ask(question);
    expect([plan, count, passages[0].document.title]).toEqual([
      { shape: "unit" },
      undefined,
      "Mood effects of chocolate",
    ]);
  }
});

it("keeps a server's lower bound and its refusal across a federation", async () => {
  const { url, as } = await served(await fleet());
  const federation = { north: { url, token: (await as("guest")).token } };
  const files = { "boats.csv": BOATS, "faults.csv": "number,stopped\nF-8,Tern\nF-9,Petrel\n" };
  const clew = await storeWith(ONTOLOGY, files, { "boats.csv": "Boat", "faults.csv": "Fault" }, { federation });

  expect(headlineOf(await clew.ask("How many faults stopped Tern?", { server: "local" }))).toBe("1");
  expect(headlineOf(await clew.ask("How many faults stopped Tern?"))).toBe("At least 3");
  expect(headlineOf(await clew.ask("How many boats are there?"))).toBe("3");
  expect(await clew.ask("How many faults stopped Skua?")).toMatchObject({
    status: "refused",
    leads: [{ server: "north", quote: expect.stringContaining("F-4") }, {}],
  });
});
