import { availableParallelism, homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import type { RegistrySettings } from "../../../sources/registry.ts";
import type { EmbedderRequest } from "../../ingest/embed/store-embedder.ts";
import { ClewError } from "../../model/errors.ts";
import type { ImageEmbedder, LanguageModel } from "../../model/models.ts";
import { resolvePath } from "../../model/source-uri.ts";
import { DEFAULT_MODELS, userCacheDir } from "../../models/defaults.ts";
import type { LlmSettings } from "../../models/llm/llm-settings.ts";
import type { ModelChoices, Role } from "../../models/model-set.ts";
import type { ModelOptions } from "../../models/options.ts";
import { isAddress } from "../../store/open-database.ts";
import { contentHash } from "../../text/hash.ts";
import { LANGUAGES, type LanguageName } from "../../text/language.ts";
import { checkCustomParts, isCustomLlm } from "./custom-parts.ts";
import { resolveEmbedderServer } from "./embedder-settings.ts";
import { type FeatureSettings, isOn } from "./feature-settings.ts";
import { resolveLlm } from "./llm-settings.ts";
import type { CoreOptions } from "./options.ts";
import { resolveRerankerServer } from "./reranker-settings.ts";
import { resolveScaling, type ScalingSettings } from "./scaling-settings.ts";
import { resolveSearch, type SearchSettings } from "./search-settings.ts";
import type { SettingsFile } from "./settings-file.ts";
import { loadSourceTypes, resolveGitHub } from "./source-settings.ts";
import { dataFolder, findStoreAndFile, type StoreAndFile, withoutLinkToUsedStore } from "./store-file.ts";

/** Each embedding process takes about 100 MB, so more than this many are used only on request. */
const MAX_THREADS_BY_DEFAULT = 3;

/** The settings of one open store. An option overrides the environment, which overrides the store's `clew.yaml`. */
export interface Settings extends ScalingSettings, StoreAndFile {
  cwd: string;
  language?: LanguageName;
  models: ModelChoices;
  embedder: EmbedderRequest;
  modelOptions: ModelOptions;
  llm?: LlmSettings;
  /** The user's own model, in place of a server. */
  ownLlm?: LanguageModel;
  search: Required<SearchSettings>;
  cache: boolean;
  sources: RegistrySettings;
  /**
   * Where a server keeps the files that it is sent. They are the only copies, so it is never a cache. Opening a store
   * narrows it to that store's own part.
   */
  uploads: string;
  ocr: string | false;
  imageEmbedder?: ImageEmbedder;
  /** A feature reads its own entry with `FeatureSettings.of`. */
  ofFeatures: ReadonlyMap<FeatureSettings, unknown>;
}

/** Finds the store and its file from this process's environment and folder, and works out the settings. */
export async function loadSettings(options: CoreOptions, features: readonly FeatureSettings[]): Promise<Settings> {
  checkCustomParts(options);
  const cwd = resolvePath(options.cwd ?? ".", process.cwd());
  const found = await withoutLinkToUsedStore(await findStoreAndFile(options, process.env, cwd, features));
  return resolveSettings(found, options, process.env, cwd, features);
}

/** Works out every setting for a store that has been found, and throws `bad-settings` if one is invalid. */
export async function resolveSettings(
  found: StoreAndFile,
  options: CoreOptions,
  env: NodeJS.ProcessEnv,
  cwd: string,
  features: readonly FeatureSettings[],
): Promise<Settings> {
  const { store: location, file } = found;
  const written: SettingsFile = file ? await (await import("./settings-file.ts")).readSettingsFile(file, features) : {};
  const inputs = { env, file: written, store: location };
  const fileFolder = file ? dirname(file) : cwd;

  /**
   * Picks a setting by precedence. `base` is where a relative path starts: the file's folder, or else the current one.
   */
  const choose = <Value>(given: Value | undefined, variable: string | undefined, inFile: Value | null | undefined) => {
    const value = given ?? (variable || undefined);
    return value === undefined ? { value: inFile ?? undefined, base: fileFolder } : { value, base: cwd };
  };

  const modelFor = <Each extends Role>(
    role: Each,
    fallback: string | false = DEFAULT_MODELS[role],
  ): ModelChoices[Each] => {
    const { value, base } = choose<unknown>(options[role], env[`CLEW_${role.toUpperCase()}`], written.models?.[role]);
    return (typeof value === "string" ? parseModel(value, base) : (value ?? fallback)) as ModelChoices[Each];
  };

  const uploads = choose(undefined, env.CLEW_UPLOADS, written.uploads);
  const cache = choose(undefined, env.CLEW_MODEL_CACHE, written.models?.cache);

  const cacheDir = userCacheDir(env, process.platform, homedir());
  const ownFolderIn = (parent: string) =>
    isAddress(location)
      ? join(parent, "stores", contentHash(location.replace(/\/\/.*@/, "//")).slice(0, 12))
      : location;

  const embedder = resolveEmbedderServer(options.embedder, env, written.models?.embedder) ?? modelFor("embedder");
  const reranker = resolveRerankerServer(options.reranker, env, written.models?.reranker) ?? modelFor("reranker");
  const isEmbedderOfRun = options.embedder !== undefined || env.CLEW_EMBEDDER || env.CLEW_EMBEDDER_MODEL;
  const judge = modelFor("judge", reranker !== false && DEFAULT_MODELS.judge);
  const llm = options.llm === false || isCustomLlm(options.llm) ? undefined : resolveLlm(options.llm, env, written.llm);

  return {
    cwd,
    ...found,
    sources: {
      cwd,
      folder: join(ownFolderIn(dirname(cacheDir)), ".sources"),
      github: resolveGitHub(env),
      types: options.sourceTypes ?? (await loadSourceTypes(env.CLEW_SOURCE_TYPES, cwd)),
    },
    uploads: uploads.value
      ? resolvePath(uploads.value, uploads.base)
      : isAddress(location)
        ? join(dataFolder(env), "stores")
        : join(location, ".uploads"),
    ocr: parseOcr(choose(options.ocr, env.CLEW_OCR, written.ocr).value ?? "eng"),
    imageEmbedder: options.imageEmbedder,
    language: parseLanguage(options.language ?? (env.CLEW_LANGUAGE || written.language)),
    embedder: {
      choice: embedder,
      origin: isEmbedderOfRun ? "run" : written.models?.embedder ? "file" : "default",
      key: env.CLEW_EMBEDDER_KEY,
    },
    models: {
      embedder,
      reranker,
      reader: modelFor("reader"),
      judge,
      checker: modelFor("checker", Boolean(judge) && DEFAULT_MODELS.checker),
    },
    llm,
    ownLlm: isCustomLlm(options.llm) ? options.llm : undefined,
    ...resolveScaling(inputs, options),
    ofFeatures: new Map(features.map((feature) => [feature, feature.resolve(inputs, options)])),
    search: resolveSearch(options.search, env, written.search ?? {}),
    cache: options.cache ?? true,
    modelOptions: {
      cacheDir: cache.value ? resolvePath(cache.value, cache.base) : cacheDir,
      endpoint: env.HF_ENDPOINT || "https://huggingface.co",
      token: env.HF_TOKEN || undefined,
      offline: options.offline ?? isOn(env.CLEW_OFFLINE || env.HF_HUB_OFFLINE) ?? written.models?.offline ?? false,
      threads:
        wholeNumber("CLEW_THREADS", env.CLEW_THREADS, 1, 64) ??
        written.models?.threads ??
        Math.min(availableParallelism(), MAX_THREADS_BY_DEFAULT),
      usesProcesses: options.modelProcesses ?? false,
      onNotice: options.onNotice,
    },
  };
}

function parseModel(name: string, base: string): string | false {
  if (/^(?:none|off|false)$/i.test(name)) return false;
  return isAbsolute(name) || /^[.~]/.test(name) ? resolvePath(name, base) : name;
}

function parseLanguage(name: string | null | undefined): LanguageName | undefined {
  const language = LANGUAGES.find((known) => known === name?.toLowerCase());
  if (language || !name) return language;
  throw new ClewError(
    "bad-settings",
    `There is no stemmer for the language "${name}".`,
    `Choose one of: ${LANGUAGES.join(", ")}.`,
  );
}

function parseOcr(languages: string | false): string | false {
  if (languages === false || /^(?:none|off|false)$/i.test(languages)) return false;
  if (/^\w+(?:\+\w+)*$/.test(languages)) return languages;
  throw new ClewError(
    "bad-settings",
    `The languages for OCR are "${languages}".`,
    "Write them as Tesseract does: eng+deu.",
  );
}

function wholeNumber(
  what: string,
  value: string | number | undefined,
  least: number,
  most: number,
): number | undefined {
  if (value === undefined || value === "") return undefined;
  if (Number.isInteger(Number(value)) && Number(value) >= least && Number(value) <= most) return Number(value);
  throw new ClewError("bad-settings", `${what} is "${value}".`, `Make it a whole number from ${least} to ${most}.`);
}
