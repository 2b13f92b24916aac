// @module-tag slow
import { parse } from "csv-parse/sync";
import { beforeAll, describe, expect, it } from "vitest";
import { asking, button, CHROMIUM, downloaded, eventually, link, sourceOf, textsOf, type, visit } from "./browser.ts";
import { BILLING, SIGNING, serveFirm } from "./firm.ts";

/** More than one answer holds. */
const INVOICES = 1030;

describe.skipIf(!CHROMIUM)("the web app on a graph", () => {
  let app;
  beforeAll(async () => {
    app = await serveFirm(INVOICES);
  });

  it("draws the path of the question alone, and opens an edge at its evidence", async () => {
    const page = await visit(app, asking("How is Alder Freight connected to INV-2?"));
    const picture = page.getByRole("figure", { name: /path/ });
    await textsOf(picture.locator(".diagram-node b")).toEqual(["Alder Freight", "CT-1", "INV-2"]);
    await textsOf(page.locator("blockquote")).toEqual([SIGNING, BILLING]);

    await link(picture, "Alder Freight signed CT-1").click();
    await textsOf(sourceOf(page).locator("mark")).toEqual([SIGNING]);
  });

  it("shows a dispute with both quotes, takes a rating, and brings back a good answer as derived", async () => {
    const page = await visit(app, asking("Who signed CT-9?"));
    await textsOf(page.getByRole("region", { name: "Disputed" }).locator("blockquote")).toEqual([
      "Dunmore Supplies cancelled CT-9.",
      "Dunmore Supplies signed CT-9.",
    ]);
    await type(page, "Question", "How is Alder Freight connected to INV-2?");
    await page.getByText(BILLING).waitFor();
    await button(page, "Good answer").click();
    await eventually(() => button(page, "Good answer").getAttribute("aria-pressed")).toBe("true");

    const later = await visit(app, asking("Who signed CT-1?"));
    await later.getByText("It is derived, and not evidence").click();
    await later.getByText(BILLING).last().waitFor();
    expect(await button(later, "Good answer").getAttribute("aria-pressed")).toBe("false");
    await app.clew.feedback("bad", { answerId: (await app.clew.answers()).find(({ rating }) => rating).id });
  });

  it("pages a set, and sorts and exports all of its rows", async () => {
    const page = await visit(app, asking("List every invoice"));
    const names = page.locator("tbody td:first-child");
    await page.getByText("1–50 of 1,030").waitFor();
    expect(await names.count()).toBe(50);

    await button(page, "Amount").click();
    await button(page, "Amount").click();
    await textsOf(names.first()).toEqual(["INV-1030"]);
    expect(await page.getByRole("columnheader", { name: "Amount" }).getAttribute("aria-sort")).toBe("descending");

    await button(page, "Next").click();
    await textsOf(names.first()).toEqual(["INV-980"]);
    await page.reload();
    await textsOf(names.first()).toEqual(["INV-980"]);

    const rows = parse(await downloaded(page, button(page, "Export CSV")), { columns: true, bom: true });
    expect(rows.map(({ amount }) => Number(amount))).toEqual(
      Array.from({ length: INVOICES }, (_, place) => (INVOICES - place) * 10),
    );
    expect(rows[0]).toMatchObject({ name: "INV-1030", state: "overdue", "quoted from": "invoices.csv · line 1031" });
  });

  it("gives a count, how it was read, a follow-up, and sums by group", async () => {
    const page = await visit(app, asking("How many invoices are overdue?"));
    await textsOf(page.locator(".headline")).toEqual(["515"]);
    await textsOf(page.locator(".reading")).toEqual(["Read as count each invoice whose state is overdue"]);

    await type(page, "Question", "Who signed CT-1?");
    await type(page, "Ask a follow-up", "And CT-9?");
    await textsOf(page.locator(".reading p").first()).toEqual(["Taken as Who signed CT-9?"]);
    await textsOf(page.locator(".headline")).toEqual(["Dunmore Supplies, and perhaps others"]);
    await textsOf(page.getByRole("list", { name: "Earlier questions" })).toEqual(["Who signed CT-1?"]);

    await type(page, "Question", "Total amount of invoices by state");
    const groups = page.getByRole("table", { name: "Groups" }).getByRole("cell");
    await textsOf(groups).toEqual(["overdue", "515", "2,657,400", "paid", "515", "2,652,250"]);
  });

  it("offers the candidates of an unclear name, and asks again about the one that is chosen", async () => {
    const page = await visit(app, asking("Who does Sam Okoro work for?"));
    await page.getByRole("heading", { name: "Which “Sam Okoro” do you mean?" }).waitFor();
    expect(await link(page, "Ask about this one").count()).toBe(2);

    await link(page.getByRole("listitem").filter({ hasText: "sam1@example.org" }), "Ask about this one").click();
    await textsOf(page.locator(".headline")).toEqual(["Alder Freight, and perhaps others"]);
  });

  it("shows an entity's fields, facts and timeline, and expands its neighbourhood", async () => {
    const page = await visit(app, "#/entities");
    await type(page, "Go to a name or an identifier", "Alder Freight");
    await textsOf(page.getByRole("definition")).toEqual(["Norway"]);
    await textsOf(page.locator(".timeline a").first()).toEqual(["2 May 2025 Alder Freight signed CT-1"]);
    await textsOf(page.locator(".facts blockquote").first()).toEqual([SIGNING]);

    const map = page.getByRole("figure", { name: "Neighbourhood" });
    const places = () =>
      map.locator("g[transform]").evaluateAll((all) => all.map((each) => each.getAttribute("transform")));
    expect(await places()).toHaveLength(3);

    await map.locator("g[transform]", { hasText: "CT-1" }).locator(".dot").click();
    await textsOf(map.locator(".map-name")).toContain("INV-2");
    await textsOf(page.locator(".facts .facts blockquote")).toEqual([BILLING]);

    const drawn = await places();
    await page.reload();
    await eventually(places).toEqual(drawn);

    await map.locator(".line text", { hasText: "billed by" }).click();
    await textsOf(sourceOf(page).locator("mark")).toEqual([BILLING]);

    await button(page, "Expand CT-1").press("Enter");
    await eventually(places).toHaveLength(3);
  });

  it("accepts, rejects, merges and undoes from the keyboard", async () => {
    const page = await visit(app, "#/review");
    const current = page.locator(".current h2");
    const decided = async () =>
      (await app.clew.review.log()).map(({ kind, undoneAt }) => (undoneAt ? `not ${kind}` : kind));
    const said = () => textsOf(page.locator(".review-foot [role=status]"));
    await textsOf(current).toEqual([expect.stringContaining("CT-9, and also")]);

    await page.keyboard.press("o");
    await textsOf(sourceOf(page).locator("mark")).toEqual([expect.stringContaining("CT-9")]);
    await page.keyboard.press("Escape");

    await page.keyboard.press("r");
    await said().toEqual([expect.stringMatching(/^Rejected/)]);
    await page.keyboard.press("u");
    await said().toEqual([expect.stringMatching(/^Taken back/)]);
    await textsOf(current).toEqual([expect.stringContaining("CT-9, and also")]);
    await page.keyboard.press("a");
    await said().toEqual([expect.stringMatching(/^Accepted/)]);
    await page.keyboard.press("r");
    await said().toEqual([expect.stringMatching(/^Rejected/)]);

    await textsOf(current).toEqual(["Which Sam Okoro?"]);
    await page.keyboard.press("j");
    await textsOf(current).toEqual([expect.stringContaining("may be one Company")]);
    await page.keyboard.press("k");
    await page.keyboard.press("2");
    await page.keyboard.press("m");
    await said().toEqual([expect.stringMatching(/^Accepted.*may be one Company/)]);
    await page.getByRole("heading", { name: "Nothing waits for you" }).waitFor();
    expect(await decided()).toEqual(["not reject", "accept", "reject", "means", "merge"]);

    await link(page, "Decided").click();
    await button(page, /^Undo.*may be one Company/).click();
    await said().toEqual([expect.stringMatching(/^Taken back/)]);
    expect((await decided()).at(-1)).toBe("not merge");
  });

  it("merges from an entity's page, once that is confirmed", async () => {
    const page = await visit(app, "#/entity?name=Dunmore+Supplies");
    await page.getByText("Is it the same as another?").click();
    await button(page, "Merge with Dunmore Supplies Ltd").click();
    await button(page, "Yes, merge with Dunmore Supplies Ltd").click();

    await textsOf(page.getByRole("term")).toContain("Also called");
    expect((await app.clew.graph.select({ type: "Company" })).count).toBe(2);
  });
});
