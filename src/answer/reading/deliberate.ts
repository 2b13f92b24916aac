import { evaluate } from "../../algorithms/network.ts";
import { sigmoid } from "../../algorithms/softmax.ts";
import { DEFAULT_MODELS } from "../../models/defaults.ts";
import type { Models } from "../../models/model-set.ts";
import { rerank } from "../../retrieve/rerank.ts";
import type { Hit, Retrieval } from "../../retrieve/retrieve.ts";
import { isComparison } from "./comparison.ts";
import { type Candidate, findCandidates } from "./direct-answers.ts";
import { describeEvidence } from "./evidence.ts";
import { formOf, spellsOut } from "./question-form.ts";
import { chooseQuotes, type Quote } from "./quotes.ts";
import { type WeighedSentence, weighSentences } from "./sentences.ts";
import { chooseSupport, type Support, type Weighed, weighUnits } from "./support.ts";
import { ANSWER_WEIGHTS } from "./weights/weights.ts";

const BARELY_ENOUGH = 0.1;

/** For a direct answer. Where no step shows which of several passages holds it, the fitted chances run high. */
const LEAST_CHANCE = { acrossPassages: 0.8, otherwise: 0.65 };

/** Each step from ranked units to an answer, with the features from which its weights are fitted. */
export interface Deliberation {
  hits: Hit[];
  isJudged: boolean;
  weighed: Weighed[];
  support: Support[];
  candidates: Candidate[];
  sentences: WeighedSentence[];
  evidence: Record<string, number>;
  /** Above 0, there is enough evidence to answer. */
  logit: number;
  answer?: Candidate;
  quotes: Quote[];
}

/** Nothing, if retrieval found no unit at all. */
export async function deliberate(retrieval: Retrieval, signal?: AbortSignal): Promise<Deliberation | undefined> {
  const { question } = retrieval;
  if (retrieval.hits.length === 0) return undefined;

  const { reranker, reader } = modelsFor(retrieval);
  const isJudged = reranker !== undefined;

  const hits = reranker ? await rerank(retrieval, reranker, signal) : retrieval.hits;
  const weighed = weighUnits(question, hits, isJudged);
  const support = chooseSupport(weighed, retrieval);
  const read = reader && (await findCandidates(question, support, reader, signal));
  const candidates = read ?? [];
  const sentences = await weighSentences(question, support, { candidates, reranker, signal });

  const evidence = describeEvidence(retrieval, weighed, support, sentences, read);
  const fitted = evaluate(isJudged ? ANSWER_WEIGHTS.evidenceJudged : ANSWER_WEIGHTS.evidenceByWords, evidence);

  // By words alone there is no better evidence than one sentence with all of them, however few the question has.
  const isSpeltOut = !isJudged && sentences[0] && spellsOut(question, sentences[0].terms);

  // Nor is there better than a section that is headed with what is asked, in which a reader finds no few words.
  const isHeaded = support.some(
    ({ passage: { inTitle, inHeadings } }) =>
      [...inHeadings].some((place) => !inTitle.has(place)) &&
      spellsOut(question, new Set([...inTitle, ...inHeadings]), 2),
  );
  const logit = isSpeltOut || isHeaded ? Math.max(fitted, BARELY_ENOUGH) : fitted;

  // A unit that is only perhaps needed is no place to take a direct answer from.
  const [best] = candidates;
  const isLikely =
    best && sigmoid(best.logit) >= LEAST_CHANCE[best.features.isReadTogether ? "acrossPassages" : "otherwise"];
  const answer =
    isLikely && wantsAFewWords(retrieval) && best.support.chance >= (weighed[1]?.chance ?? 0) ? best : undefined;

  return {
    hits,
    isJudged,
    weighed,
    support,
    candidates,
    sentences,
    evidence,
    logit,
    answer,
    quotes: chooseQuotes(question, support, sentences, answer),
  };
}

/** A few words of a passage never answer "how", "why", "is it" or a comparison. */
export function wantsAFewWords(retrieval: Retrieval): boolean {
  const { text } = retrieval.question;
  return (
    !["manner", "yes-or-no"].includes(formOf(text).wants) &&
    !/^(?:is|are|was|were)\b/i.test(text) &&
    !isComparison(retrieval)
  );
}

/** The default reranker and reader know only English, and would take any other language for a poor match. */
export function modelsFor({ models: { reranker, reader }, isEnglish }: Retrieval): Pick<Models, "reranker" | "reader"> {
  return {
    reranker: isEnglish || reranker?.model !== DEFAULT_MODELS.reranker ? reranker : undefined,
    reader: isEnglish || reader?.model !== DEFAULT_MODELS.reader ? reader : undefined,
  };
}
