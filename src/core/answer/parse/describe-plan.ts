import { withCurrency } from "../../display/amounts.ts";
import { type Ontology, spokenName, type Value } from "../../model/ontology/ontology.ts";
import { parsePhrase } from "../../model/ontology/phrase.ts";
import type { Bounds, Condition, EntitySet, Grouping, Measure, Order, Plan, Reach, Step } from "../../model/plan.ts";
import { isPastForm, pluralOf, rootOf } from "../../text/english/inflections.ts";

const either = (words: readonly string[]) => new Intl.ListFormat("en-GB", { type: "disjunction" }).format(words);

/** Formats a value for display. Numbers under 10,000 get no comma, since they may be years. */
export function formatValue(value: Value): string {
  return typeof value === "number" && Math.abs(value) >= 10_000
    ? value.toLocaleString("en", { maximumFractionDigits: 6 })
    : String(value);
}

export function nounFor(type: string | undefined, count = 1): string {
  const noun = type === undefined ? "thing" : spokenName(type);
  return count === 1 ? noun : pluralOf(noun);
}

export const describeMeasure = (measure: Measure): string =>
  `${measure.is === "sum" ? "total" : "average"} ${spokenName(measure.field)}`;

/** A plan in one line, in the ontology's own phrases, for a person to check against what they meant. */
export function describePlan(
  { shape, of, to, measure, groupBy, show, isYesOrNo, expectsNone }: Plan,
  ontology: Ontology,
): string {
  if (!of) return shape === "synthesis" ? "summarise the passages" : "search the passages";

  const wording = new PlanDescriber(ontology);
  const members = wording.entitySet(of, shape === "synthesis" ? "the" : isYesOrNo ? "any" : "each");
  if (to) return `find the path from ${members} to ${to.name}`;
  if (shape === "synthesis") return `summarise ${members}`;
  if (expectsNone) return `check that there is not ${members}`;
  if (isYesOrNo) return `check for ${of.named ? members.replace(" or ", " and ") : members}`;
  if (show)
    return "field" in show
      ? `give the ${spokenName(show.field)}${isPastForm(show.field) ? " date" : ""} of ${members}`
      : `give the time of "${spokenName(show.timeOf)}" for ${members}`;
  if (shape !== "count") return `${shape === "set" ? "list" : "find"} ${members}`;

  const verb = measure ? `${measure.is === "sum" ? "add up" : "average"} the ${spokenName(measure.field)} of` : "count";
  return `${verb} ${members}${groupBy ? wording.grouping(groupBy) : ""}`;
}

class PlanDescriber {
  readonly #ontology: Ontology;

  constructor(ontology: Ontology) {
    this.#ontology = ontology;
  }

