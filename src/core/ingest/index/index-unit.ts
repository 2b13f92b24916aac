import { countWhile } from "../../algorithms/sorted.ts";
import type { Unit } from "../../model/document.ts";
import type { SourceDocument } from "../../model/source.ts";
import { DEFINES, dayPostings, IN_TITLE, Key, MAX_COUNT } from "../../store/index/keys.ts";
import type { IndexedUnit } from "../../store/repositories/documents.ts";
import type { Analyzer } from "../../text/analyzer.ts";
import { contentHash } from "../../text/hash.ts";
import { blankSpans, unassertedSpans } from "../../text/hidden.ts";
import { blankSyntax, wordsInMarkup } from "../../text/markup.ts";
import { capitalisedMentions, linkedName } from "../../text/names/mentions.ts";
import { passageOf } from "../../text/passage.ts";
import { dayOfHeadings } from "../../text/stated-day.ts";
import { headerFinder } from "../../text/table-headers.ts";
import { wordsOf } from "../../text/words.ts";
import { documentSubjects, unitSubjects } from "./unit-subjects.ts";

const TITLE_WEIGHT = 2;
const MAX_HEADER_LENGTH = 500;

/** Returns a function that makes the postings of a document's units. Postings depend on no other document. */
export function unitIndexer(document: SourceDocument, source: string, analyzer: Analyzer): (unit: Unit) => IndexedUnit {
  const documentNames = documentSubjects(document, analyzer);
  const titleTerms = new Set(analyzer.terms(document.title));
  const aliasTerms = [...new Set(analyzer.terms((document.aliases ?? []).join(" ")))].filter(
    (term) => !titleTerms.has(term),
  );

  const symbolsIn = symbolFinder(document);

  // Hidden spans are found in the whole text, since a unit cut from a long code block does not show that it is code.
  const unasserted = document.kind === "code" ? [] : unassertedSpans(document.text);
  const asserted = blankSpans(document.text, unasserted);
  const withEmbeds = blankSpans(
    document.text,
    unasserted.filter(({ kind }) => kind !== "embed"),
  );

  const headerAbove = headerFinder(document.kind === "code" ? "" : document.text);

  return (unit) => {
    const text = document.text.slice(unit.start, unit.end);
    const readable = blankSyntax(asserted.slice(unit.start, unit.end));
    const words = wordsOf(readable);

    // A later passage of a long table is found by its columns' names too.
    const header = headerAbove(unit.start);
    const columns = header ? asserted.slice(header.start, Math.min(header.end, header.start + MAX_HEADER_LENGTH)) : "";
    const context = analyzer.terms(
      [...unit.headings, blankSyntax(columns), ...wordsInMarkup(withEmbeds.slice(unit.start, unit.end))].join(" "),
    );
    const terms = analyzer.terms(words).concat(context, aliasTerms);

    const postings = new Map<string, number>();
    const count = (key: string) => {
      const value = postings.get(key) ?? 0;
      if ((value & MAX_COUNT) < MAX_COUNT) postings.set(key, value + 1);
    };
    for (const term of titleTerms) postings.set(Key.term(term), IN_TITLE + TITLE_WEIGHT);
    for (const term of terms) count(Key.term(term));

    for (const { name } of capitalisedMentions(readable, words, analyzer)) count(Key.mention(name));
    for (const name of unit.links.map((link) => linkedName(link.address))) if (name) count(Key.mention(name));

    const about = unitSubjects(documentNames, unit.headings);
    for (const [name, certainty] of about) postings.set(Key.about(name), certainty);
    for (const address of document.addresses ?? []) postings.set(Key.address(source, address), 1);
    for (const anchor of unit.anchors) postings.set(Key.anchor(source, anchor), 1);

    const day = dayOfHeadings(unit.headings, document.title) ?? document.day;
    for (const [key, value] of day ? dayPostings(day) : []) postings.set(key, value);

    for (const { name, value } of symbolsIn(unit))
      postings.set(Key.symbol(name), Math.max(value, postings.get(Key.symbol(name)) ?? 0));

    const { start, end, line, page, quality, headings, links } = unit;
    return {
      start,
      end,
      line,
      page,
      quality,
      headings,
      links,
      hash: contentHash(passageOf({ title: document.title, headings: unit.headings, text })),
      about: [...about.keys()],
      postings,
      length: terms.length + TITLE_WEIGHT * titleTerms.size,
      titleLength: titleTerms.size,
    };
  };
}

/** Returns a function that finds the symbols that a unit of code defines or uses. */
function symbolFinder({ symbols }: SourceDocument): (unit: Unit) => { name: string; value: number }[] {
  const all = [
    ...(symbols?.definitions ?? []).map(({ name, start }) => ({ name, start, value: DEFINES })),
    ...(symbols?.uses ?? []).flatMap(([name, starts]) => starts.map((start) => ({ name, start, value: 1 }))),
  ].sort((left, right) => left.start - right.start);

  const before = (offset: number) => countWhile(all, ({ start }) => start < offset);
  return (unit) => all.slice(before(unit.start), before(unit.end));
}
