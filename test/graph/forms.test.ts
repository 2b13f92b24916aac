import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { folderOf, open } from "../support/fixtures.ts";
import { factsOf, namesOf, rowsOf, storeWith } from "../support/graphs.ts";

const FLEET = `
name: fleet
entities:
  Ship: { attributes: { tonnage: number, flag: text } }
  Yard: {}
  Person: { personLike: true, identity: [email] }
  Repair:
    identifiers: { number: 'RP-\\d+' }
    attributes: { cost: number, finished: date, grade: [minor, major] }
  Charter: { identifiers: { number: 'CH-\\d+' } }
relations:
  damaged: { from: Repair, to: Ship, description: The repair was work on the ship. }
  carriedOut: { from: Yard, to: Repair, description: The yard did the repair. }
  inspected: { from: Person, to: Repair, phrases: ["{from} inspected {to}"] }
  ownedBy: { from: Ship, to: Person, lasting: true, phrases: ["{to} owns {from}"] }
  tows: { from: Ship, to: Ship, phrases: ["{from} tows {to}"] }
  builtBy: { from: Ship, to: Yard }
  charterer: { from: Person, to: Charter }
`;

const storeOf = (text, name = "a.md") => storeWith(FLEET, { [name]: text });
const read = async (text, name) => factsOf(await storeOf(text, name));
const attributesOf = async (clew, type) =>
  Object.fromEntries((await rowsOf(clew, type)).map(({ name, attributes }) => [name, attributes]));

describe("key lines", () => {
  const LINES = "Ships damaged: Petrel, Sea Holly\n**Inspector:** Dr Ana Ruiz (acting)\nDone by: Keel Works Ltd\n";
  const FACTS = [
    "Ana Ruiz inspected RP-7",
    "Keel Works Ltd carriedOut RP-7",
    "RP-7 damaged Petrel",
    "RP-7 damaged Sea Holly",
  ];

  it.each([
    ["its heading", `# Report RP-7: the pump will not start\n\n${LINES}`],
    ["a line of its own", `JOB SHEET\n\nOrder: RP-7\n${LINES}`],
    ["a heading further up", `# RP-7\n\n## Details\n\n${LINES.replace(/^(?=.)/gm, "- ")}`],
    [
      "its first row",
      `| Repair | RP-7 |\n|--|--|\n${LINES.replace(/^(.+):(?:\*\*)? (.+)$/gm, "| $1 | $2 |").replace("**", "")}`,
    ],
    ["its subject line", `From: a@example.org\nSubject: RP-7 is done\n\n${LINES}`, "a.eml"],
  ])("are about the thing in %s", async (_, text, name = "a.md") => {
    expect(await read(text, name)).toEqual(FACTS);
  });

  it("give attributes, each with a quote that shows it", { tags: "slow" }, async () => {
    const clew = await storeOf("We talked about RP-7.\n\n# RP-7\n\nCost: €1,200\nFinished: 3 May 2026\nGrade: Major\n");
    expect(await attributesOf(clew, "Repair")).toEqual({
      "RP-7": { cost: 1200, finished: "2026-05-03", grade: "major" },
    });
    const { answer, claims } = await clew.ask("What is the cost of RP-7?");
    expect(answer).toMatch(/1,?200/);
    expect((await rowsOf(clew, "Repair"))[0].currencies).toEqual({ cost: "EUR" });
    expect(JSON.stringify(claims)).toContain("Cost: €1,200");
  });

  it("keep two forms of one section apart, and read which ship tows which", async () => {
    expect(await read("Ship: Petrel\nTowed by: Goliath\n\nShip: Tern\nTows: Dinghy One\n")).toEqual([
      "Goliath tows Petrel",
      "Tern tows Dinghy One",
    ]);
  });

  it("take a heading for a name only if that name is known", async () => {
    const files = {
      "ships.csv": "name\nPetrel\n",
      "a.md": "# Petrel\n\nOwner: Ana Ruiz\n",
      "b.md": "# Weekly Notes\n\nOwner: Bo Lind\n",
    };
    const clew = await storeWith(FLEET, files, { "ships.csv": "Ship" });
    expect(await factsOf(clew)).toEqual(["Petrel ownedBy Ana Ruiz"]);
    expect(await namesOf(clew, "Person")).toEqual(["Ana Ruiz"]);
  });
});

