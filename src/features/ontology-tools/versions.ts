/** Locks, reads and compares the numbered versions of a store's ontology. */
import { runEntailStage } from "../../core/ingest/sync/entail-stage.ts";
import { runExtractStage } from "../../core/ingest/sync/graph-stages.ts";
import { syncSources } from "../../core/ingest/sync/sync-sources.ts";
import { BUILT_IN } from "../../core/model/ontology/built-in.ts";
import { diffOntologies, type OntologyChange } from "../../core/model/ontology/diff.ts";
import type { Ontology } from "../../core/model/ontology/ontology.ts";
import type { Notice } from "../../core/model/progress.ts";
import type { Failure } from "../../core/model/source.ts";
import type { Context } from "../../core/runtime/connection.ts";
import { type LockedOntology, readOntology, saveOntology } from "../../core/store/graph/ontologies.ts";
import { isTurnedOn } from "../../core/store/repositories/store-models.ts";
import { readSources } from "../../core/store/source-record.ts";
import { readOntologyFile } from "./ontology-files.ts";

/** One version of a store's ontology. Version 0 is the built-in `personal`. */
export interface OntologyVersion {
  name: string;
  version: number;
  lockedAt: string | null;
  entities: string[];
  relations: string[];
  /** The file, as it was locked. */
  text: string;
}

export interface LockReport extends OntologyVersion {
  /** The changes from the version before. If there are none, no new version was made. */
  changes: OntologyChange[];
  /** The rows of registers that do not fit the new version. */
  failures: Failure[];
}

export async function lockOntology(file: string, context: Context): Promise<LockReport> {
  const { store } = context;
  const { text, ontology } = await readOntologyFile(file, context);

  const changes = await store.write(async (sql) => {
    const before = await readOntology(sql);
    if (before.ontology.hash !== ontology.hash) await saveOntology(sql, text);
    return diffOntologies(before.ontology, ontology);
  }, context);

  const ids = (await store.read(readSources))
    .filter((source) => source.options.records !== undefined)
    .map(({ id }) => id);
  const { failures } = ids.length > 0 ? await syncSources({ ids, embedAtMost: 0 }, context) : { failures: [] };
  await runExtractStage(context);

  const dropped = droppedBy(ontology, text);
  if (dropped) context.onNotice?.(dropped);
  const sources = (await store.read(readSources)).map(({ id }) => id);
  if ((await runEntailStage(sources, context, { isDeferred: true })).unjudged > 0)
    context.onNotice?.({
      code: "checker-waits",
      message: "`clew sync` has a local model look for this version's relations in the documents' prose.",
    });

  const { llm } = context;
  const isExtracting = llm && (await store.read((sql) => isTurnedOn(sql, "extraction", llm)));
  if (isExtracting && changes.length > 0 && sources.length > 0)
    context.onNotice?.({
      code: "llm-waits",
      message: "`clew sync` has the LLM read whatever this version asks anew. `clew graph estimate` gives the cost.",
    });
  return { ...versionOf(await store.read(readOntology)), changes, failures };
}

/** Warns that a file with no `extends` has no types for notes or mail. The built-in ontologies are what they are. */
function droppedBy({ entities }: Ontology, text: string): Notice | undefined {
  if (/(?:^|[{,])\s*["']?extends["']?\s*:/m.test(text) || [...BUILT_IN.values()].includes(text)) return undefined;

  const hasNotes = [...entities.values()].some(({ madeFrom }) => madeFrom === "notes");
  const lost = [...(entities.has("Message") ? [] : ["mail"]), ...(hasNotes ? [] : ["notes"])];
  if (lost.length === 0) return undefined;
  return {
    code: "no-extends",
    message: `This ontology has no \`extends\`, so it drops the graph of ${lost.join(" and ")}. They can still be searched. To keep that graph, add the line \`extends: personal\` and lock the file again.`,
  };
}

export async function readVersion(version: number | undefined, { store }: Context): Promise<OntologyVersion> {
  return versionOf(await store.read((sql) => readOntology(sql, version)));
}

/** Each side is a file or a version's number. With neither, this gives what the last lock changed. */
export async function diffVersions(
  given: string | undefined,
  against: string | undefined,
  context: Context,
): Promise<OntologyChange[]> {
  const locked = await context.store.read(readOntology);
  const read = async (each: string | number) =>
    /^\d{1,9}$/.test(String(each))
      ? context.store.read((sql) => readOntology(sql, Number(each)))
      : readOntologyFile(String(each), context);

  const before = await read(against ?? (given === undefined ? Math.max(0, locked.version - 1) : locked.version));
  return diffOntologies(before.ontology, (await read(given ?? locked.version)).ontology);
}

function versionOf({ version, lockedAt, text, ontology }: LockedOntology): OntologyVersion {
  return {
    name: ontology.name,
    version,
    lockedAt,
    entities: [...ontology.entities.keys()],
    relations: [...ontology.relations.keys()],
    text,
  };
}
