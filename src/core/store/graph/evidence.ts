import type { EdgeStatus, Extractor, Period } from "../../model/graph/findings.ts";
import type { Evidence } from "../../model/graph/graph.ts";
import { dayOf } from "../../text/time/calendar.ts";
import type { ViewTransaction } from "../view-transaction.ts";
import { allOf, CITED, type CitedRow, type Condition, citationOf, isInScope } from "./in-view.ts";
import { HAS_ENDED, type PeriodColumns, periodIn } from "./period-columns.ts";

/** Selects which evidence to read. Evidence with no period matches every period. */
export interface EvidenceFilter {
  /** The default is `fact` alone. */
  statuses?: EdgeStatus[];
  relations?: string[];
  extractors?: Extractor[];
  minConfidence?: number;
  period?: Period;
  /** Keeps only the evidence that says that its fact is over. */
  hasEnded?: true;
  /** The period in which the evidence's document was first seen. */
  recorded?: Period;
  /** Keeps only the evidence from these documents. */
  documents?: string[];
  /** Keeps only the evidence that has one of these referents at this end. */
  at?: { end: "source" | "target"; refs: string[] };
}

/** A relation between two referents, with the highest confidence among its evidence. */
export interface ReferentEdge {
  source: string;
  relation: string;
  target: string;
  confidence: number;
}

export interface StoredEvidence extends ReferentEdge {
  status: EdgeStatus;
  fingerprint: string;
  period: Period;
  /** The date of the evidence's document. */
  writtenAt: number;
  evidence: Evidence;
}

function filterCondition(
  transaction: ViewTransaction,
  {
    statuses = ["fact"],
    relations,
    extractors,
    minConfidence,
    period,
    hasEnded,
    recorded,
    at,
    documents,
  }: EvidenceFilter,
): Condition {
  const firstSeen = "(select at from first_seen as seen where seen.document_id = found.document_id)";
  return allOf(
    // Appending an empty string keeps the planner from choosing an index by these two columns: they only filter rows.
    ["status || '' in ?", statuses],
    relations && ["relation || '' in ?", relations],
    extractors && ["extractor in ?", extractors],
    documents && ["found.document_id in ?", documents],
    at && [`${at.end} in ?`, at.refs],
    minConfidence !== undefined && ["confidence >= ?", minConfidence],
    period?.from !== undefined && ["(period_to is null or period_to >= ?)", period.from],
    period?.to !== undefined && ["(period_from is null or period_from <= ?)", period.to],
    hasEnded && [HAS_ENDED],
    recorded?.from !== undefined && [`${firstSeen} >= ?`, recorded.from],
    recorded?.to !== undefined && [`${firstSeen} <= ?`, recorded.to],
    isInScope(transaction),
  );
}

/**
 * Reads one hop in one query: at most `limit` relations for each referent and each of `ends`, however large a hub is.
 */
export async function readHop(
  transaction: ViewTransaction,
  refs: readonly string[],
  ends: readonly ("source" | "target")[],
  filter: EvidenceFilter,
  limit: number,
): Promise<Map<string, { attested: ReferentEdge[]; isCut: boolean }>> {
  const [where, ...parameters] = filterCondition(transaction, filter);
  const { preferIndexOrder } = transaction.sql.dialect;
  if (preferIndexOrder) await transaction.sql.run(preferIndexOrder);

  const columns = ends.map((near) => {
    const far = near === "source" ? "target" : "source";
    return `(select string_agg(far || ' ' || relation || ' ' || best, ',') from (
       select ${far} as far, relation, max(confidence) as best from evidence as found
       where found.${near} = given.value and ${where}
       group by ${far}, relation order by ${far}, relation limit ${limit}) as first) as ${near}`;
  });

  const rows = await transaction.sql.all<{ ref: string; source?: string | null; target?: string | null }>(
    `select given.value as ref, ${columns} from ${transaction.sql.dialect.listed}`,
    ...ends.flatMap(() => parameters),
    refs,
  );

  return new Map(
    rows.map((row) => {
      const lists = ends.map((near) =>
        (row[near]?.split(",") ?? []).map((entry): ReferentEdge => {
          const [far, relation, confidence] = entry.split(" ") as [string, string, string];
          const [source, target] = near === "source" ? [row.ref, far] : [far, row.ref];
          return { source, relation, target, confidence: Number(confidence) };
        }),
      );
      return [row.ref, { attested: lists.flat(), isCut: lists.some((list) => list.length === limit) }];
    }),
  );
}

