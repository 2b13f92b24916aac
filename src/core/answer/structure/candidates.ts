import { groupBy } from "../../algorithms/groups.ts";
import { TopK } from "../../algorithms/top.ts";
import { isOfRow } from "../../model/document.ts";
import { IN_TITLE, Key } from "../../store/index/keys.ts";
import { readStructured, type StructuredDocument } from "../../store/repositories/find-documents.ts";
import type { StoredUnit, ViewTransaction } from "../../store/view-transaction.ts";
import { type Analyzer, analyzerFor } from "../../text/analyzer.ts";
import { COMPANIONS, GENERIC, LINKING_VERBS, MEANINGS, PRICE_WORDS } from "../../text/english/label-words.ts";
import { wordsOf } from "../../text/words.ts";
import { isListFormWord } from "./find-list.ts";
import { type AskedWord, doersOf, type StructureQuestion } from "./question.ts";

export interface CandidateDocuments {
  documents: StructuredDocument[];
  /** How many documents contain the question's words, whether or not they have any structure. */
  count: number;
}

const MAX_DOCUMENTS = 24;
const MAX_UNITS_PER_DOCUMENT = 4;

/** Matches a line that is a table's row, a list item or a property, or that introduces a list. */
const STRUCTURED_LINE =
  /\||::|<t[dh][ >]|^[ \t>]{0,40}(?:[-*+•]+ |\d{1,3}[.)] |[^\n:]{1,50}:[*_]{0,2}(?:\s|$))|:\s{0,4}$/m;

/**
 * Finds the documents that contain every word of the question, or a synonym, in units with a table, a list or a
 * property. For most questions no document has all the words, and only the postings are read.
 */
export async function findCandidateDocuments(
  question: StructureQuestion,
  transaction: ViewTransaction,
): Promise<CandidateDocuments> {
  const analyzer = await analyzerFor(transaction.state.language);
  const wanted = question.substance
    .map((word) => ({ keys: keysOf(word, analyzer), isNeeded: isNeeded(word) }))
    .filter(({ keys }) => keys.length > 0);
  const postings = await transaction.postings(wanted.flatMap(({ keys }) => keys));
  const { catalog } = transaction;

  let documents: Set<number> | undefined;
  for (const { keys } of wanted.filter((each) => each.isNeeded)) {
    const holding = keys.flatMap((key) => postings.get(key)!.units).map((unit) => catalog.documentOf(unit));
    documents = new Set(holding.filter((document) => documents?.has(document) ?? true));
    if (documents.size === 0) return { documents: [], count: 0 };
  }

  // A unit scores for each word that it holds, and more where its title holds the word.
  const scores = new Map<number, number>();
  for (const { keys } of wanted) {
    const held = new Map<number, number>();
    for (const { units, values } of keys.map((key) => postings.get(key)!))
      for (const [index, unit] of units.entries())
        if (documents?.has(catalog.documentOf(unit)) ?? true) held.set(unit, values[index]! >= IN_TITLE ? 1.5 : 1);
    for (const [unit, score] of held) scores.set(unit, (scores.get(unit) ?? 0) + score);
  }

  const best = (units: readonly number[], count: number) => {
    const top = new TopK(count, catalog.compare);
    for (const unit of units) top.offer(unit, scores.get(unit)!);
    return top.ids;
  };
  const byDocument = [...groupBy(scores.keys(), (unit) => catalog.documentOf(unit)).values()];
  const leaders = new Map(
    byDocument.map((units) => best(units, MAX_UNITS_PER_DOCUMENT)).map((units) => [units[0]!, units]),
  );
  const ids = best([...leaders.keys()], MAX_DOCUMENTS).flatMap((unit) => leaders.get(unit)!);

  const inSight = (await transaction.units(ids)).filter(showsStructure).map(({ document }) => document.id);
  return { documents: inSight.length > 0 ? await readStructured(transaction, inSight) : [], count: byDocument.length };
}

/**
 * Whether a document must contain this word. A note can have steps without the word "steps", and a phone number without
 * "number".
 */
const isNeeded = (word: AskedWord): boolean =>
  !isListFormWord(word) && ![COMPANIONS, GENERIC, LINKING_VERBS, PRICE_WORDS].some((words) => words.has(word.root));

/** A register's rows are left out, since the graph answers from those. An attachment is addressed like a row, but has no line. */
function showsStructure({ text, document, line, isTemplate }: StoredUnit): boolean {
  if ((isOfRow({ document }) && line) || isTemplate) return false;
  return STRUCTURED_LINE.test(text) || text.startsWith("+++");
}

/** The postings keys of a word and its synonyms. Empty for a word that the index leaves out. */
function keysOf(word: AskedWord, analyzer: Analyzer): string[] {
  const termsOf = (text: string) => analyzer.terms(wordsOf(text).slice(0, 1)).slice(0, 1);
  const own = word.unspaced || /^\d.*,/.test(word.text) ? [] : termsOf(word.text);
  const others = [...(MEANINGS.get(word.root) ?? []), ...doersOf(word)];
  return own.length === 0 ? [] : [...new Set([...own, ...others.flatMap(termsOf)])].map(Key.term);
}
