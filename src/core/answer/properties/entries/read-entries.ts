import { append } from "../../../algorithms/groups.ts";
import type { Citation, Span } from "../../../model/document.ts";
import { citer } from "../../../store/citation.ts";
import { readStructured, type StructuredDocument } from "../../../store/repositories/find-documents.ts";
import { IN_VIEW, viewParameters } from "../../../store/repositories/overview.ts";
import type { ViewTransaction } from "../../../store/view-transaction.ts";
import { type Entry, nounKey } from "./entry.ts";
import { foldersOf, homeFolderOf } from "./folders.ts";
import { entriesOfNote } from "./note-entries.ts";
import { type SheetTable, tablesOfSpreadsheet } from "./table-entries.ts";

const SPREADSHEET = "spreadsheet";
const DOCUMENTS_PER_READ = 500;
const FRONT_MATTER = /^\s*(?:---|\+\+\+)\r?\n([\s\S]{0,2000}?)(?:\n(?:---|\+\+\+)|$)/;

/** What the documents in a view state by their properties and tables. */
export interface Entries {
  notes: Entry[];
  tables: SheetTable[];
  /** By `nounKey`: the files of a folder of that name that are not its notes, being no notes or in a subfolder. */
  strays: Map<string, string[]>;
  /** By `nounKey`: the notes whose front matter has that word, and cannot be read. */
  broken: Map<string, string[]>;
}

interface FileRow extends Record<"id" | "key" | "uri", string> {
  shelf: number;
  isNote: number;
}

/** Reads every note and spreadsheet in view, in order of address. Templates and registers' rows are left out. */
export async function readEntries(transaction: ViewTransaction, signal?: AbortSignal): Promise<Entries> {
  const kinds = new Map(transaction.view.shelves.map(({ id, kind }) => [id, kind]));
  const files = await transaction.sql.all<FileRow>(
    `select documents.id, key, uri, shelf_id as shelf, case when structure like ? then 1 else 0 end as "isNote"
     from documents join document_texts on document_texts.id = documents.id
     where coalesce(line, 0) = 0 and ${IN_VIEW} order by uri, documents.id`,
    '%"noteName":%',
    ...viewParameters(transaction),
  );
  const entries: Entries = { notes: [], tables: [], strays: straysAmong(files, kinds), broken: new Map() };
  const ids = files.filter(({ isNote, shelf }) => isNote || kinds.get(shelf) === SPREADSHEET).map(({ id }) => id);

  for (let at = 0; at < ids.length; at += DOCUMENTS_PER_READ) {
    signal?.throwIfAborted();
    for (const stored of await readStructured(transaction, ids.slice(at, at + DOCUMENTS_PER_READ)))
      addDocument(stored, entries);
  }
  return entries;
}

function addDocument(stored: StructuredDocument, { notes, tables, broken }: Entries): void {
  const { document, text, structure } = stored;
  if (structure.templates?.some(({ start, end }) => start === 0 && end === text.length)) return;

  // A quote is copied, since a slice would keep the whole text of its document in memory.
  const citeSlice = citer(stored);
  const cite = (span: Span): Citation => ({
    ...citeSlice(span),
    quote: structuredClone(text.slice(span.start, span.end)),
  });

  if (structure.noteName === undefined) tables.push(...tablesOfSpreadsheet(stored, cite));
  else for (const entry of entriesOfNote(stored, cite)) notes.push(entry);

  const unread = structure.properties?.length ? "" : (FRONT_MATTER.exec(text)?.[1] ?? "");
  const words = unread.replace(/^[^:=\n]*[:=]/gm, "").match(/\p{L}+/gu) ?? [];
  if (/^\w+ ?[:=]/m.test(unread)) for (const key of new Set(words.map(nounKey))) append(broken, key, document.key);
}

function straysAmong(files: readonly FileRow[], kinds: ReadonlyMap<number, string>): Map<string, string[]> {
  const strays = new Map<string, string[]>();

  for (const file of files.filter(({ shelf }) => kinds.get(shelf) !== "image")) {
    const [folders, home] = [foldersOf(file), homeFolderOf(file)];
    const isFolderNote = home !== folders.at(-1);
    const others = file.isNote ? folders.slice(0, isFolderNote ? -2 : -1) : folders;
    for (const folder of others) append(strays, nounKey(folder), file.key);
  }
  return strays;
}
