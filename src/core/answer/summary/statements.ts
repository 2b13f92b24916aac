import { groupBy } from "../../algorithms/groups.ts";
import { type Citation, overlaps, type Span } from "../../model/document.ts";
import { cite, citer } from "../../store/citation.ts";
import { readUnitsOf } from "../../store/repositories/copies.ts";
import { readStructured, type StructuredDocument } from "../../store/repositories/find-documents.ts";
import type { StoredUnit, ViewTransaction } from "../../store/view-transaction.ts";
import { blankSpans, unassertedSpans } from "../../text/hidden.ts";
import { plainText } from "../../text/markup.ts";
import { sentenceSpans } from "../../text/sentences.ts";
import { anyOf } from "../../text/tokens.ts";
import { hasSubstance, isBackMatter } from "./boilerplate.ts";

/** How much of a long document is read. */
const MAX_UNITS = 400;
const MAX_TABLE_CHARACTERS = 600;

const DESCRIPTION = /^(?:abstract|description|summary|subtitle|excerpt|tl;?dr)$/i;

/** Properties that only organise or style a note, and say nothing of its subject. */
const BOOKKEEPING = new RegExp(
  `^${anyOf(`tags?, alias(?:es)?, title, layout, css.*, cover, image, icon, banner,
    slug, permalink, url, link, source, created, updated, modified, last, publish, draft, public,
    readers, coordinates, color, collapsed, .*id, isbn.*, template.*`)}$`,
  "i",
);

/** A piece of a document that says something, and can be quoted by itself. */
export interface SummaryStatement {
  citation: Citation;
  /** The quote without markup. */
  text: string;
  unit: StoredUnit;
  /**
   * A `description` is a sentence from a property such as `abstract`. A `property` is any other informative property.
   */
  form: "sentence" | "table" | "description" | "property";
  /** Whether the statement is the first sentence of a paragraph or a list item. */
  opensBlock: boolean;
  /** The indentation of the statement's line, in columns. */
  indent: number;
}

/** The statements of a document, in order. */
export async function readDocumentStatements(
  transaction: ViewTransaction,
  document: string,
): Promise<SummaryStatement[]> {
  return readUnitStatements(transaction, await readUnitsOf(transaction, document, MAX_UNITS));
}

/** The statements in some units, by document and in the units' order. */
export async function readUnitStatements(
  transaction: ViewTransaction,
  units: readonly StoredUnit[],
): Promise<SummaryStatement[]> {
  const byDocument = groupBy(
    units.filter((unit) => !unit.isTemplate),
    (unit) => unit.document.id,
  );
  const documents = new Map(
    (await readStructured(transaction, [...byDocument.keys()])).map((each) => [each.document.id, each]),
  );

  return [...byDocument].flatMap(([id, own]) => {
    const document = documents.get(id)!;
    // A comment may open in one unit and close in another, so the whole text is scanned.
    const visible = blankSpans(document.text, unassertedSpans(document.text));
    return own.flatMap((unit): SummaryStatement[] => {
      const statements = [...propertiesIn(unit, document), ...proseIn(unit, document, visible)];
      if (statements.length > 0 || !unit.isRow) return statements;
      return [
        { citation: cite(unit), text: plainText(unit.text), unit, form: "property", opensBlock: true, indent: 0 },
      ];
    });
  });
}

function propertiesIn(unit: StoredUnit, document: StructuredDocument): SummaryStatement[] {
  const citeSpan = citer(document);
  const common = { unit, opensBlock: true, indent: 0 };

  return (document.structure.properties ?? []).flatMap(({ name, values, start, end }): SummaryStatement[] => {
    const written = document.text.slice(start, end);
    if (start < unit.start || start >= unit.end || BOOKKEEPING.test(name)) return [];
    if (values.every((value) => /^(?:https?:|\{\{|$)/.test(String(value)))) return [];

    const label = /^[^:\n]{1,60}::?\s*(?:[>|][+-]?\s+)?/.exec(written)?.[0] ?? "";
    if (!DESCRIPTION.test(name) || !hasSubstance(written.slice(label.length)))
      return [{ ...common, citation: citeSpan({ start, end }), text: plainText(written), form: "property" }];

    const from = start + label.length;
    return sentenceSpans(written.slice(label.length)).map((span) => {
      const citation = citeSpan({ start: from + span.start, end: from + span.end });
      return { ...common, citation, text: plainText(citation.quote), form: "description" };
    });
  });
}

function proseIn(unit: StoredUnit, { text, structure }: StructuredDocument, visible: string): SummaryStatement[] {
  const isPaper = structure.isPaged === true && !unit.document.dividedInto;
  if (unit.headings.some((heading) => heading !== unit.title && isBackMatter(heading, isPaper))) return [];

  // A commit or a picture's text is marked verbatim as a whole, but is still prose. In code, only doc comments are
  // prose.
  const comments = structure.symbols?.definitions.flatMap(({ doc }) => doc ?? []);
  const verbatim = (structure.verbatim ?? []).filter(
    ({ start, end }) =>
      end - start < text.length || unit.quality === "code" || unit.isRow || /^\s*(?:---|```)/.test(text),
  );
  const apart = [...verbatim, ...(structure.properties ?? [])].filter((span) => overlaps(span, unit));
  const isProse = (span: Span) =>
    comments ? comments.some((doc) => overlaps(doc, span)) : !apart.some((each) => covers(each, span));

  return withWholeTables(visible.slice(unit.start, unit.end)).flatMap(({ isTable, ...span }): SummaryStatement[] => {
    const citation = cite(unit, span);
    const plain = plainText(citation.quote);
    if (!isProse(citation) || !hasSubstance(citation.quote)) return [];
    if (isTable && citation.quote.length > MAX_TABLE_CHARACTERS) return [];

    const before = unit.text.slice(unit.text.lastIndexOf("\n", span.start) + 1, span.start);
    const indent = /^[ \t]*/.exec(before)![0].replaceAll("\t", "    ").length;
    return [
      { citation, text: plain, unit, form: isTable ? "table" : "sentence", opensBlock: before.trim() === "", indent },
    ];
  });
}

/** Whether most of a span lies within another. */
const covers = (outer: Span, { start, end }: Span): boolean =>
  (Math.min(end, outer.end) - Math.max(start, outer.start)) * 2 > end - start;

/** The sentences of a text. A table counts as one, since a row means little without its header. */
function withWholeTables(text: string): (Span & { isTable: boolean })[] {
  const spans: (Span & { isTable: boolean })[] = [];
  for (const { start, end } of sentenceSpans(text)) {
    const last = spans.at(-1);
    const gap = last ? text.slice(last.end, start) : "";
    const goesOn = last?.isTable && (!gap.includes("\n") || (text[start] === "|" && !/\n\s*\n/.test(gap)));

    if (last && goesOn) last.end = end;
    else spans.push({ start, end, isTable: text[start] === "|" });
  }
  return spans;
}
