import { chmodSync, symlinkSync, truncateSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, it } from "vitest";
import { folderOf, open } from "../support/fixtures.ts";
import { jsonl } from "../support/places.ts";

const failuresOf = ({ failures }) => failures.map(({ uri, code }) => `${basename(uri)} ${code}`).sort();
const keysIn = async (clew) =>
  (await clew.search("boat", { mode: "keyword", k: 100 })).results.map(({ document }) => document.key).sort();

describe("a file as people save it reads like a clean one", () => {
  const windows1252 = (text) => Buffer.from(text.replaceAll("’", "\x92"), "latin1");
  const savings = {
    "with a byte-order mark": (text) => `\ufeff${text}`,
    "in UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    "in big-endian UTF-16 with no mark": (text) => Buffer.from(text, "utf16le").swap16(),
    "in Windows-1252": windows1252,
  };

  it.each(Object.entries(savings))("%s", async (_, save) => {
    const note = "---\r\ntitle: Café\r\n---\r\nZoë’s boat is blue.\r\n";
    const clew = await open();
    const report = await clew.add(
      folderOf({
        "a.md": save(note),
        "b.jsonl": save('{"id": 1, "text": "Zoë’s oar"}\r\n\r\n{"id": 2, "text": "Déjà"}'),
      }),
    );

    expect(report).toMatchObject({ documents: 3, failures: [] });
    expect(await clew.show("a.md")).toMatchObject({ text: note, document: { title: "Café" } });
    expect((await clew.show("1")).text).toBe("Zoë’s oar");
  });
});

it("lists each bad file with its cause, and indexes the rest", async () => {
  const folder = folderOf({
    "good.md": "A boat.",
    "empty.md": " \n",
    "binary.txt": Buffer.from([0x89, 0x50, 0, 0, 1, 2, 0, 3, 4, 0, 9, 7]),
    "huge.md": "A boat.",
    "garbled.txt": "\ue001\ue002\ue003 \ue004\ue005 ".repeat(20),
    "matter.md": "---\ntitle: [unclosed\n---\nAnother boat.",
    "rows.jsonl": `${jsonl([{ id: "a", text: "A boat." }])}{broken\n${jsonl([{ id: "a", text: "Again." }, { id: "b" }, { id: "c", text: "A third boat." }])}`,
    "song.mp3": "not read",
  });
  truncateSync(join(folder, "huge.md"), 10_000_001);
  symlinkSync(folder, join(folder, "loop"));
  symlinkSync("self.md", join(folder, "self.md"));

  const clew = await open();
  const report = await clew.add(folder);

  expect(failuresOf(report)).toEqual([
    "binary.txt binary",
    "empty.md empty",
    "garbled.txt garbled",
    "huge.md too-large",
    "loop symlink-loop",
    "matter.md bad-front-matter",
    "rows.jsonl bad-json",
    "rows.jsonl bad-row",
    "rows.jsonl repeated-id",
    "self.md symlink-loop",
  ]);
  expect(report.skipped).toMatchObject([{ reason: "not a format that is read (.mp3)", count: 1 }]);
  expect(report.failures.find(({ code }) => code === "too-large").message).toContain("10 MB");
  expect(report.failures.find(({ code }) => code === "bad-json").message).toMatch(/^Line 2 /);
  expect(await keysIn(clew)).toEqual(["a", "c", "good.md", "matter.md"]);

  expect(await clew.sync()).toMatchObject({ failures: [], earlierFailures: 10 });
  expect(failuresOf(await clew.status())).toEqual(failuresOf(report));
});

it.skipIf(process.platform === "win32")("keeps a file that can no longer be read, and says so", async () => {
  const folder = folderOf({ "boat.md": "A boat." });
  const clew = await open();
  await clew.add(folder);
  chmodSync(folder, 0o755);
  chmodSync(join(folder, "boat.md"), 0);

  // Root may read anything, so it reads as nobody for a moment.
  const isRoot = process.geteuid() === 0;
  if (isRoot) process.seteuid("nobody");
  const report = await clew.sync().finally(() => isRoot && process.seteuid(0));

  expect(failuresOf(report)).toEqual(["boat.md unreadable"]);
  expect(await keysIn(clew)).toEqual(["boat.md"]);
});

it("honours ignore files at every level, and skips hidden files", async () => {
  const boat = "A boat.";
  const repository = folderOf({
    ".git/HEAD": "",
    ".gitignore": "*.draft.md\nbuild/\n",
    "notes/.clewignore": "private.md",
    "notes/kept.md": boat,
    "notes/private.md": boat,
    "notes/a.draft.md": boat,
    "notes/build/out.md": boat,
    "notes/.trash/old.md": boat,
    "notes/node_modules/x/readme.md": boat,
    "notes/deep/.gitignore": "!b.draft.md",
    "notes/deep/b.draft.md": boat,
  });

  const clew = await open();
  await clew.add(join(repository, "notes"));
  expect(await keysIn(clew)).toEqual(["deep/b.draft.md", "kept.md"]);
  expect((await clew.add(join(repository, "notes", "build"))).documents).toBe(1);
});

it("says once that it makes no guess at an ambiguous date", async () => {
  const clew = await open();
  const rows = ["05/03/2024", "06/03/2024", "25/03/2024"].map((date, id) => ({ id, date, text: "A boat." }));
  await clew.add(folderOf({ "rows.jsonl": jsonl(rows) }));

  expect(clew.notices).toMatchObject([{ message: expect.stringContaining("05/03/2024 is ambiguous") }]);
  expect((await clew.status({ since: "2024", until: "2024" })).documents).toBe(1);
});

it("adds what is there when one of several sources is not", async () => {
  const clew = await open();
  const folder = folderOf({ "a.md": "A boat." });

  expect(await clew.add([join(folder, "gone"), folder])).toMatchObject({
    documents: 1,
    failures: [{ code: "source-missing" }],
  });
  await expect(clew.add(join(folder, "gone"))).rejects.toMatchObject({ code: "source-missing" });
});

it("says which settings suit text that is not in English, and stems it once they are set", async () => {
  const store = folderOf();
  const folder = folderOf({
    "hafen.md": "Der Hafen ist im Winter geschlossen, und die Häuser stehen an dem Kai. ".repeat(4),
  });
  const clew = await open({ store });
  await clew.add(folder);

  expect(clew.notices[0].message).toContain("language: german");
  expect((await clew.search("Haus", { mode: "keyword" })).results).toEqual([]);

  await (await open({ store, language: "german" })).sync();
  expect((await clew.search("Haus", { mode: "keyword" })).results).toHaveLength(1);
});
