import type { Sql } from "../../core/store/database.ts";
import { IS_STRAY_REPLY } from "../../core/store/graph/replies.ts";

const ofNoDocument = "not exists (select 1 from documents where documents.id = document_id)";

/**
 * The conditions that find derived rows whose owner is gone. Deleting one row can strand another, so the order matters.
 */
const STRAYS: [table: string, key: string, condition: string][] = [
  ["mentions", "document_id", ofNoDocument],
  ["evidence", "document_id", ofNoDocument],
  ["unmapped", "document_id", ofNoDocument],
  ["referents", "ref", "not exists (select 1 from mentions where mentions.ref = referents.ref)"],
  ["referent_keys", "ref", "not exists (select 1 from referents where referents.ref = referent_keys.ref)"],
  ["vectors", "unit_id", "not exists (select 1 from units where units.id = unit_id)"],
  ["replies", "hash", IS_STRAY_REPLY],
  ["picture_readings", "hash", "hash in (select hash from picture_readings except select hash from pictures)"],
  ["insights", "id", `id in (select insight_id from insight_spans where ${ofNoDocument})`],
  ["insight_spans", "insight_id", "not exists (select 1 from insights where insights.id = insight_id)"],
];

export async function countStrays(sql: Sql): Promise<number> {
  let total = 0;
  for (const [table, , condition] of STRAYS)
    total += (await sql.all<{ count: number }>(`select count(*) as count from ${table} where ${condition}`))[0]!.count;
  return total;
}

/** Deletes the stray rows of up to `most` keys in one table, and gives their number. 0 means that none are left. */
export async function deleteSomeStrays(sql: Sql, most: number): Promise<number> {
  for (const [table, key, condition] of STRAYS) {
    const some = `select distinct ${key} from ${table} where ${condition} limit ${most}`;
    const { length } = await sql.all(`delete from ${table} where ${key} in (${some}) returning 1`);
    if (length > 0) return length;
  }
  return 0;
}
