import { strFromU8 } from "fflate";
import { openArchive } from "../../archive/open-archive.ts";
import { BadFile } from "../../problems.ts";
import { SizeLimit, type Workbook } from "./sheet.ts";

/** The first bytes of an Excel 97 file, and of a newer file that has a password. */
const COMPOUND_FILE = Buffer.from("d0cf11e0", "hex");
const UNUSED_PARTS = /(?:^|\/)(?:pivotCache|externalLinks|charts|theme)\/|calcChain\.xml$/;

export interface WorkbookInput {
  bytes: Uint8Array;
  /** The most that the file may unpack to. */
  maxBytes: number;
  /** The most that its cells may come to. */
  maxCharacters: number;
}

/** Reads an XLSX or ODS file, whichever its content shows it to be. It runs in the conversion process. */
export async function readWorkbook({ bytes, maxBytes, maxCharacters }: WorkbookInput): Promise<Workbook> {
  if (COMPOUND_FILE.equals(bytes.subarray(0, 4)))
    throw new BadFile(
      "encrypted",
      "It has a password, or is in the old .xls format. Save a copy as .xlsx without a password.",
    );

  const names: string[] = [];
  const isWanted = (name: string) =>
    names.push(name) > 0 && /\.(?:xml|rels|vml)$/.test(name) && !UNUSED_PARTS.test(name);
  const parts = openArchive(bytes, isWanted, maxBytes);

  if (names.some((name) => /\.iwa$|(?:^|\/)Index\.zip$/.test(name)))
    throw new BadFile("unsupported", "It is a Numbers file. In Numbers, choose File, Export To, Excel, and add that.");
  if (names.includes("xl/workbook.bin"))
    throw new BadFile("unsupported", "It is in the binary .xlsb format. Save a copy as .xlsx.");

  const manifest = parts["META-INF/manifest.xml"];
  if (manifest && strFromU8(manifest).includes("encryption-data"))
    throw new BadFile("encrypted", "It has a password. Save a copy without one.");

  const read = parts["content.xml"] ? (await import("./ods.ts")).readOds : (await import("./xlsx.ts")).readXlsx;
  return read(parts, new SizeLimit(maxCharacters));
}
