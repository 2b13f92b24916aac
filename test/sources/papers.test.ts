import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { partOfCitation } from "../../src/core/store/citation.ts";
import { pathsIn } from "../../src/formats/bibtex/jabref.ts";
import { fromLatex } from "../../src/formats/bibtex/latex.ts";
import { namesFrom } from "../../src/formats/bibtex/names.ts";
import { convertInProcess } from "../../src/formats/isolation/isolate.ts";
import { folderOf, keysIn, open, problemsOf } from "../support/fixtures.ts";
import { namesOf, pairsOf, rowsOf } from "../support/graphs.ts";
import { namesIn } from "../support/ledger.ts";
import { pageOf, pdfOf } from "../support/made-files.ts";
import { writeFiles } from "../support/places.ts";

/** Painted a row at a time, so that only geometry gives the order. */
const columns = (number, left, right) => [
  [72, 40, "Journal of Estuaries", 8],
  [300, 760, String(number)],
  ...left.flatMap((line, row) => [
    [72, 200 + 12 * row, line],
    [320, 200 + 12 * row, right[row]],
  ]),
];

const TIDES = pdfOf([
  [
    [150, 110, "Tides of the Upper Estuary", 18],
    [200, 140, "Dana Wu and Ingrid Solberg", 12],
    [200, 160, "https://doi.org/10.5555/tides.1"],
    ...columns(
      1,
      [
        "The gauges on the river take their measure-",
        "ments each hour, and the long-term mean",
        "is kept at the harbour office, where a long-",
      ],
      [
        "term clerk checks it. Spring tides flood the",
        "lower meadow twice in each month, and the",
        "cattle are then moved up the hill to the old",
      ],
    ),
  ],
  columns(
    2,
    [
      "orchard until it drains. The survey was paid",
      "for by the parish council out of the rates that",
      "were raised in the winter of the great storm.",
    ],
    [
      "Salt has been found in the wells as far as the",
      "mill. The miller now brings his water by cart",
      "from the spring above the church each day.",
    ],
  ),
  pageOf(
    ["References", 13],
    "[1] A. Moor. 2019. Silt in Slow Rivers. Mud Letters 4.",
    "[2] B. Fenn. Other work. doi:10.5555/",
    "reeds.7",
    "[3] C. Lost. Not here. doi:10.5555/absent.9",
  ),
]);

