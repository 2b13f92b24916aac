/**
 * Reads the parties of an agreement, and the terms that a document defines for names.
 *
 *   This Agreement is made between Corvane Ltd, of 8 Tanners Wharf (the "Supplier"), and Harrowgate plc.
 *
 * The clause is cut into one stretch for each party. A stretch opens with the party's name, and may end with its term.
 * Outside such a clause, a term stands for the name straight before its brackets.
 */
import type { Span } from "../../model/document.ts";
import { nameKey } from "../../model/graph/referent.ts";
import { groupNames } from "./phrases/names.ts";
import { type NounPhrase, type Piece, statementSpans } from "./phrases/pieces.ts";

/** One or more names, with the term that stands for them and the span that says so. */
export interface Definition extends Span {
  nounPhrases: NounPhrase[];
  term?: string;
  /** For a party, the offset of the "between" or the heading that opens its clause. */
  clause?: number;
}

type Tokenise = (span: Span) => Piece[];

const TERM = String.raw`[*_]{0,2}["“‘'][*_]{0,2}(?:[Tt]he )?(\p{Lu}[\p{L} -]{1,40}?)[*_]{0,2}["”’'][*_]{0,2}`;
const DEFINITION = new RegExp(String.raw`\((?:[\p{Ll}, ]{1,60} )?${TERM}(?:(?: or|,) [^()]{1,80})?\)`, "gu");
const MEANS = new RegExp(String.raw`${TERM} (?:means|shall mean) ([^.;\n]{1,200})`, "gu");
const OPENING = new RegExp(
  [
    String.raw`\b(?:[Mm]ade|[Ee]ntered into|[Cc]oncluded|[Dd]ated)\b[^.;\n]{0,100}?\bbetween\b:?`,
    String.raw`\b[Tt]his (?:[\p{L}\d/()-]{1,30} ){1,6}is (?:by and )?between\b:?`,
    String.raw`^[#*_ ]{0,8}(?:\d\.? )?(?:(?:The )?Parties|PARTIES|Between|BETWEEN)[*_:]{0,4}(?= ?$|(?<=:[*_]{0,2}) )`,
    String.raw`\bBETWEEN\b:?`,
  ].join("|"),
  "gmu",
);

const SHARED = /together|collectively|jointly|s["”’'*_]{1,5}\)$/;
const ITEM = /^(?:\(?\d[.)]|[-*•]) /;
const NEXT_PARTY = /(?:[,;]\s*|\s+)(?:and|AND)\b:?\s+(?:\(\d\))?|(?<=\s)(?:\(\d\)|\d[.)]|[-*])(?= )|;/g;

const MAX_CLAUSE_LENGTH = 1500;
const MAX_LOOK_BACK = 200;
const MAX_DEFINITIONS = 200;

