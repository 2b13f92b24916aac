import { beforeAll, describe, expect, it } from "vitest";
import { proseOf } from "../../src/features/discovery/themes/prose.ts";
import { cli, folderOf, newStore, open } from "../support/fixtures.ts";
import { storeWith } from "../support/graphs.ts";
import { claimOf, streamingLlm } from "../support/scripted-llm.ts";

const GARDEN = {
  "Autumn.md": "The garlic went into the bed with two barrows of compost.",
  "Harvest.md": "We lifted the garlic early, and it was fattest where the compost lay deep.",
  "Heap.md": "Turn the compost before it goes on the garlic, or the compost stays sour.",
  "Rust.md":
    "type:: garlic\n\n{{embed [[Harvest]] with all of the garlic and the compost}}\n\nThe garlic has spots on its leaves.",
};
const BOAT = {
  "Gale.md": "The mainsail tore along the boom when the gale came through.",
  "Loft.md": "A new mainsail would need a longer boom than the one we have.",
  "Reefing.md": "Lash the mainsail to the boom before leaving the mooring.",
};
const links = Object.keys({ ...GARDEN, ...BOAT }).map((file) => `- [[${file.replace(".md", "")}]]`);

/** The hubs have names that say nothing of what they are. */
const HUBS = {
  "Alpha.md": links.join("\n"),
  "Beta.md": Array.from(
    { length: 60 },
    (_, at) => `## 0.${at}\n\nThanks\n\n- Ada Quill\n- Bo Marsh\n${links[at % 7]}`,
  ).join("\n\n"),
};
const NOTES = { ...GARDEN, ...BOAT, ...HUBS };

async function storeOf(files, options = {}) {
  const made = await open({ embedder: false, ...options });
  await made.add(folderOf(files));
  return made;
}

const keysOf = ({ documents }) => documents.map(({ key }) => key);
const gistOf = ({ hypotheses }) =>
  hypotheses.map((each) => [each.text, each.score, keysOf(each), each.citations.map(({ quote }) => quote)]);

let clew;
let store;
beforeAll(async () => {
  store = newStore();
  clew = await storeOf(NOTES, { store });
});

it("groups notes with no links by what they say, and names them by their own words", async () => {
  const { hypotheses } = await (await storeOf({ ...GARDEN, ...BOAT })).discover.themes();
  expect(hypotheses.map(({ words }) => words.slice(0, 2).sort())).toEqual([
    ["compost", "garlic"],
    ["boom", "mainsail"],
  ]);
  expect(hypotheses.map((each) => keysOf(each).sort())).toEqual([Object.keys(GARDEN), Object.keys(BOAT)]);
});

it("lets no index or list of names lead, whatever it is called", async () => {
  const { hypotheses } = await clew.discover.themes({ limit: 2 });
  expect(hypotheses.map(({ text }) => text)).toEqual([
    expect.stringMatching(/garlic/i),
    expect.stringMatching(/mainsail/i),
  ]);
  for (const theme of hypotheses)
    expect(
      keysOf(theme)
        .slice(0, 3)
        .filter((key) => key in HUBS),
    ).toEqual([]);
});

it("quotes true sentences of prose, from two documents", async () => {
  for (const { citations } of (await clew.discover.themes({ limit: 2 })).hypotheses) {
    expect(new Set(citations.map(({ document }) => document.key)).size).toBe(2);
    for (const { document, start, end, quote } of citations) {
      expect(NOTES[document.key].slice(start, end)).toBe(quote);
      expect(quote).toMatch(/^[A-Z][\w ,]+\.$/);
    }
  }
});

it("makes no theme of a line that many notes repeat", async () => {
  const footer =
    "\n\nThis message is confidential, and the recipient must delete the message if it is not the recipient's.";
  const notes = Object.fromEntries(Object.entries({ ...GARDEN, ...BOAT }).map(([key, text]) => [key, text + footer]));
  const found = await (await storeOf(notes)).discover.themes();
  expect(found.hypotheses).toHaveLength(2);
  expect(JSON.stringify(gistOf(found))).not.toMatch(/message|recipient/i);
});

