import { z } from "zod";
import { EXTENSIBLE_CUES } from "../../text/english/question-cues.ts";
import { RULES } from "./ontology.ts";

const KINDS = ["text", "number", "date", "boolean"] as const;
const OTHER_WORDS: Record<string, string> = {
  string: "text",
  integer: "number",
  int: "number",
  float: "number",
  bool: "boolean",
};

const name = z
  .string()
  .regex(/^\p{L}[\p{L}\p{N}_]{0,59}$/u, "A name is letters, digits and _, and starts with a letter");
const text = z.string().trim().min(1).max(2000);
const value = z.union([z.string(), z.number(), z.boolean()]);
const share = z.number().min(0).max(1);
const oneOrMore = z.union([name.transform((one) => [one]), z.array(name).min(1)], "Expected a name or a list of names");
const known = z.array(
  z.union([text.transform((one) => [one]), z.array(text).min(1)], "Expected a name, or a name and its aliases"),
);

const kind = z.union(
  [
    z
      .string()
      .transform((kind) => OTHER_WORDS[kind] ?? kind)
      .pipe(z.enum(KINDS)),
    z.array(value).min(1),
  ],
  `Expected ${KINDS.join(", ")}, or a list of the allowed values`,
);

const wordings = z.array(text, "Expected a list of words or phrases");
const adjective = z.string().regex(/^\p{L}[\p{L}-]{1,39}$/u, 'An adjective is one word, without "most" or "least"');
const adjectives = z.array(adjective, "Expected a list of adjectives").default([]);

const declared = z.strictObject({
  kind: kind.default("number"),
  unit: z.string("Expected a unit such as kg").trim().min(1).max(40).optional(),
  adjectives: z.strictObject({ high: adjectives, low: adjectives }, "Expected lists under high and low").optional(),
});

/** A union would report a fault in the long form as if a kind were expected, so the value's shape picks the schema. */
const attribute = z.unknown().transform((given, context) => {
  const isLong = typeof given === "object" && given !== null && !Array.isArray(given);
  const result = isLong ? declared.safeParse(given) : kind.safeParse(given);
  if (result.success) return result.data;
  context.issues.push(...result.error.issues.map((issue) => ({ ...issue, input: given }) as z.core.$ZodRawIssue));
  return z.NEVER;
});

const entity = z
  .strictObject({
    description: text,
    identity: z.union([name.transform((one) => [[one]]), z.array(oneOrMore)], "Expected a list of fields"),
    identifiers: z.record(name, text.nullable()),
    attributes: z.record(name, attribute),
    columns: z.record(z.string(), name),
    period: z.strictObject({ from: name, to: name }).partial(),
    personLike: z.boolean(),
    mentionOnly: z.boolean(),
    knownOnly: z.boolean(),
    known,
    knownWithCapitals: known,
    madeFrom: z.enum(["notes", "tasks"]),
    claim: z.boolean(),
  })
  .partial();

const relation = z
  .strictObject({
    description: text,
    from: oneOrMore,
    to: oneOrMore,
    phrases: z.array(z.string('Expected a phrase in quotes, such as "{from} signed {to}"').max(300)),
    endings: z.array(z.string('Expected a phrase in quotes, such as "{from} left {to}"').max(300)),
    rule: z.enum(RULES),
    excludes: oneOrMore,
    weight: share.positive(),
    lasting: z.boolean(),
    single: z.boolean(),
    entail: z.boolean(),
    claim: z.boolean(),
  })
  .partial();

export const questionsSection = z
  .strictObject({
    borrows: z.array(z.enum(["business", "personal"], "Only personal or business has words to borrow")),
    synonyms: z.record(text, wordings),
    cues: z.partialRecord(z.enum(EXTENSIBLE_CUES), wordings),
    money: wordings,
    ignored: wordings,
    occasions: wordings,
    rewrites: z.record(z.string().max(300), z.string().max(300)),
  })
  .partial();

/** An ontology file, as written. docs/guides/ontology.md describes it. */
export const ontologyFile = z.strictObject({
  name: z.string("An ontology needs a name").trim().min(1).max(100),
  description: text.optional(),
  version: value.optional(),
  extends: z.enum(["personal", "business"], "Only personal or business can be extended").optional(),
  namespace: z
    .string()
    .regex(/^[a-z][a-z0-9+.-]*:[^\s<>"{}|\\^`]+$/i, "Expected an address such as https://example.org/terms#")
    .optional(),
  claims: z.boolean().optional(),
  entail: z.boolean().optional(),
  entities: z.record(name, entity.nullable()).nullish(),
  relations: z.record(name, relation).nullish(),
  tags: z
    .record(z.string(), z.union([name, z.record(name, value)], "Expected a relation, or attributes to set"))
    .nullish(),
  words: z.record(text, z.array(text), "Expected a list of other ways to say it").nullish(),
  questions: questionsSection.nullish(),
  complete: z.array(name, "Expected a list of types and relations").nullish(),
  thresholds: z.strictObject({ fact: share, pending: share, inferredPending: share }).partial().nullish(),
  documents: z
    .strictObject({ classes: z.record(name, text), fields: z.record(name, attribute) })
    .partial()
    .nullish(),
});

export type OntologyFile = z.output<typeof ontologyFile>;
export type QuestionsEntry = z.output<typeof questionsSection>;
export type EntityEntry = z.output<typeof entity>;
export type RelationEntry = z.output<typeof relation>;
