import { groupBy } from "../../../core/algorithms/groups.ts";
import { Key } from "../../../core/store/index/keys.ts";
import type { StoredUnit, ViewTransaction } from "../../../core/store/view-transaction.ts";

const MAX_PASSAGES = 30_000;
const MAX_PASSAGES_A_DOCUMENT = 40;

/** The kinds of document that hold fields and no prose. */
const RECORD_KINDS = ["record", "rdf", "statement"];

export interface SampledPassage {
  unit: StoredUnit;
  /** The document's place in the sample. Unlike an id, it does not depend on the store's history. */
  document: number;
  /** How many passages the whole document has, and how many of them are in the sample. */
  documentLength: number;
  siblings: number;
  /** What the passage links to: the place of a document, or the address if no one document in the sample has it. */
  targets: (number | string)[];
}

/**
 * Reads the passages in scope, less records, code and templates. A long document gives some that are evenly spread, and
 * a large store gives fewer from each document.
 */
export async function samplePassages(transaction: ViewTransaction): Promise<SampledPassage[]> {
  const { catalog, view } = transaction;
  const shelves = new Set(view.shelves.filter(({ kind }) => !RECORD_KINDS.includes(kind)).map(({ id }) => id));
  const inScope = view.units.filter((unit) => shelves.has(catalog.shelfOf(unit)));
  const documents = [...groupBy(inScope, (unit) => catalog.documentOf(unit))]
    .sort(([left], [right]) => catalog.compare(left, right))
    .slice(0, MAX_PASSAGES);

  const quota = quotaFor(documents.map(([, units]) => units.length));
  const chosen = documents.map(([, units]) => spread(units, quota));
  const read = (await transaction.units(chosen.flat())).filter((unit) => !unit.isTemplate && unit.quality !== "code");
  const byId = new Map(read.map((unit) => [unit.id, unit]));
  const targetsOf = await linkResolver(transaction, read, new Map(documents.map(([first], place) => [first, place])));

  return chosen.flatMap((ids, document) =>
    ids
      .flatMap((id) => byId.get(id) ?? [])
      .map((unit) => ({
        unit,
        document,
        documentLength: documents[document]![1].length,
        siblings: ids.length,
        targets: targetsOf(unit),
      })),
  );
}

/** The most passages that each document can give without the sample growing too large. */
function quotaFor(lengths: readonly number[]): number {
  let quota = MAX_PASSAGES_A_DOCUMENT;
  while (quota > 1 && lengths.reduce((sum, length) => sum + Math.min(length, quota), 0) > MAX_PASSAGES) quota--;
  return quota;
}

function spread(units: number[], count: number): number[] {
  if (units.length <= count) return units;
  return Array.from({ length: count }, (_, place) => units[Math.floor(((place + 0.5) * units.length) / count)]!);
}

/** Returns a function that finds what a passage links to. `places` numbers the documents by their first units. */
async function linkResolver(
  transaction: ViewTransaction,
  units: readonly StoredUnit[],
  places: ReadonlyMap<number, number>,
): Promise<(unit: StoredUnit) => (number | string)[]> {
  const { catalog } = transaction;
  const keysOf = ({ source, links }: StoredUnit) => links.map(({ address }) => Key.address(source, address));
  const postings = await transaction.postings([...new Set(units.flatMap(keysOf))]);

  const targets = new Map<string, number | string>();
  for (const [key, list] of postings) {
    const [only, other] = catalog.onePerDocument(list.units);
    const isOne = only !== undefined && other === undefined;
    targets.set(key, (isOne ? places.get(catalog.documentOf(only)) : undefined) ?? key);
  }
  return (unit) => [...new Set(keysOf(unit).map((key) => targets.get(key)!))];
}
