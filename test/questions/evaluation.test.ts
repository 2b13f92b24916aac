import { join } from "node:path";
import { expect, it } from "vitest";
import { CLOSED_BUSINESS, generateBusiness } from "../../bench/business/generate.ts";
import { renderReport } from "../../src/features/upkeep/report/render-report.ts";
import { loadBusiness } from "../../src/frontends/cli/demo/load-business.ts";
import { folderOf, open, SERVER } from "../support/fixtures.ts";
import { ledger } from "../support/ledger.ts";
import { jsonl, ROOT, writeFiles } from "../support/places.ts";

const fileOf = (text) => join(folderOf({ "q.jsonl": text }), "q.jsonl");

it("measures what is right and what is wrong", async () => {
  const clew = await ledger();
  const { measures, results, times, passed } = await clew.evaluate(
    fileOf(
      jsonl([
        { question: "How many invoices are overdue?", count: 2 },
        { question: "How many invoices are paid?", count: 3 },
        { question: "overdue invoices", rows: ["INV-2", "INV-3", "INV-4", "INV-5"] },
        {
          question: "How is Acme connected to INV-1?",
          path: ["Acme Freight Ltd", "CT-7", "INV-1"],
          gold: ["contracts.md"],
        },
        { question: "How is Globex connected to INV-3?", path: ["Globex", "CT-7", "INV-3"] },
        { question: "Who signed CT-77?", gold: [] },
        { question: "Who signed CT-7?", status: "refused" },
      ]),
    ),
  );

  expect(results.map(({ faults }) => faults.length)).toEqual([0, 1, 1, 0, 1, 0, 1]);
  expect(Object.fromEntries(Object.entries(measures).map(([name, { value }]) => [name, value]))).toEqual({
    exact: 0.4286,
    evidencePrecision: 0.5,
    pathAccuracy: 0.5,
    setCompleteness: 0.5,
    citationFaithfulness: 1,
    refusalWhenEmpty: 0.5,
    falseLinks: 3,
    wrongFigures: 2,
  });
  expect([times.map(({ shape }) => shape), passed]).toEqual([["count", "path", "set", "unit"], true]);
});

it("fails on a limit, on a limit that nothing bears on, and on a bad line, and asks the other lines", async () => {
  const clew = await ledger();
  const line = jsonl([{ question: "How many invoices?", count: 4 }]);
  const shortfallsOf = async (text, options) => (await clew.evaluate(fileOf(text), options)).shortfalls;

  expect(await shortfallsOf(line, { min: { exact: 0.9 }, max: { wrongFigures: 1 } })).toEqual([
    "exact is 0, under the limit of 0.9.",
  ]);
  expect(await shortfallsOf(line, { min: { pathAccuracy: 0.5 } })).toEqual([
    expect.stringContaining("No question bears on"),
  ]);
  expect(await clew.evaluate(fileOf(`{oops\n${line}{"question":"x","rows":3}\n`))).toMatchObject({
    questions: 1,
    passed: false,
    shortfalls: ["Line 1 is not JSON.", expect.stringContaining('Line 3 has a bad "rows"')],
  });
  await expect(clew.evaluate(fileOf(line), { min: { luck: 1 } })).rejects.toMatchObject({ code: "bad-usage" });
});

it("reports the live store and its last evaluation, to the owner alone", async () => {
  const clew = await ledger();
  await clew.add(writeFiles(join(folderOf(), "a|b"), { "x.md": "Words." }), { readers: "alice" });
  expect((await clew.report()).evaluation).toBeNull();

  await clew.evaluate(fileOf(jsonl([{ question: "How many invoices?", count: 5 }])));
  await clew.as("bob").evaluate(fileOf(jsonl([{ question: "How many invoices?", count: 0 }])));
  const report = await clew.report();
  expect(report.evaluation).toMatchObject({ isOutdated: false, measures: { exact: { value: 1 } } });
  expect(renderReport(report).join("\n")).toMatch(
    /\| Invoice \| 5 \|.*\| signed \| Company \| Contract \| \d+ \| 2 \|.*a\\\|b \| 1 \| alice \|.*Exactly right \| 100.0%/s,
  );

  await clew.remove(join(clew.folder, "payments.md"));
  expect((await clew.report()).evaluation.isOutdated).toBe(true);
  await expect(clew.as("bob").report()).rejects.toMatchObject({ code: "owner-only" });
});

it.skipIf(SERVER)("still answers the business questions that the router was tuned on", { tags: "slow" }, async () => {
  const clew = await open({ embedder: false });
  await loadBusiness(clew, generateBusiness(), folderOf());
  await clew.ontology.lock(join(folderOf({ "closed.yaml": CLOSED_BUSINESS }), "closed.yaml"));

  const limits = { min: { exact: 0.98 }, max: { falseLinks: 0 } };
  const { shortfalls, results } = await clew.evaluate(join(ROOT, "bench", "business", "questions-seen.jsonl"), limits);
  expect(shortfalls).toEqual([]);

  // This one may ask for a list or for a total, and gets the list.
  expect(results.filter((result) => result.isWrongFigure).map((result) => result.question)).toEqual([
    "What have we billed year to date?",
  ]);
});
