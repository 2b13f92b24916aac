/**
 * Themes are groups of passages, from several documents, that use the same words and link to the same things.
 *
 * 1. Each passage becomes a vector of its words and links, with a weight that is low in a hub (sample.ts, weigh.ts).
 * 2. Each is joined to the passages of other documents that are most like it, and Leiden divides that graph.
 * 3. Each group is named by its distinctive words, and shown by sentences that use them (keywords.ts, describe.ts).
 *
 * For example, three notes say "garlic" and "compost" and two say "mainsail". An index links to all five. It has no
 * prose, so its edges are weak and the two groups stay apart: "Garlic and compost", and "Mainsail".
 *
 * Registers and one-line records all use the same words. Where a locked ontology's facts prevail, the
 * themes are the communities of the graph.
 */
import { EntityResolver } from "../../../core/graph/identity/entity-resolver.ts";
import { ClewError } from "../../../core/model/errors.ts";
import { countUnitsWithFacts } from "../../../core/store/graph/evidence.ts";
import { latestVersion } from "../../../core/store/graph/ontologies.ts";
import type { ViewTransaction } from "../../../core/store/view-transaction.ts";
import { analyzerFor } from "../../../core/text/analyzer.ts";
import { type Detector, divide, largestFirst } from "../algorithms/community-hierarchy.ts";
import { labelPropagation } from "../algorithms/label-propagation.ts";
import { leiden } from "../algorithms/leiden.ts";
import { neighbourGraph } from "../algorithms/nearest-neighbours.ts";
import { seededRandom, upTo } from "../algorithms/random.ts";
import { type CommunityRequest, findCommunities } from "../communities.ts";
import { FactGraph, listed } from "../fact-graph.ts";
import type { Discovery, Hypothesis } from "../hypothesis.ts";
import { runSteps, type SeededCall } from "../run-steps.ts";
import { describeThemes, type Theme } from "./describe.ts";
import { samplePassages } from "./sample.ts";
import { TopicWords } from "./topic-words.ts";
import { weigh } from "./weigh.ts";

/** A store is built on facts if more than this share of its passages are rows or sentences that state one. */
const FACT_SHARE = 1 / 3;
const WORDS_IN_A_NAME = 3;
const LEADING_DOCUMENTS = 5;

export async function findThemes(
  transaction: ViewTransaction,
  request: CommunityRequest,
  call: SeededCall,
): Promise<Discovery> {
  const found = (await isBuiltOnFacts(transaction)) ? undefined : await findInText(transaction, request, call);
  if (found) return found;

  const graph = await FactGraph.of(await EntityResolver.of(transaction, call.signal), call);
  return graph.cited(await findCommunities(graph, request));
}

async function isBuiltOnFacts(transaction: ViewTransaction): Promise<boolean> {
  if ((await latestVersion(transaction.sql)) === 0) return false;
  return (await countUnitsWithFacts(transaction, ["record", "phrase"])) > FACT_SHARE * transaction.view.sizeInScope;
}

/** Gives undefined if no theme has any prose to show it. */
async function findInText(
  transaction: ViewTransaction,
  { method, within, limit, withMembers }: CommunityRequest,
  call: SeededCall,
): Promise<Discovery | undefined> {
  const words = new TopicWords(await analyzerFor(transaction.state.language));
  const weighed = await runSteps("words", weigh(await samplePassages(transaction), words), call);
  const graph = await runSteps("passages", neighbourGraph(weighed.passages), call);

  const detectorAt =
    (resolution: number): Detector =>
    (part) =>
      method === "leiden"
        ? leiden(part, seededRandom(call.seed), resolution)
        : labelPropagation(part, seededRandom(call.seed));

  const rank = (among: Int32Array, groups: Int32Array[]): Promise<Theme[]> =>
    runSteps("themes", describeThemes(weighed, among, groups, words), call);

  const groups = largestFirst(await runSteps("themes", detectorAt(resolutionFor(graph.size))(graph), call));
  let themes = await rank(
    upTo(graph.size),
    groups.filter((nodes) => nodes.length > 1),
  );
  if (!themes.some(({ citations }) => citations.length > 0)) return undefined;

  for (const number of within?.split(".") ?? []) {
    const chosen = themes[Number(number) - 1];
    if (!chosen)
      throw new ClewError("not-found", `There is no theme ${within}.`, "`clew discover` lists them, with their ids.");
    const parts = await rank(chosen.nodes, await runSteps("themes", divide(graph, chosen.nodes, detectorAt(1)), call));
    themes = parts.length > 1 ? parts : [chosen];
  }

  const idOf = (place: number) => (within ? `${within}.${place + 1}` : String(place + 1));
  const documents = new Set(weighed.passages.map(({ document }) => document)).size;
  return {
    label: "discovery",
    hypotheses: themes.slice(0, limit).map((theme, place) => hypothesisOf(theme, idOf(place), withMembers)),
    method,
    nodes: [],
    edges: [],
    examined: { entities: 0, edges: 0, documents, passages: graph.size },
    groups: { count: themes.length },
  };
}

/** At modularity's usual resolution of 1, the small themes of a large collection are merged with their neighbours. */
const resolutionFor = (passages: number): number => Math.max(1, Math.log10(passages / 30));

function hypothesisOf({ words, documents, citations, score }: Theme, id: string, withMembers: boolean): Hypothesis {
  const name = listed(words.slice(0, WORDS_IN_A_NAME));
  return {
    text: name.replace(/^\p{Ll}(?!\p{Lu})/u, (letter) => letter.toUpperCase()),
    score: Number(score.toPrecision(4)),
    entities: [],
    edges: [],
    group: { id, size: documents.length },
    words,
    documents: withMembers ? documents : documents.slice(0, LEADING_DOCUMENTS),
    citations,
  };
}
