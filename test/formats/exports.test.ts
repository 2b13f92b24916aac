import { createHash } from "node:crypto";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { folderOf, keysIn, keysOf, open, problemsOf, reasonsOf } from "../support/fixtures.ts";
import { namesOf, rowsOf } from "../support/graphs.ts";
import { writeFiles } from "../support/places.ts";

async function added(files) {
  const folder = folderOf(files);
  const clew = await open({ embedder: false, ocr: false, cwd: folder });
  return {
    clew,
    folder,
    report: await clew.add(folder),
    found: async (words) => keysOf(await clew.search(words, { mode: "keyword" })),
    textOf: async (name) => (await clew.show(name)).text,
    listed: async () => (await clew.list("")).documents.map(({ title, date }) => `${date.slice(0, 10)} ${title}`),
    linksOf: async (name) => (await clew.links(name)).outgoing.map(({ target }) => target?.title),
  };
}

describe("TOML front matter", () => {
  const NOTE = `+++
title = "Chimney visit"
date = 2023-05-04T23:30:00-07:00
sweep = "Ned Harker"
aliases = [
  "Flue",
]
[taxonomies]
tags = ["house", "winter"]
+++

The cowl was replaced.`;

  it.each([NOTE, NOTE.replaceAll("\n", "\r\n")])(
    "gives the title, date, aliases, tags and properties",
    async (note) => {
      const { clew, report, listed, linksOf } = await added({ "a.md": note, "b.md": "See [[Flue]]." });

      expect(problemsOf(report)).toEqual([]);
      expect(await listed()).toContain("2023-05-05 Chimney visit");
      expect(await linksOf("b.md")).toEqual(["Chimney visit"]);
      expect(await namesOf(clew, "Topic")).toEqual(["house", "winter"]);
      expect((await clew.ask("Who is the sweep of the chimney visit?")).answer).toBe("Ned Harker");
    },
  );

  it("restricts a note to its readers, and to the owner if they are misplaced or it does not parse", async () => {
    const { clew, report } = await added({
      "bob.md": '+++\nreaders = ["bob"]\n+++\nA boat.',
      "broken.md": '+++\nreaders = ["bob"\n+++\nA boat.',
      "nested.md": '+++\n[extra]\nreaders = ["bob"]\n+++\nA boat.',
      "rule.md": "+++\nA boat.\n+++",
    });

    expect(problemsOf(report)).toEqual(["broken.md bad-front-matter", "nested.md bad-front-matter"]);
    expect(await keysIn(clew.as("bob"))).toEqual(["bob.md", "rule.md"]);
    expect(await keysIn(clew.as("ann"))).toEqual(["rule.md"]);
  });
});

