// What the conversion process finds in a PDF, as plain data.
import type { Note, Unread } from "../content/content.ts";
import type { Box } from "./page/geometry.ts";

/** A run of glyphs on one baseline. `y` grows down the page. */
export interface TextRun {
  /** Its characters from left to right, whatever their script. `textOfRow` puts them in reading order. */
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
  font: string;
  isStruck?: boolean;
  /** Whether it is the value of a form's field. */
  isField?: boolean;
  /** Whether `x` is measured from the right. A right-to-left page is mirrored, so that its layout reads as any other. */
  isMirrored?: boolean;
}

/** A level or upright line, with its thickness, or a filled rectangle. `x` and `y` are its top left corner. */
export type Rule = Box;

export interface ExtractedPage {
  height: number;
  /** The runs in the page's main text direction. */
  runs: TextRun[];
  rules: Rule[];
  /** The page's watermarks and annotations, and what could not be read on it. */
  notes: (Note | Unread)[];
  /** The text in other directions, such as the stamp in the margin of a preprint. */
  sideways: string;
  /** Whether the page is a picture with almost no text. */
  isScan: boolean;
}

export interface PdfText {
  pages: ExtractedPage[];
  info: { title?: string; author?: string; subject?: string; doi?: string; created?: string };
}
