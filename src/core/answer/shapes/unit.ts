/** The `unit` shape: an answer that is quoted from retrieved passages. */
import { sigmoid } from "../../algorithms/softmax.ts";
import type { Passage } from "../../search/query/passages.ts";
import { type Retrieval, retrieve } from "../../search/retrieve.ts";
import { rounded, telemetryOf } from "../../search/search.ts";
import { cite } from "../../store/citation.ts";
import type { AnswerContext, AskRequest, Finding } from "../answer.ts";
import { modelsFor, Shortlist } from "../read/candidates/shortlist.ts";
import { answerOf, claimsOfComparison } from "../read/claims.ts";
import { isComparison, settleComparison } from "../read/comparison/comparison.ts";
import { isOfAPlainTable } from "../read/confirm/checks.ts";
import { isConfirmed, selectEvidence } from "../read/select-evidence.ts";

const MAX_PASSAGES = 5;
const PASSAGES_RETRIEVED = 8;

const PLAIN_TABLE_NOTE =
  "These rows were read as one document, and not counted. For that, add the file with --records and a type.";

const ASKS_FOR_A_TALLY = /\b(?:how many|number of|total|altogether|average)\b/i;

export function findPassages(
  { text, view }: Pick<AskRequest, "text" | "view">,
  context: AnswerContext,
): Promise<Retrieval> {
  return retrieve(
    { text, view, mode: "chain", count: PASSAGES_RETRIEVED, roles: ["reranker"], withNeighbours: true },
    context,
  );
}

/** Answers with the sentences that are confirmed to answer the question, or else refuses and gives leads. */
export async function answerFromPassages(
  retrieval: Retrieval,
  request: AskRequest,
  context: AnswerContext,
): Promise<Finding> {
  const { models, signal } = context;
  const timed = async <Result>(stage: string, work: () => Promise<Result>) => {
    const started = performance.now();
    const result = await models.cpuSlots.run(signal, work);
    retrieval.latencies[stage] = (retrieval.latencies[stage] ?? 0) + performance.now() - started;
    return result;
  };

  const shortlist = await timed("rerank", () => Shortlist.of(retrieval, request.view, context));
  const found = (finding: Partial<Finding>, read: readonly Passage[], evidence: number): Finding => ({
    status: finding.claims ? "answered" : "refused",
    shape: "unit",
    ...finding,
    passages: [...new Set([...read, ...shortlist.hits.map((hit) => hit.passage)])]
      .slice(0, MAX_PASSAGES)
      .map(({ unit }) => cite(unit)),
    telemetry: { ...telemetryOf(retrieval, modelsFor(retrieval).reranker !== undefined), evidence: rounded(evidence) },
  });
  if (shortlist.ranked.length === 0) return found({}, [], 0);
  request.onLeads?.(await timed("rerank", () => shortlist.leads()));

  const { reader, judge } = await loadReadingModels(retrieval, request, context);
  const settled = retrieval.isEnglish
    ? await timed("read", () => settleComparison(retrieval, reader, signal))
    : undefined;
  if (settled)
    return found(
      { answer: settled.answer, claims: claimsOfComparison(settled) },
      settled.grounds.map(({ passage }) => passage),
      1,
    );

  const evidence = await timed("read", () => selectEvidence(shortlist, { reader, judge }, signal));
  const { candidate, ranked, reading, failed, key } = evidence;
  const read = [...candidate.steps.map(({ from }) => from), ...ranked.map(({ passage }) => passage)];

  // An answer has leads too, which are shown in its place if a later check overturns it.
  const leads = await timed("rerank", () => shortlist.leads(ranked, reading?.spans));

  // One quote cannot settle a comparison.
  if (isConfirmed(evidence) && !isComparison(retrieval))
    return found({ ...answerOf(evidence, shortlist.excerptOf(candidate)), leads }, read, sigmoid(evidence.logit));

  const notes = ASKS_FOR_A_TALLY.test(request.text) && isOfAPlainTable(key) ? [PLAIN_TABLE_NOTE] : [];
  return found({ leads, notes }, read, failed.length > 0 ? 0 : Math.min(0.5, sigmoid(evidence.logit)));
}

/**
 * Loads the reader and the judge. That happens after the leads are sent, so that the leads wait for neither model. A
 * model that does not know the language is not fetched.
 */
async function loadReadingModels(
  retrieval: Retrieval,
  request: AskRequest,
  context: AnswerContext,
): Promise<Retrieval["models"]> {
  const { models, signal, onProgress } = context;
  const usable = modelsFor({ ...retrieval, models: models.chosen });
  const isWanted = (role: "reader" | "judge", { isOffline }: Retrieval["models"]) =>
    usable[role] && !(isOffline && models.needsDownload(role));

  const reading = isWanted("reader", retrieval.models) ? await models.ready(["reader"], context) : retrieval.models;
  const waits = request.waitsForJudge === true;
  const judge = isWanted("judge", { ...retrieval.models, ...reading })
    ? await models.judge({ signal, onProgress, waits })
    : undefined;
  return { reader: reading.reader, judge };
}
