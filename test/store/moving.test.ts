// @module-tag slow
import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { renderSync } from "../../src/core/terminal/sources/sync.ts";
import { folderOf, keysIn, newStore, open, withSql } from "../support/fixtures.ts";
import { jsonl, writeFiles } from "../support/places.ts";

const printed = (report) => renderSync(report, { green: String, red: String, yellow: String, dim: String }).join("\n");

const NOTES = {
  "home/old/Boat.md": "The boat is blue. See [[Ship]].",
  "home/old/Ship.md": "The ship has a torn mainsail.",
  "home/old/Diary.md": "Nobody may read this.",
  "home/old/pay/Dana.md": "Dana earns 9000.",
};

async function restricted() {
  const store = newStore();
  const [clew, root] = [Object.assign(await open({ store }), { store }), folderOf(NOTES)];
  const at = (path: string) => join(root, path);
  await clew.add(at("home/old"), { readers: "alice,carol", collection: "boats", project: "sea" });
  await clew.add(at("home/old/pay"), { readers: "carol" });
  await clew.remove(at("home/old/Diary.md"));
  await clew.review.merge("Boat", "Ship", { force: true });
  return { clew, root, at };
}

async function stateOf(clew) {
  const { documents, units, embedded } = await clew.status();
  const [boat, ship] = [await clew.graph.entity("Boat"), await clew.graph.entity("Ship")];
  return {
    counts: [documents, units, embedded],
    ids: (await clew.list("", { collection: "boats", project: "sea" })).documents.map(({ id }) => id).sort(),
    entities: [boat, ship].map((each) => JSON.stringify(each).match(/"id":"(\w+)"/)![1]),
    readable: await Promise.all(["alice", "bob", "carol"].map((name) => keysIn(clew.as(name)))),
    firstSeen: await withSql(clew.store, (sql) => sql.all("select * from first_seen order by document_id")),
  };
}

const copyAndDelete = (from: string, to: string) => {
  cpSync(from, to, { recursive: true });
  rmSync(from, { recursive: true });
};

describe.each([
  ["renamed", renameSync],
  ["copied and deleted", copyAndDelete],
])("a folder that is %s", (_, move) => {
  test.each([
    ["move", "home/old", "new", (clew, at) => clew.move(at("home/old"), at("new"))],
    ["add", "home/old", "new", (clew, at) => clew.add(at("new"))],
    ["move of its parent", "home", "away", (clew, at) => clew.move(at("home"), at("away"))],
    ["add, after its parent moved", "home", "away", (clew, at) => clew.add(at("away/old"))],
  ])("keeps everything through %s", async (_, from, to, follow) => {
    const { clew, at } = await restricted();
    const before = await stateOf(clew);
    expect(before.entities[0]).toBe(before.entities[1]);
    move(at(from), at(to));
    expect((await clew.sync()).failures[0].message).toContain(`clew move ${at("home/old")} NEW-PATH`);

    expect(await follow(clew, at)).toMatchObject({ embedded: 0, added: 0, removed: 0, failures: [] });
    expect(await stateOf(clew)).toEqual(before);
    expect((await clew.list("Ship")).documents[0].uri).toContain(pathToFileURL(at(to)).href);
    await clew.rebuild();
    expect(await stateOf(clew)).toEqual(before);
  });

  test.each(["away", "away/old/pay"])("is not opened by adding %s", async (path) => {
    const { clew, at } = await restricted();
    move(at("home"), at("away"));
    await clew.add(at(path));
    expect(await keysIn(clew.as("bob"))).toEqual([]);
    expect(await keysIn(clew)).not.toContainEqual(expect.stringContaining("Diary"));
  });
});

test("a new folder at the old path is a source of its own", async () => {
  const { clew, root, at } = await restricted();
  renameSync(at("home/old"), at("new"));
  await clew.move(at("home/old"), at("new"));
  writeFiles(root, { "home/old/Boat.md": "A red boat.", "home/old/Diary.md": "A public diary." });
  await clew.add(at("home/old"));

  expect(await keysIn(clew.as("bob"))).toEqual(["Boat.md", "Diary.md"]);
  expect(await keysIn(clew.as("alice"), { source: at("new") })).toEqual(["Boat.md", "Ship.md"]);
});

