// @module-tag slow
import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { STORE_RUNS, STORE_TIMEOUT_MS, seeded } from "../support/arbitraries.ts";
import { everythingRead } from "../support/everything.ts";
import { folderOf, open } from "../support/fixtures.ts";
import { epubOf, flatOdfOf, lineOf, notebookOf, pptxOf, shapeOf } from "../support/made-documents.ts";
import { HARBOUR_PNG, pageOf, pdfOf } from "../support/made-files.ts";
import { writeFiles } from "../support/places.ts";
import { sampleOf } from "../support/read-file.ts";
import { wordSample } from "../support/word-files.ts";
import { savedWorkbook } from "../support/workbooks.ts";

vi.setConfig({ testTimeout: STORE_TIMEOUT_MS });

const mail = (id, more = "") =>
  `From: Dana <dana@example.org>\nSubject: Tides\nMessage-ID: <${id}@example.org>\n${more}\nThe tide is ${id}.\n`;
const paper = (...references) =>
  pdfOf([pageOf(["Tides at the Quay", 18], "doi:10.5555/quay", ["References", 13], ...references)]);

/** Each file in its versions. They link to, cite, import and answer one another. */
const VERSIONS = {
  "lib.bib": [
    "@article{a, title={Silt in Slow Rivers}, year=2019}",
    "@article{a, title={Quay Tides}, author={Wu, Dana}, file={:p.pdf:PDF}}",
  ],
  "p.pdf": [paper("[1] Moor. Silt in Slow Rivers. 2019."), paper("[1] Nothing of ours. 2019.")],
  "tides.py": ["def fetchTides():\n    pass\n", "from quay import fetchTides\nfetchTides()\n"],
  "quay.py": ["import tides\ntides.fetchTides()\n", "def fetchTides(port):\n    pass\n"],
  "1.eml": [mail("high"), mail("low")],
  "2.eml": ["high", "low"].map(
    (tide) => `${mail("turning", `In-Reply-To: <${tide}@example.org>\n`)}\nDana wrote:\n> The tide is ${tide}.\n`,
  ),
  "in.mbox": [
    `From a Tue Mar  5 10:00:00 2024\n${mail("out", "In-Reply-To: <high@example.org>\n")}`,
    `From a Tue Mar  5 10:00:00 2024\n${mail("high")}`,
  ],
  "Quay.md": ["The tide: [[p.pdf]], ![[sign.png]], [[Log]].", "See [the log](Log.md) and #tide/high."],
  "Plan.canvas": ['{"nodes": [{"type": "file", "file": "Quay.md"}]}', '{"nodes": [{"text": "A tide in [[Log]]."}]}'],
  "Home.enex": ["Log", "Quay"].map(
    (title) => `<note><title>${title}</title><created>20240305T100000Z</created><content>A tide.</content></note>`,
  ),
  "old/Log.md": ["Back to [[quay]].", "---\naliases: [Quay]\n---\nA tide log."],
  "talk.pptx": [sampleOf("regatta.pptx"), pptxOf([shapeOf(lineOf("The tide turns at the quay."))])],
  "talk.odp": [sampleOf("regatta.odp"), "not a deck"],
  "lease.odt": [sampleOf("lease.odt"), flatOdfOf("text", "<text:p>The tide floods the slip.</text:p>")],
  "coast.epub": [sampleOf("coast.epub"), epubOf({ "a.html": "<p>The tide is out.</p>" })],
  "tides.ipynb": [notebookOf("# Tides", "See [the quay](Quay.md)."), notebookOf(["fetchTides()"])],
  "a.html": ['<h1>Tides</h1><a href="Quay.md">The quay</a>', "<p>No tide.</p>"],
  "terms.docx": [wordSample("agreement.docx"), wordSample("terms.docx")],
  "letter.rtf": [
    '{\\rtf1 The tide: {\\field{\\*\\fldinst HYPERLINK "Quay.md"}{\\fldrslt quay}}}',
    wordSample("letter.rtf"),
  ],
  "tides.csv": ["Port,Tide\nQuay,high\n", "Port,readers\nQuay,bob\n"],
  "hall.xlsx": [savedWorkbook("hall.xlsx"), savedWorkbook("uncalculated.xlsx")],
  "hall.ods": [savedWorkbook("hall.ods"), savedWorkbook("boxes.ods")],
  "sign.png": [HARBOUR_PNG, "not an image"],
};

const READS = {
  questions: ["Who sent Tides?", "papers citing Silt in Slow Rivers", "Where is fetchTides defined?"],
  documents: ["Quay.md", "p.pdf", "10.5555/quay", "sign.png"],
  entities: ["Quay", "Dana"],
};

const name = fc.constantFrom(...Object.keys(VERSIONS));
const chosen = fc.array(fc.tuple(name, fc.constantFrom(0, 1)), { minLength: 8, maxLength: 14 });
const filesOf = (choices) => Object.fromEntries(choices.map(([file, version]) => [file, VERSIONS[file][version]]));
const openPlain = () => open({ ocr: false });

it("answers after any history of papers, code, mail and pictures as a fresh build would", async () => {
  const rounds = fc.array(fc.record({ written: chosen, removed: fc.array(name, { maxLength: 3 }) }), {
    minLength: 2,
    maxLength: 4,
  });

  const property = fc.asyncProperty(rounds, async (history) => {
    const [folder, lived, fresh] = [folderOf(), await openPlain(), await openPlain()];
    for (const { written, removed } of history) {
      writeFiles(folder, filesOf(written));
      for (const file of removed) rmSync(join(folder, file), { force: true });
      await lived.add(folder);
    }

    await fresh.add(folder);
    expect(await everythingRead(lived, READS)).toEqual(await everythingRead(fresh, READS));
    expect((await lived.doctor()).ok).toBe(true);
    await Promise.all([lived.close(), fresh.close()]);
  });
  await fc.assert(property, seeded(STORE_RUNS));
});

it("gives a caller what a store of only their papers, code, mail and pictures would", async () => {
  const property = fc.asyncProperty(chosen, chosen, async (shared, denied) => {
    const [folder, whole, theirs] = [folderOf(filesOf(shared)), await openPlain(), await openPlain()];
    await whole.add(folderOf(filesOf(denied)), { readers: "bob" });
    for (const clew of [whole, theirs]) await clew.add(folder);

    const reads = { ...READS, withSparql: true };
    expect(await everythingRead(whole.as("alice"), reads)).toEqual(await everythingRead(theirs.as("alice"), reads));
    await Promise.all([whole.close(), theirs.close()]);
  });
  await fc.assert(property, seeded(STORE_RUNS));
});
