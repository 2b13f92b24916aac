import { type DocumentRef, THE_OWNER } from "../../model/document.ts";
import type { ViewRequest } from "../../model/scope.ts";
import { sourceUri, uriSpellings } from "../../model/source-uri.ts";
import type { Structure } from "../../model/structure.ts";
import { storable } from "../../text/decode.ts";
import { unicodeSpellings } from "../../text/unicode.ts";
import { isPersonal } from "../authors.ts";
import type { Sql } from "../database.ts";
import type { Shelf } from "../directory.ts";
import { type DocumentRow, documentRefOf, searchableName, type Traits, traitsOf } from "../document-row.ts";
import { allOf, type Condition } from "../graph/in-view.ts";
import { readSources } from "../source-record.ts";
import type { ViewTransaction } from "../view-transaction.ts";
import { IN_VIEW, viewParameters } from "./overview.ts";

/** A document without its text. */
export interface DocumentSummary extends DocumentRef, Pick<Traits, "media" | "identifiers"> {
  kind: string;
  /** The document's own date, or else its modified time, in ISO 8601. */
  date: string;
  units: number;
}

export type FoundDocument = DocumentSummary & { source: string };

type SummaryRow = DocumentRow & Record<"id", string> & Record<"shelf_id" | "date" | "unit_count", number>;

const MAX_NAME_MATCHES = 20;

const nameContains = (text: string): Condition => ["called like ? escape '!'", `%${text.replace(/[!%_]/g, "!$&")}%`];

/** Normalises a name, and strips the URL or prefix with which a DOI or an arXiv id may be given. */
const normalisedName = (name: string): string =>
  searchableName(name).replace(/^(?:doi: ?|arxiv: ?|https?:\/\/(?:(?:dx\.)?doi\.org|arxiv\.org\/abs)\/)/, "");

/** The condition that a document's names hold all of some words. */
export const namesContain = (words: string): Condition =>
  allOf(...normalisedName(words).split(" ").filter(Boolean).slice(0, 50).map(nameContains));

