import { overlaps } from "../../model/document.ts";
import type { StructuredDocument } from "../../store/repositories/find-documents.ts";
import { blankSpans, unassertedSpans } from "../../text/hidden.ts";
import { noteMarks } from "../../text/note-marks.ts";
import { htmlTablesOf } from "./html-tables.ts";
import { type OutlineLine, outlineOf } from "./outline.ts";
import { isOrgFile, pipeTablesOf, type Table } from "./tables.ts";

/** A document, parsed for finding its tables, lists and properties. */
export interface Note {
  /** The note's title, and then its aliases. */
  names: string[];
  /** The folders that contain the note, innermost first. */
  folders: string[];
  isPdf: boolean;
  lines: OutlineLine[];
  tables: Table[];
}

export function noteOf({ document: { key, title, dividedInto }, text, structure, line }: StructuredDocument): Note {
  const { aliases = [], properties = [], verbatim = [] } = structure;
  const place = {
    names: [title, ...aliases],
    folders: key.split("/").slice(0, -1).reverse(),
    isPdf: structure.isPaged === true && !dividedInto,
  };

  // A note's opening properties are stored as verbatim, like its code, but must not be read as code here.
  const code = verbatim.filter((span) => !(properties[0] && overlaps(properties[0], span)));
  const isConverted = line === 0 || structure.isPaged;
  const lines = outlineOf(isConverted ? blankSpans(text, noteMarks(text)) : text, {
    isOrg: isOrgFile(key),
    verbatim: code,
  });
  const inHtml =
    !isConverted && /<table/i.test(text) ? htmlTablesOf(blankSpans(text, unassertedSpans(text)), lines) : [];
  return { ...place, lines, tables: [...pipeTablesOf(lines), ...inHtml] };
}
