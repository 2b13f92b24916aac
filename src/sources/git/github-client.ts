import { fetchOnce, readBody } from "../../core/runtime/http/client.ts";
import { FetchFailure, NoReply } from "../../core/runtime/http/failure.ts";
import { type Attempt, retryOrThrow, withRetries } from "../../core/runtime/http/retry.ts";
import { jsonOf } from "../../core/text/json.ts";
import { type Fetched, HttpCache, MAX_REQUEST_SECONDS } from "../web/http-cache.ts";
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

export interface IssuePage {
  url: string;
  /** The page's number from 1, and the number of pages that will be read, as far as GitHub has said. */
  number: number;
  total: number;
  hasMore: boolean;
  issues: GitHubIssue[];
}

interface Opened {
  number?: number;
  message?: string;
  /** Only one with the code `custom` is sure to have a message. */
  errors?: { message?: string; field?: string; code?: string }[];
}

/** An issue or a pull request that was sent, and of which GitHub did not say whether it took it. */
export class Unanswered extends FetchFailure {}

const NEVER_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "bad-proxy"];

const MAX_PAGES = 100;
export const MAX_ISSUES = MAX_PAGES * 100;

const MAX_REPLY_SIZE = 20_000_000;
const MAX_ATTEMPTS = 3;

/** A longer wait is left to a later sync. */
const MAX_WAIT_MS = 60_000;

/** GitHub's REST API, one request at a time. Each is conditional, and one that finds no change costs a token nothing. */
export class GitHubClient {
  readonly #repository: string;
  readonly #cache: HttpCache;
  readonly #token: string | undefined;
  readonly #headers: Record<string, string>;

  constructor({ api, token }: GitHub, name: string, folder: string) {
    this.#repository = `${api}/repos/${name}`;
    this.#token = token;
    this.#headers = {
      accept: "application/vnd.github+json",
      "x-github-api-version": "2022-11-28",
      ...(token && { authorization: `Bearer ${token}` }),
    };
    this.#cache = new HttpCache(folder, {
      headers: this.#headers,
      whyNotFetched: (url) => (url.origin === new URL(api).origin ? undefined : "another server"),
      largestOf: () => MAX_REPLY_SIZE,
      reasonIn: async (response) =>
        this.#reasonIn(Object(jsonOf((await readBody(response, MAX_REPLY_SIZE)).toString()))),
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
    let isCut = false;

