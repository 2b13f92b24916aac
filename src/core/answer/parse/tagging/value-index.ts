import { append, compareTexts, groupBy } from "../../../algorithms/groups.ts";
import { currencyField } from "../../../display/amounts.ts";
import { extractionVersion } from "../../../ingest/extract/version.ts";
import type { Details } from "../../../model/graph/findings.ts";
import { nameKey } from "../../../model/graph/referent.ts";
import { isNamedAsYear, unitOfField } from "../../../model/ontology/field-names.ts";
import { MONEY_FIELD } from "../../../model/ontology/general.ts";
import type { Attribute, EntityType, Ontology, Value } from "../../../model/ontology/ontology.ts";
import { readRelationsInUse } from "../../../store/graph/evidence.ts";
import { readOntologyText } from "../../../store/graph/ontologies.ts";
import { readDetails, readTypesInUse } from "../../../store/graph/referents.ts";
import { countUnextractedInView } from "../../../store/repositories/copies.ts";
import type { View } from "../../../store/view.ts";
import type { ViewTransaction } from "../../../store/view-transaction.ts";
import { countryNames } from "../../../text/countries.ts";
import { singularsOf } from "../../../text/english/inflections.ts";
import { isPast } from "../../../text/english/verb-forms.ts";
import type { Token } from "../../../text/tokens.ts";
import { chooseCurrency, currencyOpening } from "../../../text/values/currencies.ts";
import { type Unit, unitCalled } from "../../../text/values/units.ts";
import type { Sense } from "./senses.ts";

const MAX_VALUE_LENGTH = 60;
const YEARS = { first: 1000, last: 2100 };

/** What one record says of an entity of a type. */
export type TypeDetails = Details & { type: string };

const indexes = new WeakMap<View, { version: string; valueIndex: ValueIndex }>();

/**
 * An index of what a question may mention in one view: attribute values, currencies, and the types and relations in
 * use.
 */
export class ValueIndex {
  /** The relations that have at least one fact. */
  readonly relations: ReadonlySet<string>;
  /** The types that have at least one entity. */
  readonly types: ReadonlySet<string>;
  /** How many documents are not in the graph yet. */
  unread = 0;
  /** The years in which some date falls. */
  readonly years = new Set<number>();
  /** The currencies of all the amounts. */
  readonly currencies = new Set<string>();
  /** The currencies of the amounts, by type and then by field. */
  readonly amounts = new Map<string, Map<string, Set<string>>>();
  /** For a type with several dates, the one that a question means if it names none. */
  readonly mainDates = new Map<string, string>();
  /** The units of all the fields. */
  readonly units: Unit[] = [];
  /** The units of each number field, keyed by "TYPE FIELD". There are several if its columns disagree. */
  readonly #units = new Map<string, Unit[]>();
  /** The values of each number field that holds years, keyed by "TYPE FIELD". */
  readonly #yearFields = new Map<string, Set<number>>();
  readonly #ontology: Ontology;
  readonly #values = new Map<string, (Sense & { is: "value" })[]>();
  /** Has a key "TYPE FIELD" for each field with a value. A date field's set holds the months that occur. */
  readonly #months = new Map<string, Set<string>>();

  private constructor(ontology: Ontology, relations: string[], types: string[]) {
    this.types = new Set(types);
    this.#ontology = ontology;
    this.relations = new Set(relations);
  }

  static async of(transaction: ViewTransaction, ontology: Ontology): Promise<ValueIndex> {
    const version = `${transaction.state.graphVersion} ${ontology.hash}`;
    const known = indexes.get(transaction.view);
    if (known?.version === version) return known.valueIndex;

    const valueIndex = new ValueIndex(
      ontology,
      await readRelationsInUse(transaction),
      await readTypesInUse(transaction, [...ontology.entities.keys()]),
    );
    const types = [...ontology.entities.values()].filter((type) => Object.keys(type.attributes).length > 0);
    valueIndex.#fill(
      await readDetails(
        transaction,
        types.map(({ name }) => name),
      ),
    );