it("gives the same themes whatever the order of adding, and counts no denied note", async () => {
  const other = await storeOf(Object.fromEntries(Object.entries(NOTES).reverse()));
  await other.add(folderOf({ "Secret.md": "The garlic is hidden under the mainsail." }), { readers: "bob" });
  expect(gistOf(await other.as("alice").discover.themes())).toEqual(gistOf(await clew.discover.themes()));
});

it("answers the question with the same themes and quotes", async () => {
  const { hypotheses } = await clew.discover.themes({ limit: 2 });
  const { label, claims } = await clew.ask("What are the main themes?");
  expect(label).toBe("discovery");
  expect(claims).toMatchObject(hypotheses.map(({ text, citations }) => ({ text, citations })));
});

it("names a theme that has only properties, and quotes none of them", async () => {
  const films = Object.fromEntries(
    ["Alien", "Brazil", "Solaris"].map((name) => [`${name}.md`, '---\ngenre: "[[Cinema]]"\n---\n']),
  );
  const vault = await storeOf({ ...GARDEN, ...films });
  expect((await vault.discover.themes()).hypotheses[1]).toMatchObject({ text: "Cinema", citations: [] });
  expect((await vault.ask("What are the main themes?")).notes[0]).toContain("no prose to quote: Cinema.");
});

it("divides a theme by its id", async () => {
  expect((await clew.discover.themes({ within: "1" })).hypotheses[0].group.id).toBe("1.1");
  await expect(clew.discover.themes({ within: "99" })).rejects.toThrow("There is no theme 99.");
  await expect(clew.discover.themes({ within: "one" })).rejects.toThrow("one is not a theme's id.");
});

it("gives the graph's communities for a store of registers", async () => {
  const ontology = "name: o\nentities: { Ship: , Port: }\nrelations: { homePort: { from: Ship, to: Port } }";
  const ships = "name,homePort\nTern,Molde\nAuk,Molde\nSkua,Bergen\nGull,Bergen";
  const fleet = await storeWith(ontology, { "ships.csv": ships, ...BOAT }, { "ships.csv": "Ship" });
  const found = await fleet.discover.themes();
  expect(found.hypotheses.map(({ text }) => text).sort()).toEqual(["Bergen, Gull and Skua", "Molde, Auk and Tern"]);
});

it("has an LLM write from a theme's quotes", async () => {
  const { llm } = await streamingLlm(({ sources: [{ text }] }) => ({ claims: [claimOf(text, text)], answer: "" }));
  const { hypotheses } = await (await open({ store, embedder: false, llm })).discover.themes({ prose: true, limit: 1 });
  expect(hypotheses[0].prose[0].text).toContain("garlic");
});

it("is what `clew discover` prints", { tags: "slow" }, async () => {
  const { stdout } = await cli(["discover", "--store", store]);
  expect(stdout).toMatch(/^ 1 {2}Garlic.*\n {4}\d documents: .*\n {4}“[\s\S]*from the words and links of/);
});

describe("prose", () => {
  const quotesOf = (text) => proseOf(text).map(({ start, end }) => text.slice(start, end));

  it.each([
    "{{embed [[A page that is shown in this one]]}}",
    "description:: a line that reads as if it were prose",
    "---\nsummary: >\n  a line that reads as if it were prose\n---",
    "- [[one page]], [[another page]] and [the third of them](third.md)",
    "## A heading that reads as if it were prose",
    "| a cell that reads as prose | and so does this one |",
    "```\nthis is code that reads as if it were prose\n```",
    "%% a comment that reads as if it were prose %%",
    "Ada Quill, Bo Marsh, Cy Dunn and Di Frost",
  ])("is not %j", (text) => expect(quotesOf(text)).toEqual([]));

  it.each([
    "We left it with [[Ingrid]] for the winter.",
    "Der Knoblauch wächst hier sehr gut.",
    "大蒜在堆肥里长得很好。",
  ])("is %j, without its bullet", (text) => expect(quotesOf(`- ${text}`)).toEqual([text]));
});
