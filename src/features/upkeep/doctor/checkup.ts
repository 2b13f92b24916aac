/** The checks of `clew doctor`. */

import { offerMove } from "../../../core/ingest/moves/move.ts";
import { openRecord } from "../../../core/ingest/open-record.ts";
import { readJudging } from "../../../core/ingest/sync/entail-stage.ts";
import { ClewError } from "../../../core/model/errors.ts";
import { LLM_ROLES } from "../../../core/model/models.ts";
import { pathOf } from "../../../core/model/source-uri.ts";
import { ServerEmbedder } from "../../../core/models/embedder/server-embedder.ts";
import { captionMethod } from "../../../core/models/images/image-analyzers.ts";
import { ROLES, type Role } from "../../../core/models/model-set.ts";
import { LocalModel } from "../../../core/models/onnx/local-model.ts";
import type { Context } from "../../../core/runtime/connection.ts";
import type { Settings } from "../../../core/runtime/settings/settings.ts";
import { REPAIR_FIX } from "../../../core/store/damage.ts";
import { FORMAT } from "../../../core/store/migrations/migrate.ts";
import { hasPictures } from "../../../core/store/repositories/pictures.ts";
import { readFailures } from "../../../core/store/repositories/sources.ts";
import { countPending } from "../../../core/store/repositories/vectors.ts";
import { readSources } from "../../../core/store/source-record.ts";
import { readState } from "../../../core/store/state.ts";
import type { IndexMirror } from "../../../core/store/vectors/index-mirror.ts";
import { CAPTIONS, EXTRACTION, statusOf } from "../../llm-switches/index.ts";
import { checkIntegrity } from "./integrity.ts";

export interface Check {
  name: string;
  status: "ok" | "warning" | "failed";
  detail: string;
  fix?: string;
}

export interface Checkup {
  /** True unless a check failed. A warning is not a failure. */
  ok: boolean;
  checks: Check[];
}

const ok = (name: string, detail: string): Check => ({ name, status: "ok", detail });
const warning = (name: string, detail: string, fix: string): Check => ({ name, status: "warning", detail, fix });
const failed = (name: string, detail: string, fix: string): Check => ({ name, status: "failed", detail, fix });

export async function checkUp(settings: Settings, download: boolean, context: Context): Promise<Checkup> {
  const { database } = context.store;
  const checks = [
    ok("node", process.versions.node),
    ok("settings", settings.file ?? "defaults; this store has no clew.yaml"),
    ...(settings.passedOver
      ? [warning("settings", settings.passedOver.message, "docs/reference/settings.md says which file is a store's.")]
      : []),
    ok(
      "store",
      `${database.location} (${database.engine}, format ${FORMAT}${context.store.isReadOnly ? ", read-only" : ""})`,
    ),
  ];

  try {
    checks.push(await checkStore(context), ...(await checkContent(context)));
  } catch (error) {
    if (error instanceof ClewError) checks.push(failed("integrity", error.message, error.fix));
    else if (error instanceof SyntaxError)
      checks.push(failed("integrity", "a stored list is damaged", "Restore a backup into a new store."));
    else throw error;
  }

  const needsChecker = checks.every(({ status }) => status !== "failed") && (await usesChecker(context));
  const roles = ROLES.filter((role) => role !== "checker" || needsChecker);
  for (const role of roles) checks.push(await checkModel(role, download, context));
  if (context.store.mirror) checks.push(await checkIndex(context.store.mirror, context));
  return { ok: checks.every((check) => check.status !== "failed"), checks };
}

/** Only an LLM's claims and some ontologies need the checker, so no other store is told to download it. */
async function usesChecker({ store, models, llmFor }: Context): Promise<boolean> {
  if (!models.chosen.checker) return false;
  return (
    LLM_ROLES.some((role) => llmFor?.(role)) || (await store.read((sql) => readJudging(sql, models))) !== undefined
  );
}

async function checkStore({ store, signal }: Context): Promise<Check> {
  const faults = await store.read((sql) => checkIntegrity(sql, signal));
  if (faults.length === 0) return ok("integrity", "text, index and vectors agree");
  return failed("integrity", faults.join("; "), REPAIR_FIX);
}

