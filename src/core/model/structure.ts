import type { Link, Span } from "./document.ts";
import type { Statement } from "./graph/decision.ts";
import type { Value } from "./ontology/ontology.ts";

/** A stretch of text that the document's own structure sets apart. Units are packed from whole blocks. */
export interface Block extends Span {
  /** A `turn` of a conversation is a passage by itself. */
  kind: "properties" | "heading" | "paragraph" | "item" | "code" | "table" | "turn";
  /** A heading's level, from 1. */
  level?: number;
  /** How many items an item stands under. In an outline, a heading has a depth too. */
  depth?: number;
  /** A heading's words without their markup. */
  label?: string;
  /** What a link may name after `#` to reach this block. */
  anchors?: string[];
  /**
   * What the block is part of, where no heading says so, such as a class and its method. A unit never joins blocks that
   * differ in this.
   */
  within?: string[];
}

/** A note's property, or a row's cell with its column's name. */
export interface Property extends Span {
  name: string;
  /** The values, of which a list has several. */
  values: Value[];
  /** The currency of an amount that the source has already read as a number. */
  currency?: string;
  /** For a date whose year has two digits: the day on which its file was saved. */
  savedOn?: string;
}

/** A checkbox, or an outline's TODO. */
export interface Task extends Span {
  /** The task's words, without its box, its dates and its closing tags. */
  words: Span;
  attributes: Record<string, Value>;
  /** The project that the task's own `project::` field names. */
  project?: string;
  /** The task's `🆔`, by which other tasks of its source refer to it. */
  id?: string;
  /** The ids of the tasks that must be done first: its `⛔`. */
  dependsOn?: string[];
  /** The text that marks a checkbox as a task in its vault. It is no part of the task's name or tags. */
  globalFilter?: string;
}

/** Something that a document is or defines, such as a paper or a function. Its span is what is quoted for it. */
export interface StatedEntity extends Span {
  /** A type of the ontology. An entity of any other type is left out of the graph. */
  type: string;
  name: string;
  aliases?: string[];
  identifiers?: Record<string, string>;
  attributes?: Record<string, Value>;
}

/** Something that a document refers to. It is new if nothing is known by its identifiers or its name. */
export interface NamedReference {
  type: string;
  name?: string;
  identifiers?: Record<string, string>;
  /** @internal Further identifiers, by which references are joined in a chain: A with B, and B with C. */
  chainedBy?: Record<string, string>[];
  /** The reference is dropped if a document of the same source has this address. */
  unlessAt?: string;
}

/**
 * A reference that counts only if another document declares its target, found by an address in the same source, a name
 * or an identifier.
 */
export type KnownReference = { type: string } & (Pick<Link, "address" | "otherwise"> | { knownAs: string[] });

/** A relation that a document's form states. Its span is the evidence, and a number at either end is a place in `entities`. */
export interface StatedFact extends Span {
  source: number | NamedReference | KnownReference;
  relation: string;
  target: number | NamedReference | KnownReference;
  /** When the fact held: `2024`, `2024-03` or `2024-03-05`. */
  when?: string;
}

/** What RDF says of a resource, by the last part of the predicate's IRI. `text` is a literal, or else the object's label. */
export interface ResourceStatement extends Span {
  predicate: string;
  iri?: string;
  text?: string;
}

/** The subject of some RDF statements. Its span is the first of them. */
export interface Resource extends Span {
  iri: string;
  types: string[];
  name: string;
  description?: string;
  statements: ResourceStatement[];
}

/** A definition in code. Its span is its signature. */
export interface Definition extends Span {
  name: string;
  /** The name with its parents' names: `Store.open`. */
  qualifiedName: string;
  kind: string;
  /** The definition's doc comment or docstring. */
  doc?: Span;
}

/** A part of a file that could not be read. Its span is the line that stands for it in the text. */
export interface UnreadPart extends Span {
  /** A noun phrase, such as `a chart`. */
  what: string;
}

/** What a document states by its form. It is stored with the text, so that the graph can be derived again from both. */
export interface Structure {
  /** Other names for what the document is about. */
  aliases?: string[];
  /** What links in the same source may call this document, in lower case. The first is its whole path, if it has one. */
  addresses?: string[];
  links?: Link[];
  /**
   * The entities that the document is or defines. The first is its own subject, to which links to the document lead.
   */
  entities?: StatedEntity[];
  facts?: StatedFact[];
  /** The spans that are not prose, such as code. */
  verbatim?: Span[];
  /** @internal The spans that a model wrote. They can be found and quoted, but no fact is taken from them. */
  hearsay?: Span[];
  /**
   * @internal The spans that are templates for other notes, in order. They can be found, but are never an answer or
   * evidence.
   */
  templates?: Span[];
  /** A form feed ends each page of the text, and citations give a page in place of a line. */
  isPaged?: boolean;
  /** The parts of the file that are missing from the text. `add` and `status` name them. */
  unread?: UnreadPart[];
  /** @internal For a note: the name of its file, less the extension. */
  noteName?: string;
  /** @internal For a page of an outliner, where a tag is a link and a block has an address of its own. */
  outline?: { blockAddresses: string[]; parent?: string };
  /** @internal */
  properties?: Property[];
  /** @internal */
  tasks?: Task[];
  /** @internal For code: what it defines, and where each other name stands in it. */
  symbols?: { definitions: Definition[]; uses: [name: string, starts: number[]][] };
  /** @internal For a register's row: the type of entity that it is. */
  recordOf?: string;
  /** @internal */
  resource?: Resource;
  /** @internal */
  statement?: Statement;
}
