import { compareTexts } from "../algorithms/groups.ts";
import { IN_TITLE, Key } from "../store/index/keys.ts";
import { readUnitsOf } from "../store/repositories/copies.ts";
import type { StoredUnit, ViewReader } from "../store/view-reader.ts";
import { analyzerFor } from "../text/analyzer.ts";
import { LinkFollower } from "./links.ts";

const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
const PART = "(?:section|chapter|part|lesson|step)";
const NAMED_SECTION = new RegExp(
  String.raw`(?:\b${PART}|§) ?(\d{1,2}(?:\.\d{1,2})*)\b|\b(${ORDINALS.join("|")}|\d{1,2}(?:st|nd|rd|th)) ${PART}\b`,
  "i",
);
const OWN_NUMBER = new RegExp(String.raw`^(?:${PART} )?(\d{1,2}(?:\.\d{1,2})*)(?!\d)`, "i");

/** These ask for the section, and are no part of a title. */
const ASKING = /\b(?:shows?|reads?|says?|covers?|tell|give|open|go|summari[sz]e|about|contents?|what's)\b/gi;

const MOST_UNITS = 5000;

export const namesSection = (text: string): boolean => NAMED_SECTION.test(text);

/**
 * The units of the section that a request such as "the tutorial, section 3" names, in order. Its other words must all be in
 * one title. The section is the heading or the linked page with that number, and where none has numbers, the one in that place.
 */
export async function findSection(text: string, reader: ViewReader): Promise<StoredUnit[]> {
  const match = NAMED_SECTION.exec(text);
  if (!match) return [];
  const number = match[1] ?? String(Number.parseInt(match[2]!, 10) || ORDINALS.indexOf(match[2]!.toLowerCase()) + 1);

  for (const document of await titled(text.replace(match[0], " ").replace(ASKING, " "), reader)) {
    const units = await sectionOf(document, number, reader);
    if (units.length > 0) return units;
  }
  return [];
}

async function sectionOf(document: string, number: string, reader: ViewReader): Promise<StoredUnit[]> {
  const units = await readUnitsOf(reader, document, MOST_UNITS);
  const numbered = units.filter(({ headings }) => headings.some((heading) => OWN_NUMBER.exec(heading)?.[1] === number));
  if (numbered.length > 0) return numbered;

  const links = (await new LinkFollower(reader).follow([document])).filter(
    ({ target }) => target && target.id !== document,
  );
  const numberedPage = links.find(({ quote, target }) =>
    [quote, target!.title].some((name) => OWN_NUMBER.exec(name)?.[1] === number),
  );
  if (numberedPage) return readUnitsOf(reader, numberedPage.target!.id, MOST_UNITS);

  const headings = [...new Set(units.flatMap(({ headings: [top] }) => top ?? []))];
  const pages = [...new Set(links.map(({ target }) => target!.id))];
  if (number.includes(".") || headings.filter((heading) => OWN_NUMBER.test(heading)).length > 1) return [];
  if (headings.length > 1)
    return units.filter(({ headings: [top] }) => top !== undefined && top === headings[Number(number) - 1]);

  // A page with no sections of its own, most of whose lines are links, is a table of contents.
  const lines = units.reduce((sum, unit) => sum + unit.text.split(/\n+/).length, 0);
  const page = links.length * 2 >= lines ? pages[Number(number) - 1] : undefined;
  return page ? readUnitsOf(reader, page, MOST_UNITS) : [];
}

/** The documents with the shortest title that holds all these words. Two may share it, as a book's contents and its body do. */
async function titled(words: string, reader: ViewReader): Promise<string[]> {
  const analyzer = await analyzerFor(reader.state.language);
  const holders = [...(await reader.holders([...new Set(analyzer.terms(words))].map(Key.term))).values()];
  const inTitles = holders.map(({ units, values }) => new Set(units.filter((_, index) => values[index]! >= IN_TITLE)));

  const units = [...(inTitles[0] ?? [])].filter((unit) => inTitles.every((each) => each.has(unit)));
  const oneOfEach = [...new Map(units.map((unit) => [reader.catalog.documentOf(unit), unit])).values()];
  const found = (await reader.units(oneOfEach)).map(({ document }) => ({
    ...document,
    length: analyzer.terms(document.title).length,
  }));

  found.sort((left, right) => left.length - right.length || compareTexts(left.uri, right.uri));
  const best = found.filter(({ length }) => length === found[0]!.length);
  return best.length <= 2 && best.every(({ title }) => title === best[0]!.title) ? best.map(({ id }) => id) : [];
}
