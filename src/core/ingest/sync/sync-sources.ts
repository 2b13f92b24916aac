/**
 * A sync brings the store into step with its sources. It may be stopped at any point and run again.
 *
 * 1. List. Each source lists its items, such as files, each with a stamp that changes when the item does.
 * 2. Read. An item whose stamp is not the stored one is parsed into documents. A document whose hash has changed is
 *    split into units and indexed. Items that are no longer listed are deleted last.
 * 3. Extract. The graph is derived from the stored text of the documents that changed.
 * 4. Run the models: embed new units, read pictures, judge facts in prose, and ask the LLM if that is turned on.
 *
 * Text can be searched once step 2 has committed it. Say that a folder had a.md, b.md and c.md, and since the last sync
 * a.md was touched, one paragraph of b.md was edited, and c.md was deleted:
 *
 *   a.md   new stamp, same hash   only its stamp and date are saved
 *   b.md   new stamp, new hash    indexed and extracted again; only units with new text are embedded
 *   c.md   not listed             deleted
 *
 * The report counts 1 updated and 1 removed. Steps 1 and 2 are in sync-source.ts, and step 4 in model-stages.ts.
 */
import type { SkipCount } from "../../model/skips.ts";
import { type Failure, type Item, isWithin, type Source } from "../../model/source.ts";
import { LIVE } from "../../model/sparql.ts";
import { DEFAULT_MODELS } from "../../models/defaults.ts";
import { dropStrayReplies } from "../../store/graph/replies.ts";
import { readOverview, sampleText } from "../../store/repositories/overview.ts";
import { readFailures, readPartlyRead, readSkips, saveKind } from "../../store/repositories/sources.ts";
import { readSources, type SourceRecord } from "../../store/source-record.ts";
import { readState, saveLanguage } from "../../store/state.ts";
import { analyzerFor } from "../../text/analyzer.ts";
import { guessLanguage } from "../../text/guess-language.ts";
import type { LanguageName } from "../../text/language.ts";
import { plainText } from "../../text/markup.ts";
import type { IngestContext } from "../context.ts";
import { openRecord } from "../open-record.ts";
import { registerStatements } from "../sources/register-sources.ts";
import { runExtractStage } from "./graph-stages.ts";
import { type ModelStageResult, runModelStages, type StageOptions, type TextStageResult } from "./model-stages.ts";
import { sourcesAround } from "./register-overlap.ts";
import { syncItems, syncSource } from "./sync-source.ts";

/** What `add`, `sync` or `rebuild` did. */
export interface SyncReport {
  /** The addresses of the sources. */
  sources: string[];
  /** The live sources, which are queried when a question comes and of which nothing is stored. */
  live?: string[];
  /** How many documents and units the synced sources now hold. */
  documents: number;
  units: number;
  /** How many documents this run added, updated and removed. */
  added: number;
  updated: number;
  removed: number;
  /** Units embedded in this run, and those still waiting for `sync`. */
  embedded: number;
  unembedded: number;
  /** Units that the LLM read in this run. */
  readByLlm: number;
  /** Documents in which the checker looked for facts, and those still waiting for `sync`. Absent if both are 0. */
  judged?: number;
  unjudged?: number;
  /** Files whose pictures were read in this run. */
  transcribed: number;
  /** Jobs that were left for the workers. */
  queued?: number;
  /** What the synced sources leave out on purpose, and why. */
  skipped: SkipCount[];
  /** What could not be read in this run. */
  failures: Failure[];
  /** How many other items failed in earlier runs and have not changed since. `status` lists them. */
  earlierFailures: number;
  /** The files of the synced sources that are indexed without some part, such as a chart. Absent if there are none. */
  partlyRead?: Failure[];
}

interface SyncPlan extends StageOptions {
  /** The ids of the sources to sync. By default all are synced. */
  ids?: readonly string[];
  reuseVectors?: boolean;
  /** Whether a folder that looks like an unplugged disk's stand-in is taken as it is. */
  prunes?: boolean;
  /** Runs between reading and embedding. */
  afterReading?: () => Promise<void>;
}

/** Runs every stage of a sync, and reports what changed. */
export async function syncSources(plan: SyncPlan, context: IngestContext): Promise<SyncReport> {
  const first = await runTextStage(plan, context);
  return buildSyncReport(first, await runModelStages(first, plan), context);
}

