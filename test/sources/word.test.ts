import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { folderOf, keysIn, open, problemsOf, reasonsOf } from "../support/fixtures.ts";
import { writeFiles } from "../support/places.ts";
import { paragraph, storedText, wordFileOf, wordSample } from "../support/word-files.ts";

const AGREEMENT = `# Mooring agreement
The fee is 250[^1] pounds, and the deposit is 350.
Footnote 1: Before tax.
A buoy costs ~~450~~ 380 pounds.
The limit is 10^5 cells, or 5 μg of CO2.
Comment by Ann: Check this limit.
Łódź, Москва, 東京 and café: see the rates.[^i]
Endnote i: Revised yearly.
[x] Power [ ] Water
# 1. Berth
  - 1.1 One boat may be kept.
# 2. Payment
  - 2.1 Rent is due monthly.
  - 2.2 Late rent bears interest:
    - (a) for members;
    - (b) for others,
      - (i) at once.
| Berth | Season | Price |
| --- | --- | --- |
| Pontoon | Summer | 60 |
| Pontoon | Winter | 40 |
| Quay | Closed | Closed |
| Buoy | | (table below) |
Buoy
| Size | Fee |
| Small | 15 |
- Bring fenders.
Signed at the quay.
The gate shuts at nine.
Header: Reference MO-2210
Footer: Harbour office, Porthwen`;

const OLD_FILE = Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.alloc(600)]);

it("reads a document that LibreOffice saved as DOCX and as RTF", async () => {
  expect(await storedText(wordSample("agreement.docx"))).toBe(AGREEMENT);

  // LibreOffice leaves the state of a box out of RTF.
  const boxes = `[?] Power [?] Water${"\n[Not read: a check box that was saved without its state]".repeat(2)}`;
  expect(await storedText(wordSample("agreement.rtf"))).toBe(AGREEMENT.replace("[x] Power [ ] Water", boxes));
});

describe("a folder of Word files", { tags: "slow" }, () => {
  it("has its links to other files followed", async () => {
    const folder = folderOf({ "legal/a.docx": wordSample("agreement.docx"), "rates.md": "# Rates" });
    const address = pathToFileURL(join(folder, "rates.md")).href;
    writeFiles(folder, { "letter.rtf": `{\\rtf1{\\field{\\*\\fldinst HYPERLINK "${address}"}{\\fldrslt Rates}}}` });

    const clew = await open({ embedder: false });
    await clew.add(folder);
    const { backlinks } = await clew.links("rates.md");
    expect(backlinks.map(({ quote }) => quote).sort()).toEqual(["Rates", "the rates"]);
  });

  it("is read by what each file holds, and no markup is indexed", async () => {
    const clew = await open({ embedder: false });
    const files = {
      "a.rtf": wordSample("letter.rtf"),
      "b.doc": wordSample("letter.rtf"),
      "c.txt": wordSample("letter.rtf"),
      "d.doc": "<html><body><p>The café opens at <b>seven</b> on market days.</p></body></html>",
      "e.txt": "<!DOCTYPE html><p>The café opens at <b>seven</b> on market days.",
      "f.rtf": "The café opens at seven on market days.",
      "g.docm": wordFileOf(paragraph("The café opens at seven on market days.")),
      "h.dotx": wordFileOf(paragraph("The café opens at seven on market days.")),
    };
    const report = await clew.add(folderOf({ ...files, "xml.doc": '<?xml version="1.0"?><w:wordDocument/>' }));

    expect(problemsOf(report)).toEqual(["xml.doc damaged"]);
    expect(await keysIn(clew)).toEqual(Object.keys(files));
    for (const name of Object.keys(files))
      expect((await clew.show(name)).text).toBe("The café opens at seven on market days.");
  });

  it("says what to do about an old file, a locked one, and one of pictures", async () => {
    const folder = folderOf({
      "old.doc": OLD_FILE,
      "locked.docx": Buffer.concat([OLD_FILE, Buffer.from("EncryptedPackage", "utf16le")]),
      "scan.docx": wordFileOf(paragraph("<w:r><w:drawing/></w:r>")),
    });
    const clew = await open({ embedder: false });
    expect(problemsOf(await clew.add(folder))).toEqual(["locked.docx encrypted", "scan.docx no-text"]);
    expect(reasonsOf((await clew.status()).sources[0])).toEqual({ "in Word's old .doc format (save it as .docx)": 1 });

    const { failures } = await clew.add(join(folderOf({ "old.doc": OLD_FILE }), "old.doc"));
    expect(failures).toMatchObject([{ message: expect.stringContaining("save it as .docx") }]);
  });
});
