import { isAmongOwnKind } from "../../../model/ontology/ontology.ts";
import type { Step } from "../../../model/plan.ts";
import { isPastForm } from "../../../text/english/inflections.ts";
import { type End, otherEnd } from "../tagging/senses.ts";
import { isCue, type NounPhrase, type ParseState, type RelationPhrase } from "./parse-state.ts";

const MAX_STEPS = 4;
/** Notes' properties join nearly any two kinds within three steps, so a longer chain means nothing. */
const MAX_PROPERTY_STEPS = 2;
const MAX_UNSAID_STEPS = 3;
const MAX_TREES_TRIED = 500;
const MAX_NOUN_PHRASES = 6;
const FAR_DISTANCE = 10;
/**
 * Penalties that rank the trees. `unsaid` is for a step that no word names, and `dangling` for a relation with no far
 * end.
 */
const COST = { unsaid: 1, personal: 0.3, farRole: 2.5, same: 0.5, skipped: 0.1, strayRelation: 0.3, dangling: 1.5 };

/**
 * How a noun phrase is linked to its parent in the tree. With no child, a link only says that the parent has the
 * relation.
 */
export interface Link {
  parent: NounPhrase;
  child?: NounPhrase;
  via: Step[];
  /** The word for each step, where it has one. */
  relationPhrases: (RelationPhrase | undefined)[];
  /** The types at which the steps can start, and those at which they can end. */
  ends: [string[], string[]];
  cost: number;
}

/**
 * Joins the noun phrases into a tree rooted at the head, by a branch-and-bound search over the ontology's relations.
 * Each word for a relation must be one step. A step that no word names costs more, and so does a word that is far from
 * its noun phrases. Returns "unclear" if two different trees tie.
 *
 * In "payments that settled Acme's invoices", "settled" is the step from payments to invoices, and two unnamed steps,
 * `billedBy` and `signed`, lead from invoices to Acme.
 */
export function linkNounPhrases(state: ParseState, head: NounPhrase): Link[] | "unclear" | undefined {
  const others = state.nouns.filter((noun) => noun !== head);
  if (state.nouns.length > MAX_NOUN_PHRASES) return undefined;
  const inTurn = inLinkingOrder(others, head, state);
  let best: { links: Link[]; cost: number; isTied: boolean } | undefined;
  let tried = 0;

  const grow = (links: Link[], cost: number): void => {
    if (++tried > MAX_TREES_TRIED || (best && cost > best.cost + 1e-6)) return;
    const free = state.relationPhrases.filter((phrase) => !links.some((link) => link.relationPhrases.includes(phrase)));
    const child = inTurn[links.length];

    if (!child) {
      const dangling = free.map((phrase) => danglingLink(phrase, state));
      if (dangling.includes(undefined)) return;

      const all = [...links, ...(dangling as Link[])];
      const total = cost + free.length * COST.dangling;
      if (!state.nouns.every((noun) => !noun.isPronoun || noun.where.length > 0 || isNamedByAWord(noun, all, state)))
        return;
      if (best && Math.abs(total - best.cost) < 1e-6) best.isTied ||= signatureOf(all) !== signatureOf(best.links);
      else if (!best || total < best.cost) best = { links: all, cost: total, isTied: false };
      return;
    }

    const [placed, described] = [[head, ...inTurn.slice(0, links.length)], state.describedBy(child)];
    const parents =
      described && placed.includes(described) ? [described] : child === state.group?.noun ? [head] : placed;
    const options = parents
      .filter((parent) => parent === head || !parent.named)
      .flatMap((parent) => linksBetween(parent, child, free, state));
    for (const link of options.sort((left, right) => left.cost - right.cost)) grow([...links, link], cost + link.cost);
  };

  grow([], 0);
  if (!best || tried > MAX_TREES_TRIED) return undefined;
  state.cost += best.cost;
  return best.isTied ? "unclear" : best.links;
}

/**
 * Orders the noun phrases so that each follows its possible parents: the phrase that it describes and, for a name,
 * every noun.
 */
function inLinkingOrder(nouns: readonly NounPhrase[], head: NounPhrase, state: ParseState): NounPhrase[] {
  const depthOf = (noun: NounPhrase | undefined): number =>
    noun && noun !== head && state.describedBy(noun) ? 1 + depthOf(state.describedBy(noun)) : 0;
  const outward = [
    ...nouns.filter((noun) => noun.first >= head.first),
    ...nouns.filter((noun) => noun.first < head.first).reverse(),
  ];
  return outward.sort(
    (left, right) =>
      Number(Boolean(left.named)) - Number(Boolean(right.named)) ||
      Number(Boolean(left.isImplied)) - Number(Boolean(right.isImplied)) ||
      depthOf(left) - depthOf(right),
  );
}