async function checkContent(context: Context): Promise<Check[]> {
  const { store, models, language, llm } = context;
  const sources = await store.read(readSources);
  const ids = sources.map((source) => source.id);
  const checks: Check[] = [];

  for (const source of sources) {
    try {
      await (await openRecord(source, context)).identify?.();
      checks.push(ok("source", pathOf(source.uri)));
    } catch (error) {
      if (!(error instanceof ClewError)) throw error;
      checks.push(
        warning("source", error.message, error.fix + (error.code === "source-missing" ? offerMove(source) : "")),
      );
    }
  }

  const failures = await store.read((sql) => readFailures(sql, ids));
  if (failures.length > 0)
    checks.push(warning("reading", `files or rows with problems: ${failures.length}`, "`clew status` lists them."));

  if (await store.read(hasPictures)) {
    const captions = await statusOf(CAPTIONS, context);
    const local = (await context.imageAnalyzers()).map(({ method }) => method);
    const methods = [...local, ...(captions.isOn ? [captionMethod(captions.model!)] : [])].join(", ");
    checks.push(
      methods
        ? ok("pictures", methods)
        : warning(
            "pictures",
            "images and scans are found by their names alone",
            "Install Tesseract, then run `clew sync`.",
          ),
    );
  }

  const extraction = llm && (await statusOf(EXTRACTION, context));
  if (extraction)
    checks.push(
      ok("extraction", extraction.isOn ? `on: every passage is sent to ${llm.model} at ${llm.address}` : "off"),
    );
  const unread = extraction?.isOn ? extraction.units : 0;
  if (unread > 0) checks.push(warning("llm", `passages that the LLM has not read: ${unread}`, "Run `clew sync`."));

  const model = models.chosen.embedder?.model;
  const pending = model === undefined ? 0 : await store.read((sql) => countPending(sql, model, ids));
  if (pending > 0) checks.push(warning("vectors", `passages not embedded yet: ${pending}`, "Run `clew sync`."));

  const stored = (await store.read(readState)).language;
  if (language && language !== stored)
    checks.push(warning("language", `set to ${language}, indexed as ${stored}`, "Run `clew sync`."));
  return checks;
}

async function checkModel(role: Role, download: boolean, context: Context): Promise<Check> {
  const model = context.models.chosen[role];
  const missing = role === "embedder" ? context.storeEmbedder?.whyMissing : undefined;
  if (missing) return warning(role, missing.message, missing.fix);
  if (!model) return ok(role, "switched off");

  if (model instanceof LocalModel && model.files.needsDownload && !download) {
    return warning(
      role,
      `${model.model} is not downloaded yet`,
      "It is fetched on first use, or now by `clew doctor --download`.",
    );
  }

  if (model instanceof ServerEmbedder) return checkServer(model, context);

  const failure = await context.models.prepare(role, context);
  return failure ? failed(role, failure.message, failure.fix) : ok(role, model.model);
}

async function checkServer(embedder: ServerEmbedder, { signal }: Context): Promise<Check> {
  try {
    const [vector] = await embedder.embed(["Is it there?"], { role: "query", signal });
    return ok("embedder", `${embedder.model} at ${embedder.address}, ${vector!.length} dimensions`);
  } catch (error) {
    if (error instanceof ClewError) return failed("embedder", error.message, error.fix);
    throw error;
  }
}

/**
 * Only the doctor reports an index that ignores its filter. A search must not, since that would reveal denied
 * documents.
 */
async function checkIndex(mirror: IndexMirror, { signal }: Context): Promise<Check> {
  const faults: string[] = [];
  const isFiltered = await mirror.honoursFilters({ signal, onNotice: ({ message }) => faults.push(message) });
  if (faults.length > 0) return failed("vector index", faults[0]!, "Check that it is running.");
  if (isFiltered) return ok("vector index", "in step with the store");
  return warning(
    "vector index",
    "it gives entries outside its filter, so Clew scans its own vectors instead",
    "Apply `filter` inside its `search`.",
  );
}
