import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { CallOptions } from "../../core/model/progress.ts";
import type { Item, Listed, Read, ReadOptions, Source, SourceSetting } from "../../core/model/source.ts";
import { FetchFailure } from "../../core/runtime/http/failure.ts";
import { contentHash } from "../../core/text/hash.ts";
import { problem } from "../../formats/problems.ts";
import { accessOf, type GitHub, isWorkingTree, nameOnGitHub } from "./addresses.ts";
import { Clone } from "./clone.ts";
import {
  type Branch,
  commitOf,
  issueOf,
  listingOf,
  overviewOf,
  type Repository,
  type RepositoryDocument,
} from "./documents.ts";
import { GitHubClient, MAX_ISSUES } from "./github-client.ts";
import { History, MAX_COMMITS } from "./history.ts";
import { listIssues } from "./issue-listing.ts";
import { GitFailure, git } from "./run-git.ts";
import { WorkingTree } from "./working-tree.ts";

const MAX_BRANCHES = 500;

/** Key prefixes for the items that are not files. Hidden files are never read, so no file's key can clash with them. */
const [GIT_KEY, GITHUB_KEY] = [".git", ".github-api"];

/**
 * A repository's files, commits and branches, with its GitHub details and issues. A local working tree is read in
 * place, and any other is cloned.
 */
export class RepositorySource implements Source {
  readonly version: string;
  readonly find?: Source["find"];
  readonly watchedFolders?: Source["watchedFolders"];
  readonly #repository: Repository;
  readonly #path: string;
  readonly #files: WorkingTree;
  readonly #history: History;
  readonly #clone: Clone | undefined;
  readonly #github: GitHubClient | undefined;
  readonly #branch: string | undefined;
  /** The file that holds the progress of an unfinished listing of issues. */
  readonly #progressPath: string;
  /** Builds the document of each item that is not a file, by the item's key. */
  readonly #entries = new Map<string, (signal?: AbortSignal) => RepositoryDocument | Promise<RepositoryDocument>>();

