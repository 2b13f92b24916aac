import type { Span } from "../../model/document.ts";
import type { Period } from "../../model/graph/findings.ts";
import type { Referent } from "../../model/graph/referent.ts";
import {
  type Column,
  columnCalled,
  columnsCalled,
  columnsOf,
  type EntityType,
  labelKey,
  type Ontology,
  plainLabel,
  type Value,
} from "../../model/ontology/ontology.ts";
import type { Property } from "../../model/structure.ts";
import { periodOf } from "../../text/time/periods.ts";
import { hasShortYear, parseValue, splitList, withCenturyHints } from "../../text/values/parse-value.ts";
import { type Cells, currencyOfAmount, isCurrencyHeading } from "../../text/values/record-currency.ts";
import { parseInColumn } from "./column-values.ts";
import type { DocumentExtraction } from "./document-extraction.ts";
import { type EntityDescription, tidyName } from "./referents.ts";

/** Properties that describe the file and not its subject. */
const HOUSEKEEPING =
  /^(?:id|type|tags?|readers.*|collection|title|date|created|updated|modified|cssclass(?:es)?|public|icon|column\d+)$/;

const MAX_DESCRIPTION_LENGTH = 1000;
const MAX_QUOTE_LENGTH = 2000;

const columnCache = new WeakMap<EntityType, Map<string, Column>>();

function cachedColumns(ontology: Ontology, type: EntityType): Map<string, Column> {
  if (!columnCache.has(type)) columnCache.set(type, columnsOf(ontology, type));
  return columnCache.get(type)!;
}

export function columnFor(ontology: Ontology, type: EntityType, name: string): Column | undefined {
  return columnCalled(cachedColumns(ontology, type), name);
}

interface Subject {
  /** The whole row, or the whole of the front matter. */
  span: Span;
  /** What a note calls its subject, where no property does. */
  names?: Pick<EntityDescription, "name" | "aliases">;
  addresses?: string[];
}

/** Extracts the entity that a row or a note's front matter describes, and the relations that its columns state. */
export function extractRecord(
  extraction: DocumentExtraction,
  type: EntityType,
  { span, names, addresses }: Subject,
): Referent {
  const { properties = [] } = extraction.document.structure;
  const described = {
    name: names?.name,
    aliases: [...(names?.aliases ?? [])],
    identifiers: {} as Record<string, string>,
    attributes: {} as Record<string, Value>,
  };
  const bounds: { from?: Value; to?: Value } = {};
  const currencies = new Map<string, string | undefined>();
  const units: Record<string, string> = {};
  const cells: Cells = properties.map(({ name, values }) => [name, values.join("; ").replace(/\[\[|\]\]/g, "")]);
  const columns = columnsCalled(
    cachedColumns(extraction.ontology, type),
    cells.map(([heading]) => heading),
  );
  let description: string | undefined;

  for (const [index, property] of properties.entries()) {
    const column = columns[index];
    const [heading, text] = cells[index]!;
    const label = `${column?.is === "attribute" ? column.field : column?.is} ${heading}`;
    const dating = hasShortYear(text) ? withCenturyHints(label, cells, { latest: property.savedOn }) : undefined;
    const parsed = column?.is === "attribute" ? parseInColumn(text, type, column.field, heading, dating) : undefined;

    if (column?.is === "name") {
      if (names?.name) described.aliases.push(names.name);
      described.name = text;
    } else if (column?.is === "aliases") described.aliases.push(...(names ? [] : splitList(property.values)));
    else if (column?.is === "description") description = text.slice(0, MAX_DESCRIPTION_LENGTH);
    else if (column?.is === "from" || column?.is === "to") {
      const day = dating && parseValue(text, { kind: "date" }, dating);
      bounds[column.is] = day && "value" in day ? day.value : text;
    } else if (column?.is === "identifier") described.identifiers[column.field] = tidyName(text);
    else if (column?.is === "attribute" && parsed && "value" in parsed) {
      const { field } = column;
      // Beside "Amount", a column such as "Amount in USD" is a conversion of it.
      if (currencies.has(field) && !columnCache.get(type)!.has(plainLabel(heading))) continue;

      described.attributes[field] = parsed.value;
      if (parsed.unit) units[field] = parsed.unit;
      if (typeof parsed.value === "number")
        currencies.set(
          field,
          property.currency ?? currencyOfAmount({ field, heading, written: parsed.denomination }, cells).currency,
        );
    } else if (column?.is !== "relation" && !isCurrencyHeading(heading)) noteUnmapped(extraction, type, property);
  }

  const { attributes } = described;
  const aliases = described.aliases.filter((alias) => alias !== described.name);
  const referent = extraction.referents.declared(type, { ...described, aliases }, "", addresses);
  extraction.findings.mentions.push({
    ...span,
    referent,
    attributes,
    ...currenciesFrom(currencies),
    ...(Object.keys(units).length > 0 && { units }),
    description,
  });

  const boundOf = (end: "from" | "to") =>
    periodOf(String(bounds[end] ?? attributes[type.period?.[end] ?? ""] ?? ""))?.[end];
  const period = { from: boundOf("from"), to: boundOf("to") };
  readRelations(extraction, type, referent, names ? undefined : span, period);
  return referent;
}

/** A mention's `currencies`, which it lacks if no amount has one. */
export function currenciesFrom(byField: ReadonlyMap<string, string | undefined>): {
  currencies?: Record<string, string>;
} {
  const known = [...byField].filter((entry): entry is [string, string] => entry[1] !== undefined);
  return known.length > 0 ? { currencies: Object.fromEntries(known) } : {};
}

/** Extracts the relations that columns name. The evidence is `row` if given, and otherwise the property. */
export function readRelations(
  extraction: DocumentExtraction,
  type: EntityType,
  subject: Referent,
  row?: Span,
  period?: Period,
): void {
  const { ontology, referents, document } = extraction;

  for (const property of document.structure.properties ?? []) {
    const column = columnFor(ontology, type, property.name);
    if (column?.is !== "relation") continue;

    const types = ontology.relations.get(column.relation)![column.isInverse ? "from" : "to"];
    const isWhole = (piece: string) =>
      piece.includes(" ") ||
      referents.identifierIn(types, piece) !== undefined ||
      extraction.known.find(piece, types) !== undefined;

    // Each edge stores its quote, so in a very long row it quotes only its own cell.
    const whole = row ?? property;
    let at = property.start;

    for (const entry of splitList(property.values, isWhole)) {
      const found = whole.end - whole.start > MAX_QUOTE_LENGTH ? document.text.indexOf(entry, at) : -1;
      at = found >= 0 && found < property.end ? found : at;
      const evidence = at === found ? { start: at, end: at + entry.length } : whole;

      const other = referents.written(types, entry);
      const [source, target] = column.isInverse ? [other, subject] : [subject, other];
      extraction.state(source, column.relation, target, evidence, "record", period);
    }
  }
}

export function noteUnmapped(extraction: DocumentExtraction, type: EntityType, { name, start, end }: Property): void {
  if (!HOUSEKEEPING.test(labelKey(name)))
    extraction.findings.unmapped.push({ kind: "column", term: name, context: type.name, start, end });
}

/** Keeps the attributes that the type declares, if their values are allowed. */
export function allowedAttributes(type: EntityType, attributes: Record<string, Value> = {}): Record<string, Value> {
  const entries = Object.entries(attributes).filter(
    ([field, value]) =>
      Object.hasOwn(type.attributes, field) && "value" in parseValue(String(value), type.attributes[field]!),
  );
  return Object.fromEntries(entries);
}
