import { entailedRelations } from "../../model/ontology/ontology.ts";
import { DEFAULT_MODELS } from "../../models/defaults.ts";
import type { ModelSet } from "../../models/model-set.ts";
import type { Sql } from "../../store/database.ts";
import { countUnjudged, type Judging, type UnitRange } from "../../store/graph/judgments.ts";
import { latestVersion, readOntology } from "../../store/graph/ontologies.ts";
import { readState } from "../../store/state.ts";
import type { IngestContext } from "../context.ts";
import { extractionVersion } from "../extract/version.ts";
import { runExtractStage } from "./graph-stages.ts";

/** How many documents the checker read in one run, and how many still wait for it. */
export interface EntailStageResult {
  judged: number;
  unjudged: number;
}

/** What documents are to be judged by, or undefined if the stage is off or the ontology has no relation for it. */
export async function readJudging(sql: Sql, models: ModelSet): Promise<Judging | undefined> {
  const model = models.chosen.checker?.model;

  // The built-in ontology has no such relation, and parsing it would slow every sync.
  if (model === undefined || (await latestVersion(sql)) === 0) return undefined;

  const { ontology, text } = await readOntology(sql);
  const knowsLanguage = model !== DEFAULT_MODELS.checker || (await readState(sql)).language === "english";
  return knowsLanguage && entailedRelations(ontology).length > 0
    ? { version: extractionVersion(text), model }
    : undefined;
}

/** Has the checker find facts in the prose of some sources. With `isDeferred`, it only counts what waits. */
export async function runEntailStage(
  sources: readonly string[],
  context: IngestContext,
  { only, isDeferred }: { only?: UnitRange; isDeferred?: boolean } = {},
): Promise<EntailStageResult> {
  const { store, models } = context;
  const judging = await store.read((sql) => readJudging(sql, models));
  const total = judging ? await store.read((sql) => countUnjudged(sql, { ...judging, sources, only })) : 0;
  if (!judging || total === 0 || isDeferred) return { judged: 0, unjudged: total };

  const { runChecker } = await import("../extract/entailment/run-checker.ts");
  const judged = await runChecker({ ...judging, sources, only, total }, context);
  await runExtractStage(context);
  return { judged, unjudged: Math.max(0, total - judged) };
}