describe("a table", () => {
  const TABLE =
    "| Repair | Ship | Inspected by | Cost |\n|--|--|--|--|\n| RP-1 | Petrel | Ana Ruiz | 500 |\n| RP-2 | Tern | TBD | |\n";
  const HTML = `<table>${TABLE.replace(/\|--.*\n/, "")
    .replace(/^\|(.*)\|$/gm, "<tr><td>$1</td></tr>")
    .replaceAll("|", "</td><td>")}</table>`;

  it.each([
    ["a.md", TABLE],
    ["a.org", TABLE],
    ["b.md", HTML],
    ["a.html", `<html><body>${HTML.replace(/<tr>.*/, (row) => row.replaceAll("td>", "th>"))}</body></html>`],
  ])("in %s has a record on each row", async (name, text) => {
    const clew = await storeOf(text, name);
    expect(await factsOf(clew)).toEqual(["Ana Ruiz inspected RP-1", "RP-1 damaged Petrel", "RP-2 damaged Tern"]);
    expect(await attributesOf(clew, "Repair")).toEqual({ "RP-1": { cost: 500 }, "RP-2": {} });
  });

  it("has the type that its other columns fit", async () => {
    const clew = await storeOf("| Vessel | Owner | Tonnage | Flag |\n|-|-|-|-|\n| Petrel | Ana Ruiz | 900 | Malta |\n");
    expect(await factsOf(clew)).toEqual(["Petrel ownedBy Ana Ruiz"]);
    expect(await attributesOf(clew, "Ship")).toEqual({ Petrel: { tonnage: 900, flag: "Malta" } });
  });

  it("gives no amount to a thing that its rows are not about", async () => {
    const clew = await storeOf("| Bill | Repair | Cost |\n|-|-|-|\n| B-1 | RP-1 | 500 |\n");
    expect(await attributesOf(clew, "Repair")).toEqual({ "RP-1": {} });
  });
});

it("takes no fact from a form that states none", async () => {
  const texts = [
    "# RP-7\n\nNot damaged: Petrel\nFormer inspector: Ana Ruiz",
    "# RP-7\n\nInspector: Ana Ruiz?\nShip: none\nDone by: Unassigned",
    "# RP-7\n\nInspector: probably Ana Ruiz\nShip: Petrel or Tern",
    "# RP-7\n\nInspector: ~~Ana Ruiz~~",
    "# RP-7\n\nInspector: Ana Ruiz (visit cancelled)",
    "# RP-7\n\nStatus: scheduled\nInspected by: Ana Ruiz",
    "# RP-7 and RP-8\n\nInspector: Ana Ruiz",
    "# RP-7\n\n```\nInspector: Ana Ruiz\n```",
    "# RP-7\n\nPerson: Ana Ruiz\nWork: Hull Painting",
    "# Proposed repairs\n\n| Repair | Ship |\n|-|-|\n| RP-1 | Petrel |",
    "If the budget allows:\n\n| Repair | Ship |\n|-|-|\n| RP-1 | Petrel |",
    "| Repair | Ship | State |\n|-|-|-|\n| RP-1 | Petrel | planned |",
    "| Meeting | Owner |\n|-|-|\n| Kickoff | Ana Ruiz |",
  ];
  const clew = await storeWith(FLEET, Object.fromEntries(texts.map((text, index) => [`${index}.md`, text])));
  expect((await clew.graph.export()).edges.flatMap(({ evidence }) => evidence.map(({ quote }) => quote))).toEqual([]);
});

it("keeps a status that the ontology knows, but not who did work that is only scheduled", async () => {
  const ontology = FLEET.replace("cost: number,", "status: text,");
  const clew = await storeWith(ontology, {
    "a.md": "# RP-7\n\nStatus: scheduled\nShip: Petrel\nInspected by: Ana Ruiz",
  });
  expect(await factsOf(clew)).toEqual(["RP-7 damaged Petrel"]);
  expect(await attributesOf(clew, "Repair")).toEqual({ "RP-7": { status: "scheduled" } });
});

