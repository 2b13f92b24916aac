import { isDeepStrictEqual } from "node:util";
import { readRulings } from "../../store/graph/decisions.ts";
import { countUnextracted, findUnchanged, nextUnextracted, saveFindings } from "../../store/graph/findings.ts";
import { pruneScores, readScores } from "../../store/graph/judgments.ts";
import { latestVersion, readOntology } from "../../store/graph/ontologies.ts";
import { readReplies } from "../../store/graph/replies.ts";
import { loadEnglishWords } from "../../text/english/dictionary.ts";
import type { IngestContext } from "../context.ts";
import { Judgments } from "./entailment/judgments.ts";
import { Extractor } from "./extractor.ts";
import { askingVersion } from "./llm/prompt.ts";
import { quoteDecisionsOf, toDocumentGraph } from "./to-document-graph.ts";
import { extractionVersion } from "./version.ts";

const UNITS_PER_BATCH = 1500;

const sizeOf = (scores: object): number => Object.keys(scores).length;

/**
 * Derives findings for each document that the current ontology has not been applied to, and returns how many there
 * were. Only stored text is read, so a new ontology also applies to a source that is out of reach.
 */
export async function extractDocuments(
  context: Pick<IngestContext, "store" | "scheduler" | "signal" | "onProgress">,
): Promise<number> {
  const { store, scheduler, signal } = context;
  const { ontology, version, text } = await store.read(readOntology);
  const extraction = extractionVersion(text);
  const extractor = new Extractor(ontology);
  const total = await store.read((sql) => countUnextracted(sql, extraction));
  const yieldToQuestions = () => scheduler.yield();
  let [done, after] = [0, ""];

  while (total > 0) {
    context.onProgress?.({ stage: "extract", subject: "entities and edges", done, total: Math.max(total, done) });
    const documents = await store.read((sql) => nextUnextracted(sql, extraction, after, UNITS_PER_BATCH));
    if (documents.length === 0) break;

    const hashes = documents.flatMap((document) => document.units.map((unit) => unit.hash));
    const replies = await store.read((sql) => readReplies(sql, askingVersion(ontology), hashes));
    const ids = documents.map(({ id }) => id);
    const scores = await store.read((sql) => readScores(sql, ids));
    const judgments = new Map<string, Judgments>();
    for (const [id, own] of scores)
      if (sizeOf(own) > 0) judgments.set(id, new Judgments(own, await loadEnglishWords()));

    const found = new Map<string, ReturnType<Extractor["extract"]>>();
    for (const document of documents) {
      signal?.throwIfAborted();
      await yieldToQuestions();
      found.set(document.id, extractor.extract(document, { replies, judgments: judgments.get(document.id) }));
    }

    const isSaved = await store.write(
      async (sql) => {
        const latest = await readReplies(sql, askingVersion(ontology), hashes);
        if ((await latestVersion(sql)) !== version || hashes.some((hash) => latest.get(hash) !== replies.get(hash)))
          return false;
        if (!isDeepStrictEqual(await readScores(sql, ids), scores)) return false;

        const current = await findUnchanged(sql, documents);
        const decisions = quoteDecisionsOf(await readRulings(sql, "accept", "reject", "split"));
        const graphs = [];
        for (const document of documents.filter(({ id }) => current.has(id))) {
          await yieldToQuestions();
          graphs.push(toDocumentGraph(document, found.get(document.id)!, ontology.thresholds, decisions));
        }
        await saveFindings(sql, graphs, extraction);
        for (const [id, { used }] of judgments)
          if (current.has(id) && sizeOf(used) < sizeOf(scores.get(id)!)) await pruneScores(sql, id, used);
        return true;
      },
      { signal, yieldToQuestions },
    );

    // Another process has locked a new version meanwhile, or saved more replies or scores.
    if (!isSaved) return done + (await extractDocuments(context));
    done += documents.length;
    after = documents.at(-1)!.id;
  }
  return done;
}
