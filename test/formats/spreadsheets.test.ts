// @module-tag slow
import { renameSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { formatOf, readContent } from "../../src/formats/file-formats.ts";
import { TIMES } from "../support/arbitraries.ts";
import { folderOf, open } from "../support/fixtures.ts";
import { namesOf, rowsOf, storeWith } from "../support/graphs.ts";
import { odsOf, rowsXml, savedWorkbook, xlsxOf, zipOf } from "../support/workbooks.ts";

async function read(key, content = savedWorkbook(key)) {
  const all = [];
  for await (const each of readContent(formatOf(key), { key, uri: `file:///${key}`, bytes: Buffer.from(content) }, {}))
    all.push(each);
  return { ...all.find((each) => !each.skipped), skipped: all.filter((each) => each.skipped) };
}

const register = (name, content = savedWorkbook(name), type = "Invoice") =>
  storeWith("business", { [name]: content }, { [name]: type });
const attributesOf = async (clew) => (await rowsOf(clew, "Invoice")).map(({ name, attributes }) => [name, attributes]);
const styled = (style, text) => `<c s="${style}" t="inlineStr"><is><t>${text}</t></is></c>`;
const HALLS = ["hall.xlsx", "hall-libreoffice.xlsx", "hall.ods"];

describe("a spreadsheet as a document", () => {
  it.each(HALLS)("%s reads as it looks", async (name) => {
    const { text, skipped } = await read(name);

    expect(text.split("\f")[0].replace(" by Ann", "")).toBe(`## Prices

Hall prices

| Room | Price / Weekday | Price / Weekend | Deposit |
| --- | --- | --- | --- |
| Main hall | £1,200.50 | ~~450~~ 380 | 7.5% |
| Annexe | £25.00 | 250^1 | 7.5% |
| ~~Loft~~ | ~~£12.00~~ | | |

Comment on Annexe, Price / Weekday: Rises in May

| Item | Value |
| --- | --- |
| Cost centre | 00042 |
| Opens | 7:30 |
| Longest hire | 36:00 |
| Stage height | 1 1/4 |
| Insured for | 1,235k |
| Inspected | 2025-03-04 |
| Built | 4 March 2025 |
| Licensed | TRUE |
| Per seat | #DIV/0! |

| Keyholder | Phone |
| --- | --- |
| Ann | 555 0101 |
| Bo | 555 0102 |

No confetti indoors.`);
    expect(text).toContain("| INV-1 | £1,200.50 |");
    expect(text).not.toContain("666");
    expect(skipped.map(({ uri }) => decodeURIComponent(uri.split("#")[1]))).toEqual([
      "Old prices",
      "Prices, row 7",
      "Prices, column E",
      "Prices, cell C8",
    ]);
  });

  it.each(["boxes.xlsx", "boxes.ods"])("%s has its ticks", async (name) => {
    expect((await read(name)).text).toBe(
      "| Pupil | Consent |\n| --- | --- |\n| Ann | [x] Signed |\n| Bo | [ ] Signed |",
    );
  });

  it("names formulas without results and charts, and reads the 1904 system", async () => {
    const { text, unread } = await read("uncalculated.xlsx");
    expect(text).toContain("| INV-2 | [Not read: a formula] | 2025-03-05 | [ ] |");
    expect(unread.map(({ what }) => what)).toEqual(["formulas saved without their results, in rows 3, 4", "a chart"]);
  });

  it("keeps the rows of a table's filter and of a folded group, and reads threads", async () => {
    const rows = rowsXml([
      ["Crop", "Bed"],
      ["Leek", 1],
      ["Kale", 2],
      ["Beet", 3],
    ])
      .replace(/<row>(?=<c[^>]*><is><t>(?:Leek|Beet))/g, '<row hidden="1">')
      .replace(/<row>(?=<c[^>]*><is><t>Kale)/, '<row hidden="1" outlineLevel="1">');
    const { text } = await read(
      "a.xlsm",
      xlsxOf(rows, {
        "xl/table.xml": '<table><autoFilter ref="A1:B2"><filterColumn/></autoFilter></table>',
        "xl/people.xml": '<personList><person id="p" displayName="Ann"/></personList>',
        "xl/threads.xml": '<all><threadedComment ref="B2" personId="p"><text>Too wet</text></threadedComment></all>',
      }),
    );
    expect(text).toBe(
      "| Crop | Bed |\n| --- | --- |\n| Leek | 1 |\n| Kale | 2 |\n\nComment by Ann on Leek, Bed: Too wet",
    );
  });

  it.each([
    [
      "a title and blank rows",
      "Rota,\n\nBin,Day\nBlue,Friday\n\nGreen,Monday\nRed,Sunday",
      "Rota\n\n| Bin | Day |\n| --- | --- |\n| Blue | Friday |\n| Green | Monday |\n| Red | Sunday |",
    ],
    [
      "a stacked header",
      "Room,Price,\n,Day,Night\nLoft,1,2",
      "| Room | Price / Day | Price / Night |\n| --- | --- | --- |\n| Loft | 1 | 2 |",
    ],
    [
      "two tables",
      "Room,Price\nLoft,1\n\nExtra,Fee\nPiano,2",
      "| Room | Price |\n| --- | --- |\n| Loft | 1 |\n\n| Extra | Fee |\n| --- | --- |\n| Piano | 2 |",
    ],
    [
      "a spacer column",
      "Room,Beds,,2024,2025\nLoft,1,,2,3",
      "| Room | Beds | 2024 | 2025 |\n| --- | --- | --- | --- |\n| Loft | 1 | 2 | 3 |",
    ],
    [
      "serial dates",
      "Due date,Sales to date\n45720,45720",
      "| Due date | Sales to date |\n| --- | --- |\n| 2025-03-04 | 45720 |",
    ],
    ["marks as text", 'Key,Note\na,"x | y\nz"', "| Key | Note |\n| --- | --- |\n| a | x \\| y z |"],
  ])("reads a CSV file with %s", async (_, written, expected) => {
    expect((await read("a.csv", written)).text).toBe(expected);
  });

  it.each([
    ['part,cost,note\n"Jib, ""old""",,torn', '| part | cost | note |\n| --- | --- | --- |\n| Jib, "old" | | torn |'],
    ["part;cost\nJib;10,5", "| part | cost |\n| --- | --- |\n| Jib | 10,5 |"],
  ])("keeps each cell of the delimited file %j in its column", async (text, table) => {
    const clew = await open({ embedder: false });
    await clew.add(folderOf({ "a.csv": text }));
    expect((await clew.show("a.csv")).text).toBe(table);
  });

  it("gives one row's price as the table shows it, and not as a sum", async () => {
    const clew = await open({ embedder: false });
    await clew.add(folderOf({ "Cafe menu.csv": "Item,Price\nMint tea,£2.40\nBrownie,£3.60\n" }));
    expect((await clew.ask("What does mint tea cost?")).answer).toBe("£2.40");
  });

  it("answers from a cell, in a folder and in an attachment, and cites the sheet", async () => {
    const mail = `From: a@example.org\nSubject: Bins\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHere.\n--b\nContent-Disposition: attachment; filename="bins.csv"\n\nBin,Collected\nBlue,Friday\nGreen,Monday\n--b--\n`;
    const clew = await open({ embedder: false });
    const report = await clew.add(
      folderOf({ "hall.ods": savedWorkbook("hall.ods"), "1.eml": mail, "~$a.xlsx": "lock" }),
    );
    expect(report).toMatchObject({ documents: 3, failures: [] });

    expect(await clew.ask("What is the weekend price of the main hall?")).toMatchObject({ answer: "380" });
    expect(await clew.ask("When is the green bin collected?")).toMatchObject({ answer: "Monday" });
    const { answer, claims } = await clew.ask("What is the amount of INV-2?");
    expect([answer, claims[0].citations[0]]).toMatchObject(["£80.00", { page: 2, document: { dividedInto: "sheet" } }]);
    expect((await clew.ask("What is the weekday price of the loft?")).answer).toBeNull();
  });
});

describe("a workbook as a register", () => {
  it.each(HALLS)("%s counts what is current, by exact values", async (name) => {
    const clew = await register(name);
    expect(clew.failures).toEqual([]);
    expect(await attributesOf(clew)).toEqual([
      ["INV-1", { amount: 1200.504, issued: "2025-03-04", state: "paid" }],
      ["INV-2", { amount: 80, issued: "2025-03-05", state: "open" }],
      ["INV-3", { amount: 300, issued: "2025-03-06", state: "open" }],
      ["INV-5", { amount: 7, issued: "2025-03-08" }],
    ]);
    expect((await rowsOf(clew, "Invoice"))[0].currencies).toEqual({ amount: "GBP" });
    expect((await clew.show("INV-2")).text).toMatch(
      /Amount: £80.00\n.*Cost centre: 00042\nComment.* on Amount: Disputed/s,
    );
  });

  it("shows values as the sheet does, and repeats a merged cell", async () => {
    const clew = await register("invoices.xlsx");
    expect((await clew.show("INV-101")).text).toBe(
      "Number: INV-101\nAmount: £1,200.50\nIssued: 2025-03-04\nState: paid\nDiscount: 7.5%\nCost centre: 00042",
    );
    expect(await namesOf(clew, "Invoice", { state: "overdue" })).toEqual(["INV-102", "INV-201", "INV-202"]);
  });

  it("counts a merged amount once", async () => {
    const rows = rowsXml([
      ["number", "amount", "state"],
      ["INV-1", 800, "paid"],
      ["INV-2", "", "overdue"],
      ["INV-3", 50, "paid"],
    ]);
    const clew = await register("a.xlsx", xlsxOf(`${rows}<mergeCells><mergeCell ref="B2:B3"/></mergeCells>`));

    expect((await attributesOf(clew)).map(([, { amount }]) => amount)).toEqual([800, undefined, 50]);
    expect((await clew.show("INV-2")).text).toContain("amount: 800, together with row 2");
  });

  it("takes a formula without a result for neither empty nor 0, and passes over such a total", async () => {
    const saved = await register("uncalculated.xlsx");
    expect(await attributesOf(saved)).toEqual([["INV-1", { amount: 10, issued: "2025-03-04" }]]);
    expect(saved.failures).toMatchObject([{ message: expect.stringMatching(/^Row 3, column Amount: its formula/) }]);

    const rows = [
      ["number", "amount"],
      ["INV-1", 5],
      ["Total", "<c><f>B2+0</f><v/></c>"],
      ["", "<c><f>SUM(B2:B2)</f></c>"],
    ];
    const bare = await register("a.xlsx", xlsxOf(rowsXml(rows)));
    expect([bare.failures, await namesOf(bare, "Invoice")]).toEqual([[], ["INV-1"]]);
  });

  it.each([
    ["a typed heading", "Invoice number,Invoice amount\nINV-1,5\nINV-2,6"],
    ["a closer heading", "Invoice ID,Invoice No.,Amount\n7,INV-1,5\n8,INV-2,6"],
    ["a stacked header", "Invoice,Details,\n,Amount,Note\nINV-1,5,\nINV-2,6,"],
    ["a second table", "2025\nnumber,amount\nINV-1,5\n\nLate ones\namount,number\n6,INV-2"],
    ["tables side by side", "number,amount,,number,amount\nINV-1,5,,INV-2,6"],
  ])("reads one with %s", async (_, content) => {
    const clew = await register("a.csv", content);
    expect([clew.failures, await attributesOf(clew)]).toEqual([
      [],
      [
        ["INV-1", { amount: 5 }],
        ["INV-2", { amount: 6 }],
      ],
    ]);
  });

  it("reads a serial date in a CSV file, and refuses a superscript and an error", async () => {
    const clew = await register("a.csv", "number,amount,issued,state\nINV-1,5,45720,\nINV-2,250¹,,\nINV-3,1,,#N/A");
    expect(await attributesOf(clew)).toEqual([["INV-1", { amount: 5, issued: "2025-03-04" }]]);
    expect(clew.failures.map(({ message }) => message.split(":")[0])).toEqual([
      "Row 3, column amount",
      "Row 4, column state",
    ]);
  });

  it("opens no row whose readers are hidden, struck out or uncalculated, and warns of a striking rule", async () => {
    const rows = rowsXml([
      ["number", "readers", "amount"],
      ["INV-1", "", styled(2, "9")],
      ["INV-2", styled(2, "alice")],
      ["INV-3", styled(1, "alice")],
      ["INV-4", "<c><f>Z1</f></c>"],
    ]);
    const rule = '<conditionalFormatting sqref="A2:A5"><cfRule dxfId="0"/></conditionalFormatting>';
    const clew = await register("a.xlsx", xlsxOf(`<cols><col min="2" max="2" hidden="1"/></cols>${rows}${rule}`));

    expect(await attributesOf(clew.as("bob"))).toEqual([["INV-1", {}]]);
    expect((await clew.as("bob").search("INV-4")).results.map(({ document }) => document.title)).not.toContain("INV-4");
    expect(await namesOf(clew.as("alice"), "Invoice")).toEqual(["INV-1", "INV-2"]);
    expect(clew.notices).toMatchObject([{ message: expect.stringContaining("strikes out cells in A2:A5") }]);
  });
});

describe("a register's file inside a folder", () => {
  const FILES = { "a b/i.csv": "number,amount\nINV-1,5\n", "a b/note.md": "Bills are paid monthly." };
  const kindsOf = async (clew) => (await clew.list()).documents.map(({ kind }) => kind).sort();

  it("is indexed once, whichever was added first, and is a document again once the register is removed", async () => {
    const clew = await storeWith("business", FILES);
    const path = join(clew.folder, "a b/i.csv");
    expect(await kindsOf(clew)).toEqual(["markdown", "spreadsheet"]);

    await clew.add(path, { records: "Invoice" });
    expect(await kindsOf(clew)).toEqual(["markdown", "record"]);
    expect((await clew.sync()).skipped).toMatchObject([{ reason: "read as a register" }]);
    expect(await kindsOf(clew)).toEqual(["markdown", "record"]);

    await clew.remove(path);
    await clew.sync();
    expect(await kindsOf(clew)).toEqual(["markdown", "spreadsheet"]);
  });

  it("stays closed when a restricted register is renamed or removed", async () => {
    const clew = await storeWith("business", FILES);
    const [path, moved] = ["a b/i.csv", "j.csv"].map((name) => join(clew.folder, name));
    await clew.add(path, { records: "Invoice", readers: "alice" });

    renameSync(path, moved);
    await clew.sync();
    expect([await kindsOf(clew), await kindsOf(clew.as("bob"))]).toEqual([["markdown", "record"], ["markdown"]]);

    await clew.remove(moved);
    await clew.sync();
    expect(await kindsOf(clew.as("bob"))).toEqual(["markdown"]);
  });

  it("is the owner's alone as a document, if its rows have readers", async () => {
    const clew = await storeWith("business", {
      "i.csv": "number,readers\nINV-1,alice",
      "p.csv": "paper,readers\nEcho,9000",
    });
    expect((await clew.as("bob").list()).documents.map(({ title }) => title)).toEqual(["p"]);
  });
});

describe("limits and bad files", () => {
  const cell = (more = "") => `<t:table-cell o:value-type="string" ${more}><x:p>a</x:p></t:table-cell>`;
  const repeated = (count, cells) => `<t:table-row t:number-rows-repeated="${count}">${cells}</t:table-row>`;

  it("takes no time over empty rows, far cells and huge merges", async () => {
    const far =
      '<sheetData><row r="1"><c t="str"><v>a</v></c></row><row r="1048576"><c r="XFD1048576"><v>7</v></c></row></sheetData>';
    const merge = '<mergeCells><mergeCell ref="A1:XFC1048575"/></mergeCells>';
    expect((await read("a.xlsx", xlsxOf(far + merge))).text).toBe("a\n\n7");

    const empty = repeated(1e9, '<t:table-cell t:number-columns-repeated="1000000000"/>');
    expect((await read("a.ods", odsOf(repeated(1, cell()) + empty))).text).toBe("a");
  });

  it.each([
    ["a.ods", odsOf(repeated(1e6, cell('t:number-columns-repeated="16384"'))), "too-large", "limit of 10 MB"],
    ["a.xlsx", xlsxOf("<sheetData><row><!--"), "damaged", "ends early"],
    ["a.xls", Buffer.from("d0cf11e0a1b11ae1", "hex"), "encrypted", "Save a copy as .xlsx"],
    ["a.numbers", zipOf({ "Index/Document.iwa": "x" }), "unsupported", "Export To, Excel"],
    ["passwords.csv", "site,password\na,b", "secret", "secrets"],
  ])("says why %s is not read", async (name, content, code, words) => {
    const clew = await open({ embedder: false });
    const { failures } = await clew.add(join(folderOf({ [name]: content }), name));
    expect(failures).toMatchObject([{ code, message: expect.stringContaining(words) }]);
  });

  it.each(["hall.xlsx", "hall.ods"])("%s with any stretch cut out is read, or refused with a cause", (name) => {
    const parts = Object.entries(unzipSync(savedWorkbook(name))).map(([path, bytes]) => [path, strFromU8(bytes)]);
    const holds = fc.asyncProperty(fc.nat(), fc.nat(60), async (place, length) => {
      const cutFrom = (xml) => xml.slice(0, place % (xml.length + 1)) + xml.slice((place % (xml.length + 1)) + length);
      const damaged = parts.map(([path, xml]) => [path, /sheet\d|content|styles/.test(path) ? cutFrom(xml) : xml]);
      const { failure } = await read(name, zipOf(Object.fromEntries(damaged)));
      expect(failure?.code, failure?.message).not.toBe("unreadable");
    });
    return fc.assert(holds, { numRuns: 25 * TIMES, seed: 1 });
  });
});
