import type { Sql } from "../../../core/store/database.ts";
import { IS_LLM_REPLY } from "../../../core/store/graph/replies.ts";

/** Counts over the whole store. They ignore readers, so only the owner may see them. */
export interface StoreCounts {
  units: { quality: string; count: number; characters: number; longest: number }[];
  evidence: { extractor: string; provenance: string; status: string; count: number }[];
  vectors: { model: string; dimension: number; count: number }[];
  replies: { model: string; count: number }[];
}

export async function readStoreCounts(sql: Sql): Promise<StoreCounts> {
  const tally = <Counted>(table: string, by: string, more = "") =>
    sql.all<Counted>(`select ${by}, count(*) as count ${more} from ${table} group by ${by} order by ${by}`);
  return {
    units: await tally(
      "units",
      "quality",
      ", cast(sum(span_end - span_start) as bigint) as characters, max(span_end - span_start) as longest",
    ),
    evidence: await tally("evidence", "extractor, provenance, status"),
    vectors: await tally("vectors", "model, dimension"),
    replies: await tally(`replies where ${IS_LLM_REPLY}`, "model"),
  };
}
