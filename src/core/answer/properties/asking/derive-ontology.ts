import { compile } from "../../../model/ontology/compile.ts";
import type { Ontology } from "../../../model/ontology/ontology.ts";
import type { EntityEntry, RelationEntry } from "../../../model/ontology/schema.ts";
import { rootOf } from "../../../text/english/inflections.ts";
import { PERSON_LABELS } from "../../../text/english/label-words.ts";
import { nounKey } from "../entries/entry.ts";
import type { Kind } from "../graph/kinds.ts";
import { DOER_FIELD } from "../graph/links.ts";
import type { PropertyGraph } from "../graph/property-graph.ts";

/** The parser takes "everything" for any entity of any type. Here it is any note, so that its fields can be tested. */
const WORDS = { notes: ["everything", "anything"] };

/** The type of whatever a relation points at. It tells "Japan" as a `loc` from "Kevin Kelly" as an `author`. */
export const targetType = (relation: string): string => `Linked ${relation}`;

/**
 * Writes some kinds as an ontology, for the parser and the executor. It serves one question and is never locked.
 *
 * A link is both a relation and a text field. The field lets "places in Japan" find the one property that holds Japan.
 * The kind of all notes has only the fields, since a relation of its own would join any two kinds.
 */
export function deriveOntology(
  graph: PropertyGraph,
  kinds: readonly Kind[],
  relationNames: readonly string[],
): Ontology {
  const entities: Record<string, EntityEntry> = { Block: {}, Row: {}, Topic: {} };
  const relations: Record<string, RelationEntry> = {};
  const people = kindsOfPeople(graph);

  for (const kind of kinds) {
    const attributes = Object.fromEntries(Array.from(kind.fields, (field) => [field, kind.column(field).kind]));
    entities[kind.name] = {
      attributes,
      knownOnly: !people.has(kind),
      ...(kind === graph.notes && { madeFrom: "notes" }),
    };
  }

  const namesOf = (some: ReadonlySet<Kind>) => kinds.filter((kind) => some.has(kind)).map(({ name }) => name);
  for (const name of relationNames) {
    const { from, to } = graph.relations.get(name)!;
    entities[targetType(name)] = {};
    relations[name] = {
      from: namesOf(from),
      to: [targetType(name), ...namesOf(to)],
      phrases: [`{from} has as ${name} {to}`, `{to} is the ${name} of {from}`],
    };
  }
  return { ...compile({ name: "properties", entities, relations, words: WORDS }), isDerived: true };
}

/** The kinds that "who" may ask for: people, the kinds among them, and the end of a relation to people or to a doer. */
function kindsOfPeople({ kinds, relations }: PropertyGraph): Set<Kind> {
  const isOfPeople = (noun: string) => DOER_FIELD.test(noun) || PERSON_LABELS.has(rootOf(nounKey(noun)));
  const named = [...kinds.values()].filter(({ name }) => isOfPeople(name));
  const linked = [...relations].filter(([name, { to }]) => isOfPeople(name) || named.some((kind) => to.has(kind)));
  const isWithin = ({ entries }: Kind, wider: Kind) =>
    entries.size > 0 && [...entries].every((entry) => wider.entries.has(entry));
  const narrower = [...kinds.values()].filter(
    (kind) => kind.origins.includes("property") && named.some((wider) => isWithin(kind, wider)),
  );
  return new Set([...named, ...narrower, ...linked.flatMap(([, { to }]) => [...to])]);
}
