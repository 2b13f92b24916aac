import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Labelled, noteSets } from "../lib/data-sets.ts";
import { percent, recall } from "../lib/metrics.ts";
import { CLI, runNode } from "../lib/processes.ts";
import { clewSearcher, type Searcher } from "../lib/recall.ts";
import { startTable } from "../lib/report.ts";
import { storeOf } from "../lib/stores.ts";
import { Clew } from "../lib/timing.ts";

const NOTES = 10_000;
const TURNS = 15;

const median = (values: number[]): number => values.toSorted((left, right) => left - right)[values.length >> 1]!;
const filesIn = (folder: string, pattern: RegExp): string[] =>
  (readdirSync(folder, { recursive: true }) as string[]).filter(
    (path) => pattern.test(path) && !path.includes("node_modules"),
  );

export async function sourcesSuite(data: string): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "clew-bench-"));
  try {
    await countLinks(join(data, "files", "obsidian-vault"), join(scratch, "links"));
    await timeVault(data, scratch);
    await weighCode(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** The count shares no code with Clew: it strips code, finds `[[…]]`, and looks the name up among the files' names. */
async function countLinks(vault: string, store: string): Promise<void> {
  const notes = filesIn(vault, /\.md$/).map((path) => ({
    name: basename(path, ".md").toLowerCase(),
    text: readFileSync(join(vault, path), "utf8"),
  }));
  const names = new Set(notes.map(({ name }) => name));
  const expected = new Set(
    notes.flatMap(({ name, text }) =>
      Array.from(text.replace(/```.*?```|`[^`\n]*`/gs, "").matchAll(/\[\[([^\]|#\\]+)/g), ([, target]) =>
        basename(target!.trim(), ".md").toLowerCase(),
      )
        .filter((target) => names.has(target) && target !== name)
        .map((target) => `${name} → ${target}`),
    ),
  );

  const clew = await Clew.open({ store, embedder: false });
  await clew.add(vault);
  const { nodes, edges } = await clew.graph.export("json");
  const nameOf = new Map(nodes.map(({ id, name }) => [id, name.toLowerCase()]));
  const found = edges
    .filter(({ type }) => type === "linksTo")
    .map(({ source, target }) => `${nameOf.get(source)} → ${nameOf.get(target)}`);

  const right = found.filter((pair) => expected.has(pair)).length;
  const row = startTable("Links of a real vault", [
    "Linked pairs of notes",
    "Edges for them",
    "Other edges",
    "Links listed as unresolved",
  ]);
  row(expected.size, right, found.length - right, (await clew.links()).unresolved.length);
  await clew.close();
}

const BARE_LISTING = `const { readdirSync, statSync } = require("node:fs");
  const list = (folder) => readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => (entry.isDirectory() ? list(folder + "/" + entry.name) : statSync(folder + "/" + entry.name).mtimeMs));`;

async function timeVault(data: string, scratch: string): Promise<void> {
  const [vault, store] = [join(scratch, "vault"), join(scratch, "store")];
  const rows = readFileSync(join(data, "retrieval", "hotpotqa", "corpus.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).text as string);
  const pathOf = (number: number) => join(vault, `Folder ${number % 100}`, `Note ${number}.md`);
  const textOf = (number: number, last = "") =>
    `${rows[number % rows.length]} [[Note ${(number * 7) % NOTES}]]\n\n## Later\n\nNothing yet. ${last}`;

  mkdirSync(join(vault, ".obsidian"), { recursive: true });
  for (let number = 0; number < NOTES; number++) {
    mkdirSync(dirname(pathOf(number)), { recursive: true });
    writeFileSync(pathOf(number), textOf(number));
  }

  // A real model would take minutes over the first sync, and what is timed here comes before any embedding.
  const embedder = {
    model: "lengths",
    embed: async (texts: readonly string[]) =>
      texts.map(({ length }) => Float32Array.from({ length: 384 }, (_, place) => Math.sin(place * length) + 0.01)),
  };
  const clew = await Clew.open({ store, embedder, reranker: false, reader: false });
  await clew.add(vault);

  const timed = async (work: () => unknown) => {
    const started = performance.now();
    await work();
    return performance.now() - started;
  };
  const listBare = new Function("require", "folder", `${BARE_LISTING} return list(folder);`).bind(
    null,
    createRequire(import.meta.url),
    vault,
  );
  const ways = [
    listBare,
    () => clew.sync(),
    () => runNode(["-e", `${BARE_LISTING} list(process.argv[1]);`, vault]),
    () => runNode([CLI, "sync", "--store", store, "--no-embed"]),
  ];
  const times = ways.map((): number[] => []);
  for (let turn = 0; turn < TURNS; turn++)
    for (const [index, way] of ways.entries()) times[index]!.push(await timed(way));

  const row = startTable(`A sync with no change, ${NOTES} notes`, ["", "Bare listing, ms", "Clew, ms", "Ratio"]);
  for (const [index, label] of ["In a running program", "As a command"].entries()) {
    const [bare, own] = [median(times[index * 2]!), median(times[index * 2 + 1]!)];
    row(label, bare.toFixed(0), own.toFixed(0), (own / bare).toFixed(1));
  }

  let embedded = 0;
  const watching = clew.watch({
    onSync(report) {
      embedded += report.embedded;
    },
  });
  const waits: number[] = [];
  for (let turn = 0; turn < TURNS; turn++) {
    await setTimeout(1500);
    const word = `quokka${"abcdefghijklmnopqrstuvwxyz"[turn]!.repeat(6)}`;
    writeFileSync(join(vault, ".saving"), textOf(turn, word));
    renameSync(join(vault, ".saving"), pathOf(turn));
    waits.push(
      await timed(async () => {
        while (!(await clew.search(word, { mode: "keyword" })).results[0]?.quote.includes(word)) await setTimeout(20);
      }),
    );
  }
  await setTimeout(1500);
  await clew.close();
  await watching;
  startTable("From a save by rename to a search that finds it", ["Median, ms", "Longest, ms", "Units embedded a save"])(
    median(waits).toFixed(0),
    Math.max(...waits).toFixed(0),
    embedded / TURNS,
  );
}

/** The manuals' questions, in a store of the manual alone and in one of its whole package, whose code may crowd it out. */
export async function besideCodeSuite(): Promise<void> {
  const row = startTable("Recall@5 on a manual beside its code", [
    "",
    "Questions",
    "Manual alone",
    "Whole package",
    "Results that are code",
    "A function, by the words of its name",
  ]);

  for (const set of noteSets().filter(({ source }) => source.includes("package"))) {
    const [root, folder] = set.source.split(/(?<=\/package)\//) as [string, string];
    const [alone, whole] = [await storeOf(set), await storeOf({ ...set, name: `${set.name}-whole`, source: root })];
    const questions = set.questions.filter(({ gold }) => gold.length > 0);
    const figures: number[][] = [[], [], []];

    for (const question of questions) {
      const found = await clewSearcher(whole, "chain", ["embedder"])(question);
      figures[0]!.push(recall(await clewSearcher(alone, "chain", ["embedder"])(question), question.gold));
      figures[1]!.push(
        recall(
          found,
          question.gold.map((gold) => ({ ...gold, key: `${folder}/${gold.key}` })),
        ),
      );
      figures[2]!.push(found.slice(0, 5).filter(({ key }) => /\.[cm]?[jt]s$/.test(key)).length / 5);
    }
    row(
      set.name,
      questions.length,
      ...figures.map(percent),
      await recallOfFunctions(root, clewSearcher(whole, "chain", ["embedder"])),
    );
  }
}

/** Asks "parse user agent" for `parseUserAgent`, of up to 60 functions with names of three words or more. */
async function recallOfFunctions(root: string, search: Searcher): Promise<string> {
  const functions = filesIn(root, /^lib\/.*\.js$/)
    .sort()
    .flatMap((key) =>
      Array.from(
        readFileSync(join(root, key), "utf8").matchAll(
          /^ {0,2}(?:async )?(?:function |const )?([a-z]+(?:[A-Z][a-z]+){2,})(?: \(.*\{| = .*=>.*)$/gm,
        ),
        ([line, name]) => ({ key, name: name!, needle: line.trim() }),
      ),
    );

  const recalls: number[] = [];
  for (const { name, ...gold } of functions.slice(0, 60))
    recalls.push(recall(await search({ question: name.replace(/[A-Z]/g, " $&").toLowerCase() } as Labelled), [gold]));
  return percent(recalls);
}

/** With the default models. */
async function weighCode(scratch: string): Promise<void> {
  const row = startTable("Indexing an installed package", [
    "Package",
    "Lines of code",
    "Seconds",
    "Peak MB",
    "Failures",
  ]);
  const modules = join(dirname(CLI), "..", "node_modules");

  for (const folder of [join(modules, "zod"), ...(process.env.CLEW_BENCH_CODE?.split(":") ?? [])]) {
    const files = filesIn(folder, /\.(?:[cm]?[jt]s|py|go|rs|java)$/)
      .map((path) => join(folder, path))
      .filter((path) => statSync(path).isFile() && statSync(path).size <= 1e6);
    const lines = files.reduce((sum, path) => sum + readFileSync(path, "latin1").split("\n").length, 0);
    const { seconds, peakMb, output } = await runNode(
      [CLI, "add", folder, "--json", "--store", mkdtempSync(join(scratch, "code"))],
      { watchMemory: true, mayFail: true },
    );
    row(basename(folder), lines, seconds.toFixed(0), peakMb.toFixed(0), JSON.parse(output).failures.length);
  }
}
