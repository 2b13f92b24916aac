import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { codeOf } from "../../domain/errors.ts";
import { storable } from "../../text/decode.ts";
import { LARGEST_REGISTER, LARGEST_REGISTER_BYTES } from "../limits.ts";
import { NotATable, type Table } from "./table.ts";
import { readInThread } from "./workbook-thread.ts";

/** Each sheet of an XLSX file. A formula gives the value that was saved with it. */
export async function readSheets(bytes: Buffer): Promise<Table[]> {
  try {
    let unpacked = 0;
    unzipSync(bytes, {
      filter(file) {
        unpacked += file.originalSize;
        return false;
      },
    });
    if (unpacked > LARGEST_REGISTER_BYTES * 2)
      throw new NotATable(
        `It unpacks to more than twice the limit of ${LARGEST_REGISTER}. Split it into smaller files.`,
      );

    const sheets = await readInThread(withErrorsAsText(bytes));
    return sheets.map(({ sheet, data }) => ({
      sheet: sheets.length > 1 ? sheet : undefined,
      rows: data.map((cells, index) => ({ line: index + 1, cells: cells.map(cellOf) })),
    }));
  } catch (error) {
    if (error instanceof NotATable) throw error;
    if (codeOf(error) === "ERR_WORKER_OUT_OF_MEMORY")
      throw new NotATable("It needs more memory than there is. Save it as CSV, or split it into smaller files.");
    throw new NotATable("It is damaged, has a password, or is not an XLSX workbook. Save it again as XLSX or CSV.");
  }
}

/** The reader takes an error such as `#DIV/0!`, and a formula that was never worked out, for an empty cell. */
function withErrorsAsText(bytes: Buffer): Buffer {
  const parts = unzipSync(bytes);
  let isChanged = false;

  for (const name of Object.keys(parts).filter((each) => /sheet[^/]*\.xml$/.test(each))) {
    const xml = strFromU8(parts[name]!).replace(
      /<c (r="\w+")([^>]*)(?<!\/)>(.*?)<\/c>/gs,
      (cell, place, attributes, content) => {
        const value = /<v>([^<]+)<\/v>/.exec(content)?.[1];
        const shown = attributes.includes('t="e"')
          ? value
          : /<f[ >]/.test(content) && !value && !attributes.includes('t="str"')
            ? "#FORMULA!"
            : undefined;
        isChanged ||= shown !== undefined;
        return shown === undefined ? cell : `<c ${place} t="inlineStr"><is><t>${shown}</t></is></c>`;
      },
    );
    parts[name] = strToU8(xml);
  }
  return isChanged ? Buffer.from(zipSync(parts, { level: 0 })) : bytes;
}

function cellOf(cell: unknown): string | number | boolean {
  if (cell instanceof Date) return Number.isNaN(cell.getTime()) ? "#DATE!" : cell.toISOString().slice(0, 10);
  if (typeof cell === "number") return Number(cell.toPrecision(15));
  return typeof cell === "boolean" ? cell : storable(String(cell ?? ""));
}
