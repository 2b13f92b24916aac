import type { Entity } from "../../../graph/identity/entity.ts";
import type { Ontology } from "../../../model/ontology/ontology.ts";
import type { Bounds, Condition, Grouping, Measure, Order, Plan } from "../../../model/plan.ts";
import { type Cue, JOINING } from "../../../text/english/question-cues.ts";
import type { Days } from "../../../text/time/calendar.ts";
import type { Phrasebook } from "../tagging/phrasebook.ts";
import { Scales } from "../tagging/scales.ts";
import type { Sense, TaggedToken } from "../tagging/senses.ts";
import type { ValueIndex } from "../tagging/value-index.ts";
import type { Vocabulary } from "../tagging/vocabulary.ts";

/** A tagged token, taken in one of its senses. `at` is its position in the question. */
export type ChosenSense<Is extends Sense["is"] = Sense["is"]> = Extract<Sense, { is: Is }> & {
  at: number;
  token: TaggedToken;
};

/** A noun, name or pronoun of a question, with what is said of it. Each becomes an entity set of the plan. */
export interface NounPhrase {
  types: string[];
  /** The positions of the phrase's first and last words. */
  first: number;
  last: number;
  /** For each name in the phrase, the entities that it may mean. */
  named?: Entity[][];
  /** A link must hold for every one of the names, not just for one. */
  isEach?: boolean;
  isPronoun?: boolean;
  isPlural: boolean;
  /** The question has no noun for the phrase: "how much is overdue" implies invoices. */
  isImplied?: boolean;
  /** The phrase is a participle used as a noun, like the "cited" of "most cited". */
  isDoer?: boolean;
  where: Condition[];
  order?: Order;
  limit?: number;
  /** This field and the next two qualify the link from the phrase's parent: "no", "over three", "the most". */
  isNegated?: boolean;
  having?: Bounds & { measure?: Measure; currency?: string };
  ranks?: { descending: boolean; measure?: Measure; limit?: number };
}

/** A word for a relation. For a role such as "supplier", `noun` is the noun phrase that it names. */
export interface RelationPhrase {
  item: ChosenSense<"verb" | "role">;
  noun?: NounPhrase;
  isNegated?: boolean;
  period?: Days;
}

const COST = { unused: 10, implied: 0.7 };

/** The working state for one reading of a question. Every word must be used, or the question was not understood. */
export class ParseState {
  readonly items: ChosenSense[];
  readonly ontology: Ontology;
  readonly valueIndex: ValueIndex;
  readonly scales: Scales;
  readonly today: string;
  readonly nouns: NounPhrase[] = [];
  readonly relationPhrases: RelationPhrase[] = [];
  /** The condition that each value, comparison or time became, or was joined to. */
  readonly conditions = new Map<ChosenSense, Condition>();
  /** What the "Read as" line adds to the plan, such as a conversion. */
  readonly remarks: string[] = [];
  /** Why a word that was understood could not be used. It completes "Nothing was counted, since …". */
  problem?: string;
  readonly phrasebook: Phrasebook;
  readonly #used = new Set<ChosenSense>();
  /** Of the readings that use every word, the cheapest is taken. */
  cost = 0;
  head?: NounPhrase;
  measure?: Measure;
  isCount = false;
  /** "By A and B" is read as what both have, not as what either has. */
  takesAndForBoth = false;
  group?: Omit<Grouping, "reach"> & { noun: NounPhrase };
  show?: Plan["show"];
  readonly isYesOrNo: boolean;

  constructor(items: ChosenSense[], { lexicon, valueIndex, today }: Vocabulary) {
    this.items = items;
    this.ontology = lexicon.ontology;
    this.phrasebook = lexicon.phrasebook;
    this.valueIndex = valueIndex;
    this.scales = new Scales(lexicon.ontology, valueIndex);
    this.today = today;

    this.isYesOrNo = asksWhether(items);
  }

  use(...items: (ChosenSense | undefined)[]): void {
    for (const item of items) if (item) this.#used.add(item);
  }

