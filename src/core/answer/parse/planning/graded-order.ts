import { spokenName } from "../../../model/ontology/ontology.ts";
import { degreeOf } from "../../../text/english/degrees.ts";
import { type ChosenSense, isCue, type NounPhrase, type ParseState } from "./parse-state.ts";

/**
 * Orders by the field that a superlative grades: "the heaviest parcel", "the youngest". `words` are those that may say
 * what is compared. Returns undefined if the word orders by whatever the question names, as "highest" does in "the
 * highest rent", and "unfit" if it cannot order this noun at all.
 */
export function orderByAdjective(
  lead: ChosenSense<"cue">,
  by: ChosenSense | undefined,
  words: readonly ChosenSense[],
  state: ParseState,
): NounPhrase | "unfit" | undefined {
  const { word } = lead.token;
  const degree = degreeOf(word);
  const isGeneral = state.phrasebook.cuesOf(word).length > 0;
  const isOfAnyNumber = isCue(lead, "largest", "smallest") && !state.phrasebook.isAboutMoney(word);
  const namesOther = by !== undefined || words.some(({ at }) => isOfAnyNumber || at === lead.at + 1);
  if (!degree || isCue(lead, "most", "fewest") || (isGeneral && namesOther)) return undefined;

  const scalesOf = (type: string) =>
    lead.scale ? [lead.scale].filter((each) => each.type === type) : state.scales.candidatesFor(degree, type);
  const fits = (type: string) => scalesOf(type).length > 0;
  const noun = gradedNoun(lead, fits, state);
  if (!noun && isGeneral && !isAgeOfPerson(lead, state)) return undefined;
  if (!noun) {
    state.problem = `no field says which is "${lead.token.text}"`;
    return "unfit";
  }

  const named = by && words.find((each) => each.is === "field");
  const [scale, ...others] = scalesOf(noun.types[0]!).filter(({ field }) => !by || field === named?.field);
  if (others.length > 0)
    state.problem = `"${lead.token.text}" may be about ${[scale!, ...others].map(({ field }) => spokenName(field)).join(" or ")}`;
  if (!scale || others.length > 0) return "unfit";

  state.use(by, named);
  noun.order = { field: scale.field, descending: scale.isHigh };
  return noun;
}

/** The noun that a superlative describes. It never falls to another: "the oldest building" has no boiler's age. */
function gradedNoun({ at }: ChosenSense, fits: (type: string) => boolean, state: ParseState): NounPhrase | undefined {
  const meant = state.modified(at);
  if (meant && !meant.types.some(fits)) return undefined;
  if (state.nouns.length === 0) return state.imply(at, [...state.valueIndex.types].filter(fits));

  const nearest = state.nouns.findLast((noun) => noun.first < at && !noun.named);
  const isOfNearest = !meant && nearest && isCue(state.items[nearest.last + 1], "be");
  if (isOfNearest && !nearest.types.some(fits)) return undefined;
  return state.subjectOf(at, fits, { mayBeNamed: state.nouns.some((noun) => (noun.named?.length ?? 0) > 1) });
}

/** "The oldest employee" is about an age, so the day on which each was hired cannot answer it. */
function isAgeOfPerson({ at, token }: ChosenSense, state: ParseState): boolean {
  const { types = [] } = state.modified(at) ?? state.nouns.findLast((noun) => noun.first < at) ?? {};
  const dated = types.filter((type) => state.valueIndex.soleField(type, "date"));
  return (
    /^old/.test(token.word) && dated.length > 0 && dated.every((type) => state.ontology.entities.get(type)!.personLike)
  );
}
