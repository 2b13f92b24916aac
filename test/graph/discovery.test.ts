import { beforeAll, expect, it } from "vitest";
import { cli, folderOf, newStore, open } from "../support/fixtures.ts";
import { storeWith } from "../support/graphs.ts";
import { claimOf, streamingLlm } from "../support/scripted-llm.ts";

const links = (...names) => `See ${names.map((name) => `[[${name}]]`).join(" and ")}.`;

/** Two knots of notes, which Galley alone joins. Hull and Sail lack a link. */
const NOTES = {
  "Boat.md": links("Hull", "Mast", "Sail", "Keel"),
  "Hull.md": links("Mast", "Keel"),
  "Mast.md": links("Keel"),
  "Sail.md": links("Mast", "Keel"),
  "Keel.md": "Lead.",
  "Soup.md": links("Leek", "Salt", "Stock"),
  "Leek.md": links("Salt", "Stock"),
  "Salt.md": links("Stock"),
  "Stock.md": "Bones.",
  "Galley.md": links("Boat", "Soup"),
};

let clew;
let store;
beforeAll(async () => {
  store = newStore();
  clew = await open({ store, embedder: false });
  await clew.add(folderOf(NOTES));
});

const namesIn = ({ nodes }, ids) => ids.map((id) => nodes.find((node) => node.id === id).name);
const firstOf = (found) => namesIn(found, found.hypotheses[0].entities);

it("finds the communities, their leaders and what joins them", async () => {
  const found = await clew.discover.communities({ members: true });
  const members = found.hypotheses.map(({ group }) =>
    namesIn(found, group.members)
      .filter((name) => name !== "Galley")
      .join(" "),
  );
  expect(members.sort()).toEqual(["Boat Hull Keel Mast Sail", "Leek Salt Soup Stock"]);
  expect(found.groups).toMatchObject({ count: 2, edgesBetween: 1 });

  expect((await clew.discover.communities({ within: "1" })).hypotheses[0].group.id).toBe("1.1");
  await expect(clew.discover.communities({ within: "3" })).rejects.toThrow("There is no community 3.");
  expect(firstOf(await clew.discover.central())).toEqual(["Boat"]);
  expect(firstOf(await clew.discover.bridges())[0]).toBe("Galley");
  expect((await clew.discover.partition()).hypotheses.map(({ group }) => group.size)).toEqual([5, 5]);
});

it.each(["indirect", "missing", "similar"])("%s pairs Hull with Sail", async (kind) => {
  expect(
    firstOf(await clew.discover[kind]({ entity: "Hull", ...(kind === "similar" && { method: "common-neighbours" }) })),
  ).toEqual(["Hull", "Sail"]);
});

it("cites every hypothesis truly, and writes nothing", async () => {
  const before = await clew.graph.export();
  for (const kind of ["communities", "central", "bridges", "indirect", "similar", "missing", "summary", "partition"]) {
    const { label, hypotheses, edges } = await clew.discover[kind]();
    expect([label, hypotheses.length > 0]).toEqual(["discovery", true]);
    for (const hypothesis of hypotheses) expect(edges.some(({ id }) => id === hypothesis.edges[0])).toBe(true);
    for (const [{ document, start, end, quote }] of edges.map((edge) => edge.evidence))
      expect(NOTES[document.key].slice(start, end)).toBe(quote);
  }
  expect(await clew.graph.export()).toEqual(before);
});

it("sums up the part around an entity", async () => {
  expect((await clew.discover.summary({ entity: "Galley", depth: 1 })).hypotheses).toMatchObject([
    { text: "Note links to Note: 2 facts, from 1 entity to 2" },
  ]);
});

it("finds the one that lacks what is usual for its type", async () => {
  const ontology =
    "name: o\nentities: { Ship: , Port: , Owner: }\nrelations: { homePort: { from: Ship, to: Port }, owner: { from: Ship, to: Owner } }";
  const rows = ["A", "B", "C", "D", "E"].map((name) => `Ship ${name},Molde,Owner ${name}`);
  const fleet = await storeWith(
    ontology,
    { "ships.csv": ["name,homePort,owner", ...rows, "Tern,,Oda"].join("\n") },
    { "ships.csv": "Ship" },
  );
  expect((await fleet.discover.gaps()).hypotheses[0].text).toBe(
    'No fact says "Tern home port …", as one does for 5 of the 6 of type Ship',
  );
});

it("proposes no second of what each has once", async () => {
  const ontology =
    "name: o\nentities: { Ship: , Port: , Owner: }\nrelations: { homePort: { from: Ship, to: Port }, owner: { from: Ship, to: Owner } }";
  const rows = ["A,Molde,Oda", "B,Molde,Oda", "C,Bergen,Oda", "D,Bergen,Per", "E,Molde,Per", "Tern,,Oda"];
  const fleet = await storeWith(
    ontology,
    { "ships.csv": ["name,homePort,owner", ...rows].join("\n") },
    { "ships.csv": "Ship" },
  );
  const { hypotheses } = await fleet.discover.missing();
  expect(hypotheses.map(({ text }) => text).sort()).toEqual([
    "Perhaps Tern home port Bergen",
    "Perhaps Tern home port Molde",
  ]);
});

it("answers a question about themes with communities where notes have links and no prose", async () => {
  const answer = await clew.ask("What are the main themes in my notes?");
  expect(answer).toMatchObject({ status: "answered", label: "discovery", claims: { length: 2 } });
  expect((await clew.ask("What are the main themes of Hamlet?")).label).toBeUndefined();

  const empty = await open({ embedder: false });
  expect((await empty.ask("What are the main themes?")).status).toBe("refused");
  for (const kind of ["communities", "bridges", "gaps", "missing", "partition"])
    expect((await empty.discover[kind]()).hypotheses).toEqual([]);
});

it("keeps of an LLM's prose only what the quotes bear out", async () => {
  const { llm } = await streamingLlm(({ sources: [{ text }] }) => ({
    claims: [claimOf(text, text), claimOf("It sank in 1912.", text)],
    answer: "",
  }));
  const { hypotheses } = await (await open({ store, embedder: false, llm })).discover.communities({ prose: true });
  expect(hypotheses.map(({ prose }) => prose.map(({ text }) => text.slice(0, 3)))).toEqual([["See"], ["See"]]);
});

it("is a command", { tags: "slow" }, async () => {
  const { stdout } = await cli(["discover", "communities", "--store", store]);
  expect(stdout).toMatch(/^ 1 {2}Boat, .*\n.* linksTo → .*\n.*“See[\s\S]*Discovery by Leiden/);
});
