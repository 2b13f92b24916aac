import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { areNamesAndFiguresQuoted } from "../../src/core/answer/compose/grounding.ts";
import { textOf, VisibleText } from "../../src/core/display/visible-text.ts";
import { skippedLines } from "../../src/core/terminal/sources/skipped.ts";
import { plainText } from "../../src/core/text/markup.ts";
import { parseValue } from "../../src/core/text/values/parse-value.ts";
import { fold, wordsOf } from "../../src/core/text/words.ts";
import { withStrikesMarked } from "../../src/formats/org/strike-through.ts";
import { folderOf, keysIn, keysOf, open, problemsOf } from "../support/fixtures.ts";

async function added(files) {
  const folder = folderOf(files);
  const clew = await open({ embedder: false, ocr: false, cwd: folder });
  const found = async (words) => keysOf(await clew.search(words, { mode: "keyword" }));
  return { clew, folder, found, report: await clew.add(folder) };
}

const shown = (text) => textOf(new VisibleText(text, { start: 0, end: 0 }).words({ start: 0, end: text.length }));

const DATA = Buffer.concat(
  Array.from({ length: 60 }, (_, index) => createHash("sha512").update(`${index}`).digest()),
).toString("base64");
const WRAPPED = DATA.replace(/.{76}/g, "$&\n");

describe("an embedded picture", () => {
  it.each([
    ["a.md", `![photo](data:image/png;base64,${DATA})`],
    ["a.md", `![][image1]\n\n[image1]: <data:image/png;base64,${DATA}>`],
    ["a.md", `<img alt="photo" src="data:image/png;base64,${WRAPPED}">`],
    ["a.md", `![](data:image/svg+xml,${encodeURIComponent(`<svg>${DATA}</svg>`)})`],
    ["a.txt", `data:image/jpeg;charset=utf-8;base64,${DATA}`],
    ["a.org", `[[data:image/png;base64,${DATA}]]`],
  ])("is not stored, and lines keep their numbers, in %s: %#", async (name, picture) => {
    const before = `The shed is red.\n\n${picture}\n\n`;
    const { clew, report } = await added({ [name]: `${before}The loft fuse is nine.` });

    expect(problemsOf(report)).toEqual([]);
    expect((await clew.show(name)).text.replaceAll("\n", "").length).toBeLessThan(80);
    expect((await clew.grep("loft fuse")).matches).toMatchObject([{ line: before.split("\n").length }]);
    expect((await clew.links()).unresolved).toEqual([]);
  });

  it("does not count towards the size limit", { tags: "slow" }, async () => {
    const large = DATA.repeat(2200);
    const { clew, report } = await added({
      "a.md": `Café. ![](data:image/png;base64,${large})`,
      "b.html": `<p>Teak.<img src="data:image/png;base64,${large.replace(/.{76}/g, "$&\r\n")}">`,
      "c.excalidraw.md": `# Text Elements\nOak\n%%\n# Drawing\n\`\`\`compressed-json\n${large}\n\`\`\`\n%%`,
      "d.md": "Too many words. ".repeat(700_000),
    });

    expect(problemsOf(report)).toEqual(["d.md too-large"]);
    expect((await clew.show("a.md")).text).toBe("Café. ![](data:…)");
    expect(await keysIn(clew)).toEqual(["a.md", "b.html", "c.excalidraw.md"]);
  });
});

describe("an Excalidraw note", () => {
  const HEAD = `---\nexcalidraw-plugin: parsed\n---\n==⚠  Switch to EXCALIDRAW VIEW in the MORE OPTIONS menu. ⚠==\n\n`;
  const WORDS =
    "# Excalidraw Data\n\n## Text Elements\nThe soakaway is here ^k3Jd8sQa\n\n## Element Links\np0Qw3rTy: [[Hull]]\n\n";
  const drawing = (language, data) => `## Drawing\n\`\`\`${language}\n${data}\n\`\`\`\n%%`;

  it("shows no block id, even with a space after it", () => {
    expect(plainText("The soakaway is here ^k3Jd8sQa \nOak")).not.toContain("k3Jd8sQa");
  });

  it.each([
    ["Drains.excalidraw.md", `${HEAD}${WORDS}%%\n${drawing("compressed-json", WRAPPED)}`],
    ["Drains.md", `${HEAD}%%\n${WORDS}${drawing("json", '{\n"type": "excalidraw"\n}')}`],
    ["Drains.md", `${HEAD}${WORDS}%%\n${drawing("compressed-json", WRAPPED)}`.replaceAll("\n", "\r\n")],
  ])("has its name, words and links, and no data, in %s: %#", async (name, note) => {
    const { clew, report, found } = await added({ [name]: note, "Hull.md": `![[${name.slice(0, -3)}]]` });
    const { document, text } = await clew.show(name);

    expect([problemsOf(report), document.title]).toEqual([[], "Drains"]);
    expect(text.split(/[\r\n]+/).slice(3)).toEqual(["The soakaway is here ^k3Jd8sQa", "[[Hull]]", ""]);
    expect(await found("soakaway")).toEqual([name]);
    expect((await clew.links()).unresolved).toEqual([]);
  });
});

