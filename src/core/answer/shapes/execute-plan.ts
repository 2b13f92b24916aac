import type { GraphReader } from "../../graph/executor/graph-reader.ts";
import { PlanExecutor } from "../../graph/executor/plan-executor.ts";
import { describeEntities } from "../../graph/identity/describe.ts";
import { type Entity, nodeOf } from "../../graph/identity/entity.ts";
import type { EntityResolver } from "../../graph/identity/entity-resolver.ts";
import { offerMerge } from "../../graph/identity/merge-offers.ts";
import { nameKey } from "../../model/graph/referent.ts";
import type { Ontology } from "../../model/ontology/ontology.ts";
import type { Plan } from "../../model/plan.ts";
import type { Finding, Page } from "../answer.ts";
import { nounFor } from "../parse/describe-plan.ts";
import { answerWithConnection } from "./connection.ts";
import { answerWithLookup } from "./lookup.ts";
import { answerWithMembers } from "./set-and-count.ts";
import { summariseEntities } from "./synthesis.ts";

const MAX_CANDIDATES = 10;

/** Answers a plan from the graph alone, with no model. */
export async function executePlan(
  plan: Plan,
  entityResolver: EntityResolver,
  ontology: Ontology,
  page: Page,
  { signal, graph, stressesNow = false }: { signal?: AbortSignal; graph?: GraphReader; stressesNow?: boolean },
): Promise<Finding> {
  if (plan.to) return answerWithConnection(plan, entityResolver, ontology, signal);

  const executor = new PlanExecutor(entityResolver, ontology, signal, graph);
  executor.stressesNow = stressesNow;
  const setPlan = { ...plan, of: plan.of! };
  let finding: Finding;

  if (plan.shape === "synthesis") {
    const members = await executor.members(setPlan.of);
    const isOne = members.length === 1 || (members.length > 0 && setPlan.of.named);
    if (members.length > 1 && !isOne)
      return reportAmbiguity(
        `the ${nounFor(setPlan.of.type)}`,
        members.map(({ entity }) => entity),
        "synthesis",
        entityResolver,
      );
    finding = isOne
      ? await summariseEntities(members, entityResolver, signal)
      : { status: "refused", shape: "synthesis" };
  } else finding = await (plan.shape === "path" ? answerWithLookup : answerWithMembers)(setPlan, executor, page);

  const { log } = executor;

  // The amounts that could not be compared may be the very ones asked for, so "none" and "no" are not safe answers.
  const isNoneKnown = !finding.rows?.length && !finding.count && (plan.isYesOrNo || log.uncompared === "all");
  const isDenied = plan.isYesOrNo && finding.answer === (plan.expectsNone ? "yes" : "no");
  if (log.unclearCurrency || (log.uncompared && (isNoneKnown || isDenied)))
    finding = { status: "refused", shape: finding.shape };

  return {
    ...finding,
    notes: [...(finding.notes ?? []), ...log.notes],
    ...(log.caveats.length > 0 && { caveats: log.caveats }),
    telemetry: { ...executor.routes.walked, ...finding.telemetry },
  };
}

/** Lists the entities that some words may mean, instead of guessing one. */
export async function reportAmbiguity(
  words: string,
  entities: readonly Entity[],
  shape: Finding["shape"],
  entityResolver: EntityResolver,
): Promise<Finding> {
  const described = await describeEntities(entityResolver, entities);
  const which = described.length > MAX_CANDIDATES ? `${described.length}, such as these` : "these";
  const isOneName = new Set(described.map(({ node }) => nameKey(node.name))).size === 1;
  const wayOut = isOneName ? "its identifier or id" : "its full name or an identifier";
  const offer = offerMerge(described.map(({ entity }) => entity));
  return {
    status: "ambiguous",
    shape,
    notes: [`"${words}" may mean any of ${which}. Ask again with ${wayOut}.`, ...(offer ? [offer] : [])],
    candidates: described.slice(0, MAX_CANDIDATES).map(({ node, mentions }) => ({
      ...nodeOf(node),
      score: 1,
      anchor: words,
      identifiers: node.identifiers,
      citation: mentions[0]!.citation,
    })),
  };
}
