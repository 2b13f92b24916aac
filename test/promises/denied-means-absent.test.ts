import { readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { generateBusiness } from "../../bench/business/generate.ts";
import { loadBusiness } from "../../src/frontends/cli/demo/load-business.ts";
import { dealText, NAMES, noteText, question, STORE_RUNS, STORE_TIMEOUT_MS, seeded } from "../support/arbitraries.ts";
import { addMessage, newChat } from "../support/chats.ts";
import { everythingRead, outcome } from "../support/everything.ts";
import { folderOf, open } from "../support/fixtures.ts";
import { dealsRead } from "../support/graphs.ts";
import { jsonl, ROOT, writeFiles } from "../support/places.ts";
import { uploadsBy } from "../support/uploads.ts";

vi.setConfig({ testTimeout: STORE_TIMEOUT_MS });

const readers = fc.option(fc.subarray(["alice", "bob", "group:finance", "group:legal"], { minLength: 1 }), { freq: 2 });
const document = fc.record({
  title: fc.constantFrom(...NAMES),
  text: noteText,
  readers,
  isRow: fc.boolean(),
  year: fc.integer({ min: 2020, max: 2023 }),
});
const source = fc.record({
  readers,
  documents: fc.array(document, { minLength: 1, maxLength: 7 }),
  project: fc.constantFrom("red", "blue"),
  collection: fc.constantFrom("work", "home"),
  upheaval: fc.constantFrom("none", "nested", "removed", "moved"),
});

const NOW = Date.now();

const admits = (list) => list === null || list.includes("alice") || list.includes("group:finance");

/** A row that is left out leaves a blank line, so that the others keep their line numbers. */
function filesOf(documents, keep) {
  const files = { "rows.jsonl": "" };

  for (const [index, each] of documents.entries()) {
    const { title, text, readers: list, year } = each;
    if (each.isRow) {
      const row = { id: `row${index}`, title, text, readers: list, date: `${year}-01-01`, collection: `own-${year}` };
      files["rows.jsonl"] += keep(each) ? jsonl([row]) : "\n";
    } else if (keep(each)) {
      files[`${index}/${title}.md`] =
        `---\ndate: ${year}-01-01\ntype: ${year % 2 ? "boat" : "lease"}\nberths: ${text.length % 5 || "many"}\nskipper: "[[${NAMES[year % 3]}]]"\n${list ? `readers: [${list}]\n` : ""}---\n${text}\n`;
    }
  }
  return files;
}

/** Someone says a thing in a chat, saves that, and marks a summary that quotes it as good, which makes an insight. */
async function converseAs(name, owner, text) {
  const clew = owner.as(name);
  const clock = vi.spyOn(Date, "now").mockReturnValue(NOW);
  await addMessage(clew, await newChat(clew, "chat"), text);
  await clew.remember(`${NAMES[0]} told ${name} about the tide.`);
  clock.mockRestore();
  await clew.conversations.save("talk");
  await clew.ask(`Summarise ${NAMES[0]}`);
  await clew.feedback("good");
}

/** What is done to a source behind Alice's back: a folder in it is added for Bob, and perhaps removed or moved. */
async function disturb(clew, path, { upheaval, documents }) {
  if (upheaval === "none") return;
  const [inner, renamed] = [join(path, "inner"), join(path, "renamed")];
  await clew.add(writeFiles(inner, { [`${NAMES[1]}.md`]: documents[0].text }), { readers: "bob" });

  if (upheaval === "removed") await clew.remove(inner);
  if (upheaval === "moved") {
    renameSync(inner, renamed);
    await clew.move(inner, renamed);
  }
  await clew.sync({ source: path });
}

async function uploadAs(name, owner, text) {
  const index = await uploadsBy(owner.as(name)).save(`${NAMES[0]}.md`, [Buffer.from(text)]);
  await index({});
}

it("gives a caller exactly what a store of only their documents would", { tags: "slow" }, async () => {
  let [withDenied, withAnswers, withInsights] = [0, 0, 0];

  const property = fc.asyncProperty(
    fc.array(source, { minLength: 2, maxLength: 3 }),
    fc.array(question, { minLength: 2, maxLength: 2 }),
    async (sources, questions) => {
      const root = folderOf();
      const [whole, theirs] = [await open({ cwd: root }), await open({ cwd: root })];
      const ids = [];

      // An earlier Alice has left. The next one's ids steer clear of hers, so she is in both stores, with other words.
      for (const clew of [whole, theirs]) await clew.people.add("alice");
      await converseAs("alice", whole, `${NAMES[0]} has left the harbour.`);
      await converseAs("alice", theirs, "Nothing of note.");
      await uploadAs("alice", whole, sources[1].documents[0].text);
      for (const clew of [whole, theirs]) {
        await clew.people.remove("alice");
        await clew.readers.grant("alice", { confirm: true });
      }

      const placed = sources.map((each, index) => ({
        each,
        path: join(root, `source${index}`),
        placement: { project: each.project, collection: each.collection },
      }));
      for (const { each, path, placement } of placed) {
        writeFiles(path, { ...filesOf(each.documents, () => true), "broken.md": "" });
        await whole.add(path, { ...placement, readers: each.readers ?? undefined });
        await disturb(whole, path, each);
      }

      for (const { each, path, placement } of placed) {
        rmSync(path, { recursive: true });
        if (!admits(each.readers) || !each.documents.some((one) => admits(one.readers))) continue;
        await theirs.add(
          writeFiles(
            path,
            filesOf(each.documents, (one) => admits(one.readers)),
          ),
          placement,
        );
      }

      for (const clew of [whole, theirs]) await clew.groups.add("finance", ["alice"]);
      await whole.groups.add("legal", ["bob"]);
      await whole.projects.create("secret");
      await converseAs("bob", whole, `${NAMES[0]} has sold the boat. ${sources[0].documents[0].text}`);
      await uploadAs("bob", whole, sources[0].documents[0].text);
      const backup = join(folderOf(), "whole.gz");
      await whole.backup(backup);
      await whole.restore(backup, { replace: true });
      for (const clew of [whole, theirs]) await converseAs("alice", clew, `${NAMES[0]} has a new sail.`);
      for (const result of (await whole.search("boat sail", { mode: "vector", k: 6 })).results)
        ids.push(result.document.id);

      const reads = {
        questions,
        documents: [...ids, "row0", NAMES[0]],
        entities: NAMES.slice(0, 2),
        files: [join(folderOf({ "new.md": sources[0].documents[0].text }), "new.md")],
        projects: ["red", "blue", "secret"],
        scopes: [{}, { project: "red", since: "2021" }, { source: "source0" }, { collection: ["work", "own-2022"] }],
      };
      for (const clew of [whole, theirs]) clew.notices.length = 0;
      const seen = await everythingRead(whole.as("alice"), reads);
      expect(seen).toEqual(await everythingRead(theirs.as("alice"), reads));
      const answersIn = async (clew) =>
        (await clew.as("alice").answers({ rated: true })).map(({ at: _, ...rest }) => rest);
      expect(await answersIn(whole)).toEqual(await answersIn(theirs));
      expect(whole.notices).toEqual(theirs.notices);

      // The owner's own totals leave out what is private to Alice and to Bob.
      const stored = (await whole.status()).sources.reduce((sum, { documents }) => sum + documents, 0);
      if (stored > seen["status {}"].documents) withDenied++;
      if (seen[`chain ${questions[0]} {}`].chains.some((chain) => chain.steps.some((step) => step.via))) withAnswers++;
      if (seen["insights {}"].length > 0 && (await whole.as("bob").insights()).length > 0) withInsights++;
      await Promise.all([whole.close(), theirs.close()]);
    },
  );

  await fc.assert(property, seeded(STORE_RUNS));
  expect(withDenied).toBeGreaterThan(STORE_RUNS / 2);
  expect(withAnswers).toBeGreaterThan(STORE_RUNS / 4);
  expect(withInsights).toBeGreaterThan(STORE_RUNS / 20);
});

it("does not correct a typo towards a word that only a denied document holds", async () => {
  const clew = await open();
  await clew.add(folderOf({ "plan.md": "The takeover is in May." }), { readers: "bob" });
  await clew.add(folderOf({ "menu.md": "Soup is served in May." }));

  expect((await clew.as("bob").search("takeovar")).telemetry.corrections).toEqual({ takeovar: "takeover" });
  expect((await clew.as("alice").search("takeovar")).telemetry.corrections).toEqual({});
});

it("plans, counts and correlates business records as a store of only the caller's would", {
  tags: "slow",
}, async () => {
  const business = generateBusiness();
  const [root, letter] = [
    folderOf(),
    join(
      folderOf({ "letter.md": "PAY-501 settled INV-2001. INV-2037 is paid. Will Hartley rejected INV-2001." }),
      "letter.md",
    ),
  ];
  const [whole, theirs] = [await open({ embedder: false }), await open({ embedder: false })];
  await loadBusiness(whole, business, root);
  await theirs.ontology.lock("business");
  for (const path of ["registers/companies.csv", "registers/people.csv", "office"])
    await theirs.add(join(root, path), { records: business.registers[path] });

  const questions = readFileSync(join(ROOT, "bench", "business", "questions-seen.jsonl"), "utf8")
    .trim()
    .split("\n")
    .slice(0, 100)
    .map((line) => JSON.parse(line).question);
  const seenBy = async (clew) => {
    const seen = [await outcome(clew.correlate(letter))];
    for (const question of questions)
      seen.push(await outcome(clew.ask(question)), await outcome(clew.context(question, { budget: 200 })));
    return seen;
  };

  const seen = await seenBy(whole.as("bob"));
  expect(seen).toEqual(await seenBy(theirs.as("bob")));
  expect(seen[0].conflicts).toEqual([]);
  expect((await whole.as("alice").correlate(letter)).conflicts).toHaveLength(2);
  expect(seen.filter((each) => each.status === "answered").length).toBeGreaterThan(25);
});

it("ends no fact, and fills in no form, from a document that the caller may not read", { tags: "slow" }, async () => {
  const shared = folderOf({
    "staff.md": "Ilse Brandt joined Larkfield Ltd in 2019.\n\n# CT-7\n\nManager: Ilse Brandt\n",
  });
  const secret = folderOf({
    "news.md": "Ilse Brandt left Larkfield Ltd in 2024.\n\n| Contract | Value |\n|-|-|\n| CT-7 | 900 |\n",
  });
  const people = join(folderOf({ "people.csv": "name,email\nIlse Brandt,ilse@example.org\n" }), "people.csv");

  const [whole, theirs] = [await open({ embedder: false }), await open({ embedder: false })];
  for (const clew of [whole, theirs]) {
    await clew.ontology.lock("business");
    await clew.add(people, { records: "Person" });
    await clew.add(shared);
  }
  await whole.add(secret, { readers: ["alice"] });

  const seenBy = async (clew) => ({
    employer: await outcome(clew.ask("Who does Ilse Brandt work for?")),
    value: await outcome(clew.ask("What is the value of CT-7?")),
    walk: await outcome(clew.graph.query({ anchor_ids: ["Ilse Brandt"], period: { from: "2026", to: "2026" } })),
  });
  const [denied, allowed] = [await seenBy(whole.as("bob")), await seenBy(whole.as("alice"))];
  expect(denied).toEqual(await seenBy(theirs.as("bob")));
  expect(denied.walk.edges.map(({ type }) => type).sort()).toEqual(["manages", "worksFor"]);
  expect(allowed.walk.edges.map(({ type }) => type)).toEqual(["manages"]);
  expect(allowed.value.answer).toContain("900");
});

it("joins short names and namesakes as a store of only the caller's would", { tags: "slow" }, async () => {
  const [whole, theirs] = [await open({ embedder: false }), await open({ embedder: false })];
  const folder = folderOf();
  for (const clew of [whole, theirs]) await clew.ontology.lock("business");

  for (const [round, texts] of fc.sample(fc.array(dealText, { minLength: 4, maxLength: 4 }), seeded(4)).entries()) {
    writeFiles(
      folder,
      Object.fromEntries(texts.map((text, index) => [`${index < 2 ? "open" : "shut"}/${index}.md`, text])),
    );
    for (const clew of [whole, theirs]) await clew.add(join(folder, "open"));
    await whole.add(join(folder, "shut"), { readers: "bob" });
    expect(await dealsRead(whole.as("alice")), `round ${round}`).toEqual(await dealsRead(theirs.as("alice")));
  }
});
