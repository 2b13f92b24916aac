/**
 * Extracts facts from the parts of a document that are laid out and not written in sentences: `Key: value` lines,
 * tables, and the clause that names a contract's parties.
 *
 * A table in a document lists some things, where a register lists them all. So its rows identify entities as prose
 * does, and declare none.
 */

import { countWhile } from "../../../algorithms/sorted.ts";
import { labelOf, type OutlineLine, outlineOf } from "../../../answer/structure/outline.ts";
import { isOrgFile } from "../../../answer/structure/tables.ts";
import type { Span } from "../../../model/document.ts";
import { type Form, keyLineForms, mayHaveForms, tableForms } from "./find-forms.ts";
import { stateParties } from "./parties.ts";
import { type FormContext, stateForm } from "./state-form.ts";
import { subjectsOf } from "./subjects.ts";
import { isTentative } from "./values.ts";

/** A heading with one of these words stands over what is not so, or is not so now. */
const NOT_REAL = /\b(?:draft|template|example|proposed|planned)s?\b/i;
const NOT_NOW = /\b(?:not|never|no longer|former|previous)\b|n['’]t\b/i;

/** Reads every form outside the `skipped` spans. */
export function readForms(context: FormContext, skipped: readonly Span[]): void {
  const { document, assertedText } = context.extraction;
  const { verbatim = [], properties = [], symbols } = document.structure;
  if (symbols) return;

  const isRead = outside([...skipped, ...properties]);
  stateParties(context, isRead);
  if (!mayHaveForms(assertedText, context.labels, isRead)) return;

  const lines = outlineOf(document.text, { isOrg: isOrgFile(document.itemKey), verbatim });
  for (const form of keyLineForms(lines, isRead)) readForm(form, context);

  for (const { rows, sideways } of tableForms(assertedText, lines)) {
    const read = (forms: Form[]) => forms.filter((form) => form.entries.every(isRead) && readForm(form, context));
    if (!isSideways(sideways, context) && read(rows).length > 0) continue;
    read(sideways);
  }
}

/** Makes a test of whether a span overlaps none of some others. A note may have thousands of them. */
function outside(spans: readonly Span[]): (span: Span) => boolean {
  const sorted = spans.toSorted((left, right) => left.start - right.start);
  const reach: number[] = [];
  for (const { end } of sorted) reach.push(Math.max(end, reach.at(-1) ?? 0));
  return ({ start, end }) => (reach[countWhile(sorted, (each) => each.start < end) - 1] ?? 0) <= start;
}

/** Whether a table has its labels down its first column, where a table of rows has names. */
function isSideways([form]: readonly Form[], { labels }: FormContext): boolean {
  return (form?.entries.slice(1).filter(({ label }) => labels.hasMeaning(label)).length ?? 0) >= 2;
}

/** Returns whether the form has a subject. */
function readForm(form: Form, context: FormContext): boolean {
  const { labels, extraction } = context;
  if (!form.entries.some(({ label }) => labels.hasMeaning(label)) || isQuotedMessage(form)) return false;

  const subjects = subjectsOf(form, extraction.document.title, context);
  if (subjects.length === 0) return false;

  // The rest of a heading with an identifier describes that thing: "INC-7: the pickers cannot print".
  const headings = form.above.filter((line) => context.finder.find(line.content, 0).length === 0);
  const isPlanned = (line: OutlineLine) => isTentative(withoutOwnWords(labelOf(line), context));
  if (headings.some(isPlanned) || form.above.some(({ content }) => NOT_REAL.test(content))) return true;

  stateForm(
    form,
    subjects,
    headings.some(({ content }) => NOT_NOW.test(content)),
    context,
  );
  return true;
}

const isQuotedMessage = ({ entries, isRow }: Form): boolean =>
  !isRow && entries.some(({ label, value }) => /^from$/i.test(label) && !/^\d|\d{4}$/.test(value));

/** "Claims" is no hedge in an ontology of claims. */
function withoutOwnWords(text: string, { labels }: FormContext): string {
  return text.replace(/\p{L}+/gu, (word) => (labels.typeNamedBy(word) || word === "May" ? "" : word));
}