describe("a PDF", () => {
  it("is read in order, with its running head once, and is cited by page", async () => {
    const clew = await open({ embedder: false });
    await clew.add(folderOf({ "t.pdf": TIDES }));
    const { text, document } = await clew.show("doi:10.5555/TIDES.1");

    expect(document.title).toBe("Tides of the Upper Estuary");
    expect(text).toContain(
      "their measurements each hour, and the long-term mean is kept at the harbour office, where a long-term clerk",
    );
    expect(text).toContain("to the old\forchard until it drains.");
    expect(text.match(/.*Journal of Estuaries/g)).toEqual(["Header: Journal of Estuaries"]);
    expect(text).not.toMatch(/^\d$/m);

    const [unit] = (await clew.search("survey paid")).results;
    const start = unit.quote.indexOf("The survey");
    expect(unit).not.toHaveProperty("line");
    expect([unit.page, partOfCitation(unit, { start, end: start + 10 }).page]).toEqual([1, 2]);
    expect((await clew.search("Silt in Slow Rivers")).results[0].page).toBe(3);
    expect(await pairsOf(clew, "authoredBy")).toEqual([
      "Tides of the Upper Estuary → Dana Wu",
      "Tides of the Upper Estuary → Ingrid Solberg",
    ]);
  });

  it("has a table read across, and short columns read down", async () => {
    const rows = (...cells) =>
      cells.flatMap(([left, right], row) => [
        [72, 200 + 14 * row, left],
        [320, 200 + 14 * row, right],
      ]);
    const table = rows(
      ["Rent", "Ninety pounds for each quarter"],
      ["Term", "Seven years from Lady Day"],
      ["Repairs to the roof and the walls", "Landlord"],
    );
    const clew = await open({ embedder: false });
    await clew.add(
      folderOf({
        "a.pdf": pdfOf([table]),
        "b.pdf": pdfOf([
          rows(["the tide comes in", "and the boats lift"], ["over the grey mud", "off their old legs"]),
        ]),
      }),
    );

    expect((await clew.show("a.pdf")).text).toMatch(/Rent\W+Ninety.*Term\W+Seven/s);
    expect((await clew.show("b.pdf")).text).toBe(
      "the tide comes in over the grey mud and the boats lift off their old legs",
    );
  });

  it("keeps its slides' titles and its totals, and is no paper for naming one", async () => {
    const slide = (title) => [
      [72, 60, title, 24],
      ...pageOf("We extend arXiv:1706.03762 a little,", "and see doi:10.5555/other for more."),
      [72, 740, "4200"],
    ];
    const clew = await open({ embedder: false });
    await clew.add(
      folderOf({
        "deck.pdf": pdfOf(["Safety", "Safety", "Safety", "Budget"].map(slide)),
        "one.pdf": pdfOf([slide("Bill")]),
      }),
    );

    expect((await clew.show("deck.pdf")).text.match(/Safety|Budget/g)).toHaveLength(4);
    expect((await clew.show("one.pdf")).text).toContain("4200");
    expect((await clew.show("one.pdf")).document).not.toHaveProperty("identifiers");
  });

  it("that is encrypted, cut off or something else costs only itself", async () => {
    const lock = `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${"ab".repeat(32)}> /U <${"cd".repeat(32)}> >>`;
    const clew = await open({ embedder: false });
    const report = await clew.add(
      folderOf({
        "cut.pdf": TIDES.subarray(0, 900),
        "lock.pdf": pdfOf([pageOf("Hidden.")], lock),
        "page.pdf": "<html>",
        "bill.pdf": pdfOf([pageOf("Pay ten pounds.")]),
      }),
    );
    expect(problemsOf(report)).toEqual(["cut.pdf damaged", "lock.pdf encrypted", "page.pdf damaged"]);
    expect([await keysIn(clew), await namesOf(clew, "Paper")]).toEqual([["bill.pdf"], []]);
  });

  it("that takes too long is given up, and the next is read", async () => {
    await expect(convertInProcess("pdfText", TIDES, { seconds: 0 })).rejects.toMatchObject({ code: "too-large" });
    expect((await convertInProcess("pdfText", TIDES)).pages).toHaveLength(3);
  });
});

const LIBRARY = String.raw`% Encoding: UTF-8
@String{mud = "Mud Letters"}
@article{wu, title = {Tides of the Upper Estuary}, author = {Wu, Dana}, year = 2021, file = {:t.pdf:PDF;:notes.txt:Text}, groups = {Field}}
@article{moor, title = "Silt in Slow {R}ivers", author = {M{\"o}or, Andr\'e and others}, year = 2019, journal = mud # " B",
  abstract = {About 50% of the silt settles by the weir.}, readstatus = {read}, cites = {fenn}}
@article{broken, title = {No end, year = 2020,
@inproceedings{fenn, title = {Reeds}, author = {B. Fenn and Andr{\'e} M\"{o}or}, crossref = {conf}, doi = {https://doi.org/10.5555/reeds.7}}
@proceedings{conf, title = {Wetlands}, year = 2019}
@Comment{jabref-meta: fileDirectory:../pdfs;}
@Comment{jabref-meta: grouping:
0 AllEntriesGroup:;
1 KeywordGroup:Finished\;0\;readstatus\;read\;0\;0\;0\;\;\;\;;
}`;

