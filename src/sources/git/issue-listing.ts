/**
 * Lists a repository's issues over as many syncs as GitHub's rate limit makes it take.
 *
 * A listing that is cut short saves what it has, and the next sync goes on from there. Starting again would never end,
 * since without a token even a request for an unchanged page counts against the limit. Issues change in the meantime,
 * so a resumed listing does two more things. It reads its last page again, because a deleted issue moves the others up
 * a place. And it ends by asking for the issues that were updated since it began.
 */
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { CallOptions } from "../../core/model/progress.ts";
import { FetchFailure } from "../../core/runtime/http/failure.ts";
import { jsonOf } from "../../core/text/json.ts";
import type { GitHubClient, GitHubIssue } from "./github-client.ts";

/** Allows for a clock that is ahead of GitHub's. */
const CLOCK_MARGIN_MS = 3_600_000;

interface Progress {
  startedAt: number;
  /** The last page that was read. */
  page?: { url: string; number: number };
  /** Whether the full list has been read, so that `page` is a page of the updates. */
  isCatchingUp: boolean;
  /** Whether the full list was longer than the limit. */
  isCut: boolean;
  issues: GitHubIssue[];
}

export interface IssueListing {
  issues: GitHubIssue[];
  isCut: boolean;
  /** Why the listing is not finished, if it is not. */
  failure?: FetchFailure;
}

/** `path` is the file that holds the progress of an unfinished listing. */
export async function listIssues(github: GitHubClient, path: string, options: CallOptions): Promise<IssueListing> {
  const saved = await readProgress(path);
  const progress = saved ?? { startedAt: Date.now(), isCatchingUp: false, isCut: false, issues: [] };
  const issues = new Map(progress.issues.map((issue) => [issue.number, issue]));
  let failure: FetchFailure | undefined;

  try {
    if (!progress.isCatchingUp) await readList(github, progress, issues, options);
    if (saved) await readUpdates(github, progress, issues, options);
  } catch (error) {
    if (!(error instanceof FetchFailure)) throw error;
    failure = error;
  }

  // A page that GitHub no longer knows would fail for ever, so the next listing then starts again.
  const mayResume = failure && progress.page && ![400, 404, 410, 422].includes(failure.status ?? 0);
  if (mayResume || (failure && progress.isCatchingUp && !progress.page))
    await saveProgress(path, { ...progress, issues: [...issues.values()] });
  else await rm(path, { force: true });

  return { issues: [...issues.values()], isCut: progress.isCut, failure };
}

async function readList(
  github: GitHubClient,
  progress: Progress,
  issues: Map<number, GitHubIssue>,
  { signal, onProgress }: CallOptions,
): Promise<void> {
  for await (const { url, number, total, hasMore, issues: found } of github.issuePages(
    { from: progress.page },
    signal,
  )) {
    for (const issue of found) issues.set(issue.number, issue);
    Object.assign(progress, { page: { url, number }, isCut: hasMore && number >= total });
    onProgress?.({ stage: "fetch", subject: "issues", done: number, total });
  }
  Object.assign(progress, { page: undefined, isCatchingUp: true });
}

async function readUpdates(
  github: GitHubClient,
  progress: Progress,
  issues: Map<number, GitHubIssue>,
  { signal }: CallOptions,
): Promise<void> {
  const since = new Date(progress.startedAt - CLOCK_MARGIN_MS);
  const oldest = progress.isCut ? Math.min(...issues.keys()) : 0;

  for await (const { url, number, issues: found } of github.issuePages({ from: progress.page, since }, signal)) {
    for (const issue of found) if (issue.number >= oldest) issues.set(issue.number, issue);
    progress.page = { url, number };
  }
}

async function readProgress(path: string): Promise<Progress | undefined> {
  const saved = Object(jsonOf(await readFile(path, "utf8").catch(() => "")));
  return Array.isArray(saved.issues) ? saved : undefined;
}

/** A kill leaves the old file or the new one. */
async function saveProgress(path: string, progress: Progress): Promise<void> {
  const partial = `${path}.${process.pid}`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFile(partial, JSON.stringify(progress));
  await rename(partial, path);
}
