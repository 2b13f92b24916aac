import type { SourceOptions } from "../model/source.ts";
import { uriSpellings } from "../model/source-uri.ts";
import { decodePercent } from "../text/decode.ts";
import { contentHash } from "../text/hash.ts";
import type { Sql } from "./database.ts";

export interface SourceRecord {
  id: string;
  kind: string;
  uri: string;
  /** The latest result of the source's `identify`. */
  identity: string;
  /** Who may read the source. Null means every caller. */
  readers: string[] | null;
  collections: string[];
  projects: string[];
  options: SourceOptions;
}

export async function readSources(sql: Sql): Promise<SourceRecord[]> {
  type SourceRow = Omit<SourceRecord, "readers" | "collections" | "projects" | "options"> & {
    options: string;
    readers: string | null;
    collections: string;
  };
  const rows = await sql.all<SourceRow>("select id, kind, uri, identity, readers, collections, options from sources");
  const links = await sql.all<{ project: string; source_id: string }>("select * from project_sources order by project");

  return rows
    .sort((left, right) => (left.uri < right.uri ? -1 : 1))
    .map((row) => ({
      ...row,
      readers: JSON.parse(row.readers ?? "null"),
      collections: JSON.parse(row.collections),
      options: JSON.parse(row.options),
      projects: links.filter((link) => link.source_id === row.id).map((link) => link.project),
    }));
}

export const sourceIdOf = (uri: string): string => contentHash(uri).slice(0, 12);

/**
 * Finds the text to hash for a new source's id. A moved source keeps the id of its first address, so a new source at
 * that address needs a different seed.
 */
export function unusedSeed(uri: string, sources: readonly SourceRecord[]): string {
  const taken = new Set(sources.map(({ id }) => id));
  let seed = uri;
  for (let count = 2; taken.has(sourceIdOf(seed)); count++) seed = `${uri}#${count}`;
  return seed;
}

/** Whether a source is a file or a folder that the owner added. */
export const isOnDisk = ({ kind, uri }: Pick<SourceRecord, "kind" | "uri">): boolean =>
  uri.startsWith("file:") && kind !== "uploads";

/** Finds the source with exactly this address, or else one that differs only by a final slash, `.git` or the encoding of its accents. */
export function sourceAt(sources: readonly SourceRecord[], address: string): SourceRecord | undefined {
  const uri = /^https?:/i.test(address) && URL.canParse(address) ? new URL(address).href.replace(/#.*/s, "") : address;
  const spellings = [address, ...uriSpellings(uri), uri.replace(/\/$/, ""), `${uri}/`, uri.replace(/\.git\/?$/, "")];
  return spellings.map((spelling) => sources.find((source) => source.uri === spelling)).find(Boolean);
}

/** Finds the sources that a name in a scope refers to. */
export function sourcesCalled(sources: readonly SourceRecord[], name: string): SourceRecord[] {
  const exact = sourceAt(sources, name);
  return exact ? [exact] : sources.filter((source) => isCalled(source, name));
}

/** Whether a source has this address. `clew:` addresses are displayed decoded, so the decoded form matches too. */
export const hasAddress = ({ uri }: SourceRecord, given: string): boolean =>
  uri === given || (uri.startsWith("clew:") && decodePercent(uri) === given);

/** Whether a name is a source's address, the last part of that address, or a repository's `owner/name`. */
export function isCalled(source: SourceRecord, name: string): boolean {
  const parts = source.uri.replace(/\/$/, "").split("/").slice(-2).map(decodePercent);
  return (
    hasAddress(source, name) ||
    parts.at(-1)?.normalize() === name.normalize() ||
    (source.kind === "git" && parts.join("/") === name)
  );
}
