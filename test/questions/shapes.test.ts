import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { paragraphsOf } from "../../src/core/display/answer-markdown.ts";
import { seeded } from "../support/arbitraries.ts";
import { newStore, SERVER, withSql } from "../support/fixtures.ts";
import { closedLedger, LEDGER, ledger, namesIn, quotesOf } from "../support/ledger.ts";

describe("on business records", () => {
  let clew;
  const ask = (question, options) => clew.ask(question, { today: "2025-07-15", ...options });
  beforeAll(async () => {
    const unusable = { model: "unusable", read: () => Promise.reject(new Error("The reader was run.")) };
    clew = await closedLedger();
    clew.withoutReading = await ledger({}, { reader: unusable });
  });

  it.each([
    ["Invoices over 5,000 issued in March", ["INV-2"]],
    ["invoices from March 2024", ["INV-4"]],
    ["Which invoices were issued last week?", ["INV-5"]],
    ["invoices between 1k and 6,000", ["INV-1", "INV-2"]],
    ["unpaid invoices, largest first", ["INV-3", "INV-2", "INV-4"]],
    ["the two oldest invoices", ["INV-4", "INV-1"]],
    ["invoices that are open or over 8000", ["INV-3", "INV-4"]],
    ["Which of Acme's invoices have not been approved?", ["INV-2"]],
    ["invoices of Irish companies", ["INV-3", "INV-4", "INV-5"]],
    ["companies with no contracts", ["Initech"]],
    ["Which companies have more than two invoices?", ["Globex"]],
    ["subsidiaries of Acme", ["Globex"]],
    ["subsidiaries of Acme, directly or indirectly", ["Globex", "Initech"]],
    ["invoices over a million", []],
    ["companies outside Norway and Ireland", []],
    ["companies that own a subsidiary", ["Acme Freight Ltd", "Globex"]],
    ["Dana is away, which contracts does she manage?", ["CT-7"]],
    ["invoices over 2000", ["INV-2", "INV-3", "INV-5"]],
    ["invoices between 2 and 7 thousand", ["INV-2", "INV-5"]],
    ["invoices with state != paid", ["INV-2", "INV-3", "INV-4"]],
    ["invoices under -100", []],
    ["invoices of 1000-6000", ["INV-1", "INV-2"]],
    ["invoices that are paid but have no payment", ["INV-5"]],
    ["contracts with one overdue invoice", ["CT-7", "CT-8"]],
    ["contracts with a single invoice", []],
    ["invoices of Acme and Globex", ["INV-1", "INV-2", "INV-3", "INV-4", "INV-5"]],
  ])("lists %j", async (question, names) => {
    const answer = await ask(question);
    expect(answer).toMatchObject({ status: "answered", shape: "set", count: names.length });
    expect(namesIn(answer)).toEqual(names);
    expect(answer.claims[0].citations.length).toBeGreaterThan(0);
  });

  it("does not take a tax number for a range of amounts", async () => {
    expect((await ask("How many invoices does 77-8915093 have?")).status).toBe("refused");
  });

  it.each([
    ["How many invoices are overdue?", { answer: "2", count: 2 }],
    ["How much does Globex owe?", { answer: "9250.5", sum: 9250.5 }],
    ["average amount of paid invoices", { answer: "4000", average: 4000 }],
    [
      "invoice totals by year",
      {
        groups: [
          { key: "2024", count: 1, sum: 250.5 },
          { key: "2025", count: 4, sum: 23000 },
        ],
      },
    ],
    [
      "How many invoices per company?",
      {
        groups: [
          { key: "Acme Freight Ltd", count: 2 },
          { key: "Globex", count: 3 },
        ],
      },
    ],
    ["Which country has the most companies?", { answer: "Norway" }],
  ])("counts %j", async (question, expected) => {
    expect(await ask(question)).toMatchObject({ status: "answered", shape: "count", ...expected });
  });

  it.each([
    ["Who signed CT-8?", "Globex", "Globex signed CT-8."],
    ["Who owns Globex?", "Acme Freight Ltd", "parent: Acme Freight Ltd"],
    ["Who does Globex own?", "Initech", "parent: Globex"],
    ["Who manages the contract that PAY-1 was for?", "Dana Reed", "PAY-1 settled INV-1."],
    ["What is the amount of inv-3?", "9000", "amount: 9000"],
    ["When did Acme sign CT-7?", "2024-05-02", "on 2 May 2024"],
    ["Did Globex sign CT-8?", "yes", "Globex signed CT-8."],
    ["Is INV-2 paid?", "no", "state: overdue"],
    ["Who does Sam Okoro (sam2@example.org) work for?", "Initech", "employer: Initech"],
  ])("looks up %j", async (question, answer, words) => {
    const found = await ask(question);
    expect(found).toMatchObject({ status: "answered", shape: "path", answer });
    expect(quotesOf(found).join("\n")).toContain(words);
  });

  it("quotes each edge of a connection, in order", async () => {
    const answer = await ask("How is Acme connected to PAY-1?");
    expect(answer.paths[0].nodes.map((id) => answer.nodes.find((node) => node.id === id).name)).toEqual([
      "Acme Freight Ltd",
      "CT-7",
      "INV-1",
      "PAY-1",
    ]);
    expect(quotesOf(answer)).toEqual([
      expect.stringContaining("signed CT-7"),
      expect.stringContaining("CT-7"),
      "PAY-1 settled INV-1.",
    ]);
  });

  it("shows its plan, and proves each row by every condition", async () => {
    const answer = await ask("overdue invoices of Acme");
    expect(answer.reading).toBe(
      "list each invoice whose state is overdue, and that was issued under a contract that was signed by Acme Freight Ltd",
    );
    expect(answer.plan.of).toMatchObject({
      type: "Invoice",
      where: [{ field: "state", is: ["overdue"] }, { via: [{ relation: "billedBy" }, { relation: "signed" }] }],
    });
    expect(answer.rows[0].citations.map(({ quote }) => quote).join("\n")).toMatch(
      /state: overdue.*Acme Freight Ltd signed CT-7/s,
    );
  });

  it.each([
    ["How many invoices are in euros?", "euros"],
    ["For Leeds, how many invoices are open?", "Leeds"],
    ["How many overdue invoices were disputed?", "disputed"],
    ["List the invoices of Acme Shipping", "Acme Shipping"],
    ["Which invoices are in the top 10%?", "%"],
    ["What is the total value of the contracts?", "value"],
    ["Which contracts have all their invoices paid?", "all"],
    ["How many invoices are over two thousand five hundred?", "five hundred"],
    ["How many invoices are over 1.000?", "over 1.000"],
    ["How many invoices were issued on 31 February 2025?", "31"],
  ])("never drops a condition: %j", async (question, words) => {
    const answer = await ask(question);
    expect(answer).toMatchObject({ status: "refused", claims: [], notUnderstood: expect.arrayContaining([words]) });
    expect(answer.count).toBeUndefined();
  });

  it.each([
    "Who signed CT-77?",
    "Who approved INV-2?",
    "When was INV-1 paid?",
    "How many invoices were paid in March?",
    "Tell me about Zenith Corp",
  ])("refuses %j", async (question) => {
    expect(await ask(question)).toMatchObject({ status: "refused", answer: null, claims: [] });
  });

  it.each([
    ["Are all invoices paid?", "no", ["INV-2", "INV-3", "INV-4"]],
    ["Are all of Acme's invoices overdue?", "no", ["INV-1"]],
    ["Are all invoices over 100?", "yes", []],
    ["Did every company sign a contract?", "no", ["Initech"]],
    ["Has Acme paid its invoices?", "no", ["INV-2"]],
    ["Did Globex pay all of their bills?", "no", ["INV-3", "INV-4"]],
    ["Has Acme paid its approved invoices?", "yes", []],
    ["Has Dana approved Acme's invoices?", "no", ["INV-2"]],
    ["Have Acme's invoices been paid?", "no", ["INV-2"]],
    ["Are the invoices of Irish companies paid?", "no", ["INV-3", "INV-4"]],
  ])("answers %j by its exceptions", async (question, answer, names) => {
    const found = await ask(question);
    expect([found.answer, namesIn(found)]).toEqual([answer, names]);
  });

  it("rests a yes to all on those for which it holds, and refuses where there are none", async () => {
    const found = await ask("Has Globex paid its invoices from July 2025?");
    expect([found.answer, found.claims[0].text]).toEqual(["yes", "It holds for 1 of 1 invoice."]);
    expect(quotesOf(found)).toEqual([expect.stringContaining("INV-5")]);
    expect(paragraphsOf(found).slice(1, 3)).toEqual([found.claims[0].text, expect.stringContaining("INV-5")]);
    expect((await ask("Are all of Initech's invoices paid?")).status).toBe("refused");
  });

  it.each([
    "Has Acme paid any of its invoices?",
    "Is one of Acme's invoices overdue?",
    "Do we have the March invoices?",
  ])("takes one member as enough for %j", async (question) => {
    const { answer, plan } = await ask(question);
    expect([answer, plan.expectsNone]).toEqual(["yes", undefined]);
  });

  it.each([
    "Is the total of invoices over 20,000?",
    "Which companies have paid their invoices?",
    "Hasn't Acme paid its invoices?",
    "Has Acme paid?",
    "Are all invoices paid and approved?",
    "top 2.5 invoices by amount",
    "largest invoice amount in each month",
    "Whose contracts does Dana manage?",
    "When are invoices paid?",
    "Who signs a contract?",
  ])("has no plan for %j", async (question) => {
    expect((await ask(question)).plan).toEqual({ shape: "unit" });
  });

  it("takes a passage's word where the records have none", async () => {
    const more = await ledger({ "history.md": "We issued 340 invoices in 2019." });
    expect(await more.ask("How many invoices were issued in 2019?")).toMatchObject({
      shape: "unit",
      claims: [{ text: "We issued 340 invoices in 2019." }],
    });
  });

  it("counts nothing while documents wait for the graph stage", async () => {
    const store = newStore();
    const more = await ledger({}, { store });
    await withSql(store, (sql) => sql.run("update documents set extracted = '' where key = 'INV-1'"));
    expect(await more.ask("How many invoices?")).toMatchObject({
      status: "refused",
      notes: [expect.stringContaining("clew sync")],
    });
    await more.sync();
    expect((await more.ask("How many invoices?")).count).toBe(5);
  });

  it("asks which of two namesakes is meant", async () => {
    const { status, candidates } = await ask("Who does Sam Okoro work for?");
    expect([status, candidates.map(({ identifiers }) => identifiers.email).sort()]).toEqual([
      "ambiguous",
      ["sam1@example.org", "sam2@example.org"],
    ]);
  });

  it.skipIf(SERVER)(
    "answers or refuses any jumble of the words that it knows, and gives every row a source",
    { tags: "slow" },
    async () => {
      const word = fc.constantFrom(
        ...`how many|which|who|what|when|where|is|did|are all|the|a|no|not|and|or|by|per|of|for|with|'s|both|other|most|largest|top 2|total|average|
        summarise|connected|directly or not|invoices|invoice|contract|companies|people|payment|parent|supplier|amount|state|country|month|issued|
        signed|approved|manages|owns|paid|overdue|Norway|over 900|2|in March|Acme|Globex|Dana|Sam Okoro|CT-7|INV-1|PAY-1|about`.split(
          /\|\s*/,
        ),
      );
      let planned = 0;

      const property = fc.asyncProperty(fc.array(word, { minLength: 2, maxLength: 6 }), async (words) => {
        const answer = await ask(words.join(" "));
        if (answer.plan.of) planned++;
        expect(answer.claims.length > 0).toBe(answer.status === "answered");
        for (const { citations } of [...answer.claims, ...(answer.rows ?? [])])
          expect(citations.length).toBeGreaterThan(0);
      });
      await fc.assert(property, seeded(1000));
      expect(planned).toBeGreaterThan(100);
    },
  );

  it("pages the rows, and counts all", async () => {
    const pages = [
      await ask("List all invoices", { limit: 3 }),
      await ask("List all invoices", { limit: 3, offset: 3 }),
    ];
    expect(pages.map((page) => [page.count, page.nextOffset, page.telemetry.cutReason])).toEqual([
      [5, 3, "page"],
      [5, undefined, null],
    ]);
    expect(pages.flatMap(namesIn)).toEqual(["INV-1", "INV-2", "INV-3", "INV-4", "INV-5"]);
  });

  it("keeps to a shape that is asked for", async () => {
    expect(await ask("overdue invoices", { shape: "count" })).toMatchObject({ shape: "count", answer: "2" });
    expect((await ask("Are all invoices paid?", { shape: "path" })).status).toBe("refused");
    expect(await ask("Who signed CT-8?", { shape: "unit" })).toMatchObject({ shape: "unit" });
    expect(await ask("Why is the sky blue?", { shape: "count" })).toMatchObject({ status: "refused", shape: "count" });
  });

  it("summarises an entity from what is asserted of it", async () => {
    const answer = await ask("Summarise CT-8");
    expect(answer.shape).toBe("synthesis");
    expect(quotesOf(answer)).toContain("Globex signed CT-8.");
    expect(quotesOf(answer)).not.toContain("Initech has not signed CT-8.");
  });

  it("runs no reader for a set, a count or a path", async () => {
    for (const question of ["overdue invoices", "How many invoices?", "Who signed CT-7?"])
      expect((await clew.withoutReading.ask(question)).status).toBe("answered");
    await expect(clew.withoutReading.ask("Why did Initech not sign?")).rejects.toThrow("The reader was run.");
  });

  it("says which members a missing value left out", async () => {
    const more = await ledger({ "late.md": "INV-9 was issued under CT-7." });
    expect(await more.ask("How many invoices are over 5000?")).toMatchObject({
      count: 3,
      atLeast: true,
      notes: ['Left out, since "amount" is not on record: INV-9.', expect.stringContaining("There may be more")],
    });
  });

  it("leaves out a post that has ended, unless the question is of the past", async () => {
    const more = await ledger({
      "people.csv": `${LEDGER["people.csv"]}Mei Tanaka,mei@example.org,\n`,
      "cv.md": "Mei Tanaka worked for Acme Freight Ltd from 2019 to 2021.",
    });
    expect((await more.ask("Who works for Acme?")).answer).toBe("Dana Reed");
    expect((await more.ask("Who worked for Acme in 2020?")).answer).toBe("Mei Tanaka");
  });
});
