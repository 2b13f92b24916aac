import { beforeAll, expect, it } from "vitest";
import { folderOf, open } from "../support/fixtures.ts";
import { quotesOf } from "../support/ledger.ts";
import { pdfOf } from "../support/made-files.ts";

const ABSTRACT = [
  "Eelgrass meadows slow the waves that wear away a shore.",
  "We measured wave height across twelve meadows for two winters.",
  "Dense meadows lowered the waves by a third.",
];

const PAPER = pdfOf([
  [
    [72, 60, "Eelgrass and the Height of Waves", 20],
    [72, 90, "Ana Brandt and Tom Weir"],
    [72, 104, "1 Department of Coastal Studies, University of Saltcote"],
    [72, 140, "Abstract", 14],
    ...ABSTRACT.map((sentence, line) => [72, 160 + 12 * line, sentence]),
    [72, 215, "Keywords: eelgrass, waves, erosion, coasts"],
    [72, 245, "Permission to make digital copies of this work is granted without fee."],
    [72, 290, "1 Introduction", 14],
    [72, 310, "Coasts have been defended with stone for many centuries."],
    [72, 350, "References", 14],
    [72, 370, "[1] Holt, R. Waves over weed in shallow water. Coastal Letters, 1999."],
  ],
]);

const FILES = {
  "Brandt2021.pdf": PAPER,
  "Peat.md": `# Peat

Peat has been cut for fuel since the Bronze Age.

## Abstract

Rewetted bogs store carbon again within ten years.

## Method

We cored forty bogs in the spring.
`,
  "Sourdough.md": `---
tags: [baking, bread]
created: 2025-01-04
---
[[Home]] | [[Recipes]] | [[Kitchen]]

![[loaf.jpg]]

Source: https://example.org/sourdough

<!-- Rewrite this whole note when there is time. -->

Sourdough is bread that is raised by wild yeast and bacteria. A cold night in the fridge makes the loaf more sour.

~~The starter must be fed twice a day.~~

See [[Starter]] for more on this.

\`\`\`sh
echo "Set the oven timer for forty minutes."
\`\`\`

© 2025 The Bakehouse. All rights reserved.

## Related

- Rye needs more water than wheat does.

## References

Hale, P. The Slow Loaf, second edition, chapter four.
`,
  "Starter.md": "A starter is flour and water that has been left to ferment.\n",
  "Harbour Lights.md": "---\ntags: [film]\ncover: https://example.org/a.jpg\ndirector: Ida Marsh\nyear: 1961\n---\n",
  "Bookmarks.md": "- [Tide tables](https://example.org/tides)\n- https://example.org/weather\n",
  "Shed.md": "The shed roof was felted in May. The compost heap behind it needs turning every month.\n",
  "Beds.md": "The beans went in late. Two barrows of compost went on the north bed.\n",
  "2025-03-04 Committee.md": `# Committee

Present: Ana, Tom, Ida and Jon

## Attendance

Ana Brandt came late and left early.

## Slipway

We agreed to resurface the slipway before Easter.

- Labels: works, urgent, harbour
`,
};

let clew;
beforeAll(async () => {
  clew = await open({ embedder: false });
  await clew.add(folderOf(FILES));
});

const summary = async (question) => {
  const answer = await clew.ask(question);
  expect(answer).toMatchObject({ status: "answered", shape: "synthesis" });
  return quotesOf(answer).map((quote) => quote.replace(/\s+/g, " "));
};

it.each([
  "Summarise Brandt2021.pdf",
  "Summarise the Brandt paper",
  "Give me a summary of the paper on eelgrass",
  "What is the Brandt paper about?",
])("gives a paper's abstract and nothing else for %j", async (question) => {
  expect(await summary(question)).toEqual(ABSTRACT);
});

it("gives the abstract of a note, wherever it stands", async () => {
  expect(await summary("Summarise Peat")).toEqual(["Rewetted bogs store carbon again within ten years."]);
});

it.each(["Summarise Sourdough", "What is Sourdough about?"])(
  "gives a note's substance for %j, without its links, properties, comments, code, licence or references",
  async (question) => {
    expect(await summary(question)).toEqual([
      "Sourdough is bread that is raised by wild yeast and bacteria.",
      "A cold night in the fridge makes the loaf more sour.",
    ]);
  },
);

it("leaves out another note's bare pointer to its subject", async () => {
  expect(await summary("Summarise Starter")).toEqual(["A starter is flour and water that has been left to ferment."]);
});

it("gives the telling properties of a note that has nothing else", async () => {
  expect(await summary("Summarise Harbour Lights")).toEqual(["director: Ida Marsh", "year: 1961"]);
});

it("gives the sentences on a topic that no note is named for", async () => {
  expect((await summary("Summarise what I know about compost")).sort()).toEqual([
    "The compost heap behind it needs turning every month.",
    "Two barrows of compost went on the north bed.",
  ]);
});

it.each(["Summarise the 4 March 2025 meeting", "What was the last meeting about?"])(
  "leaves a meeting's formalities out of %j",
  async (question) => expect(await summary(question)).toEqual(["We agreed to resurface the slipway before Easter."]),
);

it.each(["Summarise Bookmarks", "Summarise beekeeping"])("refuses %j, of which nothing is said", async (question) => {
  expect(await clew.ask(question)).toMatchObject({ status: "refused", claims: [] });
});

it("asks which is meant by 'this' among many documents", async () => {
  expect(await clew.ask("Summarise this")).toMatchObject({
    status: "refused",
    notes: [expect.stringContaining("Say which one is meant")],
  });
});

it.each(["Who wrote the summary?", "What is the timeline for the slipway?", "What is the compost heap about?"])(
  "does not take %j for a request to summarise",
  async (question) => expect((await clew.ask(question)).shape).not.toBe("synthesis"),
);
