/**
 * Finds the field that an adjective or a unit speaks of, for one type. The sources are tried in order, and the first
 * that offers any field must offer exactly one:
 *
 * 1. The adjectives that the type's attributes declare.
 * 2. The common attributes, by the field's name: "heavy" for `grossWeightKg`.
 * 3. For "old", "young" and "new", a date of birth or origin.
 * 4. An adjective that is made from the field's name: "risky" for `risk`.
 *
 * Each source also says which way the adjective points. "Youngest" is the lowest `age`, but the latest `born`.
 */
import { commonAttributeOf, coreName, unitInName } from "../../../model/ontology/field-names.ts";
import { COMMON_ATTRIBUTES, type CommonAttribute, ORIGIN } from "../../../model/ontology/general.ts";
import { type Adjectives, type EntityType, type Ontology, spokenName } from "../../../model/ontology/ontology.ts";
import { type Degree, degreeOf } from "../../../text/english/degrees.ts";
import { rootOf } from "../../../text/english/inflections.ts";
import { tenseOf } from "../../../text/time/short-years.ts";
import { type Unit, unitCalled } from "../../../text/values/units.ts";
import type { ValueIndex } from "./value-index.ts";

/** A field that an adjective grades. */
export interface Scale {
  field: string;
  /** More of the adjective means a higher number, or a later date. */
  isHigh: boolean;
}

const DURATION = COMMON_ATTRIBUTES.find(({ names }) => names.includes("duration"))!;

export class Scales {
  readonly #ontology: Ontology;
  readonly #valueIndex: ValueIndex;

  constructor(ontology: Ontology, valueIndex: ValueIndex) {
    this.#ontology = ontology;
    this.#valueIndex = valueIndex;
  }

  /** The one field of a type that an adjective grades. */
  scaleOf(degree: Degree, type: string): Scale | undefined {
    const [scale, ...others] = this.candidatesFor(degree, type);
    return others.length === 0 ? scale : undefined;
  }

  /** The fields that an adjective may grade equally well. */
  candidatesFor({ adjectives, isReversed = false }: Degree, typeName: string): Scale[] {
    const type = this.#ontology.entities.get(typeName)!;
    const fields = this.#fieldsOf(type);
    const sources: ((field: string) => Partial<Adjectives> | undefined)[] = [
      (field) => declaredAdjectives(type, field),
      (field) => (this.#commonOf(type, field)?.names.includes(coreName(field)) ? this.#gradesOf(type, field) : {}),
      (field) => this.#gradesOf(type, field),
      (field) => this.#originOf(type, field),
      (field) => ({ high: this.#isNumber(type, field) ? adjectives.filter((each) => isMadeFrom(each, field)) : [] }),
    ];

    for (const source of sources) {
      const scales = fields.flatMap((field) => {
        const { high = [], low = [] } = source(field) ?? {};
        const [isHigh, isLow] = [high, low].map((some) => adjectives.some((each) => some.includes(each)));
        return isHigh === isLow ? [] : { field, isHigh: isHigh !== isReversed };
      });
      if (scales.length > 0) return scales;
    }
    return [];
  }

  /** The types of which an adjective grades some field. */
  typesGradedBy(degree: Degree): string[] {
    return [...this.#ontology.entities.keys()].filter((type) => this.candidatesFor(degree, type).length > 0);
  }

  /** A field's unit, which for an age is years unless something says otherwise. */
  unitOf(type: string, field: string): Unit | undefined {
    const usual = commonAttributeOf(coreName(field))?.unit;
    return this.#valueIndex.unitsOf(type, field)[0] ?? (usual ? unitCalled(usual) : undefined);
  }

  /** What a number field measures, by its unit or else by its name. Money and plain counts have no measure. */
  measureOf(type: string, field: string): string | undefined {
    return this.#valueIndex.unitsOf(type, field)[0]?.measure ?? commonAttributeOf(coreName(field))?.measure;
  }

  /** The fields of a type that an amount in some unit may be about. */
  fieldsIn({ measure }: Unit, typeName: string): string[] {
    const type = this.#ontology.entities.get(typeName)!;
    return this.#fieldsOf(type).filter(
      (field) => this.#isNumber(type, field) && this.measureOf(typeName, field) === measure,
    );
  }

  /** Whether a date may say how old a thing is, which a deadline and the date of its last service do not. */
  isPastDate(field: string): boolean {
    return tenseOf(field) !== "future" && !/^(?:last|next) /.test(spokenName(field));
  }

  #fieldsOf({ name, attributes }: EntityType): string[] {
    return Object.keys(attributes).filter((field) => this.#valueIndex.has(name, field));
  }

  #isNumber(type: EntityType, field: string): boolean {
    return this.#valueIndex.kindOf(type.name, field) === "number";
  }

  #commonOf(type: EntityType, field: string): CommonAttribute | undefined {
    if (!this.#isNumber(type, field)) return undefined;
    const [unit] = this.#valueIndex.unitsOf(type.name, field);

    // A field that is named only by its unit, such as `km`, is the plainest thing that the unit measures.
    if (unit && unitInName(field)?.label === "" && /^(?:mass|area|speed)$/.test(unit.measure))
      return COMMON_ATTRIBUTES.find(({ measure }) => measure === unit.measure);
    const named = commonAttributeOf(coreName(field).replace(`${spokenName(type.name)} `, ""));
    return named ?? (unit?.measure === "time" && unit.symbol !== "years" ? DURATION : undefined);
  }

  /** A new person has just arrived, and may be of any age. */
  #gradesOf(type: EntityType, field: string): Partial<Adjectives> {
    const { high, low } = this.#commonOf(type, field) ?? {};
    return { high, low: low?.filter((each) => each !== "new" || !type.personLike) };
  }

  #originOf(type: EntityType, field: string): Partial<Adjectives> | undefined {
    if (this.#valueIndex.kindOf(type.name, field) !== "date") return undefined;
    if (ORIGIN.birth.test(spokenName(field))) return { high: ["young"], low: ORIGIN.low };

    const isPast = this.isPastDate(field) && (this.#valueIndex.mainDates.get(type.name) ?? field) === field;
    const others = this.#fieldsOf(type).filter(
      (each) => this.#valueIndex.kindOf(type.name, each) === "date" && !ORIGIN.birth.test(spokenName(each)),
    );
    if (type.personLike) return isPast && others.length === 1 ? { high: ["new"] } : undefined;
    return isPast && ORIGIN.names.test(spokenName(field)) ? ORIGIN : undefined;
  }
}

/** An adjective may be declared in any degree, so "heaviest" declares "heavy" too. */
function declaredAdjectives(type: EntityType, field: string): Adjectives | undefined {
  const { high, low } = type.attributes[field]!.adjectives ?? {};
  const plain = (words: string[]) =>
    words.map((word) => word.toLowerCase()).flatMap((word) => [word, ...(degreeOf(word)?.adjectives ?? [])]);
  return high && low && { high: plain(high), low: plain(low) };
}

/** "Risky", "powerful" and "experienced" each mean more of the noun. "Powerless" would not, so its ending is left out. */
function isMadeFrom(adjective: string, field: string): boolean {
  const stem = /^(.{3,}?)(?:y|ful|ous|ed|able)$/.exec(adjective)?.[1];
  const root = rootOf(coreName(field));
  return stem !== undefined && [adjective, stem, `${stem}e`].some((each) => rootOf(each) === root);
}