/** Runs the stages that need no model: lists and reads each source, then extracts the graph. */
export async function runTextStage(plan: SyncPlan, context: IngestContext): Promise<TextStageResult> {
  const { store, registry } = context;
  const { language, isNew } = await applyLanguage(context);
  if (!plan.ids) await registerStatements(context);

  const due = (await store.read(readSources)).flatMap(({ id }) =>
    isNew || (plan.ids?.includes(id) ?? true) ? id : [],
  );
  const reading = {
    ...context,
    analyzer: await analyzerFor(language),
    reuseVectors: plan.reuseVectors ?? !context.isGuest,
  };
  const stage: TextStageResult = { records: [], reading, opened: [], added: 0, updated: 0, removed: 0, failures: [] };

  // One source's sync may find that another has moved, so each is looked up when its turn comes.
  for (let id = due.shift(); id !== undefined; id = due.shift()) {
    const record = (await store.read(readSources)).find((each) => each.id === id);
    if (!record) continue;

    const source = await openRecord(record, context).catch(failingSource);
    const prunes = plan.prunes && plan.ids?.includes(id);
    const { items, failures, isListed, affected, ...tally } = await syncSource(source, record, { ...reading, prunes });
    await dropCopies(record, items, reading);
    due.push(...affected.filter((other) => other !== id && !due.includes(other)));

    // A source that was missing at its first turn has a second, at its new address.
    const earlier = stage.records.find((each) => each.id === id);
    if (earlier) stage.failures = stage.failures.filter(({ uri }) => uri !== earlier.uri);
    stage.opened = [...stage.opened.filter((each) => each.record !== earlier), { record, source, items }];
    stage.records = stage.opened.map((each) => each.record);

    for (const count of ["added", "updated", "removed"] as const) stage[count] += tally[count];
    stage.failures = stage.failures.concat(failures);

    const kind = registry.kindOf(record, record.options);
    if (isListed && kind !== record.kind) await store.write((sql) => saveKind(sql, record.id, kind), context);
    if (tally.added > 0 && !plan.afterReading && !record.options.records)
      await adviseOnLanguage(record, language, context);
  }

  await plan.afterReading?.();
  if (stage.updated + stage.removed > 0) await store.write(dropStrayReplies, context);
  await runExtractStage(context);
  return stage;
}

/** Deletes the documents that other sources made of a register's files before it was added. */
async function dropCopies(
  register: SourceRecord,
  items: readonly Item[],
  reading: TextStageResult["reading"],
): Promise<void> {
  for (const outer of sourcesAround(register, await reading.store.read(readSources))) {
    const inside = items.filter(({ uri }) => uri !== outer.uri && isWithin(uri, outer.uri));
    const keys = inside.map(({ uri }) => decodeURIComponent(uri.slice(outer.uri.length).replace(/^\//, "")));
    await syncItems(await openRecord(outer, reading).catch(failingSource), outer, { keys, items: [] }, reading);
  }
}

/** Makes a source that fails when listed, so that `status` reports an error in opening it like any other. */
function failingSource(error: unknown): Source {
  const fail = () => {
    throw error;
  };
  return { version: "", list: fail, read: fail };
}

export async function buildSyncReport(
  first: Omit<TextStageResult, "opened" | "reading">,
  later: ModelStageResult,
  { store }: IngestContext,
): Promise<SyncReport> {
  const { records, added, updated, removed } = first;
  const [ids, sources] = [records.map(({ id }) => id), records.map(({ uri }) => uri)];
  const { documents, units } = await store.view({ sources }, readOverview);
  const stored = await store.read(async (sql) => ({
    failures: await readFailures(sql, ids),
    skipped: await readSkips(sql, ids),
    partlyRead: await readPartlyRead(sql, ids),
  }));

  // An item that was read again for its pictures reports its failures twice.
  const failures = [
    ...new Map([...first.failures, ...later.failures].map((each) => [`${each.uri} ${each.message}`, each])).values(),
  ];
  const earlierFailures = Math.max(0, stored.failures.length - failures.length);
  const live = records.flatMap(({ kind, uri }) => (kind === LIVE ? uri : []));
  return {
    sources,
    ...(live.length > 0 && { live }),
    documents,
    units,
    added,
    updated,
    removed,
    ...later,
    skipped: stored.skipped,
    failures,
    earlierFailures,
    ...(stored.partlyRead.length > 0 && { partlyRead: stored.partlyRead }),
  };
}

/** Saves the language that the settings ask for. A store has one language, so a change re-reads every source. */
async function applyLanguage({ store, language }: IngestContext): Promise<{ language: LanguageName; isNew: boolean }> {
  const stored = (await store.read(readState)).language;
  if (!language || language === stored) return { language: stored, isNew: false };

  await store.write((sql) => saveLanguage(sql, language));
  return { language, isNew: true };
}

async function adviseOnLanguage(record: SourceRecord, language: LanguageName, context: IngestContext): Promise<void> {
  const guess = await guessLanguage(plainText(await context.store.view({ sources: [record.uri] }, sampleText)));
  if (guess === undefined || guess === "english") return;

  const settings = [
    ...(guess !== "other" && guess !== language ? [`\`language: ${guess}\` for its stemmer`] : []),
    ...(context.models.chosen.embedder?.model === DEFAULT_MODELS.embedder
      ? [`\`models.embedder: ${DEFAULT_MODELS.multilingualEmbedder}\` for a multilingual embedder`]
      : []),
  ];
  if (settings.length === 0) return;

  const needsFlag = context.store.database.engine === "postgresql" && settings.at(-1)!.includes("models.embedder");
  const sync = needsFlag ? "clew sync --change-embedder" : "clew sync";
  const looks = guess === "other" ? "is not in English" : `looks ${guess[0]!.toUpperCase()}${guess.slice(1)}`;
  context.onNotice?.({
    code: "language",
    message: `This text ${looks}. In clew.yaml, set ${settings.join(" and ")}, then run \`${sync}\`.`,
  });
}
