import { sigmoid } from "../algorithms/softmax.ts";
import type { Citation } from "../domain/document.ts";
import { ClewError } from "../domain/errors.ts";
import type { ViewRequest } from "../domain/scope.ts";
import { cite } from "../store/citation.ts";
import { type RetrievalContext, retrieve } from "../retrieve/retrieve.ts";
import { rounded, type Telemetry, telemetryOf } from "../retrieve/search.ts";
import { readText } from "../store/repositories/overview.ts";
import { readStamps } from "../store/repositories/sources.ts";
import { plainText } from "../text/markup.ts";
import { deliberate } from "./deliberate.ts";
import { type ChangedDocument, changeOf, type StoredCopy } from "./freshness.ts";
import type { Quote } from "./quotes.ts";

const PASSAGES = 5;

/** How often a question is asked again when a document that it cites is rewritten under it. */
const ATTEMPTS = 3;

export interface Claim {
  /** The quote without its markup. */
  text: string;
  citations: Citation[];
  /** The name or link by which an earlier claim leads to this one. */
  via?: string;
}

export interface Answer {
  status: "answered" | "refused" | "ambiguous";
  shape: "unit" | "path" | "set" | "count" | "synthesis" | "correlation";
  /** The direct answer, only where it is likely right. It is taken from one of the claims. */
  answer: string | null;
  /** The few sentences that settle the question, in the order of the hops. Empty unless it is answered. */
  claims: Claim[];
  /** What was read. On a refusal, the nearest misses. */
  passages: Citation[];
  /** Cited documents whose files are no longer as they were read. The quotes are from the store's copy. */
  changed: ChangedDocument[];
  /** `evidence` is from 0 to 1. Clew answers above 0.5. */
  telemetry: Telemetry & { evidence: number };
}

export async function ask(text: string, view: ViewRequest, context: RetrievalContext): Promise<Answer> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const answer = await tryToAnswer(text, view, context);
    if (answer) return answer;
  }
  throw new ClewError(
    "store-damaged",
    "A quote does not match the stored text of its document.",
    "Run `clew doctor`, then `clew rebuild`.",
  );
}

/** Nothing, if a quote fails its check against the document's text. */
async function tryToAnswer(text: string, view: ViewRequest, context: RetrievalContext): Promise<Answer | undefined> {
  const retrieval = await retrieve(
    { text, view, mode: "chain", count: PASSAGES, roles: ["reranker", "reader"] },
    context,
  );

  const started = performance.now();
  const found = await deliberate(retrieval, context.signal);
  retrieval.latencies.read = performance.now() - started;

  const quotes = found && found.logit > 0 ? found.quotes : [];
  const read = new Set([
    ...quotes.map((quote) => quote.support.passage),
    ...(found?.hits ?? []).map((hit) => hit.passage),
  ]);
  const copies = await readCopies(quotes, view, context);

  const claims = quotes.map((quote, index): Claim => {
    const { passage, hop } = quote.support;
    const citation = cite(passage.unit, quote);
    const isReached =
      hop?.bridge &&
      !quotes.slice(0, index).some((other) => other.support.hop?.bridge?.name === hop.bridge!.name) &&
      quotes.some((other) => other.support.passage === hop.from);
    return { text: plainText(citation.quote), citations: [citation], ...(isReached && { via: hop.bridge!.name }) };
  });

  const isTrue = ({ document, start, end, quote }: Citation) =>
    copies.get(document.id)?.text.slice(start, end) === quote;
  if (!claims.every((claim) => claim.citations.every(isTrue))) return undefined;

  const direct = found?.answer;
  const isQuoted =
    direct &&
    quotes.some((quote) => quote.support === direct.support && quote.start <= direct.start && direct.end <= quote.end);

  return {
    status: claims.length > 0 ? "answered" : "refused",
    shape: "unit",
    answer: isQuoted ? direct.text : null,
    claims,
    passages: [...read].slice(0, PASSAGES).map((passage) => cite(passage.unit)),
    changed: (await Promise.all([...copies.values()].map((copy) => changeOf(copy, context.store)))).filter(
      (change) => change !== undefined,
    ),
    telemetry: {
      ...telemetryOf(retrieval, found?.isJudged ?? false),
      evidence: found ? rounded(sigmoid(found.logit)) : 0,
    },
  };
}

async function readCopies(
  quotes: readonly Quote[],
  view: ViewRequest,
  { store }: RetrievalContext,
): Promise<Map<string, StoredCopy>> {
  const units = new Map(quotes.map(({ support: { passage } }) => [passage.unit.document.id, passage.unit]));
  const copies = new Map<string, StoredCopy>();
  if (units.size === 0) return copies;

  await store.view(view, async (reader) => {
    for (const [id, unit] of units) {
      const text = await readText(reader, id);
      const stamps = await readStamps(reader.sql, unit.source, [unit.itemKey]);
      const source = reader.directory.sources.find((each) => each.id === unit.source);
      if (text !== undefined && source) copies.set(id, { unit, source, text, stamp: stamps.get(unit.itemKey) ?? "" });
    }
  });
  return copies;
}
