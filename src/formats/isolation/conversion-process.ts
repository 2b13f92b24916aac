/** The program that `convertInProcess` starts. It reads every format that is zipped or costly to parse. */
import { messageOf } from "../../core/model/errors.ts";
import { serveTasks } from "../../core/runtime/processes/serve-tasks.ts";
import { BadFile } from "../problems.ts";
import type { WorkbookInput } from "../tables/workbook/read-workbook.ts";
import type { DocumentFile } from "./convert-document.ts";

const CONVERSIONS = {
  workbook: async (input: WorkbookInput) => (await import("../tables/workbook/read-workbook.ts")).readWorkbook(input),
  pdfText: async (bytes: Uint8Array) => (await import("../pdf/extract.ts")).extractText(bytes),
  pdfScan: async (input: { bytes: Uint8Array; page: number }) =>
    (await import("../pdf/extract.ts")).extractScan(input.bytes, input.page),
  word: async (bytes: Uint8Array) => (await import("../word/convert.ts")).convertWord(bytes),
  bundles: async (bytes: Uint8Array) => (await import("../exports/unpack-bundles.ts")).unpackBundles(bytes),
  document: async (file: DocumentFile) => (await import("./convert-document.ts")).convertDocument(file),
};
export type Conversions = typeof CONVERSIONS;

/** An error loses its class between processes, so a `BadFile` is sent as its fields. */
type Outcome = { result: unknown } | { code: string; message: string };

async function convert(name: keyof Conversions, input: unknown): Promise<Outcome> {
  try {
    return { result: await CONVERSIONS[name](input as never) };
  } catch (error) {
    if (error instanceof BadFile) return { code: error.code, message: error.message };
    const cause = messageOf(error).slice(0, 80).replace(/\.$/, "");
    return { code: "damaged", message: `It is damaged or cut off (${cause}). Get or save it again.` };
  }
}

const TASKS = { convert };
export type ConversionTasks = typeof TASKS;

// A stray rejection inside a library must not end the process, which would be reported as a lack of memory.
process.on("unhandledRejection", () => undefined);
serveTasks(TASKS);
