import type { Cue } from "../../text/english/question-cues.ts";
import { currencyInHeading } from "../../text/values/currencies.ts";

/** An attribute's value. A date is text, in the form `2024-03-05`. */
export type Value = string | number | boolean;

export interface Attribute {
  kind: "text" | "number" | "date" | "boolean";
  /** The allowed values, if only some are allowed. */
  choices?: Value[];
  /** The unit in which a number is kept, such as `kg`. */
  unit?: string;
  adjectives?: Adjectives;
}

/** The adjectives for a high number or a late date, and those for a low number or an early date. */
export interface Adjectives {
  high: string[];
  low: string[];
}

/** A name that the ontology itself knows, such as a technology's. */
export interface KnownName {
  name: string;
  aliases: string[];
  /** The name is also an ordinary word, so it counts only with its capitals. */
  needsCapitals: boolean;
}

export interface EntityType {
  name: string;
  description?: string;
  /** The identity keys, strongest first. Each is a list of fields that must all agree. */
  identity: string[][];
  /** Each identifier, with a pattern for finding it in text, if one is known. */
  identifiers: Record<string, string | null>;
  attributes: Record<string, Attribute>;
  /** Other names for its fields and relations, as registers and front matter write them. */
  columns: Record<string, string>;
  /** The date attributes between which a row's relations hold. */
  period?: { from?: string; to?: string };
  personLike: boolean;
  /** Entities of the type are found and counted, but are never the end of an edge. */
  mentionOnly: boolean;
  /** A phrase never creates an entity of the type from a new name. */
  knownOnly: boolean;
  known: KnownName[];
  /** An entity of the type is made from each note, or from each checkbox in a note. */
  madeFrom?: "notes" | "tasks";
}

/** The rules by which a document's structure states a relation with no phrase. docs/guides/ontology.md describes each. */
export const RULES = ["links", "looseLinks", "describes", "within", "names", "nesting"] as const;

export interface RelationType {
  name: string;
  description?: string;
  from: string[];
  to: string[];
  phrases: string[];
  /** The phrases that say that a lasting relation is over, such as "{from} left {to}". */
  endings: string[];
  rule?: (typeof RULES)[number];
  /** The relations that cannot hold between the same two entities at the same time. It is symmetric. */
  excludes: string[];
  /**
   * The relation's weight, from 0 to 1. The best path is the one with the highest product of weights and confidences.
   */
  weight: number;
  /** A single date says when the relation began, and is not its whole period. */
  lasting: boolean;
  /** A source has one target at a time. */
  single: boolean;
  /** The checker looks for the relation in prose. */
  entail: boolean;
}

/** The least confidence for each status. */
export interface Thresholds {
  fact: number;
  pending: number;
  inferredPending: number;
}

/** The words that questions about one domain use, beyond the names of its types, fields and relations. */
export interface QuestionWords {
  /** Like `words`, but a synonym applies only if its meaning is known and it has no other meaning itself. */
  synonyms: Record<string, string[]>;
  /** More wordings for the parser's cues: "priciest" for `largest`. */
  cues: Partial<Record<Cue, string[]>>;
  /** The cue wordings that only an amount of money can answer. */
  money: string[];
  /** Phrases that change no answer: "on the books". */
  ignored: string[];
  /** What a question may be asked for, which is no condition: "For the audit, …". */
  occasions: string[];
  /** Regular expressions for whole idioms, each with its replacement. The first that matches is tried. */
  rewrites: Record<string, string>;
}

export interface Ontology {
  name: string;
  namespace: string;
  /** A hash of all the other fields. */
  hash: string;
  entities: Map<string, EntityType>;
  relations: Map<string, RelationType>;
  /** For each tag pattern, the relation that the tag states or the attributes that it sets. */
  tags: Record<string, string | Record<string, Value>>;
  /** Other words that a question may use, keyed by what they are read as. */
  words: Record<string, string[]>;
  /** The file's own `questions` section, with that of the ontology that it extends. */
  questions: QuestionWords;
  /** The `questions` sections that it borrows from the built-in ontologies. Its own words take precedence. */
  borrowed: QuestionWords[];
  /** The types and relations of which the user vouches that extraction misses nothing, so that counts are exact. */
  complete?: string[];
  thresholds: Thresholds;
  /** @internal The ontology was derived from notes' properties, for one question. */
  isDerived?: true;
  /** What an LLM is asked of each document. */
  documents: { classes: Record<string, string>; fields: Record<string, Attribute> };
}

