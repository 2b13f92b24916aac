import type { AnswerContext, AskRequest } from "./answer.ts";
import { lexiconOf } from "./parse/tagging/lexicon.ts";
import { planAndExecute, type Routed } from "./plan-and-execute.ts";

/**
 * Plans a question that has one unknown word, if the checker model is sure what that word means. The model is never
 * downloaded for this. Questions under `personal` are nearly all about notes, so they do not wait for it.
 */
export async function planByMeaning(
  unplanned: Routed,
  request: AskRequest,
  context: AnswerContext,
): Promise<Routed | undefined> {
  const { routing, ontology, valueIndex, finding } = unplanned;
  const { models, signal } = context;
  const isAvailable = models.chosen.checker !== undefined && !models.needsDownload("checker");
  if (!isAvailable || finding || routing.problem || ontology.name === "personal" || request.shape === "unit")
    return undefined;

  const { chooseMatch, possibleMatches } = await import("./parse/meaning/match-by-meaning.ts");
  const vocabulary = { lexicon: lexiconOf(ontology), valueIndex, names: new Map(), today: request.today };
  const matches = possibleMatches(routing.tokens, vocabulary);
  const checker = matches.length > 0 ? await models.checker({ ...context, waits: false }) : undefined;
  const match = checker && (await models.cpuSlots.run(signal, () => chooseMatch(matches, checker, { signal })));
  if (!match) return undefined;

  // A match that finds nothing may be a wrong one, so its "none" or "no" is not given.
  const routed = await planAndExecute(request, context, match.plan);
  if (routed.finding?.status !== "answered" || !routed.finding.count)
    return { ...unplanned, routing: { ...routing, fruitlessPlan: match.plan } };
  const remarks = [...match.remarks, ...(routing.remarks ?? [])];
  return { ...routed, routing: { ...routed.routing, notUnderstood: [], remarks } };
}
