// @module-tag slow
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cli, DEMO, folderOf, NO_MODELS } from "../support/fixtures.ts";
import { jsonl, writeFiles } from "../support/places.ts";

const json = async (args, options) => JSON.parse((await cli([...args, "--json"], options)).stdout);

it("keeps a store in the nearest .clew, with paths that mean what was typed", async () => {
  const cwd = folderOf({ "notes/deep/boat.md": "The boat is blue.", "notes/crew.xls": "name\nAnn" });
  await cli(["init"], { cwd });
  expect(readFileSync(join(cwd, "clew.yaml"), "utf8")).toContain("# language: english");

  const below = { cwd: join(cwd, "notes", "deep") };
  expect((await cli(["add", ".."], below)).stdout).toMatch(/1 document \(1 added\).*\(\.xls\).*export it as \.xlsx/s);
  expect(await json(["status"], { cwd })).toMatchObject({
    documents: 1,
    units: 1,
    entities: 1,
    edges: 0,
    failures: [],
  });
  expect(await json(["show", "boat.md"], below)).toMatchObject({
    document: { key: "deep/boat.md" },
    text: "The boat is blue.",
  });
  expect((await cli(["search", "blue", "boat"], { cwd })).stdout).toContain("notes/deep/boat.md:1");

  await cli(["remove", "notes"], { cwd });
  expect((await json(["status"], { cwd })).documents).toBe(0);
});

it("lets a flag override the environment, and that the file", async () => {
  const cwd = folderOf({ "clew.yaml": "\ufeffstore: in-file\r\n", "below/a.md": "" });
  const options = { cwd: join(cwd, "below"), env: { ...NO_MODELS, CLEW_STORE: "in-environment" } };
  const made = () => ["in-file", "below/in-environment", "below/in-flag"].map((name) => existsSync(join(cwd, name)));

  await cli(["--store", "in-flag", "status"], options);
  expect(made()).toEqual([false, false, true]);
  await cli(["status"], options);
  expect(made()).toEqual([false, true, true]);
  await cli(["status"], { cwd: options.cwd });
  expect(made()).toEqual([true, true, true]);
});

describe("exits", () => {
  it.each([
    [2, ["search"], /query is missing/],
    [2, ["search", "boat", "--mode", "magic"], /Choose from: chain, hybrid/],
    [2, ["search", "boat", "-k", "0"], /whole number/],
    [2, ["search", "boat", "-k", "many"], /whole number/],
    [2, ["ask", "boat", "--frmo", "notes"], /no option --frmo/],
    [2, ["status", "--since", "spring"], /not a date/],
    [2, ["status", "--as", ""], /not the name of a person/],
    [2, ["serch"], /Did you mean search/],
    [2, ["status", "--store", "mysql://me:s3cret@host/db"], /starts "mysql:"/],
    [2, ["status", "--store", "jdbc:postgres://me:s3cret@host/db"], /neither a folder nor/],
    [2, ["backup", "postgres://me:s3cret@host/db"], /a file is needed/],
    [1, ["backup", "clew/clew.sqlite", "--overwrite"], /store's own file/],
    [1, ["add", "nowhere"], /nowhere is not there/],
    [1, ["show", "nothing"], /no document nothing/],
    [1, ["search", "--batch", "nothing.jsonl"], /is not there/],
    [1, ["status", "--as", "alice"], /no person called alice/],
    [1, ["lint", "--project", "apolo"], /no project "apolo"/],
  ])("with %i on %j, and says why with no stack", async (expected, args, message) => {
    const { code, stdout, stderr } = await cli([...args, "--json"]);
    expect({ code, stdout }).toEqual({ code: expected, stdout: "" });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at |s3cret/m);
  });

  it("with 1 when one file of several is bad, and 0 on a refusal", async () => {
    const cwd = folderOf({ "notes/a.md": "A boat.", "notes/b.md": "" });
    expect(await cli(["add", "notes"], { cwd })).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/notes\/b\.md\n {2}It is empty/),
    });
    expect(await cli(["ask", "Who won the cup?"], { cwd })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("No answer found"),
    });
  });

  it("with 2 on a bad setting, naming the file and the key", async () => {
    const { code, stderr } = await cli(["status"], { cwd: folderOf({ "clew.yaml": "models:\n  embeder: x" }) });
    expect(code).toBe(2);
    expect(stderr).toMatch(/clew\.yaml: models: .*embeder/);
  });

  it("with 1 on a store that is not one", async () => {
    const { code, stderr } = await cli(["doctor", "--store", folderOf({ "clew.sqlite": "Dear diary, ".repeat(100) })]);
    expect(code).toBe(1);
    expect(stderr).toContain("is damaged");
  });
});

it("answers a batch a line at a time, past a bad line", async () => {
  const rows = jsonl(["red", "blue"].map((id) => ({ id, text: `The boat is ${id}.`, collection: id })));
  const cwd = folderOf({
    "rows.jsonl": rows,
    "batch.jsonl": `${jsonl([{ id: 1, question: "boat", collection: "red", extra: 1 }])}oops\n${jsonl([{ id: "b", question: "blue" }])}`,
  });
  await cli(["add", "rows.jsonl"], { cwd });

  const { code, stdout } = await cli(["search", "--batch", "batch.jsonl", "--json"], { cwd });
  expect(code).toBe(1);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { id: 1, results: [{ document: { key: "red" } }] },
    { id: null, error: { message: expect.stringContaining("line 2") } },
    { id: "b", results: [{ document: { key: "blue" } }] },
  ]);
});

it("takes a query that starts with a dash", async () => {
  const cwd = folderOf({ "a.md": "Use --force with care." });
  await cli(["add", "a.md"], { cwd });

  for (const args of [["--", "--force"], ["- force with care"]])
    expect((await cli(["search", ...args], { cwd })).stdout).toContain("a.md:1");
});

it("lets no control character of a document reach the terminal, and loses none in JSON", async () => {
  const evil = "\x1b[2J\x1b]0;owned\x07\x9b31m\u202e";
  const text = `# Boat ${evil}\n\nThe boat ${evil} is kept at [[Quay ${evil}]]. ${"It is a fine and seaworthy thing. ".repeat(12)}`;
  const cwd = writeFiles(folderOf(), { "notes/boat\x1b[1m.md": text, "notes/empty\x1b[1m.md": "" });

  for (const args of [
    ["add", "notes"],
    ["status"],
    ["search", "boat", "--explain"],
    ["ask", `Where is the boat kept? ${evil}`],
    ["show", "boat\x1b[1m.md"],
    ["show", evil],
    ["audit"],
  ]) {
    for (const format of [[], ["--json"]]) {
      const { stdout, stderr } = await cli([...args, ...format], { cwd });
      expect(stdout + stderr).toMatch(/\w/);
      expect(stdout + stderr).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
    }
  }
  expect((await json(["show", "boat\x1b[1m.md"], { cwd })).text).toBe(text);
});

it("explains a search: each chain, its linking name and its features", async () => {
  const cwd = folderOf();
  await cli(["add", DEMO], { cwd });
  const { stdout } = await cli(["search", "workshop of the person repairing the mainsail", "--explain"], { cwd });
  expect(stdout).toMatch(/Chain 1 {2}score[\s\S]*by way of Ingrid Solberg[\s\S]*\+\d\.\d\d {2}coverage/);
});
