import { sigmoid } from "../../algorithms/softmax.ts";
import type { ViewRequest } from "../../domain/scope.ts";
import { type Retrieval, type RetrievalContext, retrieve } from "../../retrieve/retrieve.ts";
import { rounded, telemetryOf } from "../../retrieve/search.ts";
import { cite } from "../../store/citation.ts";
import { plainText } from "../../text/markup.ts";
import type { Claim, Finding } from "../answer.ts";
import { type Deliberation, deliberate } from "../reading/deliberate.ts";
import type { Quote } from "../reading/quotes.ts";

const PASSAGES = 5;

export function findPassages(
  text: string,
  view: ViewRequest,
  context: RetrievalContext,
  count = PASSAGES,
): Promise<Retrieval> {
  return retrieve({ text, view, mode: "chain", count, roles: ["reranker", "reader"] }, context);
}

/** The sentences of the passages that settle a question, or a refusal. */
export async function answerFromPassages(retrieval: Retrieval, signal?: AbortSignal): Promise<Finding> {
  const started = performance.now();
  const found = await deliberate(retrieval, signal);
  retrieval.latencies.read = performance.now() - started;

  const quotes = found && found.logit > 0 ? found.quotes : [];
  const read = new Set([
    ...quotes.map((quote) => quote.support.passage),
    ...(found?.hits ?? []).map((hit) => hit.passage),
  ]);

  return {
    status: quotes.length > 0 ? "answered" : "refused",
    shape: "unit",
    answer: quotes.length > 0 ? directAnswerOf(found!) : null,
    claims: quotes.map(claimOf),
    passages: [...read].slice(0, PASSAGES).map((passage) => cite(passage.unit)),
    telemetry: {
      ...telemetryOf(retrieval, found?.isJudged ?? false),
      evidence: found ? rounded(sigmoid(found.logit)) : 0,
    },
  };
}

function directAnswerOf({ verdict, answer, quotes }: Deliberation): string | null {
  if (verdict) return verdict;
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
