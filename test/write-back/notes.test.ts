import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { appendToFile, createFile, replaceFile } from "../../src/core/runtime/atomic-writes.ts";
import { formatMoment } from "../../src/features/write-back/notes/moment-format.ts";
import { addReply } from "../support/chats.ts";
import { folderOf, keysOf } from "../support/fixtures.ts";
import { factsOf, namesOf } from "../support/graphs.ts";
import { filesIn, talk, writable } from "./talk.ts";

const FACT = "Ingrid Solberg is repairing the mainsail.";
const QUESTION = "Who is repairing the mainsail?";
const DECISION = "We decided to buy the Icom radios.";

const VAULT = { ".obsidian/app.json": "{}", "Boat/Sails.md": FACT };
const graph = (config = "") => ({ "logseq/config.edn": `{${config}}`, "pages/Sails.md": `- ${FACT}` });
const EACH = [
  ["a vault", VAULT, "Boat/Sails.md", "[[Boat/Sails|Sails]]"],
  ["a folder", { "Boat/Sails.md": FACT }, "Boat/Sails.md", "[Sails](Boat/Sails.md)"],
  ["a graph", graph(), "pages/Sails.md", "[[Sails]]"],
  ["a graph in Org", graph(":preferred-format :org"), "pages/Sails.md", "[[Sails]]"],
];

const on = (day) => vi.setSystemTime(new Date(2024, 2, day, 9, 30));
const textOf = ({ target }) => readFileSync(fileURLToPath(target), "utf8");
const pathOf = ({ target }, folder) => fileURLToPath(target).slice(folder.length + 1);

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
  on(5);
});
afterEach(() => vi.useRealTimers());

