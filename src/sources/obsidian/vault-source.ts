import { existsSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { ClewError, codeOf } from "../../core/model/errors.ts";
import type { Listed, SourceDocument, SourceSetting } from "../../core/model/source.ts";
import { nearestHolding } from "../../core/model/source-uri.ts";
import { decode } from "../../core/text/decode.ts";
import { contentHash } from "../../core/text/hash.ts";
import { addressOf } from "../../core/text/names/addresses.ts";
import { listOf } from "../../formats/fields.ts";
import { type TaskDialect, tasksOf } from "../../formats/markdown/tasks.ts";
import { asTemplate } from "../../formats/markdown/templates.ts";
import { FileSource } from "../files/file-source.ts";
import { readTaskDialect, TASKS_PLUGIN_FOLDER } from "./tasks-plugin.ts";
import { templatePathsOf } from "./template-paths.ts";

/** An Obsidian vault, or a folder or a note of one. */
export class VaultSource extends FileSource {
  override readonly version: string;
  readonly #vault: string;
  /** The path from the vault's root to this source. */
  readonly #prefix: string;
  readonly #templatePaths: string[];
  readonly #taskDialect: TaskDialect;
  #excluded: ((path: string) => boolean)[] = [];

  constructor(uri: string, setting: SourceSetting) {
    super(uri, setting);
    this.#vault = nearestHolding(this.path, ".obsidian") ?? this.path;
    this.#prefix = relative(this.#vault, this.path).replaceAll(sep, "/").replace(/.$/, "$&/");
    this.#templatePaths = templatePathsOf(this.#vault).map(folded);
    this.#taskDialect = readTaskDialect(this.#vault);
    this.version = `obsidian.1.${contentHash(this.#templatePaths, this.#taskDialect).slice(0, 8)}`;
  }

  override list(): AsyncIterable<Listed> {
    // A folder that is added by name is read even if the vault excludes it.
    this.#excluded = exclusionsOf(this.#vault).filter((excludes) => !this.#prefix || !excludes(this.#prefix));
    return super.list();
  }

  override watchedFolders(): string[] {
    const settings = join(this.#vault, ".obsidian");
    return [...super.watchedFolders(), settings, ...[join(settings, TASKS_PLUGIN_FOLDER)].filter(existsSync)];
  }

  protected override whyLeftOut(key: string, isFolder: boolean): string | undefined {
    const isExcluded = this.#excluded.some((excludes) => excludes(this.#prefix + key + (isFolder ? "/" : "")));
    return isExcluded ? "excluded in Obsidian" : super.whyLeftOut(key, isFolder);
  }

  protected override amend(document: SourceDocument): SourceDocument {
    const { uri, key, title, addresses = [], properties = [], noteName } = document;
    if (uri.includes("#")) return document;

    // Obsidian knows a note by its file and its aliases, and never by a title. A link may give the path from the vault.
    const fromVault = this.#prefix && fileURLToPath(uri) !== this.path ? [addressOf(this.#prefix + key)] : [];
    const aliases = properties
      .filter(({ name }) => /^alias(?:es)?$/i.test(name))
      .flatMap(({ values }) => listOf(values));
    const isOnlyTitle = noteName !== undefined && ![noteName, ...aliases].map(addressOf).includes(addressOf(title));

    const path = folded(relative(this.#vault, fileURLToPath(uri)).replaceAll(sep, "/"));
    const isTemplate = this.#templatePaths.some((each) => path === `${each}.md` || path.startsWith(`${each}/`));

    return {
      ...(isTemplate && noteName !== undefined ? asTemplate(document) : this.#withVaultTasks(document)),
      addresses: [...addresses.filter((address) => !isOnlyTitle || address !== addressOf(title)), ...fromVault],
      link: `obsidian://open?path=${encodeURIComponent(fileURLToPath(uri))}`,
    };
  }

  #withVaultTasks(document: SourceDocument): SourceDocument {
    const { kind, text, blocks = [], templates = [] } = document;
    if ((kind !== "markdown" && kind !== "canvas") || !document.tasks) return document;

    const tasks = tasksOf(text, blocks, this.#taskDialect).filter(
      (task) => !templates.some(({ start, end }) => task.start >= start && task.start < end),
    );
    return { ...document, tasks };
  }
}

const folded = (path: string): string => path.normalize().toLowerCase();

/** "Excluded files" in Obsidian's settings: each is the start of a path, or a pattern between slashes. */
function exclusionsOf(vault: string): ((path: string) => boolean)[] {
  const file = join(vault, ".obsidian", "app.json");
  try {
    const filters: string[] = JSON.parse(decode(readFileSync(file)) || "{}").userIgnoreFilters ?? [];
    return filters.filter(Boolean).map((filter) => {
      const pattern = /^\/.+\/$/.test(filter) && new RegExp(filter.normalize().slice(1, -1), "i");
      return (path) => (pattern ? pattern.test(path.normalize()) : folded(path).startsWith(folded(filter)));
    });
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return [];

    // Continuing without the settings would index what the user had excluded.
    throw new ClewError(
      "source-unsupported",
      `${file}, which lists the excluded files, cannot be read.`,
      "Mend it, or open the vault in Obsidian.",
    );
  }
}
