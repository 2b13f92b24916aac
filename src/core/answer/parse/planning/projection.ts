import { identifiersOf } from "../../../graph/identity/entity.ts";
import { PLACE_FIELD } from "../../../model/ontology/general.ts";
import { isPastForm } from "../../../text/english/inflections.ts";
import { type ChosenSense, isCue, type NounPhrase, type ParseState } from "./parse-state.ts";

/** Finds the field or the time that a question asks to be shown. */
export function findShown(state: ParseState): void {
  const [when] = state.cues("when", "date");
  const [where] = state.cues("where");
  const options = { mayBeNamed: true };
  const show = (noun: NounPhrase | undefined, field: string | undefined, ...items: (ChosenSense | undefined)[]) => {
    if (!noun || !field || state.show || state.isCount) return;
    Object.assign(state, { head: noun, show: { field } });
    state.use(...items);
  };

  const dated = state.all("field").find((item) => state.isKind(item, "date"));
  const verb = state.relationPhrases.find((phrase) => phrase.item.is === "verb");
  if (when && dated) show(state.ownerOf(dated, options), dated.field, dated, ...state.cues("when", "date"));
  else if (when && verb) {
    const head = state.nouns.find((noun) => !noun.isImplied);
    Object.assign(state, { head, show: { timeOf: verb.item.relation } });
    state.use(...state.cues("when", "date"));
  } else if (when && !state.items.some(({ token }) => token.senses.some((sense) => sense.is === "verb"))) {
    const noun = state.nouns.find(
      (each) => each.types.length === 1 && state.valueIndex.soleField(each.types[0]!, "date"),
    );
    if (noun) show(noun, state.valueIndex.soleField(noun.types[0]!, "date"), when);
  }

  // "Which company has the tax id 12-3456789?" gives the value, and asks for the name.
  const [only] = state.nouns.filter((noun) => noun.named);
  const given = state
    .all("field")
    .find(
      (item) =>
        only &&
        Object.hasOwn(identifiersOf(only.named![0]![0]!), item.field) &&
        item.at < only.last &&
        state.beside(item.at, 1)?.is === "entity" &&
        state.nouns.length === 1 &&
        !state.items.slice(item.at, only.last).some((each) => isCue(each, "of", "preposition")),
    );
  if (given) show(only, "name", given);

  const placeOf = (noun: NounPhrase) =>
    Object.keys(state.ontology.entities.get(noun.types[0]!)!.attributes).find(
      (field) => PLACE_FIELD.test(field) && state.valueIndex.has(noun.types[0]!, field),
    );
  const placed = state.nouns.find(placeOf);
  // "Where did Acme sign CT-7?" asks where that happened, and not where Acme is.
  const isOfEvent = verb && (placed?.named || placed?.isImplied);
  // In "where was it published?", the participle stands for a date field, and only says which place is meant.
  const isSynonymForDate = (item: ChosenSense<"field">) =>
    item.types.includes(placed!.types[0]!) &&
    item.token.text.toLowerCase() !== item.token.word &&
    isPastForm(item.token.text) &&
    state.isKind(item, "date");
  if (where && placed && !isOfEvent)
    show(placed, placeOf(placed), where, ...state.all("field").filter(isSynonymForDate));

  const isAskedFor = (item: ChosenSense<"field">) =>
    !isParticiple(item) && !isCue(state.beside(item.at, -1), "no", "not") && !state.isYesOrNo;
  const [field, ...others] = state.all("field").filter(isAskedFor);
  const isBeside =
    field &&
    state.nouns.some(
      (noun) =>
        noun.first < field.at &&
        !noun.named &&
        !isCue(state.items[noun.last + 1], "possessive") &&
        noun.last + 1 < field.at,
    );
  if (field && !isBeside && others.length === 0) show(state.ownerOf(field, options), field.field, field);
}

const isParticiple = (item: ChosenSense) => item.is === "field" && isPastForm(item.token.word);

/**
 * Uses up the field words that change nothing, such as "were issued", or "with their amounts" when rows show every
 * field.
 */
export function useIdleFields(state: ParseState): void {
  for (const item of state.all("field")) {
    const isDenied = isCue(state.beside(item.at, -1), "no", "not");
    const isIdle =
      isParticiple(item) &&
      state.isKind(item, "date") &&
      item.types.some((type) => state.valueIndex.has(type, item.field));
    const isShownAnyway =
      !state.isCount &&
      !state.isYesOrNo &&
      !state.show &&
      (item.token.isPlural || state.items[item.at - 1]?.token.word === "and");
    const owner = isIdle
      ? state.ownerOf(item, { mayBeNamed: true })
      : isShownAnyway
        ? state.subjectOf(item.at, (type) => item.types.includes(type))
        : undefined;
    if (isDenied || !owner || (!isIdle && owner.isPronoun)) continue;
    state.use(item);
    state.cost += 0.5;
  }
}
