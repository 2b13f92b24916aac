import { Key } from "../../../store/index/keys.ts";
import { IN_VIEW, viewParameters } from "../../../store/repositories/overview.ts";
import type { StoredUnit, ViewTransaction } from "../../../store/view-transaction.ts";
import { analyzerFor } from "../../../text/analyzer.ts";
import { rootOf, singularsOf } from "../../../text/english/inflections.ts";
import { LINKING_VERBS, MEANINGS } from "../../../text/english/label-words.ts";
import { ANY_NOTE } from "../entries/entry.ts";

/** In a view with fewer passages, reading every note costs little more than this check does. */
const MIN_UNITS = 300;
const MAX_UNITS_READ = 200;
const FRONT_MATTER = /^\s*(?:---|\+\+\+)[\s\S]*?(?:\n(?:---|\+\+\+)|$)/;
const PROPERTY_LINE = /^.*::.*$|^\|.*$|#\p{L}\S*/gmu;

/**
 * Whether some words could all be kinds, fields, values or names. It spares a question about prose the reading of every
 * note. A word fails if no folder has it, and the passages that have it all have it in prose.
 */
export async function mayBeOfProperties(words: readonly string[], transaction: ViewTransaction): Promise<boolean> {
  if (transaction.view.sizeInScope < MIN_UNITS) return true;

  const analyzer = await analyzerFor(transaction.state.language);
  const wanted = words
    .filter((word) => analyzer.terms(word).length > 0 && !ANY_NOTE.test(word) && !LINKING_VERBS.has(rootOf(word)))
    .map((word) => ({ word, terms: analyzer.terms(spellingsOf(word).join(" ")) }));
  const postings = await transaction.postings(wanted.flatMap(({ terms }) => terms.map(Key.term)));
  const rarestFirst = wanted
    .map((each) => ({ ...each, ids: each.terms.flatMap((term) => postings.get(Key.term(term))!.units) }))
    .sort((left, right) => left.ids.length - right.ids.length);

  for (const { word, terms, ids } of rarestFirst) {
    const units = await transaction.units(sampleOf(ids, transaction));
    const isProperty = units.some((unit) => analyzer.terms(propertyTextOf(unit)).some((term) => terms.includes(term)));
    if (!isProperty && !(await isInAFolderName(word, transaction))) return false;
  }
  return true;
}

const spellingsOf = (word: string): string[] => [
  ...singularsOf(word),
  ...["er", "or"].map((ending) => rootOf(word).replace(/e$/, "") + ending),
  ...(MEANINGS.get(rootOf(word)) ?? []),
];

/**
 * Of a common word only some passages are read. Properties mostly stand in a document's first, so those are preferred,
 * and the sample is spread evenly over them in an order that does not depend on the store's history.
 */
function sampleOf(units: readonly number[], { catalog, view }: ViewTransaction): number[] {
  const inScope = [...new Set(units)].filter((unit) => view.includes(unit));
  const isFirst = (unit: number) => catalog.documentOf(unit) === unit;

  return [inScope.filter(isFirst), inScope.filter((unit) => !isFirst(unit))].flatMap((some) => {
    const step = Math.ceil(some.length / MAX_UNITS_READ);
    return some.sort(catalog.compare).filter((_, place) => place % step === 0);
  });
}

function propertyTextOf({ text, title, headings, ordinal }: StoredUnit): string {
  const frontMatter = ordinal === 0 ? FRONT_MATTER.exec(text)?.[0] : "";
  return [title, text.includes("\n|") ? headings : "", frontMatter, ...(text.match(PROPERTY_LINE) ?? [])].join("\n");
}

async function isInAFolderName(word: string, transaction: ViewTransaction): Promise<boolean> {
  const stem = encodeURIComponent(word.replace(/(?<=...)(?:ies|e?s|y)$/, ""));
  const rows = await transaction.sql.all(
    `select 1 from documents where lower(uri) like ? and ${IN_VIEW} limit 1`,
    `%${stem.replace(/(?:%\w\w)+/g, "%")}%/%`,
    ...viewParameters(transaction),
  );
  return rows.length > 0;
}
