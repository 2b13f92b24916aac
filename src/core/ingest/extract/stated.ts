import { linkKey, nameKey, type Referent } from "../../model/graph/referent.ts";
import { folderOf } from "../../model/links.ts";
import type { EntityType } from "../../model/ontology/ontology.ts";
import type { StatedEntity, StatedFact } from "../../model/structure.ts";
import { parsePeriod } from "../../text/dates.ts";
import type { DocumentExtraction } from "./document-extraction.ts";
import { quoteAround } from "./quote-around.ts";
import { allowedAttributes } from "./records.ts";
import { readNames } from "./tasks.ts";

/** Extracts the entities and facts that the source's parser supplied, where the ontology has types for them. */
export function extractStated(extraction: DocumentExtraction): void {
  const { entities = [], facts = [], links = [], addresses } = extraction.document.structure;
  const declared = declare(extraction, entities);

  for (const fact of facts) {
    const [source, target] = [fact.source, fact.target].map((end) =>
      typeof end === "number" ? declared[end] : referentOf(extraction, end),
    );
    if (!source || !target) continue;

    const relation = extraction.ontology.relations.get(fact.relation);
    if (relation?.from.includes(source.types[0]!) && relation.to.includes(target.types[0]!))
      extraction.state(source, relation.name, target, fact, "link", parsePeriod(fact.when ?? ""));
    else
      extraction.findings.unmapped.push({
        start: fact.start,
        end: fact.end,
        kind: "relation",
        term: fact.relation,
        context: `${source.types[0]} → ${target.types[0]}`,
      });
  }

  const [subject] = declared;
  for (const relation of subject ? extraction.ruledBy("names", subject) : [])
    readNames(extraction, relation, subject!, entities[0]!.name, entities[0]!);

  for (const { name, to } of subject ? extraction.ruledBy("links", subject) : []) {
    for (const link of links.filter(({ address }) => address !== addresses?.[0]))
      extraction.state(
        subject!,
        name,
        extraction.referents.at(to, link, folderOf(addresses?.[0])),
        quoteAround(extraction.document.text, link),
        "link",
      );
  }
}

function declare(extraction: DocumentExtraction, entities: readonly StatedEntity[]): (Referent | undefined)[] {
  const counts = new Map<string, number>();

  return entities.map(({ start, end, name, aliases, ...entity }, index) => {
    const type = extraction.ontology.entities.get(entity.type);
    if (!type) {
      if (index === 0) extraction.findings.unmapped.push({ start, end, kind: "type", term: entity.type });
      return undefined;
    }

    // Two entities of one name in a document are distinct. Numbering them by name keeps their ids when others are
    // inserted.
    counts.set(name, (counts.get(name) ?? 0) + 1);
    const attributes = allowedAttributes(type, entity.attributes);
    const described = { name, aliases, identifiers: allowedIdentifiers(type, entity.identifiers), attributes };
    const addresses = index === 0 ? extraction.document.structure.addresses : undefined;
    const referent = extraction.referents.declared(type, described, `${counts.get(name)} ${name}`, addresses);

    extraction.findings.mentions.push({ start, end, referent, attributes });
    return referent;
  });
}

function referentOf(
  { ontology, referents, document }: DocumentExtraction,
  end: Exclude<StatedFact["source"], number>,
): Referent | undefined {
  const type = ontology.entities.get(end.type);
  if (!type) return undefined;
  if ("address" in end) return referents.at([type.name], end);
  if ("knownAs" in end) return referents.sought([type.name], [...new Set(end.knownAs.map(nameKey))].filter(Boolean));

  const identifiers = allowedIdentifiers(type, end.identifiers);
  const identified = referents.identified(type, { name: end.name, identifiers });
  if (identified.identifiers && identified.rungs!.some(Boolean)) {
    const chained = end.chainedBy?.flatMap((each) => referents.identified(type, { identifiers: each }).rungs!);
    return chained ? { ...identified, rungs: [...identified.rungs!, ...chained], isChained: true } : identified;
  }
  if (!end.name) return undefined;

  const named = referents.named([type.name], end.name, { mayBeNew: true });
  return end.unlessAt ? { ...named, unlessLink: linkKey(document.source, end.unlessAt) } : named;
}

function allowedIdentifiers(type: EntityType, given: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(
    Object.entries(given).filter(([field, value]) => value && Object.hasOwn(type.identifiers, field)),
  );
}
