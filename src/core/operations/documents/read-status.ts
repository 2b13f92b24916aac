import { EntityResolver } from "../../graph/identity/entity-resolver.ts";
import { countGraph } from "../../graph/whole-graph.ts";
import { readJudging } from "../../ingest/sync/entail-stage.ts";
import type { Failure } from "../../model/source.ts";
import type { Context } from "../../runtime/connection.ts";
import { countUnjudgedInView } from "../../store/graph/judgments.ts";
import { FORMAT } from "../../store/migrations/migrate.ts";
import {
  countEmbedded,
  countWordsOnly,
  type Overview,
  readOverview,
  sourcesWithFailuresShown,
} from "../../store/repositories/overview.ts";
import { countPendingMedia } from "../../store/repositories/pictures.ts";
import { readFailures, readPartlyRead, readSkips } from "../../store/repositories/sources.ts";
import type { ViewTransaction } from "../../store/view-transaction.ts";
import type { LanguageName } from "../../text/language.ts";

/** What the caller can read of a store. */
export interface Status extends Overview {
  /** Of the typed graph. Only facts are counted as edges. */
  entities: number;
  edges: number;
  /** How many units have a vector of the embedder in use. */
  embedded: number;
  /** How many units are never embedded, such as those of code. */
  wordsOnly: number;
  /** How many images and scans are not yet processed. */
  pendingMedia: number;
  /** How many documents the checker has yet to read for facts. Absent if that stage does not run. */
  unjudged?: number;
  embedder: string | null;
  language: LanguageName;
  format: number;
  /** The settings file in use, if there is one. It is told to the owner alone. */
  settings?: string;
  /** Told to the owner alone: a file that could not be read has no known readers. */
  failures: Failure[];
  /** The files that are indexed without some part, such as a chart. Told to the owner alone, and absent if none. */
  partlyRead?: Failure[];
}

export async function readStatus(transaction: ViewTransaction, { models, signal }: Context): Promise<Status> {
  const embedder = models.chosen.embedder?.model ?? null;
  const { documents, units, ...overview } = await readOverview(transaction);
  const { entities, edges } = await countGraph(await EntityResolver.of(transaction, signal));
  const judging = await readJudging(transaction.sql, models);

  const failures: Failure[] = [];
  const shown = sourcesWithFailuresShown(transaction);
  const partlyRead = await readPartlyRead(
    transaction.sql,
    shown.map(({ id }) => id),
  );
  for (const { id, uri } of shown) {
    const [own, skipped] = [await readFailures(transaction.sql, [id]), await readSkips(transaction.sql, [id])];
    Object.assign(overview.sources.find((source) => source.uri === uri) ?? {}, { skipped, failed: own.length });
    for (const failure of own) failures.push(failure);
  }

  return {
    documents,
    units,
    entities,
    edges,
    embedded: embedder === null ? 0 : await countEmbedded(transaction, embedder),
    wordsOnly: await countWordsOnly(transaction),
    pendingMedia: await countPendingMedia(transaction),
    ...(judging && { unjudged: await countUnjudgedInView(transaction, judging) }),
    embedder,
    language: transaction.state.language,
    format: FORMAT,
    ...overview,
    failures,
    ...(partlyRead.length > 0 && { partlyRead }),
  };
}
