import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { readPdf } from "../../src/formats/pdf/read-pdf.ts";
import { folderOf, open } from "../support/fixtures.ts";
import { pageOf, pdfOf } from "../support/made-files.ts";

const sample = (name) => readFileSync(join(import.meta.dirname, "pdf-pages", name));

async function read(bytes) {
  for await (const result of readPdf({ key: "file.pdf", uri: "file.pdf", bytes }, {})) return result;
}
const textOf = async (bytes) => (await read(bytes)).text;

const stream = (entries, data) => `<< ${entries} /Length ${data.length} >>\nstream\n${data}\nendstream`;
const say = (x, y, text, size = 10) => `BT /F ${size} Tf ${x} ${y} Td (${text}) Tj ET `;
const cjkFont = (encoding, ordering) =>
  `<< /Type /Font /Subtype /Type0 /BaseFont /Any /Encoding /${encoding} /DescendantFonts [<< /Type /Font
  /Subtype /CIDFontType2 /BaseFont /Any /CIDSystemInfo << /Registry (Adobe) /Ordering (${ordering}) /Supplement 0 >>
  /FontDescriptor << /Type /FontDescriptor /FontName /Any /Flags 4 >> >>] >>`;
const utf16 = (text) => `<${Buffer.from(text, "utf16le").swap16().toString("hex")}>`;