/** Whether a text may define a term or name parties. Most do not, and are never tokenised. */
const MAY_DEFINE = /["”’'][*_]{0,2}(?:\)|,| or | means| shall mean)|between|parties/i;

export function definitionsIn(text: string, tokenise: Tokenise): Definition[] {
  if (!MAY_DEFINE.test(text)) return [];

  const first = (pattern: RegExp) => Array.from(text.matchAll(pattern)).slice(0, MAX_DEFINITIONS);
  const named = (span: Span) => groupNames(tokenise(span), new Set());
  const parties = first(OPENING).flatMap(({ 0: opening, index }) => partiesAt(text, index + opening.length, named));

  const bracketed = first(DEFINITION)
    .filter(({ index }) => !parties.some(({ start, end }) => start <= index && index < end))
    .map(({ 0: written, 1: term, index }) => {
      const start = Math.max(index - MAX_LOOK_BACK, text.lastIndexOf("\n\n", index) + 1, 0);
      const list = listEndingAt(named({ start, end: index }));
      return { start: list[0]?.start ?? index, end: index + written.length, term, nounPhrases: nounPhrasesOf(list) };
    });

  const explained = first(MEANS).map(({ 0: written, 1: term, 2: rest = "", index }) => {
    const end = index + written.length;
    return {
      start: index,
      end,
      term,
      nounPhrases: nounPhrasesOf(listOpening(named({ start: end - rest.length, end }))),
    };
  });

  const isOwnName = ({ term = "", nounPhrases }: Definition) => nameKey(nounPhrases[0]!.name ?? "") === nameKey(term);
  return [...parties, ...bracketed, ...explained].filter((each) => each.nounPhrases.length > 0 && !isOwnName(each));
}

function partiesAt(text: string, clause: number, named: (span: Span) => Piece[]): Definition[] {
  const parties: Definition[] = [];

  for (const { start, end, cut } of stretchesOf(text, clause)) {
    const [list, last] = [listOpening(named({ start, end })), parties.at(-1)];
    // In "registered in England and Wales", the "and" begins no new party.
    const isAddress = last && !last.term && cut === "and" && /\bin\b[^,]*$/.test(text.slice(last.start, last.end));
    if (list.length > 0 && !isAddress)
      parties.push({ start: list[0]!.start, end, clause, nounPhrases: nounPhrasesOf(list) });

    const party = parties.at(-1);
    if (!party || party.term) continue;

    const [definition] = text.slice(start, end).matchAll(DEFINITION);
    party.end = definition ? start + definition.index + definition[0].length : end;
    party.term = definition?.[1];

    if (definition && SHARED.test(definition[0]) && last && last !== party && !last.term)
      parties.splice(-2, 2, { ...party, start: last.start, nounPhrases: [...last.nounPhrases, ...party.nounPhrases] });
  }
  return parties.flatMap(({ nounPhrases }) => nounPhrases).length > 1 ? parties : [];
}

/** Cuts a clause at each "and", semicolon and list mark outside brackets. `cut` is what came before a stretch. */
function stretchesOf(text: string, clause: number): (Span & { cut?: string })[] {
  const written = clauseIn(text.slice(clause, clause + MAX_CLAUSE_LENGTH));
  const cuts = [...written.matchAll(NEXT_PARTY)].filter(({ index }) => !/\([^)]*$/.test(written.slice(0, index)));
  return [undefined, ...cuts].map((cut, place) => ({
    start: clause + (cut ? cut.index + cut[0].length : 0),
    end: clause + (cuts[place]?.index ?? written.length),
    cut: cut?.[0].trim(),
  }));
}

/** A clause is the rest of its sentence, or a list, or lines that "and" joins. */
function clauseIn(rest: string): string {
  const spans = statementSpans(rest);
  const texts = spans.map(({ start, end }) => rest.slice(start, end));
  const last = texts.findIndex((own, index) => {
    const next = texts[index + 1] ?? "";
    return !((ITEM.test(texts[0]!) && ITEM.test(next)) || /^and\b/i.test(next) || /(?:[,;]|\band)$/i.test(own));
  });
  return rest.slice(0, spans.at(last)?.end ?? 0);
}

const nounPhrasesOf = (pieces: readonly Piece[]): NounPhrase[] => pieces.flatMap(({ nounPhrase }) => nounPhrase ?? []);

/** The name that some pieces open with, unless a possessive makes it describe something else. */
function listOpening(pieces: readonly Piece[]): Piece[] {
  const at = pieces[0]?.word === "the" ? 1 : 0;
  return pieces[at]?.nounPhrase && pieces[at + 1]?.word !== "'s" ? [pieces[at]] : [];
}

/** The "A" or "A and B" that some pieces end with. After a comma or an "of", a name is the end of an address. */
function listEndingAt(pieces: readonly Piece[]): Piece[] {
  const isPair = pieces.at(-2)?.word === "and" && pieces.at(-3)?.nounPhrase !== undefined;
  const list = pieces.slice(isPair ? -3 : -1);
  const isAddress = /^(?:,|of|in|at)$/.test(pieces.at(-list.length - 1)?.word ?? "");
  return list.at(-1)?.nounPhrase && (!isAddress || list.at(-1)!.nounPhrase!.identifiers) ? list : [];
}
