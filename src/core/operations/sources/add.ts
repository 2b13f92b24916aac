import type { SyncReport } from "../../ingest/sync/sync-sources.ts";
import { labels, readersFrom } from "../../runtime/arguments.ts";
import { choice, count, flag, text, texts } from "../../runtime/fields.ts";
import { defineOperation } from "../../runtime/operation.ts";
import { renderSync } from "../../terminal/sources/sync.ts";
import { findRecordType } from "./record-type.ts";
import { chooseStages, INDEXING, openQueue, queueField, stageFields } from "./stages.ts";

export const add = defineOperation({
  name: "add",
  summary: "Index files, folders, repositories or sites, and keep them as sources",
  access: "change",
  input: () => ({
    sources: texts("SOURCE", "a file, a folder, a repository (a path, an address or owner/repo), or a web page"),
    collection: texts("NAME", "put its documents in this collection").optional(),
    project: texts("NAME", "put it in this project").optional(),
    readers: texts("NAMES", "who may read it, as in alice,group:finance (default: every caller)").optional(),
    restoreRemoved: flag("bring back every document that was removed from it"),
    records: text(
      "TYPE",
      "it is a register (CSV, TSV, JSONL, XLSX or ODS), and each row is an entity of this type",
    ).optional(),
    dateOrder: choice("ORDER", ["dmy", "mdy"], "how a register writes 05/03/2024: dmy or mdy"),
    type: text(
      "TYPE",
      "read it as files, obsidian, logseq, git, maildir, web, memos or caldav (default: work it out)",
    ).optional(),
    recursive: flag("read the pages of the same site that a web page leads to"),
    depth: count("go at most this many links from the first page; implies --recursive", { min: 0, max: 1000 }),
    maxPages: count("read at most this many pages of a site (default 1,000)", { max: 1_000_000 }),
    access: choice(
      "ACCESS",
      ["owned", "read-only"],
      "whether a repository is yours: owned or read-only (default: owned if it is a folder)",
    ),
    branch: text("NAME", "the branch of a repository that is cloned").optional(),
    ...stageFields(),
    queue: queueField(),
  }),
  positionals: ["sources"],
  examples: [
    "~/notes ~/library.bib ~/code/app ~/mail.mbox",
    "https://docs.example.org/guide/ --recursive",
    "owner/repo --branch next",
    "papers.jsonl --collection research --no-embed",
    "~/finance --readers alice,group:finance",
    "invoices.csv --records Invoice",
  ],
  run: (caller, input, call): Promise<SyncReport> =>
    caller.connection.run(call, async (context) => {
      // The fields that are left over are kept with the source. One that is not given stays as it was.
      const { sources, collection, project, readers, restoreRemoved, records, embed, llm, queue, ...options } = input;
      const recordType = await findRecordType(records, context);
      const placement = {
        collections: labels(collection, "collection"),
        projects: labels(project, "project"),
        readers: readers && readersFrom(readers),
        restoresRemoved: restoreRemoved === true,
        restoresNamed: true,
        options: { ...options, ...(recordType && { records: recordType }) },
      };

      const { addSources, registerSources } = await import("../../ingest/sources/add-sources.ts");
      if (!queue) return addSources(sources, placement, chooseStages(input), context);

      const enqueue = await openQueue(caller, context);
      return enqueue({ ...(await registerSources(sources, placement, context)), embed, llm });
    }),
  render: renderSync,
  command: INDEXING,
});
