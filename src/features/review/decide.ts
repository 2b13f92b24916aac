/** Lists the review queue, and accepts or rejects its items. */
import { requireAnchor } from "../../core/graph/identity/anchors.ts";
import { describeAll } from "../../core/graph/identity/describe.ts";
import { identifiersOf, keysFor } from "../../core/graph/identity/entity.ts";
import { ClewError } from "../../core/model/errors.ts";
import type { Decision, Ruling } from "../../core/model/graph/decision.ts";
import type { CallOptions } from "../../core/model/progress.ts";
import type { ViewOptions } from "../../core/model/scope.ts";
import type { Caller } from "../../core/runtime/caller.ts";
import type { Context } from "../../core/runtime/connection.ts";
import { saveDecisions } from "./decision-log.ts";
import { queueMerges, readDistinctPairs } from "./merge-queue.ts";
import { queueProposals } from "./proposals.ts";
import { type QueuedItem, queueEdges, queueUnclearNames, queueUnmapped } from "./queue.ts";
import { REVIEW_KINDS, type ReviewItem } from "./review-item.ts";

const MIN_ID_LENGTH = 6;

/** Lists what waits for a person, by kind. Merge candidates need embedding, so they are only sought when wanted. */
export function listQueue(caller: Caller, options: ViewOptions & { only?: ReviewItem["kind"] }): Promise<ReviewItem[]> {
  return caller.connection.run(options, async (context) => {
    const kinds = options.only === undefined ? REVIEW_KINDS : [options.only];
    const queued = [
      ...(await readFindingItems(caller, options, "waiting")),
      ...(kinds.includes("merge") ? await readMergeItems(caller, options, context) : []),
    ];
    return kinds.flatMap((kind) =>
      queued.map(({ item }) => item).filter((item): item is ReviewItem => item.kind === kind),
    );
  });
}

export function acceptItems(
  caller: Caller,
  ids: readonly string[],
  options: CallOptions & { entity?: string },
): Promise<Decision[]> {
  return decideOn(caller, ids, options, async ({ item, accept, nameId }) => {
    if (accept) return [accept, `Accepted: ${item.summary}`];
    if (options.entity === undefined)
      throw new ClewError(
        "bad-usage",
        `"${item.summary}" needs an answer.`,
        `Add --entity with one of: ${item.candidates!.map(({ id }) => id).join(", ")}.`,
      );

    const meant = await caller.readGraph(options, (resolver) =>
      requireAnchor(resolver, options.entity!, [item.candidates![0]!.type]),
    );
    if (!item.candidates!.some(({ id }) => id === meant.id))
      throw new ClewError(
        "bad-usage",
        `${meant.name} is not one of those with that name.`,
        "Choose one that `clew review` lists, or use `clew link`.",
      );
    return [
      { kind: "means", name: nameId!, entity: keysFor(meant) },
      `${item.summary} It is ${Object.values(identifiersOf(meant))[0] ?? options.entity}`,
    ];
  });
}

/** Rejecting an edge rejects its present evidence, and not what a document may say later. */
export function rejectItems(caller: Caller, ids: readonly string[], options: CallOptions): Promise<Decision[]> {
  return decideOn(caller, ids, options, async ({ item, reject }) => [reject!, `Rejected: ${item.summary}`]);
}

function readFindingItems(caller: Caller, options: ViewOptions, only?: "waiting"): Promise<QueuedItem[]> {
  return caller.readGraph(options, async (resolver, { ontology }) => [
    ...(await queueUnclearNames(resolver)),
    ...(await queueEdges(resolver, ontology, only)),
    ...(await queueProposals(resolver, ontology)),
    ...(await queueUnmapped(resolver)),
  ]);
}

/** The edges as answers show them. Those at a tag or a namesake have other ids there than in the graph. */
function readAnswerEdges(caller: Caller, options: ViewOptions): Promise<QueuedItem[]> {
  return caller.readGraph(options, (resolver, { ontology }) => queueEdges(resolver.for("question"), ontology));
}

async function readMergeItems(caller: Caller, options: ViewOptions, context: Context): Promise<QueuedItem[]> {
  const { ontology, all, distinct } = await caller.readGraph(options, async (resolver, locked) => ({
    ontology: locked.ontology,
    all: await describeAll(resolver),
    distinct: await readDistinctPairs(resolver),
  }));
  return queueMerges(all, ontology, distinct, context);
}

/** Finds the item that each id, or the start of one, names. Nothing is saved unless all are found. */
function decideOn(
  caller: Caller,
  ids: readonly string[],
  call: CallOptions,
  decide: (queued: QueuedItem) => Promise<[Ruling, string]>,
): Promise<Decision[]> {
  return caller.connection.run(call, async (context) => {
    const wanted = [...new Set(ids)];
    const matching = (id: string, among: QueuedItem[]) =>
      id.length < MIN_ID_LENGTH ? [] : among.filter(({ item }) => item.id.startsWith(id));

    let queued = await readFindingItems(caller, call);
    for (const readMore of [() => readAnswerEdges(caller, call), () => readMergeItems(caller, call, context)]) {
      const missing = wanted.filter((id) => matching(id, queued).length === 0);
      const more = missing.length > 0 ? await readMore() : [];
      queued = [...queued, ...new Set(missing.flatMap((id) => matching(id, more)))];
    }

    const decided = [];
    for (const id of wanted) {
      const [found, other] = matching(id, queued);
      if (!found || other)
        throw new ClewError(
          other ? "ambiguous" : "not-found",
          `${other ? "Several items have" : "No item or edge has"} the id ${id}.`,
          "`clew review` lists them, and --json gives their whole ids.",
        );
      decided.push(await decide(found));
    }
    return saveDecisions(decided, context);
  });
}