test("a source that leaves a restricted one keeps that restriction", async () => {
  const { clew, at } = await restricted();
  await clew.readers.set(at("home/old/pay"), null);
  renameSync(at("home/old/pay"), at("pay"));
  await clew.move(at("home/old/pay"), at("pay"));
  expect(await keysIn(clew.as("bob"))).toEqual([]);
  expect(await keysIn(clew.as("alice"))).toEqual(["Boat.md", "Dana.md", "Ship.md"]);
});

test("a renamed file of rows keeps its ids and its removed rows", async () => {
  const [clew, root] = [await open(), folderOf({ "a.jsonl": jsonl([1, 2].map((id) => ({ id, text: `Row ${id}.` }))) })];
  await clew.add(join(root, "a.jsonl"));
  await clew.remove(join(root, "a.jsonl#1"));
  const ids = async () => (await clew.list("")).documents.map(({ id }) => id);
  const before = await ids();

  renameSync(join(root, "a.jsonl"), join(root, "b.jsonl"));
  await clew.move(join(root, "a.jsonl"), join(root, "b.jsonl"));
  expect(await ids()).toEqual(before);
});

test("add refuses a folder that has only some of a missing source's files", async () => {
  const [clew, root] = [await open(), folderOf({ "old/a.md": "One.", "old/b.md": "Two.", "old/c.md": "Three." })];
  await clew.add(join(root, "old"), { readers: "alice" });
  writeFiles(root, { "new/a.md": "One." });
  rmSync(join(root, "old"), { recursive: true });

  await expect(clew.add(join(root, "new"))).rejects.toMatchObject({ fix: expect.stringContaining("clew move") });
  expect(await clew.add(join(root, "new"), { readers: "bob" })).toMatchObject({ documents: 1, failures: [] });
});

describe("a folder that shares files with an unplugged source is a source of its own", () => {
  const shared = { "LICENSE.md": "Free to use.", "CONDUCT.md": "Be kind." };
  const under = (folder: string, files: object) =>
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

  test.each([
    ["some, with other readers", { ...shared, "pay.md": "Carol earns 90000." }, { ...shared, "b.md": "Tides." }, "bob"],
    ["all, with other readers", shared, shared, "bob"],
    ["most", { ...shared, "thesis.md": "On tides." }, { ...shared, "b.md": "Soup." }, undefined],
    ["all, and more", shared, { ...shared, "b.md": "Soup." }, undefined],
  ])("%s", async (_, first, second, readers) => {
    const [clew, root] = [await open(), folderOf({ ...under("usb/p1", first), ...under("p2", second) })];
    await clew.add(join(root, "usb/p1"), { readers: readers && "alice" });
    renameSync(join(root, "usb"), join(root, "off"));

    expect(await clew.add(join(root, "p2"), { readers })).toMatchObject({ removed: 0, failures: [] });
    if (readers) expect(await keysIn(clew.as("bob"))).toEqual(Object.keys(second).sort());
    renameSync(join(root, "off"), join(root, "usb"));
    await clew.sync();
    expect(await keysIn(clew, { source: join(root, "usb/p1") })).toEqual(Object.keys(first).sort());
  });
});

test("add says how to take a folder that was made anew", async () => {
  const [clew, root] = [await open(), folderOf({ "n/a.md": "One." })];
  await clew.add(join(root, "n"));
  renameSync(join(root, "n"), join(root, "old"));
  writeFiles(root, { "n/b.md": "Two." });
  expect((await clew.add(join(root, "n"))).failures[0].message).toMatch(/If you replaced the folder, .*--prune/);
});

test("add points to --records for a folder that has only a large table", async () => {
  const report = await (await open()).add(folderOf({ "a.csv": `name,sum\n${"Dana,1\n".repeat(150_000)}` }));
  expect(printed(report)).toContain("--records");
});

test("a move that makes no sense changes nothing", async () => {
  const { clew, at } = await restricted();
  const before = await clew.readers.list();
  mkdirSync(at("empty"));
  cpSync(at("home/old/pay"), at("copy"), { recursive: true });

  await expect(clew.move(at("home/old"), at("new"))).rejects.toThrow("is not there");
  await expect(clew.move(at("home/old"), at("empty"))).rejects.toThrow("has none of the files");
  await expect(clew.move(at("other"), at("empty"))).rejects.toThrow("is not a source");
  await expect(clew.move(at("home/old/pay"), at("copy"))).rejects.toThrow("still has restricted files");
  await expect(clew.move(at("home/old"), "https://example.org/")).rejects.toThrow("Only files and folders");
  await expect(clew.as("alice").move(at("home/old"), at("copy"))).rejects.toMatchObject({ code: "owner-only" });
  expect(await clew.readers.list()).toEqual(before);
});

