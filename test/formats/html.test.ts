import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { hiddenSpans } from "../../src/core/text/hidden.ts";
import { plainText } from "../../src/core/text/markup.ts";
import { writeContent } from "../../src/formats/content/write-content.ts";
import { partsOfHtml } from "../../src/formats/html/html-parts.ts";
import { parseHtml } from "../../src/formats/html/parse.ts";
import { TextBuilder } from "../../src/formats/text-builder.ts";

function written(parts) {
  const builder = new TextBuilder();
  writeContent(parts, builder);
  return builder.text;
}

const textOf = (html) => written(partsOfHtml(parseHtml(html)));
const shows = (cases) => it.each(cases)("%s", (html, text) => expect(textOf(html)).toBe(text));

describe("struck text is marked", () =>
  shows([
    ["It costs <s>900</s>720, on <del>Monday</del> <ins>Friday</ins>.", "It costs ~~900~~ 720, on ~~Monday~~ Friday."],
    ['<span style="TEXT-DECORATION: underline line-through">9</span> 7', "~~9~~ 7"],
    [
      "<style>.offer .was{text-decoration:line-through}</style><p class=offer><b class=was>9</b> 7<p><b class=was>8",
      "~~9~~ 7\n\n8",
    ],
    ["<del><p>One. Two.</p><ul><li>Three</ul></del>", "~~One.~~ ~~Two.~~\n\n- ~~Three~~"],
    ['<s style="text-decoration:none">9</s>', "9"],
    ["<del>a &lt;string&gt; or &lt;s&gt;</del>", "~~a <string> or \\<s>~~"],
    ["<pre>a = <del>1</del>2</pre>", "```\na = 2\n```"],
  ]));

describe("hidden text is left out", () =>
  shows([
    ['A <b hidden>x</b><b style="display : none">x</b><b style="mso-hide:all">x</b>B', "A B"],
    ['<p style="visibility:hidden">x <b style="visibility:visible">A</b>', "A"],
    ['<div style="font-size:0px">x<p style="font-size:2em">x<p style="font-size:14px">A</div>', "A"],
    ['<div style="max-height:0;overflow:hidden">x</div><p style="font-size:0.9em">A', "A"],
    ["<style><!-- /* {} */ p.draft, #old {display:none !important} --></style><p class=draft>x<p id=old>x<p>A", "A"],
    ['<style>.a{display:none}</style><p class=a style="display:block">A', "A"],
    ["<style>@media print{.a{display:none}} .b{display:none}</style><p class=a>A<p class=b>x", "A"],
    ["<style>.tab{display:none}.tab.on{display:block}</style><p class='tab on'>A<p class=tab>B", "A\n\nB"],
    ["<style>body{visibility:hidden}</style><body>A", "A"],
  ]));

describe("scripts and formulas keep their values", () =>
  shows([
    ["250<sup>1</sup> and 10<sup>-5</sup>, the 1<sup>st</sup>, Acme<sup>®</sup>", "250^1 and 10^-5, the 1st, Acme®"],
    [
      'CO<sub>2</sub>, 101<sub>2</sub>, log<sub>2</sub>8, 2<span style="vertical-align:super">n+1</span>',
      "CO2, 101_2, log_2 8, 2^(n+1)",
    ],
    ["<math><mn>2</mn><mfrac><mn>3</mn><mn>4</mn></mfrac></math> kg", "2 3/4 kg"],
    [
      "<math><semantics><mrow><mi>y</mi><mo>=</mo><mfrac><mrow><mi>a</mi><mo>+</mo><msup><mn>10</mn><mn>5</mn></msup></mrow><msqrt><mi>x</mi></msqrt></mfrac></mrow><annotation>tex</annotation></semantics></math>",
      "y = (a+10^5)/(√x)",
    ],
  ]));

describe("a form shows what is filled in", () =>
  shows([
    ["<p>Keep: <input type=radio> hens <input type=radio checked>bees", "Keep: [ ] hens [x] bees"],
    ["<div><input type=checkbox></div><div>Swimming</div><p>Sign", "[ ] Swimming\n\nSign"],
    [
      "Name:<input value=Ann> <input placeholder=x><input type=password value=x><input type=hidden value=x>",
      "Name: Ann",
    ],
    ["Plot <select><option>1<option selected>2</select> <textarea>Dry</textarea>", "Plot 2 Dry"],
    ["<input type=radio name=__tabbed_1 checked><p>A", "A"],
  ]));

describe("lists have the numbers that are shown", () =>
  shows([
    ["<ol start=0><li>A<li value=7>B<ol type=a><li>C</ol><li>D</ol>", "0. A\n7. B\n  - a. C\n8. D"],
    ["<ol reversed><li>A<li>B</ol>", "2. A\n1. B"],
    ['<ol start=4 style="list-style:upper-roman inside"><li><p>A</ol>', "- IV. A"],
    ["<dl><dt>Phone</dt><dd>123</dd><dt>Hours:</dt><dd><p>9 to 5</p></dd></dl>", "Phone: 123\n\nHours: 9 to 5"],
  ]));

