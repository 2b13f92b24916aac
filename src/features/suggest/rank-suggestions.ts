import { append } from "../../core/algorithms/groups.ts";
import type { Citation, DocumentRef } from "../../core/model/document.ts";
import type { ViewRequest } from "../../core/model/scope.ts";
import { shareOf } from "../../core/search/query/passages.ts";
import { type Hit, type Retrieval, type RetrievalContext, retrieve } from "../../core/search/retrieve.ts";
import { cite } from "../../core/store/citation.ts";
import { plainText } from "../../core/text/markup.ts";

/** The kinds of document that are suggested, unless the scope names others. */
const NOTES_AND_PAPERS = [
  "markdown",
  "canvas",
  "evernote",
  "org",
  "text",
  "memo",
  "pdf",
  "entry",
  "word",
  "odt",
  "slides",
  "epub",
  "notebook",
  "html",
  "web",
  "jsonl",
];

const MAX_PASSAGES_ASKED = 12;
const MAX_PASSAGE_LENGTH = 1200;
const HITS_EACH = 30;
const WORDS_IN_A_REASON = 4;

/** A hit must share this many words with the query, because a search always has a best hit, however poor. */
const MIN_SHARED_WORDS = 2;

/** As in reciprocal rank fusion (Cormack et al., 2009), with a small constant so that the first hits stand out. */
const RANK_OFFSET = 5;

export interface Suggestion {
  document: DocumentRef;
  score: number;
  reason: string;
  /** The document's most relevant sentence. */
  citation: Citation;
}

export interface Work {
  /** The text of the work, in passages. */
  passages: readonly string[];
  /** Whether a document is part of the work itself, and so is not to be suggested. */
  own: (document: DocumentRef, source: string) => boolean;
}

/** Searches for a sample of a work's passages, and ranks documents by the sum of their reciprocal ranks. */
export async function rankSuggestions(
  work: Work,
  view: ViewRequest,
  limit: number,
  context: RetrievalContext,
): Promise<Suggestion[]> {
  const step = Math.max(1, work.passages.length / MAX_PASSAGES_ASKED);
  const asked = work.passages.filter((_, at) => Math.floor(at / step) !== Math.floor((at - 1) / step));
  const matches = new Map<string, { hit: Hit; retrieval: Retrieval; score: number }[]>();

  for (const [done, passage] of asked.entries()) {
    context.onProgress?.({ stage: "compare", subject: "passages", done, total: asked.length });
    const text = plainText(passage).slice(0, MAX_PASSAGE_LENGTH);
    const request = {
      text,
      view: { ...view, kinds: view.kinds ?? NOTES_AND_PAPERS },
      mode: "hybrid" as const,
      count: HITS_EACH,
      roles: [],
    };
    const retrieval = await retrieve(request, context);

    const seen = new Set<string>();
    for (const hit of retrieval.hits) {
      const { document, source } = hit.passage.unit;
      if (work.own(document, source) || seen.has(document.uri) || sharedWords(hit, retrieval).length < MIN_SHARED_WORDS)
        continue;
      append(matches, document.uri, { hit, retrieval, score: 1 / (RANK_OFFSET + seen.size) });
      seen.add(document.uri);
    }
  }

  const suggestions = [...matches.values()].map((own): Suggestion => {
    const { hit, retrieval } = own.reduce((best, each) => (each.score > best.score ? each : best));
    const { unit, sentences } = hit.passage;
    const [sentence] = sentences.toSorted(
      (left, right) => shareOf(retrieval.question, right.terms) - shareOf(retrieval.question, left.terms),
    );

    const words = new Intl.ListFormat("en-GB").format(
      sharedWords(hit, retrieval)
        .slice(0, WORDS_IN_A_REASON)
        .map((word) => `"${word}"`),
    );
    const reach = own.length > 1 ? `, and is like ${own.length} of the ${asked.length} passages compared` : "";
    return {
      document: unit.document,
      score: Number((own.reduce((sum, { score }) => sum + score, 0) / asked.length).toPrecision(4)),
      reason: `It also speaks of ${words}${reach}.`,
      citation: cite(unit, sentence),
    };
  });
  return suggestions
    .sort((left, right) => right.score - left.score || (left.document.uri < right.document.uri ? -1 : 1))
    .slice(0, limit);
}

/** The words that a hit shares with the query, the rarest first, spelt as in the hit. */
function sharedWords({ passage: { words, places } }: Hit, { question }: Retrieval): string[] {
  const shared = new Map(
    words.flatMap((word, at) =>
      places[at]! >= 0 && /^\p{L}[\p{L}\p{M}\p{P}]*\d{0,3}$/u.test(word.text)
        ? [[places[at]!, word.text] as const]
        : [],
    ),
  );
  return [...shared]
    .sort(([left], [right]) => question.terms[right]!.idf - question.terms[left]!.idf)
    .map(([, word]) => word);
}
