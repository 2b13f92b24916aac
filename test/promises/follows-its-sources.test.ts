// @module-tag slow
import { existsSync, mkdirSync, renameSync, rmSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { dealText, NAMES, noteText, question, STORE_RUNS, STORE_TIMEOUT_MS, seeded } from "../support/arbitraries.ts";
import { everythingRead } from "../support/everything.ts";
import { folderOf, open } from "../support/fixtures.ts";
import { dealsRead } from "../support/graphs.ts";
import { jsonl, writeFiles } from "../support/places.ts";
import { uploadsBy } from "../support/uploads.ts";

vi.setConfig({ testTimeout: STORE_TIMEOUT_MS });

const PATHS = [...NAMES.map((name) => `${name}.md`), "old/Kestrel.md", "old/Juniper.txt"];
const path = fc.constantFrom(...PATHS);
const row = fc.record({ id: fc.constantFrom("a", "b", "c", "d"), title: fc.constantFrom(...NAMES), text: noteText });

const boatNote = fc
  .tuple(fc.constantFrom(2, 4, "many"), fc.constantFrom(...NAMES), noteText)
  .map(([berths, skipper, text]) => `---\ntype: boat\nberths: ${berths}\nskipper: "[[${skipper}]]"\n---\n${text}`);

const step = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      write: path,
      text: fc.oneof({ weight: 6, arbitrary: noteText }, { weight: 2, arbitrary: boatNote }, fc.constant("")),
    }),
  },
  fc.record({ write: fc.constant("rows.jsonl"), text: fc.array(row, { maxLength: 4 }).map(jsonl) }),
  fc.record({ rename: path, to: path }),
  fc.record({ remove: path }),
  fc.record({ touch: fc.constantFrom(...PATHS, "rows.jsonl") }),
  { weight: 3, arbitrary: fc.record({ command: fc.constantFrom("sync", "sync", "rebuild", "search", "again") }) },
  { weight: 2, arbitrary: fc.record({ command: fc.constantFrom("move", "nest", "upload", "restore") }) },
);

async function take(each, folder, clew) {
  const at = (name) => join(folder, name);

  if (each.write) writeFiles(folder, { [each.write]: each.text });
  if (each.remove) rmSync(at(each.remove), { force: true });
  if (each.touch && existsSync(at(each.touch)))
    utimesSync(at(each.touch), new Date("2015-05-05"), new Date("2015-05-05"));
  if (each.rename && existsSync(at(each.rename))) {
    mkdirSync(dirname(at(each.to)), { recursive: true });
    renameSync(at(each.rename), at(each.to));
  }

  if (each.command === "sync") await clew.sync();
  if (each.command === "rebuild") await clew.rebuild();
  if (each.command === "search") await clew.search("boat Kestrel");
  if (each.command === "again") await clew.remove(folder).then(() => clew.add(folder, { embed: false }));

  // There and back, since a moved source keeps the ids that its first path gave it.
  if (each.command === "move")
    for (const [from, to] of [
      [folder, `${folder}-moved`],
      [`${folder}-moved`, folder],
    ]) {
      renameSync(from, to);
      await clew.move(from, to);
    }
  if (each.command === "nest" && existsSync(at("old"))) {
    await clew.add(at("old"));
    await clew.remove(at("old"));
  }
  if (each.command === "upload") {
    const index = await uploadsBy(clew.as("bob")).save("Kestrel.md", [Buffer.from("Bob has bought the boat.")]);
    await index({});
    await clew.people.remove("bob");
  }
  if (each.command === "restore") {
    const backup = join(folderOf(), "store.gz");
    await clew.backup(backup);
    await clew.sync();
    await clew.restore(backup, { replace: true });
  }
}

it("answers after any history as a fresh build would", async () => {
  const history = fc.array(step, { minLength: 12, maxLength: 24 });

  const property = fc.asyncProperty(
    history,
    fc.array(question, { minLength: 2, maxLength: 2 }),
    async (steps, questions) => {
      const folder = folderOf({ "Kestrel.md": "The boat belongs to [[Ada Lovell]]." });
      const [lived, fresh] = [await open(), await open()];

      await lived.add(folder);
      for (const each of steps) await take(each, folder, lived);
      await lived.sync();
      await fresh.add(folder);

      const reads = {
        questions,
        documents: [...PATHS, "a", "b"],
        entities: NAMES.slice(0, 3),
        scopes: [{}, { until: "2016" }],
      };
      // The owner is also shown the sources that people who have left kept private.
      const [one, other] = steps.some(({ command }) => command === "upload")
        ? [lived.as("alice"), fresh.as("alice")]
        : [lived, fresh];
      expect(await everythingRead(one, reads)).toEqual(await everythingRead(other, reads));
      expect((await lived.doctor()).ok).toBe(true);
      await Promise.all([lived.close(), fresh.close()]);
    },
  );

  await fc.assert(property, seeded(STORE_RUNS));
});

it("opens a fact again when the document that ended it is rewritten", async () => {
  const folder = folderOf({
    "staff.md": "Ilse Brandt joined Larkfield Ltd in 2019.",
    "news.md": "Ilse Brandt left Larkfield Ltd in 2024.\n\n# CT-7\n\nValue: 900\n",
  });
  const people = join(folderOf({ "people.csv": "name,email\nIlse Brandt,ilse@example.org\n" }), "people.csv");
  const build = async () => {
    const clew = await open({ embedder: false });
    await clew.ontology.lock("business");
    await clew.add(people, { records: "Person" });
    await clew.add(folder);
    return clew;
  };
  const edgesNow = async (clew) =>
    (await clew.graph.query({ anchor_ids: ["Ilse Brandt"], period: { from: "2026", to: "2026" } })).edges;

  const lived = await build();
  expect(await edgesNow(lived)).toEqual([]);
  writeFiles(folder, { "news.md": "# CT-7\n\nValue: 950\nParty: Larkfield Ltd\n" });
  await lived.sync();

  const reads = { questions: ["Who does Ilse Brandt work for?", "What is the value of CT-7?"], entities: ["CT-7"] };
  expect((await edgesNow(lived)).map(({ type }) => type).sort()).toEqual(["signed", "worksFor"]);
  expect(await everythingRead(lived, reads)).toEqual(await everythingRead(await build(), reads));
});

it("joins short names and namesakes as a fresh store would, after any edits", async () => {
  const folder = folderOf();
  const edited = await open({ embedder: false });
  await edited.ontology.lock("business");

  for (const [step, text] of fc.sample(dealText, seeded(9)).entries()) {
    await edited.add(writeFiles(folder, { [`${step % 4}.md`]: text }));
    const read = await dealsRead(edited);
    if (step % 3 < 2) continue;

    const fresh = await open({ embedder: false });
    await fresh.ontology.lock("business");
    await fresh.add(folder);
    expect(read).toEqual(await dealsRead(fresh));
  }
});