describe("a superscript", () => {
  it.each(["250<sup>1</sup>", "250[^1]", "250¹", "250₁", "250①"])("never joins its number: %s", async (fee) => {
    const { clew, found } = await added({ "a.md": `---\nfee: ${fee}\n---\nThe fee is ${fee} pounds.` });

    expect([await found("2501"), await found("250")]).toEqual([[], ["a.md"]]);
    expect(shown(fee) + plainText(fee) + fold(fee)).not.toContain("2501");
    expect(parseValue(fee, { kind: "number" })).toEqual({ fault: "is not a number" });
    expect(areNamesAndFiguresQuoted("It is 2501 pounds.", [`The fee is ${fee} pounds.`])).toBe(false);
    expect((await clew.list("", { where: "fee=2501" })).documents).toEqual([]);
  });

  it("is shown as raised, and stays with a unit or a formula", () => {
    expect([shown("10<sup>5</sup> m"), plainText("10<sup>5</sup> m")]).toEqual(["10^5 m", "10^5 m"]);
    expect(shown("1<sup>st</sup> ~~2<sup>3</sup>~~")).toBe("1st");
    expect(wordsOf("m² H₂O Smith¹ 1½").map(({ folded }) => folded)).toEqual(["m2", "h2o", "smith", "1", "1", "1⁄2"]);
  });
});

describe("text that the page hides or strikes out", () => {
  it.each([
    ["a.org", "It was +teak from Ned+, once."],
    ["a.org", "| +teak+ | 2 |"],
    ["a.md", '<span style="display: none">teak</span>'],
    ["a.md", "<div hidden>\n<div>elm</div>\n\nteak\n</div>"],
    ["a.md", "<span style='color:red;text-decoration:line-through'>teak</span>"],
    ["a.md", '<font style="font-size:0">teak</font>'],
    ["a.md", "<style>\n.teak { color: red }\n</style>"],
  ])("is not found in %s: %s", async (name, text) => {
    const { found } = await added({ [name]: `Oak.\n\n${text}\n\nAsh.` });
    expect([await found("teak"), await found("oak"), await found("ash")]).toEqual([[], [name], [name]]);
  });

  it.each([
    '<span class="not hidden" style="font-size:0.9em; overflow: hidden">teak</span>',
    "`<span hidden>teak</span>`",
    "<span hidden>teak",
    "+teak+",
  ])("does not include %s in Markdown", (text) => expect(plainText(text)).toContain("teak"));

  it.each([
    "C++ and C++",
    "a + b + c",
    "+44 20 7946, +44 20 7947",
    "|---+---+---|",
    "=a +b+ c=",
    "#+BEGIN_SRC c\nx = +a+ b\n#+END_SRC",
    "+ one\n+ two",
  ])("does not include %j in Org", (text) => expect(withStrikesMarked(text)).toBe(text));
});

it("keeps each value of a table with empty cells under its own header", async () => {
  const { clew } = await added({
    "Cabins.md": "| Cabin | Beds | Sauna | Price |\n|-|-|-|-|\n| Hazel || yes | 80 |\n| Rowan | 4 | | 95 |",
  });
  expect((await clew.ask("What is the price of Hazel?")).answer).toBe("80");
  expect((await clew.ask("What is the price of Rowan?")).answer).toBe("95");
  expect((await clew.ask("How many beds does Hazel have?")).answer ?? "").not.toMatch(/yes|80|4/);
});

describe("vowel marks", () => {
  it("are ignored in Hebrew and Arabic, with hamza and tatweel", async () => {
    const { clew, found } = await added({
      "he.md": "הַלֶּחֶם נאפה בתנור.",
      "ar.md": "المَكْتَبَةُ قريبة من بيت أحمد. كتـــاب",
      "أَحْمَد.md": "Oak.",
    });

    expect([await found("הלחם"), await found("בַּתַּנּוּר")]).toEqual([["he.md"], ["he.md"]]);
    expect([await found("المكتبة"), await found("كتاب")]).toEqual([["ar.md"], ["ar.md"]]);
    expect(await found("احمد")).toContain("ar.md");
    expect((await clew.show("احمد")).text).toBe("Oak.");
  });

  it.each([
    ["काम", "कम"],
    ["ข้าว", "ขาว"],
    ["がき", "かき"],
  ])("that are letters keep %s apart from %s", async (marked, bare) => {
    const { clew } = await added({ [`${marked}.md`]: "Oak." });
    expect(fold(marked)).not.toBe(fold(bare));
    expect([(await clew.list(marked)).count, (await clew.list(bare)).count]).toEqual([1, 0]);
  });
});