const signatureOf = (links: readonly Link[]) => JSON.stringify(links.map(({ parent, via }) => [parent.first, via]));

/**
 * Whether a word names the step next to a pronoun, which has no type to imply one. "What is PAY-7 for?" and "Who is in
 * Finance?" may have a single unnamed step.
 */
function isNamedByAWord(noun: NounPhrase, links: readonly Link[], state: ParseState): boolean {
  const isAnything =
    /^(?:what|anything|everything)$/.test(state.items[noun.first]!.token.word) && state.relationPhrases.length === 0;
  const isAskingWhoIsIn = state.items
    .slice(noun.first, noun.first + 3)
    .map(({ token }) => token.word)
    .join(" ")
    .match(/^who (?:is|are|was) in$/);
  const mayBeUnsaid = ({ via, ends }: Link) =>
    via.length === 1 &&
    (isAnything || (isAskingWhoIsIn && ends[0].every((type) => state.ontology.entities.get(type)!.personLike)));
  return links.some(
    (link) =>
      (link.parent === noun && (link.relationPhrases[0] || mayBeUnsaid(link))) ||
      (link.child === noun && link.relationPhrases.at(-1)),
  );
}

/** Every chain of relations that could link a child to a parent, each with its cost. */
function linksBetween(
  parent: NounPhrase,
  child: NounPhrase,
  free: readonly RelationPhrase[],
  state: ParseState,
): Link[] {
  const { ontology, valueIndex } = state;
  const [low, high] = [Math.min(parent.first, child.first), Math.max(parent.first, child.first)];
  const nounsWithin = (from: number, to: number) =>
    state.nouns.filter((noun) => noun !== parent && noun !== child && noun.first > from && noun.first < to).length;
  // In "paid but with no payment", "paid" is a condition of its own.
  const isPartedFromChild = (at: number) =>
    state.items.slice(at, high).some((item) => isCue(item, "and")) &&
    !state.relationPhrases.some((phrase) => phrase.item.at > at && phrase.item.at < high);
  const strayOf = ({ item: { at } }: RelationPhrase) =>
    at < low
      ? nounsWithin(at, low) + 0.5
      : at > high
        ? nounsWithin(high, at) + 0.5
        : isPartedFromChild(at)
          ? FAR_DISTANCE
          : 0;

  // What follows a noun is likelier said of it than what comes before.
  const base =
    (nounsWithin(low, high) + Number(child.first < parent.first && !state.describedBy(child)) / 2) * COST.skipped;
  const links: Link[] = [];

  // In "Dana's manager reports to", the verb is not what joins Dana and her manager.
  const usable =
    state.describedBy(child) === parent && free.some((phrase) => phrase.noun === parent)
      ? free.filter((phrase) => phrase.noun)
      : free;

  const isOfAPerson = ({ relation }: Step) => {
    const { from, to } = ontology.relations.get(relation)!;
    return [from, to].some((types) => types.every((type) => ontology.entities.get(type)!.personLike));
  };

  const shared = parent.types.filter((type) => child.types.includes(type));
  const mayBeSame =
    !child.isPronoun &&
    !parent.isPronoun &&
    (!child.named || child.isNegated) &&
    !child.having &&
    !child.ranks &&
    !(parent.named && child.isImplied);
  if (shared.length > 0 && mayBeSame)
    links.push({ parent, child, via: [], relationPhrases: [], ends: [shared, shared], cost: base + COST.same });

  const extend = (
    types: string[],
    via: Step[],
    relationPhrases: (RelationPhrase | undefined)[],
    starts?: string[],
  ): void => {
    const ends = types.filter((type) => child.types.includes(type));
    if (
      via.length > 0 &&
      ends.length > 0 &&
      relationPhrases.every((phrase, place) => !phrase || fitsAt(phrase, via, place, parent, child, state))
    ) {
      const cost = relationPhrases.reduce(
        (sum, phrase, place) =>
          sum +
          (phrase
            ? strayOf(phrase) * COST.strayRelation
            : COST.unsaid + (isOfAPerson(via[place]!) ? COST.personal : 0)),
        base +
          (parent.isPronoun && !relationPhrases[0] ? COST.same : 0) +
          (via.length > 1 &&
          relationPhrases[0]?.noun === parent &&
          isAmongOwnKind(ontology.relations.get(via[0]!.relation)!)
            ? COST.farRole
            : 0),
      );
      links.push({ parent, child, via, relationPhrases, ends: [starts!, ends], cost });
    }
    if (via.length === (ontology.isDerived ? MAX_PROPERTY_STEPS : MAX_STEPS)) return;

    // Two entities that share only a person or a note are barely related, so a chain passes through one only if words
    // name the steps.
    const isIncidental =
      via.length > 0 &&
      types.every(
        (type) => ontology.entities.get(type)!.personLike || ontology.entities.get(type)!.madeFrom === "notes",
      );

    for (const relation of ontology.relations.values()) {
      const said = usable.filter(
        (phrase) => phrase.item.relation === relation.name && !relationPhrases.includes(phrase),
      );
      const mayBeUnsaid =
        !isIncidental &&
        valueIndex.relations.has(relation.name) &&
        relationPhrases.filter((phrase) => !phrase).length < MAX_UNSAID_STEPS;

      // A relation within one type needs a word to give its direction, so an unnamed `childOf` leads only to a project.
      const unsaid = { from: relation.from, to: relation.to.filter((type) => !relation.from.includes(type)) };

      for (const near of ["from", "to"] as const) {
        const step: Step = { relation: relation.name, direction: near === "from" ? "out" : "in" };
        const goesBack = via.some((each) => each.relation === relation.name);

        for (const phrase of [
          ...(isIncidental && !relationPhrases.at(-1) ? [] : said),
          ...(mayBeUnsaid && !goesBack ? [undefined] : []),
        ]) {
          const { [near]: nearTypes, [otherEnd(near)]: farTypes } = phrase ? relation : unsaid;
          const from = types.filter((type) => nearTypes.includes(type));
          if (from.length === 0 || farTypes.length === 0) continue;

          if (!goesBack || relationPhrases[via.findIndex((each) => each.relation === relation.name)])
            extend(farTypes, [...via, step], [...relationPhrases, phrase], starts ?? from);
        }
      }
    }
  };
  extend(parent.types, [], []);
  return links;
}