/** Reads every relation in scope that matches the filter. */
export function readReferentEdges(transaction: ViewTransaction, filter: EvidenceFilter): Promise<ReferentEdge[]> {
  const [where, ...parameters] = filterCondition(transaction, filter);
  return transaction.sql.all(
    `select source, relation, target, max(confidence) as confidence from evidence as found where ${where} group by source, target, relation`,
    ...parameters,
  );
}

/** Counts the units in scope in which one of these extractors found a fact. */
export async function countUnitsWithFacts(
  transaction: ViewTransaction,
  extractors: readonly Extractor[],
): Promise<number> {
  const [where, ...parameters] = allOf(["extractor in ?", extractors], filterCondition(transaction, {}));
  const [row] = await transaction.sql.all<{ count: number }>(
    `select count(distinct unit_id) as count from evidence as found where ${where}`,
    ...parameters,
  );
  return Number(row!.count);
}

/** Reads the names of the relations that have at least one fact in scope. */
export async function readRelationsInUse(transaction: ViewTransaction): Promise<string[]> {
  const [where, ...parameters] = filterCondition(transaction, {});
  const rows = await transaction.sql.all<{ relation: string }>(
    `select distinct relation from evidence as found where ${where}`,
    ...parameters,
  );
  return rows.map((row) => row.relation);
}

interface EvidenceRow extends CitedRow, ReferentEdge, PeriodColumns, Pick<Evidence, "provenance" | "extractor"> {
  status: EdgeStatus;
  fingerprint: string;
  written_at: number;
  description: string | null;
  seen_at: number;
}

/** Reads the evidence in scope, optionally only between some pairs of referents. The order depends on content alone. */
export async function readEvidence(
  transaction: ViewTransaction,
  filter: EvidenceFilter,
  pairs?: readonly Pick<ReferentEdge, "source" | "target">[],
): Promise<StoredEvidence[]> {
  const [where, ...parameters] = filterCondition(transaction, filter);
  const joined = pairs && [...new Set(pairs.map(({ source, target }) => source + target))];

  const rows = await transaction.sql.all<EvidenceRow>(
    `select ${CITED}, source, relation, target, status, confidence, provenance, extractor, period_from, period_to,
       description, fingerprint, documents.date as written_at,
       (select at from first_seen where first_seen.document_id = found.document_id) as seen_at
     from ${joined ? `${transaction.sql.dialect.listed} cross join` : ""} evidence as found join documents on documents.id = found.document_id
     where ${joined ? "source = substr(given.value, 1, 16) and target = substr(given.value, 17) and" : ""} ${where}
     order by confidence desc, uri, found.document_id, ordinal`,
    ...(joined ? [joined] : []),
    ...parameters,
  );

  return rows.map((row) => {
    const { source, relation, target, status, confidence, provenance, extractor, fingerprint } = row;
    const period = periodIn(row);
    const { from, to, hasEnded } = period;
    const evidence: Evidence = {
      ...citationOf(row, transaction),
      provenance,
      confidence,
      extractor,
      recordedAt: new Date(row.seen_at).toISOString(),
    };
    if (from !== undefined || to !== undefined)
      evidence.period = {
        ...(from !== undefined && { from: dayOf(from) }),
        ...(to !== undefined && { to: dayOf(to) }),
      };
    if (hasEnded) evidence.hasEnded = true;
    if (row.description) evidence.description = row.description;
    return {
      source,
      relation,
      target,
      status,
      confidence,
      fingerprint,
      period,
      writtenAt: row.written_at,
      evidence,
    };
  });
}

/** Reads the facts that these units state, leaving out those that come from links and tags. */
export function readStatedBy(
  transaction: ViewTransaction,
  units: readonly { id: number; document: { id: string } }[],
): Promise<(ReferentEdge & { unit: number; start: number; end: number })[]> {
  return transaction.sql.all(
    `select unit_id as unit, span_start as start, span_end as "end", source, relation, target, confidence from evidence
     where document_id in ? and unit_id in ? and status = 'fact' and extractor not in ('link', 'rule') order by document_id, ordinal`,
    units.map((unit) => unit.document.id),
    units.map((unit) => unit.id),
  );
}
