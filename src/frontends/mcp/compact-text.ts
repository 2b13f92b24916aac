/**
 * Writes a tool's result as compact text. Fields are `name: value`, and empty ones are left out. A citation is a line
 * with its document's id and its span, above its quote:
 *
 *     [3f9c0d1e2a4b5c6d 410-466] projects/Restoring Petrel.md › Sails line 20
 *     > The mainsail was torn along the foot and had mice in it.
 *
 * Every line of a quote or a patch starts with `>`, and other text has its line breaks escaped, so that no document can
 * pass its words off as a field or as another document's citation.
 */

import { pageLabel } from "../../core/display/title.ts";
import type { Citation, DocumentRef } from "../../core/model/document.ts";
import { essentialsOf } from "./essentials.ts";

type Fields = Record<string, unknown>;

const LINE_BREAK = /\r\n|[\n\r\f\v\u0085\u2028\u2029]/g;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const isDocument = (value: unknown): value is DocumentRef & Fields =>
  isFields(value) && ["id", "key", "title", "uri"].every((name) => typeof value[name] === "string");

const isCitation = (value: unknown): value is Citation & Fields =>
  isFields(value) && isDocument(value.document) && typeof value.quote === "string";

function isEmpty(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.values(value).every(isEmpty);
  return value === undefined || value === null || value === "";
}

/** Whether a value holds a quote or a patch, and so cannot be written on one line. */
function hasBlock(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return isCitation(value) || typeof (value as Fields).patch === "string" || Object.values(value).some(hasBlock);
}

const oneLine = (text: string): string => text.replace(LINE_BREAK, "\\n");
const quoted = (text: string): string[] => text.split(LINE_BREAK).map((line) => (line === "" ? ">" : `> ${line}`));

export function compactText(result: Fields): string {
  const writer = new CompactWriter();
  const essentials = essentialsOf(result);
  const lines = isCitation(essentials) ? writer.citation(essentials) : writer.fields(essentials);
  return lines.join("\n") || "Nothing was found.";
}

class CompactWriter {
  /** The documents whose title and path have been written. Later citations give only the id. */
  readonly #described = new Set<string>();

  fields(fields: Fields): string[] {
    return Object.entries(fields).flatMap(([name, value]) => {
      if (isEmpty(value)) return [];
      if (name === "patch" && typeof value === "string") return quoted(value.replace(/\n$/, ""));

      const label = oneLine(name);
      if (Array.isArray(value) && value.some(isFields))
        return [`${label}:`, ...value.flatMap((each) => this.#entry(each))];
      return hasBlock(value) ? [`${label}:`, ...this.#entry(value)] : [`${label}: ${this.#inline(value)}`];
    });
  }

  citation({
    document,
    start,
    end,
    quote,
    line,
    page,
    headings = [],
    score: _,
    match: __,
    ...rest
  }: Citation & Fields): string[] {
    const parts = [
      `[${document.id} ${start}-${end}]`,
      // A commit's title is its subject, and is not repeated where that is the quote.
      this.#describe(document.title === quote ? { ...document, title: "" } : document, headings, rest.server),
      page ? pageLabel(document, page) : line && `line ${line}`,
    ];
    const { keySentence, ...others } = rest;
    const head = [parts.filter(Boolean).join(" "), this.#pairs(others)].filter(Boolean).join(", ");
    return [oneLine(head), ...quoted(quote), ...this.fields({ keySentence })];
  }

  /** An entry of a list: its plain fields on one line, and then any quotes. */
  #entry(value: unknown): string[] {
    if (isCitation(value)) return this.citation(value);
    if (!isFields(value) || isDocument(value)) return [`- ${this.#inline(value)}`];

    const entries = Object.entries(value);
    const blocks = entries.filter(([name, each]) => hasBlock({ [name]: each }));
    const plain = Object.fromEntries(entries.filter((entry) => !blocks.includes(entry)));
    return [
      `- ${this.#pairs(plain)}`,
      ...blocks.flatMap(([name, each]) =>
        Array.isArray(each) && each.every(isCitation)
          ? each.flatMap((one) => this.citation(one))
          : this.fields({ [name]: each }),
      ),
    ];
  }

  #inline(value: unknown): string {
    if (isDocument(value)) {
      const { kind, date, properties } = value;
      const facts = this.#pairs({ kind, date: typeof date === "string" ? date.slice(0, 10) : date, properties });
      return [oneLine(`[${value.id}] ${this.#describe(value)}`.trim()), facts].filter(Boolean).join(", ");
    }
    if (Array.isArray(value)) return value.map((each) => this.#inline(each)).join("; ");
    return isFields(value) ? `{${this.#pairs(value)}}` : oneLine(String(value));
  }

  #pairs(fields: Fields): string {
    return Object.entries(fields)
      .filter(([, value]) => !isEmpty(value))
      .map(([name, value]) => `${oneLine(name)}: ${this.#inline(value)}`)
      .join(", ");
  }

  /** Who shared a document, and whether a model read it from a picture, bear on each quote, and so are always given. */
  #describe(document: DocumentRef, headings: readonly string[] = [], server: unknown = ""): string {
    const { id, key, title, uri, sharedBy, derived, isPartlyRead } = document;
    const isNew = !this.#described.has(`${server} ${id}`);
    this.#described.add(`${server} ${id}`);

    const place = /^https?:/.test(uri) ? uri : key;
    const isTitleInPlace = place === title || `/${place}`.replace(/\.\w+$/, "").endsWith(`/${title}`);
    const name = isTitleInPlace || title === "" ? place : `${title} (${place})`;
    const marks = this.#pairs({ sharedBy, derived, isPartlyRead });
    return [isNew && name, ...headings.map((heading) => `› ${heading}`), marks && `(${marks})`]
      .filter(Boolean)
      .join(" ");
  }
}
