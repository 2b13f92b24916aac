/** Finds the passages in which a fact that the graph lacks is most likely stated: those that name both its ends. */
import { type Lead, MAX_LEAD_CHARACTERS, MAX_LEADS } from "../../model/answer.ts";
import type { Condition, EntitySet } from "../../model/plan.ts";
import { cite, partOfCitation } from "../../store/citation.ts";
import type { StoredUnit } from "../../store/view-transaction.ts";
import { sentenceSpans } from "../../text/sentences.ts";
import type { Member } from "../executor/member.ts";
import type { PlanExecutor } from "../executor/plan-executor.ts";
import type { Entity } from "../identity/entity.ts";
import type { Certainty } from "./certainty.ts";
import { findProseNaming, proseNamesOf, readFirstUnits, runsOf } from "./prose-naming.ts";
import { relationWordTest } from "./unread-statements.ts";

const MAX_ENDS_SOUGHT = 50;

/** What a passage scores for naming the other end, in its key sentence or elsewhere, and for a word of the relation. */
const SCORES = { inSentence: 4, inPassage: 3, relationWord: 1 };

/** The names of a fact's two ends, as `nameKey` gives them, and a test for the relation's own words. */
interface Sought {
  near: ReadonlySet<string>;
  far: ReadonlySet<string>;
  hasRelationWord(sentence: string): boolean;
}

/**
 * One end is each of `members`, which seem to lack the fact, or else the first entity that the set names. The other is
 * another named entity, or else any entity that the relation could lead to. A passage that names only one end comes
 * last, and is kept because the graph may not know the other at all.
 */
export async function findLeads(
  set: EntitySet,
  members: readonly Member[],
  { doubts }: Certainty,
  executor: PlanExecutor,
): Promise<Lead[]> {
  const { transaction, ontology } = executor;
  const named: Member[][] = [];
  for (const each of namedSetsIn(set))
    named.push(await executor.members({ type: each.type, named: each.named, where: [] }));

  const nears = (members.length > 0 ? members : (named[0] ?? [])).slice(0, MAX_ENDS_SOUGHT).map(({ entity }) => entity);
  const ids = (
    await findProseNaming(
      transaction,
      nears.map((entity) => entity.members),
    )
  ).flat();
  if (ids.length === 0) return [];

  const relations = doubts.flatMap(({ relation }) => ontology.relations.get(relation ?? "") ?? []);
  const others = named.flat().flatMap(({ entity }) => (nears.includes(entity) ? [] : entity));
  const types = relations.flatMap(({ from, to }) => (from.includes(nears[0]!.type) ? to : from));
  const fars = others.length > 0 ? others : await entitiesOf(types, executor);

  const hasRelationWord = await relationWordTest(relations, transaction);
  const sought: Sought = { near: namesOfAll(nears), far: namesOfAll(fars), hasRelationWord };

  const units = await readFirstUnits(transaction, ids);
  return units
    .flatMap((unit) => leadIn(unit, sought) ?? [])
    .sort((left, right) => right.score - left.score)
    .slice(0, MAX_LEADS)
    .map(({ lead }) => lead);
}

async function entitiesOf(types: string[], { graph }: PlanExecutor): Promise<Entity[]> {
  const referents = types.length > 0 ? await graph.coverage?.resolver.all(types) : undefined;
  return (referents ?? []).flatMap(([, entities]) => entities);
}

const namesOfAll = (entities: readonly Entity[]): Set<string> =>
  new Set(proseNamesOf([...new Set(entities)].flatMap((entity) => entity.members)));

function namedSetsIn(set: EntitySet): EntitySet[] {
  const within = (condition: Condition): EntitySet[] =>
    "anyOf" in condition ? condition.anyOf.flatMap(within) : "via" in condition ? namedSetsIn(condition.to) : [];
  return [...(set.named ? [set] : []), ...set.where.flatMap(within)];
}

function leadIn(unit: StoredUnit, { near, far, hasRelationWord }: Sought): { lead: Lead; score: number } | undefined {
  const inPassage = [...runsOf(unit.text), ...runsOf([unit.title, ...unit.headings].join(" "))];
  const scored = sentenceSpans(unit.text).flatMap((span) => {
    const text = unit.text.slice(span.start, span.end);
    const runs = runsOf(text);
    const own = runs.find((run) => near.has(run));
    if (own === undefined) return [];

    const isFar = (run: string) => run !== own && far.has(run);
    const forFar = runs.some(isFar) ? SCORES.inSentence : inPassage.some(isFar) ? SCORES.inPassage : 0;
    return [{ span, score: forFar + (hasRelationWord(text) ? SCORES.relationWord : 0) }];
  });
  const [best] = scored.sort((left, right) => right.score - left.score);
  if (!best) return undefined;

  const whole = cite(unit);
  const key = { start: best.span.start, end: Math.min(best.span.end, best.span.start + MAX_LEAD_CHARACTERS) };
  const sentence = partOfCitation(whole, key);
  const quoted = whole.quote.length <= MAX_LEAD_CHARACTERS ? whole : sentence;
  return { lead: { ...quoted, keySentence: { start: sentence.start, end: sentence.end } }, score: best.score };
}
