import type { Ontology } from "./ontology.ts";

export interface Outline {
  /** Each type's identifiers and attributes, with their kinds or their allowed values. */
  fields: Record<string, Record<string, string>>;
  relations: Record<string, { from: string[]; to: string[] }>;
}

export function outlineOf({ entities, relations }: Ontology): Outline {
  const fields = [...entities.values()].map(({ name, identifiers, attributes }) => [
    name,
    Object.fromEntries([
      ...Object.keys(identifiers).map((field) => [field, "identifier"]),
      ...Object.entries(attributes).map(([field, { kind, choices, unit }]) => [
        field,
        choices?.join(" | ") ?? (unit ? `${kind} (${unit})` : kind),
      ]),
    ]),
  ]);
  return {
    fields: Object.fromEntries(fields),
    relations: Object.fromEntries([...relations.values()].map(({ name, from, to }) => [name, { from, to }])),
  };
}