/** The condition that a document lies below a folder, which is given by its path within a source or by its address. */
export function inFolder(given: string, cwd: string): Condition {
  const folder = storable(given);
  const within = folder.replaceAll("\\", "/").replace(/^\.\//, "");
  const starts = [
    ...unicodeSpellings(within).map((path) => ({ column: "item_key", start: path.replace(/\/?$/, "/") })),
    ...uriSpellings(sourceUri(folder, cwd)).map((uri) => ({ column: "uri", start: uri.replace(/\/?$/, "/") })),
  ];
  const tests = starts.map(({ column }) => `substr(${column}, 1, cast(? as integer)) = ?`);
  return [`(${tests.join(" or ")})`, ...starts.flatMap(({ start }) => [[...start].length, start])];
}

/** Encodes a `clew:` address again, since those are displayed decoded. */
const encodedAddress = (name: string): string =>
  name.startsWith("clew:") ? storable(name).replace(/(?<=\/)[^/]+/g, encodeURIComponent) : name;

/**
 * Finds documents in view by id, address, key, title or any other name, and stops at the first of these that matches.
 */
export async function findDocuments(transaction: ViewTransaction, name: string, uri: string): Promise<FoundDocument[]> {
  const attempts: Condition[] = [
    ["id = ?", name],
    ["uri in ?", [name, ...uriSpellings(uri), encodedAddress(name)]],
    ["key in ?", unicodeSpellings(name)],
    ["title in ?", unicodeSpellings(name)],
    nameContains(`\n${normalisedName(name)}\n`),
  ];

  // Documents shared by other people are tried last, so that their names never shadow the store's own documents.
  const shared = [...transaction.view.sharers].flatMap(([source, person]) => (person === THE_OWNER ? [] : source));
  const tiers: (Condition | undefined)[] =
    shared.length > 0 ? [["not (source_id in ?)", shared], undefined] : [undefined];

  for (const tier of normalisedName(name) === "" ? [] : tiers)
    for (const attempt of [...attempts, nameContains(`/${normalisedName(name)}\n`)]) {
      const found = await readSummaries(transaction, allOf(attempt, tier), MAX_NAME_MATCHES);
      if (found.length > 0) return found;
    }
  return [];
}

/** Widens the owner's request to a person's private source, if `name` is the id or the address of a document in it. */
export async function widenToDocument(sql: Sql, request: ViewRequest, name: string): Promise<ViewRequest> {
  if (request.caller !== undefined || !/^(?:clew:|[\da-f]{16}$)/.test(name)) return request;

  const [row] = name.startsWith("clew:")
    ? await sql.all<{ source: string }>("select source_id as source from documents where uri in ?", [
        name,
        encodedAddress(name),
      ])
    : await sql.all<{ source: string }>("select source_id as source from documents where id = ?", name);
  const isPersonalSource = (await readSources(sql)).some((source) => source.id === row?.source && isPersonal(source));
  return isPersonalSource ? { ...request, opened: row!.source } : request;
}

/**
 * Lists a page of the documents in view whose names contain all the words, sorted by address. `below` is an address
 * prefix.
 */
export async function listDocuments(
  transaction: ViewTransaction,
  words: string,
  { offset, limit }: { offset: number; limit: number },
  below?: string,
): Promise<{ documents: FoundDocument[]; count: number }> {
  const condition = allOf(
    namesContain(words),
    below !== undefined && ["substr(uri, 1, cast(? as integer)) = ?", below.length, below],
  );
  const [where, ...parameters] = condition;
  const [row] = await transaction.sql.all<{ count: number }>(
    `select count(*) as count from documents where ${where} and ${IN_VIEW}`,
    ...parameters,
    ...viewParameters(transaction),
  );
  return { documents: await readSummaries(transaction, condition, limit, offset), count: row!.count };
}

/** Reads the documents in view that meet a condition, in order of address. */
export async function readSummaries(
  transaction: ViewTransaction,
  [where, ...parameters]: Condition,
  limit: number,
  offset = 0,
): Promise<FoundDocument[]> {
  const rows = await transaction.sql.all<SummaryRow>(
    `select id, key, title, uri, traits, source_id, shelf_id, date, unit_count from documents
     where ${where} and ${IN_VIEW} order by uri, id limit ${limit} offset ${offset}`,
    ...parameters,
    ...viewParameters(transaction),
  );
  const kinds = new Map(transaction.view.shelves.map(({ id, kind }) => [id, kind]));

  return rows.map((row) => {
    const { media, identifiers } = traitsOf(row);
    const facts = { kind: kinds.get(row.shelf_id)!, date: new Date(row.date).toISOString(), units: row.unit_count };
    return {
      ...documentRefOf(row.id, row, transaction.view),
      ...facts,
      ...(media && { media }),
      ...(identifiers && { identifiers }),
      source: row.source_id,
    };
  });
}

/** A document with its text and its parsed structure. */
export interface StructuredDocument {
  document: DocumentRef;
  source: string;
  line: number | null;
  text: string;
  structure: Structure;
}

/** Reads the documents that are in view, with their structure, in order of address. */
export async function readStructured(
  transaction: ViewTransaction,
  ids: readonly string[],
): Promise<StructuredDocument[]> {
  const rows = await transaction.sql.all<
    DocumentRow & Record<"id" | "text" | "structure", string> & { line: number | null }
  >(
    `select documents.id, key, title, uri, traits, source_id, line, text, structure
     from documents join document_texts on document_texts.id = documents.id
     where documents.id in ? and ${IN_VIEW} order by uri, documents.id`,
    [...new Set(ids)],
    ...viewParameters(transaction),
  );
  return rows.map(({ line, text, structure, ...row }) => ({
    document: documentRefOf(row.id, row, transaction.view),
    source: row.source_id,
    line,
    text,
    structure: JSON.parse(structure),
  }));
}

/** Reads the ids of the documents that hold these units in view, in order of address. */
export async function documentsOfUnits(transaction: ViewTransaction, units: readonly number[]): Promise<string[]> {
  const rows = await transaction.sql.all<{ id: string }>(
    "select id from documents where id in (select document_id from units where id in ?) order by uri, id",
    units.filter((unit) => transaction.view.includes(unit)),
  );
  return rows.map((row) => row.id);
}

/** Reads the ids of the documents in view that contain a link, in order of address. */
export async function linkingDocuments(transaction: ViewTransaction): Promise<string[]> {
  const rows = await transaction.sql.all<{ id: string }>(
    `select id from documents where id in (select document_id from units where links <> '[]') and ${IN_VIEW} order by uri, id`,
    ...viewParameters(transaction),
  );
  return rows.map((row) => row.id);
}

/** The shelf of each of some documents in view. */
export async function shelvesOfDocuments({ sql, view }: ViewTransaction, ids: readonly string[]): Promise<Shelf[]> {
  const rows = await sql.all<{ shelf_id: number }>("select shelf_id from documents where id in ?", ids);
  return rows.flatMap((row) => view.shelves.filter(({ id }) => id === row.shelf_id));
}
