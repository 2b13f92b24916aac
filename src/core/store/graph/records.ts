// Reads which parts of the graph in scope come from records (rows, properties, tasks and links), and which from prose.

import type { Extractor } from "../../model/graph/findings.ts";
import type { StoredReferent } from "../../model/graph/referent.ts";
import type { ViewTransaction } from "../view-transaction.ts";
import { allOf, type Condition, isInScope } from "./in-view.ts";

/** The extractors that read a document's structure, and so miss nothing that it states. */
export const OF_RECORDS: Extractor[] = ["record", "link", "rule"];

export type End = "source" | "target";

const IS_DECLARED: Condition = ["referent like ?", '%"standing":"declared"%'];
const IS_SOUGHT: Condition = ["referent like ?", '%"standing":"sought"%'];

const not = ([text, ...parameters]: Condition): Condition => [`not (${text})`, ...parameters];

function exists(table: string, [text, ...parameters]: Condition): Condition {
  return [`(select 1 from ${table} where ${text} limit 1) is not null`, ...parameters];
}

const isMentioned = (transaction: ViewTransaction): Condition =>
  exists("mentions", allOf(["mentions.ref = referents.ref"], isInScope(transaction)));

/** The condition that a referent is at one end of a fact. The empty string keeps the planner to the index by that end. */
const isAt = (transaction: ViewTransaction, end: End, extractors: Extractor[], relation?: string): Condition =>
  exists(
    "evidence",
    allOf(
      [`${end} = referents.ref and status || '' = 'fact' and extractor in ?`, extractors],
      relation !== undefined && ["relation || '' = ?", relation],
      isInScope(transaction),
    ),
  );

async function hasReferent(transaction: ViewTransaction, ...conditions: Condition[]): Promise<boolean> {
  const [where, ...parameters] = allOf(...conditions);
  return (await transaction.sql.all(`select ref from referents where ${where} limit 1`, ...parameters)).length > 0;
}

async function readWhere(transaction: ViewTransaction, ...conditions: Condition[]): Promise<StoredReferent[]> {
  const [where, ...parameters] = allOf(...conditions, isMentioned(transaction));
  const rows = await transaction.sql.all<{ ref: string; referent: string }>(
    `select ref, referent from referents where ${where} order by ref`,
    ...parameters,
  );
  return rows.map(({ ref, referent }) => ({ ...JSON.parse(referent), ref }));
}

/** Reads which extractors gave each relation its facts, and its evidence that waits for review. */
export function readExtractorsInUse(
  transaction: ViewTransaction,
): Promise<{ relation: string; extractor: Extractor }[]> {
  const [where, ...parameters] = allOf(["status in ('fact', 'pending_review')"], isInScope(transaction));
  return transaction.sql.all(`select distinct relation, extractor from evidence where ${where}`, ...parameters);
}

/** Whether a row, a note or a task is an entity of a type. */
export function hasDeclared(transaction: ViewTransaction, type: string): Promise<boolean> {
  return hasReferent(transaction, ["type = ?", type], IS_DECLARED, isMentioned(transaction));
}

/** Whether links, tags or headers lead to entities of a type. */
export function hasLinked(transaction: ViewTransaction, type: string): Promise<boolean> {
  return hasReferent(transaction, ["type = ?", type], isAt(transaction, "target", ["link", "rule"]));
}

/** Whether some record of a type states a relation, with the record's own entity at one end. */
export function hasRecordStating(
  transaction: ViewTransaction,
  { type, relation, end }: { type: string; relation: string; end: End },
  extractors: Extractor[],
): Promise<boolean> {
  return hasReferent(transaction, ["type = ?", type], IS_DECLARED, isAt(transaction, end, extractors, relation));
}

/** Reads the records of a type that leave a relation's column empty, or have no such column. */
export function readRecordsWithout(
  transaction: ViewTransaction,
  { type, relation, end }: { type: string; relation: string; end: End },
): Promise<StoredReferent[]> {
  return readWhere(transaction, ["type = ?", type], IS_DECLARED, not(isAt(transaction, end, OF_RECORDS, relation)));
}

/** Reads the referents of a type that are not records, and that no record refers to. */
export function readProseReferents(transaction: ViewTransaction, type: string): Promise<StoredReferent[]> {
  return readWhere(
    transaction,
    ["type = ?", type],
    not(IS_DECLARED),
    not(IS_SOUGHT),
    not(isAt(transaction, "source", OF_RECORDS)),
    not(isAt(transaction, "target", OF_RECORDS)),
  );
}

/** Reads the documents that mention some referents. */
export async function readMentioningDocuments(
  transaction: ViewTransaction,
  refs: readonly string[],
): Promise<{ ref: string; document: string }[]> {
  const [where, ...parameters] = allOf(["ref in ?", refs], isInScope(transaction));
  return transaction.sql.all(`select ref, document_id as document from mentions where ${where}`, ...parameters);
}

/** Reads which of some units are not part of a row, each with its document. */
export function readProseUnits(
  transaction: ViewTransaction,
  units: readonly number[],
): Promise<{ id: number; document: string }[]> {
  return transaction.sql.all(
    `select units.id, units.document_id as document from units join documents on documents.id = units.document_id
     where units.id in ? and not exists (
       select 1 from mentions join referents on referents.ref = mentions.ref
       where mentions.document_id = documents.id and mentions.ordinal = 0 and documents.line > 0 and ${IS_DECLARED[0]})`,
    units.filter((unit) => transaction.view.includes(unit)),
    IS_DECLARED[1]!,
  );
}
