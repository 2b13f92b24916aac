import { type ChosenSense, isCue, type NounPhrase, type ParseState } from "./parse-state.ts";

export interface Amount {
  noun: NounPhrase;
  field: string;
}

/**
 * The number field that the word at a position is about: the field that `naming` names, or else the only one of the
 * nearest noun phrase.
 */
export function amountNear(
  at: number,
  naming: ChosenSense | undefined,
  state: ParseState,
  options = { mayBeNamed: state.isYesOrNo },
): Amount | undefined {
  if (naming?.is === "field") {
    const noun = state.ownerOf(naming, options);
    return noun && { noun, field: naming.field };
  }

  const hasOne = (type: string) => state.amountField(type) !== undefined;

  // "The value of the contracts" must not fall back on the amounts of their invoices.
  const owner = isCue(state.items[(naming?.at ?? at) + 1], "of") ? state.modified((naming?.at ?? at) + 1) : undefined;
  if (owner && !owner.types.some(hasOne) && !isCue(state.items[owner.last + 1], "possessive")) return undefined;

  const hint = state.items.find((item): item is ChosenSense<"field"> => item.is === "field" && item.types.some(hasOne));
  const verb = state.relationPhrases.find(({ item }) => item.is === "verb" && item.at === (naming?.at ?? at) + 1)?.item;
  const { from = [], to = [] } = (verb && state.ontology.relations.get(verb.relation)) ?? {};

  // "The amount invoiced" and "the value approved" have no noun, so one is implied.
  const noun =
    state.subjectOf(at, hasOne, options) ??
    (hint
      ? state.imply(hint.at, hint.types.filter(hasOne))
      : state.imply(naming?.at ?? at, [...from, ...to].filter(hasOne)));
  return noun && { noun, field: state.amountField(noun.types[0]!)! };
}

/** Finds what is counted, summed or averaged, from "how many", "the total", "how much" or "the average". */
export function findMeasure(state: ParseState): void {
  const [counting] = state.cues("count");
  const adding = state.cues("sum", "average", "howMuch");
  const naming = [...state.all("field").filter((item) => state.isKind(item, "number")), ...state.cues("quantity")];

  if (counting) {
    const counted = state.modified(counting.at) ?? state.modified(counting.at + 1);
    if (
      counted &&
      !counted.named &&
      counted !== state.group?.noun &&
      !isCue(state.items[counted.last + 1], "possessive")
    )
      state.head ??= counted;
    state.use(counting);
    state.isCount = true;

    // "How many are there in total" adds nothing up.
    if (
      naming.length === 0 &&
      !adding.some((item) => item.cue !== "sum" || item.token.isDetermined || item.token.word === "together")
    ) {
      state.use(...adding);
      return;
    }
  }
  if (adding.length + naming.length === 0 || state.measure) return;

  // "How many pages" asks for the field's figure, but "how many books have pages" adds nothing up.
  const isFieldCounted = counting !== undefined && naming[0]?.at === counting.at + 1;
  if (counting && !isFieldCounted && adding.length === 0 && state.cues("and").length === 0) return;

  const amount = amountNear((adding[0] ?? naming[0])!.at, naming[0], state, { mayBeNamed: true });
  if (!amount || naming.some((item) => item.is === "field" && item.field !== amount.field)) return;
  const { noun, field } = amount;

  const isAdded = adding.some((item) => item.cue !== "howMuch");
  const isOne =
    noun.limit === 1 ||
    noun.named?.length === 1 ||
    (!noun.isPlural && (noun.order !== undefined || state.items[noun.first]!.token.isDetermined));
  const isListed =
    adding.length === 0 &&
    !isFieldCounted &&
    !state.group &&
    (naming[0]!.token.isPlural ||
      naming[0]!.token.word.startsWith("how ") ||
      isCue(state.beside(naming[0]!.at, -1), "no", "not"));
  if (isListed) return;

  state.use(...adding, ...naming);
  state.head = noun;
  if (isOne && !isAdded && !state.group && (!counting || isFieldCounted))
    Object.assign(state, { isCount: false, show: { field } });
  else
    Object.assign(state, {
      isCount: true,
      measure: { is: adding.some((item) => item.cue === "average") ? "average" : "sum", field },
    });
}
