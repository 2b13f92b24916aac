import type { FieldCondition } from "../../../model/plan.ts";
import { isPastForm } from "../../../text/english/inflections.ts";
import type { Days } from "../../../text/time/calendar.ts";
import type { Direction } from "../../../text/time/read-period.ts";
import { readTime, type TimePhrase } from "../../../text/time/read-time.ts";
import { tenseOf, withFullYears } from "../../../text/time/short-years.ts";
import { type Binding, bindAmount } from "./amount-conditions.ts";
import { birthdaysIn } from "./birthdays.ts";
import { standsForOpen, withEndedStates } from "./ended-states.ts";
import { type ChosenSense, isCue, type NounPhrase, type ParseState } from "./parse-state.ts";

type Field = { noun: NounPhrase; field: string };

/** Turns each value, comparison, time and quoted phrase into a condition on the noun phrase that it describes. */
export function bindConditions(state: ParseState): void {
  let last: (Binding & { at: number }) | undefined;

  for (const item of state.all("value", "bounds", "number", "when", "text", "field")) {
    const bound = state.isUsed(item) ? undefined : bind(item, state, last);
    if (!bound) continue;
    state.use(item);

    const negation = negationBefore(bound.first, state);
    state.use(negation);
    if (negation) Object.assign(bound.condition, { not: true });

    const between = last?.noun === bound.noun ? state.items.slice(last.at + 1, negation?.at ?? bound.first) : undefined;
    if (!between || !joinTo(bound, between, state)) bound.noun.where.push(bound.condition);
    state.conditions.set(item, bound.noun.where.at(-1)!);
    last = { ...bound, at: item.at };
  }
}

function bind(item: ChosenSense, state: ParseState, last: (Binding & { at: number }) | undefined): Binding | undefined {
  // In "under 100 or over 900", the second comparison tests the same field as the first.
  const continues = last && state.beside(item.at, -1, (each) => isCue(each, "or"))?.at === last.at;
  const earlier = continues && "field" in last.condition ? { noun: last.noun, field: last.condition.field } : undefined;

  if (item.is === "value") return bindValue(item, state);
  if (item.is === "bounds" || item.is === "number") return bindAmount(item, state, earlier);
  if (item.is === "when") return bindTime(item, state, earlier);

  const isFlag = state.isKind(item, "boolean");
  const noun = isFlag ? state.ownerOf(item) : item.is === "text" ? state.subjectOf(item.at, () => true) : undefined;
  if (!noun) return undefined;
  return {
    noun,
    first: item.at,
    condition:
      item.is === "text" ? { mentions: item.phrase } : { field: (item as ChosenSense<"field">).field, is: [true] },
  };
}

function bindValue(item: ChosenSense<"value">, state: ParseState): Binding | undefined {
  const noun = state.ownerOf(item);
  if (!noun) return undefined;

  // The field may be named beside its value, as in "with the status paid" or "in a paid state".
  const isOwnField = (each: ChosenSense | undefined) => each?.is === "field" && each.field === item.field;
  const before = state.beside(item.at, -1, (each) => isCue(each, "not"));
  state.use(...[before, state.items[item.at + 1]].filter(isOwnField));

  const isNegatedAfterField = isCue(state.beside(item.at, -1), "not");
  const others = standsForOpen(item.token) ? state.valueIndex.valuesOf(noun.types[0]!, item.field) : [];
  return {
    noun,
    condition: { field: item.field, is: withEndedStates([item.value], others) },
    first: isOwnField(before) && !isNegatedAfterField ? before!.at : item.at,
  };
}

/**
 * Binds a time to the nearest word that can take one: a date field, a relation, or a noun phrase with one date field.
 */
