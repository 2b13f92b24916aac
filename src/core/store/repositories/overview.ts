import type { ViewRequest } from "../../model/scope.ts";
import type { SkipCount } from "../../model/skips.ts";
import type { Parameter } from "../database.ts";
import { collectionsOf } from "../directory.ts";
import type { SourceRecord } from "../source-record.ts";
import type { ViewTransaction } from "../view-transaction.ts";

export interface Counts {
  documents: number;
  units: number;
}

export interface SourceSummary extends Counts {
  uri: string;
  /** Such as `files`, `obsidian`, `git` or `web`. */
  type: string;
  /** The number of documents of each kind. */
  kinds: Record<string, number>;
  collections: string[];
  projects: string[];
  /** The source's readers, which only the owner is shown. Null means every caller. */
  readers?: string[] | null;
  /** The person whose memory or uploads the source holds, unless that is the caller. */
  sharedBy?: string;
  /**
   * Tells the owner that the source is private to that person. It counts in no total, and is read only by its address.
   */
  private?: true;
  /** What the source skips on purpose, and its number of failures. Only the owner's `status` has these. */
  skipped?: SkipCount[];
  failed?: number;
}

export interface Overview extends Counts {
  sources: SourceSummary[];
  collections: (Counts & { name: string })[];
  projects: (Counts & { name: string; sources: string[] })[];
}

export const IN_VIEW = "shelf_id in ? and date >= ? and date <= ? and (not (shelf_id in ?) or first_unit in ?)";

export function viewParameters({ view }: ViewTransaction): Parameter[] {
  const { from = Number.MIN_SAFE_INTEGER, to = Number.MAX_SAFE_INTEGER } = view.request;
  return [view.shelves.map((shelf) => shelf.id), from, to, view.quoteShelves, view.keptQuotes];
}

/**
 * Counts what a view holds. Anyone but the owner sees a source, collection or project only if they can read a document
 * in it.
 */
export async function readOverview(transaction: ViewTransaction): Promise<Overview> {
  const { view, directory } = transaction;
  const listed = [...view.shelves, ...view.withheld];
  const rows = await transaction.sql.all<Counts & { shelf_id: number }>(
    `select shelf_id, count(*) as documents, sum(unit_count) as units from documents where ${IN_VIEW} group by shelf_id`,
    listed.map(({ id }) => id),
    ...viewParameters(transaction).slice(1),
  );

  const shelves = new Map(listed.map((shelf) => [shelf.id, shelf]));
  const all = rows.map((row) => ({ ...row, shelf: shelves.get(row.shelf_id)! }));
  const held = all.filter(({ shelf }) => !view.withheld.includes(shelf));
  const sum = (parts: readonly Counts[]): Counts => ({
    documents: parts.reduce((total, part) => total + part.documents, 0),
    units: parts.reduce((total, part) => total + part.units, 0),
  });

  const sources = directory.sources.flatMap((source): SourceSummary[] => {
    const isOfSource = (part: (typeof all)[number]) => part.shelf.source.id === source.id;
    const isPrivate = !held.some(isOfSource) && all.some(isOfSource);
    const parts = (isPrivate ? all : held).filter(isOfSource);
    const sharedBy = view.sharers.get(source.id);
    if (parts.length === 0 && !view.listsEmpty(source)) return [];

    const collections = parts.length > 0 ? namesIn(parts.map((part) => collectionsOf(part.shelf))) : source.collections;
    return [
      {
        uri: source.uri,
        type: source.kind,
        kinds: Object.fromEntries(
          namesIn([parts.map(({ shelf }) => shelf.kind)]).map((kind) => [
            kind,
            sum(parts.filter(({ shelf }) => shelf.kind === kind)).documents,
          ]),
        ),
        ...sum(parts),
        collections,
        projects: source.projects,
        ...(view.isOwners && { readers: source.readers }),
        ...(sharedBy && { sharedBy }),
        ...(isPrivate && { private: true as const }),
      },
    ];
  });

  const collections = namesIn(held.map((part) => collectionsOf(part.shelf))).map((name) => ({
    name,
    ...sum(held.filter((part) => collectionsOf(part.shelf).includes(name))),
  }));

  const projects = namesIn([
    ...sources.map((source) => source.projects),
    view.isOwners && isUnscoped(view.request) ? directory.projects : [],
  ]).map((name) => {
    const members = sources.filter((source) => source.projects.includes(name));
    return { name, ...sum(members.filter((source) => !source.private)), sources: members.map((source) => source.uri) };
  });

  return { ...sum(held), sources, collections, projects };
}

const isUnscoped = ({ collections, projects, sources, kinds, from, to }: ViewRequest): boolean =>
  [collections, projects, sources, kinds, from, to].every((field) => field === undefined);

/**
 * The sources whose failures may be shown. Only the owner sees any, because an unreadable file has no known readers.
 */
export function sourcesWithFailuresShown({ view, directory }: ViewTransaction): SourceRecord[] {
  return directory.sources.filter(
    (source) =>
      view.isOwners && (view.listsEmpty(source) || view.shelves.some((shelf) => shelf.source.id === source.id)),
  );
}

/** The units in view that are searched by their words alone, and never get a vector. */
export async function countWordsOnly(transaction: ViewTransaction): Promise<number> {
  const statement = `select coalesce(sum(unit_count), 0) as count from documents where embeds = 0 and ${IN_VIEW}`;
  return (await transaction.sql.all<{ count: number }>(statement, ...viewParameters(transaction)))[0]!.count;
}

export async function countEmbedded(transaction: ViewTransaction, model: string): Promise<number> {
  const [row] = await transaction.sql.all<{ count: number }>(
    `select count(*) as count
     from documents join vectors on unit_id >= first_unit and unit_id < first_unit + unit_count and model || '' = ?
     where ${IN_VIEW}`,
    model,
    ...viewParameters(transaction),
  );
  return row!.count;
}

export async function readText(transaction: ViewTransaction, id: string): Promise<string | undefined> {
  const [row] = await transaction.sql.all<{ text: string }>(
    `select text from documents join document_texts on document_texts.id = documents.id where documents.id = ? and ${IN_VIEW}`,
    id,
    ...viewParameters(transaction),
  );
  return row?.text;
}

/** Joins one passage from each of up to 60 documents in view. */
export async function sampleText(transaction: ViewTransaction): Promise<string> {
  const rows = await transaction.sql.all<{ text: string }>(
    `select text from units where id in (select first_unit + unit_count / 2 from documents where embeds = 1 and ${IN_VIEW} order by id limit 60)`,
    ...viewParameters(transaction),
  );
  return rows.map((row) => row.text).join("\n");
}

function namesIn(lists: readonly (readonly string[])[]): string[] {
  return [...new Set(lists.flat())].sort();
}