/**
 * The pattern of an email address. It skips `git@host`, which is a repository, and `shot@2x.png`, which is an image.
 */
export const EMAIL = String.raw`(?!git@)[\w.+-]{1,64}@(?!\dx[._])(?:[\w-]{1,63}\.){1,4}[A-Za-z]{2,24}`;

/** The form in which "Tax ID", `tax_id` and `taxId` compare equal. */
export function labelKey(label: string): string {
  return label
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** The type or relation that a user means, whatever its case or spacing. */
export function named<Each extends { name: string }>(all: ReadonlyMap<string, Each>, label: string): Each | undefined {
  return all.get(label) ?? [...all.values()].find((each) => labelKey(each.name) === labelKey(label));
}

/** Whether a name alone can create an entity of a type. It can for a company, but not for a numbered contract. */
export function takesNewNames({ knownOnly, personLike, identity }: EntityType): boolean {
  return !knownOnly && (personLike || identity.flat().includes("name"));
}

/** The relations that the checker looks for in prose. */
export function entailedRelations({ relations }: Ontology): RelationType[] {
  return [...relations.values()].filter(({ entail }) => entail);
}

/** Splits a name into words: `signedBy` becomes "signed by". */
export function spokenName(name: string): string {
  return name.replace(/(?<=\p{Ll})(?=\p{Lu})|_+/gu, " ").toLowerCase();
}

/** Finds an identifier anywhere in a text. A pattern may be written for either of JavaScript's two dialects. */
export function identifierPattern(source: string, wrap: (inner: string) => string = String, flags = "g"): RegExp {
  const inner = wrap(`(?:${source.replace(/^\^|(?<!\\)\$$/g, "")})`);
  try {
    return new RegExp(inner, `${flags}u`);
  } catch {
    return new RegExp(inner, flags);
  }
}

/** Compiles a pattern of `questions.rewrites`. */
export const rewritePattern = (source: string): RegExp => new RegExp(source, "i");

const wholePatterns = new Map<string, RegExp>();

export function isIdentifier(source: string, text: string): boolean {
  if (!wholePatterns.has(source))
    wholePatterns.set(
      source,
      identifierPattern(source, (inner) => `^${inner}$`, "i"),
    );
  return wholePatterns.get(source)!.test(text);
}

/** What a register's column, or a note's property, says of an entity. */
export type Column = ColumnMeaning & {
  /** Set on a name that the ontology does not list, such as "Invoice No.". A lower rank is closer to the field's own. */
  rank?: number;
  /** The heading is just the type's name, as "Invoice" and "Invoice #" are. */
  isTypeName?: boolean;
};

type ColumnMeaning =
  | { is: "name" | "aliases" | "description" | "from" | "to" }
  | { is: "identifier"; field: string; pattern: string | null }
  | { is: "attribute"; field: string; attribute: Attribute }
  /** `patterns` is set if the relation's other end is known only by its identifiers. */
  | { is: "relation"; relation: string; isInverse: boolean; patterns?: string[] };

const DEFAULT_COLUMNS: Record<string, "name" | "aliases" | "description" | "from" | "to"> = {
  name: "name",
  aliases: "aliases",
  alias: "aliases",
  description: "description",
  validfrom: "from",
  since: "from",
  from: "from",
  validto: "to",
  until: "to",
  to: "to",
};

/** The `labelKey` of a heading without any remark in brackets, so that "Amount (EUR)" is the amount. */
export const plainLabel = (heading: string): string => labelKey(heading.replace(/[([].*$/, ""));

export function columnCalled(columns: ReadonlyMap<string, Column>, heading: string): Column | undefined {
  const column = columns.get(labelKey(heading)) ?? columns.get(plainLabel(heading));
  if (column) return column;

  // "Amount in EUR" and `amount_usd` are the amount.
  for (const [key, each] of columns) {
    const isAmount = each.is === "attribute" && each.attribute.kind === "number" && labelKey(heading).startsWith(key);
    if (isAmount && labelKey(currencyInHeading(heading)?.label ?? "") === key) return each;
  }
  return undefined;
}

/** What follows a type's name in the heading of its identifier's column: "Invoice No.", "Invoice #". */
const NUMBER_WORDS = ["number", "no", "nº", "nr", "num", "nummer", "id", "ref", "reference", "code", ""];

/** Every column that a type understands, by `labelKey`. Where two share a name, its own fields come first. */
export function columnsOf(ontology: Pick<Ontology, "entities" | "relations">, type: EntityType): Map<string, Column> {
  const columns = new Map<string, Column>(Object.entries(DEFAULT_COLUMNS).map(([key, is]) => [key, { is }]));

  for (const { name, from, to } of ontology.relations.values()) {
    const isInverse = !from.includes(type.name);
    if (isInverse && !to.includes(type.name)) continue;

    const patterns = (isInverse ? from : to).flatMap((other) => {
      const end = ontology.entities.get(other);
      return !end || end.personLike || end.madeFrom || end.identity.flat().includes("name")
        ? [null]
        : Object.values(end.identifiers);
    });
    columns.set(labelKey(name), {
      is: "relation",
      relation: name,
      isInverse,
      ...(patterns.length > 0 && patterns.every((each) => each !== null) && { patterns }),
    });
  }
  for (const [field, attribute] of Object.entries(type.attributes))
    columns.set(labelKey(field), { is: "attribute", field, attribute });
  for (const [field, pattern] of Object.entries(type.identifiers))
    columns.set(labelKey(field), { is: "identifier", field, pattern });

  addUsualNames(columns, type);

  for (const [written, meant] of Object.entries(type.columns)) {
    const column = columns.get(labelKey(meant));
    if (column) columns.set(labelKey(written), column);
  }
  return columns;
}

/** Lets a heading put the type's name before a field's, as in "Invoice amount", and call an identifier a number. */
function addUsualNames(columns: Map<string, Column>, type: EntityType): void {
  const add = (key: string, field: string) => {
    const column = columns.get(field);
    if (column && !columns.has(key)) columns.set(key, { ...column, rank: columns.size, isTypeName: key === prefix });
  };
  const prefix = labelKey(type.name);
  const identifiers = Object.keys(type.identifiers).map(labelKey);
  for (const field of ["name", ...identifiers, ...Object.keys(type.attributes).map(labelKey)])
    add(prefix + field, field);
  for (const field of identifiers) for (const word of ["number", "no", "nr"]) add(field + word, field);

  // Where a name identifies the type, "Company number" may be any number, and is not taken for its tax id.
  const isNamed = type.personLike || type.identity.flat().includes("name");
  const number =
    identifiers.find((field) => NUMBER_WORDS.includes(field.replace(prefix, ""))) ??
    (isNamed ? undefined : identifiers[0]);
  if (number) for (const word of NUMBER_WORDS) add(prefix + word, number);
}

/**
 * The columns of one table or note. Where several headings may mean one field, the closest takes it, so "Invoice ID"
 * beside "Number" is some other id. Beside a name, a bare "Contract" is no number either.
 */
export function columnsCalled(
  columns: ReadonlyMap<string, Column>,
  headings: readonly string[],
): (Column | undefined)[] {
  const found = headings.map((heading) => columnCalled(columns, heading));
  const fieldOf = (column?: Column) => (column && "field" in column ? column.field : column?.is);

  return found.map((column, index) => {
    const rank = column?.rank;
    if (rank === undefined) return column;

    const heading = headings[index]!;
    const isBare = column!.isTypeName && !/[#№]/.test(heading);
    const outranks = (other?: Column) =>
      (fieldOf(other) === fieldOf(column) && (other?.rank ?? 0) < rank) || (isBare === true && other?.is === "name");
    return found.some(outranks) ? undefined : column;
  });
}

/** Whether a relation's ends may have the same type, so that the types do not show its direction. */
export function isAmongOwnKind({ from, to }: RelationType): boolean {
  return from.some((type) => to.includes(type));
}
