import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderOf, open } from "../support/fixtures.ts";
import { factsOf, namesOf, rowsOf, sentencesOf, storeWith } from "../support/graphs.ts";
import { writeFiles } from "../support/places.ts";

const itemsOf = (clew, only) => clew.review.list({ only });

/** Does all that must not lose a decision, and gives a store restored from a backup. */
async function shaken(clew) {
  renameSync(join(clew.folder, "a.md"), join(clew.folder, "moved.md"));
  await clew.rebuild();
  const [file, restored] = [join(folderOf(), "backup.gz"), await open({ embedder: false })];
  await clew.backup(file);
  await restored.restore(file);

  const near = async (each) => (await each.graph.query({ anchor_ids: ["CT-10"] })).candidates;
  expect(await near(restored)).toEqual(await near(clew));
  return restored;
}

it("makes a pending edge a fact only once it is accepted, and keeps and undoes that", async () => {
  const clew = await storeWith("business", { "a.md": "INV-1 came in. Dana Reed approved it. Acme signed CT-1." });
  expect(await factsOf(clew)).toEqual(["Acme signed CT-1"]);

  const [item] = await itemsOf(clew, "pending");
  expect(item).toMatchObject({
    summary: "Dana Reed approved INV-1",
    citations: [{ quote: "INV-1 came in. Dana Reed approved it." }],
  });
  await clew.review.accept(item.id.slice(0, 8));
  await clew.review.reject((await clew.graph.query({ anchor_ids: ["Acme"] })).edges[0].id);

  const restored = await shaken(clew);
  expect(await factsOf(restored)).toEqual(["Dana Reed approved INV-1"]);
  expect(await itemsOf(restored, "pending")).toEqual([]);

  await restored.review.undo([1, 2]);
  expect(await factsOf(restored)).toEqual(["Acme signed CT-1"]);
  expect(await restored.review.log()).toMatchObject([
    { kind: "accept", undoneAt: expect.any(String) },
    { kind: "reject" },
  ]);
});

it("hides a link from those who can no longer read of one of its ends", async () => {
  const clew = await storeWith("business", { "a.md": "Acme signed CT-1. CT-2 is new." });
  const vault = folderOf({ "b.md": "CT-8 and CT-9 are new." });
  await clew.add(vault);
  await clew.review.link("Acme", "signed", "CT-2");
  await clew.review.link("Acme", "signed", "CT-9");
  await clew.review.link("Acme", "signed", "CT-8", { readers: "carol" });
  const contractsOf = async (reader) => (await factsOf(reader)).map((fact) => fact.slice(-1)).join("");
  expect(await contractsOf(clew.as("bob"))).toBe("129");

  await clew.readers.set(vault, "alice");
  expect(await contractsOf(clew.as("bob"))).toBe("12");
  expect(JSON.stringify((await clew.as("bob").search("Acme signed")).results)).not.toContain("CT-9");
  expect(await contractsOf(clew.as("alice"))).toBe("129");
  expect(await contractsOf(clew.as("carol"))).toBe("128");
  expect(await contractsOf(clew)).toBe("1289");

  await clew.readers.set(vault, "alice,bob");
  expect(await contractsOf(clew.as("bob"))).toBe("129");
});

it("stores a link as its own evidence, for those who may read of both ends", async () => {
  const clew = await storeWith("business", {
    "a.md": "Acme signed CT-1. CT-2 is new.",
    "b.md": "---\nreaders: alice\n---\nCT-9 is secret.",
  });
  await clew.review.link("Acme", "signed", "CT-2", { note: "I saw it.", period: { from: "2020" } });
  await clew.review.link("Acme", "signed", "CT-9");
  await expect(clew.review.link("CT-1", "signed", "Acme")).rejects.toMatchObject({
    fix: "Check the order of its ends.",
  });

  const restored = await shaken(clew);
  expect(await factsOf(restored)).toEqual(["Acme signed CT-1", "Acme signed CT-2", "Acme signed CT-9"]);
  expect(await factsOf(restored.as("bob"))).toEqual(["Acme signed CT-1", "Acme signed CT-2"]);

  const [evidence] = (await restored.graph.path("Acme", "CT-2")).edges[0].evidence;
  expect(evidence).toMatchObject({
    extractor: "hand",
    quote: "Acme signed CT-2 from 2020. I saw it.",
    period: { from: "2020-01-01" },
  });
  expect((await restored.show(evidence.document.id)).text).toBe(evidence.quote);

  await restored.review.undo([1, 2]);
  expect(await factsOf(restored)).toEqual(["Acme signed CT-1"]);
  expect((await restored.status()).sources).toHaveLength(1);
});

it("proposes a merge, never makes one, and splits what was merged", async () => {
  const clew = await storeWith("business", {
    "a.md": "Alder Freight signed CT-1. Globex signed CT-3.",
    "b.md": "Alder Freight Lines signed CT-2.",
  });
  const [item, ...others] = await itemsOf(clew, "merge");
  expect([item.summary, others]).toEqual(["Alder Freight and Alder Freight Lines may be one Company", []]);
  expect(await namesOf(clew, "Company")).toHaveLength(3);

  await clew.review.accept(item.id);
  const restored = await shaken(clew);
  expect(await factsOf(restored)).toEqual([
    "Alder Freight Lines signed CT-1",
    "Alder Freight Lines signed CT-2",
    "Globex signed CT-3",
  ]);

  await restored.review.split("Alder Freight");
  await restored.review.reject(item.id);
  expect(await namesOf(restored, "Company")).toHaveLength(3);
  expect(await itemsOf(restored, "merge")).toEqual([]);
});