describe("a parties clause", () => {
  const readContract = async (text) => factsOf(await storeWith("business", { "a.md": text }));
  const SIGNED = ["Acme Ltd signed CT-7", "Globex plc signed CT-7"];

  it.each([
    '# Agreement CT-7\n\nThis Agreement is made on 1 April 2025 between **Acme Ltd**, of 8 Quay Road, Leeds (the "Supplier"), and **Globex plc** (the "Customer").',
    "# CT-7\n\nMade on 1 April 2025 between Acme Ltd and Globex plc.",
    "Contract CT-7 was entered into by and between Acme Ltd and Globex plc. Initech Ltd and Hooli Ltd bid too.",
    "# CT-7\n\n## Parties\n\n(1) Acme Ltd, registered in England and Wales, of Leeds (“the Supplier”); and\n(2) Globex plc (“the Customer”).\n\n## Terms\n\nInitech Ltd is the agent.",
  ])("names who signed: %s", async (text) => {
    expect(await readContract(text)).toEqual(SIGNED);
  });

  it("defines terms for the sentences after it", async () => {
    const text =
      'This Agreement is made between Acme Ltd (the "Supplier") and Globex plc (hereinafter "Customer").\n\n' +
      "1. The Supplier supplies the Customer.\n2. The Customer employs Dana Reed.\n3. The Supplier shall employ Tom Hale.";
    expect(await readContract(text)).toEqual(["Acme Ltd supplies Globex plc", "Dana Reed worksFor Globex plc"]);
  });

  it("takes a term for the name of a relation, and shares it among several people", async () => {
    const text =
      '# Charter CH-3\n\nThis charter is made between Keel Works Ltd (the "Yard") and Ana Ruiz and Bo Lind (together the "Charterers").\n\nThe Charterers inspected RP-1.';
    const clew = await storeOf(text);
    expect(await factsOf(clew)).toEqual([
      "Ana Ruiz charterer CH-3",
      "Ana Ruiz inspected RP-1",
      "Bo Lind charterer CH-3",
      "Bo Lind inspected RP-1",
    ]);
    expect(await namesOf(clew, "Yard")).toEqual(["Keel Works Ltd"]);
  });

  it.each([
    "# Draft of CT-7\n\nThis Agreement is made between Acme Ltd and Globex plc.",
    "CT-7 will be made between Acme Ltd and Globex plc.",
    "CT-7 is late. The choice was made between Acme Ltd and Globex plc.",
  ])("states nothing in: %s", async (text) => {
    expect(await readContract(text)).toEqual([]);
  });
});

it("reads an attribute that a sentence states plainly, and no other", async () => {
  const stated = [
    "The cost of RP-1 is €400.",
    "Repair RP-2 cost £1,250.",
    "RP-2 was finished on 3 May 2026.",
    "RP-3 is minor.",
    "Petrel has a tonnage of 900.",
    "Petrel's flag is Malta.",
  ];
  const unstated = [
    "The paint for RP-4 cost 50.",
    "RP-4 cost 50 more than planned.",
    "RP-4 may cost 50.",
    "If it rains, RP-4 costs 50.",
    "RP-4 cost 50?",
    "RP-4 is not major.",
    "RP-4 was finished on Monday.",
    "Tern has a tonnage of 20.",
  ];
  const files = { "ships.csv": "name\nPetrel\n", "a.md": [...stated, ...unstated].join("\n\n") };
  const clew = await storeWith(FLEET, files, { "ships.csv": "Ship" });

  expect(await attributesOf(clew, "Ship")).toEqual({ Petrel: { tonnage: 900, flag: "Malta" } });
  expect(await attributesOf(clew, "Repair")).toEqual({
    "RP-1": { cost: 400 },
    "RP-2": { cost: 1250, finished: "2026-05-03" },
    "RP-3": { grade: "minor" },
    "RP-4": {},
  });
});

it("says at lock that an ontology with no extends drops the graph of mail and notes", async () => {
  const folder = folderOf({ "alone.yaml": FLEET, "extended.yaml": `extends: personal\n${FLEET}` });
  const noticesOf = async (file) => {
    const messages = [];
    const clew = await open({ embedder: false, onNotice: ({ message }) => messages.push(message) });
    await clew.ontology.lock(file);
    return messages;
  };

  expect(await noticesOf(join(folder, "alone.yaml"))).toEqual([
    expect.stringMatching(/drops the graph of mail and notes.*`extends: personal`/),
  ]);
  expect(await noticesOf(join(folder, "extended.yaml"))).toEqual([]);
  expect(await noticesOf("personal")).toEqual([]);
});
