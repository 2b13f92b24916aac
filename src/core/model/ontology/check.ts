import { parseCurrency } from "../../text/values/currencies.ts";
import { parseUnit } from "../../text/values/units.ts";
import { messageOf } from "../errors.ts";
import {
  type Attribute,
  columnsOf,
  type EntityType,
  identifierPattern,
  labelKey,
  type Ontology,
  type RelationType,
  rewritePattern,
} from "./ontology.ts";
import { parsePhrase } from "./phrase.ts";

/** Something wrong in an ontology, and the keys that lead to it in the file. */
export interface Fault {
  path: PropertyKey[];
  message: string;
  /** The value at fault, where the path leads to a list that holds it. */
  value?: string;
}

/** A repeat within a repeated group, such as `(\d+)+`, can take for ever on some text. */
const NESTED_REPEAT = /\((?:\?:)?(?:\\.|\[[^\]]*\]|[^\\()[])[+*](?:(?:\\.|\[[^\]]*\]|[^\\()[])[?*])*\)[+*]/;

/** The faults that the schema cannot catch: names that refer to nothing, and patterns and phrases that cannot work. */
export function* faultsOf(ontology: Ontology): Iterable<Fault> {
  if (ontology.entities.size === 0) yield { path: ["entities"], message: "There is no entity type" };

  for (const section of ["entities", "relations"] as const) {
    const seen = new Set<string>();
    for (const name of ontology[section].keys()) {
      if (seen.has(labelKey(name)))
        yield { path: [section, name], message: `${name} differs from another name only in case` };
      seen.add(labelKey(name));
    }
  }

  for (const type of ontology.entities.values()) yield* faultsOfEntity(type, ontology);
  for (const relation of ontology.relations.values()) yield* faultsOfRelation(relation, ontology);

  const types = [...ontology.entities.values()];
  for (const [tag, effect] of Object.entries(ontology.tags)) {
    const unknown =
      typeof effect === "string"
        ? [effect].find((relation) => !ontology.relations.has(relation))
        : Object.keys(effect).find((field) => !types.some((type) => Object.hasOwn(type.attributes, field)));
    if (unknown)
      yield {
        path: ["tags", tag],
        message: `There is no ${typeof effect === "string" ? "relation" : "attribute"} ${unknown}`,
      };
  }

  for (const pattern of Object.keys(ontology.questions.rewrites)) {
    const message = faultOfPattern(pattern, rewritePattern);
    if (message) yield { path: ["questions", "rewrites", pattern], message };
  }

  for (const name of ontology.complete ?? [])
    if (!ontology.entities.has(name) && !ontology.relations.has(name))
      yield { path: ["complete"], message: `There is no type or relation ${name}`, value: name };

  if (ontology.thresholds.pending > ontology.thresholds.fact)
    yield { path: ["thresholds"], message: "The threshold for pending is above the one for fact" };
}

function* faultsOfEntity(type: EntityType, ontology: Ontology): Iterable<Fault> {
  const at = (...path: string[]) => ["entities", type.name, ...path];

  for (const [field, pattern] of Object.entries(type.identifiers)) {
    const message = pattern === null ? undefined : faultOfPattern(pattern);
    if (message) yield { path: at("identifiers", field), message };
    const meant = ["name", ...Object.keys({ ...type.identifiers, ...type.attributes })].find(
      (other) => other !== field && labelKey(other) === labelKey(field),
    );
    if (meant)
      yield {
        path: at("identity"),
        value: field,
        message: `${field} and ${meant} differ only in how they are written; spell them alike`,
      };
    if (Object.hasOwn(type.attributes, field))
      yield { path: at("attributes", field), message: `${field} is both an identifier and an attribute` };
  }

  for (const [field, attribute] of Object.entries(type.attributes)) {
    const message = faultOfAttribute(attribute);
    if (message) yield { path: at("attributes", field), message: `${field} ${message}` };
  }

  let columns: ReadonlyMap<string, unknown> | undefined;
  for (const [written, meant] of Object.entries(type.columns)) {
    columns ??= columnsOf(ontology, { ...type, columns: {} });
    if (!columns.has(labelKey(meant)))
      yield { path: at("columns", written), message: `${type.name} has no field or relation ${meant}` };
  }

  for (const [end, field] of Object.entries(type.period ?? {})) {
    if (type.attributes[field]?.kind !== "date")
      yield { path: at("period", end), message: `${field} is not a date attribute of ${type.name}` };
  }
}

function faultOfAttribute({ kind, unit, adjectives }: Attribute): string | undefined {
  if (unit && kind !== "number") return "has a unit, so it must be a number";
  if (unit && !parseUnit(unit) && parseCurrency(unit))
    return "has a currency as its unit. A currency is read from each amount, or from its column's heading";
  if (adjectives && kind !== "number" && kind !== "date") return "has adjectives, so it must be a number or a date";

  const twice = adjectives?.high.find((word) => adjectives.low.includes(word));
  return twice && `has "${twice}" as both high and low`;
}

function faultOfPattern(pattern: string, compile: (source: string) => RegExp = identifierPattern): string | undefined {
  try {
    if (compile(pattern).test("")) return "The pattern matches empty text";
    return NESTED_REPEAT.test(pattern) ? "The pattern repeats a repeat, which can take for ever" : undefined;
  } catch (error) {
    return `The pattern is not a regular expression: ${messageOf(error).split(": ").at(-1)}`;
  }
}

function* faultsOfRelation(relation: RelationType, { entities, relations }: Ontology): Iterable<Fault> {
  const at = (key: string) => ["relations", relation.name, key];

  for (const end of ["from", "to"] as const) {
    if (relation[end].length === 0) yield { path: at(end), message: `${relation.name} has no \`${end}\`` };

    for (const value of relation[end]) {
      if (!entities.has(value))
        yield {
          path: at(end),
          value,
          message: `There is no entity type ${value}; there are ${[...entities.keys()].join(", ")}`,
        };
      else if (entities.get(value)!.mentionOnly)
        yield { path: at(end), value, message: `${value} is mention-only, so it cannot be the end of an edge` };
    }
  }

  for (const value of relation.excludes) {
    if (!relations.has(value) || value === relation.name)
      yield { path: at("excludes"), value, message: `There is no other relation ${value}` };
  }

  for (const key of ["phrases", "endings"] as const) {
    for (const value of relation[key]) {
      const phrase = parsePhrase(value);
      if (typeof phrase === "string") yield { path: at(key), value, message: `The phrase "${value}" ${phrase}` };
    }
  }

  if (relation.endings.length > 0 && !relation.lasting)
    yield {
      path: at("endings"),
      message: `Only a lasting relation can end; add \`lasting: true\` to ${relation.name}`,
    };
}
