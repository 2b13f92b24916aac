// @module-tag slow
import { readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { folderOf, keysIn, open, problemsOf, reasonsOf, run } from "../support/fixtures.ts";
import { HARBOUR_PNG, pdfOf } from "../support/made-files.ts";
import { writeFiles } from "../support/places.ts";
import { served } from "../support/serving.ts";

const NOTE = "The hull is larch.";
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A file of some size, which takes no room past its start. */
function fileOf(name, size, start = NOTE) {
  const path = join(folderOf({ [name]: start }), name);
  truncateSync(path, size);
  return path;
}

const written = (name, text) => join(folderOf({ [name]: text }), name);

let clew;
beforeAll(async () => {
  clew = await open({ embedder: false, ocr: false });
  await clew.add(written("boat.md", NOTE));
});

describe("a file that is one byte over its limit", () => {
  it.each([
    ["a.txt", 10],
    ["a.org", 10],
    ["a.html", 10],
    ["a.py", 1],
    ["a.ttl", 50],
    ["a.bib", 100],
    ["a.pdf", 100],
    ["a.docx", 100],
    ["a.xlsx", 100],
    ["a.tsv", 10],
    ["a.pptx", 100],
    ["a.odt", 100],
    ["a.epub", 100],
    ["a.ipynb", 100],
    ["a.eml", 100],
    ["a.png", 100],
    ["a.csv", 100, { records: "Person" }],
  ])("is named, with its size and what to do: %s", async (name, megabytes, options) => {
    const { failures } = await clew.add(fileOf(name, megabytes * 1e6 + 1), options);
    expect(failures).toMatchObject([
      {
        uri: expect.stringContaining(name),
        message: `It is ${megabytes}.1 MB, over the limit of ${megabytes} MB. Split it into smaller files.`,
      },
    ]);
  });

  it.each([
    ["a.yaml", 1e6, "1 MB", (path) => clew.ontology.lock(path)],
    ["a.owl", 50e6, "50 MB", (path) => clew.ontology.import(path)],
    ["examples.jsonl", 5e6, "5 MB", (path) => clew.ontology.learn(path)],
    ["chat.jsonl", 250e6, "250 MB", (path) => clew.conversations.import(path)],
    ["a.txt", 300e3, "300 kB", (path) => clew.correlate(path)],
  ])("is refused by the command that it was given to: %s", async (name, bytes, limit, use) => {
    await expect(use(fileOf(name, bytes + 1))).rejects.toMatchObject({
      message: expect.stringContaining(`${name} is over the limit of ${limit}`),
      fix: expect.stringMatching(/smaller|Split|part/),
    });
  });

  it("is only counted if it is code in a folder, which a program will have written", async () => {
    const folder = folderOf({ "made.py": "a = 1\n".padEnd(1e6 + 1) });
    const report = await clew.add(folder);
    const { sources } = await clew.status({ source: folder });
    expect([report.failures, reasonsOf(sources[0])]).toEqual([[], { "code over 1 MB": 1 }]);
  });
});

describe("a file that is at its limit is read", () => {
  it.each([
    ["a.c", () => written("a.c", "int a;\n".padEnd(1e6, `// ${NOTE.padEnd(200)}\n`))],
    ["a.html", () => written("a.html", `<p>${NOTE}</p><!--`.padEnd(10e6 - 3).concat("-->"))],
    ["a.png", () => fileOf("a.png", 100e6, HARBOUR_PNG)],
  ])("%s", async (_, make) => {
    expect(await clew.add(make())).toMatchObject({ added: 1, failures: [] });
  });

  it("and of JSONL, only the line that is over it is lost", async () => {
    const line = (id, bytes) => JSON.stringify({ id, text: NOTE }).padEnd(bytes);
    const path = written("rows.jsonl", [line("at", 10e6), line("over", 10e6 + 1), line("after", 0)].join("\r\n"));

    expect((await clew.add(path)).failures).toMatchObject([{ message: expect.stringMatching(/^Line 2 is over/) }]);
    expect(await keysIn(clew, { source: path })).toEqual(["after", "at"]);
  });
});

describe("a count", () => {
  it("of a PDF's pages", async () => {
    const { failures } = await clew.add(written("long.pdf", pdfOf(many(5001, () => []))));
    expect(failures).toMatchObject([{ message: expect.stringContaining("5001 pages, over the limit of 5000") }]);
  });

  it.each([
    [100, []],
    [101, ["a.eml too-large"]],
  ])("of %i attachments", async (count, problems) => {
    const part = (index) => `--b\nContent-Disposition: attachment; filename=${index}.txt\n\n${NOTE}\n`;
    const head = "From: ann@example.org\nSubject: Boats\nContent-Type: multipart/mixed; boundary=b\n\n";
    const report = await clew.add(written("a.eml", `${head}${many(count, part).join("")}--b--\n`));
    expect([report.added, problemsOf(report)]).toEqual([101, problems]);
  });

  it.each([
    [
      "a question's characters",
      10_000,
      (count) =>
        clew.ask(
          "hull "
            .repeat(2001)
            .slice(0, count - 1)
            .concat("?"),
        ),
    ],
    ["results", 1000, (k) => clew.search("hull", { k })],
    ["anchors", 100, (count) => clew.graph.query({ anchor_ids: many(count, (index) => `Boat ${index}`) })],
    ["hops", 5, (depth) => clew.graph.query({ anchor_ids: ["boat"], max_depth: depth })],
  ])("of %s may be %i and no more", async (_, most, use) => {
    await use(most);
    await expect(use(most + 1)).rejects.toSatisfy(({ message, fix }) =>
      `${message} ${fix}`.replaceAll(",", "").includes(String(most)),
    );
  });
});

it("a conversion that takes too long is a failure, and not the end of the program", async () => {
  const isolate = new URL("../../src/formats/isolation/isolate.ts", import.meta.url);
  const program = `const { convertInProcess } = await import("${isolate}");
    await convertInProcess("word", new Uint8Array(), { seconds: 0 }).catch(({ message }) => console.log(message));`;

  const { stdout } = await run(process.execPath, [
    "--import",
    import.meta.resolve("tsx"),
    written("late.mjs", program),
  ]);
  expect(stdout).toContain("It takes over the limit of 0 s");
});

describe("a server", () => {
  let server;
  beforeAll(async () => {
    server = await served(clew);
  });

  it.each([
    ["a body", 2e6, 413, (bytes) => server.owner.post("list", {}, { body: "{}".padEnd(bytes) })],
    ["a text", 100_000, 400, (length) => server.owner.post("remember", { text: NOTE.padEnd(length) })],
    ["a list", 500, 400, (count) => server.owner.post("list", { kind: many(count, () => "markdown") })],
  ])("takes %s of %i and no more", async (_, most, refusal, send) => {
    const [at, over] = [await send(most), await send(most + 1)];
    expect([at, over]).toMatchObject([{ status: 200 }, { status: refusal }]);
  });

  it("says that a person has too many files, where they are all small", async () => {
    const store = folderOf();
    const alice = await (await served(await open({ store, embedder: false }))).as("alice");
    await alice.upload("first.md", NOTE);
    const uploads = join(store, ".uploads");
    writeFiles(join(uploads, readdirSync(uploads)[0]), Object.fromEntries(many(4999, (index) => [`${index}.bin`, ""])));

    expect((await alice.upload("first.md", "The hull is oak.", "?replace=true")).status).toBe(200);
    expect(await alice.upload("last.md", NOTE)).toMatchObject({
      status: 413,
      body: { error: { message: "last.md would take your uploads over 5,000 files." } },
    });
  });
});