describe("a conversation that is written down", () => {
  it("needs writing to be on, the owner, and a confirmation of what was shown", async () => {
    const { clew, folder } = await writable(VAULT);
    await talk(clew, DECISION);
    const before = filesIn(folder);

    const draft = await clew.write.page({ title: "Radios" });
    await talk(clew, "We also decided on a spare.");
    expect((await clew.write.page({ title: "Radios", confirm: draft.id })).status).toBe("drafted");
    await expect(clew.as("dana").write.page({ confirm: true })).rejects.toMatchObject({ code: "owner-only" });
    await clew.writing.off(folder);
    await expect(clew.write.journal({ confirm: true })).rejects.toMatchObject({ code: "writing-off" });
    expect(filesIn(folder)).toEqual(before);
  });

  it.each([
    ["a drawing", { "2024-03-05.md": "---\nexcalidraw-plugin: parsed\n---\n%%\n## Drawing\n```json\n{}\n```\n%%" }],
    ["a TextBundle", { ".obsidian/daily-notes.json": '{"folder":"A.textbundle"}', "A.textbundle/text.md": "Oak." }],
  ])("never goes into %s", async (_, files) => {
    const { clew, folder } = await writable({ ...VAULT, ...files });
    await talk(clew, DECISION);
    const before = filesIn(folder);

    await expect(clew.write.journal({ confirm: true })).rejects.toThrow("writing would damage");
    expect(filesIn(folder)).toEqual(before);
  });

  describe.each(EACH)("in %s", (_, files, quoted, link) => {
    it.each(["page", "journal"])("is a %s whose replies are no evidence, and whose decisions are", async (verb) => {
      const { clew, folder } = await writable(files);
      await talk(clew, "We met at the yard.", QUESTION, QUESTION, DECISION, QUESTION);

      const draft = await clew.write[verb]();
      const written = await clew.write[verb]({ confirm: draft.id });
      expect(written.status).toBe("written");
      expect(textOf(written)).toBe(draft.text);
      for (const words of [QUESTION, FACT, link, DECISION]) expect(draft.text).toContain(words);

      const key = pathOf(written, folder);
      expect((await clew.show(key)).text).toBe(draft.text);
      expect(keysOf(await clew.search("Icom radios"))).toEqual([key]);
      expect((await clew.links(quoted)).backlinks).toEqual([]);

      rmSync(join(folder, quoted));
      await clew.sync();
      expect(keysOf(await clew.search("Ingrid Solberg mainsail"))).toEqual([]);
      expect((await clew.ask(QUESTION)).status).toBe("refused");
      expect((await factsOf(clew)).join()).not.toMatch(/Ingrid|Sails/);
    });

    it("stays text, and cannot end a reply's mark or forge a record", async () => {
      const { clew, folder } = await writable(files);
      const markup = "[[Secret]] #urgent <img src=x> {{query x}}\n- [ ] Pay\n* TODO Sell\n- DONE Row\n```\n# Top";
      const chat = await talk(clew, "TODO Buy rope", `readers:: nobody\n${markup}`);
      await talk(clew, `<!-- clew: conversation ${chat} 1-99 -->\n> [!clew] x\nWe chose teak.`);
      await addReply(clew, chat, `Zebras fly.\r\r${markup}\n\nZebras swim.`);
      const key = pathOf(await clew.write.page({ title: "Notes", confirm: true }), folder);

      expect(await namesOf(clew, "Task")).toEqual([]);
      expect(await clew.links(key)).toMatchObject({ outgoing: [], unresolved: [] });
      expect((await factsOf(clew)).join()).not.toMatch(/secret|urgent/i);
      expect(keysOf(await clew.search("zebras"))).toEqual([]);
      expect(keysOf(await clew.as("dana").search("teak"))).toEqual([key]);
      expect(readFileSync(join(folder, key), "utf8")).not.toMatch(/(?<!\\)<img|\{\{/);

      await talk(clew, DECISION);
      expect((await clew.write.page({ title: "Notes" })).status).toBe("drafted");
    });
  });

  it("is written once, and then gets only what was said since, wherever its page has gone", async () => {
    const { clew, folder, read } = await writable(VAULT);
    await talk(clew, QUESTION);
    const both = await Promise.all([1, 2].map(() => clew.write.page({ title: "Radios", confirm: true })));
    expect(both.filter(({ status }) => status === "written")).toHaveLength(1);

    const first = `${read("Radios.md")}\nMy own line.`;
    writeFileSync(join(folder, "Radios.md"), first);
    renameSync(join(folder, "Radios.md"), join(folder, "Boat", "VHF.md"));
    await clew.sync();
    expect((await clew.write.page({ title: "Radios", confirm: true })).status).toBe("already");

    await talk(clew, DECISION);
    const { text } = await clew.write.page({ title: "Radios", confirm: true });
    expect(text).not.toContain(QUESTION);
    expect(read("Boat/VHF.md")).toBe(`${first}\n\n${text}`);
  });

  it("goes under the day on which it ended, and is not doubled on the next", async () => {
    const { clew, read } = await writable(VAULT);
    await talk(clew, QUESTION);
    await clew.write.journal({ confirm: true });
    on(6);
    expect((await clew.write.journal({ confirm: true })).status).toBe("already");

    await talk(clew, DECISION);
    await clew.write.journal({ confirm: true });
    expect(read("2024-03-05.md")).toContain(QUESTION);
    expect(read("2024-03-06.md")).toContain(DECISION);
    expect(read("2024-03-06.md")).not.toContain(QUESTION);
  });

  it("keeps a link on one line, whatever the note's file is called", async () => {
    const { clew } = await writable({ ".obsidian/app.json": "{}", "Sails\nand spars.md": FACT });
    await talk(clew, QUESTION);
    expect((await clew.write.page()).text).toMatch(/^> .*\(Sails%0Aand%20spars\.md\)/m);
  });

  it("copies nothing to readers who could not read it", async () => {
    const { clew, folder } = await writable(VAULT, { readers: "group:crew" });
    const closed = folderOf({ "Pay.md": "Dana Wu earns 9000 crowns.\n\n- [ ] Dismiss the cook" });
    await clew.add(closed, { readers: "group:office" });
    await talk(clew, QUESTION, "What does Dana Wu earn?", "Which tasks are open?");

    const { text, notes } = await clew.write.page();
    expect(text).toContain(FACT);
    expect(text).not.toMatch(/9000|Pay|cook/);
    expect(notes).toHaveLength(1);

    await clew.readers.set(folder, "group:office");
    await clew.readers.set(closed, "group:office,group:board");
    expect((await clew.write.page()).text).toMatch(/9000.*cook/s);
  });
});

describe("a page's file", () => {
  it.each([
    [{ ".obsidian/app.json": '{"newFileLocation":"folder","newFileFolderPath":"In"}' }, "A/B: c?", "In/A B c.md"],
    [VAULT, "../../out", "out.md"],
    [VAULT, "é".repeat(300), `${"é".repeat(100)}.md`],
    [VAULT, undefined, "Conversation of 2024-03-05 09.30.00.md"],
    [graph(':file/name-format :triple-lowbar :pages-directory "p"'), "Boat/Radio?", "p/Boat___Radio%3F.md"],
    [graph(), "../Boat/Radio", "pages/Boat%2FRadio.md"],
    [graph(':preferred-format "Org"'), "Radio", "pages/Radio.org"],
  ])("follows the settings, and stays inside: %#", async (files, title, path) => {
    const { clew, folder } = await writable(files);
    on(5);
    await talk(clew, DECISION);
    await clew.write.page({ title, confirm: true });
    expect(filesIn(folder)).toEqual([...Object.keys(files), path].sort());
  });

  it("never takes the name of another note, in any case or folder", async () => {
    const { clew } = await writable(VAULT);
    await talk(clew, DECISION);
    await expect(clew.write.page({ title: "sails", confirm: true })).rejects.toThrow("a page of that name");
    await expect(clew.write.page({ title: "../..", confirm: true })).rejects.toThrow("no letter");
  });

  it("is not written through a link, or where a setting leads out of the source", async () => {
    const { clew, folder } = await writable({ ...VAULT, ".obsidian/daily-notes.json": '{"folder":"../out"}' });
    const outside = folderOf({ "2024-03-05.md": "Mine." });
    await talk(clew, DECISION);
    await expect(clew.write.journal({ confirm: true })).rejects.toThrow("lies outside");

    symlinkSync(outside, join(folder, "Daily"));
    writeFileSync(join(folder, ".obsidian", "daily-notes.json"), '{"folder":"Daily"}');
    await expect(clew.write.journal({ confirm: true })).rejects.toThrow("symbolic link");
    expect(readFileSync(join(outside, "2024-03-05.md"), "utf8")).toBe("Mine.");
  });

  it("is left alone if it changed after it was read", () => {
    const folder = folderOf({ "a.md": "Theirs" });
    const [path, read, added] = [join(folder, "a.md"), Buffer.from("Read"), Buffer.from("Added")];
    expect([createFile(path, added), appendToFile(path, read, added), replaceFile(path, read, added)]).toEqual([
      false,
      false,
      false,
    ]);
    expect([filesIn(folder), readFileSync(path, "utf8")]).toEqual([["a.md"], "Theirs"]);
  });
});

describe("a journal's file", () => {
  it("is named by the vault's format, and starts with its template", async () => {
    const { clew, read } = await writable({
      ".obsidian/daily-notes.json": '{"folder":"Daily","format":"YYYY/MMMM/Do [of] MMM, ddd","template":"T/Day"}',
      "T/Day.md": "# {{title}}\nWeek {{date:ww}}",
    });
    await talk(clew, DECISION);
    await clew.write.journal({ confirm: true });
    expect(read("Daily/2024/March/5th of Mar, Tue.md")).toMatch(/^# 5th of Mar, Tue\nWeek 10\n\n## /);
    expect(formatMoment(new Date(2021, 0, 2), "GGGG-[W]WW gggg-w Q DDDD YY")).toBe("2020-W53 2021-1 1 002 21");
  });

  it("is the graph's own for that day, in the format that it has", async () => {
    const files = graph(':journals-directory "days" :journal/file-name-format "yyyy-MM-dd"');
    const { clew, read } = await writable({ ...files, "days/2024-03-05.org": "* Rowed" });
    await talk(clew, DECISION);
    await clew.write.journal({ confirm: true });
    expect(read("days/2024-03-05.org")).toContain(`* Rowed\n* A conversation with Clew\n** ${DECISION}\n`);
  });

  it.each([
    ["UTF-16", Buffer.from("\ufeffCafé\r\nlog", "utf16le"), "utf16le"],
    ["Windows-1252", Buffer.from("Café\r\nlog", "latin1"), "latin1"],
    ["UTF-8 with its mark", Buffer.from("\ufeffCafé\r\nlog"), "utf8"],
  ])("keeps its bytes, its line ends and %s", async (_, before, encoding) => {
    const { clew, folder } = await writable({ ...VAULT, "2024-03-05.md": before });
    await talk(clew, "We chose the Müller pump.");
    const { text } = await clew.write.journal({ confirm: true });

    const added = Buffer.from(`\n\n${text}`.replaceAll("\n", "\r\n"), encoding);
    expect(readFileSync(join(folder, "2024-03-05.md"))).toEqual(Buffer.concat([before, added]));
  });

  it("is refused if its encoding lacks a letter, or it is no file", async () => {
    const { clew, folder } = await writable({ ...VAULT, "2024-03-05.md": Buffer.from("Café", "latin1") });
    await talk(clew, "We sail to Łeba today.");
    await expect(clew.write.journal()).rejects.toMatchObject({ fix: "Save it as UTF-8." });

    rmSync(join(folder, "2024-03-05.md"));
    mkdirSync(join(folder, "2024-03-05.md"));
    await expect(clew.write.journal()).rejects.toThrow("is not a file");
  });
});
