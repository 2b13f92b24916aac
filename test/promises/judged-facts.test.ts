// "Denied means absent" and "the store follows its sources", for the facts that the checker finds.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { everythingRead } from "../support/everything.ts";
import { folderOf, open } from "../support/fixtures.ts";
import { factsOf } from "../support/graphs.ts";
import { writeFiles } from "../support/places.ts";
import { OUTAGES, wordChecker } from "../support/word-checker.ts";

const READS = {
  questions: ["How many incidents affected Keyhaven?", "Which systems did INC-2 affect?"],
  entities: ["Keyhaven", "Postern", "INC-1"],
};

async function storeOf(folder, options = {}) {
  const clew = await open({ checker: wordChecker() });
  await clew.ontology.lock(join(folderOf({ "o.yaml": OUTAGES }), "o.yaml"));
  await clew.add(folder, options);
  return clew;
}

it("gives a caller the facts, and the count of waiting documents, of a store of only theirs", {
  tags: "slow",
}, async () => {
  const own = folderOf({ "a.md": "INC-1 disrupted Keyhaven." });
  const [whole, small] = [await storeOf(own), await storeOf(own)];
  await whole.add(folderOf({ "b.md": "INC-2 disrupted Keyhaven and Postern." }), { readers: "bob" });
  await whole.add(folderOf({ "c.md": "INC-3 disrupted Keyhaven." }), { readers: "bob", embed: false });

  expect(await factsOf(whole.as("bob"))).toHaveLength(3);
  expect(await everythingRead(whole.as("alice"), READS)).toEqual(await everythingRead(small.as("alice"), READS));
});

it("has the facts of a fresh build after edits and removals", { tags: "slow" }, async () => {
  const folder = folderOf({ "a.md": "INC-1 disrupted Keyhaven.", "b.md": "INC-2 disrupted Postern." });
  const clew = await storeOf(folder);

  writeFiles(folder, { "a.md": "INC-1 never disrupted Keyhaven. INC-3 disrupted Keyhaven." });
  await clew.sync({ embed: false });
  writeFiles(folder, { "c.md": "INC-2 disrupted Keyhaven." });
  rmSync(join(folder, "b.md"));
  await clew.sync();

  expect(await factsOf(clew)).toEqual(["INC-2 affected Keyhaven", "INC-3 affected Keyhaven"]);
  expect(await everythingRead(clew, READS)).toEqual(await everythingRead(await storeOf(folder), READS));
});
