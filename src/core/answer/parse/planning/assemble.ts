import type { Plan, Shape } from "../../../model/plan.ts";
import { isSensible } from "./checks.ts";
import { bindConditions } from "./conditions.ts";
import { EntitySetBuilder, namedOf } from "./entity-set-builder.ts";
import { usePeriodOfRate, useRepeatedUnits } from "./field-words.ts";
import { findGrouping } from "./grouping.ts";
import { linkNounPhrases } from "./links.ts";
import { findMeasure } from "./measures.ts";
import { findNounPhrases } from "./noun-phrases.ts";
import { findOrder } from "./ordering.ts";
import { isCue, type NounPhrase, type ParseState } from "./parse-state.ts";
import { bindPresence } from "./presence.ts";
import { findShown, useIdleFields } from "./projection.ts";
import { denyClaim, quantifiersOf, universalObject, universalSubject } from "./quantifiers.ts";

/**
 * Builds the plan for one reading. Each step marks the words that it uses, and the caller accepts the plan only if no
 * word is left unused. "unclear" means that the noun phrases can be linked in two equally good ways.
 */
export function assemblePlan(state: ParseState): Plan | "unclear" | undefined {
  findNounPhrases(state);
  const naming = state
    .cues("naming")
    .filter(({ at }) => state.nounAt(state.items[at - 1]) || state.nounAt(state.beside(at, 1)));
  state.use(...naming);

  // A closing "only", as in "…, Scotland only", adds nothing to the condition before it.
  state.use(
    ...state
      .cues("only")
      .filter(({ at }) => at === state.items.length - 1 && state.items.slice(-4).some((item) => isCue(item, "pause"))),
  );

  const direct = connection(state);
  if (direct) return direct;

  const [summary] = state.cues("summary");
  useRepeatedUnits(state);
  if (!usePeriodOfRate(state)) return undefined;
  bindConditions(state);
  findGrouping(state);
  findOrder(state);
  bindPresence(state);
  findMeasure(state);
  bindNegations(state);
  findShown(state);
  useIdleFields(state);

  const object = universalObject(state);
  const head = object?.noun ?? state.head ?? chooseHead(state);
  const links = head && linkNounPhrases(state, head);
  if (!head || !links || links === "unclear") return links === "unclear" ? links : undefined;

  const isAskedOfName =
    head.named && !state.isYesOrNo && !state.show && !state.isCount && !head.order && links.length === 0;
  if (!isSensible(state, head, links)) return undefined;
  state.use(...state.relationPhrases.map((phrase) => phrase.item), ...state.cues("which", "by", "summary", "whether"));
  if (links.length > 0)
    state.use(
      ...state
        .cues("connected", "how")
        .filter((item) => item.cue === "connected" || state.cues("connected").length > 0),
    );
  if (
    isAskedOfName &&
    !summary &&
    state.items.some((item) => isCue(item, "preposition")) &&
    state.cues("connected").length === 0
  )
    return undefined;

  // "The boiler code" is something that the boiler has, not another name for the boiler.
  const isOwned = ({ at }: { at: number }) => !state.nounAt(state.beside(at, 1));
  if (isAskedOfName && !summary && naming.some(isOwned)) return undefined;
  if (isAskedOfName && !summary) state.use(...state.cues("connected"));

  excludeOthers(state, head);

  // "All" adds nothing to what is listed or counted. "Are all invoices paid?" looks for one that is not.
  const universal = object ?? universalSubject(state, head);
  const denied = universal && denyClaim(universal, links, state);
  if (universal && !denied && universal.words.length === 0) return undefined;
  if (!universal || denied) state.use(...(universal?.words ?? quantifiersOf(head, state)));

  const builder = new EntitySetBuilder(state, links, denied);
  const of = builder.entitySet(head);
  const { measure, group } = state;

  // "Is INV-7 open or paid?" asks for the field's value, not for a yes or no.
  const choice =
    state.isYesOrNo && head.named?.length === 1 && head.where.length === 1
      ? head.where.find((each) => "is" in each && each.is!.length > 1 && !each.not)
      : undefined;
  if (choice && "field" in choice)
    return { shape: "path", of: { ...of, where: of.where.slice(1) }, show: { field: choice.field } };
  const { show, isYesOrNo } = state;
  const { noun: key, ...grouping } = group ?? {};

  return {
    shape: isAskedOfName || (summary && !head.isPlural && !state.isCount && !show) ? "synthesis" : shapeOf(state, head),
    of,
    ...(measure && { measure }),
    ...(key && {
      groupBy: {
        ...(key !== head && { reach: builder.reach(links.find((link) => link.child === key)!) }),
        ...grouping,
      },
    }),
    ...(show && { show }),
    ...(isYesOrNo && { isYesOrNo }),
    ...(denied && { expectsNone: true }),
  };
}