/** One page. `/F` is Courier, whose glyphs are 0.6 em wide, `/G` is `font`, `/I` is a picture and `/Off` a hidden layer. */
function pageWith(content, { annotations = [], font = "null", page = "", catalog = "" } = {}) {
  const pixels = deflateSync(Buffer.alloc(400 * 400)).toString("latin1");
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R /OCProperties << /OCGs [5 0 R] /D << /OFF [5 0 R] >> >> ${catalog} >>`,
    "<< /Type /Pages /Count 1 /Kids [3 0 R] >>",
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R ${page}
    /Annots [${annotations.map((_, index) => `${8 + index} 0 R`).join(" ")}]
    /Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Courier >> /G ${font} >>
    /XObject << /I 6 0 R >> /Properties << /Off 5 0 R >> /ExtGState << /Half << /ca 0.4 >> >> >> >>`,
    stream("", content),
    "<< /Type /OCG /Name (Answers) >>",
    stream(
      "/Subtype /Image /Width 400 /Height 400 /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /FlateDecode",
      pixels,
    ),
    stream("/Subtype /Form /BBox [0 0 10 10]", ""),
    ...annotations.map((entries) => `<< /Type /Annot ${entries} >>`),
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.5\n${body}trailer\n<< /Root 1 0 R >>\n%%EOF\n`, "latin1");
}

const LINE = say(100, 600, "The pump costs 450 380 pounds a year to run and keep.");
/** The corners of "450" in that line. */
const PRICE = "/Rect [189 597 209 610] /QuadPoints [189 610 209 610 189 597 209 597]";
const PLAIN = "The pump costs 450 380 pounds a year to run and keep.";
const STRUCK = PLAIN.replace("450", "~~450~~");

describe("a PDF's form", () => {
  it("has each value and tick beside its label", async () => {
    expect(await textOf(sample("allotment-form.pdf"))).toContain(
      [
        "Name of applicant: Tamsin Orrell",
        "Plot wanted: Plot 14B",
        "Yearly rent agreed: 86 pounds",
        "[ ] I will keep hens on the plot.",
        "[x] I will keep bees on the plot.",
      ].join("\n\n"),
    );
  });

  it("gives choices as shown and radio buttons, and no password or hidden field", async () => {
    const radio = (x, state) =>
      `/Subtype /Widget /FT /Btn /Ff 32768 /T (paid) /V /No /Rect [${x} 558 ${x + 10} 568] /AP << /N << /${state} 7 0 R >> >>`;
    const labels = [
      say(100, 600, "County: __________"),
      say(100, 560, "Paid:"),
      say(152, 560, "Yes"),
      say(192, 560, "No"),
    ];
    const annotations = [
      "/Subtype /Widget /FT /Ch /T (c) /V (K) /Opt [[(D) (Devon)] [(K) (Kent)]] /Rect [146 596 230 612]",
      radio(138, "Yes"),
      radio(178, "No"),
      "/Subtype /Widget /FT /Tx /Ff 8192 /T (pin) /V (hunter2) /Rect [146 500 230 514]",
      "/Subtype /Widget /FT /Tx /F 2 /T (score) /V (internal) /Rect [146 450 230 464]",
      "/Subtype /Widget /FT /Tx /T (t7) /TU (Berth) /V (B12) /Rect [146 300 230 314]",
    ];
    expect(await textOf(pageWith(labels.join(""), { annotations }))).toBe(
      "County: Kent\n\nPaid: [ ] Yes [x] No\n\nBerth: B12",
    );
  });

  it("is refused, or named as unread, if it is only XFA", async () => {
    const catalog = "/AcroForm << /Fields [] /XFA [(template) 7 0 R] >>";
    await expect(read(pageWith(say(100, 600, "Please wait..."), { catalog }))).rejects.toThrow(/XFA form.*Print it/);
    expect((await read(pageWith(LINE, { catalog }))).unread).toMatchObject([{ what: "the fields of an XFA form" }]);
  });
});

describe("a PDF's annotations", () => {
  it("include sticky notes and text boxes", async () => {
    expect(await textOf(sample("annotated.pdf"))).toContain(
      "Comment: Ask the sweep about the jackdaw nest.\n\nText box: Next sweep booked for 9 April.",
    );
  });

  it.each([
    [`/Subtype /Highlight ${PRICE} /T (Ann) /Contents (Too dear.)`, `${PLAIN}\n\nHighlight by Ann: “450” Too dear.`],
    [`/Subtype /StrikeOut ${PRICE}`, STRUCK],
    [`/Subtype /Square ${PRICE} /IC [0 0 0] /C [0 0 0]`, PLAIN.replace("450", "[redacted]")],
    [`/Subtype /Text ${PRICE} /F 2 /Contents (Hidden.)`, PLAIN],
    [`/Subtype /Ink ${PRICE} /InkList [[1 1 5 5]]`, `${PLAIN}\n\n[Not read: handwriting or a drawing]`],
  ])("are read as shown: %s", async (annotation, expected) => {
    expect(await textOf(pageWith(LINE, { annotations: [annotation] }))).toBe(expected);
  });
});

describe("a PDF's marks", () => {
  it("keep a superscript apart from its number", async () => {
    const text = await textOf(sample("lig.pdf"));
    expect(text).toContain("is 10^5 cells per litre. The survey fee was 250^1 and is paid.");
    expect(text).toContain("official certificate for the flue");
  });

  it("are read from a page that a browser printed", async () => {
    const text = await textOf(sample("marks-chromium.pdf"));
    expect(text).toContain("The pump costs ~~450~~ 380 pounds. The visit is on Monday.");
    expect(text).toContain("It gives off CO2 on the 3rd day.");
    expect(text).toMatch(/~~The old boiler [^~]* were ordered\.~~ It goes now\./);
    expect(text).toContain("The buyer is [redacted] of Holm.");
    expect(text).toContain("~~20~~ 18");
    expect(text).toContain("[x] Flue checked\n\n[ ] Tank drained");
    expect(text.match(/White .* is read/g)).toHaveLength(3);
    expect(text).not.toMatch(/4417|Edda|never|Far away/);
  });

  it.each([
    ["a line through a word", "190 603 m 208 603 l S", STRUCK],
    ["a thin bar through a word", "190 602.5 18 0.7 re f", STRUCK],
    ["an underline", "190 598.5 m 208 598.5 l S", PLAIN],
    ["a rule across the page", "20 603 m 590 603 l S", PLAIN],
  ])("tell %s", async (_, drawn, expected) => {
    expect(await textOf(pageWith(LINE + drawn))).toBe(expected);
  });
});

describe("a PDF's hidden text", () => {
  const SECRET = say(100, 400, "Secret");
  const PICTURE = "q 300 0 0 100 50 350 cm /I Do Q ";

  it.each([
    ["invisible", `3 Tr ${SECRET}`],
    ["white on white", `1 g ${SECRET}`],
    ["red on red", `1 0 0 rg 90 390 99 30 re f ${SECRET}`],
    ["painted over", `${SECRET} 1 g 90 390 99 30 re f`],
    ["off the page", say(700, 400, "Secret")],
    ["clipped away", `0 0 10 10 re W n ${SECRET}`],
    ["in a hidden layer", `/OC /Off BDC ${SECRET} EMC`],
  ])("is left out when it is %s", async (_, content) => {
    expect(await textOf(pageWith(LINE + content))).toBe(PLAIN);
  });

  it.each([
    ["white on a picture", `${PICTURE} 1 g ${SECRET}`],
    ["the OCR of a picture", `${PICTURE} 3 Tr ${SECRET}`],
    ["the OCR under a picture", `q 3 Tr ${SECRET} Q ${PICTURE}`],
    [
      "white on thin strips",
      `${Array.from({ length: 30 }, (_, row) => `90 ${390 + row} 99 1 re f`).join(" ")} 1 g ${SECRET}`,
    ],
    ["white on a crowded map", `90 390 99 30 re f ${"101 396 1 1 re f 110 396 1 1 re f ".repeat(300)} 1 g ${SECRET}`],
    ["white on a page of very many shapes", `${"9 9 1 1 re f ".repeat(21_000)} 90 390 99 30 re f 1 g ${SECRET}`],
    ["under a tint", `${SECRET} /Half gs 90 390 99 30 re f`],
    ["inside a frame", `${SECRET} 90 380 99 50 re 92 382 95 46 re f*`],
  ])("does not include what is %s", async (_, content) => {
    expect(await textOf(pageWith(LINE + content))).toBe(`${PLAIN}\n\nSecret`);
  });
});

describe("a PDF's scripts", () => {
  it.each([
    ["ja.pdf", "図書館は毎週月曜日に休館します。"],
    ["mixed.pdf", "図書館は毎週月曜日に休館します。"],
    ["zh.pdf", "社区图书馆每周一闭馆，其余时间从上午九点开放到晚上八点。"],
    ["ar.pdf", "المكتبة مغلقة يوم الاثنين. رسوم الاشتراك 120 دينارا في السنة."],
    ["he.pdf", "הספרייה סגורה ביום שני. דמי המנוי הם 120 שקלים לשנה."],
  ])("are read from %s", async (name, expected) => {
    expect(await textOf(sample(name))).toContain(expected);
  });

  it.each(["rtl-chromium.pdf", "rtl-libreoffice.pdf"])("keep numbers, brackets and Latin words in %s", async (name) => {
    const text = await textOf(sample(name));
    expect(text).toContain("המחיר של Raspberry Pi 5 הוא 1,250.50 שקלים (כולל מס) מאז 2024.");
    expect(text).toContain("ההנחה היא 15% והמחיר ~~450~~ 380 שקלים.");
    expect(text).toContain("لا يعمل نظام Linux في المكتبة (الطابق الثاني) قبل الساعة 9:30 صباحا.");
    expect(text).toContain("السعر ١٢٥ دينارا، والسلام عليكم.");
    expect(text).toContain("The sign on the door of the library says ברוכים הבאים in Hebrew.");
    expect(text.replace(/\p{Mn}/gu, "")).toContain("שלום עליכם.");
  });

  it("include Korean, and vertical Japanese from right to left", async () => {
    const korean = `BT /G 10 Tf 100 600 Td ${utf16("도서관은 월요일에 쉽니다")} Tj ET`;
    expect(await textOf(pageWith(korean, { font: cjkFont("UniKS-UCS2-H", "Korea1") }))).toBe(
      "도서관은 월요일에 쉽니다",
    );

    const columns = `BT /G 10 Tf 486 700 Td ${utf16("日に休館します")} Tj 14 0 Td ${utf16("図書館は毎週月曜")} Tj ET`;
    expect(await textOf(pageWith(columns, { font: cjkFont("UniJIS-UCS2-V", "Japan1") }))).toBe(
      "図書館は毎週月曜日に休館します",
    );
  });

  it("are named as unread if their font maps to no characters", async () => {
    const glyphs = "BT /G 10 Tf 100 400 Td <002b0048004f0003005a0052001400150003> Tj ET";
    const { text, unread } = await read(pageWith(LINE + glyphs, { font: cjkFont("Identity-H", "Identity") }));
    expect(text).toBe(`${PLAIN}\n\n[Not read: 9 characters in a font with no Unicode mapping]`);
    expect(unread).toHaveLength(1);
  });

  it("are found by their words once added", { tags: "slow" }, async () => {
    const clew = await open();
    await clew.add(folderOf({ "ar.pdf": sample("ar.pdf"), "ja.pdf": sample("ja.pdf") }));
    expect((await clew.search("الاثنين", { mode: "keyword" })).results).toHaveLength(1);
    expect((await clew.search("休館", { mode: "keyword" })).results).toHaveLength(1);
  });
});

describe("a PDF's page", () => {
  it.each([
    ["/Rotate 90", "0 1 -1 0 700 0 cm "],
    ["/Rotate 180", ""],
    ["", "-1 0 0 -1 612 792 cm "],
  ])("is read upright with %s %s", async (page, turn) => {
    expect(await textOf(pageWith(`${turn}${LINE} 190 603 m 208 603 l S`, { page }))).toBe(STRUCK);
  });

  it("says where damage kept part of it from being read", async () => {
    const { text, unread } = await read(pageWith(`${LINE} /Pattern cs /Missing scn ${say(100, 400, "Lost")}`));
    expect(text).toBe(`${PLAIN}\n\n[Not read: a damaged part of the page]`);
    expect(unread).toHaveLength(1);
  });

  it("does not take a watermark for its title or its words", async () => {
    const { title, text } = await read(sample("water.pdf"));
    expect(title).toBe("Roof survey");
    expect(text.match(/.*DRAFT.*/g)).toEqual(["Watermark: DRAFT"]);
    expect(await textOf(pageWith(`${LINE} 0.8 g ${say(150, 400, "COPY", 80)}`))).toBe(`${PLAIN}\n\nWatermark: COPY`);
  });

  it("keeps a letterhead once and each invoice number, and drops page numbers", async () => {
    const invoice = (page) => [
      [72, 30, "Holm Joinery, VAT 4471", 8],
      [72, 42, `Invoice ${1040 + page}`, 8],
      ...pageOf("Shelves were fitted in the hall.", "Payment is due in thirty days.", "Thank you for your order."),
      [72, 760, `Registered in Kent | Page ${page} of 3`, 8],
    ];
    const text = await textOf(pdfOf([1, 2, 3].map(invoice)));
    expect(text.split("\f").map((page) => page.match(/(?:Header|Footer): .*/g))).toEqual([
      ["Header: Holm Joinery, VAT 4471", "Header: Invoice 1041", "Footer: Registered in Kent"],
      ["Header: Invoice 1042"],
      ["Header: Invoice 1043"],
    ]);
  });
});

describe("blocks that stand side by side", () => {
  const linesOf = async (bytes) => (await textOf(bytes)).split("\n\n");

  it("are read one after the other, as a sidebar and its page", async () => {
    const lines = await linesOf(sample("cv-chromium.pdf"));
    expect(lines.slice(1, 9)).toEqual([
      "## Contact",
      "noor@example.org +44 7700 900123",
      "## Skills",
      "C++ C# SQL",
      "## Languages",
      "Arabic, native French, B2",
      "## Experience",
      "Lead engineer 2021 – 2025",
    ]);
    expect(lines).toContain("Engineer 2017 – 2021");
  });

  it("keep each price with its own item", async () => {
    expect((await linesOf(sample("prices-chromium.pdf"))).slice(1, 9)).toEqual([
      "## Cuts",
      "Dry cut £18",
      "Wash and cut £26",
      "Child £12^50",
      "Fringe £5",
      "## Colour",
      "Roots £48",
      "Full head ~~£75~~ £65",
    ]);
  });

  it("keep an invoice's addresses apart, and its letterhead out of the table beside it", async () => {
    expect(await linesOf(sample("invoice-chromium.pdf"))).toEqual(
      expect.arrayContaining([
        "14 Mill Lane Ludlow SY8 1AB +44 1584 870 221",
        "Bill to Marta Quill 3 Orchard Row Hereford",
        "Ship to The Old Forge Bridge Street Leominster",
      ]),
    );
  });

  it.each([":", ""])("are not labels that end in '%s', with values that were painted after them", async (mark) => {
    const column = (x, ...texts) => texts.map((text, row) => say(x, 600 - 24 * row, text)).join("");
    const page = column(100, `Tenant${mark}`, `Town${mark}`) + column(200, "Ravi Shah", "Ludlow");
    expect((await linesOf(pageWith(page))).join(" ")).toBe(`Tenant${mark} Ravi Shah Town${mark} Ludlow`);
  });
});

describe("a form with labels above its fields", () => {
  it("has each value after its label, and each tick under its header", async () => {
    expect((await textOf(sample("permit-form.pdf"))).split(/\n+/).slice(1)).toEqual([
      "First name: Ines Surname: Varga",
      "Phone Postcode: LS1 4AP",
      "Resident? Yes [ ] No [x]",
      "| | Daily | Weekly | Never |",
      "| --- | --- | --- | --- |",
      "| Car | [ ] | [x] | [ ] |",
      "| Bus | [ ] | [ ] | [x] |",
      "| Bike | [x] | [ ] | [ ] |",
    ]);
  });

  it("is not one whose labels stand under its fields", async () => {
    const field = (y, value) => `/Subtype /Widget /FT /Tx /T (${value}) /V (${value}) /Rect [100 ${y} 250 ${y + 14}]`;
    const page = pageWith(say(100, 590, "Name") + say(100, 550, "Town"), {
      annotations: [field(600, "Ines"), field(560, "Leeds")],
    });
    expect((await textOf(page)).split(/\s+/)).toEqual(["Ines", "Name", "Leeds", "Town"]);
  });
});

it("closes the thin space after a number's sign, and keeps those around an operator", async () => {
  const page = "BT /F 10 Tf 100 600 Td [(It scored \\(+) -130 (1 or +) -130 (2\\) when x +) -130 (3 held.)] TJ ET";
  expect(await textOf(pageWith(page))).toBe("It scored (+1 or +2) when x + 3 held.");
});
