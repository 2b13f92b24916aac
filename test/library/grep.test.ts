import { describe, expect, it } from "vitest";
import { folderOf, open } from "../support/fixtures.ts";

async function storeOf(files) {
  const clew = await open({ embedder: false });
  await clew.add(folderOf(files));
  return clew;
}

const placesOf = ({ matches }) => matches.map(({ document, line }) => `${document.key}:${line}`);

async function allPages(clew, pattern, options) {
  const pages = [await clew.grep(pattern, options)];
  while (pages.at(-1).nextCursor) pages.push(await clew.grep(pattern, { ...options, cursor: pages.at(-1).nextCursor }));
  return pages;
}

describe("grep", () => {
  const FILES = {
    "a.md": "# Tides\r\n\r\nINV-1 is paid (a+b).\r\nThe Été fair is inv-22, and INV-3.",
    "sub/b.txt": `Nothing here.\n${"word ".repeat(300)}INV-4 ${"word ".repeat(300)}\n`,
  };

  it.each([
    ["INV-", {}, ["a.md:3", "a.md:4", "sub/b.txt:2"]],
    ["(a+b).", {}, ["a.md:3"]],
    ["été", {}, []],
    ["été", { ignoreCase: true }, ["a.md:4"]],
    ["inv\\-\\d{2}", { regex: true }, ["a.md:4"]],
    ["^$", { regex: true }, ["a.md:2"]],
    ["\\.$", { regex: true }, ["a.md:3", "a.md:4", "sub/b.txt:1"]],
    ["INV", { folder: "sub" }, ["sub/b.txt:2"]],
  ])("finds %j with %j", async (pattern, options, places) => {
    expect(placesOf(await (await storeOf(FILES)).grep(pattern, options))).toEqual(places);
  });

  it("says that a folder has no document, which is not the same as no match", async () => {
    await expect((await storeOf(FILES)).grep("INV", { folder: "su" })).rejects.toMatchObject({
      code: "not-found",
      message: "No document is in the folder su.",
    });
  });

  it("quotes each line exactly, and a long one around its match", async () => {
    const clew = await storeOf(FILES);
    const { matches } = await clew.grep("INV-\\d", { regex: true });
    expect(matches).toHaveLength(3);

    for (const { document, start, end, quote, match } of matches) {
      const { text } = await clew.show(document.id);
      expect(text.slice(start, end)).toBe(quote);
      expect(quote).toContain(text.slice(match.start, match.end));
      expect(quote.length).toBeLessThanOrEqual(400);
    }
  });

  it("gives each line once over its pages, and no cursor after the last", async () => {
    const clew = await storeOf({ "a.md": "x 1\nx 2\nx 3", "b.md": "none", "c.md": "x 4\nx 5\nx 6" });
    expect((await allPages(clew, "x", { limit: 2 })).map(placesOf)).toEqual([
      ["a.md:1", "a.md:2"],
      ["a.md:3", "c.md:1"],
      ["c.md:2", "c.md:3"],
    ]);
  });

  it("ends a runaway pattern, names the document that it could not search, and goes on", { tags: "slow" }, async () => {
    const clew = await storeOf({
      "a.md": "High tide",
      "b.md": `${"The harbour lighthouse stands ".repeat(9)}!`,
      "c.md": "Low tide",
    });
    const runaway = "^(\\w+ ?)+$";
    let ticks = 0;
    const timer = setInterval(() => ticks++, 20);
    const pages = await allPages(clew, runaway, { regex: true, seconds: 1 });
    clearInterval(timer);

    expect(pages.map((page) => [placesOf(page), page.timedOut, page.unsearched?.key])).toEqual([
      [["a.md:1"], true, undefined],
      [[], true, "b.md"],
      [["c.md:1"], undefined, undefined],
    ]);
    expect(ticks).toBeGreaterThan(10);

    const signal = AbortSignal.timeout(200);
    await expect(clew.grep(runaway, { regex: true, seconds: 60, signal })).rejects.toThrow();
  });

  it("finds no denied document, masked secret or reply of Clew's, and points no cursor at one", async () => {
    const clew = await storeOf({
      "a.md": "tide one\n\nDB_PASSWORD=hunter2tide9\n\n> [!clew] Reply\n> tide again",
      "b.md": "---\nreaders: [bob]\n---\ntide two",
    });
    const result = await clew.as("alice").grep("tide", { limit: 1 });
    expect([placesOf(result), result.nextCursor]).toEqual([["a.md:1"], undefined]);
  });

  it.each([
    ["(", { regex: true }, "not a regular expression"],
    ["", {}, "empty"],
    ["a", { cursor: "nonsense" }, "not a cursor"],
  ])("refuses %j with %j", async (pattern, options, message) => {
    await expect((await storeOf(FILES)).grep(pattern, options)).rejects.toThrow(message);
  });
});
