import type { Citation } from "../../../model/document.ts";
import { spokenName, type Value } from "../../../model/ontology/ontology.ts";
import { singularsOf } from "../../../text/english/inflections.ts";
import { fold } from "../../../text/words.ts";

/** One value of a property or a cell, before its column's type is known. */
export interface WrittenValue {
  /** The value without markup. For a link, it is the name of the target. */
  value: Value;
  /** The address that the value links to. */
  link?: string;
  /** The links in a value that is a sentence. */
  links?: Pick<WrittenValue, "value" | "link">[];
  /** The property's name or the column's heading, as it is written. */
  label: string;
  citation: Citation;
}

/** A word for what an entry is, with the place that says so. */
export interface KindClaim {
  noun: string;
  /** `property` is `type` or `categories`. A tag or a folder may only be a topic, so it counts for less. */
  by: "property" | "tag" | "folder";
}

/** Something that has properties: a note, a block of an outline, a table's row, or the target of a dangling link. */
export interface Entry {
  id: string;
  type: "Note" | "Block" | "Row" | "Topic";
  name: string;
  aliases: string[];
  source: string;
  /** What links may call the entry. The first is its whole path. */
  addresses: string[];
  claims: KindClaim[];
  /** The values of each field, by `fieldKey`. */
  fields: Map<string, WrittenValue[]>;
  /** The quote that stands for the entry itself. */
  citation: Citation;
}

/** The fields that Clew gives a meaning to. A note's `date` may come from its name, and `folder` from its path. */
export const [TAGS, DATE, FOLDER] = ["tags", "date", "folder"];

/** Matches the fields that say what a note is. */
export const KIND_FIELD = /^(?:types?|kind|category|categories)$/;

/** A field's name in plans and rows: `imdbId`, `imdb-id` and "IMDb ID (old)" are all `imdb id`. */
export function fieldKey(label: string): string {
  const words = spokenName(label.replace(/(?<=\S)\s*[([].*$/, "")).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  const key = words.join(" ");
  return key === "tag" ? TAGS : key;
}

/** The form in which a noun and its plural compare equal: "Movies" and "movie", "companies" and "Company". */
export function nounKey(noun: string): string {
  const words = fieldKey(noun).split(" ").map(fold);
  const last = words.pop()!;
  const irregular = last.endsWith("s") ? undefined : singularsOf(last)[1];
  const stem = (irregular ?? last)
    .replace(/(?<=..[^su])s$/, "")
    .replace(/(?<=...)e$/, "")
    .replace(/(?<=..)y$/, "i");
  return [...words, stem].join(" ");
}

/** Matches what a question may call notes of any kind, unless a kind or a field has that name. */
export const ANY_NOTE = /^(?:notes?|pages?|things?|items?|entry|entries|files?)$/;
