/** How far a long piece of work has come. */
export interface Progress {
  /**
   * `download` and `read` count bytes, `fetch` pages, `look` files of pictures, `extract` and `entail` documents, `embed` units,
   * `llm` units or the tokens of an answer, `compare` a file's sentences, `evaluate` questions, and `discover` hundredths. `copy` is a backup or a restore.
   */
  stage:
    | "download"
    | "fetch"
    | "read"
    | "look"
    | "extract"
    | "embed"
    | "entail"
    | "llm"
    | "copy"
    | "compare"
    | "discover"
    | "evaluate";
  /** The model or source being worked on. */
  subject: string;
  done: number;
  /** The total, which is absent until it is known. */
  total?: number;
}

/** Something the user should know that is no failure, in one line. */
export interface Notice {
  code: string;
  message: string;
}

export const NOT_EMBEDDED: Notice = {
  code: "not-embedded",
  message: "Some passages are not embedded yet, so only their words are matched. `clew sync` embeds them.",
};

/** The options of every call that may take long. */
export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Throttles a progress callback: it passes on the first report, and then at most one every `ms`. */
export function atMostEvery(ms: number, tell: (progress: Progress) => void): (progress: Progress) => void {
  let nextAt = 0;
  return (progress) => {
    if (performance.now() < nextAt) return;
    nextAt = performance.now() + ms;
    tell(progress);
  };
}
