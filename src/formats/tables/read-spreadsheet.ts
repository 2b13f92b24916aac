// Reads a workbook, or a CSV or TSV file, as one document. The same file as a register is read by read-tables.ts.
import { posix } from "node:path";
import { plainLabel } from "../../core/model/ontology/ontology.ts";
import type { Read, ReadOptions, SourceDocument } from "../../core/model/source.ts";
import { addressesOf, withoutNameEnding } from "../../core/text/names/addresses.ts";
import { type Part, plain } from "../content/content.ts";
import { documentOf } from "../content/document-of.ts";
import { notionIdOf } from "../exports/export-names.ts";
import { type FileContent, textOf } from "../format.ts";
import { convertInProcess } from "../isolation/isolate.ts";
import { MAX_CONTAINER_BYTES, MAX_DOCUMENT_BYTES } from "../limits.ts";
import { empty } from "../problems.ts";
import { hiddenPartsOf } from "./hidden-parts.ts";
import { partsOfSheet } from "./sheet-parts.ts";
import { isFilled, type Table } from "./table.ts";

const KIND = "spreadsheet";
const DEFAULT_SHEET_NAME = /^(?:sheet|tabelle|feuil(?:le)?|hoja|foglio|blad) ?\d+$/i;
const HAS_READERS =
  "Its rows have their own readers, so only the owner can read it. To give each row to its readers, add it with --records and a type.";

export async function* readDelimitedFile(file: FileContent, options: ReadOptions): AsyncIterable<Read> {
  if (file.bytes.toString("latin1", 0, 4) === "PK\x03\x04") return yield* readWorkbookFile(file, options);

  const table = (await import("./delimited.ts")).readDelimited(textOf(file));
  const document = documentOf(file, { parts: partsOfSheet(table) }, { kind: KIND });

  // Notion puts a database's id after its name, and links to it by that.
  const notionId = notionIdOf(file.key);
  if (notionId) {
    document.title = withoutNameEnding(posix.basename(file.key));
    document.addresses = addressesOf(file.key, [document.title, notionId]);
  }
  yield restricted(document, [table]);
}

export async function* readWorkbookFile(file: FileContent, options: ReadOptions): AsyncIterable<Read> {
  if (file.bytes.length === 0) return yield empty(file.uri);
  const input = { bytes: file.bytes, maxBytes: MAX_CONTAINER_BYTES, maxCharacters: MAX_DOCUMENT_BYTES };
  const workbook = await convertInProcess("workbook", input, options);
  const { sheets, isFrom1904 } = workbook;

  const parts = sheets.flatMap(({ name, rows, textBoxes, unread }, index): Part[] => {
    const body: Part[] = [
      ...partsOfSheet({ rows, isFrom1904 }),
      ...textBoxes.map((inlines): Part => ({ kind: "paragraph", inlines })),
      ...unread.map((what): Part => ({ kind: "unread", what })),
    ];
    const isNamed = body.length > 0 && (sheets.length > 1 || !DEFAULT_SHEET_NAME.test(name));
    return [
      ...(index > 0 ? [{ kind: "break" } as const] : []),
      ...(isNamed ? [{ kind: "heading", level: 2, inlines: plain(name) } as const] : []),
      ...body,
    ];
  });

  yield* hiddenPartsOf(workbook, file.uri);
  yield restricted(documentOf(file, { parts }, { kind: KIND, dividedInto: "sheet" }), sheets);
}

/** One document cannot give each row its own readers, so a file that names any is kept to the owner. */
function restricted(document: SourceDocument, tables: readonly Pick<Table, "rows">[]): SourceDocument {
  return tables.some(namesReaders) ? { ...document, readers: [], caveat: HAS_READERS } : document;
}

/** Whether a column called `readers` holds anything but figures, which would count the readers of something else. */
function namesReaders({ rows }: Pick<Table, "rows">): boolean {
  const columns = new Set<number>();
  for (const row of rows) {
    for (const [column, cell] of row.cells.entries()) {
      if (typeof cell !== "string") continue;
      if (/^\W*readers/i.test(cell) && plainLabel(cell) === "readers") columns.add(column);
      else if (
        columns.has(column) &&
        (isFilled(row, column) || row.shown?.[column] === "") &&
        !/^[\d\s.,]+[km]?$/i.test(cell)
      )
        return true;
    }
  }
  return false;
}
