// @module-tag slow
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderOf, keysIn, open, problemsOf, reasonsOf } from "../support/fixtures.ts";
import { epubOf, flatOdfOf, notebookOf, pptxOf, zipOf } from "../support/made-documents.ts";
import { sampleOf } from "../support/read-file.ts";
import { uploadsBy } from "../support/uploads.ts";

const FILES = {
  ...Object.fromEntries(
    ["regatta.pptx", "regatta.odp", "lease.odt", "coast.epub"].map((name) => [name, sampleOf(name)]),
  ),
  "rain.ipynb": notebookOf("# Rainfall", ['password = "hunter2hunter2"'], "## Result\nThe wettest month was November."),
};
const openPlain = () => open({ embedder: false, ocr: false });

it("reads each format in a folder, with its kind, its place in a citation and its links", async () => {
  const clew = await openPlain();
  const folder = folderOf({
    ...FILES,
    "~$regatta.pptx": "Ann",
    ".ipynb_checkpoints/rain-checkpoint.ipynb": FILES["rain.ipynb"],
    "index.md":
      "[[regatta.pptx#Fees]] [[regatta.odp]] [[lease.odt]] [the guide](coast.epub) [[rain.ipynb]] [[lost.odt]]",
  });
  expect(problemsOf(await clew.add(folder))).toEqual([]);
  expect(reasonsOf((await clew.status()).sources[0])).toEqual({ "an office program's lock file": 1, hidden: 1 });

  const placeOf = async (words, kind) => (await clew.search(words, { kind, mode: "keyword" })).results[0];
  expect(await placeOf("Cruiser", "slides")).toMatchObject({ page: 4, document: { dividedInto: "slide" } });
  expect(await placeOf("Long Sand", "epub")).toMatchObject({ page: 2, document: { dividedInto: "chapter" } });
  expect(await placeOf("wettest", "notebook")).toMatchObject({ page: 3, document: { dividedInto: "cell" } });
  expect(await keysIn(clew, { kind: "odt" })).toEqual(["lease.odt"]);

  expect((await clew.show("rain.ipynb")).text).toMatch(/password = "•+"/);
  expect(JSON.stringify(await clew.links())).toMatch(/lost\.odt/);
  expect(JSON.stringify(await clew.links())).not.toMatch(/regatta|lease|coast|rain\./);
});

it("knows each format by its first bytes, if it is added by a name with no extension", async () => {
  const clew = await openPlain();
  for (const bytes of Object.values(FILES)) await clew.add(join(folderOf({ download: bytes }), "download"));
  const { documents } = await clew.list();
  expect(documents.map(({ kind }) => kind).sort()).toEqual(["epub", "notebook", "odt", "slides", "slides"]);
});

it("reads each format as an attachment", async () => {
  const parts = Object.entries(FILES).map(
    ([name, bytes]) =>
      `--b\nContent-Disposition: attachment; filename="${name}"\nContent-Type: application/octet-stream\nContent-Transfer-Encoding: base64\n\n${Buffer.from(bytes).toString("base64")}\n`,
  );
  const message = `From: a@example.org\nSubject: Papers\nContent-Type: multipart/mixed; boundary="b"\n\n${parts.join("")}--b--\n`;
  const clew = await openPlain();
  await clew.add(folderOf({ "a.eml": message }));
  expect(await keysIn(clew)).toEqual(["a.eml", ...Object.keys(FILES).map((name) => `a.eml/${name}`)].sort());
});

it("takes each format as an upload", async () => {
  const clew = await openPlain();
  for (const [name, bytes] of Object.entries(FILES)) {
    const index = await uploadsBy(clew).save(name, [Buffer.from(bytes)]);
    await index({});
  }
  expect(await keysIn(clew)).toEqual(Object.keys(FILES).sort());
});

it("loses only the file that is damaged, empty, locked or too large", async () => {
  const filler = new Uint8Array(101e6);
  const bad = {
    "cut.pptx damaged": FILES["regatta.pptx"].subarray(0, 5000),
    "cut.odt damaged": FILES["lease.odt"].subarray(0, 5000),
    "cut.epub damaged": FILES["coast.epub"].subarray(0, 500),
    "cut.ipynb damaged": FILES["rain.ipynb"].slice(0, 50),
    "other.pptx damaged": FILES["lease.odt"],
    "other.odt damaged": FILES["regatta.odp"],
    "other.ipynb damaged": '{"a": 1}',
    "none.odp empty": "",
    "blank.pptx empty": pptxOf([""]),
    "blank.fodt empty": flatOdfOf("text", "<text:p/>"),
    "locked.pptx encrypted": Buffer.from("d0cf11e0a1b11ae1", "hex"),
    "locked.odt encrypted": zipOf({
      "content.xml": Uint8Array.of(9, 0, 200),
      "META-INF/manifest.xml": "<m:manifest><m:file-entry><m:encryption-data/></m:file-entry></m:manifest>",
    }),
    "bomb.epub too-large": epubOf({}, [], { "b/a.html": filler }),
  };
  const files = Object.fromEntries(Object.entries(bad).map(([label, bytes]) => [label.split(" ")[0], bytes]));
  const clew = await openPlain();
  expect(problemsOf(await clew.add(folderOf({ ...files, ...FILES }))).sort()).toEqual(Object.keys(bad).sort());
  expect(await keysIn(clew)).toEqual(Object.keys(FILES).sort());
});
