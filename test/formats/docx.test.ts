import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { formatNumber } from "../../src/formats/content/number-formats.ts";
import { paragraph, run, storedText, value, wordFileOf, wordSample } from "../support/word-files.ts";

const read = (...given) => storedText(wordFileOf(...given));
const style = (id, inside) => `<w:style w:styleId="${id}">${inside}</w:style>`;
const styled = (text, id) => paragraph(text, value("pStyle", id));

describe("a Word file", () => {
  it.each([
    ["pump.docx", "The pump costs ~~450~~ 380 pounds.\nThe inspection is on ~~Monday~~ Thursday."],
    ["liner.docx", "The liner is made of butyl."],
    ["consent.docx", "[ ] My child may go swimming.\n[x] My child may go climbing."],
    ["care.docx", "The dose of salt is 3/4 kg a week.\nThe safe limit for algae is 10^5 cells per litre."],
    [
      "hall.docx",
      `The deposit is 350 pounds.
Music stops at eleven.
Keys go back to the warden.
The kitchen is included.
Comment by Editor: The oven is broken until June.
| Room | Day | Price |
| --- | --- | --- |
| Main hall | Weekday | 60 |
| Main hall | Weekend | 95 |
| Annexe | Weekday | 25 |
| Annexe | Weekend | 40 |
Header: Booking reference HB-7731
Footer: Emergency caretaker: 01632 960 411`,
    ],
    [
      "terms.docx",
      `# 1. Hire
  - 1.1 The hirer may keep two boats in the boathouse.
  - 1.2 The hirer may not sublet a rack.
# 2. Payment
  - 2.1 The rent is 140 pounds a month.
  - 2.2 Late rent bears interest at four per cent.
    - (a) from the eighth day, for members;
    - (b) from the first day, for all others.
# 3. Ending the hire
  - 3.1 Either side may give sixty days of notice.
  - 3.2 The club may end the hire at once if clause 1.2 is broken.`,
    ],
  ])("reads under its title as its page does: %s", async (name, text) => {
    expect((await storedText(wordSample(name))).replace(/^# .*\n/, "")).toBe(text);
  });

  it.each([
    "x=(−b±√(b^2−4ac))/(2a)",
    "∑_(i=1)^n i^2=(n(n+1))/2",
    "(1, 2; 3, 4) and 1 1/2 and ∛27 and x^(1/n) and ∫_0^1 x dx",
    "lim_(x→0)(sin x)/x and (1/2)mv^2 and 3×10^−5",
    "x_1 y^2 3 and f(x)={1, x>0; 0, x≤0 and (a/b)^2 log_2 8",
  ])("has the equation %s", async (text) => {
    expect(await storedText(wordSample("equations.docx"))).toContain(text);
  });

  it("is read in the strict format, with any prefix and any name for its main part", async () => {
    const files = {
      "_rels/.rels":
        '<Relationships><Relationship Id="a" Type="x/officeDocument" Target="/Word/Main.xml"/></Relationships>',
      "word/main.xml": `<x:document xmlns:x="http://purl.oclc.org/ooxml/wordprocessingml/main"><x:body><x:p>
        <x:r><x:rPr><x:strike x:val="false"/></x:rPr><x:t>Kept</x:t></x:r>
        <x:r><x:rPr><x:vanish x:val="true"/></x:rPr><x:t>Lost</x:t></x:r></x:p></x:body></x:document>`,
    };
    const zipped = zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])));
    expect(await storedText(zipped)).toBe("Kept");
  });
});

