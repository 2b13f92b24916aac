import { nameKey, namesOf, type StoredReferent } from "../../model/graph/referent.ts";
import { readMentioningDocuments, readProseUnits } from "../../store/graph/records.ts";
import { Key } from "../../store/index/keys.ts";
import type { StoredUnit, ViewTransaction } from "../../store/view-transaction.ts";
import { analyzerFor } from "../../text/analyzer.ts";
import { LEGAL_FORMS } from "../../text/english/legal-forms.ts";
import { byPlace } from "../executor/phrase-search.ts";

const MAX_UNITS_READ = 300;
const MAX_WORDS_IN_A_NAME = 5;

/** The names by which prose may call something, as `nameKey` gives them: "acme freight" too, for Acme Freight Ltd. */
export function proseNamesOf(referents: readonly StoredReferent[]): string[] {
  const names = referents.flatMap(namesOf).map((name) => {
    const words = name.split(" ");
    return words.length > 1 && LEGAL_FORMS.has(words.at(-1)!) ? words.slice(0, -1).join(" ") : name;
  });
  return [...new Set(names)];
}

/**
 * Finds the units of prose that have every word of some name of a thing. A thing is given as its referents. Rows and the
 * thing's own record are left out. The index is used, since extraction records a name only where a phrase matches.
 */
export async function findProseNaming(
  transaction: ViewTransaction,
  things: readonly (readonly StoredReferent[])[],
): Promise<number[][]> {
  if (things.length === 0) return [];

  const analyzer = await analyzerFor(transaction.state.language);
  const keys = things.map((referents) => proseNamesOf(referents).map((name) => analyzer.terms(name).map(Key.term)));
  const postings = await transaction.postings([...new Set(keys.flat(2))]);
  const holders = new Map(Array.from(postings, ([key, { units }]) => [key, new Set(units)]));

  const unitsWithAll = (terms: readonly string[]): number[] => {
    const [rarest = [], ...others] = terms
      .map((key) => holders.get(key)!)
      .sort((left, right) => left.size - right.size);
    return [...rarest].filter((unit) => others.every((list) => list.has(unit)));
  };
  const candidates = keys.map((names) => [...new Set(names.flatMap(unitsWithAll))]);

  const prose = await readProseUnits(transaction, [...new Set(candidates.flat())]);
  if (prose.length === 0) return things.map(() => []);

  const documentOf = new Map(prose.map(({ id, document }) => [id, document]));
  const declared = things.flat().flatMap(({ ref, standing }) => (standing === "declared" ? ref : []));
  const records = new Set(
    (await readMentioningDocuments(transaction, declared)).map(({ ref, document }) => ref + document),
  );
  return candidates.map((units, index) =>
    units.filter(
      (unit) => documentOf.has(unit) && !things[index]!.some(({ ref }) => records.has(ref + documentOf.get(unit))),
    ),
  );
}

/** Reads the first of some units, in an order that does not depend on the store's history. Templates are left out. */
export async function readFirstUnits(transaction: ViewTransaction, ids: readonly number[]): Promise<StoredUnit[]> {
  const first = [...new Set(ids)].sort(transaction.catalog.compare).slice(0, MAX_UNITS_READ);
  return (await transaction.units(first)).filter(({ isTemplate }) => !isTemplate).sort(byPlace);
}

/** Every run of words in a text that is short enough to be a name. */
export function runsOf(text: string): string[] {
  const words = text
    .replace(/['’]s\b/g, "")
    .split(/\s+/)
    .flatMap((word) => nameKey(word).split(" "))
    .filter(Boolean);
  return words.flatMap((_, start) =>
    words.slice(start, start + MAX_WORDS_IN_A_NAME).map((__, extra) => words.slice(start, start + extra + 1).join(" ")),
  );
}