  /** The unused words of some kinds. */
  all<Is extends Sense["is"]>(...kinds: Is[]): ChosenSense<Is>[] {
    return this.items.filter(
      (item) => (kinds as string[]).includes(item.is) && !this.#used.has(item),
    ) as ChosenSense<Is>[];
  }

  /** The unused words that are one of some cues. */
  cues(...names: Cue[]): ChosenSense<"cue">[] {
    return this.all("cue").filter((item) => names.includes(item.cue));
  }

  isUsed(item: ChosenSense): boolean {
    return this.#used.has(item);
  }

  get unused(): ChosenSense[] {
    return this.items.filter((item) => !this.#used.has(item) && !isJoining(item));
  }

  get totalCost(): number {
    return this.cost + this.unused.length * COST.unused;
  }

  /**
   * The nearest word before (-1) or after (1) a position, skipping joining words and those for which `passes` is true.
   */
  beside(at: number, way: 1 | -1, passes: (item: ChosenSense) => boolean = () => false): ChosenSense | undefined {
    let next = at + way;
    while (this.items[next] && (isJoining(this.items[next]!) || passes(this.items[next]!))) next += way;
    return this.items[next];
  }

  nounAt(item: ChosenSense | undefined): NounPhrase | undefined {
    return item && this.nouns.find((noun) => !noun.isImplied && noun.first <= item.at && item.at <= noun.last);
  }

  /** The noun phrase that a word precedes, with only adjectives between: "three largest overdue invoices". */
  modified(at: number): NounPhrase | undefined {
    const noun = this.#nextNoun(at);
    const compounded = noun && this.nounAt(this.items[noun.last + 1]);
    return compounded && !compounded.named && !noun.isPronoun && !noun.isDoer ? compounded : noun;
  }

  /** The noun phrase that another owns or describes: "contract", in "Acme's contract" and in "the Acme contract". */
  describedBy(noun: NounPhrase): NounPhrase | undefined {
    if (noun.isImplied || noun.isPronoun) return undefined;
    const isOwner = isCue(this.items[noun.last + 1], "possessive");
    const next = isOwner
      ? this.#nextNoun(noun.last + 1)
      : this.items[noun.last + 1]?.token.isDetermined
        ? undefined
        : this.nounAt(this.items[noun.last + 1]);
    return next && !next.named && !next.isPronoun && next !== noun ? next : undefined;
  }

  #nextNoun(at: number): NounPhrase | undefined {
    let next = at + 1;
    while (this.items[next] && !this.nounAt(this.items[next]) && this.#isAdjective(this.items[next]!)) next++;
    return this.nounAt(this.items[next]);
  }

  /**
   * The noun phrase that a word describes: the one that it modifies, else the nearest before it, else the nearest
   * after. That phrase's types are narrowed to those that fit.
   */
  subjectOf(at: number, fits: (type: string) => boolean, { mayBeNamed = this.isYesOrNo } = {}): NounPhrase | undefined {
    const isNext = (noun: NounPhrase) =>
      this.beside(at, -1, (item) => isCue(item, "not"))?.at === noun.last ||
      (isCue(this.items[at + 1], "of") && noun.first === at + 2);
    const able = this.nouns.filter(
      (noun) => noun.types.some(fits) && (mayBeNamed || !noun.named) && (!noun.isPronoun || isNext(noun)),
    );
    const following = this.modified(at);

    const subject =
      (following && able.includes(following) && !following.isPronoun ? following : undefined) ??
      able.findLast((noun) => noun.first <= at && !noun.named) ??
      able.findLast((noun) => noun.first <= at) ??
      able[0];
    const owned = subject && this.describedBy(subject);
    if (owned && able.includes(owned) && at < subject.first) return this.#narrowed(owned, fits);
    return subject && this.#narrowed(subject, fits);
  }

  #narrowed(subject: NounPhrase, fits: (type: string) => boolean): NounPhrase {
    subject.types = subject.types.filter(fits);
    return subject;
  }

  /** Adds a noun phrase for a type that the question mentions only through one of its fields or values. */
  imply(at: number, types: readonly string[]): NounPhrase | undefined {
    if (types.length !== 1) return undefined;
    const noun: NounPhrase = { types: [...types], first: at, last: at, isImplied: true, isPlural: true, where: [] };
    this.nouns.push(noun);
    this.nouns.sort((left, right) => left.first - right.first);
    this.cost += COST.implied;
    return noun;
  }

