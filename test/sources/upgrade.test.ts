import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { itemOf } from "../../src/sources/files/walk.ts";
import { folderOf, keysIn, newStore, open, problemsOf, withSql } from "../support/fixtures.ts";
import { writeFiles } from "../support/places.ts";

const INTRO = "<h1>Shop</h1><p>We open at nine.</p><h2>Stove</h2>";

it("reads stored, failed and skipped files again after an upgrade, and embeds only what changed", async () => {
  const store = newStore();
  const folder = folderOf({
    "shop.html": `${INTRO}<p>It costs 900 720.`,
    "failed.md": "",
    "skipped.html": "<p>",
    "same.md": "Larch.",
  });
  const clew = await open({ store });
  expect(problemsOf(await clew.add(folder))).toHaveLength(1);

  const restamp = (change) =>
    withSql(store, async (sql) => {
      for (const { key, stamp } of await sql.all("select key, stamp from items"))
        await sql.run("update items set stamp = ? where key = ?", change(stamp, key), key);
    });

  // The files change unseen, so that the store holds what an older version might have made of them.
  writeFiles(folder, {
    "shop.html": `${INTRO}<p>It costs <s>900</s> 720.`,
    "failed.md": "Oak.",
    "skipped.html": "<p>Ash.",
  });
  await restamp((stamp, key) => stamp.replace(/^\S+/, itemOf(key, "", statSync(join(folder, key))).stamp));
  expect(await clew.sync()).toMatchObject({ added: 0, updated: 0 });

  await restamp((stamp) => stamp.replace(/\.\d+(\.english\.)$/, ".4$1"));
  expect(await clew.sync()).toMatchObject({ added: 2, updated: 1, embedded: 3, failures: [], earlierFailures: 0 });
  expect((await keysIn(clew)).sort()).toEqual(["failed.md", "same.md", "shop.html", "skipped.html"]);
  expect((await clew.show("shop.html")).text).toContain("~~900~~ 720");
});
