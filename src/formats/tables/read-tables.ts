import { readFile, stat } from "node:fs/promises";
import { decode } from "../../core/text/decode.ts";
import { convertInProcess } from "../isolation/isolate.ts";
import { MAX_REGISTER_BYTES, MAX_REGISTER_SECONDS } from "../limits.ts";
import { BadFile, overTheLimit } from "../problems.ts";
import { readJsonRows } from "./json-rows.ts";
import { isWorkbook } from "./register-files.ts";
import { NotATable, type Table } from "./table.ts";
import type { Workbook } from "./workbook/sheet.ts";

/** Reads a register's tables. The content decides the format, since spreadsheets are saved under any extension. */
export async function readTables(
  path: string,
  signal?: AbortSignal,
): Promise<{ tables: Table[]; workbook?: Workbook }> {
  const { size } = await stat(path);
  if (size > MAX_REGISTER_BYTES) throw new NotATable(overTheLimit(size, MAX_REGISTER_BYTES));

  const bytes = await readFile(path);
  if (isWorkbook(bytes)) {
    const workbook = await readWorkbook(bytes, signal);
    const { sheets, hiddenSheets, isFrom1904 } = workbook;
    const isNamed = sheets.length + hiddenSheets.length > 1;
    return {
      workbook,
      tables: sheets.map(({ name, rows }) => ({ sheet: isNamed ? name : undefined, rows, isFrom1904 })),
    };
  }

  const text = decode(bytes);
  if (text === undefined)
    throw new NotATable("It is neither text nor a workbook that can be opened. Save it as XLSX, ODS or CSV.");
  if (/\.(?:jsonl|ndjson)$/i.test(path) || /^\s*\{"/.test(text)) return { tables: [readJsonRows(text)] };
  return { tables: [(await import("./delimited.ts")).readDelimited(text)] };
}

async function readWorkbook(bytes: Buffer, signal?: AbortSignal): Promise<Workbook> {
  const input = { bytes, maxBytes: 2 * MAX_REGISTER_BYTES, maxCharacters: 2 * MAX_REGISTER_BYTES };
  try {
    return await convertInProcess("workbook", input, { signal, seconds: MAX_REGISTER_SECONDS });
  } catch (error) {
    if (!(error instanceof BadFile)) throw error;
    const damaged = "It is damaged, or is not an XLSX workbook or an ODS one. Save it again as XLSX, ODS or CSV.";
    throw new NotATable(error.code === "damaged" ? damaged : error.message);
  }
}
