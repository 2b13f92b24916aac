/**
 * Finds the lasting facts that may no longer hold. Extraction can miss the sentence that ends a fact, so a fact from a
 * dated document is in doubt once later prose names either of its ends.
 */
import { spokenName } from "../../model/ontology/ontology.ts";
import { OF_RECORDS } from "../../store/graph/records.ts";
import { StatedDays, unitsOfCitations } from "../../store/index/stated-days.ts";
import type { Member } from "../executor/member.ts";
import type { PlanExecutor } from "../executor/plan-executor.ts";
import type { Gap } from "./gap-finder.ts";
import { findProseNaming } from "./prose-naming.ts";

const MAX_FACTS = 200;

/** Gives the first such fact among those that the members rest on, with the date of its newest evidence. */
export async function findSuperseded(members: readonly Member[], executor: PlanExecutor): Promise<Gap[]> {
  const { transaction, routes } = executor;
  const facts = [...new Set(members.flatMap((member) => member.routes.flat()))]
    .filter(({ type }) => routes.takenAsCurrent.has(type))
    .filter(({ parts }) => parts.every(({ evidence }) => !OF_RECORDS.includes(evidence.extractor)))
    .slice(0, MAX_FACTS);
  if (facts.length === 0) return [];

  const days = await StatedDays.in(transaction);
  const quotes = facts.flatMap(({ parts }) => parts.map(({ evidence }) => evidence));
  const units = await unitsOfCitations(transaction, quotes);
  const dayOf = new Map(quotes.map((quote, index) => [quote, days.of(units[index] ?? -1)]));
  const naming = await findProseNaming(
    transaction,
    facts.map(({ source, target }) => [...source.members, ...target.members]),
  );

  for (const [index, { source, type, target, parts }] of facts.entries()) {
    const stated = latestOf(parts.map(({ evidence }) => dayOf.get(evidence)));
    const named = latestOf(naming[index]!.map((unit) => days.of(unit)));
    if (!stated || !named || named <= stated) continue;

    const fact = `${source.name} ${spokenName(type)} ${target.name}`;
    const reason = `"${fact}" was last found on ${stated}, and documents as late as ${named} may have changed it`;
    return [{ reason, isOpenEnded: false }];
  }
  return [];
}

const latestOf = (days: readonly (string | undefined)[]): string | undefined => days.filter(Boolean).sort().at(-1);
