// Finds a clause by the number that its document shows: "clause 2.2", "section 4.1(a)", "rule 7".
import type { Span } from "../../model/document.ts";
import { descendantsOf, type OutlineLine } from "./outline.ts";

export interface ClauseRequest {
  /** Such as `2.2`. */
  number: string;
  /** The labels of the subclauses, outermost first: `a` and `ii` in "2.2(a)(ii)". */
  labels: string[];
  /** The request's other words, which must name the document. */
  rest: string;
}

const KIND = "(?:(?:sub-?)?(?:clause|section|paragraph)|para|article|rule|item|point)";
const NUMBER = String.raw`\d{1,3}(?:\.\d{1,3}){0,5}`;
const NAMED_CLAUSE = new RegExp(
  String.raw`(?<kind>\b${KIND}|§) ?(?<number>${NUMBER})(?<labels>(?: ?\([a-z\d]{1,4}\)){0,3})(?!\w|\.\d)`,
  "i",
);
const OWN_NUMBER = new RegExp(
  String.raw`^(?:[-*+] |#{1,6} )?\*{0,2}(?<kind>${KIND} |§ ?)?(?<number>${NUMBER})(?<stop>[.):]?)\*{0,2}(?:\s+(?<next>\S)|$)`,
  "i",
);
const OWN_LABEL = /^(?:[-*+] )?\(?([a-z\d]{1,4})[.)] /i;
const ASKING =
  /\b(?:shows?|reads?|says?|said|states?|covers?|provides?|requires?|tell|give|quote|about|text|wording|what's)\b/gi;

export function readClauseRequest(text: string): ClauseRequest | undefined {
  const match = NAMED_CLAUSE.exec(text);
  if (!match) return undefined;

  // Any list has an item 3, and a whole section is found by its document's title.
  const { kind = "", number = "", labels = "" } = match.groups!;
  if (!number.includes(".") && labels === "" && !/clause|article|rule/i.test(kind)) return undefined;
  return {
    number,
    labels: labels.toLowerCase().match(/\w+/g) ?? [],
    rest: text.replace(match[0], " ").replace(ASKING, " "),
  };
}

/** The lines of the clause, with what stands under it. Empty if no line has that number, or several have. */
export function findClause(
  { number, labels }: ClauseRequest,
  lines: readonly OutlineLine[],
  text: string,
): OutlineLine[] {
  const writtenOf = ({ start, end }: Span) => text.slice(start, Math.min(end, start + 60));
  const numbered = lines.filter((line) => line.kind !== "code" && numberOf(writtenOf(line), line) === number);
  const headings = numbered.filter(({ kind }) => kind === "heading");
  const [first, ...others] = headings.length > 0 ? headings : numbered;
  if (!first || others.length > 0) return [];

  let clause = [first, ...linesUnder(first, lines, writtenOf)];
  for (const label of labels) {
    const inner = clause.slice(1).find((line) => OWN_LABEL.exec(writtenOf(line))?.[1]?.toLowerCase() === label);
    if (!inner) return [];
    clause = [inner, ...descendantsOf(inner, lines)];
  }
  return clause;
}

/** "2.5 litres of water" opens with an amount, and not with a clause's number. */
function numberOf(written: string, { kind }: OutlineLine): string | undefined {
  const { number, stop, next = "", kind: word } = OWN_NUMBER.exec(written)?.groups ?? {};
  const isNumbering = word || stop || kind === "heading" || (number?.includes(".") && !/[\p{Ll}\d|%]/u.test(next));
  return isNumbering ? number : undefined;
}

/** A PDF shows no nesting, so there the lettered lines that follow a clause are taken as its own. */
function linesUnder(
  clause: OutlineLine,
  lines: readonly OutlineLine[],
  writtenOf: (line: Span) => string,
): OutlineLine[] {
  const nested = descendantsOf(clause, lines);
  if (nested.length > 0) return nested;

  let end = clause.index + 1;
  while (lines[end] && /^(?:- )?\([a-z]{1,4}\) /.test(writtenOf(lines[end]!))) end++;
  return lines.slice(clause.index + 1, end);
}