describe("a removed file", () => {
  async function withRemoved(more = {}) {
    const [clew, folder] = [await open(), folderOf({ "Menu.md": "Soup.", "Diary.md": "Private words.", ...more })];
    await clew.add(folder);
    await clew.remove(join(folder, "Diary.md"));
    return { clew, folder, at: (path: string) => join(folder, path) };
  }

  test("stays out when it is renamed and edited, copied elsewhere and deleted, or its source is added again", async () => {
    const { clew, folder, at } = await withRemoved();
    renameSync(at("Diary.md"), at("Log.md"));
    writeFiles(folder, { "Log.md": "More private words." });
    await clew.add(folder, { collection: "notes" });
    expect(await keysIn(clew)).toEqual(["Menu.md"]);

    copyAndDelete(at("Log.md"), at("Old.md"));
    await clew.add(folder);
    await clew.rebuild();
    expect(await keysIn(clew)).toEqual(["Menu.md"]);

    await clew.add(at("Old.md"));
    await clew.rebuild();
    expect(await keysIn(clew)).toEqual(["Menu.md", "Old.md"]);
    expect(await clew.readers.list()).toHaveLength(1);
  });

  test("stays out of another source that it is moved to", async () => {
    const [{ clew, at }, other] = [await withRemoved(), folderOf({ "Tide.md": "High." })];
    await clew.add(other);
    renameSync(at("Diary.md"), join(other, "Diary.md"));
    await clew.sync();
    expect(await keysIn(clew)).toEqual(["Menu.md", "Tide.md"]);
  });

  test("stays out, and is reported, when an editor has replaced it and it is renamed", async () => {
    const { clew, folder, at } = await withRemoved({ "Diary.md": "My secret plan is to sail north in May." });
    rmSync(at("Diary.md"));
    writeFiles(folder, { "Log.md": "My hidden plan is to sail north in May.", "Tide.md": "High at noon." });
    expect(printed(await clew.sync())).toMatch(/Left out: 1 .*Log\.md/);
    expect(await keysIn(clew)).toEqual(["Menu.md", "Tide.md"]);
  });

  test("that was deleted keeps a note from the same template out only until that is edited", async () => {
    const { clew, folder, at } = await withRemoved();
    rmSync(at("Diary.md"));
    await clew.sync();
    writeFiles(folder, { "Tuesday.md": "Private words." });
    expect(printed(await clew.sync())).toMatch(/Left out: 1 .*Tuesday\.md/);

    writeFiles(folder, { "Tuesday.md": "Private words. Met Dana." });
    expect(await clew.sync()).toMatchObject({ added: 1, skipped: [] });
  });

  test("is reported when a new file takes its path", async () => {
    const { clew, folder, at } = await withRemoved();
    rmSync(at("Diary.md"));
    await clew.sync();
    writeFiles(folder, { "Diary.md": "Something else." });
    expect(printed(await clew.sync())).toMatch(/Left out: 1 .*Diary\.md/);
  });

  test("comes back with restoreRemoved", async () => {
    const { clew, folder } = await withRemoved();
    await clew.add(folder, { restoreRemoved: true });
    expect(await keysIn(clew)).toEqual(["Diary.md", "Menu.md"]);
  });

  test("does not take the file that it was a copy of with it", async () => {
    const { clew, at } = await withRemoved({ "Original.md": "Private words." });
    rmSync(at("Diary.md"));
    renameSync(at("Original.md"), at("Kept.md"));
    await clew.sync();
    expect(await keysIn(clew)).toEqual(["Kept.md", "Menu.md"]);
  });
});

test("an insight is kept, and cites the new paths", async () => {
  const files = { "old/a.md": "Ingrid Solberg repairs the mainsail.", "old/b.md": "Ingrid Solberg lives in Porthwen." };
  const [clew, root] = [await open(), folderOf(files)];
  await clew.add(join(root, "old"));
  await clew.ask("Summarise Ingrid Solberg");
  await clew.feedback("good");

  renameSync(join(root, "old"), join(root, "new"));
  await clew.move(join(root, "old"), join(root, "new"));
  const [{ citations }] = await clew.insights();
  expect(citations.map(({ document }) => document.uri).sort()).toEqual(
    ["a.md", "b.md"].map((name) => pathToFileURL(join(root, "new", name)).href),
  );
});
