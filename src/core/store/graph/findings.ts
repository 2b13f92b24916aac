// Stores findings: the mentions, evidence and unmapped terms that the extractors find in each document.

import type { Span } from "../../model/document.ts";
import type { Details, EdgeStatus, FoundRelation, Profile, Unmapped } from "../../model/graph/findings.ts";
import { keysOf, namesOf, type StoredReferent } from "../../model/graph/referent.ts";
import type { Structure } from "../../model/structure.ts";
import type { Sql, Value } from "../database.ts";
import { unitIds } from "../document-row.ts";
import { advanceCounter, logChanges } from "../state.ts";
import { periodColumns } from "./period-columns.ts";

/** A stored document, as the extractors read it. */
export interface ExtractableDocument {
  id: string;
  source: string;
  itemKey: string;
  title: string;
  /** For a table row, its line in the file. */
  line: number | null;
  text: string;
  structure: Structure;
  units: (Span & { id: number; hash: string })[];
}

/** The position and text of a finding in its document. */
export interface FindingLocation extends Span {
  unit: number;
  line: number;
  page?: number;
  quote: string;
}

/** All that is stored of one document's findings. */
export interface DocumentGraph {
  document: string;
  referents: StoredReferent[];
  mentions: { place: FindingLocation; ref: string; fingerprint: string; details?: Details }[];
  evidence: (Pick<FoundRelation, "relation" | "confidence" | "provenance" | "extractor" | "period" | "description"> & {
    place: FindingLocation;
    source: string;
    target: string;
    status: EdgeStatus;
    fingerprint: string;
  })[];
  unmapped: (Omit<Unmapped, keyof Span> & { place: FindingLocation })[];
  profile?: Profile;
}

const FINDING_TABLES = ["mentions", "evidence", "unmapped"];

export async function countUnextracted(sql: Sql, version: string): Promise<number> {
  const [row] = await sql.all<{ count: number }>(
    "select count(*) as count from documents where extracted <> ?",
    version,
  );
  return row!.count;
}

/** Reads the next documents by id that this extractor version has not processed, up to about `units` units in all. */
export async function nextUnextracted(
  sql: Sql,
  version: string,
  after: string,
  units: number,
): Promise<ExtractableDocument[]> {
  const listed = await sql.all<{ id: string; unit_count: number }>(
    `select id, unit_count from documents where id > ? and extracted <> ? order by id limit ${units}`,
    after,
    version,
  );
  let room = units;
  const taken = listed.filter((row) => {
    room -= row.unit_count;
    return room + row.unit_count > 0;
  });
  return readExtractable(
    sql,
    taken.map((row) => row.id),
  );
}

export async function readExtractable(sql: Sql, ids: readonly string[]): Promise<ExtractableDocument[]> {
  type ExtractableRow = Omit<ExtractableDocument, "structure" | "units"> & {
    structure: string;
    first: number;
    count: number;
  };
  const rows = await sql.all<ExtractableRow>(
    `select documents.id, source_id as source, item_key as "itemKey", title, line, first_unit as first, unit_count as count, structure, text
     from documents join document_texts on document_texts.id = documents.id
     where documents.id in ? order by documents.id`,
    ids,
  );

  const unitsOf = (row: ExtractableRow) => unitIds(row.first, row.count);
  const units = await sql.all<ExtractableDocument["units"][number]>(
    'select id, span_start as start, span_end as "end", hash from units where id in ?',
    rows.flatMap(unitsOf),
  );
  const byId = new Map(units.map((unit) => [unit.id, unit]));
  return rows.map((row) => ({
    ...row,
    structure: JSON.parse(row.structure),
    units: unitsOf(row).flatMap((id) => byId.get(id) ?? []),
  }));
}

/** Returns the ids of the documents that no other process has rewritten or removed since they were read. */
export async function findUnchanged(sql: Sql, documents: readonly ExtractableDocument[]): Promise<Set<string>> {
  const rows = await sql.all<{ id: string; first_unit: number }>(
    "select id, first_unit from documents where id in ?",
    documents.map((document) => document.id),
  );
  const firsts = new Map(documents.map((document) => [document.id, document.units[0]?.id]));
  return new Set(rows.filter((row) => firsts.get(row.id) === row.first_unit).map((row) => row.id));
}

