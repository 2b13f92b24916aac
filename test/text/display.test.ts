import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { keySentenceOf, layOutLead } from "../../src/core/display/lead-layout.ts";
import { stepsOf } from "../../src/core/display/steps.ts";
import { dateBeside, titleParts } from "../../src/core/display/title.ts";
import { BOAT, citationIn, KEY_SENTENCE, leadOf } from "../support/outcomes.ts";

const written = ({ before, key, after }) => (key ? `${before}«${key}»${after}` : before);
const rowsOf = ({ header, rows }) => [...(header ? [header] : []), ...rows].map((row) => row.map(written).join(" / "));

const shown = (lead, maxContext) =>
  layOutLead(lead, maxContext).blocks.flatMap((block) =>
    block.kind === "table"
      ? rowsOf(block)
      : (block.marker ? `${"  ".repeat(block.depth)}${block.marker} ` : "") + written(block.words),
  );

describe("a lead", () => {
  it("is shown without front matter, its own title or markup, and with its key sentence where it was", () => {
    expect(shown(leadOf(BOAT, KEY_SENTENCE, { title: "Petrel" }))).toEqual([
      "The hull is sound. «Ingrid is repairing the mainsail.» It goes back on in spring.",
    ]);
  });

  it.each([
    ["Key. A *b* _c_ ==d== [e][f] g[^1] <!-- h --> %% i %% j\\_k<br>l", "«Key.» A b c d e g j_k l"],
    [
      "Key. `a_b *c*`, 2 * 3 * 4, snake_case_name and x[1][2].",
      "«Key.» a_b *c*, 2 * 3 * 4, snake_case_name and x[1][2].",
    ],
    ["> [!note] Key. It runs\n> on.", "«Key.» It runs on."],
  ])("reads %j as %j", (text, expected) => {
    expect(shown(leadOf(text, "Key."))).toEqual([expected]);
  });

  it("shows a property that is the key sentence, and no other", () => {
    expect(shown(leadOf("---\ntags: a\nberth: 14\nid: 7\n---\nShe is blue.", "berth: 14"))).toEqual([
      "«berth: 14»",
      "She is blue.",
    ]);
  });

  it("keeps lists, fields and code as they are laid out", () => {
    const text = "Owner: Ann\nBerth: 14\n\n- Sails\n\t- The jib is\n\t  torn.\n1. Oars\n```sh\nif x; then\n  - y\n```";
    expect(shown(leadOf(text, "The jib is\n\t  torn."))).toEqual([
      "Owner: Ann",
      "Berth: 14",
      "• Sails",
      "  • «The jib is torn.»",
      "1. Oars",
      "if x; then",
      "  - y",
    ]);
    expect(shown(leadOf("# a **b\nx = [i](j)", "x = [i](j)", { key: "a.py" }))).toEqual(["# a **b", "«x = [i](j)»"]);
  });

  it("does not make a parent of the item with which it begins, deep in a list", () => {
    const text = "- Boat\n  - Sails\n    - Jib\n    - Main\n  - Oars";
    const lead = { ...leadOf(text, "Main"), ...citationIn(text, text.slice(text.indexOf("    - Jib"))) };
    expect(shown(lead)).toEqual(["  • Jib", "  • «Main»", "• Oars"]);
  });

  it("keeps a parent with which it begins above its items", () => {
    const text = "# Kit\n- Boat\n  - Jib\n- Car";
    const lead = { ...leadOf(text, "Jib"), ...citationIn(text, text.slice(text.indexOf("- Boat"))) };
    expect(shown(lead)).toEqual(["• Boat", "  • «Jib»", "• Car"]);
  });

  it("loses whole sentences to fit, and whole rows but never their header", () => {
    const prose = leadOf("First came rain. Then came fog. The key. Next came sun. Last came snow.", "The key.");
    expect(shown(prose, 32)).toEqual(["Then came fog. «The key.» Next came sun."]);
    expect(layOutLead(prose, 32)).toMatchObject({ isCutBefore: true, isCutAfter: true });
    expect(layOutLead(prose)).toMatchObject({ isCutBefore: false, isCutAfter: false });

    const table = "| Part | Cost |\n|---|---|\n| Jib | 10 |\n| [[a|Main]] | 20 |\n| Oar | 30 |";
    expect(shown(leadOf(table, "| [[a|Main]] | 20 |"), 0)).toEqual(["Part / Cost", "«Main» / «20»"]);
  });

  it("always shows its key sentence, whatever lies around it", () => {
    const pieces = [
      "- ",
      "# ",
      "\n",
      "\n\n",
      "\r\n",
      "  ",
      "word ",
      "Stop. ",
      "**",
      "> ",
      "| a | b |\n",
      "[[x]] ",
      "é😀",
    ];
    const around = fc.array(fc.constantFrom(...pieces)).map((each) => each.join(""));
    fc.assert(
      fc.property(around, around, fc.nat(60), (before, after, maxContext) => {
        const lead = leadOf(`${before} The key is here. ${after}`, "The key is here.");
        expect(shown(lead, maxContext).join("\n").match(/«.*?»/g)).toEqual(["«The key is here.»"]);
      }),
    );
  });

  it("gives its key sentence as a citation, on its own line or page", () => {
    const lead = leadOf("One.\nTwo.\fThree.", "Three.");
    expect(keySentenceOf(lead)).toMatchObject({ start: 10, end: 16, quote: "Three.", line: 2 });
    expect(keySentenceOf({ ...lead, line: undefined, page: 4 }).page).toBe(5);
  });
});

it("gives a title without markup, and no heading that repeats it", () => {
  expect(titleParts("The `jj` <span class='a'>NEO</span>", ["the jj neo", "*Gears*"])).toEqual(["The jj NEO", "Gears"]);
});

it("gives no date beside a title that says it", () => {
  expect(["Council 2025-05-06", "Council"].map((title) => dateBeside(title, "2025-05-06"))).toEqual([
    undefined,
    "2025-05-06",
  ]);
});

describe("a claim's quotes", () => {
  const claimOf = (text, quotes, more) => ({ citations: quotes.map((quote) => citationIn(text, quote, more)) });

  it("are one table where they are a header and its rows, which opens at a row", () => {
    const text = "| Part | Cost |\n|---|---|\n| Jib | 10 |\n| Main | 20 |";
    const claims = ["| Jib | 10 |", "| Main | 20 |"].map((row) => claimOf(text, ["| Part | Cost |", row]));
    const [step, ...others] = stepsOf(claims);
    expect([rowsOf(step.table), step.main.line, others]).toEqual([["Part / Cost", "Jib / 10", "Main / 20"], 3, []]);
  });

  it("run together where no word lies between them", () => {
    const text = "It rained. I stayed in.\n\n- Read\n- Slept\nA\n- Ate";
    const quotes = ["It rained.", "I stayed in.", "- Read", "- Slept", "- Ate"];
    const [{ citations }] = stepsOf(quotes.map((quote) => claimOf(text, [quote])));
    expect(citations).toEqual(claimOf(text, ["It rained. I stayed in.\n\n- Read\n- Slept", "- Ate"]).citations);
  });

  it("are in the document's order, and no table, where they are a bullet and its parent", () => {
    const [step] = stepsOf([claimOf("- ls | wc\n  - ps | less", ["- ps | less", "- ls | wc"])]);
    expect([step.citations.map(({ line }) => line), step.main.line, step.table]).toEqual([[1, 2], 2, undefined]);
  });
});
