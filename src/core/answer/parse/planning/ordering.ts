import type { Measure } from "../../../model/plan.ts";
import { SUPERLATIVES } from "../../../text/english/question-cues.ts";
import { orderByAdjective } from "./graded-order.ts";
import { amountNear } from "./measures.ts";
import { type ChosenSense, isCue, type NounPhrase, type ParseState } from "./parse-state.ts";

/** The words of a question that speak of an order. */
interface Ordering {
  /** The superlative: "largest" or "most", or else "top". */
  lead?: ChosenSense<"cue">;
  by?: ChosenSense<"cue">;
  /** What is compared. */
  words: ChosenSense[];
  /** How many are wanted. */
  number?: ChosenSense<"number">;
  /** "Ascending" or "descending". */
  way?: ChosenSense<"cue">;
  /** Words that ask for the whole list in order: "sorted", or the "first" of "largest first". */
  ofAll: ChosenSense[];
}

/** Finds an order and a limit: "the three largest", "the most contracts", "by urgency". */
export function findOrder(state: ParseState): void {
  const ordering = orderingOf(state);
  if (!ordering) return;

  const { lead, by, words, number, way, ofAll } = ordering;
  const graded = lead && orderByAdjective(lead, by, words, state);
  if (graded === "unfit") return;
  if (graded) {
    graded.limit = number?.value ?? (wantsOne(ordering, graded, state) ? 1 : undefined);
    state.use(lead, number, ...ofAll, ...state.cues("top"));
    return;
  }

  const { at } = (by ?? lead)!;
  const byDate = isByDate(ordering, state);
  const descending = way ? way.cue === "descending" : lead ? !isCue(lead, "fewest", "smallest", "earliest") : !byDate;
  const noun = byDate
    ? orderByDate(at, words, descending, state)
    : (rankByOthers(at, words, descending, state) ?? orderByField(at, words, descending, state));
  if (!noun) return;

  const { ranks } = noun;
  const limit = number?.value ?? (wantsOne(ordering, noun, state) ? 1 : undefined);
  (ranks ?? noun).limit = limit;

  // "Which month had the most invoices?" counts them by month, and picks a group.
  if (state.group && ranks) {
    if (limit !== 1) return;
    state.group.pick = descending ? "highest" : "lowest";
    [state.head, state.measure, noun.ranks] = [noun, ranks.measure, undefined];
  }

  // In "what do the three largest total", the total is still to be worked out.
  const compared = words.filter((word) => ranks || !isCue(word, "sum", "average"));
  state.use(lead, by, way, number, ...ofAll, ...state.cues("top"), ...compared);
}

function orderingOf(state: ParseState): Ordering | undefined {
  const superlatives = state.cues(...SUPERLATIVES);
  const by = state.cues("by").find((item) => orderedBy(item, state).length > 0);
  const lead = superlatives.find((item) => item.cue !== "top") ?? superlatives[0];
  if (!lead && !by) return undefined;

  const followsSuperlative = ({ at }: ChosenSense) =>
    isCue(
      state.beside(at, -1, (each) => each.is === "field" || isCue(each, "quantity")),
      ...SUPERLATIVES,
    );
  const isHowMany = ({ at, value }: ChosenSense<"number">) =>
    Number.isInteger(value) &&
    value > 0 &&
    (superlatives.some((each) => Math.abs(each.at - at) === 1) || state.modified(at) !== undefined);

  return {
    lead,
    by,
    words: orderedBy((by ?? lead)!, state),
    number: state.all("number").find(isHowMany),
    way: state.cues("ascending", "descending")[0],
    ofAll: [
      ...state.cues("sorted"),
      ...superlatives.filter((item) => item.token.word === "first" && followsSuperlative(item)),
    ],
  };
}

function isByDate({ lead, words }: Ordering, state: ParseState): boolean {
  const namesDate = words.some((word) => state.isKind(word, "date") || isCue(word, "date"));
  const namesFigure = isCue(lead, "most", "fewest") || words.some((word) => isCue(word, "sum", "average", "quantity"));
  return isCue(lead, "latest", "earliest") || (namesDate && !namesFigure);
}

/** "The largest invoice" is one, and "the largest invoices" are all of them in order. */
function wantsOne({ lead, by, ofAll }: Ordering, noun: NounPhrase, state: ParseState): boolean {
  if (!lead || ofAll.length > 0) return false;
  if (noun.ranks) return !by;
  return !noun.isPlural || Boolean(noun.named || noun.isImplied || state.show) || lead.at > noun.last;
}

