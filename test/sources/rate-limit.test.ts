// @module-tag slow
import { afterEach, expect, it, vi } from "vitest";
import { keysIn, open } from "../support/fixtures.ts";
import { repository } from "../support/servers.ts";
import { github } from "../write-back/github.ts";

afterEach(() => vi.unstubAllEnvs());

const issue = (number, updated = "2024-05-01T00:00:00Z") => ({
  number,
  state: "open",
  title: `Leak ${number}`,
  body: `The bilge fills at frame f${number}.`,
  created_at: "2024-05-01T00:00:00Z",
  updated_at: updated,
});

async function textsIn(clew) {
  const keys = (await keysIn(clew)).filter((key) => key.startsWith("issues/"));
  return Promise.all(keys.map(async (key) => (await clew.show(key)).text));
}

it("reads a repository over several rate limits, and ends as an unbroken run does", async () => {
  const made = repository();
  made.commit("2024-01-10", "Start", { "a.md": "Tides." });
  const { state } = await github(made.folder);
  state.issues = [9, 8, 7, 6, 5, 4, 3, 2, 1].map((number) => issue(number));

  const clew = await open({ embedder: false });
  state.allowance = 5;
  expect((await clew.add("port/tides")).failures).toMatchObject([
    { code: "rate-limited", message: expect.stringMatching(/until \d\d:\d\d UTC.*Sync again then/) },
  ]);
  expect((await clew.search("f6", { mode: "keyword" })).results[0].document.title).toContain("Leak 6");
  expect(await textsIn(clew)).toHaveLength(4);

  // Between the syncs, an issue is opened, and one that was already read is closed.
  const now = new Date().toISOString();
  state.issues[0] = { ...issue(9, now), state: "closed" };
  state.issues.unshift(issue(10, now));

  const failures = [];
  for (const allowance of [0, 5, 5, 5]) {
    state.allowance = allowance;
    failures.push((await clew.sync()).failures.length);
  }
  expect(failures).toEqual([1, 1, 1, 0]);

  state.allowance = Number.POSITIVE_INFINITY;
  const unbroken = await open({ embedder: false });
  await unbroken.add("port/tides");
  expect(await textsIn(clew)).toHaveLength(10);
  expect(await textsIn(clew)).toEqual(await textsIn(unbroken));
  expect(await clew.sync()).toMatchObject({ added: 0, updated: 0, removed: 0, failures: [] });
});
