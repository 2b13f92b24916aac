// @module-tag slow
import { describe, expect, it } from "vitest";
import { flatOdfOf, lineOf, pptxOf, shapeOf } from "../support/made-documents.ts";
import { pagesOf, readAs } from "../support/read-file.ts";

const titleOf = (text) => shapeOf(lineOf(text), { type: "title" });
const frameOf = (uri, data) =>
  `<p:graphicFrame><a:graphic><a:graphicData uri="${uri}">${data}</a:graphicData></a:graphic></p:graphicFrame>`;
const bodyOf = async (shapes, related) =>
  (await pagesOf("a.pptx", pptxOf([titleOf("T") + shapes], related)))[0].slice(1);

// The deck was written by python-pptx, and saved as ODP by LibreOffice.
it.each(["regatta.pptx", "regatta.odp"])("reads %s as its slides show it", async (name) => {
  expect(await readAs(name)).toMatchObject({ kind: "slides", title: "Harbour regatta", dividedInto: "slide" });
  expect(await pagesOf(name)).toEqual([
    ["# Harbour regatta", "Briefing for skippers"],
    [
      "## Fees",
      "- The entry fee is ~~450~~ 380 pounds",
      "  - A berth costs 250^1",
      "1. Sign on",
      "  - (a) Show the certificate",
      "  - (b) Collect a tally",
      "2. Launch",
      "Speaker notes: The trophy is kept by Marit Olsen.",
      "Speaker notes: Thank the volunteers.",
    ],
    [],
    [
      "## Classes",
      "| Class | Day | Start |",
      "| --- | --- | --- |",
      "| Dinghy | Saturday | 10:00 |",
      "| Keelboat | Saturday | 11:30 |",
      "| Cruiser | To be set | To be set |",
    ],
    [
      "## Entries",
      "Chart: Share of entries",
      "| | Last year | This year |",
      "| --- | --- | --- |",
      "| Dinghy | 7.5% | |",
      "| Keelboat | 40.0% | 52.5% |",
    ],
    ["## Courses", "Short course", "Four miles, inside the bay", "Long course", "Twelve miles, round the island"],
  ]);
});

