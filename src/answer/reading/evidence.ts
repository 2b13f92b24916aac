import { DEFAULT_MODELS } from "../../models/defaults.ts";
import { shareOf } from "../../retrieve/passages.ts";
import type { Retrieval } from "../../retrieve/retrieve.ts";
import type { Candidate } from "./direct-answers.ts";
import type { WeighedSentence } from "./sentences.ts";
import type { Support, Weighed } from "./support.ts";

/** What the choice to answer or refuse is made from. No one of these tells an absent answer from a hard one. */
export function describeEvidence(
  retrieval: Retrieval,
  weighed: readonly Weighed[],
  support: readonly Support[],
  sentences: readonly WeighedSentence[],
  candidates: readonly Candidate[] | undefined,
): Record<string, number> {
  const { question, nearest } = retrieval;
  const most = (name: string) => Math.max(...support.map((each) => each.features[name] ?? 0));

  const held = new Set(support.flatMap((each) => each.passage.held));
  const missing = [...question.terms.keys()].filter((place) => !held.has(place));
  const isName = (place: number) => question.terms[place]!.isCapitalised;
  const asked = [...question.terms.keys()].filter(
    (place) => !isName(place) && !support.some((each) => each.passage.inTitle.has(place)),
  );
  const [best] = candidates ?? [];

  // A raw cosine means something only for the model that it was fitted on.
  const hasCosine = nearest?.model === DEFAULT_MODELS.embedder;

  return {
    chance: weighed[0]!.chance,
    secondChance: weighed[1]?.chance ?? 0,
    share: most("share"),
    held: shareOf(question, held),
    unitHeld: most("held"),
    sentenceHeld: most("sentenceHeld"),
    inOrder: most("inOrder"),
    bm25: most("bm25"),
    anchor: most("anchor"),
    titleHeld: most("titleHeld"),
    bridge: Math.max(0, ...support.map((each) => each.hop?.bridge?.strongest ?? 0)),
    unknown: shareOf(
      question,
      missing.filter((place) => question.terms[place]!.holders.readable === 0),
    ),
    namesMissing: shareOf(question, missing.filter(isName)),
    worstMissing: Math.max(0, ...missing.map((place) => question.terms[place]!.share)),
    questionLength: Math.log(1 + question.terms.length),
    hasCosine: hasCosine ? 1 : 0,
    cosine: hasCosine ? nearest.cosine - 0.5 : 0,
    nearness: most("cosine"),
    alone: most("alone"),
    bestAlone: most("bestAlone"),
    joined: most("joined"),
    sentenceJudged: Math.max(-11, ...sentences.map((sentence) => sentence.judged ?? -11)),
    sentenceChance: sentences[0]?.chance ?? 0,
    // A passage about the right thing may still hold nothing of what is asked about it.
    askedHeld:
      asked.length === 0
        ? 0.5
        : shareOf(
            question,
            asked.filter((place) => held.has(place)),
          ) / shareOf(question, asked),
    isRead: candidates ? 1 : 0,
    readerLogit: candidates ? Math.max(-10, ...candidates.map((each) => each.features.readerLogit!)) : 0,
    answerLogit: candidates ? Math.max(-8, best?.logit ?? -8) : 0,
  };
}