/** Replaces what was extracted from some documents. */
export async function saveFindings(sql: Sql, graphs: readonly DocumentGraph[], version: string): Promise<void> {
  const ids = graphs.map((graph) => graph.document);
  const referents = new Map(graphs.flatMap((graph) => graph.referents).map((referent) => [referent.ref, referent]));
  const hadFindings = await deleteFindings(sql, ids, new Set(referents.keys()));

  for (const { ref } of await sql.all<{ ref: string }>("select ref from referents where ref in ?", [
    ...referents.keys(),
  ]))
    referents.delete(ref);
  const fresh = [...referents.values()];
  await sql.insert(
    "referents",
    fresh.map(({ ref, ...referent }) => ({
      ref,
      type: referent.types.length === 1 ? referent.types[0]! : "",
      words: referent.standing === "sought" ? "" : ` ${namesOf(referent).join(" ")}`,
      referent: JSON.stringify(referent),
    })),
  );
  await sql.insert(
    "referent_keys",
    fresh.flatMap((referent) => keysOf(referent).map((key) => ({ key, ref: referent.ref }))),
  );

  const insert = <Each extends { place: FindingLocation }>(
    table: string,
    of: (graph: DocumentGraph) => Each[],
    columns: (each: Each) => Record<string, Value>,
  ) =>
    sql.insert(
      table,
      graphs.flatMap((graph) =>
        of(graph).map((each, ordinal) => {
          const { unit, start, end, line, page = null, quote } = each.place;
          return {
            document_id: graph.document,
            ordinal,
            unit_id: unit,
            span_start: start,
            span_end: end,
            line,
            page,
            quote,
            ...columns(each),
          };
        }),
      ),
    );

  await insert(
    "mentions",
    (graph) => graph.mentions,
    ({ ref, fingerprint, details }) => ({ ref, fingerprint, details: details ? JSON.stringify(details) : null }),
  );
  await insert(
    "unmapped",
    (graph) => graph.unmapped,
    ({ kind, term, context = "" }) => ({ kind, term, context }),
  );
  await insert(
    "evidence",
    (graph) => graph.evidence,
    ({ place: _, period, description, ...columns }) => ({
      ...columns,
      ...periodColumns(period),
      description: description ?? null,
    }),
  );

  await sql.run("update documents set extracted = ?, profile = null where id in ?", version, ids);
  for (const { document, profile } of graphs)
    if (profile) await sql.run("update documents set profile = ? where id = ?", JSON.stringify(profile), document);

  await advanceCounter(sql, "graph_version");
  const changed = graphs.filter((graph) => graph.mentions.length > 0 || hadFindings.has(graph.document));
  await logChanges(
    sql,
    changed.map((graph) => ({ subject: graph.document, kind: "put" })),
  );
}

/**
 * Deletes the documents' findings, and the referents that are then unmentioned and not in `keep`. Returns the ids of
 * the documents that had mentions.
 */
export async function deleteFindings(
  sql: Sql,
  documents: readonly string[],
  keep: ReadonlySet<string> = new Set(),
): Promise<Set<string>> {
  const mentions = await sql.all<{ ref: string; document_id: string }>(
    "select ref, document_id from mentions where document_id in ?",
    documents,
  );
  for (const table of FINDING_TABLES) await sql.run(`delete from ${table} where document_id in ?`, documents);

  const orphans = await sql.all<{ ref: string }>(
    "delete from referents where ref in ? and not exists (select 1 from mentions where mentions.ref = referents.ref) returning ref",
    [...new Set(mentions.map((mention) => mention.ref))].filter((ref) => !keep.has(ref)),
  );
  await sql.run(
    "delete from referent_keys where ref in ?",
    orphans.map((orphan) => orphan.ref),
  );
  return new Set(mentions.map((mention) => mention.document_id));
}

/** Marks for extraction again the given documents, and those with a finding that has one of these fingerprints. */
export async function markUnextracted(
  sql: Sql,
  fingerprints: readonly string[],
  documents: readonly string[],
): Promise<void> {
  await sql.run("update documents set extracted = '' where id in ?", documents);
  for (const table of ["mentions", "evidence"])
    await sql.run(
      `update documents set extracted = '' where id in (select document_id from ${table} where fingerprint in ?)`,
      fingerprints,
    );
}

/** Deletes the findings and referents that belong to no document. */
export async function sweepGraph(sql: Sql): Promise<void> {
  for (const table of FINDING_TABLES)
    await sql.run(`delete from ${table} where not exists (select 1 from documents where documents.id = document_id)`);
  await sql.run("delete from referents where not exists (select 1 from mentions where mentions.ref = referents.ref)");
  await sql.run(
    "delete from referent_keys where not exists (select 1 from referents where referents.ref = referent_keys.ref)",
  );
  await sql.run("delete from entity_vectors");
  await advanceCounter(sql, "graph_version");
}
