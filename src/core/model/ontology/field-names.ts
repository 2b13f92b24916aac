// Reads what the name of a field or a column says: `weightKg` is a weight in kilograms, and "Annual rent" is a rate.
import { parseUnit, type Unit, unitCalled } from "../../text/values/units.ts";
import { COMMON_ATTRIBUTES, type CommonAttribute, MONEY_FIELD } from "./general.ts";
import { type Attribute, type EntityType, labelKey, spokenName } from "./ontology.ts";

const MAX_UNIT_WORDS = 2;
const MAX_NAMES_KEPT = 2000;

/** Every row of a register has the same headings, so each is read once. */
const namesRead = new Map<string, ReturnType<typeof unitInName>>();

/** At the end of a name, these are more often words than units: `checkedIn`, `scoreMin`, `startYear`, `sizeL`. */
const DOUBTFUL = /^(?:\p{L}|in|min|second|minute|hour|day|week|month|year|yard|foot|pounds?|cc)$/u;

/** The unit in a name such as "Weight (kg)", "Weight in kg", `weight_kg` or `hoursWorked`, and the name without it. */
export function unitInName(name: string): { unit: Unit; label: string } | undefined {
  if (namesRead.size > MAX_NAMES_KEPT) namesRead.clear();
  if (!namesRead.has(name)) namesRead.set(name, readUnit(name));
  return namesRead.get(name);
}

function readUnit(name: string): ReturnType<typeof unitInName> {
  const [, before, bracketed] = /^([^([]*)[([](?:in )?([^)\]]+)[)\]]\s*$/.exec(name) ?? [];
  const found = bracketed ? withLabel(parseUnit(bracketed), spokenName(before!).trim()) : unitAmongWords(name);

  // The "m" of "Revenue (m)" is a million, and "Price per kg" is no weight.
  const isMoney = found?.label.split(" ").some((word) => MONEY_FIELD.exec(word)?.[0] === word && word !== "total");
  const isWeighed = found && commonAttributeOf(found.label)?.measure === found.unit.measure;
  return found && (isWeighed || !isMoney) && !/\bper$/.test(found.label) ? found : undefined;
}

const withLabel = (unit: Unit | undefined, label: string) => unit && { unit, label };

function unitAmongWords(name: string): { unit: Unit; label: string } | undefined {
  const words = spokenName(name).trim().split(/\s+/);

  for (let length = Math.min(MAX_UNIT_WORDS, words.length); length > 0; length--) {
    const written = words.slice(-length).join(" ");
    const label = words.slice(0, -length).join(" ").replace(/ in$/, "");
    const unit = parseUnit(written);
    if (unit && (!DOUBTFUL.test(written) || commonAttributeOf(label)?.measure === unit.measure)) return { unit, label };
  }
  const isSpelt = /^\p{L}{3,}s$/u.test(words[0]!) && !words.includes("per");
  return isSpelt ? withLabel(parseUnit(words[0]!), words.slice(1).join(" ")) : undefined;
}

/** The headings that an ontology maps to a field. */
const headingsOf = ({ columns }: EntityType, field: string) =>
  Object.keys(columns).filter((heading) => labelKey(columns[heading]!) === labelKey(field));

/** The unit that the ontology gives a number field: its `unit`, else the one in its name, else that of its first column. */
export function unitOfField(type: EntityType, field: string): Unit | undefined {
  const { kind, unit } = type.attributes[field] ?? {};
  if (kind !== "number") return undefined;
  return unit ? unitCalled(unit) : [field, ...headingsOf(type, field)].map(unitInName).find(Boolean)?.unit;
}

/** An attribute as one column writes it, which is in the unit of the heading if that has one. */
export function attributeInColumn(attribute: Attribute, heading: string): Attribute {
  const unit = attribute.kind === "number" ? unitInName(heading)?.unit : undefined;
  return unit ? { ...attribute, unit: unit.symbol } : attribute;
}

/** A name in words, without its unit or the words that only say what kind of value it is: `pageCount` is "page". */
export function coreName(name: string): string {
  const label = unitInName(name)?.label || spokenName(name.replace(/\s*[([].*/, ""));
  return label.replace(/^(?:number of|num|no of|date of|date|year of|year) | (?:count|date|(?<!per )year)$/, "");
}

/** Whether a field or one of its columns is named as a year, as `modelYear` and "Year built" are. */
export function isNamedAsYear(type: EntityType, field: string): boolean {
  return [field, ...headingsOf(type, field)].some((name) => /^year\b|(?<!per |a )year$/.test(spokenName(name)));
}

/** The period of a rate, which is "year" for `annualRent` and for `rentPerYear`. */
export function periodOfRate(field: string): string | undefined {
  const [, period, adverb] =
    /\bper (year|quarter|month|day)\b|\b(annual|yearly|quarterly|monthly|daily)\b/.exec(spokenName(field)) ?? [];
  return period ?? adverb?.replace("annual", "year").replace("daily", "day").replace(/ly$/, "");
}

/** The common attribute that a name in words stands for, by its last word. */
export function commonAttributeOf(label: string): CommonAttribute | undefined {
  const last = label.split(" ").at(-1)!;
  return COMMON_ATTRIBUTES.find(({ names, needsExactName }) =>
    (needsExactName ? [label, `${label}s`] : [last]).some((word) => names.includes(word)),
  );
}
