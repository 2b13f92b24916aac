import type { Network } from "../../../algorithms/network.ts";
import directAnswer from "./direct-answer.json" with { type: "json" };
import evidenceByWords from "./evidence-by-words.json" with { type: "json" };
import evidenceJudged from "./evidence-judged.json" with { type: "json" };
import sentence from "./sentence.json" with { type: "json" };
import supportByWords from "./support-by-words.json" with { type: "json" };
import supportJudged from "./support-judged.json" with { type: "json" };

/**
 * Written by `npm run fit`. Each gives log odds. For the two for evidence, the bias holds the
 * threshold: above 0, Clew answers. Those "by words" serve where there is no reranker.
 */
export const ANSWER_WEIGHTS: Record<
  "supportJudged" | "supportByWords" | "directAnswer" | "sentence" | "evidenceJudged" | "evidenceByWords",
  Network
> = { supportJudged, supportByWords, directAnswer, sentence, evidenceJudged, evidenceByWords };
