// The one model of a formatted document. A format's reader turns its file into `Part`s, which are plain data that can
// cross between processes, and write-content.ts turns those into the text that is stored and quoted.
import type { Block } from "../../core/model/structure.ts";

/** A stretch of text in one style. Text that the page does not show is never made into a run. */
export interface Run {
  text: string;
  isStruck?: boolean;
  script?: "super" | "sub";
  isCode?: boolean;
  /** Where the text links to, as the file has it. */
  href?: string;
  /** How many pages end just before the text, in a paragraph that runs on over them. */
  pageBreaks?: number;
}

/** A check box or a radio button. */
export interface CheckBox {
  isTicked: boolean;
}

export type Inline = Run | CheckBox;

interface Anchored {
  /** What a link may name after `#` to reach this part. */
  anchors?: string[];
}

export interface Heading extends Anchored {
  kind: "heading";
  /** From 1. */
  level: number;
  /** The number that is shown before the words, such as `2.1`. */
  number?: string;
  inlines: Inline[];
}

export interface Paragraph extends Anchored {
  kind: "paragraph";
  inlines: Inline[];
}

export interface ListItem extends Anchored {
  kind: "item";
  /** From 0. */
  depth: number;
  /** The number that is shown, such as `2.1` or `(a)`. A bullet has none. */
  number?: string;
  inlines: Inline[];
}

export interface Code {
  kind: "code";
  language?: string;
  text: string;
}

/** A block that is already Markdown, as in a notebook, and is stored as it was written. */
export interface MarkdownBlock {
  kind: "markdown";
  text: string;
  block: Omit<Block, "start" | "end">;
}

export interface Cell {
  inlines: Inline[];
  columnSpan?: number;
  rowSpan?: number;
}

/** As in HTML, a row lists its empty cells, and leaves out the places that another cell spans. */
export interface Table extends Anchored {
  kind: "table";
  caption?: Inline[];
  /** How many rows the file marks as the header. If it marks none, the writer decides. */
  headerRows?: number;
  rows: Cell[][];
}

/** Text that stands beside the body, such as a footnote, a comment or a page's header. */
export interface Note {
  kind: "note";
  /** What it is, such as `Footnote 1`, `Comment by Ann` or `Speaker notes`. */
  label: string;
  inlines: Inline[];
}

/** Something that could not be read faithfully, at the place where it stands. */
export interface Unread {
  kind: "unread";
  /** A noun phrase, such as `a chart`. */
  what: string;
}

/** The end of a page, a slide, a chapter or a notebook's cell. */
export interface Break {
  kind: "break";
}

export type Part = Heading | Paragraph | ListItem | Code | MarkdownBlock | Table | Note | Unread | Break;

/** All that was read from one file. */
export interface Content {
  parts: Part[];
  /** The title in the file's properties. */
  title?: string;
  /** The date in the file's properties, in ISO 8601. */
  date?: string;
}

export const plain = (text: string): Inline[] => [{ text }];