describe("a PowerPoint file", () => {
  it("has its slides in the deck's order, a heading for each, and a footer once", async () => {
    const margins = shapeOf(lineOf("Harbour Club"), { type: "ftr" }) + shapeOf(lineOf("7"), { type: "sldNum" });
    const deck = pptxOf([titleOf("First") + margins, shapeOf(lineOf("No title here")) + margins, "<p:pic/>"]);
    expect(await pagesOf("a.pptx", deck)).toEqual([
      ["# First", "Footer: Harbour Club"],
      ["## Slide 2", "No title here"],
      ["[Not read: a slide of pictures]"],
    ]);
  });

  it("keeps a name beside its value, and a column under a line that spans the columns", async () => {
    const boxes = (...all) =>
      all
        .map(([text, ...box]) => shapeOf(lineOf(text), { box }))
        .reverse()
        .join("");
    const pairs = ["Fee", "380", "Day", "Friday", "Place", "Quay"];
    const grid = pairs.map((text, at) => [text, (at % 2) * 500, Math.floor(at / 2) * 60, 100, 50]);
    expect(await bodyOf(boxes(...grid))).toEqual(pairs);

    const columns = [
      ["B", 0, 100, 400, 50],
      ["C", 0, 160, 400, 300],
      ["D", 500, 100, 400, 50],
      ["E", 500, 160, 400, 300],
    ];
    expect(await bodyOf(boxes(["A", 0, 0, 900, 80], ...columns))).toEqual([..."ABCDE"]);
  });

  it("has its comments, old and new, with their replies", async () => {
    const authors = '<p188:authorLst><p188:author id="a" name="Ann"/><p188:author id="b" name="Bo"/></p188:authorLst>';
    const reply = `<p188:replyLst><p188:reply authorId="b"><p188:txBody>${lineOf("Yes.")}</p188:txBody></p188:reply></p188:replyLst>`;
    const newer = `<p188:cmLst><p188:cm authorId="a">${reply}<p188:txBody>${lineOf("Is it paid?")}</p188:txBody></p188:cm></p188:cmLst>`;
    expect(await bodyOf("", { authors, comments: newer })).toEqual([
      "Comment by Ann: Is it paid?",
      "Comment by Bo: Yes.",
    ]);

    const commentAuthors = '<p:cmAuthorLst><p:cmAuthor id="0" name="Cy"/></p:cmAuthorLst>';
    const comments = '<p:cmLst><p:cm authorId="0"><p:text>Too dear.</p:text></p:cm></p:cmLst>';
    expect(await bodyOf("", { commentAuthors, comments })).toEqual(["Comment by Cy: Too dear."]);
  });

  it("has a diagram as an outline, even if its connections make a loop", async () => {
    const points = ["Mate", "Cook", "Skipper"].map(
      (name) => `<dgm:pt modelId="${name}"><dgm:t>${lineOf(name)}</dgm:t></dgm:pt>`,
    );
    const connections = [
      ["0", "Skipper", 0],
      ["Skipper", "Cook", 1],
      ["Skipper", "Mate", 0],
      ["Cook", "Skipper", 0],
    ].map(([from, to, order]) => `<dgm:cxn srcId="${from}" destId="${to}" srcOrd="${order}"/>`);
    const diagramData = `<dgm:dataModel><dgm:ptLst><dgm:pt modelId="0" type="doc"/>${points.join("")}</dgm:ptLst><dgm:cxnLst>${connections.join("")}</dgm:cxnLst></dgm:dataModel>`;
    expect(await bodyOf(frameOf("diagram", '<dgm:relIds r:dm="diagramData"/>'), { diagramData })).toEqual([
      "- Skipper",
      "  - Mate",
      "  - Cook",
    ]);
  });

  it("has a chart's dates as dates, and trusts no count that the chart states", async () => {
    const cache = (code, value) =>
      `<c:numRef><c:numCache><c:formatCode>${code}</c:formatCode><c:ptCount val="4000000000"/><c:pt idx="3999999999"><c:v>${value}</c:v></c:pt></c:numCache></c:numRef>`;
    const chart = `<c:chartSpace><c:chart><c:plotArea><c:lineChart><c:ser><c:cat>${cache("m/d/yyyy", 45356)}</c:cat><c:val>${cache("#,##0", 1200.2)}</c:val></c:ser></c:lineChart></c:plotArea></c:chart></c:chartSpace>`;
    expect(await bodyOf(frameOf("chart", '<c:chart r:id="chart"/>'), { chart })).toContain("| 2024-03-05 | 1,200 |");
  });

  it("has an equation once, and not the stand-in for older programs", async () => {
    const power = "<m:sSup><m:e><m:r><m:t>10</m:t></m:r></m:e><m:sup><m:r><m:t>5</m:t></m:r></m:sup></m:sSup>";
    const shape = shapeOf(`<a:p><a14:m><m:oMath>${power}</m:oMath></a14:m></a:p>`);
    const both = `<mc:AlternateContent><mc:Choice Requires="a14">${shape}</mc:Choice><mc:Fallback>${shapeOf(lineOf("105"))}</mc:Fallback></mc:AlternateContent>`;
    expect(await bodyOf(both)).toEqual(["10^5"]);
  });

  it("names what it cannot read", async () => {
    const shapes = frameOf("http://x/ole", "<p:oleObj/>") + frameOf("http://x/chartex", "<chart/>");
    const { unread } = await readAs("a.pptx", pptxOf([titleOf("T") + shapes]));
    expect(unread.map(({ what }) => what)).toEqual(["an embedded object", "a chart"]);
  });
});

it("reads a flat ODP file's comments and footer, and not its placeholders' prompts", async () => {
  const frame = (role, text, more = "") =>
    `<draw:frame presentation:class="${role}" ${more}><draw:text-box><text:p>${text}</text:p></draw:text-box></draw:frame>`;
  const comment = "<office:annotation><dc:creator>Ann</dc:creator><text:p>Shorter?</text:p></office:annotation>";
  const page = `<draw:page presentation:use-footer-name="f">${frame("title", "Tides")}${frame("outline", "Click here", 'presentation:placeholder="true"')}${comment}</draw:page>`;
  const footer = '<presentation:footer-decl presentation:name="f">Harbour Club</presentation:footer-decl>';
  expect(await pagesOf("a.fodp", flatOdfOf("presentation", footer + page))).toEqual([
    ["# Tides", "Footer: Harbour Club", "Comment by Ann: Shorter?"],
  ]);
});
