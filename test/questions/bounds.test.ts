import { beforeAll, describe, expect, it } from "vitest";
import { headlineOf } from "../../src/core/display/exactness.ts";
import { renderAnswer } from "../../src/core/terminal/answer/answer.ts";
import { screenOf } from "../../src/core/terminal/screen.ts";
import { storeWith } from "../support/graphs.ts";

const ONTOLOGY = `name: stables
entities:
  Horse: { attributes: { height: number } }
  Barn: {}
  Firm: {}
  Person: { personLike: true, identity: [email, name] }
relations:
  keptAt: { from: Horse, to: Barn, lasting: true, phrases: ["{from} is kept at {to}"] }
  grooms: { from: Person, to: Horse, phrases: ["{from} grooms {to}"] }
  sponsors: { from: Firm, to: Horse, phrases: ["{from} sponsors {to}"] }
`;
const REGISTERS = {
  "horses.csv": "name,height\nComet,160\nBramble,150\nJuno,155\n",
  "firms.csv": "name\nOatley Feeds\n",
  "barns.csv": "name\nNorthbarn\nSouthbarn\n",
};
const stables = (files, options = {}) =>
  storeWith(
    ONTOLOGY,
    { ...REGISTERS, ...files },
    { "horses.csv": "Horse", "firms.csv": "Firm", "barns.csv": "Barn" },
    options,
  );

describe("an answer from a passage", { tags: "slow" }, () => {
  let clew;
  beforeAll(async () => {
    const files = {
      "foals.md": "Juno has had two foals.",
      "family.md": "The parents of Bramble are Major and Duchess.",
      "show.md": "The horses that won rosettes at the county show were Comet and Juno.",
      "sponsors.md": "The sponsors of Zephyr are Dunn and Marlow.",
      "rest.md": "Comet has had ten days of rest.",
      "hens.md": "We have six chickens.",
      "comet.md": "Grooming for Comet comes from Oatley Feeds.",
      "juno.md": "Grooming for Juno comes from Ada Finch.",
    };
    clew = await stables(files, { reader: undefined, reranker: undefined, checker: false });
  });

  it.each([
    ["How many foals has Juno had?", /^At least two/],
    ["Who are the parents of Bramble?", /^Major and Duchess, and perhaps others$/],
    ["Who are the sponsors of Zephyr?", /^Dunn and Marlow, and perhaps others$/],
    ["Which horses won rosettes at the county show?", /^Comet and Juno, and perhaps others$/],
  ])("is a lower bound for %j", async (question, headline) => {
    const answer = await clew.ask(question);
    expect(answer).toMatchObject({ shape: "unit", atLeast: true, caveats: [{ code: "incomplete" }] });
    expect(headlineOf(answer)).toMatch(headline);
    expect(renderAnswer(answer, screenOf({ isTTY: false }))[0]).toMatch(headline);
  });

  it.each([
    ["How many chickens do we have?", /^six/],
    ["How many days of rest has Comet had?", /^ten/],
  ])("is not qualified for %j", async (question, headline) => {
    const answer = await clew.ask(question);
    expect([answer.atLeast, headlineOf(answer)]).toEqual([undefined, expect.stringMatching(headline)]);
  });

  it("is refused if the graph knows it as another type than the one asked for", async () => {
    expect(await clew.ask("Who grooms Juno?")).toMatchObject({ shape: "unit", answer: "Ada Finch" });
    expect(await clew.ask("Who grooms Comet?")).toMatchObject({ status: "refused", answer: null });
  });
});

describe("a question about now", () => {
  const ARRIVAL = { "2026-01-14.md": "Comet is kept at Northbarn." };
  const NOW = "Which barn is Comet kept at now?";

  it("is uncertain, with the date of its evidence, once a later document names the same thing", async () => {
    const clew = await stables({ ...ARRIVAL, "2026-04-07.md": "Comet has settled into the new stalls." });
    const answer = await clew.ask(NOW);
    expect([answer.atLeast, headlineOf(answer)]).toEqual([undefined, "Of those found: Northbarn"]);
    expect(answer.notes.join()).toContain("last found on 2026-01-14, and documents as late as 2026-04-07");
  });

  it("stays a lower bound if its evidence is the newest", async () => {
    const clew = await stables({ ...ARRIVAL, "2025-12-01.md": "Comet was shod.", "2026-04-07.md": "Juno was shod." });
    expect(await clew.ask(NOW)).toMatchObject({ answer: "Northbarn", atLeast: true });
  });

  it("leaves out a fact that has ended, though its verb has a past form", async () => {
    const later = "Comet is no longer kept at Northbarn. Comet is kept at Southbarn.";
    expect((await (await stables({ ...ARRIVAL, "2026-04-07.md": later })).ask(NOW)).answer).toBe("Southbarn");
  });
});

it("leaves out of a lower bound a surname that may be someone who is counted already", async () => {
  const clew = await stables({
    "a.md": "Corin Haddow grooms Comet. Ada Finch grooms Juno.",
    "b.md": "Today Haddow grooms Comet.",
    "c.md": "Today Okafor grooms Comet.",
  });
  const answer = await clew.ask("How many people are there?");
  expect([headlineOf(answer), answer.rows.map(({ entity }) => entity.name)]).toEqual([
    "At least 3",
    ["Ada Finch", "Corin Haddow", "Okafor"],
  ]);
  expect(answer.notes).toContain("Left out, since each may be someone who is counted already: Haddow.");
  expect(headlineOf(await clew.ask("How many people groom Comet?"))).toBe("At least 2");

  const selection = await clew.graph.select({ type: "Person" });
  expect([selection.count, selection.atLeast, selection.uncertain]).toEqual([4, undefined, true]);
});
