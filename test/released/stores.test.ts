import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { FORMAT } from "../../src/core/store/migrations/migrate.ts";
import { SQLITE_FILE } from "../../src/core/store/sqlite/sqlite-database.ts";
import { folderOf, newStore, open, SERVER } from "../support/fixtures.ts";
import { onServer, ROOT } from "../support/places.ts";
import { contentsOf } from "./contents.ts";

const HERE = join(ROOT, "test", "released");
const FORMATS = readdirSync(HERE).filter((name) => name.startsWith("format-"));

it("keeps a store of every format", () => expect(FORMATS).toHaveLength(FORMAT));

describe.each(FORMATS)("a store of %s", (format) => {
  const unpacked = (name) => gunzipSync(readFileSync(join(HERE, format, `${name}.gz`)));

  async function copyOfIt() {
    if (!SERVER) return folderOf({ [SQLITE_FILE]: unpacked("sqlite.db") });
    const store = newStore();
    await onServer(
      SERVER,
      String(unpacked("postgresql.sql")).replaceAll("kept_store", new URL(store).searchParams.get("schema")),
    );
    return store;
  }

  it("opens whole, and takes more", async () => {
    const clew = await open({ store: await copyOfIt() });
    expect(await contentsOf(clew)).toMatchObject(JSON.parse(unpacked(SERVER ? "postgresql.json" : "sqlite.json")));

    await clew.add(folderOf({ "New.md": "A new mainsail." }));
    expect((await clew.search("mainsail", { mode: "keyword" })).results).toHaveLength(3);
  });

  it("reads what it holds again at the next sync, and embeds none of it again", async () => {
    const clew = await open({ store: await copyOfIt() });
    const { documents, ...first } = await clew.sync();
    expect(first.updated).toBeGreaterThan(0);
    expect(first).toMatchObject({ removed: 0, embedded: 0 });
    expect(await clew.sync()).toMatchObject({ documents, updated: 0 });
  });

  it("is restored from its backup", async () => {
    const clew = await open();
    await clew.restore(join(HERE, format, "backup.gz"));
    expect(await contentsOf(clew)).toMatchObject(JSON.parse(unpacked("sqlite.json")));
  });
});
