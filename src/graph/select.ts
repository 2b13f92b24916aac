import { append } from "../algorithms/groups.ts";
import { bareCitation, type Citation } from "../domain/document.ts";
import { ClewError } from "../domain/errors.ts";
import type { DescribedNode } from "../domain/graph/graph.ts";
import {
  type Attribute,
  type Column,
  columnsOf,
  type EntityType,
  labelKey,
  type Ontology,
  type Value,
} from "../domain/ontology/ontology.ts";
import { DATE_PARTS } from "../domain/plan.ts";
import { readEvidence } from "../store/graph/evidence.ts";
import { type Test, testFor } from "./conditions.ts";
import { joinEdges } from "./edges.ts";
import { byKey, compareValues, paged, partOf, sumOf } from "./figures.ts";
import { requireAnchor } from "./identity/anchors.ts";
import { type Described, describeAll } from "./identity/describe.ts";
import type { Entity } from "./identity/entity.ts";
import type { Identities } from "./identity/identities.ts";

const MOST_MENTIONS_CITED = 3;
const TEXT: Attribute = { kind: "text" };

/** A field is `name`, an identifier, an attribute or a relation. */
export interface Select {
  type: string;
  /** By field: a value, a list of which any will do, null for none, or `{ gte, lte, gt, lt, not, contains }`. */
  where?: Record<string, unknown>;
  sum?: string;
  /** A field. A date may be cut to its year, quarter or month, as in `issued:month`. */
  groupBy?: string;
  /** A field, with `-` before it for the highest first. The default is the name. */
  orderBy?: string;
  /** These page the rows. The count, the sum and the groups are always of all. */
  limit?: number;
  offset?: number;
}

export interface Selection {
  rows: { entity: DescribedNode; citations: Citation[] }[];
  /** Where the next page starts, if there is one. */
  nextOffset?: number;
  count: number;
  sum?: number;
  groups?: { key: Value | null; count: number; sum?: number }[];
}

interface Field {
  name: string;
  attribute: Attribute;
  valuesOf(row: Described): Value[];
  /** For a relation. */
  related?: { types: string[]; of(row: Described): { entity: Entity; citation: Citation }[] };
}

/** The entities of a type that meet some conditions: all of them, each with the words that make it a member. */
export async function select(
  identities: Identities,
  ontology: Ontology,
  type: EntityType,
  request: Select,
): Promise<Selection> {
  const fieldNamed = (name: string) => fieldOf(name, type, ontology, identities);
  let rows = (await describeAll(identities, [type.name])).map((row) => ({
    ...row,
    citations: row.mentions
      .slice(0, Math.max(row.declarations, MOST_MENTIONS_CITED))
      .map((mention) => mention.citation),
  }));

  for (const [name, condition] of Object.entries(request.where ?? {}).filter(([, each]) => each !== undefined)) {
    const { attribute, valuesOf, related } = await fieldNamed(name);
    const test: Test = testFor(
      name,
      attribute,
      related ? await withIds(condition, related.types, identities) : condition,
    );
    const isMet = (row: Described) =>
      test(
        related
          ? related.of(row).map(({ entity }) => entity.id)
          : name === "name"
            ? [row.node.name, ...row.node.aliases]
            : valuesOf(row),
      );

    rows = rows.filter(isMet);
    for (const row of related ? rows : []) {
      const proofs = related!
        .of(row)
        .filter(({ entity }) => test([entity.id]))
        .slice(0, 1);
      row.citations.push(
        ...proofs
          .map(({ citation }) => citation)
          .filter(
            (proof) =>
              !row.citations.some((each) => each.document.id === proof.document.id && each.start === proof.start),
          ),
      );
    }
  }

  const summed = request.sum === undefined ? undefined : await fieldNamed(request.sum);
  if (summed && summed.attribute.kind !== "number")
    throw new ClewError("bad-usage", `${summed.name} is not a number, so it has no sum.`, "Sum a number attribute.");
  const totalOf = (some: readonly Described[]) => ({
    count: some.length,
    ...(summed && {
      sum: sumOf(some.flatMap(summed.valuesOf).map(Number)),
    }),
  });

  if (request.orderBy !== undefined) {
    const [{ valuesOf }, sign] = [
      await fieldNamed(request.orderBy.replace(/^-/, "")),
      request.orderBy.startsWith("-") ? -1 : 1,
    ];
    rows.sort((left, right) => compareValues(valuesOf(left)[0], valuesOf(right)[0], sign));
  }

  return {
    ...paged(
      rows.map(({ node, citations }) => ({ entity: node, citations })),
      request,
    ),
    ...totalOf(rows),
    ...(request.groupBy !== undefined && {
      groups: (await groupsOf(rows, request.groupBy, fieldNamed))
        .map(([key, some]) => ({ key, ...totalOf(some) }))
        .sort(byKey),
    }),
  };
}

