import { contentHash } from "../../text/hash.ts";
import {
  type Attribute,
  EMAIL,
  type EntityType,
  type Ontology,
  type QuestionWords,
  type RelationType,
} from "./ontology.ts";
import type { EntityEntry, OntologyFile, QuestionsEntry, RelationEntry } from "./schema.ts";

const THRESHOLDS = { fact: 0.8, pending: 0.5, inferredPending: 0.7 };

/** Merges a file with the one that it extends, and fills in every default. The result is not checked. */
export function compile(own: OntologyFile, base?: OntologyFile, borrowed: readonly QuestionsEntry[] = []): Ontology {
  const file = base ? extended(base, own) : own;
  const isOn = ([, entry]: [string, { claim?: boolean } | null]) => file.claims || !entry?.claim;

  const entities = Object.entries(file.entities ?? {})
    .filter(isOn)
    .map(([name, entry]) => entityType(name, entry ?? {}));
  const entries = Object.entries(file.relations ?? {}).filter(isOn);
  const exclusive = entries.filter(([, { excludes }]) => excludes);
  const relations = entries.map(([name, entry]) => {
    // A base's `entail` holds for its own relations, and not for those that the extending file adds.
    const isAllowed = own.entail ?? (base?.relations?.[name] ? base.entail : undefined) ?? true;
    const isWorded = !entry.rule && Boolean(entry.description || entry.phrases?.length);
    return relationType(name, { ...entry, entail: entry.entail ?? (isAllowed && isWorded) }, exclusive);
  });

  const [addressed, ...others] = entities.filter((type) => "email" in type.identifiers);
  if (addressed && others.length === 0) addressed.identifiers.email ??= EMAIL;

  const content = {
    name: file.name,
    namespace: file.namespace ?? `urn:clew:${encodeURIComponent(file.name)}:`,
    tags: file.tags ?? {},
    words: file.words ?? {},
    questions: questionWords(file.questions ?? {}),
    borrowed: borrowed.map(questionWords),
    ...(file.complete?.length ? { complete: file.complete } : {}),
    thresholds: { ...THRESHOLDS, ...file.thresholds },
    documents: { classes: file.documents?.classes ?? {}, fields: attributesOf(file.documents?.fields) },
  };
  return {
    ...content,
    hash: contentHash(content, entities, relations).slice(0, 12),
    entities: new Map(entities.map((type) => [type.name, type])),
    relations: new Map(relations.map((type) => [type.name, type])),
  };
}

/**
 * Merges a part of a file into its base. Lists are added to and maps are merged. Any other value is replaced, as is
 * `identity`.
 */
function extended<Part>(base: Part, own: Part, key = ""): Part {
  if (own === undefined || own === null) return base ?? own;
  if (Array.isArray(base) && Array.isArray(own))
    return (key === "identity" ? own : [...new Set([...base, ...own])]) as Part;
  if (typeof base !== "object" || typeof own !== "object" || base === null) return own;

  const [older, newer] = [base, own].map((part) => new Map(Object.entries(part)));
  const keys = new Set([...older!.keys(), ...newer!.keys()]);
  return Object.fromEntries(
    [...keys].map((each) => [each, extended(older!.get(each), newer!.get(each), each)]),
  ) as Part;
}

function questionWords(entry: QuestionsEntry): QuestionWords {
  const { synonyms = {}, cues = {}, money = [], ignored = [], occasions = [], rewrites = {} } = entry;
  return { synonyms, cues, money, ignored, occasions, rewrites };
}

function entityType(name: string, entry: EntityEntry): EntityType {
  const attributes = attributesOf(entry.attributes);
  const declared = entry.identity ?? [...Object.keys(entry.identifiers ?? {}).map((field) => [field]), ["name"]];

  // A field of `identity` that is not an attribute is an identifier, and every identifier outranks a name.
  const implied = declared.flat().filter((field) => field !== "name" && !Object.hasOwn(attributes, field));
  const identifiers = { ...Object.fromEntries(implied.map((field) => [field, null])), ...entry.identifiers };
  const unlisted = Object.keys(identifiers).filter((field) => !declared.flat().includes(field));
  const byName = declared.findIndex((rung) => rung.includes("name"));
  const identity = declared.toSpliced(byName < 0 ? declared.length : byName, 0, ...unlisted.map((field) => [field]));

  const known = (lists: string[][] = [], needsCapitals: boolean) =>
    lists.map(([first, ...aliases]) => ({ name: first!, aliases, needsCapitals }));

  return {
    name,
    description: entry.description,
    identity: entry.personLike ? identity.filter((rung) => rung.join() !== "name") : identity,
    identifiers,
    attributes,
    columns: entry.columns ?? {},
    period: entry.period,
    personLike: entry.personLike ?? false,
    mentionOnly: entry.mentionOnly ?? false,
    knownOnly: entry.knownOnly ?? entry.madeFrom !== undefined,
    known: [...known(entry.known, false), ...known(entry.knownWithCapitals, true)],
    madeFrom: entry.madeFrom,
  };
}

function relationType(name: string, entry: RelationEntry, exclusive: readonly [string, RelationEntry][]): RelationType {
  const excluding = exclusive.filter(([, other]) => other.excludes?.includes(name)).map(([other]) => other);
  return {
    name,
    description: entry.description,
    from: entry.from ?? [],
    to: entry.to ?? [],
    phrases: entry.phrases ?? [],
    endings: entry.endings ?? [],
    rule: entry.rule,
    excludes: [...new Set([...(entry.excludes ?? []), ...excluding])],
    weight: entry.weight ?? 1,
    lasting: entry.lasting ?? false,
    single: entry.single ?? false,
    entail: entry.entail ?? false,
  };
}

function attributesOf(written: EntityEntry["attributes"] = {}): Record<string, Attribute> {
  const attributeOf = (given: (typeof written)[string]): Attribute => {
    if (typeof given === "string") return { kind: given };
    if (!Array.isArray(given)) {
      const { kind, ...declared } = given;
      return { ...attributeOf(kind), ...declared };
    }
    return { kind: given.every((each) => typeof each === "number") ? "number" : "text", choices: given };
  };
  return Object.fromEntries(Object.entries(written).map(([field, given]) => [field, attributeOf(given)]));
}
