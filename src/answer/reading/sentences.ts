import { evaluate } from "../../algorithms/network.ts";
import { sigmoid } from "../../algorithms/softmax.ts";
import type { Reranker } from "../../domain/models.ts";
import { type Sentence, shareOf } from "../../retrieve/passages.ts";
import type { Question } from "../../retrieve/question.ts";
import { bridgingSentence, scoreAll, turnedQuestion } from "../../retrieve/rerank.ts";
import { plainText } from "../../text/markup.ts";
import { passageOf } from "../../text/passage.ts";
import type { Candidate } from "./direct-answers.ts";
import { formOf, kindMatch } from "./question-form.ts";
import type { Support } from "./support.ts";
import { ANSWER_WEIGHTS } from "./weights/weights.ts";

const JUDGED_A_UNIT = 8;

/** A sentence of a supporting unit, and the chance that it holds the answer. */
export interface WeighedSentence extends Sentence {
  support: Support;
  /** The reranker's score of it alone, if it was judged. */
  judged?: number;
  features: Record<string, number>;
  chance: number;
}

/** Likeliest first. */
export async function weighSentences(
  question: Question,
  support: readonly Support[],
  evidence: { candidates: readonly Candidate[]; reranker?: Reranker; signal?: AbortSignal },
): Promise<WeighedSentence[]> {
  const { candidates, reranker, signal } = evidence;
  const form = formOf(question.text);
  const bridging = new Set(support.flatMap((each) => (each.hop ? (bridgingSentence(each.hop) ?? []) : [])));
  const weighed: WeighedSentence[] = [];

  for (const each of support) {
    const { unit, inTitle } = each.passage;
    const textOf = (sentence: Sentence) => unit.text.slice(sentence.start, sentence.end);
    const sentences = each.passage.sentences.filter((sentence) =>
      /[\p{L}\p{N}\p{So}]/u.test(plainText(textOf(sentence))),
    );

    const known = new Set([
      ...inTitle,
      ...(each.hop ? [...each.hop.from.inTitle, ...(bridgingSentence(each.hop)?.terms ?? [])] : []),
    ]);
    const freshOf = (sentence: Sentence) =>
      shareOf(
        question,
        [...sentence.terms].filter((place) => !known.has(place)),
      );
    const readIn = (sentence: Sentence) =>
      candidates.filter((found) => found.support === each && found.start < sentence.end && found.end > sentence.start);

    const judged = sentences
      .toSorted((left, right) => readIn(right).length - readIn(left).length || freshOf(right) - freshOf(left))
      .slice(0, JUDGED_A_UNIT);
    const query = each.hop ? turnedQuestion(question, each.hop) : question.text;
    const pairs = judged.map((sentence) => ({
      query,
      passage: passageOf({ title: unit.title, headings: [], text: textOf(sentence) }),
    }));
    const scores = reranker ? await scoreAll(reranker, pairs, signal) : [];

    for (const [place, sentence] of sentences.entries()) {
      const text = textOf(sentence);
      const read = readIn(sentence);
      const before = sentences[place - 1];

      const features = {
        chance: each.chance,
        held: shareOf(question, sentence.terms),
        fresh: freshOf(sentence),
        freshGap: freshOf(sentence) - Math.max(...sentences.map(freshOf)),
        freshBefore: before ? freshOf(before) : 0,
        opens: place === 0 ? 1 : 0,
        bridges: bridging.has(sentence) ? 1 : 0,
        leadsOn: support.some((other) => other.hop?.from === each.passage) ? 1 : 0,
        isHeading: /^(?:- )?#{1,6} /.test(text) ? 1 : 0,
        length: Math.log(Math.min(400, text.length)),
        crowd: Math.log(sentences.length),
        kindMatch: form.wants === "date" || form.wants === "number" ? kindMatch(form, text) : 0,
        isJudged: reranker ? 1 : 0,
        judgedGap: reranker ? Math.max(-10, (scores[judged.indexOf(sentence)] ?? -20) - Math.max(...scores)) : 0,
        isRead: candidates.length > 0 ? 1 : 0,
        readProbability: Math.min(
          1,
          read.reduce((sum, found) => sum + found.features.probability!, 0),
        ),
        readChance: Math.max(0, ...read.map((found) => sigmoid(found.logit))),
      };

      const chance = sigmoid(evaluate(ANSWER_WEIGHTS.sentence, features));
      weighed.push({
        ...sentence,
        support: each,
        judged: scores[judged.indexOf(sentence)],
        features,
        chance,
      });
    }
  }

  return weighed.sort((left, right) => right.chance - left.chance);
}
