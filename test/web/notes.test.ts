// @module-tag slow
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { completed } from "../../src/core/answer/answer.ts";
import { plainText } from "../../src/core/text/markup.ts";
import { DEMO, folderOf } from "../support/fixtures.ts";
import { HARBOUR_PNG, pageOf, pdfOf } from "../support/made-files.ts";
import { citationIn, HEADING, UNCONFIRMED } from "../support/outcomes.ts";
import { claimOf, streamingLlm } from "../support/scripted-llm.ts";
import {
  asking,
  button,
  CHROMIUM,
  eventually,
  link,
  serveApp,
  sourceOf,
  textsOf,
  type,
  violationsOf,
  visit,
} from "./browser.ts";

const MAINSAIL = "Where is the workshop of the person repairing the mainsail?";
const WORKSHOP = "Ingrid Solberg has her workshop in Porthwen, above the old lifeboat station.";
const BEACON = "The beacon on Gull Rock flashes every nine seconds.";

const pilotWith = (sentence) =>
  pdfOf([
    pageOf("Approach from the south, and keep the church in sight."),
    pageOf("Anchor in sand.", "", "", sentence),
  ]);

const FILES = {
  "shelf/pilot.pdf": pilotWith(BEACON),
  "shelf/lost.pdf": pilotWith("The ferry to Skerry leaves at noon on Fridays."),
  "shelf/notice.pdf": readFileSync(new URL("../sources/pdf-pages/mixed.pdf", import.meta.url)),
  "shelf/harbour.png": HARBOUR_PNG,
  "shelf/cellar.md": "The cider press is kept in the cellar.",
  "shelf/long.md": `${"Rain again. ".repeat(2500)}\n\nThe barometer hangs in the porch.\n\n${"Fog again. ".repeat(2500)}\n\nThe end.`,
  "shelf/papers.bib": `@article{tides, title={A Theory of Tides}, author={Ann Lee}, year={2012}, cites={moon}}
    @article{moon, title={The Pull of the Moon}, author={Bo Chan}, year={1999}}`,
};