/** The words after "by" or "highest" that say what is compared. */
function orderedBy(lead: ChosenSense, state: ParseState): ChosenSense[] {
  const words: ChosenSense[] = [];
  const says = (item: ChosenSense) =>
    isCue(item, "count", "sum", "average", "quantity", "date", "howMuch") ||
    (item.is === "field" && !state.isUsed(item));

  for (const item of state.items.slice(lead.at + 1)) {
    if (says(item)) words.push(item);
    else if (!isCue(item, "of") && item.token.word !== "in" && !["value", "type", "number"].includes(item.is)) break;
  }
  return words;
}

function orderByDate(
  at: number,
  words: readonly ChosenSense[],
  descending: boolean,
  state: ParseState,
): NounPhrase | undefined {
  const named = [...words, ...state.all("field")].find((item): item is ChosenSense<"field"> =>
    state.isKind(item, "date"),
  );
  const isDated = (type: string) => state.valueIndex.soleField(type, "date") !== undefined;
  const meant = state.modified(at);
  if (!named && ((meant && !meant.types.some(isDated)) || state.beside(at, -1)?.is === "verb")) return undefined;

  const options = { mayBeNamed: state.nouns.some((noun) => (noun.named?.length ?? 0) > 1) };
  const noun = named ? state.ownerOf(named, options) : state.subjectOf(at, isDated, options);
  if (!noun) return undefined;

  noun.order = { field: named?.field ?? state.valueIndex.soleField(noun.types[0]!, "date")!, descending };
  if (!state.cues("when", "date").some((item) => item.at < at)) state.use(named);
  return noun;
}

/**
 * Finds the noun phrase whose count or sum ranks another, like "contracts" in "the company with the most contracts".
 */
function rankByOthers(
  at: number,
  words: readonly ChosenSense[],
  descending: boolean,
  state: ParseState,
): NounPhrase | undefined {
  const lead = state.items[at]!;
  const counting = words.find((word) => isCue(word, "count"));
  const adding =
    words.find((word) => isCue(word, "sum", "average")) ?? state.cues("sum", "average").find((item) => item.at > at);
  const naming = words.find((word) => state.isKind(word, "number") || isCue(word, "quantity"));
  const following = state.modified(counting?.at ?? at) ?? (counting && state.nounAt(state.items[counting.at - 1]));
  const isRanking = (noun: NounPhrase) =>
    state.group !== undefined ||
    state.nouns.some((other) => other !== noun && other.first < at + 3 && (!other.named || other.named.length > 1));

  if (following && !following.named && (counting || (isCue(lead, "most", "fewest") && !naming))) {
    state.use(...state.cues("sum").filter((item) => item.at > at));
    return Object.assign(following, { ranks: { descending } });
  }

  const isOfSum =
    adding ||
    isCue(lead, "most", "fewest") ||
    (isCue(lead, "by") && (following || !state.nouns.some((noun) => amountOf(noun, state) && !noun.isImplied)));
  const amount = isOfSum ? amountNear(at, naming, state) : undefined;
  if (!amount || !isRanking(amount.noun) || (amount.noun === state.nouns[0] && !state.group)) return undefined;

  state.use(adding);
  const measure: Measure = { is: isCue(adding, "average") ? "average" : "sum", field: amount.field };
  return Object.assign(amount.noun, { ranks: { descending, measure } });
}

const amountOf = ({ types }: NounPhrase, state: ParseState) => types.length === 1 && state.amountField(types[0]!);

function orderByField(
  at: number,
  words: readonly ChosenSense[],
  descending: boolean,
  state: ParseState,
): NounPhrase | undefined {
  const naming =
    words.find((word) => word.is === "field" && !state.isKind(word, "date")) ??
    words.find((word) => isCue(word, "quantity"));
  const meant = state.modified(at);
  if (naming?.is !== "field" && meant && !amountOf(meant, state)) return undefined;

  const amount = amountNear(at, naming, state, {
    mayBeNamed: state.nouns.some((noun) => (noun.named?.length ?? 0) > 1),
  });
  if (!amount) return undefined;
  amount.noun.order = {
    field: amount.field,
    descending: descending && (!state.isKind(naming, "text") || state.cues("descending").length > 0),
  };

  // "The largest invoice amount" asks for the amount, and "which invoice has the largest amount" for the invoice.
  const isAskedFor =
    naming &&
    state.items[naming.at + 1]?.is !== "type" &&
    isCue(state.items[at], "largest", "smallest") &&
    !state.nouns.some((noun) => noun.first < at && !noun.named);
  if (isAskedFor) Object.assign(state, { head: amount.noun, show: { field: amount.field } });
  return amount.noun;
}
