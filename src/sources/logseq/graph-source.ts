import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Item, Read, ReadOptions, SourceDocument, SourceSetting } from "../../core/model/source.ts";
import { parseDate } from "../../core/text/dates.ts";
import { contentHash } from "../../core/text/hash.ts";
import { addressOf } from "../../core/text/names/addresses.ts";
import { dayOf } from "../../core/text/time/calendar.ts";
import { labelOf } from "../../formats/fields.ts";
import { FileSource } from "../files/file-source.ts";
import { type GraphConfig, readConfig } from "./config.ts";
import { formatDay, parseDay } from "./journal-dates.ts";

export async function openGraph(uri: string, setting: SourceSetting): Promise<GraphSource> {
  return new GraphSource(uri, setting, await readConfig(fileURLToPath(uri)));
}

/** A Logseq graph that is kept as Markdown or Org files. */
class GraphSource extends FileSource {
  override readonly version: string;
  readonly #config: GraphConfig;

  constructor(uri: string, setting: SourceSetting, config: GraphConfig) {
    super(uri, setting);
    this.#config = config;

    // The settings for new files do not affect parsing, so they are left out of the version.
    const { pages: _, extension: __, ...read } = config;
    this.version = `logseq.1.${contentHash({ ...read, hidden: [] }).slice(0, 8)}`;
  }

  override watchedFolders(): string[] {
    return [...super.watchedFolders(), join(this.path, "logseq")];
  }

  /** Skips blank pages without a failure, since Logseq creates one for each day that is opened. */
  override async *read(item: Item, options: ReadOptions): AsyncIterable<Read> {
    for await (const found of super.read(item, options)) {
      const isBlank =
        "text" in found ? /^[\s*-]*$/.test(found.text) : "failure" in found && found.failure.code === "empty";
      yield isBlank ? { skipped: "a blank page", uri: item.uri } : found;
    }
  }

  protected override whyLeftOut(key: string, isFolder: boolean): string | undefined {
    if (key === "logseq") return "Logseq's settings and backups";
    return this.#config.hidden.includes(key.normalize()) ? "hidden in Logseq" : super.whyLeftOut(key, isFolder);
  }

  protected override amend(document: SourceDocument): SourceDocument {
    const { key, noteName, properties = [], aliases = [], addresses = [], blocks = [] } = document;
    if (noteName === undefined || document.kind === "text") return document;

    const { journals, journalFileFormat, journalTitleFormat, hasLegacyNames } = this.#config;
    const day = key.normalize().startsWith(`${journals.normalize()}/`)
      ? (parseDay(noteName, journalFileFormat) ?? parseDate(noteName))
      : undefined;
    const written = labelOf(properties.find(({ name }) => name.toLowerCase() === "title")?.values[0]);
    const title = day === undefined ? (written ?? noteName) : formatDay(day, journalTitleFormat);
    const dotted = hasLegacyNames && !written ? [noteName.replace(/(?<=\S)\.(?=\S)/g, "/")] : [];

    return {
      ...document,
      title,
      date: day ?? document.date,
      day: day === undefined ? document.day : dayOf(day),
      aliases: [...new Set([noteName, ...aliases])].filter((alias) => alias !== title),
      addresses: [...new Set([...addresses, ...[title, ...dotted].map(addressOf)])],
      outline: {
        blockAddresses: blocks.flatMap(({ anchors = [] }) =>
          anchors.filter((anchor) => /^\^[\da-f-]{36}$/.test(anchor)),
        ),
        parent: day === undefined ? /^(.+)\/[^/]+$/.exec(title)?.[1] : undefined,
      },
      link: `logseq://graph/${encodeURIComponent(basename(this.path))}?page=${encodeURIComponent(title)}`,
    };
  }
}