describe.each([
  ["NFD", "NFC"],
  ["NFC", "NFD"],
])("a name that is %s on the disk and typed as %s", (stored, typed) => {
  const [NOTE, FOLDER] = ["Été/Café Zoë.md", "Été"].map((name) => name.normalize(typed));
  const files = {
    ["Été/Café Zoë.md".normalize(stored)]: "Opens at nine.",
    "Other/a.md": `[it](../${encodeURI(NOTE)})`,
  };

  it("is found as a path, a folder and a link", async () => {
    const { clew, folder } = await added(files);

    expect((await clew.show(join(folder, NOTE))).text).toBe("Opens at nine.");
    expect((await clew.list("", { folder: FOLDER })).count).toBe(1);
    expect((await clew.grep("nine", { folder: join(folder, FOLDER) })).matches).toHaveLength(1);
    expect((await clew.links()).unresolved).toEqual([]);
  });

  it("can be added, be a scope, and be removed once it is gone", async () => {
    const folder = folderOf(files);
    const clew = await open({ embedder: false, cwd: folder });

    expect((await clew.add(FOLDER)).documents).toBe(1);
    expect(await keysIn(clew, { source: join(folder, FOLDER) })).toHaveLength(1);

    rmSync(join(folder, FOLDER.normalize(stored)), { recursive: true });
    await clew.remove(join(folder, FOLDER));
    expect((await clew.status()).documents).toBe(0);
  });
});

describe("a file that is not what its name says", () => {
  it.each([
    ["a.xml", "<parts><part>teak</part></parts>", /Convert it/],
    ["a.txt", '<?xml version="1.0"?>\n<parts>teak</parts>\n', /It is XML/],
    ["a.dat", '<svg xmlns="http://www.w3.org/2000/svg"><text>teak</text></svg>', /\.svg/],
    ["a.json", '[{"wood": "teak"}]', /--records/],
    ["a.txt", Buffer.from('\ufeff{"wood": "teak"}\r\n', "utf16le"), /It is JSON/],
    ["a.tex", "\\section{Teak}", /pandoc/],
    ["a.txt", "% mine\n\\documentclass{article}", /It is LaTeX/],
    ["a.doc", Buffer.from(`d0cf11e0a1b11ae1${"00".repeat(500)}`, "hex"), /\.docx/],
  ])("is refused with a fix if it is markup or an old format: %s %#", async (name, content, message) => {
    const clew = await open({ embedder: false });
    const report = await clew.add(join(folderOf({ [name]: content }), name));

    expect(report.documents).toBe(0);
    expect(report.failures).toMatchObject([{ message: expect.stringMatching(message) }]);
  });

  const WEB_ARCHIVE = [
    'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b',
    "Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n",
    "<p class=3D'a'>The caf=C3=A9 opens.</p>\n--b--\n",
  ].join("\n");

  it.each([
    ["a.txt", "<!DOCTYPE html><html><body><p>The caf&eacute; opens.</p></body></html>"],
    ["a.mht", WEB_ARCHIVE],
    ["a.doc", WEB_ARCHIVE],
  ])("is read as what it is: %s", { tags: "slow" }, async (name, content) => {
    const clew = await open({ embedder: false });
    await clew.add(join(folderOf({ [name]: content }), name));
    expect((await clew.show(name)).text).toBe("The café opens.");
  });

  it("does not include a note that only starts with markup", async () => {
    const { report } = await added({ "a.md": '{"title": "Hull"}\n\nOak.', "b.md": "<html> opens a page." });
    expect([report.documents, problemsOf(report)]).toEqual([2, []]);
  });
});

it("names every skipped format, and says how to convert the common ones", async () => {
  const { report } = await added({
    "a.md": "Oak.",
    "b.ppt": "x",
    "c.mp3": "x",
    "d.one": "x",
    "e.pages": "x",
    "f.wav": "x",
  });

  expect(skippedLines(report.skipped)).toEqual([
    "Skipped: 5 not a format that is read (.mp3, .one, .pages, .ppt, .wav).",
    expect.stringMatching(/^\.one: In OneNote/),
    expect.stringMatching(/^\.pages: In Pages/),
    expect.stringMatching(/^\.ppt: Save it as \.pptx/),
  ]);
});
