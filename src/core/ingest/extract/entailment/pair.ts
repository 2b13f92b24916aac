import type { Span } from "../../../model/document.ts";
import type { Reference } from "./references.ts";
import type { Statement } from "./statements.ts";

/** Two things in the order of their statement. The span is the quote. */
export interface Pair extends Span {
  ends: [Reference, Reference];
  statement: Statement;
  premise: string;
  /** The key line or cell that holds the second end, if the first is what its form is about. */
  entry?: { key: string; isTentative: boolean };
}

/** A statement with more pairs than this is a list of names, and only the nearest pairs are judged. */
export const MAX_PAIRS_PER_STATEMENT = 12;