/** The plan for "How is A connected to B?", if that is the question. */
function connection(state: ParseState): Plan | undefined {
  const [from, to, ...others] = state.nouns;
  const isAsked =
    state.cues("connected", "between").length > 0 ||
    (state.cues("how").length > 0 && state.items.some((item) => item.token.word === "from"));
  if (!isAsked || from?.named?.length !== 1 || to?.named?.length !== 1 || others.length > 0) return undefined;

  state.use(...state.cues("connected", "between", "how", "which", "summary"));
  return { shape: "path", of: { named: [namedOf(from.named[0]!)], where: [] }, to: namedOf(to.named[0]!) };
}

/** Binds each unused "not" or "no" to the next field, the next relation, or the link to the next noun phrase. */
function bindNegations(state: ParseState): void {
  for (const item of state.cues("not", "no", "nobody")) {
    const field = state.beside(item.at, 1);
    const owner =
      field?.is === "field" && !state.isUsed(field) && (isCue(item, "no") || isCue(state.items[item.at + 1], "have"))
        ? state.ownerOf(field)
        : undefined;
    if (owner && field?.is === "field") {
      owner.where.push({ lacks: field.field });
      state.use(item, field, ...state.cues("date"));
      continue;
    }

    const next = state.beside(
      item.at,
      1,
      (each) => each.is === "value" || (each.is === "cue" && state.isUsed(each)) || isCue(each, "by", "connected"),
    );
    const phrase = state.relationPhrases.find(
      (each) => each.item === next && (each.item.is === "verb" || isCue(item, "not")),
    );
    const earlier = isCue(item, "nobody")
      ? state.relationPhrases.findLast((each) => each.item.at < item.at)
      : undefined;
    const denied =
      phrase ??
      earlier ??
      state.nounAt(next) ??
      state.nouns.find((noun) => noun.isImplied && noun.first === item.at + 1);
    if (!denied || denied.isNegated) continue;
    denied.isNegated = true;
    state.use(item);
  }
}

/** Handles "other" and "else". In "which other contracts does the manager of CT-7 manage", CT-7 is excluded. */
function excludeOthers(state: ParseState, head: NounPhrase): void {
  for (const item of state.cues("other")) {
    const noun = item.token.word === "else" ? head : state.modified(item.at);
    const named = state.nouns
      .filter((each) => each.named && noun?.types.includes(each.types[0]!))
      .flatMap((each) => each.named!.map(namedOf));
    if (named.length > 0) noun!.where.push({ via: [], to: { named, where: [] }, not: true });

    // With no name to exclude, "other" stays unused, except away from the head, as in "supplies another company".
    if (named.length > 0 || (noun && noun !== head)) state.use(item);
  }
}

/**
 * The head is the noun phrase that is asked for. It is never one that only owns or describes another: in "Acme's
 * contract invoices" it is "invoices".
 */
function chooseHead(state: ParseState): NounPhrase | undefined {
  const { nouns, items } = state;
  const owned = (noun: NounPhrase | undefined): NounPhrase | undefined =>
    noun && state.describedBy(noun) ? owned(state.describedBy(noun)) : noun;
  if (state.isYesOrNo) return owned(nouns[0]);

  const open = nouns.filter(
    (noun) =>
      (!noun.named || noun.named.length > 1) &&
      !noun.ranks &&
      !noun.having &&
      (noun !== state.group?.noun || state.group.field),
  );
  const unnamed = open.filter((noun) => !noun.named);
  const asking = items.find(
    (item) => isCue(item, "which", "count") || (item.is === "pronoun" && item.token.word.startsWith("wh")),
  );
  const isPicked = (noun: NounPhrase) => items[noun.first - 1] === asking && asking?.token.word === "which";
  const describes = (noun: NounPhrase) =>
    !isPicked(noun) &&
    !noun.isPronoun &&
    (isCue(items[noun.last + 1], "possessive") || unnamed.includes(state.nounAt(items[noun.last + 1])!));

  const own = unnamed.filter((noun) => !describes(noun) && !noun.isImplied);
  return (
    own.find((noun) => asking && noun.first >= asking.at) ??
    own.find((noun) => noun.first > 1 || !isCue(items[0], "preposition", "of")) ??
    own[0] ??
    unnamed[0] ??
    open[0] ??
    nouns[0]
  );
}

function shapeOf(state: ParseState, head: NounPhrase): Shape {
  if (state.isCount) return "count";
  if (state.show && "timeOf" in state.show) return "path";
  if (state.isYesOrNo) return head.named ? "path" : "set";

  const isAnchored = state.nouns.some((noun) => noun.named || (noun !== head && noun.limit));
  const isEveryone = head.isPronoun && !/^wh/.test(state.items[head.first]!.token.word);
  return isAnchored && !isEveryone && (!head.isPlural || (head.isImplied && state.show)) ? "path" : "set";
}