  constructor(uri: string, setting: SourceSetting, github: GitHub) {
    const isHere = isWorkingTree(uri);
    const onGitHub = nameOnGitHub(uri, github);
    const access = accessOf(uri, setting.options);
    const name = onGitHub ?? basename(uri.startsWith("file:") ? fileURLToPath(uri) : uri.replaceAll(":", "/"), ".git");

    this.version = `git.1.${access}`;
    this.#repository = { name, uri: onGitHub ? `${github.url}/${onGitHub}` : uri, access };
    this.#path = isHere ? fileURLToPath(uri) : join(setting.folder, basename(name));
    this.#files = new WorkingTree(pathToFileURL(this.#path).href, setting, { isOwned: access === "owned", isHere });
    this.#history = new History(this.#path);
    this.#clone = isHere ? undefined : new Clone(uri, this.#path, github);
    this.#github = onGitHub ? new GitHubClient(github, onGitHub, join(setting.folder, ".api")) : undefined;
    this.#branch = setting.options.branch;
    this.#progressPath = join(setting.folder, ".api", "unfinished-issues.json");

    if (!isHere) return;
    this.find = async (key) =>
      key.startsWith(`${GIT_KEY}/`) ? this.#itemOf(key, "", "", 0, Number.POSITIVE_INFINITY) : this.#files.find(key);
    this.watchedFolders = () => [
      ...this.#files.watchedFolders(),
      ...["", "logs", "refs/heads"].map((part) => join(this.#path, ".git", part)),
    ];
  }

  /** The working tree, or Clew's clone. */
  get folder(): string {
    return this.#path;
  }

  async identify(signal?: AbortSignal): Promise<string> {
    if (!this.#clone) return this.#files.identify();
    if (!this.#clone.isThere) await this.#clone.branchOf(this.#branch, signal);
    return this.#repository.uri;
  }

  async *list(options: CallOptions): AsyncIterable<Listed> {
    const branch = await this.#clone?.update(this.#branch, options);
    for await (const found of this.#files.list()) yield await this.#withRemoteUri(found);

    try {
      yield* await this.#listHistory(branch, options.signal);
    } catch (error) {
      if (!(error instanceof GitFailure)) throw error;
      yield {
        ...problem(this.#repository.uri, "no-history", `Its commits cannot be read: ${error.message}. Its files are.`),
        passing: true,
        key: GIT_KEY,
      };
    }

    try {
      if (this.#github) yield* this.#listGitHub(this.#github, options);
    } catch (error) {
      if (!(error instanceof FetchFailure)) throw error;
      const later = error.code === "rate-limited" ? "Sync again then, to go on from here." : "Sync again later.";
      const fix = [401, 403, 404].includes(error.status ?? 0) ? "Check GITHUB_TOKEN." : later;
      yield {
        ...problem(
          `${this.#repository.uri}/issues`,
          error.code,
          `GitHub ${error.message}. What was read so far is kept. ${fix}`,
        ),
        passing: true,
        key: GITHUB_KEY,
      };
    }
  }

  async *read(item: Item, options: ReadOptions): AsyncIterable<Read> {
    const entry = this.#entries.get(item.key);
    yield* entry ? [{ ...(await entry(options.signal)), uri: item.uri }] : this.#files.read(item, options);
  }

  /** Gives a file of the clone its URI in the remote repository. */
  async #withRemoteUri(found: Listed): Promise<Listed> {
    if (!this.#clone) return found;
    const [local, remote] = [
      pathToFileURL(this.#path).href,
      this.#repository.uri + (this.#github ? `/blob/${this.#branch ?? "HEAD"}` : ""),
    ];
    const moved = (uri: string) => remote + uri.slice(local.length);

    if ("failure" in found) return { ...found, failure: { ...found.failure, uri: moved(found.failure.uri) } };
    if ("skipped" in found) return { ...found, uri: moved(found.uri) };

    const modifiedAt = (await this.#clone.dateOf(found.key)) ?? found.modifiedAt;
    return {
      ...found,
      uri: moved(found.uri),
      origin: found.uri,
      modifiedAt,
      stamp: `${found.stamp} ${modifiedAt} ${this.#branch}`,
    };
  }

  async #listHistory(checkedOut: string | undefined, signal?: AbortSignal): Promise<Listed[]> {
    const [commits, branches] = await Promise.all([this.#history.list(signal), this.#branches(signal)]);
    const overview = overviewOf(
      this.#repository,
      checkedOut ?? branches.find(({ isCurrent }) => isCurrent)?.name,
      branches,
    );
    this.#entries.set(`${GIT_KEY}/branches`, () => overview);

    return [
      ...(commits.length > 0
        ? [this.#itemOf(`${GIT_KEY}/branches`, "branches", contentHash(overview.text), commits[0]!.time)]
        : []),
      ...commits.slice(0, MAX_COMMITS).map(({ hash, time }) => {
        this.#entries.set(`${GIT_KEY}/${hash}`, async (stop) =>
          commitOf(this.#repository, await this.#history.commit(hash, stop)),
        );
        return this.#itemOf(`${GIT_KEY}/${hash}`, `commit/${hash.slice(0, 10)}`, "", time);
      }),
      ...commits.slice(MAX_COMMITS).map(() => ({
        skipped: `history before the latest ${MAX_COMMITS.toLocaleString("en")} commits`,
        uri: this.#repository.uri,
      })),
    ];
  }

  async #branches(signal?: AbortSignal): Promise<(Branch & { isCurrent: boolean })[]> {
    const format = "--format=%(HEAD)%00%(refname)%00%(authordate:short)%00%(subject)";
    const lines = await git(
      ["for-each-ref", format, `--count=${MAX_BRANCHES}`, this.#clone ? "refs/remotes/origin" : "refs/heads"],
      { cwd: this.#path, signal },
    );
    return lines
      .map((line) => line.split("\0"))
      .flatMap(([mark, ref, day, subject = ""]) =>
        ref && day
          ? [
              {
                name: ref.replace(/^refs\/(?:heads|remotes\/origin)\//, ""),
                day,
                subject: subject.slice(0, 200),
                isCurrent: mark === "*",
              },
            ]
          : [],
      );
  }

  async *#listGitHub(github: GitHubClient, { signal, onProgress }: CallOptions): AsyncIterable<Listed> {
    const itemOf = (entry: RepositoryDocument, path: string, time: number) => {
      this.#entries.set(`${GITHUB_KEY}/${entry.key}`, () => entry);
      return this.#itemOf(`${GITHUB_KEY}/${entry.key}`, path, contentHash(entry.text).slice(0, 16), time || 0);
    };

    const listing = await github.repository(signal);
    yield itemOf(listingOf(this.#repository, listing), "", Date.parse(listing.pushed_at ?? ""));

    const { issues, isCut, failure } = await listIssues(github, this.#progressPath, { signal, onProgress });
    for (const entry of issues.map((issue) => issueOf(this.#repository, issue)))
      yield itemOf(entry, entry.key, entry.date ?? 0);
    if (failure) throw failure;
    if (isCut)
      yield {
        skipped: `all but the latest ${MAX_ISSUES.toLocaleString("en")} issues and pull requests`,
        uri: `${this.#repository.uri}/issues`,
      };
  }

  #itemOf(key: string, path: string, stamp: string, modifiedAt: number, size = 2000): Item {
    const { uri } = this.#repository;
    return {
      key,
      uri: path === "" ? uri : `${uri}${uri.startsWith("file:") ? "#" : "/"}${path}`,
      origin: uri,
      stamp: stamp || "fixed",
      modifiedAt,
      size,
    };
  }
}
