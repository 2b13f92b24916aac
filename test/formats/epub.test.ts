// @module-tag slow
import { expect, it } from "vitest";
import { epubOf } from "../support/made-documents.ts";
import { pagesOf, readAs } from "../support/read-file.ts";

// pandoc wrote the book as EPUB 3 and as EPUB 2. Its style sheet hides one sentence, and strikes out two words.
it.each(["coast.epub", "coast-2.epub"])("reads %s as a reading app shows it", async (name) => {
  expect(await readAs(name)).toMatchObject({ kind: "epub", title: "Coast guide", date: Date.parse("2021-05-04") });
  expect(await pagesOf(name)).toEqual([
    [
      "Author: Marit Olsen",
      "# Coast guide",
      "Marit Olsen",
      "2021-05-04",
      "# Cliffs",
      "Puffins nest on the north cliff. The ferry costs ~~450~~ 380 crowns for 250^1 people.",
      "1. Children count as half.",
    ],
    [
      "# Beaches",
      "| Beach | Length |",
      "| --- | --- |",
      "| Long Sand | 900 m |",
      "The old path ~~is open~~ is closed.",
    ],
  ]);
});

it.each([
  ["1. Ebb", "2. Flood"],
  ["Chapter I", "Chapter II"],
  ["Chapter One: Ebb", "Chapter Two: Flood"],
])("counts chapters as the book does, wherever its files are cut: %s", async (first, second) => {
  const pages = {
    "z.html": "<p>Why I wrote it.</p>",
    "y.html": `<p>${first}</p><p>Out.</p><p id="two">In.</p>`,
    "x.html": "<p>Still in.</p>",
  };
  const contents = [
    ["A word first", "z.html"],
    [first, "y.html"],
    [second, "Y.html#two"],
  ];
  expect(await pagesOf("a.epub", epubOf(pages, contents))).toEqual([
    ["# A word first", "Why I wrote it.", `# ${first}`, "Out."],
    [`# ${second}`, "In.", "Still in."],
  ]);
});

it("takes each page as a chapter if there are no contents", async () => {
  const book = epubOf({ "cover.html": '<img src="c.png"/>', "a.html": "<p>Out.</p>", "b.html": "<p>In.</p>" });
  expect(await pagesOf("a.epub", book)).toEqual([["Out."], ["In."]]);
});

it("names a footnote by its mark, and keeps a page's number out of the text", async () => {
  const page = `<p>It is 25<span epub:type="pagebreak">17</span>0<a epub:type="noteref" href="#n">3</a> m.</p>
    <aside epub:type="footnote" id="n" hidden="">\n<p>At low water.</p></aside>`;
  expect(await pagesOf("a.epub", epubOf({ "a.html": page }))).toEqual([
    ["It is 250^3 m.", "Footnote 3: At low water."],
  ]);
});

it("refuses a book whose pages are encrypted, but not one whose fonts are", async () => {
  const encrypting = (path) =>
    epubOf({ "a.html": "<p>Out.</p>" }, [], {
      "META-INF/encryption.xml": `<encryption><enc:EncryptedData><enc:CipherReference URI="${path}"/></enc:EncryptedData></encryption>`,
    });
  expect(await pagesOf("a.epub", encrypting("b/font.otf"))).toEqual([["Out."]]);

  const unlisted = epubOf({ "a.html": "" }, [], { "b/a.html": Uint8Array.of(9, 0, 200, 1), "rights.xml": "<kdrm/>" });
  for (const book of [encrypting("b/a.html"), unlisted])
    expect((await readAs("a.epub", book)).failure).toMatchObject({
      code: "encrypted",
      message: expect.stringContaining("DRM"),
    });
});

it("reads the rest of a book that has a damaged page, and says so", async () => {
  const book = epubOf({ "a.html": "<p>Out.</p>", "b.html": "" }, [], { "b/b.html": Uint8Array.of(9, 0, 200, 1) });
  expect(await pagesOf("a.epub", book)).toEqual([["Out."], ["[Not read: a page that is damaged]"]]);
});