  entitySet({ type, named, where, order, first }: EntitySet, article = "a"): string {
    const noun = named ? either(named.map(({ name }) => name)) : withArticle(article, nounFor(type));
    const clauses = where.map((condition) => this.#condition(condition));
    const joined = clauses.map((clause, place) =>
      clause.startsWith("but ") ? `, ${clause}` : place > 0 ? `, and ${clause}` : ` ${clause}`,
    );
    return noun + joined.join("") + (order ? this.#order(order, first) : "");
  }

  grouping({ reach, field, part, pick }: Grouping): string {
    const key = field && (part ? `the ${part} of its ${spokenName(field)} date` : spokenName(field));
    const holder = reach && `${nounFor(reach.to.type)} (one ${this.#reach(reach)})`;
    return `, by ${[key, holder].filter(Boolean).join(" of ")}${pick ? `, and pick the ${pick}` : ""}`;
  }

  #condition(condition: Condition): string {
    if ("anyOf" in condition) return oneOf(condition.anyOf.map((each) => this.#condition(each)));
    if ("lacks" in condition) return `that has ${condition.not ? "a value for" : "no"} ${spokenName(condition.lacks)}`;
    if ("mentions" in condition) return `${condition.not ? "but none " : ""}that mentions "${condition.mentions}"`;

    if ("via" in condition) {
      const { not, having } = condition;
      const figure =
        having &&
        ` (${having.measure ? describeMeasure(having.measure) : "in number"}: ${withCurrency(describeBounds(having), having.currency)})`;
      return `${not ? "but none " : ""}${this.#reach(condition)}${figure ?? ""}`;
    }

    const { field, is, not, currency } = condition;
    if (not && is && is.length > 1)
      return `whose ${spokenName(field)} is neither ${withCurrency(is.map(formatValue).join(" nor "), currency)}`;

    const isDate = /^\d{4}-\d\d/.test(String(condition.gte ?? condition.lte ?? condition.gt ?? condition.lt));
    const label = spokenName(field) + (isDate && !/date/i.test(field) ? " date" : "");
    return `whose ${label} is ${not ? "not " : ""}${withCurrency(is ? either(is.map(formatValue)) : describeBounds(condition), currency)}`;
  }

  #reach({ via, to }: Reach): string {
    const isPlain = to.where.length === 0 && !to.order;
    const end = isPlain ? this.entitySet(to) : `(${this.entitySet(to)})`;
    if (via.length === 0) return `that is ${end}`;

    return via.reduceRight((onward, step, place) => {
      const [type, ...others] = this.#ontology.relations.get(step.relation)![step.direction === "out" ? "to" : "from"];
      return this.#step(
        step,
        place === via.length - 1
          ? end
          : `${withArticle("a", nounFor(others.length === 0 ? type : undefined))} ${onward}`,
      );
    }, "");
  }

  /**
   * Words a step by a phrase that starts at its near end. A phrase with another verb may overstate the relation, so it
   * is skipped.
   */
  #step({ relation, direction, repeats, period }: Step, far: string): string {
    const phrases = [...this.#ontology.relations.get(relation)!.phrases, `{from} ${spokenName(relation)} {to}`]
      .map(parsePhrase)
      .flatMap((phrase) =>
        typeof phrase === "string" || phrase.before.length + phrase.after.length > 0 || phrase.isDistant ? [] : phrase,
      );
    const [first] = phrases;
    const isOfTheName = (words: readonly string[]) =>
      words.length > 1 && words.some((word) => rootOf(word) === rootOf(spokenName(relation).split(" ")[0]!));
    const own = phrases.find(
      (phrase) => phrase.isInverse === (direction === "in") && (phrase === first || isOfTheName(phrase.between)),
    );

    const ending = own === phrases.at(-1) ? own?.between.at(-1) : undefined;
    const linking = ending === "by" ? ["is"] : ending === "of" ? ["is a"] : [];
    const remarks = [
      repeats && "directly or not",
      period && describeBounds({ gte: period.from, lte: period.to }),
    ].filter(Boolean);
    const words = own ? [...linking, ...own.between, far] : [far, ...first!.between];
    return `that ${words.join(" ")}${remarks.length > 0 ? ` (${remarks.join(", ")})` : ""}`;
  }

  #order(order: Order, first: number | undefined): string {
    const figureOf = ({ measure, to }: Reach & { measure?: Measure }) =>
      `${measure ? describeMeasure(measure) : "number"} of ${nounFor(to.type, 2)}`;
    const by = "field" in order ? spokenName(order.field) : `${figureOf(order)} (as one ${this.#reach(order)})`;
    const end = order.descending ? "highest" : "lowest";
    return first ? `, only the ${first > 1 ? `${first} ` : ""}${end} by ${by}` : `, by ${by}, ${end} first`;
  }
}

/** Joins clauses as "that either is in Kitchen or mentions …". Clauses that start differently are bracketed instead. */
function oneOf(clauses: readonly string[]): string {
  if (!clauses.every((clause) => clause.startsWith("that "))) return `(${clauses.join(" or ")})`;
  return `that either ${clauses.map((clause) => clause.slice("that ".length)).join(" or ")}`;
}

const withArticle = (article: string, noun: string) =>
  `${article === "a" && /^[aeiou]/.test(noun) ? "an" : article} ${noun}`;

function describeBounds({ gte, lte, gt, lt }: Bounds): string {
  if (gte !== undefined && lte !== undefined)
    return gte === lte ? formatValue(gte) : `from ${formatValue(gte)} to ${formatValue(lte)}`;

  const isDay = typeof (gte ?? lte ?? gt ?? lt) === "string";
  const words = isDay ? ["on or after", "after", "on or before", "before"] : ["at least", "over", "at most", "under"];
  return [gte, gt, lte, lt]
    .flatMap((bound, place) => (bound === undefined ? [] : `${words[place]} ${formatValue(bound)}`))
    .join(" and ");
}