    valueIndex.unread = await countUnextractedInView(
      transaction,
      extractionVersion(await readOntologyText(transaction.sql)),
    );
    indexes.set(transaction.view, { version, valueIndex });
    return valueIndex;
  }

  /** An index of some given values, for an ontology whose types and relations are all in use. */
  static holding(ontology: Ontology, details: readonly TypeDetails[]): ValueIndex {
    const valueIndex = new ValueIndex(ontology, [...ontology.relations.keys()], [...ontology.entities.keys()]);
    valueIndex.#fill(details);
    return valueIndex;
  }

  /** The field values that some words may name, in an order that does not depend on the store's history. */
  values(words: string): Sense[] {
    const endingInF = words.replace(/(?<=l|ea|oa|ar)ves$/, "f").replace(/(?<=kni|wi)ves$/, "fe");
    const keys = new Set([...singularsOf(words), endingInF, ...countryNames(words)].map(nameKey));
    const found = [...keys].flatMap((key) => this.#values.get(key) ?? []);
    return found.sort((left, right) => compareTexts(`${left.field} ${left.types}`, `${right.field} ${right.types}`));
  }

  /** Reads "currency" as a field, and "euros" or `€` as its value, for each type that has amounts in a currency. */
  currencySenses(run: readonly Token[]): Sense[] {
    const words = run.map(({ word }) => word).join(" ");
    if (this.amounts.size === 0 || this.values(words).length > 0) return [];

    const isField = /^currenc(?:y|ies)$/.test(words);
    const named = isField ? undefined : currencyOpening(run);
    if (!isField && named?.length !== run.length) return [];

    const fieldsOf = (type: string) => Object.keys(this.#ontology.entities.get(type)!.attributes);
    const types = [...this.amounts.keys()].filter((type) => !isField || !fieldsOf(type).includes("currency")).sort();
    const byField = groupBy(types, (type) =>
      currencyField(fieldsOf(type).find((field) => this.amounts.get(type)!.has(field))!),
    );
    return Array.from(
      byField,
      ([field, own]): Sense =>
        named
          ? { is: "value", field, types: own, value: chooseCurrency(named.denomination, this.currencies) }
          : { is: "field", field, types: own },
    );
  }

  /** A copy of the index without some values. */
  without(words: readonly string[]): ValueIndex {
    const copy = Object.assign(new ValueIndex(this.#ontology, [], []), this);
    for (const [key, senses] of this.#values) if (!words.includes(key)) copy.#values.set(key, senses);
    for (const [key, months] of this.#months) copy.#months.set(key, months);
    for (const [key, units] of this.#units) copy.#units.set(key, units);
    for (const [key, years] of this.#yearFields) copy.#yearFields.set(key, years);
    return copy;
  }

  /** Whether a word in lower case is part of some value. */
  hasValueWith(word: string): boolean {
    return [...this.#values.keys()].some((key) => ` ${key} `.includes(` ${word} `));
  }

  valuesOf(type: string, field: string): Value[] {
    const own = [...this.#values.values()].flat().filter((each) => each.field === field && each.types.includes(type));
    return own.map(({ value }) => value).sort();
  }

  has(type: string, field: string): boolean {
    return this.#months.has(`${type} ${field}`) || Object.hasOwn(this.#ontology.entities.get(type)!.identifiers, field);
  }

  hasAny(type: string): boolean {
    return Object.keys(this.#ontology.entities.get(type)!.attributes).some((field) => this.has(type, field));
  }

  /** The kind of a field. A number field that holds years, such as `modelYear` or `built`, counts as a date. */
  kindOf(type: string, field: string): Attribute["kind"] {
    const kind = this.#ontology.entities.get(type)!.attributes[field]?.kind ?? "text";
    return this.#yearFields.has(`${type} ${field}`) ? "date" : kind;
  }

  unitsOf(type: string, field: string): Unit[] {
    return this.#units.get(`${type} ${field}`) ?? [];
  }

  /** The one field of a kind that a type has values for, if there is only one. */
  soleField(type: string, kind: Attribute["kind"]): string | undefined {
    if (kind === "date" && this.mainDates.has(type)) return this.mainDates.get(type);

    const fields = Object.keys(this.#ontology.entities.get(type)!.attributes);
    const [first, ...others] = fields.filter((field) => this.kindOf(type, field) === kind && this.has(type, field));
    return others.length === 0 ? first : undefined;
  }

  /**
   * The number field that "how much" and "largest" mean for a type, if only one fits. A field with fixed choices never
   * fits, and `isOfMoney` admits only fields named like money.
   */
  amountField(type: string, isOfMoney: boolean): string | undefined {
    const attributes = Object.entries(this.#ontology.entities.get(type)!.attributes);
    const numbers = attributes.filter(
      ([field, { choices }]) => !choices && this.kindOf(type, field) === "number" && this.has(type, field),
    );
    const [first, ...others] = numbers.filter(([field]) => !isOfMoney || MONEY_FIELD.test(field));
    return others.length === 0 ? first?.[0] : undefined;
  }

  monthsOf(type: string, field: string): string[] {
    return [...(this.#months.get(`${type} ${field}`) ?? [])].sort();
  }

  #fill(details: readonly TypeDetails[]): void {
    for (const type of this.#ontology.entities.values())
      for (const field of Object.keys(type.attributes)) this.#declare(type, field);

    for (const { type, attributes = {}, currencies = {}, units = {} } of details) {
      for (const [field, value] of Object.entries(attributes)) this.#addValue(type, field, value);
      for (const [field, currency] of Object.entries(currencies)) this.#addCurrency(type, field, currency);
      for (const [field, symbol] of Object.entries(units)) this.#addUnit(type, field, unitCalled(symbol));
    }
    for (const years of this.#yearFields.values()) for (const year of years) this.years.add(year);
  }

  #declare(type: EntityType, field: string): void {
    const { kind, choices = [] } = type.attributes[field]!;
    for (const choice of choices) this.#indexValue(type.name, field, choice);

    const unit = unitOfField(type, field);
    if (unit) this.#addUnit(type.name, field, unit);
    else if (kind === "number" && (isNamedAsYear(type, field) || isPast(field)))
      this.#yearFields.set(`${type.name} ${field}`, new Set());
  }

  /** A participle such as `built` names a year only if every value could be one. `sold` may be a number of items. */
  #addYear(type: string, field: string, value: number): void {
    const isYear = Number.isInteger(value) && value >= YEARS.first && value <= YEARS.last;
    if (isYear || isNamedAsYear(this.#ontology.entities.get(type)!, field))
      this.#yearFields.get(`${type} ${field}`)?.add(value);
    else this.#yearFields.delete(`${type} ${field}`);
  }

  #addUnit(type: string, field: string, unit: Unit): void {
    const isNew = (units: readonly Unit[]) => !units.some(({ symbol }) => symbol === unit.symbol);
    if (isNew(this.unitsOf(type, field))) append(this.#units, `${type} ${field}`, unit);
    if (isNew(this.units)) this.units.push(unit);
    this.unitsOf(type, field).sort((left, right) => compareTexts(left.symbol, right.symbol));
  }

  #addValue(type: string, field: string, value: Value): void {
    const kind = this.#ontology.entities.get(type)!.attributes[field]?.kind;
    const months = this.#months.get(`${type} ${field}`) ?? new Set();
    this.#months.set(`${type} ${field}`, kind === "date" ? months.add(String(value).slice(0, 7)) : months);
    if (kind === "date") this.years.add(Number(String(value).slice(0, 4)));
    if (this.#yearFields.has(`${type} ${field}`)) this.#addYear(type, field, Number(value));
    if (kind === "text") this.#indexValue(type, field, value);
  }

  #addCurrency(type: string, field: string, currency: string): void {
    const fields = this.amounts.get(type) ?? new Map<string, Set<string>>();
    this.amounts.set(type, fields.set(field, (fields.get(field) ?? new Set<string>()).add(currency)));
    this.currencies.add(currency);
    this.#months.set(`${type} ${currencyField(field)}`, new Set());
  }

  #indexValue(type: string, field: string, value: Value): void {
    const key = typeof value === "string" && value.length <= MAX_VALUE_LENGTH ? nameKey(value) : "";
    if (!/\p{L}/u.test(key)) return;

    const known = this.#values.get(key)?.find((each) => each.field === field);
    if (!known) append(this.#values, key, { is: "value", field, types: [type], value });
    else
      Object.assign(known, {
        types: [...new Set([...known.types, type])].sort(),
        value: value > known.value ? value : known.value,
      });
  }
}
