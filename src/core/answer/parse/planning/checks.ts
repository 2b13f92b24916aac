import { spokenName, takesNewNames } from "../../../model/ontology/ontology.ts";
import { isPastForm } from "../../../text/english/inflections.ts";
import type { Link } from "./links.ts";
import { isCue, type NounPhrase, type ParseState } from "./parse-state.ts";
import { takesSomeForAll } from "./quantifiers.ts";

type Check = (state: ParseState, head: NounPhrase, links: readonly Link[]) => boolean;

/** Each check finds a way in which a reading can use every word and still not be what anyone meant. */
const FAULTS: Record<string, Check> = {
  asksWhoOfUnnamedType: ({ items, ontology }, head) =>
    items.some((item) => isCue(item, "which") && /^whom?$/.test(item.token.word) && item.at < head.first) &&
    !head.types.every((type) => takesNewNames(ontology.entities.get(type)!)),

  // In "who approved the invoices", "who" is what is asked for, and does not merely open the question.
  passesOverPronoun(state, head) {
    const opening = state
      .cues("which")
      .find((item) => /^(?:who|whom|what)$/.test(item.token.word) && item.at < head.first);
    const next = opening && state.items[opening.at + 1];
    if (!opening || isCue(next, "be")) return false;

    const hasOtherAim = state.isCount || state.show !== undefined || head.isImplied || state.cues("summary").length > 0;
    return opening.token.word !== "what" || next?.is === "verb" || (isCue(next, "do", "have") && !hasOtherAim);
  },

  // In "who are the suppliers", "who" only opens the question, and is not a second entity.
  takesOpeningForPronoun({ items, relationPhrases }, head) {
    if (!head.isPronoun || !isCue(items[head.first + 1], "be") || head.where.length > 0) return false;
    const isOfFigure = isCue(items[head.first + 2], "largest", "smallest", "sum", "average");
    return (
      isOfFigure ||
      (relationPhrases.length > 0 &&
        relationPhrases.every((phrase) => phrase.noun) &&
        !isCue(items.at(-1), "preposition", "of", "by"))
    );
  },

  // "Where was CT-7 signed?" does not ask who signed it.
  takesWhereForDoer({ items, relationPhrases, nouns, ontology }, head) {
    if (!head.isPronoun || items[head.first]!.token.word !== "where") return false;
    return relationPhrases.some(({ item }) => {
      const doers = item.is === "verb" ? ontology.relations.get(item.relation)![item.agent] : [];
      const mayDo = ({ types }: NounPhrase) => types.some((type) => doers.includes(type));
      return mayDo(head) && !nouns.some((noun) => noun !== head && mayDo(noun));
    });
  },

  // Nothing says which person the asker is, and "the vans I drive" are not those that anyone drives.
  takesAskerForAnyone: ({ relationPhrases, ontology }) =>
    relationPhrases.some(
      ({ item }) =>
        item.is === "verb" &&
        item.token.wordBefore === "i" &&
        ontology.relations.get(item.relation)![item.agent].some((type) => ontology.entities.get(type)!.personLike),
    ),

  // In "Who wrote the summary?", "summary" is a noun, and not a request for one.
  takesNounForRequest: (state, head) =>
    head.isPronoun === true && state.cues("summary").some(({ at }) => at > head.first),

  asksWhoseByNoWord: ({ items }, head, links) => items[head.first]!.token.word === "whose" && links.length > 0,

  countsTheFirstFew: ({ isCount, measure, group }, head) => isCount && !measure && !group && head.limit !== undefined,

  // "The largest in each month" is not the largest of all.
  picksWithinGroups: ({ group, show }, head) => group !== undefined && (show !== undefined || head.limit !== undefined),

  asksTwoQuestions: ({ nouns, items }, head) =>
    nouns.some((noun) => noun.isPronoun && noun !== head && /^wh(?!oever)/.test(items[noun.first]!.token.word)),

  deniesTwice: (_, __, links) =>
    links.some((link) => [link.child, ...link.relationPhrases].filter((each) => each?.isNegated).length > 1),

  groupsByWhatIsDenied: ({ group }, _, links) =>
    links.some(
      ({ child, relationPhrases }) =>
        child && child === group?.noun && [child, ...relationPhrases].some((each) => each?.isNegated),
    ),

  // "By approver" is a grouping or an order, and never merely says that there is one.
  leavesByUnused: (state, _, links) =>
    state
      .cues("by")
      .some(
        ({ at }) =>
          ["type", "role"].includes(state.items[at + 1]?.is ?? "") &&
          !state.items[at + 1]!.token.isPlural &&
          !state.items[at + 1]!.token.isDetermined &&
          !state.nounAt(state.items[at + 1])?.named &&
          !links.some(({ parent }) => parent === state.nounAt(state.items[at + 1])),
      ),

  testsAFieldOfSeveralTypes: ({ nouns, measure }, head) =>
    nouns.some(
      (noun) =>
        noun.types.length > 1 &&
        (noun.order ||
          noun.having?.measure ||
          noun.ranks?.measure ||
          (measure && noun === head) ||
          noun.where.some((each) => !("mentions" in each || "via" in each))),
    ),

  // One register may give a weight in kg and another in lb. Nothing was converted unless the ontology gives a unit.
  mixesUnits(state, head) {
    for (const noun of state.nouns) {
      const shown = noun === head && state.show && "field" in state.show ? state.show : undefined;
      const parts = [noun.order, noun.having?.measure, noun.ranks?.measure, noun === head && state.measure, shown];
      for (const part of [...parts, ...noun.where.flatMap((each) => ("anyOf" in each ? each.anyOf : each))]) {
        const field = part && "field" in part ? part.field : "";
        const units = state.valueIndex.unitsOf(noun.types[0]!, field).map(({ symbol }) => symbol);
        if (units.length < 2) continue;
        state.problem = `${spokenName(field)} is in ${units.join(" and ")}. Declare its unit, and the rest are converted`;
        return true;
      }
    }
    return false;
  },

  qualifiesHeadWithoutParent: (_, head) => Boolean(head.isNegated || head.having || head.ranks),

  asksWhetherOfNothing: ({ isYesOrNo, isCount }, head, links) =>
    isYesOrNo && (isCount || (head.named !== undefined && head.where.length + links.length === 0)),

  wantsTwoValuesAtOnce: ({ nouns }) =>
    nouns.some(({ where }) => {
      const fields = where.flatMap((each) => ("is" in each && !each.not ? [each.field] : []));
      return new Set(fields).size < fields.length;
    }),

  ordersToNoEnd: ({ nouns, isCount }, head) =>
    nouns.some((noun) => noun.order && !noun.limit && (noun !== head || isCount)),

  // "Is the total over 20,000?" wants a yes or no, so a reading that lists or counts is wrong.
  opensAsYesOrNo: ({ items, isYesOrNo }) =>
    !isYesOrNo &&
    isCue(items[0], "be", "do") &&
    !items.some((item) => isCue(item, "which", "count", "howMuch", "when", "where", "how")),

  // "The project" means one that the asker has in mind, and not any project.
  meansOneThatIsUnsaid(state, head, links) {
    const isUnsaid = (noun: NounPhrase) =>
      !noun.isPlural &&
      !noun.isPronoun &&
      !noun.order &&
      noun.where.length === 0 &&
      /^(?:the|this|my|our)$/.test(state.items[noun.first]!.token.wordBefore) &&
      noun !== state.group?.noun &&
      !links.some(({ parent }) => parent === noun);
    const isSummarised = state.cues("summary").length > 0;
    return (
      !state.nouns.some((noun) => noun.named) &&
      state.nouns.some((noun) => isUnsaid(noun) && !(noun === head && (isSummarised || state.measure)))
    );
  },

  // "Who signs a contract?" and "When are invoices paid?" ask for a rule, which records do not hold.
  asksForTheRule({ nouns, relationPhrases, items, show }, head) {
    const isHabitual =
      relationPhrases.length > 0 &&
      relationPhrases.every(
        ({ item, isNegated }) => item.is === "verb" && !isNegated && !isPastForm(item.token.word.split(" ")[0]!),
      );
    const isBare = nouns.every(
      (noun) => !noun.named && !noun.order && !noun.having && !noun.ranks && !noun.isNegated && noun.where.length === 0,
    );
    const asksWhenOfValue =
      show !== undefined &&
      items.some((item) => isCue(item, "when")) &&
      items.some((item) => item.is === "value" && isPastForm(item.token.word) && item.at > head.last);
    return (
      asksWhenOfValue ||
      (show !== undefined && "timeOf" in show && nouns.every((noun) => !noun.named)) ||
      (Boolean(head.isPronoun) && isHabitual && isBare)
    );
  },

  // "What is a task?" asks for a definition, not for a list.
  asksWhatItIs: (state, head, links) =>
    !head.named &&
    !head.isPlural &&
    !head.order &&
    head.where.length + links.length === 0 &&
    !state.isCount &&
    !state.isYesOrNo &&
    state.items.some((item) => isCue(item, "be")),

  // "The status of the roof" is not that of the tasks in its note.
  showsAnotherNounsField: ({ show, relationPhrases }, head, links) =>
    show !== undefined && Boolean(head.isImplied) && relationPhrases.length === 0 && links.length > 0 && !head.order,

  // In "How many invoices are out?", "out" is a condition that was not understood.
  leavesLightWordAlone: ({ items, isCount, show, group }, head, links) =>
    !group &&
    head.where.length + links.length === 0 &&
    !head.named &&
    !head.order &&
    (isCount || !show) &&
    items.some((item) => isCue(item, "lightVerb") && item.at > head.last),

  takesSomeForAll,

  // "Hasn't Acme paid?" is not about whatever is not Acme.
  deniesTheSubject: ({ isYesOrNo, items, nouns }) =>
    isYesOrNo && isCue(items[1], "not") && nouns.some(({ first, named }) => first === 2 && named),

  // A question about one named entity asks whether, when or how much. It never filters that entity by conditions.
  narrowsAName: ({ isYesOrNo, show, measure, isCount }, head, links) =>
    head.named?.length === 1 &&
    !isYesOrNo &&
    !show &&
    (links.length > 0 || head.order !== undefined || (isCount && !measure) || (!isCount && head.where.length > 0)),
};

export function isSensible(state: ParseState, head: NounPhrase, links: readonly Link[]): boolean {
  return !Object.values(FAULTS).some((hasFault) => hasFault(state, head, links));
}
