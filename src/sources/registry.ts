import { existsSync, readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { ClewError } from "../core/model/errors.ts";
import type { Source, SourceOptions, SourceSetting, SourceType } from "../core/model/source.ts";
import { isRemote, localPath, nearestHolding, sourceUri } from "../core/model/source-uri.ts";
import { contentHash } from "../core/text/hash.ts";
import { withoutTokens } from "../core/text/secrets.ts";
import { type GitHub, isBareRepository, isLinkedWorktree, repositoryAddress } from "./git/addresses.ts";
import { uploadsFolder } from "./uploads-folder.ts";

export interface RegistrySettings {
  cwd: string;
  /** Where each source gets a folder of its own. */
  folder: string;
  github: GitHub;
  /** The types that are not built in. Each is asked in turn whether an address is its own, before the built-in ones. */
  types: readonly SourceType[];
}

interface BuiltIn {
  /** Whether what is at a path on this machine is of this type. */
  isAt?(path: string): boolean;
  open(uri: string, setting: SourceSetting, github: GitHub): Promise<Source>;
}

const holds = (path: string, name: string) => existsSync(join(path, name));

/** A folder of notes may have folders called `cur` and `new` too. */
function holdsDocuments(path: string): boolean {
  const namesIn = (folder: string) => (holds(path, folder) ? readdirSync(join(path, folder)).slice(0, 100) : []);
  try {
    const names = [...namesIn("."), ...namesIn("cur"), ...namesIn("new")];
    return namesIn("cur").length + namesIn("new").length === 0
      ? namesIn(".").some((name) => !/^(?:\..*|cur|new|tmp)$/.test(name))
      : names.some((name) => /\.(?:md|txt|org|pdf|docx|pptx|od[tp]|epub|ipynb)$/i.test(name));
  } catch {
    return true;
  }
}

/** Each type of source, loaded on first use. A path gets the first type that accepts it. */
const BUILT_IN: Record<string, BuiltIn> = {
  logseq: {
    isAt: (path) => holds(path, "logseq/config.edn"),
    open: async (uri, setting) => (await import("./logseq/graph-source.ts")).openGraph(uri, setting),
  },
  obsidian: {
    isAt: (path) =>
      nearestHolding(path, ".obsidian") !== undefined && (holds(path, ".obsidian") || !holds(path, ".git")),
    open: async (uri, setting) => new (await import("./obsidian/vault-source.ts")).VaultSource(uri, setting),
  },
  git: {
    isAt: (path) => holds(path, ".git/HEAD") || isLinkedWorktree(path) || isBareRepository(path),
    open: async (...given) => new (await import("./git/repository-source.ts")).RepositorySource(...given),
  },
  maildir: {
    isAt: (path) => holds(path, "cur") && (holds(path, "new") || holds(path, "tmp")) && !holdsDocuments(path),
    open: async (uri) => new (await import("./maildir/maildir-source.ts")).MaildirSource(uri),
  },
  files: {
    isAt: () => true,
    open: async (uri, setting) => new (await import("./files/file-source.ts")).FileSource(uri, setting),
  },
  web: { open: async (uri, setting) => new (await import("./web/site-source.ts")).SiteSource(uri, setting) },
};

export interface Located {
  kind: string;
  uri: string;
}

/** Works out what type of source the user means, and opens it. */
export class Registry {
  readonly #settings: RegistrySettings & { uploads: string };
  readonly #onNotice: SourceSetting["onNotice"];

  constructor(settings: RegistrySettings & { uploads: string }, onNotice?: SourceSetting["onNotice"]) {
    this.#settings = settings;
    this.#onNotice = onNotice;
  }

  locate(given: string, { type, records }: SourceOptions = {}): Located {
    const { cwd, github, types } = this.#settings;
    if (given.trim() === "")
      throw new ClewError("bad-usage", "The source is an empty name.", "Give a file, a folder or an address.");

    const names = [...types.map(({ name }) => name), ...Object.keys(BUILT_IN)];
    if (type !== undefined && !names.includes(type))
      throw new ClewError("bad-usage", `There is no type of source "${type}".`, `Choose from: ${names.join(", ")}.`);

    for (const own of types.filter(({ name }) => name === (type ?? name))) {
      const uri = own.locate(given, type !== undefined);
      if (uri !== undefined) return { kind: own.name, uri };
    }
    if (/^https?:\/\/[^/]*@|^\w+:\/\/[^/]*:[^/]*@/i.test(given) || (isRemote(given) && withoutTokens(given) !== given))
      throw new ClewError(
        "source-unsupported",
        "The address holds a password or a token, which would be stored.",
        "Leave it out. Git uses its credential helper, and GitHub GITHUB_TOKEN.",
      );

    const repository =
      (type ?? "git") === "git" && !records ? repositoryAddress(given, cwd, github, type === "git") : undefined;
    const uri = repository ?? sourceUri(given, cwd);
    const kind = repository ? "git" : isRemote(given) ? "web" : this.kindOf({ kind: "files", uri }, { type, records });

    if (kind === "web" && !(/^https?:/.test(uri) && URL.canParse(uri)))
      throw new ClewError(
        "source-unsupported",
        "Clew does not read such an address.",
        "Give a file, a folder, a repository or an http(s) address.",
      );
    if (records ? kind !== "files" : kind !== (type ?? kind))
      throw new ClewError(
        "bad-usage",
        `${given} cannot be read as ${records ? "a register" : type}.`,
        `Leave out ${records ? "--records" : "--type"}.`,
      );
    return { kind, uri };
  }

  /** Asks the server at a web address whether it is a known kind of server, such as CalDAV, and gives the type of source if so. */
  async probe(uri: string, signal?: AbortSignal): Promise<string | undefined> {
    for (const type of this.#settings.types) if (await type.probe?.(uri, signal)) return type.name;
    return undefined;
  }

  /** How often a watch must poll a source, if its type wants that sooner than usual. */
  pollMsOf({ kind, options }: { kind: string; options: SourceOptions }): number | undefined {
    return this.#settings.types.find(({ name }) => name === kind)?.pollMs?.(options);
  }

  /** The type of a stored source now. A folder is looked at afresh, since it may have become a vault or a repository. */
  kindOf({ kind, uri }: Located, { type, records }: SourceOptions): string {
    if (!uri.startsWith("file:") || !BUILT_IN[kind]) return kind;
    if (records) return "files";
    if (type && BUILT_IN[type]?.isAt) return type;

    const path = localPath(uri);
    return path && existsSync(path) ? Object.keys(BUILT_IN).find((name) => BUILT_IN[name]!.isAt?.(path))! : kind;
  }

  async open(located: Located, options: SourceOptions): Promise<Source> {
    if (located.uri.startsWith("file:") && BUILT_IN[located.kind] && !localPath(located.uri))
      throw new ClewError(
        "source-missing",
        `${located.uri} is a path of another kind of system.`,
        "Sync it on the machine that added it, or use `clew remove`.",
      );

    const kind = this.kindOf(located, options);
    const setting = { options, folder: this.folderOf(located.uri), onNotice: this.#onNotice };
    const type = this.#settings.types.find(({ name }) => name === kind) ?? BUILT_IN[kind];
    if (type) return type.open(located.uri, setting, this.#settings.github);

    throw new ClewError(
      "source-unsupported",
      `${located.uri} is of the type ${kind}, which is not loaded.`,
      "Give its module in CLEW_SOURCE_TYPES, or in the option sourceTypes.",
    );
  }

  /** Deletes the clone or the pages that were kept for a source. */
  forget(uri: string): Promise<void> {
    return rm(this.folderOf(uri), { recursive: true, force: true, maxRetries: 3 });
  }

  /** Where this store has the files of an uploads source. */
  uploadsFolderOf(uri: string): string {
    return uploadsFolder(this.#settings.uploads, uri);
  }

  /** Where a source keeps what it wants between syncs. */
  folderOf(uri: string): string {
    return join(this.#settings.folder, contentHash(uri).slice(0, 12));
  }
}
