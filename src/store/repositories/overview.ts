import type { DocumentRef } from "../../domain/document.ts";
import type { Parameter } from "../database.ts";
import { collectionsOf, type SourceRecord } from "../directory.ts";
import type { ViewReader } from "../view-reader.ts";

export interface Counts {
  documents: number;
  units: number;
}

export interface SourceSummary extends Counts {
  uri: string;
  collections: string[];
  projects: string[];
  /** Told to the owner alone. Null is open to every caller. */
  readers?: string[] | null;
}

export interface Overview extends Counts {
  sources: SourceSummary[];
  collections: (Counts & { name: string })[];
  projects: (Counts & { name: string; sources: string[] })[];
}

export const IN_VIEW = "shelf_id in ? and date >= ? and date <= ?";

export function viewParameters({ view }: ViewReader): Parameter[] {
  const { from = Number.MIN_SAFE_INTEGER, to = Number.MAX_SAFE_INTEGER } = view.request;
  return [view.shelves.map((shelf) => shelf.id), from, to];
}

/** What a view holds. To anyone but the owner, a source, collection or project exists only by their documents in it. */
export async function readOverview(reader: ViewReader): Promise<Overview> {
  const { view, directory } = reader;
  const rows = await reader.sql.all<Counts & { shelf_id: number }>(
    `select shelf_id, count(*) as documents, sum(unit_count) as units from documents where ${IN_VIEW} group by shelf_id`,
    ...viewParameters(reader),
  );

  const shelves = new Map(view.shelves.map((shelf) => [shelf.id, shelf]));
  const held = rows.map((row) => ({ ...row, shelf: shelves.get(row.shelf_id)! }));
  const sum = (parts: readonly Counts[]): Counts => ({
    documents: parts.reduce((total, part) => total + part.documents, 0),
    units: parts.reduce((total, part) => total + part.units, 0),
  });

  const sources = directory.sources.flatMap((source): SourceSummary[] => {
    const parts = held.filter((part) => part.shelf.source.id === source.id);
    if (parts.length === 0 && !view.listsEmpty(source)) return [];

    const collections = parts.length > 0 ? namesIn(parts.map((part) => collectionsOf(part.shelf))) : source.collections;
    return [
      {
        uri: source.uri,
        ...sum(parts),
        collections,
        projects: source.projects,
        ...(view.isOwners && { readers: source.readers }),
      },
    ];
  });

  const collections = namesIn(held.map((part) => collectionsOf(part.shelf))).map((name) => ({
    name,
    ...sum(held.filter((part) => collectionsOf(part.shelf).includes(name))),
  }));

  const projects = namesIn([
    ...sources.map((source) => source.projects),
    view.isOwners && view.isWhole ? directory.projects : [],
  ]).map((name) => {
    const members = sources.filter((source) => source.projects.includes(name));
    return { name, ...sum(members), sources: members.map((source) => source.uri) };
  });

  return { ...sum(held), sources, collections, projects };
}

/** The sources whose failures a view may be told: a file that could not be read has no known readers. */
export function sourcesWithFailuresShown({ view, directory }: ViewReader): SourceRecord[] {
  return directory.sources.filter(
    (source) =>
      view.isOwners && (view.listsEmpty(source) || view.shelves.some((shelf) => shelf.source.id === source.id)),
  );
}

export async function countEmbedded(reader: ViewReader, model: string): Promise<number> {
  const [row] = await reader.sql.all<{ count: number }>(
    `select count(*) as count
     from documents join vectors on unit_id >= first_unit and unit_id < first_unit + unit_count and model || '' = ?
     where ${IN_VIEW}`,
    model,
    ...viewParameters(reader),
  );
  return row!.count;
}

/** The documents in view with this id, else this address, else this key, else this title. */
export async function findDocuments(
  reader: ViewReader,
  name: string,
  uri: string,
): Promise<(DocumentRef & { source: string })[]> {
  const attempts = [
    ["id = ?", name],
    ["uri in ?", [name, uri]],
    ["key = ?", name],
    ["title = ?", name],
  ] as const;

  for (const [condition, value] of attempts) {
    const found = await reader.sql.all<DocumentRef & { source: string }>(
      `select id, key, title, uri, source_id as source from documents where ${condition} and ${IN_VIEW} order by uri, id limit 20`,
      value,
      ...viewParameters(reader),
    );
    if (found.length > 0 && name !== "") return found;
  }
  return [];
}

export async function readText(reader: ViewReader, id: string): Promise<string | undefined> {
  const [row] = await reader.sql.all<{ text: string }>(
    `select text from documents join document_texts on document_texts.id = documents.id where documents.id = ? and ${IN_VIEW}`,
    id,
    ...viewParameters(reader),
  );
  return row?.text;
}

/** A passage from each of some documents in view. */
export async function sampleText(reader: ViewReader): Promise<string> {
  const rows = await reader.sql.all<{ text: string }>(
    `select text from units where id in (select first_unit + unit_count / 2 from documents where ${IN_VIEW} order by id limit 60)`,
    ...viewParameters(reader),
  );
  return rows.map((row) => row.text).join("\n");
}

function namesIn(lists: readonly (readonly string[])[]): string[] {
  return [...new Set(lists.flat())].sort();
}
