import { describe, expect, it } from "vitest";
import { Store } from "../../src/core/store/store.ts";
import { folderOf, keysIn, keysOf, newStore, open, problemsOf } from "../support/fixtures.ts";
import { namesOf, pairsOf, rowsOf } from "../support/graphs.ts";
import { writeFiles } from "../support/places.ts";

async function added(files) {
  const [store, folder] = [newStore(), folderOf({ "Hull.md": "Larch.", ...files })];
  const clew = await open({ store, embedder: false, ocr: false });
  const found = async (words) => keysOf(await clew.search(words, { mode: "keyword" }));
  return { clew, store, folder, found, report: await clew.add(folder) };
}

async function templateTexts(location) {
  const store = await Store.open(location);
  const ids = Array.from({ length: 50 }, (_, id) => id);
  const units = await store.view({}, (transaction) => transaction.units(ids)).finally(() => store.close());
  return units.filter((unit) => unit.isTemplate).map((unit) => unit.text);
}

const BODY = "Teak from [[Hull]] #wood\n\n## Teak\n\n- [ ] Buy teak\n\nAcme Ltd signed CT-7.";

describe("what is commented or struck out", () => {
  it.each([
    ["Day.md", `<!--\n${BODY}\n-->`],
    ["Day.md", `Then %% ${`${BODY}\n\n`.repeat(60)} %% it rained.`],
    ["Day.md", "- [ ] ~~Buy teak for [[Hull]] #wood~~"],
    ["Day.md", "- ~~[ ] Buy teak~~\n- <del>[[Hull]]</del>"],
    ["Day.md", "- {{query (and [[Hull]] teak)}}"],
    ["Day.md", "[[{{date}}]] [[<% tp.teak %>]] [a]({{link}})\n\n- [ ] {{title}}"],
    ["Day.txt", `<!--\n${`${BODY}\n\n`.repeat(60)}-->`],
    ["Day.org", "#+BEGIN_COMMENT\n* TODO Buy teak for [[Hull]]\n#+END_COMMENT"],
    ["Day.org", "# Teak from [[Hull]]\n* COMMENT Old\n** TODO Buy teak for [[Hull]]"],
  ])("gives no word, task or link in %s: %#", async (name, text) => {
    const { clew, found } = await added({ [name]: `Oak.\n\n${text}\n\n* Ash.` });

    expect(await found("teak")).toEqual([]);
    expect([await found("oak"), await found("ash")]).toEqual([[name], [name]]);
    expect(await rowsOf(clew, "Task")).toEqual([]);
    expect((await clew.graph.export("json")).edges).toEqual([]);
    expect((await clew.links()).unresolved).toEqual([]);
  });

  it("is no part of a task that stands", async () => {
    const { clew } = await added({ "Day.md": "- [ ] Buy ~~teak~~ oak %% #old %% 📅 ~~2024-01-01~~ 2024-02-02" });
    expect(await rowsOf(clew, "Task")).toMatchObject([{ name: "Buy oak", attributes: { deadline: "2024-02-02" } }]);
    expect(await namesOf(clew, "Topic")).toEqual([]);
  });

  it("leaves a note that has nothing else to be found by its title", async () => {
    const { found, report } = await added({ "Mast.md": "%% Teak. %%", "Deck.md": "![[Hull]]" });
    expect(problemsOf(report)).toEqual([]);
    expect([await found("mast"), await found("deck"), await found("teak")]).toEqual([["Mast.md"], ["Deck.md"], []]);
  });

  it("is just text in code", async () => {
    const { found } = await added({ "a.js": 'const page = "<!-- teak -->";', "Day.md": "```\n%% teak %%\n```" });
    expect((await found("teak")).sort()).toEqual(["Day.md", "a.js"]);
  });
});

describe("a template", () => {
  const FORM = "---\ntype: project\ntags: [wood]\n---\nTeak from [[Hull]] on {{date}}\n\n- [ ] Buy teak";

  it.each([
    ["Templates/Day.md", {}],
    ["boat/99 - templates/Day.md", {}],
    ["Day template.md", {}],
    ["Forms/Day.md", { ".obsidian/templates.json": '{"folder":"Forms"}' }],
    ["Forms/Day.md", { ".obsidian/daily-notes.json": '{"template":"Forms/Day"}' }],
    ["Forms/Day.md", { ".obsidian/plugins/templater-obsidian/data.json": '{"templates_folder":"forms/"}' }],
  ])("at %s is found, and states nothing: %j", async (key, settings) => {
    const { clew, store, found } = await added({ [key]: FORM, ...settings });

    expect(await found("teak")).toEqual([key]);
    expect(await keysIn(clew)).toContain(key);
    expect(await templateTexts(store)).toEqual([FORM]);
    expect([await rowsOf(clew, "Task"), await rowsOf(clew, "Project")]).toEqual([[], []]);
    expect((await clew.graph.export("json")).edges).toEqual([]);
  });

  it("becomes a note again when the vault's setting changes", async () => {
    const { clew, folder } = await added({ "Forms/Day.md": FORM, ".obsidian/templates.json": '{"folder":"Forms"}' });
    writeFiles(folder, { ".obsidian/templates.json": '{"folder":""}' });
    await clew.sync();
    expect(await pairsOf(clew, "linksTo")).toEqual(["Day → Hull"]);
  });

  it.each([
    ["Day.md", "- TODO Oil\n", "- Meeting\n  template:: meeting\n\t- TODO Ask [[Hull]]", "\n- TODO Sand"],
    ["Day.md", "", "- template:: meeting\n\t- TODO Ask [[Hull]]", "\n- TODO Oil\n- TODO Sand"],
    ["Templates.md", "- TODO Oil\n", "- Meeting\n  template:: meeting\n\t- <%today%> [[Hull]]", "\n- TODO Sand"],
    ["Day.org", "* TODO Oil\n", "* Meeting\n:PROPERTIES:\n:template: m\n:END:\n** TODO Ask [[Hull]]", "\n* TODO Sand"],
  ])("in an outline is its block and those under it: %s %#", async (name, before, template, after) => {
    const { clew, store } = await added({ [name]: before + template + after });

    expect(await templateTexts(store)).toEqual([template]);
    expect(await namesOf(clew, "Task")).toEqual(["Oil", "Sand"]);
    expect(await pairsOf(clew, "linksTo")).toEqual([]);
  });
});