    for await (const page of this.issuePages({}, signal)) {
      for (const issue of page.issues) issues.set(issue.number, issue);
      isCut = page.hasMore;
      onPage(page.number, page.total);
    }
    return { issues: [...issues.values()], isCut };
  }

  /** The pages of issues up to the limit, from the first or from one that was given before. `since` keeps only updates. */
  async *issuePages(
    { from, since }: { from?: Pick<IssuePage, "url" | "number">; since?: Date },
    signal?: AbortSignal,
  ): AsyncIterable<IssuePage> {
    const updates = since ? `&since=${since.toISOString().slice(0, 19)}Z` : "";
    let url: string | undefined = from?.url ?? `${this.#repository}/issues?state=all&per_page=100${updates}`;
    const seen = new Set<string>();

    for (let number = from?.number ?? 1; url && number <= MAX_PAGES; number++) {
      if (seen.has(url)) throw new FetchFailure("server-error", "gave pages of issues that lead round in a loop");
      seen.add(url);

      const { value, fetched } = await this.#get(url, signal);
      if (!Array.isArray(value))
        throw new FetchFailure("server-error", "answered with something other than a list of issues");

      const next = /<([^>]+)>; *rel="next"/.exec(fetched.link ?? "")?.[1];
      const last = /[?&]page=(\d+)[^>]*>; *rel="last"/.exec(fetched.link ?? "")?.[1];
      const total = Math.min(MAX_PAGES, Math.max(Number(last ?? 0), number + (next ? 1 : 0)));
      const issues = (value as GitHubIssue[]).filter((issue) => Number.isInteger(issue?.number) && !issue.pull_request);
      yield { url, number, total, hasMore: next !== undefined, issues };
      url = next && new URL(next, fetched.url).href;
    }
  }

  /** The number of a branch's pull request, open or closed. `head` is `owner:branch`. */
  async pullRequestOf(head: string, signal?: AbortSignal): Promise<number | undefined> {
    const { value } = await this.#get(`${this.#repository}/pulls?state=all&head=${encodeURIComponent(head)}`, signal);
    if (!Array.isArray(value))
      throw new FetchFailure("server-error", "answered with something other than a list of pull requests");

    // A filter that GitHub does not understand gives every pull request.
    return value.find((pull) => pull?.head?.ref === head.slice(head.indexOf(":") + 1))?.number;
  }

  /** Opens an issue or a pull request, and gives its number. It is sent again only where GitHub said that it was not taken. */
  async open(what: "issues" | "pulls", fields: object, signal?: AbortSignal): Promise<number> {
    let url = new URL(`${this.#repository}/${what}`);

    return withRetries<number>({ maxAttempts: MAX_ATTEMPTS, maxWaitMs: MAX_WAIT_MS, signal }, async () => {
      const { response, reply } = await this.#post(url, fields, signal);
      const { status, headers } = response;
      if (response.ok && Number.isInteger(reply.number)) return { result: reply.number! };
      if (response.ok || status >= 500) throw new Unanswered("server-error", `answered ${status}`, response);

      const reason = this.#reasonIn(reply);
      const failure = new FetchFailure("refused", `answered ${status}${reason && ` (${reason})`}`, response);

      // A repository that was renamed redirects to its new name.
      const moved = status === 307 && new URL(headers.get("location") ?? "", url);
      if (!moved || moved.origin !== url.origin) return this.#retryIfRateLimited(failure);
      url = moved;
      return retryOrThrow(0, failure);
    });
  }

  #reasonIn({ message, errors }: Opened): string {
    const details = [errors ?? []].flat().map((each) => each?.message ?? (each?.field && `${each.field} ${each.code}`));
    return [message, ...details]
      .filter(Boolean)
      .join(": ")
      .replaceAll(this.#token ?? "\0", "…")
      .slice(0, 200);
  }

  async #post(url: URL, fields: object, signal?: AbortSignal): Promise<{ response: Response; reply: Opened }> {
    try {
      const { response, body } = await fetchOnce(url, {
        method: "POST",
        headers: { ...this.#headers, "content-type": "application/json" },
        body: JSON.stringify(fields),
        timeoutSeconds: MAX_REQUEST_SECONDS,
        maxBytes: MAX_REPLY_SIZE,
        signal,
      });
      return { response, reply: Object(jsonOf(body.toString())) };
    } catch (error) {
      signal?.throwIfAborted();
      const why = (error instanceof NoReply && error.why) || "";
      if (NEVER_SENT.includes(why)) throw error;
      throw new Unanswered("unreachable", why === "late" ? `said nothing for ${MAX_REQUEST_SECONDS} s` : "broke off");
    }
  }

  #get(url: string, signal?: AbortSignal): Promise<{ value: unknown; fetched: Fetched }> {
    return withRetries({ maxAttempts: MAX_ATTEMPTS, maxWaitMs: MAX_WAIT_MS, signal }, async () => {
      try {
        const fetched = await this.#cache.get(url, signal);
        return { result: { value: JSON.parse((await this.#cache.body(fetched)).toString()), fetched } };
      } catch (error) {
        if (error instanceof SyntaxError)
          throw new FetchFailure("server-error", "answered with something other than JSON");
        return this.#retryIfRateLimited(error);
      }
    });
  }

  #retryIfRateLimited(error: unknown): Attempt<never> {
    const waitMs = error instanceof FetchFailure ? waitAskedBy(error) : undefined;
    if (waitMs === undefined) throw error;

    const until = new Date(Math.ceil((Date.now() + waitMs) / 60_000) * 60_000).toISOString().slice(11, 16);
    const hint = this.#token ? "" : " (GITHUB_TOKEN raises the limit)";
    return retryOrThrow(waitMs, new FetchFailure("rate-limited", `allows no more requests until ${until} UTC${hint}`));
  }
}

/** As GitHub's guide to rate limits has it: `retry-after`, else the time of the reset, else over a minute. */
function waitAskedBy({ status, headers, retryAfterMs, message }: FetchFailure): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (retryAfterMs !== undefined) return retryAfterMs;

  const reset = Number(headers?.get("x-ratelimit-reset"));
  if (headers?.get("x-ratelimit-remaining") === "0" && reset) return Math.max(0, reset * 1000 - Date.now()) + 1000;

  // Only its words tell a secondary limit's 403 from a lack of rights.
  return status === 429 || /secondary rate limit/i.test(message) ? MAX_WAIT_MS + 1 : undefined;
}
