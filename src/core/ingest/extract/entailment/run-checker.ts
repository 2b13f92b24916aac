import type { Checker } from "../../../model/models.ts";
import { checkScores } from "../../../models/check-scores.ts";
import { DEFAULT_MODELS } from "../../../models/defaults.ts";
import { type ExtractableDocument, readExtractable } from "../../../store/graph/findings.ts";
import { type Judging, nextUnjudged, readScores, saveScores, type UnitRange } from "../../../store/graph/judgments.ts";
import { readOntology } from "../../../store/graph/ontologies.ts";
import { loadEnglishWords } from "../../../text/english/dictionary.ts";
import { looksEnglish } from "../../../text/looks-english.ts";
import type { IngestContext } from "../../context.ts";
import { extractDocuments } from "../extract-documents.ts";
import { Extractor } from "../extractor.ts";
import { Judgments, keyOf, type Question } from "./judgments.ts";

const DOCUMENTS_PER_READ = 50;

/** The checker gives way to questions between batches, and a long document's scores are saved every few of them. */
const QUESTIONS_PER_BATCH = 8;
const QUESTIONS_PER_SAVE = 200;

/** The documents to judge, and how many they are. */
export interface JudgingPlan extends Judging {
  sources: readonly string[];
  only?: UnitRange;
  total: number;
}

interface Run {
  plan: JudgingPlan;
  extractor: Extractor;
  context: IngestContext;
  /** Gives the checker, which is downloaded and loaded only once there is something to ask it. */
  checker(): Promise<Checker | undefined>;
}

/**
 * Has the checker score the claims of each document that it has not judged, and saves the scores for extraction. It
 * returns how many documents were finished, which is short of the total if the checker is unavailable.
 */
export async function runChecker(plan: JudgingPlan, context: IngestContext): Promise<number> {
  const { store, models, signal, onProgress } = context;
  const extractor = new Extractor((await store.read(readOntology)).ontology);
  const run = { plan, extractor, context, checker: () => models.checker({ signal, onProgress, waits: true }) };
  let [done, after] = [0, ""];

  for (;;) {
    const listed = await store.read((sql) => nextUnjudged(sql, plan, after, DOCUMENTS_PER_READ));
    if (listed.length === 0) return done;

    for (const id of listed) {
      onProgress?.({ stage: "entail", subject: "facts in prose", done, total: Math.max(plan.total, done) });
      const [document] = await store.read((sql) => readExtractable(sql, [id]));
      if (document && !(await judgeDocument(document, run))) return done;
      done++;
    }
    after = listed.at(-1)!;

    // A run can take hours, so its facts appear as it goes.
    await extractDocuments({ ...context, onProgress: undefined });
  }
}

/** What the extractor asks depends on the answers so far, so it is run until it asks nothing more. */
async function judgeDocument(document: ExtractableDocument, run: Run): Promise<boolean> {
  const { plan, extractor, context } = run;
  const { store, scheduler, signal } = context;
  const saved = await store.read((sql) => readScores(sql, [document.id], plan.model));
  const scores = { ...saved.get(document.id) };
  const isReadable = plan.model !== DEFAULT_MODELS.checker || looksEnglish(document.text);

  for (;;) {
    signal?.throwIfAborted();
    await scheduler.yield();
    const judgments = new Judgments(scores, await loadEnglishWords());
    if (isReadable) extractor.extract(document, { judgments });

    const questions = [...judgments.missing.values()].slice(0, QUESTIONS_PER_SAVE);
    if (questions.length === 0) {
      await store.write((sql) => saveScores(sql, document, plan, judgments.used), context);
      return true;
    }

    const checker = await run.checker();
    if (!checker) return false;

    Object.assign(scores, await score(questions, checker, context));
    if (questions.length === QUESTIONS_PER_SAVE)
      await store.write((sql) => saveScores(sql, document, { model: plan.model }, scores), context);
  }
}

async function score(
  questions: readonly Question[],
  checker: Checker,
  { models, scheduler, signal }: IngestContext,
): Promise<Record<string, number>> {
  const scores: Record<string, number> = {};

  for (let from = 0; from < questions.length; from += QUESTIONS_PER_BATCH) {
    await scheduler.yield();
    const batch = questions.slice(from, from + QUESTIONS_PER_BATCH);
    const given = await models.cpuSlots.run(signal, () => checker.check(batch, { signal }));
    for (const [index, each] of checkScores("checker", checker.model, given, batch.length).entries())
      scores[keyOf(batch[index]!)] = Number(each.toFixed(2));
  }
  return scores;
}
