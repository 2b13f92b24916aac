/**
 * Builders for the subset of JSON Schema that every server accepts. Servers that enforce a schema want every property
 * required, and no other allowed.
 */
export const JsonSchema = {
  text: { type: "string" },
  shortText: (maxLength: number): object => ({ type: "string", maxLength }),
  number: { type: "number" },
  flag: { type: "boolean" },
  oneOf: (names: readonly string[]): object => ({ type: "string", enum: names }),
  object: (properties: object): object => ({
    type: "object",
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  }),
  list: (maxItems: number, properties: object): object => ({
    type: "array",
    maxItems,
    items: JsonSchema.object(properties),
  }),
};
