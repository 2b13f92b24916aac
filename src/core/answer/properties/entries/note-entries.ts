import { groupBy } from "../../../algorithms/groups.ts";
import { type Citation, overlaps, type Span } from "../../../model/document.ts";
import { idOf } from "../../../model/graph/referent.ts";
import { isPlainTag } from "../../../model/links.ts";
import type { StructuredDocument } from "../../../store/repositories/find-documents.ts";
import { plainText } from "../../../text/markup.ts";
import { dayOfFile } from "../../../text/stated-day.ts";
import { DATE, type Entry, FOLDER, fieldKey, KIND_FIELD, type KindClaim, TAGS, type WrittenValue } from "./entry.ts";
import { foldersOf, homeFolderOf } from "./folders.ts";
import { type InlineField, inlineFieldsOf } from "./inline-fields.ts";
import { writtenValuesOf } from "./written-values.ts";

type Cite = (span: Span) => Citation;

/** These properties name the note or say who may read it, so they are not fields. */
const NOT_A_FIELD = /^(?:name|title|alias|aliases|readers|)$/;

/** Logseq keeps its own bookkeeping in these properties of a block. */
const BOOKKEEPING = /^(?:id|collapsed|heading|background color|(?:created|updated) at|(?:card|query|logseq|hl|ls) .*)$/;

const MAX_OPENING = 300;
const MAX_NAME = 100;

/** The note's own entry, and in an outline one for each block that has properties. */
export function entriesOfNote(stored: StructuredDocument, cite: Cite): Entry[] {
  const { document, source, text, structure } = stored;
  const { noteName = "", aliases = [], addresses = [], properties = [], outline } = structure;
  const inline = inlineFieldsOf(text, structure);
  const [own, ofBlocks] = outline ? [[], inline.filter(({ item }) => item)] : [inline, []];

  const fields = fieldsOf([
    ...properties.flatMap((property) => writtenValuesOf(property.name, property.values, cite(property))),
    ...own.flatMap((field) => writtenValuesOf(field.label, [field.text], cite(field))),
    ...(outline ? [] : tagsInBody(stored, cite)),
  ]);
  const citation = kindCitationOf(fields) ?? cite(properties[0] ?? openingOf(text));

  const day = fields.has(DATE) ? undefined : dayOfFile(document.key, document.title);
  if (day) fields.set(DATE, [{ value: day, label: DATE, citation }]);
  const folders = foldersOf(document).map((value) => ({ value, label: FOLDER, citation }));
  if (folders.length > 0 && !fields.has(FOLDER)) fields.set(FOLDER, folders);

  const home = homeFolderOf(document);
  const name = outline || /^_?index$/i.test(noteName) ? document.title : noteName;
  const note: Entry = {
    // The stored graph gives a note this id too, so a row leads to the note's page.
    id: idOf("Note", document.id, ""),
    type: "Note",
    name,
    aliases: [...new Set([document.title, ...aliases])].filter((alias) => alias && alias !== name),
    source,
    addresses,
    claims: [...claimsIn(fields), ...(home ? [{ noun: home, by: "folder" } as const] : [])],
    fields,
    citation,
  };
  const blocks = [...groupBy(ofBlocks, ({ item }) => item!)];
  return [note, ...blocks.flatMap(([item, each]) => entryOfBlock(item, each, stored, cite) ?? [])];
}

function entryOfBlock(item: Span, own: InlineField[], stored: StructuredDocument, cite: Cite): Entry | undefined {
  const fields = fieldsOf(
    own
      .filter(({ label }) => !BOOKKEEPING.test(fieldKey(label)))
      .flatMap((field) => writtenValuesOf(field.label, [field.text], cite(field))),
  );
  if (fields.size === 0) return undefined;

  const { document, source, text } = stored;
  const opening = text.slice(item.start, item.end);
  const name = opening.includes("::") ? "" : plainText(opening).slice(0, MAX_NAME);
  const citation = cite({ start: item.start + opening.search(/\S/), end: own.at(-1)!.end });

  const day = fields.has(DATE) ? undefined : dayOfFile(document.key, document.title);
  if (day) fields.set(DATE, [{ value: day, label: DATE, citation }]);

  return {
    id: idOf("Block", document.id, item.start),
    type: "Block",
    name: name || `${document.title}, line ${citation.line}`,
    aliases: [],
    source,
    addresses: [],
    claims: claimsIn(fields),
    fields,
    citation,
  };
}

function fieldsOf(values: readonly WrittenValue[]): Entry["fields"] {
  const fields = groupBy(values, ({ label }) => fieldKey(label));
  for (const field of fields.keys()) if (NOT_A_FIELD.test(field)) fields.delete(field);
  return fields;
}

/** The tags in a note's text, each quoted by itself. A task's tags are the task's. */
function tagsInBody({ text, structure }: StructuredDocument, cite: Cite): WrittenValue[] {
  const { links = [], tasks = [], properties = [] } = structure;
  const taken = [...tasks, ...properties];

  return links
    .filter((link) => isPlainTag(text.slice(link.start, link.end)) && !taken.some((span) => overlaps(span, link)))
    .map((link) => ({ value: text.slice(link.start + 1, link.end), label: TAGS, citation: cite(link) }));
}

/** Of a nested tag, only the last part says what the note is: `#type/book` is a book, and `#project/roof` no project. */
function claimsIn(fields: Entry["fields"]): KindClaim[] {
  return [...fields].flatMap(([field, values]): KindClaim[] => {
    if (KIND_FIELD.test(field)) return values.map(({ value }) => ({ noun: String(value), by: "property" }));
    return field === TAGS ? values.map(({ value }) => ({ noun: String(value).split("/").at(-1)!, by: "tag" })) : [];
  });
}

function kindCitationOf(fields: Entry["fields"]): Citation | undefined {
  const field = [...fields.keys()].find((each) => KIND_FIELD.test(each)) ?? TAGS;
  return fields.get(field)?.[0]?.citation;
}

function openingOf(text: string): Span {
  const { 0: line = "", index = 0 } = /[^\s-][^\r\n]*/.exec(text) ?? {};
  return {
    start: index,
    end:
      index +
      line
        .slice(0, MAX_OPENING)
        .replace(/\p{Cs}$/u, "")
        .trimEnd().length,
  };
}