async function groupsOf(
  rows: readonly Described[],
  by: string,
  fieldNamed: (name: string) => Promise<Field>,
): Promise<[Value | null, Described[]][]> {
  const [name = "", asked] = by.split(":");
  const part = DATE_PARTS.find((each) => each === asked);
  const { attribute, valuesOf, related } = await fieldNamed(name);
  if (asked !== undefined && (attribute.kind !== "date" || !part))
    throw new ClewError(
      "bad-usage",
      `Rows cannot be grouped by ${by}.`,
      "Only a date has parts: year, quarter, month and day.",
    );

  // "Paid" and "paid" are one group, as they are one value to a condition. Two people of one name are two.
  const groups = new Map<string | null, [Value | null, Described[]]>();
  for (const row of rows) {
    const values = valuesOf(row).map((value) => (part ? partOf(value, part) : value));
    const labels = related
      ? related.of(row).map(({ entity }) => entity.id)
      : values.map((value) => String(value).toLowerCase());

    for (const [index, label] of (labels.length > 0 ? labels : [null]).entries()) {
      if (!groups.has(label)) groups.set(label, [values[index] ?? null, []]);
      groups.get(label)![1].push(row);
    }
  }
  return [...groups.values()];
}

async function fieldOf(name: string, type: EntityType, ontology: Ontology, identities: Identities): Promise<Field> {
  const columns = columnsOf(ontology, type);
  const column = columns.get(labelKey(name));
  const present = (value: Value | undefined) => (value === undefined ? [] : [value]);

  if (column?.is === "name") return { name, attribute: TEXT, valuesOf: ({ node }) => [node.name] };
  if (column?.is === "identifier")
    return { name, attribute: TEXT, valuesOf: ({ node }) => present(node.identifiers[column.field]) };
  if (column?.is === "attribute")
    return { name, attribute: column.attribute, valuesOf: ({ node }) => present(node.attributes[column.field]) };
  if (column?.is === "relation") return relationField(column, ontology, identities);

  const fields = [...columns.values()].flatMap((each) =>
    "field" in each ? each.field : "relation" in each ? each.relation : [],
  );
  throw new ClewError(
    "bad-usage",
    `${type.name} has no field ${name}.`,
    `Choose from: ${[...new Set(["name", ...fields])].join(", ")}.`,
  );
}

async function relationField(
  { relation, isInverse }: Column & { is: "relation" },
  ontology: Ontology,
  identities: Identities,
): Promise<Field> {
  const others = new Map<Entity, { entity: Entity; citation: Citation }[]>();

  for (const { source, target, parts } of await joinEdges(
    identities,
    await readEvidence(identities.reader, { relations: [relation] }),
  )) {
    append(others, isInverse ? target : source, {
      entity: isInverse ? source : target,
      citation: bareCitation(parts[0]!.evidence),
    });
  }

  const related = {
    types: ontology.relations.get(relation)![isInverse ? "from" : "to"],
    of: ({ entity }: Described) => others.get(entity) ?? [],
  };
  return {
    name: relation,
    attribute: TEXT,
    related,
    valuesOf: (row) => related.of(row).map(({ entity }) => entity.name),
  };
}

/** A condition on a relation, with each name replaced by its entity's id. One that is unclear is an error, and never no rows. */
async function withIds(condition: unknown, types: string[], identities: Identities): Promise<unknown> {
  if (condition === null) return null;
  if (typeof condition !== "object") return (await requireAnchor(identities, String(condition), types)).id;

  const entries = [];
  for (const [key, each] of Object.entries(condition)) {
    if (!Array.isArray(condition) && key !== "not")
      throw new ClewError(
        "bad-usage",
        `A relation cannot be compared by ${key}.`,
        "Give a name, a list of names, null, or { not }.",
      );
    entries.push([key, await withIds(each, types, identities)]);
  }
  return Array.isArray(condition) ? entries.map(([, each]) => each) : Object.fromEntries(entries);
}