  /** The noun phrase that a field or value belongs to, provided that the view has values for the field. */
  ownerOf(item: ChosenSense<"field" | "value">, options?: { mayBeNamed: boolean }): NounPhrase | undefined {
    const typesWithValues = item.types.filter((type) => this.valueIndex.has(type, item.field));

    // "INV-7 is overdue" is said of that invoice, whatever is asked next.
    const isSaidOfName = isCue(this.items[item.at - 1], "be") && this.nounAt(this.items[item.at - 2])?.first === 0;
    const owner =
      this.subjectOf(item.at, (type) => item.types.includes(type), isSaidOfName ? { mayBeNamed: true } : options) ??
      this.imply(item.at, typesWithValues);
    return owner?.types.length === 1 && typesWithValues.includes(owner.types[0]!) ? owner : undefined;
  }

  /** The number field of a type that is meant where the question names none. */
  amountField(type: string): string | undefined {
    const isOfMoney = this.items.some(({ is, token }) => is === "cue" && this.phrasebook.isAboutMoney(token.word));
    const hasCurrency = this.items.some((item) => "currency" in item);
    return (
      this.valueIndex.amountField(type, isOfMoney) ??
      (hasCurrency ? this.valueIndex.amountField(type, true) : undefined)
    );
  }

  isKind(item: ChosenSense | undefined, kind: "number" | "date" | "text" | "boolean"): item is ChosenSense<"field"> {
    return item?.is === "field" && item.types.some((type) => this.valueIndex.kindOf(type, item.field) === kind);
  }

  #isAdjective(item: ChosenSense): boolean {
    const isJoint = isCue(item, "and", "or", "pause") && this.items[item.at + 1]?.is === "value";
    const isParticiple =
      (item.is === "verb" || item.is === "field") &&
      /ed$|^paid$/.test(item.token.word) &&
      !this.items[item.at + 1]?.token.isDetermined;
    return (
      isJoint ||
      isParticiple ||
      ["value", "number"].includes(item.is) ||
      (item.is === "when" && !/^(?:in|on|from|during|for) /.test(item.token.word)) ||
      isCue(item, "not", "largest", "smallest", "latest", "earliest", "top", "other")
    );
  }
}

export function isCue(item: ChosenSense | undefined, ...names: Cue[]): boolean {
  return item?.is === "cue" && names.includes(item.cue);
}

function isJoining(item: ChosenSense): boolean {
  return item.is === "cue" && JOINING.has(item.cue);
}

/**
 * Whether a question wants a yes or no. It then opens with a word such as "is" or "confirm", or only states something
 * about a name: "INV-7 paid?"
 */
function asksWhether(items: readonly ChosenSense[]): boolean {
  const [opening] = items.filter((item) => !isCue(item, "pause"));
  const asking = items.filter(
    (item) =>
      isCue(item, "count", "howMuch", "when", "where", "how", "which", "sum", "average", "summary") ||
      (item.is === "pronoun" && /^wh/.test(item.token.word)),
  );
  if (items.some((item) => isCue(item, "whether")))
    return asking.every((item) => isCue(item, "which") && item.at === 0);
  if (asking.some((item) => item.token.word !== "who" || item.is === "pronoun")) return false;
  if (isCue(opening, "be", "do", "have")) return opening!.token.word !== "with";

  const said = items.filter((item) => !isJoining(item) && !isCue(item, "not", "by"));
  const isOfNames = said.every(
    (item) =>
      item.is !== "field" &&
      item.is !== "role" &&
      (item.is !== "type" || (!item.token.isPlural && items[item.at + 1]?.is === "entity")),
  );
  const isSaid =
    said.some((item) => item.is === "value" || item.is === "bounds") ||
    (said.some((item) => item.is === "verb") && said.filter((item) => item.is === "entity").length > 1);
  return isOfNames && isSaid && (said[0]?.is === "entity" || said[0]?.is === "type");
}
