import { compareTexts } from "../../core/algorithms/groups.ts";
import { nounKey } from "../../core/answer/properties/entries/entry.ts";
import type { Kind } from "../../core/answer/properties/graph/kinds.ts";
import { PropertyGraph } from "../../core/answer/properties/graph/property-graph.ts";
import { ClewError } from "../../core/model/errors.ts";
import type { ViewTransaction } from "../../core/store/view-transaction.ts";

/** A property or a column that questions may use. */
export interface KindField {
  name: string;
  kind: "text" | "number" | "date" | "boolean" | "link";
  /** How many of the kind's members have a value of that type. */
  count: number;
  /** How many have a value of another type, which is left out. */
  unreadable: number;
}

/** Notes or rows that a question may call by one noun. */
export interface KindSummary {
  name: string;
  count: number;
  /** What puts a note or a row in the kind. It is empty for the kind of all notes. */
  from: ("property" | "tag" | "folder" | "table")[];
  fields: KindField[];
}

export interface KindList {
  kinds: KindSummary[];
  /** How many kinds there are, including those past the limit. */
  count: number;
}

/** Lists the kinds in view, or the one that a noun names. Those of tags and folders come last, and the largest first. */
export async function listKinds(
  transaction: ViewTransaction,
  noun: string | undefined,
  limit: number,
): Promise<KindList> {
  const graph = await PropertyGraph.of(transaction);
  const named = noun === undefined ? undefined : graph.kinds.get(nounKey(noun));
  if (noun !== undefined && !named)
    throw new ClewError(
      "not-found",
      `No notes or rows are called ${noun.slice(0, 100)}.`,
      "`clew ontology kinds` lists the kinds.",
    );

  const kinds = [...new Set(named ? [named] : graph.kinds.values())]
    .filter(({ entries }) => entries.size > 0)
    .sort(
      (left, right) =>
        Number(left.isLoose) - Number(right.isLoose) ||
        right.entries.size - left.entries.size ||
        compareTexts(left.name, right.name),
    );
  return { kinds: kinds.slice(0, limit).map((kind) => summaryOf(kind, graph)), count: kinds.length };
}

function summaryOf(kind: Kind, { relations }: PropertyGraph): KindSummary {
  const fields = Array.from(kind.fields, (name): KindField => {
    const { kind: type, cells, unreadable } = kind.column(name);
    const isLink = type === "text" && relations.has(name) && !kind.origins.includes("table");
    return { name, kind: isLink ? "link" : type, count: cells.size, unreadable: unreadable.length };
  });
  return { name: kind.name, count: kind.entries.size, from: kind.origins, fields };
}