const nearEnd = ({ direction }: Step): End => (direction === "out" ? "from" : "to");

/**
 * Whether a word fits a step. A role must name the noun phrase at its own end, and a verb within one type must point
 * away from its agent.
 */
function fitsAt(
  phrase: RelationPhrase,
  via: readonly Step[],
  place: number,
  parent: NounPhrase,
  child: NounPhrase,
  state: ParseState,
): boolean {
  const near = nearEnd(via[place]!);
  const { item } = phrase;
  if (item.is === "role")
    return phrase.noun === parent
      ? place === 0 && near === item.end
      : phrase.noun === child && place === via.length - 1 && near !== item.end;

  if (!isAmongOwnKind(state.ontology.relations.get(item.relation)!)) return true;

  const { noun, isAgent } = actorOf(phrase, [parent, child], state);
  return (noun === parent) === ((near === item.agent) === isAgent);
}

/**
 * Which of two noun phrases is a verb's subject, and whether that subject is the agent. With "by", the verb is passive.
 */
function actorOf(
  { item }: RelationPhrase,
  nouns: readonly NounPhrase[],
  state: ParseState,
): { noun: NounPhrase; isAgent: boolean } {
  const [early, late] = nouns.toSorted((left, right) => left.first - right.first) as [NounPhrase, NounPhrase];
  const subject = late.first < item.at ? late : early;
  const by = state.items.find(
    (each) =>
      isCue(each, "by") && (each.at === item.at + 1 || each.at === early.first - 1 || each.at === early.first - 2),
  );
  return { noun: subject, isAgent: !by };
}

/** Links a relation word that has no far end: "approved invoices" are approved by anyone. */
function danglingLink(phrase: RelationPhrase, state: ParseState): Link | undefined {
  const { item } = phrase;
  const relation = state.ontology.relations.get(item.relation)!;
  const isAt = (end: End) => (noun: NounPhrase) => noun.types.some((type) => relation[end].includes(type));
  const able = state.nouns.filter(
    (noun) => (isAt("from")(noun) || isAt("to")(noun)) && (!noun.named || state.isYesOrNo || state.show),
  );

  const following = state.modified(item.at);
  const parent =
    phrase.noun ?? (following && able.includes(following) ? following : able.findLast((noun) => noun.first < item.at));
  if (!parent) return undefined;

  const isDoneToIt =
    isPastForm(item.token.word.split(" ")[0]!) &&
    (parent.first > item.at ||
      isCue(
        state.items.slice(0, item.at).findLast((each) => !isCue(each, "not")),
        "be",
        "nobody",
      ) ||
      parent.last === item.at - 1);
  const preferred = item.is === "role" ? item.end : isDoneToIt ? otherEnd(item.agent) : item.agent;
  const near = isAt(preferred)(parent) ? preferred : otherEnd(preferred);
  return {
    parent,
    via: [{ relation: item.relation, direction: near === "from" ? "out" : "in" }],
    relationPhrases: [phrase],
    ends: [parent.types.filter((type) => relation[near].includes(type)), relation[otherEnd(near)]],
    cost: COST.dangling,
  };
}