it("splits one name into two entities by document", async () => {
  const clew = await storeWith("business", { "a.md": "Mercury signed CT-1.", "b.md": "Mercury signed CT-2." });
  await clew.review.split("Mercury", ["a.md"]);

  const restored = await shaken(clew);
  expect(await namesOf(restored, "Company")).toEqual(["Mercury", "Mercury"]);
  expect((await restored.graph.path("CT-1", "CT-2")).paths).toEqual([]);
  await restored.review.undo();
  expect((await restored.graph.path("CT-1", "CT-2")).paths).toHaveLength(1);
});

it("asks which of two people a name means, and flags facts that exclude each other", async () => {
  const files = {
    "p.csv": "name,email,shoe\nSam Okoro,one@example.org,9\nSam Okoro,two@example.org,8\n",
    "a.md": "Sam Okoro works for Acme. Dana Reed approved INV-1. Dana Reed rejected INV-1.",
  };
  const clew = await storeWith("business", files, { "p.csv": "Person" });
  const items = await clew.review.list();
  expect(items.map(({ kind, count }) => [kind, count])).toEqual([
    ["conflict", 1],
    ["conflict", 1],
    ["unclear", 1],
    ["unmapped", 2],
  ]);

  await expect(clew.review.accept(items[2].id)).rejects.toMatchObject({ code: "bad-usage" });
  await expect(clew.review.merge("one@example.org", "two@example.org")).rejects.toMatchObject({
    fix: expect.stringContaining("--force"),
  });
  await clew.review.accept(items[2].id, { entity: "two@example.org" });
  await clew.review.reject([items[0].id, items[3].id]);

  expect(await clew.review.list()).toEqual([]);
  expect((await clew.graph.query({ anchor_ids: ["two@example.org"] })).nodes.map((node) => node.name)).toEqual([
    "Sam Okoro",
    "Acme",
  ]);
  await expect(clew.as("bob").review.list()).rejects.toMatchObject({ code: "owner-only" });
});

it("keeps each decision on what it was made of, through edits", async () => {
  const files = {
    "c.csv": "name,taxId\nAcme,11-1111111\nAcme,22-2222222\nInitech,33-3333333\n",
    "p.csv": "name,position\nDana Reed,buyer\nDana Reed,driver\n",
    "i.csv": "number,state,contract\nINV-1,open,CT-1\n",
    "a.md": "Acme signed CT-1. Initech signed CT-2. Mercury signed CT-3.",
    "b.md": "Mercury signed CT-3.",
  };
  const clew = await storeWith("business", files, { "c.csv": "Company", "p.csv": "Person", "i.csv": "Invoice" });
  const [buyer] = await rowsOf(clew, "Person", { position: "buyer" });

  await clew.review.accept((await itemsOf(clew, "unclear"))[0].id, { entity: "11-1111111" });
  await clew.review.link(buyer.id, "manages", "CT-1");
  await clew.review.link("Initech", "signed", "CT-3");
  await clew.review.reject((await clew.graph.query({ anchor_ids: ["INV-1"], max_depth: 1 })).edges[0].id);
  await clew.review.split("Mercury", ["b.md"]);

  writeFiles(clew.folder, {
    "c.csv": "name,taxId\nAcme Holdings,11-1111111\nAcme,22-2222222\nInitech,33-3333334\n",
    "p.csv": "name,position\nDana Reed,driver\nDana Reed,buyer\n",
    "i.csv": "number,state,contract\nINV-1,paid,CT-1\n",
    "b.md": "Mercury signed CT-4. Mercury signed CT-3.",
  });
  await clew.sync();

  expect(await namesOf(clew, "Company")).toEqual(["Acme", "Acme Holdings", "Initech", "Mercury", "Mercury"]);
  expect(await namesOf(clew, "Contract", { signed: "Initech" })).toEqual(["CT-2", "CT-3"]);
  expect(await rowsOf(clew, "Person", { manages: "CT-1" })).toMatchObject([{ attributes: { position: "buyer" } }]);
  expect(await namesOf(clew, "Invoice", { billedBy: "CT-1" })).toEqual([]);
});

it("holds a merge for a caller who cannot read a side's strongest key", async () => {
  const files = {
    "c.csv": "name,taxId,readers\nAcme Ltd,11-1111111,alice\n",
    "a.md": "Acme Ltd signed CT-1. Akme Inc signed CT-2.",
  };
  const clew = await storeWith("business", files, { "c.csv": "Company" });
  await clew.review.merge("Acme Ltd", "Akme Inc");
  expect(await rowsOf(clew.as("bob"), "Company")).toMatchObject([{ identifiers: {} }]);
});

it("rejects one link of a line, and walks past links that lead nowhere", async () => {
  const dangling = Array.from({ length: 600 }, (_, index) => `[[gone ${index}]]`).join("\n");
  const clew = await storeWith("personal", {
    "a.md": `See [[b]], [[c]] and [[d]].\n\n${dangling}`,
    "b.md": "B.",
    "c.md": "C.",
    "d.md": "D.",
  });
  await clew.review.reject((await clew.graph.path("a", "b")).edges[0].id);
  expect(sentencesOf(await clew.graph.query({ anchor_ids: ["a"], edge_types: ["linksTo"] }))).toEqual([
    "a linksTo c",
    "a linksTo d",
  ]);
});
