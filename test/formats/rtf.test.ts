import { describe, expect, it } from "vitest";
import { storedText } from "../support/word-files.ts";

const { raw } = String;
const FONTS = raw`{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial Cyr;}{\f2\fcharset128 MS Mincho;}{\f3\fcharset2{\*\panose 05}Symbol;}{\f4\fcharset2 Wingdings;}}`;
const COLOURS = raw`{\colortbl;\red255\green255\blue255;\red0\green0\blue90;\red0\green0\blue0;}`;
const read = (body) => storedText(raw`{\rtf1\ansi\ansicpg1252\deff0${FONTS}${COLOURS}${body}}`);

describe("an RTF file", () => {
  it.each([
    ["fonts' character sets", raw`caf\'e9 {\f1 \'e4\'e0} {\f2 \'95\\\'83A}`, "café да 表ア"],
    ["Unicode, and its substitutes", "\\u8364?5 {\\uc2\\u26481\\'93\\'8c}{\\uc0\\u-10179 \\u-8704 !}", "€5 東😀!"],
    ["symbol fonts", raw`5 {\f3 m}g {\f4 \'fe} Yes`, "5 μg [x] Yes"],
    ["escapes", raw`\{a\\b\}\~c\-d\emdash e\line f`, "{a\\b} cd—e\nf"],
    ["struck text", raw`\strike 450\strike0 380 {\striked1 x}`, "~~450~~ 380 ~~x~~"],
    ["hidden and deleted text", raw`a{\v b}{\deleted c\par}{\revised d}\v e\plain f`, "adf"],
    ["white text", raw`a{\cf1 b}{\cf1\highlight2 c}`, "a c"],
    ["blacked-out text", raw`Pets are {\highlight3 not} allowed`, "Pets are [redacted] allowed"],
    [
      "a table of tabs",
      raw`a\tab b\tab c\par d\tab 1\tab 2\par e\tab 3\tab 4\par`,
      "| a | b | c |\n| --- | --- | --- |\n| d | 1 | 2 |\n| e | 3 | 4 |",
    ],
    ["scripts", raw`10\super 5\nosupersub  and 2{\up6 3}`, "10^5 and 2^3"],
    ["a field's result", raw`{\field{\*\fldinst DATE \\@ "d"}{\fldrslt 5 May}}`, "5 May"],
    [
      "form fields",
      raw`{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt }} {\field{\*\fldinst{FORMDROPDOWN{\*\formfield{\fftype2\ffres1{\*\ffl Red}{\*\ffl Blue}}}}}{\fldrslt }}`,
      "[x] Blue",
    ],
    [
      "equations",
      raw`{\mmath{\*\moMath{\mf{\mfPr{\mctrlPr\f0 }}{\mnum{\i\mr\msty2 3}}{\mden{\mr 4}}}}{\mmathPict{\pict 00}}}`,
      "3/4",
    ],
    ["pictures", raw`a{\*\shppict{\pict\pngblip 8950}}{\nonshppict{\pict\bin3 }}{}}b{{\NeXTGraphic a.png}\'ac}`, "ab"],
    [
      "objects",
      raw`a{\object{\*\objclass Excel.Sheet.8}{\*\objdata 01}{\result b}}`,
      "a\n[Not read: an embedded spreadsheet]",
    ],
    ["a heading's style", raw`{\stylesheet{\s2 heading 2;}}\pard\s2 Fees\par\pard Low.`, "## Fees\nLow."],
    [
      "WordPad's lists",
      raw`{\pntext\f0 a)\tab}{\*\pn\pnlvlbody{\pntxta )}}One\par{\pntext\f3\'B7\tab}Two\par`,
      "- a) One\n- Two",
    ],
    [
      "lists that are not numbered in the text",
      raw`{\*\listtable{\list{\listlevel\levelnfc1\levelstartat3{\leveltext\'02\'00.;}}\listid5}}{\*\listoverridetable{\listoverride\listid5\ls1}}\ls1 One\par Two\par`,
      "- III. One\n- IV. Two",
    ],
    [
      "headers that are shown",
      raw`{\header Ref 7\par}{\headerf Unused\par}A\sect{\header Ref 7\par}B`,
      "A\nB\nHeader: Ref 7",
    ],
  ])("reads %s", async (_, body, text) => {
    expect(await read(body)).toBe(text);
  });

  it("keeps merged cells under their headers, with rows written as Word writes them", async () => {
    const row = (definition, ...cells) =>
      raw`\trowd${definition}\pard\intbl ${cells.map((cell) => raw`{${cell}\cell}`).join("")}\pard\intbl{\trowd${definition}\row}`;
    const rows = [
      row(raw`\trhdr\clcbpat2\cellx1000\cellx2000\cellx3000`, raw`\cf1 Room`, "Day", "Price"),
      row(raw`\clvmgf\cellx1000\cellx2010\cellx3000`, "Hall", "Monday", "5"),
      row(raw`\clvmrg\cellx1000\clmgf\cellx2000\clmrg\cellx3000`, "", "Shut", ""),
      row(raw`\trleft1000\cellx2000\cellx3000`, "Sunday", "7"),
    ];
    expect((await read(raw`${rows.join("")}\pard After.`)).split("\n")).toEqual([
      "| Room | Day | Price |",
      "| --- | --- | --- |",
      "| Hall | Monday | 5 |",
      "| Hall | Shut | Shut |",
      "| | Sunday | 7 |",
      "After.",
    ]);
  });

  it("reads TextEdit's fonts, line ends, lists and dark mode", async () => {
    const lines = [
      raw`{\rtf1\ansi\ansicpg1252\cocoartf2761{\fonttbl\f0\fswiss\fcharset0 Helvetica;\f1\fnil\fcharset134 PingFangSC;}`,
      raw`${COLOURS}{\*\expandedcolortbl;\cssrgb\c100000\c100000\c100000\cname textColor;;}`,
      "\\f0\\cf1 Tea \\f1 \\'b2\\'e8\\",
      "\\f0\\ls1\\ilvl0{\\listtext\t\\uc0\\u8226 \t}Milk\\",
      "{\\listtext\t2.\t}Eggs}",
    ];
    expect(await storedText(lines.join("\n"))).toBe("Tea 茶\n- Milk\n2. Eggs");
  });

  it("uses the file's code page for a font that names none", async () => {
    expect(await storedText(raw`{\rtf1\ansi\ansicpg1250 \'a3\'f3d\'9f}`)).toBe("Łódź");
  });

  it.each(["utf8", "utf16le"] as const)("is read after an editor saved it as %s", async (encoding) => {
    expect(await storedText(Buffer.from(`\ufeff${raw`{\rtf1\ansi \'a35 in `}Łódź}`, encoding))).toBe("£5 in Łódź");
  });

  it("says that it is cut off, and is refused if it is nested without end", async () => {
    expect(await storedText(raw`{\rtf1 The fee is 2`)).toBe(
      "The fee is 2\n[Not read: the end of the file, which is cut off]",
    );
    await expect(read("{".repeat(100_000))).rejects.toMatchObject({ code: "too-large" });
  });
});