describe("Notion's export", () => {
  const [HOUSE, GARDEN, LOFT, JOBS] = ["1a", "2b", "3c", "4d"].map((pair) => pair.repeat(16));

  it("has titles without ids, properties, links and each database once", async () => {
    const { clew, report, found, listed, linksOf } = await added({
      [`House ${HOUSE}.md`]: `# House\n\nNote: the roof is sound.\n\n[Loft (phase 2)](House/Loft%20(phase%202)%20${LOFT}.md)\n\n[Garden](https://www.notion.so/Garden-${GARDEN}?pvs=21)\n\n[Jobs](House/Jobs%20${JOBS}.csv)`,
      [`House/Garden ${GARDEN}.md`]: "The hedge is cut in August.",
      [`House/Loft (phase 2) ${LOFT}.md`]: `# Loft (phase 2)\n\nCreated: March 5, 2024 3:12 PM\nTags: wool, roof\nRelated: Garden (Garden%20${GARDEN}.md), House (../House%20${HOUSE}.md)\n\nIt needs wool.`,
      [`House/Jobs ${JOBS}.csv`]: "\ufeffName,Cost\nGutter,40",
      [`House/Jobs ${JOBS}_all.csv`]: "\ufeffName,Cost\nGutter,40\nFence,310",
    });

    expect(problemsOf(report)).toEqual([]);
    expect(reasonsOf(report)).toEqual({ "a view of a Notion database that is read whole": 1 });
    expect(await listed()).toContain("2024-03-05 Loft (phase 2)");
    expect(await linksOf("House")).toEqual(["Loft (phase 2)", "Garden", "Jobs"]);
    expect(await linksOf("Loft (phase 2)")).toEqual(["Garden", "House"]);
    expect(await namesOf(clew, "Topic")).toEqual(["roof", "wool"]);
    expect(await found(`20${GARDEN}`)).toEqual([]);
    expect((await clew.ask("What is the cost of the Fence?")).answer).toBe("310");
  });

  it("is read from HTML too, with its check boxes and tags", async () => {
    const page = (title, rest) =>
      `<html><head><title>${title}</title></head><body><article class="page sans"><header><h1 class="page-title">${title}</h1>${rest}</article></body></html>`;
    const { clew, textOf, listed, linksOf } = await added({
      [`Garden ${GARDEN}.html`]: page("Garden", '</header><div class="page-body"><p>A hedge.</p></div>'),
      [`Loft ${LOFT}.html`]: page(
        "Loft",
        `<table class="properties"><tbody>
        <tr class="property-row"><th><span class="icon"><svg></svg></span>Created</th><td><time>@March 5, 2024 3:12 PM</time></td></tr>
        <tr class="property-row"><th>Tags</th><td><span class="selected-value">wool</span><span class="selected-value">roof</span></td></tr>
        <tr class="property-row"><th>Paid</th><td><div class="checkbox checkbox-off"></div></td></tr>
        <tr class="property-row"><th>Related</th><td><a href="Garden%20${GARDEN}.html">Garden</a></td></tr>
        </tbody></table></header><div class="page-body"><ul class="to-do-list"><li><div class="checkbox checkbox-on"></div> <span class="to-do-children-checked">Buy wool</span></li></ul></div>`,
      ),
    });

    expect(await textOf("Loft")).toBe(
      "# Loft\n\nCreated: March 5, 2024 3:12 PM\nTags: wool, roof\nPaid: [ ]\nRelated: Garden\n\n- [x] Buy wool",
    );
    expect(await listed()).toContain("2024-03-05 Loft");
    expect(await linksOf("Loft")).toEqual(["Garden"]);
    expect(await rowsOf(clew, "Task")).toMatchObject([{ name: "Buy wool", attributes: { status: "done" } }]);
  });
});

describe("Bear's export", () => {
  const info = (more = {}) =>
    JSON.stringify({ version: 2, "net.shinyfrog.bear": { creationDate: "2022-06-07T10:08:13Z", trashed: 0, ...more } });
  const BUNDLES = {
    "Bread.textbundle/text.md": "# Bread\n#recipes/baking #slow food#\n\nSee [[Starter: rye]] and [[Starter/Feeding]].",
    "Bread.textbundle/info.json": info(),
    "Starter.textbundle/text.markdown": "# Starter: rye\n\n## Feeding\n\nFeed it daily.",
    "Starter.textbundle/info.json": info({ creationDate: "2021-01-02T10:00:00Z" }),
    "Old.textbundle/text.md": "# Old",
    "Old.textbundle/info.json": info({ trashed: 1 }),
  };
  const zipped = (files) =>
    Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))));

  it.each([
    ["folders", BUNDLES],
    ["a backup", { "Notes.bear2bk": zipped(BUNDLES) }],
  ])("gives dates, tags and links, and leaves out the trash, from %s", { tags: "slow" }, async (_, files) => {
    const { clew, report, listed, linksOf } = await added(files);

    expect(problemsOf(report)).toEqual([]);
    expect(reasonsOf(report)["in Bear's trash"]).toBe(1);
    expect(await listed()).toEqual(["2022-06-07 Bread", "2021-01-02 Starter: rye"]);
    expect(await linksOf("Bread")).toEqual(["Starter: rye", "Starter: rye"]);
    expect(await namesOf(clew, "Topic")).toEqual(["recipes", "recipes/baking", "slow food"]);
  });

  it("reads a .textpack, and fails a damaged one alone", { tags: "slow" }, async () => {
    const { report, listed } = await added({
      "Jam.textpack": zipped({ "text.md": "Boil it.", "info.json": info() }),
      "Bad.textpack": "not a zip",
    });
    expect(problemsOf(report)).toEqual(["Bad.textpack damaged"]);
    expect(await listed()).toEqual(["2022-06-07 Jam"]);
  });

  it("reads a note again when only its info.json changes", async () => {
    const { clew, folder, listed } = await added(BUNDLES);
    writeFiles(folder, { "Bread.textbundle/info.json": info({ trashed: 1 }) });
    await clew.sync();
    expect(await listed()).toEqual(["2021-01-02 Starter: rye"]);
  });
});

