import type { CallOptions } from "../../domain/progress.ts";
import type { ModelSet } from "../../models/model-set.ts";
import type { Subject } from "../../store/memory/exchanges.ts";
import type { Analyzer } from "../../text/analyzer.ts";
import { capitalisedMentions } from "../../text/names.ts";
import { wordsOf } from "../../text/words.ts";

/** What naming the same entity adds to two questions' likeness. */
const FOR_A_SHARED_NAME = 0.2;

/** A question's words, the entities that it names, and its embedding if there is an embedder. */
export async function subjectOf(
  question: string,
  analyzer: Analyzer,
  context: { models: ModelSet } & CallOptions,
): Promise<Subject> {
  const { embedder } = await context.models.ready(["embedder"], context);
  const [vector] = (await embedder?.embed([question], { role: "query", signal: context.signal })) ?? [];
  const length = Math.hypot(...(vector ?? [])) || 1;

  const words = wordsOf(question);
  const names = capitalisedMentions(question, words, analyzer).filter(({ start }) => start > words[0]!.start);
  return {
    terms: [...new Set(analyzer.terms(words))],
    names: names.map(({ name }) => name),
    ...(vector && {
      embedding: { model: embedder!.model, values: Array.from(vector, (value) => Number((value / length).toFixed(3))) },
    }),
  };
}

/** About 0 for unrelated questions, and 1 or more for the same one. */
export function likeness(one: Subject, other: Subject): number {
  const shared = (left: readonly string[], right: readonly string[]) =>
    left.filter((each) => right.includes(each)).length;
  const [left, right] = [one.embedding, other.embedding];

  const cosine =
    left && left.model === right?.model
      ? left.values.reduce((sum, value, at) => sum + value * (right.values[at] ?? 0), 0)
      : shared(one.terms, other.terms) / Math.sqrt(one.terms.length * other.terms.length || 1);
  return cosine + (shared(one.names, other.names) > 0 ? FOR_A_SHARED_NAME : 0);
}
