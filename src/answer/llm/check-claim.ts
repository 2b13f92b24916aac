import { type Citation, distinctCitations } from "../../domain/document.ts";
import { storable } from "../../text/decode.ts";
import { rootOf } from "../../text/inflections.ts";
import { ENGLISH } from "../../text/language.ts";
import { countLineEnds } from "../../text/lines.ts";
import { plainText } from "../../text/markup.ts";
import { NUMBER_WORDS } from "../../text/numbers.ts";
import { sentenceSpans } from "../../text/sentences.ts";
import { isNegating } from "../../text/stance.ts";
import { type Token, tokensOf, wordSet } from "../../text/tokens.ts";
import { findVerbatim } from "../../text/verbatim.ts";
import { fold, wordsOf } from "../../text/words.ts";
import type { Claim } from "../answer.ts";
import { listIn, textIn } from "./reply-stream.ts";

const LONGEST_CLAIM = 600;
const LONGEST_QUOTE = 1200;
const MOST_QUOTES = 6;

/** Of a claim's other words, this share must be in its quotes or in the question. */
const LEAST_SHARED = 0.6;

/** They open a sentence with a capital, and name nothing. */
const OPENERS = wordSet(
  "yes according however therefore thus later earlier first next finally meanwhile instead since until although one another other",
);
const OTHER_NUMBERS = wordSet("zero hundred thousand million billion half dozen twice double");

/** A claim as a model wrote it, if code can bear it out. Nothing that the model says of a source is taken on trust. */
export function checkClaim(
  written: Record<string, unknown>,
  sources: readonly Citation[],
  question: string,
): Claim | undefined {
  const text = storable(textIn(written.text)).replace(/\s+/g, " ");
  const quotes = listIn(written.quotes);
  if (text === "" || text.length > LONGEST_CLAIM || quotes.length === 0 || quotes.length > MOST_QUOTES)
    return undefined;

  const citations = quotes.map(({ source, quote }) =>
    locate(textIn(quote), [...sources.slice(Number(source) - 1, Number(source)), ...sources]),
  );
  if (!citations.every((citation) => citation !== undefined)) return undefined;
  return isBorneOut(
    text,
    citations.map(({ quote }) => plainText(quote)),
    question,
  )
    ? { text, citations: distinctCitations(citations) }
    : undefined;
}

/** The whole sentences that hold some words, so that no quote leaves out a "not" or an "if". */
function locate(words: string, sources: readonly Citation[]): Citation | undefined {
  for (const source of words.length <= LONGEST_QUOTE ? sources : []) {
    const found = findVerbatim(source.quote, { start: 0, end: source.quote.length }, words);
    if (!found) continue;

    const sentences = sentenceSpans(source.quote).filter(({ start, end }) => start < found.end && end > found.start);
    const [start, end] = [
      Math.min(found.start, sentences[0]?.start ?? found.start),
      Math.max(found.end, sentences.at(-1)?.end ?? 0),
    ];
    const isRow = /#[^/]*$/.test(source.document.uri);
    const line = source.line && source.line + (isRow ? 0 : countLineEnds(source.quote, 0, start));
    return {
      ...source,
      start: source.start + start,
      end: source.start + end,
      quote: source.quote.slice(start, end),
      line,
    };
  }
  return undefined;
}

function isBorneOut(claim: string, quotes: readonly string[], question: string): boolean {
  const [said, quoted] = [tokensOf(claim), quotes.map((quote) => tokensOf(quote))];
  const held = quoted.flat().filter((token) => token.isWord);
  const [figures, forms] = [
    new Set(held.flatMap(figuresOf)),
    new Set(held.flatMap(({ text }) => [text, ...text.split(/[-/]/)].flatMap((part) => [fold(part), rootOf(part)]))),
  ];

  const hasNamesAndNumbers = said.every((token, place) => {
    if (/\d/.test(token.word) || Object.hasOwn(NUMBER_WORDS, token.word) || OTHER_NUMBERS.has(token.word))
      return token.word === "one" || figures.has(figuresOf(token)[0]!);
    if (!/\p{Lu}/u.test(token.text) || ENGLISH.stopWords.has(fold(token.text))) return true;

    const opens = place === 0 || /[.!?:"]/.test(said[place - 1]!.word);
    return forms.has(fold(token.text)) || (opens && (forms.has(rootOf(token.text)) || OPENERS.has(token.word)));
  });

  const contentOf = (text: string) =>
    wordsOf(text)
      .filter(({ folded }) => !ENGLISH.stopWords.has(folded))
      .map(({ text: word }) => rootOf(word));
  const known = new Set([...quotes, question].flatMap(contentOf));
  const [own, inQuotes] = [contentOf(claim), new Set(quotes.flatMap(contentOf))];
  const isOfTheQuotes =
    own.some((root) => inQuotes.has(root)) && own.filter((root) => known.has(root)).length >= LEAST_SHARED * own.length;

  // A claim may not deny what its quotes assert, nor assert what they all deny, ask or suppose.
  const isHedged = (tokens: readonly Token[]) =>
    tokens.some(({ word }) => isNegating(word) || /^(?:\?|if|unless|whether|rumou?red)$/.test(word));
  const agrees = isHedged(said) ? quoted.some(isHedged) : !quoted.every(isHedged);
  return hasNamesAndNumbers && isOfTheQuotes && agrees;
}

/** A token's own value first: 5000 for "5,000", and 3 for "three". Then the numbers within it, as a date's year is. */
function figuresOf({ word }: Token): string[] {
  const plain = word.replace(/(?<=\d),(?=\d{3})/g, "").replace(/^(\d+)(?:st|nd|rd|th)$/, "$1");
  const own = /^\d+(?:\.\d+)?$/.test(plain)
    ? String(Number(plain))
    : Object.hasOwn(NUMBER_WORDS, plain)
      ? String(NUMBER_WORDS[plain])
      : plain;
  return [own, ...(/^[\d/-]+$/.test(plain) ? plain.split(/[-/]/).map((part) => String(Number(part))) : [])];
}
