import type { SparqlResults, SparqlTerm } from "../../domain/sparql.ts";
import type { Similar } from "../../retrieve/similar.ts";
import { counted } from "../../text/counted.ts";
import type { Screen } from "../terminal/screen.ts";
import { safeLine, shorten, table } from "../terminal/text.ts";
import { excerpt, heading } from "./citation.ts";

const MOST_ROWS = 200;
const WIDEST_TEXT = 60;

/** An IRI is never cut, so that it can be copied. */
function cellOf(term: SparqlTerm | undefined): string {
  if (term?.type === "literal") return shorten(safeLine(term.value), WIDEST_TEXT);
  return term ? safeLine(term.type === "bnode" ? `_:${term.value}` : term.value) : "";
}

export function renderResults({ head: { vars = [] }, results, boolean }: SparqlResults, screen: Screen): string[] {
  if (!results) return [boolean ? "Yes." : "No."];

  const { bindings } = results;
  if (bindings.length === 0) return ["Nothing matches."];

  const rows = bindings.slice(0, MOST_ROWS).map((row) => vars.map((name) => cellOf(row[name])));
  const [head, ...lines] = table([vars, ...rows]);
  const more = bindings.length > MOST_ROWS ? `, of which these are the first ${MOST_ROWS}. --format csv gives all` : "";
  return [screen.bold(head!), ...lines, "", screen.dim(`${counted(bindings.length, "row")}${more}.`)];
}

export function renderSimilar({ to, results }: Similar, screen: Screen): string[] {
  if (results.length === 0) return [`No other document here has a vector to compare with ${safeLine(to.name)}.`];
  return [
    screen.dim(`Nearest in meaning to ${safeLine(to.name)}:`),
    ...results.flatMap((result, index) => ["", ...heading(index + 1, result, screen), ...excerpt(result, [], screen)]),
  ];
}
