import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderOf } from "../support/fixtures.ts";
import { factsOf, namesOf, storeWith } from "../support/graphs.ts";
import { jsonl } from "../support/places.ts";

const fileOf = (text, name = "o.yaml") => join(folderOf({ [name]: text }), name);

const BASE = String.raw`name: small
entities:
  Company:
  Contract: { identity: [number], identifiers: { number: 'CT-\d+' } }
  Ticket: { mentionOnly: true, identifiers: { code: 'T-\d+' } }
relations:
  signed:
    from: Company
    to: Contract
    phrases:
      - "{from} signed {to}"
`;

it.each([
  ["to: Contract", "to: Contrat", 9, "no entity type Contrat"],
  ["to: Contract", "to: Ticket", 9, "mention-only"],
  ["{from} signed {to}", "{from} signed", 11, "must hold {from} once and {to} once"],
  ["phrases:", "phrazes:", 10, "phrazes"],
  [String.raw`'CT-\d+'`, "'CT-(('", 4, "not a regular expression"],
  [String.raw`'CT-\d+'`, String.raw`'(\d+)+x'`, 4, "repeats a repeat"],
  [String.raw`'CT-\d+'`, String.raw`"CT-\d+"`, 4, "single quotes"],
  ["  Company:", "  Company: { attributes: { size: huge } }", 3, "Expected text, number, date, boolean"],
  ["    from: Company", "    from: Company\n    from: Company", 9, "from is given twice"],
])("names the line when %s becomes %s, and keeps the locked ontology", async (before, after, line, cause) => {
  const clew = await storeWith(BASE);
  const message = await clew.ontology.lock(fileOf(BASE.replace(before, after))).catch((error) => error.message);
  expect(message).toContain(`o.yaml, line ${line}:`);
  expect(message).toContain(cause);
  expect(await clew.ontology.show()).toMatchObject({ version: 1, text: BASE });
});

it("backfills a new version from the stored text, and shows the difference", async () => {
  const clew = await storeWith(BASE, { "a.md": "Acme signed CT-1. Acme inked CT-2 under T-9." });
  rmSync(clew.folder, { recursive: true });
  const next = fileOf(`${BASE}      - "{from} inked {to}"\n`);
  const changes = [{ change: "added", path: "relations.signed.phrases", after: "{from} inked {to}" }];

  expect(await clew.ontology.diff(next)).toEqual(changes);
  expect(await clew.ontology.lock(next)).toMatchObject({ version: 2, changes });
  expect(await clew.ontology.lock(next)).toMatchObject({ version: 2, changes: [] });
  expect(await clew.ontology.diff()).toEqual(changes);
  expect(await factsOf(clew)).toEqual(["Acme signed CT-1", "Acme signed CT-2"]);
  expect(await namesOf(clew, "Ticket")).toEqual(["T-9"]);
});

it("extends personal, whose claim types are off until they are asked for", async () => {
  const own = "name: mine\nextends: personal\nentities:\n  Technology: { known: [Zephyr] }\n";
  const clew = await storeWith(own, { "a.md": "- [ ] Put Zephyr in Docker" });
  expect(await namesOf(clew, "Technology")).toEqual(["Docker", "Zephyr"]);
  expect((await clew.ontology.show()).entities).not.toContain("Claim");
  expect((await clew.ontology.lock(fileOf(`${own}claims: true\n`))).entities).toContain("Claim");
});

it("learns phrases that the examples bear out, and no other", async () => {
  const clew = await storeWith(BASE, { "a.md": "Initech put its name to CT-9. Initech read CT-8." });
  const examples = [
    { text: "Acme put its name to CT-1 in May.", triples: [["Acme", "signed", "CT-1"]] },
    { text: "Globex put its name to CT-2.", triples: [["Globex", "signed", "CT-2"]] },
    { text: "Acme read CT-3, at last.", triples: [["Acme", "signed", "CT-3"]] },
    { text: "Globex read CT-4. Acme signed CT-4.", triples: [["Acme", "signed", "CT-4"]] },
  ];

  const { phrases, text } = await clew.ontology.learn(fileOf(jsonl(examples)));
  expect(phrases).toMatchObject([{ relation: "signed", support: 2, precision: 1 }]);
  await clew.ontology.lock(fileOf(text));
  expect(await factsOf(clew)).toEqual(["Initech signed CT-9"]);
});

it("drafts an ontology from questions, registers and front matter, by which they then load", async () => {
  const note = (name) => `---\ntype: recipe\n---\n${name} is good.`;
  const clew = await storeWith("personal", { "a.md": note("Soup"), "b.md": note("Stew"), "c.md": "Acme signed CT-7." });
  const registers = [
    fileOf("Order No,Total,Placed,Customer\nOR-1,5.50,2025-01-02,CU-1\nOR-2,7,2025-01-03,CU-1\n", "orders.csv"),
    fileOf("id,name\nCU-1,Acme\n", "customers.csv"),
  ];

  const { text } = await clew.ontology.suggest({ questions: ["Which suppliers signed contract CT-7?"], registers });
  await clew.ontology.lock(fileOf(text));
  expect(await factsOf(clew)).toEqual(["Acme signed CT-7"]);
  expect(await namesOf(clew, "Recipe")).toEqual(["a", "b"]);

  await clew.add(registers[0], { records: "Order" });
  await clew.add(registers[1], { records: "Customer" });
  expect(
    await clew.graph.select({ type: "Order", where: { customer: "Acme", placed: "2025" }, sum: "total" }),
  ).toMatchObject({ count: 2, sum: 12.5 });
});
