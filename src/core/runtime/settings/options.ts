import type { Checker, Embedder, ImageEmbedder, Judge, LanguageModel, Reader, Reranker } from "../../model/models.ts";
import type { Notice } from "../../model/progress.ts";
import type { SourceType } from "../../model/source.ts";
import type { VectorIndex } from "../../model/vector-index.ts";
import type { EmbedderSettings } from "../../models/embedder/server-embedder.ts";
import type { LlmSettings } from "../../models/llm/llm-settings.ts";
import type { RerankerSettings } from "../../models/reranker/server-reranker.ts";
import type { LanguageName } from "../../text/language.ts";
import type { SearchSettings } from "./search-settings.ts";

/** The options of `Clew.open` that belong to no feature. */
export interface CoreOptions {
  /** A folder or a `postgres://` address. The default is the nearest `.clew/`, else the user's data folder. */
  store?: string;
  /** The path of the settings file. The default is the `clew.yaml` that belongs to the store, if there is one. */
  settings?: string;
  /** @internal Reads as this person. Without it the caller is the store's owner, and reads everything. */
  as?: string;
  /** What relative paths start from, and where the search for a store begins. */
  cwd?: string;
  /** Chooses the stemmer and stop words. The store keeps it, and a change reindexes at the next `add` or `sync`. */
  language?: LanguageName;
  /**
   * Each is your own model, a name on the Hugging Face hub, a folder, or `false` for none. The embedder may also be an
   * OpenAI-compatible server. A store keeps its first embedder until `sync({ changeEmbedder: true })`.
   */
  embedder?: Embedder | EmbedderSettings | string | false;
  /** The reranker may also be a server with `/rerank`. */
  reranker?: Reranker | RerankerSettings | string | false;
  reader?: Reader | string | false;
  /** The judge confirms what the reranker picks, so by default there is none without a reranker. */
  judge?: Judge | string | false;
  /** The checker finds facts in prose, and checks an LLM's claims. By default there is none without a judge. */
  checker?: Checker | string | false;
  /** How `search` ranks where a call does not say. */
  search?: SearchSettings;
  /** Gives images vectors of their own, for `search` in the mode `image`. */
  imageEmbedder?: ImageEmbedder;
  /**
   * The languages in which Tesseract reads images and scans, as in `eng+deu`, or `false` not to use it. The default is
   * `eng`.
   */
  ocr?: string | false;
  /** Your own types of source. */
  sourceTypes?: readonly SourceType[];
  /**
   * An OpenAI-compatible server or your own model, or `false` for none. It writes prose, and after `extraction.on()`
   * adds facts to the graph.
   */
  llm?: LlmSettings | LanguageModel | false;
  /**
   * What finds the nearest passages: `exact`, the default; `hnsw`, on PostgreSQL; the address of a Qdrant collection;
   * or an index of your own, which Clew keeps in step with the store.
   */
  vectorIndex?: VectorIndex | string;
  /** The `postgres://` address of a read replica. */
  replica?: string;
  /** `false` works every question out afresh. By default a result is kept in memory until the store changes. */
  cache?: boolean;
  /** Never download a model. */
  offline?: boolean;
  /** Whether a search starts to re-embed the store, after its embedder has been changed. The default is true. */
  background?: boolean;
  /**
   * Runs the local models in processes of their own, so that one question's model work holds up no other request.
   * It suits a server, and costs about 50 MB a model.
   */
  modelProcesses?: boolean;
  /**
   * Opens a store that is damaged, for `doctor`, `backup`, `rebuild` and `restore`. Any other call fails until it is
   * mended.
   */
  allowDamaged?: boolean;
  /** Told of what is worth knowing and is no failure, such as a download or a missing model. */
  onNotice?: (notice: Notice) => void;
}