describe("a library", () => {
  async function library(source = "bib/lib.bib") {
    const root = folderOf({ "bib/lib.bib": LIBRARY, "pdfs/t.pdf": TIDES, "pdfs/notes.txt": "Private." });
    const clew = await open({ embedder: false });
    return { clew, root, report: await clew.add(join(root, source)) };
  }

  it("reads each entry that parses, and the PDFs that it names", async () => {
    const { clew, report } = await library();
    expect(report.failures).toMatchObject([
      { code: "bad-entry", message: expect.stringContaining('"broken" on line 6') },
    ]);
    expect(await keysIn(clew)).toEqual(["../pdfs/t.pdf", "conf", "fenn", "moor", "wu"]);
    expect(await rowsOf(clew, "Paper", { year: 2019 })).toMatchObject([
      { name: "Reeds", attributes: { venue: "Wetlands" } },
      { name: "Silt in Slow Rivers", attributes: { venue: "Mud Letters B" } },
      { name: "Wetlands" },
    ]);
    expect((await clew.search("weir")).results[0].quote).toBe(
      "## Abstract\n\nAbout 50% of the silt settles by the weir.",
    );
    expect(await pairsOf(clew, "filedUnder")).toEqual([
      "Silt in Slow Rivers → Finished",
      "Tides of the Upper Estuary → Field",
    ]);
  });

  it.each(["bib/lib.bib", "."])("makes one Paper of an entry and its PDF, when %s is added", async (source) => {
    const { clew } = await library(source);
    expect(await rowsOf(clew, "Paper", { year: 2021 })).toMatchObject([
      { identifiers: { citeKey: "wu", doi: "10.5555/tides.1" } },
    ]);
    expect(await namesOf(clew, "Paper")).toHaveLength(4);
    expect((await clew.show("wu", { kind: "pdf" })).document.kind).toBe("pdf");
  });

  it("answers by author, year, group and citation", async () => {
    const { clew } = await library();
    expect(namesIn(await clew.ask("papers by Möor from 2019"))).toEqual(["Reeds", "Silt in Slow Rivers"]);
    expect(namesIn(await clew.ask("papers in the group Finished"))).toEqual(["Silt in Slow Rivers"]);
    expect(namesIn(await clew.ask("most cited papers"))).toEqual(["Reeds"]);
    expect((await clew.ask("How many times was Reeds cited?")).count).toBe(2);

    const citing = await clew.ask("papers citing Silt in Slow Rivers");
    const selected = await clew.graph.select({ type: "Paper", where: { cites: "Silt in Slow Rivers" } });
    for (const { rows } of [citing, selected])
      expect(rows[0].citations).toContainEqual(
        expect.objectContaining({ page: 3, quote: expect.stringMatching(/^\[1\] A\. Moor/) }),
      );
  });

  it("follows an entry's edit into its PDF, and tells of a PDF that has gone", async () => {
    const { clew, root } = await library();
    writeFiles(root, { "bib/lib.bib": LIBRARY.replace("Tides of the Upper Estuary", "Upper Tides") });
    await clew.sync();
    expect(await namesOf(clew, "Paper", { year: 2021 })).toEqual(["Upper Tides"]);

    renameSync(join(root, "pdfs"), join(root, "unplugged"));
    expect(await clew.sync()).toMatchObject({ removed: 0, failures: [{ code: "missing-pdf" }] });
    renameSync(join(root, "unplugged"), join(root, "pdfs"));
    await clew.sync();

    rmSync(join(root, "pdfs/t.pdf"));
    expect(problemsOf(await clew.sync())).toEqual(["lib.bib#wu missing-pdf"]);
  });

  it.each([
    [String.raw`{\c{C}}a\u{g}lar na\"\i ve \ss{} \L ukasz`, "Çağlar naïve ß Łukasz"],
    [String.raw`\emph{E. coli} \& CO$_2$ -- $\alpha$ for \$5`, "E. coli & CO2 – α for $5"],
  ])("prints %s", (written, printed) => expect(fromLatex(written)).toBe(printed));

  it("reads each form of name and of file", () => {
    expect(
      namesFrom("van Beethoven, Ludwig AND King, Jr., Martin and {Barnes and Noble} and given=Ada, family=Byron"),
    ).toEqual(["Ludwig van Beethoven", "Martin King Jr.", "Barnes and Noble", "Ada Byron"]);
    expect(pathsIn(String.raw`Text:C\:\\papers\\a.pdf:PDF;/home/b.pdf;:c\_d.pdf:PDF:https\://example.org/c`)).toEqual([
      String.raw`C:\papers\a.pdf`,
      "/home/b.pdf",
      "c_d.pdf",
    ]);
  });
});