function bindTime(item: ChosenSense<"when">, state: ParseState, earlier: Field | undefined): Binding | undefined {
  const { valueIndex } = state;
  const dated = (noun: NounPhrase | undefined) => {
    const field =
      noun &&
      (state.isYesOrNo || !noun.named) &&
      noun.types.length === 1 &&
      (valueIndex.soleField(noun.types[0]!, "date") ?? taskDatesOf(noun, state)[0]);
    return field ? { noun, field, isImplied: true } : undefined;
  };

  let target: (Field & { isImplied?: boolean }) | undefined =
    earlier && valueIndex.kindOf(earlier.noun.types[0]!, earlier.field) === "date"
      ? earlier
      : dated(state.nounAt(state.items[item.at + 1]));
  let first = item.at;
  const later = state.items.slice(item.at + 1);
  const others = [...state.items.slice(0, item.at).reverse(), ...later.filter((each) => !state.nounAt(each)), ...later];

  for (const other of target ? [] : others) {
    const noun = state.nounAt(other);
    const isEvent = other.token.senses.some((sense) => sense.is === "verb") || isPastForm(other.token.word);

    if (state.isKind(other, "date")) {
      const owner = state.ownerOf(other);
      if (!owner) return undefined;
      target = { noun: owner, field: other.field };
      if (other.at === item.at - 1) first = other.at;
      state.use(other);
    } else if (other.is === "verb" && !dated(state.modified(other.at))) {
      return setPeriod(other, item, state);
    } else if (other.is === "value" && isEvent && !state.modified(other.at)) {
      // "Paid in March" dates the payment, so it must not be bound to the date of issue.
      return undefined;
    } else target = dated(noun);
    if (target) break;
  }

  // "The average mood in March" has no noun, and is about the notes of those days.
  const isOfNoNoun = state.ontology.isDerived && state.nouns.length === 0 && state.cues("average").length > 0;
  const averaged = isOfNoNoun ? state.all("field").find((each) => state.isKind(each, "number")) : undefined;
  target ??= [dated(averaged && state.ownerOf(averaged))].find((each) => each?.field === "date");
  if (!target) return undefined;

  state.use(...[state.beside(item.at, -1)].filter((each) => isCue(each, "date")));
  const { noun, field } = target;
  // The field says which century a year of two digits is in.
  const inFull = withFullYears(item.token.word, { tense: tenseOf(field), latest: state.today });
  const direction = directionOf(noun, field, state);
  const { when } = readTime(inFull, state.today, direction) ?? item;
  // "Paid in 30 days" is a duration, which no plan can test.
  if (when.mayBeDuration && direction === "past") return undefined;

  const taskDates = target.isImplied ? taskDatesOf(noun, state) : [];
  const months = [field, ...taskDates].flatMap((each) => valueIndex.monthsOf(noun.types[0]!, each));
  const { from, to } = daysOf(when, months, state.today);

  if (taskDates.length > 1) {
    const anyOf = taskDates.map((each) => ({ field: each, ...(from && { gte: from }), ...(to && { lte: to }) }));
    return negationBefore(first, state) ? undefined : { noun, first, condition: { anyOf } };
  }

  const birthdays = birthdaysIn(when, field, months, state);
  if (birthdays) return negationBefore(first, state) ? undefined : { noun, first, condition: birthdays };

  const isYear = state.ontology.entities.get(noun.types[0]!)!.attributes[field]!.kind === "number";
  if (isYear && (item.when.isYearless || !/^(?:.*01-01)?$/.test(from ?? "") || !/^(?:.*12-31)?$/.test(to ?? "")))
    return undefined;

  const bound = (day: string) => (isYear ? Number(day.slice(0, 4)) : day);
  return { noun, first, condition: { field, ...(from && { gte: bound(from) }), ...(to && { lte: bound(to) }) } };
}

/** "On Monday" is next Monday for a task or a field such as `ends`, unless the question is in the past tense. */
function directionOf(noun: NounPhrase, field: string, state: ParseState): Direction {
  const isPastTense = state.items.some(({ token }) => /^(?:did|was|were|had)$/.test(token.word));
  const looksAhead = tenseOf(field) === "future" || taskDatesOf(noun, state).includes(field);
  return looksAhead && !isPastTense ? "future" : "past";
}

/** "Tasks today" names neither of a task's dates, and means those that are scheduled for today or due today. */
function taskDatesOf({ types: [type] }: NounPhrase, { ontology, valueIndex }: ParseState): string[] {
  const isTask = ontology.entities.get(type!)!.madeFrom === "tasks";
  return isTask ? ["scheduledFor", "deadline"].filter((field) => valueIndex.has(type!, field)) : [];
}

