import { setTimeout } from "node:timers/promises";
import { type Fetched, FetchFailure, HttpCache } from "../web/http-cache.ts";
import type { GitHub } from "./addresses.ts";

export interface GitHubRepository {
  description?: string | null;
  stargazers_count?: number;
  language?: string | null;
  topics?: string[];
  pushed_at?: string;
}

export interface GitHubIssue {
  number: number;
  title: string;
  body?: string | null;
  state: string;
  created_at?: string;
  closed_at?: string | null;
  user?: { login: string } | null;
  labels?: (string | { name?: string })[];
  pull_request?: unknown;
}

const MOST_PAGES = 100;
export const MOST_ISSUES = MOST_PAGES * 100;

const LARGEST_REPLY = 20_000_000;
const ATTEMPTS = 3;

/** A longer wait is left to a later sync. */
const LONGEST_WAIT_MS = 60_000;

/** GitHub's REST API, one request at a time. Each is conditional, and one that finds no change costs a token nothing. */
export class GitHubClient {
  readonly #repository: string;
  readonly #cache: HttpCache;
  readonly #hasToken: boolean;

  constructor({ api, token }: GitHub, name: string, folder: string) {
    this.#repository = `${api}/repos/${name}`;
    this.#hasToken = token !== undefined;
    this.#cache = new HttpCache(folder, {
      headers: {
        accept: "application/vnd.github+json",
        "x-github-api-version": "2022-11-28",
        ...(token && { authorization: `Bearer ${token}` }),
      },
      whyNotFetched: (url) => (url.origin === new URL(api).origin ? undefined : "another server"),
      largestOf: () => LARGEST_REPLY,
    });
  }

  async repository(signal?: AbortSignal): Promise<GitHubRepository> {
    return Object((await this.#get(this.#repository, signal)).value);
  }

  /** Open and closed, the latest first, and no pull request. `isCut` if there are more than the limit. */
  async issues(
    signal: AbortSignal | undefined,
    onPage: (done: number, total: number) => void,
  ): Promise<{ issues: GitHubIssue[]; isCut: boolean }> {
    const issues = new Map<number, GitHubIssue>();
    let next: string | undefined = `${this.#repository}/issues?state=all&per_page=100`;

    for (let page = 1; next && page <= MOST_PAGES; page++) {
      const { value, fetched } = await this.#get(next, signal);
      if (!Array.isArray(value))
        throw new FetchFailure("server-error", "answered with something other than a list of issues");
      for (const issue of value as GitHubIssue[])
        if (Number.isInteger(issue?.number) && !issue.pull_request) issues.set(issue.number, issue);

      const link = /<([^>]+)>; *rel="next"/.exec(fetched.link ?? "")?.[1];
      next = link && new URL(link, fetched.url).href;
      onPage(
        page,
        Number(/[?&]page=(\d+)[^>]*>; *rel="last"/.exec(fetched.link ?? "")?.[1] ?? page + Number(next !== undefined)),
      );
    }
    return { issues: [...issues.values()], isCut: next !== undefined };
  }

  async #get(url: string, signal?: AbortSignal, attempt = 1): Promise<{ value: unknown; fetched: Fetched }> {
    try {
      const fetched = await this.#cache.get(url, signal);
      return { value: JSON.parse((await this.#cache.body(fetched)).toString()), fetched };
    } catch (error) {
      if (error instanceof SyntaxError)
        throw new FetchFailure("server-error", "answered with something other than JSON");
      const waitMs = error instanceof FetchFailure ? waitAskedBy(error) : undefined;
      if (waitMs === undefined) throw error;

      if (waitMs > LONGEST_WAIT_MS || attempt === ATTEMPTS) {
        const until = new Date(Date.now() + waitMs).toISOString().slice(11, 16);
        throw new FetchFailure(
          "rate-limited",
          `allows no more requests until ${until} UTC${this.#hasToken ? "" : " (GITHUB_TOKEN raises the limit)"}`,
        );
      }
      await setTimeout(waitMs, undefined, { signal });
      return this.#get(url, signal, attempt + 1);
    }
  }
}

/** As GitHub's guide to rate limits has it: `retry-after`, else the time of the reset, else over a minute. */
function waitAskedBy({ status, headers, retryAfterMs }: FetchFailure): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (retryAfterMs !== undefined) return retryAfterMs;

  const reset = Number(headers?.get("x-ratelimit-reset"));
  if (headers?.get("x-ratelimit-remaining") === "0" && reset) return Math.max(0, reset * 1000 - Date.now()) + 1000;
  return status === 429 ? LONGEST_WAIT_MS + 1 : undefined;
}