describe("Evernote's export", () => {
  const note = (title, body, more = "") =>
    `<note><title>${title}</title><created>20240105T101500Z</created><content><![CDATA[<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE en-note SYSTEM "http://xml.evernote.com/pub/enml2.dtd"><en-note>${body}</en-note>]]></content>${more}</note>`;
  const enex = (...notes) => `<?xml version="1.0" encoding="UTF-8"?>\n<en-export>${notes.join("\n")}</en-export>`;

  const MANUAL = "Bleed the radiators in autumn.";
  const BOILER = note(
    "Boiler &amp; café",
    `<div>The pressure should be <s>2</s> 1.5&nbsp;bar. See <a href="evernote:///view/1/s1/a/a/">Parts</a>.</div>
    <div><en-todo checked="true"/>Book the service</div>
    <ul style="--en-todo:true;"><li style="--en-checked:false;"><div>Order a valve</div></li></ul>
    <en-crypt cipher="AES">c2VjcmV0c2VjcmV0</en-crypt>
    <en-media type="text/plain" hash="${createHash("md5").update(MANUAL).digest("hex")}"/>`,
    `<tag>house</tag><tag>hot water</tag>
    <task><title>Ring Ned</title><taskStatus>open</taskStatus><dueDate>20240301T090000Z</dueDate></task>
    <resource><data encoding="base64">${btoa(MANUAL)}</data><mime>text/plain</mime><resource-attributes><file-name>manual.txt</file-name></resource-attributes></resource>`,
  );
  const PARTS = note(
    "Parts",
    "<table><tr><th>Part</th><th>Colour</th><th>Price</th></tr><tr><td>Valve</td><td></td><td>18</td></tr><tr><td>Pump</td><td>Red</td><td>240</td></tr></table>",
  );

  it("gives a document for each note and attachment", async () => {
    const { clew, report, found, textOf, listed, linksOf } = await added({ "Home.enex": enex(BOILER, PARTS) });

    expect(problemsOf(report)).toEqual([]);
    expect(report.partlyRead).toMatchObject([{ message: expect.stringContaining("encrypted text") }]);
    expect(await listed()).toEqual(["2024-01-05 Boiler & café", "2024-01-05 manual", "2024-01-05 Parts"]);
    expect(await textOf("Boiler & café")).toMatch(/should be ~~2~~ 1\.5\sbar/);
    expect(await found("c2VjcmV0c2VjcmV0")).toEqual([]);
    expect(await found("radiators")).toEqual(["Home.enex/Boiler & café/manual.txt"]);
    expect(await linksOf("Boiler & café")).toEqual(["Parts", "manual"]);
    expect(await namesOf(clew, "Topic")).toEqual(["hot water", "house"]);
    expect(await rowsOf(clew, "Task")).toMatchObject([
      { name: "Book the service", attributes: { status: "done" } },
      { name: "Order a valve", attributes: { status: "needs-action" } },
      { name: "Ring Ned", attributes: { deadline: "2024-03-01" } },
    ]);
    expect((await clew.ask("What is the price of the valve?")).answer).toBe("18");
  });

  it("keeps notes of one title apart, and the notes before a cut", async () => {
    const whole = enex(note("Day", "Rain."), note("Day", "Sun."), note("Last", "Snow."));
    const { clew, report } = await added({
      "a.enex": whole.slice(0, whole.indexOf("Snow")),
      "b.enex": "<html></html>",
    });

    expect(await keysIn(clew)).toEqual(["a.enex/Day", "a.enex/Day (2)"]);
    expect(problemsOf(report)).toEqual(["a.enex#Last damaged", "b.enex damaged"]);
  });

  it("streams an export that is larger than any document may be", { tags: "slow" }, async () => {
    const video = `<resource><data>${"QUJD".repeat(262_139)}</data><mime>video/mp4</mime></resource>`;
    const notes = Array.from({ length: 12 }, (_, index) => note(`Clip ${index}`, "A clip.", video));
    const { clew, folder, report } = await added({ "a.enex": enex(...notes) });

    expect([report.documents, problemsOf(report)]).toEqual([12, []]);
    await clew.remove(join(folder, "a.enex#Clip 3"));
    expect((await clew.status()).documents).toBe(11);
  });
});