describe("text that Word strikes out or does not show", () => {
  const white = value("color", "FFFFFF");
  const styles = [
    style("Old", "<w:rPr><w:strike/></w:rPr>"),
    style("Older", value("basedOn", "Old")),
    style("Hint", `${value("basedOn", "Hint")}<w:rPr><w:vanish/></w:rPr>`),
    style("Banded", '<w:tblStylePr><w:tcPr><w:shd w:fill="000080"/></w:tcPr></w:tblStylePr>'),
  ].join("");

  it.each([
    ["an inherited style", paragraph(run("a", value("rStyle", "Older"))), "~~a~~"],
    ["a double line", paragraph(run("a", "<w:dstrike/>")), "~~a~~"],
    ["a style that the run turns off", styled(run("a") + run("b", value("vanish", "0")), "Hint"), "b"],
    ["two styles that cancel out", styled(run("a", value("rStyle", "Old")), "Older"), "a"],
    ["white on white", paragraph(run("a") + run("b", white) + run("c")), "a c"],
    [
      "black under a black highlighter",
      paragraph(run("a") + run("b", value("highlight", "black")).repeat(2)),
      "a[redacted]",
    ],
    ["white on shading", paragraph(run("a", white), '<w:shd w:val="clear" w:fill="202020"/>'), "a"],
    [
      "white in a table whose style shades it",
      `<w:tbl><w:tblPr>${value("tblStyle", "Banded")}</w:tblPr><w:tr><w:tc>${paragraph(run("a", white))}</w:tc></w:tr></w:tbl>`,
      "a",
    ],
    [
      "white over a picture",
      paragraph(`<w:r><w:drawing><wp:anchor behindDoc="1"/></w:drawing></w:r>${run("a", white)}`),
      "a",
    ],
    ["a deleted end of a paragraph", paragraph("One ", "<w:rPr><w:del/></w:rPr>") + paragraph("line."), "One line."],
    ["a format that was changed", paragraph(run("a", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>")), "a"],
  ])("follows %s", async (_, body, text) => {
    expect(await read(body, { styles })).toBe(text);
  });
});

describe("the numbers of clauses", () => {
  const level = (depth, format, pattern, more = "") =>
    `<w:lvl w:ilvl="${depth}">${value("start", 1)}${value("numFmt", format)}${value("lvlText", pattern)}${more}</w:lvl>`;
  const definition = (id, inside) => `<w:abstractNum w:abstractNumId="${id}">${inside}</w:abstractNum>`;
  const list = (id, of, more = "") => `<w:num w:numId="${id}">${value("abstractNumId", of)}${more}</w:num>`;
  const inList = (id, depth) =>
    `<w:numPr>${depth === undefined ? "" : value("ilvl", depth)}${value("numId", id)}</w:numPr>`;
  const item = (id, depth, more = "") => paragraph("x", inList(id, depth) + more);

  const numbering = [
    definition(
      1,
      level(0, "decimal", "%1.") +
        level(1, "decimal", "%1.%2", value("pStyle", "Clause")) +
        level(2, "decimal", "%1.%2.%3"),
    ),
    definition(
      2,
      level(0, "upperRoman", "Article %1") +
        level(1, "decimalZero", "%1.%2", "<w:isLgl/>") +
        level(2, "lowerLetter", "(%3)", value("lvlRestart", 0)),
    ),
    definition(3, value("numStyleLink", "Terms")),
    list(1, 1),
    list(2, 1),
    list(3, 1, `<w:lvlOverride w:ilvl="0">${value("startOverride", 7)}</w:lvlOverride>`),
    list(4, 2),
    list(5, 3),
    list(6, 1, `<w:lvlOverride w:ilvl="0">${level(0, "upperLetter", "%1)")}</w:lvlOverride>`),
  ].join("");
  const styles = [
    style("Clause", `<w:pPr>${inList(1)}</w:pPr>`),
    style("Subclause", value("basedOn", "Clause")),
    style("Terms", `<w:pPr>${inList(4)}</w:pPr>`),
    style("Kapitel", `<w:pPr>${value("outlineLvl", 1)}</w:pPr>`),
    style("a3", value("name", "Заголовок 3")),
  ].join("");

  it.each([
    ["go on in another list of the same definition", [item(1, 0), item(2, 0), item(6, 0)], "1. 2. C)"],
    ["start again once where a list says so", [item(1, 0), item(3, 0), item(3, 0), item(1, 0)], "1. 7. 8. 9."],
    ["count a skipped level", [item(1, 0), item(1, 2), item(1, 1)], "1. 1.1.1 1.2"],
    ["come from styles", [item(1, 0), styled("x", "Clause"), styled("x", "Subclause")], "1. 1.1 1.2"],
    ["come from a list style, in legal form", [item(5, 0), item(5, 0), item(5, 1)], "Article I Article II 2.01"],
    ["need not start again", [item(4, 1), item(4, 2), item(4, 1), item(4, 2)], "1.01 (a) 1.02 (b)"],
    ["can be turned off", [paragraph("x", value("pStyle", "Clause") + inList(0)), item(1, 0)], "1."],
    [
      "count hidden paragraphs, and not deleted ones",
      ["vanish", "del"].map((name) => paragraph("", `${inList(1, 0)}<w:rPr><w:${name}/></w:rPr>`)).concat(item(1, 0)),
      "2.",
    ],
  ])("%s", async (_, paragraphs, numbers) => {
    const text = await read(paragraphs.join(""), { numbering, styles });
    expect(text.replace(/- |x$/gm, "").replace(/\s+/g, " ").trim()).toBe(numbers);
  });

  it("stand before headings of any style, unless the heading is a whole clause", async () => {
    const clause = paragraph("The rent is due on Mondays.", value("pStyle", "Kapitel") + inList(1, 1));
    const body = item(1, 0, value("pStyle", "Kapitel")) + clause + styled("Итог", "a3");
    expect(await read(body, { numbering, styles })).toBe("## 1. x\n  - 1.1 The rent is due on Mondays.\n### Итог");
  });

  it.each([
    [28, "lowerLetter", "bb"],
    [1994, "upperRoman", "MCMXCIV"],
    [112, "ordinal", "112th"],
    [21, "ordinalText", "Twenty-first"],
    [40, "ordinalText", "Fortieth"],
    [12, "chineseCounting", "十二"],
    [101, "chineseCountingThousand", "一百零一"],
    [15, "hebrew1", "טו"],
    [3, "russianLower", "в"],
    [1e9, "lowerLetter", "1000000000"],
  ])("show %i in %s as %s", (count, format, shown) => {
    expect(formatNumber(count, format)).toBe(shown);
  });
});

describe("forms, fields and symbols", () => {
  const mark = (type, inside = "") => `<w:r><w:fldChar w:fldCharType="${type}">${inside}</w:fldChar></w:r>`;
  const code = (text) => `<w:r><w:instrText>${text}</w:instrText></w:r>`;
  const field = (written, result) => mark("begin") + written + mark("separate") + result + mark("end");
  const form = (data) => mark("begin", `<w:ffData>${data}</w:ffData>`) + code("FORM") + mark("end");
  const control = (properties, content) =>
    `<w:sdt><w:sdtPr>${properties}</w:sdtPr><w:sdtContent>${content}</w:sdtContent></w:sdt>`;
  const symbol = (font, character) => `<w:r><w:sym w:font="${font}" w:char="${character}"/></w:r>`;

  it.each([
    [form(`<w:checkBox>${value("default", 1)}${value("checked", 0)}</w:checkBox>`), "A [ ]"],
    [form(`<w:checkBox>${value("default", 1)}</w:checkBox>`), "A [x]"],
    [
      form(`<w:ddList>${value("result", 1)}${value("listEntry", "Red")}${value("listEntry", "Blue")}</w:ddList>`),
      "A Blue",
    ],
    [control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', run("✔")), "A [x]"],
    [control("<w:showingPlcHdr/>", run("Choose an item.")), "A"],
    [control('<w:dropDownList><w:listItem w:value="Red"/></w:dropDownList>', run("Blue")), "A Blue"],
    [symbol("Wingdings", "F0FE") + symbol("Wingdings", "F0A8") + run("☒ Yes"), "A [x] [ ] [x] Yes"],
    [run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g ") + symbol("Symbol", "F0B3"), "A 5 μg ≥"],
    [field(code('SYMBOL 109 \\f "Symbol"'), run("m")), "A μ"],
    [field(code("IF ") + field(code("REF a"), run("7")) + code(' = 7 "Due"'), run("Due")), "A Due"],
    [run("10") + run("3", value("position", 8)) + run(" m"), "A 10^3 m"],
    [field(code("EQ \\f(1,2)"), ""), "A\n[Not read: an equation in an EQ field]"],
    [mark("begin") + run("Lost"), "A\n[Not read: the text after a field that never ends]"],
  ])("%#: read as shown", async (content, text) => {
    expect(await read(paragraph(run("A ") + content))).toBe(text);
  });
});

describe("a table", () => {
  const cell = (content, properties = "") =>
    `<w:tc><w:tcPr>${properties}</w:tcPr>${content.startsWith("<") ? content : paragraph(content)}</w:tc>`;
  const row = (cells, properties = "") =>
    `<w:tr><w:trPr>${properties}</w:trPr>${cells.map((each) => (each.startsWith("<w:") ? each : cell(each))).join("")}</w:tr>`;
  const table = (...rows) => `<w:tbl>${rows.join("")}</w:tbl>`;
  const rowsOf = async (body) => (await read(body)).split("\n").filter((line) => !line.includes("---"));

  it("keeps each value under its header", async () => {
    const prompt = `<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>${cell("Enter a day")}</w:sdtContent></w:sdt>`;
    const body = table(
      row(["Room", "Day", "Price"], "<w:tblHeader/>"),
      row(["Monday", "5"], value("gridBefore", 1)),
      row(["Gone", "Friday", "9"], "<w:del/>"),
      row(["Loft", prompt, "7"]),
      row(["Hall", cell("Shut", value("hMerge", "restart")), cell("", "<w:hMerge/>")]),
      row(["A|B", "Sunday", cell(paragraph("1") + paragraph("2"))]),
    );
    expect(await rowsOf(body)).toEqual([
      "| Room | Day | Price |",
      "| | Monday | 5 |",
      "| Loft | | 7 |",
      "| Hall | Shut | Shut |",
      "| A\\|B | Sunday | 1; 2 |",
    ]);
  });

  it("is prose if it only lays out the page", async () => {
    const columns = [cell(styled("News", "Heading1") + paragraph("Dry.")), cell(paragraph("Call us."))];
    expect(await read(table(row(columns)))).toBe("# News\nDry.\nCall us.");
  });
});

describe("what stands beside the body", () => {
  const drawing = (inside) => paragraph(`<w:r><w:drawing>${inside}</w:drawing></w:r>${run("Text.")}`);

  it("has each header that is shown, once", async () => {
    const reference = (id, type) => `<w:headerReference r:id="${id}" w:type="${type}"/>`;
    const first = paragraph("One.", `<w:sectPr>${reference("h1", "default")}${reference("h2", "first")}</w:sectPr>`);
    const page = `<w:fldSimple w:instr=" PAGE ">${run("4")}</w:fldSimple>`;
    const parts = {
      h1: paragraph("Ref 7"),
      h2: paragraph("Unused"),
      h3: paragraph(run("Ref 7") + run(" Page ") + page),
    };
    expect(await read(`${first}<w:sectPr>${reference("h3", "default")}</w:sectPr>`, parts)).toBe("One.\nHeader: Ref 7");
  });

  it("numbers footnotes in the order of the page, and ends one that refers to itself", async () => {
    const reference = (id) => `<w:r><w:footnoteReference w:id="${id}"/></w:r>`;
    const footnotes = [9, 4].map(
      (id) => `<w:footnote w:id="${id}">${paragraph(run(`N${id}`) + reference(id))}</w:footnote>`,
    );
    const settings = `<w:footnotePr>${value("numFmt", "lowerLetter")}</w:footnotePr>`;
    expect(
      await read(paragraph(run("250") + reference(4) + reference(9)), { footnotes: footnotes.join(""), settings }),
    ).toBe("250[^a][^b]\nFootnote a: N4\nFootnote b: N9");
  });

  it.each([
    ['<wp:docPr descr="A red buoy"/>', "Picture: A red buoy"],
    ['<dgm:relIds r:dm="data"/>', "- Plan"],
    ['<wp:docPr descr="A boat. Description automatically generated"/><wp:docPr title="Map"/>', "Picture: Map"],
    ['<c:chart r:id="chart"/>', "| | Boats |\n| --- | --- |\n| May | 12 |"],
    ['<c:chart r:id="none"/>', "[Not read: a chart]"],
    ['<o:OLEObject ProgID="Excel.Sheet.12"/>', "[Not read: an embedded spreadsheet]"],
  ])("reads or names %s", async (inside, text) => {
    const data =
      '<dgm:ptLst><dgm:pt modelId="1"><dgm:t><a:p><a:r><a:t>Plan</a:t></a:r></a:p></dgm:t></dgm:pt></dgm:ptLst>';
    const cached = (name, text) => `<c:${name}><c:pt idx="0"><c:v>${text}</c:v></c:pt></c:${name}>`;
    const series = cached("tx", "Boats") + cached("cat", "May") + cached("val", 12);
    const chart = `<c:chart><c:plotArea><c:barChart><c:ser>${series}</c:ser></c:barChart></c:plotArea></c:chart>`;
    expect(await read(drawing(inside), { data, chart })).toBe(`Text.\n${text}`);
  });

  it.each([
    ["chunk.html", "<html><p>Was <s>9</s> 8</p></html>", "Was ~~9~~ 8"],
    ["chunk.mht", "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>Dry</p>", "Dry"],
    ["chunk.rtf", "{\\rtf1 Dry}", "Dry"],
    ["chunk.docx", wordFileOf(paragraph("Dry")), "Dry"],
    ["chunk.xml", "<other/>", "[Not read: an inserted file]"],
  ])("reads or names the inserted file %s", async (name, data, text) => {
    expect(await read(`${paragraph("A")}<w:altChunk r:id="chunk"/>`, {}, { [name]: data })).toBe(`A\n${text}`);
  });
});

describe("a table that was typed with tabs", () => {
  const typed = (...lines) =>
    read(
      lines
        .map((line) =>
          paragraph(
            line
              .split("\t")
              .map((text) => run(text))
              .join("<w:r><w:tab/></w:r>"),
          ),
        )
        .join(""),
    );

  it("is a table if every line fills its columns", async () => {
    expect(await typed("Item\tTenant\tLandlord", "Roof\t\t£5\t£200", "Garden\t£10\t£15")).toBe(
      "| Item | Tenant | Landlord |\n| --- | --- | --- |\n| Roof | £5 | £200 |\n| Garden | £10 | £15 |",
    );
  });

  it("is named as unread if a value may be under either header", async () => {
    expect(await typed("Item\tTenant\tLandlord", "Water\t£30\t", "Roof\t\t£200")).toBe(
      "[Not read: the columns of a table]\nItem Tenant Landlord\nWater £30\nRoof £200",
    );
  });

  it("is not a list of contents", async () => {
    expect(await typed("1\tRent\t2", "2\tTerm\t3", "3\tPets\t5")).toBe("1 Rent 2\n2 Term 3\n3 Pets 5");
  });
});
