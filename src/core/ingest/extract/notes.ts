import type { Link, Span } from "../../model/document.ts";
import { linkKey, type Referent } from "../../model/graph/referent.ts";
import { folderOf, isPlainTag } from "../../model/links.ts";
import { type EntityType, labelKey, named } from "../../model/ontology/ontology.ts";
import type { Property } from "../../model/structure.ts";
import { parseDate } from "../../text/dates.ts";
import { addressOf } from "../../text/names/addresses.ts";
import { trimSpan } from "../../text/sentences.ts";
import { splitList } from "../../text/values/parse-value.ts";
import type { DocumentExtraction } from "./document-extraction.ts";
import { quoteAround } from "./quote-around.ts";
import { columnFor, extractRecord, noteUnmapped, readRelations } from "./records.ts";
import { tidyName } from "./referents.ts";
import { applyTag } from "./tags.ts";

const HAS_EXTENSION = /\.[a-z\d]{1,10}$/;
const ATTACHMENT =
  /\.(?:png|jpe?g|gif|svg|webp|avif|pdf|mp[34]|m4a|webm|wav|mov|base|canvas|excalidraw|csv|xlsx|docx|pptx|od[tp]|epub|ipynb|zip)$/;

/** A file and the record that it describes are different nodes. The ontology may have a type for either, or both. */
export interface NoteSubjects {
  file?: Referent;
  record?: Referent;
}

/** Extracts what a note's name, front matter, tags and links state. */
export function extractNote(extraction: DocumentExtraction, name: string): NoteSubjects {
  const { ontology, document, findings, referents } = extraction;
  const { aliases = [], addresses = [], properties = [], links = [], outline } = document.structure;
  const others = [document.title, ...aliases].filter((alias) => alias && alias !== name);

  const record = readSubject(extraction, others, name);
  const type = [...ontology.entities.values()].find((each) => each.madeFrom === "notes");
  if (!type) return { record: record?.referent };

  const file = referents.declared(type, { name, aliases: others }, "", [
    ...addresses,
    ...(outline?.blockAddresses ?? []),
  ]);
  const { start } = trimSpan(document.text, document.units[0]!.start, document.units[0]!.end);
  const body = trimSpan(document.text, Math.max(start, frontMatterEnd(extraction)), document.text.length);
  const opening = quoteAround(
    document.text,
    body.start < body.end ? { start: body.start, end: body.start + 1 } : { start, end: start + 1 },
  );
  findings.mentions.push({ ...opening, referent: file });

  for (const { name: relation } of outline?.parent ? extraction.ruledBy("nesting", file) : []) {
    extraction.state(
      file,
      relation,
      referents.at([type.name], { address: addressOf(outline!.parent!) }),
      opening,
      "rule",
    );
    for (const topic of danglingLinkReferents(extraction, file, outline!.parent!, addressOf(outline!.parent!)).values())
      extraction.state(file, relation, topic, opening, "rule");
  }

  for (const relation of record ? extraction.ruledBy("describes", file) : []) {
    if (relation.to.includes(record!.type.name))
      extraction.state(file, relation.name, record!.referent, record!.span, "rule");
  }

  if (!record) readRelations(extraction, type, file);
  for (const property of properties) {
    const holdsLink = property.values.some((value) => String(value).startsWith("[["));
    if (/^tags?$/i.test(property.name)) {
      const tags = splitList(property.values).flatMap((tag) => tag.split(/ +(?=#)/));
      for (const tag of tags.filter((each) => !each.startsWith("[[")))
        applyTag(extraction, `#${tag.replace(/^#/, "")}`, file, property);
    } else if (!record && holdsLink && !columnFor(ontology, type, property.name)) {
      noteUnmapped(extraction, type, property);
    }
  }

  for (const link of links) readLink(extraction, link, file);
  return { file, record: record?.referent };
}

function frontMatterEnd({ document: { structure } }: DocumentExtraction): number {
  return structure.properties?.length ? (structure.verbatim?.[0]?.end ?? 0) : 0;
}

function readSubject(
  extraction: DocumentExtraction,
  otherNames: string[],
  name: string,
): { referent: Referent; type: EntityType; span: Span } | undefined {
  const { properties = [], addresses } = extraction.document.structure;
  const isProject = ({ name, values }: Property) =>
    /^tags?$/i.test(name) && splitList(values).some((tag) => /^#?project$/i.test(tag));
  const typed = properties.find((property) => labelKey(property.name) === "type") ?? properties.find(isProject);
  if (!typed) return undefined;

  const terms = isProject(typed)
    ? ["project"]
    : splitList(typed.values).map((term) => tidyName(term.replace(/\[\[|\]\]/g, "")));
  const type = terms.map((term) => named(extraction.ontology.entities, term)).find(Boolean);
  if (!type)
    for (const term of terms)
      extraction.findings.unmapped.push({ kind: "type", term, start: typed.start, end: typed.end });
  if (!type || type.madeFrom === "notes") return undefined;

  const span = { start: properties[0]!.start, end: properties.at(-1)!.end };
  const title = extraction.document.title || name;
  const names = { name: title, aliases: [name, ...otherNames].filter((alias) => alias !== title) };
  return { referent: extractRecord(extraction, type, { span, names, addresses }), type, span };
}

function readLink(extraction: DocumentExtraction, link: Link, file: Referent): void {
  const { document, referents } = extraction;
  const { addresses = [], outline } = document.structure;
  const written = extraction.textOf(link);
  const evidence =
    document.structure.properties?.find(({ start, end }) => start <= link.start && link.end <= end) ??
    quoteAround(document.text, link);

  const isTag = isPlainTag(written);
  if (isTag) applyTag(extraction, written, file, evidence);
  if (isTag && !outline) return;

  // A block reference has no address but its block's.
  const address = link.address || link.anchor || "";
  if (address === addresses[0]) return;

  for (const { name, to } of extraction.ruledBy("links", file)) {
    const isOfNotes = to.includes(file.types[0]!);
    if (isOfNotes || HAS_EXTENSION.test(address))
      extraction.state(file, name, referents.at(to, { ...link, address }, folderOf(addresses[0])), evidence, "link");
  }

  const target = /^#?\[\[([^|#\]\\]+)/.exec(written)?.[1];
  const isTopic = target && !ATTACHMENT.test(address) && !target.includes("{{") && parseDate(target) === undefined;
  for (const [relation, topic] of isTopic ? danglingLinkReferents(extraction, file, target, address) : [])
    extraction.state(file, relation, topic, evidence, "link");
}

/** For each relation, the entity that a link stands for while no note has its address. */
function danglingLinkReferents(
  extraction: DocumentExtraction,
  file: Referent,
  name: string,
  address: string,
): Map<string, Referent> {
  const unlessLink = linkKey(extraction.document.source, address);
  return new Map(
    extraction
      .ruledBy("looseLinks", file)
      .map((relation) => [
        relation.name,
        { ...extraction.referents.named(relation.to, name, { mayBeNew: true }), unlessLink },
      ]),
  );
}
