import type { Claim } from "../../model/answer.ts";
import { type Citation, distinctCitations, isConverted, overlaps } from "../../model/document.ts";
import { DEFAULT_MODELS } from "../../models/defaults.ts";
import { untickedSpans } from "../../text/boxes.ts";
import { storable } from "../../text/decode.ts";
import { blankSpans, hiddenSpans } from "../../text/hidden.ts";
import { looksEnglish } from "../../text/looks-english.ts";
import { plainText } from "../../text/markup.ts";
import { sentenceSpans } from "../../text/sentences.ts";
import { findVerbatim } from "../../text/verbatim.ts";
import type { AnswerContext, AskRequest } from "../answer.ts";
import { areQuotesTrue } from "../verify.ts";
import { listIn, textIn } from "./reply-json.ts";
import { citationOf, entailingQuotes, isRepeated, type Quote } from "./support.ts";

const MAX_CLAIM_LENGTH = 600;
const MAX_QUOTE_LENGTH = 1200;
const MAX_QUOTES = 6;

/** What may be shown for a claim that an LLM wrote. */
export interface CheckedClaim {
  /** The claim if it passed. Otherwise each of its true quotes as a claim of its own, which may be none. */
  claims: Claim[];
  /** Whether the claim passed, and so stands in the LLM's words. */
  isKept: boolean;
}

/**
 * Checks a claim that an LLM wrote. It is kept if every quote is in a source and in the store, and the quotes bear it
 * out. Otherwise it gives way to its true quotes. The source number that the LLM gave only says where to look first.
 */
export async function checkClaim(
  written: Record<string, unknown>,
  sources: readonly Citation[],
  request: AskRequest,
  context: AnswerContext,
): Promise<CheckedClaim> {
  const text = storable(textIn(written.text)).replace(/\s+/g, " ");
  const quotes = listIn(written.quotes);
  const located = quotes
    .slice(0, MAX_QUOTES)
    .flatMap(
      ({ source, quote }) =>
        locateQuote(textIn(quote), [
          ...sources.slice(Number(textIn(source)) - 1, Number(textIn(source))),
          ...sources,
        ]) ?? [],
    );

  const isWhole = text !== "" && text.length <= MAX_CLAIM_LENGTH && located.length === quotes.length;
  const support =
    isWhole && located.length > 0 && !located.some(isUnticked)
      ? await supportOf(text, located, request, context)
      : undefined;

  const citations = distinctCitations((support ?? located).map(citationOf));
  if (!(await areQuotesTrue(citations, request.view, context.store))) return { claims: [], isKept: false };
  if (support) return { claims: [{ text, citations }], isKept: true };

  const quoted = citations.map((each): Claim => ({ text: plainText(each.quote), citations: [each], isQuote: true }));
  return { claims: quoted.filter((claim) => claim.text !== ""), isKept: false };
}

/** An option that is not ticked bears out no claim, though its words may be the claim's own. */
function isUnticked({ source, start, end }: Quote): boolean {
  const unticked = untickedSpans(source.quote, { hasTasks: !isConverted(source) });
  return unticked.length > 0 && !/\p{L}/u.test(blankSpans(source.quote, unticked).slice(start, end));
}

/** The quotes to show with a claim, if they bear it out. */
async function supportOf(
  claim: string,
  quotes: readonly Quote[],
  { view, waitsForJudge: waits = false }: AskRequest,
  { store, models, signal, onProgress }: AnswerContext,
): Promise<readonly Quote[] | undefined> {
  const language = await store.view(view, async (transaction) => transaction.state.language);
  const words = [claim, ...quotes.map((quote) => citationOf(quote).quote)].join(" ");
  const isEnglish = language === "english" && looksEnglish(words);
  if (isRepeated(claim, quotes, isEnglish)) return quotes;

  // The default checker knows only English, so it is not fetched for another language.
  if (!isEnglish && models.chosen.checker?.model === DEFAULT_MODELS.checker) return undefined;
  const checker = await models.checker({ signal, onProgress, waits });
  return checker && models.cpuSlots.run(signal, () => entailingQuotes(claim, quotes, checker, signal));
}

/**
 * Finds a quote in the first source that has it, and widens it to whole sentences, so that it cannot leave out a "not"
 * or an "if".
 */
function locateQuote(words: string, sources: readonly Citation[]): Quote | undefined {
  for (const source of words.length <= MAX_QUOTE_LENGTH ? sources : []) {
    const shown = blankSpans(source.quote, hiddenSpans(source.quote));
    const found = findVerbatim(shown, { start: 0, end: source.quote.length }, words);
    if (!found) continue;

    const sentences = sentenceSpans(source.quote).filter((sentence) => overlaps(sentence, found));
    const [start, end] = [
      Math.min(found.start, sentences[0]?.start ?? found.start),
      Math.max(found.end, sentences.at(-1)?.end ?? 0),
    ];
    return { source, start, end };
  }
  return undefined;
}