describe.skipIf(!CHROMIUM)("the web app on notes and papers", () => {
  let app;
  beforeAll(async () => {
    app = await serveApp(FILES, async (clew) => {
      await clew.add(DEMO, { project: "home" });
      await clew.add("shelf", { project: "sea", embed: false });
    });
  });

  it("answers with the quotes, draws only their chain, and opens each at its span", async () => {
    const page = await visit(app, "");
    await type(page, "Question", MAINSAIL);

    const picture = page.getByRole("figure", { name: /chain/ });
    await textsOf(picture.locator(".diagram-node b")).toEqual(["Your question", "Restoring Petrel", "Ingrid Solberg"]);

    const quotes = page.getByRole("list", { name: "Quotes" }).locator("blockquote");
    const { claims } = await app.clew.ask(MAINSAIL);
    expect(await quotes.allTextContents()).toEqual(claims.map(({ citations }) => citations[0].quote));

    await quotes.last().click();
    await textsOf(sourceOf(page).locator("mark")).toEqual([WORKSHOP]);

    await link(picture, "by way of Ingrid Solberg").click();
    await eventually(() => sourceOf(page).locator("mark").textContent()).toBe(claims[0].citations[0].quote);

    await page.goBack();
    await textsOf(sourceOf(page).locator("mark")).toEqual([WORKSHOP]);
  });

  it("is used from the keyboard, and gives the focus back when a source closes", async () => {
    const page = await visit(app, asking(MAINSAIL), { width: 390 });
    const quote = page.getByRole("list", { name: "Quotes" }).getByRole("link").last();
    const focused = () => page.evaluate(() => document.activeElement.textContent);

    await quote.press("Enter");
    await eventually(focused).toBe("Ingrid Solberg");
    expect(await page.locator("main").getAttribute("inert")).not.toBeNull();

    await page.keyboard.press("Escape");
    await eventually(focused).toContain(WORKSHOP);

    await page.keyboard.press("/");
    await page.keyboard.type("Summarise Ingrid Solberg\n");
    await textsOf(page.getByRole("heading", { level: 2 })).toEqual(["Summary Ingrid Solberg"]);
  });

  it("draws a PDF whose font names a character map", async () => {
    const page = await visit(app, asking("What is the notice for residents of the east building?"));
    const map = page.waitForResponse(/\.bcmap$/);
    await page.locator("blockquote", { hasText: "Notice for residents" }).first().click();
    expect((await map).status()).toBe(200);
  });

  it("draws the right page of a PDF with the quote marked where it is printed", async () => {
    const page = await visit(app, asking("How often does the beacon on Gull Rock flash?"));
    await page.locator("blockquote", { hasText: BEACON }).first().click();

    const source = sourceOf(page);
    await source.getByText("Page 2 of 2").waitFor();
    const [mark, sheet] = [
      await source.locator(".pdf-mark").boundingBox(),
      await source.locator("canvas").boundingBox(),
    ];
    // The fourth line starts 72 points from the left, and has its baseline 192 from the top, of 612 by 792.
    expect(((mark.x - sheet.x) / sheet.width) * 612).toBeCloseTo(72, 0);
    expect(((mark.y + mark.height - sheet.y) / sheet.height) * 792).toBeCloseTo(194.6, 0);

    const hasInk = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.includes(0);
    expect(await source.locator("canvas").evaluate(hasInk)).toBe(true);

    await button(source, "Text").click();
    await textsOf(source.locator(".source-text mark")).toEqual([BEACON]);
    await button(source, "Previous page").click();
    await textsOf(source.locator(".source-text")).toEqual(["Approach from the south, and keep the church in sight."]);
  });

  it("says when a file has changed or gone, and shows its stored text", async () => {
    appendFileSync(join(app.cwd, "shelf/cellar.md"), " It was sold.");
    rmSync(join(app.cwd, "shelf/lost.pdf"));

    const page = await visit(app, asking("Where is the cider press kept?"));
    await textsOf(page.getByRole("list", { name: "Notes" })).toEqual([expect.stringContaining("has been edited")]);

    await type(page, "Question", "When does the ferry to Skerry leave?");
    await page.locator("blockquote", { hasText: "Skerry" }).first().click();
    await textsOf(sourceOf(page).locator(".source-text mark")).toEqual([
      "The ferry to Skerry leaves at noon on Fridays.",
    ]);
  });

  it("shows an image itself", async () => {
    const page = await visit(app, "#/documents?kind=image");
    await link(page, /harbour/).click();
    await eventually(() =>
      sourceOf(page)
        .getByRole("img")
        .evaluate((image) => image.naturalWidth),
    ).toBe(900);
  });

  it("scrolls a long document to its span, and reads on when asked", async () => {
    const page = await visit(app, asking("Where does the barometer hang?"));
    await page.locator("blockquote", { hasText: "barometer" }).first().click();

    const { y } = await sourceOf(page).locator("mark").boundingBox();
    expect(y > 0 && y < 900).toBe(true);
    expect(await sourceOf(page).textContent()).not.toContain("The end.");

    await button(page, "Show what comes after").click();
    await eventually(() => sourceOf(page).textContent()).toContain("The end.");
  });

  it("shows leads as the result, opens one at its key sentence, and leads on to a search", async () => {
    const page = await visit(app, asking(UNCONFIRMED));
    await page.getByLabel("Ask a follow-up").waitFor();
    await textsOf(page.getByRole("heading", { level: 2 })).toEqual([HEADING]);
    expect(await violationsOf(page)).toEqual([]);

    const [{ quote, start, keySentence }] = (await app.clew.ask(UNCONFIRMED)).leads;
    const key = quote.slice(keySentence.start - start, keySentence.end - start);
    const mark = page.getByRole("list", { name: "Best passages" }).locator("mark").first();
    await page.getByText("An LLM would answer more questions like this.").waitFor();
    expect(await mark.textContent()).toBe(plainText(key));
    await mark.click();
    await eventually(() => sourceOf(page).locator("mark").textContent()).toBe(key);
    await page.keyboard.press("Escape");

    await link(page, "search the passages").click();
    await page
      .getByRole("list", { name: "Passages" })
      .getByRole("link", { name: /Restoring Petrel › Sails/ })
      .click();
    await textsOf(sourceOf(page).locator("mark")).toEqual([expect.stringContaining("The mainsail was torn")]);
  });

  it("says that nothing was found, with no passages", async () => {
    const page = await visit(app, asking("Which quasar emitted neutrinos?"));
    await textsOf(page.getByRole("heading", { level: 2 })).toEqual(["No answer found in these documents."]);
    expect(await page.locator("blockquote").count()).toBe(0);
  });

  it("shows leads while they are being checked", async () => {
    const { llm } = await streamingLlm(() => new Promise(() => {}));
    const slow = await serveApp({}, (clew) => clew.add(DEMO), { CLEW_LLM_URL: llm.url, CLEW_LLM_MODEL: llm.model });
    const page = await visit(slow, asking("Who is repairing the mainsail?"));

    await page.getByText("Checking whether they answer it…").waitFor();
    expect(await page.getByRole("list", { name: "Best passages" }).textContent()).toContain("mainsail");
  });

  it("shows what an LLM looked for, and saves its account as Markdown", async () => {
    const { llm, requests } = await streamingLlm(() =>
      requests.length > 1
        ? { claims: [claimOf(WORKSHOP, WORKSHOP)] }
        : { missing: [{ search: "Ingrid Solberg", read: 0 }] },
    );
    const notes = folderOf({ "Sails.md": `The mainsail is torn. ${WORKSHOP}` });
    const helped = await serveApp({}, (clew) => clew.add(notes), { CLEW_LLM_URL: llm.url, CLEW_LLM_MODEL: llm.model });
    const page = await visit(helped, asking("Write up the history of the mainsail"));

    const [saved] = await Promise.all([page.waitForEvent("download"), button(page, "Save as Markdown").click()]);
    expect(await page.getByText('Searched for "Ingrid Solberg"').count()).toBe(1);
    expect(saved.suggestedFilename()).toBe("write-up-the-history-of-the-mainsail.md");
    expect(readFileSync(await saved.path(), "utf8")).toContain(`# Write up the history of the mainsail\n\n${WORKSHOP}`);
  });

  it("shows a header and its row as a table, and what an older note said, with its date", async () => {
    const text = "| Part | Cost |\n| Main | 20 |";
    const citations = text.split("\n").map((line) => citationIn(text, line));
    const earlier = [citationIn("It costs 15.", "It costs 15.", { key: "old.md", date: "2025-02-01" })];
    const json = completed({ status: "answered", shape: "unit", answer: "20", claims: [{ text, citations }], earlier });

    const page = await visit(app, "");
    await page.route("**/api/ask", (route) => route.fulfill({ json }));
    await type(page, "Question", "What does the main cost?");
    await textsOf(page.getByRole("list", { name: "Quotes" }).locator("th, td")).toEqual(["Part", "Cost", "Main", "20"]);
    await textsOf(page.getByRole("region", { name: /Earlier/ }).locator("time, blockquote")).toEqual([
      "2025-02-01",
      "It costs 15.",
    ]);
    expect(await violationsOf(page)).toEqual([]);
  });

  it("keeps to a scope from page to page, until it is lifted", async () => {
    const page = await visit(app, asking(MAINSAIL));
    await button(page, "Scope").click();
    await page.getByRole("checkbox", { name: /^sea/ }).check();
    await link(page, "ask all the documents").waitFor();

    await link(page, "Documents").click();
    await type(page, "Find by title, path or DOI", "pi");
    const names = page.getByRole("list", { name: "Documents" }).locator(".location");
    await textsOf(names).toEqual(["pilot.pdf"]);

    await button(page, "Scope").click();
    await type(page, "Until", "1990");
    await textsOf(names).toEqual([]);
    await type(page, "Until", "soon");
    await textsOf(page.getByRole("alert")).toEqual([expect.stringContaining("soon")]);

    await link(page, "Clear all").click();
    await type(page, "Find by title, path or DOI", "petrel");
    await textsOf(names).toEqual(["projects/Restoring Petrel.md"]);
  });

  it("draws a note's links and a paper's citations in the same view", async () => {
    const page = await visit(app, "#/documents?words=Ingrid");
    await link(page, /^Ingrid Solberg/).click();
    await link(sourceOf(page), "Connections").click();

    const lines = page.getByRole("figure", { name: "Neighbourhood" }).locator(".line title");
    await textsOf(lines).toContain("Restoring Petrel links to Ingrid Solberg");

    await link(page, "Entities").click();
    await link(page, /^Paper/).click();
    await link(page.getByRole("table"), "A Theory of Tides").click();
    await textsOf(lines).toContain("A Theory of Tides cites The Pull of the Moon");
    await textsOf(page.getByRole("definition")).toContain("2012");
  });

  it("suggests questions that it can answer", async () => {
    const page = await visit(app, "");
    const suggestions = page.locator(".suggestions a");
    await eventually(() => suggestions.count()).toBe(3);

    for (const question of await suggestions.allTextContents())
      expect([question, (await app.clew.ask(question)).status]).toEqual([question, "answered"]);
  });
});