describe("every value of a table is under its own header", () => {
  shows([
    [
      "<table><caption>Flues</caption><tr><th>Flue<th>Size<th>Price<tr><td rowspan=2>Steel<td><td>30<tr><td colspan=2>Ask | us</table>",
      "Flues\n\n| Flue | Size | Price |\n| --- | --- | --- |\n| Steel | | 30 |\n| Steel | Ask \\| us | Ask \\| us |",
    ],
    [
      "<table><tr><td rowspan=2>Room<td colspan=2>Price<tr><td>Day<td>Night<tr><td>Loft<td>1<td>2</table>",
      "| Room | Price / Day | Price / Night |\n| --- | --- | --- |\n| Loft | 1 | 2 |",
    ],
    [
      "<table><tr><th colspan=2>Fares<tr><th>Stop<th>Fare<tr><td colspan=2>North<tr><td>Quay<td>3<tr><td colspan=2>In pounds.</table>",
      "Fares\n\n| | Stop | Fare |\n| --- | --- | --- |\n| North | Quay | 3 |\n\nIn pounds.",
    ],
    ["<table><tr><th>Name<td>Ann<tr><th>Age<td>41</table>", "| Name | Ann |\n| Age | 41 |"],
    [
      "<table><thead><tr><td>A<td>B</thead><tfoot><tr><td>Sum<td>3</tfoot><tbody><tr><td rowspan=0>x<td>1<tr><td>2</tbody></table>",
      "| A | B |\n| --- | --- |\n| x | 1 |\n| x | 2 |\n| Sum | 3 |",
    ],
    [
      "<table><tr><th>Kit<th>Parts<tr><td>Tent<td><table><tr><td>Pegs<td>8<tr><td>Poles<td>2</table></table>",
      "| Kit | Parts |\n| --- | --- |\n| Tent | Pegs 8; Poles 2 |",
    ],
    [
      "<table><tr><td>Menu<td><h1>Bill</h1><table><tr><td>Tea<td>2<tr><td>Bun<td>3</table></table>",
      "Menu\n\n# Bill\n\n| Tea | 2 |\n| Bun | 3 |",
    ],
    [
      '<table><tr><th>A<th>B<tr style="text-decoration:line-through"><td>x<td>1</table>',
      "| A | B |\n| --- | --- |\n| ~~x~~ | ~~1~~ |",
    ],
  ]);

  it("bounds spans, and refuses a table that they make too large", () => {
    expect(textOf("<table><tr><td colspan=99999999 rowspan=99999999>a<td>b</table>")).toBe("| a | b |");
    expect(() => textOf(`<table>${"<tr><td colspan=1000>a<td>b".repeat(3000)}</table>`)).toThrow(/million cells/);
  });
});

describe("a document's own marks", () => {
  const MARKS = [
    "~",
    "~~",
    "%%",
    "<!--",
    "-->",
    "`",
    "```",
    "$$",
    "<s>",
    "</s>",
    "<code>",
    "</code>",
    "\\",
    " ",
    "\n",
    "|",
    ".",
  ];
  const runOf = (word, isStruck) =>
    fc
      .tuple(
        fc.array(fc.constantFrom(...MARKS), { maxLength: 3 }),
        fc.array(fc.constantFrom(...MARKS), { maxLength: 3 }),
      )
      .map(([before, after]) => ({ text: `${before.join("")} ${word} ${after.join("")}`, isStruck }));

  it("hide no word, and show no struck one", () =>
    fc.assert(
      fc.property(
        fc.array(fc.array(fc.oneof(runOf("kept"), runOf("gone", true)), { maxLength: 4 }), { maxLength: 3 }),
        (blocks) => {
          const words =
            plainText(written(blocks.map((inlines) => ({ kind: "paragraph", inlines })))).match(/kept|gone/g) ?? [];
          expect(words).toEqual(blocks.flat().flatMap(({ isStruck }) => (isStruck ? [] : "kept")));
        },
      ),
      { numRuns: 1000 },
    ));

  it("are read without their backslashes", () => {
    const text = "Use <table> or <!-- a --> for ~~5~~, 100%%, [[c|d]] and [a](b).";
    const stored = written([{ kind: "paragraph", inlines: [{ text }] }]);
    expect(hiddenSpans(stored)).toEqual([]);
    expect(plainText(stored)).toBe(text);
  });
});

it.each([
  ["marks", "<s>~</s>\\`".repeat(40_000)],
  ["style rules", `<style>${".a{display:block}@media x{".repeat(20_000)}</style>${"<p class=a>x".repeat(10_000)}`],
  ["nested tables", `${"<table><tr><td>a<td>".repeat(300)}${"<b>x</b>".repeat(30_000)}`],
  ["terms", `<table><tr><th>a<th>b<tr><td>c<td><ul>${"<li>x".repeat(30_000)}</table>`],
])("reads a page with very many %s quickly", (_, html) => {
  const before = process.cpuUsage();
  expect(textOf(html)).not.toBe("");
  expect(process.cpuUsage(before).user).toBeLessThan(3_000_000);
});

describe("text that is off the page or in its background's colour is left out", () =>
  shows([
    ['a <span style="color:white">b</span> <font color="#FFF">c</font> d', "a d"],
    ['a <span style="color:transparent">b</span>', "a"],
    ['a <span style="position:absolute;left:-9999px">b</span>', "a"],
    ['<div style="background:#123">a <b style="color:rgb(17, 34, 51)">b</b></div>', "a"],
    ['<div bgcolor="navy"><b style="color:#fff">a</b></div>', "a"],
    ['<div style="background:url(a.png)"><b style="color:#fff">a</b></div>', "a"],
    ['<b style="position:absolute;color:#fff">a</b>', "a"],
    ['<p style="color:#fff">a <a href="b">b</a>', "b"],
    ['<style>@media screen{p{background:#000}}</style><p style="color:#fff">a', "a"],
    ['<link rel="stylesheet" href="a.css"><p style="color:#fff">a', "a"],
  ]));
