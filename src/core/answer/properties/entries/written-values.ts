import type { Citation } from "../../../model/document.ts";
import type { Value } from "../../../model/ontology/ontology.ts";
import { addressOf } from "../../../text/names/addresses.ts";
import { plainValue } from "../../structure/values.ts";
import { fieldKey, KIND_FIELD, TAGS, type WrittenValue } from "./entry.ts";

const WIKILINK = /\[\[([^[\]|#]+)(?:[#|][^[\]]*)?\]\]/g;
const TAG = /(?<=^|[\s,])#([^\s,#[\]]+)/g;
const MARKUP = /[^\p{L}\p{N} .:/-]|^\W|^(?:n\/a|tb[acd]|todo)$/iu;

/**
 * Splits a property into its values. Commas separate links, tags and kinds, so `[[Ann]], Bo` is two values, while
 * "Paris, Texas" is one.
 */
export function writtenValuesOf(label: string, given: readonly Value[], citation: Citation): WrittenValue[] {
  const field = fieldKey(label);
  const isList = field === TAGS || KIND_FIELD.test(field);

  return given
    .flatMap((value) => (typeof value === "string" ? entriesIn(value, isList) : [{ value }]))
    .filter(({ value }) => value !== "")
    .map((entry) => ({ ...entry, label, citation }));
}

/** Most values have no markup, and removing it is the costly part of reading them. */
export const withoutMarkup = (text: string): string => (MARKUP.test(text) ? plainValue(text) : text.trim());

function entriesIn(text: string, isList: boolean): Pick<WrittenValue, "value" | "link" | "links">[] {
  const links = Array.from(text.matchAll(WIKILINK), ([, target]) => ({
    value: target!.trim(),
    link: addressOf(target!),
  }));
  const isListOfLinks = text.split(/,(?![^[]*\]\])/).some((piece) => /^\s*#?\[\[.*\]\]\s*$/.test(piece));
  if (!isList && !isListOfLinks) return [{ value: withoutMarkup(text), ...(links.length > 0 && { links }) }];

  const rest = text.replace(/#(?=\[\[)/g, "").replace(WIKILINK, ",");
  const pieces = rest.replace(TAG, ",$1,").split(",");
  return [...links, ...pieces.map((piece) => ({ value: withoutMarkup(piece.replace(/^\s*(?:and|&)\s*$/, "")) }))];
}
