import { extname } from "node:path";
import { languageOf } from "../../formats/code/languages.ts";
import { dateBeside, pageLabel, titleParts, withSharer } from "../display/title.ts";
import type { Citation } from "../model/document.ts";
import { type Federated, LOCAL, outagesOf } from "../model/federation.ts";
import { Analyzer } from "../text/analyzer.ts";
import { ENGLISH } from "../text/language.ts";
import { plainText } from "../text/markup.ts";
import { sentenceSpans } from "../text/sentences.ts";
import { wordsOf } from "../text/words.ts";
import type { Screen } from "./screen.ts";
import { placeOf, safe, safeLine, shorten, widthOf, wrap } from "./text.ts";

export const INDENT = "    ";
const EXCERPT_LINES = 3;

const analyzer = new Analyzer(ENGLISH);

type Place = Omit<Citation, "quote">;

export function titleOf({ document, headings = [] }: Place): string {
  return safeLine(withSharer(titleParts(document.title || document.key, headings).join(" › "), document));
}

/** Lists the servers that did not answer. A notice is shown only once, so every affected result repeats the warning. */
export function outageLines(result: Federated, screen: Screen): string[] {
  const lines = outagesOf(result).map((outage) => `${screen.yellow("!")} ${safeLine(outage)}`);
  return lines.length > 0 ? ["", ...lines] : [];
}

/**
 * Formats a location as `path:line`, which most terminals and editors open, or as a path and a page. Text from OCR or a
 * caption is marked as such.
 */
export function locationOf({ document, line, page, server = LOCAL }: Place): string {
  const { uri, derived, sharedBy } = document;
  const place = line ? `${placeOf(uri.split("#")[0]!)}:${line}` : placeOf(uri);
  const methods = derived?.map((method) => (method === "ocr" ? "by OCR" : "a model's caption")).join(", ");
  return `${server === LOCAL || server === uri ? "" : `${safeLine(server)}: `}${place}${page ? `, ${pageLabel(document, page)}` : ""}${methods ? ` (${methods})` : ""}${sharedBy ? ` (from ${safeLine(sharedBy)})` : ""}`;
}

export const linkedLocation = (place: Place, screen: Screen): string =>
  screen.link(screen.cyan(locationOf(place)), place.document.link);

/** A citation's number, title, date and place: on one line if they fit, else on two. */
export function headingLines(number: number, citation: Place, screen: Screen): string[] {
  const room = screen.width - INDENT.length;
  const day = dateBeside(citation.document.title, citation.date);
  const date = day ? `  ${safeLine(day)}` : "";
  const [title, location] = [shorten(titleOf(citation), room - date.length), locationOf(citation)];
  const first = `${screen.dim(String(number).padStart(2))}  ${screen.bold(title)}${date}`;

  if (widthOf(title + date) + widthOf(location) + 2 <= room) return [`${first}  ${linkedLocation(citation, screen)}`];
  return [first, INDENT + linkedLocation(citation, screen)];
}

export const emphasise = (line: string, words: string | null | undefined, screen: Screen): string =>
  words ? line.replace(words, (found) => screen.bold(screen.green(found))) : line;

/** Renders a quote verbatim behind a vertical bar. Only its indentation and line breaks are fitted to the screen. */
export function quoteLines(quote: string, screen: Screen, emphasis?: string | null): string[] {
  const [first = "", ...rest] = safe(quote.replaceAll("\f", " ")).replaceAll("\t", "  ").split("\n");
  const indents = rest.filter((line) => line.trim() !== "").map((line) => line.length - line.trimStart().length);
  const margin = Math.max(0, Math.min(...indents) - (/^[-*+] |:$/.test(first) ? 2 : 0));

  return [first, ...rest.map((line) => line.slice(margin))]
    .flatMap((line) => wrap(line.trimEnd(), screen.width - INDENT.length - 2))
    .map((line) => emphasise(line, emphasis, screen))
    .map((line) => `${INDENT}${screen.dim("│")} ${line}`.trimEnd());
}

/** A few lines of a passage without its markup, from the sentence that holds the most of the terms. */
export function excerptLines({ quote, document }: Citation, terms: readonly string[], screen: Screen): string[] {
  const wanted = new Set(terms);
  if (languageOf(extname(document.key).slice(1))) return excerptOfCode(quote, wanted, screen);

  const prose = withoutTriples(quote, wanted);
  const sentences = sentenceSpans(prose).map(({ start, end }) => prose.slice(start, end));
  const body = sentences.filter((sentence) => !/^(?:- )?#{1,6} /.test(sentence));
  const texts = (body.length > 0 ? body : sentences).map(plainText).filter(Boolean);

  const room = screen.width - INDENT.length - 2;
  const matches = texts.map((text) => countTerms(text, wanted));
  let from = Math.max(0, matches.indexOf(Math.max(...matches)));
  while (from > 0 && widthOf(texts.slice(from - 1).join(" ")) < room * (EXCERPT_LINES - 0.3)) from--;

  const lines = wrap(`${from > 0 ? "… " : ""}${safeLine(texts.slice(from).join(" "))}`, room);
  return lines
    .slice(0, EXCERPT_LINES)
    .map(
      (line, index) =>
        INDENT +
        highlightTerms(shorten(line, room), wanted, screen) +
        (index === EXCERPT_LINES - 1 && lines.length > EXCERPT_LINES ? " …" : ""),
    );
}

/**
 * Drops the N-Triples from a passage of RDF, which also states each fact in words. They stay if only an IRI matched.
 */
function withoutTriples(quote: string, terms: ReadonlySet<string>): string {
  const words = quote.replace(/^(?:<\S+>|_:\w+) <\S+> .* \.$/gm, "").trimEnd();
  return words && (countTerms(words, terms) > 0 || countTerms(quote, terms) === 0) ? words : quote;
}

const countTerms = (text: string, terms: ReadonlySet<string>): number =>
  new Set(analyzer.terms(text).filter((term) => terms.has(term))).size;

/** Excerpts code line by line, without rewrapping it. */
function excerptOfCode(quote: string, terms: ReadonlySet<string>, screen: Screen): string[] {
  const lines = quote
    .split(/[\r\n]+/)
    .map(safeLine)
    .filter(Boolean);
  const matches = lines.map((line) => countTerms(line, terms));
  const from = Math.max(0, Math.min(matches.indexOf(Math.max(...matches)), lines.length - EXCERPT_LINES));
  return lines
    .slice(from, from + EXCERPT_LINES)
    .map((line) => INDENT + highlightTerms(shorten(line, screen.width - INDENT.length), terms, screen));
}

function highlightTerms(line: string, terms: ReadonlySet<string>, screen: Screen): string {
  return wordsOf(line)
    .filter((word) => analyzer.terms([word]).some((term) => terms.has(term)))
    .reduceRight((text, word) => text.slice(0, word.start) + screen.yellow(word.text) + text.slice(word.end), line);
}