describe("a canvas", () => {
  const box = (id, x, y, more) => ({ id, x, y, width: 100, height: 50, type: "text", ...more });
  const CANVAS = JSON.stringify({
    nodes: [
      box("sun", 900, 0, { text: "Full sun" }),
      box("quince", 10, 100, { text: "The quince goes by the wall." }),
      box("jobs", 10, 10, { text: "# Jobs\n- [ ] Dig the bed\n```\nunclosed" }),
      box("soil", 900, 200, { type: "file", file: "Notes/Soil.md", subpath: "#Clay" }),
      box("bed", 0, 0, { type: "group", label: "South bed", width: 400, height: 400 }),
    ],
    edges: [
      { id: "1", fromNode: "quince", toNode: "sun", label: "needs" },
      { id: "2", fromNode: "jobs", toNode: "soil", fromEnd: "arrow", toEnd: "none" },
    ],
  });

  it.each([{}, { ".obsidian/app.json": "{}" }])("has its cards, groups, arrows and links", async (settings) => {
    const { clew, report, textOf, linksOf } = await added({
      ...settings,
      "Garden plan.canvas": CANVAS,
      "Notes/Soil.md": "## Clay\n\nSee [[Garden plan.canvas]].",
      "New.canvas": "{}",
      "Bad.canvas": '{"nodes": [',
    });

    expect(problemsOf(report)).toEqual(["Bad.canvas damaged"]);
    expect((await textOf("Garden plan")).split("\n\n")).toEqual([
      "# Garden plan",
      "Full sun",
      "[[Notes/Soil#Clay]]",
      "## South bed",
      "The quince goes by the wall.",
      "### Jobs\n- [ ] Dig the bed\n```\nunclosed\n```",
      "## Arrows",
      "- The quince goes by the wall. → needs → Full sun\n- [[Notes/Soil#Clay]] → Jobs\n",
    ]);
    expect([await linksOf("Soil"), await linksOf("Garden plan")]).toEqual([["Garden plan"], ["Soil", "Soil"]]);
    expect(await namesOf(clew, "Task")).toEqual(["Dig the bed"]);
  });

  it("may be an Excalidraw scene, whose pictures and deleted words are left out", async () => {
    const elements = [
      { id: "f", type: "frame", name: "Yard" },
      { id: "a", type: "rectangle" },
      { id: "ta", type: "text", text: "Gut\nter", originalText: "Gutter", containerId: "a", frameId: "f" },
      { id: "b", type: "text", text: "Soakaway", containerId: null },
      { id: "old", type: "text", text: "Sewer", isDeleted: true },
      {
        id: "r",
        type: "arrow",
        startBinding: { elementId: "a" },
        endBinding: { elementId: "b" },
        endArrowhead: "arrow",
      },
      { id: "tr", type: "text", text: "drains to", containerId: "r" },
    ];
    const files = { x: { dataURL: `data:image/png;base64,${"QUJD".repeat(100)}` } };
    const { textOf } = await added({ "Drains.excalidraw": JSON.stringify({ type: "excalidraw", elements, files }) });

    expect(await textOf("Drains")).toBe(
      "# Drains\n\nSoakaway\n\n## Yard\n\nGutter\n\n## Arrows\n\n- Gutter → drains to → Soakaway\n",
    );
  });
});
