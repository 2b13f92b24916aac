import { sigmoid } from "../../algorithms/softmax.ts";
import { spanLabel } from "../../domain/document.ts";
import type { ViewRequest } from "../../domain/scope.ts";
import { type Retrieval, type RetrievalContext, retrieve } from "../../retrieve/retrieve.ts";
import { rounded, telemetryOf } from "../../retrieve/search.ts";
import { cite } from "../../store/citation.ts";
import { plainText } from "../../text/markup.ts";
import type { AskRequest, Claim, Finding, Lead } from "../answer.ts";
import { type Settled, settleComparison } from "../reading/comparison.ts";
import { type Deliberation, deliberate, modelsFor } from "../reading/deliberate.ts";
import type { Quote } from "../reading/quotes.ts";

const PASSAGES = 5;

const UNCOUNTED =
  "These rows were read as plain text, and not counted. For that, add the file with --records and a type.";

const ASKS_FOR_A_TALLY = /\b(?:how many|number of|total|altogether|average)\b/i;

export function findPassages(
  text: string,
  view: ViewRequest,
  context: RetrievalContext,
  count = PASSAGES,
): Promise<Retrieval> {
  return retrieve({ text, view, mode: "chain", count, roles: ["reranker", "reader"] }, context);
}

/** The sentences of the passages that settle a question, or a refusal. */
export async function answerFromPassages(
  retrieval: Retrieval,
  { onLeads }: AskRequest,
  signal?: AbortSignal,
): Promise<Finding> {
  const started = performance.now();
  const verdict = retrieval.isEnglish
    ? await settleComparison(retrieval, modelsFor(retrieval).reader, signal)
    : undefined;
  const found = verdict ? undefined : await deliberate(retrieval, signal);
  retrieval.latencies.read = performance.now() - started;
  if (verdict) return settled(verdict, retrieval);

  const quotes = found && found.logit > 0 ? found.quotes : [];
  const leads = (found?.weighed ?? [])
    .slice(0, 3)
    .map(({ passage }): Lead => {
      const key = passage.sentences.reduce((best, each) => (each.terms.size > best.terms.size ? each : best));
      const start = key.end > 900 ? key.start : 0;
      const lead = cite(passage.unit, { start, end: Math.min(passage.unit.text.length, start + 900) });
      return {
        ...lead,
        keySentence: { start: passage.unit.start + key.start, end: Math.min(lead.end, passage.unit.start + key.end) },
      };
    })
    .filter((_, place) => found!.weighed[place]!.passage.held.length > 0);
  if (leads.length > 0) onLeads?.(leads);
  // Asked to count a table, a reader picks one of its cells.
  const isUncounted = ASKS_FOR_A_TALLY.test(retrieval.question.text) && found?.quotes.some(isOfAPlainTable);
  const read = new Set([
    ...quotes.map((quote) => quote.support.passage),
    ...(found?.hits ?? []).map((hit) => hit.passage),
  ]);

  return {
    status: quotes.length > 0 ? "answered" : "refused",
    shape: "unit",
    answer: quotes.length > 0 && !isUncounted ? directAnswerOf(found!) : null,
    claims: quotes.map(claimOf),
    notes: isUncounted ? [UNCOUNTED] : [],
    leads,
    passages: [...read].slice(0, PASSAGES).map((passage) => cite(passage.unit)),
    telemetry: {
      ...telemetryOf(retrieval, found?.isJudged ?? false),
      evidence: found ? rounded(sigmoid(found.logit)) : 0,
    },
  };
}

function isOfAPlainTable({ support: { passage } }: Quote): boolean {
  return !passage.unit.isRow && /\.[ct]sv$/i.test(passage.unit.document.uri);
}

/** The sentence that each side's value was read from. */
function settled({ answer, grounds }: Settled, retrieval: Retrieval): Finding {
  const claims = grounds.map(({ passage, start, end, via }): Claim => {
    const sentences = passage.sentences.filter((sentence) => sentence.start < end && sentence.end > start);
    const citation = cite(passage.unit, { start: sentences[0]?.start ?? start, end: sentences.at(-1)?.end ?? end });
    return { text: plainText(citation.quote), citations: [citation], ...(via && { via }) };
  });
  const read = new Set([...grounds, ...retrieval.hits].map(({ passage }) => passage));

  return {
    status: "answered",
    shape: "unit",
    answer,
    claims: [...new Map(claims.map((claim) => [spanLabel(claim.citations[0]!), claim])).values()],
    passages: [...read].slice(0, PASSAGES).map((passage) => cite(passage.unit)),
    telemetry: { ...telemetryOf(retrieval, false), evidence: 1 },
  };
}

function directAnswerOf({ answer, quotes }: Deliberation): string | null {
  const isQuoted = quotes.some(
    (quote) => quote.support === answer?.support && quote.start <= answer.start && answer.end <= quote.end,
  );
  return isQuoted ? answer!.text : null;
}

function claimOf(quote: Quote, index: number, quotes: readonly Quote[]): Claim {
  const { passage, hop } = quote.support;
  const citation = cite(passage.unit, quote);
  const isReached =
    hop?.bridge &&
    !quotes.slice(0, index).some((other) => other.support.hop?.bridge?.name === hop.bridge!.name) &&
    quotes.some((other) => other.support.passage === hop.from);
  return { text: plainText(citation.quote), citations: [citation], ...(isReached && { via: hop.bridge!.name }) };
}
