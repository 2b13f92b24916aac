import { beforeAll, describe, expect, it } from "vitest";
import { folderOf, open } from "../support/fixtures.ts";

const note = (properties) => `---\n${properties.replaceAll("; ", "\n")}\n---\nSome words.\n`;

/** An answer's figure or its names, or undefined if nothing was worked out. */
async function say(clew, question) {
  const { plan, status, answer, rows } = await clew.ask(question, { today: "2027-01-01" });
  return status === "answered" && plan?.of ? (answer ?? rows.map(({ entity }) => entity.name).join(", ")) : undefined;
}

describe("a register's fields and values in other forms", () => {
  let clew;
  beforeAll(async () => {
    const folder = folderOf({
      "ontology.yaml": `name: city-marina
entities:
  Boat:
    attributes: { cargo: text, area: number, mastHeight: number, repairCost: number, fuelCost: number, launched: date }
`,
      "Boat.csv": `Name,Cargo,Area,Mast height,Repair cost,Fuel cost,Launched
Tern,knife,30,12,500,70,1980-01-01
Skua,calf,50,9,900,20,1989-12-31
Auk,calf,20,15,100,40,1990-01-01
`,
    });
    clew = await open({ embedder: false });
    await clew.ontology.lock(`${folder}/ontology.yaml`);
    await clew.add(`${folder}/Boat.csv`, { records: "Boat" });
  });

  it.each([
    ["Which boat has the tallest mast?", "Auk"],
    ["Which boat has the lowest mast?", "Skua"],
    ["How tall is the mast of Tern?", "12"],
    ["Which boat was the dearest to repair?", "Skua"],
    ["Which boat is the least expensive to repair?", "Auk"],
    ["How much have we spent repairing the boats?", "1500"],
    ["How much do we spend on fuel for the calves?", "60"],
    ["How many boats have the cargo knives?", "1"],
    ["Which is the largest boat in the marina?", "Skua"],
    ["How many boats were launched in the 1980s?", "2"],
  ])("answers %j", async (question, expected) => {
    expect(await say(clew, question)).toBe(expected);
  });

  it.each([
    "How many masts are there?",
    "Which boat has the cheapest mast?",
    "How much did we spend on fuel in 1990?",
    "How many boats are in the marina?",
    "How many boats were launched by the 1990s?",
    "How many boats were launched in the 1900s?",
    "How many boats were launched from the 1980s to the 1990s?",
    "How many boats were launched from the 1980s on?",
  ])("works nothing out for %j", async (question) => {
    expect(await say(clew, question)).toBeUndefined();
  });
});

describe("everyday wordings about notes", () => {
  let clew;
  beforeAll(async () => {
    clew = await open({ embedder: false });
    await clew.add(
      folderOf({
        "Shed.md": note("type: project; status: done; owner: Al Fox"),
        "Pond.md": note("type: project; status: active; owner: Bo Ng"),
        "Wall.md": note("type: project; status: Cancelled; owner: Bo Ng"),
        "Gate.md": note("type: project; status: completed"),
        "Stew.md": note("type: recipe; ingredients: [beef, onion]; rating: 4; cuisine: Irish"),
        "Soup.md": note("type: recipe; ingredients: [leek, red onion]; rating: 8; cuisine: Irish"),
        "Dal.md": note("type: recipe; ingredients: [lentils]; rating: 9; cuisine: Indian"),
        "Oak.md": note("type: cabin; features: [sauna]"),
        "Elm.md": note("type: cabin; features: [stove]"),
        "Ash.md": note("type: cabin"),
        "Cy Dunn.md": note("categories: [People]; type: Dentists"),
        "Di Park.md": note("categories: [People]"),
        "2026-03-01.md": note("mood: 4"),
        "2026-03-02.md": note("mood: 8"),
        "2026-04-02.md": note("mood: 1"),
      }),
    );
  });

  it.each([
    ["open projects", "Pond"],
    ["How many unfinished projects are there?", "1"],
    ["How many projects are not done?", "3"],
    ["How many recipes have I saved?", "3"],
    ["What's the number of people I keep notes on?", "2"],
    ["Who are the dentists in my notes?", "Cy Dunn"],
    ["Which cuisine comes up most often in my notes?", "Irish"],
    ["On average, how do I rate recipes?", "7"],
    ["recipes without beef", "Dal, Soup"],
    ["average mood in March", "6"],
  ])("answers %j", async (question, expected) => {
    expect(await say(clew, question)).toBe(expected);
  });

  it.each(["How many projects do I own?", "recipes without onion", "cabins without a sauna"])(
    "works nothing out for %j",
    async (question) => {
      expect(await say(clew, question)).toBeUndefined();
    },
  );
});
