import { append } from "../../../algorithms/groups.ts";
import type { Citation } from "../../../model/document.ts";
import { idOfName, linkKey, nameKey } from "../../../model/graph/referent.ts";
import { folderOf, nearestTo } from "../../../model/links.ts";
import { addressOf } from "../../../text/names/addresses.ts";
import { type Entry, FOLDER, KIND_FIELD, TAGS, type WrittenValue } from "../entries/entry.ts";
import type { Kind } from "./kinds.ts";

/** A property of one entry that points at another. */
export interface PropertyLink {
  source: Entry;
  target: Entry;
  citation: Citation;
}

const MAX_NAME_WORDS = 6;

/** Matches a field that names whoever did something, such as `author` or `director`. */
export const DOER_FIELD = /..(?:er|or|ist)s?$/;

/**
 * Finds the fields that are relations, and resolves their values. Once a field links in one note, its plain values are
 * links too, so `author: Ann Lee` and `author: "[[Ann Lee]]"` mean one person. A target with no note becomes a topic.
 * Each value is renamed after its target, so that a link by an alias is grouped with the others.
 */
export function resolveLinks(notes: Kind): Map<string, PropertyLink[]> {
  const byAddress = new Map<string, Entry[]>();
  for (const entry of notes.entries)
    for (const address of entry.addresses) append(byAddress, linkKey(entry.source, address), entry);

  const topics = new Map<string, Entry>();
  const targetOf = (written: WrittenValue, { source, addresses }: Entry): Entry => {
    const address = written.link ?? addressOf(String(written.value));
    const holders = byAddress.get(linkKey(source, address)) ?? [];
    const [nearest] = nearestTo(address, folderOf(addresses[0]), holders, (each) => each.addresses[0]!);
    if (nearest) return nearest;

    const key = nameKey(String(written.value)) || address;
    if (!topics.has(key)) topics.set(key, topicOf(key, written, source));
    return topics.get(key)!;
  };

  const links = new Map<string, PropertyLink[]>();
  for (const field of relationsAmong(notes)) {
    keepLinksOfSentences(field, notes);
    for (const source of notes.entries)
      for (const written of source.fields.get(field) ?? []) {
        const target = targetOf(written, source);
        written.value = target.name;
        append(links, field, { source, target, citation: written.citation });
      }
  }
  return links;
}

/** In a field that mostly holds links, "[[Desktop]] except on Linux" stands for its link. */
function keepLinksOfSentences(field: string, { entries }: Kind): void {
  const holders = [...entries].filter(({ fields }) => fields.has(field));
  const linking = holders.filter(({ fields }) => fields.get(field)!.some(({ link }) => link !== undefined));
  if (linking.length * 2 <= holders.length) return;

  for (const { fields } of holders) {
    const values = fields
      .get(field)!
      .flatMap(({ links = [{}], ...written }) => links.map((link) => ({ ...written, ...link })));
    fields.set(field, values);
  }
}

function topicOf(key: string, { value, citation }: WrittenValue, source: string): Entry {
  const [id, name] = [idOfName("Topic", key), String(value)];
  return { id, type: "Topic", name, aliases: [], source, addresses: [], claims: [], fields: new Map(), citation };
}

/** A link to a day is a date, and a link to a category is a kind, so neither makes a relation. */
function relationsAmong({ entries, fields }: Kind): string[] {
  const isName = ({ value }: WrittenValue) =>
    /^\p{L}/u.test(String(value)) && String(value).split(" ").length <= MAX_NAME_WORDS && !/:\/\//.test(String(value));
  const isLink = ({ value, link }: WrittenValue) =>
    link !== undefined && !/^\d{4}-\d\d|, \d{4}$|^\d+$/.test(String(value));

  const [linking, unnamed] = [new Set<string>(), new Set<string>()];
  for (const entry of entries)
    for (const [field, values] of entry.fields) {
      if (values.some(isLink)) linking.add(field);
      if (DOER_FIELD.test(field) && !values.every(isName)) unnamed.add(field);
    }

  return [...fields]
    .filter((field) => field !== TAGS && field !== FOLDER && !KIND_FIELD.test(field))
    .filter((field) => linking.has(field) || (DOER_FIELD.test(field) && !unnamed.has(field)));
}
