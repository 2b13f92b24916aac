import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { SourceOptions } from "../../core/model/source.ts";
import { localPath, resolvePath } from "../../core/model/source-uri.ts";

/**
 * GitHub's addresses and token. They come only from the environment, so that no file in a folder can redirect the
 * token.
 */
export interface GitHub {
  url: string;
  api: string;
  token?: string;
}

/** Matches `owner/name`. Accounts that an enterprise manages have an underscore. */
const OWNER_AND_NAME = /^[a-z\d][\w-]{0,38}\/(?!\.\.?$)[\w.-]{1,100}$/i;
const NAME_OF_A_FILE =
  /\.(?:md|markdown|txt|org|pdf|bib|docx?|pptx|od[tp]|epub|ipynb|html?|eml|mbox|jsonl?|[ct]sv|xls[xm]|ods|png|jpe?g|ya?ml)$/i;
const OVER_SSH = /^(?:ssh|git):\/\/\w|^\w[\w.-]*@\w[\w.-]*:[^\s]+$/;
const FORGES = /^https:\/\/(?:gitlab\.com|codeberg\.org|bitbucket\.org)\/[\w.-]+\/[\w.-]+$/;

export function isBareRepository(path: string): boolean {
  return ["HEAD", "objects", "refs"].every((name) => existsSync(join(path, name)));
}

export function isWorkingTree(uri: string): boolean {
  const path = localPath(uri);
  return path !== undefined && !isBareRepository(path);
}

export const accessOf = (uri: string, { access }: SourceOptions): NonNullable<SourceOptions["access"]> =>
  access ?? (isWorkingTree(uri) ? "owned" : "read-only");

/** In a second working tree, and in a submodule, `.git` is a file that says where the repository is. */
export function isLinkedWorktree(path: string): boolean {
  try {
    return readFileSync(join(path, ".git"), "utf8").startsWith("gitdir:");
  } catch {
    return false;
  }
}

/** The address of a remote repository, or undefined if the user gave something else, such as a path. */
export function repositoryAddress(given: string, cwd: string, github: GitHub, isSaidToBe: boolean): string | undefined {
  const address = given.replace(/\/+$/, "");
  const isHere = (path: string) => existsSync(resolvePath(path, cwd));

  // A mistyped path must not be sent to GitHub.
  if (OWNER_AND_NAME.test(address)) {
    const owner = address.split("/")[0]!;
    const mayBePath = isHere(owner) || owner.includes("_") || NAME_OF_A_FILE.test(address);
    return isHere(address) || (!isSaidToBe && mayBePath) ? undefined : `${github.url}/${address.replace(/\.git$/, "")}`;
  }
  if (OVER_SSH.test(address)) return isHere(address) ? undefined : address;
  if (!/^https?:\/\//.test(address)) return undefined;

  const name = nameOnGitHub(address, github);
  if (name) return `${github.url}/${name}`;
  return isSaidToBe || address.endsWith(".git") || FORGES.test(address) ? address : undefined;
}

/** The `owner/name` of a repository on GitHub, or undefined for any other address. */
export function nameOnGitHub(address: string, { url }: GitHub): string | undefined {
  const { hostname } = new URL(url);
  // An organisation with its own SSH certificates has a user such as `org-123`.
  const user = /^(?:ssh:\/\/)?([\w-]+)@/.exec(address)?.[1] ?? "git";
  const start = [`${url}/`, `${user}@${hostname}:`, `ssh://${user}@${hostname}/`].find((each) =>
    address.startsWith(each),
  );
  const name = start && address.slice(start.length).replace(/\.git$/, "");
  return name && OWNER_AND_NAME.test(name) ? name : undefined;
}
