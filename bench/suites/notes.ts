import { ask } from "../../src/answer/pipeline.ts";
import type { Citation } from "../../src/domain/document.ts";
import { splitNoteSets } from "../lib/data-sets.ts";
import { isGold, percentWithInterval, recall } from "../lib/metrics.ts";
import { peerSearcher } from "../lib/peers.ts";
import { clewSearcher } from "../lib/recall.ts";
import { startTable } from "../lib/report.ts";
import { modelSet, storeOf } from "../lib/stores.ts";

const HOPS = ["", "one hop", "two hops"];

/** On the half of the questions that may be studied, or on the half that is kept for scoring. */
export const notesSuite =
  (half: "studied" | "kept") =>
  async (data: string): Promise<void> => {
    const figures = new Map<string, Map<string, (number | boolean)[]>>();
    const note = (measure: string, set: string, value: number | boolean) => {
      const bySet = figures.get(measure) ?? figures.set(measure, new Map()).get(measure)!;
      for (const name of [set, "all"]) bySet.set(name, [...(bySet.get(name) ?? []), value]);
    };
    const [sets, models] = [splitNoteSets(data), modelSet(["embedder", "reranker", "reader"])];

    for (const set of sets) {
      const store = await storeOf(set);
      const searchers = {
        default: clewSearcher(store, "chain", ["embedder"]),
        "`--rerank`": clewSearcher(store, "chain", ["embedder", "reranker"]),
        "LanceDB hybrid": await peerSearcher("lancedb", set, store),
      };

      for (const labelled of set.questions.filter(({ fits }) => fits === (half === "studied"))) {
        const { question, gold } = labelled;
        for (const [name, searcher] of gold.length > 0 ? Object.entries(searchers) : [])
          note(`Recall@5, ${HOPS[gold.length]}: ${name}`, set.name, recall(await searcher(labelled), gold));

        const request = { text: question, view: {}, today: "2025-01-01", page: { offset: 0, limit: 1 } };
        const { status, claims, passages, telemetry } = await ask(request, { store, models });
        const shown = [...claims.flatMap(({ citations }) => citations), ...passages].map(({ document, quote }) => ({
          key: document.key,
          text: quote,
        }));
        const hasGold = gold.some((each) => shown.some((found) => isGold(found, each)));
        if (gold.length > 0) note("`ask` answers, with a gold passage", set.name, status === "answered" && hasGold);
        else note("`ask` refuses what is absent", set.name, status !== "answered");

        if (status !== "answered") continue;
        const isQuoted = ({ document, quote }: Citation) =>
          gold.some((each) => isGold({ key: document.key, text: quote }, each));
        const kind = (telemetry.evidence ?? 1) > 0.5 ? "firm" : "loose";
        note(
          `Of the ${kind} answers, those that quote gold words`,
          set.name,
          claims.some(({ citations }) => citations.some(isQuoted)),
        );
      }
    }

    const names = [...sets.map(({ name }) => name), "all"];
    const row = startTable(`Notes: the ${half} half`, ["", "Questions", ...names]);
    for (const [measure, bySet] of [...figures].sort(([left], [right]) => left.localeCompare(right)))
      row(measure, bySet.get("all")!.length, ...names.map((name) => percentWithInterval(bySet.get(name) ?? [])));
  };