function setPeriod(verb: ChosenSense, item: ChosenSense<"when">, state: ParseState): undefined {
  const relationPhrase = state.relationPhrases.find((each) => each.item === verb)!;
  if (!relationPhrase.period && !item.when.mayBeDuration) state.use(item);

  // "Issued in June" should use the invoice's own date field, so reading "issued" as a relation costs more.
  if (
    verb.token.senses.some(
      (sense) => sense.is === "field" && sense.types.some((type) => state.valueIndex.has(type, sense.field)),
    )
  )
    state.cost += 3;
  relationPhrase.period = daysOf(item.when, [], state.today);
  return undefined;
}

/**
 * Chooses a year for a time that names none. "In March" is the latest March so far that has data, or else the nearest.
 */
function daysOf(when: TimePhrase, months: readonly string[], today: string): Days {
  const now = Number(today.slice(0, 4));
  const years = [...new Set(months.map((month) => Number(month.slice(0, 4))))];
  const options = (years.length > 0 ? years : [now, now - 1])
    .sort((left, right) => Math.abs(left - now) - Math.abs(right - now) || left - right)
    .map((year) => when.inYear(year));

  const holdsSome = ({ from = "", to = "9999" }: Days) =>
    months.some((month) => month >= from.slice(0, 7) && month <= to);
  const hasBegun = ({ from = "" }: Days) => from <= today;
  return (
    options.find((days) => holdsSome(days) && hasBegun(days)) ??
    options.find(holdsSome) ??
    options.find(hasBegun) ??
    options[0]!
  );
}

/**
 * The "not" that negates the condition at a position. In "do not have overdue invoices", it negates the link instead.
 */
function negationBefore(at: number, state: ParseState): ChosenSense | undefined {
  const negation = state.beside(at, -1);
  if (!negation || state.isUsed(negation)) return undefined;

  // A property may list what a thing has, so a closing "without beef" denies that value.
  const isOfLastValue = state.items[at]!.is === "value" && at === state.items.length - 1;
  if (negation.token.word === "without" && isOfLastValue && state.ontology.isDerived) return negation;
  if (!isCue(negation, "not")) return undefined;

  const isOfNoun =
    state.modified(at - 1) &&
    (state.items[at]!.token.isDetermined || state.items.slice(negation!.at, at).some((each) => isCue(each, "have")));
  return isOfNoun ? undefined : negation;
}

/**
 * Joins a condition to the one before as an alternative, if it is one. "Open and overdue" is, since nothing is both.
 */
function joinTo({ noun, condition }: Binding, between: readonly ChosenSense[], state: ParseState): boolean {
  if (
    between.length === 0 ||
    !between.every((each) => isCue(each, "or", "and", "pause", "be", "that", "preposition", "have"))
  )
    return false;

  const before = noun.where.at(-1)!;
  const sibling = ("anyOf" in before ? before.anyOf.at(-1)! : before) as FieldCondition;
  const own = condition as FieldCondition;
  const isClosed = ({ is, gte, lte }: FieldCondition) => is !== undefined || (gte !== undefined && lte !== undefined);
  const isSameField =
    own.field !== undefined && own.field === sibling.field && isClosed(own) && isClosed(sibling) && !own.not;
  const hasOr = between.some((each) => isCue(each, "or"));
  if (!hasOr && !(isSameField && between.some((each) => isCue(each, "and", "pause")))) return false;

  // "Outside Scotland and Norway" denies both. The "un" of "unpaid, open and overdue" denies one.
  const isDenialOfOne = state.items.some(
    (each) => isCue(each, "not") && each.token.text === state.items[each.at + 1]?.token.text,
  );
  if (
    sibling.not &&
    (isDenialOfOne ||
      !between.every((each) => isCue(each, "or", "and", "pause", "preposition") && each.token.word !== "but"))
  )
    return false;
  if (isSameField && own.is && sibling.is && own.currency === sibling.currency) sibling.is.push(...own.is);
  else if (sibling.not) return false;
  else noun.where.splice(-1, 1, { anyOf: [...("anyOf" in before ? before.anyOf : [before]), condition] });
  state.use(...between);
  return true;
}
