import { isPastForm } from "../../../text/english/inflections.ts";
import { isCue, type ParseState } from "./parse-state.ts";

/**
 * Makes a condition of a field that is only said to be there: "books with a rating", "books I have finished". Every row
 * of a register has been "issued", but only some notes have any one property, so this applies to properties alone.
 */
export function bindPresence(state: ParseState): void {
  if (!state.ontology.isDerived || state.cues("when", "date", "sum", "average", "howMuch").length > 0) return;

  for (const item of state.all("field")) {
    const before = state.items[item.at - 1];
    const isLast = state.items
      .slice(item.at + 1, item.at + 2)
      .every((next) => next.is === "cue" && next.cue !== "of" && next.cue !== "be");
    const isHad = isCue(before, "have") && item.token.wordBefore !== "their" && isLast;
    const hasValue = state.items[item.at + 1]?.token.senses.some(
      (sense) => sense.is === "value" && sense.field === item.field,
    );
    if (hasValue || (!isHad && !isPastForm(item.token.word))) continue;

    const owner = state.subjectOf(item.at, (type) => item.types.includes(type));
    if (owner?.types.length !== 1) continue;

    const negation = [state.beside(item.at, -1)].find((each) => isCue(each, "not") && !state.isUsed(each!));
    owner.where.push({ lacks: item.field, ...(!negation && { not: true }) });
    state.use(item, negation);
  }
}
